"""Format 2: uids, series and habits, whose text a task holds, and whose request a change was."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, date, datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec import Struct

from assistant.tasks.identity import Format1Task, format_1_predecessors, format_1_uid, keyless
from config import redact

# Marks count as letters, or Hindi words would fall apart at their vowels.
_WORDS = """fts5 (
    title, rest, columnsize = 0, tokenize = "porter unicode61 categories 'L* N* Co M*'")"""

_LAYOUT = f"""
ALTER TABLE tasks ADD COLUMN uid TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN series TEXT;
ALTER TABLE tasks ADD COLUMN missed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN streak INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN skipped_days TEXT NOT NULL DEFAULT '[]';
ALTER TABLE tasks ADD COLUMN skipped_times TEXT NOT NULL DEFAULT '[]';
ALTER TABLE tasks ADD COLUMN paused_on TEXT;
ALTER TABLE tasks ADD COLUMN alerts TEXT NOT NULL DEFAULT '[]';
ALTER TABLE tasks ADD COLUMN snoozes TEXT NOT NULL DEFAULT '[]';
ALTER TABLE tasks ADD COLUMN nag INTEGER;
ALTER TABLE tasks ADD COLUMN "foreign" INTEGER NOT NULL DEFAULT 0;
CREATE INDEX by_series ON tasks (series, completed_at) WHERE series IS NOT NULL;
CREATE INDEX open_repeats ON tasks (day, slot_date) WHERE status = 'pending' AND repeat NOT NULL;
DROP INDEX open_hidden;
CREATE INDEX open_hidden ON tasks (hidden_until, day, project)
    WHERE status = 'pending' AND hidden_until IS NOT NULL;
DROP INDEX open_by_project;
CREATE INDEX open_by_project ON tasks (project, day, clock, rank, hidden_until)
    WHERE status = 'pending' AND project NOT NULL;
CREATE INDEX open_by_priority ON tasks (rank, day, clock) WHERE status = 'pending';
CREATE INDEX open_by_length ON tasks (estimate, day, clock, rank)
    WHERE status = 'pending' AND estimate NOT NULL;
CREATE INDEX open_postponed ON tasks (postponed) WHERE status = 'pending' AND postponed > 0;
CREATE INDEX open_deadlines ON tasks (deadline) WHERE status = 'pending' AND deadline NOT NULL;
CREATE INDEX open_alerts ON tasks (day, clock, rank) WHERE status = 'pending' AND alerts != '[]';
CREATE INDEX done_by_project ON tasks (project, completed_at)
    WHERE status = 'completed' AND project NOT NULL AND series IS NULL;

CREATE TABLE open_days (day TEXT PRIMARY KEY, tasks INTEGER NOT NULL) WITHOUT ROWID;

DROP TABLE open_words;
DROP TABLE closed_words;
CREATE VIRTUAL TABLE open_words USING {_WORDS};
CREATE VIRTUAL TABLE closed_words USING {_WORDS};

ALTER TABLE requests ADD COLUMN conversation TEXT NOT NULL DEFAULT '';
CREATE INDEX requests_by_conversation ON requests (conversation, state, position);

-- With a rowid, so that the search for a key does not read through a large value, such as a plan.
ALTER TABLE state RENAME TO former_state;
CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO state SELECT key, value FROM former_state
    WHERE key NOT LIKE 'memory:%' AND key NOT LIKE 'files:%' AND key != 'telegram question';
DROP TABLE former_state;

