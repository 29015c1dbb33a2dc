"""Proofs that the deadlines can't all be met: a run of days with more work due than time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from assistant.planning.days import HORIZON, NEVER
from assistant.planning.hours import GENERAL
from assistant.planning.jobs import Job
from assistant.planning.plan import Shortfall
from assistant.planning.problem import Problem
from assistant.planning.situation import Situation
from assistant.tasks.task import Change


class _Demand(NamedTuple):
    """A job that can only be done from day `first` to day `last`."""

    job: Job
    minutes: int
    first: int
    last: int


class _Excess(NamedTuple):
    minutes: int
    first: int
    last: int
    lane: str | None  # None for all the hours together


def shortfalls(problem: Problem, under_way: Mapping[Job, int]) -> list[Shortfall]:
    """The first one and, if it is another, the worst. None doesn't mean that everything fits.

    `under_way` has the minutes that have passed of a block that has begun, which count as done.
    """
    demands = [
        demand._replace(minutes=demand.minutes - under_way.get(demand.job, 0))
        for demand in _demands(problem)
    ]
    excesses = _worst_by_day(problem, demands)
    if not excesses:
        return []
    first = excesses[min(excesses)]
    worst = max(excesses.values(), key=lambda excess: (excess.minutes, -excess.last))
    return [_shortfall(problem, demands, excess) for excess in dict.fromkeys((first, worst))]


def shortfall_from(changes: Sequence[Change], situation: Situation) -> Shortfall | None:
    """The first shortfall that these changes, which `situation` already has, made or deepened.

    Events only take time away, so this holds without the calendar.
    """
    problem = Problem(situation)
    demands = _demands(problem)
    excesses = _worst_by_day(problem, demands)
    if not excesses:
        return None
    changed = {change.task.id for change in changes}
    tasks = [task for task in situation.tasks if task.id not in changed]
    tasks += [change.before for change in changes if change.before]
    occurrences = [task for task in situation.occurrences if task.id not in changed]
    earlier = Problem(replace(situation, tasks=tasks, occurrences=occurrences))
    before = _worst_by_day(earlier, _demands(earlier))
    for day, excess in sorted(excesses.items()):
        if day not in before or excess.minutes > before[day].minutes:
            return _shortfall(problem, demands, excess)
    return None


def _demands(problem: Problem) -> list[_Demand]:
    """A blocker has the deadlines of what waits for it, which in turn can't start before it."""
    days = problem.days
    last: dict[Job, int] = {}
    needed = [job for job in problem.jobs if job.needed_by < NEVER]
    for job in reversed(needed):
        own = HORIZON if job.is_gate else days.of(job.deadline - 1)
        last[job] = min([own, *(last[other] for other in job.waiting if other in last)])
    first: dict[Job, int] = {}
    for job in needed:
        fixed_ends = [other.fixed[-1][1] for other in job.blockers if other.fixed]
        own = days.of(max([job.release, *fixed_ends]))
        first[job] = max([own, *(first[other] for other in job.blockers)])
    due = (job for job in needed if job.minutes and last[job] < HORIZON)
    return [_Demand(job, job.minutes, first[job], last[job]) for job in due]


def _worst_by_day(problem: Problem, demands: list[_Demand]) -> dict[int, _Excess]:
    """For each day by which too much is due, the run of days that shows it best."""
    lanes: list[str | None] = [None]
    if len({demand.job.need.lane for demand in demands}) > 1:
        lanes += problem.lanes
    worst: dict[int, _Excess] = {}
    for lane in lanes:
        for excess in _excesses(problem, _of_lane(demands, lane), lane):
            if excess.last not in worst or excess.minutes > worst[excess.last].minutes:
                worst[excess.last] = excess
    return worst


def _excesses(problem: Problem, demands: list[_Demand], lane: str | None) -> Iterator[_Excess]:
    time_before = [0, *accumulate(free_by_day(problem, [demand.job for demand in demands]))]
    starting: defaultdict[int, list[_Demand]] = defaultdict(list)
    for demand in demands:
        starting[demand.first].append(demand)
    due: Counter[int] = Counter()
    for first in sorted(starting, reverse=True):
        for demand in starting[first]:
            due[demand.last] += demand.minutes
        needed = 0
        for last in sorted(due):
            needed += due[last]
            available = max(0, time_before[last + 1] - time_before[first])
            if needed > available:
                yield _Excess(needed - available, first, last, lane)


def free_by_day(problem: Problem, jobs: Sequence[Job]) -> list[int]:
    """The most minutes that these jobs could use on each day."""
    board = problem.board
    lanes = {job.need.lane for job in jobs}
    dated_off: defaultdict[int | None, list[Job]] = defaultdict(list)
    for job in jobs:
        dated_off[job.need.off_day].append(job)
    free = []
    for day in range(HORIZON):
        hours = 0
        for lane in lanes:
            hours |= board.hours(lane, day)
        minutes = board.free(day, hours)
        if day in dated_off:
            for lane in {job.need.lane for job in dated_off[day]}:
                hours |= board.hours(lane, day, dated=True)
            dated = sum(job.minutes for job in dated_off[day])
            minutes = min(minutes + dated, board.free(day, hours))
        free.append(minutes)
    return free


def _of_lane(demands: list[_Demand], lane: str | None) -> list[_Demand]:
    return [demand for demand in demands if lane in (None, demand.job.need.lane)]


def _shortfall(problem: Problem, demands: list[_Demand], excess: _Excess) -> Shortfall:
    inside = [
        demand
        for demand in _of_lane(demands, excess.lane)
        if demand.first >= excess.first and demand.last <= excess.last
    ]
    jobs = [demand.job for demand in inside]
    needed = sum(demand.minutes for demand in inside)
    lanes, project = {job.need.lane for job in jobs}, None
    if len(lanes) == 1 and GENERAL not in lanes:
        project = lanes.pop()
    return Shortfall(
        since=problem.days.date(excess.first),
        by=problem.days.date(excess.last),
        needed=needed,
        available=needed - excess.minutes,
        task_ids=tuple(sorted(job.task.id for job in jobs)),
        guesses=sum(job.guess for job in jobs),
        project=project,
    )
