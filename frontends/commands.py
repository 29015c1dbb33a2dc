"""From the command line to the front end that it names. Each is imported only when it is run."""

import errno
import gc
import io
import os
import sqlite3
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from assistant import clock
from assistant.errors import UserError
from assistant.storage import connection, files, state
from assistant.toolkit import Call, Question, Reply, Text
from config import APP_DIR, log_path, settings
from frontends import render, upkeep
from frontends.command_line import CommandLine, Respond, exit_status, parse
from frontends.terminal.screen import Terminal
from frontends.workers import Workers, on_stderr


def main(argv: Sequence[str], respond: Respond, chat: Callable[[CommandLine], int]) -> int:
    _prepare_streams()
    gc.freeze()  # what was imported lives to the end, so no collection need look at it again
    command_line = parse(argv)
    if command_line.command != "message":  # gc was off for start-up, and one message is soon over
        gc.enable()
    if command_line.dry_run:
        connection.rehearse()
    try:
        with connection.explained():
            if command_line.command == "chat":
                return chat(command_line)
            return _run(command_line, respond)
    except UserError as error:
        _report(str(error), command_line)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if _is_closed_pipe(error):
            _drop_output()
            return 1
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        _drop_output()
        _aside(f"The output is incomplete: {error.strerror}.")
        return 1


def _report(problem: str, command_line: CommandLine) -> None:
    _aside(problem)
    if command_line.json and command_line.command in ("message", "import", "sync"):
        reply = Reply()  # a script is waiting for its line
        reply.say(Text(problem, ok=False))
        print(*render.json_line(reply, datetime.min), sep="")


def _aside(text: str) -> None:
    """Standard output is for the reply alone, which a script may be reading."""
    print(render.safe(text), file=sys.stderr)


def _is_closed_pipe(error: OSError) -> bool:
    """As after "| head". Windows calls that an invalid argument."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def _drop_output() -> None:
    """Or Python would complain again as it flushes on exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def welcome(terminal: Terminal) -> None:
    """On the first run, say where the list is kept, and offer to take over the tutorial's."""
    try:
        if terminal.command_line.dry_run or state.get("welcomed", bool):
            return
    except UserError:
        return  # the first turn reports it
    state.jot("welcomed", True)
    in_a_chat = terminal.command_line.command == "chat"
    tell: Callable[[str], None] = _aside
    if in_a_chat:
        tell = terminal.notice
    tell(f"Your list is kept in {settings().database}")
    old = APP_DIR / "tasks.db"
    if not old.is_file() or old.samefile(settings().database):
        return
    if not in_a_chat:
        tell(f'There is an older list here. To take it over: task-agent import "{old}"')
        return
    text = f"There is an older list in {old}. Take its tasks over?"
    terminal.offered = Question(text, [Call("take_over", {"path": str(old)})], offer=True)
    terminal.notice(f"{text} (yes/no)")


def glance(terminal: Terminal) -> None:
    """Open a chat with today in one line."""
    from task_tools.screens import days

    with suppress(UserError), connection.explained():  # the first turn reports it
        if not terminal.command_line.json and (line := days.glance(clock.now())):
            terminal.notice(line)


def _prepare_streams() -> None:
    """All three are UTF-8. Under pythonw, as `serve` runs at login on Windows, there are none."""
    if sys.stdin is None:
        sys.stdin = Path(os.devnull).open()  # noqa: SIM115
    if sys.stdout is None:
        sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115
    if sys.stderr is None:
        files.make_folder(log_path().parent)
        sys.stderr = log_path().open("a", buffering=1)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def _run(command_line: CommandLine, respond: Respond) -> int:
    match command_line.command:
        case "setup":
            from frontends import setup

            return setup.run()
        case "doctor":
            from frontends import doctor

            return doctor.run()
        case "serve" | "tick":
            from frontends import serve

            return serve.run(respond, command_line)
        case "import" | "export":
            from frontends import transfer

            return transfer.run(respond, command_line)
        case "restore":
            from frontends import restore

            return restore.run(command_line)
        case "sync":
            from frontends import syncing

            return syncing.run(respond, command_line)
        case "mcp":
            from frontends import mcp_server

            return mcp_server.run(respond, command_line)
    return _one_shot(respond, command_line)


def _one_shot(respond: Respond, command_line: CommandLine) -> int:
    terminal = Terminal(respond, command_line)
    welcome(terminal)
    reply = terminal.converse(" ".join(command_line.words))
    if not command_line.dry_run:
        _after_one_shot(reply)
    connection.close()  # which folds the log into the list's file; no collection will do it now
    gc.freeze()  # or Python would search it all for garbage on the way out
    return exit_status(reply)


def _after_one_shot(reply: Reply) -> None:
    """The reply is already out, so none of this slows it."""
    workers = Workers(print, on_stderr)
    with suppress(UserError, sqlite3.Error):  # the reply has told what is wrong
        upkeep.tell_of_loss(workers, in_view=True)
    if not (reply.ok or reply.changes):
        return
    workers.attempt(upkeep.back_up)
    if settings().caldav:
        from frontends import syncing

        syncing.after_command(changed=reply.has_changed)
    if settings().paired:
        from frontends.terminal import sending

        sending.after_command(workers)
    workers.close()
