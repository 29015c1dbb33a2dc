"""Fetching updates from Telegram. It delivers each again until the next poll confirms it."""

import time
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

import msgspec
from filelock import Timeout

import notifier
from assistant import clock
from assistant.storage import holds, outbox, presence, state
from assistant.storage.connection import transaction
from assistant.storage.outbox import Letter
from assistant.tasks.wording import moment_words
from config import settings
from frontends.command_line import Respond
from frontends.telegram import answering
from frontends.telegram.updates import Update

KEPT_BY_TELEGRAM = timedelta(days=1)


def listen(respond: Respond, wait: int) -> None:
    """Handle updates until none has come for `wait` seconds, unless another process does."""
    if (hold := holds.current()) and hold.code in notifier.BAD_TOKEN and hold.left():
        return
    if settings().caldav and _is_left_to_another(clock.now()):
        return
    offset = 0  # never stored: after a quiet week, Telegram may go on from a lower number
    with suppress(Timeout), presence.poller_lock().acquire(timeout=0):
        while updates := _fetch(offset, wait):
            for raw in updates:
                if (update := _read(raw)) and update.is_from(settings().telegram_chat):
                    answering.handle(update, respond)
            offset = updates[-1]["update_id"] + 1


def _is_left_to_another(now: datetime) -> bool:
    from assistant.sync import turns

    turns.keep_up(now)
    polled = state.get("polled", float)
    if polled and polled < turns.other_seen_at():  # so there is no gap to tell of
        state.jot("polled", turns.other_seen_at())
    return turns.is_anothers(now)


def _fetch(offset: int, wait: int) -> list[dict[str, Any]]:
    gap = _gap_notice(clock.now())
    params = {
        "offset": offset,
        "timeout": 0 if gap else wait,  # the notice should not wait for a message
        "allowed_updates": ["message", "callback_query"],
    }
    try:
        updates = notifier.call("getUpdates", params, timeout=wait + notifier.TIMEOUT)
    except notifier.TelegramError as error:
        notifier.note_refusal(error)
        time.sleep(min(error.wait, wait))
        raise
    with transaction():
        if gap:
            outbox.put([Letter(kind="reply", text=gap)])
        state.put("polled", time.time())
    # This shows that the token is good, but no more: a blocked bot can still poll.
    hold = holds.current()
    if hold and hold.code in notifier.BAD_TOKEN:
        holds.lift()
    return list(updates)


def _read(raw: dict[str, Any]) -> Update | None:
    try:
        return msgspec.convert(raw, Update)
    except msgspec.ValidationError:
        return None


def _gap_notice(now: datetime) -> str | None:
    polled = state.get("polled", float)
    kept_since = clock.utc(now) - KEPT_BY_TELEGRAM
    if polled is None or polled >= kept_since.timestamp():
        return None
    start = moment_words(datetime.fromtimestamp(polled, now.tzinfo), now)
    return (
        f"I was not running, and Telegram keeps messages for only a day. Any that you sent between "
        f"{start} and {moment_words(kept_since, now)} may be missing. Please send those again."
    )
