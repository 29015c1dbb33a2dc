"""TickTick's backup: one CSV file, with a few lines above its header."""

import re
from collections import Counter
from collections.abc import Container
from datetime import UTC, datetime, time, timedelta

from msgspec.structs import replace

from assistant import clock
from assistant.formats import identity
from assistant.formats.dates import Dates, when_at
from assistant.formats.ical_times import length
from assistant.formats.tags import unique
from assistant.formats.task_file import TaskFile
from assistant.formats.zones import zone_named
from assistant.language.dates import When
from assistant.language.reminder_words import MAX_REMINDERS
from assistant.tables import Row, Sheet, read_sheet
from assistant.tasks.reminders import ALL_DAY_TIME
from assistant.tasks.task import Priority, Status, Task, time_or_midnight

_NAMES = """folder_name list_name title kind tags content is_check_list start_date due_date reminder
    repeat priority status created_time completed_time order timezone is_all_day is_floating
    column_name column_order view_mode task_id parent_id project_kind"""
_COLUMNS = {name: name for name in _NAMES.split()}
_SIGNS = {"list_name", "title", "is_check_list"}
_PRIORITIES: dict[int, Priority] = {5: "high", 3: "medium", 0: "medium", 1: "low"}
# Older backups call 2 "archived", which is a completed task that was cleared from its list.
_STATUSES: dict[int, Status] = {0: "pending", 1: "completed", 2: "completed", -1: "deleted"}
_YES = ("true", "y", "yes", "1")
_STEP = re.compile(r"([▫▪])\ufe0f?")  # an open and a ticked item of a checklist
_MARKDOWN_ESCAPE = re.compile(r"\\([^\w\s])")
_TRIGGER = re.compile(r"-?P(?=T?\d)[\dWDTHMS]+")
_WORKDAY = re.compile(r"(?:;BYMONTHDAY=-?1)?;TT_WORKDAY=(-?1)(?:;BYMONTHDAY=-?1)?")
_WORKDAYS = "BYDAY=MO,TU,WE,TH,FR"
_MINUTE = timedelta(minutes=1)


def sheet(text: str) -> Sheet | None:
    found = read_sheet(text, _COLUMNS)
    if found and found.columns.keys() >= _SIGNS:
        return found
    return None


def read(text: str, file: TaskFile) -> None:
    table = sheet(text)
    assert table
    file.kind = "TickTick"
    file.remark("Priority 5 is high, 3 and none are medium, and 1 is low. Lists are projects.")
    rows = list(table.rows)
    dates = Dates(file, (row.cells.get("due_date", "") for row in rows))
    for row, uid in zip(rows, _uids(rows), strict=True):
        file.line = row.line
        _add(row, uid, dates)


def _uids(rows: list[Row]) -> list[str]:
    """A backup numbers its tasks afresh, so they are known by their titles and when they began.

    A repeat's finished occurrences have both in common with it, and are told apart by their ends.
    """
    uids = [""] * len(rows)
    taken = set()
    for place, row in sorted(enumerate(rows), key=lambda pair: "completed_time" in pair[1].cells):
        cells = row.cells
        uid = identity.derived_uid(cells.get("title"), cells.get("created_time", _project(row)))
        if uid in taken:
            uid = identity.derived_uid(uid, cells.get("completed_time"), _project(row))
        if uid in taken:
            uid = identity.derived_uid(uid, cells.get("task_id", str(row.line)))
        uids[place] = uid
        taken.add(uid)
    return uids


def _add(row: Row, uid: str, dates: Dates) -> None:
    file, cells = dates.file, row.cells
    notes, steps = _content(row)
    title = cells.get("title") or notes.partition("\n")[0]
    if not (title or steps):
        file.remark("Tasks with no words in them are left out.")
        return
    tags = cells.get("tags", "").split(",")
    if cells.get("kind", "").upper() == "NOTE":
        file.remark("TickTick's notes become tasks with the tag @note.")
        tags.append("note")
    task = Task(
        uid=uid,
        title=title or "(no title)",
        description=notes,
        status=_STATUSES[_number(row, "status", _STATUSES, file)],
        priority=_PRIORITIES[_number(row, "priority", _PRIORITIES, file)],
        project=_project(row),
        tags=unique(tags),
        created_at=_instant("Created", cells.get("created_time"), dates) or file.created,
    )
    if task.status != "pending":
        task = _closed(task, _instant("Completed", cells.get("completed_time"), dates), file)
    task, when = _scheduled(task, row, dates)
    if when and task.status == "pending":
        task = _with_reminders(task, when, cells.get("reminder", ""), file)
        if "repeat" in cells:
            when = _repeating(when, cells["repeat"], file)
    if cells.get("column_name", "Not Sectioned") != "Not Sectioned":
        file.keep("Section", cells["column_name"])
    key, parent = file.local(cells.get("task_id")), file.local(cells.get("parent_id"))
    file.add(task, when, key=key, parent=parent)
    _add_steps(task, steps, file)


def _project(row: Row) -> str | None:
    name = row.cells.get("list_name")
    if name == "Inbox":
        return None
    return name


def _closed(task: Task, at: datetime | None, file: TaskFile) -> Task:
    if task.status == "deleted":
        file.remark('Tasks marked "Won\'t do" are deleted ones.')
        return replace(task, deleted_at=at or file.created)
    return replace(task, completed_at=at)


