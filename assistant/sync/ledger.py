"""What this machine knows of the server: its lists, and each item as it was last synced."""

from collections.abc import Iterable
from typing import Literal

import msgspec
from msgspec import Struct, field
from msgspec.structs import astuple

from assistant.formats.vtodo import Todo
from assistant.storage import unsent
from assistant.storage.connection import connect, transaction
from assistant.storage.rows import AMONG, encode
from assistant.storage.unsent import Restored

# An item is "missing" once the server has said so, and "held" while that waits for the user.
# One that is "gone" is not on the server, or not known to be.
State = Literal["there", "missing", "held", "gone"]


class Place(Struct, kw_only=True):
    """A collection that is synced: the main one, or one that is tied to a project."""

    id: int | None = None
    url: str
    title: str
    project: str | None = None
    token: str = ""
    version: str = ""
    listed_at: int = 0  # when every item was last compared

    def takes(self, project: str | None) -> bool:
        """Whether it is tied to this project, or to one that it is part of."""
        if not (self.project and project):
            return False
        return f"{project.casefold()}.".startswith(f"{self.project.casefold()}.")


class Copy(Struct, frozen=True, gc=False):
    """An item's text without any keys, and the task here that it stands for."""

    text: str
    todo: Todo


class Copies(Struct, omit_defaults=True, gc=False):
    synced: Copy | None = None
    # These two are stored before a request is made, as its answer may never come.
    sent: Copy | None = None
    deleting: bool = False


class Item(Struct, kw_only=True, gc=False):
    id: int | None = None
    list_id: int | None = None
    name: str | None = None
    uid: str = ""  # empty if it holds no task
    state: State = "gone"
    etag: str = ""  # empty if the server gave none for our last write
    problem: str | None = None  # why this version can't be read
    awaits: str | None = None  # the uids that it links to and that have not come yet, as JSON
    copies: Copies = field(default_factory=Copies)

    def let_go(self) -> None:
        """It is not on the server. Its text stays, in case its task comes back."""
        self.state, self.name, self.etag, self.problem = "gone", None, "", None
        self.copies = Copies(self.copies.synced)


class Unsent(Struct, frozen=True, gc=False):
    uid: str
    at: int  # when it was last edited here
    refusal: str | None = None
    restored: Restored | None = None

    def is_outdated(self, written_at: int) -> bool:
        """Whether it is a backup's edit that one of our machines has since gone past."""
        if not (self.restored and self.at):
            return False
        return self.restored is Restored.SETTLED or self.at <= written_at


_decode_copies = msgspec.json.Decoder(Copies).decode


def places() -> list[Place]:
    """The main one is first."""
    found = connect().execute("SELECT * FROM sync_lists ORDER BY project NOT NULL, id")
    return [Place(**dict(zip(Place.__struct_fields__, row, strict=True))) for row in found]


def home_of(project: str | None, among: list[Place]) -> Place:
    """The list that a project's tasks belong in."""
    tied = [place for place in among if place.takes(project)]
    return max(tied, key=lambda place: len(place.project or ""), default=among[0])


def keep_place(place: Place) -> None:
    with transaction() as db:
        kept = db.execute("REPLACE INTO sync_lists VALUES (?, ?, ?, ?, ?, ?, ?)", astuple(place))
        place.id = kept.lastrowid


def leave(place: Place) -> None:
    """Stop syncing a list. Nothing is deleted on either side, and its tasks are sent anew."""
    with transaction() as db:
        its_items = "FROM sync_items WHERE list_id = ?"
        unsent.note_unchanged(f"uid IN (SELECT uid {its_items})", place.id)
        left = _select("list_id = ?", place.id)
        for item in left:
            item.let_go()
            item.list_id = None
        keep(left)
        db.execute("DELETE FROM sync_lists WHERE id = ?", (place.id,))


def etags(place: Place) -> dict[str, str]:
    """Those of the items that are in a list, as far as is known."""
    query = "SELECT name, etag FROM sync_items WHERE list_id = ? AND state = 'there'"
    return dict(connect().execute(query, (place.id,)))


def named(place: Place, names: Iterable[str]) -> dict[str | None, Item]:
    found = _select(f"list_id = ? AND name {AMONG}", place.id, encode(list(names)))
    return {item.name: item for item in found}


def by_uid(uids: Iterable[str]) -> dict[str, list[Item]]:
    """A task has one item, except while it moves from one list to another."""
    found: dict[str, list[Item]] = {uid: [] for uid in uids}
    for item in _select(f"uid {AMONG}", encode(list(found))):
        found[item.uid].append(item)
    return found


def vanished() -> list[Item]:
    return _select("state IN ('missing', 'held')")


def unreadable() -> list[Item]:
    return _select("problem NOT NULL")


