"""Days named by the calendar: "17 Aug", "3/4", "Friday", "the 4th", "Easter"."""

from collections.abc import Callable, Iterable
from datetime import date, timedelta

from msgspec import Struct
from msgspec.structs import replace

from assistant.language.dates.grammar import DateError, Grammar, Scan, Weight
from assistant.language.dates.holidays import holiday_in, holiday_rule
from assistant.language.dates.lengths import Length
from assistant.tasks.months import add_months, month_end
from assistant.tasks.rule import Rule


class Days(Struct, frozen=True):
    """A day, or a run of days such as "next week"."""

    first: date
    last: date
    due: date  # the one that a task gets
    again: date | None = None  # the one meant instead, if the time has passed on `due`
    weekday: int | None = None  # set when only a weekday was said
    number: int | None = None  # set when only a day of the month was said
    turn: Length | None = None  # for "the month" or "March": how soon it comes round again
    whole: bool = False  # the run itself was named, not a day that lies in it
    recurs: Rule | None = None  # what "monthly" or "yearly" keeps of it, if not its date

    @property
    def loose(self) -> bool:
        return self.weekday is not None or self.number is not None


DAYS = Grammar[Days]("days")
DATE = Grammar[Days]("date")  # a day and a month's name
YEAR = Grammar[int]("year")


def single(day: date) -> Days:
    return Days(day, day, day)


def narrow(scan: Scan, one: Days, other: Days) -> Days:
    """The day that two phrases agree on: "Friday" and "the 13th", "next week" and "Tuesday"."""
    if other.weekday is not None or not one.loose:
        one, other = other, one
    if one.weekday is not None and other.number:
        days = _each_month(scan, other.number)
        return single(_nearest(scan, (day for day in days if day.weekday() == one.weekday)))
    if one.first == other.first == other.last == one.last:
        return single(one.first)
    if not one.loose or other.loose:
        raise DateError("it names two different days")
    run = (other.first + timedelta(n) for n in range((other.last - other.first).days + 1))
    fits = [day for day in run if one.weekday == day.weekday() or one.number == day.day]
    if len(fits) == 1:
        return single(fits[0])
    if other.first == other.last:
        raise DateError(f"{other.due.day} {other.due:%B %Y} is a {other.due:%A}")
    raise DateError("it does not come to one day")


def yearly(scan: Scan, day_in: Callable[[int], date], year: int | None, which: int | None) -> date:
    """Something that comes once a year: in the year given, or else the nearest."""
    if year:
        return day_in(year)
    backwards = scan.look == "back" if which is None else which < 0
    step = -1 if backwards else 1
    for later in range(9):  # leap days can be eight years apart
        try:
            day = day_in(scan.today.year + step * later)
        except DateError:
            if later == 8:
                raise
            continue
        away = (day - scan.today).days * step
        if away > 0 or (away == 0 and not which):  # "next Christmas" is never today
            return day
    raise DateError("there is no such day")


def calendar_day(year: int, month: int, day: int) -> date:
    if not 1 <= month <= 12:
        raise DateError(f"there is no month {month}")
    last = month_end(date(year, month, 1))
    if not 1 <= day <= last.day:
        that_year = f" in {year}" if day == 29 else ""
        raise DateError(f"there is no {day} {last:%B}{that_year}")
    return date(year, month, day)


def _nearest(scan: Scan, days: Iterable[date]) -> date:
    for day in days:
        if day == scan.today or (day < scan.today) == (scan.look == "back"):
            return day
    raise DateError("there is no such day")


def _each_month(scan: Scan, number: int) -> list[date]:
    """That day in each month that has it, going away from this month."""
    step = -1 if scan.look == "back" else 1
    months = (add_months(scan.today.replace(day=1), step * n) for n in range(22))
    return [month.replace(day=number) for month in months if 0 < number <= month_end(month).day]


def _full_year(scan: Scan, year: int) -> int:
    if year >= 100:
        return year
    return year + (2000 if 2000 + year <= scan.today.year + 50 else 1900)


@YEAR.form("{number}")
def _year(scan: Scan, number: int) -> int | None:
    return number if 1900 <= number < 2200 else None


@YEAR.form("twenty -? {spelled}")
def _spoken_year(scan: Scan, spelled: int) -> int | None:
    return 2000 + spelled if spelled >= 10 else None


@YEAR.form("two thousand and? {spelled}?")
def _written_year(scan: Scan, spelled: int = 0) -> int:
    return 2000 + spelled


@DAYS.form("{weekday:dayname} .?")
@DAYS.form("{weekday} .?", weight=Weight.WEAK)
@DAYS.form("the {weekday}", weight=Weight.TERSE)
def _weekday(scan: Scan, weekday: int) -> Days:
    ahead = (weekday - scan.today.weekday()) % 7
    if scan.look == "back":
        ahead = -((scan.today.weekday() - weekday) % 7)
    elif scan.look == "after_today":
        ahead = ahead or 7
    day = scan.today + timedelta(ahead)
    return Days(day, day, day, again=day + timedelta(7), weekday=weekday)


@DAYS.form("{weekday} {day}", weight=Weight.WEAK)
def _weekday_and_number(scan: Scan, weekday: int, day: int) -> Days | None:
    """The 5 of "Friday 5" may be an hour, so it is a date only if the next 5th is a Friday."""
    if not 1 <= day <= 31:
        return None
    found = narrow(scan, _weekday(scan, weekday), _day_of_month(scan, day))
    if day > 12 or abs(found.due - scan.today).days < 31:
        return found
    return None


@DAYS.form("the|on|by|before {day:nth}", weight=Weight.WEAK)
@DAYS.form("the {day}", "the? {day:nth} day?", weight=Weight.TERSE)
@DAYS.form("the? {day:nth} day? of the month")
def _day_of_month(scan: Scan, day: int) -> Days:
    days = _each_month(scan, day)
    found = _nearest(scan, days)
    return Days(found, found, found, again=days[days.index(found) + 1], number=day)


