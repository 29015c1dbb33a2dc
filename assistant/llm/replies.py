"""Putting a model's reply together, however the server chose to send it."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any

from assistant.llm.history import Completion, Function, ToolCall, new_call_id

_AROUND_CALLS = r"^(\s|</?tool_call>|```(json)?)*"
_NOT_PROSE = ("<", "{", "[", "`")


class Garbled(Exception):
    """The server answered, but not with a whole reply."""

    def __init__(self, problem: str, body: object = None) -> None:
        super().__init__(problem)
        self.body = body  # the error that it sent in its place


def assemble(chunks: Iterable[Any], on_words: Callable[[str], None]) -> Completion:
    """Join a stream's chunks, passing prose on as it comes. A whole completion is one chunk."""
    completion, passed_on = Completion(), 0
    under_way: dict[object, ToolCall] = {}
    for chunk in chunks:
        from_groq = chunk.get("x_groq") or {}
        if error := chunk.get("error") or from_groq.get("error"):
            raise Garbled("reported an error in place of a reply", error)
        usage = chunk.get("usage") or from_groq.get("usage") or {}
        completion.prompt_tokens = int(usage.get("prompt_tokens") or completion.prompt_tokens)
        for choice in chunk.get("choices") or ():
            completion.finish = choice.get("finish_reason") or completion.finish
            _add(choice.get("delta") or choice.get("message") or {}, completion, under_way)
        # Text that may turn out to be a call is held back.
        is_prose = not completion.text.lstrip().startswith(_NOT_PROSE)
        if is_prose and completion.text[passed_on:].strip():
            on_words(completion.text[passed_on:])
            passed_on = len(completion.text)
    if completion.finish is None:
        raise Garbled("sent a reply that was cut off")
    completion.text = completion.text.strip()
    if not completion.calls and (written := calls_in(completion.text)):
        completion.text, completion.calls = "", written
    if len({call.id for call in completion.calls}) < len(completion.calls):
        for call in completion.calls:  # a result finds its call by the id
            call.id = new_call_id()
    return completion


def _add(delta: dict[str, Any], completion: Completion, under_way: dict[object, ToolCall]) -> None:
    completion.text += delta.get("content") or ""
    # DeepSeek and Gemini refuse the next round unless their reasoning comes back to them.
    if (reasoning := delta.get("reasoning_content")) is not None:
        so_far = completion.echo.get("reasoning_content", "")
        completion.echo["reasoning_content"] = so_far + reasoning
    if extra := delta.get("extra_content"):
        completion.echo["extra_content"] = extra
    for piece in delta.get("tool_calls") or ():
        call = under_way.get(piece.get("index"))
        if call is None or _starts_another(piece, call):
            call = under_way[piece.get("index")] = ToolCall()
            completion.calls.append(call)
        _extend(call, piece)


def _starts_another(piece: dict[str, Any], call: ToolCall) -> bool:
    """Gemini gives all its calls one index, or none, and may give them no id."""
    named = (piece.get("function") or {}).get("name")
    return bool(named and call.function.name) and piece.get("id") != call.id


def calls_in(text: str) -> list[ToolCall]:
    """Calls that arrive as text: in Groq's `failed_generation`, or from a small model."""
    found, rest = [], text
    while rest := re.sub(_AROUND_CALLS, "", rest, count=1):
        try:
            value, end = json.JSONDecoder().raw_decode(rest)
        except (ValueError, RecursionError):
            return []  # such as prose that quotes a call
        if isinstance(value, list):
            found += value
        else:
            found.append(value)
        rest = rest[end:]
    if not all(_is_call(item) for item in found):
        return []
    return [_extend(ToolCall(), {"function": item}) for item in found]


def _is_call(item: object) -> bool:
    match item:
        case {"name": str(), "arguments": _}:
            return True
    return False


def _extend(call: ToolCall, piece: dict[str, Any]) -> ToolCall:
    function = piece.get("function") or {}
    arguments = function.get("arguments") or ""
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments)
    # gpt-oss sometimes leaks its own markup into the name: "functions.undo<|channel|>commentary".
    name = (function.get("name") or "").partition("<|")[0].removeprefix("functions.")
    call.id = piece.get("id") or call.id
    if extra := piece.get("extra_content"):
        call.echo["extra_content"] = extra
    call.function = Function(name or call.function.name, call.function.arguments + arguments)
    return call
