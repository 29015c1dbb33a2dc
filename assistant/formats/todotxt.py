"""todo.txt, with the tags that topydo and others have agreed on. A plain list is one too."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from assistant.formats import identity
from assistant.formats.dates import Dates
from assistant.formats.reading import Reading, unique
from assistant.language.dates import When
from assistant.tables import lines
from assistant.tasks.task import Priority, Task
from assistant.text import printable

_DATE = r"\d{4}-\d\d-\d\d"
_START = re.compile(
    rf"(?P<done>x\s+)?(\((?P<priority>[A-Z])\)\s+)?"
    rf"(?(done)((?P<completed>{_DATE})\s+)?)((?P<created>{_DATE})\s+)?"
)
# Any other word with a colon stays in the title: addresses, 15:00, "Re:invoice".
_MARK = re.compile(
    r"(?P<sign>[+@])(?=.*[^\W\d_])\S+|(?P<key>due|t|rec|id|p|deadline|rrule|uid):\S+"
    r"|pri:[A-Z]|at:([01]\d|2[0-3]):[0-5]\d|est:\d{1,6}|after:[0-9]+"
)
_REC = re.compile(r"(\+?)(\d{1,4})?([dwmyb])")
_FREQUENCIES = {"d": "DAILY", "w": "WEEKLY", "m": "MONTHLY", "y": "YEARLY"}
_WEEKDAYS = "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"
_PRIORITIES: dict[str, Priority] = {"A": "high", "B": "medium", "": "medium"}
_LETTERS = {"high": "A", "low": "C"}

SIGNS = re.compile(rf"^(x |\([A-Z]\) |{_DATE} )", re.MULTILINE)


def read(text: str, file: Reading) -> None:
    file.kind = "todo.txt" if SIGNS.search(text) else "one task a line"
    dates = Dates(file, re.findall(r"(?<!\S)due:(\S+)", text))
    for file.line, line in enumerate(lines(text), 1):
        if line.strip():
            _add(line.strip(), dates)


def write(tasks: Sequence[Task], now: datetime) -> Iterator[str]:
    """The format has no place for notes, and no way to say that a task was deleted."""
    kept = {task.id: task for task in tasks if task.status != "deleted"}
    linked = {other for task in kept.values() for other in (task.parent_id, *task.blocked_by)}
    for task in kept.values():
        created, letter = task.created_at.astimezone(now.tzinfo).date(), _LETTERS.get(task.priority)
        done = task.status == "completed"
        if done:
            start = f"x {(task.completed_at or task.created_at).astimezone(now.tzinfo).date()} "
        else:
            start = f"({letter}) " if letter else ""
        words = [
            f"\\{word}" if _MARK.fullmatch(word.lstrip("\\")) else word
            for word in task.title.split()
        ]
        words += [f"+{'-'.join(task.project.split())}"] if task.project else []
        words += [f"@{tag}" for tag in unique(task.tags)]
        marks = [
            ("due", task.due_date),
            ("at", task.due_time),
            *_repeat_marks(task),
            ("deadline", task.deadline),
            ("t", task.hidden_until),
            ("est", task.estimate),
            ("pri", done and letter),
            ("id", task.id in linked and task.id),
            ("p", task.parent_id in kept and task.parent_id),
            *(("after", blocker) for blocker in task.blocked_by if blocker in kept),
            ("uid", identity.uid(task.id, task.created_at)),
        ]
        words += [f"{key}:{value}" for key, value in marks if value]
        yield f"{start}{created} {printable(' '.join(words))}\n"


def _add(line: str, dates: Dates) -> None:
    file = dates.file
    start = _START.match(line)
    assert start  # every part of it is optional
    words, marks = _split(line[start.end() :])
    one = {key: values[0] for key, values in marks.items()}
    for key, values in marks.items():
        for value in () if key in ("+", "@", "after") else values[1:]:
            file.keep(key, value)
    if letter := start["priority"] or one.get("pri", ""):
        file.remark("Priority A is high, B and none are medium, and C to Z are low.")
    title, project = " ".join(words) or line, one.get("+")
    if "uid" in one and re.fullmatch(r"\d+--?\d+", one["uid"]):
        source = identity.own_source(one["uid"], title)
    else:
        source = identity.row_source(file, title, project, one.get("due"), start["created"])
        file.keep("uid", one.get("uid"))
    task = Task(
        title=title,
        status="completed" if start["done"] else "pending",
        priority=_PRIORITIES.get(letter, "low"),
        project=project,
        tags=unique([*marks.get("+", [])[1:], *marks.get("@", [])]),
        created_at=dates.past("Created", start["created"]) or file.created,
        completed_at=dates.past("Completed", start["completed"]),
        deadline=dates.day("Deadline", one.get("deadline")),
        hidden_until=dates.day("Hidden until", one.get("t")),
        estimate=int(one.get("est", 0)) or None,
        source=source,
    )
    file.add(
        task,
        _when(one, dates),
        key=file.local(one.get("id")),
        parent=file.local(one.get("p")),
        blockers=map(file.local, marks.get("after", ())),
    )


def _split(text: str) -> tuple[list[str], dict[str, list[str]]]:
    """A line's words, and the values of its marks by sign or key."""
    words: list[str] = []
    marks: dict[str, list[str]] = {}
    for word in text.split():
        if not (mark := _MARK.fullmatch(word.lstrip("\\"))):
            words.append(word)
        elif word[0] == "\\":  # how we write a title's word that looks like a mark
            words.append(word[1:])
        else:
            key, value = (word[0], word[1:]) if mark["sign"] else word.split(":", 1)
            marks.setdefault(key, []).append(value)
    return words, marks


def _when(marks: dict[str, str], dates: Dates) -> When | None:
    file, when = dates.file, dates.when("Due", marks.get("due"))
    if when and "at" in marks:
        when = replace(when, time=marks["at"])
    else:
        file.keep("Time", marks.get("at"))
    rec = _REC.fullmatch(marks.get("rec", ""))
    after_done = bool(rec and not rec[1])
    if "rrule" in marks:
        return file.repeating(when, marks["rrule"], after_done)
    if rec and rec[3] != "b":
        rule = f"FREQ={_FREQUENCIES[rec[3]]};INTERVAL={rec[2] or 1}"
        return file.repeating(when, rule, after_done)
    if rec and int(rec[2] or 1) == 1:
        return file.repeating(when, _WEEKDAYS, after_done)
    if "rec" in marks:
        file.give_up("Repeat", marks["rec"])
    return when


def _repeat_marks(task: Task) -> Iterator[tuple[str, str]]:
    """`rec:` as near as it comes, and the whole rule too if that says more."""
    if not task.repeat:
        return
    rule = dict(part.split("=") for part in task.repeat.upper().split(";") if part)
    unit = next((u for u, frequency in _FREQUENCIES.items() if frequency == rule.get("FREQ")), "")
    unit = "b" if task.repeat == _WEEKDAYS else unit
    if unit:
        yield "rec", f"{'' if task.repeat_after_done else '+'}{rule.get('INTERVAL', 1)}{unit}"
    if not unit or (unit != "b" and rule.keys() - {"FREQ", "INTERVAL"}):
        yield "rrule", task.repeat
