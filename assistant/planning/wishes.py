"""What the user has said about their time, beside the tasks themselves."""

from collections.abc import Mapping
from datetime import date, datetime

from msgspec import Struct
from msgspec.structs import replace

from assistant.planning.situation import Busy, Overtime, Pin, Situation
from assistant.tasks.task import Task


class TimeOff(Busy, frozen=True):
    is_lost: bool = False  # by running late, and not kept free
    delayed_from: datetime | None = None  # when the work was to have gone on


class Pinned(Pin, frozen=True):
    due_date: date | None = None  # the task's at the time; moving the task lifts its pin


class Wishes(Struct, frozen=True, kw_only=True, omit_defaults=True):
    edition: str = ""  # tells each change apart, so that its undo finds the plan from before it
    off: tuple[TimeOff, ...] = ()
    overtime: tuple[Overtime, ...] = ()
    pins: tuple[Pinned, ...] = ()

    def applied_to(self, situation: Situation) -> Situation:
        tasks = {task.id: task for task in situation.tasks}
        return replace(
            situation,
            busy=[*situation.busy, *self.off],
            overtime=self.overtime,
            pins=[pin for pin in self.pins if _holds(pin, tasks, situation.now)],
        )

    def tidied(self, today: date) -> "Wishes":
        """Without what can no longer matter."""
        return replace(
            self,
            off=tuple(span for span in self.off if span.end.date() >= today),
            overtime=tuple(span for span in self.overtime if span.end.date() >= today),
            pins=tuple(pin for pin in self.pins if pin.start.date() >= today),
        )


def _holds(pin: Pinned, tasks: Mapping[int, Task], now: datetime) -> bool:
    task = tasks.get(pin.task_id)
    if task is None or pin.start.date() < now.date():
        return False
    return task.due_date in (pin.due_date, pin.start.date())
