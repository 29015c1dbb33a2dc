"""Changing the details of tasks."""

from typing import Annotated, Any

from msgspec.structs import replace

import database
from assistant.errors import UserError
from assistant.language import slots
from assistant.language.dates import read_when
from assistant.language.schedule import NOTHING, moved, stopped
from assistant.tasks.task import Priority, Task
from assistant.text import one_line, unquote
from assistant.toolkit import Context, Receipt, Unsure, current_turn, tool
from task_tools.adding import DETAIL_CUES
from task_tools.details import DueWords, Remind, detailed, own_words, receipt
from task_tools.picking import Reference, TaskId, pick, pick_open

_MOVE = "(move|reschedule|push|postpone|defer|shift|delay|bump|put off)"
_SET = "(set|change|update|make)"
_CLEAR = "(clear|remove|delete|drop)"
_OF = "(of|for|on|from)"
_IT = "<task_id:task>"
_KNOWN = "<task_id:known>"
_FILE = f"(move|put|add|file) {_KNOWN} (to|in|into|under)"
_AFTER = "(blocked by|waiting (for|on)|depends on|depend on)"


def target(text: str, context: Context) -> Any:
    """Where a task is moved to. A lone number is most likely an hour."""
    hour = len(text) <= 2 and text.isdecimal() and slots.when(f"at {text}", context)
    return Unsure(hour) if isinstance(hour, str) else slots.when(text, context)


def later(text: str, context: Context) -> str | None:
    """ "2 days", as a shift of the task's own date."""
    length = slots.duration(text, context)
    return length and f"+{length}"


def snooze(text: str, context: Context) -> Any:
    length = slots.duration(text, context)
    return f"in {length}" if length else slots.when(text, context)


def early(text: str, context: Context) -> str | None:
    length = slots.duration(text.replace("the ", "a "), context)
    return length and f"{length} before"


def repeating(text: str, context: Context) -> Any:
    words = slots.when(text, context)
    repeats = isinstance(words, str) and read_when(words, context.now).repeat
    return words if repeats else None


def changes(text: str, context: Context) -> dict[str, Any] | None:
    """Marks as Taskwarrior's `modify` takes them, where "-tag" takes a tag off."""
    words = text.split()
    removed = [word for word in words if word[0] == "-" and word[1:2].isalpha()]
    kept = " ".join(word for word in words if word not in removed)
    arguments = slots.marks(kept, context) if kept else {}
    if arguments is None:
        return None
    if removed:
        arguments["tags"] = [*arguments.get("tags", ()), *removed]
    if "description" in arguments:
        arguments["note"] = arguments.pop("description")
    return arguments


def labels(text: str, context: Context) -> list[str] | None:
    tags = [word for word in text.rstrip(".").replace(",", " ").split() if word != "and"]
    return tags if len(tags) == 1 or "," in text or " and " in text or text[0] in "@+" else None


def label(text: str, context: Context) -> str | None:
    return None if " " in text or text[0] not in "#" or text[1:].isdigit() else text.rstrip(".")


def unwanted(text: str, context: Context) -> list[str] | None:
    tags = labels(text, context)
    return tags and [f"-{tag}" for tag in tags]


def verbatim(text: str, context: Context) -> str:
    return unquote(text)


_READERS = (target, later, snooze, early, repeating, changes, labels, label, unwanted, verbatim)


