"""A task's uid, which is the same in every copy of the list and never changes."""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterable
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from assistant.tasks.task import Task
from config import redact

_STAND_IN = "[secret]-"


class Format1Task(Struct, frozen=True, kw_only=True, gc=False):
    """All that tells which series a task was in, when it was stored without one."""

    id: int
    titles: tuple[str, ...]  # as many of those that it has had as are known
    time: str | None  # of day, in its series
    created: Hashable
    completed: Hashable | None
    repeats: bool


def new_uid() -> str:
    return os.urandom(16).hex()


def next_uid(uid: str) -> str:
    """The uid of what follows a task in a series, on whichever machine and day it is ticked off.

    Other machines rely on this, so it must never change.
    """
    from hashlib import blake2b  # slow to import, and most commands complete no repeat

    return blake2b(uid.encode(), digest_size=16, person=b"task-agent next").hexdigest()


def keyless(name: str) -> str:
    """The name or, if there is a key in it, a stand-in that is the same every time."""
    if redact(name) == name:
        return name
    from hashlib import blake2b

    return _STAND_IN + blake2b(name.encode(), digest_size=16).hexdigest()


def is_stand_in(name: str) -> bool:
    return name.startswith(_STAND_IN)


def with_keyless_names(task: Task) -> Task:
    """Another app chooses the names of the tasks that come from it, and they can hold anything."""
    names = f"{task.uid} {task.series} {task.source}"
    if redact(names) == names:
        return task
    if task.series:
        task = replace(task, series=keyless(task.series))
    if task.source:
        task = replace(task, source=keyless(task.source))
    return replace(task, uid=keyless(task.uid))


def format_1_uid(task_id: int, created_at: datetime, source: str | None) -> str:
    """The uid of a task that was stored without one: the name that it had in exports.

    Two machines that took a task from the same file agree on it. Migration 2 relies on this, so it
    must never change.
    """
    kind, _, name = (source or "").partition(":")
    if kind == "uid" and name:  # Taskwarrior's or iCalendar's own
        return name
    if kind == "task-agent":
        return name.partition(":")[0]
    return f"{task_id}-{int(created_at.timestamp())}"


def format_1_predecessors(tasks: Iterable[Format1Task]) -> dict[int, int]:
    """By id, the occurrence that each one followed. Like `format_1_uid`, it must never change.

    Format 1 made a successor under the same title, in the second that its forerunner was done.
    """
    finished: dict[tuple[Hashable, str], list[Format1Task]] = defaultdict(list)
    ends = []
    for task in sorted(tasks, key=lambda task: task.id):
        if task.repeats:
            ends.append(task)
        elif task.completed:
            for title in task.titles:
                finished[task.completed, title].append(task)
    predecessors: dict[int, int] = {}
    taken: set[int] = set()
    for task in reversed(ends):
        while True:
            alike = (other for title in task.titles for other in finished[task.created, title])
            earlier = [other for other in alike if other.id < task.id and other.id not in taken]
            if not earlier:
                break
            before = max(earlier, key=lambda other: (other.time == task.time, other.id))
            predecessors[task.id] = before.id
            taken.add(before.id)
            task = before
    return predecessors
