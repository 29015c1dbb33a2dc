"""Telling at a glance whether tasks have changed, so that what was worked out from them can stay.

An edition is a random key, which `rows.write` renews in the transaction that changes the tasks.
So it holds across processes, a rollback and a restored backup.
"""

from collections.abc import Callable, Hashable
from datetime import datetime
from functools import lru_cache, wraps
from typing import TypeVar, TypeVarTuple

from msgspec import Struct

from assistant.storage import rows
from assistant.storage.connection import connect
from assistant.storage.reading import next_id
from assistant.tasks.view import View

T = TypeVar("T")
More = TypeVarTuple("More")


class Mark(Struct, frozen=True):
    """The state of the list at some moment."""

    edits: str  # the edition that every write renews, but for an add and a rewording
    next_id: int
    open: int


def mark() -> Mark:
    (still_open,) = connect().execute("SELECT total(tasks) FROM open_days").fetchone()
    return Mark(_edition(rows.EDITS), next_id(), int(still_open))


def added_since(then: Mark) -> int | None:
    """How many tasks are new, or None if anything else has changed."""
    now = mark()
    added = now.next_id - then.next_id
    # A task that has come back with its old id shows only in the count.
    if now.edits != then.edits or now.open != then.open + added:
        return None
    return added


def kept_for_series(
    function: Callable[[View, datetime, *More], T],
) -> Callable[[View, datetime, *More], T]:
    """Keep what a function makes of a view's series, for the minute or until one of them changes.

    No index has a series' current occurrence, so every screen would go through all of them.
    """

    @lru_cache(maxsize=64)
    def kept(key: Hashable, view: View, now: datetime, more: tuple[*More]) -> T:
        return function(view, now, *more)

    @wraps(function)
    def look_up(view: View, now: datetime, /, *more: *More) -> T:
        key = _edition(rows.SERIES), now.tzinfo, now.fold  # equal datetimes can differ in these
        return kept(key, view, now.replace(second=0, microsecond=0), more)

    return look_up


def _edition(name: str) -> str:
    """With the checklists, since their items stay out of most views."""
    query = """SELECT value FROM state WHERE key = ?
        UNION ALL SELECT name FROM projects WHERE checklist"""
    return " ".join(text for (text,) in connect().execute(query, (name,)))
