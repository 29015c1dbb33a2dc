"""Putting a model's reply together, however the server chose to send it."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct

from assistant.llm.history import Function, ToolCall

_CALL_TAG = "<tool_call>"
_NOT_PROSE = ("<", "{", "[", "`")


class Completion(Struct):
    text: str = ""
    calls: list[ToolCall] = []
    finish: str | None = None

    @property
    def cut_off(self) -> bool:
        return self.finish == "length"


class Garbled(Exception):
    """The server answered, but not with a whole reply."""


def assemble(chunks: Iterable[Any], on_words: Callable[[str], None]) -> Completion:
    """Join a stream's chunks, passing prose on as it comes. A whole completion is one chunk."""
    completion, calls, passed_on = Completion(), dict[Any, ToolCall](), 0
    for chunk in chunks:
        if (chunk.get("x_groq") or {}).get("error") or chunk.get("error"):
            raise Garbled("reported an error in place of a reply")
        for choice in chunk.get("choices") or ():
            delta = choice.get("delta") or choice.get("message") or {}
            completion.text += delta.get("content") or ""
            completion.finish = choice.get("finish_reason") or completion.finish
            for place, piece in enumerate(delta.get("tool_calls") or ()):
                key = piece.get("index", piece.get("id", place))
                _extend(calls.setdefault(key, ToolCall()), piece)
            # Text that may turn out to be a call is held back.
            if (
                not completion.text.lstrip().startswith(_NOT_PROSE)
                and completion.text[passed_on:].strip()
            ):
                on_words(completion.text[passed_on:])
                passed_on = len(completion.text)
    if completion.finish is None:
        raise Garbled("sent a reply that was cut off")
    completion.text, completion.calls = completion.text.strip(), list(calls.values())
    if not completion.calls and not passed_on and (written := calls_in(completion.text)):
        return Completion("", written, completion.finish)
    return completion


def calls_in(text: str) -> list[ToolCall]:
    """Calls that arrive as text: in Groq's `failed_generation`, or from a small model."""
    written = re.sub(rf"^({_CALL_TAG}|```(json)?)\s*", "", text.strip())
    try:
        found, end = json.JSONDecoder().raw_decode(written)
    except (ValueError, RecursionError):
        return []
    if written[end:].strip("`\n ") not in ("", "</tool_call>"):
        return []  # prose that quotes a call
    calls = []
    for item in found if isinstance(found, list) else [found]:
        if not (
            isinstance(item, dict) and isinstance(item.get("name"), str) and "arguments" in item
        ):
            return []
        calls.append(_extend(ToolCall(), {"function": item}))
    return calls


def _extend(call: ToolCall, piece: dict[str, Any]) -> ToolCall:
    function = piece.get("function") or {}
    arguments = function.get("arguments") or ""
    # gpt-oss sometimes leaks its own markup into the name: "functions.undo<|channel|>commentary".
    name = (function.get("name") or "").partition("<|")[0].removeprefix("functions.")
    call.id = piece.get("id") or call.id
    call.function = Function(
        name or call.function.name,
        call.function.arguments
        + (arguments if isinstance(arguments, str) else json.dumps(arguments)),
    )
    return call
