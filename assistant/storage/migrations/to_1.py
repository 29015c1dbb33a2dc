"""Format 1, from an empty file or from the tutorial program's. Released in 0.1, and frozen."""

import sqlite3

import msgspec

from assistant import clock
from assistant.storage import tutorial

_LAYOUT = """
CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL, description TEXT NOT NULL, status TEXT NOT NULL, priority TEXT NOT NULL,
    due_date TEXT, due_time TEXT, repeat TEXT, project TEXT COLLATE NOCASE, tags TEXT NOT NULL,
    created_at TEXT NOT NULL, completed_at TEXT, deleted_at TEXT, due_at TEXT,
    deadline TEXT, hidden_until TEXT, estimate INTEGER, parent_id INTEGER, blocked_by TEXT NOT NULL,
    repeat_after_done INTEGER NOT NULL, repeat_zone TEXT, slot_date TEXT, slot_time TEXT,
    reminders TEXT NOT NULL, remind_at TEXT NOT NULL, postponed INTEGER NOT NULL, source TEXT,
    -- The rest is derived in rows.py, so that every sort and count has an index.
    day TEXT NOT NULL, clock TEXT NOT NULL, rank INTEGER NOT NULL, next_reminder INTEGER,
    blocked INTEGER NOT NULL DEFAULT 0, unblocks INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX open_in_order ON tasks (day, clock, rank) WHERE status = 'pending';
CREATE INDEX open_hidden ON tasks (hidden_until, day)
    WHERE status = 'pending' AND hidden_until IS NOT NULL;
CREATE INDEX ready_by_due ON tasks (rank, unblocks, due_date, clock, created_at)
    WHERE status = 'pending' AND blocked = 0;
CREATE INDEX ready_by_deadline ON tasks (rank, unblocks, deadline, clock, created_at)
    WHERE status = 'pending' AND blocked = 0 AND deadline IS NOT NULL;
CREATE INDEX open_by_project ON tasks (project) WHERE status = 'pending' AND project IS NOT NULL;
CREATE INDEX done_in_order ON tasks (completed_at) WHERE status = 'completed';
CREATE INDEX deleted_in_order ON tasks (deleted_at) WHERE status = 'deleted';
CREATE INDEX subtasks ON tasks (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX reminders_in_order ON tasks (next_reminder) WHERE next_reminder IS NOT NULL;
CREATE TABLE tags (tag TEXT NOT NULL, task_id INTEGER NOT NULL, PRIMARY KEY (tag, task_id))
    WITHOUT ROWID;
CREATE TABLE blocks (
    blocker_id INTEGER NOT NULL, task_id INTEGER NOT NULL, PRIMARY KEY (blocker_id, task_id)
) WITHOUT ROWID;
CREATE INDEX blockers ON blocks (task_id);
CREATE VIRTUAL TABLE open_words
    USING fts5 (title, rest, tokenize = 'porter unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE closed_words
    USING fts5 (title, rest, tokenize = 'porter unicode61 remove_diacritics 2');

CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, channel TEXT NOT NULL,
    message TEXT NOT NULL, at INTEGER NOT NULL,
    state TEXT NOT NULL,  -- done, undone, or final for an undo or a redo itself
    position INTEGER NOT NULL, moved_at INTEGER NOT NULL  -- when it last changed state
);
CREATE INDEX requests_by_key ON requests (key);
CREATE INDEX requests_in_order ON requests (state, position);
CREATE TABLE changes (
    request_id INTEGER NOT NULL, task_id INTEGER NOT NULL, before TEXT, after TEXT
);
CREATE INDEX changes_by_request ON changes (request_id);
CREATE INDEX changes_by_task ON changes (task_id);

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
    at INTEGER NOT NULL, stale_at INTEGER, answers TEXT, letter TEXT NOT NULL,
    not_before INTEGER NOT NULL DEFAULT 0, sent_at INTEGER, message_id INTEGER,
    used INTEGER NOT NULL DEFAULT 0  -- one of its buttons has acted
);
CREATE INDEX outbox_by_sending ON outbox (sent_at);
CREATE INDEX outbox_by_request ON outbox (answers) WHERE answers IS NOT NULL;

CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID
"""

_INSERT = """
INSERT INTO tasks (
    id, title, description, status, priority, due_date, due_time, repeat, created_at, source,
    tags, blocked_by, repeat_after_done, reminders, remind_at, postponed, day, clock, rank
) VALUES (
    :id, :title, :description, :status, :priority, :due_date, :due_time, :repeat, :created_at,
    :source, '[]', '[]', 0, '[0]', '[]', 0, '', '', 0
)"""


def migrate(db: sqlite3.Connection) -> None:
    tasks, last_id = [], 0
    if tutorial.wrote(db):
        tasks, last_id = tutorial.read_tasks(db, clock.now()), tutorial.last_id(db)
        db.execute("DROP TABLE tasks")
    for statement in _LAYOUT.split(";"):  # `executescript` would commit half way
        db.execute(statement)
    db.execute("INSERT INTO sqlite_sequence VALUES ('tasks', ?)", (last_id,))
    db.executemany(_INSERT, msgspec.to_builtins(tasks))
