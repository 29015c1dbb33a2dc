"""Create, read, update and delete tasks. Each write and its undo record are one transaction."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from msgspec.structs import replace

from assistant import clock
from assistant.language.schedule import scheduled
from assistant.storage import journal, rows, state, views
from assistant.storage.connection import connect, transaction
from assistant.storage.views import View
from assistant.tasks import identity, repeats
from assistant.tasks.task import Change, Priority, Status, Task
from assistant.text import one_line
from assistant.toolkit import current_turn
from assistant.toolkit.parameters import checked


def get(ids: Iterable[int]) -> dict[int, Task]:
    """The tasks with these ids, whatever their status."""
    found = _select("id IN (SELECT value FROM json_each(?))", rows.encode(list(ids)))
    return {task.id: task for task in found}


def all_tasks() -> Iterator[Task]:
    return _select("1 ORDER BY id")


def subtasks(parents: Iterable[int]) -> list[Task]:
    """The tasks directly under these, whatever their status."""
    query = "parent_id IN (SELECT value FROM json_each(?)) ORDER BY id"
    return list(_select(query, rows.encode(list(parents))))


def waiting_for(task_id: int) -> list[Task]:
    """The open tasks that this one blocks."""
    query = "id IN (SELECT task_id FROM blocks WHERE blocker_id = ?) AND +status = 'pending'"
    return list(_select(query, task_id))


def successor(task: Task) -> Task | None:
    """The open occurrence that completing this one brought up."""
    query = "status = 'pending' AND repeat NOT NULL AND title = ? AND created_at = ?"
    return next(_select(query, task.title, msgspec.to_builtins(task.completed_at)), None)


def titles(status: Status) -> dict[int, str]:
    return dict(connect().execute("SELECT id, title FROM tasks WHERE status = ?", (status,)))


def next_id() -> int:
    """The first id that no task has ever had."""
    query = "SELECT seq + 1 FROM sqlite_sequence WHERE name = 'tasks'"
    return int(connect().execute(query).fetchone()[0])


def save(tasks: Iterable[Task]) -> list[Change]:
    """Store new tasks (id 0, or an unused id) and changed ones. Gives what really changed."""
    turn = current_turn()
    with transaction() as db:
        follow_zone(turn.now)
        tasks = list(tasks)
        stored = get(task.id for task in tasks if task.id)
        free_id = max([next_id(), *(task.id + 1 for task in tasks)])
        changes = []
        for task in tasks:
            if not task.id:
                task, free_id = replace(task, id=free_id), free_id + 1
            task = _identified(task)
            before = stored.get(task.id)
            if not before or (before.title, before.description) != (task.title, task.description):
                task.check_limits()
            if task != before:
                changes.append(Change(before, task))
        if changes:
            rows.write(db, changes, turn.now)
            journal.record(turn, changes)
    return changes


def complete(tasks: Sequence[Task]) -> list[Change]:
    """Finish tasks with their open subtasks. A repeat hands its series on to a new task."""
    now = current_turn().now
    with transaction():
        finished = {task.id: task for task in (*tasks, *_descendants(tasks, "pending"))}
        done: list[Task] = []
        coming: list[Task] = []
        for task in finished.values():
            # A subtask's series ends with its parent.
            series = task.repeat and task.parent_id not in finished
            if series and (following := repeats.following(task, now)):
                coming += _afresh(following, next_id() + len(coming), now)
                task = replace(task, repeat=None)
            done.append(replace(task, status="completed", completed_at=clock.utc(now)))
        return save(done + coming)


def delete(tasks: Sequence[Task]) -> list[Change]:
    """Mark tasks and their open subtasks as deleted. Their rows stay, so they can come back."""
    at = clock.utc(current_turn().now)
    with transaction():
        doomed = {task.id: task for task in (*tasks, *_descendants(tasks, "pending"))}
        return save(replace(task, status="deleted", deleted_at=at) for task in doomed.values())


def reopen(tasks: Sequence[Task]) -> list[Change]:
    """Put closed tasks back on the list, with the subtasks that were closed along with them."""
    with transaction():
        moments = {task.deleted_at or task.completed_at for task in tasks}
        closed = _descendants(tasks, "deleted", "completed")
        along = [task for task in closed if (task.deleted_at or task.completed_at) in moments]
        back = {
            task.id: replace(task, status="pending", completed_at=None, deleted_at=None)
            for task in (*tasks, *along)
        }
        changes = []
        for task in tasks:
            rule = _rule_handed_on(task)
            if rule and (following := successor(task)):  # a series has one open task
                back[task.id] = replace(back[task.id], repeat=rule)
                changes += delete([following])
        return save(back.values()) + changes


def rewind(changes: Sequence[Change]) -> None:
    """Write what an undo or a redo calls for. It shows in history, but is not itself undone."""
    turn = current_turn()
    with transaction() as db:
        rows.write(db, changes, turn.now)
        journal.record(turn, changes, "final")


def follow_zone(now: datetime) -> None:
    """After travel: fixed instants get their new local time, and the rest keep theirs."""
    if state.get("zone", str) == str(now.tzinfo):
        return
    with transaction() as db:
        old_name = state.get("zone", str)
        # A system zone without a name is "local", which can't be looked up again.
        old_zone = ZoneInfo(old_name) if old_name and old_name != "local" else now.tzinfo
        state.put("zone", str(now.tzinfo))
        query = f"SELECT {rows.TASK}, next_reminder FROM tasks WHERE next_reminder IS NOT NULL"
        waiting = [(rows.decode(row), at) for row, at in db.execute(query)]
        fixed = [Change(task, task.seen_from(now.tzinfo)) for task in _select("due_at IS NOT NULL")]
        rows.write(db, [change for change in fixed if change.before != change.after], now)
        for task, at in waiting:
            since = datetime.fromtimestamp(at, now.tzinfo)
            if not task.due_at and clock.utc(since) not in task.remind_at:
                since = datetime.fromtimestamp(at, old_zone).replace(tzinfo=now.tzinfo)
            at = rows.reminder_time(task, since - timedelta(seconds=1))
            db.execute("UPDATE tasks SET next_reminder = ? WHERE id = ?", (at, task.id))


def _identified(task: Task) -> Task:
    """The task with a uid, and with a series if it repeats."""
    if not task.uid:
        task = replace(task, uid=identity.new_uid())
    if task.repeat and not task.series:
        task = replace(task, series=task.uid)
    return task


def _afresh(occurrence: Task, new_id: int, now: datetime) -> list[Task]:
    """A series' next occurrence as a new task, with an unticked copy of its checklist."""
    at = clock.utc(now)
    steps = [step for step in subtasks([occurrence.id]) if step.status != "deleted"]
    fresh = [replace(occurrence, id=new_id, uid="", created_at=at, source=None)]
    for step in steps:
        copy = Task(title=step.title, description=step.description, created_at=at)
        kept = {"priority": step.priority, "tags": step.tags, "estimate": step.estimate}
        fresh.append(replace(copy, id=new_id + len(fresh), parent_id=new_id, **kept))
    return fresh


