"""The name-to-function registry: the one door through which every call reaches a tool.

`_carry_out` is the whole policy. It repairs a call, resolves its references, asks where the user
must agree, and stops a dry run short, so that tools only do their work.
"""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from datetime import datetime
from functools import partial
from typing import Any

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
from assistant.toolkit.results import exposure_to
from assistant.toolkit.schemas import Schema
from config import redact


def registry() -> dict[str, Tool]:
    """Every tool by its name."""
    load(task_tools)
    load(skills)
    return TOOLS


def offered_on(channel: Channel) -> list[Tool]:
    """The tools that a model or a client may call there."""
    return [tool for tool in registry().values() if tool.description and tool.works_on(channel)]


def run(calls: Sequence[Call], request: Request, focus: Focus, reply: Reply) -> None:
    """Run calls in order, adding each result to the reply, until one needs an answer.

    Changes that the model made unasked don't stop the rest: they gather into one question.
    """
    held: list[Question] = []
    question = None
    for place, call in enumerate(calls):
        if repetition.is_repeat(call, reply.steps):
            reply.record(call, repetition.NOT_AGAIN)
            continue
        reply.listener.calling(call)
        result = _attempt(call, request, focus, reply)
        step = reply.record(call, result)
        rest = calls[place + 1 :]
        if isinstance(result, Question) and result.changes:
            held.append(result)
        elif isinstance(result, Question):
            question = replace(result, then=rest)
            break
        else:
            focus.follow(call, result)
            showing.tell(step, reply)
        if isinstance(result, Report) and not rest:
            question = result.offer
        if isinstance(result, Failure) and call.tool == "add_task":
            focus.point_at()  # "it" would be the task that was not added
        if isinstance(result, Failure) and _depends_on_it(rest):
            reply.say(Text(f"Not done: {_in_words(rest)}."))
            break
    if held:
        question = changes.together(held, then=calls[place:] if question else ())
    if question:
        showing.release(reply)
        question = question.cut_to(request.options.page_size)
        reply.say(replace(question, tasks=[series.shown(t, request.now) for t in question.tasks]))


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
    handed: dict[type, object] = {
        datetime: now,
        Author: request.author(call.origin),
        Caller: call.origin.by,
        Consent: consent,
        Focus: focus,
        Listener: reply.listener,
        Options: request.options,
    }
    items = items_of(tool.function, call.arguments)
    remind_me.ask_for_times(call, items, now)
    items = checklists.with_list(call, remind_me.with_reminder(call, items))
    items = repairs.repaired(tool.function, items, call.origin, now)

    if errand := _errand(tool, call, items[0], handed):
        if errand.acts and request.options.dry_run:
            return Text(f"Dry run: would {errand.action}.")
        items[0] |= errand.settled
        consent.settle(errand.settled)
        errands.check(errand, call, consent)

    database.follow_zone(request.now)
    picker = picking.Picker(call, consent, now)
    try:
        with transaction(reply.listener.held_up) if tool.is_one_transaction else nullcontext():
            arguments = _resolved(tool.function, items, picker, handed)
            channel = request.options.channel
            guard = changes.Guard(call, picker, reply.steps, now, channel) if tool.writes else None
            result = tool.function(**arguments)
            if guard and isinstance(result, Receipt):
                guard.check(tool, result.changes, consent)
    except UserError as error:  # it may quote the title of a task that was picked
        return Failure(redact(str(error)), exposure_to(picker.seen))
    return result


def _tool_for(call: Call, options: Options) -> tuple[Tool, Call]:
    """The tool that a call names, if its caller may use it."""
    load(task_tools)
    tool = TOOLS.get(call.tool) or registry().get(call.tool)
    # A tool with no description is for the user, but a yes may lead there from any other.
    if tool is None or not (tool.description or call.origin.by is Caller.USER or call.agreed):
        raise UserError(f"There is no tool named {clip(call.tool, 64)!r}.")
    if not tool.works_on(options.channel):
        raise UserError("Files and the desktop can be used only from the terminal.")
    if call.garbled:
        raise UserError(call.garbled)
    if tool.forward:
        gateway = tool.forward(call.arguments)
        return TOOLS[gateway.tool], replace(call, tool=gateway.tool, arguments=gateway.arguments)
    return tool, call


def _errand(tool: Tool, call: Call, given: Arguments, handed: dict[type, object]) -> Errand | None:
    if tool.sends is not None:
        return errands.lookup(tool, given, call.origin)
    if tool.errand:
        wanted = signature(tool.errand)
        arguments = {name: given[name] for name in wanted.given if name in given}
        return tool.errand(**arguments, **{n: handed[kind] for n, kind in wanted.handed.items()})
    return None


def _resolved(
    function: Target, items: list[Arguments], picker: picking.Picker, handed: dict[type, object]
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


def _by_name(tool: Tool, /, *positional: Any, **named: Any) -> Result:
    arguments = dict(zip(signature(tool.function).given, positional, strict=False)) | named
    return _for_script(Call(tool.name, arguments, Origin(by=Caller.CLIENT)), Request())


def _for_script(call: Call, request: Request) -> Result:
    reply = Reply()
    with memory.remembering(request, reply) as remembered:
        run([call], request, remembered.focus, reply)
    return reply.steps[0].result