@tool(
    f"{_MOVE} {_IT} [back|out|forward] (to|until|till|for) <due_date:target>",
    f"(change|set|update|schedule) {_KNOWN} (to|for) <due_date:when>",
    f"{_SET} [the] [due] (date|time) {_OF} {_IT} to <due_date:when>",
    f"(make|set) {_KNOWN} due <due_date:when>",
    f"{_KNOWN} is [now] due <due_date:when>",
    f"(push|postpone|defer|delay) {_IT} [back] [by|for] <due_date:later>",
    f"(postpone|defer) {_KNOWN} -> due_date=+1 day",
    f"make {_KNOWN} [an] all day [task] -> due_date=all day",
    f"{_CLEAR} [the] [due] date {_OF} {_IT} -> due_date=none",
    f"(rename|retitle) {_IT} (to|as) <title:verbatim>",
    f"{_SET} [the] (title|name) {_OF} {_IT} to <title:verbatim>",
    f"(make|mark|set|flag|change) {_KNOWN} [as|to] <priority>",
    f"{_SET} [the] priority {_OF} {_IT} (to|as) <priority>",
    f"{_KNOWN} (is|are) <priority>",
    f"(prioritise|prioritize) {_KNOWN} -> priority=high",
    f"(deprioritise|deprioritize) {_IT} -> priority=low",
    "(add [a] note|append [a note]|note) (to|on|for) <task_id:introducing> <note:verbatim>",
    f"(add [a] note|note) (to|on|for) {_KNOWN} (that|saying) <note:verbatim>",
    "(note|annotate) <task_id:introducing> <note:verbatim>",
    "add [a|the] note <note:verbatim> to <task_id:ids>",
    "<task_id:ids> annotate <note:verbatim>",
    f"{_CLEAR} [the] notes {_OF} {_IT} -> description=none",
    f"{_FILE} ([the] project <project:as_typed>|[the] <project:as_typed> project|<project:label>)",
    f"{_SET} [the] project {_OF} {_IT} to <project:as_typed>",
    f"{_CLEAR} [the] project {_OF} {_IT} -> project=none",
    f"(tag|label) {_KNOWN} [with|as] <tags:labels>",
    f"add [the|a] (tag|tags|label) <tags:labels> to {_IT}",
    f"{_CLEAR} [the] (tag|tags|label) <tags:unwanted> {_OF} {_IT}",
    f"untag {_KNOWN} <tags:unwanted>",
    f"{_SET} [the|a] deadline {_OF} {_IT} (to|as|for) <deadline:when>",
    f"{_KNOWN} (has a deadline [of]|deadline [is]) <deadline:when>",
    f"[the] deadline {_OF} {_KNOWN} is <deadline:when>",
    f"{_CLEAR} [the] deadline {_OF} {_IT} -> deadline=none",
    f"hide {_IT} (until|till) <hidden_until:when>",
    f"unhide {_IT} -> hidden_until=none",
    f"{_KNOWN} (takes|will take|should take) [about] <estimate:duration>",
    f"(estimate|{_SET} [the] estimate {_OF}) {_KNOWN} [at|to|as] <estimate:duration>",
    f"(make {_KNOWN}|{_KNOWN} is) a subtask of <parent:task>",
    f"(put|move) {_KNOWN} under <parent:known>",
    f"[make|mark] {_KNOWN} [is|are|as] {_AFTER} <blocked_by:task>",
    f"<blocked_by:known> blocks {_KNOWN}",
    f"unblock {_KNOWN} -> blocked_by=none",
    f"(make {_KNOWN} [repeat|recur]|repeat {_KNOWN}) <due_date:repeating>",
    f"(stop repeating {_IT}|stop {_KNOWN} [from] (repeating|recurring)) -> repeat=none",
    f"(stop|end) [the] (repeat|series) {_OF} {_IT} -> repeat=none",
    f"remind me (about|of) {_KNOWN} <remind:early> (before|beforehand|earlier|early|ahead)",
    f"[also] remind me <remind:early> (before|beforehand|earlier|early) [{_KNOWN}] -> task_id=it",
    "remind me (about|of) <task_id:ids> <remind:when>",
    "remind me [about it|of it] again <remind:when> -> task_id=it",
    f"(dont remind me (about|of)|no (reminder|reminders) (for|on)) {_KNOWN} -> remind=none",
    f"(turn off|mute|{_CLEAR}) [the] (reminder|reminders) {_OF} <task_id:ids> -> remind=none",
    "no (reminder|reminders) -> task_id=it, remind=none",
    f"snooze [{_KNOWN}] [[for|until|till] <remind:snooze>] -> task_id=it, remind=in 1 hour",
    "(edit|modify|mod|change|update|set) <task_id:ids> <changes>",
    "<task_id:ids> (modify|mod) <changes>",
    examples=(
        "move everything overdue to Monday",
        "make it urgent",
        "rename 3 to Call the bank",
        "add a note to 3: ask about fees",
        "4 is blocked by 3",
        "remind me 30 minutes before",
    ),
    readers={reader.__name__: reader for reader in _READERS},
    core=True,
    cues=rf"{DETAIL_CUES}|repeat|recur|series|snooze",
    writes=True,
)
def edit_task(
    task_id: TaskId,
    title: str | None = None,
    due_date: DueWords = None,
    priority: Priority | None = None,
    *,
    note: Annotated[str | None, "is appended"] = None,
    description: Annotated[str | None, "replaces the notes"] = None,
    repeat: str | None = None,
    project: str | None = None,
    tags: Annotated[list[str] | None, "to add; -tag removes"] = None,
    deadline: str | None = None,
    hidden_until: str | None = None,
    estimate: str | None = None,
    parent: Reference | None = None,
    blocked_by: Reference | None = None,
    remind: Remind = None,
) -> Receipt:
    """Rename, move or reprioritise existing tasks. "none" clears a field."""
    now = current_turn().now
    tasks = pick_open(task_id) if due_date or repeat or remind else pick(task_id)
    if title and len(tasks) > 1:
        raise UserError("Rename one task at a time.")
    edited = []
    for task in tasks:
        task = replace(
            task, title=one_line(title or task.title), priority=priority or task.priority
        )
        task = _noted(task, description, note)
        if due_date:
            task = moved(task, own_words(due_date), now)
        if repeat:
            task = stopped(task) if repeat.lower() in NOTHING else moved(task, repeat, now)
        edited.append(
            detailed(
                task,
                project,
                tags or (),
                deadline,
                hidden_until,
                estimate,
                parent,
                blocked_by,
                remind,
            )
        )
    return receipt(database.save(edited))


def _noted(task: Task, description: str | None, note: str | None) -> Task:
    if description:
        task = replace(task, description="" if description.lower() in NOTHING else description)
    return replace(task, description=f"{task.description}\n{note}".strip()) if note else task
