"""The stored plan on other screens: Today, the briefing and what to do next."""

from collections.abc import Sequence
from datetime import date, datetime

from msgspec import Struct

from assistant.errors import UserError
from assistant.planning.following import up_next
from assistant.planning.wording import weekday_words
from assistant.storage import plans, views
from assistant.tasks.task import Task
from assistant.tasks.view import View
from assistant.toolkit.layout import BETWEEN, Entry, Row
from task_tools.plans import standing, timeline, trouble


class Carried(Struct, frozen=True):
    """What is left of a day's plan."""

    work: Sequence[tuple[datetime, Row]] = ()  # less the tasks that have a time of their own
    time_off: Sequence[tuple[datetime, Entry]] = ()
    minutes: int = 0
    warnings: Sequence[str] = ()


def on(day: date, now: datetime) -> Carried | None:
    """Today's, or that of a later day that the user has planned."""
    plan = plans.current()
    if plan is None or day > max(plan.through, now.date()):
        return None
    try:
        planned = standing.current(now, day)
    except UserError as error:  # the screen that carries it must still come
        return Carried(warnings=[f"No plan: {error}"])
    every = planned.plan.on(day, day)
    blocks = [b for b in every if not (b.is_fixed and planned.tasks[b.task_id].due_time)]
    starts = [block.start for block in blocks]
    return Carried(
        work=list(zip(starts, timeline.rows(planned, blocks), strict=True)),
        time_off=[(start, entry) for start, _, entry in timeline.time_off(planned, day)],
        minutes=sum(block.minutes for block in every),
        warnings=list(trouble.in_brief(planned)),
    )


def next_up(view: View, now: datetime, limit: int, minutes: int | None) -> list[tuple[Task, str]]:
    """The tasks that can be started now, in the plan's order, each with its time and reason."""
    if plans.current() is None:
        return []
    planned = standing.current(now)
    blocks = up_next(planned.situation, planned.plan, minutes)
    if view != View():
        within = set(views.ids(view, now))
        blocks = [block for block in blocks if block.task_id in within]
    blocks, picks = blocks[:limit], []
    for block, row in zip(blocks, timeline.rows(planned, blocks), strict=True):
        on = block.start.date()
        when = row.when if on == now.date() else f"{weekday_words(on, now.date())} {row.when}"
        picks.append((row.task, f"planned {when}{BETWEEN}{row.note}"))
    return picks
