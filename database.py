"""Create, read, update and delete tasks. Each write and its undo record are one transaction."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime

import msgspec
from msgspec.structs import replace

from assistant import clock
from assistant.calls import Author
from assistant.language.schedule import NO_DATE, scheduled
from assistant.storage import clocks, journal, links, rows, series, unsent, views
from assistant.storage.connection import connect, take_long, transaction
from assistant.storage.reading import descendants, select, with_ids
from assistant.storage.reading import next_id as next_id
from assistant.storage.reading import subtasks as subtasks
from assistant.tasks import identity
from assistant.tasks.occurrences import Occurrence
from assistant.tasks.series import named
from assistant.tasks.task import Change, Priority, Status, Task
from assistant.tasks.view import View
from assistant.text import one_line
from assistant.toolkit import Request
from assistant.toolkit.arguments import checked
from config import redact

_LONG = 2_000  # changes; other writers wait for more, however long they take


def get(ids: Iterable[int]) -> dict[int, Task]:
    """The tasks with these ids, whatever their status."""
    return {task.id: task for task in with_ids(ids)}


def all_tasks() -> Iterator[Task]:
    return select("1 ORDER BY id")


def waiting_for(task_id: int) -> list[Task]:
    """The open tasks that this one blocks."""
    query = "id IN (SELECT task_id FROM blocks WHERE blocker_id = ?) AND +status = 'pending'"
    return list(select(query, task_id))


def titles(status: Status) -> dict[int, str]:
    return dict(connect().execute("SELECT id, title FROM tasks WHERE status = ?", (status,)))


def save(tasks: Iterable[Task], author: Author) -> list[Change]:
    """Store new tasks (id 0, or an unused id) and changed ones. Gives what really changed."""
    with transaction():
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
        if not changes:
            return []
        return _commit(changes, author, "done")


def complete(
    tasks: Sequence[Task], author: Author, occurrences: Mapping[int, Occurrence] | None = None
) -> list[Change]:
    """Finish tasks with their open subtasks. A repeat hands its series on to a new task.

    `occurrences` says, by id, which one of a series was done. The default is its current one.
    """
    with transaction():
        return save(series.Completion(tasks, occurrences or {}, author.now).tasks, author)


def reschedule(tasks: Iterable[Task], author: Author, *, afresh: bool = False) -> list[Change]:
    """`save`, with subtasks following each series to another day, and with `afresh`, unticked."""
    with transaction():
        return save(series.with_subtasks_in_step(tasks, author.now, afresh=afresh), author)


def delete(tasks: Sequence[Task], author: Author) -> list[Change]:
    """Mark tasks as deleted. Their rows stay, so they can come back.

    An open task takes its open subtasks along. A finished one doesn't: they are still to be done.
    """
    at = clock.utc(author.now)
    with transaction():
        below = descendants([task for task in tasks if task.status == "pending"])
        along = [task for task in below if task.status == "pending"]
        doomed = {task.id: task for task in (*tasks, *along)}.values()
        return save((replace(task, status="deleted", deleted_at=at) for task in doomed), author)


def reopen(tasks: Sequence[Task], author: Author) -> list[Change]:
    """Put closed tasks back on the list, with the subtasks that were closed along with them.

    An occurrence takes its series back. Of several of one series, the last one does.
    """
    with transaction():
        tasks = _one_of_each_series(tasks)
        closings = {(task.status, task.closed_at) for task in tasks}
        along = [task for task in descendants(tasks) if (task.status, task.closed_at) in closings]
        back = []
        for task in _one_of_each_series([*tasks, *along]):
            task = replace(task, status="pending", completed_at=None, deleted_at=None)
            back.append(series.with_rule_back(task, author.now))
        return save(back, author)


def rewind(changes: Sequence[Change], author: Author) -> list[Change]:
    """Write what an undo or a redo calls for. It shows in history, but is not itself undone."""
    with transaction():
        return _commit(links.without_loose_ends(changes), author, "final")


def receive(changes: Sequence[Change], author: Author) -> list[Change]:
    """Write what sync has brought. It shows in history, and stays off the undo stack."""
    with transaction():
        return _commit(changes, author, "final")


def follow_zone(now: datetime) -> None:
    """Bring the list in step with the clock, after travel or after it has been put right."""
    clocks.follow(now)


def _commit(changes: Sequence[Change], author: Author, state: journal.State) -> list[Change]:
    """Every change to a task ends here, so no route can break the rules that this keeps."""
    if len(changes) > _LONG:
        take_long()
    changes = series.with_one_open(changes, author.now)
    rows.write(connect(), changes, author.now)
    links.refuse_loops(changes)
    journal.record(author, changes, state)
    if author.channel != "sync":
        unsent.note((change.task.uid for change in changes), author.now)
    clocks.note(author.now)
    return changes


def _identified(task: Task) -> Task:
    if not task.uid:
        task = replace(task, uid=identity.new_uid())
    return named(task)


def _admitted(task: Task, author: Author) -> Task:
    """The task as it may be stored: within the limits, with no key, and marked if not our own."""
    task.check_limits()
    if author.foreign and not task.foreign:
        task = replace(task, foreign=True)
    return task.with_texts(redact)


def _one_of_each_series(tasks: Sequence[Task]) -> list[Task]:
    last = {task.series: task.id for task in sorted(tasks, key=lambda task: task.id)}
    kept = {task.id: task for task in tasks if not task.series or last[task.series] == task.id}
    return list(kept.values())


# The tutorial's names, for scripts. They take and give plain values.


def init_db() -> None:
    connect()


def add_task(
    title: str, description: str = "", due_date: str | None = None, priority: Priority = "medium"
) -> dict[str, object]:
    author = Request().author()
    given = checked(add_task, {"title": title, "description": description, "priority": priority})
    task = Task(title=one_line(given.pop("title")), **given, created_at=clock.utc(author.now))
    if due_date and due_date.lower() not in NO_DATE:
        task = scheduled(task, due_date, author.now)
    (change,) = save([task], author)
    return {"id": change.task.id, "title": change.task.title, "status": "created"}


def list_tasks(status: Status = "pending") -> list[dict[str, object]]:
    tasks = views.page(View(**checked(list_tasks, {"status": status})), clock.now())
    as_json = rows.encode([task.exported() for task in tasks])
    return msgspec.json.decode(as_json, type=list[dict[str, object]])


def complete_task(task_id: int) -> dict[str, object]:
    with transaction():
        task = None
        if str(task_id).isdecimal():  # a model may have sent "3", or anything
            task = next(with_ids([int(task_id)]), None)
        if task is None or task.status == "deleted":
            return {"error": f"There is no task {task_id}."}
        if task.status == "pending":
            complete([task], Request().author())
    return {"id": task.id, "status": "completed"}


def get_daily_briefing() -> dict[str, object]:
    now = clock.now()
    pending, done_today = list_tasks(), View(status="completed", period=(now.date(), now.date()))
    return {
        "date": str(now.date()),
        "pending_tasks": pending,
        "pending_count": len(pending),
        "completed_today": views.count(done_today, now),
    }
