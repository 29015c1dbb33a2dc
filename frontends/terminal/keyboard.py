"""Where a chat's messages come from: a line editor at a terminal, plain lines from a pipe."""

import sys
from collections.abc import Iterator

import tools
from assistant.storage import erasing, views
from assistant.text import printable
from config import redact
from frontends.terminal.screen import Terminal

PROMPT = "You: "
FAREWELLS = ("quit", "exit", "q")


def messages(terminal: Terminal) -> Iterator[str]:
    """Each message in turn, until a farewell, the end of input, or Ctrl-C at an empty prompt."""
    if terminal.live and sys.stdin.isatty():
        lines = _edited(terminal)
    else:
        lines = _plain(terminal)
    try:
        for line in lines:
            if line.strip().lower() in FAREWELLS:
                return
            if line.strip():
                yield line
    except (EOFError, KeyboardInterrupt):
        return


def _plain(terminal: Terminal) -> Iterator[str]:
    while True:
        if not terminal.command_line.json:
            print(PROMPT, end="", flush=True)
        line = sys.stdin.readline()
        was_echoed = line and sys.stdin.isatty()  # which has ended the prompt's line
        if not (terminal.command_line.json or was_echoed):
            print()
        if not line:
            return
        yield line.removeprefix("\ufeff")


def _edited(terminal: Terminal) -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.history import FileHistory, History, InMemoryHistory
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
    from prompt_toolkit.patch_stdout import patch_stdout
    from prompt_toolkit.shortcuts import CompleteStyle

    class PrivateHistory(FileHistory):
        def store_string(self, string: str) -> None:
            path.touch(mode=0o600)
            super().store_string(redact(string))

    keys = KeyBindings()

    @keys.add("c-c")
    def clear_or_leave(event: KeyPressEvent) -> None:
        if event.current_buffer.text:
            event.current_buffer.reset()
        else:
            event.app.exit(exception=KeyboardInterrupt)

    def endings() -> list[str]:
        """The line typed so far, finished with an opening, a project or a tag."""
        head, _, word = session.default_buffer.text.rpartition(" ")
        if word[:1] in ("#", "@"):
            return [printable(f"{head} {label}").lstrip() for label in views.labels()]
        openings = {"help", "reset", "quit"}
        for tool in tools.registry().values():
            if tool.writes or tool.terminal_only:  # it acts, so only its verb is safe to fill in
                openings.update(example.split()[0] for example in tool.examples)
            else:
                openings.update(tool.examples)
        return sorted(openings)

    path = erasing.typed_history()
    history: History = PrivateHistory(path)
    if terminal.command_line.dry_run:
        history = InMemoryHistory()
    style = ""
    if terminal.colour:
        style = "bold"
    session: PromptSession[str] = PromptSession(
        [(style, PROMPT)],
        history=history,
        completer=WordCompleter(endings, ignore_case=True, sentence=True),
        complete_while_typing=False,
        complete_style=CompleteStyle.READLINE_LIKE,
        key_bindings=keys,
    )
    while True:
        with patch_stdout(raw=True):  # a reminder prints above the line being typed
            line = session.prompt()
        yield line
