"""What an import needs to know of the tasks that are already here."""

from collections.abc import Iterator
from datetime import datetime

from assistant.storage.connection import connect


def list_is_empty() -> bool:
    return connect().execute("SELECT 1 FROM tasks LIMIT 1").fetchone() is None


def imported() -> Iterator[tuple[int, str]]:
    """The id and source of each imported task, whatever has become of it since."""
    return connect().execute("SELECT id, source FROM tasks WHERE source IS NOT NULL ORDER BY id")


def every_title() -> Iterator[tuple[int, datetime, str]]:
    """Each task's id and creation time with each title that it has had."""
    found = connect().execute(
        "SELECT id, created_at, title FROM tasks UNION ALL"
        " SELECT id, created_at, json_extract(before, '$.title') AS former"
        " FROM changes JOIN tasks ON id = task_id WHERE former != title"
    )
    return ((task_id, datetime.fromisoformat(at), title) for task_id, at, title in found)
