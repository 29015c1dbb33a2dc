"""The queries that page through a view of the list and count it.

A series counts as being on its current occurrence, once. `agenda` has a row for each of them.
"""

import math
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from assistant import clock
from assistant.storage import projects
from assistant.storage.connection import connect
from assistant.storage.rows import RANKS, TASK, UNDATED, decode, encode, words_table
from assistant.tasks import series, words
from assistant.tasks.task import Task
from assistant.tasks.view import Key, View

_ORDERS = {
    "pending": "day, clock, rank, tasks.id",
    "completed": "completed_at DESC, tasks.id DESC",
    "deleted": "deleted_at DESC, tasks.id DESC",
}
_COLUMNS: dict[Key, str] = {
    "date": "day",
    "priority": "tasks.rank",
    "project": "project",
    "length": "estimate",
}
_MAY_BE_NULL = ("project", "length")
_AN_ITEM = "project IN (SELECT name FROM projects WHERE checklist)"
_RUNS = f"repeat NOT NULL AND NOT repeat_after_done AND day < '{UNDATED}'"

Place = tuple[float | str, ...]


def page(view: View, now: datetime, limit: int = -1) -> list[Task]:
    """Tasks as they are stored. Overdue first and undated last; closed and found, newest first."""
    others, behind = _parted(view, now)
    tasks = as_stored(others, now, limit)
    if not behind:
        return tasks

    def order(task: Task) -> Place:
        here = standing(task, now)
        return place(view, here, here.day, here.clock)

    tasks = sorted(tasks + behind, key=order)
    return tasks[:limit] if limit >= 0 else tasks


def ids(view: View, now: datetime) -> list[int]:
    others, behind = _parted(view, now)
    source, where, values = conditions(others, now)
    found = connect().execute(f"SELECT tasks.id FROM {source} WHERE {where}", values)
    return sorted([*(task_id for (task_id,) in found), *(task.id for task in behind)])


def count(view: View, now: datetime) -> int:
    if not view.is_by_date:
        return count_as_stored(view, now)
    others, behind = _parted(view, now)
    return count_as_stored(others, now) + len(behind)


def running(view: View, now: datetime) -> list[Task]:
    """The series that a view may have on another day than the one that they are stored under."""
    if view.status != "pending" or view.only == "undated":
        return []
    if view.words and not view.is_by_date:  # a search is not in the order of dates
        return []
    last = max(view.span[1], now.date()) if view.span else now.date()
    source, where, values = conditions(_on_any_date(view), now)
    if not _is_indexed(view.words):
        source = "tasks INDEXED BY open_repeats"
    begun = "min(day, ifnull(slot_date, day)) <= ?"
    query = f"SELECT {TASK} FROM {source} WHERE {where} AND {_RUNS} AND {begun}"
    return [decode(row) for (row,) in connect().execute(query, (*values, str(last)))]


def standing(task: Task, now: datetime) -> Task:
    """`series.shown`, kept for as long as it holds, because every list asks it of every series."""
    if not series.runs(task):
        return task
    moment = now.replace(second=0, microsecond=0)
    if not series.turns_within_a_day(task):
        moment = moment.replace(hour=0, minute=0)
    return _standing(task, moment, now.tzinfo, now.fold)


def is_dated_within(task: Task, view: View, now: datetime) -> bool:
    """Whether one of the `running` series is in the view, on the occurrence that it stands on."""
    if view.only == "overdue" and not task.is_overdue(now):
        return False
    if view.any_of and not any(_fits(task, other, now) for other in view.any_of):
        return False
    if any(_fits(task, other, now) for other in view.none_of):
        return False
    return not view.period or (
        task.day is not None and view.period[0] <= task.day <= view.period[1]
    )


def place(view: View, task: Task, day: date | None, at: str) -> Place:
    """A sort key for open tasks, in the order that `as_stored` gives."""
    number = (day or date.max).toordinal()
    rank = RANKS[task.priority]
    usual = (-number if view.latest_first else number, at, rank, task.id)
    if not (view.group or view.sort):
        return usual
    values: dict[Key, Place] = {
        "date": (number,),
        "priority": (rank,),
        "project": (task.project is None, (task.project or "").lower()),
        "length": (task.estimate or math.inf,),
    }
    return (*(value for key in view.keys for value in values[key]), *usual)


def as_stored(view: View, now: datetime, limit: int) -> list[Task]:
    """The tasks whose stored dates fit the view."""
    source, where, values = conditions(view, now)
    order = "day DESC, clock, rank, tasks.id" if view.latest_first else _ORDERS[view.status]
    if _is_indexed(view.words) and not view.keys:
        order = "words.rowid DESC"
    tasks: list[Task] = []
    for run, columns in _runs(view.keys):
        if len(tasks) != limit:
            # Ids first, so that a sort does not carry whole rows.
            ordered = f"ORDER BY {', '.join([*columns, order])} LIMIT ?"
            ids = f"SELECT tasks.id FROM {source} WHERE {where}{run} {ordered}"
            query = f"SELECT {TASK} FROM ({ids}) AS page CROSS JOIN tasks USING (id)"
            found = connect().execute(query, (*values, limit - len(tasks)))
            tasks += [decode(row) for (row,) in found]
    return tasks


