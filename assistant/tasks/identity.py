"""A task's uid, which is the same in every copy of the list and never changes."""

import os
from datetime import datetime


def new_uid() -> str:
    return os.urandom(16).hex()


def format_1_uid(task_id: int, created_at: datetime, source: str | None) -> str:
    """The uid of a task that was stored without one: the name that it had in exports.

    Two machines that took a task from the same file agree on it. Migration 2 relies on this, so it
    must never change.
    """
    kind, _, name = (source or "").partition(":")
    if kind == "uid" and name:  # Taskwarrior's or iCalendar's own
        return name
    if kind == "task-agent":
        return name.partition(":")[0]
    return f"{task_id}-{int(created_at.timestamp())}"
