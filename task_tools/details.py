"""Putting the details that add and edit share onto a task."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, TypedDict

from msgspec.structs import replace

import database
from assistant.errors import UserError
from assistant.language.dates import read_when
from assistant.language.schedule import NOTHING, minutes_in, reminding
from assistant.tasks.task import Task
from assistant.text import clip, one_line
from assistant.toolkit import current_turn
from task_tools.model_dates import own_words
from task_tools.picking import Reference, pick

DueWords = Annotated[str | None, "day, time or repeat in the user's words, if any"]

# Words in a message that call for the details to be offered to the model.
DETAIL_CUES = (
    r"[#@+]\w|project|tag|label|deadline|hid|wait|estimat|takes?\b|sub-?task|under\b|block|"
    r"depend|notes?\b|remind.*(before|earl|again|too)|no reminder"
)

MAX_LABEL = 100
MAX_TAGS = 50


class Details(TypedDict, total=False):
    project: str
    tags: Annotated[list[str], "to add; -tag removes"]
    deadline: str
    hidden_until: str
    estimate: str
    parent: Reference
    blocked_by: Reference
    remind: Annotated[str, "e.g. 30 minutes before"]


def titled(title: str | None) -> str | None:
    """A title on one line. A model's word for "no value" is not one."""
    turn = current_turn()
    unsaid = title and title.lower() in ("none", "null") and title not in turn.message
    return one_line(title) if title and not (turn.by_model and unsaid) else None


def detailed(task: Task, details: Details) -> Task:
    """The task with each detail that is given; "none" takes one away."""
    if project := details.get("project"):
        task = replace(task, project=None if _is_none(project) else _label(project, "#"))
    if tags := details.get("tags"):
        task = replace(task, tags=_with_tags(task.tags, tags))
    if deadline := details.get("deadline"):
        task = replace(task, deadline=_day(deadline))
    if hidden_until := details.get("hidden_until"):
        task = replace(task, hidden_until=_day(hidden_until))
    if estimate := details.get("estimate"):
        task = replace(task, estimate=None if _is_none(estimate) else minutes_in(estimate))
    if parent := details.get("parent"):
        task = replace(task, parent_id=None if _is_none(parent) else _parent(task, parent))
    if blockers := details.get("blocked_by"):
        task = replace(task, blocked_by=() if _is_none(blockers) else _blockers(task, blockers))
    if remind := details.get("remind"):
        task = reminding(task, remind, current_turn().now)
    return task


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
