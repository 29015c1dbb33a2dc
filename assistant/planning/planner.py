"""Making a plan, from start to finish.

1. problem.py sets aside what can't move, and turns the other tasks into jobs.
2. search.py finds which deadlines can be met, or mending.py brings the last plan up to date.
3. That work is held as late as is safe, and dated.py gives dated tasks their days.
4. filling.py brings work forward again and fills what is left, short of each day's reserve.
"""

from datetime import date, datetime, timedelta

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.planning import dated, filling, report
from assistant.planning.days import HORIZON, minute_of
from assistant.planning.mending import mended
from assistant.planning.plan import Block, Plan
from assistant.planning.problem import Problem
from assistant.planning.search import best_schedule
from assistant.planning.situation import Situation

LONGEST_PERIOD = 2 * 366  # days
DATES_AHEAD = 14  # a task dated this many days after the period may need time within it


def make_plan(
    situation: Situation, last: date, previous: Plan | None = None, since: datetime | None = None
) -> Plan:
    """The plan from now to `last`, as close to the previous one as it can be.

    `since` is where the period that was asked for begins, so that its best tasks don't go to the
    hours before it. It holds only while those have not been planned.
    """
    today = situation.now.date()
    check_period(today, last)
    before: list[Block] = []
    if previous:
        last, before = max(last, previous.through), previous.blocks
    problem = Problem(_within_reach(situation, last, before), before)
    through = problem.days.number(last)

    if previous is None:
        schedule = best_schedule(problem)
    else:
        schedule = mended(problem, previous)
    if previous and previous.through >= today:
        schedule.since = max(schedule.since, minute_of(previous.since))
    elif since:
        schedule.since = max(schedule.since, minute_of(since))
    filling.hold_late(schedule)
    dated.place_dated(schedule, problem.jobs, through + DATES_AHEAD)
    filling.fill(schedule, problem.jobs, through)
    if since:
        filling.close_gaps(schedule, problem.jobs, minute_of(since))
    return report.plan_of(problem, schedule, through)


def check_period(today: date, last: date) -> None:
    if last < today:
        raise UserError("That day is over, so it can't be planned.")
    if (last - today).days > LONGEST_PERIOD:
        raise UserError("A plan can reach two years ahead at most.")


def look_ahead(situation: Situation, last: date) -> date:
    """The last day whose events and repeats bear on a plan to `last`."""
    today = situation.now.date()
    furthest = max([last, *(task.deadline for task in situation.tasks if task.deadline)])
    return today + timedelta(min((furthest - today).days + DATES_AHEAD, HORIZON - 1))


def _within_reach(situation: Situation, last: date, before: list[Block]) -> Situation:
    """Without the tasks that are only dated, for a day too far off to need time by `last`."""
    tied = {block.task_id for block in before} | {pin.task_id for pin in situation.pins}
    for task in situation.tasks:
        if task.parent_id:
            tied.update((task.id, task.parent_id))
        if task.blocked_by:
            tied.update((task.id, *task.blocked_by))
        if task.deadline or task.due_time or task.repeat:
            tied.add(task.id)
    far = last + timedelta(DATES_AHEAD)
    near = [task for task in situation.tasks if task.id in tied or (task.due_date or far) <= far]
    return replace(situation, tasks=near)
