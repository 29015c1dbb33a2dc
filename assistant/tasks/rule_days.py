"""The days on which a rule falls.

Time is cut into numbered turns: days, weeks, months or years. A series takes every nth turn, so
any date is reached by division, however far it is from the start.
"""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import lru_cache

from msgspec.structs import replace

from assistant.tasks.months import month_end
from assistant.tasks.rule import Frequency, Rule, Weekday

_LAST_ORDINAL = date.max.toordinal()
# The turns in forty years. Every date has met every weekday by then, so a search can stop.
_LONGEST_GAP = {
    Frequency.DAILY: 40 * 366,
    Frequency.WEEKLY: 40 * 53,
    Frequency.MONTHLY: 40 * 12,
    Frequency.YEARLY: 40,
}


class RuleDays:
    """The days of a rule whose turns are counted from `start`, whatever its count or end."""

    def __init__(self, rule: Rule, start: date) -> None:
        self._pattern = _shared(_pattern(rule, start))
        self._interval = rule.interval
        self._origin = _turn(self._pattern, start)

    def __contains__(self, day: date) -> bool:
        turn = _turn(self._pattern, day)
        return (turn - self._origin) % self._interval == 0 and day in _days_of(self._pattern, turn)

    def between(self, first: date, last: date = date.max) -> Iterator[date]:
        empty_turns = 0
        for turn in self._turns(first, last):
            days = _days_of(self._pattern, turn)
            for day in days:
                if first <= day <= last:
                    yield day
            if days:
                empty_turns = 0
            else:
                empty_turns += 1
            if empty_turns > _LONGEST_GAP[self._pattern.frequency]:
                return

    def backwards(self, first: date, last: date) -> Iterator[date]:
        for turn in reversed(self._turns(first, last)):
            for day in reversed(_days_of(self._pattern, turn)):
                if first <= day <= last:
                    yield day

    def count(self, first: date, last: date) -> int:
        """How many days there are from `first` to `last`."""
        pattern, turns = self._pattern, self._turns(first, last)
        total = 0
        for edge in {*turns[:1], *turns[-1:]}:
            total += sum(first <= day <= last for day in _days_of(pattern, edge))
        whole = turns[1:-1]
        if _only_weekdays_matter(pattern):  # then each seven turns are like the first seven
            rounds, rest = divmod(len(whole), 7)
            sizes = [len(_days_of(pattern, turn)) for turn in whole[:7]]
            return total + rounds * sum(sizes) + sum(sizes[:rest])
        return total + sum(len(_days_of(pattern, turn)) for turn in whole)

    def _turns(self, first: date, last: date) -> range:
        begin = _turn(self._pattern, first)
        begin += (self._origin - begin) % self._interval
        return range(begin, _turn(self._pattern, last) + 1, self._interval)


def _pattern(rule: Rule, start: date) -> Rule:
    """Only what chooses days within a turn, so that series can share what is worked out."""
    pattern = replace(rule, interval=1, times=(), count=None, until=None)
    if rule.names_days or rule.frequency is Frequency.DAILY:
        return pattern
    if rule.frequency is Frequency.WEEKLY:
        return replace(pattern, weekdays=(Weekday(start.weekday()),))
    if rule.frequency is Frequency.MONTHLY:
        return replace(pattern, month_days=(start.day,))
    return replace(pattern, month_days=(start.day,), months=rule.months or (start.month,))


@lru_cache(maxsize=1024)
def _shared(pattern: Rule) -> Rule:
    """One object for equal patterns, which `_days_of` then finds without comparing them."""
    return pattern


def _only_weekdays_matter(rule: Rule) -> bool:
    by_date = rule.months or rule.month_days or rule.year_days or rule.week_numbers
    return rule.frequency in (Frequency.DAILY, Frequency.WEEKLY) and not by_date


def _turn(rule: Rule, day: date) -> int:
    """The number of the turn that holds a day."""
    if rule.frequency is Frequency.DAILY:
        return day.toordinal()
    if rule.frequency is Frequency.WEEKLY:
        return (day.toordinal() - 1 - rule.week_start) // 7  # the first ordinal is a Monday
    if rule.frequency is Frequency.MONTHLY:
        return day.year * 12 + day.month - 1
    return day.year


@lru_cache(maxsize=8192)
def _days_of(rule: Rule, turn: int) -> tuple[date, ...]:
    days = [day for day in _candidates(rule, turn) if _fits(rule, day)]
    if not rule.positions:
        return tuple(days)
    return tuple(day for n, day in enumerate(days, 1) if _is_chosen(n, len(days), rule.positions))


def _candidates(rule: Rule, turn: int) -> Iterable[date]:
    """The days of a turn that are worth a look."""
    if rule.frequency is Frequency.DAILY:
        return [date.fromordinal(turn)]
    if rule.frequency is Frequency.WEEKLY:
        first = turn * 7 + 1 + rule.week_start
        return map(date.fromordinal, range(max(first, 1), min(first + 6, _LAST_ORDINAL) + 1))
    if rule.frequency is Frequency.MONTHLY:
        return _in_month(rule, turn // 12, turn % 12 + 1)
    return [day for month in rule.months or range(1, 13) for day in _in_month(rule, turn, month)]


def _in_month(rule: Rule, year: int, month: int) -> list[date]:
    size = month_end(date(year, month, 1)).day
    numbers: Iterable[int] = range(1, size + 1)
    if rule.month_days:
        numbers = sorted({_from_start(n, size) for n in rule.month_days if abs(n) <= size})
    return [date(year, month, number) for number in numbers]


def _from_start(number: int, size: int) -> int:
    """A negative number counts from the end: -1 of 30 is 30."""
    if number < 0:
        return size + 1 + number
    return number


def _fits(rule: Rule, day: date) -> bool:
    if rule.months and day.month not in rule.months:
        return False
    if rule.weekdays and not _fits_weekday(rule, day):
        return False
    if rule.month_days and not _is_chosen(*_place_in_month(day), rule.month_days):
        return False
    if rule.year_days and not _is_chosen(*_place_in_year(day), rule.year_days):
        return False
    return not rule.week_numbers or _fits_week_number(rule, day)


def _fits_weekday(rule: Rule, day: date) -> bool:
    places = [each.place for each in rule.weekdays if each.day == day.weekday()]
    if not places:
        return False
    if 0 in places:  # every one of that weekday
        return True
    if rule.frequency is Frequency.MONTHLY or rule.months:
        return _is_chosen(*_in_weeks(*_place_in_month(day)), places)
    return _is_chosen(*_in_weeks(*_place_in_year(day)), places)


def _fits_week_number(rule: Rule, day: date) -> bool:
    """A week belongs to the year that holds its middle day."""
    middle = day + timedelta(3 - (day.weekday() - rule.week_start) % 7)
    return _is_chosen(*_in_weeks(*_place_in_year(middle)), rule.week_numbers)


def _is_chosen(place: int, size: int, chosen: Iterable[int]) -> bool:
    """Whether a place among `size` is named, counted from the start or from the end."""
    return place in chosen or place - size - 1 in chosen


def _place_in_month(day: date) -> tuple[int, int]:
    return day.day, month_end(day).day


def _place_in_year(day: date) -> tuple[int, int]:
    eve = date(day.year, 1, 1).toordinal() - 1
    return day.toordinal() - eve, date(day.year, 12, 31).toordinal() - eve


def _in_weeks(place: int, size: int) -> tuple[int, int]:
    """A day's place among all days, as its place among those that share its weekday."""
    week = (place + 6) // 7
    return week, week + (size - place) // 7
