"""What a message says by how it came: as a forward, as a link, or in reply to another."""

import re
from contextlib import suppress
from datetime import datetime
from itertools import takewhile

from msgspec.structs import replace

from assistant.calls import Guess, Origin
from assistant.conversation import memory
from assistant.language.dates import DateError, read_when
from assistant.language.dates.finder import find
from assistant.storage import outbox
from assistant.storage.outbox import Letter
from assistant.tasks.task import MAX_NOTES, MAX_TITLE
from assistant.text import clip, one_line, printable
from assistant.toolkit import Call, Doubt, Exposure, Request
from config import redact
from frontends.telegram.updates import Message, Quoted
from task_tools import understanding
from task_tools.reminder_answers import TOGETHER

_LINK = re.compile(r"https?://\S", re.IGNORECASE)
_GREETING = r"(?i)(hi|hello|hey|dear|good (morning|afternoon|evening))\b( \S+){0,4}\W*"
_SEARCHED = 1_000  # characters of a forwarded text, for its date
# How a reminder, a receipt and a row of a list each name their task.
_NAMED = re.compile(r"^[A-Za-z:↳ ]*#(\d{1,12}) ", re.MULTILINE)


def in_context(request: Request, message: Message) -> Request:
    if message.is_forwarded or _is_shared_link(request.message, request.now):
        label = "a forwarded message or link"
        origin = Origin(message=label, exposure=Exposure.STORED)
        calls = [_keeping(request.message, origin), *_offering_its_date(request, origin)]
        return replace(request, message=label, calls=calls)
    if request.message.split()[0] == "/start":
        return replace(request, message="help")
    if message.reply_to_message:
        return _quoting(request, message.reply_to_message)
    return _about(request, _reminders_above(request, message))


def _is_shared_link(text: str, now: datetime) -> bool:
    """A link, perhaps with its page's title, and not a request of the user's that holds one."""
    if not _LINK.search(text):
        return False
    if _LINK.match(text):
        return True
    reading = understanding.read(text, now)
    if reading is None or reading.doubt == Doubt.UNASKED or reading.calls[0].tool == "small_talk":
        return True
    return reading.changes and any(c.tool not in ("add_task", "edit_task") for c in reading.calls)


def _keeping(text: str, origin: Origin) -> Call:
    """Other people's words as a task. Nothing in them is read as an order."""
    text = redact(printable(text)).strip()  # before it is clipped, or a part of a key would stay
    if "\n" not in text and len(text) <= MAX_TITLE:
        return Call("add_task", {"title": text}, origin)
    lines = [line for line in map(one_line, text.splitlines()) if line]
    gist = next((line for line in lines if not re.fullmatch(_GREETING, line)), lines[0])
    return Call("add_task", {"title": clip(gist, 100), "description": text[:MAX_NOTES]}, origin)


def _offering_its_date(request: Request, origin: Origin) -> list[Call]:
    """The first day to come that the text names. Only a yes puts it on the task."""
    text, now = one_line(request.message[:_SEARCHED]), request.now
    for found in [] if _LINK.match(text) else find(text, now):
        with suppress(DateError):
            when = read_when(text[found.start : found.end].rstrip("."), now)
            if when.day >= now.date() and not when.repeat:
                due = f"{when.day} {when.time or ''}".strip()
                return [
                    Call("edit_task", {"task_id": "it", "due_date": due}, origin, guess=Guess.OFFER)
                ]
    return []


def _quoting(request: Request, quoted: Quoted) -> Request:
    letters = outbox.sent_as(quoted.message_id)
    for letter in letters:
        if letter.question and outbox.with_live_buttons(letter.key):
            return replace(request, question=letter.question)
    if reminders := [letter for letter in letters if letter.task_id]:
        return _about(request, reminders)
    # Only the text is known of a receipt, or of a reminder whose delivery went unconfirmed.
    # With sync on, the letter still has the numbers that the phone was not shown.
    text = "\n".join(letter.text for letter in letters) or quoted.text
    ids = [int(number) for number in _NAMED.findall(text)]
    ids += [tick.task_id for letter in letters for tick in letter.ticks]
    return replace(request, about=tuple(dict.fromkeys(ids)))


def _reminders_above(request: Request, message: Message) -> list[Letter]:
    last_request = memory.last_heard(request.conversation)  # its reply may not have left yet
    sent = outbox.last_sent(last_request, message.date + 1, TOGETHER)
    return list(takewhile(lambda letter: letter.kind == "reminder", sent))


def _about(request: Request, reminders: list[Letter]) -> Request:
    about = tuple(dict.fromkeys(letter.task_id for letter in reminders))
    in_order = sorted(reminders, key=lambda letter: letter.at)
    occurrences = {letter.task_id: letter.occurrence for letter in in_order}
    return replace(request, about=about, occurrences=occurrences)
