"""The undo journal: every request, with each task as it was before and after."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from assistant.storage.connection import connect
from assistant.storage.rows import decode, encode
from assistant.tasks.task import Change
from assistant.text import clip, one_line
from assistant.toolkit import Turn
from config import redact

State = Literal["done", "undone", "final"]

_REQUEST = "SELECT id, key, channel, message, at, state, moved_at FROM requests"
_NEXT_POSITION = "(SELECT ifnull(max(position), 0) + 1 FROM requests WHERE state = :state)"


class Request(Struct, frozen=True):
    id: int
    key: str
    channel: str
    message: str
    at: int
    state: State
    moved_at: int


def record(turn: Turn, changes: Sequence[Change], state: State = "done") -> None:
    """Add changes to the turn's request. Call it in the transaction that makes them."""
    db = connect()
    request = find(turn.request, state)
    request_id = request.id if request else _begin(turn, state)
    db.executemany(
        "INSERT INTO changes VALUES (?, ?, ?, ?)",
        (
            (request_id, c.task.id, c.before and encode(c.before), c.after and encode(c.after))
            for c in changes
        ),
    )


def find(key: str, state: State | None = None) -> Request | None:
    """The request that a turn made, if it changed anything."""
    query = f"{_REQUEST} WHERE key = ? AND +state = ifnull(?, state) ORDER BY id DESC"
    row = connect().execute(query, (key, state)).fetchone()
    return Request(*row) if row else None


def latest(state: State) -> Request | None:
    """The top of the undo stack ("done") or of the redo stack ("undone")."""
    query = f"{_REQUEST} WHERE state = ? ORDER BY position DESC LIMIT 1"
    row = connect().execute(query, (state,)).fetchone()
    return Request(*row) if row else None


def move(request: Request, state: State, turn: Turn) -> None:
    """Put a request on top of the other stack."""
    connect().execute(
        f"UPDATE requests SET state = :state, position = {_NEXT_POSITION}, moved_at = :at"
        " WHERE id = :id",
        {"state": state, "at": int(turn.now.timestamp()), "id": request.id},
    )


def changes_of(request: Request) -> list[Change]:
    """The request's net effect: one change for each task that it touched."""
    query = "SELECT task_id, before, after FROM changes WHERE request_id = ? ORDER BY rowid"
    net: dict[int, Change] = {}
    for task_id, before, after in connect().execute(query, (request.id,)):
        change = _change(before, after)
        net[task_id] = Change(net[task_id].before, change.after) if task_id in net else change
    return [change for change in net.values() if change.before or change.after]


def history(task_id: int, limit: int) -> list[tuple[Request, Change]]:
    """A task's latest changes, oldest first."""
    found = connect().execute(
        f"SELECT before, after, request.* FROM changes JOIN ({_REQUEST}) AS request"
        " ON request.id = request_id WHERE task_id = ? ORDER BY changes.rowid DESC LIMIT ?",
        (task_id, limit),
    )
    return [(Request(*row[2:]), _change(*row[:2])) for row in found][::-1]


def _begin(turn: Turn, state: State) -> int | None:
    values = {
        "key": turn.request,
        "channel": turn.channel,
        "message": clip(one_line(redact(turn.message)), 200),
        "at": int(turn.now.timestamp()),
        "state": state,
    }
    columns = f"NULL, :key, :channel, :message, :at, :state, {_NEXT_POSITION}, :at"
    return connect().execute(f"INSERT INTO requests VALUES ({columns}, '')", values).lastrowid


def _change(before: str | None, after: str | None) -> Change:
    return Change(decode(before) if before else None, decode(after) if after else None)
