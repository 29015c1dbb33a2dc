"""Days counted from today or from another day, and the weeks, months and years around them."""

from collections.abc import Callable
from datetime import date, timedelta

from msgspec.structs import replace

from assistant.language.dates.days import DAYS, Days, single, yearly
from assistant.language.dates.grammar import DateError, Grammar, Scan, Weight
from assistant.language.dates.holidays import nth_weekday
from assistant.language.dates.lengths import AHEAD, AHEAD_TERSE, MONTHS_IN, Length, amount
from assistant.tasks.months import add_months, month_end
from assistant.tasks.rule import LAST, WORKDAYS, Frequency, Rule, Weekday

# A whole week, weekend, month, quarter or year.
RUN = Grammar[Days]("run")


def _around(day: date, unit: str) -> tuple[date, date]:
    """The first and last day of the week, month, quarter or year that holds `day`."""
    if unit == "week":
        monday = day - timedelta(day.weekday())
        return monday, monday + timedelta(6)
    size = MONTHS_IN[unit]
    first = date(day.year, day.month - (day.month - 1) % size, 1)
    return first, month_end(add_months(first, size - 1))


def _run(scan: Scan, first: date, last: date) -> Days:
    """A task for a run of days is due when it begins, or, once it has begun, when it ends."""
    begun = first <= scan.today <= last
    return Days(first, last, last if begun else first, whole=True)


@DAYS.form("later|sometime? {which} {unit}", "the|this coming|upcoming {unit}")
@DAYS.form("the {which} {unit}", weight=Weight.TERSE)
@RUN.form("the? {which} {unit}", "the|this? coming|upcoming {unit}")
def _whole(scan: Scan, unit: str, which: int = 1) -> Days | None:
    if unit == "week":
        return _run(scan, *_around(scan.today + timedelta(weeks=which), unit))
    if unit in MONTHS_IN:
        return _run(scan, *_around(add_months(scan.today, which * MONTHS_IN[unit]), unit))
    return None


@RUN.form("the? {unit}")
def _current(scan: Scan, unit: str) -> Days | None:
    run = _whole(scan, unit, 0)
    return replace(run, turn=amount(scan, 1, unit)) if run else None


@DAYS.form("{which} weekend", "the|this coming|upcoming weekend", "at|on|over the weekend")
@DAYS.form("the? weekend", weight=Weight.WEAK)
@RUN.form("the? {which}? weekend", "the|this? coming|upcoming weekend")
def _weekend(scan: Scan, which: int = 0) -> Days:
    if scan.look == "back" and not which and scan.today.weekday() < 5:
        which = -1
    sunday = _around(scan.today + timedelta(weeks=which), "week")[1]
    saturday = sunday - timedelta(1)
    return Days(saturday, sunday, sunday if scan.today == sunday else saturday, whole=True)


@DAYS.form("{which}? {month}", "{month} ,|of? {year}", weight=Weight.WEAK)
@RUN.form("{which}? {month}", "{month} ,|of? {year}")
def _month(scan: Scan, month: int, year: int | None = None, which: int | None = None) -> Days:
    if month == scan.today.month and not (year or which):
        return replace(_run(scan, *_around(scan.today, "month")), turn=Length(months=12))
    first = yearly(scan, lambda year: date(year, month, 1), year, which)
    return _run(scan, first, month_end(first))


@RUN.form("{month} ,|of? {which} year")
def _month_of_year(scan: Scan, month: int, which: int) -> Days:
    return _month(scan, month, scan.today.year + which)


@DAYS.form("{number:quarter_number} of? {year}?", weight=Weight.TERSE)
@RUN.form("{number:quarter_number} of? {year}?", "the? {number:place} quarter of? {year}")
def _quarter(scan: Scan, number: int, year: int | None = None) -> Days | None:
    if not 1 <= number <= 4:
        return None
    last = yearly(scan, lambda year: month_end(date(year, number * 3, 1)), year, None)
    return _run(scan, *_around(last, "quarter"))


@DAYS.form("the? {unit} after next")
def _after_next(scan: Scan, unit: str) -> Days | None:
    return _whole(scan, unit, 2)


@DAYS.form("the? weekend after next")
def _weekend_after_next(scan: Scan) -> Days:
    return _weekend(scan, 2)


@DAYS.form("the? end of? {run}", "{run} -? end")
def _end(scan: Scan, run: Days) -> Days:
    return _recurring(single(run.last), run, Rule(Frequency.MONTHLY, month_days=(LAST,)))


@DAYS.form("the? end of? the? work|working week", "eoww")
def _end_of_work_week(scan: Scan) -> Days:
    return single(scan.today + timedelta((4 - scan.today.weekday()) % 7))


@DAYS.form("early in? {run}", weight=Weight.TERSE)  # unlike "leave early next week"
@DAYS.form("in|by early {run}")
def _early(scan: Scan, run: Days) -> Days:
    return single(max(run.first, min(scan.today, run.last)))


