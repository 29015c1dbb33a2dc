"""From a schedule that meets its deadlines to one that is good to work by.

Work for deadlines is first held as late as is safe. That shows what room there really is, and every
task can then be brought forward in its turn without any deadline being put at risk.
"""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from assistant.planning.days import HORIZON, NEVER, Span, length
from assistant.planning.jobs import Job, Rank
from assistant.planning.making_room import make_room
from assistant.planning.schedule import Schedule

WEEK = 7  # a deadline this near, or a date this lately missed, comes before the ranking
DETOURS = 2_000


class Turn(NamedTuple):
    pressing_on: int  # the day that makes it pressing, or else HORIZON
    rank: Rank


def hold_late(schedule: Schedule) -> None:
    places = schedule.places
    for job in sorted(places, key=lambda job: (places[job].end, job.number), reverse=True):
        latest = schedule.latest(job)
        if latest < NEVER and not schedule.is_kept(job):
            since = schedule.days.start(schedule.days.of(places[job].start))
            _shift(schedule, job, (since, latest), backward=True)


def fill(schedule: Schedule, jobs: list[Job], through: int) -> None:
    """Give each job, in its turn, the earliest time there is."""
    schedule.detours = DETOURS
    turns = _turns(schedule, jobs, through)
    owed = _owed(schedule, jobs, through)

    def take_turn(job: Job) -> None:
        if not job.minutes:
            schedule.fit(job, (0, schedule.needed_at(job)))
        elif job in schedule.places:
            _bring_forward(schedule, job, through)
        elif schedule.earliest(job) == NEVER:
            return
        elif job.needed_by < NEVER:
            _place_lost(schedule, job)
        elif job.day is not None and job.day > through and job not in owed:
            return
        elif not _jump_the_queue(schedule, job, turns, through):
            _place(schedule, job, through, must=job in owed)

    order = list(_in_turn(turns))
    for job in order:
        if turns[job].pressing_on < HORIZON:
            take_turn(job)
    for job in order:
        if job in schedule.places and not schedule.is_on_time(job):
            _miss_by_less(schedule, job)
    for job in order:
        if turns[job].pressing_on == HORIZON:
            take_turn(job)


def _turns(schedule: Schedule, jobs: list[Job], through: int) -> dict[Job, Turn]:
    """What is pressing goes by its day, and the rest by the ranking."""
    days = schedule.days
    turns: dict[Job, Turn] = {}
    for job in reversed(jobs):
        pressing = [HORIZON]
        if job.deadline < NEVER:
            day = days.of(job.deadline - 1)
            if day <= max(WEEK, through) or job not in schedule.places:
                pressing.append(day)
        if job.task.day and -WEEK <= days.number(job.task.day) < 0:
            pressing.append(1)  # after what is due today
        if job.day is not None and 0 <= job.day <= through:
            pressing.append(job.day)
        turns[job] = Turn(min(pressing), job.rank)
        for other in job.waiting:
            if turns[other].pressing_on < HORIZON:
                turns[job] = min(turns[job], turns[other])
    return turns


def _owed(schedule: Schedule, jobs: list[Job], through: int) -> set[Job]:
    """Jobs that get a place even beyond the period, since the plan must say when they'll end."""
    owed: set[Job] = set()
    for job in reversed(jobs):
        has_passed = job.task.deadline and job.task.deadline < schedule.days.today
        is_dated = job.day is not None and 0 <= job.day <= through
        if has_passed or is_dated or not owed.isdisjoint(job.waiting):
            owed.add(job)
    return owed


def _in_turn(turns: dict[Job, Turn]) -> Iterator[Job]:
    """By their turns, except that blockers come first."""
    unmet = {job: len(job.blockers) for job in turns}
    ready = [(turn, job.number, job) for job, turn in turns.items() if not job.blockers]
    heapq.heapify(ready)
    while ready:
        *_, job = heapq.heappop(ready)
        yield job
        for other in job.waiting:
            unmet[other] -= 1
            if not unmet[other]:
                heapq.heappush(ready, (turns[other], other.number, other))


def _bring_forward(schedule: Schedule, job: Job, through: int) -> None:
    if job in schedule.kept:
        return
    days, place = schedule.days, schedule.places[job]
    start, last = 0, days.of(place.end - 1)
    if job.day is not None and (last <= job.day or job.day > through):
        if last != days.of(place.start):
            return
        start = days.start(last)  # it only closes up within its day
    _shift(schedule, job, (start, min(days.end(last), schedule.latest(job))))


def _miss_by_less(schedule: Schedule, job: Job) -> None:
    """A late job takes whatever time has come free before its deadline."""
    in_time = [piece for piece in schedule.places[job].pieces if piece[1] <= job.deadline]
    if short := job.minutes - length(in_time):
        window = schedule.earliest(job), job.deadline
        if more := schedule.board.find(job.need, short, window, spend=True):
            schedule.fit(job, (0, schedule.needed_at(job)), kept=in_time + more)


def _shift(schedule: Schedule, job: Job, window: Span, *, backward: bool = False) -> None:
    """Only a job that already takes from the reserve may do so in its new place."""
    if job.needed_by < NEVER and schedule.spends_reserve(job):
        schedule.fit_sparingly(job, window, backward=backward)
    else:
        schedule.fit(job, window, backward=backward)


def _place(schedule: Schedule, job: Job, through: int, *, must: bool) -> None:
    """Work that begins within the period may run on past it."""
    period = schedule.earliest(job), schedule.days.end(through)
    begun = schedule.board.find(job.need, job.minutes, period, spend=False)
    if begun or must:
        schedule.fit(job, (0, NEVER), kept=begun)


def _place_lost(schedule: Schedule, job: Job) -> None:
    """As much as can be done before the deadline, with the reserve, and then the rest."""
    if not schedule.fit_sparingly(job, (0, job.needed_by)):
        window = schedule.earliest(job), job.needed_by
        in_time = schedule.board.find(job.need, job.minutes, window, spend=True)
        schedule.fit(job, (0, NEVER), kept=in_time)


def _jump_the_queue(schedule: Schedule, job: Job, turns: dict[Job, Turn], through: int) -> bool:
    """Something urgent doesn't wait behind lesser work only because that was planned first."""
    if not schedule.kept or (job.task.priority != "high" and turns[job].pressing_on == HORIZON):
        return False

    def is_lesser(other: Job) -> bool:
        if other.needed_by < NEVER or other.is_dated:
            return False
        return turns[other].pressing_on == HORIZON and turns[other] > turns[job]

    ends = (schedule.days.end(day) for day in range(min(through, WEEK) + 1))
    return any(make_room(schedule, job, (0, end), is_lesser, spend=False) for end in ends)
