"""Format 2: uids, series, whose text a task holds, and whose request a change was."""

import sqlite3
from datetime import datetime

from assistant.tasks.identity import format_1_uid

# Marks count as letters, or Hindi words would fall apart at their vowels.
_WORDS = """fts5 (title, rest, tokenize = "porter unicode61 categories 'L* N* Co M*'")"""

_LAYOUT = f"""
ALTER TABLE tasks ADD COLUMN uid TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN series TEXT;
ALTER TABLE tasks ADD COLUMN "foreign" INTEGER NOT NULL DEFAULT 0;
CREATE INDEX by_series ON tasks (series) WHERE series IS NOT NULL;

DROP TABLE open_words;
DROP TABLE closed_words;
CREATE VIRTUAL TABLE open_words USING {_WORDS};
CREATE VIRTUAL TABLE closed_words USING {_WORDS};

ALTER TABLE requests ADD COLUMN conversation TEXT NOT NULL DEFAULT '';
CREATE INDEX requests_by_conversation ON requests (conversation, state, position);
DELETE FROM state WHERE key LIKE 'memory:%' OR key LIKE 'files:%' OR key = 'telegram question';

UPDATE outbox SET letter = replace(
    letter, '"tool":"undo","arguments":{{"_request":', '"tool":"undo_request","arguments":{{"key":'
)
"""

# Every task that there has been, as it last was. One whose add was undone is only in the journal.
_EVERY_TASK = """
SELECT id, created_at, source FROM tasks
UNION ALL
SELECT task_id, json_extract(after, '$.created_at'), json_extract(after, '$.source')
FROM changes WHERE before IS NULL AND task_id NOT IN (SELECT id FROM tasks) GROUP BY task_id"""

# Format 1 kept no mark, but its journal tells how each task came. An import keeps a task's age.
_FROM_OUTSIDE = """
SELECT task_id FROM changes JOIN requests ON requests.id = request_id
WHERE before IS NULL AND state != 'final' AND (
    channel = 'mcp' OR message = 'a forwarded message or link' OR message LIKE 'import %'
    OR json_extract(after, '$.source') IS NOT NULL
    OR abs(strftime('%s', json_extract(after, '$.created_at')) - at) > 60)"""


def migrate(db: sqlite3.Connection) -> None:
    for statement in _LAYOUT.split(";"):
        db.execute(statement)
    db.execute("CREATE TEMP TABLE new (id INTEGER PRIMARY KEY, uid TEXT, series TEXT, outside)")
    db.executemany("INSERT INTO new VALUES (?, ?, ?, ?)", _new_fields(db))
    db.execute(
        """UPDATE tasks SET (uid, series, "foreign") = (
            SELECT uid, iif(repeat IS NULL, NULL, series), outside FROM new WHERE new.id = tasks.id
        )"""
    )
    for side in ("before", "after"):
        db.execute(
            f"""UPDATE changes SET {side} = (
                SELECT json_set(
                    {side}, '$.uid', uid, '$.foreign', outside,
                    '$.series', iif(json_extract({side}, '$.repeat') IS NULL, NULL, series))
                FROM new WHERE new.id = task_id
            ) WHERE {side} IS NOT NULL"""
        )
    db.execute("DROP TABLE new")
    db.execute("CREATE UNIQUE INDEX by_uid ON tasks (uid)")


def _new_fields(db: sqlite3.Connection) -> list[tuple[int, str, str, bool]]:
    """Each task's id and uid, its series if it repeats, and whether its text is from outside."""
    from_outside = {task_id for (task_id,) in db.execute(_FROM_OUTSIDE)}
    taken: set[str] = set()
    fields = []
    for task_id, created_at, source in db.execute(_EVERY_TASK):
        created = datetime.fromisoformat(created_at)
        uid = format_1_uid(task_id, created, source)
        if uid in taken:  # a row of an export that was copied, retyped and imported
            uid = f"{uid}-{task_id}"
        taken.add(uid)
        fields.append((task_id, uid, uid, task_id in from_outside))
    return fields
