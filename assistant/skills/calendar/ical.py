"""The events of an iCalendar file.

The libraries take a millisecond an event and follow any rule for ever. So events far from the
window are set aside as text, and each rule is checked and wound forward before it is followed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

import icalendar
import recurring_ical_events

from assistant.errors import UserError
from assistant.skills.calendar.events import Event, Window, event
from assistant.skills.calendar.rules import check_rule, wind_forward

_MARGIN = timedelta(days=2)  # more than any two zones differ by
_DATES = re.compile(r"\n(DTSTART|DTEND|RECURRENCE-ID)\b[^\n]*:(\d{8})", re.I)
_UNTIL = re.compile(r"\nRRULE\b[^\n]*UNTIL=(\d{8})", re.I)
_OPEN_ENDED = re.compile(r"\n(RDATE|DURATION\b[^\n]*\d[DW]|RECURRENCE-ID[^\n]*RANGE)", re.I)
_RULE = re.compile(r"\nRRULE\b[^:\n]*:([^\n]*)", re.I)
_UID = re.compile(r"\nUID\b[^\n]*", re.I)


def read(text: str, window: Window) -> Iterator[Event | None]:
    """The events in and around the window, and None for each that can't be read."""
    text = re.sub(r"\n[ \t]", "", re.sub(r"\r+\n?", "\n", text))
    text = re.sub(r" (?<!  ) *\n", "\n", text)  # the library takes "VEVENT " for something else
    if not re.search(r"(?i)\nEND:VCALENDAR", text):
        raise UserError("it is cut off. Export it again.")
    wide = Window(window.first - _MARGIN, window.last + _MARGIN, window.now)
    for block in _blocks(text, "VTIMEZONE"):
        _learn_zone(block)
    series = defaultdict(list)
    for number, block in enumerate(_blocks(text, "VEVENT")):
        if _may_touch(block, wide):
            series[uid[0] if (uid := _UID.search(block)) else str(number)].append(block)
    default_zone = re.search(r"(?i)\nX-WR-TIMEZONE:[\w/+-]+", text)
    for blocks in series.values():
        try:
            yield from _occurrences(default_zone[0] if default_zone else "", blocks, wide)
        except Exception:  # the libraries raise errors of many kinds on a damaged entry
            yield None


def _blocks(text: str, name: str) -> Iterator[str]:
    for piece in re.split(rf"(?i)\nBEGIN:{name}\b", text)[1:]:
        body = re.split(rf"(?i)\nEND:{name}\b", piece, maxsplit=1)[0]
        yield f"\nBEGIN:{name}{body}\nEND:{name}"


def _calendar(body: str) -> icalendar.Calendar:
    return icalendar.Calendar.from_ical(f"BEGIN:VCALENDAR{body}\nEND:VCALENDAR\n")


def _learn_zone(block: str) -> None:
    """The library remembers each zone that it parses. It knows the usual names without this."""
    try:
        for rule in _RULE.findall(block):
            if rule.count("FREQ=") != 1 or "FREQ=YEARLY" not in rule or len(rule) > 100:
                return  # no clock changes like that
            check_rule(rule, date(2000, 1, 1))
        _calendar(block)
    except (UserError, ValueError):
        return


def _may_touch(block: str, window: Window) -> bool:
    try:
        days = {name.upper(): date.fromisoformat(day) for name, day in _DATES.findall(block)}
        start = days["DTSTART"]
        end = max(start, days.get("DTEND", start))
        if _RULE.search(block):
            until = _UNTIL.search(block)
            end = date.fromisoformat(until[1]) + (end - start) if until else date.max
    except (KeyError, ValueError, OverflowError):
        return True  # for the library to judge
    # An occurrence that was moved away must still take its original out of the window.
    moved_from = days.get("RECURRENCE-ID")
    may_have_lasted = moved_from and window.touches(moved_from, moved_from + timedelta(31))
    return bool(window.touches(start, end) or may_have_lasted or _OPEN_ENDED.search(block))


def _occurrences(header: str, blocks: list[str], window: Window) -> Iterator[Event]:
    calendar = _calendar(header + "".join(blocks))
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
        status = str(found.get("STATUS", "")).upper()
        if status != "CANCELLED":
            title = str(found.get("SUMMARY", "")) + (" (tentative)" * (status == "TENTATIVE"))
            busy = str(found.get("TRANSP", "")).upper() != "TRANSPARENT"
            place = str(found.get("LOCATION", ""))
            yield event(found.start, found.end, title, window.now.tzinfo, place, busy)


def _end_on_local_day(entry: Any) -> None:
    """Outlook ends an all-day series at the local midnight that begins its last day, in UTC.

    East of Greenwich that is on the day before, and the library would drop the last occurrence.
    """
    until = entry["RRULE"].get("UNTIL", [None])[0]
    all_day = not isinstance(entry.start, datetime)
    if all_day and isinstance(until, datetime) and until.tzinfo and until.minute % 15 == 0:
        entry["RRULE"]["UNTIL"] = [(until + timedelta(hours=13)).date()]


def _rule(entry: Any) -> str:
    return str(entry["RRULE"].to_ical(), "ascii")


def _shifts_later_ones(entry: Any) -> bool:
    return "RECURRENCE-ID" in entry and "RANGE" in entry["RECURRENCE-ID"].params


def _reach(entries: list[Any], window: Window) -> int:
    """How many days a series must be followed for."""
    moved = [entry["RECURRENCE-ID"].dt for entry in entries if "RECURRENCE-ID" in entry]
    bounds = [bound for entry in entries for bound in (entry.start, entry.end)]
    days = [day.toordinal() for day in (*moved, *bounds, window.first, window.last)]
    return int(max(days) - min(days))