@DAYS.form("the? start|beginning of {run}")
def _start(scan: Scan, run: Days) -> Days:
    return _within(scan, run, lambda first, last: first)


@DAYS.form("the? middle of {run}", "mid -? {run}")
def _middle(scan: Scan, run: Days) -> Days:
    def middle(first: date, last: date) -> date:
        size = (last - first).days + 1
        if size == 7:
            return first + timedelta(2)  # of the working week
        if 28 <= size <= 31:
            return first + timedelta(14)
        return first + timedelta((size - 1) // 2)

    return _within(scan, run, middle)


@DAYS.form("{unit:end_of}")
def _end_shorthand(scan: Scan, unit: str) -> Days:
    return single(_around(scan.today, unit)[1])


@DAYS.form("{unit:start_of}", weight=Weight.TERSE)
def _start_shorthand(scan: Scan, unit: str) -> Days:
    """Taskwarrior's "som" is the start of next month."""
    return single(_around(scan.today, unit)[1] + timedelta(1))


@DAYS.form("the? {place} {weekday} of|in {run}")
def _nth_weekday(scan: Scan, place: int, weekday: int, run: Days) -> Days:
    def pick(first: date, last: date) -> date:
        return nth_weekday(last if place < 0 else first, weekday, place)

    if (run.last - run.first).days < 27:
        raise DateError("a week has only one of each day")
    found = _within(scan, run, pick)
    if place == 5 and found.due.day < 29:
        raise DateError(f"that month has no fifth {found.due:%A}")
    return _recurring(found, run, Rule(Frequency.MONTHLY, weekdays=(Weekday(weekday, place),)))


@DAYS.form("the? {place} {unit} of|in {run}", "the? {place:nth} {unit} of|in {run}")
def _nth_day(scan: Scan, place: int, unit: str, run: Days) -> Days | None:
    if unit == "day":
        step = Length(days=abs(place))
        rule = Rule(Frequency.MONTHLY, month_days=(place,))
    elif unit == "workday":
        step = Length(workdays=abs(place))
        rule = Rule(Frequency.MONTHLY, weekdays=WORKDAYS, positions=(place,))
    else:
        return None
    if not 0 < abs(place) <= (run.last - run.first).days + 1:
        return None

    def pick(first: date, last: date) -> date:
        if place < 0:
            return step.shift(last + timedelta(1), -1)
        return step.shift(first - timedelta(1))

    return _recurring(_within(scan, run, pick), run, rule)


@DAYS.form("day {number} of {run}")
def _numbered_day(scan: Scan, number: int, run: Days) -> Days | None:
    return _nth_day(scan, number, "day", run)


@DAYS.form("the? {place} to? -? last {unit} of|in {run}")
def _nth_last_day(scan: Scan, place: int, unit: str, run: Days) -> Days | None:
    return _nth_day(scan, -abs(place), unit, run)


@DAYS.form("the? {place} weekend of|in {run}")
def _nth_weekend(scan: Scan, place: int, run: Days) -> Days:
    saturday = _nth_weekday(scan, place, 5, run).due
    return Days(saturday, saturday + timedelta(1), saturday, whole=True)


@DAYS.form("the? {place} week of|in {run} .?")
def _nth_week(scan: Scan, place: int, run: Days) -> Days:
    if place < 0:
        first = run.last - timedelta(6)
    else:
        first = run.first + timedelta(weeks=place - 1)
    if first > run.last:
        raise DateError("there is no such week")
    return _run(scan, first, min(first + timedelta(6), run.last))


@DAYS.form("the? week of|commencing|beginning {days}")
def _week_of(scan: Scan, days: Days) -> Days:
    return _run(scan, *_around(days.due, "week"))


@DAYS.form("the? {place} {weekday}", weight=Weight.TERSE)
def _nth_weekday_this_month(scan: Scan, place: int, weekday: int) -> Days | None:
    month = _current(scan, "month")
    if month and place > 0:
        return _nth_weekday(scan, place, weekday, month)
    return None


def _within(scan: Scan, run: Days, pick: Callable[[date, date], date]) -> Days:
    """A day picked from a run, or from the run's next turn if that day has gone."""
    day = pick(run.first, run.last)
    if run.turn and day < scan.today and scan.look != "back":
        next_last = run.turn.shift(run.last + timedelta(1)) - timedelta(1)
        day = pick(run.turn.shift(run.first), next_last)
    return single(day)


def _recurring(found: Days, run: Days, rule: Rule) -> Days:
    """A day that was picked from a month remembers how, in case it is to repeat."""
    is_month = (run.first, run.last) == _around(run.first, "month")
    return replace(found, recurs=rule) if is_month else found


@DAYS.form("later|sometime? {near}")
@DAYS.form("tod", weight=Weight.WEAK)
@DAYS.form("otd", "this|the day", "the? same|current day", weight=Weight.TERSE)
def _near(scan: Scan, near: int = 0) -> Days:
    return single(scan.today + timedelta(near))


@DAYS.form("tom", "the? day after", "the? next|following day", weight=Weight.TERSE)
def _tomorrow(scan: Scan) -> Days:
    return _near(scan, 1)


@DAYS.form("the? day after next", "overmorrow")
def _in_two_days(scan: Scan) -> Days:
    return _near(scan, 2)


@DAYS.form("the? day before", "the? previous|past day", weight=Weight.TERSE)
def _yesterday(scan: Scan) -> Days:
    return _near(scan, -1)


@DAYS.form("the? next {unit}", weight=Weight.WEAK)
def _next_workday(scan: Scan, unit: str) -> Days | None:
    if unit == "workday":
        return single(Length(workdays=1).shift(scan.today))
    return None


@DAYS.form("{which} {weekday}", "this {which} {weekday}")
@DAYS.form("the {which} {weekday}", weight=Weight.TERSE)
def _which_weekday(scan: Scan, which: int, weekday: int) -> Days:
    ahead = weekday - scan.today.weekday()
    behind = -ahead % 7
    if which > 0:
        return _near(scan, ahead + 7)
    if which < 0:
        return _near(scan, -(behind or 7))
    if scan.look == "back":
        return _near(scan, -behind)
    return _near(scan, ahead % 7)


@DAYS.form("this|the? coming|upcoming {weekday}", "{weekday} coming")
def _coming(scan: Scan, weekday: int) -> Days:
    return _near(scan, (weekday - scan.today.weekday()) % 7 or 7)


@DAYS.form("this|the? past {weekday}")
def _past(scan: Scan, weekday: int) -> Days:
    return _which_weekday(scan, -1, weekday)


@DAYS.form("the? {weekday} after next")
def _weekday_after_next(scan: Scan, weekday: int) -> Days:
    return _near(scan, weekday - scan.today.weekday() + 14)


@DAYS.form("{number} {weekday:plural} from now|today", "in {number} {weekday:plural}")
def _weekdays_ahead(scan: Scan, number: int, weekday: int) -> Days:
    return single(_coming(scan, weekday).due + timedelta(weeks=number - 1))


@DAYS.form("the? first|1st {weekday} {side} {days}", "the {weekday} {side} {days}")
@DAYS.form("{weekday} {side} {days}", weight=Weight.TERSE)
def _weekday_beside(scan: Scan, weekday: int, side: int, days: Days) -> Days:
    edge = days.last if side > 0 else days.first
    gap = (side * (weekday - edge.weekday())) % 7 or 7
    return single(edge + timedelta(side * gap))


@DAYS.form(*AHEAD)
@DAYS.form(*AHEAD_TERSE, weight=Weight.TERSE)
def _ahead(scan: Scan, length: Length) -> Days | None:
    if length.seconds:
        return None
    day = length.shift(scan.today)
    # The week or month around it is kept for "in two weeks on Friday".
    if length.months and not length.days:
        return Days(*_around(day, "month"), day)
    if length.days and length.days % 7 == 0:
        return Days(*_around(day, "week"), day)
    return single(day)


@DAYS.form("{length} ago")
@DAYS.form("{length} earlier|back", weight=Weight.TERSE)
def _ago(scan: Scan, length: Length) -> Days | None:
    if length.seconds:
        return None
    return single(length.shift(scan.today, -1))


@DAYS.form("{length} {side} {days}", "in? {length} from {days}")
def _beside(scan: Scan, length: Length, days: Days, side: int = 1) -> Days | None:
    if length.seconds:
        return None
    return single(length.shift(days.due, side))


@DAYS.form("the? {unit} {side} {days}", "a {unit} on {days}")
def _one_beside(scan: Scan, unit: str, days: Days, side: int = 1) -> Days | None:
    length = amount(scan, 1, unit)
    return _beside(scan, length, days, side) if length else None


@DAYS.form("{weekday} {unit}", "{near} {unit}", weight=Weight.TERSE)
@DAYS.form("a {unit} {near}")
def _weeks_later(scan: Scan, unit: str, near: int = 0, weekday: int | None = None) -> Days | None:
    """The British "Friday week" and "a fortnight tomorrow"."""
    if unit not in ("week", "fortnight"):
        return None
    if weekday is None:
        days = _near(scan, near)
    else:
        days = _coming(scan, weekday)
    return _one_beside(scan, unit, days)


@DAYS.form("on or before {days}", "no|not later than {days}")
@DAYS.form("sometime|anytime on? {days}", "some|any time on? {days}", "all day on? {days}")
def _loosely(scan: Scan, days: Days) -> Days:
    return days


@DAYS.form("( {days} )", weight=Weight.TERSE)
def _in_brackets(scan: Scan, days: Days) -> Days:
    return days


@DAYS.form("after {days}", weight=Weight.WEAK)
def _after(scan: Scan, days: Days) -> Days:
    return single(days.last + timedelta(1))
