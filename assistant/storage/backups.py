"""Copies of the database: one before each upgrade, and a few daily ones."""

import os
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

from assistant.tasks.wording import day_words

KEPT = 5


def folder(database: Path) -> Path:
    return database.with_name(f"{database.name}.backups")


def daily(database: Path) -> list[Path]:
    """The daily copies, oldest first."""
    return sorted(folder(database).glob("????-??-??.db"))


def still_held(database: Path, today: date) -> str:
    """For how long the copies will hold what has just been erased from the list."""
    sentences = []
    if daily(database):
        day = day_words(today + timedelta(days=KEPT), today)
        sentences.append(
            f"The daily backups lose them after {KEPT} more days of use: {day} at best."
        )
    for path in database.parent.glob(f"{database.name}.v*.bak"):
        sentences.append(f"{path}, from before an upgrade, is kept until you delete it.")
    return " ".join(sentences) or "No backup holds them."


def copy(database: Path, target: Path) -> None:
    """A consistent copy, which has its name only once it is whole."""
    partial = target.with_name(f"{target.name}.{os.getpid()}.part")
    partial.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(database)) as old, closing(sqlite3.connect(partial)) as new:
            old.backup(new)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def keep_daily(database: Path, today: date) -> None:
    """Make today's copy if there is none, and drop the oldest beyond `KEPT`."""
    target = folder(database) / f"{today}.db"
    if target.exists() or not database.exists():
        return
    target.parent.mkdir(mode=0o700, exist_ok=True)
    copy(database, target)
    kept = daily(database)[-KEPT:]
    for path in target.parent.glob("????-??-??.db*"):
        # This also sweeps up what a killed process left half written on an earlier day.
        if path not in kept and not path.name.startswith(target.name):
            path.unlink(missing_ok=True)
