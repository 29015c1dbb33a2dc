"""Create, read, update and delete tasks. Each write and its undo record are one transaction."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from msgspec.structs import replace

from assistant import clock
from assistant.calls import Author
from assistant.language.schedule import NO_DATE, scheduled
from assistant.storage import journal, links, rows, state, views
from assistant.storage.connection import connect, transaction
from assistant.storage.reading import select, with_ids
from assistant.tasks import identity, repeats
from assistant.tasks.task import Change, Priority, Status, Task
from assistant.tasks.view import View
from assistant.text import one_line
from assistant.toolkit import Request
from assistant.toolkit.arguments import checked
from config import redact


def get(ids: Iterable[int]) -> dict[int, Task]:
    """The tasks with these ids, whatever their status."""
    return {task.id: task for task in with_ids(ids)}


def all_tasks() -> Iterator[Task]:
    return select("1 ORDER BY id")


def subtasks(parents: Iterable[int]) -> list[Task]:
    """The tasks directly under these, whatever their status."""
    query = "parent_id IN (SELECT value FROM json_each(?)) ORDER BY id"
    return list(select(query, rows.encode(list(parents))))


def waiting_for(task_id: int) -> list[Task]:
    """The open tasks that this one blocks."""
    query = "id IN (SELECT task_id FROM blocks WHERE blocker_id = ?) AND +status = 'pending'"
    return list(select(query, task_id))


def successor(task: Task) -> Task | None:
    """The open occurrence that completing this one brought up."""
    query = "status = 'pending' AND repeat NOT NULL AND title = ? AND created_at = ?"
    return next(select(query, task.title, msgspec.to_builtins(task.completed_at)), None)


def titles(status: Status) -> dict[int, str]:
    return dict(connect().execute("SELECT id, title FROM tasks WHERE status = ?", (status,)))


def next_id() -> int:
    """The first id that no task has ever had."""
    query = "SELECT seq + 1 FROM sqlite_sequence WHERE name = 'tasks'"
    return int(connect().execute(query).fetchone()[0])


def save(tasks: Iterable[Task], author: Author) -> list[Change]:
    """Store new tasks (id 0, or an unused id) and changed ones. Gives what really changed."""
    with transaction() as db:
        follow_zone(author.now)
        tasks = list(tasks)
        stored = get(task.id for task in tasks if task.id)
        free_id = max([next_id(), *(task.id + 1 for task in tasks)])
        changes = []
        for task in tasks:
            if not task.id:
                task, free_id = replace(task, id=free_id), free_id + 1
            before = stored.get(task.id)
            task = _identified(task)
            if before is None or task.texts != before.texts:
                task = _admitted(task, author)
            if task != before:
                changes.append(Change(before, task))
        if changes:
            rows.write(db, changes, author.now)
            links.refuse_loops(changes)
            journal.record(author, changes)
    return changes


def complete(tasks: Sequence[Task], author: Author) -> list[Change]:
    """Finish tasks with their open subtasks. A repeat hands its series on to a new task."""
    now = author.now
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
        return save(done + coming, author)


def delete(tasks: Sequence[Task], author: Author) -> list[Change]:
    """Mark tasks as deleted. Their rows stay, so they can come back.

    An open task takes its open subtasks along. A finished one doesn't: they are still to be done.
    """
    at = clock.utc(author.now)
    with transaction():
        along = _descendants([task for task in tasks if task.status == "pending"], "pending")
        doomed = {task.id: task for task in (*tasks, *along)}.values()
        return save((replace(task, status="deleted", deleted_at=at) for task in doomed), author)


def reopen(tasks: Sequence[Task], author: Author) -> list[Change]:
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
                changes += delete([following], author)
        return save(back.values(), author) + changes


def rewind(changes: Sequence[Change], author: Author) -> list[Change]:
    """Write what an undo or a redo calls for. It shows in history, but is not itself undone."""
    with transaction() as db:
        changes = links.without_loose_ends(changes)
        rows.write(db, changes, author.now)
        links.refuse_loops(changes)
        journal.record(author, changes, "final")
    return changes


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
        fixed = [Change(task, task.seen_from(now.tzinfo)) for task in select("due_at IS NOT NULL")]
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


def _admitted(task: Task, author: Author) -> Task:
    """The task as it may be stored: within the limits, with no key, and marked if not our own."""
    task.check_limits()
    if author.foreign and not task.foreign:
        task = replace(task, foreign=True)
    return task.with_texts(redact)


def _afresh(occurrence: Task, new_id: int, now: datetime) -> list[Task]:
    """A series' next occurrence as a new task, with an unticked copy of its checklist."""
    at = clock.utc(now)
    steps = [step for step in subtasks([occurrence.id]) if step.status != "deleted"]
    fresh = [replace(occurrence, id=new_id, uid="", created_at=at, source=None)]
    for step in steps:
        copy = Task(title=step.title, description=step.description, created_at=at)
        copy = replace(copy, foreign=step.foreign)
        kept = {"priority": step.priority, "tags": step.tags, "estimate": step.estimate}
        fresh.append(replace(copy, id=new_id + len(fresh), parent_id=new_id, **kept))
    return fresh


def _rule_handed_on(task: Task) -> str | None:
    """The repeat that a task had until it was completed."""
    last = [change.before for _, change in journal.history(task.id, 1)]
    return last[0].repeat if task.status == "completed" and last and last[0] else None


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
    author = Request().author()
    given = checked(add_task, {"title": title, "description": description, "priority": priority})
    task = Task(title=one_line(given.pop("title")), **given, created_at=clock.utc(author.now))
    if due_date and due_date.lower() not in NO_DATE:
        task = scheduled(task, due_date, author.now)
    (change,) = save([task], author)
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
            complete([task], Request().author())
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
