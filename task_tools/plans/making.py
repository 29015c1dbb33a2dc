"""From the list, the calendar and the stored plan to the plan as it stands now."""

from datetime import date, datetime, time, timedelta

from msgspec import Struct
from msgspec.structs import replace

import database
from assistant.errors import UserError
from assistant.planning import following, planner
from assistant.planning.hours import Hours, parse_hours
from assistant.planning.outline import Outline
from assistant.planning.plan import Plan, Why
from assistant.planning.situation import Situation
from assistant.planning.wishes import Wishes
from assistant.storage import editions, plans, workload, worklog
from assistant.tasks.task import Task
from config import settings
from task_tools.plans.diary import Diary, read_diary

_EVENTS_AHEAD = timedelta(366)  # for a deadline further off than that, the days count as empty


class Planned(Struct, frozen=True, kw_only=True):
    """A plan with all that it was made from."""

    plan: Plan
    situation: Situation
    wishes: Wishes
    diary: Diary
    tasks: dict[int, Task]
    previous: Plan | None
    basis: plans.Basis
    unwished: Situation

    @property
    def now(self) -> datetime:
        return self.situation.now

    @property
    def today(self) -> date:
        return self.now.date()

    def with_wishes(self, wishes: Wishes) -> "Planned":
        """The plan that is closest to this one, with the work that is logged by now."""
        done = worklog.done_on(self.unwished.tasks)
        situation = wishes.applied_to(replace(self.unwished, done=done))
        plan = planner.make_plan(situation, self.plan.through, self.plan)
        if loosened := following.making_use_of_time(self.plan, plan):
            plan = planner.make_plan(situation, plan.through, loosened)
        return replace(self, plan=plan, situation=situation, wishes=wishes, previous=self.plan)

    def keep(self) -> Outline:
        """It stands until a block ends, since that task is then either done or to be moved."""
        midnight = datetime.combine(self.today + timedelta(1), time(), self.now.tzinfo)
        ends = [midnight, *(block.end for block in self.plan.on(self.today, self.today))]
        until = min(end.timestamp() for end in ends if end.timestamp() > self.basis.since)
        edition, diary, outline = self.wishes.edition, self.diary, self._outline(until)
        plans.keep(
            plans.Stored(edition, self.plan, diary.busy, diary.read_on),
            plans.Outlined(edition, outline, diary.busy, self.basis, until),
        )
        return outline

    def _outline(self, until: float) -> Outline:
        blocks = [
            block
            for block in self.plan.on(self.today, self.plan.through)
            if block.start.timestamp() < until or not block.is_at_time_of(self.tasks[block.task_id])
        ]
        theirs = workload.around({block.task_id for block in blocks}, self.now)
        return following.outline_of(replace(self.situation, tasks=theirs), self.plan, blocks)


def made(
    now: datetime,
    last: date,
    *,
    since: datetime | None = None,
    afresh: bool = False,
    refetch: bool = False,
) -> Planned:
    """The plan to the day `last`. `since` is where a period that was asked for begins."""
    planner.check_period(now.date(), last)
    wishes = plans.wishes()
    stored = plans.stored(wishes.edition)
    mark = editions.mark()  # first, so that a change in between outdates the plan
    tasks = workload.everything(now)
    by_id = {task.id: task for task in tasks}
    previous = None
    if stored.plan and not afresh:
        last = max(last, stored.plan.through)
        if not _is_outdated(stored.plan, by_id, since, now):
            previous = _handed_on(stored.plan, by_id)

    unwished = Situation(now=now, tasks=tasks, hours=hours(), done=worklog.done_on(tasks))
    ahead = planner.look_ahead(unwished, last)
    events_to = max(last, min(ahead, now.date() + _EVENTS_AHEAD))
    diary = read_diary(events_to, now, refetch=refetch)
    occurrences = list(workload.occurrences(tasks, last, ahead, now))
    unwished = replace(unwished, occurrences=occurrences, busy=diary.busy)
    situation = wishes.applied_to(unwished)
    return Planned(
        plan=planner.make_plan(situation, last, previous, since),
        situation=situation,
        wishes=wishes,
        diary=diary,
        tasks=by_id,
        previous=previous,
        basis=plans.Basis(
            tasks=mark, setting=plans.setting(now), events_to=events_to, since=now.timestamp()
        ),
        unwished=unwished,
    )


def carried(now: datetime) -> Planned:
    """The stored plan, brought up to date and stored again. It goes on from day to day."""
    planned = made(now, now.date())
    planned.keep()
    return planned


def hours() -> Hours:
    try:
        return parse_hours(settings().hours)
    except UserError as error:
        raise UserError(f"TASK_AGENT_HOURS can't be read. {error}") from None


def _is_outdated(plan: Plan, tasks: dict[int, Task], since: datetime | None, now: datetime) -> bool:
    """Whether holding on to a plan would keep lesser work ahead of what matters more."""
    if since and max(since, now) < plan.since:  # the best tasks went to a later period
        return True
    return any(
        block.task_id in tasks and tasks[block.task_id].status == "pending"
        for block in plan.on(date.min, now.date() - timedelta(1))
        if not block.is_fixed and block.reason.why is not Why.RANKED
    )


def _handed_on(plan: Plan, tasks: dict[int, Task]) -> Plan:
    """A series has a new number each time that it is ticked off, and keeps its places."""
    gone = {b.task_id for b in plan.blocks if b.reason.why is Why.REPEAT} - tasks.keys()
    if not gone:
        return plan
    holders = {task.series: task.id for task in tasks.values() if task.repeat}
    heirs = {id_: holders.get(task.series, id_) for id_, task in database.get(gone).items()}
    blocks = [replace(b, task_id=heirs.get(b.task_id, b.task_id)) for b in plan.blocks]
    return replace(plan, blocks=blocks)
