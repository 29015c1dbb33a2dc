"""The tasks that take time, as the planner is given them.

A checklist's items take none, unless a task waits for one.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from assistant.storage import views, worklog
from assistant.storage.connection import connect
from assistant.storage.reading import select, subtasks, with_ids
from assistant.storage.rows import AMONG, encode
from assistant.tasks import series
from assistant.tasks.occurrences import times_of_day
from assistant.tasks.task import Task

MOST_DEADLINES = 300  # the nearest, which are all that a receipt looks at
MOST_OCCURRENCES = 5_000  # beyond the days that must have theirs

_OPEN = """status = 'pending' AND (
    project IS NULL OR project NOT IN (SELECT name FROM projects WHERE checklist)
    OR id IN (SELECT blocker_id FROM blocks))"""


def everything(now: datetime) -> list[Task]:
    """The open tasks, and their completed subtasks."""
    finished = f"parent_id IN (SELECT id FROM tasks WHERE {_OPEN}) AND +status = 'completed'"
    return _as_planned([*select(_OPEN), *select(finished)], now)


def around(ids: Iterable[int], now: datetime) -> list[Task]:
    """Some of `everything`: these, and all that bears on how long they take and when they can."""
    kin = {task.id: task for task in _with_kin(with_ids(ids))}
    items = f"SELECT id FROM tasks WHERE id {AMONG} AND +status = 'pending' AND NOT ({_OPEN})"
    for (task_id,) in connect().execute(items, (encode(list(kin)),)):
        del kin[task_id]
    return _as_planned(kin.values(), now)


def minutes_left(rows: Sequence[Task], now: datetime) -> int:
    """Their work as the planner counts it, less its guesses.

    A subtask counts with its parent, unless it is listed under a day of its own.
    """
    from assistant.planning.situation import Situation
    from assistant.planning.work import work_of

    stored = [*(row for row in rows if not row.repeat), *with_ids(r.id for r in rows if r.repeat)]
    kin = {task.id: views.standing(task, now) for task in _with_kin(stored)}
    tasks = list(kin.values())
    works = work_of(Situation(now=now, tasks=tasks, done=worklog.done_on(tasks), guess=0))
    later = [row for row in rows if row.day != kin[row.id].day and row.id in works]
    family = [row.id for row in rows if row.day == kin[row.id].day and row.id in works]
    for task_id in family:  # grows as it is read
        family += [below for below in works[task_id].subtasks if not kin[below].day]
    counted = set(family)
    left = sum(works[id_].minutes for id_ in counted if works[id_].within not in counted)
    return left + sum(works[row.id].whole for row in later)


def days_of_plain_tasks(first_id: int) -> list[date] | None:
    """The dates of the tasks from this id on, with `date.max` for none.

    None if one of them has more of a claim to time than its date.
    """
    query = f"""
        SELECT DISTINCT ifnull(due_date, '{date.max}'), priority = 'high' OR blocked_by != '[]'
            OR coalesce(deadline, due_time, repeat, parent_id) NOT NULL
        FROM tasks NOT INDEXED WHERE id >= ? AND {_OPEN}"""
    found = connect().execute(query, (first_id,)).fetchall()
    if any(has_claim for _, has_claim in found):
        return None
    return [date.fromisoformat(day) for day, _ in found]


def around_deadlines(also: Collection[int], now: datetime) -> list[Task]:
    """Those with the nearest deadlines, what they wait for, and what takes their time."""
    # Those that are not blocked have an index, and the others are few.
    query = """
        SELECT id, deadline FROM tasks INDEXED BY ready_by_deadline
        WHERE status = 'pending' AND blocked = 0 AND deadline >= :today UNION
        SELECT id, deadline FROM blocks CROSS JOIN tasks ON id = task_id
        WHERE status = 'pending' AND deadline >= :today
        ORDER BY deadline LIMIT :most"""
    nearest = dict(connect().execute(query, {"today": str(now.date()), "most": MOST_DEADLINES}))
    if not nearest:
        return []
    fixed = f"{_OPEN} AND day BETWEEN ? AND ? AND clock < '24:00' AND estimate NOT NULL LIMIT ?"
    found = [
        *select(f"{_OPEN} AND id {AMONG}", encode([*nearest, *also])),
        *select(fixed, str(now.date()), max(nearest.values()), MOST_DEADLINES),
        *_estimated_repeats(),
    ]
    return _as_planned(_with_kin(found), now)


def dated_work(last: date, now: datetime) -> Iterator[Task]:
    """The nearest tasks with an estimate that are dated for a day from today to `last`."""
    where = f"{_OPEN} AND day BETWEEN ? AND ? AND estimate NOT NULL ORDER BY day LIMIT ?"
    return select(where, str(now.date()), str(last), MOST_DEADLINES)


def around_dates(last: date, now: datetime) -> list[Task]:
    """That work with its kin, and the repeats that take its time."""
    return _as_planned(_with_kin([*dated_work(last, now), *_estimated_repeats()]), now)


def occurrences(tasks: Sequence[Task], least: date, most: date, now: datetime) -> Iterator[Task]:
    """Each series after the occurrence that it stands on: to the day `least`, and on to `most`
    as far as their number allows.
    """
    running = [task for task in tasks if series.runs(task)]
    each_day = sum(map(_times_a_day, running))
    allowed = now.date() + timedelta(MOST_OCCURRENCES // max(each_day, 1))
    last = max(least, min(most, allowed))
    for task in running:
        here = series.current(task, now)
        for each in series.on_days(task, now.date(), last, now):
            if here and each != here and each.start > min(here.start, now):
                yield replace(task, due_date=each.day, due_time=each.time, due_at=None)


def _estimated_repeats() -> Iterator[Task]:
    return select(f"{_OPEN} AND repeat NOT NULL AND estimate NOT NULL LIMIT ?", MOST_DEADLINES)


def _with_kin(tasks: Iterable[Task]) -> Iterable[Task]:
    """With their parents, subtasks and blockers, near and far."""
    found: dict[int, Task] = {}
    while new := {t.id: t for t in tasks if t.id not in found and t.status != "deleted"}:
        found |= new
        still_open = [task for task in new.values() if task.status == "pending"]
        linked = {id_ for task in still_open for id_ in (task.parent_id, *task.blocked_by) if id_}
        tasks = [*with_ids(linked - found.keys()), *subtasks(task.id for task in still_open)]
    return found.values()


def _as_planned(tasks: Iterable[Task], now: datetime) -> list[Task]:
    return [views.standing(task, now) for task in tasks if not task.repeat or _takes_time(task)]


def _takes_time(repeat: Task) -> bool:
    """Half an hour is a poor guess for what comes several times a day, like a pill or a stretch."""
    if repeat.is_halted:
        return False
    return bool(repeat.estimate) or _times_a_day(repeat) == 1


def _times_a_day(repeat: Task) -> int:
    """One that runs on elapsed time is taken to be hourly."""
    if not repeat.due_time:
        return 1
    return len(times_of_day(repeat)) or 24
