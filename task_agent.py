"""Task Agent: a to-do list that you talk to. This is the entry point, the REPL and the loop."""

import sys

import tools
from assistant.errors import ModelError
from assistant.llm.history import History, add_calls
from assistant.toolkit import Text, Turn
from frontends import commands, conversation, render
from frontends.options import Options
from frontends.terminal import BANNER, Terminal

MAX_ROUNDS = 10


def agent_loop(turn: Turn, history: History) -> None:
    """Ask the model, run its calls and feed the results back, until it has no more to do."""
    from assistant.llm import client, prompt  # the SDK is slow to import; most turns never need it

    tools.registry()
    turn.via, turn.by_model = "model", True
    for _ in range(MAX_ROUNDS):
        reply = client.complete(prompt.request(history, turn), turn)
        conversation.relay(turn, reply.text, cut_off=reply.finish == "length" and not reply.calls)
        if not (reply.calls or turn.parts):
            raise ModelError("The model sent an empty reply. Try again.")
        if not reply.calls:
            history.append({"role": "assistant", "content": reply.text.strip() or "OK."})
            return
        results = add_calls(history, reply.calls, reply.text)
        for done, (call, result) in enumerate(zip(reply.calls, results, strict=True), 1):
            result["content"] = tools.execute_tool(call)
            if turn.question:  # the user has to answer first
                conversation.name_undone(turn, [call.function.name for call in reply.calls[done:]])
                return
    turn.say(Text(f"Stopped after {MAX_ROUNDS} rounds. Only what is shown was done.", ok=False))


def take_turn(turn: Turn, history: History) -> None:
    """Handle one message from any channel: by the local rules if they are sure, else the model."""
    with conversation.accounted_for(turn, history):
        conversation.begin(turn, history)
        if not conversation.handled_locally(turn, history):
            try:
                agent_loop(turn, history)
            except ModelError as error:
                conversation.fall_back(turn, history, error)


def run_agent(user_message: str, conversation_history: History) -> str:
    """One turn for a script: gives the reply, and adds the turn to the history."""
    turn = Turn(message=user_message)
    take_turn(turn, conversation_history)
    return render.reply(turn)


def chat(options: Options) -> int:
    from frontends import background, keyboard

    terminal = Terminal(take_turn, options, label="Agent:")
    if not options.json:
        terminal.notice(BANNER)
    commands.welcome(terminal)
    with background.beside_chat(terminal):
        for message in keyboard.messages(terminal):
            terminal.converse(message)
    if not options.json:
        terminal.notice("Goodbye!")
    return 0


def main() -> int:
    return commands.main(sys.argv[1:], take_turn, chat)


if __name__ == "__main__":
    sys.exit(main())
