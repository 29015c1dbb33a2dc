"""Events, and a day of them in words, with its clashes and free time."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import islice, pairwise

from msgspec import Struct

from assistant.errors import UserError
from assistant.tasks.time_words import hours_words, time_words
from assistant.text import clip, one_line
from config import settings

SHORTEST_GAP = timedelta(minutes=30)
ASSUMED_LENGTH = timedelta(hours=1)  # of an event with no end, when free time is worked out
TITLE_LENGTH = 56


class Event(Struct, frozen=True, order=True):
    """One occurrence, on the user's clock. A day-long one runs from midnight to midnight."""

    start: datetime
    end: datetime
    title: str
    place: str = ""
    all_day: bool = False
    busy: bool = True

    def is_on(self, day: date) -> bool:
        last_moment = max(self.start, self.end - timedelta(seconds=1))
        return self.start.date() <= day <= last_moment.date()


class Window(Struct, frozen=True):
    """The days that are asked about."""

    first: date
    last: date
    now: datetime

    def touches(self, start: date, end: date) -> bool:
        return start <= self.last and end >= self.first


class Agenda(Struct, frozen=True):
    """What one calendar has in a window."""

    events: list[Event]
    left_out: int = 0  # entries that could not be read


def event(
    start: date, end: date, title: str, zone: tzinfo | None, place: str = "", busy: bool = True
) -> Event:
    """An event from days or moments. A moment without a zone is on the user's clock."""

    def local(value: date) -> datetime:
        if not isinstance(value, datetime):
            return datetime.combine(value, time(), zone)
        if value.tzinfo:
            return value.astimezone(zone)
        return value.replace(tzinfo=zone)

    all_day = not isinstance(start, datetime)
    title, place = clip(one_line(title), 120) or "(no title)", clip(one_line(place), 40)
    return Event(local(start), local(end), title, place, all_day, busy and not all_day)


def on_day(events: Iterable[Event], day: date) -> list[Event]:
    """In order, and once each: an invitation is often in two calendars."""
    once = {(e.start.timestamp(), e.end.timestamp(), e.title): e for e in events if e.is_on(day)}
    return sorted(once.values(), key=lambda e: (not e.all_day, e))


def line(event: Event, day: date, *, brief: bool = False) -> str:
    title = event.title
    if brief:
        title = clip(title, TITLE_LENGTH)
    elif event.place:
        title += f" ({event.place})"
    return f"{hours(event, day)} {title}"


def clashes(events: Sequence[Event], limit: int) -> list[str]:
    """The first few overlaps among a day's events."""
    return [
        f"Clash at {time_words(later.start)}: {clip(earlier.title, 24)} and {clip(later.title, 24)}"
        for earlier, later in islice(_overlaps(events), limit)
    ]


def free_time(events: Sequence[Event], day: date, now: datetime) -> list[str]:
    """A line with the gaps in what is left of the working day, if it has busy events."""
    busy = [(each.start, end_of(each)) for each in events if each.busy]
    if not busy:
        return []
    working = _working_hours(day, now.tzinfo)
    start, close = max(working[0][0], now.replace(second=0, microsecond=0)), working[-1][1]
    if start >= close:
        return []
    breaks = [(earlier[1], later[0]) for earlier, later in pairwise(working)]
    gaps = []
    for begins, ends in [*sorted(busy + breaks), (close, close)]:
        if min(begins, close) - start >= SHORTEST_GAP:
            gaps.append(hours_words(start, min(begins, close)))
        start = max(start, ends)
    if not gaps:
        return [f"No free time before {time_words(close)}"]
    return [f"Free: {', '.join(gaps)}"]


def busy_minutes(events: Sequence[Event], day: date) -> Iterator[int]:
    """The minutes of the day that each event takes. An overlap counts for the earlier one."""
    if not events:
        return
    reached = datetime.combine(day, time(), events[0].start.tzinfo)
    midnight = reached + timedelta(1)
    for each in events:
        start, end = max(each.start, reached), min(each.end, midnight)
        if each.busy and end > start:
            reached = end
            yield (end - start) // timedelta(minutes=1)
        else:
            yield 0


def _working_hours(day: date, zone: tzinfo | None) -> list[tuple[datetime, datetime]]:
    """A day off has those of a usual day."""
    from assistant.planning.hours import GENERAL, Hours, parse_hours, usual_day

    try:
        week = parse_hours(settings().hours).weeks[GENERAL]
    except UserError:  # plans and doctor say what is wrong with the setting
        week = Hours().weeks[GENERAL]
    midnight = datetime.combine(day, time(), zone)
    return [
        (midnight + timedelta(minutes=start), midnight + timedelta(minutes=end))
        for start, end in week[day.weekday()] or usual_day(week)
    ]


def end_of(event: Event) -> datetime:
    if event.end > event.start:
        return event.end
    return event.start + ASSUMED_LENGTH


def _overlaps(events: Sequence[Event]) -> Iterator[tuple[Event, Event]]:
    longest = None  # of those that have begun, the one that ends last
    for current in (e for e in events if e.busy):
        if longest and (current.start < longest.end or current.start == longest.start):
            yield longest, current
        if longest is None or current.end >= longest.end:
            longest = current


def hours(event: Event, day: date) -> str:
    began_before = event.start.date() < day
    if event.all_day or (began_before and event.end.date() > day):
        return "All day:"
    if began_before:
        return f"Until {time_words(event.end)}"
    if event.end <= event.start:
        return time_words(event.start)
    if event.is_on(day + timedelta(1)):
        return f"{time_words(event.start)}–{event.end:%a} {time_words(event.end)}"
    return hours_words(event.start, event.end)
