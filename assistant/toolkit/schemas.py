"""A tool's parameters as a JSON schema, in the two forms that servers need.

Groq checks each call against the schema and fails the whole request on a mismatch, such as the
null that gpt-oss sends for "no value". So the usual form is lenient, with lists of types. Under
such a list gpt-oss sees neither `enum` nor `items`, and the description has to say what they would.

Other servers don't check, and some refuse a list of types. They get the plain form.
"""

from types import NoneType
from typing import Any, Literal, get_args, get_origin

from assistant.toolkit.parameters import Parameter, Target, members, signature

Schema = dict[str, Any]

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def json_schema(target: Target, *, plain: bool = False) -> Schema:
    """A flat schema: `anyOf`, titles and defaults would cost tokens in every request."""
    declared = signature(target)
    listed = {name: parameter for name, parameter in declared.given.items() if parameter.listed}
    properties = {name: _property(parameter, plain) for name, parameter in listed.items()}
    if declared.each:
        properties["also"] = _also(listed, declared.each.note, plain)
    schema: Schema = {"type": "object", "properties": properties}
    if required := [name for name, parameter in listed.items() if parameter.required]:
        schema["required"] = required
    return schema


def choices(hint: Any) -> list[str]:
    """The words that a value, or each item of a list, must be one of."""
    for kind in members(hint):
        if get_origin(kind) is Literal:
            return list(get_args(kind))
        if get_origin(kind) is list:
            return choices(get_args(kind)[0])
    return []


def types_of(hint: Any) -> list[str]:
    """JSON's names for the types that a value may have, apart from null."""
    names = []
    for kind in members(hint):
        if get_origin(kind) is Literal:
            names.append("string")
        elif get_origin(kind) is list:
            names.append("array")
        elif kind is not NoneType:
            names.append(_JSON_TYPES[kind])
    return list(dict.fromkeys(names))


def _property(parameter: Parameter, plain: bool) -> Schema:
    if plain:
        schema, note = _plain(parameter.advertised), parameter.note
    else:
        schema = _lenient(parameter.advertised, optional=not parameter.required)
        note = parameter.note or "|".join(choices(parameter.advertised))
    if note:
        schema["description"] = note
    return schema


def _lenient(hint: Any, *, optional: bool) -> Schema:
    types = types_of(hint)
    if optional:
        types.append("null")
    schema: Schema = {"type": types if len(types) > 1 else types[0]}
    if "array" in types:
        schema["items"] = {}  # some clients refuse an array without it
    return schema


def _plain(hint: Any) -> Schema:
    """The one type that can express the most: a list, or else a string."""
    for kind in members(hint):
        if get_origin(kind) is list:
            return {"type": "array", "items": _plain(get_args(kind)[0])}
    if words := choices(hint):
        return {"type": "string", "enum": words}
    types = types_of(hint)
    if "string" in types:
        return {"type": "string"}
    return {"type": types[0]}


def _also(fields: dict[str, Parameter], note: str, plain: bool) -> Schema:
    if not plain:
        return {"type": ["array", "null"], "items": {}, "description": note}
    properties = {name: _plain(parameter.advertised) for name, parameter in fields.items()}
    items = {"type": "object", "properties": properties}
    return {"type": "array", "items": items, "description": note}
