"""What other screens need of a plan. It grows with the days that are planned, not with the list."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime

from msgspec import Struct
from msgspec.structs import replace

from assistant.planning.plan import Block, Plan, Shortfall, Why

_NAMED = 2  # late tasks, in a warning


class Slot(Struct, frozen=True, omit_defaults=True, gc=False):
    """A block, with what only the whole plan and list can tell of it."""

    block: Block
    part: int = 1
    parts: int = 1  # of its task's work
    is_timed: bool = False  # it is at the task's own time
    is_ready: bool = False  # the task could be started ahead of it
    shortest: int = 0  # the fewest minutes that are worth giving to the task


class Threat(Struct, frozen=True):
    """The deadlines that would be missed, and are not past yet."""

    first_ids: list[int]
    count: int
    shortfall: Shortfall | None


class Outline(Struct, frozen=True, kw_only=True):
    through: date
    slots: list[Slot]  # in order; a timed one only if it may be under way
    minutes: dict[date, int]  # of all of a day's blocks
    overbooked: frozenset[date]  # the days with far more due than they have room for
    threat: Threat | None
    passed: list[int]  # the first few of the plan's

    def on(self, day: date) -> list[Slot]:
        """Less the tasks that have a time of their own."""
        first = bisect_left(self.slots, day, key=_day_of)
        that_day = self.slots[first : bisect_right(self.slots, day, key=_day_of)]
        return [slot for slot in that_day if not slot.is_timed]

    def up_next(self, now: datetime, minutes: int | None = None) -> Iterator[Slot]:
        """The next slot of each task that could be started now, in the plan's order.

        With `minutes`, only the tasks that fit in that time, whole or as a piece of a long one,
        or if there are none, those whose length is only a guess.
        """
        offered = set()
        for slot in self.slots:
            is_too_long = minutes is not None and slot.shortest > minutes
            if is_too_long or slot.block.task_id in offered:
                continue
            if slot.is_ready or slot.block.start.timestamp() <= now.timestamp():
                offered.add(slot.block.task_id)
                yield slot
        if minutes is not None and not offered:
            yield from (slot for slot in self.up_next(now) if slot.block.guess)


def slots_of(plan: Plan, blocks: Sequence[Block]) -> list[Slot]:
    """Some of a plan's blocks, each numbered among its task's."""
    wanted = {block.task_id for block in blocks}
    parts: Counter[int] = Counter()
    numbers = {}
    for block in plan.blocks:
        if block.task_id in wanted and block.reason.why is not Why.REPEAT:
            parts[block.task_id] += 1
            numbers[block] = parts[block.task_id]
    slots = []
    for block in blocks:
        if block in numbers:
            slots.append(Slot(block, numbers[block], parts[block.task_id]))
        else:
            slots.append(Slot(block))
    return slots


def threat_of(plan: Plan, today: date) -> Threat | None:
    lost = [late.task_id for late in plan.late if late.deadline >= today]
    if not lost:
        return None
    shortfall = None
    if plan.shortfalls:
        shortfall = replace(plan.shortfalls[0], task_ids=())
    return Threat(lost[:_NAMED], len(lost), shortfall)


def _day_of(slot: Slot) -> date:
    return slot.block.start.date()
