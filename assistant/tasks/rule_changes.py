"""Giving a series another rule or end, without losing or doubling any occurrence that is owed."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.tasks import occurrences, repeats, series
from assistant.tasks.occurrences import Occurrence, rule_of, times_of_day
from assistant.tasks.rrule import write_rule
from assistant.tasks.rule import Frequency, Rule
from assistant.tasks.task import Task, start_of, time_or_midnight

_DAY = timedelta(1)
_DAWN = timedelta(hours=4)  # a dose before this may be the last of the day before

Places = dict[timedelta, timedelta]  # for an old time, the new one; both count from its midnight


def with_times(rule: Rule, times: Sequence[str]) -> Rule:
    """A single time is the task's own, and no part of its rule."""
    if len(times) < 2:
        return replace(rule, times=())
    return replace(rule, times=tuple(map(time.fromisoformat, sorted(times))))


def days_of(rule: Rule) -> Rule:
    """The rule without its times and its end, in one spelling for the same days."""
    if rule.frequency is Frequency.DAILY and rule.interval == 1 and rule.weekdays:
        rule = replace(rule, frequency=Frequency.WEEKLY)
    return replace(rule, times=(), count=None, until=None)


def ending(task: Task, *, until: date | None = None, count: int | None = None) -> Task:
    """The series with this end in place of its own. With neither, it has none."""
    return replace(task, repeat=write_rule(replace(rule_of(task), until=until, count=count)))


def last_one(task: Task, now: datetime) -> Occurrence | None:
    """The last occurrence that its rule gives. None if it has no end."""
    table = occurrences.timetable_of(task, now)
    if not (table.rule.count or table.rule.until):
        return None
    *_, last = table.anchor, *table.after(table.anchor)
    return occurrences.occurrence_at(task, table.rule, last, now.tzinfo)


def going_on(old: Task, new: Task, start: date | None, now: datetime) -> Task:
    """`new` is a series as if it were just added. It takes up where `old` stands.

    `start` is the day on which it begins, if that was said.
    """
    new = _with_the_end_of(old, new, now)
    new = replace(new, skipped_days=old.skipped_days)
    if _goes_by_the_clock(old) and _goes_by_the_clock(new):
        places = _places(old, new)
        new = _on_what_is_owed(old, new, places, _earliest_day(old, new, start, now), now)
        new = replace(new, skipped_times=_skipped_times(old, places))
    if old.is_paused(now.date()):
        new = _still_paused(old, new)
    return _with_skips_that_apply(new, now)


def _with_the_end_of(old: Task, new: Task, now: datetime) -> Task:
    """A course keeps its number of doses or, if a day now has more or fewer, its last day."""
    before, after = rule_of(old), rule_of(new)
    if after.count or after.until:
        return new
    same_rate = (len(before.times), before.step) == (len(after.times), after.step)
    if before.count and not same_rate and (last := last_one(old, now)):
        return ending(new, until=last.day)
    return ending(new, until=before.until, count=before.count)


def _goes_by_the_clock(task: Task) -> bool:
    return not (task.repeat_after_done or task.repeat_zone or rule_of(task).step)


def _earliest_day(old: Task, new: Task, start: date | None, now: datetime) -> date:
    """A day whose occurrences were done or skipped does not come again."""
    today, rule = now.date(), rule_of(new)
    assert old.slot_day
    if start and ((start == today and old.streak) or old.is_paused(today)):
        return max(start, _first_open_day(old, now))
    if start:
        return start
    if days_of(rule) == days_of(rule_of(old)):
        return old.slot_day
    if rule.names_days or rule.months:
        return max(today, _first_open_day(old, now))
    return max(today, old.slot_day)


def _first_open_day(task: Task, now: datetime) -> date:
    assert task.slot_day
    return min(next(series.earlier(task, now)).day + _DAY, task.slot_day)


