"""What has happened to one task, and lately to the list."""

from datetime import datetime

from assistant.errors import UserError
from assistant.language.slots import SHOW
from assistant.storage import journal
from assistant.tasks import wording
from assistant.tasks.task import Change
from assistant.text import clip
from assistant.toolkit import Text, tool
from assistant.toolkit.results import exposure_to
from task_tools.targets import AnyTasks

_HISTORY = 20  # changes to one task
_REQUESTS = 8
_CHANGES_EACH = 3


@tool(
    f"[{SHOW}] [the] history [of|for] <task_id:known>",
    "[show] <task_id:ids> history",
    "what (happened to|changed (on|in)) <task_id:known>",
    examples=("history of task 7",),
    cues="history|happened",
)
def task_history(tasks: AnyTasks, now: datetime) -> Text:
    """How a task has changed over time."""
    task, *others = tasks
    if others:
        raise UserError("Ask for the history of one task at a time.")
    lines = [f"History of {wording.name(task)}"]
    history = journal.history(task.id, _HISTORY)
    for request, change in history:
        at = datetime.fromtimestamp(request.at, now.tzinfo)
        line = _line(request, change, at)
        lines.append(f"{wording.moment_words(at, now)}, {request.channel}: {line}")
    text = "\n".join(lines)
    exposure = exposure_to(change.before for _, change in history if change.before)
    return Text(text, tasks=[task], exposure=exposure, gist=f"Showed the history of #{task.id}.")


def _line(request: journal.Entry, change: Change, at: datetime) -> str:
    if request.message == journal.CONFLICT:
        return _not_kept(change, at)
    return wording.change_line(change, at)


def _not_kept(change: Change, now: datetime) -> str:
    """The version that lost when two devices had changed the same thing."""
    lost = change.before or change.task
    line = f"not kept: {wording.task_line(lost, now)}"
    if lost.status != change.task.status:
        line += f", {lost.status.replace('pending', 'open')}"
    if lost.description != change.task.description:
        line += f', with the notes "{lost.description}"'
    return line


@tool(
    "(what|whats|what has) changed [lately|recently]",
    "what (did (you|i) just (do|change)|did you (do|change)|just happened)",
    f"[{SHOW}] [my|the] (history|(recent|latest) (changes|activity))",
    examples=("what changed?",),
)
def recent_changes(now: datetime) -> Text:
    requests = journal.recent(_REQUESTS, _CHANGES_EACH)
    if not requests:
        return Text("Nothing has changed yet.")
    lines = ["The latest changes"]
    for request, changes, total in requests:
        at = datetime.fromtimestamp(request.at, now.tzinfo)
        heading = f"{wording.moment_words(at, now)}, {request.channel}"
        if request.message:
            heading += f': "{clip(request.message, 60)}"'
        if request.state == "undone":
            heading += " (undone)"
        lines += ["", heading, *(_line(request, change, at) for change in changes)]
        if total > len(changes):
            lines.append(f"and {total - len(changes):,} more")
    # A model is told only this, since some of the words may have been other people's.
    told = "Showed the latest changes."
    return Text("\n".join(lines), digest=told, gist=told)
