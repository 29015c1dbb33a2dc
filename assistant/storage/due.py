"""The reminders whose time has come."""

from collections.abc import Callable
from datetime import datetime, timedelta

from assistant.storage import outbox, rows
from assistant.storage.connection import connect, transaction
from assistant.storage.outbox import Letter
from assistant.tasks.task import Task

LATE = timedelta(minutes=20)  # after this, a reminder is a missed one

_DUE = "FROM tasks WHERE next_reminder <= ?"


def queue(now: datetime, letter_for: Callable[[Task, int], Letter]) -> None:
    """Put what is due into the outbox. Each task's next reminder moves on in one transaction."""
    moment = (now.timestamp(),)
    if not connect().execute(f"SELECT 1 {_DUE}", moment).fetchone():
        return  # the usual case takes no write lock
    with transaction() as db:
        query = f"SELECT {rows.TASK}, next_reminder {_DUE} ORDER BY next_reminder"
        for row, at in db.execute(query, moment).fetchall():
            task = rows.decode(row)
            # Of several that have passed, the one of these last minutes is not late.
            recent = rows.reminder_time(task, now - LATE) or 0
            outbox.put([letter_for(task, recent if at < recent <= now.timestamp() else at)])
            following = rows.reminder_time(task, now)
            db.execute("UPDATE tasks SET next_reminder = ? WHERE id = ?", (following, task.id))
