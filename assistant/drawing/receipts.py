"""A receipt's lines for a terminal or the phone, where what is routine is said in few words."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from assistant.drawing.pieces import safe
from assistant.styled import Span, Styled
from assistant.tasks import series, wording
from assistant.tasks.task import Change, Task
from assistant.tasks.time_words import time_words
from assistant.toolkit.layout import BETWEEN


def lines(changes: Sequence[Change], now: datetime, *, numbered: bool) -> Iterator[Styled]:
    """`numbered` is whether the reader needs the new number of a series that goes on."""
    ticked = {change.task.series for change in changes if change.task.status == "completed"}
    following = {
        change.task.series: change
        for change in changes
        if change.adds and change.task.repeat and change.task.series in ticked - {None}
    }
    folded = {change.task.id for change in following.values()}
    for change in changes:
        if change.task.id in folded:
            continue
        yield _line(change, now)
        if change.task.status == "completed" and change.task.series in following:
            coming = following.pop(change.task.series).task
            yield Styled(_next(coming, now, numbered=numbered)).styled("italic")


def _line(change: Change, now: datetime) -> Styled:
    """What was done to which task stands out from the details."""
    named = safe(wording.name(change.task))
    if until := _snoozed_until(change):
        line = f"Will remind you of {named} {_soon(until, now)}"
    else:
        line = safe(wording.change_line(change, now))
    return Styled(line, (Span("bold", 0, line.find(named) + len(named)),))


def _next(task: Task, now: datetime, *, numbered: bool) -> str:
    task = series.shown(task, now)
    words = f"Next: {wording.near_due_words(task, now)}"
    if numbered:
        words += f", as #{task.id}"
    if task.streak > 1:
        return f"{words}{BETWEEN}{task.streak:,} in a row"
    return words


def _snoozed_until(change: Change) -> datetime | None:
    """The time of the one more reminder, if that is all that has changed."""
    before, after = change.before, change.task
    if before is None or after.status != "pending":
        return None
    added = set(after.remind_at) - set(before.remind_at)
    is_all = replace(after, remind_at=before.remind_at, snoozes=before.snoozes) == before
    if is_all and len(added) == 1:
        return added.pop()
    return None


def _soon(moment: datetime, now: datetime) -> str:
    local = moment.astimezone(now.tzinfo)
    at = f"at {time_words(local)}"
    if local.date() == now.date():
        return at
    if local.date() == now.date() + timedelta(1):
        return f"tomorrow {at}"
    return f"on {wording.day_words(local.date(), now.date())} {at}"
