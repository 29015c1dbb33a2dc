"""Letters to the phone. Each waits here until Telegram has accepted it.

A sent letter is kept for a while, since its buttons and replies to it still refer to it.
"""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from assistant.storage import locks
from assistant.storage.connection import connect, transaction
from assistant.storage.rows import encode
from assistant.styled import Span
from assistant.text import random_key
from assistant.toolkit import Answer, Call, Question
from assistant.toolkit.layout import Tick

KEPT_FOR = 30 * 24 * 3600  # seconds
LATE = 20 * 60  # after this, a reminder is a missed one
_FRESH = 2 * 3600  # a reminder that came this lately is not repeated for a clock that is set back

_DELIVERED = "delivered"
_SENT = "UPDATE outbox SET sent_at = ?, message_id = ?"
_WAITING = "sent_at IS NULL AND ifnull(stale_at > :now, 1)"
_READY = f"{_WAITING} AND not_before <= :now"


class Button(Struct, frozen=True):
    label: str
    call: Call | None = None
    answer: Answer | None = None  # to the letter's question


class Letter(Struct, frozen=True, kw_only=True):
    kind: Literal["reminder", "briefing", "reply"]
    text: str = ""  # a reminder is worded when it leaves, from the task as it is then
    spans: tuple[Span, ...] = ()  # the emphasis in `text`
    buttons: Sequence[Button] = ()
    ticks: tuple[Tick, ...] = ()  # unlike buttons, each of these stays in use
    question: Question | None = None
    # Random, so that a button from before a restored backup can't land on another letter.
    key: str = field(default_factory=random_key)
    at: int = field(default_factory=lambda: int(time.time()))  # when it should arrive
    stale_at: int | None = None
    answers: str | None = None  # the request that it is the reply to
    task_id: int = 0
    ring: str = ""  # which of the task's reminders it is
    series: str | None = None
    occurrence: str = ""  # of that series
    names: tuple[int, ...] = ()  # of a briefing: the day's tasks that it names


def put(letters: Iterable[Letter]) -> None:
    with transaction() as db:
        db.executemany(
            "INSERT INTO outbox (key, kind, at, stale_at, answers, letter)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            ((x.key, x.kind, x.at, x.stale_at, x.answers, encode(x)) for x in letters),
        )


def put_reminder(letter: Letter, whose: str, now: datetime) -> bool:
    """Queue a reminder of a task or a series. False if it has been queued before."""
    cursor = connect().execute(
        "INSERT OR IGNORE INTO outbox (key, kind, at, letter, ring, queued_at)"
        " VALUES (?, 'reminder', ?, ?, ?, ?)",
        (letter.key, letter.at, encode(letter), f"{whose} {letter.ring}", int(now.timestamp())),
    )
    return cursor.rowcount == 1


def readdress(letter: Letter, task_id: int) -> Letter:
    """A waiting reminder, made over to the task that now has its series."""

    def aimed(button: Button) -> Button:
        assert button.call
        arguments = button.call.arguments | {"task_id": task_id}
        return replace(button, call=replace(button.call, arguments=arguments))

    letter = replace(letter, task_id=task_id, buttons=[aimed(each) for each in letter.buttons])
    _each("UPDATE outbox SET letter = ?", [letter.key], encode(letter))
    return letter


def take_back_from_future(now: datetime, since: datetime) -> None:
    """The clock was ahead. What was queued then for a time after `since` can be queued again."""
    db, values = connect(), {"now": int(now.timestamp()), "since": since.timestamp()}
    db.execute("DELETE FROM outbox WHERE sent_at IS NULL AND kind != 'reply' AND at > :now", values)
    just_came = f"queued_at - at < {LATE} AND queued_at < :now + {_FRESH}"
    db.execute(
        "UPDATE outbox SET ring = NULL WHERE sent_at NOT NULL AND queued_at > :now"
        f" AND at > :since AND NOT ({just_came})",
        values,
    )
    db.execute("UPDATE outbox SET not_before = 0, sent_at = min(sent_at, :now)", values)


def waiting() -> int:
    query = f"SELECT count(*) FROM outbox WHERE {_WAITING}"
    return int(connect().execute(query, {"now": time.time()}).fetchone()[0])


def first_ready() -> Letter | None:
    return next(iter(_select(f"{_READY} ORDER BY id LIMIT 1")), None)


def reminders_ready() -> list[Letter]:
    return _select(f"{_READY} AND kind = 'reminder' ORDER BY at")


def briefings_ready() -> list[Letter]:
    return _select(f"{_READY} AND kind = 'briefing'")


def delivered(by: datetime, limit: int) -> list[Letter]:
    """The reminders and briefings that this machine has got to the phone, latest first."""
    counts = "message_id NOT NULL AND (ring NOT NULL OR kind = 'briefing') AND at <= :by"
    return _select(f"{counts} ORDER BY id DESC LIMIT :limit", by=by.timestamp(), limit=limit)


def missed_reminders(since: float) -> list[Letter]:
    """Those that have gone out late since a time, or are late now."""
    late = f"ifnull(sent_at, :now) - at >= {LATE}"
    return _select(f"kind = 'reminder' AND ifnull(sent_at > :since, 1) AND {late}", since=since)


