"""iCalendar's moments, lengths of time and zones."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import cast

from assistant import clock
from assistant.formats.contentlines import Component, Property, parse
from assistant.formats.zones import zone_named

_LENGTH = re.compile(r"([+-]?)P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?")
# Clocks change yearly. The library would follow any other rule for ever.
_CLOCK_CHANGE = re.compile(
    r"(;(FREQ=YEARLY|(BYMONTH|BYDAY|BYMONTHDAY|INTERVAL|UNTIL|WKST)=[^;]+))+"
)
_FIRST_DESCRIBED = date(2020, 1, 1)  # the zones that we write leave out older history


class Times:
    """Reads one calendar's moments: in the zones that it names, and as its writer means them."""

    def __init__(self, now: datetime) -> None:
        self.now, self.local = now, now.tzinfo
        self.writer = ""  # the calendar's PRODID
        self.unknown_zones: set[str] = set()  # their times are read as floating
        self._described: dict[str, Component] = {}

    def learn(self, described: Component) -> None:
        self._described[described.text("TZID")] = described

    def moment(self, given: Property) -> datetime:
        """A date is its midnight, and neither that nor a floating time has a zone."""
        moment = datetime.fromisoformat(given.value.strip())
        if moment.tzinfo or not given.parameters or is_date(given):
            return moment
        name = given.parameter("TZID")
        if name:
            return moment.replace(tzinfo=self._zone(name))
        return moment

    def aware(self, moment: datetime) -> datetime:
        """A floating moment is on the user's clock."""
        if moment.tzinfo:
            return moment
        return moment.replace(tzinfo=self.local)

    def instant(self, given: Property | None) -> datetime | None:
        if not given:
            return None
        return clock.utc(self.aware(self.moment(given)))

    def _zone(self, name: str) -> tzinfo | None:
        zone = zone_named(name) or _by_other_name(name)
        if not zone and name in self._described:
            zone = described_zone(self._described[name])
        if not zone:
            self.unknown_zones.add(name)
        return zone


def is_date(given: Property) -> bool:
    return "T" not in given.value.upper()


def length(text: str) -> timedelta:
    found = _LENGTH.fullmatch(text.strip().upper())
    if not found:
        raise ValueError(f"Invalid length of time: {text!r}")
    weeks, days, hours, minutes, seconds = map(int, found.groups("0")[1:])
    size = timedelta(weeks=weeks, days=days, hours=hours, minutes=minutes, seconds=seconds)
    if found[1] == "-":
        return -size
    return size


def stamp(moment: datetime) -> str:
    """A moment in UTC."""
    return f"{wall_clock(moment.astimezone(UTC))}Z"


def wall_clock(moment: datetime) -> str:
    return f"{day_stamp(moment)}T{moment.hour:02}{moment.minute:02}{moment.second:02}"


def day_stamp(day: date) -> str:
    return f"{day.year:04}{day.month:02}{day.day:02}"


def described_zone(described: Component) -> tzinfo | None:
    """The zone that a VTIMEZONE describes. The library remembers it under its name, too."""
    for part in described.parts:
        for rule in part.all("RRULE"):
            if not _CLOCK_CHANGE.fullmatch(f";{rule.value.strip().strip(';').upper()}"):
                return None
    return _zone_from("\r\n".join(line.rstrip() for line in described.lines()))


@lru_cache(maxsize=64)
def description_of(name: str) -> Component:
    """The VTIMEZONE for a zone's name."""
    from icalendar import Timezone

    text = Timezone.from_tzid(name, first_date=_FIRST_DESCRIBED).to_ical().decode()
    return parse(f"BEGIN:VCALENDAR\n{text}END:VCALENDAR").parts[0]


@lru_cache(maxsize=64)
def _by_other_name(name: str) -> tzinfo | None:
    """The library knows Windows's names, and those with a program's prefix."""
    from icalendar.timezone import tzp

    with suppress(OSError, ValueError):  # raised for a region's name, such as "America"
        return tzp.timezone(name)
    return None


@lru_cache(maxsize=64)
def _zone_from(text: str) -> tzinfo | None:
    from icalendar import Timezone

    with suppress(ValueError, LookupError, AssertionError):
        return cast(tzinfo, cast(Timezone, Timezone.from_ical(text)).to_tz())
    return None
