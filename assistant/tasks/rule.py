"""A repeat rule as a value. `rrule` reads and writes it, and `rule_days` works out its days."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

MAX_INTERVAL = 1000
MAX_COUNT = 10_000
LAST = -1


class Frequency(StrEnum):
    """The length of one turn of a rule, by its name in an RRULE and in English."""

    MINUTELY = "minute"
    HOURLY = "hour"
    DAILY = "day"
    WEEKLY = "week"
    MONTHLY = "month"
    YEARLY = "year"


_ELAPSED = {Frequency.MINUTELY: timedelta(minutes=1), Frequency.HOURLY: timedelta(hours=1)}


class Weekday(NamedTuple):
    day: int  # Monday is 0
    place: int = 0  # in the month or year; 0 is every one


WORKDAYS = tuple(Weekday(day) for day in range(5))
EVERY_DAY = tuple(Weekday(day) for day in range(7))


class Rule(Struct, frozen=True, cache_hash=True):
    """What RFC 5545 can say about a series whose days all have the same times.

    A negative number counts from the end. What a rule leaves out comes from the task's own date.
    """

    frequency: Frequency
    interval: int = 1
    months: tuple[int, ...] = ()
    week_numbers: tuple[int, ...] = ()
    year_days: tuple[int, ...] = ()
    month_days: tuple[int, ...] = ()
    weekdays: tuple[Weekday, ...] = ()
    positions: tuple[int, ...] = ()  # which of the days that fit in one turn
    times: tuple[time, ...] = ()  # two or more, in order; a single time is the task's own
    week_start: int = 0
    count: int | None = None  # the occurrences that are left, with the current one
    until: date | datetime | None = None

    @property
    def step(self) -> timedelta | None:
        """The gap of a rule that runs on elapsed time. The others follow the wall clock."""
        unit = _ELAPSED.get(self.frequency)
        if unit is None:
            return None
        return unit * self.interval

    @property
    def names_days(self) -> bool:
        return bool(self.weekdays or self.month_days or self.year_days or self.week_numbers)

    def end(self, zone: tzinfo | None) -> datetime | None:
        """The last moment at which it may occur, for a series on the clock of `zone`."""
        if self.until is None:
            return None
        if not isinstance(self.until, datetime):
            return datetime.combine(self.until, time(23, 59, 59), zone)
        if self.until.tzinfo:
            return self.until
        return self.until.replace(tzinfo=zone)

    def pinned(self, first: date) -> "Rule":
        """A rule for the 29th, 30th or 31st that takes the last day of a shorter month."""
        if self.weekdays or self.positions or self.year_days or self.week_numbers:
            return self
        days = self.month_days or (first.day,)
        if self.frequency is Frequency.YEARLY:
            months = self.months or (first.month,)
            if months == (2,) and days == (29,):
                return replace(self, months=months, month_days=(LAST,))
        elif self.frequency is Frequency.MONTHLY and not self.months:
            if days == (31,):
                return replace(self, month_days=(LAST,))
            if days in ((29,), (30,)):
                return replace(self, month_days=tuple(range(28, days[0] + 1)), positions=(LAST,))
        return self


def in_order(numbers: Iterable[int]) -> tuple[int, ...]:
    """Each number once, with those that count from the end after the others."""
    return tuple(sorted(set(numbers), key=lambda number: (number < 0, number)))


def weekdays_in_order(weekdays: Iterable[Weekday]) -> tuple[Weekday, ...]:
    return tuple(sorted(set(weekdays), key=lambda each: (each.place < 0, each.place, each.day)))
