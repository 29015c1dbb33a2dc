"""All that the planner is told."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from msgspec import Struct, field

from assistant.planning.hours import Hours
from assistant.tasks.task import Task

GUESS = 30  # minutes, for a task with no estimate


class Busy(Struct, frozen=True):
    """Time that is not for tasks: an event, a morning kept free, an hour lost."""

    start: datetime
    end: datetime


class Overtime(Struct, frozen=True):
    """Time outside the hours that the user will work, this once."""

    start: datetime
    end: datetime


class Pin(Struct, frozen=True):
    """Work that the user put at a time. It lapses when that time is over."""

    task_id: int
    start: datetime
    minutes: int | None = None  # by default, as much of the task as there is room for


class Situation(Struct, frozen=True, kw_only=True):
    now: datetime  # in the user's zone
    # The open tasks, and their completed subtasks, whose work comes off a parent's estimate.
    tasks: Sequence[Task]
    # The later occurrences of repeats: copies of the open task, with its id, on their own dates.
    occurrences: Sequence[Task] = ()
    hours: Hours = field(default_factory=Hours)
    busy: Sequence[Busy] = ()
    overtime: Sequence[Overtime] = ()
    pins: Sequence[Pin] = ()  # the newest first
    done: Mapping[int, int] = {}  # the minutes already worked, by task id
    guess: int = GUESS  # 0 leaves out all work that has no estimate
