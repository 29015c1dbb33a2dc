"""What a message means on the phone, beyond what the same words would mean in the terminal."""

import re

import database
import tools
from assistant.language import slots
from assistant.storage import outbox
from assistant.tasks.task import MAX_NOTES, MAX_TITLE
from assistant.text import clip, one_line, printable
from assistant.toolkit import Call, Context, Turn
from config import redact
from frontends import conversation
from frontends.phone.reminders import snooze
from frontends.phone.updates import Message

TOGETHER = 10 * 60  # seconds; after reminders this close, a bare "done" has to ask which

_LINK = re.compile(r"https?://\S", re.IGNORECASE)
_REMIND_ME = re.compile(r"^(please )?(remind|ping|nudge) me ", re.IGNORECASE)
# How a reminder, a receipt and a row of a list each name their task.
_NAMED = re.compile(r"^[A-Za-z: ]*#(\d{1,12}) ", re.MULTILINE)


def read(message: Message, turn: Turn) -> None:
    """Settle the turn's calls in advance where the kind of message decides them."""
    with turn.running():
        if message.is_forwarded or _is_shared_link(turn.message):
            turn.chosen = [_keeping(turn.message)]
            turn.message, turn.tainted = "a forwarded message or link", True
        elif turn.message.split()[0] == "/start":
            turn.message = "help"
        elif ids := _tasks_in_view(message, turn):
            _about(ids, turn)


def _is_shared_link(text: str) -> bool:
    """A link, perhaps with its page's title, and not a request of the user's that holds one."""
    if not _LINK.search(text):
        return False
    reading = None if _LINK.match(text) else tools.understand(text)
    if reading is None:
        return True
    return reading.changes and any(c.tool not in ("add_task", "edit_task") for c in reading.calls)


def _keeping(text: str) -> Call:
    """Other people's words as a task. Nothing in them is read as a date or an order."""
    text = printable(redact(text)).strip()
    if "\n" not in text and len(text) <= MAX_TITLE:
        return Call("add_task", {"title": text})
    title = clip(one_line(text.splitlines()[0]), 100)
    return Call("add_task", {"title": title, "description": text[:MAX_NOTES]})


def _tasks_in_view(message: Message, turn: Turn) -> list[int]:
    """The tasks of the message that this replies to, or of the reminders just above it."""
    if quoted := message.reply_to_message:
        ids = [letter.task_id for letter in outbox.sent_as(quoted.message_id) if letter.task_id]
        # Only the text is known of a receipt, or of a reminder whose delivery went unconfirmed.
        return list(dict.fromkeys(ids or map(int, _NAMED.findall(quoted.text))))
    ids = []
    last_turn = conversation.recall(turn).at  # its reply may not have left yet
    for letter in outbox.last_sent(last_turn, message.date + 1, TOGETHER):
        if letter.kind != "reminder":
            break
        ids.append(letter.task_id)
    return list(dict.fromkeys(ids))


def _about(ids: list[int], turn: Turn) -> None:
    """Make "it" mean these tasks. "Done" and a time then act on them, with no need of a model."""
    conversation.point_at(ids, turn)
    target = ids[0] if len(ids) == 1 else "it"
    # With nothing to snooze, "remind me in 10 minutes" is a new reminder, as it is in the terminal.
    is_open = all(task.status == "pending" for task in database.get(ids).values())
    words = _REMIND_ME.sub("", turn.message) if is_open else turn.message
    if isinstance(until := slots.when(words, Context(turn.now)), str):
        turn.chosen = [snooze(target, until)]
        return
    reading = tools.understand(turn.message)
    if reading and reading.sure and all(c.arguments.get("task_id") == "it" for c in reading.calls):
        turn.chosen = [Call(c.tool, c.arguments | {"task_id": target}) for c in reading.calls]
