"""A checklist in Markdown or plain text: bullets, boxes, headings and indented steps."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from assistant.formats import identity
from assistant.formats.dates import Dates
from assistant.formats.reading import Reading
from assistant.tables import lines
from assistant.tasks.task import Status, Task
from assistant.text import one_line, plural

_BULLET = r"(?:[-*+•◦▪–]|\d{1,6}[.)])[ \t]+"
_BOX = r"(?:\[(?P<box>[ xX/-]?)\](?!\()|(?P<tick>[☐☑☒✓✔✅]))"
_ITEM = re.compile(rf"(?P<bullet>{_BULLET})?(?:{_BOX}\s*)?")
_HEADING = re.compile(r"#{1,6}\s+(.+)")
_RULE = re.compile(r"[-*_= ]+|[•◦▪–+]|```\w*")
_DUE = re.compile(r"(?:(?<!\S)due:|📅 ?)(\d[\d/.-]+)")  # the second is Obsidian's
_STATUSES: dict[str, Status] = {"-": "deleted", **dict.fromkeys("xX☑☒✓✔✅", "completed")}

BOXES = re.compile(rf"^[ \t]*(?:{_BULLET})?{_BOX}", re.MULTILINE)
SIGNS = re.compile(rf"^[ \t]*(?:{_BULLET}|#{{1,6}} )", re.MULTILINE)


class _Item(Struct):
    line: int
    indent: int
    text: str
    status: Status
    project: str | None
    notes: list[str] = []


def read(text: str, file: Reading) -> None:
    file.kind = "checklist"
    dates = Dates(file, _DUE.findall(text))
    above: list[_Item] = []
    for item in _items(text, file):
        file.line = item.line
        while above and (above[-1].indent >= item.indent or above[-1].project != item.project):
            above.pop()
        due = found[1] if (found := _DUE.search(item.text)) else None
        title = one_line(_DUE.sub("", item.text, 1)) or item.text
        task = Task(
            title=title,
            description="\n".join(item.notes),
            status=item.status,
            project=item.project,
            created_at=file.created,
            deleted_at=file.created if item.status == "deleted" else None,
            source=identity.row_source(file, title, item.project, due),
        )
        parent = file.local(above[-1].line) if above else None
        file.add(task, dates.when("Due", due), key=file.local(item.line), parent=parent)
        above.append(item)


def _has_prose(text: str, file: Reading) -> bool:
    """Whether lines with no bullet or box are not tasks: in Markdown, or if few are like that."""
    outermost = (line for line in lines(text) if not (line[0].isspace() or _HEADING.match(line)))
    marked = Counter(bool((mark := _ITEM.match(line)) and mark.end()) for line in outermost)
    markdown = file.path.suffix.lower() in (".md", ".markdown")
    return marked[True] > (0 if markdown else marked[False])


def _items(text: str, file: Reading) -> Iterator[_Item]:
    has_prose = _has_prose(text, file)
    project, item, prose = None, None, []
    for number, line in enumerate(lines(text), 1):
        words, wide = line.strip(), line.expandtabs(4)
        indent, mark = len(wide) - len(wide.lstrip()), _ITEM.match(words)
        if not mark or mark.end() == len(words) or _RULE.fullmatch(words):
            continue
        if heading := _HEADING.fullmatch(words):
            project = heading[1].rstrip("#: ") or None
            file.remark("Headings are projects.")
        elif mark.end() or not has_prose:
            if item:
                yield item
            status = _STATUSES.get(mark["box"] or mark["tick"], "pending")
            item = _Item(number, indent, words[mark.end() :], status, project)
        elif item and indent > item.indent:
            item.notes.append(words)
        else:
            prose.append(number)
    if item:
        yield item
    if prose:
        where = ", ".join(map(str, prose[:5])) + ("…" if prose[5:] else "")
        file.remark(f"Left out, with no bullet or box: {plural(len(prose), 'line')} ({where}).")
