"""What a turn that ran with no model keeps from one that is told of it later.

Notes and files go to a model only when it asks for them, and so don't ride along in the history.
"""

import re

from msgspec.structs import replace

from assistant.calls import Arguments
from assistant.tasks.task import Change
from assistant.toolkit import Failure, Question, Receipt, Result, Text

_NOTES = ("note", "description")
_GAP = "…"


def from_message(message: str, arguments: Arguments) -> str:
    for name in _NOTES:
        if note := arguments.get(name):
            before, found, after = message.rpartition(str(note))
            if found:
                message = f"{before}{_GAP}{after}"
    return message


def from_arguments(arguments: Arguments) -> Arguments:
    return arguments | {name: _GAP for name in _NOTES if name in arguments}


def from_result(result: Result) -> Result:
    match result:
        case Text(gist=str(gist)):
            return Text(f"{gist} Call the tool to read it.", tasks=result.tasks)
        case Receipt():
            return replace(result, changes=[*map(_without_notes, result.changes)])
        case Question() | Failure():  # it may quote a note, or an earlier message with one
            return replace(result, text=re.sub(r'(?s)".*"', f'"{_GAP}"', result.text))
    return result


def _without_notes(change: Change) -> Change:
    before, after = change.before, change.after
    if before and after:
        return Change(before, replace(after, description=before.description))
    return change
