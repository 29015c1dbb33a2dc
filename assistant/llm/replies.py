"""Putting a model's reply together, however the server chose to send it."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct

from assistant.llm.history import Function, ToolCall

_CALL_TAG = "<tool_call>"
_NOT_PROSE = ("<", "{", "[", "`")


class Reply(Struct):
    text: str = ""
    calls: list[ToolCall] = []
    finish: str | None = None


class Garbled(Exception):
    """The server answered, but not with a whole reply."""


def assemble(chunks: Iterable[Any], on_words: Callable[[str], None]) -> Reply:
    """Join a stream's chunks, passing prose on as it comes. A whole completion is one chunk."""
    reply, calls, passed_on = Reply(), dict[Any, ToolCall](), 0
    for chunk in chunks:
        if (chunk.get("x_groq") or {}).get("error") or chunk.get("error"):
            raise Garbled("reported an error in place of a reply")
        for choice in chunk.get("choices") or ():
            delta = choice.get("delta") or choice.get("message") or {}
            reply.text += delta.get("content") or ""
            reply.finish = choice.get("finish_reason") or reply.finish
            for place, piece in enumerate(delta.get("tool_calls") or ()):
                key = piece.get("index", piece.get("id", place))
                _extend(calls.setdefault(key, ToolCall()), piece)
            # Text that may turn out to be a call is held back.
            if not reply.text.lstrip().startswith(_NOT_PROSE) and reply.text[passed_on:].strip():
                on_words(reply.text[passed_on:])
                passed_on = len(reply.text)
    if reply.finish is None:
        raise Garbled("sent a reply that was cut off")
    reply.calls = list(calls.values())
    if not reply.calls and not passed_on and (written := calls_in(reply.text)):
        return Reply("", written, reply.finish)
    return reply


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
