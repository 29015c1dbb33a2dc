"""What to do next."""

from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated

from msgspec.structs import replace

from assistant.calls import Arguments
from assistant.errors import UserError
from assistant.language import slots
from assistant.language.dates.words import CARDINALS
from assistant.language.schedule import minutes_in
from assistant.language.selections import view_of
from assistant.storage import shortlist, state
from assistant.tasks import ranking
from assistant.tasks.task import Task
from assistant.tasks.view import View
from assistant.toolkit import UNLISTED, Caller, Context, Table, tool

if TYPE_CHECKING:
    from task_tools.plans.carrying import Carried

PICKS = 5
CANDIDATES = 10  # for a model that is asked for its judgment
_MOST_PICKS = 50
_NO_ESTIMATES = 'These have no estimate, so they may fit. Give one with "{} takes 20 minutes".'


def how_many(text: str, context: Context) -> Arguments | None:
    word = text.lower().rstrip(".?!")
    number = CARDINALS.get(word, 0)
    if word.isdecimal():
        number = int(word[:9])
    if not 0 < number <= _MOST_PICKS:
        return None
    return {"limit": number}


def scope(text: str, context: Context) -> dict[str, str] | None:
    found = slots.view(text, context)
    if found and found.keys() <= {"project", "tags"}:
        return found
    return None


@tool(
    "what should i do [next] [<scope>]",
    "[whats|show] next [<scope>]",
    "(prioritise|prioritize|rank) [[my] (tasks|list|todo list|to do list|day)]",
    "[show [me]|what are] [my|the] (top|next) <limit:how_many> [tasks|things|priorities]",
    "i have <time:duration>",
    "(anything|something) quick -> time=15 minutes",
    examples=("what should I do next?", "I have 20 minutes"),
    readers={"scope": scope, "how_many": how_many},
    cues=r"next\b(?! (week|month|\w+day))|first\b|start with|prioriti[sz]e|priorities|focus|rank"
    r"|most (urgent|important)|should i (do|work)|i have \w+ (min|hour)",
)
def prioritize_tasks(
    caller: Caller,
    now: datetime,
    time: Annotated[str | None, "minutes free, only if said"] = None,
    project: str | None = None,
    tags: list[str] | None = None,
    limit: Annotated[int, UNLISTED] = PICKS,
) -> Table:
    """Rank which task to do next."""
    from task_tools.screens import pages

    view = view_of(now, project=project, tags=tags or ())
    if caller is Caller.MODEL:
        limit = CANDIDATES
    minutes = None
    if time:
        minutes = minutes_in(time)
    picks, notes = _by_the_plan(view, now, limit, minutes)
    if not picks:
        picks = ranked(view, now, limit, minutes)
    if time and not picks:
        picks = ranked(view, now, limit, minutes=0)
        if picks:
            notes.append(_NO_ESTIMATES.format(picks[0][0].id))
        else:
            notes.append("Nothing that can start now is that short.")
    reasons = {task.id: reason for task, reason in picks}
    tasks = [task for task, _ in picks]
    table = Table("tasks to do next", tasks, len(tasks), reasons, notes=notes)
    if view == View() and (lists := pages.checklists()):
        return replace(table, sections=[lists])
    return table


def _by_the_plan(
    view: View, now: datetime, limit: int, minutes: int | None
) -> tuple[list[tuple[Task, str]], list[str]]:
    """What the plan has next, if there is one, and what the user should know of it."""
    if not _has_planned():
        return [], []
    from task_tools.plans import carrying

    try:
        return carrying.next_up(view, now, limit, minutes)
    except UserError as error:  # the ranking still answers
        return [], [f"No plan: {error}"]


def plan_of(day: date, now: datetime, most: int | None = None) -> "Carried | None":
    if not _has_planned():
        return None
    from task_tools.plans import carrying

    return carrying.on(day, now, most)


def times_of(task: Task, now: datetime) -> str:
    """When the plan has a task, if there is a plan and it does."""
    if task.status != "pending" or not _has_planned():
        return ""
    from task_tools.plans import carrying

    return carrying.times_of(task, now)


def _has_planned() -> bool:
    """Whether a plan was ever asked for. Nobody else waits for the planner to load."""
    return state.has("plan")


def ranked(
    view: View, now: datetime, limit: int, minutes: int | None = None
) -> list[tuple[Task, str]]:
    best = shortlist.best(view, now, limit, minutes)
    return [(task, ranking.reason(task, unblocks, now.date())) for task, unblocks in best]
