"""Letters to the phone. Each waits here until Telegram has accepted it.

A sent letter is kept for a while, since its buttons and replies to it still refer to it.
"""

import time
import zlib
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from assistant.storage import state
from assistant.storage.connection import connect, transaction
from assistant.storage.rows import encode
from assistant.styled import Span
from assistant.text import random_key
from assistant.toolkit import Answer, Call, Question
from config import settings

KEPT_FOR = 30 * 24 * 3600  # seconds


class Button(Struct, frozen=True):
    label: str
    call: Call | None = None
    answer: Answer | None = None  # to the letter's question


class Letter(Struct, frozen=True, kw_only=True):
    kind: Literal["reminder", "briefing", "reply"]
    text: str = ""  # a reminder is worded when it leaves, from the task as it is then
    spans: tuple[Span, ...] = ()  # the emphasis in `text`
    buttons: Sequence[Button] = ()
    question: Question | None = None
    # Random, so that a button from before a restored backup can't land on another letter.
    key: str = field(default_factory=random_key)
    at: int = field(default_factory=lambda: int(time.time()))  # when it should arrive
    stale_at: int | None = None
    answers: str | None = None  # the request that it is the reply to
    task_id: int = 0
    due: str = ""  # when the task was due, to tell whether it has been moved since


class Hold(Struct, frozen=True):
    """Telegram's reason to send nothing for a while, which binds every process."""

    code: int
    reason: str
    since: float
    seconds: float
    pairing: int

    def left(self) -> float:
        passed = time.time() - self.since
        return max(self.seconds - passed, 0) if passed > -60 else 0  # or the clock was set back


def put(letters: Iterable[Letter]) -> None:
    with transaction() as db:
        db.executemany(
            "INSERT INTO outbox (key, kind, at, stale_at, answers, letter)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            ((x.key, x.kind, x.at, x.stale_at, x.answers, encode(x)) for x in letters),
        )


def put_briefing(letters: Iterable[Letter], now: datetime) -> None:
    """Queue a briefing in place of any that still waits. From its hour on, it is today's."""
    with transaction() as db:
        db.execute("DELETE FROM outbox WHERE sent_at IS NULL AND kind = 'briefing'")
        put(letters)
        if briefing_is_due(now):
            state.put("briefed", now.toordinal())


def briefing_is_due(now: datetime) -> bool:
    hour = settings().briefing_time
    if not settings().paired or hour is None or now.time() < hour:
        return False
    # Flying west can bring yesterday back.
    return state.get("briefed", int) not in (now.toordinal(), now.toordinal() + 1)


_WAITING = "sent_at IS NULL AND ifnull(stale_at > :now, 1)"
_READY = f"{_WAITING} AND not_before <= :now"


def waiting() -> int:
    query = f"SELECT count(*) FROM outbox WHERE {_WAITING}"
    return int(connect().execute(query, {"now": time.time()}).fetchone()[0])


def first_ready() -> Letter | None:
    return next(iter(_select(f"{_READY} ORDER BY id LIMIT 1")), None)


def reminders_ready(before: float) -> list[Letter]:
    return _select(f"{_READY} AND kind = 'reminder' AND at <= :before ORDER BY at", before=before)


def reminders_after(position: int | None) -> tuple[list[Letter], int]:
    """The reminders queued since a position (at first, the unsent ones), and the new position."""
    (last,) = connect().execute("SELECT ifnull(max(id), 0) FROM outbox").fetchone()
    news = _WAITING if position is None else "id > :position"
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


def with_live_buttons(key: str) -> Letter | None:
    return next(iter(_select("key = :key AND NOT used", key=key)), None)


def has_answered(request: str) -> bool:
    return bool(_select("answers = :request", request=request))


def is_waiting(letter: Letter) -> bool:
    return bool(_select(f"key = :key AND {_WAITING}", key=letter.key))


def is_sent(letter: Letter) -> bool:
    return bool(_select("key = :key AND sent_at IS NOT NULL", key=letter.key))


def mark_sent(letters: Iterable[Letter], message_id: int | None = None) -> None:
    change = "UPDATE outbox SET sent_at = ?, message_id = ?"
    _each(change, (letter.key for letter in letters), int(time.time()), message_id)


def mark_used(key: str) -> None:
    _each("UPDATE outbox SET used = 1", [key])


def postpone(letters: Iterable[Letter], seconds: int) -> None:
    keys = (letter.key for letter in letters)
    _each("UPDATE outbox SET not_before = ?", keys, int(time.time()) + seconds)


def drop(letters: Iterable[Letter]) -> None:
    _each("DELETE FROM outbox", (letter.key for letter in letters))


def prune() -> None:
    drop(_select("ifnull(sent_at, stale_at) < :now - :kept", kept=KEPT_FOR))


def hold() -> Hold | None:
    """The last refusal, unless the token or the chat has been changed since."""
    found = state.get("telegram hold", Hold)
    return found if found and found.pairing == _pairing() else None


def put_on_hold(code: int, reason: str, seconds: float) -> None:
    state.put("telegram hold", Hold(code, reason, time.time(), seconds, _pairing()))


def lift_hold() -> None:
    if hold():
        state.drop("telegram hold")


def trouble() -> str | None:
    """What only the user can put right, such as a blocked bot or a revoked token."""
    found = hold()
    return found.reason if found and found.code != 429 else None


def _pairing() -> int:
    return zlib.crc32(f"{settings().telegram_token} {settings().telegram_chat}".encode())


def _select(where: str, **values: Any) -> list[Letter]:
    query = f"SELECT letter FROM outbox WHERE {where}"
    found = connect().execute(query, values | {"now": time.time()})
    return [msgspec.json.decode(letter, type=Letter) for (letter,) in found]


def _each(statement: str, keys: Iterable[str], *values: Any) -> None:
    if rows := [(*values, key) for key in keys]:
        with transaction() as db:
            db.executemany(f"{statement} WHERE key = ?", rows)
