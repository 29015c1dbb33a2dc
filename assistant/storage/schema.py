"""Which format a file has, and bringing an older one up to date."""

import sqlite3
from pathlib import Path

from assistant import clock
from assistant.errors import UserError
from assistant.storage import backups, losses, rows, tutorial

APPLICATION_ID = 0x5441534B  # "TASK"
VERSION = 2


def version(db: sqlite3.Connection, path: Path) -> int:
    """The file's version. A file that is not ours to change is refused."""
    found, owner, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if found > VERSION:
        raise UserError(
            f"{path} was written by a newer version of Task Agent (format {found}; this one reads "
            f"{VERSION}). It is untouched; update Task Agent."
        )
    if tables and owner != APPLICATION_ID and not tutorial.wrote(db):
        raise UserError(f"{path} is another program's database. Set TASK_AGENT_DB to a new file.")
    return int(found)


def upgrade(db: sqlite3.Connection, path: Path, *, back_up: bool) -> None:
    """Run the missing steps, inside the caller's transaction."""
    found = version(db, path)  # another process may have done it while we waited for the lock
    if found == VERSION:
        return
    from assistant.storage.migrations import to_1, to_2

    is_new = not (found or tutorial.wrote(db))
    if back_up and not is_new:
        backups.copy(path, path.with_name(f"{path.name}.v{found}.bak"))
    for migrate in (to_1.migrate, to_2.migrate)[found:]:
        migrate(db)
    rows.rederive(db, clock.now())
    if back_up and is_new:
        losses.note(db, path, clock.now().date())
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {VERSION}")
