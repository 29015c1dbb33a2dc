"""Our own JSON, which holds every field of every task."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime

import msgspec
from msgspec.structs import replace

from assistant.errors import UserError
from assistant.formats import identity
from assistant.formats.task_file import Entry, NotTasks, TaskFile
from assistant.formats.zones import instant, zone_named
from assistant.language.reminder_words import MAX_REMINDERS
from assistant.tasks import repeats
from assistant.tasks.identity import Format1Task, format_1_predecessors, format_1_uid
from assistant.tasks.task import MAX_ID, Task, time_or_midnight

_FIELDS = frozenset(Task.__struct_fields__) - {"foreign"}
_CHECKLIST = "checklist"  # is true of a checklist's items
# Another program's name for a state or a date. Kept in the notes, it would leave a wrong task.
_MISSED = re.compile(r"complet|done|checked|closed|state|archiv|trash|due|^(when|date)$", re.I)
_OF_A_TASK = re.compile(rf"note|comment|detail|label|list|{_MISSED.pattern}", re.I)
_CLOCK = re.compile(r"([01][0-9]|2[0-3]):[0-5][0-9]")
_NOT_ASCII = re.compile("[^\x00-\x7e]+")
_MOST_MINUTES = 10**8  # about two centuries


def wrote(record: dict[str, object]) -> bool:
    """Whether an object is ours, or one that a script wrote for us."""
    others = record.keys() - _FIELDS
    if "title" not in record or 2 * len(others) > len(record):
        return False
    has_only_a_title = record.keys() - others <= {"id", "title"}  # as a film or a book has
    if has_only_a_title and others:
        return any(map(_OF_A_TASK.search, others))
    return True


def read(records: Iterable[dict[str, object]], file: TaskFile) -> None:
    file.kind = "Task Agent JSON"
    ids: set[int] = set()
    old: dict[int, Entry] = {}  # by id: those that release 0.1 exported
    for record in records:
        is_item = record.get(_CHECKLIST) is True
        if is_item:
            del record[_CHECKLIST]
        for name in sorted(record.keys() - _FIELDS):
            if _MISSED.search(name):
                raise NotTasks(
                    f'"{name}" is not a field of Task Agent\'s JSON. '
                    "Export the list as CSV or iCalendar instead."
                )
            file.keep(name, record[name])
        given = {name: record[name] for name in _FIELDS & record.keys() if record[name] is not None}
        task = _checked(msgspec.convert({"created_at": file.created} | given, Task), file.now)
        if is_item and task.project:
            file.checklists.add(task.project)
        if task.id in ids:
            raise UserError(f"two tasks have the id {task.id}.")
        if task.id:
            ids.add(task.id)
        file.add(
            _identified(task, given, file),
            key=file.local(task.id),
            parent=file.local(task.parent_id),
            blockers=map(file.local, task.blocked_by),
            by_title=not task.uid,
        )
        if _is_from_format_1(task, given):
            old[task.id] = file.entries[-1]
    _join_series(old)


def write(tasks: Iterable[Task], checklists: Iterable[str]) -> Iterator[str]:
    """One task a line, which suits `diff`; and in ASCII, which no shell's pipe can spoil."""
    names = {name.casefold() for name in checklists}
    yield "["
    separator = "\n"
    for task in tasks:
        fields = task.exported()
        if task.project and task.project.casefold() in names:
            fields[_CHECKLIST] = True
        line = msgspec.json.encode(fields).decode()
        if not line.isascii() or "\x7f" in line:
            line = _NOT_ASCII.sub(_escape, line)
        yield separator + line
        separator = ",\n"
    yield "\n]\n"


def _escape(found: re.Match[str]) -> str:
    return json.dumps(found[0])[1:-1].replace("\x7f", r"\u007f")


def _identified(task: Task, given: dict[str, object], file: TaskFile) -> Task:
    if task.uid:
        return task
    if _is_from_format_1(task, given):
        return replace(task, uid=format_1_uid(task.id, task.created_at, task.source))
    source = identity.row_source(file, task.title, task.project, str(task.due_date or ""))
    return replace(task, source=task.source or source)


def _is_from_format_1(task: Task, given: dict[str, object]) -> bool:
    return bool(task.id) and not task.uid and "created_at" in given


def _join_series(entries: dict[int, Entry]) -> None:
    """Name each series after its first task, as an upgrade of the list itself does."""
    predecessors = format_1_predecessors(
        Format1Task(
            id=task.id,
            titles=(task.title,),
            time=task.usual_time,
            created=task.created_at,
            completed=task.completed_at,
            repeats=task.repeat is not None,
        )
        for task in (entry.task for entry in entries.values())
    )
    for later, earlier in sorted(predecessors.items()):
        series = entries[earlier].task.series or entries[earlier].task.uid
        for entry in (entries[earlier], entries[later]):
            entry.task = replace(entry.task, series=series)


def _checked(task: Task, now: datetime) -> Task:
    """The task as this list stores it. The types are right by now; this checks the values."""
    if not _is_time_on(task.due_date, task.due_time):
        raise UserError("due_time must be HH:MM, and needs a due_date.")
    if not _is_time_on(task.slot_date, task.slot_time):
        raise UserError("slot_time must be HH:MM, and needs a slot_date.")
    _check_range("id", (task.id, task.parent_id or 0, *task.blocked_by), MAX_ID)
    counts = (task.estimate or 0, *task.reminders, task.postponed)
    _check_range("estimate, reminders and postponed", counts, _MOST_MINUTES)
    if len(task.reminders) > MAX_REMINDERS:
        raise UserError(f"a task can have {MAX_REMINDERS} reminders at most.")
    if task.repeat:
        day = task.slot_date or task.due_date or now.date()
        repeats.settle(task.repeat, day, time_or_midnight(task.due_time))
    if task.repeat_zone and not zone_named(task.repeat_zone):
        raise UserError(f'the time zone "{task.repeat_zone}" is unknown.')
    return replace(
        task,
        created_at=instant(task.created_at),
        completed_at=task.completed_at and instant(task.completed_at),
        deleted_at=task.deleted_at and instant(task.deleted_at),
        due_at=task.due_at and instant(task.due_at),
        remind_at=tuple(map(instant, task.remind_at)),
    ).seen_from(now.tzinfo)


def _is_time_on(day: date | None, wall: str | None) -> bool:
    """Whether a time, if there is one, is well formed and has its day."""
    if wall is None:
        return True
    return day is not None and bool(_CLOCK.fullmatch(wall))


def _check_range(name: str, numbers: tuple[int, ...], most: int) -> None:
    if min(numbers) < 0 or max(numbers) > most:
        raise UserError(f"{name} must be from 0 to {most:,}.")
