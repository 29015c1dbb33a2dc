"""From the paths that were named to their tasks: folders, zips and size limits."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path, PurePath
from typing import TypeVar

from msgspec import Struct

from assistant.errors import UserError
from assistant.formats import google_tasks, kinds, strangers
from assistant.formats.encoding import encoding_named, text_of
from assistant.formats.task_file import MAX_TASKS, NotTasks, TaskFile

MAX_BYTES = 100_000_000  # in one import, after unzipping

_IN_FOLDERS = ("*.ics", "*/*.ics", "*.csv", "todo.txt", "done.txt")
_IN_TAKEOUT = ("Tasks.json", "*/Tasks.json", "Takeout/*/Tasks.json")
_VAULTS = (".obsidian", "logseq")  # the folders that those apps keep among their notes
_IN_ZIPS = re.compile(r".*\.(csv|ics|json|txt|md|org)", re.IGNORECASE)
_SLOW = 1_000_000  # bytes; reading more takes long enough to say so

_AnyPath = TypeVar("_AnyPath", bound=PurePath)


class _Content(Struct, frozen=True):
    path: PurePath
    data: bytes
    is_named: bool = False  # by the user
    project: str | None = None  # the list that its folder stands for


class _Allowance:
    """How many more bytes this import may read."""

    def __init__(self) -> None:
        self.left = MAX_BYTES

    def spend(self, size: int, path: Path) -> None:
        self.left -= size
        if self.left < 0:
            raise UserError(
                f"{path} is too large: one import takes {MAX_BYTES // 10**6} MB, after unzipping."
            )


def read_files(
    paths: Sequence[Path], now: datetime, tell: Callable[[str], None], encoding: str | None = None
) -> list[TaskFile]:
    """Read everything, or raise UserError with the file and the line at fault."""
    if encoding:
        encoding_named(encoding)
    files: list[TaskFile] = []
    room, allowance = MAX_TASKS, _Allowance()
    for named in paths:
        found = []
        for content in _contents(named, allowance):
            if len(content.data) > _SLOW:
                tell(f"Reading {content.path.name}")
            found.append(_read(content, TaskFile(content.path, now, room), encoding))
            room -= len(found[-1].entries)
        refusals = [file.refusal for file in found if file.refusal]
        if refusals and not any(file.entries for file in found):
            raise UserError(refusals[0])
        files += found
    return files


def files_at(place: Path) -> list[Path]:
    """The file itself, or the lists, calendars or notes in a folder."""
    with suppress(OSError):  # whoever reads it says what is wrong
        if place.is_dir():
            return _in_folder(place)
    return [place]


def _in_folder(folder: Path) -> list[Path]:
    if any((folder / name).is_dir() for name in _VAULTS):
        choices: list[Sequence[str]] = [["**/*.md"]]
    else:
        choices = [_IN_TAKEOUT, _IN_FOLDERS, ["*.md", "*.org"]]
    for patterns in choices:
        paths = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
        found = [path for path in paths if path.is_file() and _is_wanted(path.relative_to(folder))]
        if found:
            return _without_lesser_copies(found)
    raise UserError(f"{folder} holds no .ics, .csv, .md or todo.txt file. Name the file itself.")


def _is_wanted(inside: PurePath) -> bool:
    """Not what is hidden, and not an app's own copies of its notes."""
    return not any(part.startswith(".") or part in _VAULTS for part in inside.parts)


def _without_lesser_copies(paths: list[_AnyPath]) -> list[_AnyPath]:
    """Notion exports a database twice: whole, and as its view shows it."""
    whole = (str(path) for path in paths if path.name.endswith("_all.csv"))
    lesser = {f"{name.removesuffix('_all.csv')}.csv" for name in whole}
    return [path for path in paths if str(path) not in lesser]


def _contents(named: Path, allowance: _Allowance) -> Iterator[_Content]:
    try:
        for path in files_at(named):
            size = path.stat().st_size
            allowance.spend(size, named)
            with path.open("rb") as stream:
                data = stream.read(size or allowance.left + 1)  # a pipe has no size
            allowance.spend(len(data) - size, named)
            if data.startswith(b"PK\x03\x04"):
                allowance.spend(-len(data), named)
                yield from _unzipped(path, data, allowance)
            elif path == named:
                yield _Content(path, data, is_named=True)
            else:
                yield _Content(path, data, project=_list_name(path.parent))
    except OSError as error:
        raise UserError(f"{error.filename or named} can't be read: {error.strerror}.") from None


def _list_name(folder: Path) -> str:
    """vdirsyncer names a calendar's folder with a code, and keeps its real name inside."""
    named = folder / "displayname"
    if named.is_file():
        return text_of(named.read_bytes()[:200]).strip()
    return folder.resolve().name


def _unzipped(path: Path, data: bytes, allowance: _Allowance) -> Iterator[_Content]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = _members(archive, path)
            allowance.spend(sum(member.file_size for member in members), path)
            for member in members:
                inside = path / member.filename.lstrip("/")
                yield _Content(inside, _unpacked(archive, member), is_named=len(members) == 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise UserError(f"{path} is a damaged, encrypted or unusual zip. Unzip it first.") from None


def _members(archive: zipfile.ZipFile, path: Path) -> list[zipfile.ZipInfo]:
    if why := strangers.by_zip_members(archive.namelist()):
        raise UserError(f"{path}: {why} Nothing was imported.")
    members = {
        PurePath(member.filename): member
        for member in archive.infolist()
        if _IN_ZIPS.fullmatch(member.filename) and _is_wanted(PurePath(member.filename))
    }
    if any(inside.parts[0] == "Takeout" for inside in members):  # it may hold all of an account
        mark = google_tasks.MARK.encode()
        lists = [each for each in members.values() if mark in _unpacked(archive, each, 200)]
        if not lists:
            raise UserError(f"{path} holds no Tasks.json. In Google Takeout, select Tasks.")
        return lists
    if not members:
        raise UserError(f"{path} holds no task files. Unzip it, and name the file to import.")
    return [members[inside] for inside in _without_lesser_copies(list(members))]


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, most: int = MAX_BYTES) -> bytes:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError  # the other methods unpack without a bound
    with archive.open(member) as stream:  # a stated size that lies fails its checksum
        return stream.read(min(most, member.file_size))


def _read(content: _Content, file: TaskFile, encoding: str | None) -> TaskFile:
    file.project, file.is_named = content.project, content.is_named
    try:
        kinds.read(content.data, file, encoding)
    except NotTasks as error:
        file.refusal, file.entries = _fault(str(error), file), []
    except UserError as error:
        raise UserError(_fault(str(error), file)) from None
    except RecursionError:
        raise UserError(_fault("it is nested too deeply.", file)) from None
    except (ValueError, OverflowError) as error:
        # The libraries' messages name the value: "Invalid isoformat string: 'soon'".
        raise UserError(_fault(f"{error}.", file)) from None
    file.entries.sort(key=lambda entry: entry.line)  # readers put a series off to the end
    return file


def _fault(cause: str, file: TaskFile) -> str:
    if cause.startswith("line "):
        return f"{file.path}, {cause} Nothing was imported."
    if file.line:
        return f"{file.path}, line {file.line}: {cause} Nothing was imported."
    return f"{file.path}: {cause} Nothing was imported."
