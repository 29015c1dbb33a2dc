"""Lists as the user sees them: each series under each day on which it occurs.

A row for an occurrence is a copy of the open task, with its id, on that occurrence's date. Rows are
for showing and planning. To change a task, take it from `views` or `database`.
"""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from itertools import groupby

from msgspec.structs import replace

from assistant.storage import counts, views
from assistant.storage.editions import kept_for_series
from assistant.storage.reading import with_ids
from assistant.tasks import series
from assistant.tasks.occurrences import Occurrence
from assistant.tasks.task import END_OF_DAY, Task
from assistant.tasks.view import View

# A longer period, such as "upcoming", has only each series' first occurrence in it.
LONGEST = timedelta(days=366)

_DAY = timedelta(1)

# A series' open task, as it stands now, and a later occurrence. None is the one that it stands on.
_Row = tuple[Task, Occurrence | None]


def page(view: View, now: datetime, limit: int = -1) -> tuple[list[Task], int]:
    """The first rows of a view, in the order of `views.page`, and how many there are in all."""
    others = views.without_running(view, now)
    plain = views.as_stored(others, now, limit)
    total = len(plain)
    if total == limit:  # there may be more
        total = counts.count_as_stored(others, now)
    if others == view:
        return [series.shown(task, now) for task in plain], total
    end = None
    if limit >= 0:
        end = limit
    of_series = _rows_of_series(view, now)
    rows = _in_order([*of_series[:end], *((task, None) for task in plain)], view)
    return [_as_task(row, now) for row in rows[:end]], total + len(of_series)


def rest(view: View, rows: list[Task]) -> View:
    """The view without rows that have been shown."""
    days = [(task.id, task.day) for task in rows if series.runs(task) and task.day and view.span]
    whole = {task.id for task in rows} - {task_id for task_id, _ in days}
    return replace(
        view, without=(*view.without, *sorted(whole)), without_days=(*view.without_days, *days)
    )


def later_days(view: View, now: datetime) -> dict[int, list[date]]:
    """By id, the days on which a view has a series for another occurrence than its current one."""
    days: dict[int, list[date]] = {}
    if view.span:
        for task, later in _rows_of_series(view, now):
            if later:
                days.setdefault(task.id, []).append(later.day)
    return days


def minutes(view: View, now: datetime) -> int:
    """The work that is left in a view, by its estimates."""
    alone, tied_ids = counts.estimates_as_stored(views.without_running(view, now), now)
    rows = _rows_of_series(view, now)
    return alone + _minutes([*rows, *((task, None) for task in with_ids(tied_ids))], now)


def minutes_of(tasks: Sequence[Task], now: datetime) -> int:
    """The same for some rows."""
    return _minutes([(task, None) for task in tasks], now)


def _minutes(rows: Sequence[_Row], now: datetime) -> int:
    tied = counts.tied_among({task.id for task, _ in rows})
    alone = sum(task.estimate or 0 for task, _ in rows if task.id not in tied)
    if not tied:
        return alone
    from assistant.storage import workload  # most lists never need it

    theirs = [_as_task(row, now) for row in rows if row[0].id in tied]
    return alone + workload.minutes_left(theirs, now)


@kept_for_series
def _rows_of_series(view: View, now: datetime) -> Sequence[_Row]:
    running = views.running(view, now)
    return _in_order([row for task in running for row in _rows(task, view, now)], view)


def _in_order(rows: list[_Row], view: View) -> list[_Row]:
    return sorted(rows, key=lambda row: views.place(view, row[0], *_when(row)))


def _rows(task: Task, view: View, now: datetime) -> list[_Row]:
    here = views.standing(task, now)
    rows: list[_Row] = []
    if views.is_dated_within(here, view, now):
        rows.append((here, None))
    if view.span and not view.only:
        first, last = max(view.span[0], now.date() + _DAY), view.span[1]
        if last - first <= LONGEST:
            days = _days(task, first, last, now.tzinfo)
            rows += [(task, each) for each in days if each.day != here.day]
        elif not rows and (coming := next(series.on_days(task, first, last, now), None)):
            rows.append((task, coming))
    if view.any_of or view.none_of:
        rows = [row for row in rows if views.is_dated_within(_as_task(row, now), view, now)]
    if view.without_days:
        return [row for row in rows if (task.id, _when(row)[0]) not in view.without_days]
    return rows


@lru_cache(maxsize=4096)
def _days(task: Task, first: date, last: date, zone: tzinfo | None) -> tuple[Occurrence, ...]:
    """The first occurrence of each day."""
    if first > last:
        return ()
    every = series.on_days(task, first, last, datetime.combine(first, time(), zone))
    return tuple(next(that_day) for _, that_day in groupby(every, lambda each: each.day))


def _when(row: _Row) -> tuple[date | None, str]:
    task, later = row
    if later:
        return later.day, later.time or END_OF_DAY
    return task.day, task.clock


def _as_task(row: _Row, now: datetime) -> Task:
    task, later = row
    if later is None:
        return task
    return replace(series.standing_on(task, later, now), missed=0, streak=0)