def reminders_after(position: int, *, unsent: bool) -> tuple[list[Letter], int]:
    """The reminders queued since a position, or those of them that wait, and the new position."""
    (last,) = connect().execute("SELECT ifnull(max(id), 0) FROM outbox").fetchone()
    news = "id > :position"
    if unsent:
        news += f" AND {_WAITING}"
    query = f"{news} AND id <= :last AND kind = 'reminder' ORDER BY id"
    return _select(query, position=position, last=last), last


def sent_as(message_id: int) -> list[Letter]:
    return _select("message_id = :id ORDER BY id", id=message_id)


def last_sent(after: float, before: float, span: float) -> list[Letter]:
    """The last letter sent in a period, and those up to `span` seconds older; newest first."""
    last = "(SELECT max(sent_at) FROM outbox WHERE sent_at <= :before)"
    period = f"sent_at > :after AND sent_at BETWEEN {last} - :span AND :before"
    return _select(
        f"{period} ORDER BY sent_at DESC, id DESC", after=after, before=before, span=span
    )


def reminders_sent(after: float, before: float) -> list[Letter]:
    """Oldest first."""
    period = "sent_at BETWEEN :after AND :before"
    return _select(f"{period} AND kind = 'reminder' ORDER BY at", after=after, before=before)


def briefings_sent(day: datetime) -> list[Letter]:
    start = day.replace(hour=0, minute=0, second=0, microsecond=0)
    period = {"start": start.timestamp(), "end": (start + timedelta(1)).timestamp()}
    that_day = "sent_at >= :start AND at >= :start AND at < :end"
    return _select(f"kind = 'briefing' AND {that_day}", **period)


def with_key(key: str) -> Letter | None:
    return next(iter(_select("key = :key", key=key)), None)


def with_live_buttons(key: str) -> Letter | None:
    return next(iter(_select("key = :key AND NOT used", key=key)), None)


def has_answered(request: str) -> bool:
    return bool(_select("answers = :request", request=request))


def is_waiting(letter: Letter) -> bool:
    return bool(_select(f"key = :key AND {_WAITING}", key=letter.key))


def is_sent(letter: Letter) -> bool:
    return bool(_select("key = :key AND sent_at IS NOT NULL", key=letter.key))


def mark_sent(letters: Iterable[Letter], message_id: int | None = None) -> None:
    _each(_SENT, (letter.key for letter in letters), int(time.time()), message_id)


def mark_delivered(letters: Sequence[Letter], message_id: int | None) -> None:
    """`mark_sent` for the holder of the sender's lock, which no lock on the list can undo."""
    keys = [letter.key for letter in letters]
    with suppress(OSError):
        locks.created(_DELIVERED).write_text(encode((keys, message_id)))
    mark_sent(letters, message_id)
    locks.path(_DELIVERED).unlink(missing_ok=True)


def catch_up_on_delivered() -> None:
    """Mark what an earlier sender could not. Until this works, nothing more may be sent."""
    note = locks.path(_DELIVERED)
    if not note.exists():
        return
    with suppress(msgspec.DecodeError):  # cut short by a kill
        keys, message_id = msgspec.json.decode(note.read_bytes(), type=tuple[list[str], int | None])
        _each(_SENT, keys, int(time.time()), message_id)
    note.unlink()


def mark_used(key: str) -> None:
    _each("UPDATE outbox SET used = 1", [key])


def postpone(letters: Iterable[Letter], seconds: int) -> None:
    keys = (letter.key for letter in letters)
    _each("UPDATE outbox SET not_before = ?", keys, int(time.time()) + seconds)


def hold_back(letters: Iterable[Letter], seconds: int) -> None:
    """Until so long after each was queued."""
    keys = (letter.key for letter in letters)
    _each("UPDATE outbox SET not_before = ifnull(queued_at, at) + ?", keys, seconds)


def leave_to_another(letters: Sequence[Letter]) -> None:
    """Another machine has sent them. Its briefing may have named other tasks, so ours goes."""
    mark_sent(letter for letter in letters if letter.kind == "reminder")
    drop(letter for letter in letters if letter.kind == "briefing")


def drop(letters: Iterable[Letter]) -> None:
    _each("DELETE FROM outbox", (letter.key for letter in letters))


def drop_unsent(letters: Iterable[Letter]) -> None:
    """One that another process has sent meanwhile stays, for its buttons."""
    drop(letter for letter in letters if not is_sent(letter))


def drop_waiting_briefing() -> None:
    connect().execute("DELETE FROM outbox WHERE sent_at IS NULL AND kind = 'briefing'")


def prune() -> None:
    drop(_select("ifnull(sent_at, stale_at) < :now - :kept", kept=KEPT_FOR))


def _select(where: str, **values: object) -> list[Letter]:
    query = f"SELECT letter FROM outbox WHERE {where}"
    found = connect().execute(query, values | {"now": time.time()})
    return [msgspec.json.decode(letter, type=Letter) for (letter,) in found]


def _each(statement: str, keys: Iterable[str], *values: object) -> None:
    if rows := [(*values, key) for key in keys]:
        with transaction() as db:
            db.executemany(f"{statement} WHERE key = ?", rows)
