"""Runs of days to list tasks by: "this week", "in March", "since Monday", "next 3 days"."""

from datetime import date, datetime, timedelta

from assistant.language.dates.days import Days, calendar_day
from assistant.language.dates.grammar import DateError, Grammar, Scan, reading
from assistant.language.dates.lengths import Length, amount
from assistant.language.dates.parts import whole_phrase
from assistant.language.dates.recent import remembered
from assistant.language.dates.when import resolve

Period = tuple[date, date]

PERIOD = Grammar[Period]("period")

_OVER = "in|within|for|over|during? the?"
_DAY = timedelta(1)


@remembered
def read_period(text: str, now: datetime, *, back: bool = False) -> Period:
    """The first and last day of a period. `back` is for questions about what is past."""
    with reading(text, "a day or period") as words:
        return _period(words.lower().replace("up to ", "until "), now, back)


def _period(text: str, now: datetime, back: bool) -> Period:
    first_word, _, rest = text.partition(" ")
    if first_word == "due" and rest:
        return _period(rest, now, back)
    if first_word == "since":
        return _period(rest, now, back=True)[0], now.date()
    if first_word in ("by", "until", "till", "through"):
        return date.min, _period(rest, now, back)[1]
    if first_word == "before":
        first, last = _period(rest, now, back)
        if rest.startswith(("the end", "end")):
            return date.min, last
        return date.min, first - _DAY
    if first_word == "after":
        return _period(rest, now, back)[1] + _DAY, date.max

    scan = Scan(text, now, look="back" if back else "ahead")
    if period := PERIOD.read_all(scan):
        return period
    phrase = whole_phrase(scan)
    if phrase.repeats:
        raise DateError("it is a repeat")
    if phrase.days:
        return phrase.days.first, phrase.days.last
    day = resolve(scan, phrase).day
    return day, day


@PERIOD.form(f"{_OVER} next|coming|upcoming|following {{length}}")
def _next(scan: Scan, length: Length) -> Period:
    return scan.today, length.shift((scan.now + timedelta(seconds=length.seconds)).date())


@PERIOD.form("in|within {length}")
def _within(scan: Scan, length: Length) -> Period:
    if scan.look == "back":
        return _last(scan, length)
    return _next(scan, length)


@PERIOD.form(f"{_OVER} last|past|previous {{length}}")
def _last(scan: Scan, length: Length) -> Period:
    """The last 7 days are today and the six before it."""
    if length.seconds:
        return (scan.now - timedelta(length.days, length.seconds)).date(), scan.today
    return min(length.shift(scan.today, -1) + _DAY, scan.today), scan.today


@PERIOD.form(f"{_OVER} this? past {{unit}}", "in|within|over|during the last {unit}")
def _past_one(scan: Scan, unit: str) -> Period | None:
    length = amount(scan, 1, unit)
    return _last(scan, length) if length else None


@PERIOD.form("in|within|over|during the next {unit}")
def _next_one(scan: Scan, unit: str) -> Period | None:
    length = amount(scan, 1, unit)
    return _next(scan, length) if length else None


@PERIOD.form(f"{_OVER} next|coming few days")
def _few_days(scan: Scan) -> Period:
    return _next(scan, Length(days=3))


@PERIOD.form(f"{_OVER} rest|remainder of {{run}}")
def _rest(scan: Scan, run: Days) -> Period:
    return scan.today, run.last


@PERIOD.form("in|for|over|during? {run}")
def _whole(scan: Scan, run: Days) -> Period:
    return run.first, run.last


@PERIOD.form("in|for|during? {year}")
def _year(scan: Scan, year: int) -> Period:
    return date(year, 1, 1), date(year, 12, 31)


@PERIOD.form("from {days} on|onwards|onward")
def _onwards(scan: Scan, days: Days) -> Period:
    return days.first, date.max


@PERIOD.form(
    "between|for? {start:days} and {end:days}",
    "from? {start:days} to|until|till|through|thru|- {end:days}",
)
def _between(scan: Scan, start: Days, end: Days) -> Period:
    first, last = start.first, end.last
    if last < first and scan.look == "back" and start.weekday is not None:
        first -= timedelta(7)
    elif last < first and end.again:
        last = end.again
    if last < first:
        raise DateError("it ends before it begins")
    return first, last


@PERIOD.form("between|from? the? {day} and|to|- {end:days}")
def _within_month(scan: Scan, day: int, end: Days) -> Period | None:
    """As in "between 5 and 9 March"."""
    if day > end.last.day:
        return None
    return calendar_day(end.last.year, end.last.month, day), end.last


@PERIOD.form("between|from now and|to|until|till {end:days}")
def _from_now(scan: Scan, end: Days) -> Period:
    return scan.today, end.last
