"""The tasks that sync has yet to send. Nothing is noted until it is set up.

A task that is noted here and is not in the list was removed on purpose. One that is merely
missing was not, so a damaged list can't empty the server.
"""

import sqlite3
from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum

from assistant.storage.connection import connect
from assistant.storage.rows import AMONG, encode

_WAS_SENT = "uid IN (SELECT uid FROM sync_items WHERE state != 'gone')"


class Restored(StrEnum):
    """Of a task that came back with a backup, until it is edited or synced."""

    SENT = "sent"  # so if the server lacks it, it has been deleted since
    SETTLED = "settled"  # the same, and its edits that were waiting have been sent or undone
    UNSURE = "unsure"  # it may never have got there


def note(uids: Iterable[str], now: datetime) -> None:
    """Call it in the transaction that changes them."""
    db = connect()
    if db.execute("SELECT 1 FROM sync_lists UNION ALL SELECT 1 FROM sync_unsent").fetchone():
        noted = "REPLACE INTO sync_unsent (uid, at) SELECT value, ? FROM json_each(?)"
        db.execute(noted, (int(now.timestamp()), encode(list(uids))))


def note_unchanged(where: str, *values: object) -> None:
    """Have sync look at some tasks again, though nobody has edited them."""
    connect().execute(
        "INSERT OR IGNORE INTO sync_unsent (uid, at) SELECT uid, 0 FROM tasks"
        f" WHERE status != 'deleted' AND EXISTS (SELECT 1 FROM sync_lists) AND {where}",
        values,
    )


def note_restore(backup: sqlite3.Connection, *, is_synced: bool, is_final: bool) -> None:
    """Mark the tasks of a backup that is about to be put back, since the server's are newer.

    With `is_final`, its list went out of use as it was copied, so what it had not sent is unsent.
    """
    if is_synced:
        every = "SELECT uid, 0 FROM tasks WHERE status != 'deleted'"
        backup.execute(f"INSERT OR IGNORE INTO sync_unsent (uid, at) {every}")
    marked = f"UPDATE sync_unsent SET restored = iif({_WAS_SENT}, ?, ifnull(restored, ?))"
    if is_final:
        backup.execute(marked, (Restored.SENT, None))
    else:
        backup.execute(marked, (Restored.SENT, Restored.UNSURE))


def learn_from(replaced: sqlite3.Connection, backup: sqlite3.Connection, *, is_final: bool) -> None:
    """The list that a backup replaces knows which of its tasks have reached the server since."""
    was_deleted = "status = 'deleted' AND EXISTS (SELECT 1 FROM sync_lists)"
    marks = replaced.execute(
        f"SELECT iif({_WAS_SENT} OR {was_deleted}, ?, restored), uid"
        " FROM tasks LEFT JOIN sync_unsent USING (uid)",
        (Restored.SENT,),
    )
    backup.executemany("UPDATE sync_unsent SET restored = ? WHERE uid = ?", marks)
    if not is_final:
        at_rest = f"{_WAS_SENT} AND uid NOT IN (SELECT uid FROM sync_unsent)"
        marks = replaced.execute(f"SELECT ?, uid FROM tasks WHERE {at_rest}", (Restored.SETTLED,))
        backup.executemany("UPDATE sync_unsent SET restored = ? WHERE uid = ?", marks)


def erase(uids: Iterable[str]) -> None:
    """Drop sync's copies of erased tasks. Their items are still to be deleted from the server."""
    db, among = connect(), encode(list(uids))
    db.execute(f"DELETE FROM sync_items WHERE uid {AMONG} AND state != 'there'", (among,))
    db.execute(f"UPDATE sync_items SET copies = '{{}}' WHERE uid {AMONG}", (among,))


def mark() -> tuple[int, float] | None:
    """A value that changes with the waiting tasks. None if none waits, or all are refused."""
    query = "SELECT count(*), total(at) FROM sync_unsent WHERE refusal IS NULL"
    count, times = connect().execute(query).fetchone()
    if not count:
        return None
    return (count, times)
