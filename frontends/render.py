"""Results as text, for any front end. Whatever comes out is safe to print."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise

import msgspec

from assistant.drawing.pieces import safe as safe
from assistant.drawing.pieces import screen_of
from assistant.drawing.widths import wrap
from assistant.styled import Span, Styled
from assistant.tasks import wording
from assistant.tasks.task import Change, Task
from assistant.toolkit import Failure, Prose, Question, Receipt, Reply, Report, Result, Table, Text
from assistant.toolkit.layout import Row, Section
from config import redact

RECEIPT_LINES = 20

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


def text_of(
    result: Result, now: datetime, width: int | None = None, paint: Paint = _unpainted
) -> str:
    """With a `width`, tables are set in columns and long lines are wrapped at spaces."""

    def lines(style: str, *texts: str) -> list[str]:
        whole = (line for text in texts if text for line in safe(text).split("\n"))
        return [paint(style, piece) for line in whole for piece in wrap(line, width, hang="  ")]

    match result:
        case Prose():
            shown = list(_painted(styled(result, now), width, paint))
        case Table() | Report():
            shown = _drawn(result, now, width, paint)
        case Text():
            shown = lines("plain" if result.ok else "bad", result.text)
        case Failure():
            shown = lines("bad", f"Not done: {result.text}")
        case Receipt(in_brief=True):
            shown = lines("good", result.heading) + lines("dim", *result.notes)
        case Receipt():
            named = result.changes if len(result.changes) <= RECEIPT_LINES else result.changes[:5]
            shown = lines("plain", result.heading)
            shown += [line for change in named for line in _change(change, now, width, paint)]
            if rest := len(result.changes) - len(named):
                shown += lines("plain", f"and {rest:,} more, {len(result.changes):,} in all.")
            shown += lines("dim", *result.notes)
        case Question():
            how = "Give its number." if len(result.tasks) > 1 and result.name else "(yes/no)"
            asked = lines("bold", result.text if result.blank else f"{result.text} {how}")
            if result.changes:
                shown = lines("plain", *(wording.proposal_line(c, now) for c in result.changes))
            else:
                shown = _drawn(Report("", sections=[_rows(result.tasks)]), now, width, paint)
            if (rest := result.total - len(result.changes or result.tasks)) > 0:
                shown += lines("dim", f"and {rest:,} more")
            shown = asked + shown if result.name else shown + asked
            shown = lines("plain", result.preface) + shown
    return "\n".join(shown)


def styled(result: Result, now: datetime) -> Styled:
    """The result with its emphasis, for a front end that does its own wrapping."""
    if isinstance(result, Table | Report):
        from assistant.drawing import phone

        return phone.draw(result, now)
    if not isinstance(result, Prose):
        return Styled(text_of(result, now))
    from frontends import markdown

    read = markdown.read(safe(result.text))
    # Markup in the middle of a key would have hidden it until now.
    return read if safe(read.text) == read.text else Styled(safe(read.text))


def _drawn(result: Table | Report, now: datetime, width: int | None, paint: Paint) -> list[str]:
    if width is None:
        from assistant.drawing import plain

        text = plain.draw(screen_of(result), now, spaced=isinstance(result, Report))
        return [text] if text else []
    from assistant.drawing import columns

    return columns.draw(screen_of(result), now, width, paint)


def _rows(tasks: Sequence[Task]) -> Section:
    return Section("", [Row(task) for task in tasks])


def _change(change: Change, now: datetime, width: int | None, paint: Paint) -> list[str]:
    """A receipt's line, in which what was done to which task stands out from the details."""
    line, named = safe(wording.change_line(change, now)), safe(wording.name(change.task))
    if width is None:
        return [line]
    head = Span("bold", 0, line.find(named) + len(named))
    return list(_painted(Styled(line, (head,)), width, lambda _, text: paint("good", text), "  "))


def _painted(text: Styled, width: int | None, paint: Paint, least: str = "") -> Iterator[str]:
    for line in text.cut_into(text.text.split("\n")):
        # What runs over goes on under the text of a list's item, and not under its mark.
        indent = re.match(r"[ │]*(• |\d+[.)] )?", line.text)
        hang = " " * min(len(indent[0]), (width or 0) // 2) if indent and indent[0] else least
        first, *others = wrap(line.text, width, hang) or [""]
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
