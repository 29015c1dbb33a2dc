"""Pausing a series. What falls in a pause is neither missed nor taken off a count."""

from datetime import date, datetime

from msgspec.structs import replace

from assistant.tasks import occurrences, series
from assistant.tasks.rrule import write_rule
from assistant.tasks.task import SOMEDAY, Task


def paused(task: Task, until: date | None, now: datetime) -> Task | None:
    """The series on its first occurrence from a day, or halted. None if it ends before that day."""
    here = series.shown(task, now)
    here = replace(here, paused_on=task.paused_on or here.slot_day or now.date(), missed=0)
    if until is None:
        return replace(here, hidden_until=SOMEDAY)
    return _restarted(here, until, now)


def resumed(task: Task, now: datetime) -> Task | None:
    """A paused series on its next occurrence. None if it has ended meanwhile."""
    if restarted := _restarted(task, now.date(), now):
        return replace(restarted, paused_on=None)
    return None


def _restarted(task: Task, day: date, now: datetime) -> Task | None:
    """Counted from where it was paused, so that "every other week" keeps its weeks."""
    if task.is_halted:
        task = replace(task, hidden_until=None)
    assert task.paused_on
    if task.repeat_after_done:
        return replace(task, due_date=max(task.paused_on, day), due_at=None)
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
    floor = occurrences.eve_of(day, now.tzinfo).astimezone(now.tzinfo)
    if task.usual_time:
        floor = max(floor, now)
    first = next(series.after(endless, floor), None)
    if first is None:
        return None
    unhidden = replace(task, hidden_until=None)
    later = series.keeping_details(occurrences.advanced(unhidden, first, 0, now), task)
    return replace(later, paused_on=task.paused_on)
