"""Several days in one title: "Jan 12-14", "Friday to Sunday", "Mon Wed Fri"."""

import re
from datetime import datetime

from msgspec import Struct

from assistant.language.dates import DateError, read_when
from assistant.language.dates.finder import mask_quotes
from assistant.language.dates.words import MEANINGS

_HAS_A_LINK = r"(?i)[-–]| (to|through|thru|until|till|and|or) "
_NUMBER = r"\d\d?(?:st|nd|rd|th)?"
_THROUGH = r"(?: ?[-–] ?| (?:to|through|thru|until|till) )"
_THEN = r"(?=\.?$|,? (at )?\d)"
_WORKING_WEEK = r"(from )?\b(?P<days>mon(day)? to fri(day)?)(?=,? (at )?\d| to )"
_DASHED_WEEKDAYS = r"(?<!\S)(?P<days>{day} ?[-–] ?{day})(?=,? (at )?\d)"
_NOT_A_TIME = r"(?![\w:/-]|\.\d| ?[ap]\.?m\b)"


class DayRange(Struct, frozen=True):
    start: int
    end: int
    first_day: str  # as date words
    doubtful: bool  # whether the task is due on that day


def find_day_range(text: str, now: datetime) -> DayRange | None:
    if not re.search(_HAS_A_LINK, text):
        return None
    masked = mask_quotes(text).lower()
    words = re.findall("[a-z]+", masked)
    if not any(word in MEANINGS["month"] or word in MEANINGS["weekday"] for word in words):
        return None
    for pattern in _patterns(words):
        if found := re.search(rf"(?<!\S)(?:(?:from|between|on|for) )?{pattern}", masked):
            return _day_range(found, now)
    return None


def find_weekdays(text: str) -> re.Match[str] | None:
    """Days that may be a routine: several in a row, or a run of them with a time."""
    masked = mask_quotes(text).lower()
    words = [word for word in re.findall("[a-z]+", masked) if word in MEANINGS["weekday"]]
    if len(set(words)) < 2:
        return None
    if working_week := re.search(_WORKING_WEEK, masked):
        return working_week
    day = _one_of(words, "weekday")
    if dashed := re.search(_DASHED_WEEKDAYS.format(day=day), masked):
        return dashed
    return re.search(rf"(?<!\S)(on )?(?P<days>{day}(,? (and |& )?{day}|/{day})+){_THEN}", masked)


def _patterns(words: list[str]) -> list[str]:
    month, weekday = (_one_of(words, meaning) for meaning in ("month", "weekday"))
    date = f"(?:{weekday} )?(?:{month} {_NUMBER}|{_NUMBER} (?:of )?{month})"
    link = f"(?:{_THROUGH}| (?P<choice>and|or) )"
    return [
        f"(?P<day>{date}){link}{date}{_NOT_A_TIME}",
        f"(?P<day>{month} {_NUMBER}){link}(?P<last>{_NUMBER}){_NOT_A_TIME}",
        f"(?P<day>{_NUMBER}){link}{_NUMBER} (?P<month>{month}){_NOT_A_TIME}",
        rf"(?P<day>(?:next week |next )?{weekday})(?:{_THROUGH}| (?P<choice>or) ){weekday}\b",
    ]


def _one_of(words: list[str], meaning: str) -> str:
    """A pattern for those of the words that have this meaning. With none, it never matches."""
    return "(?:{})".format("|".join(word for word in words if word in MEANINGS[meaning]) or "(?!)")


def _day_range(found: re.Match[str], now: datetime) -> DayRange | None:
    first_day = " ".join(filter(None, (found["day"], found.groupdict().get("month"))))
    try:
        first = read_when(first_day, now).day
    except DateError:
        return None
    last = found.groupdict().get("last")
    if last and int(last.rstrip("stndrh")) <= first.day:
        return None  # "Jan 12 - 7" ends in an hour
    is_ahead = found[0].startswith("for ")  # "book a room for 3 to 5 May" is to do before then
    return DayRange(found.start(), found.end(), first_day, is_ahead or bool(found["choice"]))