def no_longer_waiting() -> list[Item]:
    """The items that link to a task which has come after them."""
    has_come = "EXISTS (SELECT 1 FROM json_each(awaits) JOIN tasks ON tasks.uid = value)"
    is_wanted = "(SELECT status FROM tasks WHERE tasks.uid = sync_items.uid) != 'deleted'"
    return _select(f"awaits NOT NULL AND state = 'there' AND {has_come} AND {is_wanted}")


def size(list_id: int | None) -> int:
    """How many tasks a list had before any vanished."""
    query = "SELECT count(*) FROM sync_items WHERE list_id = ? AND uid != '' AND state != 'gone'"
    return int(connect().execute(query, (list_id,)).fetchone()[0])


def keep(items: Iterable[Item]) -> None:
    with transaction() as db:
        for item in items:
            if item.state == "gone" and item.copies == Copies():
                db.execute("DELETE FROM sync_items WHERE id = ?", (item.id,))
                item.id = None
                continue
            row = (*astuple(item)[:-1], encode(item.copies))
            kept = db.execute("REPLACE INTO sync_items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            item.id = kept.lastrowid


def forget(items: Iterable[Item]) -> None:
    for item in items:
        connect().execute("DELETE FROM sync_items WHERE id = ?", (item.id,))


def mend() -> None:
    """Have tasks that only one side holds, with no record of why, copied to the other."""
    with transaction() as db:
        db.execute(
            "DELETE FROM sync_items WHERE state = 'there' AND uid != ''"
            " AND uid NOT IN (SELECT uid FROM tasks) AND uid NOT IN (SELECT uid FROM sync_unsent)"
        )
        unsent.note_unchanged("uid NOT IN (SELECT uid FROM sync_items WHERE state != 'gone')")


def waiting(uids: Iterable[str]) -> dict[str, Unsent]:
    return {each.uid: each for each in _unsent(f"uid {AMONG}", encode([*uids]))}


def only_in_the_backup() -> list[str]:
    """The uids of restored tasks that the server is not known to have, or to have lost."""
    is_live = "(SELECT status FROM tasks WHERE tasks.uid = sync_unsent.uid) != 'deleted'"
    is_unknown = "uid NOT IN (SELECT uid FROM sync_items WHERE state != 'gone')"
    return [each.uid for each in _unsent(f"restored NOT NULL AND {is_live} AND {is_unknown}")]


def no_longer_restored(uids: Iterable[str]) -> None:
    query = f"UPDATE sync_unsent SET restored = NULL WHERE uid {AMONG}"
    connect().execute(query, (encode(list(uids)),))


def queue() -> list[str]:
    """The uids to send, in an order that never shows another machine two open tasks of a series.

    Among new tasks the open ones are first, since a server may be slow to take thousands.
    """
    found = connect().execute(
        """SELECT uid FROM sync_unsent LEFT JOIN tasks USING (uid) WHERE refusal IS NULL
        ORDER BY CASE
            WHEN ifnull(status, 'deleted') = 'deleted' THEN 0
            WHEN EXISTS (SELECT 1 FROM sync_items WHERE uid = tasks.uid AND state = 'there')
                THEN iif(status = 'pending', 2, 1)
            ELSE iif(status = 'pending', 3, 4)
        END, id"""
    )
    return [uid for (uid,) in found]


def to_send(times: dict[str, int]) -> None:
    """Note tasks that differ from their items, each with when it was last edited anywhere."""
    connect().executemany(
        "INSERT INTO sync_unsent (uid, at) VALUES (?, ?)"
        " ON CONFLICT DO UPDATE SET at = max(at, excluded.at), refusal = NULL",
        times.items(),
    )


def settled(uids: Iterable[str]) -> None:
    connect().execute(f"DELETE FROM sync_unsent WHERE uid {AMONG}", (encode(list(uids)),))


def rename_unsent(uid: str, new_uid: str) -> None:
    connect().execute("UPDATE sync_unsent SET uid = ? WHERE uid = ?", (new_uid, uid))


def refuse(uid: str, why: str) -> None:
    with transaction() as db:
        db.execute("UPDATE sync_unsent SET refusal = ? WHERE uid = ?", (why, uid))


def refusals() -> list[Unsent]:
    return _unsent("refusal NOT NULL")


def try_again() -> None:
    if refusals():
        with transaction() as db:
            db.execute("UPDATE sync_unsent SET refusal = NULL")


def _unsent(where: str, *values: object) -> list[Unsent]:
    found = connect().execute(f"SELECT * FROM sync_unsent WHERE {where}", values)
    return [Unsent(uid, at, refusal, mark and Restored(mark)) for uid, at, refusal, mark in found]


def _select(where: str, *values: object) -> list[Item]:
    found = connect().execute(f"SELECT * FROM sync_items WHERE {where} ORDER BY id", values)
    return [
        Item(
            id=number,
            list_id=list_id,
            name=name,
            uid=uid,
            state=state,
            etag=etag,
            problem=problem,
            awaits=awaits,
            copies=_decode_copies(copies),
        )
        for number, list_id, name, uid, state, etag, problem, awaits, copies in found
    ]
