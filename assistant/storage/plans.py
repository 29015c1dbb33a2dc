"""The stored plan, and what the user has said about it."""

from datetime import date, datetime
from functools import lru_cache

from msgspec import Struct

from assistant.calls import Author
from assistant.planning.outline import Outline
from assistant.planning.plan import Plan
from assistant.planning.situation import Busy
from assistant.planning.wishes import Wishes
from assistant.storage import editions, revisions, state
from assistant.text import random_key
from config import settings

_WISHES, _CURRENT, _EARLIER, _OUTLINE = "plan: wishes", "plan", "plan: earlier", "plan: outline"
_KEPT_FOR_UNDO = 5  # plans; an undo that goes further back mends the latest one


class Basis(Struct, frozen=True, kw_only=True):
    """What a plan was made from, to tell whether it still stands."""

    tasks: editions.Mark
    setting: str  # the hours and the time zone
    events_to: date  # the last day that calendars were read for
    since: float  # a timestamp


class Stored(Struct, frozen=True):
    edition: str  # of the wishes that it was made for
    plan: Plan | None  # None once the user has stopped planning
    events: list[Busy] = []  # as last read, for when the calendar can't be
    read_on: date | None = None


class Outlined(Struct, frozen=True):
    """Stored beside the latest plan, so that a screen can carry that without reading it."""

    edition: str
    outline: Outline
    events: list[Busy]
    basis: Basis
    until: float  # the timestamp at which it is outdated, if nothing else has changed by then


def setting(now: datetime) -> str:
    return f"{settings().hours} {now.tzinfo}"


def wishes() -> Wishes:
    return state.get(_WISHES, Wishes) or Wishes()


def keep_wishes(changed: Wishes, author: Author) -> None:
    revisions.put(_WISHES, changed, author)


def stored(edition: str) -> Stored:
    """The latest plan or, after an undo or a redo, the one that was made for these wishes."""
    current = _decoded(state.text_of(_CURRENT)) or Stored(edition, None)
    if current.edition == edition:
        return current
    return next((each for each in _earlier() if each.edition == edition), current)


def current() -> Plan | None:
    """The plan as it was last made, if the user has one."""
    return stored(wishes().edition).plan


def outlined() -> Outlined | None:
    """None also after an undo or a redo has changed the wishes."""
    kept = _decoded_outline(state.text_of(_OUTLINE))
    if kept and kept.edition == wishes().edition:
        return kept
    return None


def keep(new: Stored, outline: Outlined | None) -> None:
    """A plan can be made again, so it is never worth a wait for a lock."""
    old = _decoded(state.text_of(_CURRENT))
    values: dict[str, object] = {_OUTLINE: outline}
    if old and old.edition != new.edition:
        others = [each for each in _earlier() if each.edition not in (old.edition, new.edition)]
        values[_EARLIER] = [old, *others][:_KEPT_FOR_UNDO]
    if new != old:
        values[_CURRENT] = new
    state.jot_together(values)


def drop(author: Author) -> None:
    """Stop planning."""
    emptied = Wishes(edition=random_key())
    keep_wishes(emptied, author)
    keep(Stored(emptied.edition, None), None)


@lru_cache(maxsize=1)
def _decoded(text: str | None) -> Stored | None:
    """A long list's plan is large, and one request reads it several times."""
    return state.decoded(text, Stored)


@lru_cache(maxsize=1)
def _decoded_outline(text: str | None) -> Outlined | None:
    return state.decoded(text, Outlined)


def _earlier() -> list[Stored]:
    return state.get(_EARLIER, list[Stored]) or []