@DAYS.form("{days:date}", "{weekday} {days:date}")
def on_weekday(scan: Scan, days: Days, weekday: int | None = None) -> Days:
    if weekday is None:
        return days
    return narrow(scan, _weekday(scan, weekday), days)


@DATE.form(
    "{which}? {month} .|,? the? {day}",
    "{month} .|,? the? {day} ,|of|in|.? {year}",
    "the? {which}? {day} day? of|.? {month}",
    "the? {day} day? of|.? {month} .? ,|of|in? {year}",
    "{day} -|/ {month}",
    "{day} -|/ {month} ,? {year}",
    "{month} -|/ {day} ,? {year}",
    "{month} -|/ {day}",
    "{day} -|/|. {month} -|/|. {year}",
    "{day} -|/|. {month} -|/|. {year:short_year}",
    "{day} of? {month} ,? ' {year:short_year}",
    "{month} {day} ,? ' {year:short_year}",
    "{year} -|/|,|.? {month} -|/|.? the? {day}",
    "{year} -|/? {day} -|/? {month}",
)
@DATE.form("{day} {month} {year:short_year}", weight=Weight.TERSE)
def _month_and_day(
    scan: Scan, month: int, day: int, year: int | None = None, which: int | None = None
) -> Days:
    year = None if year is None else _full_year(scan, year)
    return single(yearly(scan, lambda year: calendar_day(year, month, day), year, which))


@DAYS.form(
    "{month} the? {day} ,|of? {which} year",
    "the? {day} of? {month} ,|of? {which} year",
    "{which} year ,|on? {month} the? {day}",
)
def _day_of_year(scan: Scan, month: int, day: int, which: int) -> Days:
    return single(calendar_day(scan.today.year + which, month, day))


@DAYS.form("{month} -|/|. {figures}", "{figures} -|/|. {month}")
def _month_and_figures(scan: Scan, month: int, figures: str) -> Days | None:
    """As in "Sep-23-2020" and "2020/23/Sep"."""
    numbers = _split(figures)
    if len(numbers) != 2:
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _month_and_day(scan, month, int(day), int(year))


@DAYS.form("{figures}")
def _full_figures(scan: Scan, figures: str) -> Days | None:
    numbers = _split(figures)
    if len(numbers) != 3:
        return None
    a, b, c = map(int, numbers)
    if len(numbers[0]) == 4 and 1900 <= a < 2200:
        return single(calendar_day(a, b, c))
    # In a sentence, 1.2.10 is a version and 10-20-30 a code.
    short = len(numbers[2]) == 2 and ("/" in figures or not scan.sentence)
    if a < 40 and b < 40 and (short or 1900 <= c < 2200):
        return _month_and_day(scan, *month_first(scan, a, b, dotted="." in figures), c)
    return None


@DAYS.form("{figures}", weight=Weight.WEAK)
def _short_figures(scan: Scan, figures: str) -> Days | None:
    numbers = [int(number) for number in _split(figures)]
    if len(numbers) != 2 or min(numbers) > 12 or max(numbers) > 31 or "." in figures:
        return None
    if scan.sentence and ("-" in figures or figures == "24/7"):
        return None
    has_a_weekday = any("weekday" in token.meanings for token in scan.tokens)
    if has_a_weekday and "-" in figures and max(numbers) <= 12:
        return None  # "Friday 2-5" is hours, even when 5 February is a Friday
    return _month_and_day(scan, *month_first(scan, numbers[0], numbers[1]))


@DAYS.form("{figures} ,? {year}")
def _figures_and_year(scan: Scan, figures: str, year: int) -> Days | None:
    if "." not in figures:
        return _full_figures(scan, f"{figures}/{year}")
    return None


@DAYS.form("{weekday} ,? {figures}", "on {figures}", weight=Weight.TERSE)
def _dotted(scan: Scan, figures: str, weekday: int | None = None) -> Days | None:
    """7.6 is a date only where it cannot be a time, as "Friday 7.30" can."""
    has_minutes = len(figures.partition(".")[2]) == 2
    if figures.count(".") != 1 or (weekday is not None and has_minutes):
        return None
    days = _short_figures(scan, figures.replace(".", "/"))
    return on_weekday(scan, days, weekday) if days else None


@DAYS.form("{digits}", weight=Weight.TERSE)
def _compact(scan: Scan, digits: str) -> Days | None:
    if len(digits) != 8:
        return None
    return _full_figures(scan, f"{digits[:4]}-{digits[4:6]}-{digits[6:]}")


def _split(figures: str) -> list[str]:
    return figures.replace("/", "-").replace(".", "-").split("-")


def month_first(scan: Scan, a: int, b: int, *, dotted: bool = False) -> tuple[int, int]:
    """The month and the day. The user's order decides only when both could be the month."""
    if a > 12:
        return b, a
    if b <= 12 and (dotted or scan.day_first):  # 04.01.2027 is European
        return b, a
    return a, b


@DAYS.form("{which} {holiday}")
@DAYS.form("{holiday}", "{holiday} ,|of? {year}", weight=Weight.WEAK)
def _holiday(scan: Scan, holiday: str, year: int | None = None, which: int | None = None) -> Days:
    day = yearly(scan, lambda year: holiday_in(year, holiday), year, which)
    return replace(single(day), recurs=holiday_rule(holiday))


@DAYS.form("{holiday} of? {which} year", weight=Weight.WEAK)
def _holiday_of_year(scan: Scan, holiday: str, which: int) -> Days:
    return single(holiday_in(scan.today.year + which, holiday))
