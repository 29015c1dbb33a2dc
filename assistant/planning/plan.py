"""A plan, as the planner hands it back. It can be stored as JSON with msgspec."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import date, datetime
from enum import StrEnum

from msgspec import Struct

from assistant.tasks.task import Priority, Task


class Why(StrEnum):
    TIMED = "timed"
    PINNED = "pinned"
    REPEAT = "repeat"
    DATED = "dated"
    EARLY = "early"  # its day had no room
    SLIPPED = "slipped"  # nor had the days before it
    OVERDUE = "overdue"
    DEADLINE = "deadline"
    LATE = "late"  # its deadline is not met
    UNBLOCKS = "unblocks"
    SUBTASK = "subtask"
    RANKED = "ranked"  # there was time left, and it was next in the ranking


class Reason(Struct, frozen=True, omit_defaults=True, gc=False):
    why: Why
    day: date | None = None  # the date or deadline behind it
    for_task: int | None = None  # the task that waits for this one


class Block(Struct, frozen=True, omit_defaults=True, gc=False):
    """Time for one task, within one day, on the user's clock."""

    task_id: int
    start: datetime
    end: datetime
    reason: Reason
    guess: bool = False  # the task has no estimate

    @property
    def minutes(self) -> int:
        """Real minutes, which differ from the clock's on the night that it changes."""
        return round(self.end.timestamp() - self.start.timestamp()) // 60

    @property
    def is_fixed(self) -> bool:
        """Whether the rest of the plan is made around it."""
        return self.reason.why in (Why.TIMED, Why.PINNED, Why.REPEAT)

    def is_at_time_of(self, task: Task) -> bool:
        return self.is_fixed and task.due_time is not None

    def row(self) -> dict[str, int | str]:
        """As `--json` has it under `plan`."""
        day = self.start.date()
        end = f"{self.end:%H:%M}" if self.end.date() == day else "24:00"
        start = f"{self.start:%H:%M}"
        return {"task_id": self.task_id, "date": str(day), "start": start, "end": end}


class Late(Struct, frozen=True, gc=False):
    """A deadline that the plan doesn't meet. Only a Shortfall shows that no plan could."""

    task_id: int
    minutes_short: int  # its work, and its subtasks', that is not done by then
    deadline: date
    finish: date | None  # None when there is no room for it as far as plans look

    def row(self) -> dict[str, int]:
        """As `--json` has it under `late`."""
        return {"task_id": self.task_id, "minutes_short": self.minutes_short}


class Slip(Struct, frozen=True, gc=False):
    """A dated task that is not done by its day."""

    task_id: int
    day: date
    finish: date | None  # None when it has no block, as with a repeat, which is never moved


class Shortfall(Struct, frozen=True, kw_only=True):
    """A proof: these tasks must be done from `since` to `by`, and take more time than there is."""

    since: date  # after `by`, if the work can't even start in time
    by: date
    needed: int
    available: int
    task_ids: tuple[int, ...]
    guesses: int  # how many of them have no estimate
    project: str | None = None  # set when it is this project's own hours that run out

    @property
    def minutes(self) -> int:
        return self.needed - self.available


class Load(Struct, frozen=True, kw_only=True):
    """A day in minutes, counted from now."""

    day: date
    available: int  # the hours, less events
    busy: int  # the events within the hours
    planned: int
    free: int  # what the plan leaves of the hours
    due: int  # the work that is wanted by this day and no earlier one, wherever it is planned
    idle: int = 0  # of the free time, what only a task dated for this day could have
    is_day_off: bool = False


def in_all(loads: Sequence[Load]) -> Load:
    """Several days as one. Among others, a day off has only the time that its own tasks take."""
    if len(loads) == 1:
        return loads[0]
    unused = sum(load.idle for load in loads)
    return Load(
        day=loads[0].day,
        available=sum(load.available for load in loads) - unused,
        busy=sum(load.busy for load in loads if not load.is_day_off),
        planned=sum(load.planned for load in loads),
        free=sum(load.free for load in loads) - unused,
        due=sum(load.due for load in loads),
    )


class Terms(Struct, frozen=True, array_like=True, gc=False):
    """What a task was planned on. When the user changes these, it is planned anew."""

    priority: Priority
    due_date: date | None


class Footing(Struct, frozen=True):
    """All that the search for which deadlines to give up went by."""

    checksum: int  # of the work for deadlines, and of the free time after today
    gaps_today: list[tuple[int, int]]

    def is_no_better_than(self, other: "Footing") -> bool:
        return self.checksum == other.checksum and all(
            any(opens <= start and end <= closes for opens, closes in other.gaps_today)
            for start, end in self.gaps_today
        )


class Plan(Struct, frozen=True, kw_only=True):
    since: datetime  # the first moment asked for; before it is only work that can't wait
    through: date  # the last day asked for; later blocks only hold room, and may yet move
    blocks: list[Block]  # in order
    late: list[Late]
    slipped: list[Slip]
    unready: list[int]  # timed or pinned tasks that begin before their blockers are done
    passed: list[int]  # tasks whose set time is over, and that are still open; the latest first
    shortfalls: list[Shortfall]  # the first, and then the worst if that is another
    loads: list[Load]  # from today to `through`
    terms: dict[int, Terms]
    footing: Footing | None = None  # None if nothing was given up

    def on(self, first: date, last: date) -> list[Block]:
        start = bisect_left(self.blocks, first, key=_day_of)
        return self.blocks[start : bisect_right(self.blocks, last, key=_day_of)]


def _day_of(block: Block) -> date:
    return block.start.date()
