"""The `import` and `export` commands."""

import gc
import shutil
import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from glob import glob
from pathlib import Path
from tempfile import NamedTemporaryFile

import database
from assistant import clock
from assistant.errors import UserError
from assistant.storage import backups, files, projects, tallies
from assistant.tasks.identity import with_keyless_names
from assistant.tasks.task import Task
from assistant.text import plural
from assistant.toolkit import Call
from config import env_paths, redact, settings
from frontends import render, syncing
from frontends.command_line import STREAM, CommandLine, Respond, exit_status
from frontends.terminal.progress import counted
from frontends.terminal.screen import Terminal

_BY_SUFFIX = {".ics": "ics", ".txt": "todotxt", ".csv": "csv"}


def run(respond: Respond, command_line: CommandLine) -> int:
    if command_line.command == "export":
        return _export(command_line)
    return _import(Terminal(respond, command_line), command_line)


def _import(terminal: Terminal, command_line: CommandLine) -> int:
    gc.disable()  # nearly all that an import makes lives until the process ends
    words = command_line.words
    arguments: dict[str, object] = {"paths": [path for word in words for path in _expanded(word)]}
    if command_line.encoding:
        arguments["encoding"] = command_line.encoding
    label = redact(f"import {' '.join(words)}")[:200]
    reply = terminal.converse(label, Call("import_tasks", arguments))
    if reply.question and not command_line.json:
        reply = terminal.ask(reply.question)
    if not command_line.dry_run:
        syncing.after_command(changed=bool(reply.changes))
    return exit_status(reply)


def _expanded(word: str) -> list[str]:
    """Windows's shells leave "*.csv" to the program."""
    if word == STREAM:
        if sys.platform == "win32":
            raise UserError("On Windows, import reads no pipe. Save it as a file, and name that.")
        return ["/dev/stdin"]
    if "*" in word and (matches := glob(word)):  # noqa: PTH207 (Path.glob takes no full path)
        return sorted(matches)
    return [word]


def _export(command_line: CommandLine) -> int:
    path, suffix = None, ""
    if command_line.output and command_line.output != STREAM:
        path = Path(command_line.output).expanduser()
        suffix = path.suffix.lower()
    kind = command_line.format or _BY_SUFFIX.get(suffix, "json")
    now = clock.now()
    database.follow_zone(now)
    stored = counted(database.all_tasks(), "Reading tasks:", tallies.everything())
    tasks = [with_keyless_names(task.with_texts(redact)) for task in stored]
    parts = _written(kind, tasks, now)
    if path or not sys.stdout.isatty():
        parts = counted(parts, "Writing tasks:", len(tasks))
    data = (part.encode() for part in parts)  # so that a format has its own line ends everywhere
    name = render.safe(command_line.output or "")  # as typed: a key in `path` may be respelled
    if path is None:
        sys.stdout.buffer.writelines(data)
        sys.stdout.buffer.flush()
    elif command_line.dry_run:
        print(f"Dry run: would write {plural(len(tasks), 'task')} to {name}.")
    else:
        _write(path, name, data)
        print(f"Wrote {plural(len(tasks), 'task')} to {name}.", file=sys.stderr)
    lost = sum(1 for task in tasks if task.description or task.status == "deleted")
    if kind == "todotxt" and lost:
        print(
            f"todo.txt has no notes and no deleted tasks, which affects {plural(lost, 'task')}. "
            "The JSON export holds everything.",
            file=sys.stderr,
        )
    return 0


def _written(kind: str, tasks: list[Task], now: datetime) -> Iterator[str]:
    match kind:
        case "ics":
            from assistant.formats import ical

            return ical.write(tasks, now)
        case "todotxt":
            from assistant.formats import todotxt

            return todotxt.write(tasks, now)
        case "csv":
            from assistant.formats import spreadsheet

            return spreadsheet.write(tasks, now)
    from assistant.formats import native

    return native.write(tasks, projects.checklists())


def _write(path: Path, name: str, data: Iterable[bytes]) -> None:
    try:
        target = path.resolve()
        if target in _own_files() or target.parent == _backups():
            raise UserError(f"{name} holds your list, a backup or settings. Name another file.")
        if path.exists() and not path.is_file():  # a pipe or a device
            with path.open("wb") as stream:
                stream.writelines(data)
        else:
            _replace(target, data)
    except OSError as error:
        raise UserError(f"{name} can't be written: {error.strerror}.") from None


def _backups() -> Path:
    return backups.folder(settings().database).resolve()


def _own_files() -> set[Path]:
    list_file = settings().database.resolve()
    of_the_list = {Path(f"{list_file}{end}") for end in ("", "-wal", "-shm")}
    return of_the_list | {path.resolve() for path in env_paths()}


def _replace(path: Path, data: Iterable[bytes]) -> None:
    """An earlier export stays whole until the new one is."""
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        written = Path(draft.name)
    try:
        with written.open("wb") as stream:
            stream.writelines(data)
        if path.exists():
            shutil.copymode(path, written)
        files.replace(path, by=written)
    finally:
        files.delete(written)
