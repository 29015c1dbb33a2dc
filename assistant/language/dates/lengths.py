"""Lengths of time: "20 minutes", "an hour and a half", "3 working days"."""

from datetime import date, datetime, timedelta
from itertools import pairwise

from msgspec import Struct

from assistant.language.dates.grammar import DateError, Grammar, Scan, reading
from assistant.tasks.months import add_months

_SECONDS = {"second": 1, "minute": 60, "hour": 3600}
_DAYS = {"day": 1, "week": 7, "fortnight": 14}
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_DAY = 86_400


class Length(Struct, frozen=True):
    """Days and months move along the calendar; seconds are elapsed time."""

    months: int = 0
    days: int = 0
    workdays: int = 0
    seconds: int = 0

    @property
    def minutes(self) -> int:
        return max(1, round(self.seconds / 60) + (self.days + self.workdays) * 24 * 60)

    def shift(self, day: date, sign: int = 1) -> date:
        day = add_months(day, sign * self.months) + timedelta(sign * self.days)
        if not self.workdays:
            return day
        weeks, rest = divmod(self.workdays - 1, 5)
        day += timedelta(weeks=sign * weeks)
        for _ in range(rest + 1):
            day += timedelta(sign)
            while day.weekday() > 4:
                day += timedelta(sign)
        return day


AMOUNT = Grammar[Length]("amount")
LENGTH = Grammar[Length]("length")
ESTIMATE = Grammar[Length]("estimate")  # how long something takes, which may be said loosely

_ROUGHLY = "about|around|roughly|approx|approximately"

# The ways to say that something is a length of time from now.
AHEAD = (
    "in|within|after {length} time?",
    "in? {length} from now",
    "within the next {length}",
)
AHEAD_TERSE = ("+? {length}", "{length} later|hence|out", "now + {length}")


def read_duration(text: str) -> int:
    """The minutes in "20 minutes", "half an hour" or "1h30"."""
    with reading(text, "a length of time") as words:
        length = ESTIMATE.read_all(Scan(words, datetime.min))
        if length is None or length.months or length == Length():
            raise DateError('try "20 minutes", "1h30" or "2 days"')
    return length.minutes


@AMOUNT.form("{count} -? more|full|whole|ish? {unit}")
def amount(scan: Scan, count: float, unit: str) -> Length | None:
    if unit in _SECONDS:
        return Length(seconds=round(count * _SECONDS[unit]))
    if unit in _DAYS:
        days, rest = divmod(count * _DAYS[unit], 1)
        return Length(days=int(days), seconds=round(rest * _DAY))
    whole, rest = divmod(count * MONTHS_IN.get(unit, 1), 1)
    if rest:
        return None
    if unit == "workday":
        return Length(workdays=int(whole))
    return Length(months=int(whole))


@AMOUNT.form("a? half -? a|an? {unit}", "1/2 a|an? {unit}")
@AMOUNT.form("{count} and a half {unit}", "{count} {unit} and a half", "{count} 1/2|½ {unit}")
def _and_a_half(scan: Scan, unit: str, count: float = 0) -> Length | None:
    return amount(scan, count + 0.5, unit)


@AMOUNT.form("a? quarter of? an? hour", "{number} quarters of an hour")
def _quarter_hours(scan: Scan, number: int = 1) -> Length:
    return Length(seconds=number * 15 * 60)


@LENGTH.form(f"{_ROUGHLY}? {{number}} h|hr|hrs|hour|hours {{minute}} !{{half}}")
def _hours_and_minutes(scan: Scan, number: int, minute: int) -> Length:
    return Length(seconds=(number * 60 + minute) * 60)


@LENGTH.form(
    f"{_ROUGHLY}|another? {{a:amount}}",
    f"{_ROUGHLY}? {{a:amount}} ,|and? {{b:amount}}",
    "{a:amount} ,? {b:amount} ,? and? {c:amount}",
)
def _total(scan: Scan, **amounts: Length) -> Length | None:
    parts = amounts.values()
    if any(first.seconds and not second.seconds for first, second in pairwise(parts)):
        return None  # "2 hours a day" is no sum
    return Length(
        months=sum(part.months for part in parts),
        days=sum(part.days for part in parts),
        workdays=sum(part.workdays for part in parts),
        seconds=sum(part.seconds for part in parts),
    )


@ESTIMATE.form("for? ~|maybe|like? {length} long|ish|tops|max?", "for? {length} or so")
@ESTIMATE.form(f"for? {_ROUGHLY}|~? {{low:count}} -|to|or {{length}}")
def _estimate(scan: Scan, length: Length, low: float = 0) -> Length:
    """Of "2 to 3 hours", the longer is the one to leave room for."""
    return length


@ESTIMATE.form(f"for? {_ROUGHLY}|~? {{figures}} {{unit}}")
def _longer_of(scan: Scan, figures: str, unit: str) -> Length | None:
    low, _, high = figures.partition("-")
    if low.isdecimal() and high.isdecimal():
        return amount(scan, int(high), unit)
    return None
