"""The name-to-function registry: the one door through which every call reaches a tool.

`_carry_out` is the whole policy. It repairs a call, resolves its references, asks where the user
must agree, and stops a dry run short, so that tools only do their work.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from functools import partial

from msgspec.structs import replace

import database
import task_tools
from assistant import skills
from assistant.calls import Arguments, Author, Call, Caller, Channel, Origin
from assistant.conversation import memory, showing
from assistant.errors import UserError
from assistant.llm.digest import digest
from assistant.llm.history import ToolCall, call_of
from assistant.policy import changes, checklists, errands, picking, remind_me, repairs, repetition
from assistant.storage.connection import explained, transaction
from assistant.tasks import series
from assistant.text import clip
from assistant.toolkit import (
    TOOLS,
    Ask,
    ByDate,
    Consent,
    Errand,
    Failure,
    Focus,
    Listener,
    Options,
    Question,
    Receipt,
    Reply,
    Report,
    Request,
    Result,
    Text,
    Tool,
    load,
)
from assistant.toolkit.arguments import items_of
from assistant.toolkit.parameters import Target, signature
from assistant.toolkit.reply import Step
from assistant.toolkit.results import exposure_to
from assistant.toolkit.schemas import Schema
from config import redact

Handed = dict[type, object]  # what a tool can ask for, by the type of a parameter


def registry() -> dict[str, Tool]:
    """Every tool by its name."""
    load(task_tools)
    load(skills)
    return TOOLS


def offered_on(channel: Channel) -> list[Tool]:
    """The tools that a model or a client may call there."""
    return [tool for tool in registry().values() if tool.description and tool.works_on(channel)]


def run(calls: Sequence[Call], request: Request, focus: Focus, reply: Reply) -> list[Step]:
    """Run calls in order until one needs an answer. Gives the steps that the reply has gained.

    Changes that the model made unasked don't stop the rest: they gather into one question.
    """
    earlier = len(reply.steps)
    unasked: list[Question] = []
    question: Question | None = None
    postponed: Sequence[Call] = ()  # if the question about unasked changes has to come first
    for place, call in enumerate(calls):
        rest = calls[place + 1 :]
        match _step(call, request, focus, reply):
            case Question() as held if held.changes or held.actions:
                unasked.append(held)
            case Question() as asked:
                question, postponed = replace(asked, then=rest), calls[place:]
                break
            case Report(offer=Question() as offer) if not rest:
                question, postponed = offer, calls[place:]
            case Failure() if _depends_on_it(rest):
                reply.say(Text(f"Not done: {_in_words(rest)}."))
                break
    if unasked:
        question = changes.together(unasked, then=postponed)
    if question:
        _ask(question, request, reply)
    return reply.steps[earlier:]


def _step(call: Call, request: Request, focus: Focus, reply: Reply) -> Result | None:
    """Make a call and show its result, unless that is a question. A model's repeat gives None."""
    if repetition.is_repeat(call, reply.steps):
        reply.record(call, repetition.NOT_AGAIN)
        return None
    reply.listener.calling(call)
    result = _attempt(call, request, focus, reply)
    step = reply.record(call, result)
    if not isinstance(result, Question):
        focus.follow(call, result)
        showing.tell(step, reply)
    return result


def _ask(question: Question, request: Request, reply: Reply) -> None:
    showing.release(reply)
    question = question.cut_to(request.options.page_size)
    as_listed = [series.shown(task, request.now) for task in question.tasks]
    reply.say(replace(question, tasks=as_listed))


def _attempt(call: Call, request: Request, focus: Focus, reply: Reply) -> Result:
    """A call's result. A question or an error is a result too."""
    call = replace(call, pointers=call.pointers or focus.pointers)
    try:
        with explained():
            return _carry_out(call, request, focus, reply)
    except Ask as ask:
        return ask.question
    except UserError as error:
        return Failure(redact(str(error)))
    except OverflowError:
        return Failure("That date is outside the calendar.")


def _carry_out(call: Call, request: Request, focus: Focus, reply: Reply) -> Result:
    tool, call = _tool_for(call, request.options)
    now = call.origin.at or request.now  # "tomorrow" stays the same day across a question
    consent = Consent(call, in_advance=request.options.yes)
    handed: Handed = {
        datetime: now,
        Author: request.author(call.origin),
        Caller: call.origin.by,
        Consent: consent,
        Focus: focus,
        Listener: reply.listener,
        Options: request.options,
    }
    items = _repaired(tool, call, now)

    if errand := _errand(tool, call, items[0], handed):
        if errand.acts and request.options.dry_run:
            return Text(f"Dry run: would {errand.action}.")
        items[0] |= errand.settled
        consent.settle(errand.settled)
        errands.check(errand, tool, call, consent)

    database.follow_zone(request.now)
    takes_later = ByDate in signature(tool.function).handed.values()
    picker = picking.Picker(call, consent, focus, now, takes_later=takes_later)
    handed[ByDate] = picker.by_date
    try:
        with _transaction_for(tool, reply.listener):
            arguments = _resolved(tool.function, items, picker, handed)
            if not (tool.writes or tool.alters):
                return tool.function(**arguments)
            guard = changes.Guard(call, picker, reply.steps, now, request.options.channel)
            guard.admit(tool, arguments, consent)
            result = tool.function(**arguments)
            if isinstance(result, Receipt):
                guard.check(tool, result.changes, consent)  # its question rolls the changes back
                return picker.with_what_stays(result)
            return result
    except UserError as error:  # it may quote the title of a task that was picked
        return Failure(redact(str(error)), exposure_to(picker.seen))


