"""The headings that a page of tasks falls under, and subtasks beneath their parents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from assistant.tasks.task import Task
from assistant.tasks.view import Key
from assistant.tasks.wording import day_title

OVERDUE = "Overdue"
_LENGTHS = {15: "Up to 15 minutes", 60: "Up to an hour", 240: "Up to 4 hours"}


def heading(task: Task, key: Key, today: date) -> str:
    match key:
        case "date":
            return _by_date(task.day, today)
        case "priority":
            return f"{task.priority.capitalize()} priority"
        case "project":
            if task.project:
                return f"#{task.project}"
            return "No project"
        case "length":
            return _by_length(task.estimate)


def nested(tasks: Sequence[Task]) -> Iterator[tuple[Task, int]]:
    """Each task with its depth: in the order given, but with subtasks after their parents."""
    present = {task.id for task in tasks}
    below = defaultdict(list)
    for task in tasks:
        below[task.parent_id].append(task)
    waiting = [(task, 0) for task in reversed(tasks) if task.parent_id not in present]
    while waiting:
        task, depth = waiting.pop()
        yield task, depth
        waiting += [(subtask, depth + 1) for subtask in reversed(below.pop(task.id, []))]


def _by_date(day: date | None, today: date) -> str:
    if day is None:
        return "No date"
    if day < today:
        return OVERDUE
    if day <= today + timedelta(1):
        return day_title(day, today)
    sunday = today + timedelta(6 - today.weekday())
    if day <= sunday:
        return "This week"
    if day <= sunday + timedelta(7):
        return "Next week"
    return "Later"


def _by_length(minutes: int | None) -> str:
    if minutes is None:
        return "No estimate"
    return next((words for most, words in _LENGTHS.items() if minutes <= most), "Longer")
