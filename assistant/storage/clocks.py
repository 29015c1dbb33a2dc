"""Keeping the list in step with a clock that travels, or that was wrong and has been put right."""

import sqlite3
from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

from assistant import clock
from assistant.storage import briefings, outbox, rows, state
from assistant.storage.connection import transaction
from assistant.storage.reading import select
from assistant.tasks import reminders
from assistant.tasks.task import Change, Task

DRIFT = 120  # seconds; a clock that is set back by less is only being kept on time

_MARKS, _MARKS_APART = 48, 3600
_LOOKED_AT = 2_000  # reminders; more than a task can have in the day that travel spans
_CAN_RING = """status = 'pending' AND (ifnull(due_time, slot_time) NOT NULL OR nag NOT NULL
    OR reminders != '[0]' OR remind_at != '[]' OR alerts != '[]')"""


def follow(now: datetime) -> None:
    """Call it before reading or writing dates. It seldom has anything to do."""
    if state.get("zone", str) != str(now.tzinfo):
        with transaction() as db:
            _travel(db, now)
    if _was_set_back():
        with transaction() as db:
            if _was_set_back():  # still, now that no other process can be at it
                _go_back(db, clock.now())


def note(now: datetime) -> None:
    """Reminders have been worked out, or sent, as of this moment."""
    marks, stamp = _marks(), int(now.timestamp())
    if marks and stamp <= marks[-1]:
        return
    if len(marks) > 1 and stamp - marks[-2] < _MARKS_APART:
        marks.pop()
    state.put("reached", [*marks, stamp][-_MARKS:])


def _marks() -> list[int]:
    """The latest such moments. After a clock that was ahead, they tell when it was last right."""
    return state.get("reached", list[int]) or []


def _was_set_back() -> bool:
    # By the clock itself: a message from the phone carries the time at which it was sent.
    return max(_marks(), default=0) > clock.now().timestamp() + DRIFT


def _travel(db: sqlite3.Connection, now: datetime) -> None:
    """Fixed instants get their new local time, and the rest keep theirs."""
    old_name = state.get("zone", str)
    # A system zone without a name is "local", which can't be looked up again.
    old_zone = now.tzinfo
    if old_name and old_name != "local":
        old_zone = ZoneInfo(old_name)
    state.put("zone", str(now.tzinfo))
    query = f"SELECT {rows.TASK}, next_reminder FROM tasks WHERE next_reminder IS NOT NULL"
    waiting = [(rows.decode(row), at) for row, at in db.execute(query)]
    fixed = [Change(task, task.seen_from(now.tzinfo)) for task in select("due_at IS NOT NULL")]
    rows.write(db, [change for change in fixed if change.before != change.after], now)
    for task, at in waiting:
        reached = datetime.fromtimestamp(min(at - 1, now.timestamp()), old_zone)
        _set_next(db, task, _first_owed(task.seen_from(now.tzinfo), reached, now))


def _first_owed(task: Task, reached: datetime, now: datetime) -> datetime | None:
    """What follows the wall clock is owed from the time on it, and the rest from the instant."""
    instant, wall_clock = clock.utc(reached), clock.utc(reached.replace(tzinfo=now.tzinfo))
    since = min(instant, wall_clock).astimezone(now.tzinfo)
    for ring in islice(reminders.rings(task, since), _LOOKED_AT):
        owed_after = instant
        if ring.floats:
            owed_after = wall_clock
        if ring.at > owed_after:
            return ring.at
    return reminders.next_reminder(task, now)


def _go_back(db: sqlite3.Connection, now: datetime) -> None:
    """All that was worked out or sent while the clock was ahead is owed again at its true time."""
    true_marks = [mark for mark in _marks() if mark <= now.timestamp()]
    since = datetime.fromtimestamp(max(true_marks, default=now.timestamp() - 3600), now.tzinfo)
    waiting = dict(db.execute("SELECT id, next_reminder FROM tasks WHERE next_reminder NOT NULL"))
    for task in list(select(_CAN_RING)):
        owed = reminders.next_reminder(task, since)
        if owed and owed.timestamp() < waiting.get(task.id, float("inf")):
            _set_next(db, task, owed)
    outbox.take_back_from_future(now, since)
    briefings.take_back_from_future(now)
    state.put("reached", true_marks)


def _set_next(db: sqlite3.Connection, task: Task, moment: datetime | None) -> None:
    at = None
    if moment:
        at = int(moment.timestamp())
    db.execute("UPDATE tasks SET next_reminder = ? WHERE id = ?", (at, task.id))
