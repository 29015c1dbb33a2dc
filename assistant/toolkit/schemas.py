"""A tool's parameters as a JSON schema."""

from types import NoneType
from typing import Any, Literal, get_args, get_origin

from assistant.toolkit.parameters import Target, members, signature

Schema = dict[str, Any]

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}
# Its items are left open: spelling out their fields again would double the schema.
_ALSO = {
    "type": ["array", "null"],
    "items": {"type": ["object", "string"]},
    "description": "more, as objects with these same fields",
}


def json_schema(target: Target, *, full: bool = True) -> Schema:
    """A flat schema: `anyOf`, titles and defaults would cost tokens in every request."""
    declared = signature(target)
    properties: Schema = {}
    required = []
    for name, parameter in declared.given.items():
        if parameter.keyword_only and not full:
            continue
        kinds = members(parameter.hint)
        if parameter.required:
            required.append(name)
        else:  # Groq refuses the whole request when gpt-oss sends a null that the schema lacks
            kinds = (*kinds, NoneType)
        properties[name] = describe(kinds)
        if parameter.note:
            properties[name]["description"] = parameter.note
    if declared.each:
        properties["also"] = _ALSO
    schema: Schema = {"type": "object", "properties": properties}
    if required:
        schema["required"] = required
    return schema


def describe(kinds: tuple[Any, ...]) -> Schema:
    """The schema of a value that has one of these types."""
    types: list[str] = []
    details: Schema = {}
    for kind in dict.fromkeys(kinds):
        if get_origin(kind) is Literal:
            types.append("string")
            details["enum"] = list(get_args(kind))
        elif get_origin(kind) is list:
            types.append("array")
            details["items"] = describe(members(get_args(kind)[0]))
        else:
            types.append(_JSON_TYPES[kind])
    if "enum" in details and NoneType in kinds:
        details["enum"].append(None)
    return {"type": types[0] if len(types) == 1 else types} | details
