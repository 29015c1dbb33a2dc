"""The conversation, as the messages that a model's server takes.

Messages are plain dicts, built by hand: Groq refuses keys that it does not know.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct, field

from assistant.calls import Call, Caller, Exposure, Origin
from assistant.llm import withheld
from assistant.llm.digest import Digest, digest, exposure_of
from assistant.text import random_key
from assistant.toolkit.reply import Step

Message = dict[str, Any]
History = list[Message]

KEPT_TURNS = 8
ECHOES = ("reasoning_content", "extra_content")
NOT_RUN = '{"error":"Not run."}'


class Function(Struct):
    name: str = ""
    arguments: str = ""


def new_call_id() -> str:
    return random_key()[:9]  # Mistral takes nine letters and digits, and nothing else


class ToolCall(Struct):
    function: Function = field(default_factory=Function)
    id: str = field(default_factory=new_call_id)
    echo: Message = {}  # what the server wants back with it


class Completion(Struct):
    """One reply of a model."""

    text: str = ""
    calls: list[ToolCall] = []
    finish: str | None = None
    echo: Message = {}  # what the server wants back with it
    prompt_tokens: int = 0  # by the server's count, if it gave one

    @property
    def cut_off(self) -> bool:
        return self.finish == "length"


class Exchange(Struct):
    """One message of the user's and all that came of it."""

    messages: History
    exposure: Exposure = Exposure.NONE  # of a model that is shown it

    @classmethod
    def opened_by(cls, message: str) -> "Exchange":
        return cls([{"role": "user", "content": message}])

    def add_completion(self, completion: Completion, having_read: Exposure) -> None:
        """Add what the model said. Until its calls have run, each has a result that says so."""
        # Its words may pass on what it has read, long after that has left the history.
        self.exposure = max(self.exposure, min(having_read, Exposure.STORED))
        text, calls = completion.text, completion.calls
        if not calls:
            self.messages.append({"role": "assistant", "content": text or "OK."})
            return
        made = {"role": "assistant", "content": text or None, "tool_calls": [*map(_as_sent, calls)]}
        self.messages.append(made | completion.echo)
        self.messages += [{"role": "tool", "tool_call_id": c.id, "content": NOT_RUN} for c in calls]

    def add_results(self, steps: Sequence[Step], now: datetime) -> None:
        """Fill in the results of calls that the model made, also after a question about them."""
        for step in steps:
            if message := self._result_of(step.call.id):
                message["content"] = digest(step.result, now)
                self.exposure = max(self.exposure, exposure_of(step.result))

    def add_steps(self, steps: Sequence[Step], now: datetime) -> None:
        """Add calls that ran with no model, as if one had made them."""
        for step in steps:
            call, result = step.call, step.result
            arguments = call.arguments
            if call.origin.by is not Caller.MODEL:
                # What the user read, noted or forwarded is not for the model, unless it asks.
                result = withheld.from_result(result)
                opening = self.messages[0]
                opening["content"] = withheld.from_message(opening["content"], arguments)
                arguments = withheld.from_arguments(arguments)
                if call.origin.exposure > Exposure.NONE:
                    arguments = {}
            made = ToolCall(Function(call.tool, msgspec.json.encode(arguments).decode()))
            self.add_completion(Completion(calls=[made]), call.origin.exposure)
            self.add_results([Step(Call(call.tool, id=made.id), result)], now)

    def waits_for(self, call: Call) -> bool:
        """Whether the model made this call here, and was stopped by a question about it."""
        opening, last = self.messages[0], self.messages[-1]
        stopped = last["role"] == "tool" and opening["content"] == call.origin.message
        return stopped and self._result_of(call.id) is not None

    def has_read_the_list(self) -> bool:
        calls = [call for message in self.messages for call in message.get("tool_calls") or ()]
        return any(call["function"]["name"] == "read_tasks" for call in calls)

    def digests(self) -> list[Digest]:
        return [Digest.decoded(str(m["content"])) for m in self.messages if m["role"] == "tool"]

    def _result_of(self, call_id: str) -> Message | None:
        # From the end, since some servers number the calls of each reply afresh.
        return next((m for m in reversed(self.messages) if m.get("tool_call_id") == call_id), None)


def call_of(tool_call: ToolCall, origin: Origin) -> Call:
    name, arguments = tool_call.function.name, _decoded(tool_call.function.arguments)
    call_id = getattr(tool_call, "id", "")  # a script's may have none
    if arguments is None:
        garbled = "The arguments are cut off, or not a JSON object."
        return Call(name, {}, origin, garbled=garbled, id=call_id)
    return Call(name, arguments, origin, id=call_id)


def exchanges_in(history: History) -> list[Exchange]:
    """A script's history, cut at each message of the user."""
    exchanges: list[Exchange] = []
    for message in history:
        if message["role"] == "user":
            carried = Exposure.NONE
            if exchanges:
                carried = min(exchanges[-1].exposure, Exposure.STORED)
            exchanges.append(Exchange([message], carried))
        elif exchanges and message["role"] != "system":
            last = exchanges[-1]
            last.messages.append(message)
            if message["role"] == "tool":
                last.exposure = max(last.exposure, Digest.decoded(message["content"]).exposure)
    return exchanges


def messages_in(exchanges: Sequence[Exchange]) -> History:
    return [message for exchange in exchanges for message in exchange.messages]


def without_echoes(message: Message) -> Message:
    """The message without what only some servers want back, and Groq refuses."""
    bare = {key: value for key, value in message.items() if key not in ECHOES}
    if "tool_calls" in bare:
        bare["tool_calls"] = [without_echoes(call) for call in bare["tool_calls"]]
    return bare


def _as_sent(call: ToolCall) -> Message:
    arguments = call.function.arguments
    if not _decoded(arguments):  # some servers refuse a history in which they do not parse
        arguments = "{}"
    function = {"name": call.function.name, "arguments": arguments}
    return {"id": call.id, "type": "function", "function": function} | call.echo


def _decoded(arguments: object) -> dict[str, Any] | None:
    if isinstance(arguments, str):
        try:
            arguments = msgspec.json.decode(arguments.strip() or "{}")
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return None
    if arguments is None:
        return {}
    if isinstance(arguments, dict):
        return arguments
    return None
