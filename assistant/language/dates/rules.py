"""Repeats: "every other Tuesday", "monthly on the 31st", "every 14 Jan and 2 June"."""

from collections.abc import Iterable
from datetime import date

from msgspec.structs import replace

from assistant.language.dates.days import calendar_day, month_first
from assistant.language.dates.grammar import DateError, Grammar, Scan, Weight
from assistant.language.dates.holidays import holiday_rule
from assistant.language.dates.lengths import Length
from assistant.tasks.rule import (
    LAST,
    MAX_INTERVAL,
    WORKDAYS,
    Frequency,
    Rule,
    Weekday,
    in_order,
    weekdays_in_order,
)

EVERY = "every|each|ev|every!|ev!"
MOVABLE = "that holiday falls on a different date each year"

DAILY = Rule(Frequency.DAILY)
_MONTHLY = Rule(Frequency.MONTHLY)
_MULTIPLES = {"fortnight": (Frequency.WEEKLY, 2), "quarter": (Frequency.MONTHLY, 3)}
_REPEATING = "repeat|repeats|repeating|recurring"
_WORKDAY_WORDS = "weekdays|workdays|week_days|work_days|working_days|business_days"
_LEAP_YEAR = 2000
_MOST_WORKDAYS = 20  # that every month has

Numbers = tuple[int, ...]

WEEKDAY_RUN = Grammar[Numbers]("weekday_run")
WEEKDAY_LIST = Grammar[Numbers]("weekdays")
MONTH_RUN = Grammar[Numbers]("month_run")
MONTH_LIST = Grammar[Numbers]("months")
MONTH_DAY = Grammar[Numbers]("month_day")
DAY_LIST = Grammar[Numbers]("day_list")
PLACE = Grammar[Numbers]("one_place")
PLACE_LIST = Grammar[Numbers]("places")

MONTH_PICK = Grammar[Rule]("month_pick")  # "the 15th", "the last Friday"
IN_MONTH = Grammar[Rule]("in_month")  # one or more of those
YEAR_PICK = Grammar[Rule]("year_pick")  # "15 March", "the last Friday in May"
IN_YEAR = Grammar[tuple[Rule, ...]]("in_year")
ON = Grammar[Rule]("on")  # which days, with the frequency that they imply
RATE = Grammar[Rule]("rate")  # how often, with no days named
REPEAT = Grammar[Rule]("repeat")


def combined(rate: Rule, on: Rule) -> Rule | None:
    """A rate with the days that it falls on, if they are days of that rate."""
    if rate == on:
        return rate
    if rate.names_days:
        return None
    if rate.months:  # "every March"
        if on.months or not on.names_days or rate.interval > 1 or on.interval > 1:
            return None
        return in_months(on, rate.months)
    if rate.frequency is on.frequency and on.interval == 1:
        return replace(on, interval=rate.interval)
    if rate == DAILY and on.frequency is Frequency.WEEKLY and on.weekdays:
        return on
    return None


def weekly_on(days: Iterable[int]) -> Rule:
    return Rule(Frequency.WEEKLY, weekdays=weekdays_in_order(map(Weekday, days)))


def in_months(on: Rule, months: Numbers) -> Rule:
    """Days of a week or a month, in only some months."""
    for month in months:
        for day in on.month_days:
            calendar_day(_LEAP_YEAR, month, abs(day))  # refuses only the days that never come
    # A yearly rule would count positions through all of its months together.
    if on.frequency is Frequency.WEEKLY or (on.positions and len(months) > 1):
        return replace(on, months=months)
    return replace(on, frequency=Frequency.YEARLY, months=months)


@WEEKDAY_RUN.form("{first:weekday}", "{first:plural}")
@WEEKDAY_RUN.form("{first:weekday} -|to|through|thru {last:weekday}")
@WEEKDAY_RUN.form("{first:plural} -|to|through|thru {last:plural}")
def _weekday_run(scan: Scan, first: int, last: int | None = None) -> Numbers:
    size = 1 if last is None else (last - first) % 7 + 1
    return tuple((first + n) % 7 for n in range(size))


@WEEKDAY_RUN.form("{day_set}")
def _day_set(scan: Scan, day_set: Numbers) -> Numbers:
    return day_set


@WEEKDAY_RUN.form(_WORKDAY_WORDS, "weekday")
def _workdays(scan: Scan) -> Numbers:
    return (0, 1, 2, 3, 4)


@WEEKDAY_RUN.form("weekends", "weekend day|days")
def _weekend_days(scan: Scan) -> Numbers:
    return (5, 6)


