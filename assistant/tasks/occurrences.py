"""The occurrences of a series: the open task's own, wherever it was moved, and those after it.

A task that does not repeat, or repeats from completion, has only its own. The zone of `now`, or
of the moment given, is the user's.
"""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from itertools import takewhile
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from assistant.tasks.rrule import read_rule, write_rule
from assistant.tasks.rule import Rule
from assistant.tasks.task import Task, days_later, time_or_midnight
from assistant.tasks.timetable import Timetable, timetable

_DAY = timedelta(1)
_SECOND = timedelta(seconds=1)
# Away from the calendar's ends, where a change of zone would overflow.
_FIRST_DAY, _LAST_DAY = date(2, 1, 1), date(9998, 12, 31)


class Occurrence(Struct, frozen=True, gc=False):
    day: date  # on the user's clock
    time: str | None  # HH:MM; None means all day
    start: datetime  # in UTC; an all-day occurrence starts with its day

    @property
    def wall(self) -> datetime:
        """Its start on the user's clock."""
        return datetime.combine(self.day, time_or_midnight(self.time))


def on_days(task: Task, first: date, last: date, now: datetime) -> Iterator[Occurrence]:
    """The occurrences from the day `first` to the day `last`, in order."""
    eve = eve_of(max(first, _FIRST_DAY), now.tzinfo)
    # A series on another zone's clock may be on its next day by then.
    coming = _after(task, eve, now, min(last, _LAST_DAY) + _DAY)
    return takewhile(lambda each: each.day <= last, coming)


def after(task: Task, moment: datetime) -> Iterator[Occurrence]:
    """The occurrences later than `moment`, in order and perhaps without end."""
    return _after(task, moment, moment, _LAST_DAY)


def first_from(task: Task, day: date, now: datetime) -> Occurrence | None:
    """The first occurrence on or after a day, or None if the series ends before it."""
    return next(_after(task, eve_of(day, now.tzinfo), now, _LAST_DAY), None)


def latest(task: Task, moment: datetime) -> tuple[Occurrence, int] | None:
    """The last occurrence to have started by `moment`, and how many were missed before it."""
    current, table = own(task, moment), _fixed_timetable(task, moment)
    found = None
    if current and current.start <= moment:
        found = current
    if table and (slot := table.latest(moment)):
        scheduled = occurrence_at(task, table.rule, slot, moment.tzinfo)
        if found is None or scheduled.start > found.start:
            found = scheduled
    if found is None:
        return None
    return found, _missed(task, current, table, found.start)


def missed_before(task: Task, moment: datetime, now: datetime) -> int:
    """How many occurrences start before `moment`."""
    return _missed(task, own(task, now), _fixed_timetable(task, now), moment.astimezone(UTC))


def standing_on(task: Task, occurrence: Occurrence, now: datetime) -> Task:
    """The task as it is when the series has reached one of its occurrences."""
    if not task.repeat or occurrence == own(task, now):
        return task
    return advanced(task, occurrence, timetable_of(task, now).count_until(occurrence.start), now)


def advanced(task: Task, occurrence: Occurrence, passed: int, now: datetime) -> Task:
    """The task `passed` occurrences later. Its deadline and its hiding move along."""
    assert task.repeat
    table = timetable_of(task, now)
    stored = read_rule(task.repeat, table.anchor.time())
    rule = table.rule
    if task.repeat_after_done:
        rule = stored
    if rule.count:
        rule = replace(rule, count=rule.count - passed)
    repeat = task.repeat
    if rule != stored:
        repeat = write_rule(rule)
    due_at = None
    if rule.step or (occurrence.time and task.repeat_zone):  # it keeps its instant on travel
        due_at = occurrence.start.replace(microsecond=0)
    shift = occurrence.day - _slot_day(task, now)
    return replace(
        task,
        due_date=occurrence.day,
        due_time=occurrence.time,
        due_at=due_at,
        repeat=repeat,
        deadline=days_later(task.deadline, shift),
        hidden_until=days_later(task.hidden_until, shift),
        slot_date=None,
        slot_time=None,
        postponed=0,
        remind_at=(),
    )


