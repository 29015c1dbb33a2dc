"""A calendar kept as plain text, one event a line: "2027-01-12 09:00-10:30 Dentist"."""

import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import takewhile

from msgspec import Struct

from assistant.errors import UserError
from assistant.language.blocks import without_bullet
from assistant.language.dates import DateError, When, find_dates, read_when
from assistant.skills.calendar.events import Event, Window, event
from assistant.skills.calendar.rules import check_rule
from assistant.text import one_line, unquote

MAX_LINE = 400
MAX_OCCURRENCES = 500
LONGEST_EVENT = 180  # days

_TIME = r"\d{1,2}(?:[:.]\d\d){0,2}(?: ?[ap]\.?m\b\.?)?"
_CLOCK = re.compile(r"\d:\d\d|\d ?[ap]\.?m\b", re.I)
_TO = r" ?(?:[-–—]|(?:to|until)\b) ?"
_HOURS = re.compile(rf"(?<![\w:./-])({_TIME}){_TO}({_TIME})(?![\w/-]|[:.]\d)", re.I)
_BETWEEN_FIELDS = re.compile(r"(?<=\d)(T(?=\d\d:)|: |,(?!\d{3}\b))| ?[|;] ?")
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]{0,3}day)?"
# "**12 Jan**" or "[09:00]" at the start, and the "(Tue)" after a date.
_MARKED = re.compile(rf"^[*_\[(]+([^*_\])]*\d[^*_\])]*)[*_\])]+|(?<=\d) \({_WEEKDAY}\)", re.I)
# A full date, and then more than its weekday.
_DATED = re.compile(
    rf"(?:(\d{{4}})-\d\d-\d\d|(?:\d\d?\W\w+|\w+ \d\d?,?)\W(\d{{4}}))\W+(?!{_WEEKDAY}$)\w", re.I
)
_SEPARATORS = " -–—:,;|"


class _Line(Struct, frozen=True):
    start: str  # date words
    end: str  # a time, a day or nothing
    title: str
    after_figures: bool  # which may be a date that was not understood


def read(text: str, window: Window) -> Iterator[Event | None]:
    """The events in and around the window, and None for each line that can't be read."""
    # Dates without a year are the next to come, counted from today's first minute.
    today = datetime.combine(min(window.now.date(), window.first), time(), window.now.tzinfo)
    heading: str | None = str(window.now.date())  # the day of the lines that have only a time
    for raw in text.splitlines():
        tidy, is_note = _tidied(raw), raw.lstrip().startswith("#")
        if not tidy or _is_long_past(tidy, window):
            continue
        try:
            line = _split(tidy, today)
            when = read_when(line.start, today)
            if not (line.title or when.time):
                heading = line.start
            elif not is_note:
                yield from _occurrences(_dated(when, line, heading, today), line, window)
        except (UserError, ValueError, OverflowError) as error:
            if isinstance(error, DateError) and not _CLOCK.search(tidy):
                heading = None  # or the lines under a faulty heading would get another day
            if not is_note:
                yield None


def _tidied(raw: str) -> str:
    line = one_line(without_bullet(raw[:MAX_LINE].lstrip("# \t")))
    return _BETWEEN_FIELDS.sub(" ", _MARKED.sub(r"\1", line).strip(_SEPARATORS))


def _dated(when: When, line: _Line, heading: str | None, today: datetime) -> When:
    if when.names_day or when.repeat:
        return when
    if heading is None or line.after_figures:
        raise UserError("Its day can't be read.")
    return read_when(f"{heading} {line.start}", today)


def _is_long_past(line: str, window: Window) -> bool:
    """Spares the date reader the years of old lines that such a file collects."""
    dated = _DATED.match(line)
    if not dated or re.search(r"(?i)every|daily|weekly|monthly|yearly", line):
        return False
    return int(dated[1] or dated[2]) < (window.first - timedelta(LONGEST_EVENT)).year


def _split(line: str, today: datetime) -> _Line:
    end = ""
    line = re.sub(r"(?<=\d:\d\d) (?=\d\d?:\d\d)", "-", line, count=1)  # columns for start and end
    if (hours := _HOURS.search(line)) and not hours[2].isdecimal():
        start, end = hours.groups()
        if not end[-1].isdecimal():  # the date reader tells which half the 9 of "9-11am" is in
            start = read_when(f"{start} to {end}", today).time
        line = f"{line[: hours.start()]}{start}{line[hours.end() :]}"
    before, start, rest = _first_date(line, today)
    if not start:
        raise UserError("It has no date.")
    between, following, after = _first_date(re.sub(rf"^{_TO}(?=\w)", " - ", rest), today)
    if following and not read_when(start, today).time:
        if not read_when(following, today).names_day:  # "12 Jan: Dentist at 9"
            start, rest = f"{start} {following}", between + after
        elif re.fullmatch(_TO, between):  # "12 Jan to 15 Jan"
            end, rest = following, after
    title = unquote(one_line(f"{before} {rest}").strip(_SEPARATORS))
    return _Line(start, end, title, any(map(str.isdecimal, before)))


def _first_date(text: str, today: datetime) -> tuple[str, str, str]:
    """What comes before the first date phrase, the phrase, and what follows."""
    start, end = next(iter(find_dates(text, today)), (0, 0))
    # In "12 Jan Morning run", the part of the day belongs to the title.
    part = re.search(r"( [A-Z][a-z]+day)? (Morning|Afternoon|Evening|Night)$", text[start:end])
    if part and text[end + 1 : end + 2].isalpha():
        end = start + part.start()
    return text[:start], text[start:end], text[end:]


def _occurrences(when: When, line: _Line, window: Window) -> Iterator[Event]:
    zone = window.now.tzinfo
    first = datetime.combine(when.day, time.fromisoformat(when.time or "00:00"))
    end = when
    if line.end:
        end = read_when(line.end, first.replace(tzinfo=zone))
    for start in _starts(first, when.repeat, window):
        if when.time:
            until = datetime.combine(start, time.fromisoformat(end.time or when.time))
            yield event(start, start + (until - start) % timedelta(1), line.title, zone)
        else:
            days = end.day - when.day + timedelta(1)
            yield event(start.date(), start.date() + days, line.title, zone)


def _starts(first: datetime, rule: str | None, window: Window) -> Iterator[datetime]:
    if rule is None:
        return iter([first])
    from dateutil.rrule import rrulestr

    check_rule(rule, first.date())
    eve = datetime.combine(window.first - timedelta(1), time())
    starts = rrulestr(rule, dtstart=first, ignoretz=True).xafter(eve, MAX_OCCURRENCES, inc=True)
    return takewhile(lambda start: start.date() <= window.last, starts)
