"""What date words do to a task: give it a day, move it, or change its series."""

import re
from datetime import date, datetime, time, timedelta

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.language.dates import When, read_duration, read_when
from assistant.language.reminder_words import with_late_call, without_snoozes
from assistant.language.series_words import names_only_times, start_of_rule
from assistant.tasks import repeats, rule_changes, series
from assistant.tasks.occurrences import rule_of
from assistant.tasks.rrule import read_rule, write_rule
from assistant.tasks.task import Task, time_or_midnight
from assistant.tasks.wording import due_words

_UNIT = r"(?<![a-z])(?:work)?(d|days?|w|wks?|weeks?|h|hrs?|hours?|m|mins?|minutes?)(?![a-z])"
# What people write for a date, a repeat or a reminder when they mean that there is none.
NO_DATE = frozenset({"none", "no", "never", "no date", "someday", "clear", "off", "n/a"})

_BARE_TIME = re.compile(r"(at )?([1-9]|1[0-2])(:[0-5]\d)?", re.IGNORECASE)
# The hour of "Friday at 7", with nothing to say which half of the day it is in.
_BARE_HOUR = r"(?i)(\bat |^(?=\d\d?:))([1-9]|1[0-2])(:[0-5]\d)?(,| |$)"
_HALF_IS_SAID = r"(?i)morning|noon|evening|night|\d ?[ap]\.?m\b"
_HALF_DAY = timedelta(hours=12)
_CLOSE = timedelta(minutes=150)


def scheduled(task: Task, words: str, now: datetime) -> Task:
    """A new task, due when the words say."""
    return _on(task, read_when(words, now))


def moved(task: Task, words: str, now: datetime) -> Task:
    """The task on another day or time. What the words leave out stays, and so does a series."""
    return with_late_call(_moved(without_snoozes(task), words, now), now)


def as_it_stands(task: Task, now: datetime) -> Task:
    """A series on its current occurrence, unless that would lose one that was moved past it."""
    here = series.current(task, now)
    if series.runs(task) and here and series.moved_ahead(task, here, now):
        return task
    return series.shown(task, now)


def read_rule_for(task: Task, words: str, now: datetime) -> When:
    """A new rule for a series, which keeps its days if the words name only times."""
    when = _target(task, words, now)
    assert when.repeat
    if not names_only_times(words, now) or task.repeat_after_done or rule_of(task).step:
        return when
    said = read_rule(when.repeat, time_or_midnight(when.time))
    rule = replace(rule_of(task), times=said.times, count=said.count, until=said.until)
    return replace(when, repeat=write_rule(rule), names_day=False)


def time_for(task: Task, words: str, old: str | None, now: datetime) -> str:
    """The time that the words name in place of `old`."""
    when = read_when(words, now)
    if not (when.names_day or when.repeat or when.instant):
        when = read_when(f"{task.due_date or now.date()} {words}", now)
    at = _near(when, words, replace(task, due_time=old)).time
    if at is None:
        raise UserError(f'"{words}" is no time of day.')
    return at


def with_rule(task: Task, when: When, start: date | None, now: datetime) -> Task:
    """A rule that names no time keeps the series' times, and leaves a moved occurrence moved."""
    assert when.repeat
    if not task.repeat:
        return _on(task, replace(when, time=when.time or task.due_time))
    moved_time = task.due_time
    if when.time is None:
        rule = replace(read_rule(when.repeat, time()), times=rule_of(task).times)
        when = replace(when, time=task.usual_time, repeat=write_rule(rule))
    elif not rule_of(task).times:
        moved_time = when.time
    ruled = rule_changes.going_on(task, _on(task, when), start, now)
    if task.slot_date == ruled.due_date and task.due_date and not task.is_halted:
        return _moved_to(ruled, When(task.due_date, moved_time))
    return ruled


def stopped(task: Task) -> Task:
    """The task as a one-off."""
    return replace(
        task,
        repeat=None,
        repeat_after_done=False,
        repeat_zone=None,
        slot_date=None,
        slot_time=None,
        skipped_days=(),
        skipped_times=(),
        paused_on=None,
        hidden_until=None if task.is_halted else task.hidden_until,
    )


def muted(task: Task) -> Task:
    return replace(task, reminders=(), remind_at=(), alerts=(), snoozes=(), nag=None)


