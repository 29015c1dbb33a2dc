"""Which processes are running to send reminders, and the locks that keep them apart."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from assistant import clock
from assistant.calls import Channel
from assistant.storage import holds, locks, state
from config import settings

if TYPE_CHECKING:
    from filelock import BaseFileLock

Role = Literal["chat", "serve"]

TICK_COUNTS_FOR = 16 * 60  # seconds; enough for a cron job that runs every quarter of an hour

_HOW_TO_START = 'Start "task-agent serve", or run "task-agent setup" to start it at login.'
_HOW_TO_PAIR = 'For your phone, pair Telegram with "task-agent setup" and keep "serve" running.'

_roles: set[Role] = set()  # this process's
_told: set[str] = set()


@contextmanager
def running_as(role: Role) -> Iterator[None]:
    """Be seen as running."""
    with locks.sign(role):
        _roles.add(role)
        try:
            yield
        finally:
            _roles.discard(role)


def note_tick(now: datetime) -> None:
    state.jot("ticked", now.timestamp())


def is_running(now: datetime) -> bool:
    return _runs_unattended(now) or locks.is_up("chat")


def warning(channel: Channel) -> str | None:
    """What to tell a user who sets a reminder that may not reach them."""
    if settings().phone_at:  # that machine sends it, and sync tells of its own trouble
        return None
    if not settings().paired:
        warning = _without_a_phone()
        if warning and may_say_how_to_pair():
            return f"{warning} {_HOW_TO_PAIR}"
        return warning
    if trouble := holds.trouble():
        return f"The reminder can't reach your phone. {trouble}"
    if _runs_unattended(clock.now()):  # not the request's time, which may be long past
        return None
    if "chat" in _roles and channel == "terminal":
        return _once(f"Reminders are sent only while this chat is open. {_HOW_TO_START}")
    if locks.is_up("chat"):
        return None
    return f"Nothing is running to send the reminder. {_HOW_TO_START}"


def may_say_how_to_pair() -> bool:
    """True just once, since whoever wants no phone should not hear of it every day."""
    told = state.get("told how to pair", bool)
    if told or settings().phone_at:
        return False
    state.jot("told how to pair", True)
    return True


def _without_a_phone() -> str | None:
    if "chat" in _roles:
        return _once("Reminders show here while this chat is open.")
    if locks.is_up("chat") or locks.is_up("serve"):
        return "The reminder will show only on this computer."
    return "Nothing is running to send the reminder: only a chat shows it."


def poller_lock() -> "BaseFileLock":
    """Held by the one process that asks Telegram for messages."""
    return _lock("poller")


def sender_lock() -> "BaseFileLock":
    """Held from picking a letter until it is marked sent, so that each has one sender."""
    return _lock("sender")


def sync_lock() -> "BaseFileLock":
    """Held by the one process that is syncing."""
    return _lock("sync")


def _runs_unattended(now: datetime) -> bool:
    ticked = state.get("ticked", float) or 0
    return abs(now.timestamp() - ticked) < TICK_COUNTS_FOR or locks.is_up("serve")


def _once(note: str) -> str | None:
    """In a chat, a note on every receipt would be nagging."""
    if note in _told:
        return None
    _told.add(note)
    return note


def _lock(name: str) -> "BaseFileLock":
    from filelock import FileLock  # slow to import, and of no use until a phone is paired

    return FileLock(locks.created(name), mode=0o600)
