"""What readers give: values and calls, each with any doubt about it. They decide nothing."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from assistant.calls import Arguments, Call
from assistant.language.context import Context


class Doubt(IntEnum):
    """Why a reading may be wrong, from the mildest reason to the gravest."""

    NONE = 0
    LITERAL = 1  # it takes the words as typed, and a model might make more of them
    UNRESOLVED = 2  # it names a task or a date that is not there, which the tool will say
    WORDING = 3  # a careful reader could take the words another way
    UNASKED = 4  # nothing was asked for; it only looks like a task


# One argument's value, or several arguments by their names.
Value = str | int | list[int] | list[str] | Arguments


class Unsure(Struct, frozen=True):
    """A slot reader's best guess."""

    value: Value
    doubt: Doubt = Doubt.WORDING


Filling = Value | Unsure | None  # None is "these words are not mine"
Reader = Callable[[str, Context], Filling]
SomeValue = TypeVar("SomeValue", bound=Value)


def doubting(value: SomeValue, doubt: Doubt) -> SomeValue | Unsure:
    return Unsure(value, doubt) if doubt else value


class Candidate(Struct, frozen=True):
    """One reading of a whole message."""

    calls: Sequence[Call]
    changes: bool  # whether it would change tasks
    doubt: Doubt = Doubt.NONE
    certain: int = 0  # how many of the first calls the doubt is not about

    @property
    def sure(self) -> bool:
        return not self.doubt

    @property
    def has_free_text(self) -> bool:
        """Whether it takes in words as they come, as a title or a note does."""
        return not {"title", "note", "description"}.isdisjoint(self.calls[0].arguments)

    def doubted(self, doubt: Doubt = Doubt.WORDING) -> "Candidate":
        return replace(self, doubt=max(self.doubt, doubt))

    def leaving_out(self, unused: Iterable[str]) -> "Candidate":
        """A reading with no use for some words is never sure, and its question names them."""
        first, *others = self.calls
        if unused := tuple(unused):
            calls = [replace(first, unused=(*first.unused, *unused)), *others]
            return replace(self, calls=calls).doubted()
        return self


def together(candidates: Iterable[Candidate]) -> Candidate:
    """Several requests as one, which is as doubtful as the most doubtful of them."""
    parts = list(candidates)
    return Candidate(
        [call for part in parts for call in part.calls],
        changes=any(part.changes for part in parts),
        doubt=max(part.doubt for part in parts),
    )
