"""What an import needs to know of the tasks that are already here."""

from collections.abc import Iterator
from datetime import datetime
from itertools import starmap

from msgspec import Struct

from assistant.storage.connection import connect
from assistant.storage.reading import select
from assistant.storage.rows import AMONG, encode
from assistant.tasks.task import Status, Task


class Stored(Struct, frozen=True, gc=False):
    id: int
    uid: str
    source: str | None
    series: str | None
    status: Status
    due_date: str | None


def every_task() -> Iterator[Stored]:
    """Oldest first, whatever has become of them."""
    query = "SELECT id, uid, source, series, status, due_date FROM tasks ORDER BY id"
    return starmap(Stored, connect().execute(query))


def with_uids(uids: list[str]) -> Iterator[Task]:
    return select(f"uid {AMONG}", encode(uids))


def every_title() -> Iterator[tuple[int, datetime, str]]:
    """Each task's id and creation time with each title that it has had."""
    found = connect().execute(
        "SELECT id, created_at, title FROM tasks UNION ALL"
        " SELECT id, created_at, json_extract(before, '$.title') AS former"
        " FROM changes JOIN tasks ON id = task_id WHERE former != title"
    )
    return ((task_id, datetime.fromisoformat(at), title) for task_id, at, title in found)
