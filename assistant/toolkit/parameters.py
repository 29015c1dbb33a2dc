"""A function's typed parameters, as a JSON schema going out and as checked arguments coming in."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from msgspec import Struct

from assistant.errors import UserError
from assistant.tasks.task import PRIORITY_WORDS
from assistant.text import clip

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}

# What models write when the meaning is certain but the spelling is not ours.
_OTHER_NAMES = {
    **dict.fromkeys(("id", "ids", "task_ids"), ("task_id",)),
    **dict.fromkeys(("due", "date"), ("due_date",)),
    "notes": ("note", "description"),  # appending loses nothing, so it comes first
}
_OTHER_VALUES = PRIORITY_WORDS | {"open": "pending", "done": "completed", "complete": "completed"}


class _Parameter(Struct, frozen=True):
    kinds: tuple[Any, ...]  # the members of its union
    hint: Any
    note: str
    required: bool
    keyword_only: bool


def json_schema(function: Callable[..., Any], *, full: bool = True) -> dict[str, Any]:
    """A flat schema: `anyOf`, titles and defaults would cost tokens in every request."""
    parameters = {
        name: parameter
        for name, parameter in _parameters(function).items()
        if (full or not parameter.keyword_only) and not name.startswith("_")
    }
    properties = {}
    for name, parameter in parameters.items():
        # Groq refuses the whole request when gpt-oss sends a null that the schema lacks.
        nullable = () if parameter.required else (NoneType,)
        properties[name] = _describe((*parameter.kinds, *nullable))
        if parameter.note:
            properties[name]["description"] = parameter.note
    required = [name for name, parameter in parameters.items() if parameter.required]
    return {"type": "object", "properties": properties} | (
        {"required": required} if required else {}
    )


def checked(function: Callable[..., Any], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Arguments of the declared types, repaired where the meaning is certain."""
    parameters = _parameters(function)
    result = {}
    for given, value in arguments.items():
        name = next((n for n in (given, *_OTHER_NAMES.get(given, ())) if n in parameters), given)
        required = name in parameters and parameters[name].required
        if value in (None, "", [], {}) or (value == "null" and not required):
            continue
        if name not in parameters:
            known = ", ".join(json_schema(function)["properties"]) or "none"
            raise UserError(
                f"There is no argument {clip(given, 40)!r}; the arguments are: {known}."
            )
        result[name] = _convert(name, value, parameters[name])
    missing = [name for name, p in parameters.items() if p.required and name not in result]
    if missing:
        raise UserError(f"The {' and '.join(missing)} is missing.")
    return result


def _convert(name: str, value: Any, parameter: _Parameter) -> Any:
    kinds = parameter.kinds
    if get_origin(kinds[0]) is Literal and isinstance(value, str):
        word = value.lower().strip(" !.")
        value = word if word in get_args(kinds[0]) else _OTHER_VALUES.get(word, word)
    elif get_origin(kinds[0]) is list and isinstance(value, str):
        value = [part.strip() for part in value.split(",")]
    elif get_origin(kinds[0]) is list and isinstance(value, list):
        item = get_args(kinds[0])[0]
        value = [checked(item, v) if isinstance(v, dict) and _is_struct(item) else v for v in value]
    elif type(value) in (int, float) and str in kinds and int not in kinds:
        value = str(value)
    try:
        return msgspec.convert(value, parameter.hint, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        expected = _describe(tuple(kind for kind in kinds if kind is not NoneType))
        choices = expected.get("enum") or expected["type"]
        wanted = choices if isinstance(choices, str) else " or ".join(choices)
        raise UserError(f"The {name} must be {wanted}, not {clip(repr(value), 40)}.") from None


def _describe(kinds: tuple[Any, ...]) -> dict[str, Any]:
    types, details = [], dict[str, Any]()
    for kind in dict.fromkeys(kinds):
        if get_origin(kind) is Literal:
            types.append("string")
            details["enum"] = [*get_args(kind), *([None] if NoneType in kinds else [])]
        elif get_origin(kind) is list:
            types.append("array")
            details["items"] = _describe(_members(get_args(kind)[0]))
        elif kind in _JSON_TYPES:
            types.append(_JSON_TYPES[kind])
        else:
            types.append("object")
            fields = msgspec.structs.fields(kind)
            details["properties"] = {f.name: _describe(_members(f.type)) for f in fields}
    return {"type": types[0] if len(types) == 1 else types} | details


def _is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Struct)


def _members(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


@cache
def _parameters(function: Callable[..., Any]) -> dict[str, _Parameter]:
    parameters: dict[str, _Parameter] = {}
    for name, declared in inspect.signature(function).parameters.items():
        required = declared.default is declared.empty
        if declared.kind is declared.VAR_KEYWORD:  # **details: Unpack[SomeTypedDict]
            hints = get_args(declared.annotation)[0].__annotations__
            parameters |= {key: _parameter(hint, False, True) for key, hint in hints.items()}
        else:
            keyword_only = declared.kind is declared.KEYWORD_ONLY
            parameters[name] = _parameter(declared.annotation, required, keyword_only)
    return parameters


def _parameter(annotation: Any, required: bool, keyword_only: bool) -> _Parameter:
    hint, note = get_args(annotation) if get_origin(annotation) is Annotated else (annotation, "")
    return _Parameter(_members(hint), hint, note, required, keyword_only)