def minutes_as_stored(view: View, now: datetime) -> int:
    """The sum of the estimates. That of a parent takes in its subtasks of the same day."""
    source, where, values = conditions(view, now)
    covered = """SELECT 1 FROM tasks AS parent
        WHERE parent.id = tasks.parent_id AND parent.estimate AND parent.day = tasks.day"""
    query = f"SELECT total(estimate) FROM {source} WHERE {where} AND estimate NOT NULL"
    return int(connect().execute(f"{query} AND NOT EXISTS ({covered})", values).fetchone()[0])


def without(view: View, tasks: Iterable[Task]) -> View:
    return replace(view, without=(*view.without, *(task.id for task in tasks)))


def has_foreign_labels() -> bool:
    """Whether the name of any project or tag in use may be someone else's text."""
    labelled = "project IS NOT NULL OR tags != '[]'"
    query = f"SELECT 1 FROM tasks WHERE status = 'pending' AND \"foreign\" AND ({labelled})"
    return connect().execute(query).fetchone() is not None


def count_as_stored(view: View, now: datetime) -> int:
    if _hides(view):
        # Two counts that each stay within an index beat one that visits every row.
        every = count_as_stored(replace(view, with_hidden=True), now)
        return every - _count(view, now, hidden=True)
    if not view.has_items and projects.checklists():
        view = replace(view, with_items=True)
        return _count(view, now) - _count(view, now, items=True)
    if _is_indexed(view.words) and view == View(words=view.words, words_in=view.words_in):
        query = "SELECT count(*) FROM open_words(?)"
        return int(connect().execute(query, (_match(view),)).fetchone()[0])
    return _count(view, now)


def labels() -> dict[str, int]:
    """Each project and tag of the open tasks, as it is typed, with how many have it."""
    query = """
        SELECT '#' || project, count(*) FROM tasks WHERE status = 'pending' AND project NOT NULL
        GROUP BY project UNION ALL
        SELECT '@' || tag, count(*) FROM tags CROSS JOIN tasks ON id = task_id
        WHERE status = 'pending' GROUP BY tag"""
    return dict(connect().execute(query))


def conditions(view: View, now: datetime) -> tuple[str, str, list[Any]]:
    """The view as FROM, WHERE and their values."""
    source = _source(view)
    # The status is spelled out, or SQLite could not use the partial indexes.
    clauses: list[tuple[Any, ...]] = [(f"status = '{view.status}'",), *_dates(view, now)]
    if _is_indexed(view.words):
        table = words_table(view.status)
        source = f"{table} AS words CROSS JOIN tasks ON tasks.id = words.rowid"
        clauses.append((f"words.{table} MATCH ?", _match(view)))
    elif view.words:
        text = "tasks.title" if view.words_in == "title" else "tasks.title || ' ' || description"
        clauses += [(f"instr(lower({text}), lower(?))", word) for word in view.words.split()]
    clauses += _labels(view)
    if view.parents:
        clauses.append(("parent_id IN (SELECT value FROM json_each(?))", encode(view.parents)))
    if not view.has_items and projects.checklists():
        clauses.append((f"(project IS NULL OR NOT {_AN_ITEM})",))
    if view.any_of:
        clauses.append(_either(view.any_of, "", view, now))
    if view.none_of:
        clauses.append(_either(view.none_of, "NOT ", view, now))
    if view.with_alerts:
        clauses.append(("alerts != '[]'",))
    if view.min_postponed:
        clauses.append(("postponed > 0 AND postponed >= ?", view.min_postponed))
    if view.without:
        clauses.append(("tasks.id NOT IN (SELECT value FROM json_each(?))", encode(view.without)))
    where = " AND ".join(clause[0] for clause in clauses)
    return source, where, [value for clause in clauses for value in clause[1:]]


def _parted(view: View, now: datetime) -> tuple[View, list[Task]]:
    """A view of the tasks whose stored dates hold, and the series that fit by their current one."""
    repeats = running(view, now)
    fitting = [task for task in repeats if is_dated_within(standing(task, now), view, now)]
    return without(view, repeats), fitting


@lru_cache(maxsize=4096)
def _standing(task: Task, moment: datetime, zone: object, fold: int) -> Task:
    """The zone and fold are in the key because equal datetimes can differ in them."""
    return series.shown(task, moment)


def _runs(keys: tuple[Key, ...]) -> list[tuple[str, list[str]]]:
    """A sort as walks of an index: those that have a value, and after them those that have none."""
    if not keys:
        return [("", [])]
    first = _COLUMNS[keys[0]]
    others = [f"{_COLUMNS[key]} NULLS LAST" for key in keys[1:]]
    if keys[0] not in _MAY_BE_NULL:
        return [("", [first, *others])]
    return [(f" AND {first} NOT NULL", [first, *others]), (f" AND {first} IS NULL", others)]


