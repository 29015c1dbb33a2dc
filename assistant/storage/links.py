"""Parents and blockers never form a loop, and never lead to a task that is not there."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.storage.connection import connect
from assistant.storage.reading import select, with_ids
from assistant.storage.rows import AMONG, encode
from assistant.tasks.task import Change, Task

# UNION ends the walk in a loop that an older release let in.
_LEADS_BACK = """
WITH RECURSIVE reached (id) AS (SELECT value FROM json_each(:start) UNION {step})
SELECT 1 FROM reached WHERE id = :id"""
_UP = _LEADS_BACK.format(step="SELECT parent_id FROM tasks JOIN reached USING (id)")
_BEFORE = _LEADS_BACK.format(step="SELECT blocker_id FROM blocks JOIN reached ON task_id = id")


def refuse_loops(changes: Sequence[Change]) -> None:
    """Check the links that these changes have made. Nothing can lead to a new task yet."""
    for change in changes:
        before, task = change.before, change.after
        if before is None or task is None:
            continue
        if task.parent_id != before.parent_id and _leads_back(_UP, task, [task.parent_id]):
            raise UserError(f"Task {task.id} can't go under itself or one of its own subtasks.")
        blockers = [blocker for blocker in task.blocked_by if blocker not in before.blocked_by]
        if blockers and _leads_back(_BEFORE, task, blockers):
            raise UserError(f"That would leave task {task.id} waiting for itself.")


def without_loose_ends(changes: Sequence[Change]) -> list[Change]:
    """The changes, and those that keep any task from linking to one that is gone."""
    by_id = {change.task.id: change for change in changes}
    remaining = [change.after for change in changes if change.after]
    linked = {link for task in remaining for link in (task.parent_id, *task.blocked_by) if link}
    outside = linked - by_id.keys()
    removed = {change.task.id for change in changes if change.after is None}
    gone = removed | (outside - {task.id for task in with_ids(outside)})
    for task in linking_to(removed):
        by_id.setdefault(task.id, Change(task, task))
    mended = [Change(c.before, c.after and unlinked(c.after, gone)) for c in by_id.values()]
    return [change for change in mended if change.before != change.after]


def linking_to(ids: Collection[int]) -> list[Task]:
    """The tasks that are under these, or wait for them."""
    where = f"parent_id {AMONG} OR id IN (SELECT task_id FROM blocks WHERE blocker_id {AMONG})"
    return list(select(where, encode(list(ids)), encode(list(ids))))


def unlinked(task: Task, gone: Collection[int]) -> Task:
    if task.parent_id in gone:
        task = replace(task, parent_id=None)
    if any(blocker in gone for blocker in task.blocked_by):
        task = replace(task, blocked_by=tuple(b for b in task.blocked_by if b not in gone))
    return task


def _leads_back(query: str, task: Task, start: Sequence[int | None]) -> bool:
    return bool(connect().execute(query, {"start": encode(start), "id": task.id}).fetchone())
