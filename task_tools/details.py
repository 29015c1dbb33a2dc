"""Putting the details that add and edit share onto a task, and the receipt that follows."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Annotated

from msgspec.structs import replace

import database
from assistant.errors import UserError
from assistant.language.dates import find_dates, read_duration, read_when
from assistant.language.schedule import NOTHING, reminding
from assistant.storage import presence
from assistant.tasks.reminders import next_reminder, schedule
from assistant.tasks.task import Change, Task
from assistant.text import clip, one_line
from assistant.toolkit import Receipt, current_turn
from task_tools.picking import Reference, pick

DueWords = Annotated[str | None, "day, time or repeat in the user's words, if any"]
Remind = Annotated[str | None, "e.g. 30 minutes before"]

MAX_LABEL = 100
MAX_TAGS = 50
SMALL_HOURS = 4  # before this, "tomorrow" may mean after some sleep


def own_words(words: str) -> str:
    """A model's date words, unless it worked out a date in the past that the user never typed."""
    turn = current_turn()
    if not turn.by_model or words.lower() in turn.message.lower():
        return words
    if words.lower() in NOTHING or words.lower() == "all day" or words.startswith("+"):
        return words
    when = read_when(words, turn.now)
    if (when.day, when.time or "24:00") >= (turn.now.date(), f"{turn.now:%H:%M}"):
        return words
    match find_dates(turn.message, turn.now):
        case [(start, end)]:
            return turn.message[start:end]
    raise UserError(f"{words} is in the past. Pass the user's own words for the date, or no date.")


def detailed(
    task: Task,
    project: str | None,
    tags: Sequence[str],
    deadline: str | None,
    hidden_until: str | None,
    estimate: str | None,
    parent: Reference | None,
    blocked_by: Reference | None,
    remind: str | None,
) -> Task:
    """The task with each detail that is given; "none" takes one away."""
    if project:
        task = replace(task, project=None if _is_none(project) else _label(project, "#"))
    if tags:
        task = replace(task, tags=_with_tags(task.tags, tags))
    if deadline:
        task = replace(task, deadline=_day(deadline))
    if hidden_until:
        task = replace(task, hidden_until=_day(hidden_until))
    if estimate:
        words = f"{estimate} minutes" if estimate.isdigit() else estimate
        task = replace(task, estimate=None if _is_none(words) else read_duration(words))
    if parent:
        task = replace(task, parent_id=None if _is_none(parent) else _parent(task, parent))
    if blocked_by:
        task = replace(task, blocked_by=() if _is_none(blocked_by) else _blockers(task, blocked_by))
    return reminding(task, remind, current_turn().now) if remind else task


def receipt(changes: Sequence[Change]) -> Receipt:
    """The receipt for an add or an edit, with what the user should know about its dates."""
    turn = current_turn()
    now, notes = turn.now, []
    timed = [c.task for c in changes if not c.before or schedule(c.before) != schedule(c.task)]
    tomorrows = [task for task in timed if task.due_date == now.date() + timedelta(days=1)]
    if now.hour < SMALL_HOURS and tomorrows and re.search(r"\bt(om+or+ow|mr)", turn.message, re.I):
        notes.append(
            f"It is past midnight. If you meant this coming morning, "
            f'say "move {tomorrows[0].id} to today".'
        )
    if any(next_reminder(task, now) for task in timed) and (warning := presence.warning(turn)):
        notes.append(warning)
    return Receipt(changes, notes=notes)


def _is_none(value: Reference) -> bool:
    return isinstance(value, str) and value.lower() in NOTHING


def _day(words: str) -> date | None:
    return None if _is_none(words) else read_when(own_words(words), current_turn().now).day


def _label(text: str, marks: str) -> str:
    label = one_line(text).lstrip(marks)
    if not 0 < len(label) <= MAX_LABEL:
        raise UserError(f'A project or tag has 1 to {MAX_LABEL} characters: "{clip(text, 30)}".')
    return label


def _with_tags(tags: Sequence[str], edits: Sequence[str]) -> tuple[str, ...]:
    kept = {tag.casefold(): tag for tag in tags}
    for edit in edits:
        tag = _label(edit, "@+#-")
        if edit.startswith("-"):
            kept.pop(tag.casefold(), None)
        else:
            kept.setdefault(tag.casefold(), tag)
    if len(kept) > MAX_TAGS:
        raise UserError(f"A task can have {MAX_TAGS} tags at most.")
    return tuple(kept.values())


def _parent(task: Task, reference: Reference) -> int:
    parents = pick(reference)
    if len(parents) > 1:
        raise UserError("A task can be under one other task only.")
    if task.id in _reached(parents, "parent"):
        raise UserError(f"Task {task.id} can't go under itself or one of its own subtasks.")
    return parents[0].id


def _blockers(task: Task, reference: Reference) -> tuple[int, ...]:
    blockers = pick(reference)
    if task.id in _reached(blockers, "blockers"):
        raise UserError(f"That would leave task {task.id} waiting for itself.")
    return tuple(sorted({*task.blocked_by, *(blocker.id for blocker in blockers)}))


def _reached(tasks: Sequence[Task], through: str) -> set[int]:
    """The ids of these tasks, and of all that their parents or their blockers lead to."""
    seen: set[int] = set()
    while tasks:
        seen |= {task.id for task in tasks}
        links = ([t.parent_id or 0] if through == "parent" else t.blocked_by for t in tasks)
        tasks = list(database.get({id_ for ids in links for id_ in ids} - seen).values())
    return seen
