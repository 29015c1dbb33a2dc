"""What the model is told of a result: counts, ids and a few short lines, at any list size."""

from datetime import datetime

import msgspec
from msgspec import Struct

from assistant.calls import Exposure
from assistant.tasks import wording
from assistant.text import clip
from assistant.toolkit import Failure, Question, Receipt, Result, Table, Text
from assistant.toolkit.results import exposure_to
from config import redact

LINES = 10
TITLE_LENGTH = 50
LINE_LENGTH = 140

Summary = dict[str, object]


class _Marks(Struct):
    """How a digest tells the model, and a script's history tells us, of other people's words."""

    untrusted_text: str | None = None
    untrusted_titles: bool = False


def digest(result: Result, now: datetime) -> str:
    summary = _summary(result, now)
    if Exposure.NONE < exposure_of(result) < Exposure.FETCHED:
        summary["untrusted_titles"] = True
    return redact(msgspec.json.encode(summary).decode())


def exposure_of(result: Result) -> Exposure:
    """What it means for a model to have read the result's digest."""
    match result:
        case Failure():
            return result.exposure
        case Receipt():
            sides = [task for c in result.changes[:LINES] for task in (c.before, c.after) if task]
            return exposure_to([*sides, *result.mentions])
        case Text():
            return max(result.exposure, exposure_to(result.tasks))
        case Table() | Question():
            return exposure_to(result.tasks)


def marked_exposure(content: str) -> Exposure:
    """The exposure of a digest that has come back in a script's history."""
    try:
        marks = msgspec.json.decode(content, type=_Marks)
    except msgspec.DecodeError:  # the result of a tool of the script's own
        return Exposure.FETCHED
    if marks.untrusted_text is not None:
        return Exposure.FETCHED
    return Exposure.STORED if marks.untrusted_titles else Exposure.NONE


def _summary(result: Result, now: datetime) -> Summary:
    match result:
        case Failure():
            return {"error": result.text}
        case Question():
            return {"not_done_yet": f"Asked the user: {result.text}"}
        case Text(exposure=Exposure.FETCHED):
            return {"untrusted_text": result.digest or result.text}
        case Text():
            return {"result" if result.ok else "error": result.digest or result.text}
        case Receipt():
            return _receipt(result, now)
        case Table():
            return _table(result, now)


def _receipt(receipt: Receipt, now: datetime) -> Summary:
    if not receipt.changes:
        return {"result": " ".join(["Nothing changed.", *receipt.notes])}
    lines = [wording.change_line(change, now, TITLE_LENGTH) for change in receipt.changes[:LINES]]
    summary: Summary = {"id": receipt.changes[0].task.id, "done": _short(lines)}
    if len(receipt.changes) > LINES:
        summary["count"] = len(receipt.changes)
    return summary


def _table(table: Table, now: datetime) -> Summary:
    first, rest = table.tasks[:LINES], table.tasks[LINES:]
    if table.reasons:  # all that the model needs to give advice
        lines = [f"{wording.name(task, TITLE_LENGTH)} ({table.reasons[task.id]})" for task in first]
        return {"today": wording.day_words(now.date(), now.date()), "best": _short(lines)}
    lines = [wording.task_line(task, now, TITLE_LENGTH) for task in first]
    summary: Summary = {"count": table.total, "shown": _short(lines)}
    if rest:
        summary["then"] = [task.id for task in rest]
    return summary


def _short(lines: list[str]) -> list[str]:
    return [clip(line, LINE_LENGTH) for line in lines]
