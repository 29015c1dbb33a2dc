"""Arguments as they come in, checked against a tool's types."""

from collections.abc import Mapping
from types import NoneType
from typing import Any, Literal, get_args, get_origin

import msgspec

from assistant.calls import Arguments
from assistant.errors import UserError
from assistant.tasks.task import PRIORITY_WORDS
from assistant.text import clip
from assistant.toolkit.parameters import Parameter, Target, members, signature
from assistant.toolkit.schemas import describe

# What models write when the meaning is certain but the spelling is not ours.
_OTHER_NAMES = {
    **dict.fromkeys(("id", "ids", "task_ids"), ("task_id",)),
    **dict.fromkeys(("due", "date"), ("due_date",)),
    "notes": ("note", "description"),  # appending loses nothing, so it comes first
}
_OTHER_VALUES = PRIORITY_WORDS | {"open": "pending", "done": "completed", "complete": "completed"}
_EMPTY: tuple[object, ...] = (None, "", [], {})


def items_of(target: Target, arguments: Mapping[str, Any]) -> list[Arguments]:
    """The call's own arguments, and then each item of its `also`, under our names for them."""
    declared = signature(target)
    first = dict(arguments)
    also = first.pop("also", None) if declared.each else None
    if not isinstance(also, list):
        also = [] if also in _EMPTY else [also]
    leading = next(iter(declared.given), "")  # a bare value is an item's first argument
    items = [first, *(item if isinstance(item, dict) else {leading: item} for item in also)]
    return [_renamed(item, declared.given) for item in items]


def checked(target: Target, arguments: Mapping[str, Any]) -> Arguments:
    """Arguments of the declared types, converted where the meaning is certain."""
    parameters = signature(target).given
    result = {}
    for name, value in arguments.items():
        if value in _EMPTY:
            continue
        if name not in parameters:
            known = ", ".join(parameters) or "none"
            raise UserError(f"There is no argument {clip(name, 40)!r}; the arguments are: {known}.")
        result[name] = _convert(name, value, parameters[name])
    required = [name for name, parameter in parameters.items() if parameter.required]
    if missing := [name for name in required if name not in result]:
        raise UserError(f"The {' and '.join(missing)} is missing.")
    return result


def _renamed(arguments: Mapping[str, Any], parameters: Mapping[str, Parameter]) -> Arguments:
    def ours(given: str) -> str:
        names = (given, *_OTHER_NAMES.get(given, ()))
        return next((name for name in names if name in parameters), given)

    return {ours(name): value for name, value in arguments.items() if value not in _EMPTY}


def _convert(name: str, value: Any, parameter: Parameter) -> Any:
    kinds = members(parameter.hint)
    if get_origin(kinds[0]) is Literal and isinstance(value, str):
        word = value.lower().strip(" !.")
        value = word if word in get_args(kinds[0]) else _OTHER_VALUES.get(word, word)
    elif get_origin(kinds[0]) is list and isinstance(value, str):
        value = [part.strip() for part in value.split(",")]
    elif type(value) in (int, float) and str in kinds and int not in kinds:
        value = str(value)
    try:
        return msgspec.convert(value, parameter.hint, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        expected = describe(tuple(kind for kind in kinds if kind is not NoneType))
        choices = expected.get("enum") or expected.get("items", {}).get("enum") or expected["type"]
        wanted = choices if isinstance(choices, str) else " or ".join(choices)
        raise UserError(f"The {name} must be {wanted}, not {clip(repr(value), 40)}.") from None
