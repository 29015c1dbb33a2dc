"""What is on the user's calendars."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import partial
from typing import Annotated

from assistant.deadlines import side_by_side
from assistant.errors import UserError
from assistant.language.dates import read_period
from assistant.skills.fetching import DEADLINE
from assistant.skills.question_openings import ASK, TELL_ME
from assistant.skills.quoting import quoted
from assistant.tasks.wording import day_words
from assistant.text import plural
from assistant.toolkit import Text, tool

MAX_DAYS = 92
OPEN_ENDED_DAYS = 14  # for "after Friday"
MAX_LINES = 80

_CALENDAR = "(my|the|our) (calendar|calendars|calender|calander|diary|schedule)"
_EVENTS = "(events|meetings|appointments)"
_BOOKED = "[scheduled|planned|booked|happening|coming up|going on|showing|currently|there]"
_ON_IT = f"{_BOOKED} (on|in) {_CALENDAR}"
_I_HAVE = "(do i have|have i got|i have)"
_DAY = "[[for] <day:period>]"


@tool(
    f"{TELL_ME} (whats|what is|what {_I_HAVE}) {_ON_IT} {_DAY}",
    f"{TELL_ME} (whats|what is|what {_I_HAVE}) {_BOOKED} <day:period> (on|in) {_CALENDAR}",
    f"[{ASK}|pull up] ({_CALENDAR}|[a] calendar) [events] {_DAY}",
    f"[{ASK}] [my|the] {_EVENTS} {_DAY}",
    f"[{ASK}|whats on|what is on] todays (calendar|{_EVENTS})",
    f"[{ASK}|whats on|what is on] tomorrows (calendar|{_EVENTS}) -> day=tomorrow",
    f"{TELL_ME} (what|how) [does|is] {_CALENDAR} (look|looks|looking|is) [like] {_DAY}",
    f"(hows|whats|what is) {_CALENDAR} (like|looking [like]) {_DAY}",
    f"[{_I_HAVE}|is there|are there] (anything|any {_EVENTS}) {_ON_IT} {_DAY}",
    f"(does {_CALENDAR} (have|show) anything|is {_CALENDAR} (free|clear|full)) {_DAY}",
    f"({_I_HAVE} [any]|[are there] any) {_EVENTS} {_BOOKED} {_DAY}",
    f"(what|which|how many) {_EVENTS} ({_I_HAVE} {_BOOKED}|(are|{_I_HAVE}) {_ON_IT}) {_DAY}",
    f"([when] am i (free|busy)|do i have [any] (free time|clashes|conflicts)) {_DAY}",
    examples=("what's on my calendar tomorrow?",),
    cues=r"cal[ae]nd[ae]r|diary|my schedule"
    r"|(my|any|what|which|many) (meeting|event|appointment)s"
    r"|next (meeting|event|appointment)|(am i|i.?m) (free|busy)|free time|clash",
    sends=(),
)
def check_calendar(now: datetime, day: Annotated[str | None, "or period"] = None) -> Text:
    """The user's calendar events, clashes and free time."""
    from assistant.skills.calendar import events, sources

    if not (calendars := sources.calendars()):
        raise UserError(
            "No calendar is set. Put the path or secret iCal address of yours in "
            "TASK_AGENT_CALENDARS."
        )
    window = events.Window(*_days(day or "today", now), now)
    outcomes = side_by_side({each.name: partial(each.read, window) for each in calendars}, DEADLINE)
    agendas = [agenda for agenda in outcomes.values() if not isinstance(agenda, UserError)]
    gaps = sources.gaps(outcomes)
    if not agendas:
        raise UserError(" ".join(gaps))
    lines, count = [], 0
    for each in _each_day(window.first, window.last):
        if on := events.on_day((event for agenda in agendas for event in agenda.events), each):
            count += len(on)
            body = [events.line(event, each) for event in on] + events.clashes(on, limit=3)
            if window.first == window.last:
                body += events.free_time(on, each, now)
            lines += [day_words(each, now.date()), *(f"  {line}" for line in body)]
    days = " to ".join(day_words(each, now.date()) for each in sorted({window.first, window.last}))
    if not lines:
        return Text("\n".join([f"No events for {days}.", *gaps]))
    if len(lines) > MAX_LINES:
        lines[MAX_LINES:] = [f"And more, {count:,} events in all. Ask about fewer days."]
    return quoted("\n".join(lines + gaps), f"Showed {plural(count, 'event')} for {days}.")


def _days(period: str, now: datetime) -> tuple[date, date]:
    first, last = read_period(period, now)
    if first == date.min:
        first = min(now.date(), last)
    if not 1900 <= first.year < 3000:
        raise UserError("Ask about a year from 1900 to 2999.")
    if last == date.max:
        last = first + timedelta(OPEN_ENDED_DAYS - 1)
    if (last - first).days >= MAX_DAYS:
        raise UserError("That is too long a period. Ask about three months or less.")
    return first, last


def _each_day(first: date, last: date) -> Iterator[date]:
    return (first + timedelta(days) for days in range((last - first).days + 1))
