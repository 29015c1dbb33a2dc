"""Recent readings. Many sentence forms try the same date words, and only the first pays."""

from collections.abc import Callable, Hashable
from datetime import datetime
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from assistant.language.dates.grammar import DateError
from config import settings

T = TypeVar("T")
P = ParamSpec("P")

_MOST = 256


def remembered(
    read: Callable[Concatenate[str, datetime, P], T],
) -> Callable[Concatenate[str, datetime, P], T]:
    """Keep what a reader made of a text, or why it refused it."""
    outcomes: dict[Hashable, T | DateError] = {}

    @wraps(read)
    def reader(text: str, now: datetime, /, *args: P.args, **options: P.kwargs) -> T:
        # Equal datetimes can differ in their zone and fold.
        key = (text, now, now.tzinfo, now.fold, settings(), *args, *options.items())
        outcome = outcomes.get(key)
        if outcome is None:
            try:
                outcome = read(text, now, *args, **options)
            except DateError as error:
                outcome = error
            if len(outcomes) >= _MOST:
                outcomes.clear()
            outcomes[key] = outcome
        if isinstance(outcome, DateError):
            raise outcome.with_traceback(None)
        return outcome

    return reader
