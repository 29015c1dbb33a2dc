"""Small values kept by key: caches, and what was last sent."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar

import msgspec

from assistant.errors import UserError
from assistant.storage.connection import connect, in_passing, transaction

Value = TypeVar("Value")


def get(key: str, kind: type[Value]) -> Value | None:
    return decoded(text_of(key), kind)


def has(key: str) -> bool:
    return connect().execute("SELECT 1 FROM state WHERE key = ?", (key,)).fetchone() is not None


def text_of(key: str) -> str | None:
    row = connect().execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
    if row is None:
        return None
    return str(row[0])


def decoded(text: str | None, kind: type[Value]) -> Value | None:
    if not text:
        return None
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.ValidationError:
        return None  # kept by another release, in another shape


def put(key: str, value: object) -> None:
    with transaction() as db:
        db.execute("REPLACE INTO state VALUES (?, ?)", (key, msgspec.json.encode(value).decode()))


def drop(key: str) -> None:
    with transaction() as db:
        db.execute("DELETE FROM state WHERE key = ?", (key,))


def jot(key: str, value: object) -> None:
    """`put` for what may be lost: it waits for neither the disk nor a long lock, and can't fail."""
    jot_together({key: value})


def jot_together(values: Mapping[str, object]) -> None:
    """All of them are kept, or none."""
    if connect().in_transaction:  # they share that one's fate
        _put_each(values)
        return
    with suppress(UserError), in_passing():
        _put_each(values)


def _put_each(values: Mapping[str, object]) -> None:
    for key, value in values.items():
        put(key, value)
