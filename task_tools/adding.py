"""Adding tasks."""

import re
from datetime import datetime
from typing import Annotated

from msgspec.structs import replace

import database
from assistant import clock
from assistant.errors import UserError
from assistant.language.schedule import scheduled
from assistant.storage import journal, projects
from assistant.tasks import wording
from assistant.tasks.task import Change, Priority, Task
from assistant.text import one_line
from assistant.toolkit import EACH, UNLISTED, Author, Caller, DateWords, Receipt, tool
from task_tools import add_sentences, checklist_sentences, reminding, twins
from task_tools.details import Details, detailed
from task_tools.projects import start_checklist
from task_tools.receipts import receipt

# What is left of a rule in its title: "then 7 days off", "then twice a day".
_ANOTHER_PHASE = (
    r"(?i)(\b(then|and|on|with|followed by)|,) (an? |\w+[ -])?(day|week)s? (off|break|rest)\b.*"
    r"|\b(then|followed by) .*\b(daily|weekly|(a|per|every( other)?|\d+) (day|week)s?)\b.*|\bthen$"
)
_ON_AND_OFF = r"(?i)\b\w+ (day|week)s? on,? (and |then )?\w+ ((day|week)s? )?off\b"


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
    added = {}
    if is_model:
        added = {_identity(task): task for task in journal.added_by(author)}
    stored: list[Task] = []
    changes: list[Change] = []
    there: list[Task] = []  # the items that their checklist has already
    notes = _start_lists(wanted, author)
    for each in wanted:
        task = _task(_linked(each, stored), author, now)
        identity = _identity(task)
        is_an_item = _is_an_item(task, put_on_a_list=is_model or each.checklist)
        if is_an_item and (twin := twins.same_item(task, now)):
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
    if is_model:  # it may not have read the list
        for task, other in twins.look_alikes([change.task for change in changes], now):
            notes.append(f"#{task.id} may be the same as {wording.name(other)}.")
            there.append(other)
    return replace(result, notes=[*notes, *result.notes], mentions=[*there, *result.mentions])


def _start_lists(wanted: list[NewTask], author: Author) -> list[str]:
    """Start the checklists that are not there yet, and say so."""
    lists = [each.project for each in wanted if each.checklist and each.project]
    return [note for name in lists for note in start_checklist(name, author)]


def _is_an_item(task: Task, *, put_on_a_list: bool) -> bool:
    """One with a date or a parent is more than an item."""
    if task.day or task.parent_id or not task.project:
        return False
    if put_on_a_list:
        return projects.holds_items(task.project)
    return projects.is_checklist(task.project)


def _inheriting(other: NewTask, first: NewTask) -> NewTask:
    """A task takes the first one's project, tags and parent, unless it has or clears its own."""
    if not other.project and "project" not in other.clear:
        other = replace(other, project=first.project)
    if not other.tags and "tags" not in other.clear:
        other = replace(other, tags=first.tags)
    has_parent = other.parent or other.under_item
    if not has_parent and "parent" not in other.clear:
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
    _check_one_rule(task)
    return detailed(task, wanted, now)


def _check_one_rule(task: Task) -> None:
    is_phased = task.repeat and re.search(_ANOTHER_PHASE, task.title)
    is_a_cycle = " off" in task.title.lower() and re.search(_ON_AND_OFF, task.title)
    if is_phased or is_a_cycle:
        raise UserError(
            "A repeat has one rule, so it can't rest or change after a while. "
            "Add each stretch as a task, with the day that it starts."
        )


def _identity(task: Task) -> tuple[object, ...]:
    return task.title.casefold(), task.due_date, task.due_time, task.parent_id
