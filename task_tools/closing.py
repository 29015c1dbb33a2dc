"""Completing, skipping, deleting and reopening tasks."""

from typing import Annotated

import database
from assistant.errors import UserError
from assistant.language import slots
from assistant.language.candidates import Doubt, Filling
from assistant.language.references import THIS_ONE, read_ids
from assistant.language.slots import MY_TASKS
from assistant.storage import journal
from assistant.tasks.task import Task
from assistant.tasks.view import View
from assistant.tasks.wording import name
from assistant.toolkit import (
    Author,
    ByDate,
    Caller,
    Consent,
    Context,
    Focus,
    Options,
    Receipt,
    Unsure,
    tool,
)
from task_tools import checklist_sentences, dose_log, twins
from task_tools.occurrences import (
    check_not_early,
    dose_in,
    skipping,
    to_tick_off,
    what_is_left_out,
    without_selected,
)
from task_tools.reminding import called_off, dose, mere_reminder, skipped, whose
from task_tools.targets import ClosedTasks, OpenTasks, require_open

_NAMED = 5  # tasks, in the notes of a receipt
_DONE = "(done|complete|completed|finished)"
_SUBTASKS = "[all] [the] (subtasks|steps) (of|for|from|under) <task_id:subtasks>"
_OFF_THE_LIST = f"(from|off|off of|on) {MY_TASKS}"


def perhaps(text: str, context: Context) -> Unsure | None:
    """ "finish the report" may be an order or a plan."""
    if not context.knows(text):
        return None
    return Unsure(text.rstrip(".!"))


def a_series(text: str, context: Context) -> Filling:
    """Only what repeats has an occurrence. In "everything for today", the day picks the tasks."""
    if any(task.repeat for task in _tasks_in(text, context)):
        return slots.known(text, context)
    return None


def subtasks(text: str, context: Context) -> Filling:
    """The open subtasks of the one task that the words name."""
    parents = _tasks_in(text, context)
    if len(parents) != 1:
        return None
    found = context.listed(View(parents=(parents[0].id,), with_hidden=True))
    return [task.id for task in found] or Unsure(f"subtasks of {text}", Doubt.UNRESOLVED)


def _tasks_in(text: str, context: Context) -> list[Task]:
    if text.lower() in THIS_ONE:
        return list(context.numbered(context.it).values())
    if ids := read_ids(text):
        return list(context.numbered(ids).values())
    return list(context.named(text))


@tool(
    f"(complete|done [with]|[i] finished|completed) <task_id:task> [{_OFF_THE_LIST}]",
    "(complete|done [with]|tick off) <task_id:a_series> for <occurrence:period>",
    "(complete|done [with]|tick off|[i] (did|took|gave)) <occurrence:whose> <task_id:known>",
    "(complete|done [with]|tick off|[i|ive] [just] (did|took|taken|gave|had)) <:dose>",
    f"<occurrence:whose> <task_id:known> [is|was] {_DONE}",
    f"<:dose> [is|was] ({_DONE}|taken|given)",
    f"(complete|tick off) {_SUBTASKS}",
    "finish <task_id:pointed>",
    "finish <task_id:perhaps>",
    f"(mark|set) <task_id:task> [as|to] {_DONE}",
    f"(tick|check|cross|mark) off <task_id:task> [{_OFF_THE_LIST}]",
    "((close|tick|x|did) <task_id:ids>|<task_id:ids> done)",
    "(done|finished) -> task_id=it",
    *checklist_sentences.COMPLETE_FORMS,
    examples=("complete 3, 4 and 9", "I finished the report"),
    readers={
        "perhaps": perhaps,
        "a_series": a_series,
        "subtasks": subtasks,
        "whose": whose,
        "dose": dose,
        **checklist_sentences.READERS,
    },
    core=True,
    writes=True,
)
def complete_task(
    tasks: OpenTasks,
    author: Author,
    consent: Consent,
    focus: Focus,
    options: Options,
    occurrence: Annotated[str | None, "of a repeat, if named"] = None,
) -> Receipt:
    """Tick off what the user did or finished."""
    if occurrence and len(tasks) == 1:
        tasks = [dose_log.task_for(tasks[0], occurrence, author.now)]
        if logged := dose_log.log_passed_over(tasks[0], occurrence, author):
            return logged
    waiting, occurrences = to_tick_off(tasks, occurrence, focus, author.now)
    if author.by is Caller.MODEL:
        # One that repeats itself must not tick off the occurrence that it has just brought up.
        next_up = {task.id for task in journal.added_by(author) if task.repeat}
        waiting = [task for task in waiting if task.id not in next_up]
    part = dose_in(occurrence, author.now)
    names_no_day = not occurrence or (part and part.names_only_a_dose)
    if names_no_day and options.has_a_person:
        for task in waiting:
            if task.id in occurrences:
                check_not_early(task, occurrences[task.id], consent, author.now)
    changes = database.complete(waiting, author, occurrences)
    freed = _freed(waiting)
    going_on = {task.series for task in waiting if task.series}
    left = [task for task in tasks if task.series not in going_on]
    notes = _already(left, waiting) + [f"{name(task)} can start now." for task in freed]
    return Receipt(changes, notes=notes, mentions=tasks + freed)


