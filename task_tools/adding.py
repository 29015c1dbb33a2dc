"""Adding tasks."""

from typing import Annotated, Any

from msgspec import Struct

import database
from assistant import clock
from assistant.language.new_task import read_new_task
from assistant.language.schedule import NOTHING, scheduled
from assistant.language.slots import A_TASK, MY_TASKS
from assistant.tasks.task import Priority, Task
from assistant.text import one_line, unquote
from assistant.toolkit import Context, Receipt, Unsure, current_turn, tool
from task_tools.details import DueWords, Remind, detailed, own_words, receipt
from task_tools.picking import Reference

DETAIL_CUES = (
    r"[#@+]\w|project|tag|label|deadline|hid|wait|estimat|takes?\b|sub-?task|under\b|block|"
    r"depend|after\b|note|before\b|reminder|snooze"
)
_ONTO = "(to|on|onto|in|into)"
_CREATE = "(add|create|make|set|set up|setup|put in|schedule|new|i need|i want|id like|give me)"
_QUESTIONS = frozenset("what whats when where who why how which again".split())


class Another(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    due_date: str | None = None
    priority: Priority | None = None


def new(text: str, context: Context) -> Any:
    """What follows a lead-in that plainly asks for a task."""
    draft = read_new_task(text, context.now)
    if draft is None or text.split()[0].lower().replace("'", "") in _QUESTIONS:
        return None
    if "title" not in draft.arguments:  # "ping me in 5 minutes"
        untitled = draft.arguments | {"title": "Reminder"}
        return Unsure(untitled) if "due_date" in untitled else None
    return draft.arguments if draft.sure else Unsure(draft.arguments)


def loose(text: str, context: Context) -> Any:
    """What follows a bare "add", which people also say of songs, contacts and numbers."""
    words = text.lower().split()
    if unquote(text) == text and not text.startswith(('"', "“")):
        places = [at for at, word in enumerate(words) if word in ("to", "into", "onto", "on", "in")]
        elsewhere = any(words[at + 1 : at + 2] in (["my"], ["our"]) for at in places)
        if elsewhere or words[0] in ("this", "these", "that", "it", "up"):
            return None
    found = new(text, context)
    arguments = found.value if isinstance(found, Unsure) else found
    titled = arguments and any(map(str.isalpha, arguments["title"].replace(" and ", "")))
    return found if titled else None


@tool(
    f"{_CREATE} [me] [a|an|another] [new] {A_TASK} [for me] [called|named|titled] <new>",
    f"(add|put|include|place|write|insert|throw|jot down|note) <new> {_ONTO} {MY_TASKS} [for me]",
    f"(add|put) {_ONTO} {MY_TASKS} <new>",
    f"{_ONTO} {MY_TASKS} [please] (add|put) <new>",
    "add <new> as a (task|todo|reminder)",
    "add <new:loose>",
    "(todo|remind me|ping me|nudge me|remember to|note to self) <new>",
    "(dont let me forget|dont forget to|i (need|want) to be reminded|be reminded) <new>",
    "add [a] (subtask|step) (to|under|for) <parent:known> <new>",
    examples=(
        "add a task to buy groceries tomorrow",
        "remind me to call Sam on Friday at 5pm",
        "add pay rent monthly on the 1st #home p1",
    ),
    readers={"new": new, "loose": loose},
    core=True,
    cues=DETAIL_CUES,
    writes=True,
)
def add_task(
    title: str,
    description: str = "",
    due_date: DueWords = None,
    priority: Priority = "medium",
    also: Annotated[list[Another] | None, "more tasks"] = None,
    *,
    project: str | None = None,
    tags: list[str] | None = None,
    deadline: str | None = None,
    hidden_until: str | None = None,
    estimate: str | None = None,
    parent: Reference | None = None,
    blocked_by: Reference | None = None,
    remind: Remind = None,
) -> Receipt:
    """Add a task or reminder."""
    first = _task(Another(title, due_date, priority), description)
    first = detailed(
        first, project, tags or (), deadline, hidden_until, estimate, parent, blocked_by, remind
    )
    tasks = [first, *map(_task, also or ())]
    turn = current_turn()
    if turn.by_model:  # models repeat themselves, not always to the letter
        added = {_identity(change.task) for change in turn.changes if not change.before}
        tasks = list({_identity(t): t for t in tasks[::-1] if _identity(t) not in added}.values())
        tasks.reverse()
    return receipt(database.save(tasks))


def _task(wanted: Another, description: str = "") -> Task:
    now = current_turn().now
    task = Task(
        title=one_line(wanted.title),
        description=description.strip(),
        priority=wanted.priority or "medium",
        created_at=clock.utc(now),
    )
    dated = wanted.due_date and wanted.due_date.lower() not in ("null", *NOTHING)
    return scheduled(task, own_words(wanted.due_date), now) if wanted.due_date and dated else task


def _identity(task: Task) -> tuple[object, ...]:
    return task.title.casefold(), task.due_date, task.due_time
