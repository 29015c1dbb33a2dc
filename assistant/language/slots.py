"""The readers that any sentence form can name."""

import re
from collections.abc import Callable

from assistant.calls import Arguments
from assistant.language.attributes import read_attributes
from assistant.language.candidates import Doubt, Filling, Reader, Unsure
from assistant.language.context import Context
from assistant.language.dates import DateError, find_dates, read_duration, read_period, read_when
from assistant.language.filters import read_selection, read_view
from assistant.language.references import (
    THESE,
    THIS_ONE,
    listed_names,
    read_ids,
    read_places,
    split_at_exception,
)
from assistant.language.sentences import plain
from assistant.tasks.task import PRIORITY_WORDS
from assistant.text import unquote

# Pieces that many forms share.
_KIND = "(todo|to do|task|tasks|reminder|reminders|chore|chores|errand|errands)"
_CONTENTS = "(things|tasks|chores|errands|reminders|todos|to dos) [to (do|complete|remember)]"
MY_LIST = f"[my|the|our] [current|whole|entire] [{_KIND}] list [of {_CONTENTS}]"
MY_TASKS = f"({MY_LIST}|[my|the] (tasks|todos|to dos|todo|to do|reminders|chores))"
A_TASK = "(task|todo|to do|reminder|todo item|to do item)"
SHOW = "((show|give|get|tell|read|send) [me]|display|list|i (want|need)|whats|what is)"


def as_typed(text: str, context: Context) -> str:
    return unquote(text.rstrip(".?!,:") or text)


def task(text: str, context: Context) -> Filling:
    """Tasks by id, place, filter or name. A name that no task has is only a guess."""
    text = text.rstrip(".!?,:")
    if (numbers := ids(text, context)) is not None:
        return numbers
    if re.fullmatch(r"[#@][^\W\d_]\S*", text):
        return None  # a project or a tag, whatever words the titles have
    pointing = text.lower() in THIS_ONE or text.lower() in THESE or read_places(text)
    if pointing or read_selection(text, context.now) is not None or context.knows(text):
        return text
    if (halves := split_at_exception(text)) and read_selection(halves[0], context.now) is not None:
        return text
    names = listed_names(text)
    if 1 < len(names) <= 10 and all(read_ids(name) or context.knows(name) for name in names):
        return names
    # "finish the report tomorrow" is a thing to do, not a name to look for.
    if find_dates(text, context.now) or period(text, context):
        return None
    return Unsure(text, Doubt.UNRESOLVED)


def known(text: str, context: Context) -> Filling:
    """The same, for forms that say nothing of tasks: an unknown name is some other subject."""
    found = task(text, context)
    return None if isinstance(found, Unsure) else found


def single(text: str, context: Context) -> Filling:
    """A task that is meant for itself: "show my tasks" and "show tomorrow" are lists."""
    if view(text, context) is not None or read_selection(text, context.now) is not None:
        return None
    halves = split_at_exception(text)
    if halves and read_selection(halves[0], context.now) is not None:
        return None
    return known(text, context)


def pointed(text: str, context: Context) -> Filling:
    """A task by id or as "it", for verbs after which a name would be a plan: "finish the essay"."""
    bare = text.rstrip(".!").lower()
    if read_ids(bare) or bare in THIS_ONE or read_places(bare):
        return task(text, context)
    return None


def introducing(text: str, context: Context) -> Filling:
    """A task with free text after it. Without a colon between them, only one id is certain."""
    if ": " in text:
        return None
    found = task(text, context)
    if text.endswith(":") or isinstance(found, int):
        return found
    return None


def ids(text: str, context: Context) -> int | list[int] | None:
    found = read_ids(text.rstrip(".!?:"))
    if found and len(found) == 1:
        return found[0]
    return found


def project(text: str, context: Context) -> str | None:
    """A project that exists: "my shopping list" may well be in some other app."""
    name = text.rstrip(".?!").lstrip("#")
    return name if context.has_project(name) else None


def when(text: str, context: Context) -> Filling:
    """Date words. Ones that are meant as a date but can't be read get their error from the tool."""
    if words := _accepted(text, lambda words: read_when(words, context.now)):
        return words
    words = as_typed(text, context)
    if find_dates(words, context.now) == [(0, len(words))]:
        return Unsure(words, Doubt.UNRESOLVED)
    return None


def period(text: str, context: Context) -> str | None:
    return _accepted(text, lambda words: read_period(words, context.now))


def duration(text: str, context: Context) -> str | None:
    return _accepted(text, read_duration)


def priority(text: str, context: Context) -> str | None:
    words = [plain(word) for word in text.replace("-", " ").split()]
    return PRIORITY_WORDS.get(" ".join(word for word in words if word not in ("a", "priority")))


def marks(text: str, context: Context) -> Arguments | None:
    """Details typed as in Todoist or Taskwarrior, and nothing else."""
    arguments, rest = read_attributes(text, context.now)
    if arguments and not rest.strip(" .,"):
        return arguments
    return None


def view(text: str, context: Context) -> Arguments | None:
    return read_view(text, context.now)


def _accepted(text: str, read: Callable[[str], object]) -> str | None:
    words = text.rstrip(".!?,")
    try:
        read(words)
    except DateError:
        return None
    return words


_OF_TASKS = (task, known, single, pointed, introducing, ids)
_OF_DETAILS = (as_typed, project, when, period, duration, priority, marks, view)
READERS: dict[str, Reader] = {reader.__name__: reader for reader in (*_OF_TASKS, *_OF_DETAILS)}
_DEAR = ("task", "known", "single", "introducing", "items")
COSTS = {"ids": 0, "pointed": 0} | dict.fromkeys(_DEAR, 2)
