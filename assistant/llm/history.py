"""The conversation as a model sees it.

Messages are plain dicts, built by hand: Groq refuses keys that it does not know.
"""

import os
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct, field

from assistant.calls import Call, Caller, Exposure, Origin
from assistant.llm.digest import digest, exposure_of, marked_exposure
from assistant.toolkit import Text
from assistant.toolkit.reply import Step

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


class Exchange(Struct):
    """One message of the user's and all that came of it."""

    messages: History
    exposure: Exposure = Exposure.NONE  # of a model that is shown it

    @classmethod
    def opened_by(cls, message: str) -> "Exchange":
        return cls([{"role": "user", "content": message}])

    def add_completion(self, text: str, calls: Sequence[ToolCall], having_read: Exposure) -> None:
        """Add what the model said. Until its calls have run, each has a result that says so."""
        # Its words may pass on what it has read, long after that has left the history.
        self.exposure = max(self.exposure, min(having_read, Exposure.STORED))
        if not calls:
            self.messages.append({"role": "assistant", "content": text or "OK."})
            return
        made = [_as_sent(call) for call in calls]
        self.messages.append({"role": "assistant", "content": text or None, "tool_calls": made})
        self.messages += [{"role": "tool", "tool_call_id": c.id, "content": NOT_RUN} for c in calls]

    def add_results(self, steps: Sequence[Step], now: datetime) -> None:
        """Fill in the results of the calls that were added last."""
        asked = max(at for at, message in enumerate(self.messages) if "tool_calls" in message)
        for message, step in zip(self.messages[asked + 1 :], steps, strict=False):
            message["content"] = digest(step.result, now)
            self.exposure = max(self.exposure, exposure_of(step.result))

    def add_steps(self, steps: Sequence[Step], now: datetime) -> None:
        """Add calls that ran with no model, as if one had made them."""
        for step in steps:
            call, result = step.call, step.result
            arguments = call.arguments
            if call.origin.by is not Caller.MODEL:
                # What the user read or forwarded is not for the model, unless it asks.
                if isinstance(result, Text) and result.gist:
                    result = Text(f"{result.gist} Call the tool to read it.", tasks=result.tasks)
                if call.origin.exposure > Exposure.NONE:
                    arguments = {}
            function = Function(call.tool, msgspec.json.encode(arguments).decode())
            self.add_completion("", [ToolCall(function)], call.origin.exposure)
            self.add_results([Step(call, result)], now)


def call_of(tool_call: ToolCall, origin: Origin) -> Call:
    name, arguments = tool_call.function.name, _decoded(tool_call.function.arguments)
    if arguments is None:
        return Call(name, {}, origin, garbled="The arguments are cut off, or not a JSON object.")
    return Call(name, arguments, origin)


def exchanges_in(history: History) -> list[Exchange]:
    """A script's history, cut at each message of the user."""
    exchanges: list[Exchange] = []
    for message in history:
        if message["role"] == "user":
            carried = min(exchanges[-1].exposure, Exposure.STORED) if exchanges else Exposure.NONE
            exchanges.append(Exchange([message], carried))
        elif exchanges and message["role"] != "system":
            last = exchanges[-1]
            last.messages.append(message)
            if message["role"] == "tool":
                last.exposure = max(last.exposure, marked_exposure(message["content"]))
    return exchanges


def messages_in(exchanges: Sequence[Exchange]) -> History:
    return [message for exchange in exchanges for message in exchange.messages]


def _as_sent(call: ToolCall) -> Message:
    # Some servers refuse a history in which the arguments do not parse.
    parses = _decoded(call.function.arguments)
    arguments = call.function.arguments if parses else "{}"
    function = {"name": call.function.name, "arguments": arguments}
    return {"id": call.id, "type": "function", "function": function}


def _decoded(arguments: object) -> dict[str, Any] | None:
    if isinstance(arguments, str):
        try:
            arguments = msgspec.json.decode(arguments.strip() or "{}")
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return None
    if arguments is None:
        return {}
    return arguments if isinstance(arguments, dict) else None
