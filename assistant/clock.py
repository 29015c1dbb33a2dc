"""The one clock. Every time in the product comes from here, so that tests can move it."""

import time
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from assistant.errors import UserError
from config import settings


def zone() -> ZoneInfo:
    """The user's time zone: `TZ`, or else the system's."""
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


def now() -> datetime:
    """This moment on the user's wall clock."""
    return datetime.fromtimestamp(time.time(), zone())


def utc(moment: datetime) -> datetime:
    """A moment as it is stored: in UTC, to the second."""
    return moment.astimezone(UTC).replace(microsecond=0)
