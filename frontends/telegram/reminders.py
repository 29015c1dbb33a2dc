"""Reminders as messages: their buttons and their words."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from assistant import clock
from assistant.storage import due, outbox, state
from assistant.storage.due import Reminder
from assistant.storage.outbox import Button, Letter
from assistant.tasks import series, wording
from assistant.tasks.reminders import Kind
from assistant.tasks.task import Task
from assistant.text import clip
from assistant.toolkit import Call
from task_tools.reminder_answers import snooze

NAMED = 20  # in one message; with their titles clipped, that always fits
_TICKED = "printed by tick"


def claim(now: datetime) -> None:
    """Queue what is due."""
    due.queue(now, _buttons)


def messages(reminders: Sequence[Reminder], now: datetime) -> list[list[Reminder]]:
    """What goes into each message: the missed ones together, the day's together, the rest alone."""
    missed = [each for each in reminders if each.is_late(now)]
    in_time = [each for each in reminders if not each.is_late(now)]
    todays = [each for each in in_time if each.kind is Kind.ON_THE_DAY]
    groups = [missed] if missed else []
    groups += [[each] for each in in_time if each.kind is not Kind.ON_THE_DAY]
    return groups + [todays[start : start + NAMED] for start in range(0, len(todays), NAMED)]


def one_each(reminders: Sequence[Reminder]) -> list[Reminder]:
    """Each task's last reminder, newest first."""
    latest = {each.task.id: each for each in sorted(reminders, key=lambda each: each.letter.at)}
    return sorted(latest.values(), key=lambda each: -each.letter.at)


def words(reminders: Sequence[Reminder], now: datetime) -> str:
    """One reminder, the day's, or one catch-up."""
    reminders = one_each(reminders)
    if len(reminders) == 1:
        return _single(reminders[0], now)
    if not any(each.is_late(now) or each.kind is not Kind.ON_THE_DAY for each in reminders):
        names = [wording.name(each.task, 100) for each in reminders]
        return "\n".join([f"Reminders for today: {len(names)}", *names])
    lines = [f"Missed reminders: {len(reminders):,}"]
    for each in reminders[:NAMED]:
        lines.append(f"{wording.name(each.task, 70)} ({wording.moment_words(_at(each, now), now)})")
    if reminders[NAMED:]:
        lines.append(f'and {len(reminders) - NAMED:,} more. Say "show missed reminders" for all.')
    return "\n".join(lines)


class Screen:
    """Finds the reminders for a terminal to show, whichever process claimed them."""

    def __init__(self, *, for_ticks: bool = False) -> None:
        """A tick goes on from where the last one stopped, or each would print what still waits."""
        self._for_ticks, self._is_new = for_ticks, True
        self._position = 0
        if for_ticks:
            self._position = state.get(_TICKED, int) or 0

    def news(self) -> tuple[list[str], list[Letter]]:
        """What to show now, and the letters that it stands for."""
        letters, self._position = outbox.reminders_after(self._position, unsent=self._is_new)
        self._is_new = False
        if not letters:
            return [], []
        if self._for_ticks:
            state.jot(_TICKED, self._position)
        now = clock.now()
        wanted = due.still_wanted(letters, now)
        texts = [words(group, now) for group in messages(wanted, now)]
        return texts, [each.letter for each in wanted]


def _single(reminder: Reminder, now: datetime) -> str:
    heading = "Missed reminder" if reminder.is_late(now) else "Reminder"
    task, at = reminder.task, _at(reminder, now)
    # It is read on a lock screen, so it has only what bears on doing the task now.
    details = [wording.due_words(task, at)]
    if task.deadline:
        details.append(f"deadline {wording.day_words(task.deadline, at.date())}")
    if task.missed:
        details.append(f"missed {task.missed:,}")
    line = f"{heading}: {wording.with_details(wording.name(task), details)}"
    return f"{line}\n{clip(task.description, 300)}".rstrip()


def _at(reminder: Reminder, now: datetime) -> datetime:
    return datetime.fromtimestamp(reminder.letter.at, now.tzinfo)


def _buttons(task: Task) -> list[Button]:
    """`task` stands on the occurrence that the reminder is for, and Done stays about that one."""
    which = {"occurrence": series.label(task)} if series.runs(task) else {}
    last = Button("Tomorrow", snooze(task.id, "tomorrow"))
    if _is_back_by_tomorrow(task):
        last = Button("Skip", Call("skip_task", {"task_id": task.id, "day": series.label(task)}))
    return [
        Button("Done", Call("complete_task", {"task_id": task.id, **which})),
        Button("In an hour", snooze(task.id, "in 1 hour")),
        last,
    ]


def _is_back_by_tomorrow(task: Task) -> bool:
    if not (series.runs(task) and task.day):
        return False
    tomorrow = task.day + timedelta(1)
    return any(series.on_days(task, tomorrow, tomorrow, clock.now()))
