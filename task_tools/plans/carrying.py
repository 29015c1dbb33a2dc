"""The stored plan on other screens: Today, the briefing and what to do next."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from itertools import islice

from msgspec import Struct

from assistant.errors import UserError
from assistant.planning.outline import Slot
from assistant.planning.wording import block_words, blocks_words
from assistant.storage import plans, views
from assistant.storage.reading import with_ids
from assistant.tasks.task import Task
from assistant.tasks.view import View
from assistant.toolkit.layout import BETWEEN, Entry, Row
from task_tools.plans import lines, standing


class Carried(Struct, frozen=True):
    """What is left of a day's plan."""

    work: Sequence[tuple[datetime, Row]] = ()  # less the tasks that have a time of their own
    is_cut: bool = False  # there is more work than was asked for
    time_off: Sequence[tuple[datetime, Entry]] = ()
    minutes: int = 0
    warnings: Sequence[str] = ()


def on(day: date, now: datetime, most: int | None) -> Carried | None:
    """Today's, or that of a later day that the user has planned, with up to `most` blocks."""
    today, kept = now.date(), plans.outlined()
    if day > today and kept and day > kept.outline.through:
        return None
    try:
        outline = standing.outline(now)
    except UserError as error:  # the screen that carries it must still come
        return Carried(warnings=[f"No plan: {error}"])
    if outline is None or day > outline.through:
        return None
    every = outline.on(day)
    slots = every[:most]
    late = outline.threat.first_ids if outline.threat else []
    tasks = _tasks([*late, *_ids(slots)], now)
    starts = [slot.block.start for slot in slots]
    return Carried(
        work=list(zip(starts, lines.rows(slots, tasks, today), strict=True)),
        is_cut=len(every) > len(slots),
        time_off=[(start, entry) for start, _, entry in lines.time_off(plans.wishes(), day, now)],
        minutes=outline.minutes.get(day, 0),
        warnings=list(lines.warnings(outline.threat, tasks, today)),
    )


def next_up(
    view: View, now: datetime, limit: int, minutes: int | None
) -> tuple[list[tuple[Task, str]], list[str]]:
    """What can be started now, in the plan's order and with its time and reason; and any notes."""
    today, outline = now.date(), standing.outline(now)
    if outline is None:
        return [], []
    offered: Iterable[Slot] = outline.up_next(now, minutes)
    if view != View():
        within = set(views.ids(view, now, among=_ids(outline.slots)))
        offered = (slot for slot in offered if slot.block.task_id in within)
    slots, picks = list(islice(offered, limit)), []
    tasks = _tasks([*_ids(slots), *outline.passed], now)
    for slot, row in zip(slots, lines.rows(slots, tasks, today), strict=True):
        picks.append((row.task, f"planned {block_words(slot.block, today)}{BETWEEN}{row.note}"))
    if not picks or view != View():
        return picks, []
    return picks, list(lines.passed([tasks[task_id] for task_id in outline.passed]))


def times_of(task: Task, now: datetime) -> str:
    try:
        outline = standing.outline(now)
    except UserError:  # the screens that carry the plan say why there is none
        return ""
    if outline is None:
        return ""
    theirs = (slot for slot in outline.slots if slot.block.task_id == task.id)
    return blocks_words([slot.block for slot in theirs if not slot.is_timed], now.date())


def _ids(slots: Sequence[Slot]) -> list[int]:
    return [slot.block.task_id for slot in slots]


def _tasks(ids: Sequence[int], now: datetime) -> dict[int, Task]:
    return {task.id: views.standing(task, now) for task in with_ids(ids)}
