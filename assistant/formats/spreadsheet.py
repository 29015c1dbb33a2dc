"""An ordinary spreadsheet saved as CSV, with columns that are known by their names."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import datetime

import msgspec
from msgspec.structs import replace

from assistant.formats import identity
from assistant.formats.dates import Dates
from assistant.formats.tags import unique
from assistant.formats.task_file import NotTasks, TaskFile
from assistant.language.dates import DateError, When, read_duration
from assistant.tables import Row, Sheet, read_sheet, says_total
from assistant.tasks.task import Priority, Status, Task
from assistant.text import clip, printable

# For each field, its columns' names with the likeliest first. The first is the one we write.
_NAMES = {
    "id": "id, task id",
    "title": "title, task, task name, task title, to do, subject, summary, name, item, action item,"
    " action, activity, chore, tasks, to dos, content, what, card name",
    "description": "description, notes, note, details, task description, comments, comment,"
    " card description",
    "status": "status, state, done, complete, is done, finished, progress, % complete,"
    " due complete, checked, is completed",
    "priority": "priority, importance, prio, priority level",
    "due_date": "due_date, due, due on, due by, date due, target date, when, date, end date",
    "due_time": "due_time, time",
    "repeat": "repeat, repeats, recurrence, recurring, frequency, rrule",
    "project": "project, project name, projects, list, list name, category, area, folder",
    "tags": "tags, tag, labels, label, categories, context",
    "deadline": "deadline",
    "hidden_until": "hidden_until, wait, defer until",
    "estimate": "estimate, duration, time estimate, minutes",
    "parent_id": "parent_id, parent task, parent item, parent",
    "blocked_by": "blocked_by, blocked by (dependencies)",
    "repeat_after_done": "repeat_after_done",
    "created_at": "created_at, created, created on, date created, created time, added,"
    " creation date, created date",
    "completed_at": "completed_at, completed, completed on, date completed, completed date,"
    " completion date, completed time",
    "uid": "task_agent_uid",
    "series": "task_agent_series",
}
_COLUMNS = {name: field for field, names in _NAMES.items() for name in names.split(", ")}
_COLUMNS |= dict.fromkeys(("archived", "trashed", "deleted", "cancelled", "canceled"), "archived")
# What shows that a table lists tasks, and not people, payments or meetings.
_TASK_WORDS = re.compile(r"task|to.?do|action|chore|card name|due|deadline|target", re.IGNORECASE)
_TASK_FIELDS = {"status", "priority", "completed_at", "repeat", "estimate", "uid"}
_OTHER_THINGS = re.compile(
    r"e.?mail|phone|mobile|amount|balance|debit|credit|salary|isbn|author|artist|sku|age$|all day",
    re.IGNORECASE,
)
_NEVER_TASKS = re.compile(r"password|^balance$|^isbn", re.IGNORECASE)
_DATED = ("due_date", "deadline", "hidden_until", "created_at", "completed_at")
_STAND_INS = {"title": "description", "due_date": "deadline"}  # when a sheet has only the second

_YES = "yes, y, true, x, 1, ✓, ✔, ✔️, ☑, ✅, checked"
_NO = "no, n, false, 0, -, ☐, unchecked, none, never"
_STATUS_WORDS: dict[Status, str] = {
    "pending": f"pending, open, to do, todo, not started, not done, incomplete, new, 0%,"
    f" 0.000, {_NO}",
    "completed": f"completed, complete, done, finished, closed, resolved, 100%, 100, 1.000, {_YES}",
    "deleted": "deleted, cancelled, canceled, dropped, won't do, abandoned, archived",
}
_PRIORITY_WORDS: dict[Priority, str] = {
    "high": "high, h, highest, urgent, critical, important, top, a, 1, p0, p1, !!!",
    "medium": "medium, m, med, normal, moderate, none, -, b, 0, 2, p2",
    "low": "low, l, lowest, minor, c, 3, 4, 5, p3, p4",
}
_STATUSES = {word: key for key, words in _STATUS_WORDS.items() for word in words.split(", ")}
_PRIORITIES = {word: key for key, words in _PRIORITY_WORDS.items() for word in words.split(", ")}
_PAGE_ADDRESS = re.compile(r" \((https?://\S+|\S+\.md)\)$")  # after a title, in Notion
_FORMULA = re.compile(r"'*\s*[=+\-@]")  # an apostrophe in front keeps such a cell text


def sheet(text: str) -> Sheet | None:
    found = read_sheet(text, _COLUMNS)
    if found and found.columns.keys() & {"title", "description"}:
        return found
    return None


def read(text: str, file: TaskFile) -> None:
    table, again = sheet(text), sheet(text)
    if not (table and again):
        raise NotTasks('no column holds the titles. Head one "Title" or "Task".')
    _refuse_other_things(table)
    file.kind = "spreadsheet"
    taken = {spare: field for field, spare in _STAND_INS.items() if field not in table.columns}
    if "uid" not in table.columns:
        fields = {name: taken.get(field, field) for field, name in table.columns.items()}
        pairs = (f'"{name}" is the {field.replace("_", " ")}' for name, field in fields.items())
        file.remark(f"Columns: {', '.join(pairs)}.")
    dates = Dates(file, (row.cells[f] for row in again.rows for f in _DATED if f in row.cells))
    for row in table.rows:
        file.line = row.line
        cells = {taken.get(field, field): _unguarded(cell) for field, cell in row.cells.items()}
        if says_total(cells.get("title", "")) and not cells.keys() & {"due_date", "uid"}:
            file.remark(f"Left out, as a row of totals: line {row.line}.")
        else:
            _add(replace(row, cells=cells), dates)
    _link_by_title(file)


def write(tasks: Iterable[Task], now: datetime) -> Iterator[str]:
    text = io.StringIO()
    writer = csv.DictWriter(text, _NAMES, extrasaction="ignore")
    writer.writerow({field: names.partition(",")[0] for field, names in _NAMES.items()})
    for task in tasks:
        cells = msgspec.to_builtins(task) | {
            "tags": ", ".join(task.tags),
            "blocked_by": ", ".join(map(str, task.blocked_by)),
            "repeat_after_done": "",
        }
        if task.repeat_after_done:
            cells["repeat_after_done"] = "yes"
        for name in ("title", "description", "project", "tags", "uid", "series"):
            cells[name] = _guarded(printable(cells[name] or ""))
        writer.writerow(cells)
    whole = text.getvalue()
    if not whole.isascii():  # without this mark, Excel takes UTF-8 for the old code page
        whole = f"\ufeff{whole}"
    yield whole


def _refuse_other_things(table: Sheet) -> None:
    """Contacts, bank statements and calendars have a Name, a Description or a Subject too."""
    headers = [table.columns.get(field, "") for field in ("title", "due_date", "deadline")]
    odd = [name for name in table.unknown if _NEVER_TASKS.search(name)]
    if _TASK_WORDS.search(headers[0]):
        return
    speaks_of_tasks = table.columns.keys() & _TASK_FIELDS or any(map(_TASK_WORDS.search, headers))
    if speaks_of_tasks and not odd:
        return
    odd += [name for name in table.unknown if _OTHER_THINGS.search(name)]
    if not odd and len(table.unknown) > len(table.columns):
        odd = table.unknown
    if odd:
        raise NotTasks(
            f'with a column such as "{clip(odd[0], 30)}", it does not look like a list of tasks. '
            'If it is one, head the column of titles "Task".'
        )


def _guarded(cell: str) -> str:
    """The cell with an apostrophe before what a spreadsheet would run as a formula."""
    if _FORMULA.match(cell):
        return f"'{cell}"
    return cell


def _unguarded(cell: str) -> str:
    if cell[0] == "'" and _FORMULA.match(cell):
        return cell[1:]
    return cell


def _add(row: Row, dates: Dates) -> None:
    file, cells = dates.file, row.cells
    title, project = cells.get("title", ""), cells.get("project")
    for name, value in row.others.items():
        file.keep(name, value)
    source = None
    if "uid" not in cells:
        source = identity.row_source(file, title, project, cells.get("due_date"))
        file.keep("Id", cells.get("id"))
    status, completed_at = _status(cells, dates)
    task = Task(
        title=title,
        description=cells.get("description", ""),
        status=status,
        priority=_priority(cells.get("priority", "medium"), file),
        project=project,
        tags=unique(re.split(r"[,;]| (?=[@#])", cells.get("tags", ""))),
        created_at=dates.past("Created", cells.get("created_at")) or file.created,
        completed_at=completed_at,
        deleted_at=file.deleted_at(status),
        deadline=dates.day("Deadline", cells.get("deadline")),
        hidden_until=dates.hidden_until(cells.get("hidden_until")),
        estimate=_estimate(cells.get("estimate"), file),
        source=source,
        uid=cells.get("uid", ""),
        series=cells.get("series"),
    )
    file.add(
        task,
        _when(cells, dates),
        key=file.local(cells.get("id", f"line {row.line}")),
        parent=file.local(cells.get("parent_id")),
        blockers=(file.local(key.strip()) for key in cells.get("blocked_by", "").split(",")),
        by_title=True,
    )


def _link_by_title(file: TaskFile) -> None:
    """Asana and Notion name a parent or a blocker by its title, and others by its id."""
    if not any(entry.parent or entry.blockers for entry in file.entries):
        return
    keys = {file.local(entry.task.title): entry.key for entry in reversed(file.entries)}
    keys |= {entry.key: entry.key for entry in file.entries}

    def key_for(name: str) -> str:
        return keys.get(_PAGE_ADDRESS.sub("", name)) or name

    for entry in file.entries:
        if entry.parent:
            entry.parent = key_for(entry.parent)
        entry.blockers = tuple(map(key_for, entry.blockers))


def _when(cells: dict[str, str], dates: Dates) -> When | None:
    due, repeat = cells.get("due_date", ""), cells.get("repeat", "no")
    start, _, end = due.partition(" → ")  # a span of days, in Notion
    when = dates.when("Due", start)
    dates.file.keep("Until", end)
    if when is None:
        dates.file.keep("Time", cells.get("due_time"))
    elif "uid" in cells and cells.get("due_time") == "00:00":  # in our own export, it is meant
        when = replace(when, time="00:00")
    elif "due_time" in cells:
        timed = dates.when("Time", f"{when.day} {cells['due_time']}")
        if timed:
            when = replace(when, time=timed.time, instant=timed.instant)
    if repeat.lower() in _NO.split(", "):
        return when
    if "FREQ=" in repeat.upper():
        after_done = _is_ticked(cells.get("repeat_after_done", ""))
        return dates.file.repeating(when, repeat, after_done)
    return dates.repeating(when, repeat)


def _status(cells: dict[str, str], dates: Dates) -> tuple[Status, datetime | None]:
    """A "Completed" column holds a tick in some sheets and a date in others; so does "Done"."""
    said, done = cells.get("status", ""), cells.get("completed_at", "no")
    if re.match(r"\d+[/.-]\d+[/.-]\d", said) and done == "no":
        said, done = "", said
    ticked = _STATUSES.get(done.lower())
    moment = None
    if not ticked:
        moment = dates.past("Completed", done)
    words = " ".join(re.findall(r"[a-z']+", said.lower()))  # "✅ Done"
    stated = _STATUSES.get(said.lower()) or _STATUSES.get(words)
    if not stated:
        dates.file.keep("Status", said)  # "In progress", "Waiting for Sam"
    status = stated or ticked
    if status is None and moment:
        return "completed", moment
    if status in ("completed", "deleted"):
        return status, moment
    if _is_ticked(cells.get("archived", "")):
        return "deleted", None
    return "pending", None


def _is_ticked(cell: str) -> bool:
    return _STATUSES.get(cell.lower()) == "completed"


def _priority(text: str, file: TaskFile) -> Priority:
    # Sheets also write "1 - High" and "🔴 High".
    words = [text.lower(), *re.findall(r"[a-z]{3,}", text.lower()), text.removesuffix(".0")]
    found = next((word for word in words if word in _PRIORITIES and "not" not in words), None)
    if found is None:
        file.give_up("Priority", text)
        return "medium"
    if found[-1].isdecimal():
        file.remark("Priority 1 is high, 2 is medium, and 3 or more is low.")
    return _PRIORITIES[found]


def _estimate(text: str | None, file: TaskFile) -> int | None:
    if text is None:
        return None
    if whole := re.fullmatch(r"(\d{1,6}|\d{1,3}[,\s]\d{3})(\.0+)?", text):
        file.remark("An estimate without a unit is in minutes.")
        return int(re.sub(r"\D", "", whole[1])) or None
    try:
        return read_duration(text)
    except DateError:
        file.give_up("Estimate", text)
        return None
