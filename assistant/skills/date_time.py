"""The date and time, here or elsewhere, and the days between dates."""

import re
from datetime import datetime, time, tzinfo
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from assistant.errors import UserError
from assistant.language import slots
from assistant.language.dates import read_when
from assistant.language.dates.clocks import ZONE
from assistant.language.dates.grammar import Scan, reading
from assistant.skills.places import find_place, place_name
from assistant.skills.question_openings import ASK, TELL_ME
from assistant.text import clip, plural, unquote
from assistant.toolkit import Context, Errand, Filling, Text, tool

_DATE = "%A %-d %B %Y"
_DATE_AND_TIME = f"{_DATE}, %H:%M %Z"
_NAMED_FORMATS = {
    "iso": "%Y-%m-%dT%H:%M:%S%:z",
    "iso8601": "%Y-%m-%dT%H:%M:%S%:z",
    "rfc3339": "%Y-%m-%dT%H:%M:%S%:z",
    "rfc2822": "%a, %d %b %Y %H:%M:%S %z",
    "unix": "%s",
    "epoch": "%s",
    "12hour": "%-I:%M %p",
    "24hour": "%H:%M",
    "military": "%H:%M",
    "us": "%m/%d/%Y",
    "american": "%m/%d/%Y",
    "uk": "%d/%m/%Y",
    "european": "%d/%m/%Y",
    "week": "Week %-V of %G",
}
_FIELDS = {
    **{"yyyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "mm": "%m", "m": "%-m"},
    **{"dddd": "%A", "ddd": "%a", "dd": "%d", "d": "%-d", "hh": "%H", "h": "%-H", "ss": "%S"},
}
_PORTABLE = "aAbBcdfFGHIjmMpRSTuUVwWxXyYzZ%"  # the codes that every system's strftime has

_WHAT = f"{TELL_ME} (what|which)"
_NOW = "[right now|now|currently|exactly|at the moment]"
_WHICH = "(time [of day]|date|day|year|month|date and time|day and date|day of the (week|month))"
_THE_TIME = f"[the|todays] [current|exact|local] ({_WHICH}|time and date)"
_HOW = "[(in|as) <format>]"


def _format(text: str, context: Context) -> str | None:
    name = unquote(text.rstrip(".?!"))
    if _strftime_pattern(name):
        return name
    return None


def _zone_name(text: str, context: Context) -> str | None:
    if _format(text, context):
        return None
    return place_name(text, context)


def _day(text: str, context: Context) -> Filling:
    """Words that name a day: "at 5" names only a time."""
    words = slots.when(text, context)
    only_a_time = isinstance(words, str) and not read_when(words, context.now).names_day
    if only_a_time:
        return None
    return words


def _looking_up(now: datetime, place: str | None = None) -> Errand | None:
    """A city that no zone is named after goes to the geocoder."""
    if place is None or _known_zone(place, now):
        return None
    return Errand(action=f'look up "{clip(place, 200)}"', words=place)


@tool(
    f"{_WHAT} {_WHICH} (is it|it is) {_NOW} [in <place>] {_NOW} {_HOW}",
    f"{ASK} {_THE_TIME} {_NOW} [in <place>] {_NOW} {_HOW}",
    f"{_WHAT} {_THE_TIME} is {_NOW} [today] [in <place>]",
    f"{_THE_TIME} {_NOW} [in <place>] {_HOW}",
    f"in <place> (what time is it|(whats|what is) the [current] time) {_NOW}",
    "(do you have|have you got) the (time|date)",
    "(whats|what is) today",
    f"{_WHAT} (day|date) today is",
    f"{_WHAT} {_WHICH} (is [it]|it is|will it be|it will be|was [it]) <day> [in <place>] {_HOW}",
    f"{_WHAT} {_WHICH} (does|will) <day> (fall on|be)",
    f"{_WHAT} (will|would) (the (date|day) be|be the (date|day)) <day>",
    f"{_WHAT} the date (is|will be) <day>",
    f"{ASK} the (date|day|time) [for|of] <day> {_HOW}",
    f"[{ASK}] tomorrows date -> day=tomorrow",
    f"[{ASK}] yesterdays date -> day=yesterday",
    "<day> (what|which) ((date|day) (is it|will it be)|will (the date be|be the date))",
    f"({_WHAT} week [number] is it|{ASK} the [current] week number) -> format=week",
    f"[{ASK}] [the] [current] (unix|epoch) (time|timestamp) -> format=unix",
    examples=("what day is it today?", "what time is it in Tokyo?"),
    readers={"place": _zone_name, "format": _format, "day": _day},
    cues=r"what (time|day|date) (is|will) it|what day|(s|is|be) the (time|date)\b|today.?s date"
    r"|time ?(zone|stamp)|current (time|date)|time in\b",
    errand=_looking_up,
)
def get_datetime(
    now: datetime,
    place: Annotated[str | None, "city or zone"] = None,
    day: str | None = None,
    format: Annotated[str | None, "strftime"] = None,
) -> Text:
    """The date and time now, or the date of a day."""
    zone, label = now.tzinfo, ""
    if place:
        zone, label = _zone(place, now)
    moment, pattern = now.astimezone(zone), _DATE_AND_TIME
    if day:
        when = read_when(day, moment)
        clock = moment.time()
        if when.time:
            clock = time.fromisoformat(when.time)
        elif when.day != moment.date():
            pattern = _DATE
        moment = when.instant or datetime.combine(when.day, clock, zone)
    if format:
        pattern = _known_pattern(format)
    written = _written(moment.astimezone(zone), pattern)
    # The geocoder's label is not our own words, so the model gets the zone's name.
    digest = f"{written} ({zone})"
    if label in written:
        return Text(written, digest)
    return Text(f"{written} in {label}", digest)


@tool(
    f"{TELL_ME} how (many (days|weeks|sleeps)|long) [is it|are there|are left|left|to go] "
    "(until|till|til|to|before) <until:day>",
    "how (many (days|weeks)|long) [is it|has it been|have passed|ago was] [since] <since:day>",
    "how many (days|weeks) [are there|is it] (between|from) <since:day> (and|to|until) <until:day>",
    "(days|countdown) (until|till|to) <until:day>",
    examples=("how many days until 3 March?",),
    readers={"day": _day},
    cues="how many (days|weeks)|how long (until|till|since)|countdown",
)
def count_days(now: datetime, until: str | None = None, since: str | None = None) -> Text:
    """Count the days between two dates; each is today if left out."""
    first = last = now.date()
    if since and until:
        first = read_when(since, now, look="ahead").day
    elif since:
        first = read_when(since, now, look="back").day
    if until:
        last = read_when(until, now).day
        if last < first:  # "from 20 December to 6 January"
            last = read_when(until, datetime.combine(first, time(), now.tzinfo)).day
    count = _days_and_weeks(abs((last - first).days))
    early, late = (_written(datetime.combine(day, time()), _DATE) for day in sorted((first, last)))
    if since and until:
        return Text(f"{count} from {early} to {late}.")
    if min(first, last) < now.date():
        return Text(f"{count} since {early}.")
    return Text(f"{count} until {late}.")


def _days_and_weeks(days: int) -> str:
    weeks, rest = divmod(days, 7)
    if not weeks:
        return plural(days, "day")
    if not rest:
        return f"{plural(days, 'day')} ({plural(weeks, 'week')})"
    return f"{plural(days, 'day')} ({plural(weeks, 'week')} and {plural(rest, 'day')})"


def _zone(place: str, now: datetime) -> tuple[tzinfo, str]:
    """A zone and what to call it. Only a place that no zone is named after needs the network."""
    if known := _known_zone(place, now):
        return known, str(known)
    name = _bare(place)
    found = find_place(name)
    try:
        return ZoneInfo(found.timezone), f"{found.label} ({found.timezone})"
    except (KeyError, ValueError, OSError):
        raise UserError(f'"{clip(name, 60)}" has no one time zone. Name a city in it.') from None


def _known_zone(place: str, now: datetime) -> tzinfo | None:
    name = _bare(place)
    for words in (name, f"{name} time"):
        with reading(words, "a time zone"):
            if zone := ZONE.read_all(Scan(words, now)):
                return zone
    ending = f"/{name.lower().replace(' ', '_')}"
    keys = (key for key in sorted(available_timezones()) if f"/{key.lower()}".endswith(ending))
    return next(map(ZoneInfo, keys), None)


def _bare(place: str) -> str:
    return re.sub(r"(?i)^the |( (standard|daylight))?( time)?( ?zone)?$", "", place.strip()[:100])


def _known_pattern(format: str) -> str:
    if pattern := _strftime_pattern(format):
        return pattern
    raise UserError(
        f'I don\'t know the format "{clip(format, 40)}". Try ISO, 12-hour or DD/MM/YYYY.'
    )


def _strftime_pattern(format: str) -> str | None:
    """From a format's name, a pattern like DD/MM/YYYY, or strftime's own codes."""
    if len(format) > 100:
        return None
    if "%" in format:
        return format
    name = re.sub(r"(?i)^(the |an? )?(format )?| (format|time|timestamp|clock|style)$", "", format)
    if named := _NAMED_FORMATS.get(re.sub(r"[ -]|(?<=hour)s", "", name.lower())):
        return named
    letters = re.findall(r"y+|m+|d+|h+|s+|.", name.lower().replace("am/pm", "a"))
    if "a" in letters:  # a 12-hour clock
        fields = _FIELDS | {"a": "%p", "hh": "%I", "h": "%-I"}
    else:
        fields = _FIELDS | {"t": "T"}
    if any(part.isalnum() and part not in fields for part in letters) or len(letters) < 3:
        return None
    pattern = "".join(fields.get(part, part) for part in letters)
    return re.sub(r"(?<=[HI])(\W?)%m|%m(?=:%S)", r"\1%M", pattern)  # minutes, beside an hour


def _written(moment: datetime, pattern: str) -> str:
    """strftime, with the same codes on every system."""

    def field(code: re.Match[str]) -> str:
        flag, letter = code.groups()
        if letter == "s":
            return str(int(moment.timestamp()))
        if not letter or letter not in _PORTABLE:
            raise UserError(f'"{code[0]}" is no date format code. Try %Y-%m-%d %H:%M.')
        text = moment.strftime(f"%{letter}")
        if (flag, letter) == (":", "z"):
            return f"{text[:3]}:{text[3:]}"
        if flag == "-":
            return text.lstrip("0") or "0"
        return text

    return re.sub(r"%([-:]?)(.?)", field, pattern)
