"""Our own properties, for what the standard has no way to say.

Every Task field that no other module here handles gets one by itself, so a new field travels
without further work.
"""

from contextlib import suppress
from typing import Any

import msgspec

from assistant.formats.contentlines import Component, Properties, Property, escaped
from assistant.tasks.task import Task

OURS = "X-TASK-AGENT-"
# The fields that mean something on one machine only, as they are while a task travels.
LOCAL: dict[str, Any] = {"id": 0, "parent_id": None, "blocked_by": (), "foreign": False}

_HANDLED = """uid title description status priority tags created_at completed_at deleted_at estimate
    due_date due_time due_at deadline hidden_until repeat repeat_after_done repeat_zone slot_date
    slot_time reminders remind_at"""
_FIELDS = {
    f"{OURS}{field.name.upper().replace('_', '-')}": field
    for field in msgspec.structs.fields(Task)
    if field.name not in (*_HANDLED.split(), *LOCAL)
}
_LARGEST = 10**8  # no count of ours comes near it


def read(todo: Component) -> dict[str, Any]:
    """The fields that a VTODO gives. A value that another app has spoilt counts as absent."""
    fields = {}
    for name in todo.properties.keys() & _FIELDS.keys():
        field, text = _FIELDS[name], todo.properties[name][0].text
        with suppress(msgspec.DecodeError, RecursionError):
            given: object = text
            if isinstance(field.default, tuple):
                given = msgspec.json.decode(text)
            value = msgspec.convert(given, field.type, strict=False)
            if not isinstance(value, int) or 0 <= value <= _LARGEST:
                fields[field.name] = value
    return fields


def properties(task: Task) -> Properties:
    found = {}
    for name, field in _FIELDS.items():
        value = getattr(task, field.name)
        if value != field.default and value != "":  # Cyrus refuses an empty one
            plain = msgspec.to_builtins(value)
            if isinstance(plain, str):
                text = plain
            else:
                text = msgspec.json.encode(plain).decode()
            found[name] = [Property(escaped(text))]
    return found
