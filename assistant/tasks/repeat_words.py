"""A repeat in words."""

from collections.abc import Iterable
from datetime import date, time, timedelta
from itertools import pairwise

from assistant.tasks.occurrences import rule_of
from assistant.tasks.rule import EVERY_DAY, LAST, WORKDAYS, Frequency, Rule, Weekday
from assistant.tasks.task import Task
from assistant.tasks.time_words import time_words, work_words
from assistant.text import plural

DAY_NAMES = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_SUFFIXES = {1: "st", 2: "nd", 3: "rd"}
_MOST_TIMES_LISTED = 4
_MINUTES_A_DAY = 24 * 60


def describe(task: Task) -> str:
    """A task's repeat in words: "every other Tuesday", "monthly on the last day"."""
    if not task.repeat:
        return ""
    rule = rule_of(task)
    if not task.repeat_after_done:
        clauses = [_with_times(_schedule(rule), rule.times)]
    elif rule.weekdays:
        clauses = [_schedule(rule), "from when it is done"]
    else:
        clauses = [f"{plural(rule.interval, rule.frequency)} after it is done"]
    if task.repeat_zone:
        city = task.repeat_zone.rpartition("/")[2].replace("_", " ")
        clauses.append(f"{city} time")
    if rule.count == 1:
        clauses.append("for the last time")
    elif rule.count:
        clauses.append(plural(rule.count - 1, "more time"))
    if rule.until:
        clauses.append(f"until {rule.until.day} {rule.until:%b %Y}")
    return ", ".join(clauses)


def _schedule(rule: Rule) -> str:
    if rule.week_numbers:
        weeks = f"the {_ordinals(rule.week_numbers)} week{_months(rule, 'in')}"
        if days := _chosen_days(rule):
            return f"{_rate(rule)} on {days} in {weeks}"
        if rule.weekdays:
            return f"{_rate(rule)} on {_listed(map(_weekday, rule.weekdays))} of {weeks}"
        return f"{_rate(rule)} in {weeks}"
    if dates := _dates_of_year(rule):
        return f"{_rate(rule)} on {_listed(dates)}"
    if chosen := _chosen_days(rule):
        return f"{_rate(rule)} on {chosen}{_months(rule, 'of')}"
    if not rule.weekdays:
        words = _rate(rule)
    elif rule.interval == 1:
        words = f"every {_weekdays(rule.weekdays)}"
    elif rule.frequency is Frequency.DAILY:
        words = _rate(rule) + _all_but(EVERY_DAY, rule.weekdays)
    elif rule.interval == 2 and rule.frequency is Frequency.WEEKLY and len(rule.weekdays) < 3:
        words = f"every other {_weekdays(rule.weekdays)}"
    else:
        words = f"{_rate(rule)} on {_listed(map(_weekday, rule.weekdays))}"
    return words + _months(rule, "in")


def _rate(rule: Rule) -> str:
    if rule.interval > 2 or (rule.interval == 2 and rule.step):
        return f"every {rule.interval} {rule.frequency}s"
    if rule.interval == 2:
        return f"every other {rule.frequency}"
    if rule.frequency in (Frequency.MINUTELY, Frequency.DAILY):
        return f"every {rule.frequency}"
    return rule.frequency.name.lower()


def _months(rule: Rule, preposition: str) -> str:
    if not rule.months:
        return ""
    left_out = [month for month in range(1, 13) if month not in rule.months]
    if 0 < len(left_out) <= 4 and rule.frequency is not Frequency.YEARLY:
        return f" except in {_listed(map(_month, left_out))}"
    return f" {preposition} {_listed(map(_month, rule.months))}"


def _dates_of_year(rule: Rule) -> list[str]:
    """The days of a yearly rule that has a different one in each of its months."""
    if rule.frequency is not Frequency.YEARLY or rule.month_days:
        return []
    is_narrowed = rule.months or rule.weekdays or rule.positions
    if rule.year_days and not is_narrowed:
        days = [_fixed_date(number) for number in rule.year_days]
        if all(days):
            return [f"the {_ordinal(day.day)} of {day:%B}" for day in sorted(filter(None, days))]
    has_nth_weekdays = rule.weekdays and all(weekday.place for weekday in rule.weekdays)
    if rule.months and rule.positions and has_nth_weekdays:
        days_of_months = [
            f"the {_weekday(weekday)} of {_month(month)}"
            for month in rule.months
            for weekday in rule.weekdays
        ]
        return [words for n, words in enumerate(days_of_months, 1) if n in rule.positions]
    return []


