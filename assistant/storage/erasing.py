"""Erasing tasks for good, from every place where their text is kept."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime
from pathlib import Path

from assistant.storage import facts, journal, links, revisions, rows, unsent
from assistant.storage.connection import connect, transaction
from assistant.storage.reading import select, with_uid
from assistant.tasks.task import Change, Task
from config import settings


def trash() -> list[Task]:
    """The deleted tasks, and those that only the journal still has because their add was undone."""
    query = """
        SELECT ifnull(before, after), max(rowid) FROM changes
        WHERE task_id NOT IN (SELECT id FROM tasks) GROUP BY task_id"""
    undone = [rows.decode(row) for row, _ in connect().execute(query)]
    return [*select("status = 'deleted' ORDER BY id"), *undone]


def erase(tasks: Sequence[Task], now: datetime) -> set[str]:
    """Erase them, and the forgotten facts. Gives all their texts and the messages about them."""
    ids = {task.id for task in tasks}
    with transaction() as db:
        kept = [task for task in links.linking_to(ids) if task.id not in ids]
        changes = [Change(task, links.unlinked(task, ids)) for task in kept]
        changes += [Change(task, None) for task in tasks if task.status == "deleted"]
        rows.write(db, changes, now)
        unsent.note((change.task.uid for change in changes), now)
        unsent.erase(task.uid for task in tasks if not with_uid(task.uid))
        texts = _erase_history(tasks)
        for table in ("open_words", "closed_words"):  # a deleted word stays until a merge
            db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
    # Freed pages and the write-ahead log still hold what was deleted.
    db.execute("VACUUM")
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return texts - {""}


def _erase_history(tasks: Sequence[Task]) -> set[str]:
    ids = {task.id for task in tasks}
    versions = [*tasks, *journal.versions_of(ids)]
    texts = {text for task in versions for text in (task.title, task.description)}
    request_ids = journal.requests_about(ids)
    if forgotten := facts.forgotten():
        texts |= forgotten
        request_ids |= set(revisions.requests_that_set(facts.KEY))
    revisions.erase(request_ids)  # a later request may be given the same id
    requests = journal.erase(ids, request_ids)
    _drop_letters(ids, {request.key for request in requests})
    return texts | {request.message for request in requests}


def typed_history() -> Path:
    """Where the chat keeps the lines that were typed."""
    database = settings().database
    return database.with_name(f"{database.name}.history")


def erase_typed(texts: Collection[str]) -> None:
    """Take out of the chat's history each message that holds one of these texts."""
    path = typed_history()
    if not path.exists():
        return
    lines = {line.casefold() for text in texts for line in text.splitlines() if line.strip()}
    entries = re.split(r"(?m)^(?=# \d)", path.read_text("utf-8", "replace"))
    kept = [entry for entry in entries if not any(line in entry.casefold() for line in lines)]
    path.write_text("".join(kept), "utf-8", newline="\n")  # the line editor keeps a "\r"


def _drop_letters(ids: Collection[int], requests: Collection[str]) -> None:
    """Every message to the phone names a task by its number, or answers a request about it."""
    db = connect()
    for key, answers, letter in db.execute("SELECT key, answers, letter FROM outbox").fetchall():
        named = re.findall(r'(?:#|"id":|"task_id":)(\d+)', letter)
        if answers in requests or any(int(number) in ids for number in named):
            db.execute("DELETE FROM outbox WHERE key = ?", (key,))
