"""The briefing's lines about today's weather and events."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from msgspec import Struct

from assistant.deadlines import TooSlow, side_by_side, within
from assistant.errors import UserError
from assistant.skills import fetching
from assistant.skills.calendar import events, sources
from assistant.skills.calendar.events import Agenda, Window
from assistant.skills.places import find_place
from assistant.skills.weather.forecast import CREDIT, forecast
from assistant.storage import state
from assistant.text import clip, plural
from config import settings

DEADLINE = 4  # seconds; the sources are fetched side by side
FRESH_FOR = 15 * 60  # seconds
EVENTS_NAMED = 5

_WEATHER = "Open-Meteo"


class _Kept(Struct, frozen=True):
    at: float
    found: str | Agenda


def outlook(now: datetime) -> tuple[list[str], str]:
    """The lines, and a digest for the model that counts events and does not quote them."""
    outcomes = _gather(now)
    weather = outcomes.pop(_WEATHER, None)
    lines, digest = [], []
    if isinstance(weather, str):
        lines += [f"{clip(settings().city, 30)}: {weather}", CREDIT]
        digest.append(f"Weather: {weather}.")
    elif weather:
        lines.append(f"No weather: {weather}")
        digest.append("No weather.")
    calendars = {name: found for name, found in outcomes.items() if not isinstance(found, str)}
    agendas = [agenda for agenda in calendars.values() if isinstance(agenda, Agenda)]
    if agendas:
        today = events.on_day((event for each in agendas for event in each.events), now.date())
        lines += _event_lines(today, now)
        clash = ", with a clash" if events.clashes(today, limit=1) else ""
        digest.append(f"{plural(len(today), 'event')} today{clash}.")
    if len(agendas) < len(calendars):
        digest.append("A calendar could not be read.")
    return lines + sources.gaps(calendars), " ".join(digest)


def _event_lines(today: list[events.Event], now: datetime) -> list[str]:
    if not today:
        return ["No events today."]
    # When there are too many to name, those that are over give way.
    ahead = [event for event in today if event.end >= now] if today[EVENTS_NAMED:] else today
    named = ahead[:EVENTS_NAMED]
    unnamed = f" ({len(today) - len(named):,} not shown)" if len(named) < len(today) else ""
    return [
        f"Events today: {len(today):,}{unnamed}",
        *(events.line(event, now.date(), brief=True) for event in named),
        *events.clashes(ahead, limit=2),
        *events.free_time(today, now.date(), now),
    ]


def _gather(now: datetime) -> dict[str, str | Agenda | UserError]:
    """What each source has for today, by its name: as it was kept, or else fetched."""
    from hashlib import sha256

    jobs: dict[str, Callable[[], str | Agenda]] = {}
    inputs = {}  # all that a source's answer depends on
    if city := settings().city:
        jobs[_WEATHER], inputs[_WEATHER] = partial(_weather, city), f"{city} {settings().imperial}"
    for calendar in sources.calendars():
        jobs[calendar.name] = partial(calendar.read, Window(now.date(), now.date(), now))
        inputs[calendar.name] = f"{calendar.location} {calendar.version}"
    # Hashed, so that no secret address is stored.
    keys = {
        name: sha256(ascii((given, now.date(), now.tzinfo)).encode()).hexdigest()
        for name, given in inputs.items()
    }
    stored = state.get("outlook", dict[str, _Kept]) or {}
    kept = {key: old for key, old in stored.items() if 0 <= now.timestamp() - old.at < FRESH_FOR}
    fetched = _fetch({name: job for name, job in jobs.items() if keys[name] not in kept})
    new = {
        keys[name]: _Kept(now.timestamp(), found)
        for name, found in fetched.items()
        if not isinstance(found, UserError)
    }
    if new:
        state.jot("outlook", kept | new)
    return {name: fetched[name] if name in fetched else kept[keys[name]].found for name in jobs}


def _fetch(jobs: dict[str, Callable[[], str | Agenda]]) -> dict[str, str | Agenda | UserError]:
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