def _content(row: Row) -> tuple[str, list[tuple[str, bool]]]:
    """The notes, and a checklist's items with whether each is ticked."""
    text = _MARKDOWN_ESCAPE.sub(r"\1", row.cells.get("content", ""))
    if row.cells.get("is_check_list", "").lower() not in _YES:
        return text, []
    notes, *marked = _STEP.split(text)
    pairs = zip(marked[1::2], marked[::2], strict=True)
    return notes.strip(), [(words.strip(), mark == "▪") for words, mark in pairs if words.strip()]


def _add_steps(parent: Task, steps: list[tuple[str, bool]], file: TaskFile) -> None:
    copies: Counter[str] = Counter()
    for words, is_ticked in steps:
        title, _, notes = words.partition("\n")
        copies[words] += 1
        step = Task(
            uid=identity.derived_uid(parent.uid, words, str(copies[words])),
            title=title.strip(),
            description=notes.strip(),
            status=parent.status,
            project=parent.project,
            created_at=parent.created_at,
            completed_at=parent.completed_at,
            deleted_at=parent.deleted_at,
        )
        if is_ticked:
            step = replace(step, status="completed", deleted_at=None)
        file.add(step, parent=parent.uid)


def _scheduled(task: Task, row: Row, dates: Dates) -> tuple[Task, When | None]:
    """A span of hours is an appointment, and a span of days is due on its last."""
    file, cells = dates.file, row.cells
    due = _stated("Due", cells.get("due_date") or cells.get("start_date"), row, dates)
    start = None
    if "due_date" in cells:
        start = _stated("Start", cells.get("start_date"), row, dates)
    if due is None:
        return task, None
    if cells.get("is_all_day", "").lower() in _YES:
        if start and start.date() < due.date():
            file.keep("Start", start.date())
            return task, When(due.date() - timedelta(1))  # it ends at the midnight after
        return task, When(due.date())
    if start and timedelta() < due - start < timedelta(1):
        task = replace(task, estimate=(due - start) // _MINUTE or None)
        due = start
    elif start and start < due:
        file.keep("Start", when_at(start, file.now.tzinfo).day)
    if cells.get("is_floating", "").lower() in _YES:
        due = due.replace(tzinfo=None)
    when = when_at(due, file.now.tzinfo)
    if "repeat" in cells and when.instant and str(due.tzinfo) != str(file.now.tzinfo):
        when = replace(when, zone=str(due.tzinfo))
    return task, when


def _stated(label: str, text: str | None, row: Row, dates: Dates) -> datetime | None:
    """A moment on the clock of the task's own zone, whose midnight starts an all-day task."""
    zone = zone_named(row.cells.get("timezone", "")) or dates.file.now.tzinfo
    moment = _timestamp(text)
    if moment is None:  # a spreadsheet has reworded it
        when = dates.when(label, text)
        if when is None:
            return None
        return datetime.combine(when.day, time_or_midnight(when.time), zone)
    local = moment.astimezone(zone)
    is_all_day = row.cells.get("is_all_day", "").lower() in _YES
    if is_all_day and local.time() != time() and moment.time() == time():
        return moment.replace(tzinfo=zone)
    return local


def _timestamp(text: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text or "")
    except ValueError:
        return None
    if moment.tzinfo:
        return moment.astimezone(UTC)
    return None


def _instant(label: str, text: str | None, dates: Dates) -> datetime | None:
    moment = _timestamp(text)
    if moment:
        return clock.utc(moment)
    return dates.past(label, text)


def _with_reminders(task: Task, when: When, triggers: str, file: TaskFile) -> Task:
    """A trigger counts from the task's time, or from the midnight that starts its day."""
    start = datetime.combine(when.day, time_or_midnight(when.time))
    if when.time:
        counted_from = start
    else:
        counted_from = datetime.combine(when.day, ALL_DAY_TIME)
    leads, moments = {0}, set()
    for trigger in _TRIGGER.findall(triggers.upper())[: MAX_REMINDERS - 1]:
        rings = start + length(trigger)
        if rings < counted_from:
            leads.add((counted_from - rings) // _MINUTE)
        elif rings > start:
            moments.add(clock.utc(rings.replace(tzinfo=file.now.tzinfo)))
    return replace(task, reminders=tuple(sorted(leads)), remind_at=tuple(sorted(moments)))


def _repeating(when: When, text: str, file: TaskFile) -> When | None:
    """Rules that TickTick adds to the standard are put in its terms, where they can be."""
    rule = _WORKDAY.sub(rf";{_WORKDAYS};BYSETPOS=\1", text.upper())
    if rule.endswith(";TT_SKIP=WEEKEND") and re.search(r"DAILY(;INTERVAL=1)?;TT_SKIP", rule):
        rule = f"FREQ=WEEKLY;{_WORKDAYS}"
    return file.repeating(when, rule)


def _number(row: Row, name: str, known: Container[int], file: TaskFile) -> int:
    text = row.cells.get(name, "0").replace("−", "-")
    found = re.fullmatch(r"(-?\d)([.,]0+)?", text)
    if found and int(found[1]) in known:
        return int(found[1])
    file.give_up(name.capitalize(), text)
    return 0
