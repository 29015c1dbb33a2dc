"""Leaving occurrences out of a series. What falls in a pause is not missed or taken off a count."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import islice, takewhile

from msgspec.structs import replace

from assistant.tasks import occurrences, series
from assistant.tasks.occurrences import Occurrence
from assistant.tasks.rrule import write_rule
from assistant.tasks.task import SOMEDAY, Task, start_of

MOST_LEFT_OUT = 1000  # occurrences that are named one by one


def still_open(task: Task, now: datetime) -> Iterator[Occurrence]:
    """The current occurrence and those to come, in order and perhaps without end."""
    here = series.current(task, now)
    if here is None:
        return
    if series.runs(task) and task.slot_date and here.start > now:  # it may be past some others
        yield from series.after(task, now)
        return
    yield here
    if series.runs(task):
        yield from series.after(task, here.start.astimezone(now.tzinfo))


def without(task: Task, gone: Sequence[Occurrence], now: datetime) -> Task | None:
    """The series less some of its open occurrences. None if it has no other."""
    left: Task | None = task
    own = occurrences.own(task, now)
    if task.slot_date and own in gone and own != series.current(task, now):
        left = series.after_skipping(task, own, now)  # the one that was put off
    ahead = set(gone)
    while left and (here := series.current(left, now)) in ahead:
        left = series.after_skipping(left, here, now)
    if left is None or not ahead:
        return left
    last = max(each.day for each in ahead)
    coming = set(takewhile(lambda each: each.day <= last, still_open(left, now)))
    ahead &= coming
    days = {each.day for each in ahead} - {each.day for each in coming - ahead}
    times = {each.wall for each in ahead if each.day not in days}
    return replace(
        left,
        skipped_days=tuple(sorted({*left.skipped_days, *days})),
        skipped_times=tuple(sorted({*left.skipped_times, *times})),
    )


def left_out(before: Task, after: Task, now: datetime) -> list[Occurrence]:
    """The open occurrences that a skip or a pause with an end has taken away."""
    last = max([before.day or now.date(), after.day or now.date(), *after.skipped_days])
    last = max([last, *(wall.date() for wall in after.skipped_times)])

    def until_then(task: Task) -> list[Occurrence]:
        coming = takewhile(lambda each: each.day <= last, still_open(task, now))
        return list(islice(coming, 10 * MOST_LEFT_OUT))

    kept = set(until_then(after))
    return [each for each in until_then(before) if each not in kept]


def paused(task: Task, until: datetime | None, now: datetime) -> Task | None:
    """The series on its first occurrence from a time on the wall clock, or halted.

    None if it ends before then.
    """
    here = series.shown(task, now)
    since = here.slot_day or now.date()
    if task.paused_on and task.is_paused(now.date()):
        since = task.paused_on
    here = replace(here, paused_on=since, missed=0)
    if until is None:
        return replace(here, hidden_until=SOMEDAY)
    return _restarted(here, until, now)


def resumed(task: Task, now: datetime) -> Task | None:
    """A paused series on its next occurrence. None if it has ended meanwhile."""
    if restarted := _restarted(task, start_of(now.date()), now):
        return replace(restarted, paused_on=None)
    return None


def _restarted(task: Task, wall: datetime, now: datetime) -> Task | None:
    """Counted from where it was paused, so that "every other week" keeps its weeks."""
    if task.is_halted:
        task = replace(task, hidden_until=None)
    assert task.paused_on
    if task.repeat_after_done:
        return replace(task, due_date=max(task.paused_on, wall.date()), due_at=None)
    rule = replace(occurrences.timetable_of(task, now).rule, count=None)
    endless = replace(
        task,
        repeat=write_rule(rule),
        due_date=task.paused_on,
        due_time=task.usual_time,
        due_at=None,
        slot_date=None,
        slot_time=None,
    )
    floor = wall.replace(tzinfo=now.tzinfo).astimezone(UTC) - timedelta(seconds=1)
    floor = floor.astimezone(now.tzinfo)
    if task.usual_time:
        floor = max(floor, now)
    first = next(series.after(endless, floor), None)
    if first is None:
        return None
    unhidden = replace(task, hidden_until=None)
    later = series.keeping_details(occurrences.advanced(unhidden, first, 0, now), task)
    return replace(later, paused_on=task.paused_on)
