"""Version 0: the tasks.db that the tutorial program writes."""

import sqlite3
from datetime import UTC, datetime

from msgspec.structs import replace

from assistant import clock
from assistant.language.dates import DateError, read_when
from assistant.tasks.task import Priority, Status, Task

_COLUMNS = ["id", "title", "description", "due_date", "priority", "status", "created_at"]
_PRIORITIES: dict[str, Priority] = {"low": "low", "medium": "medium", "high": "high", "": "medium"}
_STATUSES: dict[str, Status] = {"pending": "pending", "completed": "completed", "": "pending"}


def wrote(db: sqlite3.Connection) -> bool:
    return [row[1] for row in db.execute("PRAGMA table_info(tasks)")] == _COLUMNS


def read_tasks(db: sqlite3.Connection, now: datetime) -> list[Task]:
    return [_task(row, now) for row in db.execute("SELECT * FROM tasks ORDER BY id")]


def last_id(db: sqlite3.Connection) -> int:
    """The highest id ever given, which may be that of a row removed by hand."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'").fetchone():
        return 0
    query = "SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = 'tasks'"
    return int(db.execute(query).fetchone()[0])


def _task(row: tuple[int, *tuple[object, ...]], now: datetime) -> Task:
    """The tutorial stored whatever its model sent. What can't be read goes into the notes."""
    title, description, due, priority, status, created = (str(cell or "") for cell in row[1:])
    notes = []
    if description:
        notes.append(description)
    if not title.strip():
        title = "(no title)"
    try:
        created_at = datetime.fromisoformat(created).replace(tzinfo=UTC)
    except ValueError:
        created_at = clock.utc(now)
    when = None
    try:
        if due.strip():  # "tomorrow" meant the day after it was written
            when = read_when(due, created_at.astimezone(now.tzinfo))
    except DateError:
        notes.append(f"Due: {due}")
    if priority.strip().lower() not in _PRIORITIES:
        notes.append(f"Priority: {priority}")
    if status.strip().lower() not in _STATUSES:
        notes.append(f"Status: {status}")
    task = Task(
        id=row[0],
        title=title,
        description="\n".join(notes),
        status=_STATUSES.get(status.strip().lower(), "pending"),
        priority=_PRIORITIES.get(priority.strip().lower(), "medium"),
        created_at=created_at,
        source=f"tutorial:{row[0]}:{created}",
    )
    if when is None:
        return task
    return replace(task, due_date=when.day, due_time=when.time, repeat=when.repeat)
