"""Outlines in which a keyword makes a line a task: Org mode's headings and Logseq's blocks."""

import re

from msgspec import Struct
from msgspec.structs import replace

from assistant.formats import identity
from assistant.formats.dates import Dates
from assistant.formats.tags import unique
from assistant.formats.task_file import TaskFile
from assistant.language.dates import When
from assistant.tables import lines
from assistant.tasks.task import Priority, Status, Task
from assistant.text import one_line

_STATUSES: dict[str, Status] = {
    **dict.fromkeys("TODO NEXT NOW LATER DOING STARTED IN-PROGRESS".split(), "pending"),
    **dict.fromkeys("WAIT WAITING HOLD SOMEDAY".split(), "pending"),
    "DONE": "completed",
    **dict.fromkeys(("CANCELED", "CANCELLED"), "deleted"),
}
_PRIORITIES: dict[str, Priority] = {"A": "high", "B": "medium"}
_FREQUENCIES = {"h": "HOURLY", "d": "DAILY", "w": "WEEKLY", "m": "MONTHLY", "y": "YEARLY"}
_ORG_NODE = re.compile(r"(\*+) +(.*)")
_LOGSEQ_NODE = re.compile(r"([ \t]*)- +(.*)")
_OWN_KEYWORDS = re.compile(r"^#\+(?:SEQ_|TYP_)?TODO:(.*)", re.MULTILINE | re.IGNORECASE)
_PRIORITY = re.compile(r"\[#([A-Z])\]")
_PROGRESS = re.compile(r"\[\d*(?:%|/\d*)\]")
_ORG_TAGS = re.compile(r" :((?:[\w@#%]+:)+)$")
_LOGSEQ_TAG = re.compile(r"(?<!\S)#(?:\[\[([^\[\]]+)\]\]|([^\W\d][\w/-]*))")
_PAGE_LINK = re.compile(r"\[\[([^\[\]]+)\]\]")
_STAMP = re.compile(
    r"(?:(?P<kind>SCHEDULED|DEADLINE|CLOSED): *)?(?(kind)[<\[]|<)(?P<day>\d{4}-\d\d-\d\d)"
    r"(?: [^\W\d]+\.?)?(?: (?P<time>\d\d?:\d\d)(?:-[\d:]+)?)?"
    r"(?: (?P<how>[.+]?\+)(?P<every>\d{1,3})(?P<unit>[hdwmy]))?[^<>\[\]]*[>\]]"
)
_BOOKKEEPING = re.compile(r':[\w-]+:( .*)?|(id|collapsed):: .*|CLOCK: .*|[-*] State ".*')

_STRONG = r"TODO|DONE|DOING|LATER|NOW|CANCELL?ED"
ORG = re.compile(rf"^(\*+ +({_STRONG}|NEXT|WAITING) |#\+[A-Za-z_]+:)", re.MULTILINE)
_LOGSEQ = re.compile(rf"^[ \t]*- +({_STRONG}|WAITING) ", re.MULTILINE)
_BOX = re.compile(r"^[ \t]*- \[.\] ", re.MULTILINE)


class _Node(Struct):
    line: int
    depth: int
    words: str
    body: list[str] = []


def is_logseq(text: str) -> bool:
    """A checklist may have a "- TODO" among its boxes."""
    return len(_LOGSEQ.findall(text)) > len(_BOX.findall(text))


def read(text: str, file: TaskFile, *, is_org: bool) -> None:
    if is_org:
        file.kind, pattern = "Org mode", _ORG_NODE
    else:
        file.kind, pattern = "Logseq", _LOGSEQ_NODE
    file.remark("Only lines with a keyword such as TODO or DONE are tasks.")
    statuses, dates = _STATUSES | _own_keywords(text), Dates(file)
    above: list[_Node] = []
    tasks: set[int] = set()  # by line
    for node in _nodes(text, pattern):
        file.line = node.line
        while above and above[-1].depth >= node.depth:
            above.pop()
        keyword, _, words = node.words.partition(" ")
        if keyword in statuses and words.strip():
            parents = [other.line for other in above if other.line in tasks]
            headings = [other.words for other in above if other.line not in tasks]
            project = None
            if is_org and headings:
                project = _title(headings[0])
            task = _task(words, statuses[keyword], project, file)
            parent = None
            if parents:
                parent = file.local(parents[-1])
            _add(task, node, parent, dates)
            tasks.add(node.line)
        above.append(node)


