"""The time that the user has said they worked on each task. It outlives the task's completion."""

from collections.abc import Iterable, Sequence
from datetime import date

import msgspec
from msgspec import Struct

from assistant.calls import Author
from assistant.storage import revisions
from assistant.storage.connection import connect
from assistant.storage.rows import AMONG, encode
from assistant.tasks import series
from assistant.tasks.task import Task

_KEY = "worked on "  # and the task's id
WORKED_ON = f"SELECT 0 + substr(key, {len(_KEY) + 1}) FROM state WHERE key GLOB '{_KEY}*'"  # ids


class Sitting(Struct, frozen=True, omit_defaults=True):
    day: date
    minutes: int
    occurrence: str = ""  # of a series, whose next one starts from nothing


def add(task: Task, day: date, minutes: int, author: Author) -> None:
    earlier = sittings([task.id]).get(task.id, [])
    revisions.put(f"{_KEY}{task.id}", [*earlier, Sitting(day, minutes, _occurrence(task))], author)


def take_last(task: Task, author: Author) -> Sitting | None:
    logged = sittings([task.id]).get(task.id)
    if not logged:
        return None
    revisions.put(f"{_KEY}{task.id}", logged[:-1] or None, author)
    return logged[-1]


def sittings(ids: Iterable[int]) -> dict[int, list[Sitting]]:
    """By id, for those of the tasks that have any."""
    return _read(f"key {AMONG}", encode([f"{_KEY}{task_id}" for task_id in ids]))


def every_sitting() -> dict[int, list[Sitting]]:
    return _read("key GLOB ?", f"{_KEY}*")


def done_on(tasks: Sequence[Task]) -> dict[int, int]:
    """By id, the minutes that come off the open ones. Give a series on its current occurrence."""
    still_open = {task.id: task for task in tasks if task.status == "pending"}
    done = {}
    for task_id, logged in sittings(still_open).items():
        occurrence = _occurrence(still_open[task_id])
        done[task_id] = sum(each.minutes for each in logged if each.occurrence == occurrence)
    return done


def _read(where: str, value: str) -> dict[int, list[Sitting]]:
    found = connect().execute(f"SELECT key, value FROM state WHERE {where}", (value,))
    return {
        int(key.removeprefix(_KEY)): msgspec.json.decode(text, type=list[Sitting])
        for key, text in found
    }


def _occurrence(task: Task) -> str:
    if series.runs(task):
        return series.label(task)
    return ""
