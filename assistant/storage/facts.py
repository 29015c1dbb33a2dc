"""The short facts and preferences that the model is told with every request."""

from collections.abc import Sequence

from msgspec import Struct

from assistant.calls import Author
from assistant.storage import revisions, state

KEY = "facts"


class Fact(Struct, frozen=True):
    text: str
    foreign: bool = False  # it may be someone else's words


def remembered() -> list[Fact]:
    return state.get(KEY, list[Fact]) or []


def keep(facts: Sequence[Fact], author: Author) -> None:
    """Put these in place of the remembered ones, as part of the author's request."""
    revisions.put(KEY, facts or None, author)


def forgotten() -> set[str]:
    """Those that only undo still has."""
    ever = {fact.text for facts in revisions.past_values(KEY, list[Fact]) for fact in facts}
    return ever - {fact.text for fact in remembered()}
