"""Reminders: claiming those that are due, and putting them in words."""

import time
from collections.abc import Sequence
from datetime import datetime

import database
from assistant import clock
from assistant.storage import due, outbox
from assistant.storage.outbox import Button, Letter
from assistant.tasks import wording
from assistant.tasks.task import Task
from assistant.text import clip
from assistant.toolkit import Call
from task_tools.shortcuts import snooze

NAMED = 20  # in a catch-up; with their titles clipped, that always fits one message

Reminder = tuple[Letter, Task]


def claim(now: datetime) -> None:
    """Queue what is due."""
    database.follow_zone(now)
    due.queue(now, _letter)


def still_wanted(letters: Sequence[Letter]) -> list[Reminder]:
    """Each letter with its task. Those whose task was closed, moved or muted are dropped."""
    tasks = database.get(letter.task_id for letter in letters)
    wanted = [(x, task) for x in letters if (task := tasks.get(x.task_id)) and _due(task) == x.due]
    keys = {letter.key for letter, _ in wanted}
    outbox.drop(letter for letter in letters if letter.key not in keys)
    return wanted


def late_before() -> float:
    return time.time() - due.LATE.total_seconds()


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


def _due(task: Task) -> str:
    """What a waiting reminder rests on. Travel changes none of it."""
    reminds = task.status == "pending" and bool(task.reminders or task.remind_at)
    return f"{reminds} {task.due_at or (str(task.due_date), task.due_time)}"
