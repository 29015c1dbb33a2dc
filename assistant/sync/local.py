"""This machine's tasks as they travel: by uid, and with no numbers."""

from collections.abc import Iterable
from datetime import datetime

from msgspec.structs import replace

from assistant.formats.vtodo import Todo
from assistant.formats.vtodo.own import LOCAL
from assistant.storage import journal
from assistant.storage.connection import connect
from assistant.storage.reading import select
from assistant.storage.rows import AMONG, encode, reminder_time
from assistant.sync.ledger import Copy
from assistant.tasks.task import Task

_REMEMBERED = 500  # changes of one task


def tasks(uids: Iterable[str]) -> list[Task]:
    return list(select(f"uid {AMONG}", encode(list(uids))))


def todos(uids: Iterable[str]) -> dict[str, Todo]:
    return {todo.task.uid: todo for todo in travelling(tasks(uids))}


def travelling(stored: list[Task]) -> list[Todo]:
    linked = {link for task in stored for link in (task.parent_id, *task.blocked_by) if link}
    found = connect().execute(f"SELECT id, uid FROM tasks WHERE id {AMONG}", (encode(linked),))
    uids: dict[int | None, str] = dict(found) | {task.id: task.uid for task in stored}
    return [
        Todo(
            replace(task, **LOCAL),
            uids.get(task.parent_id),
            tuple(sorted(uids[other] for other in task.blocked_by if other in uids)),
        )
        for task in stored
    ]


def numbers(uids: Iterable[str]) -> dict[str, int]:
    return dict(
        connect().execute(f"SELECT uid, id FROM tasks WHERE uid {AMONG}", (encode([*uids]),))
    )


def history(task: Task, now: datetime) -> tuple[list[Todo], int]:
    """The versions that a task has had, oldest first, and when it last changed."""
    entries = journal.history(task.id, _REMEMBERED)
    sides = (side for _, change in entries for side in (change.before, change.after) if side)
    versions = [side.seen_from(now.tzinfo) for side in (*sides, task)]
    if not entries:
        return travelling(versions), 0
    last, _ = entries[-1]
    return travelling(versions), last.at


def owe_reminders(task: Task, since: datetime, now: datetime) -> None:
    """Count a task's reminders from a moment ago. The outbox sends none of them twice."""
    at = reminder_time(task, since)
    if at and at <= now.timestamp():
        owed = (
            "UPDATE tasks SET next_reminder = min(ifnull(next_reminder, :at), :at) WHERE id = :id"
        )
        connect().execute(f"{owed} AND status = 'pending'", {"at": at, "id": task.id})


def position() -> int:
    """How far the journal has come."""
    return int(connect().execute("SELECT ifnull(max(id), 0) FROM requests").fetchone()[0])


def in_conflict_since(start: int) -> list[Task]:
    theirs = "SELECT id FROM requests WHERE id > ? AND channel = 'sync' AND message = ?"
    where = f"id IN (SELECT task_id FROM changes WHERE request_id IN ({theirs}))"
    return list(select(where, start, journal.CONFLICT))


def as_synced(copy: Copy, now: datetime) -> Todo:
    """A copy's task on today's wall clock, so that travel is no edit."""
    return replace(copy.todo, task=copy.todo.task.seen_from(now.tzinfo))