@MONTH_RUN.form("{first:month}", "{first:month} -|to|through|thru {last:month} !{day}")
def _month_run(scan: Scan, first: int, last: int | None = None) -> Numbers:
    size = 1 if last is None else (last - first) % 12 + 1
    return tuple((first - 1 + n) % 12 + 1 for n in range(size))


@MONTH_DAY.form("the? {day:nth} day?", "the? last|final day", "the? last !{thing} !{weekday}")
@MONTH_DAY.form("the? {day} !{unit}", weight=Weight.TERSE)
def _month_day(scan: Scan, day: int = LAST) -> Numbers:
    if day > 31 or day == 0:
        raise DateError(f"no month has a day {day}")
    return (day,)


@PLACE.form("the? {place}", "the? {place:nth}")
def _place(scan: Scan, place: int) -> Numbers:
    return (place,)


@PLACE.form("the? {place} -? to? -? last", "the? penultimate", "the? next -? to -? last")
def _place_from_end(scan: Scan, place: int = 2) -> Numbers:
    return (-abs(place),)


@WEEKDAY_LIST.form("{head:weekday_run}", "{head:weekday_run} ,|/? and|&|+? {rest:weekdays}")
@WEEKDAY_LIST.form("{head:weekday_run} ,? and|& every|on {rest:weekdays}")
@MONTH_LIST.form("{head:month_run}", "{head:month_run} ,|/? and|&? {rest:months} !{day}")
@DAY_LIST.form("{head:month_day}", "{head:month_day} ,? and|&? !{pick:year_pick} {rest:day_list}")
@PLACE_LIST.form("{head:one_place}", "{head:one_place} ,|/? and|&? {rest:places}")
def _joined(scan: Scan, head: Numbers, rest: Numbers = ()) -> Numbers:
    return in_order(head + rest)


@MONTH_PICK.form("{day_list}", "day {day_list}", "the? end")
def _on_days(scan: Scan, day_list: Numbers = (LAST,)) -> Rule:
    return replace(_MONTHLY, month_days=day_list)


@MONTH_PICK.form("the? start|beginning")
def _on_the_first(scan: Scan) -> Rule:
    return _on_days(scan, (1,))


@MONTH_PICK.form("{places} {weekday}", "{places} {weekday:plural}")
def _on_nth_weekday(scan: Scan, places: Numbers, weekday: int) -> Rule | None:
    if not all(0 < abs(place) <= 5 for place in places):
        return None
    return replace(_MONTHLY, weekdays=tuple(Weekday(weekday, place) for place in places))


@MONTH_PICK.form("{places} {unit}")
def _on_nth_day(scan: Scan, places: Numbers, unit: str) -> Rule | None:
    if unit == "day" and all(0 < abs(place) <= 31 for place in places):
        return _on_days(scan, places)
    if unit == "workday" and all(0 < abs(place) <= _MOST_WORKDAYS for place in places):
        return replace(_MONTHLY, weekdays=WORKDAYS, positions=places)
    return None


@IN_MONTH.form("{head:month_pick} ,? and|& on|every {rest:in_month}")
@IN_MONTH.form("{head:month_pick}", "{head:month_pick} ,? and|&? {rest:in_month}")
def _month_picks(scan: Scan, head: Rule, rest: Rule | None = None) -> Rule:
    if rest is None:
        return head
    if len({(bool(pick.month_days), bool(pick.positions)) for pick in (head, rest)}) > 1:
        raise DateError("one repeat can't mix those kinds of day, so add a task for each")
    return replace(
        head,
        month_days=in_order(head.month_days + rest.month_days),
        weekdays=weekdays_in_order(head.weekdays + rest.weekdays),
        positions=in_order(head.positions + rest.positions),
    )


@YEAR_PICK.form("{month} .? the? {day}", "the? {day} of? {month}")
def _on_date(scan: Scan, month: int, day: int) -> Rule:
    calendar_day(_LEAP_YEAR, month, day)
    return in_months(_on_days(scan, (day,)), (month,))


@YEAR_PICK.form("{figures}")
def _on_figures(scan: Scan, figures: str) -> Rule | None:
    a, _, b = figures.partition("/")
    if not (a.isdecimal() and b.isdecimal()):
        return None
    return _on_date(scan, *month_first(scan, int(a), int(b)))


@YEAR_PICK.form("{places} {weekday} of|in? {month}")
def _on_weekday_of_year(scan: Scan, places: Numbers, weekday: int, month: int) -> Rule | None:
    on = _on_nth_weekday(scan, places, weekday)
    return in_months(on, (month,)) if on else None


