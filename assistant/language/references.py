"""The ways to point at tasks without their names: ids, "it", "the second one"."""

import re
from itertools import pairwise

from assistant.language.dates.words import CARDINALS, ORDINALS
from assistant.tasks.task import MAX_ID

MAX_RANGE = 1_000
THIS_ONE = frozenset(
    f"{pointer}{noun}"
    for pointer in ("this", "that")
    for noun in ("", " one", " task", " reminder", " item")
) | {"it", "the reminder", "the task"}
THESE = frozenset(
    {"them", "these", "those", "both", "them all", "all of them", "them both", "both of them"}
    | {"these tasks", "those tasks", "all of these", "all of those", "all those", "all these"}
)

_ID_WORDS = frozenset("task tasks item items todo number numbers id ids reminder and &".split())
_MARKED_ID = r"(?i)(?:\b(?:task|number|item) #?|#)([0-9]{1,9})\b"
_COUNTED = frozenset("tasks things items reminders chores errands todos".split())
_PLACE_WORDS = frozenset("the one ones task tasks item items and".split())


def split_at_exception(text: str) -> tuple[str, str] | None:
    """ "everything but the rent" as "everything" and "the rent"."""
    found = re.fullmatch(r"(?i)(.+?),? (?:except(?: for)?|but(?: not)?|apart from) (.+)", text)
    return (found[1], found[2]) if found else None


def listed_names(text: str) -> list[str]:
    return re.split(r",? and |, ", text)


def read_ids(text: str) -> list[int] | None:
    """ "3", "task #3", "tasks 3, 4 and 9", "3-7", "task three"."""
    words = text.lower().replace(",", " ").replace("#", " ").replace(" through ", "-").split()
    if not words or words[-1] in _ID_WORDS:
        return None  # "3 tasks" is a count
    ids: list[int] = []
    for word in words:
        first, dash, last = word.partition("-")
        if word in CARDINALS and words[0] in _ID_WORDS and len(words) == 2:
            ids.append(CARDINALS[word])
        elif _is_id(first) and not dash:
            ids.append(int(first))
        elif _is_id(first) and _is_id(last) and 0 < int(last) - int(first) < MAX_RANGE:
            ids += range(int(first), int(last) + 1)
        elif word not in _ID_WORDS and (ids or word not in ("no", "no.")):  # but "3, no, 4"
            return None
    return ids or None


def count_in(text: str) -> str | None:
    """The "2 tasks" of "delete 2 tasks", which says how many but not which."""
    for number, noun in pairwise(text.lower().split()):
        if noun.rstrip(".!,") in _COUNTED and (_is_id(number) or number in CARDINALS):
            return f"{number} {noun.rstrip('.!,')}"
    return None


def ids_in(message: str) -> list[int]:
    """Those that a sentence plainly gives as ids: "task 3", "number 4", "#5"."""
    return [int(found) for found in re.findall(_MARKED_ID, message)]


def read_places(text: str) -> list[int] | None:
    """Indexes into the last list: "the second one", "the first and last", "the first three"."""
    words = [word for word in text.lower().replace(",", " ").split() if word not in _PLACE_WORDS]
    match words:
        case ["first" | "top" | "last" as end, size] if size in CARDINALS or _is_id(size):
            count = min(CARDINALS.get(size) or int(size), MAX_RANGE)
            return list(range(-count, 0) if end == "last" else range(count)) or None
    places = []
    for word in words:
        if word in ORDINALS:
            places.append(ORDINALS[word] - 1)
        elif word in ("top", "last"):
            places.append(0 if word == "top" else -1)
        elif word[:1].isdigit() and re.fullmatch(r"[1-9]\d?(st|nd|rd|th)", word):
            places.append(int(word[:-2]) - 1)
        else:
            return None
    return places or None


def _is_id(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < len(str(MAX_ID))
