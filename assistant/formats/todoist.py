"""Todoist's CSV: one file a project, alone or in a backup's zip."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from assistant.errors import UserError
from assistant.formats import identity
from assistant.formats.dates import Dates, instant_of
from assistant.formats.tags import unique
from assistant.formats.task_file import TaskFile
from assistant.formats.zones import zone_named
from assistant.language.reminder_words import MAX_REMINDERS
from assistant.tables import Row, Sheet, read_sheet
from assistant.tasks.task import Priority, Task
from assistant.text import clip, one_line

_NAMES = """type content description priority indent author responsible date date_lang timezone
    duration duration_unit deadline deadline_lang is_collapsed icon reminder_type
    reminder_offset reminder_date reminder_date_lang"""
_COLUMNS = {name: name for name in _NAMES.split()}
# In the CSV, 1 is p1. Todoist's API counts the other way.
_PRIORITIES: dict[str, Priority] = {"1": "high", "2": "high", "3": "medium", "4": "medium"}
_MINUTES = {"minute": 1, "day": 24 * 60}
_LABEL = re.compile(r"(?<!\S)@([^\s@]+)")
_ATTACHMENT = re.compile(r"\[\[file (\{.*)", re.DOTALL)


class _Item(Struct):
    """A task's row, with the rows below it that are about it."""

    row: Row
    section: str
    comments: list[tuple[str, str]]  # each with its label
    reminders: list[Row] = []


def sheet(text: str) -> Sheet | None:
    found = read_sheet(text, _COLUMNS)
    if found and {"type", "content"} <= found.columns.keys():
        return found
    return None


def read(text: str, file: TaskFile) -> None:
    table = sheet(text)
    assert table
    file.kind = "Todoist"
    file.remark("Priorities p1 and p2 (1 and 2 in the file) are high; p3 and p4 are medium.")
    file.remark("The file's name is the project, and labels are tags.")
    # "Home [2203306141].csv" in a backup, and "Home (1).csv" when downloaded twice.
    file.project = re.sub(r"( ?\[\w+\])?( \(\d+\))?$", "", file.path.stem) or None
    rows = list(table.rows)
    dates = Dates(file, (row.cells.get(name, "") for row in rows for name in ("date", "deadline")))
    is_shared = len({row.cells["author"] for row in rows if "author" in row.cells}) > 1
    above: list[tuple[int, int]] = []  # the indent and line of each task that can be a parent
    for item in _items(rows, file):
        file.line = item.row.line
        indent = _number(item.row, "indent", file) or 1
        while above and above[-1][0] >= indent:
            above.pop()
        file.keep("Section", item.section)
        if is_shared:
            file.keep("Author", item.row.cells.get("author"))
        for label, comment in item.comments:
            file.keep(label, comment)
        parent = None
        if above:
            parent = file.local(above[-1][1])
        _add(item, parent, dates)
        above.append((indent, file.line))


def _items(rows: Iterable[Row], file: TaskFile) -> list[_Item]:
    items: list[_Item] = []
    section = ""
    on_the_project: list[tuple[str, str]] = []  # these go to its first task
    for row in rows:
        content = row.cells.get("content", "")
        if not content and "type" not in row.cells:
            continue
        match kind := row.cells.get("type", "task").lower():
            case "task" if items:
                items.append(_Item(row, section, []))
            case "task":
                items.append(_Item(row, section, on_the_project))
            case "section":
                section = content
            case "note" if items:
                items[-1].comments.append(("Comment", _comment(content)))
            case "note":
                on_the_project.append(("Project comment", _comment(content)))
            case "reminder" if items:
                items[-1].reminders.append(row)
            case "meta" | "reminder":
                pass  # how Todoist lays the project out, or a row between tasks
            case _:
                file.line = row.line
                raise UserError(f'TYPE is "{clip(kind, 30)}", not task, section or note.')
    return items


def _add(item: _Item, parent: str | None, dates: Dates) -> None:
    file, row, cells = dates.file, item.row, item.row.cells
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
    for reminder in item.reminders[: MAX_REMINDERS - 1]:
        task = _with_reminder(task, reminder, dates)
    file.add(task, when, key=file.local(row.line), parent=parent)


def _with_reminder(task: Task, row: Row, dates: Dates) -> Task:
    file = dates.file
    if "reminder_offset" in row.cells:
        lead = _number(row, "reminder_offset", file)
        return replace(task, reminders=tuple(sorted({*task.reminders, lead})))
    when = dates.when("Reminder", _english(row, "reminder_date", file))
    if when and when.time and not when.repeat:
        moment = instant_of(when, file.now.tzinfo)
        return replace(task, remind_at=tuple(sorted({*task.remind_at, moment})))
    if when or "reminder_date" not in row.cells:  # one that repeats, or that rings at a place
        file.keep("Reminder", row.cells.get("reminder_date", row.cells.get("reminder_type")))
    return task


def _english(row: Row, name: str, file: TaskFile) -> str | None:
    """A date cell, unless it has words of another language: "mar" is a Tuesday in Spanish."""
    text = row.cells.get(name, "")
    if row.cells.get(f"{name}_lang", "en").lower()[:2] != "en" and re.search(r"[^\W\dTZ]", text):
        file.give_up(name.capitalize(), text)
        return None
    return text


def _number(row: Row, name: str, file: TaskFile) -> int:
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
            if str(address) in words:
                return f"{words} ({name})"
            return f"{words} ({name}: {address})"
    return text
