"""The name-to-function registry: the one door through which every front end calls a tool."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import msgspec

import database
import task_tools
from assistant import skills
from assistant.errors import UserError
from assistant.language.interpreter import Reading, interpret
from assistant.llm.digest import digest
from assistant.storage.connection import explained, transaction
from assistant.tasks.wording import day_words
from assistant.text import clip, plural
from assistant.toolkit import (
    TOOLS,
    Ask,
    Call,
    Context,
    Failure,
    Question,
    Receipt,
    Result,
    Table,
    Text,
    Tool,
    Turn,
    current_turn,
    load,
)
from config import redact
from task_tools.picking import has_project, knows

MAX_CHANGED = 10  # more than this in one request, and the user is asked first
MAX_DELETED = 3
_VERBS = {"deleted": "Delete", "completed": "Complete", "pending": "Reopen"}

TOOL_SCHEMAS: list[dict[str, Any]]
AVAILABLE_FUNCTIONS: dict[str, Callable[..., Result]]


def __getattr__(name: str) -> Any:
    # Built on first use, so that the skills add nothing to start-up.
    if name == "TOOL_SCHEMAS":
        return [tool.schema() for tool in registry().values() if tool.description]
    if name == "AVAILABLE_FUNCTIONS":
        return {tool.name: tool.function for tool in registry().values() if tool.description}
    raise AttributeError(name)


def registry() -> dict[str, Tool]:
    """Every tool by its name."""
    load(task_tools)
    load(skills)
    return TOOLS


def understand(message: str) -> Reading | None:
    """The calls that a message asks for, by the tools' own sentences. Skills are tried last."""
    context = Context(current_turn().now, knows, has_project)
    reading = interpret(message, load(task_tools), context)
    if reading and (reading.sure or reading.changes):
        return reading
    return interpret(message, load(skills), context) or reading


def execute_tool(tool_call: Any) -> str:
    """Run a call as a model sends it. The result is JSON text, with an `error` key on failure."""
    with current_turn().running() as turn:
        name, arguments = tool_call.function.name, tool_call.function.arguments
        try:
            call = Call(name, _decoded(arguments))
        except UserError as error:
            return digest(_record(turn, Call(name), Failure(str(error))), turn.now)
        if _is_repeat(call, turn):
            return digest(
                Text("Not run again: it ran once in this turn. Answer the user."), turn.now
            )
        return digest(run(call), turn.now)


def run(call: Call) -> Result:
    """Check a call, run it, and add its result to the current turn. An error is a result too."""
    with current_turn().running() as turn:
        turn.listener.calling(call, turn.by_model)
        turn.confirmed = call.agreed is not None
        try:
            with explained():
                result = _run(call, turn)
        except Ask as ask:
            agreed = None if ask.name else frozenset(task.id for task in ask.tasks)
            again = Call(call.tool, call.arguments | ask.pinned, agreed)
            text, tasks = ask.text, ask.tasks[: turn.page_size]
            if ask.name and turn.suspect:  # choosing a task is also a yes, so say to what
                text = f"The model wants to {call.tool.replace('_', ' a ')}. {text}"
            result = Question(
                text, again, tasks, ask.name, about=turn.message, by_model=turn.by_model
            )
        except UserError as error:
            result = Failure(redact(str(error)))
        except OverflowError:
            result = Failure("That date is outside the calendar.")
        return _record(turn, call, result)


def _run(call: Call, turn: Turn) -> Result:
    load(task_tools)
    tool = TOOLS.get(call.tool) or registry().get(call.tool)
    if tool is None:
        raise UserError(f"There is no tool named {clip(call.tool, 64)!r}.")
    if not tool.works_on(turn.channel):
        raise UserError("Files and the desktop can be used only from the terminal.")
    if turn.by_model and any(name.startswith("_") for name in call.arguments):
        raise UserError('Arguments that start with "_" are not for the model.')
    arguments = tool.check(call.arguments)
    if tool.sends and turn.suspect:
        from assistant.skills.files.access import guard_sending

        guard_sending(f"look up {clip(str(arguments), 200)}", arguments.values())
    database.follow_zone(turn.now)
    with transaction() if tool.writes else nullcontext():
        result = tool.function(**arguments)
        if isinstance(result, Receipt) and not tool.asks_itself and not turn.yes:
            _guard(result, call, turn)
    return result


