"""The hours in which nothing is sent that the user did not set for that very time."""

from datetime import datetime, time, timedelta

from config import settings

Span = tuple[time, time]  # it may run through midnight

USUAL: Span = (time(23), time(7))  # for nagging, until the user has said otherwise


def hours() -> Span | None:
    if settings().never_quiet:
        return None
    return settings().quiet_hours or USUAL


def covers(span: Span, at: time) -> bool:
    begin, end = span
    if begin < end:
        return begin <= at < end
    return at >= begin or at < end  # it runs through midnight


def held_until(moment: datetime) -> datetime:
    """A moment on the user's clock or, if it is in the quiet hours, their end."""
    span = hours()
    if span is None or not covers(span, moment.time()):
        return moment
    day, end = moment.date(), span[1]
    if moment.time() >= end:
        day += timedelta(1)
    return datetime.combine(day, end, moment.tzinfo)
