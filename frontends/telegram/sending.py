"""Emptying the outbox, and putting the morning briefing into it."""

import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from filelock import Timeout
from msgspec import Struct

import notifier
from assistant.errors import UserError
from assistant.storage import outbox, presence
from assistant.storage.connection import transaction
from assistant.storage.outbox import Letter
from frontends import render
from frontends.telegram import reminders
from frontends.telegram.reminders import Reminder

WITH_BUTTONS = 8  # tasks in a catch-up
SHORT_HOLD = 2  # seconds; a pause up to this long is simply waited out


class Post(Struct, frozen=True):
    """One message, and the letters that it stands for."""

    letters: Sequence[Letter]
    text: str
    keyboard: notifier.Keyboard


def flush(patience: float = 0) -> None:
    """Send all that waits, in order. Another sender at work is given `patience` seconds."""
    if notifier.sending.resting or not outbox.first_ready():
        return
    with suppress(Timeout), presence.sender_lock().acquire(timeout=patience):
        while _clear_to_send() and (post := next_post()):
            try:
                notifier.deliver(post.letters, post.text, post.keyboard)
            except notifier.TelegramError as error:
                if error.lasting:
                    raise
                if not 0 < error.wait <= SHORT_HOLD or notifier.sending.failures > 3:
                    raise UserError(f"{error} Messages are queued, and will be retried.") from None


def next_post() -> Post | None:
    while letter := outbox.first_ready():
        if letter.kind != "reminder":
            per_row = 1 if len(letter.buttons) > 3 else 3
            keys = _keys(letter)
            rows = [keys[start : start + per_row] for start in range(0, len(keys), per_row)]
            return Post([letter], letter.text, rows)
        # Once any is missed, all but this minute's join it, so that a long gap ends in one message.
        behind = outbox.reminders_ready(reminders.late_before())
        letters = outbox.reminders_ready(time.time() - 60) if behind else [letter]
        if wanted := reminders.still_wanted(letters):
            return _reminding(wanted)
    return None


def queue_morning_briefing(now: datetime) -> None:
    from task_tools import briefing

    text = briefing.compose(now, the_days=True).text
    with transaction():
        if outbox.briefing_is_due(now):  # still, though composing may have waited for the weather
            notifier.queue_briefing(text, briefing.end_of_day(now))


def _clear_to_send() -> bool:
    hold = outbox.hold()
    left = hold.left() if hold else 0
    if left <= SHORT_HOLD:
        time.sleep(left)
    return left <= SHORT_HOLD


def _reminding(wanted: Sequence[Reminder]) -> Post:
    named = reminders.one_each(wanted)[:WITH_BUTTONS]
    rows = [_keys(letter, f" #{task.id}" if named[1:] else "") for letter, task in named]
    return Post([letter for letter, _ in wanted], render.safe(reminders.words(wanted)), rows)


def _keys(letter: Letter, suffix: str = "") -> list[dict[str, str]]:
    """A press brings back only a reference: what the button does stays in the outbox."""
    return [
        {"text": button.label + suffix, "callback_data": f"{letter.key}:{index}"}
        for index, button in enumerate(letter.buttons)
    ]
