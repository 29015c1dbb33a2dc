"""Reminders: claiming those that are due, and putting them in words."""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta

import database
from assistant import clock
from assistant.storage import outbox, rows
from assistant.storage.connection import connect, transaction
from assistant.storage.outbox import Button, Letter
from assistant.tasks import wording
from assistant.tasks.task import Task
from assistant.text import clip
from assistant.toolkit import Call

LATE = timedelta(minutes=20)  # after this, a reminder is a missed one
NAMED = 20  # in a catch-up; with their titles clipped, that always fits one message

Reminder = tuple[Letter, Task]

_DUE = "FROM tasks WHERE next_reminder <= ?"


def claim(now: datetime) -> None:
    """Queue what is due. The task's next reminder moves on in the same transaction."""
    database.follow_zone(now)
    moment = (now.timestamp(),)
    if not connect().execute(f"SELECT 1 {_DUE}", moment).fetchone():
        return  # the usual case takes no write lock
    with transaction() as db:
        query = f"SELECT {rows.TASK}, next_reminder {_DUE} ORDER BY next_reminder"
        for row, at in db.execute(query, moment).fetchall():
            task = rows.decode(row)
            # Of several that have passed, the one of these last minutes is not late.
            recent = rows.reminder_time(task, now - LATE) or 0
            outbox.put([_letter(task, recent if at < recent <= now.timestamp() else at)])
            following = rows.reminder_time(task, now)
            db.execute("UPDATE tasks SET next_reminder = ? WHERE id = ?", (following, task.id))


def still_wanted(letters: Sequence[Letter]) -> list[Reminder]:
    """Each letter with its task. Those whose task was closed, moved or muted are dropped."""
    tasks = database.get(letter.task_id for letter in letters)
    wanted = [(x, task) for x in letters if (task := tasks.get(x.task_id)) and _due(task) == x.due]
    keys = {letter.key for letter, _ in wanted}
    outbox.drop(letter for letter in letters if letter.key not in keys)
    return wanted


def late_before() -> float:
    return time.time() - LATE.total_seconds()


def one_each(reminders: Sequence[Reminder]) -> list[Reminder]:
    """Each task's last reminder, newest first."""
    latest = {task.id: (letter, task) for letter, task in reminders}
    return sorted(latest.values(), key=lambda reminder: -reminder[0].at)


def words(reminders: Sequence[Reminder]) -> str:
    """One reminder, or one catch-up for several."""
    now, reminders = clock.now(), one_each(reminders)

    def when(letter: Letter) -> datetime:
        return datetime.fromtimestamp(letter.at, now.tzinfo)

    if len(reminders) == 1:
        ((letter, task),) = reminders
        heading = "Missed reminder" if letter.at <= late_before() else "Reminder"
        line = f"{heading}: {wording.task_line(task, when(letter))}"
        return f"{line}\n{clip(task.description, 300)}".rstrip()
    lines = [f"Missed reminders: {len(reminders):,}"]
    for letter, task in reminders[:NAMED]:
        lines.append(f"{wording.name(task, 70)} ({wording.moment_words(when(letter), now)})")
    if reminders[NAMED:]:
        lines.append(f'and {len(reminders) - NAMED:,} more. Say "what\'s overdue?" to see them.')
    return "\n".join(lines)


class Screen:
    """Finds the reminders for a terminal to show, whichever process claimed them."""

    def __init__(self) -> None:
        self._position: int | None = None

    def news(self) -> tuple[list[str], list[Letter]]:
        """What to show now, and the letters that it stands for."""
        letters, self._position = outbox.reminders_after(self._position)
        wanted = still_wanted(letters) if letters else []
        late = late_before()
        missed = [reminder for reminder in wanted if reminder[0].at <= late]
        groups = [missed, *([reminder] for reminder in wanted if reminder[0].at > late)]
        return [words(group) for group in groups if group], letters


def _letter(task: Task, at: int) -> Letter:
    buttons = [
        Button("Done", Call("complete_task", {"task_id": task.id})),
        Button("In an hour", snooze(task.id, "in 1 hour")),
        Button("Tomorrow", snooze(task.id, "tomorrow")),
    ]
    return Letter(kind="reminder", buttons=buttons, at=at, task_id=task.id, due=_due(task))


def snooze(task: int | str, until: str) -> Call:
    return Call("edit_task", {"task_id": task, "remind": until})


def _due(task: Task) -> str:
    """What a waiting reminder rests on. Travel changes none of it."""
    reminds = task.status == "pending" and bool(task.reminders or task.remind_at)
    return f"{reminds} {task.due_at or (str(task.due_date), task.due_time)}"
