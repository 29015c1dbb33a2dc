"""When a task reminds. This is derived from the task alone, so no change can leave it behind.

The zone of each moment that is passed in is the user's.
"""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from heapq import merge
from itertools import chain, groupby, islice, pairwise, takewhile

from msgspec import Struct

from assistant.tasks import occurrences, quiet, series
from assistant.tasks.occurrences import Occurrence
from assistant.tasks.task import Alert, Task

ALL_DAY_TIME = time(9)  # when a task with no time reminds, and what "a day before" counts from
ON_THE_DAY = Alert()

_SECOND = timedelta(seconds=1)
_DAY = timedelta(1)
_LONG_LEAD = timedelta(hours=6)  # a longer one goes by the wall clock, when the clocks change
# Occurrences. A series that comes round faster than its nags has none, however far one looks.
_NAGS_SOUGHT = 200
_LOOKS_BACK = (timedelta(hours=1), timedelta(2), timedelta(62))


class Kind(StrEnum):
    TIMED = "timed"  # at a time that the user chose
    ON_THE_DAY = "on the day"  # of a task with no time; the briefing can stand in for it
    NAG = "nag"


class Ring(Struct, frozen=True, gc=False):
    """One reminder of a task."""

    at: datetime  # in UTC
    occurrence: Occurrence | None  # the one that it is for
    floats: bool = False  # it keeps its time on the wall clock when the user travels
    kind: Kind = Kind.TIMED

    def name(self, zone: tzinfo | None) -> str:
        """What tells it from the task's other reminders, before and after travel."""
        if self.floats:
            return self.at.astimezone(zone).replace(tzinfo=None).isoformat()
        return self.at.isoformat()


def rings(task: Task, after: datetime) -> Iterator[Ring]:
    """The reminders later than `after`, in order and perhaps without end."""
    if task.status != "pending":
        return iter(())
    sources = []
    if task.remind_at:
        sources.append(_extras(task, after))
    if not task.is_halted:
        sources += [_ahead(task, timedelta(minutes=lead), after) for lead in task.reminders]
        sources += [_alerted(task, alert, after) for alert in task.alerts]
        if task.nag:
            sources.append(_nags(task, timedelta(minutes=task.nag), after))
    if len(sources) == 1:
        return sources[0]
    return (next(alike) for _, alike in groupby(merge(*sources, key=_time), _time))


def next_reminder(task: Task, after: datetime) -> datetime | None:
    if task.status == "pending" and not (task.repeat or _has_chosen_reminders(task)):
        due = task.due_moment(after.tzinfo)  # the usual case, which an import has by the thousand
        if due and due.timestamp() > after.timestamp():
            return due.astimezone(UTC)
        return None
    return next((ring.at for ring in rings(task, after)), None)


def passed(task: Task, since: datetime, now: datetime) -> Iterator[Ring]:
    """The reminders from `since` up to `now`, latest first. In the quiet hours, without nags."""
    hushed = quiet.held_until(now) > now
    end, first = now.astimezone(UTC), since.astimezone(UTC) - _SECOND
    # Going back by steps spares an hourly series all of a long gap.
    starts = [end - span for span in _LOOKS_BACK if end - span > first]
    for later, earlier in pairwise([end, *starts, first]):
        for ring in reversed(_until(rings(task, earlier.astimezone(now.tzinfo)), later)):
            if not (hushed and ring.kind is Kind.NAG):
                yield ring


def ring_at(task: Task, moment: datetime) -> Ring | None:
    just_before = (moment.astimezone(UTC) - _SECOND).astimezone(moment.tzinfo)
    ring = next(rings(task, just_before), None)
    if ring and ring.at.timestamp() == moment.timestamp():
        return ring
    return None


def can_ring(task: Task) -> bool:
    """False for most tasks, and cheap."""
    return bool(task.due_time or task.slot_time) or _has_chosen_reminders(task)


def schedule(task: Task) -> tuple[object, ...]:
    """All that reminders depend on: while this stays the same, so does the next reminder."""
    due = task.due_date, task.due_time, task.due_at, task.deadline, task.slot_date, task.slot_time
    rule = task.repeat, task.repeat_after_done, task.repeat_zone
    rests = task.skipped_days, task.skipped_times, task.is_halted
    return task.status, due, rule, rests, task.reminders, task.remind_at, task.alerts, task.nag


def _has_chosen_reminders(task: Task) -> bool:
    if task.reminders != (0,):
        return True
    return bool(task.remind_at or task.alerts or task.nag)


def _extras(task: Task, after: datetime) -> Iterator[Ring]:
    for at in sorted(at for at in task.remind_at if at > after):
        local = at.astimezone(after.tzinfo)
        put_off = None
        if at in task.snoozes:
            put_off = series.latest(task, local)
        yield Ring(at, put_off or series.current(task, local))


