"""Task Agent: a to-do list that you talk to. This is the entry point, the REPL and the loop."""

import sys
from collections.abc import Sequence

from msgspec.structs import replace

import tools
from assistant.calls import Call, Caller, Origin
from assistant.conversation import accounting, questions
from assistant.conversation.memory import Memory, remembering
from assistant.errors import ModelError
from assistant.llm.history import History, call_of, exchanges_in, messages_in
from assistant.toolkit import Listener, Prose, Reply, Request, Text
from config import settings
from frontends import commands, render
from frontends.command_line import CommandLine
from frontends.terminal.screen import BANNER, Terminal
from task_tools import guidance, shortcuts

MAX_ROUNDS = 10


def respond(request: Request, listener: Listener | None = None) -> Reply:
    """Handle one request from any front end."""
    reply = Reply(listener)
    with accounting.accounted_for(request, reply):
        request = accounting.admitted(request)
        with remembering(request, reply) as memory:
            choose(request, memory, reply)
    return reply


def choose(request: Request, memory: Memory, reply: Reply) -> None:
    """A message is an answer, or plain to the rules, or else for the model."""
    origin = Origin(message=request.message, at=request.now, pointers=memory.focus.pointers)
    if settled := questions.settle(request, memory.question, reply):
        run_locally(settled, request, memory, reply)
        asker = settled[0].origin
        if asker.by is Caller.MODEL and settings().has_model and not reply.question:
            ask_model(asker, request, memory, reply)  # it may have more to do
    elif reply.answered:
        reply.via = "local"
        accounting.declined(reply.answered, reply)
    elif calls := shortcuts.calls_for(request, tools.understand):
        run_locally(_made(calls, origin), request, memory, reply)
    elif not settings().has_model:
        by_rules(origin, request, memory, reply)
    elif settings().fast_path and (calls := shortcuts.certain(request, memory, tools.understand)):
        run_locally(_made(calls, origin), request, memory, reply)
    else:
        ask_model(replace(origin, by=Caller.MODEL), request, memory, reply)


def by_rules(origin: Origin, request: Request, memory: Memory, reply: Reply) -> None:
    """With no model to ask, the rules' best reading is taken."""
    if reading := tools.understand(request.message, request.now):
        run_locally(_made(reading.calls, origin), request, memory, reply)
        return
    reply.via = "none"
    for part in guidance.not_understood(origin, request):
        reply.say(part)
    questions.ask_again(memory.question, reply)


def run_locally(calls: Sequence[Call], request: Request, memory: Memory, reply: Reply) -> None:
    reply.via, done = "local", len(reply.steps)
    tools.run(calls, request, memory.focus, reply)
    memory.exchange.add_steps(reply.steps[done:], request.now)


def ask_model(origin: Origin, request: Request, memory: Memory, reply: Reply) -> None:
    """If no model answers, the rules take over, unless their part is done already."""
    try:
        agent_loop(origin, request, memory, reply)
    except ModelError as error:
        reading = tools.understand(request.message, request.now)
        if accounting.is_begun(reply, changing=bool(reading and reading.changes)):
            reply.say(Text(f"{error} Only what is shown above was done.", ok=False))
        else:
            reply.say(Text(str(error)))
            by_rules(replace(origin, by=Caller.USER), request, memory, reply)


def agent_loop(origin: Origin, request: Request, memory: Memory, reply: Reply) -> None:
    """Ask the model, run its calls and feed the results back, until it has no more to do."""
    from assistant.llm import client, prompt  # the SDK is slow to import; most turns never need it

    reply.via, exchange = "model", memory.exchange
    for _ in range(MAX_ROUNDS):
        usable = tools.offered_on(request.options.channel)
        asked = prompt.compose(memory.thread, usable, memory.focus.loaded, origin.message)
        origin = replace(origin, exposure=max(origin.exposure, asked.exposure))
        completion = client.complete(asked, reply)
        if completion.text:
            reply.say(Prose(completion.text))
        exchange.add_completion(completion.text, completion.calls, origin.exposure)
        if not completion.calls:
            accounting.finished(completion.cut_off, reply)
            return
        done = len(reply.steps)
        tools.run([call_of(c, origin) for c in completion.calls], request, memory.focus, reply)
        exchange.add_results(reply.steps[done:], request.now)
        if reply.question:  # the user has to answer first
            return
    reply.say(Text(f"Stopped after {MAX_ROUNDS} rounds. Only what is shown was done.", ok=False))


def _made(calls: Sequence[Call], origin: Origin) -> list[Call]:
    """Calls as the user's own, unless a front end has said whose they are."""
    return [call if call.origin != Origin() else replace(call, origin=origin) for call in calls]


def run_agent(user_message: str, conversation_history: History) -> str:
    """One turn for a script: gives the reply, and adds the turn to the history."""
    request, reply = Request(message=user_message), Reply()
    with accounting.accounted_for(request, reply):
        request = accounting.admitted(request)
        with remembering(request, reply, exchanges_in(conversation_history)) as memory:
            choose(request, memory, reply)
        preamble = [message for message in conversation_history if message["role"] == "system"]
        conversation_history[:] = preamble + messages_in(memory.thread)
    return render.plain(reply, request.now)


def chat(command_line: CommandLine) -> int:
    from frontends.terminal import keyboard, sending

    terminal = Terminal(respond, command_line)
    if not command_line.json:
        terminal.notice(BANNER)
    commands.welcome(terminal)
    with sending.beside_chat(terminal):
        for message in keyboard.messages(terminal):
            terminal.converse(message)
    if not command_line.json:
        terminal.notice("Goodbye!")
    return 0


def main() -> int:
    return commands.main(sys.argv[1:], respond, chat)


if __name__ == "__main__":
    sys.exit(main())
