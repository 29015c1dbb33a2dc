"""Words that change a series for good: "9pm from Monday on", "also at 2pm", "for 3 more days"."""

import re
from contextlib import suppress
from datetime import date, datetime

from assistant.language.dates import DateError, read_period, read_when
from assistant.language.dates.grammar import Scan
from assistant.language.dates.parts import whole_phrase
from assistant.language.dates.phrase import Phrase

_FOR_GOOD = r"from now on(?:wards?)?|going forward|permanently|for good|in future"
_STARTING = r"starting(?: from)?|beginning|as of|as from|effective|from"
_FROM_A_DAY = rf"(?P<how>{_STARTING}) (?P<day>.+?)(?P<on> on| onwards?)?"
_ONWARDS = rf"(?i)(?P<change>.+?),? (?:{_FOR_GOOD}|{_FROM_A_DAY})"
_ONCE_A_DAY = r"(?i)\b(once|(one|1) time) ((a|per|each|every) day|daily)"


def read_onwards(words: str, now: datetime) -> tuple[str, date] | None:
    """The "9pm" of "9pm from Monday on", and the day from which it holds."""
    found = re.fullmatch(_ONWARDS, words.rstrip(".!"))
    if found is None:
        return None
    if not found["day"]:
        return found["change"], now.date()
    start = _first_day(found["day"], now)
    if start is None:
        return None
    is_bare = found["how"].lower() == "from" and not found["on"]
    if is_bare and _is_one_day(found["change"], now):
        return None  # "to Friday from Thursday" moves Thursday's
    return found["change"], start


def is_lasting(words: str, now: datetime) -> bool:
    """Whether words for a date give a rule, or say from when they hold."""
    return bool(read_onwards(words, now)) or is_a_rule(words, now)


def is_a_rule(words: str, now: datetime) -> bool:
    with suppress(DateError):
        return bool(read_when(words, now).repeat)
    return False


def rule_from(rule: str, first: str, now: datetime) -> str | None:
    """A rule and its first day or its time, which a model gives apart, as one phrase."""
    if not _phrase(rule, now).repeats:
        return None
    ways = (f"{rule} starting {first}", f"{rule} starting {first.partition('T')[0]}")
    return next((words for words in ways if _phrase(words, now).repeats), None)


def onwards_in(text: str, now: datetime) -> str | None:
    """The words at either end of a sentence that make its change a lasting one."""
    if for_good := re.search(rf"(?i)\b({_FOR_GOOD})\b", text):
        return for_good[0]
    words = text.rstrip(".!").replace(",", "").split()
    ends = [words[-size:] for size in range(6, 1, -1)] + [words[:size] for size in range(6, 1, -1)]
    for end in map(" ".join, ends):
        found = re.fullmatch(f"(?i){_FROM_A_DAY}", end)
        if found and _first_day(found["day"], now):
            return end
    return None


def start_of_rule(words: str, now: datetime) -> date | None:
    """The day before which a rule does not hold, as in "every day starting Friday"."""
    days = _phrase(words, now).days
    if days is None:
        return None
    if days.whole and days.last >= now.date():
        return max(days.first, now.date())
    return days.due


def names_only_times(words: str, now: datetime) -> bool:
    """ "9am and 9pm" is read as a daily rule, but says nothing of a series' days."""
    phrase = _phrase(words, now)
    return not (phrase.repeat or phrase.hourly or phrase.times_a)


def is_once_a_day(words: str) -> bool:
    return bool(re.search(_ONCE_A_DAY, words))


def _first_day(words: str, now: datetime) -> date | None:
    """Of "February" or "next Monday". A time, or days with an end of their own, have none."""
    if re.search(r"(?i)\d ?[ap]\.?m|\d:\d|\b(to|until|till|through|for|at)\b", words):
        return None
    with suppress(DateError):
        return max(read_period(words, now)[0], now.date())
    return None


def _phrase(words: str, now: datetime) -> Phrase:
    try:
        return whole_phrase(Scan(words, now))
    except DateError:
        return Phrase()


def _is_one_day(words: str, now: datetime) -> bool:
    with suppress(DateError):
        when = read_when(words, now)
        return when.names_day and not when.repeat
    return False