def _rule_handed_on(task: Task) -> str | None:
    """The repeat that a task had until it was completed."""
    last = [change.before for _, change in journal.history(task.id, 1)]
    return last[0].repeat if task.status == "completed" and last and last[0] else None


def _select(where: str, *values: Any) -> Iterator[Task]:
    found = connect().execute(f"SELECT {rows.TASK} FROM tasks WHERE {where}", values)
    return (rows.decode(row) for (row,) in found)


def _descendants(tasks: Sequence[Task], *statuses: Status) -> list[Task]:
    found: dict[int, Task] = {}
    while tasks := [t for t in subtasks(task.id for task in tasks) if t.id not in found]:
        found |= {task.id: task for task in tasks}
    return [task for status in statuses for task in found.values() if task.status == status]


# The tutorial's names, for scripts. They take and give plain values.


def init_db() -> None:
    connect()


def add_task(
    title: str, description: str = "", due_date: str | None = None, priority: Priority = "medium"
) -> dict[str, Any]:
    now = current_turn().now
    given = checked(add_task, {"title": title, "description": description, "priority": priority})
    task = Task(title=one_line(given.pop("title")), **given, created_at=clock.utc(now))
    (change,) = save([scheduled(task, due_date, now) if due_date else task])
    return {"id": change.task.id, "title": change.task.title, "status": "created"}


def list_tasks(status: Status = "pending") -> list[dict[str, Any]]:
    tasks = views.page(View(**checked(list_tasks, {"status": status})), clock.now())
    return msgspec.json.decode(
        rows.encode([t.exported() for t in tasks]), type=list[dict[str, Any]]
    )


def complete_task(task_id: int) -> dict[str, Any]:
    with transaction():
        task = get([int(task_id)]).get(int(task_id)) if str(task_id).isdecimal() else None
        if task is None or task.status == "deleted":
            return {"error": f"There is no task {task_id}."}
        if task.status == "pending":
            complete([task])
    return {"id": task.id, "status": "completed"}


def get_daily_briefing() -> dict[str, Any]:
    now = clock.now()
    pending = list_tasks()
    return {
        "date": str(now.date()),
        "pending_tasks": pending,
        "pending_count": len(pending),
        "completed_today": views.count(View(status="completed", period=(now.date(),) * 2), now),
    }
