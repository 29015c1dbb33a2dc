"""What to do next."""

from datetime import datetime
from typing import Annotated

from assistant.language import slots
from assistant.language.schedule import minutes_in
from assistant.language.selections import view_of
from assistant.storage import shortlist
from assistant.tasks import ranking
from assistant.tasks.task import Task
from assistant.tasks.view import View
from assistant.toolkit import Caller, Context, Table, tool

PICKS = 5
CANDIDATES = 10  # for a model that is asked for its judgment


def scope(text: str, context: Context) -> dict[str, str] | None:
    found = slots.view(text, context)
    return found if found and found.keys() <= {"project", "tags"} else None


@tool(
    "what should i do [next] [<scope>]",
    "[whats|show] next [<scope>]",
    "(prioritise|prioritize|rank) [[my] (tasks|list|todo list|to do list|day)]",
    "i have <time:duration>",
    "(anything|something) quick -> time=15 minutes",
    examples=("what should I do next?", "I have 20 minutes"),
    readers={"scope": scope},
    cues=r"next\b(?! (week|month|\w+day))|first\b|start with|prioriti[sz]e|priorities|focus|rank"
    r"|most (urgent|important)|should i (do|work)|i have \w+ (min|hour)",
)
def prioritize_tasks(
    caller: Caller,
    now: datetime,
    time: Annotated[str | None, "minutes free, only if said"] = None,
    project: str | None = None,
    tags: list[str] | None = None,
) -> Table:
    """Rank which task to do next."""
    view = view_of(now, project=project, tags=tags or ())
    limit = CANDIDATES if caller is Caller.MODEL else PICKS
    minutes = minutes_in(time) if time else None
    picks = ranked(view, now, limit, minutes)
    notes = []
    if time and not picks:
        picks = ranked(view, now, limit, minutes=0)
        notes.append('No estimate fits, so these have none. Give one with "3 takes 20 minutes".')
    reasons = {task.id: reason for task, reason in picks}
    tasks = [task for task, _ in picks]
    return Table("tasks to do next", tasks, len(tasks), reasons, notes=notes if tasks else [])


def ranked(
    view: View, now: datetime, limit: int, minutes: int | None = None
) -> list[tuple[Task, str]]:
    best = shortlist.best(view, now, limit, minutes)
    return [(task, ranking.reason(task, unblocks, now.date())) for task, unblocks in best]
