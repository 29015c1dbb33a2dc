"""How many tasks have stored dates that fit a view, and how long they take."""

from collections.abc import Iterable
from datetime import date, datetime

from msgspec.structs import replace

from assistant.storage import projects
from assistant.storage.conditions import (
    as_condition,
    conditions,
    hides,
    is_indexed,
    match,
    series_in,
)
from assistant.storage.connection import connect
from assistant.storage.editions import kept_for_series
from assistant.storage.rows import AMONG, UNDATED, encode
from assistant.storage.worklog import WORKED_ON
from assistant.tasks.view import View

# What is left of a task depends on more than its estimate.
_TIED = f"""(parent_id NOT NULL OR tasks.id IN ({WORKED_ON})
    OR EXISTS (SELECT 1 FROM tasks AS below WHERE below.parent_id = tasks.id))"""


def count_as_stored(view: View, now: datetime) -> int:
    # Several counts that each stay within an index beat one that visits every row.
    if view.without_series_by:
        whole = replace(view, without_series_by=None)
        return count_as_stored(whole, now) - _count_series(whole, now, view.without_series_by)
    if not view.has_items and (checklists := projects.checklists()):
        whole = replace(view, with_items=True)
        items = sum(_count_items(whole, name, now) for name in checklists)
        return count_as_stored(whole, now) - items
    is_elaborate = view.words or view.any_of or view.none_of
    if view.without and not is_elaborate:
        whole = replace(view, without=())
        return count_as_stored(whole, now) - _count_among(whole, view.without, now)
    if view.none_of and not view.any_of:
        whole = replace(view, none_of=(), with_items=view.has_items)
        unwanted = replace(whole, any_of=view.none_of)
        return count_as_stored(whole, now) - count_as_stored(unwanted, now)
    if hides(view):
        every = count_as_stored(replace(view, with_hidden=True), now)
        return every - _count(view, now, hidden=True)
    if view.any_of and not any(part.words for part in (view, *view.any_of)):
        return _count_any(view, now)
    if is_indexed(view.words) and view == View(words=view.words, words_in=view.words_in):
        query = "SELECT count(*) FROM open_words(?)"
        return int(connect().execute(query, (match(view),)).fetchone()[0])
    if _is_about_days_alone(view):
        return _count_by_days(view)
    return _count(view, now)


def estimates_as_stored(view: View, now: datetime) -> tuple[int, list[int]]:
    """The sum of the estimates that stand alone, and the ids of the tasks that are tied."""
    source, where, values = conditions(view, now)
    query = f"""SELECT total(estimate) FILTER (WHERE NOT tied), group_concat(id) FILTER (WHERE tied)
        FROM (SELECT tasks.id, estimate, {_TIED} AS tied FROM {source} WHERE {where})"""
    minutes, tied = connect().execute(query, values).fetchone()
    return int(minutes), [int(task_id) for task_id in (tied or "").split(",") if task_id]


def tied_among(ids: Iterable[int]) -> set[int]:
    query = f"SELECT id FROM tasks WHERE id {AMONG} AND {_TIED}"
    return {task_id for (task_id,) in connect().execute(query, (encode(list(ids)),))}


def _is_about_days_alone(view: View) -> bool:
    unarranged = replace(view.unarranged, latest_first=False, without_days=())
    return replace(unarranged, period=None, with_items=None) == View(with_hidden=True)


def _count_by_days(view: View) -> int:
    first, last = view.period or ("", UNDATED)
    query = "SELECT total(tasks) FROM open_days WHERE day BETWEEN ? AND ?"
    return int(connect().execute(query, (str(first), str(last))).fetchone()[0])


def _count(view: View, now: datetime, *, hidden: bool = False) -> int:
    source, where, values = conditions(replace(view, with_hidden=True), now)
    if hidden:
        source, where = "tasks INDEXED BY open_hidden", f"{where} AND hidden_until > ?"
        values.append(str(now.date()))
    return int(
        connect().execute(f"SELECT count(*) FROM {source} WHERE {where}", values).fetchone()[0]
    )


@kept_for_series
def _count_series(view: View, now: datetime, by: date) -> int:
    source, values = series_in(view, by, now)
    return int(connect().execute(f"SELECT count(*) FROM {source}", values).fetchone()[0])


def _count_among(view: View, ids: tuple[int, ...], now: datetime) -> int:
    _, where, values = conditions(view, now)
    among = "(SELECT DISTINCT value FROM json_each(?)) CROSS JOIN tasks ON tasks.id = value"
    query = f"SELECT count(*) FROM {among} WHERE {where}"
    return int(connect().execute(query, (encode(ids), *values)).fetchone()[0])


def _count_items(view: View, checklist: str, now: datetime) -> int:
    source, where, values = conditions(view, now)
    if view.status == "pending" and not view.words:
        source = "tasks INDEXED BY open_by_project"
    query = f"SELECT count(*) FROM {source} WHERE {where} AND project = ?"
    return int(connect().execute(query, (*values, checklist)).fetchone()[0])


def _count_any(view: View, now: datetime) -> int:
    """Each alternative is looked up by itself, so that it can use its own index."""
    _, shared, our_values = conditions(replace(view, any_of=(), with_items=view.has_items), now)
    selects, values = [], []
    for other in view.any_of:
        source, where, theirs = conditions(as_condition(other, view), now)
        selects.append(f"SELECT id FROM {source} WHERE {shared} AND {where}")
        values += [*our_values, *theirs]
    query = f"SELECT count(*) FROM ({' UNION '.join(selects)})"
    return int(connect().execute(query, values).fetchone()[0])