def minutes_in(words: str) -> int:
    """A length of work. A bare number is minutes, a day is 8 hours, and a week is five of those."""
    minutes = read_duration(f"{words} minutes" if words.isdecimal() else words)
    units = {unit[0] for unit in re.findall(_UNIT, words.lower())}
    if units == {"d"}:
        return minutes * 8 // 24
    if units == {"w"}:
        return minutes * 40 // (7 * 24)
    return minutes


def _on(task: Task, when: When) -> Task:
    return replace(
        stopped(task),
        due_date=when.day,
        due_time=when.time,
        due_at=when.instant,
        repeat=when.repeat and repeats.settle(when.repeat, when.day),
        repeat_after_done=when.after_done,
        repeat_zone=when.zone,
        estimate=when.minutes or task.estimate,
        missed=0,
    )


def _moved(task: Task, words: str, now: datetime) -> Task:
    here = series.shown(task, now)
    if words.lower() == "all day":
        return replace(here, due_time=None, due_at=None)
    when = _target(here, words, now)
    if when.repeat:
        return with_rule(here, when, start_of_rule(words, now), now)
    when = replace(when, time=when.time or here.due_time)
    occurrence = series.current(task, now)
    if series.runs(task) and occurrence and series.moved_ahead(task, occurrence, now):
        raise UserError(
            f'"{task.title}" has one that was moved to {due_words(task, now)} already. '
            "Complete or skip the one before it first."
        )
    return _moved_to(here, when)


def _moved_to(task: Task, when: When) -> Task:
    """A series remembers where it had this occurrence, and goes on from there."""
    if task.is_halted:
        raise UserError(f'"{task.title}" is paused. Say "resume {task.id}" first.')
    if task.repeat and not task.slot_date:
        task = replace(task, slot_date=task.due_date, slot_time=task.due_time)
    if (task.slot_date, task.slot_time) == (when.day, when.time):
        task = replace(task, slot_date=None, slot_time=None)
    later = task.due_date is not None and when.day > task.due_date
    return replace(
        task,
        due_date=when.day,
        due_time=when.time,
        due_at=when.instant,
        estimate=when.minutes or task.estimate,
        postponed=task.postponed + later,
    )


def _near(when: When, words: str, task: Task) -> When:
    """A time with no "am" or "pm" that is close to the task's own stays in its half of the day."""
    if not (when.time and task.due_time) or when.instant:
        return when
    is_bare = _BARE_TIME.fullmatch(words) or re.search(_BARE_HOUR, words)
    if not is_bare or re.search(_HALF_IS_SAID, words):
        return when
    given, own = (datetime.fromisoformat(f"2000-01-02 {at}") for at in (when.time, task.due_time))
    for other in (given - _HALF_DAY, given + _HALF_DAY):
        if other.date() == own.date() and abs(other - own) <= _CLOSE:
            return replace(when, time=f"{other:%H:%M}")
    return when


def _is_to_come(when: When, now: datetime) -> bool:
    return (when.day, when.time or "") > (now.date(), f"{now:%H:%M}")


def _target(task: Task, words: str, now: datetime) -> When:
    if words.startswith("+"):  # "+2 days" counts from the task's own date, unless that has passed
        start = task.due_moment(now.tzinfo) or now
        if task.due_date and not task.due_time:
            start = datetime.combine(task.due_date, now.time(), now.tzinfo)
        when = read_when(f"in {words[1:]}", max(start, now).astimezone(now.tzinfo))
        if when.time and task.due_date and not task.due_time:
            raise UserError(f'"{task.title}" has no time to move by {words[1:]}. Name a time.')
        return when
    if task.due_date and task.due_date >= now.date() and _BARE_TIME.fullmatch(words):
        nearby = _near(read_when(f"{task.due_date} {words}", now), words, task)
        if task.due_time and _is_to_come(nearby, now):
            return nearby
    when = read_when(words, now, look="after_today")
    is_for_later = task.due_date is not None and task.due_date > now.date()
    if when.repeat and (when.names_day or not is_for_later):
        return read_when(words, now)
    if when.names_day:
        nearby = _near(when, words, task)
        return nearby if _is_to_come(nearby, now) else when
    if when.instant or not task.due_date or task.due_date <= now.date():
        return when
    if when.repeat:  # "every week" starts from the task's own day
        return read_when(words, datetime.combine(task.due_date, time(), now.tzinfo))
    return read_when(f"{task.due_date} {words}", now)
