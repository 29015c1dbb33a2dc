"""Looking after the list: the daily backup, and word of a list that went missing."""

import sqlite3
from contextlib import suppress

from assistant import clock
from assistant.storage import backups, state
from assistant.storage.losses import Loss
from config import settings
from frontends.workers import Workers


def back_up() -> None:
    """Raises `Damaged` in place of copying a list that is."""
    with suppress(OSError, sqlite3.OperationalError):  # `doctor` tells of a copy that is missing
        backups.keep_daily(settings().database, clock.now().date())


def tell_of_loss(workers: Workers, *, in_view: bool) -> None:
    """Say that the list went missing, until the end of the day on which a person has heard it."""
    loss, today = state.get("loss", Loss), clock.now().date()
    if loss is None or loss.told_on not in (None, today):
        return
    is_told = workers.alarm(loss.warning) or in_view
    if is_told and loss.told_on is None:
        state.jot("loss", Loss(loss.warning, today))
