"""Making a plan, from start to finish.

1. problem.py sets aside what can't move, and turns the other tasks into jobs.
2. search.py finds which deadlines can be met, or mending.py brings the last plan up to date.
3. That work is held as late as is safe, and dated.py gives dated tasks their days.
4. filling.py brings work forward again and fills what is left, short of each day's reserve.
"""

from datetime import date, datetime, timedelta

from assistant.errors import UserError
from assistant.planning import dated, filling, report
from assistant.planning.days import HORIZON, minute_of
from assistant.planning.mending import mended
from assistant.planning.plan import Plan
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
    problem = Problem(situation, previous.blocks if previous else ())
    through = problem.days.number(max(last, previous.through) if previous else last)

    schedule = mended(problem, previous) if previous else best_schedule(problem)
    if previous and previous.through >= today:
        since = previous.since
    if since:
        schedule.since = max(schedule.since, minute_of(since))
    filling.hold_late(schedule)
    dated.place_dated(schedule, problem.jobs, through + DATES_AHEAD)
    filling.fill(schedule, problem.jobs, through)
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
