"""Our own JSON, which holds every field of every task."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from assistant import clock
from assistant.errors import UserError
from assistant.formats import identity
from assistant.formats.dates import zone_named
from assistant.formats.reading import Reading, settle
from assistant.language.schedule import MAX_REMINDERS
from assistant.tasks.task import MAX_ID, Task

_FIELDS = frozenset(Task.__struct_fields__)
_CLOCK = re.compile(r"([01][0-9]|2[0-3]):[0-5][0-9]")
# What a terminal would obey, and emoji: one of those makes Python hold a file at 4 bytes a letter.
_ESCAPED = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\U00010000-\U0010ffff]")
_MOST_MINUTES = 10**8  # about two centuries


def read(records: Iterable[dict[str, Any]], file: Reading) -> None:
    file.kind = "Task Agent JSON"
    ids: set[int] = set()
    for record in records:
        for name in sorted(record.keys() - _FIELDS):
            file.keep(name, record[name])
        given = {name: value for name, value in record.items() if value is not None}
        task = _checked(msgspec.convert({"created_at": file.created} | given, Task), file.now)
        if task.id in ids:
            raise UserError(f"two tasks have the id {task.id}.")
        if task.id:
            ids.add(task.id)
        if task.id and "created_at" in given:
            source = identity.source_of(task)
        else:  # written by hand or by a script
            source = identity.row_source(file, task.title, task.project, given.get("due_date"))
        file.add(
            replace(task, source=task.source or source),
            key=file.local(task.id),
            parent=file.local(task.parent_id),
            blockers=map(file.local, task.blocked_by),
        )


def write(tasks: Iterable[Task], now: datetime) -> Iterator[str]:
    """A list with one task a line, which suits `diff` and `grep`."""
    yield "["
    for number, task in enumerate(tasks):
        line = _ESCAPED.sub(_escape, msgspec.json.encode(task.exported()).decode())
        yield f"{',' if number else ''}\n{line}"
    yield "\n]\n"


def _escape(found: re.Match[str]) -> str:
    return json.dumps(found[0])[1:-1]


def _checked(task: Task, now: datetime) -> Task:
    """The task as this list stores it. The types are right by now; this checks the values."""
    for name, day, wall_clock in (
        ("due", task.due_date, task.due_time),
        ("slot", task.slot_date, task.slot_time),
    ):
        if wall_clock is not None and not (day and _CLOCK.fullmatch(wall_clock)):
            raise UserError(f"{name}_time must be HH:MM, and needs a {name}_date.")
    for name, numbers, most in (
        ("id", (task.id, task.parent_id or 0, *task.blocked_by), MAX_ID),
        (
            "estimate, reminders and postponed",
            (task.estimate or 0, *task.reminders, task.postponed),
            _MOST_MINUTES,
        ),
    ):
        if min(numbers) < 0 or max(numbers) > most:
            raise UserError(f"{name} must be from 0 to {most:,}.")
    if len(task.reminders) > MAX_REMINDERS:
        raise UserError(f"a task can have {MAX_REMINDERS} reminders at most.")
    if task.repeat:
        settle(task.repeat, task.slot_date or task.due_date or now.date())
    if task.repeat_zone and not zone_named(task.repeat_zone):
        raise UserError(f'the time zone "{task.repeat_zone}" is unknown.')
    return replace(
        task,
        created_at=_instant(task.created_at),
        completed_at=task.completed_at and _instant(task.completed_at),
        deleted_at=task.deleted_at and _instant(task.deleted_at),
        due_at=task.due_at and _instant(task.due_at),
        remind_at=tuple(map(_instant, task.remind_at)),
    ).seen_from(now.tzinfo)


def _instant(moment: datetime) -> datetime:
    return clock.utc(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
