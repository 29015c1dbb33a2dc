"""A list that has gone missing, which the user must hear of while its backups are fresh."""

import sqlite3
from datetime import date
from pathlib import Path

import msgspec
from msgspec import Struct

from assistant.storage import backups
from assistant.text import plural


class Loss(Struct, frozen=True):
    warning: str
    told_on: date | None = None  # it is repeated for the rest of that day


def note(db: sqlite3.Connection, database: Path, today: date) -> None:
    """A new list has been started. If backups show that there was one before, remember that."""
    found = backups.pin_last_good(database, today)
    if found is None:
        return
    backup, count = found
    loss = Loss(
        f"The task list {database} was missing or empty, so a new one was started. "
        f'"task-agent restore {backup.stem}" brings back the last backup ({plural(count, "task")}).'
    )
    db.execute("REPLACE INTO state VALUES ('loss', ?)", (msgspec.json.encode(loss).decode(),))
