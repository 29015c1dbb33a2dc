"""Showing turns in a terminal or a pipe, as text while they happen or as one JSON line each."""

import os
import sys

from msgspec.structs import replace

from assistant import clock
from assistant.llm.digest import digest
from assistant.text import clip, one_line
from assistant.toolkit import (
    Call,
    Caller,
    Conversation,
    Listener,
    Options,
    Prose,
    Question,
    Reply,
    Request,
    Result,
    Text,
)
from frontends import render
from frontends.command_line import CommandLine, Respond
from frontends.terminal import identity

BANNER = "Task Agent ready. Type your message, 'help' for examples, or 'quit' to exit."

_STYLES = {"bold": 1, "dim": 2, "bad": 31, "good": 32, "id": 36}


class Terminal(Listener):
    def __init__(self, respond: Respond, command_line: CommandLine) -> None:
        self.respond, self.command_line = respond, command_line
        chatting = command_line.command == "chat"
        self.conversation = Conversation.new() if chatting else identity.of_this_terminal()
        self.label = "Agent:" if chatting else ""
        # What has been shown since the last message, which the next one may reply to.
        self.reminded: tuple[int, ...] = ()
        self.offered: Question | None = None
        self.live = (
            sys.stdout.isatty() and not command_line.json and os.environ.get("TERM") != "dumb"
        )
        self.colour = self.live and not os.environ.get("NO_COLOR")
        self._unlabelled = self._status_shown = self._streaming = False
        if self.live and os.name == "nt":
            import colorama

            colorama.just_fix_windows_console()

    def converse(self, message: str, *calls: Call) -> Reply:
        """Make one request and show the reply."""
        request = Request(
            message=message,
            conversation=self.conversation,
            options=self._options(),
            about=self.reminded,
            calls=calls,
            question=self.offered,
        )
        self.reminded, self.offered = (), None
        self._unlabelled = bool(self.label)
        reply = self.respond(request, self)
        self._settle()
        if self.command_line.json:
            sys.stdout.writelines(render.json_line(reply, request.now))
        if self.command_line.json or self.label:
            print()
        sys.stdout.flush()
        return reply

    def ask(self, question: Question) -> Reply:
        """Take the answer to a question that has been shown, in a command that is not a chat."""
        self.offered = question
        return self.converse(sys.stdin.readline().strip() or "no")

    def notice(self, text: str) -> None:
        """Say something outside any turn. Under --json, standard output is for turns alone."""
        stream = sys.stderr if self.command_line.json else sys.stdout
        print(self._text(Text(text)), file=stream, flush=True)

    def calling(self, call: Call) -> None:
        by_model = call.origin.by is Caller.MODEL
        if not (self.command_line.verbose or (by_model and not self.command_line.json)):
            return
        arguments = ", ".join(f"{name}={value!r}" for name, value in call.arguments.items())
        line = render.safe(one_line(f"> {call.tool}({arguments})"))
        if self.command_line.verbose:
            self._trace(line)
        else:
            self._settle()
            print(self._paint("dim", clip(line, self._width() or 200)), flush=True)

    def called(self, result: Result) -> None:
        if self.command_line.verbose:
            self._trace(f"< {render.safe(digest(result, clock.now()))}")

    def part(self, result: Result) -> None:
        already_shown = self._streaming and isinstance(result, Prose)
        self._settle()
        if not (self.command_line.json or already_shown) and (text := self._text(result)):
            self._write(f"{text}\n")

    def words(self, text: str) -> None:
        if not self.command_line.json:
            if not self._streaming:
                self._settle()
            self._write(render.safe(text if self._streaming else text.lstrip()), streaming=True)

    def waiting(self, reason: str) -> None:
        self._settle()
        if self.live:
            print(self._paint("dim", clip(f"{reason}…", self._width() or 80)), end="", flush=True)
            self._status_shown = True

    def _options(self) -> Options:
        options = replace(self.command_line.options("terminal"), attended=sys.stdin.isatty())
        if not self.live:
            return options
        columns, lines = self._size()
        rows = (lines - 6) // (2 if columns < render.NARROW else 1)
        return replace(options, page_size=max(5, min(options.page_size, rows)))

    def _write(self, text: str, *, streaming: bool = False) -> None:
        if self._unlabelled:
            # A table or a wrapped line starts below the label, so that its columns stay true.
            one = "\n" not in text.rstrip() and len(text) + len(self.label) < (self._width() or 999)
            text = self._paint("bold", self.label) + (" " if one or not self.live else "\n") + text
        self._unlabelled, self._streaming = False, streaming
        print(text, end="", flush=True)

    def _settle(self) -> None:
        """Take the status away, or end the line that was being streamed."""
        if self._status_shown or self._streaming:
            print("\r\x1b[K" if self._status_shown else "\n", end="", flush=True)
        self._status_shown = self._streaming = False

    def _trace(self, line: str) -> None:
        self._settle()
        print(line, file=sys.stderr, flush=True)

    def _text(self, result: Result) -> str:
        return render.text_of(result, clock.now(), self._width(), self._paint)

    def _paint(self, style: str, text: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.colour and style in _STYLES else text

    def _width(self) -> int | None:
        return self._size().columns if self.live else None

    def _size(self) -> os.terminal_size:
        size = os.get_terminal_size(sys.stdout.fileno())
        return size if size.columns else os.terminal_size((80, 24))
