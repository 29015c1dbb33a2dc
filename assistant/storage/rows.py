"""Tasks to rows and back, with the columns and tables that are derived from them."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from itertools import chain

import msgspec
from msgspec.structs import astuple

from assistant.tasks import ranking, reminders, words
from assistant.tasks.task import Change, Task

UNDATED = "9999-99-99"  # sorts after every date
AMONG = "IN (SELECT value FROM json_each(?))"  # its value is an encoded list
RANKS = {"high": 0, "medium": 1, "low": 2}
EDITS, SERIES = "edition: edits", "edition: series"  # see editions.py

_FIELDS = Task.__struct_fields__
_DEFAULTS = {field.name: field.default for field in msgspec.structs.fields(Task)}
_LISTS = frozenset(name for name, default in _DEFAULTS.items() if isinstance(default, tuple))
_COLUMNS = ", ".join((*(f'"{name}"' for name in _FIELDS), "day", "clock", "rank", "next_reminder"))
_NULL = 0.5  # stands in for None, which is slow to bind and which no column holds
_BATCH = 500  # rows; SQLite binds at most 32,766 values to a statement
_MANY = 20_000
_CACHE = 32_000  # KiB; a large write touches every index all over
_LARGE_INDEXES = ("by_uid", "open_in_order", "open_by_priority", "open_by_project", "ready_by_due")


def _as_json(name: str) -> str:
    column = f'tasks."{name}"'
    if name in _LISTS:
        return f"json({column})"
    return column


# Selected in place of a row's columns: SQLite writes the JSON and msgspec reads it, both in C.
TASK = "json_object({})".format(", ".join(f"'{name}', {_as_json(name)}" for name in _FIELDS))
decode = msgspec.json.Decoder(Task, strict=False).decode


def encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


def write(db: sqlite3.Connection, changes: Sequence[Change], now: datetime) -> None:
    """Make each task's row what `after` says. Each task may appear once."""
    altered = [change.before for change in changes if change.before]
    waiting = _waiting(db, altered)
    # All go before any comes, so that a series lets go of its open task before it gets another.
    _remove(db, altered)
    written = [change for change in changes if change.after]
    with _in_bulk(db, len(written)):
        for start in range(0, len(written), _BATCH):
            batch = written[start : start + _BATCH]
            tasks = [change.task for change in batch]
            _insert(db, tasks, _next_reminders(batch, waiting, now))
            _index(db, tasks)
        linked = _settle_blocks(db, changes)
    _count_days(db, changes)
    if not all(change.before is None or change.only_rewords for change in changes):
        _renew(db, EDITS)
    if linked or any(task.repeat for task in (*altered, *(change.task for change in written))):
        _renew(db, SERIES)


def rederive(db: sqlite3.Connection, now: datetime) -> None:
    """Work out all that is derived, after a migration. Reminders that wait go on waiting."""
    tasks = [decode(row) for (row,) in db.execute(f"SELECT {TASK} FROM tasks")]
    waiting = db.execute("SELECT next_reminder, id FROM tasks WHERE next_reminder").fetchall()
    for table in ("tasks", "tags", "blocks", "open_days", "open_words", "closed_words"):
        db.execute(f"DELETE FROM {table}")
    write(db, [Change(None, task) for task in tasks], now.replace(second=0) + timedelta(minutes=1))
    sooner = "UPDATE tasks SET next_reminder = min(?1, ifnull(next_reminder, ?1)) WHERE id = ?2"
    db.executemany(sooner, waiting)


def reminder_time(task: Task, after: datetime) -> int | None:
    moment = reminders.next_reminder(task, after)
    if moment:
        return int(moment.timestamp())
    return None


def words_table(status: str) -> str:
    """Open tasks have a search index of their own, which can be counted without a join."""
    if status == "pending":
        return "open_words"
    return "closed_words"


@contextmanager
def _in_bulk(db: sqlite3.Connection, rows: int) -> Iterator[None]:
    """For many rows into a small table, it is faster to build the large indexes afterwards."""
    if rows <= _MANY:
        yield
        return
    db.execute(f"PRAGMA cache_size = -{_CACHE}")
    (stored,) = db.execute(f"SELECT count(*) FROM (SELECT 1 FROM tasks LIMIT {_MANY})").fetchone()
    query = f"SELECT name, sql FROM sqlite_master WHERE name {AMONG}"
    if stored < _MANY:
        indexes = db.execute(query, (encode(_LARGE_INDEXES),)).fetchall()
    else:
        indexes = []
    for name, _ in indexes:
        db.execute(f"DROP INDEX {name}")
    yield
    for _, statement in indexes:
        db.execute(statement)


def _insert(db: sqlite3.Connection, tasks: list[Task], next_reminders: list[int | None]) -> None:
    """A column at a time, since most columns hold nothing but their default."""
    places: list[str] = []
    bound: list[Sequence[object]] = []

    def bind(column: Sequence[object]) -> None:
        if None in column:
            places.append(f"nullif(?, {_NULL})")
            bound.append([_NULL if value is None else value for value in column])
        else:
            places.append("?")
            bound.append(column)

    for name, column in zip(_FIELDS, zip(*map(astuple, tasks), strict=True), strict=True):
        if column.count(_DEFAULTS[name]) == len(column):
            places.append(_literal(_DEFAULTS[name]))
        elif name in _LISTS:
            encoded = {value: encode(value) for value in set(column)}
            bind([encoded[value] for value in column])
        elif isinstance(_DEFAULTS[name], bool):
            bind(list(map(int, column)))
        else:
            bind(msgspec.to_builtins(column))
    bind(msgspec.to_builtins([task.day or UNDATED for task in tasks]))
    bind([task.clock for task in tasks])
    bind([RANKS[task.priority] for task in tasks])
    bind(next_reminders)
    # One statement, as each opens every index. OR FAIL spares it a journal of its own.
    rows = ", ".join([f"({', '.join(places)})"] * len(tasks))
    values = list(chain.from_iterable(zip(*bound, strict=True)))
    db.execute(f"INSERT OR FAIL INTO tasks ({_COLUMNS}) VALUES {rows}", values)


