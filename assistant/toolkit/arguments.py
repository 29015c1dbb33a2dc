"""Arguments as they come in, checked against a tool's types.

Whatever a model might guess is accepted where its meaning is certain: a refusal costs a round.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, get_origin

import msgspec

from assistant.calls import Arguments
from assistant.errors import UserError
from assistant.tasks.task import PRIORITY_WORDS
from assistant.text import clip
from assistant.toolkit.parameters import Parameter, Target, members, signature
from assistant.toolkit.schemas import choices, types_of

_OTHER_NAMES = {
    **dict.fromkeys(("id", "ids", "task_ids"), ("task_id",)),
    **dict.fromkeys(("due", "date", "when", "due_date"), ("due_date", "due")),
    **dict.fromkeys(("notes", "note"), ("note", "description")),  # appending loses nothing
    **dict.fromkeys(("duration", "minutes"), ("estimate",)),
    **dict.fromkeys(("tag", "labels"), ("tags",)),
    "task": ("task_id", "title"),
    "parent_id": ("parent",),
    "depends_on": ("blocked_by",),
    "query": ("search",),
    "facts": ("fact",),
    "name": ("names",),
}
_OTHER_VALUES = PRIORITY_WORDS | {
    **{str(rank): PRIORITY_WORDS[f"p{rank}"] for rank in (1, 2, 3, 4)},
    **dict.fromkeys(("open", "active", "todo", "incomplete"), "pending"),
    **dict.fromkeys(("done", "complete", "finished"), "completed"),
    **dict.fromkeys(("any", "both"), "all"),
}
_MORE_ITEMS = ("also", "tasks", "items", "edits")
_PARTS_OF_DUE = ("repeat", "due_time", "time")
_EMPTY: tuple[object, ...] = (None, "", [], {})


def items_of(target: Target, arguments: Mapping[str, Any]) -> list[Arguments]:
    """The call's own arguments, and then each item of its `also`, under our names for them."""
    declared = signature(target)
    items = [dict(arguments)]
    if declared.each:
        leading = next(iter(declared.given))  # a bare value is an item's first argument
        for item in items:  # it grows, since an item may have an `also` of its own
            for key in _MORE_ITEMS:
                for more in _as_list(item.pop(key, None)):
                    if isinstance(more, dict):
                        items.append(dict(more))
                    else:
                        items.append({leading: more})
    renamed = [_with_whole_due(_renamed(item, declared.given), declared.given) for item in items]
    return [item for item in renamed if item] or [{}]


def checked(target: Target, arguments: Mapping[str, Any]) -> Arguments:
    """Arguments of the declared types, converted where the meaning is certain."""
    parameters = signature(target).given
    result = {}
    for name, value in arguments.items():
        if value in _EMPTY:
            continue
        if name not in parameters:
            known = ", ".join(name for name in parameters if parameters[name].listed) or "none"
            raise UserError(f"There is no argument {clip(name, 40)!r}; the arguments are: {known}.")
        result[name] = _convert(name, value, parameters[name])
    required = [name for name, parameter in parameters.items() if parameter.required]
    if missing := [name for name in required if name not in result]:
        raise UserError(f"The {' and '.join(missing)} is missing.")
    return result


def _as_list(value: object) -> list[Any]:
    value = _unquoted(value)
    if isinstance(value, list):
        return value
    if value in _EMPTY:
        return []
    return [value]


def _unquoted(value: object) -> object:
    """A list that was sent as JSON inside a string."""
    if isinstance(value, str) and value.startswith("["):
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            return msgspec.json.decode(value)
    return value


def _renamed(arguments: Mapping[str, Any], parameters: Mapping[str, Parameter]) -> Arguments:
    def ours(given: str) -> str:
        names = (given, *_OTHER_NAMES.get(given, ()))
        return next((name for name in names if name in parameters), given)

    return {ours(name): value for name, value in arguments.items() if value not in _EMPTY}


def _with_whole_due(item: Arguments, parameters: Mapping[str, Parameter]) -> Arguments:
    """A time or a repeat that came as an argument of its own is part of the date's words."""
    if "due_date" not in parameters:
        return item
    apart = [name for name in _PARTS_OF_DUE if name in item and name not in parameters]
    if not apart:
        return item
    rest = dict(item)
    parts = {name: rest.pop(name) for name in apart}
    repeat, day = parts.get("repeat"), rest.get("due_date")
    if repeat and day:
        day = f"starting {day}"
    words = [repeat, day, parts.get("due_time"), parts.get("time")]
    return rest | {"due_date": " ".join(str(word) for word in words if word)}


def _convert(name: str, value: Any, parameter: Parameter) -> Any:
    types, words = types_of(parameter.hint), choices(parameter.hint)
    if "array" in types:
        value = _unquoted(value)
    if type(value) in (int, float) and types == ["string"]:
        value = str(value)
    if isinstance(value, str) and get_origin(members(parameter.hint)[0]) is list:
        value = [part.strip() for part in value.split(",")]
    elif isinstance(value, str) and words:
        value = value.lower().strip(" !.")
        if value not in words:
            value = _OTHER_VALUES.get(value, value)
    try:
        return msgspec.convert(value, parameter.hint, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        wanted = " or ".join(words or types)
        raise UserError(f"The {name} must be {wanted}, not {clip(repr(value), 40)}.") from None
