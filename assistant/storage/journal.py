"""The undo journal: every request, with each task as it was before and after."""

import sqlite3
from collections.abc import Collection, Sequence
from typing import Literal

from msgspec import Struct

from assistant.calls import Author
from assistant.storage.connection import connect
from assistant.storage.rows import AMONG, TASK, decode, encode
from assistant.tasks.task import Change, Task
from assistant.text import clip, one_line
from config import redact

State = Literal["done", "undone", "final"]

# Labels the changes that are sync's record of a conflict: from the values that lost, to the task.
CONFLICT = "a conflict"

_REQUEST = "SELECT id, key, channel, message, at, state, moved_at, conversation FROM requests"
_AS_IT_IS = f"(SELECT {TASK} FROM tasks WHERE tasks.id = task_id)"
_AFTER = f"iif(before IS NULL AND after IS NULL, {_AS_IT_IS}, after)"
_NEXT_POSITION = "(SELECT ifnull(max(position), 0) + 1 FROM requests WHERE state = :state)"


class Entry(Struct, frozen=True):
    """A request that changed something."""

    id: int
    key: str
    channel: str
    message: str
    at: int
    state: State
    moved_at: int  # when it came on top of its stack; 0 if the trash has been emptied since
    conversation: str


def record(author: Author, changes: Sequence[Change], state: State = "done") -> None:
    """Add changes to the author's request. Call it in the transaction that makes them."""
    db = connect()
    request_id: int | None
    if request := find(author.key, state):
        request_id = request.id
    else:
        request_id = _begin(author, state)
    # An added task's row is its own record until it changes. `rows.write` copies it in then.
    added = encode([change.task.id for change in changes if change.before is None])
    altered = (change for change in changes if change.before)
    db.executemany(
        "INSERT INTO changes VALUES (?, ?, ?, ?)",
        ((request_id, c.task.id, encode(c.before), c.after and encode(c.after)) for c in altered),
    )
    db.execute(
        "INSERT INTO changes SELECT ?, value, NULL, NULL FROM json_each(?)", (request_id, added)
    )


def find(key: str, state: State | None = None) -> Entry | None:
    """The request with this key, if it changed anything."""
    query = f"{_REQUEST} WHERE key = ? AND +state = ifnull(?, state) ORDER BY id DESC"
    return _first(connect().execute(query, (key, state)))


def latest(state: State, conversation: str | None = None) -> Entry | None:
    """The top of the undo stack ("done") or the redo stack ("undone"), of one or of anyone."""
    whose = ""
    if conversation:
        whose = "AND conversation = :conversation"
    query = f"{_REQUEST} WHERE state = :state {whose} ORDER BY position DESC LIMIT 1"
    return _first(connect().execute(query, {"state": state, "conversation": conversation}))


def move(request: Entry, state: State, author: Author) -> None:
    """Put a request on top of the other stack, which is that of whoever turned it over."""
    connect().execute(
        f"UPDATE requests SET state = :state, position = {_NEXT_POSITION}, moved_at = :at,"
        " conversation = :conversation WHERE id = :id",
        {
            "state": state,
            "at": int(author.now.timestamp()),
            "conversation": author.conversation,
            "id": request.id,
        },
    )


def added_by(author: Author) -> list[Task]:
    """The tasks that a request has added so far."""
    request = find(author.key, "done")
    if request is None:
        return []
    return [change.task for change in changes_of(request) if change.adds]


def changes_of(request: Entry) -> list[Change]:
    """The request's net effect: one change for each task that it touched."""
    query = f"SELECT task_id, before, {_AFTER} FROM changes WHERE request_id = ? ORDER BY rowid"
    net: dict[int, Change] = {}
    for task_id, before, after in connect().execute(query, (request.id,)):
        change = _change(before, after)
        first = net.get(task_id, change)
        net[task_id] = Change(first.before, change.after)
    return [change for change in net.values() if change.before or change.after]


