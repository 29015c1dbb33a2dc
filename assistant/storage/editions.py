"""Telling at a glance whether tasks have changed, so that what was worked out from them can stay.

An edition is a random key, which `rows.write` renews in the transaction that changes the tasks.
So it holds across processes, a rollback and a restored backup.
"""

from collections.abc import Callable, Hashable
from datetime import datetime
from functools import lru_cache, wraps
from typing import TypeVar, TypeVarTuple

from assistant.storage import projects, rows, state
from assistant.tasks.view import View

T = TypeVar("T")
More = TypeVarTuple("More")


def of_edits() -> str:
    """It changes with every write but an add, and when a project becomes a checklist."""
    return _edition(rows.EDITS)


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
    return " ".join([state.get(name, str) or "", *projects.checklists()])
