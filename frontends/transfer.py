"""The `import` and `export` commands."""

import importlib
import sys
from glob import glob

import database
from assistant import clock
from assistant.text import plural
from assistant.toolkit import Call
from config import redact
from frontends.command_line import CommandLine, Respond
from frontends.terminal.screen import Terminal

_WRITERS = {"json": "native", "ics": "ical", "todotxt": "todotxt", "csv": "spreadsheet"}


def run(respond: Respond, command_line: CommandLine) -> int:
    if command_line.command == "export":
        return _export(command_line.format or "json")
    return _import(Terminal(respond, command_line), command_line.words)


def _import(terminal: Terminal, words: list[str]) -> int:
    paths = [path for word in words for path in _expanded(word)]
    label = f"import {' '.join(words)}"[:200]
    reply = terminal.converse(label, Call("import_tasks", {"paths": paths}))
    if reply.question and not terminal.command_line.json:
        reply = terminal.ask(reply.question)
    return 0 if reply.ok else 1


def _expanded(word: str) -> list[str]:
    """Windows's shells leave "*.csv" to the program."""
    matches = glob(word) if "*" in word else []  # noqa: PTH207 (Path.glob takes no full path)
    return sorted(matches) or [word]


def _export(kind: str) -> int:
    now = clock.now()
    database.follow_zone(now)
    tasks = [task.with_texts(redact) for task in database.all_tasks()]
    parts = importlib.import_module(f"assistant.formats.{_WRITERS[kind]}").write(tasks, now)
    # As bytes, so that each format has its own line ends on every system.
    sys.stdout.buffer.writelines(part.encode() for part in parts)
    sys.stdout.buffer.flush()
    lost = sum(bool(task.description) or task.status == "deleted" for task in tasks)
    if kind == "todotxt" and lost:
        print(
            f"todo.txt has no notes and no deleted tasks, which affects {plural(lost, 'task')}. "
            "The JSON export holds everything.",
            file=sys.stderr,
        )
    return 0
