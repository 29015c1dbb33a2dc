"""The details that an add and an edit share, and putting them onto a task."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from assistant.errors import UserError
from assistant.language.reminder_words import reminding
from assistant.language.schedule import minutes_in, muted, stopped
from assistant.language.shifts import day_from
from assistant.tasks import series
from assistant.tasks.task import MAX_LABEL, MAX_TAGS, Task
from assistant.text import clip, one_line
from assistant.toolkit import UNLISTED, DateWords, Picks

Field = Literal[
    "due_date",
    "repeat",
    "deadline",
    "hidden_until",
    "estimate",
    "project",
    "tags",
    "parent",
    "blocked_by",
    "remind",
    "description",
]


class Details(Struct, frozen=True, kw_only=True):
    project: str | None = None
    tags: list[str] = []
    deadline: Annotated[DateWords, "a hard limit"] = None
    hidden_until: DateWords = None
    estimate: str | None = None
    parent: Annotated[list[Task], Picks(argument=None, advertised=int | str)] = []
    blocked_by: Annotated[list[Task], Picks(argument=None)] = []
    remind: Annotated[str | None, "e.g. 1h before"] = None
    clear: Annotated[list[Field], UNLISTED] = []


def detailed(task: Task, details: Details, now: datetime) -> Task:
    """The task with each detail that is given, and without those that are cleared."""
    for field in details.clear:
        task = _cleared(task, field, now)
    if details.project:
        task = replace(task, project=label(details.project, "#"))
    if details.tags:
        task = replace(task, tags=_with_tags(task.tags, details.tags))
    if details.deadline:
        task = replace(task, deadline=day_from(task.deadline, details.deadline, now))
    if details.hidden_until:
        task = replace(task, hidden_until=day_from(task.hidden_until, details.hidden_until, now))
    if details.estimate:
        task = replace(task, estimate=_length(task, details.estimate))
    if len(details.parent) > 1:
        raise UserError("A task can be under one other task only.")
    if details.parent:
        (parent,) = details.parent
        task = replace(task, parent_id=parent.id)
        if not task.project and "project" not in details.clear:
            task = _in_project_of(parent, task)
    if details.blocked_by:
        blockers = {*task.blocked_by, *(blocker.id for blocker in details.blocked_by)}
        task = replace(task, blocked_by=tuple(sorted(blockers)))
    if details.remind:
        task = reminding(task, details.remind, now)
    return task


def label(text: str, marks: str) -> str:
    """The name of a project or a tag, without the mark that it was typed with."""
    name = one_line(text).lstrip(marks)
    if not 0 < len(name) <= MAX_LABEL:
        raise UserError(f'A project or tag has 1 to {MAX_LABEL} characters: "{clip(text, 30)}".')
    return name


def _cleared(task: Task, field: Field, now: datetime) -> Task:
    match field:
        case "due_date":
            return replace(stopped(task), due_date=None, due_time=None, due_at=None)
        case "repeat":
            return stopped(series.shown(task, now))
        case "remind":
            return muted(task)
        case "parent":
            return replace(task, parent_id=None)
        case "blocked_by":
            return replace(task, blocked_by=())
        case "tags":
            return replace(task, tags=())
        case "description":
            return replace(task, description="")
    return replace(task, **{field: None})


def _with_tags(tags: Sequence[str], edits: Sequence[str]) -> tuple[str, ...]:
    kept = {tag.casefold(): tag for tag in tags}
    for edit in edits:
        tag = label(edit, "@+#-")
        if edit.startswith("-"):
            kept.pop(tag.casefold(), None)
        else:
            kept.setdefault(tag.casefold(), tag)
    if len(kept) > MAX_TAGS:
        raise UserError(f"A task can have {MAX_TAGS} tags at most.")
    return tuple(kept.values())


def _in_project_of(parent: Task, task: Task) -> Task:
    """A foreign parent's project name may be someone else's text, so the task becomes foreign."""
    if parent.project and parent.foreign:
        task = replace(task, foreign=True)
    return replace(task, project=parent.project)


def _length(task: Task, words: str) -> int:
    """After a "+", it comes on top of the length that the task has."""
    if words.startswith("+"):
        words = f"{minutes_in(words[1:]) + (task.estimate or 0)} minutes"
    return minutes_in(words)
