"""Showing turns in a terminal or a pipe, as text while they happen or as one JSON line each."""

import os
import re
import sys
import time

from msgspec.structs import replace

from assistant import clock
from assistant.drawing.widths import cells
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
from assistant.toolkit.reply import Step
from frontends import render
from frontends.command_line import CommandLine, Respond
from frontends.terminal import identity
from frontends.terminal.progress import Stopwatch

BANNER = "Task Agent ready. Type your message, 'help' for examples, or 'quit' to exit."

# The terminal's own colours, so that they suit its background. Yellow and blue each fail on one.
_STYLES = {"bold": "1", "dim": "2", "italic": "3", "strikethrough": "9", "code": "36", "pre": "36"}
_STYLES |= {"good": "32", "bad": "31", "alarm": "1;31", "urgent": "1;31", "label": "36"}
_STYLES |= {"repeat": "35", "event": "3"}
_PREVIEW_LINES = 10
_REDRAW_AFTER = 0.05  # seconds; drawing a long reply afresh for each word would fall behind
_AROUND_A_LIST = 6  # lines: the message, the title, a note and the next prompt


class Terminal(Listener):
    def __init__(self, respond: Respond, command_line: CommandLine) -> None:
        self.respond, self.command_line = respond, command_line
        if command_line.command == "chat":
            self.conversation, self.label = Conversation.new(), "Agent:"
        else:
            self.conversation, self.label = identity.of_this_terminal(), ""
        # What has been shown since the last message, which the next one may reply to.
        self.reminded: dict[int, str] = {}  # tasks, each with its occurrence
        self.offered: Question | None = None
        self._is_free = True  # no turn is under way, and none has left a question
        self.live = _can_be_redrawn() and not command_line.json
        self.colour = self.live and not os.environ.get("NO_COLOR")
        self._unlabelled = False
        self._passing = 0  # lines on the screen that are to be erased
        self._so_far = ""  # of the model's prose
        self._drawn_at = 0.0
        self._stopwatch: Stopwatch | None = None
        self._call: Call | None = None
        self._made: list[Step] = []  # by the model, in this turn
        if self.live and os.name == "nt":
            import colorama

            colorama.just_fix_windows_console()

    def converse(self, message: str, *calls: Call) -> Reply:
        """Make one request and show the reply."""
        if self.reminded:  # it was shown after any offer, so the message is about it
            self.offered = None
        request = Request(
            message=message,
            conversation=self.conversation,
            options=self._options(),
            about=tuple(self.reminded),
            occurrences=self.reminded,
            calls=calls,
            question=self.offered,
        )
        self.reminded, self.offered, self._is_free = {}, None, False
        self._unlabelled, self._made = bool(self.label), []
        try:
            reply = self.respond(request, self)
        finally:
            self._settle()
        if self.command_line.json:
            sys.stdout.writelines(render.json_line(reply, request.now))
        if self.command_line.json or self.label:
            print()
        sys.stdout.flush()
        self._is_free = reply.question is None and reply.via != "model"
        return reply

    def ask(self, question: Question) -> Reply:
        """Take the answer to a question that has been shown, in a command that is not a chat."""
        self.offered = question
        return self.converse(sys.stdin.readline().strip() or "no")

    def offer(self, question: Question) -> bool:
        """Ask something between turns, unless a yes might be meant for something else."""
        if not self._is_free or self.offered is not None:
            return False
        if not (self.live and sys.stdin.isatty()):
            return False
        print(self._text(question), flush=True)
        self.offered, self.reminded = question, {}
        return True

    def notice(self, text: str) -> None:
        """Say something outside any turn."""
        print(self._text(Text(text)), file=self.command_line.stream_for_notices, flush=True)

    def calling(self, call: Call) -> None:
        self._call = call
        if self.command_line.verbose:
            self._trace(_in_words(call))

    def called(self, result: Result) -> None:
        if self.command_line.verbose:
            self._trace(f"< {render.safe(digest(result, clock.now()))}")
        elif self._call and self._call.origin.by is Caller.MODEL:
            self._made.append(Step(self._call, result))

    def part(self, result: Result) -> None:
        self._settle()
        if self.command_line.json:
            return
        text = self._text(result)
        if not text:
            return
        # The model's call stands above its result. One that it made for its own use has neither.
        for step in self._made:
            if step.result is result:
                print(self._paint("dim", clip(_in_words(step.call), self._width() or 200)))
        self._write(f"{text}\n")

    def words(self, text: str) -> None:
        so_far = self._so_far + text
        if self.live and time.monotonic() - self._drawn_at >= _REDRAW_AFTER:
            columns, lines = self._size()
            drawn = render.text_of(Prose(so_far.strip()), clock.now(), columns - 1).split("\n")
            self._pass_by(drawn[-min(_PREVIEW_LINES, max(lines - 2, 1)) :])
            self._drawn_at = time.monotonic()
        self._so_far = so_far

    def waiting(self, reason: str) -> None:
        if self.live:
            self._pass_by([f"{reason}…"])
            self._stopwatch = Stopwatch(lambda seconds: self._status(f"{reason}… {seconds} s"))

    def held_up(self, reason: str) -> None:
        if self.live:
            self.waiting(reason)
        else:
            self._trace(f"{reason}…")

    def _options(self) -> Options:
        options = replace(self.command_line.options("terminal"), attended=sys.stdin.isatty())
        if not self.live:
            return options
        columns, lines = self._size()
        rows = int((lines - _AROUND_A_LIST) / _lines_a_row(columns))
        return replace(options, page_size=max(5, rows), lines=rows)

    def _write(self, text: str) -> None:
        if self._unlabelled:
            # A table or a wrapped line starts below the label, so that its columns stay true.
            gap = "\n"
            if self._fits_beside_label(text):
                gap = " "
            text = self._paint("bold", self.label) + gap + text
        self._unlabelled = False
        print(text, end="", flush=True)

    def _fits_beside_label(self, text: str) -> bool:
        if not self.live:
            return True
        seen = re.sub(r"\x1b\[[\d;]*m", "", text).rstrip()  # colours take no room
        return "\n" not in seen and len(self.label) + 1 + cells(seen) <= self._size().columns

    def _pass_by(self, lines: list[str]) -> None:
        """Show lines until the next thing is heard. None may wrap, or it could not be erased."""
        self._settle()
        shown = (self._paint("dim", clip(line, self._size().columns - 1)) for line in lines)
        print("\n".join(shown), end="", flush=True)
        self._passing = len(lines)

    def _status(self, line: str) -> None:
        shown = self._paint("dim", clip(line, self._size().columns - 1))
        print(f"\r\x1b[K{shown}", end="", flush=True)

    def _settle(self) -> None:
        """Take away a status, or the glimpse of a reply that is still being written."""
        if self._stopwatch:
            self._stopwatch.stop()
            self._stopwatch = None
        if self._passing:
            print("\r\x1b[K" + "\x1b[A\x1b[K" * (self._passing - 1), end="", flush=True)
        self._passing, self._so_far = 0, ""

    def _trace(self, line: str) -> None:
        self._settle()
        print(line, file=sys.stderr, flush=True)

    def _text(self, result: Result) -> str:
        return render.text_of(result, clock.now(), self._width(), self._paint)

    def _paint(self, style: str, text: str) -> str:
        if not (self.colour and text and style in _STYLES):
            return text
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"

    def _width(self) -> int | None:
        if self.live:
            return self._size().columns
        return None

    def _size(self) -> os.terminal_size:
        size = os.get_terminal_size(sys.stdout.fileno())
        if size.columns:
            return size
        return os.terminal_size((80, 24))


def _can_be_redrawn() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def _lines_a_row(columns: int) -> float:
    """About how many a row takes, since some of them wrap."""
    if columns < 60:
        return 1.8
    if columns < 100:
        return 1.25
    return 1.1


def _in_words(call: Call) -> str:
    arguments = ", ".join(f"{name}={value!r}" for name, value in call.arguments.items())
    return render.safe(one_line(f"> {call.tool}({arguments})"))
