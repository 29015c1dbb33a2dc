"""The blocks of a finished schedule, each with the reason why it is there."""

from collections.abc import Iterator

from assistant.planning.jobs import Job
from assistant.planning.plan import Block, Reason, Why
from assistant.planning.schedule import Schedule


def blocks_of(schedule: Schedule) -> Iterator[Block]:
    days = schedule.days
    for job, place in schedule.places.items():
        for start, end in place.pieces:
            reason = _reason(schedule, job, days.of(start))
            yield Block(job.task.id, days.moment(start), days.moment(end), reason, job.guess)


def _reason(schedule: Schedule, job: Job, on: int) -> Reason:
    task, days = job.task, schedule.days
    if schedule.is_late(job):
        return Reason(Why.LATE, task.deadline)
    if job.day == on:
        return Reason(Why.DATED, days.date(on))
    if job.wanted_for != task.id:
        why = Why.SUBTASK if job.wanted_for == task.parent_id else Why.UNBLOCKS
        return Reason(why, days.date(job.wanted_on), job.wanted_for)
    if job.day is not None and on < job.day:
        return Reason(Why.EARLY, days.date(job.day))
    if task.deadline:
        return Reason(Why.DEADLINE, task.deadline)
    if job.day is not None:
        return Reason(Why.SLIPPED if job.is_dated else Why.OVERDUE, task.due_date)
    return Reason(Why.RANKED)
