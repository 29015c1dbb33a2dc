"""Who gets the earliest free time: what is pressing, by its day, and then the ranking."""

import heapq
from typing import NamedTuple

from assistant.planning.days import HORIZON, NEVER
from assistant.planning.jobs import Job, Rank
from assistant.planning.schedule import Schedule

WEEK = 7  # a deadline this near, or a date this lately missed, is pressing


class Turn(NamedTuple):
    day: int  # the one that makes it pressing, or else HORIZON
    rank: Rank
    is_owed: bool  # it gets a place even beyond the period, since the plan must say when it ends

    @property
    def is_pressing(self) -> bool:
        return self.day < HORIZON


def turns_of(schedule: Schedule, jobs: list[Job], through: int) -> dict[Job, Turn]:
    """Each job's turn, in order. A blocker comes first, and is as pressing as what it blocks."""
    turns: dict[Job, Turn] = {}
    for job in reversed(jobs):
        turn = _own_turn(schedule, job, through)
        for other in job.waiting:
            turn = _shared(turn, turns[other])
        turns[job] = turn

    # Sorted once, since the heap is many times faster with places than with turns to compare.
    by_turn = sorted(jobs, key=turns.__getitem__)
    places = {job: place for place, job in enumerate(by_turn)}
    unmet = {job: len(job.blockers) for job in jobs if job.blockers}
    ready = [place for job, place in places.items() if not job.blockers]
    in_order = {}
    while ready:
        job = by_turn[heapq.heappop(ready)]
        in_order[job] = turns[job]
        for other in job.waiting:
            unmet[other] -= 1
            if not unmet[other]:
                heapq.heappush(ready, places[other])
    return in_order


def _shared(own: Turn, waiting: Turn) -> Turn:
    is_owed = own.is_owed or waiting.is_owed
    if waiting.is_pressing:
        own = min(own, waiting)
    return Turn(own.day, own.rank, is_owed)


def _own_turn(schedule: Schedule, job: Job, through: int) -> Turn:
    days, task = schedule.days, job.task
    pressing = [HORIZON]
    is_owed = task.deadline is not None and task.deadline < days.today
    if job.deadline < NEVER:
        day = days.of(job.deadline - 1)
        if day <= max(WEEK, through) or job not in schedule.places:
            pressing.append(day)
    if task.day and -WEEK <= days.number(task.day) < 0:
        pressing.append(1)  # after what is due today
    if job.day is not None and 0 <= job.day <= through:
        pressing.append(job.day)
        is_owed = True
    return Turn(min(pressing), job.rank, is_owed)