def _either(others: tuple[View, ...], sign: str, view: View, now: datetime) -> tuple[Any, ...]:
    """The clause that holds for a task in any of the other views, with its values."""
    clauses, values = [], []
    for other in others:
        other = replace(other, status=view.status, with_hidden=True, with_items=True)
        source, where, theirs = conditions(other, now)
        if _is_indexed(other.words):
            where = f"tasks.id IN (SELECT tasks.id FROM {source} WHERE {where})"
        clauses.append(f"({where})")
        values += theirs
    return (f"{sign}ifnull({' OR '.join(clauses)}, 0)", *values)


def _fits(task: Task, view: View, now: datetime) -> bool:
    if not is_dated_within(task, view, now):
        return False
    whatever_hides = replace(_on_any_date(view), with_hidden=True, with_items=True)
    source, where, values = conditions(whatever_hides, now)
    query = f"SELECT 1 FROM {source} WHERE {where} AND tasks.id = ?"
    return connect().execute(query, (*values, task.id)).fetchone() is not None


def _on_any_date(view: View) -> View:
    """Without the conditions that a series may meet on one day and not on another."""
    only = None if view.only == "overdue" else view.only
    return replace(view, period=None, only=only, any_of=(), none_of=(), with_items=view.has_items)


def _source(view: View) -> str:
    """SQLite can't know how few tasks these indexes hold, and would walk a large one in order."""
    if view.parents:
        return "tasks INDEXED BY subtasks"
    if view.status != "pending":
        return "tasks"
    if view.only == "hidden":
        return "tasks INDEXED BY open_hidden"
    if view.only == "repeating":
        return "tasks INDEXED BY open_repeats"
    return "tasks INDEXED BY open_postponed" if view.min_postponed else "tasks"


def _labels(view: View) -> list[tuple[Any, ...]]:
    clauses: list[tuple[Any, ...]] = []
    if view.priority:
        clauses.append(("tasks.rank = ?", RANKS[view.priority]))
    if view.inbox:
        clauses.append(("project IS NULL",))
    if view.project:  # "home" takes in "home.garden"
        clauses.append(("project >= ? AND project < ? || '/'", view.project, view.project))
        clauses.append(("substr(project, length(?) + 1, 1) IN ('', '.')", view.project))
    for tag in view.tags:
        clauses.append(("tasks.id IN (SELECT task_id FROM tags WHERE tag = ?)", tag.casefold()))
    return clauses


def _dates(view: View, now: datetime) -> list[tuple[Any, ...]]:
    today = str(now.date())
    only: dict[str, tuple[Any, ...]] = {
        "overdue": ("(day, clock) < (?, ?)", today, f"{now:%H:%M}"),
        "undated": ("day = ?", UNDATED),
        "hidden": ("hidden_until > ?", today),
        "blocked": ("blocked",),
        "repeating": ("repeat IS NOT NULL",),
    }
    clauses = [only[view.only]] if view.only else []
    if _hides(view):
        clauses.append(("ifnull(hidden_until, '') <= ?", today))
    if view.period and view.status == "pending":
        clauses.append(("day BETWEEN ? AND ?", *map(str, view.period)))
    elif view.period:
        first, last = max(view.period[0], date(1971, 1, 1)), min(view.period[1], now.date())
        bounds = midnight(first, now), midnight(last + timedelta(days=1), now)
        clauses.append((f"{view.status}_at >= ? AND {view.status}_at < ?", *bounds))
    if view.created_before:
        clauses.append(("created_at < ?", midnight(view.created_before, now)))
    if view.created_since:
        clauses.append(("created_at >= ?", midnight(view.created_since, now)))
    return clauses


def _count(view: View, now: datetime, *, hidden: bool = False, items: bool = False) -> int:
    source, where, values = conditions(replace(view, with_hidden=True), now)
    if items:
        where += f" AND {_AN_ITEM}"
    if hidden:
        source, where = "tasks INDEXED BY open_hidden", f"{where} AND hidden_until > ?"
        values.append(str(now.date()))
    return int(
        connect().execute(f"SELECT count(*) FROM {source} WHERE {where}", values).fetchone()[0]
    )


def _hides(view: View) -> bool:
    """Hidden tasks stay out of lists, but a search finds them."""
    wanted = view.with_hidden or view.words or view.only == "hidden"
    return view.status == "pending" and not wanted


def _is_indexed(search: str) -> bool:
    """The index has letters and digits, but no emoji or signs."""
    return any(map(str.isalnum, search))


def _match(view: View) -> str:
    """Each word quoted, so that nothing the user types is query syntax."""
    star = "*" if view.words_in == "beginnings" else ""
    typed = view.words.replace('"', " ").split()
    terms = " ".join(f'"{words.indexed(word)}"{star}' for word in typed if _is_indexed(word))
    return f"title: ({terms})" if view.words_in == "title" else terms


def midnight(day: date, now: datetime) -> str:
    """The start of a local day, as instants are stored."""
    return f"{clock.utc(datetime.combine(day, time(), now.tzinfo)):%Y-%m-%dT%H:%M:%SZ}"
