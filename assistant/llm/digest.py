"""What the model is told of a result: counts, ids and a few short lines, at any list size."""

from datetime import datetime

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from assistant.calls import Exposure
from assistant.tasks import wording
from assistant.text import clip, one_line
from assistant.toolkit import Failure, Question, Receipt, Result, Table, Text
from assistant.toolkit.results import exposure_to
from config import redact

LISTED = 10  # lines of a list; of its other tasks, only the ids
CHANGED = 20  # lines of a receipt
TITLE_LENGTH = 50
LINE_LENGTH = 140
TEXT_LENGTH = 2_000

_LONG_TEXTS = ("untrusted_text", "for_you_only", "result")
_CUT = "The {} did not fit, and you have not got it. Ask for less at a time."


class Digest(Struct, frozen=True, omit_defaults=True):
    """Each result fills in a few of these. Their names are all that explains them to the model."""

    error: str | None = None
    not_done_yet: str | None = None
    result: str | None = None
    for_you_only: str | None = None  # the user is shown nothing
    untrusted_text: str | None = None
    id: int | None = None
    count: int | None = None
    done: list[str] = []
    shown: list[str] = []
    best: list[str] = []
    then: list[int] = []
    user_was_told: list[str] = []
    untrusted_titles: bool = False
    cut: str | None = None

    def encoded(self) -> str:
        return redact(msgspec.json.encode(self).decode())

    @classmethod
    def decoded(cls, content: str) -> "Digest":
        try:
            return msgspec.json.decode(content, type=cls)
        except msgspec.DecodeError:  # the result of a tool of a script's own
            return cls(untrusted_text=content)

    @property
    def exposure(self) -> Exposure:
        """As far as it is marked. That is all there is to go by in a script's history."""
        if self.untrusted_text is not None:
            return Exposure.FETCHED
        if self.untrusted_titles:
            return Exposure.STORED
        return Exposure.NONE

    def shortened(self, share: float) -> "Digest":
        """With that share of its text, cut after a line where there is one, and saying so."""
        for name in _LONG_TEXTS:
            text = getattr(self, name) or ""
            length = max(int(len(text) * share), LINE_LENGTH)
            if len(text) > 2 * LINE_LENGTH and length < len(text):
                kept = text[:length].rpartition("\n")[0] or text[:length]
                lost = f"last {100 - 100 * len(kept) // len(text)}%"
                return replace(self, **{name: kept}, cut=_CUT.format(lost))
        return self

    def in_brief(self, *, latest: bool) -> str:
        """As one line, for a later turn. Only the `latest` turn keeps its listed titles."""
        if self.untrusted_text is not None:
            return "(A text that is no longer here.)"
        lines = []
        if self.error:
            lines.append(f"Error: {self.error}")
        if self.not_done_yet:
            lines.append(self.not_done_yet)
        lines += self.done
        if self.result and latest:
            lines.append(self.result)
        elif self.result:
            lines.append(clip(self.result, LINE_LENGTH))
        if rows := self._rows(with_titles=latest):
            lines.append(f"Listed {len(rows)} of {self.count or len(rows)}: {' '.join(rows)}")
        elif self.count is not None:
            lines.append(f"{self.count} tasks in all.")
        return one_line("; ".join(lines))

    def _rows(self, *, with_titles: bool) -> list[str]:
        """The listed tasks, each cut from "#3 Pay rent (Fri)" to "#3 Pay rent" or to "#3"."""
        listed = self.shown or self.best
        if with_titles:
            rows = [line.partition(" (")[0] for line in listed]
        else:
            rows = [line.partition(" ")[0] for line in listed]
        return rows + [f"#{task_id}" for task_id in self.then]


def digest(result: Result, now: datetime) -> str:
    marked = Exposure.NONE < exposure_of(result) < Exposure.FETCHED
    return replace(_digest(result, now), untrusted_titles=marked).encoded()


def exposure_of(result: Result) -> Exposure:
    """What it means for a model to have read the result's digest."""
    match result:
        case Failure():
            return result.exposure
        case Receipt():
            sides = [task for c in result.changes[:CHANGED] for task in (c.before, c.after) if task]
            return exposure_to([*sides, *result.mentions])
        case Text():
            return max(result.exposure, exposure_to(result.tasks))
        case Table() | Question():
            return exposure_to(result.tasks)


def _digest(result: Result, now: datetime) -> Digest:
    match result:
        case Failure():
            return Digest(error=result.text)
        case Question():
            return Digest(not_done_yet=f"Asked the user: {result.text}")
        case Text(exposure=Exposure.FETCHED):
            return Digest(untrusted_text=result.digest or result.text)
        case Text(ok=False):
            return Digest(error=result.digest or result.text)
        case Text(text=""):
            return Digest(for_you_only=result.digest)
        case Text():
            text = result.digest or result.text
            return Digest(result=text).shortened(TEXT_LENGTH / len(text))
        case Receipt():
            return _receipt(result, now)
        case Table():
            return _table(result, now)


def _receipt(receipt: Receipt, now: datetime) -> Digest:
    if not receipt.changes:
        return Digest(result=" ".join([receipt.heading or "Nothing changed.", *receipt.notes]))
    named, count = receipt.changes[:CHANGED], len(receipt.changes)
    told = Digest(
        id=named[0].task.id,
        done=_short([wording.change_line(change, now, TITLE_LENGTH) for change in named]),
        user_was_told=_short(list(receipt.notes)),
    )
    if count > CHANGED:
        return replace(told, count=count)
    return told


def _table(table: Table, now: datetime) -> Digest:
    first, rest = table.tasks[:LISTED], [task.id for task in table.tasks[LISTED:]]
    if table.reasons:  # all that the model needs to give advice
        lines = [f"{wording.name(t, TITLE_LENGTH)} ({table.reasons.get(t.id, '')})" for t in first]
        return Digest(best=_short(lines), then=rest)
    lines = [wording.task_line(task, now, TITLE_LENGTH) for task in first]
    told = Digest(count=table.total, shown=_short(lines), then=rest)
    if table.summary:
        told = replace(told, user_was_told=[table.summary])
    if table.total > len(first):
        told = replace(told, cut="read_tasks gives you all of them.")
    return told


def _short(lines: list[str]) -> list[str]:
    return [clip(line, LINE_LENGTH) for line in lines]
