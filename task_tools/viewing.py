"""Lists, search, and everything about one task."""

from datetime import date, datetime, timedelta
from typing import Annotated, Literal

from msgspec.structs import replace

import database
from assistant.language import slots
from assistant.language.attributes import read_attributes
from assistant.language.dates import read_period
from assistant.language.selections import view_of
from assistant.language.slots import SHOW
from assistant.storage import projects, views
from assistant.tasks import series, wording
from assistant.tasks.names import key_words
from assistant.tasks.task import Priority, Task
from assistant.tasks.view import View
from assistant.toolkit import (
    UNLISTED,
    Context,
    Filling,
    Focus,
    Options,
    Result,
    Table,
    Text,
    Unsure,
    tool,
)
from assistant.toolkit.results import exposure_to
from task_tools import checklist_sentences, planning
from task_tools.targets import AnyTasks, Selection

_MAX_DETAILED = 5
_LONGEST_NAME = 3  # words
_PROJECT_BY_DAY = "<project> (tasks|todos) [due|for] <due:period>"
_HOW_FAR = "(how far [along] (is|are|(am i|are we) (with|on|in))|where (am i|are we) (with|on))"

Statuses = Literal["pending", "completed", "deleted", "all"]


def topic(text: str, context: Context) -> str | None:
    return key_words(slots.as_typed(text, context)) or None


def sought(text: str, context: Context) -> Filling:
    """After a bare "find": one word or a task's name is a search, "me a flight" is not."""
    filters, text = read_attributes(text, context.now)
    if text and filters and filters.keys() <= {"project", "tags", "priority"}:
        return filters | {"search": topic(text, context)}
    words = text.lower().split()
    if filters or slots.view(text, context) is not None or words[0] in ("me", "out"):
        return None
    wanted = topic(text, context)
    if wanted is None or text[0] in '"“':
        return wanted
    if context.has_any(View(words=wanted)) or context.knows(text):
        return wanted
    # With nothing to find, "find duplicates" is more likely a job for the model.
    if len(words) > 4:
        return None
    return Unsure(wanted)


def several_words(text: str, context: Context) -> str | None:
    """A project's name alone. One word may be a command, so that is left to other readers."""
    if 1 < len(text.split()) <= _LONGEST_NAME:
        return slots.project(text, context)
    return None


def marked_ids(text: str, context: Context) -> Filling:
    """ "task 7" or "#7" alone. A bare number may be the answer to something else."""
    if not text.lower().startswith(("#", "task")):
        return None
    return slots.ids(text, context)


@tool(
    "<view>",
    *checklist_sentences.VIEW_FORMS,
    "(ls|(show [me]|list) (all|everything))",
    "[show [me]|list|whats in] [the] trash -> status=deleted",
    "(find|search [for]|look for|grep) <search:sought>",
    "(find|search for) (tasks|a task|the task|anything) (about|with|for) <search:topic>",
    f"({SHOW}|(whats|what is) (on|in)) [my|the] [project] <project> [list|tasks]",
    "[show [me]] [the] (progress|status) (on|of|for) [the|my] [project] <project> [project]",
    f"{_HOW_FAR} [the|my] [project] <project> [project]",
    f"{SHOW} [my|the] {_PROJECT_BY_DAY}",
    _PROJECT_BY_DAY,
    "<project:several_words>",
    "waiting -> due=hidden",
    f"[{SHOW}|what are] [all] [my|the] [upcoming] deadlines -> due=deadline",
    examples=(
        "today",
        "what's on my list?",
        "what's due this week in #home?",
        "what did I finish yesterday?",
        "find boiler",
    ),
    readers={
        "topic": topic,
        "sought": sought,
        "several_words": several_words,
        **checklist_sentences.READERS,
    },
    core=True,
)
def list_tasks(
    options: Options,
    now: datetime,
    status: Statuses = "pending",
    due: Annotated[str | None, "a day, a range, overdue, undated"] = None,
    search: str | None = None,
    project: str | None = None,
    tags: list[str] | None = None,
    priority: Priority | None = None,
    inbox: bool = False,
    added: Annotated[str | None, UNLISTED] = None,
    tasks: Selection = (),
) -> Table:
    """Show the user their list, or tasks that you pick."""
    from task_tools.screens import pages

    if tasks:
        return pages.selection(tasks, now)
    first, *others = views_for(now, status, due, search, project, tags, priority, inbox)
    if status == "pending" and not search and first.period == (now.date(), now.date()):
        first = replace(first, period=(date.min, now.date()), latest_first=True)  # and the overdue
    if added:
        since, until = read_period(added, now, back=True)
        next_day = min(until, now.date()) + timedelta(1)
        first = replace(first, created_since=since, created_before=next_day)
    if first.only == "reminding" and not views.page(first, now, 1):
        table = pages.page(replace(first, only=None), options, now)
        if table.tasks:
            return replace(table, notes=[*table.notes, "None of these has a reminder."])
    table = pages.page(first, options, now)
    if others:
        return pages.with_completed(table, others[0], options, now)
    return table


