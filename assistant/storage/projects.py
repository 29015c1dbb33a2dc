"""What is known of a project beyond its tasks: whether it is a checklist."""

from datetime import datetime

from msgspec import Struct

from assistant.storage import state, unsent
from assistant.storage.connection import connect, transaction

STARTED = "projects"


class Flag(Struct, frozen=True, array_like=True):
    project: str
    is_checklist: bool
    at: int  # when it was set; between machines, the later one holds


def flags() -> dict[str, Flag]:
    """Those of the projects that have ever been a checklist, by the name in lower case."""
    found = connect().execute("SELECT name, checklist, changed_at FROM projects")
    return {name.casefold(): Flag(name, bool(checklist), at) for name, checklist, at in found}


def checklists() -> list[str]:
    return [name for (name,) in connect().execute("SELECT name FROM projects WHERE checklist")]


def is_checklist(project: str | None) -> bool:
    return (project or "").casefold() in map(str.casefold, checklists())


def started() -> list[str]:
    """The projects that were started by name. They are there even while they have no task."""
    return state.get(STARTED, list[str]) or []


def set_checklist(project: str, is_checklist: bool, now: datetime) -> None:
    with transaction():
        earlier = flags().get(project.casefold())
        at = max(int(now.timestamp()), earlier.at + 1 if earlier else 0)
        adopt(Flag(earlier.project if earlier else project, is_checklist, at))
        unsent.note_unchanged("project = ?", project)  # its tasks carry the flag


def adopt(flag: Flag) -> None:
    """Keep a flag, unless there is a later one."""
    connect().execute(
        "INSERT INTO projects VALUES (?, ?, ?) ON CONFLICT DO UPDATE"
        " SET checklist = excluded.checklist, changed_at = excluded.changed_at"
        " WHERE (excluded.changed_at, excluded.checklist) > (changed_at, checklist)",
        (flag.project, flag.is_checklist, flag.at),
    )
