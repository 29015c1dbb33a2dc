"""From the command line to the front end that it names. Each is imported only when it is run."""

import gc
import io
import os
import sys
from collections.abc import Callable, Sequence

import msgspec

from assistant.errors import UserError
from assistant.storage import connection, state
from assistant.text import printable
from assistant.toolkit import Call, Question, Turn
from config import APP_DIR, settings
from frontends import conversation, render
from frontends.options import Options, TakeTurn, parse
from frontends.terminal import Terminal


def main(argv: Sequence[str], take_turn: TakeTurn, chat: Callable[[Options], int]) -> int:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    gc.freeze()  # what was imported lives to the end, so no collection need look at it again
    options = parse(argv)
    if options.dry_run:
        connection.rehearse()
    try:
        with connection.explained():
            return chat(options) if options.command == "chat" else _run(options, take_turn)
    except UserError as error:
        print(problem := printable(str(error)), file=sys.stderr)
        if options.json and options.command == "message":  # a script is waiting for its line
            line = {"reply": problem, "via": "none", "calls": [], "changed": [], "shown": []}
            print(msgspec.json.encode(line | {"question": False}).decode())
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # "| head"; Python would complain again as it flushes on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def welcome(terminal: Terminal) -> None:
    """On the first run, say where the list is kept, and offer to take over the tutorial's."""
    try:
        if terminal.options.dry_run or state.get("welcomed", bool):
            return
    except UserError:
        return  # the first turn reports it
    state.jot("welcomed", True)
    terminal.notice(f"Your list is kept in {settings().database}")
    old = APP_DIR / "tasks.db"
    if not old.is_file() or old.samefile(settings().database):
        return
    if terminal.options.command != "chat":
        terminal.notice(f'There is an older list here. To take it over: task-agent import "{old}"')
        return
    call = Call("import_tasks", {"paths": [str(old)]}, agreed=frozenset())
    offer = Question(f"There is an older list in {old}. Take its tasks over?", call)
    conversation.remember(turn := Turn(channel="terminal", parts=[offer]))
    terminal.notice(render.reply(turn))


def _run(options: Options, take_turn: TakeTurn) -> int:
    match options.command:
        case "setup":
            from frontends import setup

            return setup.run()
        case "doctor":
            from frontends import doctor

            return doctor.run()
        case "serve" | "tick":
            from frontends import serve

            return serve.run(take_turn, options)
        case "import" | "export":
            from frontends import transfer

            return transfer.run(take_turn, options)
        case "mcp":
            from frontends import mcp_server

            return mcp_server.run(take_turn, options)
    from frontends import background

    terminal = Terminal(take_turn, options)
    welcome(terminal)
    turn = terminal.converse(" ".join(options.words))
    background.after_one_shot(turn)
    return 0 if turn.ok else 1
