"""One connection for each thread, its transactions, and SQLite's errors in plain words."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from assistant import clock
from assistant.errors import UserError
from assistant.storage import backups, files, locks, schema
from config import settings

LOCK_WAIT = 5  # seconds

_SHORT_WAIT = 250  # milliseconds
_LONG_WRITE = "writing"

_thread = threading.local()
_rehearsing = False


class Unwritable(UserError):
    """Unlike a lock, this lasts until the user does something."""


def connect() -> sqlite3.Connection:
    """This thread's connection. The first use creates or upgrades the file."""
    path = settings().database
    opened = getattr(_thread, "path", None)
    if opened is not path and opened != path:  # comparing paths is slow, and this is on every query
        with explained():
            if _rehearsing:
                _thread.db = _copy_in_memory(path)
            else:
                _thread.db = _open(path)
    _thread.path = path
    db: sqlite3.Connection = _thread.db
    return db


def close() -> None:
    """Close this thread's connection. The next use opens it again."""
    if getattr(_thread, "path", None):
        _thread.db.close()
        _thread.path = None


def follow_file() -> None:
    """Let go of a file that was deleted, moved or replaced: what is written to it would be lost."""
    path = getattr(_thread, "path", None)
    if path is None or _rehearsing or _thread.db.in_transaction:
        return
    identity = _identity(path)
    if identity == _thread.identity:
        return
    if identity is None:
        with suppress(OSError, sqlite3.Error):
            backups.rescue(_thread.db, path, clock.now().date())
    close()


def is_rehearsal() -> bool:
    return _rehearsing


def rehearse() -> None:
    """For --dry-run: from here on, this process works on a copy in memory."""
    global _rehearsing
    _rehearsing = True
    close()


@contextmanager
def transaction(held_up: Callable[[str], None] | None = None) -> Iterator[sqlite3.Connection]:
    """All or nothing, and on disk when the block ends. Inside another, it is part of that one.

    `held_up` is told when it has to wait for a large change that another process is making.
    """
    db = connect()
    if db.in_transaction:
        yield db
        return
    with explained(), ExitStack() as _thread.at_end, db:
        _begin(db, held_up)
        yield db


def take_long() -> None:
    """Have other writers wait for this transaction, however long it takes."""
    if not _rehearsing:
        _thread.at_end.enter_context(locks.sign(_LONG_WRITE))


def on_rollback(put_back: Callable[[], object]) -> None:
    """Have something outside the list share the fate of the transaction that is under way."""

    def end(failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            put_back()

    _thread.at_end.push(end)


@contextmanager
def in_passing() -> Iterator[sqlite3.Connection]:
    """A transaction for what may be lost: it waits for neither the disk nor a long lock."""
    db = connect()
    db.execute("PRAGMA synchronous = NORMAL")
    try:
        with explained(), db:
            _try_to_begin(db)
            yield db
    finally:
        db.execute("PRAGMA synchronous = FULL")


@contextmanager
def explained() -> Iterator[None]:
    """Turn a fault of the file or the disk into a message with its remedy."""
    try:
        yield
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").partition("_")[0]
        if name in ("CORRUPT", "NOTADB"):
            raise backups.Damaged(settings().database) from None
        remedy = _remedy(name, error)
        if remedy is None:
            raise
        if name in ("BUSY", "LOCKED"):
            raise UserError(remedy) from None
        raise Unwritable(remedy) from None


def examine(path: Path) -> int:
    """The format of a file that is sound. It is neither created nor upgraded."""
    with closing(sqlite3.connect(path, timeout=LOCK_WAIT)) as db:
        version = schema.version(db, path)
        if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise backups.Damaged(path)
    return version


def _begin(db: sqlite3.Connection, held_up: Callable[[str], None] | None) -> None:
    deadline = time.monotonic() + LOCK_WAIT
    while True:
        try:
            _try_to_begin(db)
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
            if locks.is_up(_LONG_WRITE):
                deadline = time.monotonic() + LOCK_WAIT
                if held_up:
                    held_up("Waiting for an import or another large change to finish")
                    held_up = None
            elif time.monotonic() > deadline:
                raise


def _try_to_begin(db: sqlite3.Connection) -> None:
    db.execute(f"PRAGMA busy_timeout = {_SHORT_WAIT}")
    try:
        db.execute("BEGIN IMMEDIATE")
    finally:
        db.execute(f"PRAGMA busy_timeout = {LOCK_WAIT * 1000}")


def _remedy(name: str, error: sqlite3.Error) -> str | None:
    path = settings().database
    match name:
        case "BUSY" | "LOCKED":
            return f"Another program has the task list locked ({path}). Close it, or try again."
        case "FULL" | "IOERR":
            return f"The disk that holds {path} is full or failing ({error}). Free some space."
        case "READONLY" | "CANTOPEN" | "PERM":
            return f"{path} can't be written. Check its permissions, or set TASK_AGENT_DB."
    return None


def _open(path: Path) -> sqlite3.Connection:
    if not path.exists():
        try:
            files.make_folder(path.parent)
            path.touch(mode=0o600)
        except OSError as error:
            raise UserError(
                f"{path} can't be created: {error.strerror}. Fix that, or set TASK_AGENT_DB."
            ) from None
    db = sqlite3.connect(path, timeout=LOCK_WAIT, isolation_level=None)
    db.execute("PRAGMA synchronous = FULL")
    if schema.version(db, path) < schema.VERSION:
        with ExitStack() as _thread.at_end, db:
            _begin(db, None)
            take_long()
            schema.upgrade(db, path, back_up=True)
        path.chmod(0o600)
    _use_wal(db)
    _thread.identity = _identity(path)
    return db


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino


def _use_wal(db: sqlite3.Connection) -> None:
    # When two processes switch a new file at once, SQLite fails one of them without waiting.
    deadline = time.monotonic() + LOCK_WAIT
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _copy_in_memory(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None)
    if path.exists():
        with closing(sqlite3.connect(path, timeout=LOCK_WAIT)) as stored:
            schema.version(stored, path)
            stored.backup(db)
    schema.upgrade(db, path, back_up=False)
    return db
