"""Which day has had its briefing, so that each day gets one."""

from collections.abc import Iterable
from datetime import datetime

from assistant.storage import outbox, state
from assistant.storage.connection import transaction
from assistant.storage.outbox import Letter
from assistant.tasks import quiet
from config import settings

_BRIEFED = "briefed"  # the ordinal of the last such day


def is_due(now: datetime) -> bool:
    hour = settings().briefing_time
    if not settings().paired or hour is None or now.time() < hour:
        return False
    if (hushed := settings().quiet_hours) and quiet.covers(hushed, now.time()):
        return False
    # Flying west can bring yesterday back.
    return state.get(_BRIEFED, int) not in (now.toordinal(), now.toordinal() + 1)


def put(letters: Iterable[Letter], now: datetime) -> None:
    """Queue a briefing in place of any that still waits. From its hour on, it is today's."""
    with transaction():
        outbox.drop_waiting_briefing()
        outbox.put(letters)
        pass_over(now)


def pass_over(now: datetime) -> None:
    """If today's is due, the next one is tomorrow's."""
    if is_due(now):
        state.put(_BRIEFED, now.toordinal())


def have_named(task_id: int, day: datetime) -> bool:
    """Whether a briefing that arrived on that day has named the task as due."""
    return any(task_id in letter.names for letter in outbox.briefings_sent(day))


def take_back_from_future(now: datetime) -> None:
    """The clock was ahead. The days that it had reached are still to be briefed."""
    if (state.get(_BRIEFED, int) or 0) <= now.toordinal():
        return
    if outbox.briefings_sent(now):
        state.put(_BRIEFED, now.toordinal())
    else:
        state.put(_BRIEFED, None)
