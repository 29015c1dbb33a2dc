"""Reading whole tasks."""

from collections.abc import Iterable, Iterator, Sequence

from assistant.storage.connection import connect
from assistant.storage.rows import AMONG, TASK, decode, encode
from assistant.tasks.task import Task


def select(where: str, *values: object) -> Iterator[Task]:
    found = connect().execute(f"SELECT {TASK} FROM tasks WHERE {where}", values)
    return (decode(row) for (row,) in found)


def with_ids(ids: Iterable[int]) -> Iterator[Task]:
    return select(f"id {AMONG}", encode(list(ids)))


def with_uid(uid: str) -> Task | None:
    return next(select("uid = ?", uid), None)


def subtasks(parents: Iterable[int]) -> list[Task]:
    """The tasks directly under these, whatever their status."""
    query = f"parent_id {AMONG} ORDER BY id"
    return list(select(query, encode(list(parents))))


def descendants(tasks: Sequence[Task]) -> list[Task]:
    """All that is under these, each after its parent."""
    found: dict[int, Task] = {}
    while tasks := [t for t in subtasks(task.id for task in tasks) if t.id not in found]:
        found |= {task.id: task for task in tasks}
    return list(found.values())


def next_id() -> int:
    """The first id that no task has ever had."""
    query = "SELECT seq + 1 FROM sqlite_sequence WHERE name = 'tasks'"
    return int(connect().execute(query).fetchone()[0])
