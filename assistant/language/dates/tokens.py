"""Text as tokens, each with everything that it could mean in a date."""

import re
from functools import lru_cache
from typing import Any

from msgspec import Struct

from assistant.language.dates.words import CARDINALS, COMPOUNDS, MEANINGS, OPENERS, ORDINALS

_TOKEN = re.compile(
    # 17:30, 3/4 or 8.30, 2027-01-04 (but not the hours of "3-5pm"), 4th, or plain figures
    r"\d+(?:(?::\d\d)+|(?:[./]\d+)+|(?:-\d+)+(?![\d:]| ?[ap]\.?m\b)|(?:st|nd|rd|th)\b)?"
    r"|[ap]\.m\b\.?|ev(?:ery)?!|[^\W\d]+(?:'\w*)?|\S"
)
# İ is the one letter that grows in lower case, which would shift every span after it.
_PLAIN = str.maketrans({"’": "'", "–": "-", "—": "-", "İ": "i"})
_LONGEST_COMPOUND = 5
_OF_A_DATE = ("day", "short_year")


class Token(Struct, gc=False):
    word: str  # in lower case
    start: int
    end: int
    meanings: dict[str, Any]


def tokenize(text: str) -> list[Token]:
    lowered = text.translate(_PLAIN).lower()
    pieces = [(found[0], *found.span()) for found in _TOKEN.finditer(lowered)]
    tokens: list[Token] = []
    at = 0
    while at < len(pieces):
        word, start, _ = pieces[at]
        size = 1
        if _bare(word) in OPENERS:
            word, size = _compound([piece[0] for piece in pieces[at : at + _LONGEST_COMPOUND]])
        at += size
        token = Token(word, start, pieces[at - 1][2], _meanings(word))
        if tokens and "day" in tokens[-1].meanings and _counts_something(token):
            # The 10 of "Friday 10 pm" is neither a day of the month nor a year.
            before = tokens[-1].meanings
            tokens[-1].meanings = {slot: before[slot] for slot in before if slot not in _OF_A_DATE}
        tokens.append(token)
    return tokens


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
    return token.word in ("times", "past") or bool(token.meanings.keys() & {"half", "oclock"})


@lru_cache(maxsize=4096)
def _meanings(word: str) -> dict[str, Any]:
    if word[0].isdecimal():
        return _figures(word) if len(word) <= 10 else {}
    found = {slot: table[word] for slot, table in MEANINGS.items() if word in table}
    if word in CARDINALS:
        found |= _cardinal(CARDINALS[word], CARDINALS[word] >= 10) | {"spelled": CARDINALS[word]}
    if word in ORDINALS:
        found |= {"nth": ORDINALS[word], "day": ORDINALS[word]}
    if word[0].isalpha():
        found["word"] = word
    return found


def _figures(word: str) -> dict[str, Any]:
    if word.isdecimal():
        found = _cardinal(int(word), len(word) == 2) | {"digits": word}
        if len(word) == 2:
            found["short_year"] = int(word)
        return found
    if word[-1].isalpha():
        n = int(word[:-2])
        return {"nth": n, "day": n} | ({"place": n} if 1 <= n <= 5 else {})
    if ":" in word:
        return {"time": word}
    whole, dot, fraction = word.partition(".")
    if dot and whole.isdecimal() and fraction.isdecimal():
        dotted = {"dotted": f"{whole}:{fraction}"} if len(fraction) == 2 else {}
        return {"count": float(word), "figures": word} | dotted
    return {"figures": word}


def _cardinal(n: int, two_digits: bool) -> dict[str, Any]:
    found = {"number": n, "count": n}
    if n <= 24:
        found["hour"] = n
    if n < 60 and two_digits:
        found["minute"] = n
    if 0 < n < 40:  # a little past 31, so that "May 32" is an error and not a title
        found["day"] = n
    return found
