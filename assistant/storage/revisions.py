"""Values that the user set by saying so, and that undo takes back."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TypeVar

import msgspec
from msgspec import Raw, Struct

import config
from assistant.calls import Author
from assistant.storage import connection, journal, projects, state
from assistant.storage.connection import connect, transaction
from assistant.storage.rows import encode

# How the keys of the values that are not in the state table begin.
SETTING = "setting: "
CHECKLIST = "checklist: "

_ABSENT = Raw(b"null")
_OF_REQUEST = "revised by "  # and its id

Value = TypeVar("Value")


class _Revision(Struct, frozen=True, array_like=True):
    """A value as JSON: as the request left it, and as it would be if that were turned over."""

    left: Raw
    other: Raw


def put(key: str, value: object, author: Author) -> None:
    """Store a value, or drop it for None, as part of the author's request."""
    key = config.redact(key)
    before, after = _stored(key), Raw(config.redact(encode(value)).encode())
    if before == after:
        return
    with transaction():
        journal.record(author, [])
        request = journal.find(author.key, "done")
        assert request
        revisions = _of(request.id)
        if key in revisions:
            before = revisions[key].other
        state.put(_name(request.id), revisions | {key: _Revision(after, before)})
        _store(key, after, author.now)


def are_overtaken(request: journal.Entry) -> bool:
    """Whether a value that the request set has been set again since."""
    return any(_stored(key) != revision.left for key, revision in _of(request.id).items())


def turn_over(request: journal.Entry, now: datetime) -> bool:
    """Undo what a request set, or redo it if it was undone. False if it set nothing."""
    turned = {key: _Revision(each.other, each.left) for key, each in _of(request.id).items()}
    for key, revision in turned.items():
        _store(key, revision.left, now)
    if turned:
        state.put(_name(request.id), turned)
    return bool(turned)


def requests_that_set(key: str) -> list[int]:
    found = connect().execute("SELECT key FROM state WHERE key GLOB ?", (f"{_OF_REQUEST}*",))
    ids = [int(name.removeprefix(_OF_REQUEST)) for (name,) in found]
    return [request_id for request_id in ids if key in _of(request_id)]


def past_values(key: str, kind: type[Value]) -> Iterator[Value]:
    """Each value that an undo or a redo could put there."""
    for request_id in requests_that_set(key):
        other = _of(request_id)[key].other
        if other != _ABSENT:
            yield msgspec.json.decode(other, type=kind)


def erase(request_ids: Iterable[int]) -> None:
    """What these requests set stays as it is, and can no longer be turned over."""
    for request_id in request_ids:
        state.drop(_name(request_id))


def _of(request_id: int) -> dict[str, _Revision]:
    return state.get(_name(request_id), dict[str, _Revision]) or {}


def _name(request_id: int) -> str:
    return f"{_OF_REQUEST}{request_id}"


def _stored(key: str) -> Raw:
    if key.startswith(CHECKLIST):
        return Raw(msgspec.json.encode(projects.is_checklist(key.removeprefix(CHECKLIST))))
    if key.startswith(SETTING):
        name = key.removeprefix(SETTING)
        return Raw(msgspec.json.encode(config.read_env(config.home_of(name)).get(name)))
    if text := state.text_of(key):
        return Raw(text.encode())
    return _ABSENT


def _store(key: str, value: Raw, now: datetime) -> None:
    if key.startswith(CHECKLIST):
        projects.set_checklist(key.removeprefix(CHECKLIST), msgspec.json.decode(value), now)
    elif key.startswith(SETTING):
        _write_setting(key.removeprefix(SETTING), msgspec.json.decode(value) or "")
    elif value == _ABSENT:
        state.drop(key)
    else:
        state.put(key, value)


def _write_setting(name: str, text: str) -> None:
    from assistant.storage import env_file  # dotenv is slow to import

    if connection.is_rehearsal():
        return
    path = config.home_of(name)
    before = config.read_env(path).get(name, "")
    env_file.write({name: text}, path)
    connection.on_rollback(lambda: env_file.write({name: before}, path))  # as after a question
