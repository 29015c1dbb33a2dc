"""Results as text, for any front end. Whatever comes out is safe to print."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from importlib import import_module
from itertools import pairwise

import msgspec

from assistant.styled import Styled
from assistant.tasks import wording
from assistant.text import one_line, plural, printable
from assistant.toolkit import Failure, Prose, Question, Receipt, Reply, Result, Table, Text
from config import redact
from frontends import markdown

RECEIPT_LINES = 20
NARROW = 60  # below this, a task's details go under its title
TITLE_COLUMN = 44

_BATCH = 1_000
# Legal in JSON, but a terminal obeys some and a reader of lines splits at others.
_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x80, 0xA0), 0x2028, 0x2029)}

Paint = Callable[[str, str], str]  # a style's name and a text


def _unpainted(style: str, text: str) -> str:
    return text


def plain(reply: Reply, now: datetime) -> str:
    """All that was said, as plain text."""
    return "\n".join(filter(None, (text_of(part, now) for part in reply.parts)))


def json_line(reply: Reply, now: datetime) -> Iterator[str]:
    """The reply as one line of JSON, in pieces, since an import may have changed a whole list."""
    calls = [
        {
            "tool": step.call.tool,
            "arguments": step.call.arguments,
            "ok": not isinstance(step.result, Failure),
        }
        for step in reply.steps
        if not (step.call.guess and isinstance(step.result, Question) and reply.via == "none")
    ]
    head = {
        "reply": plain(reply, now),
        "via": reply.via,
        "calls": calls,
        "shown": [task.exported() for task in reply.shown],
        "question": reply.question is not None,
    }
    yield as_json(head).removesuffix("}") + ',"changed":['
    changed = list({change.task.id: change.task for change in reply.changes}.values())
    for start in range(0, len(changed), _BATCH):
        if start:
            yield ","
        yield as_json([task.exported() for task in changed[start : start + _BATCH]])[1:-1]
    yield "]}"


def as_json(value: object) -> str:
    text = redact(msgspec.json.encode(value).decode())
    return text if text.isascii() else text.translate(_ESCAPES)


def safe(text: str) -> str:
    return printable(redact(text))


def text_of(
    result: Result, now: datetime, width: int | None = None, paint: Paint = _unpainted
) -> str:
    """With a `width`, tables are set in columns and long lines are wrapped at spaces."""

    def lines(style: str, *texts: str) -> list[str]:
        whole = (line for text in texts if text for line in safe(text).split("\n"))
        return [paint(style, piece) for line in whole for piece in _wrap(line, width, hang="  ")]

    match result:
        case Prose():
            shown = list(_painted(styled(result, now), width, paint))
        case Text():
            shown = lines("plain" if result.ok else "bad", result.text)
        case Failure():
            shown = lines("bad", f"Not done: {result.text}")
        case Receipt():
            named = result.changes if len(result.changes) <= RECEIPT_LINES else result.changes[:5]
            changes = [wording.change_line(change, now) for change in named]
            if rest := len(result.changes) - len(named):
                changes.append(f"and {rest:,} more, {len(result.changes):,} in all.")
            shown = lines("plain", result.heading) + lines("good", *changes)
            shown += lines("dim", *result.notes)
        case Question():
            how = "Give its number." if len(result.tasks) > 1 and result.name else "(yes/no)"
            asked = lines("bold", result.text if result.blank else f"{result.text} {how}")
            if result.changes:
                shown = lines("plain", *(wording.proposal_line(c, now) for c in result.changes))
            else:
                shown = list(_rows(Table("", result.tasks, 0), now, width, paint))
            if (rest := result.total - len(result.changes or result.tasks)) > 0:
                shown += lines("dim", f"and {rest:,} more")
            shown = asked + shown if result.name else shown + asked
            shown = lines("plain", result.preface) + shown
        case Table(tasks=[]):
            shown = lines("plain", f"No {result.heading}.") + lines("dim", *result.notes)
        case Table():
            shown = lines(
                "bold", f"{result.heading[0].upper()}{result.heading[1:]}: {result.total:,}"
            )
            shown += _rows(result, now, width, paint)
            rest = result.total - len(result.tasks)
            more = f'{plural(rest, "more task")}: say "more".' if rest else ""
            shown += lines("dim", more, *result.notes)
    return "\n".join(shown)


def styled(result: Result, now: datetime) -> Styled:
    """The result with its emphasis, for a front end that does its own wrapping."""
    if not isinstance(result, Prose):
        return Styled(text_of(result, now))
    read = markdown.read(safe(result.text))
    # Markup in the middle of a key would have hidden it until now.
    return read if safe(read.text) == read.text else Styled(safe(read.text))


def _painted(text: Styled, width: int | None, paint: Paint) -> Iterator[str]:
    for line in text.cut_into(text.text.split("\n")):
        # What runs over goes on under the text of a list's item, and not under its mark.
        indent = re.match(r"[ │]*(• |\d+[.)] )?", line.text)
        hang = " " * min(len(indent[0]), (width or 0) // 2) if indent else ""
        first, *others = _wrap(line.text, width, hang) or [""]
        pieces = line.cut_into([first, *(other.removeprefix(hang) for other in others)])
        for place, piece in enumerate(pieces):
            yield (hang if place else "") + _in_styles(piece, paint)


def _in_styles(line: Styled, paint: Paint) -> str:
    edges = {0, len(line.text), *(at for span in line.spans for at in (span.start, span.end))}
    runs = []
    for start, end in pairwise(sorted(edges)):
        run = line.text[start:end]
        for span in line.cut(start, end).spans:
            run = paint(span.style, run)
        runs.append(run)
    return "".join(runs)


def _rows(table: Table, now: datetime, width: int | None, paint: Paint) -> Iterator[str]:
    tasks, day = table.tasks, None
    mixed = len({task.status for task in tasks}) > 1
    id_width = max((len(str(task.id)) for task in tasks), default=0) + 2
    titles = [safe(one_line(task.title)) for task in tasks]
    room = (width or 0) - id_width
    column = min(max(map(_cells, titles), default=0), max(TITLE_COLUMN, room // 2), room * 3 // 5)
    for task, title in zip(tasks, titles, strict=True):
        if table.by_day and task.day and task.day != day:
            day = task.day
            near = {0: "Today, ", 1: "Tomorrow, "}.get((day - now.date()).days, "")
            yield paint("bold", near + wording.day_words(day, now.date()))
        due = (task.due_time or "") if day == task.due_date else wording.due_words(task, now)
        details = table.reasons.get(task.id) or "; ".join(
            filter(None, (due, *wording.facts(task, now)))
        )
        if mixed and task.status != "pending":
            details = f"{task.status}; {details}".removesuffix("; ")
        details = safe(details)
        if width is None:
            yield f"#{task.id} {title}" + (f" ({details})" if details else "")
            continue
        style = "bad" if task.is_overdue(now) else "dim"
        if width < NARROW:
            body = _wrap(title, room) + [
                paint(style, part) for part in _wrap(details, room) if part
            ]
        else:
            left, right = _wrap(title, column), _wrap(details, room - column - 2)
            left += [""] * (len(right) - len(left))
            right += [""] * (len(left) - len(right))
            body = [
                f"{a}{' ' * (column + 2 - _cells(a))}{paint(style, b)}" if b else a
                for a, b in zip(left, right, strict=True)
            ]
        yield paint("id", f"#{task.id}".ljust(id_width)) + f"\n{' ' * id_width}".join(body)


def _cells(text: str) -> int:
    """The columns that a terminal gives the text."""
    return len(text) if text.isascii() else int(import_module("wcwidth").width(text))


def _wrap(text: str, width: int | None, hang: str = "") -> list[str]:
    if width is None or _cells(text) <= width:
        return [text]
    # wcwidth knows wide characters, but is slow to import.
    wrap = import_module("textwrap" if text.isascii() else "wcwidth").wrap
    whole_links = {"break_on_hyphens": False, "break_long_words": "://" not in text}
    return list(wrap(text, max(width, 4), subsequent_indent=hang, **whole_links))
