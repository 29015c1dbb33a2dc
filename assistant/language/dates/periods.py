"""Runs of days to list tasks by: "this week", "in March", "since Monday", "next 3 days"."""

from datetime import date, datetime, timedelta

from assistant.language.dates.days import Days
from assistant.language.dates.grammar import DateError, Grammar, Scan
from assistant.language.dates.lengths import Length, amount
from assistant.language.dates.when import LONGEST_PHRASE, resolve, whole_phrase
from assistant.errors import UserError
from assistant.text import clip, one_line

Period = tuple[date, date]

PERIOD = Grammar[Period]("period")

_OVER = "in|within|for|over|during? the?"
_DAY = timedelta(1)


def read_period(text: str, now: datetime, *, back: bool = False) -> Period:
    """The first and last day of a period. `back` is for questions about what is past."""
    words = one_line(text)
    try:
        if len(words) > LONGEST_PHRASE:
            raise DateError("it is too long")
        return _period(words, now, back)
    except UserError as error:
        reason = str(error).rstrip(".")
    except (OverflowError, ValueError):
        reason = "that is outside the calendar"
    raise DateError(f'I can\'t read "{clip(words, 60)}" as a day or period: {reason}.')


def _period(text: str, now: datetime, back: bool) -> Period:
    first_word, _, rest = text.lower().partition(" ")
    if first_word == "due" and rest:
        return _period(rest, now, back)
    if first_word == "since":
        return _period(rest, now, back=True)[0], now.date()
    if first_word in ("by", "until", "till", "through") or text.lower().startswith("up to "):
        return date.min, _period(rest.removeprefix("to "), now, back)[1]
    if first_word == "before":
        first, last = _period(rest, now, back)
        return date.min, last if rest.startswith(("the end", "end")) else first - _DAY
    if first_word == "after":
        return _period(rest, now, back)[1] + _DAY, date.max

    scan = Scan(text, now, look="back" if back else "ahead")
    if period := PERIOD.read_all(scan):
        return period
    phrase = whole_phrase(scan)
    if phrase.repeat:
        raise DateError("it is a repeat")
    if phrase.days:
        return phrase.days.first, phrase.days.last
    day = resolve(scan, phrase).day
    return day, day


@PERIOD.form(f"{_OVER} next|coming|upcoming|following {{length}}", "in|within {length}")
def _next(scan: Scan, length: Length) -> Period:
    if scan.look == "back" and scan.word(1)[:1].isdecimal() and scan.word(0) in ("in", "within"):
        return _last(scan, length)
    return scan.today, (
        scan.now + timedelta(seconds=length.seconds)
    ).date() if length.seconds else length.shift(scan.today)


@PERIOD.form(f"{_OVER} last|past|previous {{length}}")
def _last(scan: Scan, length: Length) -> Period:
    """The last 7 days are today and the six before it."""
    if length.seconds:
        return (scan.now - timedelta(length.days, length.seconds)).date(), scan.today
    return min(length.shift(scan.today, -1) + _DAY, scan.today), scan.today


@PERIOD.form(f"{_OVER} this? past {{unit}}", "in|within|over|during the last {unit}")
def _past_one(scan: Scan, unit: str) -> Period | None:
    length = amount(scan, 1, unit)
    return length and _last(scan, length)


@PERIOD.form("in|within|over|during the next {unit}")
def _next_one(scan: Scan, unit: str) -> Period | None:
    length = amount(scan, 1, unit)
    return length and _next(scan, length)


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
    "between|for? {start:days} and|or {end:days}",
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


@PERIOD.form("between|from now and|to|until|till {end:days}")
def _from_now(scan: Scan, end: Days) -> Period:
    return scan.today, end.last
