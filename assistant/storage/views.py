"""The queries that page through a view of the list and count it.

A series counts as being on its current occurrence, once. `agenda` has a row for each of them.
"""

import math
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import lru_cache

from msgspec.structs import replace

from assistant.storage.conditions import conditions, is_indexed, series_in
from assistant.storage.connection import connect
from assistant.storage.counts import count_as_stored
from assistant.storage.editions import kept_for_series
from assistant.storage.rows import AMONG, RANKS, TASK, UNDATED, decode, encode
from assistant.tasks import series
from assistant.tasks.task import Task
from assistant.tasks.view import Order, View

_ORDERS = {
    "pending": "day, clock, tasks.rank, tasks.id",  # a search's table has a rank too
    "completed": "completed_at DESC, tasks.id DESC",
    "deleted": "deleted_at DESC, tasks.id DESC",
}
_LATEST_FIRST = "day DESC, clock, tasks.rank, tasks.id"
_COLUMNS: dict[Order, str] = {
    "date": "day",
    "priority": "tasks.rank",
    "project": "project",
    "length": "estimate",
    "name": "tasks.title COLLATE NOCASE",
    "age": "tasks.id",
}
_BACK_IN_TIME = {
    "pending": f"nullif(day, '{UNDATED}') DESC NULLS LAST",
    "completed": "completed_at",
    "deleted": "deleted_at",
}
_MAY_BE_NULL = ("project", "length")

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
    if limit >= 0:
        return tasks[:limit]
    return tasks


def ids(view: View, now: datetime, among: Sequence[int] | None = None) -> list[int]:
    others, behind = _parted(view, now)
    source, where, values = conditions(others, now)
    if among is not None:
        where, values = f"{where} AND tasks.id {AMONG}", [*values, encode(among)]
        behind = [task for task in behind if task.id in among]
    found = connect().execute(f"SELECT tasks.id FROM {source} WHERE {where}", values)
    return sorted([*(task_id for (task_id,) in found), *(task.id for task in behind)])


def count(view: View, now: datetime) -> int:
    if not view.is_by_date:
        return count_as_stored(view, now)
    others, behind = _parted(view, now)
    return count_as_stored(others, now) + len(behind)


@kept_for_series
def running(view: View, now: datetime) -> Sequence[Task]:
    """The series that a view may have on another day than the one that they are stored under."""
    if view.status != "pending" or view.only == "undated":
        return []
    if view.words and not view.is_by_date:  # a search is not in the order of dates
        return []
    source, values = series_in(_on_any_date(view), _last_day(view, now), now)
    return [decode(row) for (row,) in connect().execute(f"SELECT {TASK} FROM {source}", values)]


def without_running(view: View, now: datetime) -> View:
    """A view of the other tasks, whose stored dates hold."""
    if running(view, now):
        return replace(view, without_series_by=_last_day(view, now))
    return view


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
    if not view.period:
        return True
    first, last = view.period
    return task.day is not None and first <= task.day <= last


def place(view: View, task: Task, day: date | None, at: str) -> Place:
    """A sort key for open tasks, in the order that `as_stored` gives."""
    number = (day or date.max).toordinal()
    rank = RANKS[task.priority]
    usual = (-number if view.latest_first else number, at, rank, task.id)
    if not (view.group or view.sort):
        return usual
    ahead: list[float] = []
    for key in view.keys:
        values = _values(task, key, day)
        if view.reverse and key == view.keys[-1]:
            values = [-value for value in values]
        ahead += values or [math.inf]
    return (*ahead, *usual)


def _values(task: Task, key: Order, day: date | None) -> list[int]:
    """As numbers, which can be turned around. There are none if the task has no such thing."""
    match key:
        case "date" if day:
            return [day.toordinal()]
        case "priority":
            return [RANKS[task.priority]]
        case "project" if task.project:
            return [*task.project.encode().lower(), 0]
        case "length" if task.estimate:
            return [task.estimate]
        case "name":
            return [*task.title.encode().lower(), 0]
        case "age":
            return [task.id]
    return []