def rule_of(task: Task) -> Rule:
    assert task.repeat
    return read_rule(task.repeat, time_or_midnight(task.usual_time))


def times_of_day(task: Task) -> tuple[str, ...]:
    """A series' times as HH:MM, on its own clock if it has several.

    There are none if it is all day, or if it runs on elapsed time ("every 5 hours").
    """
    usual = task.usual_time
    if task.repeat:
        rule = rule_of(task)
        if rule.times or rule.step:
            return tuple(each.isoformat("minutes") for each in rule.times)
    if usual:
        return (usual,)
    return ()


def own(task: Task, now: datetime) -> Occurrence | None:
    """The occurrence that the task itself stands for."""
    if task.due_at:
        return _timed(task.due_at.astimezone(now.tzinfo))
    day = task.due_date or task.deadline
    if day is None:
        return None
    start = datetime.combine(day, time_or_midnight(task.due_time), now.tzinfo)
    return Occurrence(day, task.due_time, start.astimezone(UTC))


def timetable_of(task: Task, now: datetime) -> Timetable:
    """A repeat's timetable, from where the series has the current occurrence."""
    assert task.repeat
    usual = task.usual_time
    if task.due_at and not task.slot_date:
        anchor = task.due_at.astimezone(now.tzinfo)
    else:
        wall_clock = time_or_midnight(usual)
        anchor = datetime.combine(_slot_day(task, now), wall_clock, now.tzinfo)
    if task.repeat_zone and usual:
        anchor = anchor.astimezone(ZoneInfo(task.repeat_zone))
    return timetable(task.repeat, anchor)


def occurrence_at(task: Task, rule: Rule, moment: datetime, zone: tzinfo | None) -> Occurrence:
    """A moment of a series' timetable, as the user sees it."""
    if is_timed(task, rule):
        return _timed(moment.astimezone(zone))
    return Occurrence(moment.date(), None, moment.astimezone(UTC))


def is_timed(task: Task, rule: Rule) -> bool:
    return bool(task.usual_time or rule.times or rule.step)


@lru_cache(maxsize=16)
def eve_of(day: date, zone: tzinfo | None) -> datetime:
    """The last second before a day."""
    return datetime.combine(day, time(), zone).astimezone(UTC) - _SECOND


def _after(task: Task, moment: datetime, now: datetime, last: date) -> Iterator[Occurrence]:
    waiting = own(task, now)
    if waiting and waiting.start <= moment:
        waiting = None
    if table := _fixed_timetable(task, now):
        for slot in table.after(moment, last):
            scheduled = occurrence_at(task, table.rule, slot, now.tzinfo)
            if waiting and waiting.start <= scheduled.start:
                yield waiting
                doubled = waiting.start == scheduled.start  # it was moved onto this one
                waiting = None
                if doubled:
                    continue
            yield scheduled
    if waiting:
        yield waiting


def _missed(
    task: Task, current: Occurrence | None, table: Timetable | None, limit: datetime
) -> int:
    missed = 0
    if table:
        missed = table.count_until(limit - _SECOND)
    if current is None or current.start >= limit:
        return missed
    if table and _doubles(task, current, table):  # then it is counted already
        return missed
    return missed + 1


def _doubles(task: Task, current: Occurrence, table: Timetable) -> bool:
    """Whether the task was moved exactly onto a later occurrence."""
    if not task.slot_date:
        return False
    slot = table.latest(current.start)
    return slot is not None and slot.timestamp() == current.start.timestamp()


def _fixed_timetable(task: Task, now: datetime) -> Timetable | None:
    if task.repeat and not task.repeat_after_done:
        return timetable_of(task, now)
    return None


def _timed(local: datetime) -> Occurrence:
    return Occurrence(local.date(), local.time().isoformat("minutes"), local.astimezone(UTC))


def _slot_day(task: Task, now: datetime) -> date:
    return task.slot_day or now.date()
