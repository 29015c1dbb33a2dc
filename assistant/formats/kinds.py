"""Which format a file is in. What it holds decides, since people rename and re-save files."""

import re
import sqlite3
from contextlib import closing, suppress
from itertools import chain

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.formats import (
    google_tasks,
    ical,
    native,
    outline,
    spreadsheet,
    strangers,
    taskwarrior,
    text_lists,
    ticktick,
    todoist,
    todotxt,
)
from assistant.formats.encoding import decoded, encoding_named
from assistant.formats.json_objects import records
from assistant.formats.task_file import NotTasks, TaskFile
from assistant.storage import tutorial
from assistant.tables import NO_BREAK_SPACE
from assistant.tasks.identity import format_1_uid

_NOTES = (".md", ".markdown")
_LISTS = ("", ".txt", ".text", ".todo", ".list", ".org", *_NOTES)
_TABLES = (".csv", ".tsv")
_HEAD = 100_000  # characters that are enough to tell a format by
_CALENDAR = re.compile(r"(```\w*\s+)?BEGIN:VCALENDAR", re.IGNORECASE)
_JSON = re.compile(r'(\[\s*)?\{\s*"|\[\s*\]\s*$')
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_NOTION_PAGE = re.compile(r" [0-9a-f]{32}$")


def read(data: bytes, file: TaskFile, encoding: str | None) -> None:
    """Raises NotTasks for a file that is no list of tasks, and UserError for a faulty one."""
    if data.startswith(b"SQLite format 3\0"):
        _read_database(data, file)
    elif why := strangers.by_first_bytes(data):
        raise NotTasks(why)
    else:
        _read_text(_text(data, file, encoding), file)


def _text(data: bytes, file: TaskFile, encoding: str | None) -> str:
    found = decoded(data, encoding)
    if found.encoding.startswith("utf") and not encoding:
        return found.text
    if encoding is None:
        file.remark(
            f"The text is not UTF-8, so it is read as {_usual_name(found.encoding)}. "
            "If letters look wrong, name its encoding: --encoding windows-1251."
        )
    elif encoding_named(encoding) != found.encoding and not found.encoding.startswith("utf"):
        raise UserError(f"the text is not in {encoding}.")
    else:
        file.remark(f"The text is read as {_usual_name(found.encoding)}.")
    return found.text


def _usual_name(encoding: str) -> str:
    return re.sub(r"^cp(125\d)$", r"Windows-\1", encoding)


def _read_text(text: str, file: TaskFile) -> None:
    suffix, head = file.path.suffix.lower(), text[:_HEAD].lstrip()
    if "\0" in head:
        file.line = text.count("\n", 0, text.index("\0")) + 1
        raise NotTasks(
            f"there is a NUL character, so this is not text. I can import {strangers.KINDS}."
        )
    if not head:
        return
    if why := strangers.by_text(head):
        raise NotTasks(why)
    if suffix == ".ics" or _CALENDAR.match(head):
        ical.read(text, file)
    elif suffix == ".json" or _JSON.match(head):
        _read_json(text, file)
    elif todoist.sheet(head):
        todoist.read(text, file)
    elif ticktick.sheet(head):
        ticktick.read(text, file)
    elif suffix in _TABLES or _is_table(head):
        spreadsheet.read(text, file)
    else:
        _read_lines(text.replace(NO_BREAK_SPACE, " "), file)


def _read_json(text: str, file: TaskFile) -> None:
    found = records(text, file)
    first = next(found, None)
    if first is None:
        return
    if google_tasks.wrote(first):
        for record in chain([first], found):
            google_tasks.read(record, file)
    elif taskwarrior.wrote(first):
        taskwarrior.read(chain([first], found), file)
    elif native.wrote(first):
        native.read(chain([first], found), file)
    else:
        file.line = 0
        raise NotTasks(strangers.about_json(first))


def _read_lines(text: str, file: TaskFile) -> None:
    suffix, head = file.path.suffix.lower(), text[:_HEAD].lstrip()
    is_todotxt = todotxt.is_likely(head)
    may_be_a_list = suffix in _LISTS or is_todotxt
    is_binary = len(_CONTROL.findall(head)) > len(head) / 20
    if is_binary or not may_be_a_list:
        raise NotTasks(f"that is not a kind of file that I know. I can import {strangers.KINDS}.")
    if suffix == ".org" or (suffix not in _NOTES and outline.ORG.search(head)):
        outline.read(text, file, is_org=True)
    elif outline.is_logseq(head):
        outline.read(text, file, is_org=False)
    elif text_lists.BOXES.search(text):
        text_lists.read(text, file)
    elif _NOTION_PAGE.search(file.path.stem):
        raise NotTasks("it is one page from Notion. Export the database as CSV, and import that.")
    elif is_todotxt:
        todotxt.read(text, file)
    elif why := strangers.unlike_a_list(head):
        raise NotTasks(why)
    elif suffix in _NOTES or text_lists.SIGNS.search(head):
        text_lists.read(text, file)
    else:
        todotxt.read(text, file)


def _is_table(head: str) -> bool:
    """Excel saves tables as .txt too. One known word is no header: "Notes" may be a task."""
    found = spreadsheet.sheet(head)
    if found is None or len(found.columns) < 2:
        return False
    return found.separator != "|" or not text_lists.BOXES.search(head)


def _read_database(data: bytes, file: TaskFile) -> None:
    file.kind = "the tutorial's list"
    tasks = None
    with suppress(sqlite3.Error), closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(data)  # a copy, so that nothing can touch the file
        if tutorial.wrote(db):
            tasks = tutorial.read_tasks(db, file.now)
    if tasks is None:
        raise NotTasks(
            "that database is damaged or not the tutorial's. Export another program's list as CSV "
            "or plain text. To bring in another Task Agent list or a backup, export it with "
            "TASK_AGENT_DB set to it, and import that."
        )
    for task in tasks:
        uid = format_1_uid(task.id, task.created_at, task.source)  # as if it had been upgraded
        file.add(replace(task, uid=uid), by_title=True)