@YEAR_PICK.form("{holiday}")
def _on_holiday(scan: Scan, holiday: str) -> Rule:
    if rule := holiday_rule(holiday):
        return rule
    raise DateError(MOVABLE)


@IN_YEAR.form("{head:year_pick}", "{head:year_pick} ,? and|&? every? {rest:in_year}")
def _year_picks(scan: Scan, head: Rule, rest: tuple[Rule, ...] = ()) -> tuple[Rule, ...]:
    return (head, *rest)


@ON.form("{picks:in_year}")
def _on_days_of_year(scan: Scan, picks: tuple[Rule, ...]) -> Rule:
    """An RRULE pairs each of its months with each of its days, which may be more than was said."""
    months = in_order(month for pick in picks for month in pick.months)
    if len({replace(pick, months=()) for pick in picks}) == 1:
        return replace(picks[0], months=months)
    if all(pick.month_days for pick in picks):
        numbers = (_year_day(pick.months[0], pick.month_days[0]) for pick in picks)
        return Rule(Frequency.YEARLY, year_days=in_order(numbers))
    weekdays = weekdays_in_order(weekday for pick in picks for weekday in pick.weekdays)
    if any(pick.month_days for pick in picks) or not _keep_their_order(weekdays):
        raise DateError("one repeat can't hold those days, so add a task for each")
    pairs = [(month, weekday) for month in months for weekday in weekdays]
    wanted = [(pick.months[0], weekday) for pick in picks for weekday in pick.weekdays]
    positions = in_order(pairs.index(pair) + 1 for pair in wanted)
    return Rule(Frequency.YEARLY, months=months, weekdays=weekdays, positions=positions)


def _year_day(month: int, day: int) -> int:
    """A date's number in its year, counted from the end at which no leap day can shift it."""
    that_day = date(_LEAP_YEAR, month, day)
    if that_day < date(_LEAP_YEAR, 2, 29):
        return that_day.timetuple().tm_yday
    return (that_day - date(_LEAP_YEAR + 1, 1, 1)).days


def _keep_their_order(weekdays: tuple[Weekday, ...]) -> bool:
    """Whether they are all in every month, and always in the same order."""
    weeks = [4 if weekday.place == LAST else weekday.place for weekday in weekdays]
    return len(set(weeks)) == len(weeks) and set(weeks) <= {1, 2, 3, 4}


@ON.form("{weekdays}")
def _on_weekdays(scan: Scan, weekdays: Numbers) -> Rule:
    return weekly_on(weekdays)


@ON.form("weekend")
def _once_a_weekend(scan: Scan) -> Rule:
    return weekly_on([5])


@ON.form("{rule:in_month}")
def _on_days_of_month(scan: Scan, rule: Rule) -> Rule:
    return rule


@ON.form("{months}")
def _in_some_months(scan: Scan, months: Numbers) -> Rule:
    return Rule(Frequency.YEARLY, months=months)


@ON.form("{on:in_month} of|in? {months}", "{months} ,? on {on:in_month}", "{months} {on:in_month}")
@REPEAT.form(f"{{on:in_month}} of|in? {EVERY} {{months}}")
def _on_days_of_months(scan: Scan, on: Rule, months: Numbers) -> Rule:
    return in_months(on, months)


@RATE.form(f"{EVERY} single? {{unit}}", "once a|an|per|every|each {unit}")
@RATE.form(f"once? {EVERY} {{number}} {{unit}}", "once in {number} {unit}")
def rate_of(scan: Scan, unit: str, number: int = 1) -> Rule | None:
    if unit == "second":
        return None
    if unit == "workday":
        if number != 1:
            raise DateError("a repeat can't count working days, so name its weekdays")
        return weekly_on(_workdays(scan))
    frequency, size = _MULTIPLES.get(unit) or (Frequency(unit), 1)
    if not 0 < number * size <= MAX_INTERVAL:
        raise DateError(f"a repeat can be from 1 to {MAX_INTERVAL:,} {frequency}s apart")
    return Rule(frequency, number * size)


@RATE.form(f"{EVERY} {{nth}} {{unit}} !of")
def _every_nth(scan: Scan, nth: int, unit: str) -> Rule | None:
    """Every 3rd day is an interval, but every 1st day or 3rd workday is a day of the month."""
    if nth > 1 and unit != "workday":
        return rate_of(scan, unit, nth)
    return None


