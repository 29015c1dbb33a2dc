"""Changing the details of tasks."""

from typing import Annotated, Unpack

from msgspec.structs import replace

import database
from assistant.errors import UserError
from assistant.language.schedule import NOTHING, moved, with_series
from assistant.tasks.task import Priority, Task
from assistant.toolkit import Receipt, current_turn, tool
from task_tools import edit_sentences
from task_tools.details import DETAIL_CUES, Details, DueWords, detailed, titled
from task_tools.model_dates import own_words
from task_tools.picking import TaskId, pick, pick_open
from task_tools.receipts import receipt


@tool(
    *edit_sentences.FORMS,
    examples=(
        "move everything overdue to Monday",
        "make it urgent",
        "rename 3 to Call the bank",
        "add a note to 3: ask about fees",
        "4 is blocked by 3",
        "hide 3 until March",
        "set the deadline of 3 to Friday",
        "remind me 30 minutes before",
    ),
    readers=edit_sentences.READERS,
    core=True,
    cues=rf"{DETAIL_CUES}|repeat|recur|series|snooze",
    writes=True,
)
def edit_task(
    task_id: TaskId,
    title: str | None = None,
    due_date: DueWords = None,
    priority: Priority | None = None,
    *,
    note: Annotated[str | None, "is appended"] = None,
    description: Annotated[str | None, "replaces the notes"] = None,
    repeat: Annotated[str | None, "for the whole series: a rule, a time, or until a day"] = None,
    **details: Unpack[Details],
) -> Receipt:
    """Rename, move or reprioritise existing tasks. "none" clears a field."""
    now = current_turn().now
    tasks = pick_open(task_id) if due_date or repeat or "remind" in details else pick(task_id)
    if title and len(tasks) > 1:
        raise UserError("Rename one task at a time.")
    edited = []
    for task in tasks:
        task = replace(task, title=titled(title) or task.title, priority=priority or task.priority)
        task = _noted(task, description, note)
        if due_date:
            task = moved(task, own_words(due_date), now)
        if repeat:
            task = with_series(task, repeat, now)
        edited.append(detailed(task, details))
    changes = database.save(edited)
    return receipt(changes) if changes else Receipt([], notes=["It is like that already."])


def _noted(task: Task, description: str | None, note: str | None) -> Task:
    if description:
        task = replace(task, description="" if description.lower() in NOTHING else description)
    return replace(task, description=f"{task.description}\n{note}".strip()) if note else task
