"""Adding tasks."""

from typing import Annotated, Unpack

from msgspec import Struct
from msgspec.structs import replace

import database
from assistant import clock
from assistant.language.schedule import scheduled
from assistant.tasks.task import Priority, Task
from assistant.toolkit import Receipt, current_turn, tool
from task_tools import add_sentences
from task_tools.details import DETAIL_CUES, Details, DueWords, detailed, titled
from task_tools.model_dates import is_copied, own_words
from task_tools.receipts import receipt


class Another(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    due_date: str | None = None
    priority: Priority | None = None


@tool(
    *add_sentences.FORMS,
    examples=(
        "add a task to buy groceries tomorrow",
        "remind me to call Sam on Friday at 5pm",
        "add pay rent monthly on the 1st #home p1",
        "add a subtask to 3: buy paint",
    ),
    readers=add_sentences.READERS,
    core=True,
    cues=DETAIL_CUES,
    writes=True,
)
def add_task(
    title: str,
    description: str = "",
    due_date: DueWords = None,
    priority: Priority = "medium",
    also: Annotated[list[Another] | None, "more tasks"] = None,
    **details: Unpack[Details],
) -> Receipt:
    """Add a new task or reminder."""
    first = detailed(_task(Another(title, due_date, priority), description), details)
    tasks = [first, *(replace(_task(other), parent_id=first.parent_id) for other in also or ())]
    turn = current_turn()
    if turn.by_model:  # models repeat themselves, not always to the letter
        added = {_identity(change.task) for change in turn.changes if not change.before}
        tasks = list({_identity(t): t for t in tasks[::-1] if _identity(t) not in added}.values())
        tasks.reverse()
    return receipt(database.save(tasks))


def _task(wanted: Another, description: str = "") -> Task:
    now = current_turn().now
    task = Task(
        title=titled(wanted.title) or "",
        description=description.strip(),
        priority=wanted.priority or "medium",
        created_at=clock.utc(now),
    )
    due = wanted.due_date
    return scheduled(task, own_words(due), now) if due and not is_copied(due) else task


def _identity(task: Task) -> tuple[object, ...]:
    return task.title.casefold(), task.due_date, task.due_time