def _transaction_for(tool: Tool, listener: Listener) -> AbstractContextManager[object]:
    if tool.is_one_transaction:
        return transaction(listener.held_up)
    return nullcontext()


def _tool_for(call: Call, options: Options) -> tuple[Tool, Call]:
    """The tool that a call names, if its caller may use it."""
    load(task_tools)
    tool = TOOLS.get(call.tool) or registry().get(call.tool)  # the skills load only if needed
    if tool is None or not _may_use(tool, call):
        raise UserError(f"There is no tool named {clip(call.tool, 64)!r}.")
    if not tool.works_on(options.channel):
        raise UserError("Files and the desktop can be used only from the terminal.")
    if call.garbled:
        raise UserError(call.garbled)
    if tool.forward:
        gateway = tool.forward(call.arguments)
        return TOOLS[gateway.tool], replace(call, tool=gateway.tool, arguments=gateway.arguments)
    return tool, call


def _may_use(tool: Tool, call: Call) -> bool:
    """A tool with no description is only for the user, who may also reach it by saying yes."""
    if tool.description:
        return True
    return call.origin.by is Caller.USER or bool(call.agreed)


def _repaired(tool: Tool, call: Call, now: datetime) -> list[Arguments]:
    """The call's checked arguments and those of each item of its `also`, as the user meant them."""
    items = items_of(tool.function, call.arguments)
    remind_me.ask_for_times(call, items, now)
    items = remind_me.with_reminder(call, items)
    items = checklists.with_list(call, items)
    return repairs.repaired(tool.function, items, call.origin, now)


def _errand(tool: Tool, call: Call, given: Arguments, handed: Handed) -> Errand | None:
    """What the call would do beyond the list."""
    if tool.sends is not None:
        return errands.lookup(tool, given, call.origin)
    if tool.errand:
        wanted = signature(tool.errand)
        arguments = {name: given[name] for name in wanted.given if name in given}
        arguments |= {name: handed[kind] for name, kind in wanted.handed.items()}
        return tool.errand(**arguments)
    return None


def _resolved(
    function: Target, items: list[Arguments], picker: picking.Picker, handed: Handed
) -> dict[str, object]:
    """A tool's arguments: tasks in place of references, and what it asks for by type."""
    declared = signature(function)
    arguments = {name: handed[kind] for name, kind in declared.handed.items()}
    resolved = [picker.resolve(item, declared) for item in items]
    if declared.each:
        return arguments | {declared.each.name: [declared.each.item(**item) for item in resolved]}
    return arguments | resolved[0]


def _depends_on_it(rest: Sequence[Call]) -> bool:
    """Whether what the user asked for after a failed call should not go ahead without it."""
    return any(call.origin.by is Caller.USER and call.tool != "add_task" for call in rest)


def _in_words(calls: Sequence[Call]) -> str:
    return ", ".join(call.tool.replace("_", " ") for call in calls)


# The tutorial's names, for scripts.

TOOL_SCHEMAS: list[Schema]
AVAILABLE_FUNCTIONS: dict[str, Callable[..., Result]]


def execute_tool(tool_call: ToolCall) -> str:
    """Run a call as a model sends it. The result is JSON text, with an `error` key on failure."""
    request = Request()
    return digest(_for_script(call_of(tool_call, Origin(by=Caller.CLIENT)), request), request.now)


def __getattr__(name: str) -> object:
    # Built on first use, so that the skills add nothing to start-up.
    if name == "TOOL_SCHEMAS":
        return [tool.schema() for tool in offered_on("python")]
    if name == "AVAILABLE_FUNCTIONS":
        return {tool.name: partial(_by_name, tool) for tool in offered_on("python")}
    raise AttributeError(name)


def _by_name(tool: Tool, /, *positional: object, **named: object) -> Result:
    arguments = dict(zip(signature(tool.function).given, positional, strict=False)) | named
    result = _for_script(Call(tool.name, arguments, Origin(by=Caller.CLIENT)), Request())
    if isinstance(result, Failure):
        raise UserError(result.text)
    return result


def _for_script(call: Call, request: Request) -> Result:
    reply = Reply()
    with memory.remembering(request, reply) as remembered:
        (step,) = run([call], request, remembered.focus, reply)
    return step.result
