"""The weather and the events that screens show. They are kept a while, and never wait long."""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial

from msgspec import Struct

from assistant.deadlines import TooSlow, side_by_side, within
from assistant.errors import UserError
from assistant.skills import fetching
from assistant.skills.calendar import events, sources
from assistant.skills.calendar.events import Agenda, Event, Window
from assistant.skills.places import find_place
from assistant.skills.weather.forecast import CREDIT, forecast
from assistant.storage import state
from assistant.text import clip, plural
from config import settings

DEADLINE = 4  # seconds; the sources are fetched side by side
FRESH_FOR = 15 * 60  # seconds

_WEATHER = "Open-Meteo"

_Outcomes = dict[str, str | Agenda | UserError]


class _Kept(Struct, frozen=True):
    at: float
    found: str | Agenda


class Outlook(Struct, frozen=True):
    weather: list[str] = []
    events: list[Event] | None = None  # today's, if any calendar could be read
    problems: list[str] = []
    digest: str = ""  # for the model; it counts events and does not quote them


class Events(Struct, frozen=True):
    events: list[Event]
    problems: list[str]  # a line for each calendar that could not be read whole
    all_read: bool  # each was read, though perhaps not every item in it


def outlook(now: datetime) -> Outlook:
    outcomes = _gather(Window(now.date(), now.date(), now), settings().city)
    weather = outcomes.pop(_WEATHER, None)
    lines, digest = [], []
    if isinstance(weather, str):
        lines += [f"{clip(settings().city, 30)}: {weather}", CREDIT]
        digest.append(f"Weather: {weather}.")
    elif weather:
        lines.append(f"No weather: {weather}")
        digest.append("No weather.")
    found, problems = _events_in(outcomes)
    today = None
    if found is not None:
        today = events.on_day(found, now.date())
        if events.clashes(today, limit=1):
            digest.append(f"{plural(len(today), 'event')} today, with a clash.")
        else:
            digest.append(f"{plural(len(today), 'event')} today.")
    if any(isinstance(outcome, UserError) for outcome in outcomes.values()):
        digest.append("A calendar could not be read.")
    return Outlook(lines, today, problems, " ".join(digest))


def events_between(first: date, last: date, now: datetime, *, refetch: bool = False) -> Events:
    """With `refetch`, a calendar on the web is fetched however lately it was."""
    outcomes = _gather(Window(first, last, now), city="", refetch=refetch)
    found, problems = _events_in(outcomes)
    return Events(found or [], problems, all(isinstance(x, Agenda) for x in outcomes.values()))


def _events_in(outcomes: _Outcomes) -> tuple[list[Event] | None, list[str]]:
    calendars = {name: found for name, found in outcomes.items() if not isinstance(found, str)}
    agendas = [agenda for agenda in calendars.values() if isinstance(agenda, Agenda)]
    if not agendas:
        return None, sources.gaps(calendars)
    return [event for agenda in agendas for event in agenda.events], sources.gaps(calendars)


def _gather(window: Window, city: str, *, refetch: bool = False) -> _Outcomes:
    """What each source has for those days, by its name: as it was kept, or else fetched."""
    from hashlib import sha256

    now = window.now
    jobs: dict[str, Callable[[], str | Agenda]] = {}
    inputs = {}  # all that a source's answer depends on
    if city:
        jobs[_WEATHER], inputs[_WEATHER] = partial(_weather, city), f"{city} {settings().imperial}"
    for calendar in sources.calendars():
        jobs[calendar.name] = partial(calendar.read, window)
        inputs[calendar.name] = f"{calendar.location} {calendar.version}"
    # Hashed, so that no secret address is stored.
    keys = {
        name: sha256(ascii((given, window.first, window.last, now.tzinfo)).encode()).hexdigest()
        for name, given in inputs.items()
    }
    stored = state.get("outlook", dict[str, _Kept]) or {}
    kept = {key: old for key, old in stored.items() if 0 <= now.timestamp() - old.at < FRESH_FOR}
    due = {name for name in jobs if keys[name] not in kept}
    if refetch:
        due |= {calendar.name for calendar in sources.calendars() if calendar.url}
    fetched = _fetch({name: job for name, job in jobs.items() if name in due})
    new = {
        keys[name]: _Kept(now.timestamp(), found)
        for name, found in fetched.items()
        if not isinstance(found, UserError)
    }
    if new:
        state.jot("outlook", kept | new)
    outcomes: _Outcomes = {}
    for name in jobs:
        if name in fetched:
            outcomes[name] = fetched[name]
        else:
            outcomes[name] = kept[keys[name]].found
    return outcomes


def _fetch(jobs: dict[str, Callable[[], str | Agenda]]) -> _Outcomes:
    """A calendar that misses the short deadline gets the full one from then on.

    Otherwise a large one would never be in a briefing. If it misses that too, it is down and not
    slow, and goes back to the short one.
    """
    slow = state.get("outlook:slow", set[str]) or set()
    hurried = {n: partial(within, DEADLINE, n, job) for n, job in jobs.items() if n not in slow}
    fetched = side_by_side(jobs | hurried, fetching.DEADLINE)
    if late := {name for name in fetched.keys() - {_WEATHER} if isinstance(fetched[name], TooSlow)}:
        state.jot("outlook:slow", slow ^ late)
    return fetched


def _weather(city: str) -> str:
    coming = forecast(find_place(city))
    return next(iter(coming.days.values()), coming.now)
