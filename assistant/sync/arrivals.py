"""An item from the server, read as the task that it would be here."""

from collections.abc import Callable
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from assistant.errors import UserError
from assistant.formats import vtodo
from assistant.formats.contentlines import Component
from assistant.formats.vtodo import Todo
from assistant.sync import keys
from assistant.sync.caldav.collection import Version
from assistant.sync.ledger import Place
from assistant.tasks.reminders import next_reminder
from assistant.tasks.task import MAX_LABEL, MAX_TAGS
from assistant.text import clip, one_line


class Arrival(Struct, kw_only=True, gc=False):
    place: Place
    name: str | None  # None for an occurrence that came inside its series' item
    etag: str = ""
    text: str = ""  # without any keys
    item: Component | None = None  # of one task; None if it holds none, or can't be read
    todo: Todo | None = None
    is_part: bool = False  # the server has it in one item with others
    problem: str | None = None


def of(place: Place, name: str, version: Version, now: datetime) -> list[Arrival]:
    """The tasks that a version holds. The first stands for the item itself."""
    whole = Arrival(place=place, name=name, etag=version.etag)
    try:
        item, text = vtodo.parse(version.text), version.text
        if keys.may_hold_one(text):
            item = keys.without(item)
            text = item.written()
        if not item.inside("VTODO"):  # an event
            return [whole]
        first, *rest = vtodo.split(item, now)
        found = [replace(whole, text=text, item=first, todo=read(first, now), is_part=bool(rest))]
        for part in rest:
            todo = read(part, now)
            found.append(
                Arrival(
                    place=place, name=None, text=part.written(), item=part, todo=todo, is_part=True
                )
            )
    except UserError as error:
        # Its words may quote the item, and end in the middle of a key.
        if keys.may_hold_one(version.text):
            return [replace(whole, problem="it is not valid iCalendar.")]
        return [replace(whole, problem=str(error))]
    return found


def read(item: Component, now: datetime) -> Todo:
    """Raises UserError for an item that can't be a task here."""
    try:
        todo = vtodo.read(item, now)
        if todo.task.repeat or todo.task.alerts or todo.task.nag or todo.task.paused_on:
            next_reminder(todo.task, now)  # so that spoilt values fail here, and alone
    except (ValueError, ArithmeticError):
        raise UserError("its repeat or its reminders can't be followed.") from None
    if not todo.task.uid:
        raise UserError("it has no UID.")
    return todo


def as_here(todo: Todo, place: Place, exists: Callable[[str], bool]) -> Todo:
    """The task within our limits, in its list's project, and linked only to tasks that are here."""
    task = todo.task
    project = task.project and clip(one_line(task.project), MAX_LABEL)
    if place.project and not place.takes(project):
        project = place.project
    task = replace(
        task,
        title=one_line(task.title).replace("\0", "\ufffd"),
        description=task.description.replace("\0", "\ufffd"),
        project=project or None,
        tags=tuple(clip(tag, MAX_LABEL) for tag in task.tags[:MAX_TAGS]),
    )
    if task.status == "pending" and not task.repeat:
        task = replace(task, series=None)
    parent = todo.parent or None
    if parent and not exists(parent):
        parent = None
    return Todo(task, parent, tuple(sorted(filter(exists, todo.blockers))))