@tool(
    f"(delete|remove|erase|del|rm) <task_id:task> [{_OFF_THE_LIST}]",
    "cancel [the|my] (task|(todo|to do) [item]) (to|for|about) <task_id:task>",
    "cancel [the|my] reminder (to|for|about) <task_id:mere_reminder>",
    "(clear|delete) [the] completed [tasks] -> task_id=all completed tasks",
    "<task_id:ids> delete",
    f"(delete|remove|clear) {_SUBTASKS}",
    f"(clear|empty|wipe|erase|delete) [out] {MY_TASKS} -> task_id=everything",
    *checklist_sentences.DELETE_FORMS,
    examples=("delete the dentist task",),
    readers={"subtasks": subtasks, "mere_reminder": mere_reminder, **checklist_sentences.READERS},
    core=True,
    writes=True,
)
def delete_task(tasks: OpenTasks, author: Author, by_date: ByDate) -> Receipt:
    """Delete tasks."""
    present = [task for task in tasks if task.status != "deleted"]
    # To clear a day must not end the pills that are taken on it.
    left = (without_selected(task, by_date, author.now) for task in present if by_date.has(task))
    going_on = {task.id: task for task in left if task}
    changes = database.delete([task for task in present if task.id not in going_on], author)
    for change in changes:  # as a subtask
        going_on.pop(change.task.id, None)
    changes += database.reschedule(going_on.values(), author, afresh=True)
    notes = _already(tasks, present)
    for task in list(going_on.values())[:_NAMED]:
        notes.append(f'{name(task)} repeats, so it is only skipped. "delete {task.id}" ends it.')
    return Receipt(changes, notes=notes, mentions=tasks)


@tool(
    "(reopen|uncomplete|uncheck|untick|undelete) <task_id:task>",
    "(restore|bring back|recover) <task_id:known>",
    "(mark|set) <task_id:task> [as|to] (not done|undone|pending|open|incomplete|unfinished)",
    "<task_id:known> (isnt|is not) (done|finished) [yet]",
    examples=("restore 3",),
    cues="re-?open|restor|recover|un(delet|complet|check|tick|done|finish)|back|not\\b|isn|mistake",
    writes=True,
)
def reopen_task(tasks: ClosedTasks, author: Author) -> Receipt:
    """Put completed or deleted tasks back on the list."""
    closed = [task for task in tasks if task.status != "pending"]
    notes = _already(tasks, closed)
    closed, doubled = twins.without_doubles(closed, author.now)
    notes += [f"{name(item)} is on its list already." for item in doubled[:_NAMED]]
    changes = database.reopen(closed, author)
    changed = {change.task.id for change in changes}
    if any(task.id not in changed for task in closed):
        notes.append("A series has one open task, so only the last of those came back.")
    return Receipt(changes, notes=notes, mentions=tasks)


@tool(
    "skip [[the] next] <task_id:known> [this time|once]",
    "skip <:skipped>",
    "(no|cancel|leave out|dont remind me (about|of|to [take])) <:called_off>",
    examples=("skip 3 this time",),
    readers={"skipped": skipped, "called_off": called_off},
    cues=r"skip|(this|that) (once|time|week only)|just (this|that)|holiday|(is|are) off\b",
    writes=True,
)
def skip_task(
    tasks: OpenTasks,
    author: Author,
    focus: Focus,
    by_date: ByDate,
    day: Annotated[str | None, "days or dose, as said"] = None,
) -> Receipt:
    """Leave out occurrences of repeating tasks, without completing them."""
    require_open(tasks)
    left = []
    for task in tasks:
        if day or not by_date.has(task):
            following = skipping(task, day, focus, author.now)
        else:
            following = without_selected(task, by_date, author.now)
        if following is None:
            raise UserError(f"{name(task)} has no later occurrence. Move it or delete it instead.")
        left.append(following)
    pairs = zip(tasks, left, strict=True)
    lines = [f"Skipped {what_is_left_out(*pair, author.now)}" for pair in pairs]
    changes = database.reschedule(left, author, afresh=True)
    return Receipt(changes, "\n".join(lines), in_brief=True)


def _freed(finished: list[Task]) -> list[Task]:
    """A few of the tasks that waited only for these."""
    waiting = [other for task in finished[:_NAMED] for other in database.waiting_for(task.id)]
    blockers = database.get(blocker for task in waiting for blocker in task.blocked_by)
    still = {task.id for task in blockers.values() if task.status == "pending"}
    return [task for task in waiting if still.isdisjoint(task.blocked_by)][:_NAMED]


def _already(tasks: list[Task], changing: list[Task]) -> list[str]:
    ids = {task.id for task in changing}
    left = [task for task in tasks if task.id not in ids][:_NAMED]
    return [f"{name(task)} is already {task.status.replace('pending', 'open')}." for task in left]
