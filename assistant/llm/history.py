"""The conversation as plain dicts, built by hand: Groq refuses keys that it does not know."""

import os
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct, field

Message = dict[str, Any]
History = list[Message]

KEPT_TURNS = 8
NOT_RUN = '{"error":"Not run."}'


class Function(Struct):
    name: str = ""
    arguments: str = ""


class ToolCall(Struct):
    function: Function = field(default_factory=Function)
    id: str = field(default_factory=lambda: f"call_{os.urandom(3).hex()}")


def add_calls(history: History, calls: Sequence[ToolCall], text: str = "") -> list[Message]:
    """Add calls with a result each, to be filled in. So a cancelled turn leaves a valid history."""
    sent = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.function.name, "arguments": _valid(call.function.arguments)},
        }
        for call in calls
    ]
    results = [{"role": "tool", "tool_call_id": call.id, "content": NOT_RUN} for call in calls]
    history += [{"role": "assistant", "content": text or None, "tool_calls": sent}, *results]
    return results


def turns(history: History) -> list[History]:
    """The history cut at each message of the user, without any system prompt of the caller's."""
    cut: list[History] = []
    for message in history:
        if message["role"] == "user":
            cut.append([message])
        elif cut and message["role"] != "system":
            cut[-1].append(message)
    return cut


def trim(history: History) -> None:
    """Forget the turns that no request would include."""
    starts = [at for at, message in enumerate(history) if message["role"] == "user"]
    if len(starts) > KEPT_TURNS:
        del history[starts[0] : starts[-KEPT_TURNS]]


def _valid(arguments: str) -> str:
    """Some servers refuse a history in which the arguments do not parse."""
    try:
        msgspec.json.decode(arguments, type=dict)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return "{}"
    return arguments
