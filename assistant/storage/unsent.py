"""The tasks that sync has yet to send. Nothing is noted until it is set up.

A task that is noted here and is not in the list was removed on purpose. One that is merely
missing was not, so a damaged list can't empty the server.
"""

from collections.abc import Iterable
from datetime import datetime

from assistant.storage import state
from assistant.storage.connection import connect
from assistant.storage.rows import AMONG, encode

_RESTORED = "restored at"


def note(uids: Iterable[str], now: datetime) -> None:
    """Call it in the transaction that changes them."""
    db = connect()
    if db.execute("SELECT 1 FROM sync_lists").fetchone():
        noted = "REPLACE INTO sync_unsent (uid, at) SELECT value, ? FROM json_each(?)"
        db.execute(noted, (int(now.timestamp()), encode(list(uids))))


def note_unchanged(where: str, *values: object) -> None:
    """Have sync look at some tasks again, though nobody has edited them."""
    connect().execute(
        "INSERT OR IGNORE INTO sync_unsent (uid, at) SELECT uid, 0 FROM tasks"
        f" WHERE status != 'deleted' AND EXISTS (SELECT 1 FROM sync_lists) AND {where}",
        values,
    )


def note_restore(now: datetime) -> None:
    """What waits from before now came with a backup, and may have been sent after it was made."""
    state.put(_RESTORED, int(now.timestamp()))


def is_from_a_backup(noted_at: float) -> bool:
    return 0 < noted_at < (state.get(_RESTORED, int) or 0)


def erase(uids: Iterable[str]) -> None:
    """Drop sync's copies of erased tasks. Their items are still to be deleted from the server."""
    db, among = connect(), encode(list(uids))
    db.execute(f"DELETE FROM sync_items WHERE uid {AMONG} AND state != 'there'", (among,))
    db.execute(f"UPDATE sync_items SET copies = '{{}}' WHERE uid {AMONG}", (among,))


def mark() -> tuple[int, float] | None:
    """Changes as those that wait do. None if there are none, or the server has refused them."""
    query = "SELECT count(*), total(at) FROM sync_unsent WHERE refusal IS NULL"
    count, times = connect().execute(query).fetchone()
    return (count, times) if count else None
