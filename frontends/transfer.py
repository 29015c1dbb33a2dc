"""The `import` and `export` commands."""

import importlib
import sys
from contextlib import suppress
from glob import glob

import database
from assistant import clock
from assistant.language import answers
from assistant.text import plural
from assistant.toolkit import Call
from frontends.options import Options, TakeTurn
from frontends.terminal import Terminal

_WRITERS = {"json": "native", "ics": "ical", "todotxt": "todotxt", "csv": "spreadsheet"}


def run(take_turn: TakeTurn, options: Options) -> int:
    if options.command == "export":
        return _export(options.format or "json")
    return _import(Terminal(take_turn, options), options.words)


def _import(terminal: Terminal, words: list[str]) -> int:
    paths = [path for word in words for path in _expanded(word)]
    label = f"import {' '.join(words)}"[:200]
    turn = terminal.converse(label, Call("import_tasks", {"paths": paths}))
    if turn.question and not terminal.options.json:
        agreed = False
        with suppress(EOFError):
            agreed = bool(answers.yes_or_no(input()))
        # The call goes with its label, so that undo and history can name the import.
        turn = terminal.converse(label, turn.question.call) if agreed else terminal.converse("no")
    return 0 if turn.ok else 1


def _expanded(word: str) -> list[str]:
    """Windows's shells leave "*.csv" to the program."""
    matches = glob(word) if "*" in word else []  # noqa: PTH207 (Path.glob takes no full path)
    return sorted(matches) or [word]


def _export(kind: str) -> int:
    now = clock.now()
    database.follow_zone(now)
    tasks = list(database.all_tasks())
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
