"""Results as text, for any front end. Whatever comes out is safe to print."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from itertools import pairwise

import msgspec

from assistant.drawing.pieces import safe as safe
from assistant.drawing.pieces import screen_of
from assistant.drawing.widths import wrap
from assistant.styled import Styled, joined
from assistant.tasks import wording
from assistant.tasks.task import Change, Task
from assistant.toolkit import Failure, Prose, Question, Receipt, Reply, Report, Result, Table, Text
from assistant.toolkit.layout import Row, Section
from assistant.toolkit.reply import Step
from config import redact

RECEIPT_LINES = 20

_BATCH = 1_000
# Legal in JSON, but a terminal obeys some and a reader of lines splits at others.
_TO_ESCAPE = r"[\x80-\x9f\u2028\u2029]"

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
        if not _is_only_offered(step, reply)
    ]
    head: dict[str, object] = {
        "reply": plain(reply, now),
        "via": reply.via,
        "calls": calls,
        "shown": [task.exported() for task in reply.shown],
        "question": reply.question is not None,
    }
    for part in reply.parts:
        if isinstance(part, Text):
            head |= part.fields
        elif isinstance(part, Table) and part.total > len(part.tasks):
            head["total"] = part.total
    yield as_json(head).removesuffix("}") + ',"changed":['
    changed = list({change.task.id: change.task for change in reply.changes}.values())
    for start in range(0, len(changed), _BATCH):
        if start:
            yield ","
        yield as_json([task.exported() for task in changed[start : start + _BATCH]])[1:-1]
    yield "]}"


def _is_only_offered(step: Step, reply: Reply) -> bool:
    """Whether the step is a guess at a message that was not understood, put as a question."""
    if reply.via != "none":
        return False
    return step.call.guess is not None and isinstance(step.result, Question)


def as_json(value: object) -> str:
    text = redact(msgspec.json.encode(value).decode())
    if text.isascii():
        return text
    return re.sub(_TO_ESCAPE, lambda found: f"\\u{ord(found[0]):04x}", text)


def text_of(
    result: Result,
    now: datetime,
    width: int | None = None,
    paint: Paint = _unpainted,
    *,
    has_buttons: bool = False,
) -> str:
    """With a `width`, tables are set in columns and long lines are wrapped at spaces."""
    lines = partial(_lines, width, paint)
    match result:
        case Prose():
            shown = list(_painted(styled(result, now), width, paint))
        case Table() | Report():
            shown = _drawn(result, now, width, paint)
        case Text(ok=False):
            shown = lines("bad", result.text)
        case Text():
            shown = lines("plain", result.text)
        case Failure():
            shown = lines("bad", f"Not done: {result.text}")
        case Receipt(in_brief=True):
            shown = lines("good", result.heading) + lines("dim", *result.notes)
        case Receipt():
            named, others = _named(result)
            shown = lines("plain", result.heading) + list(_changes(named, now, width, paint))
            shown += lines("plain", others) + lines("dim", *result.notes)
        case Question():
            shown = _asked(result, now, width, paint, has_buttons)
    return "\n".join(shown)


def styled(result: Result, now: datetime) -> Styled:
    """The result with its emphasis, for a front end that does its own wrapping."""
    if isinstance(result, Table | Report):
        from assistant.drawing import phone

        return phone.draw(result, now)
    if isinstance(result, Receipt) and not result.in_brief:
        from assistant.drawing import receipts

        named, others = _named(result)
        parts = [Styled(safe(result.heading)), *receipts.lines(named, now, numbered=False)]
        parts += [Styled(safe(text)) for text in (others, *result.notes)]
        return joined((part for part in parts if part.text), "\n")
    if not isinstance(result, Prose):
        return Styled(text_of(result, now, has_buttons=True))
    from frontends import markdown

    read = markdown.read(safe(result.text))
    # Markup in the middle of a key would have hidden it until now.
    if safe(read.text) == read.text:
        return read
    return Styled(safe(read.text))


def _lines(width: int | None, paint: Paint, style: str, *texts: str) -> list[str]:
    whole = (line for text in texts if text for line in safe(text).split("\n"))
    return [paint(style, piece) for line in whole for piece in wrap(line, width, hang="  ")]


def _asked(
    question: Question, now: datetime, width: int | None, paint: Paint, has_buttons: bool
) -> list[str]:
    """A choice stands above its tasks, and any other question under them."""
    text = question.text
    if not has_buttons:
        text = _with_hint(question)
    preface = _lines(width, paint, "plain", question.preface)
    asked = _lines(width, paint, "bold", text)
    subjects = _subjects(question, now, width, paint)
    if question.name:
        return preface + asked + subjects
    return preface + subjects + asked


def _with_hint(question: Question) -> str:
    if question.blank:
        return question.text
    if question.name and len(question.tasks) > 1:
        return f"{question.text} Give its number."
    return f"{question.text} (yes/no)"


def _subjects(question: Question, now: datetime, width: int | None, paint: Paint) -> list[str]:
    """The changes or the tasks that a question is about."""
    if question.changes:
        proposals = (wording.proposal_line(change, now) for change in question.changes)
        shown = _lines(width, paint, "plain", *proposals)
    elif _names_its_task(question, now):
        shown = []
    else:
        shown = _drawn(Report("", sections=[_rows(question.tasks)]), now, width, paint)
    if (rest := question.total - len(question.changes or question.tasks)) > 0:
        shown += _lines(width, paint, "dim", f"and {rest:,} more")
    return shown


def _drawn(result: Table | Report, now: datetime, width: int | None, paint: Paint) -> list[str]:
    if width is None:
        from assistant.drawing import plain

        text = plain.draw(screen_of(result), now, spaced=isinstance(result, Report))
        if text:
            return [text]
        return []
    from assistant.drawing import columns

    return columns.draw(screen_of(result), now, width, paint)


def _names_its_task(question: Question, now: datetime) -> bool:
    """Whether a row above it would only repeat it."""
    if len(question.tasks) != 1:
        return False
    [task] = question.tasks
    is_bare = wording.task_line(task, now) == wording.name(task)
    return is_bare and f"#{task.id} " in question.text


def _rows(tasks: Sequence[Task]) -> Section:
    return Section("", [Row(task) for task in tasks])


def _named(receipt: Receipt) -> tuple[Sequence[Change], str]:
    """The changes that get a line each, and a line for the others."""
    changes = receipt.changes
    if len(changes) <= RECEIPT_LINES:
        return changes, ""
    return changes[:5], f"and {len(changes) - 5:,} more, {len(changes):,} in all."


def _changes(
    changes: Sequence[Change], now: datetime, width: int | None, paint: Paint
) -> Iterator[str]:
    if width is None:
        yield from (safe(wording.change_line(change, now)) for change in changes)
        return
    from assistant.drawing import receipts

    def coloured(style: str, text: str) -> str:
        if style == "bold":
            return paint("good", text)
        return paint("dim", text)

    for line in receipts.lines(changes, now, numbered=True):
        yield from _painted(line, width, coloured, "  ")


def _painted(text: Styled, width: int | None, paint: Paint, least: str = "") -> Iterator[str]:
    for line in text.cut_into(text.text.split("\n")):
        hang = _hanging_indent(line.text, width, least)
        first, *others = wrap(line.text, width, hang) or [""]
        pieces = line.cut_into([first, *(other.removeprefix(hang) for other in others)])
        indent = ""
        for piece in pieces:
            yield indent + _in_styles(piece, paint)
            indent = hang


def _hanging_indent(line: str, width: int | None, least: str) -> str:
    """What runs over goes on under the text of a list's item, and not under its mark."""
    indent = re.match(r"[ │]*(• |\d+[.)] )?", line)
    if not (indent and indent[0]):
        return least
    return " " * min(len(indent[0]), (width or 0) // 2)


def _in_styles(line: Styled, paint: Paint) -> str:
    edges = {0, len(line.text), *(at for span in line.spans for at in (span.start, span.end))}
    runs = []
    for start, end in pairwise(sorted(edges)):
        run = line.text[start:end]
        for span in line.cut(start, end).spans:
            run = paint(span.style, run)
        runs.append(run)
    return "".join(runs)
