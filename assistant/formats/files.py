"""From the paths that were named to their tasks: folders, zips, size limits and formats."""

import io
import re
import sqlite3
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from datetime import datetime
from itertools import chain
from pathlib import Path, PurePath

from assistant.errors import UserError
from assistant.formats import checklist, native, spreadsheet, taskwarrior, todoist, todotxt
from assistant.formats.encoding import text_of
from assistant.formats.reading import MAX_TASKS, Reading
from assistant.formats.records import records
from assistant.storage import tutorial

MAX_BYTES = 100_000_000  # in one import, after unzipping

_LISTS = ("", ".txt", ".text", ".md", ".markdown", ".todo", ".list")
_TABLES = (".csv", ".tsv")
_IN_FOLDERS = ("*.ics", "*/*.ics", "*.csv", "todo.txt", "done.txt")
_KINDS = "CSV, JSON, iCalendar, todo.txt, a checklist, a zip of these or the tutorial's tasks.db"
_HEAD = 100_000  # characters that are enough to tell a format by


def read_files(paths: Sequence[Path], now: datetime, tell: Callable[[str], None]) -> list[Reading]:
    """Read everything, or raise UserError with the file and the line at fault."""
    files: list[Reading] = []
    room = MAX_TASKS
    try:
        for path, project, data in _contents(paths):
            file = Reading(path, now, room)
            file.project = project
            if len(data) > 1_000_000:
                tell(f"Reading {path.name}")
            _read(data, file)
            file.entries.sort(key=lambda entry: entry.line)  # readers put a series off to the end
            files.append(file)
            room -= len(file.entries)
    except OSError as error:
        raise UserError(f"{error.filename or paths[0]} can't be read: {error.strerror}.") from None
    return files


def _contents(paths: Sequence[Path]) -> Iterator[tuple[PurePath, str | None, bytes]]:
    """Each file's path, the list that its folder stands for, and its bytes."""
    room = MAX_BYTES

    def charge(size: int, path: Path) -> None:
        nonlocal room
        if (room := room - size) < 0:
            raise UserError(
                f"{path} is too large: one import takes {MAX_BYTES // 10**6} MB, after unzipping."
            )

    for named in paths:
        for path in files_at(named):
            charge(size := path.stat().st_size, named)
            with path.open("rb") as stream:
                data = stream.read(size or room + 1)  # a pipe has no size
            charge(len(data) - size, named)
            if data.startswith(b"PK\x03\x04"):
                charge(-len(data), named)
                yield from _unzipped(path, data, charge)
            else:
                yield path, _list_name(path.parent) if named.is_dir() else None, data


def files_at(place: Path) -> list[Path]:
    """The file itself, or a folder's calendars, unzipped backup, or todo.txt and done.txt."""
    with suppress(OSError):  # whoever reads it says what is wrong
        if place.is_dir():
            found = [path for pattern in _IN_FOLDERS for path in sorted(place.glob(pattern))]
            if not found:
                raise UserError(
                    f"{place} holds no .ics, .csv or todo.txt file. Name the file itself."
                )
            return [path for path in found if path.is_file() and not path.name.startswith(".")]
    return [place]


def _list_name(folder: Path) -> str:
    """vdirsyncer names a calendar's folder with a code, and keeps its real name inside."""
    named = folder / "displayname"
    return text_of(named.read_bytes()[:200]).strip() if named.is_file() else folder.resolve().name


def _unzipped(
    path: Path, data: bytes, charge: Callable[[int, Path], None]
) -> Iterator[tuple[PurePath, None, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [
                member
                for member in archive.infolist()
                if re.search(r"(^|/)[^./][^/]*\.(csv|ics|json|txt|md)$", member.filename, re.I)
            ]
            if not members:
                raise UserError(f"{path} holds no task files. Save a spreadsheet as CSV first.")
            charge(sum(member.file_size for member in members), path)
            for member in members:
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError  # the other methods unpack without a bound
                with archive.open(member) as stream:  # a stated size that lies fails its checksum
                    yield path / member.filename.lstrip("/"), None, stream.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise UserError(f"{path} is a damaged, encrypted or unusual zip. Unzip it first.") from None


def _read(data: bytes, file: Reading) -> None:
    try:
        if data.startswith(b"SQLite format 3\0"):
            _read_database(data, file)
        else:
            _read_text(text_of(data), file)
    except (UserError, ValueError, OverflowError) as error:
        # The libraries' messages name the value: "Invalid isoformat string: 'soon'".
        cause = str(error) if isinstance(error, UserError) else f"{error}."
        if not cause.startswith("line "):
            cause = f"line {file.line}: {cause}" if file.line else cause
        where = f"{file.path}{',' if cause.startswith('line ') else ':'}"
        raise UserError(f"{where} {cause[0].lower()}{cause[1:]} Nothing was imported.") from None


def _read_text(text: str, file: Reading) -> None:
    suffix, head = file.path.suffix.lower(), text[:_HEAD].lstrip()
    if "\0" in head:
        file.line = text.count("\n", 0, text.index("\0")) + 1
        raise UserError(f"there is a NUL character, so this is not text. I can import {_KINDS}.")
    if suffix == ".ics" or head[:15].upper() == "BEGIN:VCALENDAR":
        from assistant.formats import ical  # its zone library is slow to import

        ical.read(text, file)
    elif suffix == ".json" or re.match(r'(\[\s*)?\{\s*"|\[\s*\]\s*$', head):
        found = records(text, file)
        if (first := next(found, None)) is not None:
            (taskwarrior if taskwarrior.wrote(first) else native).read(chain([first], found), file)
    elif todoist.sheet(head):
        todoist.read(text, file)
    elif head and (suffix in _TABLES or _is_table(head)):
        spreadsheet.read(text, file)
    elif head and suffix not in _LISTS and not todotxt.SIGNS.search(head):
        raise UserError(f"that is not a kind of file that I know. I can import {_KINDS}.")
    elif checklist.BOXES.search(head) or (
        checklist.SIGNS.search(head) and not todotxt.SIGNS.search(head)
    ):
        checklist.read(text, file)
    else:
        todotxt.read(text, file)


def _is_table(head: str) -> bool:
    """Excel saves tables as .txt too. One known word is no header: "Notes" may be a task."""
    found = spreadsheet.sheet(head)
    return found is not None and len(found.columns) > 1


def _read_database(data: bytes, file: Reading) -> None:
    file.kind = "the tutorial's list"
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.deserialize(data)  # a copy, so that nothing can touch the file
            tasks = tutorial.read_tasks(db, file.now) if tutorial.wrote(db) else None
    except sqlite3.Error:
        tasks = None
    if tasks is None:
        raise UserError(
            "that database is damaged or not the tutorial's. To bring in another Task Agent "
            "list or a backup, export it with TASK_AGENT_DB set to it, and import that."
        )
    for task in tasks:
        file.add(task)
