"""Other programs' labels, as tags."""

from collections.abc import Iterable


def unique(tags: Iterable[str]) -> tuple[str, ...]:
    """Tags as one word each, and each once whatever its case."""
    words = {}
    for tag in tags:
        if word := "-".join(tag.strip().lstrip("@#+").split()):
            words[word.casefold()] = word
    return tuple(words.values())