def _ahead(task: Task, lead: timedelta, after: datetime) -> Iterator[Ring]:
    """The reminders that come some time before each occurrence."""
    zone = after.tzinfo
    if not (lead or task.due_time or task.slot_time):
        return
    by_wall_clock = lead > _LONG_LEAD or not task.due_time
    floor = after.astimezone(UTC) + lead
    if by_wall_clock:
        floor -= _DAY
    for each in _occurrences(task, floor.astimezone(zone)):
        if not (lead or each.time):
            if _is_like_the_rest(each.day, task):
                return
            continue
        at = _due(each, zone) - lead
        if by_wall_clock and not task.due_at:
            at = (_due(each, zone).astimezone(zone) - lead).astimezone(UTC)
        if at > after:
            yield Ring(at, each, floats=not task.due_at)


def _alerted(task: Task, alert: Alert, after: datetime) -> Iterator[Ring]:
    zone = after.tzinfo
    if alert.repeat:
        own_rule = Task(
            title="",
            created_at=task.created_at,
            due_date=alert.start,
            due_time=alert.time,
            repeat=alert.repeat,
        )
        for each in series.after(own_rule, after):
            yield Ring(each.start, series.current(task, each.start.astimezone(zone)), floats=True)
        return
    shift = -timedelta(alert.days_before)
    if alert.of_deadline:
        own = occurrences.own(task, after)
        if not (task.deadline and own):
            return
        shift += task.deadline - own.day
    kind = Kind.TIMED
    if alert == ON_THE_DAY:
        kind = Kind.ON_THE_DAY
    eve = occurrences.eve_of(after.date() - shift, zone).astimezone(zone)
    for day, that_day in groupby(_occurrences(task, eve), lambda each: each.day):
        first = next(that_day)
        if alert.time is None and first.time and not shift:
            if _is_like_the_rest(day, task):
                return
            continue  # it reminds at its own time
        at = _moment_of(alert, day + shift, zone).astimezone(UTC)
        if at > after:
            yield Ring(at, first, floats=True, kind=kind)


def _moment_of(alert: Alert, day: date, zone: tzinfo | None) -> datetime:
    """If the user chose only the day, it waits for the quiet hours to end on that day."""
    if alert.time:
        return datetime.combine(day, time.fromisoformat(alert.time), zone)
    usual = datetime.combine(day, ALL_DAY_TIME, zone)
    held = quiet.held_until(usual)
    if held.date() == day:
        return held
    return usual


def _is_like_the_rest(day: date, task: Task) -> bool:
    """Only the task's own occurrence can differ, so there is no use in looking beyond that."""
    return task.day is None or day > task.day


def _nags(task: Task, gap: timedelta, after: datetime) -> Iterator[Ring]:
    """From each occurrence until the next. A snooze holds them back, and so does the night."""
    zone = after.tzinfo
    floor = max([after.astimezone(UTC), *task.snoozes]).astimezone(zone)
    if task.day is None:
        for at in _every(gap, task.created_at.replace(second=0) + gap, floor):
            yield Ring(at, None, kind=Kind.NAG)
        return
    coming: Iterator[Occurrence | None] = chain(_occurrences(task, floor), [None])
    if started := series.latest(task, floor):
        coming = chain([started], coming)
    for each, following in islice(pairwise(coming), _NAGS_SOUGHT):
        assert each
        first = _due(each, zone)
        if each.time:  # it has a reminder of its own then
            first += gap
        for at in _every(gap, first, floor):
            if following and at >= following.start:
                break
            yield Ring(at, each, kind=Kind.NAG)


def _every(gap: timedelta, first: datetime, after: datetime) -> Iterator[datetime]:
    """A moment every `gap`. Those in the quiet hours become one, at the end of those hours."""
    last = after.astimezone(UTC)
    step = max((last - first) // gap, 0)
    while True:
        at = quiet.held_until((first + step * gap).astimezone(after.tzinfo)).astimezone(UTC)
        if at > last:
            yield at
            last = at
        step += 1


def _occurrences(task: Task, after: datetime) -> Iterator[Occurrence]:
    if task.repeat and task.day:
        return series.after(task, after)
    own = occurrences.own(task, after)
    if own and own.start > after:
        return iter([own])
    return iter(())


def _due(occurrence: Occurrence, zone: tzinfo | None) -> datetime:
    if occurrence.time:
        return occurrence.start
    return datetime.combine(occurrence.day, ALL_DAY_TIME, zone).astimezone(UTC)


def _until(coming: Iterator[Ring], end: datetime) -> list[Ring]:
    return list(takewhile(lambda ring: ring.at <= end, coming))


def _time(ring: Ring) -> datetime:
    return ring.at
