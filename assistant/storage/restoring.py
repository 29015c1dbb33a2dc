"""Putting a backup in the list's place, and keeping what was there."""

import sqlite3
import time
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from assistant.errors import UserError
from assistant.storage import backups, connection, files, locks, schema, unsent
from config import settings

_REPLACED = "-replaced-"


def restore(database: Path, backup: Path, now: datetime) -> Path | None:
    """Gives where the replaced list is kept, if there was one."""
    kept = _unused(backups.folder(database), now)
    is_final = _REPLACED in backup.name
    connection.close()
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as restored:
        with backups.opened(backup) as stored:
            stored.backup(restored)
        schema.upgrade(restored, backup, back_up=False)
        unsent.note_restore(restored, is_synced=settings().caldav is not None, is_final=is_final)
        if not _overwrite(database, restored, kept, is_final=is_final):
            _swap(database, restored, kept)
    if kept.exists():
        return kept
    return None


def _unused(folder: Path, now: datetime) -> Path:
    names = (folder / f"{now.date()}{_REPLACED}{number}.db" for number in range(1, 10_000))
    return next(name for name in names if not name.exists())


def _overwrite(database: Path, restored: sqlite3.Connection, kept: Path, *, is_final: bool) -> bool:
    """Through SQLite, so that its log and any running process follow. False if it is unreadable."""
    if not (database.exists() and database.stat().st_size):
        return False
    deadline = time.monotonic() + connection.LOCK_WAIT

    def give_up_when_locked(status: int, remaining: int, total: int) -> None:
        if status == sqlite3.SQLITE_BUSY and time.monotonic() > deadline:
            raise UserError(f"Another program has the task list locked ({database}). Close it.")

    try:
        with closing(sqlite3.connect(database, timeout=connection.LOCK_WAIT)) as live:
            live.executescript("BEGIN IMMEDIATE; ROLLBACK")
            backups.copy(database, kept)
            _carry_over(kept, restored, is_final=is_final)
            restored.backup(live, progress=give_up_when_locked)
    except sqlite3.DatabaseError as error:
        if not error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise
        return False
    return True


def _carry_over(replaced: Path, restored: sqlite3.Connection, *, is_final: bool) -> None:
    """What the phone was sent stays sent, and no number that it has seen goes to another task."""
    with suppress(sqlite3.DatabaseError), backups.opened(replaced) as old:
        if old.execute("PRAGMA user_version").fetchone() != (schema.VERSION,):
            return
        last = old.execute("SELECT seq FROM sqlite_sequence WHERE name = 'tasks'").fetchone()
        restored.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'tasks'", last)
        notes = old.execute("SELECT * FROM state WHERE key IN ('briefed', 'polled')").fetchall()
        restored.executemany("REPLACE INTO state VALUES (?, ?)", notes)
        for _, *letter in old.execute("SELECT * FROM outbox ORDER BY id").fetchall():
            restored.execute(f"REPLACE INTO outbox VALUES (NULL{', ?' * len(letter)})", letter)
        unsent.learn_from(old, restored, is_final=is_final)


def _swap(database: Path, restored: sqlite3.Connection, kept: Path) -> None:
    """The old file leaves with its log, which would damage the new one."""
    if locks.is_up("chat") or locks.is_up("serve"):
        raise UserError('A chat or "serve" still has the old list open. Stop it, and try again.')
    fresh = database.with_name(f"{database.name}.part")
    fresh.unlink(missing_ok=True)
    fresh.touch(mode=0o600)
    with closing(sqlite3.connect(fresh)) as new:
        restored.backup(new)
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            files.replace(Path(f"{kept}{suffix}"), by=Path(f"{database}{suffix}"))
    files.replace(database, by=fresh)
