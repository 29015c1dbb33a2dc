"""Which days and times some words allow a task to be moved to."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta

from msgspec import Struct

from assistant.errors import UserError
from assistant.language.dates import read_period, read_when
from assistant.language.shifts import day_from

# Where words for a time can begin.
WHEN_OPENS = (
    r"(?:(?:the|this|next|a|an|in|at|on|by|early|late|end|start|of|sometime|some time) )*"
    r"(?:\d|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?s?\b|"
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|\w*ber)?\b|"
    r"(?:(?:one|two|three|four|five|six|ten|few|couple of|half an) )?"
    r"(?:hour|day|week|fortnight|month|year)s?\b|today|tonight|tom+or+ow|tmrw?|"
    r"weekend|morning|afternoon|evening|noon|midday|midnight|later|earlier|christmas|easter)"
)

_MOST_WORDS = 100  # that are searched for days
_LONGEST_PERIOD = 6  # words
_SOON = timedelta(31)  # how far "later" or "after Friday" reaches
_WEEK = timedelta(7)
_STEP = r"\b(\d+|an?|one|two|three|four|five|six|ten) (days?|weeks?|fortnight|months?|years?)\b"
_CLOCK = r"\b\d\d?([:.]\d\d)? ?[ap]m\b|\b\d\d?:\d\d\b"
_WEEKDAY = (
    r"(on |next |this )?(mon|tue|wed|thu|fri|sat|sun)[a-z]*( (at |morn|aftern|even|night).*)?"
)
_LOOSELY = r"\b(later|earlier|sooner|after|before|day|days|time|when\w*|free|somewhere|bit|while)\b"


class Period(Struct, frozen=True):
    words: str
    first: date
    last: date

    def has(self, day: date | None) -> bool:
        return day is not None and self.first <= day <= self.last


def periods_in(text: str, now: datetime) -> Iterator[Period]:
    """The longest runs of words that name days."""
    words = re.findall(r"[\w/:-]+", text)[:_MOST_WORDS]
    while words:
        period = _opening_period(words, now)
        if period:
            yield period
            words = words[len(period.words.split()) :]
        else:
            words = words[1:]


def _opening_period(words: list[str], now: datetime) -> Period | None:
    for size in range(min(_LONGEST_PERIOD, len(words)), 0, -1):
        phrase = " ".join(words[:size])
        if not re.fullmatch(r"\d+|(the )?one", phrase):  # neither is a day of the month
            with suppress(UserError, OverflowError):
                return Period(phrase, *read_period(phrase, now))
    return None


def split_at_when(text: str) -> tuple[str, str]:
    """ "flights to Rome to Friday" as the words for the task, and those for where it goes."""
    for pattern in (
        rf"(.+) (?:to|until|till|over|across|into|onto|→|->) ({WHEN_OPENS}.*)",
        r"(.+?) (?:(?:to|until|till|into|in|under|with) |(?=after |before ))(.*)",
        rf"(.+?) (?:by|for|on|at|back|forward|out|up) ({WHEN_OPENS}.*)",
        rf"(.*?(?:[^\W\d]|#\d+|^\d+))(?<!\bthe)(?<!task)(?<!and) ({WHEN_OPENS}.*)",
    ):
        if found := re.fullmatch(pattern, text):
            return found[1], found[2].strip()
    return text, ""


def allows_day(words: str, old: date | None, new: date, now: datetime) -> bool:
    """Words that name no day, as in "postpone the vet", allow any that is near."""
    today, words = now.date(), words.replace("a couple of", "two")
    start = max(old or today, today)
    steps = [step[0] for step in re.finditer(_STEP, words)]
    if any(new in _stepped(step, old, now) for step in steps):
        return True
    periods = list(periods_in(words, now))
    if any(_reaches(period, new, start, today) for period in periods):
        return True
    if words.isdecimal():  # "to 3"
        return new.day == int(words) and today <= new <= today + _SOON
    is_loose = not words or re.search(_LOOSELY, words)
    return bool(is_loose) and not steps and not periods and today <= new <= start + _SOON


def allows_time(words: str, new: str, now: datetime) -> bool:
    named = set()
    for clock in re.finditer(_CLOCK, words):
        with suppress(UserError):
            named.add(read_when(clock[0], now).time)
    hour, minutes = int(new[:2]), new[2:]
    return not named or not named.isdisjoint({new, f"{(hour + 12) % 24:02}{minutes}"})


def _stepped(step: str, old: date | None, now: datetime) -> set[date]:
    """ "Back a week" goes either way, depending on who says it."""
    try:
        return {day_from(start, sign + step, now) for start in (old, None) for sign in "+-"}
    except (UserError, OverflowError):
        return set()


def _reaches(period: Period, new: date, start: date, today: date) -> bool:
    if period.last == date.max:
        return period.first <= new <= period.first + _SOON
    if period.first == date.min:
        return today <= new <= period.last
    if re.fullmatch(_WEEKDAY, period.words) and new.weekday() == period.first.weekday():
        # "Friday" may be that of the task's own week, and people differ over "next Friday".
        reach = _WEEK * (1 + period.words.startswith("next"))
        return today <= new <= today + reach or (start > today + _WEEK and abs(new - start) < _WEEK)
    return period.has(new)