def history(task_id: int, limit: int) -> list[tuple[Entry, Change]]:
    """A task's latest changes, oldest first."""
    found = connect().execute(
        f"SELECT before, {_AFTER}, request.* FROM changes JOIN ({_REQUEST}) AS request"
        " ON request.id = request_id WHERE task_id = ? ORDER BY changes.rowid DESC LIMIT ?",
        (task_id, limit),
    )
    return [(Entry(*row[2:]), _change(*row[:2])) for row in found][::-1]


def recent(limit: int, changes_each: int) -> list[tuple[Entry, list[Change], int]]:
    """The latest requests, oldest first, each with its first changes and the number of them all."""
    db, found = connect(), []
    for row in db.execute(f"{_REQUEST} ORDER BY id DESC LIMIT ?", (limit,)).fetchall():
        request = Entry(*row)
        query = f"SELECT before, {_AFTER} FROM changes WHERE request_id = ? ORDER BY rowid LIMIT ?"
        first = [_change(*sides) for sides in db.execute(query, (request.id, changes_each))]
        query = "SELECT count(*) FROM changes WHERE request_id = ?"
        (total,) = db.execute(query, (request.id,)).fetchone()
        found.append((request, first, total))
    return found[::-1]


def requests_about(task_ids: Collection[int]) -> set[int]:
    query = f"SELECT request_id FROM changes WHERE task_id {AMONG}"
    return {request_id for (request_id,) in connect().execute(query, (encode(list(task_ids)),))}


def versions_of(task_ids: Collection[int]) -> list[Task]:
    """Every copy that the journal holds of these tasks."""
    query = f"SELECT before, after FROM changes WHERE task_id {AMONG}"
    found = connect().execute(query, (encode(list(task_ids)),))
    return [decode(side) for sides in found for side in sides if side]


def rename(task_id: int, uid: str, series: str) -> None:
    """Give every copy of a task another uid, and another series if it is in one."""
    for side in ("before", "after"):
        in_series = f"iif(json_extract({side}, '$.series') IS NULL, NULL, :series)"
        connect().execute(
            f"UPDATE changes SET {side} = json_set({side}, '$.uid', :uid, '$.series', {in_series})"
            f" WHERE task_id = :id AND {side} NOT NULL",
            {"id": task_id, "uid": uid, "series": series},
        )


def erase(task_ids: Collection[int], request_ids: Collection[int]) -> list[Entry]:
    """Erase these tasks' changes and these requests' words. Gives the requests as they were."""
    db, requests = connect(), (encode(list(request_ids)),)
    entries = [Entry(*row) for row in db.execute(f"{_REQUEST} WHERE id {AMONG}", requests)]
    db.execute(f"DELETE FROM changes WHERE task_id {AMONG}", (encode(list(task_ids)),))
    db.execute(f"UPDATE requests SET message = '' WHERE id {AMONG}", requests)
    is_empty = "id NOT IN (SELECT request_id FROM changes)"
    db.execute(f"DELETE FROM requests WHERE id {AMONG} AND {is_empty}", requests)
    db.execute("UPDATE requests SET moved_at = 0")
    return entries


def _begin(author: Author, state: State) -> int | None:
    values = {
        "key": author.key,
        "channel": author.channel,
        "message": clip(one_line(redact(author.label)), 200),
        "at": int(author.now.timestamp()),
        "state": state,
        "conversation": author.conversation,
    }
    columns = f"NULL, :key, :channel, :message, :at, :state, {_NEXT_POSITION}, :at"
    return (
        connect()
        .execute(f"INSERT INTO requests VALUES ({columns}, :conversation)", values)
        .lastrowid
    )


def _first(found: sqlite3.Cursor) -> Entry | None:
    if row := found.fetchone():
        return Entry(*row)
    return None


def _change(before: str | None, after: str | None) -> Change:
    return Change(_task(before), _task(after))


def _task(row: str | None) -> Task | None:
    if row:
        return decode(row)
    return None
