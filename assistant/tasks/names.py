"""Matching a task by name."""

from collections.abc import Mapping, Sequence

from assistant.tasks.task import Task
from assistant.text import unquote

_GLUE = frozenset("the a an my our that this to for about of on with".split())
_NOUNS = frozenset("task reminder todo to-do item one entry thing called named titled".split())


def key_words(name: str) -> str:
    """The words of a name that a title must have: "the dentist task" is "dentist"."""
    words = unquote(name).lower().split()
    kept = [word for word in words if word not in _GLUE]
    while kept and kept[0] in _NOUNS:
        kept.pop(0)
    while kept and kept[-1] in _NOUNS:
        kept.pop()
    return " ".join(word.strip("\"'“”‘’") for word in kept)


def closest(name: str, candidates: Sequence[Task]) -> Sequence[Task]:
    """Of the tasks that have all the name's words, those that have no others, if there are any."""
    wanted = key_words(name)
    return [task for task in candidates if key_words(task.title) == wanted] or candidates


def near_misses(name: str, titles: Mapping[int, str]) -> list[int]:
    """The ids of up to three titles in which every word of the name is nearly found."""
    from rapidfuzz import fuzz, process
    from rapidfuzz.distance import OSA

    def has(title: str, word: str) -> bool:
        slips = 0 if len(word) < 3 or word.isdigit() else 1 if len(word) < 8 else 2
        return any(OSA.distance(word, other) <= slips for other in key_words(title).split())

    wanted = key_words(name)
    likely = process.extract(
        wanted, titles, scorer=fuzz.partial_ratio, processor=str.lower, score_cutoff=60, limit=50
    )
    return [id_ for title, _, id_ in likely if all(has(title, w) for w in wanted.split())][:3]