def _on_what_is_owed(old: Task, new: Task, places: Places, since: date, now: datetime) -> Task:
    assert new.repeat
    rule = rule_of(new)
    if rule.names_days:  # "every other Tuesday" starts on the next, whichever week that is in
        rule = replace(rule, interval=1)
    day = repeats.first_day(write_rule(rule), since)
    wall = _first_owed(old, new, places, day, now)
    if wall is None:
        day = repeats.first_day(write_rule(days_of(rule)), day + _DAY)
        wall = start_of(day) + _offsets(new)[0]
    until = rule.end(now.tzinfo)
    if until and wall.replace(tzinfo=now.tzinfo) > until:
        raise UserError(f'"{old.title}" would end before it came again. Name a later end too.')
    if new.due_time:
        new = replace(new, due_time=f"{wall:%H:%M}")
    if day == old.slot_day:
        new = replace(new, missed=old.missed)
    return replace(new, due_date=wall.date())


def _first_owed(old: Task, new: Task, places: Places, day: date, now: datetime) -> datetime | None:
    """A time that stands for an open dose is owed though it has passed, and for a taken one not."""
    midnight, offsets, owed = start_of(day), _offsets(new), set()
    if day == old.slot_day:
        here = _offset(old.usual_time)
        if len(offsets) == len(_offsets(old)) and here in places:
            return midnight + places[here]
        owed = {place for at, place in places.items() if at >= here}
        for closed in set(places.values()) - owed:
            offsets = [offset for offset in offsets if offset > closed]
    for offset in offsets:
        is_to_come = midnight + offset > now.replace(tzinfo=None)
        if offset in owed or is_to_come or day < now.date() or not new.due_time:
            return midnight + offset
    return None


def _places(old: Task, new: Task) -> Places:
    """With as many times as before, the first stands for the first. Otherwise the nearest does."""
    before, after = _offsets(old), _offsets(new)
    if len(before) != len(after):
        nearest = {at: _nearest(at, after) for at in before}
        return {at: place for at, place in nearest.items() if _nearest(place, before) == at}
    ways = [after]
    if len(after) > 1 and after[0] < _DAWN:  # the last has gone past midnight
        ways.append([*after[1:], after[0] + _DAY])
    if len(before) > 1 and before[0] < _DAWN:  # or come back before it
        ways.append([after[-1] - _DAY, *after[:-1]])
    choices = [dict(zip(before, way, strict=True)) for way in ways]
    return min(choices, key=lambda each: max(abs(at - place) for at, place in each.items()))


def _nearest(offset: timedelta, among: list[timedelta]) -> timedelta:
    return min(among, key=lambda other: abs(other - offset))


def _skipped_times(old: Task, places: Places) -> tuple[datetime, ...]:
    parts = ((start_of(wall.date()), _offset(f"{wall:%H:%M}")) for wall in old.skipped_times)
    return tuple(midnight + places[at] for midnight, at in parts if at in places)


def _still_paused(old: Task, new: Task) -> Task:
    """`resume` goes back to `paused_on`, so that has to be one of the new days."""
    assert old.paused_on and new.repeat and new.due_date
    since = old.paused_on
    if days_of(rule_of(new)) != days_of(rule_of(old)):
        since = min(repeats.first_day(new.repeat, since), new.due_date)
    return replace(new, paused_on=since, hidden_until=old.hidden_until)


def _with_skips_that_apply(task: Task, now: datetime) -> Task:
    days = (day for day in task.skipped_days if any(occurrences.on_days(task, day, day, now)))
    task = replace(task, skipped_days=tuple(days))
    own = occurrences.own(task, now)
    if own and series.is_skipped(task, own):
        return series.after_skipping(task, own, now) or task
    return task


def _offsets(task: Task) -> list[timedelta]:
    return [_offset(at) for at in times_of_day(task) or (None,)]


def _offset(at: str | None) -> timedelta:
    clock = time_or_midnight(at)
    return timedelta(hours=clock.hour, minutes=clock.minute)
