"""The receipt for an add or an edit, with what the user should know about its dates."""

import re
from collections.abc import Sequence

from assistant.storage import presence
from assistant.tasks.reminders import next_reminder, schedule
from assistant.tasks.task import Change, Task
from assistant.toolkit import Author, Receipt

SMALL_HOURS = 4  # before this, "tomorrow" may mean after some sleep
_TOMORROW = r"(?i)\bt(om+or+ow|mr)"


def receipt(changes: Sequence[Change], author: Author, dates: Sequence[str | None]) -> Receipt:
    """`dates` are the words in which the tasks' days were given."""
    now, notes = author.now, []
    rescheduled = [change.task for change in changes if _is_rescheduled(change)]
    if now.hour < SMALL_HOURS and any(re.search(_TOMORROW, words or "") for words in dates):
        notes += [
            f'It is past midnight. If you meant this coming morning, say "move {task.id} to today".'
            for task in rescheduled
            if task.due_date and (task.due_date - now.date()).days == 1
        ][:1]
    if any(_is_after_deadline(change.task) for change in changes):
        notes.append("The planned day is after the deadline.")
    reminds = any(next_reminder(task, now) for task in rescheduled)
    if reminds and (warning := presence.warning(author.channel)):
        notes.append(warning)
    return Receipt(changes, notes=notes)


def _is_rescheduled(change: Change) -> bool:
    return change.before is None or schedule(change.before) != schedule(change.task)


def _is_after_deadline(task: Task) -> bool:
    return bool(task.due_date and task.deadline and task.due_date > task.deadline)