def _guard(receipt: Receipt, call: Call, turn: Turn) -> None:
    """Roll back and ask when a call alters many tasks, or may have been planted.

    It looks at what the tool wrote, so no tool can forget to ask. A yes covers the tasks that the
    question was about and no others.
    """
    altered = [change.before for change in receipt.changes if change.before]
    if {task.id for task in altered} <= (call.agreed or frozenset()):
        return
    so_far = {c.task.id: c.task.status for c in (*turn.changes, *receipt.changes) if c.before}
    deleting = any(change.task.status == "deleted" for change in receipt.changes)
    deleted = sum(status == "deleted" for status in so_far.values()) if deleting else 0
    if turn.suspect or len(so_far) > MAX_CHANGED or deleted > MAX_DELETED:
        why = " The model asks for it after reading other people's text." if turn.suspect else ""
        raise Ask(f"{_proposal(receipt, turn)}?{why}", altered)


def _proposal(receipt: Receipt, turn: Turn) -> str:
    """What a rolled-back receipt would have done: "Move 12 tasks to Mon 11 Jan"."""
    pairs = [(change.before, change.task) for change in receipt.changes if change.before]
    tasks, (before, after) = plural(len(pairs), "task"), pairs[0]
    if after.status != before.status:
        return f"{_VERBS[after.status]} {tasks}"
    day = after.due_date
    if day and day != before.due_date and all(task.due_date == day for _, task in pairs):
        return f"Move {tasks} to {day_words(day, turn.now.date())}"
    return f"Change {tasks}"


def _record(turn: Turn, call: Call, result: Result) -> Result:
    """Show the result, and remember what "it", "the second one" and "more" now mean."""
    turn.calls.append((call, result))
    memory = turn.memory
    match result:
        case Receipt(changes=[_, *_]):
            present = [change.after for change in result.changes[: turn.page_size] if change.after]
            leading = [task for task in present if task.status == "pending"] or present
            ids = {task.id for task in leading}
            memory.it = [task.id for task in leading if task.parent_id not in ids]
        case Failure() if call.tool == "add_task":
            memory.it = []
        case Table() | Text(tasks=[_, *_]):
            memory.it = [task.id for task in result.tasks]
            if isinstance(result, Table) or len(result.tasks) > 1:
                memory.listed = memory.it
                memory.more = result.more if isinstance(result, Table) else None
    turn.say(result)
    return result


def _is_repeat(call: Call, turn: Turn) -> bool:
    """Whether the turn has had this call already. A list may be shown again after a change."""
    repeat = listing = False
    for made, result in turn.calls:
        if not isinstance(result, Failure) and _gist(made) == _gist(call):
            reading_on = isinstance(result, Text) and result.outside  # as in a long file
            repeat, listing = not reading_on, isinstance(result, Table)
        elif repeat and listing and isinstance(result, Receipt):
            repeat = False
    return repeat


def _gist(call: Call) -> tuple[str, dict[str, str]]:
    """A call without the ways in which a model varies the spelling of the same thing."""
    given = {name: value for name, value in call.arguments.items() if value}
    return call.tool, {name: str(value).strip("[]'").lower() for name, value in given.items()}


def _decoded(arguments: Any) -> dict[str, Any]:
    if isinstance(arguments, str):
        try:
            arguments = msgspec.json.decode(arguments.strip() or "{}")
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise UserError("The arguments were cut off or are not valid JSON.") from None
    if not isinstance(arguments, dict | None):
        raise UserError("The arguments must be a JSON object.")
    return arguments or {}
