"""The blocks of a finished schedule, each with the reason why it is there."""

from collections.abc import Iterator
from typing import NamedTuple

from assistant.planning.jobs import Job
from assistant.planning.plan import Block, Reason, Why
from assistant.planning.schedule import Schedule


class Claim(NamedTuple):
    """The first day by which a job is wanted, and the task whose date or deadline that is."""

    day: int
    task_id: int


def blocks_of(schedule: Schedule, jobs: list[Job]) -> Iterator[Block]:
    days = schedule.days
    claims: dict[Job, Claim] = {}
    for job in reversed(jobs):
        if job not in schedule.places and not job.blockers:
            continue  # no block can be there for its sake
        day = days.of(job.deadline - 1)
        if job.task.day:
            day = min(day, days.number(job.task.day))
        own = Claim(day, job.task.id)
        claims[job] = min([own, *map(claims.__getitem__, job.waiting)], key=lambda claim: claim.day)

    for job, place in schedule.places.items():
        for start, end in place.pieces:
            reason = _reason(schedule, job, claims[job], days.of(start))
            yield Block(job.task.id, days.moment(start), days.moment(end), reason, job.guess)


def _reason(schedule: Schedule, job: Job, claim: Claim, on: int) -> Reason:
    task, days = job.task, schedule.days
    if schedule.is_late(job):
        return Reason(Why.LATE, task.deadline)
    if job.day == on:
        return Reason(Why.DATED, days.date(on))
    if claim.task_id != task.id:
        why = Why.SUBTASK if claim.task_id == task.parent_id else Why.UNBLOCKS
        return Reason(why, days.date(claim.day), claim.task_id)
    if job.day is not None and on < job.day:
        return Reason(Why.EARLY, days.date(job.day))
    if task.deadline:
        return Reason(Why.DEADLINE, task.deadline)
    if job.day is not None:
        return Reason(Why.SLIPPED if job.is_dated else Why.OVERDUE, task.due_date)
    return Reason(Why.RANKED)
