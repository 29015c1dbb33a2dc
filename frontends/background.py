"""The work that goes on beside the user's turns."""

from collections.abc import Iterator
from contextlib import contextmanager

from assistant.storage import backups
from assistant.toolkit import Turn
from config import settings
from frontends.terminal import Terminal


@contextmanager
def beside_chat(terminal: Terminal) -> Iterator[None]:
    yield


def after_one_shot(turn: Turn) -> None:
    """The reply is already out, so none of this slows it."""
    if turn.changes and not turn.dry_run:
        backups.keep_daily(settings().database, turn.now.date())
