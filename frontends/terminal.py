"""Showing turns in a terminal or a pipe, as text while they happen or as one JSON line each."""

import os
import sys

from assistant.llm.digest import digest
from assistant.llm.history import History
from assistant.text import clip, one_line
from assistant.toolkit import Call, Listener, Prose, Result, Text, Turn
from frontends import render
from frontends.options import Options, TakeTurn

BANNER = "Task Agent ready. Type your message, 'help' for examples, or 'quit' to exit."

_STYLES = {"bold": 1, "dim": 2, "bad": 31, "good": 32, "id": 36}


class Terminal(Listener):
    def __init__(self, take_turn: TakeTurn, options: Options, *, label: str = "") -> None:
        self.take_turn, self.options, self.label = take_turn, options, label
        self.history: History = []
        self.live = sys.stdout.isatty() and not options.json and os.environ.get("TERM") != "dumb"
        self.colour = self.live and not os.environ.get("NO_COLOR")
        self._turn = Turn()
        self._unlabelled = self._status_shown = self._streaming = False
        if self.live and os.name == "nt":
            import colorama

            colorama.just_fix_windows_console()

    def converse(self, message: str, *chosen: Call) -> Turn:
        """Take one turn and show it."""
        self._turn = turn = Turn(
            message=message,
            chosen=chosen,
            channel="terminal",
            yes=self.options.yes,
            dry_run=self.options.dry_run,
            listener=self,
        )
        if self.live:
            columns, lines = self._size()
            rows = (lines - 6) // (2 if columns < render.NARROW else 1)
            turn.page_size = max(5, min(turn.page_size, rows))
        self._unlabelled = bool(self.label)
        self.take_turn(turn, self.history)
        self._settle()
        if self.options.json:
            sys.stdout.writelines(render.json_line(turn))
        if self.options.json or self.label:
            print()
        sys.stdout.flush()
        return turn

    def notice(self, text: str) -> None:
        """Say something outside any turn. Under --json, standard output is for turns alone."""
        stream = sys.stderr if self.options.json else sys.stdout
        print(self._text(Text(text)), file=stream, flush=True)

    def calling(self, call: Call, by_model: bool) -> None:
        if not (self.options.verbose or (by_model and not self.options.json)):
            return
        arguments = ", ".join(f"{name}={value!r}" for name, value in call.arguments.items())
        line = render.safe(one_line(f"> {call.tool}({arguments})"))
        if self.options.verbose:
            self._trace(line)
        else:
            self._settle()
            print(self._paint("dim", clip(line, self._width() or 200)), flush=True)

    def result(self, result: Result) -> None:
        if self.options.verbose and self._turn.calls and self._turn.calls[-1][1] is result:
            self._trace(f"< {render.safe(digest(result, self._turn.now))}")
        already_shown = self._streaming and isinstance(result, Prose)
        self._settle()
        if not (self.options.json or already_shown) and (text := self._text(result)):
            self._write(f"{text}\n")

    def words(self, text: str) -> None:
        if not self.options.json:
            if not self._streaming:
                self._settle()
            self._write(render.safe(text if self._streaming else text.lstrip()), streaming=True)

    def waiting(self, reason: str) -> None:
        self._settle()
        if self.live:
            print(self._paint("dim", clip(f"{reason}…", self._width() or 80)), end="", flush=True)
            self._status_shown = True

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
        return render.text_of(result, self._turn.now, self._width(), self._paint)

    def _paint(self, style: str, text: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.colour and style in _STYLES else text

    def _width(self) -> int | None:
        return self._size().columns if self.live else None

    def _size(self) -> os.terminal_size:
        size = os.get_terminal_size(sys.stdout.fileno())
        return size if size.columns else os.terminal_size((80, 24))
