"""Times of day and lengths of time, as they are shown."""

from datetime import datetime, time

from assistant.text import plural
from config import settings


def time_words(at: time | datetime | str) -> str:
    """ "16:30", or "4:30pm" where the clock has twelve hours. A string is HH:MM."""
    digits = _digits(at)
    if not settings().twelve_hour:
        return digits
    hour, minute = int(digits[:2]), digits[2:].removesuffix(":00")
    half = "am"
    if 12 <= hour < 24:
        half = "pm"
    return f"{hour % 12 or 12}{minute}{half}"


def hours_words(start: time | datetime | str, end: time | datetime | str) -> str:
    """ "14:00–15:30", or "2–3:30pm"."""
    first, last = time_words(start), time_words(end)
    if settings().twelve_hour and _digits(start) < _digits(end):
        first = first.removesuffix(last[-2:])
    return f"{first}–{last}"


def work_words(minutes: int) -> str:
    """ "90 minutes", "2 hours". Never in days, since a day of work is not 24 hours."""
    if minutes % 60:
        return plural(minutes, "minute")
    return plural(minutes // 60, "hour")


def short_length(minutes: int) -> str:
    """ "45m", "2h", "1h 30m"."""
    hours, rest = divmod(minutes, 60)
    if hours and rest:
        return f"{hours:,}h {rest}m"
    if hours:
        return f"{hours:,}h"
    return f"{rest}m"


def _digits(at: time | datetime | str) -> str:
    if isinstance(at, str):
        return at
    return f"{at:%H:%M}"
