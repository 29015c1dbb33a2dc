"""A finished schedule as a Plan: its blocks, what is late, and each day's load."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date

from assistant.planning.blocks import blocks_of
from assistant.planning.days import HORIZON, NEVER, length
from assistant.planning.jobs import Job
from assistant.planning.overload import shortfalls
from assistant.planning.plan import Late, Load, Plan, Slip, Terms
from assistant.planning.problem import Problem
from assistant.planning.schedule import Schedule


def plan_of(problem: Problem, schedule: Schedule, through: int) -> Plan:
    last = problem.days.date(through)
    jobs = [job for job in problem.jobs if not job.is_gate]
    gates = [job for job in problem.jobs if job.is_gate]
    late = sorted(_late(schedule, jobs), key=lambda late: (late.deadline, late.task_id))
    slipped = [*problem.fixed.crowded_out, *_slipped(schedule, jobs)]
    blocks = [*problem.fixed.blocks, *blocks_of(schedule)]
    is_short = any(late.deadline >= problem.days.today for late in late)
    return Plan(
        since=problem.days.moment(schedule.since),
        through=last,
        blocks=sorted(blocks, key=lambda block: (block.start.timestamp(), block.task_id)),
        late=late,
        slipped=sorted((slip for slip in slipped if slip.day <= last), key=lambda slip: slip.day),
        unready=[gate.task.id for gate in gates if not schedule.is_on_time(gate)],
        passed=[task_id for _, task_id in sorted(problem.fixed.passed, reverse=True)],
        shortfalls=shortfalls(problem, _under_way(schedule)) if is_short else [],
        loads=list(_loads(problem, schedule, through)),
        terms={
            job.task.id: Terms(job.task.priority, job.task.due_date)
            for job in jobs
            if job in schedule.places and job.minutes
        },
        footing=problem.footing if schedule.missed(problem.goals) else None,
    )


def _under_way(schedule: Schedule) -> dict[Job, int]:
    now = schedule.days.now
    return {job: now - place.start for job, place in schedule.places.items() if place.start < now}


def _late(schedule: Schedule, jobs: list[Job]) -> Iterator[Late]:
    for job in jobs:
        if not job.task.deadline or not schedule.is_late(job):
            continue
        by = job.deadline if job.deadline < NEVER else 0
        family = [job]
        for member in family:  # grows as it is read
            family += [other for other in member.blockers if other.task.parent_id == member.task.id]
        short = sum(_minutes_after(schedule, member, by) for member in family)
        if not short:  # it has nothing left to do but wait
            short = sum(_minutes_after(schedule, blocker, by) for blocker in job.blockers)
        yield Late(job.task.id, short, job.task.deadline, _finish(schedule, job))


def _minutes_after(schedule: Schedule, job: Job, moment: int) -> int:
    spans, unplaced = job.fixed, job.minutes
    if job in schedule.places:
        spans, unplaced = spans + schedule.places[job].pieces, 0
    return unplaced + length((max(start, moment), end) for start, end in spans if end > moment)


def _slipped(schedule: Schedule, jobs: list[Job]) -> Iterator[Slip]:
    for job in jobs:
        if job.minutes and job.day is not None and 0 <= job.day < HORIZON:
            day, finish = schedule.days.date(job.day), _finish(schedule, job)
            if finish is None or finish > day:
                yield Slip(job.task.id, day, finish)


def _finish(schedule: Schedule, job: Job) -> date | None:
    if job not in schedule.places:
        return None
    days = schedule.days
    return days.moment(max(days.now, schedule.places[job].end - 1)).date()


def _loads(problem: Problem, schedule: Schedule, through: int) -> Iterator[Load]:
    """A day off has hours only when something is dated for it."""
    days, board = problem.days, schedule.board
    due: Counter[int] = Counter()
    dated: defaultdict[int | None, set[str]] = defaultdict(set)
    for job in problem.jobs:
        due[job.due_on] += job.minutes
        dated[job.need.off_day].add(job.need.lane)
    for day, lane in problem.fixed.routine_days:
        dated[day].add(lane)

    for day in range(through + 1):
        hours = open_to_all = 0
        for lane in problem.lanes:
            open_to_all |= board.hours(lane, day)
            hours |= board.hours(lane, day, dated=lane in dated[day])
        available, free = board.available(day, hours), board.free(day, hours)
        fixed = available - problem.board.free(day, hours)
        if available:  # nobody misses a repeat on a day that is over, or kept free
            fixed += problem.fixed.unplaced[day]
        is_day_off = all(board.is_day_off(lane, day) for lane in problem.lanes)
        yield Load(
            day=days.date(day),
            available=available,
            busy=hours.bit_count() - available,
            planned=available - free,
            free=free,
            due=due[day] + fixed,
            idle=free - board.free(day, open_to_all),
            is_day_off=is_day_off and not open_to_all,
        )
