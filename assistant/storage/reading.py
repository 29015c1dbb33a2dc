"""Reading whole tasks."""

from collections.abc import Iterable, Iterator

from assistant.storage.connection import connect
from assistant.storage.rows import TASK, decode, encode
from assistant.tasks.task import Task


def select(where: str, *values: object) -> Iterator[Task]:
    found = connect().execute(f"SELECT {TASK} FROM tasks WHERE {where}", values)
    return (decode(row) for (row,) in found)


def with_ids(ids: Iterable[int]) -> Iterator[Task]:
    return select("id IN (SELECT value FROM json_each(?))", encode(list(ids)))
