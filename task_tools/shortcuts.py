"""The requests that never need a model: buttons, commands and plain replies to a reminder."""

from collections.abc import Sequence

from assistant.conversation.memory import Memory
from assistant.toolkit import Call, Request
from task_tools import reminder_answers

_COMMANDS = {"help": "show_help", "start": "show_help", "reset": "reset"}


def calls_for(request: Request, memory: Memory) -> Sequence[Call]:
    """A button's or a command's calls, or those of a plain reply to a reminder."""
    if request.calls:
        return request.calls
    word = request.message.lower()
    if word.lstrip("/") in _COMMANDS and word != "start":
        return [Call(_COMMANDS[word.lstrip("/")])]
    return reminder_answers.calls_for(request, memory)
