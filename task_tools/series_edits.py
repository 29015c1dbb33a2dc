"""Changing a series for good: its days, its times or its end, from now or from a later day."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.language.dates import When, read_when
from assistant.language.schedule import as_it_stands, read_rule_for, time_for, with_rule
from assistant.language.series_words import read_onwards, start_of_rule
from assistant.tasks import occurrences, rule_changes, series
from assistant.tasks.occurrences import rule_of, times_of_day
from assistant.tasks.repeat_words import DAY_NAMES
from assistant.tasks.rrule import read_rule, write_rule
from assistant.tasks.rule import Frequency, Rule, Weekday, weekdays_in_order
from assistant.tasks.rule_changes import days_of
from assistant.tasks.task import Task
from assistant.tasks.time_words import time_words
from assistant.tasks.wording import day_words, moment_words, name
from task_tools import series_ends
from task_tools.occurrences import as_new, dose_in, spans_for, uid_apart

_DAY = timedelta(1)
_COMPARED = 20  # occurrences


def for_good(task: Task, words: str, which: str | None, now: datetime) -> list[Task]:
    """The changed series or, if the change starts later, the old one until then and a new one.

    `which` is the one of its times or weekdays that the words are about.
    """
    if ended := series_ends.with_end(task, words, now):
        return [ended]
    words, start = _change_and_start(words, now)
    task = as_it_stands(task, now)
    when = _wanted(task, words, which, now)
    if start and any(series.on_days(task, now.date(), start - _DAY, now)):
        return _handed_over(task, when, start, now)
    return [_changed(task, when, start, now)]


def cautions(before: Task, after: Task, now: datetime) -> Iterator[str]:
    """What a change for good has done that the task's line does not show."""
    today = now.date()
    if _has_lost_skips(before, after, today):
        yield f"What was skipped or paused of #{before.id} was on its old schedule. Say it again."
    to_come = [each for each in series.on_days(before, today, today, now) if each.start > now]
    new = [each for each in series.on_days(after, today, today, now) if each.time]
    passed = [each for each in new if each.start <= now]
    if passed and passed[-1].time and len(new) - len(passed) < len(to_come) <= len(new):
        yield f"Today's {time_words(passed[-1].time)} is due already, so it won't remind."
    if rule_of(after).count and (last := rule_changes.last_one(after, now)):
        when = day_words(last.day, today)
        if last.time:
            when = moment_words(last.start, now)
        yield f"The last one is on {when}."


def _has_lost_skips(before: Task, after: Task, today: date) -> bool:
    last = date.max
    if until := rule_of(after).end(None):
        last = until.date()

    def count(task: Task) -> int:
        days = [*task.skipped_days, *(wall.date() for wall in task.skipped_times)]
        return sum(today <= day <= last for day in days)

    return count(after) < count(before)


def _change_and_start(words: str, now: datetime) -> tuple[str, date | None]:
    if onwards := read_onwards(words, now):
        change, start = onwards
        if start > now.date():
            return change, start
        if not start_of_rule(words, now):  # "every other day from today" counts from today
            return change, None
    if re.match("(?i)(also|only) ", words) or not read_when(words, now).repeat:
        return words, None
    return words, start_of_rule(words, now)


def _wanted(task: Task, words: str, which: str | None, now: datetime) -> When:
    """The whole of the new schedule. What the words leave out is as it was."""
    times = times_of_day(task)
    how, _, rest = words.lower().partition(" ")
    if how == "also":
        return _also(task, rest, now)
    if how == "only":
        return _only(task, rest, now)
    when = read_when(words, now)
    if which and len(times) > 1 and dose_in(which, now):
        return _with_dose_at(task, which, words, now)
    if which and (weekday := _one_of_its_weekdays(task, which, now)):
        return _with_weekday_on(task, weekday, words, now)
    if when.repeat:
        return read_rule_for(task, words, now)
    if when.names_day:
        return read_rule_for(task, _as_a_rule(task, words), now)
    if len(times) > 1:
        raise _name_them_all(task)
    return _schedule(task, rule_of(task), [time_for(task, words, task.due_time, now)])


def _as_a_rule(task: Task, words: str) -> str:
    """For good, "Friday" is every Friday and "the 5th" every 5th, if it has one such day now."""
    rule, day = days_of(rule_of(task)), words.lower().removeprefix("on ")
    if rule.interval == 1 and not (task.repeat_after_done or rule.months):
        is_a_weekday = day.partition(" ")[0].title() in DAY_NAMES
        if is_a_weekday and _is_weekly(rule) and len(rule.weekdays) == 1:
            return f"every {day}"
        days = [*rule.month_days, *rule.weekdays]
        is_monthly = rule.frequency is Frequency.MONTHLY and len(days) < 2
        if is_monthly and re.fullmatch(r"the \d\d?(st|nd|rd|th)", day):
            return f"every month on {day}"
    raise UserError('To move a whole series to another day, name its rule: "every Tuesday".')


def _schedule(task: Task, rule: Rule, times: list[str]) -> When:
    assert task.slot_day
    rule = replace(rule_changes.with_times(rule, times), count=None, until=None)
    return When(
        task.slot_day,
        min(times, default=None),
        repeat=write_rule(rule),
        after_done=task.repeat_after_done,
        names_day=False,
    )


def _also(task: Task, words: str, now: datetime) -> When:
    """ "At 2pm" is one more time each day, and "on Fridays" one more day each week."""
    when, rule, times = read_when(words, now), rule_of(task), times_of_day(task)
    is_plain = not (task.repeat_zone or task.repeat_after_done)
    if is_plain and times and when.time and not when.names_day:
        more = times_of_day(replace(task, repeat=when.repeat, due_time=when.time, slot_date=None))
        return _schedule(task, rule, list({*times, *more}))
    if is_plain and when.repeat and when.time in (None, *times) and _is_weekly(rule):
        other = read_rule(when.repeat, time())
        if _is_weekly(other):
            weekdays = weekdays_in_order([*rule.weekdays, *other.weekdays])
            return _schedule(task, replace(rule, weekdays=weekdays), list(times))
    raise UserError(f'Name the whole rule: "change {task.id} to every day at 9am and 2pm".')


