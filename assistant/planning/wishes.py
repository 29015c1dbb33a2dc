"""What the user has said about their time, beside the tasks themselves."""

from collections.abc import Container, Mapping
from datetime import date, datetime

from msgspec import Struct
from msgspec.structs import replace

from assistant.planning.situation import Busy, Overtime, Pin, Situation
from assistant.tasks import series
from assistant.tasks.task import Task


class TimeOff(Busy, frozen=True):
    is_lost: bool = False  # by running late, and not kept free


class Pinned(Pin, frozen=True):
    due_date: date | None = None  # the task's at the time; moving the task lifts its pin


class Worked(Struct, frozen=True):
    minutes: int
    occurrence: str = ""  # of a series, whose next one starts from nothing


class Wishes(Struct, frozen=True, kw_only=True, omit_defaults=True):
    edition: str = ""  # tells each change apart, so that its undo finds the plan from before it
    off: tuple[TimeOff, ...] = ()
    overtime: tuple[Overtime, ...] = ()
    pins: tuple[Pinned, ...] = ()
    worked: dict[int, Worked] = {}

    def applied_to(self, situation: Situation) -> Situation:
        tasks = {task.id: task for task in situation.tasks}
        return replace(
            situation,
            busy=[*situation.busy, *self.off],
            overtime=self.overtime,
            pins=[pin for pin in self.pins if _holds(pin, tasks, situation.now)],
            done={id_: self.done_on(tasks[id_]) for id_ in self.worked if id_ in tasks},
        )

    def done_on(self, task: Task) -> int:
        worked = self.worked.get(task.id)
        if worked and worked.occurrence == _occurrence(task):
            return worked.minutes
        return 0

    def with_work(self, task: Task, minutes: int) -> "Wishes":
        total = Worked(self.done_on(task) + minutes, _occurrence(task))
        return replace(self, worked=self.worked | {task.id: total})

    def tidied(self, today: date, open_ids: Container[int]) -> "Wishes":
        """Without what can no longer matter."""
        return replace(
            self,
            off=tuple(span for span in self.off if span.end.date() >= today),
            overtime=tuple(span for span in self.overtime if span.end.date() >= today),
            pins=tuple(pin for pin in self.pins if pin.start.date() >= today),
            worked={id_: worked for id_, worked in self.worked.items() if id_ in open_ids},
        )


def _holds(pin: Pinned, tasks: Mapping[int, Task], now: datetime) -> bool:
    task = tasks.get(pin.task_id)
    if task is None or pin.start.date() < now.date():
        return False
    return task.due_date in (pin.due_date, pin.start.date())


def _occurrence(task: Task) -> str:
    return series.label(task) if series.runs(task) else ""
