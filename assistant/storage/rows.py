"""Tasks to rows and back, with the columns and tables that are derived from them."""

import sqlite3
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

import msgspec

from assistant.tasks import ranking, reminders, words
from assistant.tasks.task import Change, Task

UNDATED = "9999-99-99"  # sorts after every date
RANKS = {"high": 0, "medium": 1, "low": 2}

_FIELDS = Task.__struct_fields__
_LISTS = ("tags", "blocked_by", "reminders", "remind_at", "skipped_days", "alerts", "snoozes")
_COLUMNS = (*(f'"{name}"' for name in _FIELDS), "day", "clock", "rank", "next_reminder")
_INSERT = f"INSERT INTO tasks ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"
_BATCH = 2_000


def _as_json(name: str) -> str:
    column = f'tasks."{name}"'
    return f"json({column})" if name in _LISTS else column


# Selected in place of a row's columns: SQLite writes the JSON and msgspec reads it, both in C.
TASK = "json_object({})".format(", ".join(f"'{name}', {_as_json(name)}" for name in _FIELDS))
decode = msgspec.json.Decoder(Task, strict=False).decode


def encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


def write(db: sqlite3.Connection, changes: Sequence[Change], now: datetime) -> None:
    """Make each task's row what `after` says. Each task may appear once."""
    # A series lets go of its open task before it gets another.
    changes = sorted(changes, key=lambda change: change.task.status == "pending")
    for start in range(0, len(changes), _BATCH):
        batch = changes[start : start + _BATCH]
        new_rows = [_row(db, c.before, c.after, now) for c in batch if c.after]
        _remove(db, [change.before for change in batch if change.before])
        db.executemany(_INSERT, new_rows)
        _index(db, [change.after for change in batch if change.after])
    _settle_blocks(db, changes)


def rederive(db: sqlite3.Connection, now: datetime) -> None:
    """Work out all that is derived, after a migration. Reminders that wait go on waiting."""
    tasks = [decode(row) for (row,) in db.execute(f"SELECT {TASK} FROM tasks")]
    waiting = db.execute("SELECT next_reminder, id FROM tasks WHERE next_reminder").fetchall()
    for table in ("tasks", "tags", "blocks", "open_words", "closed_words"):
        db.execute(f"DELETE FROM {table}")
    write(db, [Change(None, task) for task in tasks], now.replace(second=0) + timedelta(minutes=1))
    db.executemany("UPDATE tasks SET next_reminder = ? WHERE id = ?", waiting)


def reminder_time(task: Task, after: datetime) -> int | None:
    moment = reminders.next_reminder(task, after)
    return int(moment.timestamp()) if moment else None


def words_table(status: str) -> str:
    """Open tasks have a search index of their own, which can be counted without a join."""
    return "open_words" if status == "pending" else "closed_words"


def _row(db: sqlite3.Connection, before: Task | None, task: Task, now: datetime) -> list[Any]:
    values = msgspec.to_builtins(task)
    for name in _LISTS:
        values[name] = encode(values[name])
    if before and reminders.schedule(before) == reminders.schedule(task):
        # Kept, or editing a title would drop a reminder that is due and not yet sent.
        query = "SELECT next_reminder FROM tasks WHERE id = ?"
        (next_reminder,) = db.execute(query, (task.id,)).fetchone()
    elif task.due_date or task.remind_at:
        # A new task that is due this very minute still reminds.
        since = now if before else now.replace(second=0) - timedelta(seconds=1)
        next_reminder = reminder_time(task, since)
    else:
        next_reminder = None
    day = str(task.day or UNDATED)
    return [*values.values(), day, task.clock, RANKS[task.priority], next_reminder]


def _tags(tasks: Iterable[Task]) -> list[tuple[str, int]]:
    return [(tag.casefold(), task.id) for task in tasks for tag in task.tags]


def _blocks(tasks: Iterable[Task]) -> list[tuple[int, int]]:
    return [(blocker, task.id) for task in tasks for blocker in task.blocked_by]


def _remove(db: sqlite3.Connection, tasks: list[Task]) -> None:
    db.executemany("DELETE FROM tasks WHERE id = ?", [(task.id,) for task in tasks])
    db.executemany("DELETE FROM tags WHERE tag = ? AND task_id = ?", _tags(tasks))
    db.executemany("DELETE FROM blocks WHERE blocker_id = ? AND task_id = ?", _blocks(tasks))
    for task in tasks:
        db.execute(f"DELETE FROM {words_table(task.status)} WHERE rowid = ?", (task.id,))


def _index(db: sqlite3.Connection, tasks: list[Task]) -> None:
    db.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?)", _tags(tasks))
    db.executemany("INSERT OR IGNORE INTO blocks VALUES (?, ?)", _blocks(tasks))
    for task in tasks:
        rest = " ".join((task.description, task.project or "", *task.tags))
        db.execute(
            f"INSERT INTO {words_table(task.status)} (rowid, title, rest) VALUES (?, ?, ?)",
            (task.id, words.indexed(task.title), words.indexed(rest)),
        )


def _settle_blocks(db: sqlite3.Connection, changes: Sequence[Change]) -> None:
    """Recount `blocked` and `unblocks` on the changed tasks and on those linked to them."""
    ids = encode([change.task.id for change in changes])
    links = db.execute(
        "SELECT blocker_id, task_id FROM blocks"
        " WHERE blocker_id IN (SELECT value FROM json_each(:ids))"
        " OR task_id IN (SELECT value FROM json_each(:ids))",
        {"ids": ids},
    ).fetchall()
    links += _blocks(change.before for change in changes if change.before)
    db.executemany(
        f"""UPDATE tasks SET
            blocked = EXISTS (
                SELECT 1 FROM blocks CROSS JOIN tasks AS other ON other.id = blocker_id
                WHERE task_id = tasks.id AND other.status = 'pending'),
            unblocks = (SELECT count(*) FROM (
                SELECT 1 FROM blocks CROSS JOIN tasks AS other ON other.id = task_id
                WHERE blocker_id = tasks.id AND other.status = 'pending'
                LIMIT {ranking.MAX_UNBLOCKS}))
        WHERE id = ?""",
        [(task_id,) for task_id in {task_id for link in links for task_id in link}],
    )