def _fixed_date(year_day: int) -> date | None:
    """The date of a numbered day, if no leap day comes between it and the end it counts from."""
    if year_day > 0:
        day = date(2000, 1, 1) + timedelta(year_day - 1)
        is_fixed = day < date(2000, 2, 29)
    else:
        day = date(2001, 1, 1) + timedelta(year_day)
        is_fixed = day >= date(2000, 2, 29)
    if is_fixed:
        return day
    return None


def _chosen_days(rule: Rule) -> str:
    """Days that are picked by number: "the 15th", "the last Friday"."""
    if rule.month_days and rule.weekdays:
        return f"the {_ordinals(rule.month_days)} if it is a {_weekdays(rule.weekdays)}"
    if rule.month_days:
        numbers = _month_days(rule)
        if min(numbers) < 0:
            return f"the {_ordinals(numbers)} day"
        return f"the {_ordinals(numbers)}"
    if rule.weekdays and rule.positions:
        return f"the {_ordinals(rule.positions)} {_weekdays(rule.weekdays)}"
    if any(weekday.place for weekday in rule.weekdays):
        return f"the {_weekdays(rule.weekdays)}"
    if rule.year_days:
        return f"the {_ordinals(rule.year_days)} day"
    return ""


def _month_days(rule: Rule) -> tuple[int, ...]:
    """The last of the 28th, 29th and 30th is the 30th, in the months that have one."""
    if LAST not in rule.positions:
        return rule.month_days
    return (*rule.month_days[: len(rule.positions) - 1], rule.month_days[-1])


def _weekdays(weekdays: tuple[Weekday, ...]) -> str:
    if len(weekdays) >= 4 and set(weekdays) <= set(WORKDAYS):
        return f"weekday{_all_but(WORKDAYS, weekdays)}"
    if len(weekdays) >= 5 and set(weekdays) <= set(EVERY_DAY):
        return f"day{_all_but(EVERY_DAY, weekdays)}"
    return _listed(map(_weekday, weekdays))


def _all_but(whole: tuple[Weekday, ...], weekdays: tuple[Weekday, ...]) -> str:
    left_out = [weekday for weekday in whole if weekday not in weekdays]
    if left_out:
        return f" except {_listed(map(_weekday, left_out))}"
    return ""


def _with_times(days: str, times: tuple[time, ...]) -> str:
    if not times:
        return days
    if len(times) > _MOST_TIMES_LISTED and (window := _window(times)):
        if days == "every day":
            return window
        return f"{days}, {window}"
    return f"{days} at {_listed(map(time_words, times))}"


def _window(times: tuple[time, ...]) -> str | None:
    """Evenly spaced times, which may run through midnight."""
    minutes = [each.hour * 60 + each.minute for each in times]
    gaps = [(b - a) % _MINUTES_A_DAY for a, b in pairwise([minutes[-1], *minutes])]
    first = gaps.index(max(gaps))
    steps = set(gaps[:first] + gaps[first + 1 :])
    if len(steps) > 1:
        return None
    rate = work_words(steps.pop())
    start, end = time_words(times[first]), time_words(times[first - 1])
    return f"every {rate.removeprefix('1 ')} from {start} to {end}"


def _weekday(weekday: Weekday) -> str:
    name = DAY_NAMES[weekday.day]
    if weekday.place:
        return f"{_ordinal(weekday.place)} {name}"
    return name


def _month(month: int) -> str:
    return f"{date(2000, month, 1):%B}"


def _ordinals(numbers: Iterable[int]) -> str:
    return _listed(map(_ordinal, numbers))


def _ordinal(number: int) -> str:
    if number == LAST:
        return "last"
    if number < 0:
        return f"{_ordinal(-number)} last"
    if number % 100 in (11, 12, 13):
        return f"{number}th"
    return f"{number}{_SUFFIXES.get(number % 10, 'th')}"


def _listed(words: Iterable[str]) -> str:
    *others, last = words
    if others:
        return f"{', '.join(others)} and {last}"
    return last
