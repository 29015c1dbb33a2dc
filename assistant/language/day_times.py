"""The times in a setting: when the briefing comes, and the hours that are to be quiet."""

import re
from datetime import datetime, time

from assistant.language.dates import DateError, read_when
from assistant.text import clip

OFF = ("off", "none", "never", "no")

_SAYS_WHICH_HALF = re.compile(r"[ap]\.?m\b|\d[ap]\b|morning|evening|night|noon|^0\d|^1[3-9]\b|^2\d")
_SPAN = re.compile(r"(?:from |between |after )?(.+?)(?: ?[-–] ?| (?:to|and|until|till|til) )(.+)")
_EDGES = re.compile(r"(?:after|past|later than|from) (.+?),? (?:or|and|nor) (?:before|until) (.+)")
_EDGES_TURNED = re.compile(r"(?:before|until) (.+?),? (?:or|and|nor) (?:after|past) (.+)")
_BEGIN = re.compile(r"(?:after|past|later than|from|(?:starting|start|begin) at) (.+)")
_END = re.compile(r"(?:before|until|till|earlier than|(?:ending|end) at) (.+)")


def time_of_day(words: str, now: datetime, *, evening: bool = False) -> time:
    """A bare "7" is in the morning, or else in the `evening`."""
    words = re.sub(r"^(at|to|for) ", "", words.lower().strip(" .!"))
    when = read_when(f"at {words}", now)
    if when.time is None or when.repeat or when.minutes or when.names_day:
        raise DateError(f'"{clip(words, 40)}" is not a time of day. Say it like "7:30am".')
    at = time.fromisoformat(when.time)
    if _SAYS_WHICH_HALF.search(words):
        return at
    if at.hour == 12:
        return at.replace(hour=0) if evening else at
    # Nobody's night begins at two in the afternoon.
    hour = at.hour % 12
    if evening and hour >= 5:
        hour += 12
    return at.replace(hour=hour)


def quiet_span(words: str, now: datetime) -> tuple[time | None, time | None]:
    """Its beginning and its end, as far as the words give them."""
    words = words.lower().strip(" .!")
    begin = end = None
    if found := _EDGES_TURNED.fullmatch(words):
        end, begin = found.groups()
    elif found := _EDGES.fullmatch(words) or _SPAN.fullmatch(words):
        begin, end = found.groups()
    elif found := _BEGIN.fullmatch(words):
        begin = found[1]
    elif found := _END.fullmatch(words):
        end = found[1]
    else:
        raise DateError(f'I can\'t read "{clip(words, 40)}" as hours. Say it like "10pm to 7am".')
    return (
        time_of_day(begin, now, evening=True) if begin else None,
        time_of_day(end, now) if end else None,
    )
