"""The short facts and preferences that the model is told with every request."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from assistant.calls import Author
from assistant.storage import journal, state

_FACTS, _LAST_CHANGE = "facts", "facts: last change"


class Fact(Struct, frozen=True):
    text: str
    foreign: bool = False  # it may be someone else's words


class Revision(Struct, frozen=True):
    """The last change to the facts, and its place among the requests that undo knows."""

    other: list[Fact]  # the facts as they would be if it were turned over
    key: str
    conversation: str
    follows: str | None  # the conversation's latest request that had changed a task
    at: float
    state: journal.State = "done"


def remembered() -> list[Fact]:
    return state.get(_FACTS, list[Fact]) or []


def keep(facts: Sequence[Fact], author: Author) -> None:
    """Put these in place of the remembered ones."""
    if list(facts) == remembered():
        return
    last = state.get(_LAST_CHANGE, Revision)
    if not (last and last.key == author.key):
        follows = _latest_key(author)
        last = Revision(
            remembered(), author.key, author.conversation, follows, author.now.timestamp()
        )
        state.put(_LAST_CHANGE, last)
    state.put(_FACTS, facts)


def on_top(stack: journal.State, author: Author) -> Revision | None:
    """The last change, if it is what this conversation would undo ("done") or redo next."""
    last = state.get(_LAST_CHANGE, Revision)
    if last is None or (last.state, last.conversation) != (stack, author.conversation):
        return None
    latest = _latest_key(author)
    if stack == "undone" and journal.find(last.key, "undone"):  # it changed tasks as well
        top = journal.latest("undone", author.conversation)
        return last if top and top.key == last.key else None
    return last if latest in (last.follows, last.key) else None


def turn_over(revision: Revision, leaves: journal.State) -> None:
    state.put(_LAST_CHANGE, replace(revision, other=remembered(), state=leaves))
    state.put(_FACTS, revision.other)


def _latest_key(author: Author) -> str | None:
    request = journal.latest("done", author.conversation)
    return request.key if request else None
