"""Matching a part of a message against the phrasebook."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from assistant.language import verbs
from assistant.language.asked.days import WHEN_OPENS
from assistant.language.asked.kinds import Kind
from assistant.language.asked.phrasebook import CLASSES, NEWS, ORDERS

_SIGNS = {
    "[": "(?:",
    "]": ")?",
    "]*": ")*",
    "(": "(?:",
    ")": ")",
    "|": "|",
    "...": " .+",
    "<task>": " (?P<task>.+?)",
    "<when>": f" (?P<when>{WHEN_OPENS}.*)",
    "<deed>": r" (?P<deed>\w+)",
    "<verb>": r" (?P<verb>\w+)",
    "<word>": r" \S+",
    "<mark>": r" [#@+]\S+",
    "<quote>": " [\"'“].*",
    "<length>": r" (?:[\d.]+ ?|(?:\w+|half an?|a couple of) )(?:h|m|hrs?|hours?|mins?|minutes?)"
    r"(?: ?\d+ ?m\w*| and a half| or so)?",
}


class Reading(Struct, frozen=True):
    kinds: Kind
    task: str = "it"  # the words that say which. With an order to move, they still have the date.
    when: str = ""
    deed: str = ""  # "paid", which completes only a task that paying does


def order_in(part: str) -> Reading | None:
    return _first(ORDERS, part)


def news_in(part: str) -> Reading | None:
    """What a statement calls for: "the rent is paid", "the party is on Friday now"."""
    return _first(NEWS, part)


def ordering_verb(text: str) -> str:
    """The verb that the text opens with, if an order could."""
    pattern = _pattern("SET|CLEAR|MARK|MOVE|DELETE|TICK|OTHER_VERB")
    if found := re.match(f"({pattern}) ", f" {text} "):
        return found[1].strip()
    return ""


def _first(table: str, part: str) -> Reading | None:
    for kinds, pattern in _rows(table):
        found = re.fullmatch(pattern, f" {part}")
        if not found:
            continue
        slots = {name: words for name, words in found.groupdict().items() if words}
        if "verb" in slots:
            return Reading(kinds, slots["task"], deed=slots["verb"])
        if "deed" not in slots or _is_my_deed(found):
            return Reading(kinds, **slots)
    return None


def _is_my_deed(found: re.Match[str]) -> bool:
    """ "Called mum" and "rent paid" are, but not "mum called"."""
    deed = found["deed"]
    if found.start("task") == 1 and verbs.base(deed) in verbs.CONTACTING:
        return False
    return verbs.is_past(deed) or deed in verbs.SAME_IN_THE_PAST


def _rows(table: str) -> Iterator[tuple[Kind, str]]:
    for line in filter(str.strip, table.splitlines()):
        names, form = line.split(maxsplit=1)
        kinds = Kind.NOTHING
        for name in names.upper().split("+"):
            kinds |= Kind[name]
        yield kinds, _pattern(form)


@cache
def _pattern(form: str) -> str:
    """A form as a regular expression, in which each word has a space before it."""
    pieces = []
    for token in re.findall(r"\]\*|[][()|]|[^][()|\s]+", form):
        if token in CLASSES:
            pieces.append(f"(?:{_pattern(CLASSES[token])})")
        elif token in _SIGNS:
            pieces.append(_SIGNS[token])
        elif token.startswith(("'", "n't", ",")):
            pieces.append(token)
        else:
            pieces.append(f" {token}")
    return "".join(pieces)
