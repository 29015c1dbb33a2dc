"""Emptying the outbox, and putting the morning briefing into it."""

import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from filelock import Timeout
from msgspec import Struct
from msgspec.structs import replace

import notifier
from assistant import clock
from assistant.errors import UserError
from assistant.storage import briefings, due, holds, outbox, presence
from assistant.storage.connection import transaction
from assistant.storage.due import Reminder
from assistant.storage.outbox import Letter
from assistant.styled import Span
from assistant.tasks.reminders import Kind
from assistant.tasks.wording import name
from config import settings
from frontends import render
from frontends.telegram import reminders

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
        outbox.catch_up_on_delivered()
        if settings().caldav is None:
            _send_all()
        elif _clear_to_send():
            from assistant.sync import turns

            with turns.sending():
                _send_all()


def _send_all() -> None:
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
            return Post([letter], letter.text, [*notifier.tick_keys(letter), *rows])
        if wanted := _next_reminders(letter, clock.now()):
            return _reminding(wanted)
    return None


def queue_morning_briefing(now: datetime) -> None:
    from task_tools.screens import briefing

    report = briefing.compose(now, the_days=True)
    with transaction():
        if briefings.is_due(now):  # still, though composing may have waited for the weather
            notifier.queue_briefing(report, now)


def _clear_to_send() -> bool:
    hold = holds.current()
    if hold is None:
        return True
    if hold.left() > SHORT_HOLD:
        return False
    time.sleep(hold.left())
    return True


def _next_reminders(first: Letter, now: datetime) -> list[Reminder]:
    """Those that go into one message with the first that waits."""
    wanted = due.still_wanted([first], now)
    if wanted and (wanted[0].is_late(now) or wanted[0].kind is Kind.ON_THE_DAY):
        wanted = due.still_wanted(outbox.reminders_ready(), now)
        return next(iter(reminders.messages(wanted, now)), [])
    return wanted


def _reminding(wanted: Sequence[Reminder]) -> Post:
    named = reminders.one_each(wanted)[:WITH_BUTTONS]
    if len(named) == 1:
        rows = [_keys(named[0].letter)]
    else:
        rows = [_keys(each.letter, f" #{each.task.id}") for each in named]
    text = render.safe(reminders.words(wanted, clock.now()))
    titles = (render.safe(name(each.task)) for each in named)
    bold = [Span("bold", at, at + len(title)) for title in titles if (at := text.find(title)) >= 0]
    return Post([replace(each.letter, spans=tuple(bold)) for each in wanted], text, rows)


def _keys(letter: Letter, suffix: str = "") -> list[dict[str, str]]:
    """A press brings back only a reference: what the button does stays in the outbox."""
    return [
        {"text": button.label + suffix, "callback_data": f"{letter.key}:{index}"}
        for index, button in enumerate(letter.buttons)
    ]
