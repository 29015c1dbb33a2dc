"""Date phrases inside a sentence, told apart from the words that only look like them."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from assistant.language.dates.grammar import Scan
from assistant.language.dates.lengths import ESTIMATE, Length
from assistant.language.dates.limits import LIMIT
from assistant.language.dates.neighbours import (
    at_break,
    describes_something,
    ends_word,
    is_date,
    is_doubtful,
    is_extent,
    starts_word,
    trimmed,
)
from assistant.language.dates.parts import Part, can_open, read_parts
from assistant.language.dates.phrase import Phrase
from assistant.language.dates.recent import remembered
from assistant.tasks.rule import Frequency

_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "`": "`"}
_DAYS_IN = {Frequency.WEEKLY: 7, Frequency.MONTHLY: 30, Frequency.YEARLY: 365}


class Found(Struct, frozen=True, gc=False):
    start: int
    end: int
    doubtful: bool  # it may belong to the words around it


def find_dates(text: str, now: datetime) -> list[tuple[int, int]]:
    """The character spans of the date phrases in a sentence, with their prepositions."""
    return [(found.start, found.end) for found in find(text, now)]


@remembered
def find(text: str, now: datetime) -> tuple[Found, ...]:
    scan = Scan(mask_quotes(text), now, sentence=True)
    phrases = list(_phrases(scan))
    found = [
        _found(scan, parts[0].start, parts[-1].end, is_doubtful(scan, parts)) for parts in phrases
    ]
    repeats = [parts for parts in phrases if parts[-1].total.repeats]
    if not repeats:
        return tuple(found)
    limits = list(_loose_limits(scan, repeats[0][-1].total, _taken(repeats)))
    return _joined(text, found + limits) if limits else tuple(found)


def find_lengths(text: str, now: datetime) -> Iterator[Found]:
    """The "45m" or "about 6 hours" that says how long something takes, outside any date phrase."""
    scan = Scan(mask_quotes(text), now, sentence=True)
    taken = _taken(list(_phrases(scan)))
    at = 0
    while at < len(scan.tokens):
        match = None
        if at not in taken and starts_word(scan, at):
            match = ESTIMATE.read(scan, at)
        if match is None:
            at += 1
            continue
        length = match.value
        by_the_clock = isinstance(length, Length) and length == Length(seconds=length.seconds)
        if by_the_clock and ends_word(scan, match.end) and is_extent(scan, at, match.end, taken):
            # "Walk for an hour" is as good a title as "walk".
            yield _found(scan, at, match.end, doubtful=scan.word(at) == "for")
        at = match.end


def mask_quotes(text: str) -> str:
    """The text with each quotation blanked out by quotation marks, at the same length."""
    if _QUOTES.keys().isdisjoint(text):
        return text
    masked = list(text)
    closing, opened = "", 0
    for at, char in enumerate(text):
        if char == closing and not text[at + 1 : at + 2].isalnum():
            masked[opened : at + 1] = '"' * (at + 1 - opened)
            closing = ""
        elif not closing and char in _QUOTES and not text[at - 1 : at].isalnum():
            closing, opened = _QUOTES[char], at
    return "".join(masked)


def _phrases(scan: Scan) -> Iterator[list[Part]]:
    at = 0
    while at < len(scan.tokens):
        parts = []
        if starts_word(scan, at) and can_open(scan, at):
            parts = trimmed(scan, read_parts(scan, at))
        if parts and describes_something(scan, parts):
            at = parts[0].end
        elif parts and is_date(scan, parts):
            at = parts[-1].end
            yield parts
        else:
            at += 1


def _taken(phrases: list[list[Part]]) -> set[int]:
    return {at for parts in phrases for at in range(parts[0].start, parts[-1].end)}


def _found(scan: Scan, start: int, end: int, doubtful: bool) -> Found:
    return Found(scan.tokens[start].start, scan.tokens[end - 1].end, doubtful)


def _loose_limits(scan: Scan, repeat: Phrase, taken: set[int]) -> Iterator[Found]:
    """Limits that the title parts from their repeat: "twice a day take the pills for 10 days"."""
    at = 0
    while at < len(scan.tokens):
        match = None if at in taken else LIMIT.read(scan, at)
        if match and isinstance(match.value, Phrase) and taken.isdisjoint(range(at, match.end)):
            limit = match.value
            closed = at_break(scan, match.end) or match.end in taken
            if closed and (limit.skipped_weekdays or _is_course(scan, repeat, limit)):
                yield _found(scan, at, match.end, doubtful=_turn_days(repeat) > 1)
                at = match.end
                continue
        at += 1


def _is_course(scan: Scan, repeat: Phrase, limit: Phrase) -> bool:
    """A length holds two turns or more, unlike that of "every Sunday cook for 5 days"."""
    if limit.lasting is None or repeat.lasting or repeat.until or repeat.count:
        return False
    length = limit.lasting
    return length.months * 30 + length.days + length.workdays >= 2 * _turn_days(repeat)


def _turn_days(phrase: Phrase) -> int:
    if phrase.repeat is None or len(phrase.repeat.weekdays) >= 5:
        return 1
    return _DAYS_IN.get(phrase.repeat.frequency, 1) * phrase.repeat.interval


def _joined(text: str, found: list[Found]) -> tuple[Found, ...]:
    """A limit takes in the date that it holds, and the repeat that it stands beside."""
    joined: list[Found] = []
    for each in sorted(found, key=lambda each: each.start):
        if joined and each.end <= joined[-1].end:
            continue
        if joined and not text[joined[-1].end : each.start].strip(" ,"):
            before = joined.pop()
            each = Found(before.start, each.end, before.doubtful or each.doubtful)
        joined.append(each)
    return tuple(joined)