def _only(task: Task, words: str, now: datetime) -> When:
    dose = dose_in(words, now)
    if dose is None or not dose.names_only_a_dose or task.repeat_zone:
        raise _name_them_all(task)
    kept = [at for at in times_of_day(task) if dose.has_time(at)]
    if not kept:
        raise UserError(
            f'{name(task)} has none {words}. Name a time: "change {task.id} to daily at 9am".'
        )
    return _schedule(task, rule_of(task), kept)


def _with_dose_at(task: Task, which: str, words: str, now: datetime) -> When:
    """A new time for "the evening pill" must not take the morning's away."""
    times, rule, when = times_of_day(task), rule_of(task), read_when(words, now)
    dose = dose_in(which, now)
    old = [at for at in times if dose and dose.has_time(at)]
    keeps_the_days = not when.names_day
    if when.repeat:
        keeps_the_days = read_rule(when.repeat, time()) == days_of(rule)
    if len(old) != 1 or not (when.time and keeps_the_days) or task.repeat_zone:
        raise _name_them_all(task)
    others = [at for at in times if at not in old]
    new = time_for(task, words, old[0], now)
    if new in others:
        raise _name_them_all(task)
    return _schedule(task, rule, [*others, new])


def _one_of_its_weekdays(task: Task, which: str, now: datetime) -> Weekday | None:
    """The day of "Thursday's", for a series that comes on other days of the week as well."""
    rule = rule_of(task)
    span = spans_for(task, which, now)[0]
    if span.end - span.start != _DAY:
        return None
    weekday = Weekday(span.start.weekday())
    if _is_weekly(rule) and weekday not in rule.weekdays:
        raise UserError(f"{name(task)} does not come on {DAY_NAMES[weekday.day]}s.")
    is_named = DAY_NAMES[weekday.day][:3].lower() in which.lower()
    if is_named and (_is_weekly(rule) or days_of(rule) == Rule(Frequency.DAILY)):
        return weekday
    return None


def _with_weekday_on(task: Task, old: Weekday, words: str, now: datetime) -> When:
    rule, times, when = rule_of(task), list(times_of_day(task)), read_when(words, now)
    others = [each for each in rule.weekdays or map(Weekday, range(7)) if each != old]
    new = [old]
    if when.repeat and others:
        new = list(read_rule(when.repeat, time()).weekdays) or new
    elif when.repeat:
        return read_rule_for(task, words, now)
    elif when.names_day:
        new = [Weekday(when.day.weekday())]
    if when.time:
        at = time_for(task, words, task.usual_time, now)
        if others and [at] != times:
            raise _needs_its_own(task, others, new, at)
        times = [at]
    return _schedule(task, replace(rule, weekdays=weekdays_in_order([*others, *new])), times)


def _is_weekly(rule: Rule) -> bool:
    return days_of(rule).frequency is Frequency.WEEKLY and bool(rule.weekdays)


def _needs_its_own(task: Task, others: list[Weekday], new: list[Weekday], at: str) -> UserError:
    kept, apart = (" and ".join(DAY_NAMES[each.day] for each in days) for days in (others, new))
    return UserError(
        f'A repeat has the same times on all its days. Say "change {task.id} to every {kept}", '
        f'and then "add {task.title} every {apart} at {time_words(at)}".'
    )


def _name_them_all(task: Task) -> UserError:
    return UserError(
        f"{name(task)} has several times a day. Name them all: "
        f'"change {task.id} to every day at 9am and 9pm".'
    )


def _changed(task: Task, when: When, start: date | None, now: datetime) -> Task:
    assert when.repeat
    has_the_same_days = days_of(read_rule(when.repeat, time())) == days_of(rule_of(task))
    if has_the_same_days and not when.names_day and start and start <= (task.slot_day or start):
        start = None  # new times keep to its turns
    return with_rule(task, when, start, now)


def _handed_over(task: Task, when: When, start: date, now: datetime) -> list[Task]:
    """One task holds one rule, so a second takes over on the day."""
    day = day_words(start, now.date())
    if not series.runs(task):
        raise UserError(f"{name(task)} has no fixed days until {day}. Change it on that day.")
    first = next(series.on_days(task, start, date.max, now), None)
    if first is None:
        raise UserError(f"{name(task)} ends before {day}. Add what follows as a new task.")
    if task.slot_date and task.day and task.day >= start:
        raise UserError(f"{name(task)} has one that was moved past {day}. Move or skip that first.")
    rest = series.keeping_details(occurrences.standing_on(task, first, now), task)
    rest = as_new(rest, uid_apart(task, f"from {start}"), now)
    eve = occurrences.eve_of(start, now.tzinfo).astimezone(now.tzinfo)
    following = _changed(rest, when, start, eve)
    if _coming(following, now) == _coming(rest, now) and following.repeat == rest.repeat:
        raise UserError(
            f"{name(task)} is like that already. "
            f'For none until then, say "pause {task.id} until {day}".'
        )
    until_then = replace(
        rule_changes.ending(task, until=start - _DAY),
        skipped_days=tuple(each for each in task.skipped_days if each < start),
        skipped_times=tuple(each for each in task.skipped_times if each.date() < start),
    )
    return [until_then, following]


def _coming(task: Task, now: datetime) -> list[occurrences.Occurrence]:
    return list(islice(series.after(task, now), _COMPARED))
