"""The readers that any sentence form can name. A slot with no reader takes its words as typed."""

import re
from collections.abc import Callable
from typing import Any

from assistant.language.dates import DateError, find_dates, read_duration, read_period, read_when
from assistant.language.filters import read_selection, read_view
from assistant.language.references import THESE, THIS_ONE, read_ids, read_places
from assistant.language.sentences import Context, Reader, Unsure, plain
from assistant.text import unquote

# Pieces that many forms share.
MY_LIST = "[my|the|our] [todo|to do|task|tasks|reminder|reminders|chore|chores] list [of (things to do|tasks|chores|reminders|todos|to dos)]"
MY_TASKS = f"({MY_LIST}|[my|the] (tasks|todos|to dos|todo|to do|reminders|chores))"
A_TASK = "(task|todo|to do|reminder|todo item|to do item)"
SHOW = "(show [me]|give me|get [me]|tell me|read [me]|send [me]|display|list|i (want|need)|whats|what is)"

_PRIORITIES = {
    **dict.fromkeys(("high", "urgent", "important", "top", "highest", "p1", "h"), "high"),
    **dict.fromkeys(("medium", "normal", "p2", "m", "not urgent"), "medium"),
    **dict.fromkeys(("low", "lowest", "p3", "p4", "l"), "low"),
}


def as_typed(text: str, context: Context) -> str:
    return unquote(text.rstrip(".?!,:") or text)


def task(text: str, context: Context) -> Any:
    """Tasks by id, place, filter or name. A name that no task has is only a guess."""
    text = text.rstrip(".!?,:")
    if ids := read_ids(text):
        return ids[0] if len(ids) == 1 else ids
    pointing = text.lower() in THIS_ONE or text.lower() in THESE or read_places(text)
    if pointing or read_selection(text, context.now) is not None or context.knows(text):
        return text
    names = re.split(r",? and |, ", text)
    if 1 < len(names) <= 10 and all(read_ids(name) or context.knows(name) for name in names):
        return names
    return Unsure(text)


def known(text: str, context: Context) -> Any:
    """The same, for forms that say nothing of tasks: an unknown name is some other subject."""
    found = task(text, context)
    return None if isinstance(found, Unsure) else found


def ids(text: str, context: Context) -> int | list[int] | None:
    found = read_ids(text.rstrip(".!?:"))
    return found[0] if found and len(found) == 1 else found


def when(text: str, context: Context) -> Any:
    """Date words. Ones that are meant as a date but can't be read get their error from the tool."""
    if words := _accepted(text, lambda words: read_when(words, context.now)):
        return words
    words = as_typed(text, context)
    return Unsure(words) if find_dates(words, context.now) == [(0, len(words))] else None


def period(text: str, context: Context) -> str | None:
    return _accepted(text, lambda words: read_period(words, context.now))


def duration(text: str, context: Context) -> str | None:
    return _accepted(text, read_duration)


def priority(text: str, context: Context) -> str | None:
    words = [plain(word) for word in text.replace("-", " ").split()]
    return _PRIORITIES.get(" ".join(word for word in words if word not in ("a", "priority")))


def view(text: str, context: Context) -> dict[str, Any] | None:
    return read_view(text, context.now)


def _accepted(text: str, read: Callable[[str], object]) -> str | None:
    words = text.rstrip(".!?,")
    try:
        read(words)
    except DateError:
        return None
    return words


READERS: dict[str, Reader] = {
    reader.__name__: reader for reader in (task, known, ids, when, period, duration, priority, view)
}
