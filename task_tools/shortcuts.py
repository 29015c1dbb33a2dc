"""The requests that never need a model: buttons, commands and plain replies to a reminder."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

import database
from assistant.conversation.memory import Memory
from assistant.language import slots
from assistant.toolkit import Call, Context, Request
from task_tools import understanding

_COMMANDS = {"help": "show_help", "start": "show_help", "reset": "reset"}
_REMIND_ME = re.compile(r"^(please )?(remind|ping|nudge) me ", re.IGNORECASE)


def calls_for(request: Request, memory: Memory) -> Sequence[Call]:
    """A button's or a command's calls, or those of a plain reply to a reminder."""
    if request.calls:
        return request.calls
    word = request.message.lower()
    if word.lstrip("/") in _COMMANDS and word != "start":
        return [Call(_COMMANDS[word.lstrip("/")])]
    return _reply_to_reminder(request, memory) if request.about else []


def snooze(task: int | str, until: str) -> Call:
    return Call("edit_task", {"task_id": task, "remind": until})


def _reply_to_reminder(request: Request, memory: Memory) -> list[Call]:
    """A time, or a request about "it"."""
    target = request.about[0] if len(request.about) == 1 else "it"
    words = request.message
    # With nothing to snooze, "remind me in 10 minutes" is a new reminder.
    if all(task.status == "pending" for task in database.get(request.about).values()):
        words = _REMIND_ME.sub("", words)
    until = slots.when(words, Context(request.now))
    if isinstance(until, str) and request.options.channel == "telegram":
        return [snooze(target, until)]
    reading = understanding.read(request.message, request.now, memory)
    if not (reading and reading.sure):
        return []
    if any(call.arguments.get("task_id") != "it" for call in reading.calls):
        return []
    return [replace(call, arguments=call.arguments | {"task_id": target}) for call in reading.calls]
