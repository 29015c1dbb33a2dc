"""A checklist in Markdown or plain text: bullets, boxes, headings and indented steps."""

import re
from enum import Enum

from msgspec import Struct

from assistant.formats import identity, obsidian, strangers
from assistant.formats.dates import Dates
from assistant.formats.markdown import Line, Note, read_note
from assistant.formats.task_file import NotTasks, TaskFile
from assistant.tasks.task import Status, Task
from assistant.text import one_line, plural

_BULLET = r"(?:[-*+•◦▪–]|\d{1,6}[.)])[ \t]+"
# After a bullet, Obsidian allows any sign in a box. Elsewhere "[1]" is a footnote.
_BOX = r"(?:\[(?P<box>(?(bullet)[^\]\d]?|[ xX/✓-]?))\](?![(:\[])|(?P<tick>[☐◯☑☒✓✔✅])\ufe0f?)"
_ITEM = re.compile(rf"(?P<bullet>{_BULLET})?(?:{_BOX}\s*)?")
_HEADING = re.compile(r"#{1,6}\s+(.+)")
_RULE = re.compile(r"[-*_= ]+|[•◦▪–+]")
_DUE = re.compile(r"(?<!\S)due:(\d[\d/.-]+)")
_DAILY = re.compile(r"\d{4}-\d\d-\d\d.*|(?i:tasks?|to-? ?dos?)")  # headings that name no project
_INTRODUCTION = 120  # characters of other text that a bare list may have
_STATUSES: dict[str, Status] = {"-": "deleted", **dict.fromkeys("xX☑☒✓✔✅", "completed")}

BOXES = re.compile(rf"^[ \t>]*(?P<bullet>{_BULLET})?{_BOX}", re.MULTILINE)
SIGNS = re.compile(rf"^[ \t]*(?:{_BULLET}|#{{1,6}} )", re.MULTILINE)


class _Mark(Enum):
    """What a line needs in order to be a task."""

    NOTHING = "nothing"
    BULLET = "bullet or box"
    BOX = "box"


class _Item(Struct):
    line: Line
    text: str
    status: Status
    project: str | None
    branch: int  # the last heading or other outermost line above it that is no task
    notes: list[str] = []
    key: str | None = None  # once it is added


def read(text: str, file: TaskFile) -> None:
    note = read_note(text)
    is_obsidian = note.has_front_matter or bool(obsidian.SIGNS.search(text))
    needed = _needed(note, file, is_obsidian)
    file.kind = "checklist"
    if is_obsidian:
        file.kind = "Obsidian Tasks"
    dates = Dates(file, _DUE.findall(text))
    above: list[_Item] = []
    for item in _items(note, needed, file):
        file.line = item.line.number
        while above and not _is_under(item, above[-1]):
            above.pop()
        if is_obsidian and _DAILY.fullmatch(item.project or ""):
            item.project = None
        parent = None
        if above:
            parent = above[-1].key
        item.key = _add(item, parent, is_obsidian, dates)
        above.append(item)
    if not file.entries and note.lines:
        raise NotTasks(f"it is a document, and has no tasks. {strangers.MARK_THEM}")


def _is_under(item: _Item, other: _Item) -> bool:
    return item.line.indent > other.line.indent and item.branch == other.branch


def _add(item: _Item, parent: str | None, is_obsidian: bool, dates: Dates) -> str | None:
    """Gives the task's key."""
    file = dates.file
    if is_obsidian:
        fields = obsidian.fields_of(item.text)
    else:
        fields = obsidian.Fields(item.text)
    if due := _DUE.search(fields.title):
        fields.values.setdefault("due", due[1])
    title = one_line(_DUE.sub("", fields.title, 1)) or item.text
    task = Task(
        title=title,
        description="\n".join(item.notes),
        status=item.status,
        project=item.project,
        created_at=file.created,
        deleted_at=file.deleted_at(item.status),
        source=identity.row_source(file, title, item.project, fields.date),
    )
    task, when = obsidian.with_fields(task, fields, dates)
    key = fields.key or file.local(file.line)
    file.add(task, when, key=key, parent=parent, blockers=fields.blockers)
    return key


def _needed(note: Note, file: TaskFile, is_obsidian: bool) -> _Mark:
    """In a bare list any line may be a task. In a document, bullets are just points."""
    boxed, bulleted, plain = [], [], []
    for line in note.lines:
        mark = _mark_of(line)
        if _has_box(mark):
            boxed.append(line.words)
        elif mark["bullet"]:
            bulleted.append(line.words)
        elif not (line.indent or _HEADING.match(line.words) or _RULE.fullmatch(line.words)):
            plain.append(line.words)
    is_markdown = file.path.suffix.lower() in (".md", ".markdown")
    if is_markdown and not file.is_named:
        return _Mark.BOX  # among a folder's or a zip's notes, only that shows that a task was meant
    if note.has_code or (is_obsidian and boxed):
        return _Mark.BOX
    if strangers.unlike_a_list("\n".join([*plain, *bulleted])) and _size(plain) > _INTRODUCTION:
        return _Mark.BOX
    marked = len(boxed) + len(bulleted)
    if not marked or (marked <= len(plain) and not is_markdown):
        return _Mark.NOTHING
    is_mostly_text = _size(plain) > max(_size(boxed) + _size(bulleted), _INTRODUCTION)
    if is_mostly_text:
        return _Mark.BOX
    return _Mark.BULLET


def _size(lines: list[str]) -> int:
    return sum(map(len, lines))


def _mark_of(line: Line) -> re.Match[str]:
    mark = _ITEM.match(line.words)
    assert mark  # every part of it is optional
    return mark


def _has_box(mark: re.Match[str]) -> bool:
    return mark["box"] is not None or bool(mark["tick"])


def _is_task(mark: re.Match[str], needed: _Mark) -> bool:
    if needed is _Mark.BOX:
        return _has_box(mark)
    return needed is _Mark.NOTHING or mark.end() > 0


def _items(note: Note, needed: _Mark, file: TaskFile) -> list[_Item]:
    items: list[_Item] = []
    project, branch, left_out = None, 0, []
    last: _Item | None = None  # the item that an indented line belongs to
    for line in note.lines:
        mark = _mark_of(line)
        if mark.end() == len(line.words) or _RULE.fullmatch(line.words):
            continue
        if heading := _HEADING.fullmatch(line.words):
            project, branch, last = heading[1].rstrip("#: ") or None, line.number, None
        elif _is_task(mark, needed):
            status = _STATUSES.get(mark["box"] or mark["tick"], "pending")
            last = _Item(line, line.words[mark.end() :], status, project, branch)
            items.append(last)
        elif last and line.indent > last.line.indent:
            last.notes.append(line.words)
        else:
            left_out.append(line.number)
            if not line.indent:
                branch, last = line.number, None
    if any(item.project for item in items):
        file.remark("Headings are projects.")
    if left_out and file.is_named:
        where = ", ".join(map(str, left_out[:5]))
        if len(left_out) > 5:
            where += "…"
        file.remark(f"Left out, with no {needed.value}: {plural(len(left_out), 'line')} ({where}).")
    return items
