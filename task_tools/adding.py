"""Adding tasks."""

from datetime import datetime
from typing import Annotated

from msgspec.structs import replace

import database
from assistant import clock
from assistant.language.schedule import scheduled
from assistant.storage import journal
from assistant.tasks.task import Priority, Task
from assistant.text import one_line
from assistant.toolkit import EACH, Author, Caller, Receipt, tool
from task_tools import add_sentences
from task_tools.details import DETAIL_CUES, Details, DueWords, detailed
from task_tools.receipts import receipt


class NewTask(Details, frozen=True):
    title: str
    description: str = ""
    due_date: DueWords = None
    priority: Priority = "medium"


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
def add_task(wanted: Annotated[list[NewTask], EACH], author: Author, now: datetime) -> Receipt:
    """Add a new task or reminder."""
    first, *others = wanted
    wanted = [first, *(_inheriting(other, first) for other in others)]
    tasks = [_task(each, author, now) for each in wanted]
    if author.by is Caller.MODEL:
        tasks = _without_repeats(tasks, journal.added_by(author))
    return receipt(database.save(tasks, author), author, [each.due_date for each in wanted])


def _inheriting(other: NewTask, first: NewTask) -> NewTask:
    return replace(
        other,
        project=other.project or first.project,
        tags=other.tags or first.tags,
        parent=other.parent or first.parent,
    )


def _task(wanted: NewTask, author: Author, now: datetime) -> Task:
    task = Task(
        title=one_line(wanted.title),
        description=wanted.description.strip(),
        priority=wanted.priority,
        created_at=clock.utc(author.now),
    )
    if wanted.due_date:
        task = scheduled(task, wanted.due_date, now)
    return detailed(task, wanted, now)


def _without_repeats(tasks: list[Task], added: list[Task]) -> list[Task]:
    """Models repeat themselves, and not always to the letter."""
    seen = {_identity(task) for task in added}
    fresh = []
    for task in tasks:
        if _identity(task) not in seen:
            seen.add(_identity(task))
            fresh.append(task)
    return fresh


def _identity(task: Task) -> tuple[object, ...]:
    return task.title.casefold(), task.due_date, task.due_time
