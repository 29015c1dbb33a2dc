"""The events of an iCalendar file.

The libraries take a millisecond an event and follow any rule for ever. So they are given only the
events near the window, and each rule is checked and wound forward before it is followed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

import icalendar
import recurring_ical_events

from assistant.formats.contentlines import Component, Property, entries
from assistant.formats.ical_times import described_zone, length
from assistant.skills.calendar.events import Event, Window, event
from assistant.skills.calendar.rules import check_rule, wind_forward

_MARGIN = timedelta(days=2)  # more than any two zones differ by
_LONGEST_MOVED = timedelta(days=31)
_UNTIL = re.compile(r"UNTIL=(\d{8})", re.IGNORECASE)
_ZONE_NAME = re.compile(r"[\w/+-]+")


def read(text: str, window: Window) -> Iterator[Event | None]:
    """The events in and around the window, and None for each that can't be read."""
    wide = Window(window.first - _MARGIN, window.last + _MARGIN, window.now)
    series = defaultdict(list)
    default_zone = ""
    for entry, calendar in entries(text):
        if entry.name == "VTIMEZONE":
            _learn_zone(entry)
        elif entry.name == "VEVENT" and _may_touch(entry, wide):
            # Cancelled and not dropped, since one occurrence must still replace the series' own.
            if _is_declined(entry, calendar.text("X-WR-CALNAME")):
                entry.put("STATUS", Property("CANCELLED"))
            series[entry.text("UID") or entry.line].append(entry)
            default_zone = calendar.text("X-WR-TIMEZONE")
    for parts in series.values():
        try:
            yield from _occurrences(_calendar(parts, default_zone), wide)
        except Exception:  # the libraries raise errors of many kinds on a damaged entry
            yield None


def _is_declined(entry: Component, owner: str) -> bool:
    """Google names a person's calendar by their address, which is all that tells whose it is."""
    return any(
        attendee.parameter("PARTSTAT").upper() == "DECLINED"
        and attendee.value.strip().casefold() == f"mailto:{owner.casefold()}"
        for attendee in entry.all("ATTENDEE")
    )


def _calendar(parts: list[Component], default_zone: str = "") -> icalendar.Calendar:
    calendar = Component("VCALENDAR", parts=parts)
    if _ZONE_NAME.fullmatch(default_zone):
        calendar.put("X-WR-TIMEZONE", Property(default_zone))
    return icalendar.Calendar.from_ical("\n".join(map(str.rstrip, calendar.lines())))


def _learn_zone(described: Component) -> None:
    """The library remembers each zone that it parses. It knows the usual names without this."""
    if described_zone(described):
        _calendar([described])


def _may_touch(entry: Component, window: Window) -> bool:
    try:
        start = _day(entry.text("DTSTART"))
        end = _last_day(entry, start)
        replaced = entry.first("RECURRENCE-ID")
        moved_from = None
        if replaced:
            moved_from = _day(replaced.value)
    except (ValueError, OverflowError):
        return True  # for the library to judge
    if window.touches(start, end) or "RDATE" in entry.properties:
        return True
    if not (replaced and moved_from):
        return False
    # An occurrence that was moved away must still take its original out of the window.
    moves_later_ones = bool(replaced.parameter("RANGE"))
    return moves_later_ones or window.touches(moved_from, moved_from + _LONGEST_MOVED)


def _last_day(entry: Component, start: date) -> date:
    lasts = timedelta()
    if "DTEND" in entry.properties:
        lasts = max(lasts, _day(entry.text("DTEND")) - start)
    elif "DURATION" in entry.properties:
        lasts = max(lasts, length(entry.text("DURATION")))
    if "RRULE" not in entry.properties:
        return start + lasts
    until = _UNTIL.search(entry.text("RRULE"))
    if until:
        return _day(until[1]) + lasts
    return date.max


def _day(stamp: str) -> date:
    return date.fromisoformat(stamp.strip()[:8])


def _occurrences(calendar: icalendar.Calendar, window: Window) -> Iterator[Event]:
    # A change to "this and all later" occurrences shifts the search by as much as it moves them.
    shifts = [entry for entry in calendar.events if _shifts_later_ones(entry)]
    for entry in calendar.events:
        if "RRULE" in entry:
            _end_on_local_day(entry)
            if not shifts:
                wind_forward(entry, window.first)
            first = date.fromordinal(entry.start.toordinal())
            check_rule(_rule(entry), first, _reach([entry, *shifts], window))
    for found in recurring_ical_events.of(calendar).between(window.first, window.last):
        status = _word(found, "STATUS")
        if status == "CANCELLED":
            continue
        title, place = str(found.get("SUMMARY", "")), str(found.get("LOCATION", ""))
        if status == "TENTATIVE":
            title += " (tentative)"
        yield event(found.start, found.end, title, window.now.tzinfo, place, _is_busy(found))


def _is_busy(entry: Any) -> bool:
    shown_as = _word(entry, "X-MICROSOFT-CDO-BUSYSTATUS")
    return _word(entry, "TRANSP") != "TRANSPARENT" and shown_as != "FREE"


def _word(entry: Any, name: str) -> str:
    return str(entry.get(name, "")).upper()


def _end_on_local_day(entry: Any) -> None:
    """Outlook ends an all-day series at the local midnight that begins its last day, in UTC.

    East of Greenwich that is on the day before, and the library would drop the last occurrence.
    """
    until = entry["RRULE"].get("UNTIL", [None])[0]
    all_day = not isinstance(entry.start, datetime)
    if not (all_day and isinstance(until, datetime)):
        return
    if until.tzinfo and until.minute % 15 == 0:  # it can be some zone's midnight
        entry["RRULE"]["UNTIL"] = [(until + timedelta(hours=13)).date()]


def _rule(entry: Any) -> str:
    return str(entry["RRULE"].to_ical(), "ascii")


def _shifts_later_ones(entry: Any) -> bool:
    return "RECURRENCE-ID" in entry and "RANGE" in entry["RECURRENCE-ID"].params


def _reach(parts: list[Any], window: Window) -> int:
    """How many days a series must be followed for."""
    moved = [entry["RECURRENCE-ID"].dt for entry in parts if "RECURRENCE-ID" in entry]
    bounds = [bound for entry in parts for bound in (entry.start, entry.end)]
    days = [day.toordinal() for day in (*moved, *bounds, window.first, window.last)]
    return int(max(days) - min(days))