@RATE.form(f"{EVERY} other|alternate {{unit}}", "alternate|alternating {unit}")
def _every_other(scan: Scan, unit: str) -> Rule | None:
    return rate_of(scan, unit, 2)


@RATE.form(f"once? {EVERY} {{length}}")
def every_length(scan: Scan, length: Length) -> Rule | None:
    """A length in the largest unit that holds it whole."""
    if length.months and length == Length(months=length.months):
        number, small, large, size = length.months, "month", "year", 12
    elif length.days and length == Length(days=length.days):
        number, small, large, size = length.days, "day", "week", 7
    elif length.seconds and not (length.months or length.workdays or length.seconds % 60):
        number, small, large, size = length.minutes, "minute", "hour", 60
    else:
        return None
    if number % size:
        return rate_of(scan, small, number)
    return rate_of(scan, large, number // size)


@REPEAT.form("{often}", weight=Weight.WEAK)
@REPEAT.form("on a {often} basis", f"{_REPEATING} {{often}}", "once {often}")
def _often(scan: Scan, often: tuple[str, int]) -> Rule | None:
    return rate_of(scan, *often)


@REPEAT.form(f"{_REPEATING}? {{rate}}")
def _plain(scan: Scan, rate: Rule) -> Rule:
    return rate


@REPEAT.form("{often} ,? on|in {on}", "{on} ,? {often}")
@REPEAT.form("{often} {on}", weight=Weight.WEAK)
def _often_on(scan: Scan, often: tuple[str, int], on: Rule) -> Rule | None:
    rate = rate_of(scan, *often)
    return _rate_on(scan, rate, on) if rate else None


@REPEAT.form(
    f"{{on:month_pick}} of {EVERY} {{unit}}",
    f"{EVERY} {{on:month_pick}} of the|each|every? {{unit}}",
)
def _edge_of(scan: Scan, on: Rule, unit: str) -> Rule | None:
    """The last day of a quarter is in its last month, and its first Monday in its first."""
    size = {"quarter": 3, "year": 12}.get(unit)
    places = on.month_days or on.positions or [weekday.place for weekday in on.weekdays]
    if size is None:
        return None
    if max(places) < 0:
        return in_months(on, tuple(range(size, 13, size)))
    if min(places) > 0:
        return in_months(on, tuple(range(1, 13, size)))
    return None


@REPEAT.form("{rate} ,? on|in? {on}", "{on} ,|of|in? {rate}")
def _rate_on(scan: Scan, rate: Rule, on: Rule) -> Rule | None:
    return combined(rate, on)


@REPEAT.form(f"{_REPEATING}? {EVERY} !day {{on}}")
@REPEAT.form(f"{EVERY} {{on:in_month}} of|in the|each|every|a? month")
def _every(scan: Scan, on: Rule) -> Rule:
    return on


@REPEAT.form(f"{EVERY} other {{on}}", "alternate|alternating {on}", f"{EVERY} {{number}} {{on}}")
def _every_other_on(scan: Scan, on: Rule, number: int = 2) -> Rule | None:
    if on.frequency is not Frequency.WEEKLY or on.weekdays == WORKDAYS or not number:
        return None
    return replace(on, interval=number)


@REPEAT.form("{first:plural}", "{first:plural} ,|/? and|&? {weekdays}", weight=Weight.WEAK)
def _plurals(scan: Scan, first: int, weekdays: Numbers = ()) -> Rule:
    return weekly_on((first, *weekdays))


@REPEAT.form(f"{_WORKDAY_WORDS} only?", f"only on? {_WORKDAY_WORDS}", weight=Weight.WEAK)
def _on_workdays(scan: Scan) -> Rule:
    return weekly_on(_workdays(scan))


@REPEAT.form("on|at the weekends")
@REPEAT.form("weekends only?", "only on|at? weekends", weight=Weight.WEAK)
def _on_weekends(scan: Scan) -> Rule:
    return weekly_on(_weekend_days(scan))


@REPEAT.form(
    "bi|semi -? {often}",
    f"{EVERY} few|several {{unit}}",
    f"{EVERY} {{number}} -|to|or {{most:number}} {{unit}}",
    f"{EVERY} !{{count}} {{figures}} {{unit}}",
    "a? few|several|multiple times a|per|every|each {unit}",
    "once or twice a|per {unit}",
    "{figures} times a|per|every|each {unit}",
    "{number} -|to|or {most:number} times a|per|every|each {unit}",
    "biannually|biyearly",
)
def _unclear(scan: Scan, **slots: object) -> Rule:
    raise DateError('say when it repeats, like "every Monday and Thursday" or "every 12 hours"')
