"""Counts by project, tag, deadline and parent."""

from collections.abc import Iterable
from datetime import date

from msgspec import Struct

from assistant.storage import projects
from assistant.storage.connection import connect
from assistant.storage.projects import DONE, OPEN, WITHIN
from assistant.storage.rows import encode
from assistant.toolkit.layout import Progress


class Tally(Struct, frozen=True):
    open: int = 0
    done: int = 0


def everything() -> int:
    return int(connect().execute("SELECT count(*) FROM tasks").fetchone()[0])


def project(name: str, *, alone: bool = False) -> Tally:
    """With the projects under it, unless it is taken `alone`."""
    which = WITHIN
    if alone:
        which = "project = :name"
    query = f"SELECT (SELECT count(*) {OPEN} AND {which}), count(*) {DONE} AND {which}"
    return Tally(*connect().execute(query, {"name": name}).fetchone())


def by_project(done_since: str = "") -> dict[str, Tally]:
    """The projects that have open tasks, or tasks done since an instant as it is stored."""
    query = f"""
        SELECT project, sum(open), sum(done) FROM (
            SELECT project, count(*) AS open, 0 AS done {OPEN} GROUP BY project UNION ALL
            SELECT project, 0, count(*) {DONE} AND +completed_at >= ? GROUP BY project
        ) GROUP BY project COLLATE NOCASE ORDER BY project COLLATE NOCASE"""
    return {name: Tally(*counts) for name, *counts in connect().execute(query, (done_since,))}


def added(name: str, since: str) -> int:
    """How many of a project's open tasks are newer than an instant as it is stored."""
    query = f"SELECT count(*) {OPEN} AND project = ? AND created_at >= ? AND series IS NULL"
    return int(connect().execute(query, (name, since)).fetchone()[0])


def deadlines(day: date) -> int:
    query = "SELECT count(*) FROM tasks WHERE status = 'pending' AND deadline = ?"
    return int(connect().execute(query, (str(day),)).fetchone()[0])


def by_tag() -> dict[str, int]:
    query = """
        SELECT tag, count(*) FROM tags CROSS JOIN tasks ON id = task_id
        WHERE status = 'pending' GROUP BY tag"""
    return dict(connect().execute(query))


def checklists() -> dict[str, int]:
    """The number of open items in each checklist that has any."""
    query = f"SELECT count(*) {OPEN} AND project = ?"
    counts = {
        name: connect().execute(query, (name,)).fetchone()[0] for name in projects.checklists()
    }
    return {name: count for name, count in counts.items() if count}


def subtasks(parents: Iterable[int]) -> dict[int, Progress]:
    """For those of the tasks that have any."""
    query = """
        SELECT parent_id, sum(status = 'completed'), count(*)
        FROM json_each(?) CROSS JOIN tasks ON parent_id = value
        WHERE status != 'deleted' GROUP BY parent_id"""
    found = connect().execute(query, (encode(list(set(parents))),))
    return {parent: Progress(done, total) for parent, done, total in found}
