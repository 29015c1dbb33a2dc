"""Files that are not read as tasks, and what to do instead. A refusal is kinder than junk."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

KINDS = "CSV, JSON, iCalendar, todo.txt, a checklist, a zip of these or the tutorial's tasks.db"
MARK_THEM = 'Put "- [ ] " before each line that is a task, or save the tasks as CSV.'

_AS_TEXT = "Copy the tasks into a text file, one a line, and import that."
_AS_CSV = "Save it as CSV, and import that."
_CSV_OR_TEXT = "Export it as CSV instead, or copy the tasks into a text file, one a line."
_SPREADSHEET = f"it is a spreadsheet in its program's own format. {_AS_CSV}"
_DOCUMENT = f"it is a formatted document. {_AS_TEXT}"
_ARCHIVE = "it is an archive that I can't open. Unpack it, and import the files in it."
_BY_FIRST_BYTES = {
    b"%PDF": f"it is a PDF. {_AS_TEXT}",
    b"{\\rtf": _DOCUMENT,
    b"\xd0\xcf\x11\xe0": "it is an old Office file. Save a table as CSV, or a list as plain text.",
    b"!BDN": "it is an Outlook data file. Export its Tasks folder as CSV, and import that.",
    **dict.fromkeys((b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ"), _ARCHIVE),
    **dict.fromkeys((b"\x89PNG", b"\xff\xd8\xff", b"GIF8"), f"it is a picture. {_AS_TEXT}"),
}
_BY_ZIP_MEMBER = {
    "xl/workbook.xml": _SPREADSHEET,
    "Index/Document.iwa": "it is a Numbers or Pages file. Export it as CSV or plain text.",
    "META-INF/manifest.xml": "it is an OpenDocument file. Save it as CSV or plain text.",
    "[Content_Types].xml": _DOCUMENT,
}
_MARKUP = re.compile(r"<(\?xml|!doctype|html|head|body|opml|[a-z]+[ >].*</[a-z]+>)", re.I | re.S)
_TASKPAPER = re.compile(r"^[ \t]*- .* @(done|(due|defer|parallel|autodone)\()", re.MULTILINE)

_CODE = re.compile(
    r"""[{}\[(;]$ | ^[})\]] | \):$ | ^[\w.]+\(.*\)$ | ^</?\w+.*>$ | \ (=>|==|:=|&&)\s
    | ^(\#!|\#include|//|/\*|@\w+[.(]|\[[\w. -]+\]$)
    | ^(import\ [\w.]+$|from\ [\w.]+\ import\ |(def|class|function|const|var)\ \w+\ ?[(:=])
    | \$[{(] | "\$\w | ;\ (then|do)$ | ^(fi|esac|else)$ | ^([^\s:]*:){4}  # shells' files
    | ^(export\ )?[\w.-]+\ ?[<>~+]?==?\ ?\S  # settings and requirements
    | ^[A-Z][A-Z-]*(;\S*)?:(?!\ )  # vCard
    | ^(From|To|Subject|Date|Received|Message-ID|Content-Type):\s  # mail
    | ^\[?\d{4}-\d\d-\d\d[T\ ]\d\d:\d\d:\d\d | ^\w{3}\ +\d+\ \d\d:\d\d:\d\d  # logs
    | \t.*\t | \S,\S.*\S,\S | \S;\S.*\S;\S | ^\|.*\|$  # a table with no header that is known
    | ^[\W\d_]{8,}$ | ^[\w+/=]{40,}$  # figures, or encoded data
    """,
    re.VERBOSE,
)
_CODE_WITHIN = 300  # characters of a line
_FULL_STOP = re.compile(
    r"""[^\W\d]{2}["”’)]?[.!?]["”’)]?(?=\s+["“(]?[A-Z]|[ \t]*$)""", re.MULTILINE
)
_BULLET = re.compile(r"[-*+•◦▪–] |\d{1,6}[.)] ")
_SENTENCE_WORDS = 10  # few tasks are longer and have a full stop
_PARAGRAPH_WORDS = 30
_WRAPPED_AT = 55  # characters


def by_first_bytes(data: bytes) -> str | None:
    return next((why for start, why in _BY_FIRST_BYTES.items() if data.startswith(start)), None)


def by_zip_members(names: Iterable[str]) -> str | None:
    present = set(names)
    return next((why for name, why in _BY_ZIP_MEMBER.items() if name in present), None)


def by_text(head: str) -> str | None:
    if _MARKUP.match(head):
        return f"it is a web page or XML. {_CSV_OR_TEXT}"
    if _TASKPAPER.search(head):
        return f"it is in TaskPaper's format. {MARK_THEM}"
    return None


def about_json(record: dict[str, Any]) -> str:
    if "cards" in record or "idList" in record:
        return f"it is a Trello board. {_CSV_OR_TEXT}"
    if "@odata.context" in record or "@odata.etag" in record:
        return "it is from Microsoft To Do. In Outlook, export its Tasks folder as CSV instead."
    return (
        "that JSON is not from Task Agent, Taskwarrior or Google Tasks. "
        "Export the list as CSV or iCalendar instead."
    )


def unlike_a_list(text: str) -> str | None:
    """Why a text's lines, or its bulleted ones, are not one task each."""
    lines = list(filter(None, map(str.strip, text.splitlines())))
    code = sum(bool(_CODE.search(line[:_CODE_WITHIN])) for line in lines)
    if text.startswith("#!") or code > max(1, len(lines) / 3):
        return f"it looks like code or data, and not like a list of tasks. {MARK_THEM}"
    has_sentences = 10 * len(_FULL_STOP.findall(text)) > len(lines)
    prose = 0
    for line, following in pairwise([*lines, ""]):
        if _is_prose(line) or (has_sentences and _runs_on(line, following)):
            prose += len(line)
    if 2 * prose > sum(map(len, lines)):
        return f"it reads like prose, and not like a list of tasks. {MARK_THEM}"
    return None


def _is_prose(line: str) -> bool:
    words = len(line.split())
    if words >= _PARAGRAPH_WORDS or line.count("。") > 1:
        return True
    if words < _SENTENCE_WORDS or _BULLET.match(line):
        return False
    return bool(_FULL_STOP.search(line))


def _runs_on(line: str, following: str) -> bool:
    """Whether a paragraph was wrapped here."""
    if len(line) < _WRAPPED_AT or not following or _BULLET.match(following):
        return False
    return following[0].islower() or line.endswith(",") or (line + following).isupper()
