"""Matching a task by name."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from assistant.tasks.task import Task
from assistant.tasks.words import is_unspaced, words_of
from assistant.text import unquote

_GLUE = frozenset("the a an my our that this to for about of on with".split())
_NOUNS = frozenset("task reminder todo to-do item one entry thing called named titled".split())
_PARTICLES = frozenset("up down forward back off out over earlier later".split())
# "groceries" names "grocery" and "baking" names "bake", but "organ" does not name "organize".
_ENDINGS = {("", "s"), ("", "es"), ("", "d"), ("", "ed"), ("", "ing"), ("e", "ing"), ("y", "ies")}


def key_words(name: str) -> str:
    """The words of a name that a title must have: "the dentist task" is "dentist"."""
    words = unquote(name).lower().replace("_", " ").split()
    kept = [word for word in words if word not in _GLUE]
    while kept and kept[0] in _NOUNS:
        kept.pop(0)
    while kept and kept[-1] in _NOUNS:
        kept.pop()
    return " ".join(word.strip("\"'“”‘’") for word in kept)


def is_exactly(name: str, title: str) -> bool:
    return words_of(key_words(name)) == words_of(key_words(title))


def fits(name: str, title: str) -> bool:
    """Whether the title has every word of the name."""
    words = words_of(title)
    wanted = words_of(key_words(name))
    if wanted[1:] and wanted[-1] in _PARTICLES and not _ends_as_in(wanted, words):
        return False
    return all(any(same_word(each, word) for word in words) for each in wanted)


def _ends_as_in(name: list[str], title: list[str]) -> bool:
    """In "move the parcel up", the "up" is not that of "pick up parcel"."""
    leading = [before for before, word in pairwise(title) if word == name[-1]]
    return any(same_word(word, before) for word in name[:-1] for before in leading)


def best_fits(name: str, tasks: Iterable[Task]) -> list[Task]:
    """The tasks with exactly this name, or else those whose titles have all its words."""
    fitting = [task for task in tasks if fits(name, task.title)]
    exact = [task for task in fitting if is_exactly(name, task.title)]
    return exact or fitting


def are_one_habit(tasks: Sequence[Task]) -> bool:
    """A series, with any occurrences that were moved out of it and any series that follows it."""
    return len({task.title for task in tasks}) == 1 and any(task.repeat for task in tasks)


def near_misses(name: str, titles: Mapping[int, str]) -> list[int]:
    """The ids of up to three titles in which every word of the name is nearly found."""
    from rapidfuzz import fuzz, process
    from rapidfuzz.distance import OSA

    def has(title: str, word: str) -> bool:
        slips = _slips_allowed(word)
        return any(OSA.distance(word, other) <= slips for other in key_words(title).split())

    wanted = key_words(name)
    likely = process.extract(
        wanted, titles, scorer=fuzz.partial_ratio, processor=str.lower, score_cutoff=60, limit=50
    )
    return [id_ for title, _, id_ in likely if all(has(title, w) for w in wanted.split())][:3]


def same_word(wanted: str, word: str) -> bool:
    if wanted == word:
        return True
    if is_unspaced(wanted):
        return wanted in word
    short, long = sorted((wanted, word), key=len)
    if len(short) <= 2:
        return False
    return any(
        short.endswith(dropped) and long == short.removesuffix(dropped) + ending
        for dropped, ending in _ENDINGS
    )


def is_misspelt(typed: str, word: str) -> bool:
    """Whether it is one slip away from a word so long that it is hardly another."""
    if min(len(typed), len(word)) < 6 or not typed.isalpha() or typed[0] != word[0]:
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(typed, word) == 1


def _slips_allowed(word: str) -> int:
    if len(word) < 3 or word.isdigit():
        return 0
    if len(word) < 8:
        return 1
    return 2