CREATE TABLE projects (
    name TEXT PRIMARY KEY COLLATE NOCASE, checklist INTEGER NOT NULL, changed_at INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE sync_lists (
    id INTEGER PRIMARY KEY AUTOINCREMENT, url TEXT NOT NULL, title TEXT NOT NULL, project TEXT,
    token TEXT NOT NULL, version TEXT NOT NULL, listed_at INTEGER NOT NULL
);
CREATE TABLE sync_items (
    id INTEGER PRIMARY KEY, list_id INTEGER, name TEXT, uid TEXT NOT NULL, state TEXT NOT NULL,
    etag TEXT NOT NULL, problem TEXT, awaits TEXT, copies TEXT NOT NULL
);
CREATE INDEX sync_items_by_name ON sync_items (list_id, name);
CREATE INDEX sync_items_by_uid ON sync_items (uid);
CREATE INDEX sync_items_vanished ON sync_items (id) WHERE state IN ('missing', 'held');
CREATE INDEX sync_items_unreadable ON sync_items (id) WHERE problem NOT NULL;
CREATE INDEX sync_items_awaiting ON sync_items (id) WHERE awaits NOT NULL;
CREATE TABLE sync_unsent (
    uid TEXT PRIMARY KEY, at INTEGER NOT NULL, refusal TEXT, restored TEXT
) WITHOUT ROWID;

ALTER TABLE outbox ADD COLUMN ring TEXT;
ALTER TABLE outbox ADD COLUMN queued_at INTEGER;
CREATE UNIQUE INDEX outbox_by_ring ON outbox (ring) WHERE ring NOT NULL
"""

# Once each task has its uid and its series.
_CONSTRAINTS = (
    "CREATE UNIQUE INDEX by_uid ON tasks (uid)",
    "CREATE UNIQUE INDEX one_open ON tasks (series) WHERE status = 'pending' AND series NOT NULL",
)

_FIELDS = "title, status, due_date, deadline, due_time, slot_date, slot_time, repeat, parent_id"
_FIELDS += ", created_at, completed_at, source"
_FROM_JSON = ", ".join(f"json_extract(task, '$.{name}')" for name in _FIELDS.split(", "))

_STORED = f"SELECT id, {_FIELDS} FROM tasks ORDER BY id"
# A task whose add was undone is only in the journal.
_UNDONE = f"""
SELECT task_id, {_FROM_JSON} FROM (
    SELECT task_id, after AS task, min(rowid) FROM changes
    WHERE after NOT NULL AND task_id NOT IN (SELECT id FROM tasks) GROUP BY task_id
) ORDER BY task_id"""
_FORMER_TITLES = """
SELECT task_id, json_extract(before, '$.title') AS former FROM changes
WHERE former != json_extract(after, '$.title')"""
# Each task that a completion has ever handed a rule on to, with the task that it came from.
_HANDED_ON = """
SELECT added.task_id, done.task_id FROM changes AS done
JOIN changes AS added USING (request_id)
WHERE done.before NOT NULL AND json_extract(done.before, '$.repeat') NOT NULL
    AND json_extract(done.before, '$.status') = 'pending'
    AND json_extract(done.after, '$.status') = 'completed' AND added.before IS NULL
    AND json_extract(added.after, '$.repeat') NOT NULL
    AND json_extract(added.after, '$.title') = json_extract(done.after, '$.title')
ORDER BY json_extract(added.after, '$.due_time') IS json_extract(done.after, '$.due_time')"""

# Format 1 kept no mark, but its journal tells how each task came. An import keeps a task's age.
_FROM_OUTSIDE = """
SELECT task_id FROM changes JOIN requests ON requests.id = request_id
WHERE before IS NULL AND state != 'final' AND (
    channel = 'mcp' OR message = 'a forwarded message or link' OR message LIKE 'import %'
    OR json_extract(after, '$.source') IS NOT NULL
    OR abs(strftime('%s', json_extract(after, '$.created_at')) - at) > 60)"""

# Format 1 stored whatever an imported file held. These columns have text, and those have JSON.
_TEXTS = {"tasks": ("title", "description", "project"), "requests": ("message",)}
_JSON = {
    "tasks": ("tags",),
    "changes": ("before", "after"),
    "outbox": ("letter",),
    "state": ("value",),
}


class _Row(Struct):
    """A task as format 1 has it, and then what format 2 adds."""

    id: int
    title: str
    status: str
    due_date: str | None
    deadline: str | None
    due_time: str | None
    slot_date: str | None
    slot_time: str | None
    repeat: str | None
    parent_id: int | None
    created_at: str
    completed_at: str | None
    source: str | None
    uid: str = ""
    series: str | None = None
    streak: int = 0
    foreign: bool = False


def migrate(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA secure_delete = ON")  # or a key would stay in the pages that are freed
    for statement in _LAYOUT.split(";"):
        db.execute(statement)
    stored = [_Row(*row) for row in db.execute(_STORED)]
    undone = [_Row(*row) for row in db.execute(_UNDONE)]
    rows = {row.id: row for row in (*stored, *undone)}
    _name(rows)
    for (task_id,) in db.execute(_FROM_OUTSIDE):
        rows[task_id].foreign = True
    _join_series(rows, _predecessors(db, stored, undone), _zone(db))
    _store(db, rows)
    _convert_letters(db)
    _take_out_keys(db)
    for statement in _CONSTRAINTS:
        db.execute(statement)


def _name(rows: dict[int, _Row]) -> None:
    taken = set()
    for row in rows.values():
        created = datetime.fromisoformat(row.created_at)
        row.uid = keyless(format_1_uid(row.id, created, row.source))
        if row.uid in taken:  # a row of an export that was copied, retyped and imported
            row.uid = f"{row.uid}-{row.id}"
        taken.add(row.uid)


def _predecessors(db: sqlite3.Connection, stored: list[_Row], undone: list[_Row]) -> dict[int, int]:
    """By id, the occurrence that each one followed.

    Two open tasks that once shared a series stay apart, so that neither is lost.
    """
    former = defaultdict(list)
    for task_id, title in db.execute(_FORMER_TITLES):
        former[task_id].append(title)
    linked = format_1_predecessors(
        Format1Task(
            id=row.id,
            titles=(row.title, *former.get(row.id, ())),
            time=row.slot_time if row.slot_date else row.due_time,
            created=row.created_at,
            completed=row.completed_at,
            repeats=row.repeat is not None,
        )
        for row in stored
    )
    # A restore or a redo can bring these back, and must then find their series.
    away = {row.id for row in stored if row.status == "deleted"} | {row.id for row in undone}
    away -= set(linked.values())
    return {later: earlier for later, earlier in db.execute(_HANDED_ON) if later in away} | linked


def _join_series(rows: dict[int, _Row], predecessors: dict[int, int], zone: tzinfo) -> None:
    """Each series is named after its first task. Text from outside stays so in its copies."""
    subtasks = defaultdict(list)
    for row in rows.values():
        subtasks[row.parent_id].append(row)
    for row in sorted(rows.values(), key=lambda row: row.id):
        if row.id not in predecessors:
            row.series = row.uid if row.repeat else None
            continue
        before = rows[predecessors[row.id]]
        row.series = before.series = before.series or before.uid
        row.streak = before.streak + 1 if _was_on_time(before, zone) else 1
        row.foreign |= before.foreign
        theirs = {step.title for step in subtasks[before.id] if step.foreign}
        for step in subtasks[row.id]:
            step.foreign |= step.title in theirs


def _was_on_time(row: _Row, zone: tzinfo) -> bool:
    """Format 1 did not count missed occurrences, but none can precede one done by its day."""
    day = row.due_date or row.deadline
    if not (day and row.completed_at):
        return False
    done = datetime.fromisoformat(row.completed_at).astimezone(zone)
    return done.date() <= date.fromisoformat(day)


def _zone(db: sqlite3.Connection) -> tzinfo:
    found = db.execute("SELECT json_extract(value, '$') FROM state WHERE key = 'zone'").fetchone()
    try:
        return ZoneInfo(found[0]) if found else UTC
    except ZoneInfoNotFoundError:
        return UTC


def _store(db: sqlite3.Connection, rows: dict[int, _Row]) -> None:
    """Into the tasks and into the journal, or an undo would take the new fields away again."""
    db.execute("CREATE TEMP TABLE new (id INTEGER PRIMARY KEY, uid, series, streak, outside)")
    fields = ((row.id, row.uid, row.series, row.streak, row.foreign) for row in rows.values())
    db.executemany("INSERT INTO new VALUES (?, ?, ?, ?, ?)", fields)
    db.execute(
        """UPDATE tasks SET (uid, series, streak, "foreign") = (
            SELECT uid, iif(status = 'pending' AND repeat IS NULL, NULL, series), streak, outside
            FROM new WHERE new.id = tasks.id)"""
    )
    for side in ("before", "after"):
        series = f"""CASE
            WHEN json_extract({side}, '$.repeat') NOT NULL THEN ifnull(series, uid)
            WHEN json_extract({side}, '$.status') != 'pending' THEN series END"""
        db.execute(
            f"""UPDATE changes SET {side} = (
                SELECT json_set(
                    {side}, '$.uid', uid, '$.series', {series}, '$.streak', streak,
                    '$.foreign', outside)
                FROM new WHERE new.id = task_id
            ) WHERE {side} IS NOT NULL"""
        )
    db.execute("DROP TABLE new")


def _convert_letters(db: sqlite3.Connection) -> None:
    """Keep the buttons on the phone working. One that said yes asks once more."""
    query = "SELECT id FROM tasks WHERE repeat NOT NULL AND due_time NOT NULL AND reminders = '[0]'"
    on_time = {task_id for (task_id,) in db.execute(query)}
    for letter_id, text in db.execute("SELECT id, letter FROM outbox").fetchall():
        letter = json.loads(text)
        for button in letter["buttons"]:
            call = button["call"] and _converted(button["call"])
            if call is None:
                letter["question"] = {"text": "", "calls": [], "key": letter["key"]}
                button["answer"] = {"yes": False}
            elif call["tool"] == "complete_task" and letter["task_id"] in on_time:
                at = datetime.fromtimestamp(letter["at"], UTC)
                call["arguments"]["occurrence"] = at.isoformat()
            button["call"] = call
        text = json.dumps(letter, ensure_ascii=False, separators=(",", ":"))
        db.execute("UPDATE outbox SET letter = ? WHERE id = ?", (text, letter_id))


def _converted(call: dict[str, Any]) -> dict[str, Any]:
    given = call["arguments"]
    if "_request" in given:
        return {"tool": f"{call['tool']}_request", "arguments": {"key": given["_request"]}}
    arguments = {name: value for name, value in given.items() if not name.startswith("_")}
    return {"tool": call["tool"], "arguments": arguments}


def _take_out_keys(db: sqlite3.Connection) -> None:
    _rewrite(db, "tasks", "source", keyless)
    for table, columns in _TEXTS.items():
        for column in columns:
            _rewrite(db, table, column, redact)
    for table, columns in _JSON.items():
        for column in columns:
            _rewrite(db, table, column, _json_without_keys)


def _rewrite(db: sqlite3.Connection, table: str, column: str, change: Callable[[str], str]) -> None:
    found = db.execute(f"SELECT rowid, {column} FROM {table} WHERE {column} != ''")
    changed = [(new, rowid) for rowid, text in found if (new := change(text)) != text]
    db.executemany(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", changed)


def _json_without_keys(text: str) -> str:
    if "\\" not in text and redact(text) == text:  # an escape could hide one
        return text
    return json.dumps(_without_keys(json.loads(text)), ensure_ascii=False, separators=(",", ":"))


def _without_keys(value: object, name: str = "") -> object:
    match value:
        case dict():
            return {key: _without_keys(each, key) for key, each in value.items()}
        case list():
            return [_without_keys(each) for each in value]
        case str() if name == "source":
            return keyless(value)
        case str():
            return redact(value)
    return value
