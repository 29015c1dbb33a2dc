"""Text as tokens, each with everything that it could mean in a date."""

import re
from functools import lru_cache

from msgspec import Struct

from assistant.language.dates.words import CARDINALS, COMPOUNDS, MEANINGS, OPENERS, ORDINALS

_TOKEN = re.compile(
    r"""
      \d{4}-\d\d-\d\dt\d\d:\d\d (?::\d\d(?:\.\d+)?)? (?:z|[+-]\d\d:?\d\d)?  # 2027-01-04t15:00
    | \d+ (?::\d\d)+                                                        # 17:30
    | \d+ (?:[./]\d+)+                                                      # 3/4 or 8.30
    | \d+ (?:-\d+)+ (?! [\d:] | \.\d | [ap]\b | \ ?[ap]\.?m\b )             # 1-4, but not 1-4pm
    | \d+ (?:(?:st|nd|rd|th)\b)?
    | [ap]\.m\b\.? | ev(?:ery)?! | [^\W\d]+(?:'\w*)? | \S
    """,
    re.VERBOSE,
)
# İ is the one letter that grows in lower case, which would shift every span after it.
_PLAIN = str.maketrans({"’": "'", "–": "-", "—": "-", "×": "x", "İ": "i"})
_LONGEST_COMPOUND = 5
_LONGEST_FIGURES = 10
_REST_OF_A_RANGE = re.compile(r" ?(-|to|till|until) ?\d\d?(:\d\d)? ?[ap]\.?m\b")
_OF_A_DATE = ("day", "short_year")

Meanings = dict[str, object]  # by the name of the slot that each can fill
Kind = frozenset[str]  # a word and the slots that it can fill, by which forms are looked up


class Token(Struct, gc=False):
    word: str  # in lower case
    start: int
    end: int
    meanings: Meanings
    kind: Kind


@lru_cache(maxsize=64)
def tokenize(text: str) -> tuple[Token, ...]:
    lowered = text.translate(_PLAIN).lower()
    pieces = list(_TOKEN.finditer(lowered))
    tokens: list[Token] = []
    at = 0
    while at < len(pieces):
        word, size = pieces[at][0], 1
        if _bare(word) in OPENERS:
            word, size = _compound([piece[0] for piece in pieces[at : at + _LONGEST_COMPOUND]])
        start, end = pieces[at].start(), pieces[at + size - 1].end()
        token = Token(word, start, end, *_look_up(word))
        if tokens:
            _fit_together(tokens[-1], token)
            if "weekday" in tokens[-1].meanings and _REST_OF_A_RANGE.match(lowered, end):
                _not_a_day(token)  # "Wed 6-8pm" begins at six, even on Wednesday the 6th
        tokens.append(token)
        at += size
    return tuple(tokens)


def _fit_together(before: Token, token: Token) -> None:
    """Settle what two neighbours say about each other."""
    if "letter" in token.meanings and token.start == before.end:  # "10a", unlike "10 a day"
        token.meanings = token.meanings | {"suffix": token.meanings["letter"]}
    if "day" in before.meanings and _counts_something(token):
        # The 10 of "Friday 10 pm" is neither a day of the month nor a year.
        _not_a_day(before)


def _not_a_day(token: Token) -> None:
    meanings = token.meanings.items()
    token.meanings = {slot: value for slot, value in meanings if slot not in _OF_A_DATE}


def _bare(word: str) -> str:
    return word.replace("'", "")


def _compound(words: list[str]) -> tuple[str, int]:
    """The longest spelling that `words` begin with ("new year's eve"), and its size."""
    for size in range(len(words), 1, -1):
        joined = "_".join(_bare(word) for word in words[:size] if word not in "-.")
        if joined in COMPOUNDS and words[size - 1] not in "-.":
            return joined, size
    return words[0], 1


def _counts_something(token: Token) -> bool:
    if token.word in ("times", "past"):
        return True
    return not token.meanings.keys().isdisjoint(("half", "suffix", "oclock"))


@lru_cache(maxsize=4096)
def _look_up(word: str) -> tuple[Meanings, Kind]:
    meanings = _meanings(word)
    return meanings, frozenset([word, *meanings])


def _meanings(word: str) -> Meanings:
    if word[0].isdecimal():
        return _figures(word)
    found = {slot: table[word] for slot, table in MEANINGS.items() if word in table}
    if word in CARDINALS:
        number = CARDINALS[word]
        found |= _cardinal(number, two_digits=number >= 10) | {"spelled": number}
    if word in ORDINALS:
        found |= {"nth": ORDINALS[word], "day": ORDINALS[word]}
    if word[0].isalpha():
        found["word"] = word
    return found


def _figures(word: str) -> Meanings:
    if "t" in word and ":" in word:
        return {"stamp": word.upper()}
    if len(word) > _LONGEST_FIGURES:
        return {}
    if word.isdecimal():
        found = _cardinal(int(word), two_digits=len(word) == 2) | {"digits": word}
        if len(word) == 2:
            found["short_year"] = int(word)
        return found
    if word[-1].isalpha():
        return _ordinal(int(word[:-2]))
    if ":" in word:
        return {"time": word}
    found = {"figures": word}
    whole, _, fraction = word.partition(".")
    if whole.isdecimal() and fraction.isdecimal():
        found["count"] = float(word)
        if len(fraction) == 2:
            found["dotted"] = f"{whole}:{fraction}"
    return found


def _ordinal(n: int) -> Meanings:
    found: Meanings = {"nth": n, "day": n}
    if 1 <= n <= 5:
        found["place"] = n
    return found


def _cardinal(n: int, *, two_digits: bool) -> Meanings:
    found: Meanings = {"number": n, "count": n}
    if n <= 24:
        found["hour"] = n
    if n < 60 and two_digits:
        found["minute"] = n
    if 0 < n < 40:  # a little past 31, so that "May 32" is an error and not a title
        found["day"] = n
    return found
