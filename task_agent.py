"""Task Agent: a to-do list that you talk to. This is the entry point, the REPL and the loop."""

import gc
import sys
from collections.abc import Sequence

if __name__ == "__main__":  # or a tenth of start-up goes on looking for garbage in the imports
    gc.disable()

from msgspec.structs import replace

import tools
from assistant.calls import Call, Caller, Guess, Origin
from assistant.conversation import accounting, questions, showing
from assistant.conversation.memory import Memory, remembering
from assistant.errors import ModelError
from assistant.llm.history import History, call_of, exchanges_in, messages_in
from assistant.toolkit import Listener, Reply, Request, Text
from config import settings
from frontends import commands, render
from frontends.command_line import CommandLine
from frontends.terminal.screen import BANNER, Terminal
from task_tools import guidance, shortcuts, understanding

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
        go_on(settled, request, memory, reply)
    elif reply.answered:
        reply.via = "local"
        accounting.declined(reply.answered, reply)
    elif calls := shortcuts.calls_for(request, memory):
        run_locally(_from(origin, calls), request, memory, reply)
    elif not settings().has_model:
        by_rules(origin, request, memory, reply)
    elif calls := _plain_to_the_rules(request, memory):
        run_locally(_from(origin, calls), request, memory, reply)
    else:
        if not request.about:  # or "do that" is about a reminder that has come between
            origin = memory.with_last_turn(origin)
        ask_model(replace(origin, by=Caller.MODEL), request, memory, reply)


def by_rules(origin: Origin, request: Request, memory: Memory, reply: Reply) -> None:
    """With no model to pass a doubt on to, the user is asked about the best guess."""
    if calls := understanding.calls_for(request, memory, has_model=False):
        run_locally(_from(origin, calls), request, memory, reply)
        if calls[0].guess is Guess.OFFER:
            reply.via = "none"  # so that a script knows that its message did nothing
        return
    reply.via = "none"
    reply.say(guidance.not_understood(request.message))
    questions.ask_again(memory.question, reply)


def run_locally(calls: Sequence[Call], request: Request, memory: Memory, reply: Reply) -> None:
    """Run calls that no model is waiting for."""
    reply.via = "local"
    steps = tools.run(calls, request, memory.focus, reply)
    memory.exchange.add_steps(steps, request.now)  # so that a model knows of them later


def go_on(settled: Sequence[Call], request: Request, memory: Memory, reply: Reply) -> None:
    """Run what an answer lets through. A model then goes on as if it had not been stopped."""
    asker = settled[0].origin
    if asker.by is not Caller.MODEL:
        run_locally(settled, request, memory, reply)
    elif settings().has_model and memory.resume(settled[0]):
        ask_model(asker, request, memory, reply, settled)
    else:
        run_locally(settled, request, memory, reply)
        accounting.not_resumed(reply)


def ask_model(
    origin: Origin, request: Request, memory: Memory, reply: Reply, agreed: Sequence[Call] = ()
) -> None:
    """If no model answers, the rules take over, unless their part is done already."""
    reply.via = "model"
    try:
        with showing.released_after(reply):
            agent_loop(origin, request, memory, reply, agreed)
    except ModelError as error:
        reading = understanding.read(request.message, request.now, memory)
        if accounting.is_begun(reply, changing=bool(reading and reading.changes)):
            reply.say(Text(f"{error} Only what is shown above was done.", ok=False))
        else:
            reply.say(Text(str(error)))
            by_rules(replace(origin, by=Caller.USER), request, memory, reply)


def agent_loop(
    origin: Origin, request: Request, memory: Memory, reply: Reply, agreed: Sequence[Call]
) -> None:
    """Ask the model, run its calls and feed the results back, until it has no more to do."""
    from assistant.llm import background, client, prompt  # most turns never need the slow SDK

    exchange, channel = memory.exchange, request.options.channel
    known = background.gather(memory.thread[:-1], request.now)
    run_for_model(agreed, request, memory, reply)
    for _ in range(MAX_ROUNDS):
        if reply.question:  # the user has to answer first
            return
        offered = prompt.offered(tools.offered_on(channel), memory.focus.loaded, origin.message)
        # Until something is done, the rules can stand in for a model that is rate limited.
        patient = bool(reply.steps) or not understanding.is_clear(request, memory)
        asked = prompt.Prompt(known, exchange.messages, offered)
        completion = client.complete(asked, reply, patient=patient)
        # Its calls are judged by how much of other people's text it has read so far.
        origin = replace(origin, exposure=max(origin.exposure, known.exposure, exchange.exposure))
        exchange.add_completion(completion, origin.exposure)
        if not completion.calls:
            accounting.finished(completion, reply)
            return
        accounting.on_the_way(completion, reply)
        run_for_model([call_of(call, origin) for call in completion.calls], request, memory, reply)
    accounting.stopped(MAX_ROUNDS, reply)


def run_for_model(calls: Sequence[Call], request: Request, memory: Memory, reply: Reply) -> None:
    """Run a model's calls, and put their results where its next round finds them."""
    steps = tools.run(calls, request, memory.focus, reply)
    memory.exchange.add_results(steps, request.now)


def _plain_to_the_rules(request: Request, memory: Memory) -> Sequence[Call]:
    """What the rules are sure of, which spares a request to the model."""
    if not settings().fast_path:
        return ()
    return understanding.calls_for(request, memory, has_model=True)


def _from(origin: Origin, calls: Sequence[Call]) -> list[Call]:
    """Calls as the user's own, unless a front end has said whose they are."""
    return [replace(call, origin=origin) if call.origin == Origin() else call for call in calls]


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
    """The REPL. Reminders and sync go on beside it."""
    from frontends.terminal import keyboard, sending

    terminal = Terminal(respond, command_line)
    if not command_line.json:
        terminal.notice(BANNER)
    commands.glance(terminal)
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
