"""The best few tasks by tasks/ranking.py, exactly, without scoring the whole list.

Among tasks of one standing, the score only falls as the day moves away from today. So the best
are at the start of a few index walks, and a walk that can't beat those found is never begun.
"""

import math
from datetime import datetime

from assistant.storage import views
from assistant.storage.conditions import conditions
from assistant.storage.connection import connect
from assistant.storage.editions import kept_for_series
from assistant.storage.rows import RANKS, TASK, decode, encode
from assistant.tasks import ranking
from assistant.tasks.task import Task
from assistant.tasks.view import View

# By id: the sort key, the task, and the number that it unblocks.
_Scored = dict[int, tuple[tuple[float, str, datetime, int], Task, int]]

_PEAK = ranking.urgency(0)
# The most that a walk can add to a standing, its index, its rows and their order.
_DIRECTIONS = (
    (ranking.DEADLINE_WEIGHT * _PEAK, "ready_by_deadline", "deadline >= ?", "deadline"),
    (ranking.DEADLINE_WEIGHT * _PEAK, "ready_by_deadline", "deadline < ?", "deadline DESC"),
    (_PEAK, "ready_by_due", "due_date >= ?", "due_date"),
    (ranking.urgency(-1), "ready_by_due", "due_date < ?", "due_date DESC"),
    (ranking.UNDATED_CEILING, "ready_by_due", "due_date IS NULL AND ? NOT NULL", "due_date"),
)
_WALKS = sorted(
    (
        (ranking.standing(priority, unblocks) + peak, RANKS[priority], unblocks, index, rows, order)
        for priority in ranking.IMPORTANCE
        for unblocks in range(ranking.MAX_UNBLOCKS + 1)
        for peak, index, rows, order in _DIRECTIONS
    ),
    reverse=True,
)
# The standings that some task has. Few tasks unblock others, so most walks would find nothing.
_HELD = f"""SELECT ranks.value, freed.value
    FROM json_each('{[*RANKS.values()]}') AS ranks,
        json_each('{[*range(ranking.MAX_UNBLOCKS + 1)]}') AS freed
    WHERE EXISTS (SELECT 1 FROM tasks INDEXED BY ready_by_due WHERE status = 'pending'
        AND blocked = 0 AND rank = ranks.value AND unblocks = freed.value)"""


def best(
    view: View, now: datetime, limit: int, minutes: int | None = None
) -> list[tuple[Task, int]]:
    """Tasks that can be started now, best first, each with the number that it unblocks.

    One with a set time can't be started before it.
    `minutes` keeps those estimated to fit; 0 keeps those without an estimate.
    """
    _, where, values = conditions(views.without_running(view, now), now)
    where += " AND (due_time IS NULL OR (due_date, due_time) <= (?, ?))"
    values += [str(now.date()), f"{now:%H:%M}"]
    if minutes == 0:
        where += " AND estimate IS NULL"
    elif minutes:
        where += " AND estimate <= ?"
        values.append(minutes)
    today = now.date()
    found = dict(_best_series(view, now, limit, minutes))
    to_beat = _lowest_score(found, limit)
    held = set(connect().execute(_HELD))
    for ceiling, rank, unblocks, index, rows, order in _WALKS:
        if ceiling < to_beat:
            break
        if (rank, unblocks) not in held:
            continue
        ids = (
            f"SELECT id FROM tasks INDEXED BY {index} WHERE {where} AND blocked = 0 AND rank = ?"
            f" AND unblocks = ? AND {rows} ORDER BY {order}, clock, created_at, id LIMIT ?"
        )
        query, known = f"SELECT {TASK} FROM tasks WHERE id IN ({ids})", len(found)
        for (row,) in connect().execute(query, (*values, rank, unblocks, str(today), limit)):
            task = decode(row)
            found[task.id] = ranking.order(task, unblocks, today), task, unblocks
        if len(found) > known:
            found = _best_of(found, limit)
            to_beat = _lowest_score(found, limit)
    return [(task, unblocks) for _, task, unblocks in found.values()]


@kept_for_series
def _best_series(view: View, now: datetime, limit: int, minutes: int | None) -> _Scored:
    """Series are scored by their current occurrence, which no index has."""
    repeats = views.running(view, now)
    ids = encode([task.id for task in repeats])
    query = "SELECT tasks.id, unblocks FROM json_each(?) JOIN tasks ON tasks.id = value"
    ready = dict(connect().execute(f"{query} WHERE NOT blocked", (ids,)))
    scored = {}
    for task in repeats:
        if task.id in ready and _fits(task, minutes):
            here, unblocks = views.standing(task, now), ready[task.id]
            if (here.due_moment(now.tzinfo) or now) <= now:
                scored[task.id] = ranking.order(here, unblocks, now.date()), here, unblocks
    return _best_of(scored, limit)


def _fits(task: Task, minutes: int | None) -> bool:
    if minutes is None:
        return True
    if task.estimate:
        return task.estimate <= minutes
    return minutes == 0


def _lowest_score(found: _Scored, limit: int) -> float:
    """While there is room for more, any score will do."""
    if len(found) != limit:
        return -math.inf
    return min(-key[0] for key, _, _ in found.values())


def _best_of(found: _Scored, limit: int) -> _Scored:
    return dict(sorted(found.items(), key=lambda item: item[1][0])[:limit])