def as_stored(view: View, now: datetime, limit: int) -> list[Task]:
    """The tasks whose stored dates fit the view."""
    source, where, values = conditions(view, now)
    if view.latest_first:
        order = _LATEST_FIRST
    else:
        order = _ORDERS[view.status]
    if is_indexed(view.words) and not view.keys:
        order = "words.rowid DESC"
    tasks: list[Task] = []
    for run, columns in _runs(view):
        if len(tasks) != limit:
            # Ids first, so that a sort does not carry whole rows.
            ordered = f"ORDER BY {', '.join([*columns, order])} LIMIT ?"
            ids = f"SELECT tasks.id FROM {source} WHERE {where}{run} {ordered}"
            query = f"SELECT {TASK} FROM ({ids}) AS page CROSS JOIN tasks USING (id)"
            found = connect().execute(query, (*values, limit - len(tasks)))
            tasks += [decode(row) for (row,) in found]
    return tasks


def without(view: View, tasks: Iterable[Task]) -> View:
    return replace(view, without=(*view.without, *(task.id for task in tasks)))


def has_foreign_labels() -> bool:
    """Whether the name of any project or tag in use may be someone else's text."""
    labelled = "project IS NOT NULL OR tags != '[]'"
    query = f"SELECT 1 FROM tasks WHERE status = 'pending' AND \"foreign\" AND ({labelled})"
    return connect().execute(query).fetchone() is not None


def labels() -> dict[str, int]:
    """Each project and tag of the open tasks, as it is typed, with how many have it."""
    query = """
        SELECT '#' || project, count(*) FROM tasks WHERE status = 'pending' AND project NOT NULL
        GROUP BY project UNION ALL
        SELECT '@' || tag, count(*) FROM tags CROSS JOIN tasks ON id = task_id
        WHERE status = 'pending' GROUP BY tag"""
    return dict(connect().execute(query))


@kept_for_series
def _parted(view: View, now: datetime) -> tuple[View, list[Task]]:
    """A view of the tasks whose stored dates hold, and the series that fit by their current one."""
    repeats = running(view, now)
    fitting = [task for task in repeats if is_dated_within(standing(task, now), view, now)]
    return without_running(view, now), fitting


def _last_day(view: View, now: datetime) -> date:
    if view.span:
        return max(view.span[1], now.date())
    return now.date()


@lru_cache(maxsize=4096)
def _standing(task: Task, moment: datetime, zone: object, fold: int) -> Task:
    """The zone and fold are in the key because equal datetimes can differ in them."""
    return series.shown(task, moment)


def _runs(view: View) -> list[tuple[str, list[str]]]:
    """A sort as walks of an index: those that have a value, and after them those that have none."""
    keys = view.keys
    goes_back_by_day = view.latest_first and not keys and not view.words
    if goes_back_by_day and view.period and view.status == "pending":
        # One day is in the index's order, and on a long list it fills the page.
        last = f"(SELECT max(day) FROM open_days WHERE tasks AND day <= '{view.period[1]}')"
        return [(f" AND day = {last}", []), (f" AND day < {last}", [])]
    if not keys:
        return [("", [])]
    if view.reverse:
        *ahead, last_key = keys
        backward = f"{_COLUMNS[last_key]} DESC NULLS LAST"
        if last_key == "date":
            backward = _BACK_IN_TIME[view.status]
        return [("", [*(f"{_COLUMNS[key]} NULLS LAST" for key in ahead), backward])]
    first = _COLUMNS[keys[0]]
    others = [f"{_COLUMNS[key]} NULLS LAST" for key in keys[1:]]
    if keys[0] not in _MAY_BE_NULL:
        return [("", [first, *others])]
    return [(f" AND {first} NOT NULL", [first, *others]), (f" AND {first} IS NULL", others)]


def _fits(task: Task, view: View, now: datetime) -> bool:
    return is_dated_within(task, view, now) and task.id in _series_on_any_date(view, now)


@kept_for_series
def _series_on_any_date(view: View, now: datetime) -> set[int]:
    whatever_hides = replace(_on_any_date(view), with_hidden=True, with_items=True)
    source, values = series_in(whatever_hides, date.max, now)
    return {task_id for (task_id,) in connect().execute(f"SELECT tasks.id FROM {source}", values)}


def _on_any_date(view: View) -> View:
    """Without the conditions that a series may meet on one day and not on another."""
    if view.only == "overdue":
        only = None
    else:
        only = view.only
    return replace(view, period=None, only=only, any_of=(), none_of=(), with_items=view.has_items)
