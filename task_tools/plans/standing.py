"""The stored plan as it is, for as long as nothing that it rests on has changed.

On a long list, making it again takes most of a second, and several screens carry it.
"""

from collections.abc import Hashable
from datetime import date, datetime
from functools import lru_cache

from assistant.planning.plan import Plan
from assistant.planning.situation import Situation
from assistant.storage import editions, plans, workload
from assistant.tasks.task import Task
from config import settings
from task_tools.plans import making, trouble
from task_tools.plans.making import Planned

_MOST_ADDED = 200  # tasks that are looked at one by one
_OVERBOOKED = 2  # times the work that a day has room for


def current(now: datetime, day: date | None = None) -> Planned:
    """For showing: it may have only the tasks that its warnings, and its blocks on `day`, need."""
    wishes = plans.wishes()
    stored = plans.stored(wishes.edition)
    plan, basis = stored.plan, stored.basis
    if not (plan and basis and stored.edition == wishes.edition and _stands(plan, basis, now)):
        return making.carried(now)
    diary = making.read_diary(basis.events_to, stored, now)
    if diary.busy != stored.events:
        return making.carried(now)

    blocks = plan.on(day or now.date(), day or plan.through)
    named = [late.task_id for late in trouble.coming(plan, now.date())[: trouble.NAMED]]
    ids = frozenset([*named, *(block.task_id for block in blocks)])
    tasks = _tasks(ids, now.replace(second=0, microsecond=0), (basis, settings().database))
    unwished = Situation(now=now, tasks=tasks, hours=making.hours(), busy=diary.busy)
    return Planned(
        plan=plan,
        situation=wishes.applied_to(unwished),
        wishes=wishes,
        diary=diary,
        tasks={task.id: task for task in tasks},
        previous=plan,
        basis=basis,
        unwished=unwished,
    )


@lru_cache(maxsize=4)
def _tasks(ids: frozenset[int], now: datetime, standing_plan: Hashable) -> list[Task]:
    """For as long as a plan stands, so do its tasks."""
    return workload.around(ids, now)


def _stands(plan: Plan, basis: plans.Basis, now: datetime) -> bool:
    if not basis.since <= now.timestamp() < basis.until or basis.setting != making.setting(now):
        return False
    added = editions.added_since(basis.tasks, _MOST_ADDED)
    if added is None:
        return False
    overbooked = {load.day for load in plan.loads if load.due > _OVERBOOKED * load.available}
    return all(_only_waits(task, plan, overbooked, now.date()) for task in added)


def _only_waits(task: Task, plan: Plan, overbooked: set[date], today: date) -> bool:
    """Whether a new task can only join those that the plan has no room for."""
    has_claim = task.deadline or task.due_time or task.repeat or task.priority == "high"
    if has_claim or task.parent_id or task.blocked_by or task.status != "pending":
        return False
    day = task.due_date or date.max
    return day > today and min(day, plan.through) in overbooked
