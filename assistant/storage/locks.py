"""Locks beside the list, which the system releases however a process ends."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from assistant.errors import UserError
from assistant.storage import files
from config import settings


@contextmanager
def sign(name: str) -> Iterator[None]:
    """Put up a sign. A reader's lock in SQLite is the one portable lock that many can hold."""
    with closing(sqlite3.connect(created(name), isolation_level=None)) as held:
        held.execute("BEGIN")
        held.execute("SELECT count(*) FROM sqlite_master").fetchone()
        yield


def is_up(name: str) -> bool:
    """Whether any process has this sign up."""
    if not path(name).exists():
        return False
    try:
        with closing(sqlite3.connect(path(name), timeout=0, isolation_level=None)) as held:
            held.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def last_put_up(name: str) -> float:
    """When a process last put this sign up, or 0."""
    if not path(name).exists():
        return 0
    return path(name).stat().st_mtime


def path(name: str) -> Path:
    database = settings().database
    return database.with_name(f"{database.name}.locks") / name


def created(name: str) -> Path:
    """The path of a file of the user's own that exists."""
    place = path(name)
    try:
        for folder in (place.parent.parent, place.parent):
            files.make_folder(folder)
        place.touch(mode=0o600)
    except OSError as error:
        raise UserError(f"{place.parent} can't be created: {error.strerror}.") from None
    return place
