"""Todoist's CSV: one file a project, alone or in a backup's zip."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from assistant.errors import UserError
from assistant.formats import identity
from assistant.formats.dates import Dates, zone_named
from assistant.formats.reading import Reading, unique
from assistant.tables import Row, Sheet, read_sheet
from assistant.tasks.task import Priority, Task
from assistant.text import clip, one_line

_NAMES = """type content description priority indent author responsible date date_lang timezone
    duration duration_unit deadline deadline_lang is_collapsed"""
_COLUMNS = {name: name for name in _NAMES.split()}
# In the CSV, 1 is p1. Todoist's API counts the other way.
_PRIORITIES: dict[str, Priority] = {"1": "high", "2": "high", "3": "medium", "4": "medium"}
_MINUTES = {"minute": 1, "day": 24 * 60}
_LABEL = re.compile(r"(?<!\S)@([^\s@]+)")
_ATTACHMENT = re.compile(r"\[\[file (\{.*)", re.DOTALL)


def sheet(text: str) -> Sheet | None:
    found = read_sheet(text, _COLUMNS)
    return found if found and {"type", "content"} <= found.columns.keys() else None


def read(text: str, file: Reading) -> None:
    def rows() -> Iterator[Row]:
        return found.rows if (found := sheet(text)) else iter(())

    file.kind = "Todoist"
    file.remark("Priorities p1 and p2 (1 and 2 in the file) are high; p3 and p4 are medium.")
    file.remark("The file's name is the project, and labels are tags.")
    # "Home [2203306141].csv" in a backup, and "Home (1).csv" when downloaded twice.
    file.project = re.sub(r"( ?\[\w+\])?( \(\d+\))?$", "", file.path.stem) or None
    written: dict[str, None] = {}
    authors = set()
    for row in rows():
        written |= dict.fromkeys(row.cells.get(name, "") for name in ("date", "deadline"))
        authors.add(row.cells.get("author"))
    dates, shared = Dates(file, written), len(authors - {None}) > 1
    above: list[tuple[int, int]] = []  # the indent and line of each task that can be a parent
    for section, row, comments in _tasks(rows(), file):
        file.line = row.line
        indent = _number(row, "indent", file) or 1
        while above and above[-1][0] >= indent:
            above.pop()
        file.keep("Section", section)
        file.keep("Author", row.cells.get("author") if shared else None)
        for label, comment in comments:
            file.keep(label, comment)
        _add(row, file.local(above[-1][1]) if above else None, dates)
        above.append((indent, row.line))


def _tasks(rows: Iterable[Row], file: Reading) -> Iterator[tuple[str, Row, list[tuple[str, str]]]]:
    """Each task's row with its section and its comments, which are rows of their own."""
    section = ""
    held: tuple[str, Row] | None = None
    comments: list[tuple[str, str]] = []
    for row in rows:
        content = row.cells.get("content", "")
        match kind := row.cells.get("type", "task").lower():
            case "task":
                if held:
                    yield (*held, comments)
                    comments = []
                held = section, row
            case "section":
                section = content
            case "note":
                comments.append(("Comment" if held else "Project comment", _comment(content)))
            case "reminder":
                comments += row.others.items()
            case "meta":
                pass  # how Todoist lays the project out
            case _:
                file.line = row.line
                raise UserError(f'TYPE is "{clip(kind, 30)}", not task, section or note.')
    if held:
        yield (*held, comments)


def _add(row: Row, parent: str | None, dates: Dates) -> None:
    file, cells = dates.file, row.cells
    content = cells.get("content", "").removeprefix("* ")  # the mark of a heading
    title = one_line(_LABEL.sub("", content)) or content
    priority = _number(row, "priority", file)
    if priority and str(priority) not in _PRIORITIES:
        file.give_up("Priority", cells["priority"])
    file.keep("Responsible", cells.get("responsible"))
    for name, value in row.others.items():
        file.keep(name, value)
    zone = zone_named(cells.get("timezone", ""))
    when = dates.when("Date", _english(row, "date", file), zone=zone)
    unit = _MINUTES.get(cells.get("duration_unit", "").lower(), 1)
    task = Task(
        title=title,
        description=cells.get("description", ""),
        priority=_PRIORITIES.get(str(priority), "medium"),
        project=file.project,
        tags=unique(_LABEL.findall(content)),
        created_at=file.created,
        deadline=dates.day("Deadline", _english(row, "deadline", file)),
        estimate=_number(row, "duration", file) * unit or None,
        source=identity.row_source(file, title, file.project, cells.get("date")),
    )
    file.add(task, when, key=file.local(row.line), parent=parent)


def _english(row: Row, name: str, file: Reading) -> str | None:
    """A date cell, unless it has words of another language: "mar" is a Tuesday in Spanish."""
    text = row.cells.get(name, "")
    if row.cells.get(f"{name}_lang", "en").lower()[:2] != "en" and re.search(r"[^\W\dTZ]", text):
        file.give_up(name.capitalize(), text)
        return None
    return text


def _number(row: Row, name: str, file: Reading) -> int:
    text = row.cells.get(name, "0")
    if found := re.fullmatch(r"[pP]?(\d{1,5})([.,]0+)?", text):
        return int(found[1])
    file.give_up(name.capitalize(), text)
    return 0


def _comment(text: str) -> str:
    """A comment with its attachment as a name and an address, not as a page of JSON."""
    with suppress(ValueError, KeyError, RecursionError):
        if found := _ATTACHMENT.search(text):
            about = json.loads(found[1].removesuffix("]]"))
            words, address = text[: found.start()].strip(), about.get("file_url") or about["url"]
            name = about.get("file_name") or about.get("title")
            return f"{words} ({name})" if str(address) in words else f"{words} ({name}: {address})"
    return text
