"""Times of day and lengths of time, as they are shown."""

from datetime import datetime, time

from config import settings


def time_words(at: time | datetime | str) -> str:
    """ "16:30", or "4:30pm" where the clock has twelve hours. A string is HH:MM."""
    digits = _digits(at)
    if not settings().twelve_hour:
        return digits
    hour, minute = int(digits[:2]), digits[2:].removesuffix(":00")
    half = "pm" if 12 <= hour < 24 else "am"
    return f"{hour % 12 or 12}{minute}{half}"


def hours_words(start: time | datetime | str, end: time | datetime | str) -> str:
    """ "14:00–15:30", or "2–3:30pm"."""
    first, last = time_words(start), time_words(end)
    if settings().twelve_hour and _digits(start) < _digits(end):
        first = first.removesuffix(last[-2:])
    return f"{first}–{last}"


def short_length(minutes: int) -> str:
    """ "45m", "2h", "1h 30m"."""
    hours, rest = divmod(minutes, 60)
    if hours and rest:
        return f"{hours:,}h {rest}m"
    return f"{hours:,}h" if hours else f"{rest}m"


def _digits(at: time | datetime | str) -> str:
    return at if isinstance(at, str) else f"{at:%H:%M}"
