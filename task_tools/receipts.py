"""The receipt for an add or an edit, with what the user should know about its dates."""

import re
from collections.abc import Sequence
from datetime import timedelta

from assistant.storage import presence
from assistant.tasks.reminders import next_reminder, schedule
from assistant.tasks.task import Change
from assistant.toolkit import Receipt, current_turn

SMALL_HOURS = 4  # before this, "tomorrow" may mean after some sleep


def receipt(changes: Sequence[Change]) -> Receipt:
    turn = current_turn()
    now, notes = turn.now, []
    tasks = [change.task for change in changes]
    timed = [c.task for c in changes if not c.before or schedule(c.before) != schedule(c.task)]
    tomorrows = [task for task in timed if task.due_date == now.date() + timedelta(days=1)]
    if now.hour < SMALL_HOURS and tomorrows and re.search(r"\bt(om+or+ow|mr)", turn.message, re.I):
        notes.append(
            f"It is past midnight. If you meant this coming morning, "
            f'say "move {tomorrows[0].id} to today".'
        )
    if any(task.due_date and task.deadline and task.due_date > task.deadline for task in tasks):
        notes.append("The planned day is after the deadline.")
    if any(next_reminder(task, now) for task in timed) and (warning := presence.warning(turn)):
        notes.append(warning)
    return Receipt(changes, notes=notes)
