"""What a date phrase comes to."""

from datetime import date, datetime, time, timedelta, tzinfo

from msgspec import Struct

from assistant.clock import utc


class When(Struct, frozen=True):
    day: date
    time: str | None = None  # HH:MM on the local clock
    instant: datetime | None = None  # in UTC, for a time given with a zone or as a duration
    repeat: str | None = None  # an RRULE; the day and time are its first occurrence
    after_done: bool = False
    zone: str | None = None  # the zone whose clock a repeat follows
    names_day: bool = True  # False when only a time or a rate was said
    minutes: int | None = None  # how long it takes: "2-4pm", "Friday for an hour"


def timed(moment: datetime, now: datetime, zone: tzinfo | None) -> When:
    """A moment on the user's clock. One that was given in a zone keeps its instant."""
    if zone is None:
        return When(moment.date(), f"{moment:%H:%M}")
    local = utc(moment).astimezone(now.tzinfo)
    return When(local.date(), f"{local:%H:%M}", utc(moment))


def on_clock(day: date, minutes: int, zone: tzinfo | None) -> datetime:
    """The moment at which the wall clock shows so many minutes past a day's midnight."""
    return datetime.combine(day, time(), zone) + timedelta(minutes=minutes)