def _literal(default: object) -> str:
    """One of the Task's own defaults in SQL. No user's text comes this way."""
    if isinstance(default, tuple):
        return f"'{encode(default)}'"
    if isinstance(default, str):
        return f"'{default}'"
    return encode(default)


def _waiting(db: sqlite3.Connection, tasks: list[Task]) -> dict[int | str, tuple[Task, int]]:
    """Those that have a reminder to come, each with its time. By id, and by series as well."""
    ringing = {task.id: task for task in tasks if reminders.can_ring(task)}
    query = f"SELECT id, next_reminder FROM tasks WHERE next_reminder NOT NULL AND id {AMONG}"
    found: dict[int | str, tuple[Task, int]] = {}
    for task_id, at in db.execute(query, (encode(list(ringing)),)):
        task = ringing[task_id]
        found[task_id] = found[task.series or task_id] = task, at
    return found


def _next_reminders(
    changes: Sequence[Change], waiting: dict[int | str, tuple[Task, int]], now: datetime
) -> list[int | None]:
    this_minute = datetime.fromtimestamp(now.timestamp() // 60 * 60 - 1, now.tzinfo)

    def next_one(before: Task | None, task: Task) -> int | None:
        if not reminders.can_ring(task):
            return None
        if before and reminders.schedule(before) == reminders.schedule(task):
            if task.id in waiting:
                return waiting[task.id][1]
            return None
        earlier = waiting.get(task.id) or waiting.get(task.series or task.id)
        if earlier and (unsent := _still_owed(*earlier, task, now)):
            return unsent
        if before:
            return reminder_time(task, now)
        return reminder_time(task, this_minute)  # one that is due this very minute still reminds

    return [next_one(change.before, change.task) for change in changes]


def _still_owed(before: Task, at: int, task: Task, now: datetime) -> int | None:
    """A reminder that is due and not yet sent stays, if the changed task has it too."""
    if at > now.timestamp():
        return None
    ring = next(reminders.passed(before, datetime.fromtimestamp(at, now.tzinfo), now), None)
    if ring and reminders.ring_at(task, ring.at.astimezone(now.tzinfo)):
        return int(ring.at.timestamp())
    return None


def _tags(tasks: Iterable[Task]) -> list[tuple[str, int]]:
    return [(tag.casefold(), task.id) for task in tasks for tag in task.tags]


def _blocks(tasks: Iterable[Task]) -> list[tuple[int, int]]:
    return [(blocker, task.id) for task in tasks for blocker in task.blocked_by]


def _remove(db: sqlite3.Connection, tasks: list[Task]) -> None:
    if not tasks:
        return
    ids = (encode([task.id for task in tasks]),)
    # The journal has no copy of a task that is still as it was added.
    db.execute(
        f"UPDATE changes SET after = (SELECT {TASK} FROM tasks WHERE id = task_id)"
        f" WHERE task_id {AMONG} AND before IS NULL AND after IS NULL",
        ids,
    )
    db.execute(f"DELETE FROM tasks WHERE id {AMONG}", ids)
    db.executemany("DELETE FROM tags WHERE tag = ? AND task_id = ?", _tags(tasks))
    db.executemany("DELETE FROM blocks WHERE blocker_id = ? AND task_id = ?", _blocks(tasks))
    for task in tasks:
        db.execute(f"DELETE FROM {words_table(task.status)} WHERE rowid = ?", (task.id,))


def _index(db: sqlite3.Connection, tasks: list[Task]) -> None:
    db.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?)", _tags(tasks))
    db.executemany("INSERT OR IGNORE INTO blocks VALUES (?, ?)", _blocks(tasks))
    entries = defaultdict(list)
    for task in tasks:
        rest = " ".join((task.description, task.project or "", *task.tags))
        entries[task.status].append((task.id, words.indexed(task.title), words.indexed(rest)))
    for status, texts in entries.items():
        statement = f"INSERT INTO {words_table(status)} (rowid, title, rest) VALUES (?, ?, ?)"
        db.executemany(statement, texts)


def _count_days(db: sqlite3.Connection, changes: Sequence[Change]) -> None:
    """How many tasks are open on each day is kept, since nearly every screen has such a total."""

    def by_day(tasks: Iterable[Task | None]) -> Counter[date | None]:
        return Counter(task.day for task in tasks if task and task.status == "pending")

    gained = by_day(change.after for change in changes)
    gained.subtract(by_day(change.before for change in changes))
    db.executemany(
        "INSERT INTO open_days VALUES (?1, ?2) ON CONFLICT (day) DO UPDATE SET tasks = tasks + ?2",
        [(str(day or UNDATED), count) for day, count in gained.items() if count],
    )


def _settle_blocks(db: sqlite3.Connection, changes: Sequence[Change]) -> bool:
    """Recount `blocked` and `unblocks` around the changed tasks. False if none has a link."""
    # A new task can be waited for only by one that has changed with it.
    ids = encode([change.task.id for change in changes if change.before or change.task.blocked_by])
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
    return bool(links)


def _renew(db: sqlite3.Connection, edition: str) -> None:
    db.execute("REPLACE INTO state VALUES (?, json_quote(hex(randomblob(8))))", (edition,))
