"""The one clock. Every time in the product comes from here, so that tests can move it."""

import sqlite3
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote
from zoneinfo import ZoneInfo

from assistant.errors import UserError
from config import settings

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NOWHERE = ("UTC", "UCT", "Universal", "Zulu", "GMT")


def zone() -> ZoneInfo:
    """The user's time zone: this machine's own, or else the list's."""
    found = _configured_zone()
    if _says_nothing(found):
        return _lists_zone(settings().database, int(time.monotonic())) or found
    return found


def has_own_zone() -> bool:
    return not _says_nothing(_configured_zone())


def forget_lists_zone() -> None:
    _lists_zone.cache_clear()


def now() -> datetime:
    """This moment on the user's wall clock."""
    return datetime.fromtimestamp(time.time(), zone())


def at(timestamp: float, zone: tzinfo | None) -> datetime:
    """The moment of a timestamp in any year, as a task's may be."""
    try:
        return datetime.fromtimestamp(timestamp, zone)
    except OSError:  # Windows knows none before 1970, or after 3000
        return (_EPOCH + timedelta(seconds=timestamp)).astimezone(zone)


def utc(moment: datetime) -> datetime:
    """A moment as it is stored: in UTC, to the second."""
    return moment.astimezone(UTC).replace(microsecond=0)


def _configured_zone() -> ZoneInfo:
    """`TZ`, or else the system's."""
    name = settings().zone
    try:
        if name:
            return ZoneInfo(name)
        import tzlocal

        return tzlocal.get_localzone()
    except (KeyError, ValueError, OSError):
        raise UserError(
            f"The time zone {name or 'of this system'} is unknown. "
            "Set TZ to a name like Europe/London."
        ) from None


def _says_nothing(configured: ZoneInfo) -> bool:
    """A system on UTC, as servers are, says nothing of where the user is."""
    return not settings().zone and str(configured).rpartition("/")[2] in _NOWHERE


@lru_cache(maxsize=1)
def _lists_zone(database: Path, second: int) -> ZoneInfo | None:
    """Read here, once a second at most, because storage needs the time to open the list."""
    query = "SELECT json_extract(value, '$') FROM state WHERE key = 'zone'"
    with (
        suppress(sqlite3.Error, KeyError),  # no list yet, or a zone with no name
        closing(sqlite3.connect(f"file:{quote(bytes(database))}?mode=rw", uri=True)) as db,
    ):
        for (name,) in db.execute(query).fetchall():
            return ZoneInfo(name)
    return None
