"""A second task like one that is there. A model needs no tool for this: it adds one."""

from datetime import datetime, timedelta

from msgspec.structs import replace

import database
from assistant import clock
from assistant.language.reminder_words import without_snoozes
from assistant.language.schedule import moved, stopped
from assistant.storage.reading import descendants
from assistant.tasks import series
from assistant.tasks.task import Task
from assistant.toolkit import Author, DateWords, Receipt, tool
from task_tools.receipts import receipt
from task_tools.targets import AnyTasks


@tool(
    "(duplicate|clone) <task_id:known> [(to|for|on) <due_date:when>]",
    "(copy <task_id:pointed>|<task_id:ids> duplicate)",
    "copy <task_id:known> to <due_date:when>",
    examples=("copy 3 to Monday",),
    writes=True,
)
def copy_task(
    tasks: AnyTasks, author: Author, now: datetime, due_date: DateWords = None
) -> Receipt:
    copies: dict[int, Task] = {}  # by the id of what each is a copy of
    first_id = database.next_id()
    for original in tasks:
        if original.id in copies:  # it came along with its parent
            continue
        copy = _afresh(original, first_id + len(copies), now)
        shift = timedelta()
        if due_date:
            day, copy = copy.due_date, moved(copy, due_date, now)
            if day and copy.due_date:
                shift = copy.due_date - day
        copies[original.id] = replace(copy, postponed=0)
        for subtask in descendants([original]):
            if subtask.status != "deleted" and subtask.parent_id in copies:
                copy = _afresh(subtask, first_id + len(copies), now).shifted(shift, now.tzinfo)
                copies[subtask.id] = replace(copy, parent_id=copies[subtask.parent_id].id)
    new_ids = {original: copy.id for original, copy in copies.items()}
    linked = [_waiting_for_copies(copy, new_ids) for copy in copies.values()]
    return receipt(database.save(linked, author), author, [due_date])


def _afresh(task: Task, task_id: int, now: datetime) -> Task:
    """The task as a new, open one. Of a repeat it is one occurrence, so nothing rings twice."""
    return replace(
        stopped(without_snoozes(series.shown(task, now))),
        id=task_id,
        uid="",
        series=None,
        source=None,
        status="pending",
        created_at=clock.utc(now),
        completed_at=None,
        deleted_at=None,
        postponed=0,
        missed=0,
        streak=0,
    )


def _waiting_for_copies(task: Task, new_ids: dict[int, int]) -> Task:
    """A blocker that was copied too gives way to its copy."""
    return replace(task, blocked_by=tuple(new_ids.get(other, other) for other in task.blocked_by))
