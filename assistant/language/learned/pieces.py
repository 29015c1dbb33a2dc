"""Words as the pieces of a shape: dates, lengths and projects each become one placeholder."""

from collections.abc import Callable, Container
from datetime import UTC, datetime
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from assistant.language import verbs
from assistant.language.dates import DateError, read_duration, read_period, read_when
from assistant.language.dates.tokens import tokenize
from assistant.language.learned.words import Word, joined

_ANY_TIME = datetime(2024, 1, 1, tzinfo=UTC)
_LONGEST_DATE = 8  # words
_DATE_OPENERS = frozenset(
    """on at in by before after since between around about roughly during within over the a an this
    next last coming end rest start beginning every each half quarter later early late""".split()
)
_DATE_CLOSERS = frozenset("time now half thing".split())
# These say which of two dates is which, so they stay outside both.
_BETWEEN_DATES = frozenset("to from for not until due is instead".split())
_NOT_DATES = frozenset({"may", "first", "second", "the first", "the second", "the day"})
_BEFORE_A_PROJECT = frozenset("for in into to under on the my project".split())
_AFTER_A_PROJECT = frozenset("stuff things tasks bits jobs project".split())


class Kind(StrEnum):
    """Each value is what stands for such words in a shape."""

    WHEN = "<when>"
    REPEAT = "<repeat>"
    LENGTH = "<length>"
    NUMBER = "<number>"
    PROJECT = "<project>"
    TAG = "<tag>"
    # Words that the model does not know.
    VERB = "<verb>"
    PAST = "<past>"
    WORD = "<word>"


UNKNOWN = frozenset({Kind.VERB, Kind.PAST, Kind.WORD})
VALUES = frozenset(Kind) - UNKNOWN


class Piece(Struct, frozen=True):
    token: str  # a placeholder, or a word that the model knows
    start: int  # in words
    end: int


class Marker:
    """Marks the stretches of one message, and remembers the dates that it has tried."""

    def __init__(
        self,
        words: list[Word],
        now: datetime,
        known: Container[str],
        has_project: Callable[[str], bool],
    ) -> None:
        self._words, self._now, self._known, self._has_project = words, now, known, has_project
        self._datelike = [_is_datelike(date_words([word])) for word in words]
        self._pieces: dict[tuple[int, int], Piece] = {}

    def mark(self, start: int, end: int) -> list[Piece]:
        pieces = []
        while start < end:
            limit = min(end, start + _LONGEST_DATE)
            if (start, limit) not in self._pieces:
                self._pieces[start, limit] = self._date(start, limit) or self._word(start)
            pieces.append(self._pieces[start, limit])
            start = pieces[-1].end
        return pieces

    def _date(self, start: int, limit: int) -> Piece | None:
        """The longest date or length that begins at `start`."""
        first = self._words[start].plain
        if first in _BETWEEN_DATES or not (self._datelike[start] or first in _DATE_OPENERS):
            return None
        if start and self._words[start - 1].plain == "good" and first.isalpha():
            return None  # "good evening"
        following = None
        if first == "by" and start + 1 < limit:
            following = self._date(start + 1, limit)
        if following and following.token == Kind.LENGTH:
            return None  # "by two days" is not "by two"
        for end in range(limit, start, -1):
            if self._could_be_date(start, end):
                kind = _kind_of_date(date_words(self._words[start:end]), self._now)
                if kind:
                    return Piece(kind, start, end)
        return None

    def _could_be_date(self, start: int, end: int) -> bool:
        plain = [word.plain for word in self._words[start:end]]
        if not any(self._datelike[start:end]) or " ".join(plain) in _NOT_DATES:
            return False
        if plain[-1] in ("first", "second") and plain[-2:-1] in (["on"], ["by"], ["in"]):
            return False  # "what do I work on first"
        if any(word.plain in ("am", "pm", "a.m", "p.m") for word in self._words[end : end + 1]):
            return False  # "the 3 pm meeting" is not on the 3rd
        if "now" in plain and plain[-2:] != ["from", "now"]:
            return False  # "it is now Monday"
        if not (self._datelike[end - 1] or plain[-1] in _DATE_CLOSERS):
            return False
        # But "a week from Friday" and "quarter to six" are one date each.
        return all(
            word not in _BETWEEN_DATES or before in ("quarter", "week", "weeks", "days", "hours")
            for before, word in pairwise(plain)
        )

    def _word(self, at: int) -> Piece:
        return Piece(self._token(at), at, at + 1)

    def _token(self, at: int) -> str:
        word = self._words[at]
        sigil, name = word.plain[0], word.plain[1:2]
        if word.plain.isdecimal():
            return Kind.NUMBER
        if sigil in "#@+" and name.isalpha():
            return Kind.PROJECT if sigil == "#" else Kind.TAG
        # "Work" is a project in "what's left for work", but not in "what should I work on".
        following = self._words[at + 1].plain if at + 1 < len(self._words) else ""
        placed = at == 0 or self._words[at - 1].plain in _BEFORE_A_PROJECT
        placed |= following in _AFTER_A_PROJECT
        if (placed or word.plain not in self._known) and self._has_project(word.bare):
            return Kind.PROJECT
        if word.plain in self._known:
            return word.plain
        if word.plain in verbs.VERBS:
            return Kind.VERB
        return Kind.PAST if verbs.is_past(word.plain) else Kind.WORD


def date_words(words: list[Word]) -> str:
    """A date as the grammar takes it: "tomorrow's" is tomorrow."""
    text = joined(words).removesuffix("'s").removesuffix("’s")
    if text.lower() in ("todays", "tomorrows", "tonights", "this weeks", "next weeks"):
        return text[:-1]
    return f"{text}." if text.lower().endswith(("a.m", "p.m")) else text


@lru_cache(maxsize=1024)
def _is_datelike(text: str) -> bool:
    if any(token.meanings.keys() - {"word"} for token in tokenize(text)):
        return True
    return bool(_kind_of_date(text, _ANY_TIME))


def _kind_of_date(text: str, now: datetime) -> Kind | None:
    if text.isdecimal():
        return None
    try:
        read_duration(text)
    except DateError:
        pass
    else:
        return Kind.LENGTH
    try:
        return Kind.REPEAT if read_when(text, now).repeat else Kind.WHEN
    except DateError:
        pass
    try:
        read_period(text, now)
    except DateError:
        return None
    return Kind.WHEN
