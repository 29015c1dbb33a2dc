"""How much work each task is, and what a subtask takes from its parent."""

from collections import defaultdict

from msgspec import Struct
from msgspec.structs import replace

from assistant.planning.graph import blockers_first
from assistant.planning.situation import Situation
from assistant.tasks.task import Task


class Work(Struct, gc=False):
    task: Task  # with the day, project, hiding and blockers that it inherits
    inherited: tuple[int, ...] = ()  # the blockers of its parents
    minutes: int = 0  # what is left, apart from its subtasks
    guess: bool = False
    whole: int = 0  # with its subtasks and what is done: the length of a later occurrence
    subtasks: list[int] = []
    within: int | None = None  # the timed, pinned or repeating parent whose block holds it


def work_of(situation: Situation) -> dict[int, Work]:
    """The open tasks by id, parents first."""
    zone = situation.now.tzinfo
    tasks = {task.id: task.seen_from(zone) for task in situation.tasks if task.status == "pending"}
    parents = {id_: [t.parent_id] if t.parent_id in tasks else [] for id_, t in tasks.items()}
    pinned = {pin.task_id for pin in situation.pins}
    works: dict[int, Work] = {}
    for task_id in blockers_first(parents):
        match parents[task_id]:
            case [parent_id]:
                works[parent_id].subtasks.append(task_id)
                works[task_id] = _subtask(tasks[task_id], works[parent_id], parents, pinned)
            case _:
                works[task_id] = Work(tasks[task_id])
    _measure(works, situation)
    return works


def _subtask(child: Task, parent: Work, parents: dict[int, list[int]], pinned: set[int]) -> Work:
    above = parent.task
    within = None
    if not child.day and child.id not in pinned:
        within = parent.within
        if above.due_time or above.repeat or above.id in pinned:
            within = above.id
    hidden = max(filter(None, (child.hidden_until, above.hidden_until)), default=None)
    child = replace(child, project=child.project or above.project, hidden_until=hidden)
    if not child.day:
        child = replace(child, due_date=above.due_date)
    outside = [id_ for id_ in above.blocked_by if not _is_under(id_, above.id, parents)]
    return Work(child, inherited=(*parent.inherited, *outside), within=within)


def _is_under(task_id: int, parent_id: int, parents: dict[int, list[int]]) -> bool:
    while task_id != parent_id and parents.get(task_id):
        task_id = parents[task_id][0]
    return task_id == parent_id


def _measure(works: dict[int, Work], situation: Situation) -> None:
    """A parent's estimate covers its subtasks, so it keeps only what they leave of it."""
    finished: defaultdict[int | None, int] = defaultdict(int)
    for task in situation.tasks:
        if task.status == "completed":
            finished[task.parent_id] += task.estimate or situation.guess

    for task_id, work in reversed(works.items()):
        estimate, done = work.task.estimate, situation.done.get(task_id, 0)
        below = finished[task_id] + sum(works[id_].whole for id_ in work.subtasks)
        if estimate:
            work.whole = max(estimate, below)
            work.minutes += max(0, estimate - below)
        else:
            work.whole = below or situation.guess
            if not work.subtasks:
                work.minutes, work.guess = situation.guess, True
        if estimate or work.subtasks:
            work.minutes = max(0, work.minutes - done)
        # An appointment always shows, and so does a task that has outlasted its estimate.
        has_outlasted = done and not work.subtasks
        if not work.minutes and (work.task.due_time or has_outlasted):
            work.minutes, work.guess = situation.guess, True
        if work.within:
            holder = works[work.within]
            holder.minutes += work.minutes
            holder.guess |= work.guess and not holder.task.estimate