def _own_keywords(text: str) -> dict[str, Status]:
    """In "#+TODO: PLAN(p) DO | SENT", those after the bar are closed; with no bar, the last is."""
    statuses: dict[str, Status] = {}
    for listed in _OWN_KEYWORDS.findall(text):
        words = re.sub(r"\(\S*\)", "", listed).split()
        first_closed = len(words) - 1
        if "|" in words:
            first_closed = words.index("|")
        for place, word in enumerate(words):
            if place < first_closed:
                statuses[word] = "pending"
            elif _STATUSES.get(word) == "deleted":
                statuses[word] = "deleted"
            elif word != "|":
                statuses[word] = "completed"
    return statuses


def _nodes(text: str, pattern: re.Pattern[str]) -> list[_Node]:
    nodes = []
    for number, line in enumerate(lines(text), 1):
        if found := pattern.match(line):
            nodes.append(_Node(number, len(found[1].expandtabs(4)), found[2].strip()))
        elif nodes and line.strip():
            nodes[-1].body.append(line.strip())
    return nodes


def _title(words: str) -> str:
    for markup in (_PRIORITY, _PROGRESS, _STAMP, _ORG_TAGS, _LOGSEQ_TAG):
        words = markup.sub("", words).strip()
    return one_line(_PAGE_LINK.sub(r"\1", words))


def _task(words: str, status: Status, project: str | None, file: TaskFile) -> Task:
    tags = [linked or word for linked, word in _LOGSEQ_TAG.findall(words)]
    if listed := _ORG_TAGS.search(words):
        tags += listed[1].split(":")
    letter = "B"
    if found := _PRIORITY.search(words):
        file.remark("Priority A is high, B and none are medium, and C is low.")
        letter = found[1]
    return Task(
        title=_title(words) or words,
        status=status,
        priority=_PRIORITIES.get(letter, "low"),
        project=project or None,
        tags=unique(tags),
        created_at=file.created,
        deleted_at=file.deleted_at(status),
    )


def _add(task: Task, node: _Node, parent: str | None, dates: Dates) -> None:
    file = dates.file
    stamps: dict[str, re.Match[str]] = {}
    for line in (node.words, *node.body):
        for found in _STAMP.finditer(line):
            stamps.setdefault(found["kind"] or "", found)
    notes = (line for line in node.body if _STAMP.sub("", line).strip())
    planned = stamps.get("SCHEDULED") or stamps.get("")
    deadline = stamps.get("DEADLINE")
    due, day = planned or deadline, None
    if due:
        day = due["day"]
    task = replace(
        task,
        description="\n".join(line for line in notes if not _BOOKKEEPING.fullmatch(line)),
        source=identity.row_source(file, task.title, task.project, day),
    )
    if planned and deadline:
        task = replace(task, deadline=dates.day("Deadline", deadline["day"]))
    if task.status == "completed" and "CLOSED" in stamps:
        task = replace(task, completed_at=dates.past("Closed", _date_words(stamps["CLOSED"])))
    when = None
    if due:
        when = _when(due, dates)
    file.add(task, when, key=file.local(node.line), parent=parent)


def _date_words(stamp: re.Match[str]) -> str:
    if stamp["time"]:
        return f"{stamp['day']} {stamp['time'].zfill(5)}"
    return stamp["day"]


def _when(stamp: re.Match[str], dates: Dates) -> When | None:
    when = dates.when("Date", _date_words(stamp))
    if not stamp["unit"]:
        return when
    rule = f"FREQ={_FREQUENCIES[stamp['unit']]};INTERVAL={stamp['every']}"
    return dates.file.repeating(when, rule, after_done=stamp["how"] == ".+")
