"""The buttons that tick tasks off in place. What they show comes from the list, at each tap."""

import database
import notifier
from assistant.drawing import phone
from assistant.storage.outbox import Letter
from assistant.styled import Styled
from assistant.toolkit import Call
from assistant.toolkit.layout import Tick
from frontends.telegram.updates import Message


def is_done(tick: Tick) -> bool:
    task = database.get([tick.task_id]).get(tick.task_id)
    return task is None or task.status != "pending"


def call(tick: Tick, *, ticking: bool) -> Call:
    if not ticking:
        return Call("reopen_task", {"task_id": tick.task_id})
    which = {"occurrence": tick.occurrence} if tick.occurrence else {}
    return Call("complete_task", {"task_id": tick.task_id, **which})


def redraw(letter: Letter, message: Message) -> bool:
    """Bring a message up to date, and say whether Telegram took that."""
    done = {tick.task_id for tick in letter.ticks if is_done(tick)}
    text = phone.ticked(Styled(letter.text, letter.spans), letter.ticks, done)
    ours = (f"{letter.key}:{notifier.TICK}", f"{letter.key}:{notifier.UNTICK}")
    rows = message.reply_markup.get("inline_keyboard", [])
    others = [row for row in rows if not str(row[0].get("callback_data")).startswith(ours)]
    try:
        notifier.edit(message.message_id, text, [*notifier.tick_keys(letter, done), *others])
    except notifier.TelegramError as error:
        return "not modified" in str(error)
    return True
