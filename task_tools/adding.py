"""Adding tasks."""

from datetime import datetime
from typing import Annotated

from msgspec.structs import replace

import database
from assistant import clock
from assistant.language.schedule import scheduled
from assistant.storage import journal, projects, views
from assistant.tasks import names, wording
from assistant.tasks.task import Change, Priority, Task
from assistant.tasks.view import View
from assistant.text import one_line
from assistant.toolkit import EACH, UNLISTED, Author, Caller, DateWords, Receipt, tool
from task_tools import add_sentences, checklist_sentences, reminding
from task_tools.details import Details, detailed
from task_tools.projects import start_checklist
from task_tools.receipts import receipt


class NewTask(Details, frozen=True):
    title: str
    description: str = ""
    due_date: Annotated[DateWords, "if said: day, time or repeat, English or ISO"] = None
    priority: Priority = "medium"
    checklist: Annotated[bool, UNLISTED] = False  # a project that is new is to be one
    # A parent and blockers that come earlier in the same call, by their places in it.
    under_item: Annotated[tuple[int, ...], UNLISTED] = ()
    after_items: Annotated[tuple[int, ...], UNLISTED] = ()


NewTasks = Annotated[
    list[NewTask],
    EACH,
    "more tasks: [{title, any field}]. Each inherits project, tags, parent unless set, or 'none'",
]


@tool(
    *checklist_sentences.ADD_FORMS,
    *add_sentences.FORMS,
    *reminding.ADD_FORMS,
    examples=(
        "add a task to buy groceries tomorrow",
        "remind me to call Sam on Friday at 5pm",
        "add milk, eggs and bread to my shopping list",
        "add pay rent monthly on the 1st #home p1",
        "add a subtask to 3: buy paint",
    ),
    readers={**add_sentences.READERS, **reminding.READERS, **checklist_sentences.READERS},
    core=True,
    writes=True,
)
def add_task(wanted: NewTasks, author: Author, now: datetime) -> Receipt:
    """Add tasks or reminders."""
    first, *others = wanted
    wanted = [first, *(_inheriting(other, first) for other in others)]
    # Models repeat themselves, and not always to the letter.
    is_model = author.by is Caller.MODEL
    added = {_identity(task): task for task in journal.added_by(author)} if is_model else {}
    stored: list[Task] = []
    changes: list[Change] = []
    notes, there = _start_lists(wanted, author), []
    for each in wanted:
        task = _task(_linked(each, stored), author, now)
        identity = _identity(task)
        if twin := _same_item(task, now):
            added[identity] = twin
            if twin not in stored:
                there.append(twin)
        elif not (is_model and identity in added):
            changes += database.save([task], author)
            added[identity] = changes[-1].task
        stored.append(added[identity])
    dates = [each.due_date for each in wanted]
    result = receipt(changes, author, dates, asked=any(each.remind for each in wanted))
    notes += [f"{wording.name(task)} is on your {task.project} list already." for task in there]
    return replace(result, notes=[*notes, *result.notes], mentions=[*there, *result.mentions])


def _start_lists(wanted: list[NewTask], author: Author) -> list[str]:
    """Start the checklists that are not there yet, and say so."""
    lists = [each.project for each in wanted if each.checklist and each.project]
    return [note for name in lists for note in start_checklist(name, author)]


def _same_item(task: Task, now: datetime) -> Task | None:
    """What a checklist has already. An item with a date or a parent is not the same."""
    if task.day or task.parent_id or not (task.project and projects.is_checklist(task.project)):
        return None
    words = names.key_words(task.title) or task.title
    for other in views.page(View(project=task.project, words=words, words_in="title"), now):
        alike = names.fits(task.title, other.title) and names.fits(other.title, task.title)
        if alike and len(task.title.split()) == len(other.title.split()):
            return other
    return None


def _inheriting(other: NewTask, first: NewTask) -> NewTask:
    if not (other.project or "project" in other.clear):
        other = replace(other, project=first.project)
    if not (other.tags or "tags" in other.clear):
        other = replace(other, tags=first.tags)
    if not (other.parent or other.under_item or "parent" in other.clear):
        other = replace(other, parent=first.parent)
    return other


def _linked(wanted: NewTask, earlier: list[Task]) -> NewTask:
    return replace(
        wanted,
        parent=wanted.parent + [earlier[place] for place in wanted.under_item],
        blocked_by=wanted.blocked_by + [earlier[place] for place in wanted.after_items],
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


def _identity(task: Task) -> tuple[object, ...]:
    return task.title.casefold(), task.due_date, task.due_time, task.parent_id
