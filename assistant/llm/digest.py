"""What the model is told of a result: counts, ids and a few short lines, at any list size."""

from datetime import datetime
from typing import Any

import msgspec

from assistant.tasks import wording
from assistant.text import clip
from assistant.toolkit import Failure, Question, Receipt, Result, Table, Text

OUTSIDE = "untrusted_text"  # the key that marks other people's words in the history
LINES = 10
TITLE_LENGTH = 50
LINE_LENGTH = 140


def digest(result: Result, now: datetime) -> str:
    return msgspec.json.encode(_summary(result, now)).decode()


def _summary(result: Result, now: datetime) -> dict[str, Any]:
    match result:
        case Failure():
            return {"error": result.text}
        case Question():
            return {"not_done_yet": f"Asked the user: {result.text}"}
        case Text():
            key = OUTSIDE if result.outside else "result" if result.ok else "error"
            return {key: result.digest or result.text}
        case Receipt(changes=[]):
            return {"result": " ".join(["Nothing changed.", *result.notes])}
        case Receipt():
            lines = [wording.change_line(c, now, TITLE_LENGTH) for c in result.changes[:LINES]]
            summary = {"id": result.changes[0].task.id, "done": _short(lines)}
            return summary | ({"count": len(result.changes)} if result.changes[LINES:] else {})
        case Table() if result.reasons:  # all that the model needs to give advice
            lines = [
                f"{wording.name(task, TITLE_LENGTH)} ({result.reasons[task.id]})"
                for task in result.tasks[:LINES]
            ]
            return {"today": wording.day_words(now.date(), now.date()), "best": _short(lines)}
        case Table():
            lines = [wording.task_line(task, now, TITLE_LENGTH) for task in result.tasks[:LINES]]
            rest = (
                {"then": [task.id for task in result.tasks[LINES:]]} if result.tasks[LINES:] else {}
            )
            return {"count": result.total, "shown": _short(lines)} | rest


def _short(lines: list[str]) -> list[str]:
    return [clip(line, LINE_LENGTH) for line in lines]