def views_for(
    now: datetime,
    status: Statuses,
    due: str | None,
    search: str | None,
    project: str | None,
    tags: list[str] | None,
    priority: Priority | None,
    inbox: bool,
) -> list[View]:
    """The view that these filters ask for. "All" is two: the open tasks and the completed ones."""
    if project:
        project = projects.checklist_called(project.lstrip("#").removesuffix(" list")) or project
    if status != "all":
        view = view_of(now, status, due, project, tags or (), priority, inbox)
        if search:
            view = _searching(view, search, now)
        return [view]
    both = [
        view_of(now, each, due, project, tags or (), priority, inbox)
        for each in ("pending", "completed")
    ]
    return [replace(view, words=search or "", words_in="beginnings") for view in both]


@tool("[show [me]] (more|the rest|next page)", examples=("more",), cues=r"more\b|rest\b|next page")
def more_tasks(focus: Focus, options: Options, now: datetime) -> Result:
    """Show the next page of the last list."""
    from task_tools.screens import pages

    if focus.more is None:
        return Text("There is no more to show.")
    return pages.page(focus.more, options, now)


@tool(
    "open task <task_id:ids>",
    "(show [me]|view|info [on]) <task_id:single>",
    "<task_id:ids> info",
    "<task_id:marked_ids>",
    "(whats blocking|show [the] subtasks of|when did i (add|finish)) <task_id:single>",
    "when is <task_id:task> due",
    f"{_HOW_FAR} <task_id:single>",
    examples=("show task 7", "when is the rent due?"),
    readers={"marked_ids": marked_ids},
    cues=r"detail|show (me )?(task|#|\d)|info",
)
def show_task(tasks: AnyTasks, options: Options, now: datetime) -> Text | Table:
    """Show the user everything about a task."""
    if len(tasks) > _MAX_DETAILED:
        return list_tasks(options, now, tasks=tasks)
    tasks = [series.shown(task, now) for task in tasks]
    relatives = [_relatives(task) for task in tasks]
    times = [_time_for(task, now) for task in tasks]
    blocks = [_details(*each, now) for each in zip(tasks, relatives, times, strict=True)]
    text = "\n\n".join(blocks)
    exposure = exposure_to(other for theirs in relatives for _, other in theirs)
    gist = f"Showed {'; '.join(wording.task_line(task, now, 50) for task in tasks)}."
    return Text(text, tasks=tasks, exposure=exposure, gist=gist)


def _searching(view: View, words: str, now: datetime) -> View:
    """Whole words if any task has them, else the beginnings of words, else finished tasks."""
    exact = replace(view, words=words)
    looser = [exact, replace(exact, words_in="beginnings")]
    if view == View():
        looser.append(replace(exact, status="completed"))
    return next((search for search in looser if views.page(search, now, 1)), exact)


def _relatives(task: Task) -> list[tuple[str, Task]]:
    by_relation = {
        "Part of": database.get(filter(None, [task.parent_id])).values(),
        "Subtask": database.subtasks([task.id]),
        "Blocked by": database.get(task.blocked_by).values(),
        "Blocks": database.waiting_for(task.id),
    }
    return [(relation, other) for relation, others in by_relation.items() for other in others]


def _time_for(task: Task, now: datetime) -> list[str]:
    """The lines on when it is planned, and on the work that was logged."""
    from task_tools.screens import logged

    lines = []
    if times := planning.times_of(task, now):
        lines.append(f"Planned: {times}")
    if worked := logged.on_task(task, now.date()):
        lines.append(f"Logged: {worked}")
    return lines


def _details(task: Task, relatives: list[tuple[str, Task]], times: list[str], now: datetime) -> str:
    added = wording.moment_words(task.created_at, now)
    lines = [wording.task_line(task, now), *times, f"Added {added}"]
    if task.status != "pending":
        line = task.status.capitalize()
        if task.closed_at:
            line += f" {wording.moment_words(task.closed_at, now)}"
        lines.append(line)
    if task.postponed:
        lines.append(f"Times postponed: {task.postponed}")
    for relation, other in relatives:
        line = f"{relation}: {wording.name(other)}"
        if other.status != "pending":
            line += f" ({other.status})"
        lines.append(line)
    if task.description:
        lines.append(f"Notes: {task.description}")
    return "\n".join(lines)
