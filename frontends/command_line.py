"""The command line: which command, or which message, and with what options."""

import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TextIO

from msgspec import Struct

from assistant.calls import Channel
from assistant.toolkit import Listener, Options, Reply, Request
from config import VERSION, redact

if TYPE_CHECKING:
    from argparse import ArgumentParser

Respond = Callable[[Request, Listener | None], Reply]

FORMATS = ("json", "ics", "todotxt", "csv")
STREAM = "-"  # in place of a file: standard input or output
_COMMANDS = {
    "setup": "add a model's key, pair Telegram, keep reminders running, sync",
    "doctor": "check the settings, the database, the model, Telegram and sync",
    "serve": "stay running, for reminders and Telegram chat",
    "tick": "send what is due, answer what is waiting, and exit",
    "sync": "sync with your CalDAV account once",
    "import": "FILE...: move tasks in",
    "export": "write all tasks to standard output, or to a file",
    "restore": "[DATE]: list the backups, or put one back",
    "mcp": "serve the task tools over MCP on stdio",
}
_SWITCHES = {
    "--json": "print one line of JSON for each turn",
    "--dry-run": "report what would happen; store, send and open nothing",
    "--yes": "answer confirmations in advance",
    "--verbose": "trace each call and result on standard error",
}
_GOES_WITH = {"format": "export", "output": "export", "encoding": "import"}
# Where argparse repeats what was typed, which may be a secret.
_QUOTED_VALUE = r"""(invalid choice|ignored explicit argument):? (['"])(\\.|(?!\2).)*\2"""


class CommandLine(Struct, frozen=True, kw_only=True):
    command: str  # one of the commands, "message" or "chat"
    words: list[str]
    json: bool
    dry_run: bool
    yes: bool
    verbose: bool
    format: str | None = None
    output: str | None = None
    encoding: str | None = None

    @property
    def stream_for_notices(self) -> TextIO:
        """Under --json, standard output is for turns alone."""
        if self.json:
            return sys.stderr
        return sys.stdout

    def options(self, channel: Channel) -> Options:
        return Options(channel=channel, yes=self.yes, dry_run=self.dry_run)


def parse(argv: Sequence[str]) -> CommandLine:
    end = len(argv)
    if "--" in argv:  # no option follows it
        end = argv.index("--")
    given = _given(argv[:end])
    words = [*given.pop("words"), *argv[end + 1 :]]
    match words:
        case ["export", kind] if kind in FORMATS:
            given["format"] = words.pop()
    command = _command(words)
    for option, its_command in _GOES_WITH.items():
        if given.get(option) is not None and command != its_command:
            _parser().error(f"--{option} goes with {its_command}")
    if words == ["import"]:
        _parser().error("import needs a file")
    if words and not "".join(words).strip():
        _parser().error("the message is empty")
    if given["dry_run"] and command in ("setup", "serve"):
        _parser().error(f"{command} has no --dry-run")
    if command != "message":
        words = words[1:]  # without the command's name
    return CommandLine(command=command, words=words, **given)


def exit_status(reply: Reply) -> int:
    if reply.ok:
        return 0
    return 1


def _given(argv: Sequence[str]) -> dict[str, Any]:
    """The words and the options. argparse is slow to load, so simple switches do without it."""
    words = [word for word in argv if word not in _SWITCHES]
    if not any(word.startswith("-") for word in words):
        return {"words": words} | {name[2:].replace("-", "_"): name in argv for name in _SWITCHES}
    # In a message, "-home" is a word. A space after it keeps argparse from taking it for an option.
    spaced = list(argv)
    for place, word in enumerate(argv[1:], 1):
        if re.match(r"-(?!h$)[^-]", word):
            spaced[place] = f"{word} "
    known, unknown = _parser().parse_known_intermixed_args(spaced)
    if unknown:  # what follows it may be a password that no setting has yet
        _parser().error(f"unrecognized arguments: {unknown[0].partition('=')[0]}")
    given = vars(known)
    for place, word in enumerate(given["words"]):
        if word.startswith("-"):
            given["words"][place] = word.removesuffix(" ")
    return given


def _parser() -> "ArgumentParser":
    import argparse

    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:
            super().error(redact(re.sub(_QUOTED_VALUE, r"\1", message)))

    parser = Parser(
        prog="task-agent",
        usage="%(prog)s [options] [MESSAGE... | COMMAND]",
        description="A to-do list in plain English. With no arguments, it starts a chat.",
        epilog="commands:\n" + "\n".join(f"  {name:8}{does}" for name, does in _COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("words", nargs="*", metavar="MESSAGE", help="e.g. add buy milk tomorrow")
    for switch, does in _SWITCHES.items():
        parser.add_argument(switch, action="store_true", help=does)
    parser.add_argument("--format", choices=FORMATS, help="for export; the default is json")
    parser.add_argument("--output", metavar="FILE", help="for export; its ending gives the format")
    parser.add_argument("--encoding", metavar="NAME", help="for import, e.g. windows-1251")
    parser.add_argument("--version", action="version", version=f"task-agent {VERSION}")
    return parser


def _command(words: list[str]) -> str:
    """A command's name followed by words that don't fit it is a message."""
    match words:
        case []:
            return "chat"
        case [name] if name in _COMMANDS:
            return name
        case ["import", *files] if all(map(_names_a_file, files)):
            return "import"
        case ["restore", backup] if re.match(r"\d{4}-\d\d-\d\d", backup):
            return "restore"
    return "message"


def _names_a_file(word: str) -> bool:
    if word == STREAM:
        return True
    if len(word) >= 256:  # too long to ask the system about
        return False
    path = Path(word)
    return bool(path.suffix) or "/" in word or path.exists()
