"""Which projects there are, and which of them are checklists."""

from datetime import datetime

from msgspec import Struct

from assistant.storage import state, unsent
from assistant.storage.connection import connect, transaction
from assistant.storage.rows import TASK, decode
from assistant.tasks.task import Task

SHOPPING = ("shopping", "grocery", "groceries")

# "home" takes in "home.garden".
WITHIN = (
    "project >= :name AND project < :name || '/'"
    " AND substr(project, length(:name) + 1, 1) IN ('', '.')"
)
OPEN = "FROM tasks WHERE status = 'pending' AND project NOT NULL"
# Each time that a repeat is done would count as a step forward, and the project as no smaller.
DONE = "FROM tasks WHERE status = 'completed' AND project NOT NULL AND series IS NULL"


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


def holds_items(project: str) -> bool:
    """A shopping list is one of things to tick off, also where it began as a plain project."""
    return project.casefold() in SHOPPING or is_checklist(project)


def checklist_called(name: str) -> str | None:
    """The checklist as it is spelled. People have several names for the one shopping list."""
    by_name = {checklist.casefold(): checklist for checklist in checklists()}
    if name.casefold() in by_name:
        return by_name[name.casefold()]
    if name.casefold() not in SHOPPING or exists(name):
        return None
    return next((by_name[other] for other in SHOPPING if other in by_name), None)


def exists(name: str) -> bool:
    """Whether it has open or completed tasks, was started by name, or is a checklist."""
    query = f"SELECT 1 {OPEN} AND {WITHIN} UNION ALL SELECT 1 {DONE} AND {WITHIN} LIMIT 1"
    has_tasks = connect().execute(query, {"name": name}).fetchone()
    return bool(has_tasks) or is_started(name) or is_checklist(name)


def every_task(name: str) -> list[Task]:
    """Whatever their status."""
    found = connect().execute(f"SELECT {TASK} FROM tasks WHERE {WITHIN}", {"name": name})
    return [decode(row) for (row,) in found]


def started() -> list[str]:
    """The projects that were started by name. They are there even while they have no task."""
    query = "SELECT json_extract(value, '$') FROM state WHERE key GLOB ?"
    return [name for (name,) in connect().execute(query, (started_key("*"),))]


def is_started(name: str) -> bool:
    return state.get(started_key(name), str) is not None


def started_key(name: str) -> str:
    return f"project: {name.casefold()}"


def left_at_finish(name: str) -> list[int] | None:
    """The ids of the tasks that finishing a project completed; None if it was not finished."""
    return state.get(finished_key(name), list[int])


def finished_key(name: str) -> str:
    return f"finished project: {name.casefold()}"


def set_checklist(project: str, is_checklist: bool, now: datetime) -> None:
    with transaction():
        spelling, at = project, int(now.timestamp())
        if earlier := flags().get(project.casefold()):
            spelling, at = earlier.project, max(at, earlier.at + 1)
        adopt(Flag(spelling, is_checklist, at))
        unsent.note_unchanged("project = ?", project)  # its tasks carry the flag


def adopt(flag: Flag) -> None:
    """Keep a flag, unless there is a later one."""
    connect().execute(
        "INSERT INTO projects VALUES (?, ?, ?) ON CONFLICT DO UPDATE"
        " SET checklist = excluded.checklist, changed_at = excluded.changed_at"
        " WHERE (excluded.changed_at, excluded.checklist) > (changed_at, checklist)",
        (flag.project, flag.is_checklist, flag.at),
    )
