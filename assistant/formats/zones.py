"""Zones and moments as files give them."""

from datetime import UTC, date, datetime, time, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from assistant import clock

_MIDNIGHT = time()
_FIRST_DAY, _LAST_DAY = date(1000, 1, 1), date(9999, 12, 30)


@lru_cache(maxsize=256)
def zone_named(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None


def is_in_range(day: date) -> bool:
    """Reminders and zones need room around a date."""
    return _FIRST_DAY <= day <= _LAST_DAY


def instant(moment: datetime) -> datetime:
    """A moment as it is stored. One with no zone is taken to be in UTC."""
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=UTC)
    return clock.utc(moment)


def on_clock(moment: datetime, zone: tzinfo | None) -> datetime:
    """What the clocks of a zone show at a moment. One that has no zone is the same everywhere."""
    if moment.tzinfo:
        return moment.astimezone(zone).replace(tzinfo=None)
    return moment


def time_of_day(moment: datetime) -> str | None:
    """HH:MM, or None for midnight, which is how most programs say "all day"."""
    if moment.time() == _MIDNIGHT:
        return None
    return hours_and_minutes(moment)


def hours_and_minutes(moment: datetime) -> str:
    return f"{moment.hour:02}:{moment.minute:02}"
