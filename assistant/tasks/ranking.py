"""What to do next: a score for each task, and its reason in words.

A task's urgency peaks on its day and fades on both sides, so a pile of stale tasks sinks below
today's. storage/shortlist.py relies on that shape to find the best few without reading them all.
"""

from datetime import date, datetime

from assistant.tasks.task import END_OF_DAY, Priority, Task
from assistant.tasks.time_words import time_words, work_words
from assistant.text import plural

IMPORTANCE: dict[Priority, float] = {"high": 6, "medium": 3, "low": 0}
MAX_UNBLOCKS = 3
PER_UNBLOCKED = 2.0
DEADLINE_WEIGHT = 1.3  # a hard deadline presses harder than a planned day
UNDATED_CEILING = 2.0


def urgency(days_ahead: int) -> float:
    """10 today. It fades towards 0 for the far future, and towards 1.5 for the long overdue."""
    if days_ahead > 0:
        return 12 / (days_ahead + 1)
    return 1.5 + 8.5 * 7 / (7 - days_ahead)


def standing(priority: Priority, unblocks: int) -> float:
    """The part of the score that does not change with the date."""
    return IMPORTANCE[priority] + PER_UNBLOCKED * unblocks


def score(task: Task, unblocks: int, today: date) -> float:
    if task.due_date:
        pressure = urgency((task.due_date - today).days)
    else:
        age = _age(task, today)
        pressure = 0.5 + (UNDATED_CEILING - 0.5) * age / (age + 90)
    if task.deadline:
        pressure = max(pressure, DEADLINE_WEIGHT * urgency((task.deadline - today).days))
    return standing(task.priority, unblocks) + pressure


def order(task: Task, unblocks: int, today: date) -> tuple[float, str, datetime, int]:
    """A sort key, best first. Among equals, the earlier time wins and then the older task."""
    return -score(task, unblocks, today), task.due_time or END_OF_DAY, task.created_at, task.id


def reason(task: Task, unblocks: int, today: date) -> str:
    reasons = []
    if task.deadline:
        reasons.append(f"deadline {_distance(task.deadline, today)}")
    if task.due_date and task.due_date < today:
        reasons.append(f"overdue by {plural((today - task.due_date).days, 'day')}")
    elif task.due_date:
        due = f"due {_distance(task.due_date, today)}"
        if task.due_time:
            due += f" at {time_words(task.due_time)}"
        reasons.append(due)
    if task.missed:
        reasons.append(f"missed {task.missed:,}")
    if task.priority == "high":
        reasons.append("high priority")
    if unblocks == MAX_UNBLOCKS:
        reasons.append(f"unblocks at least {plural(unblocks, 'task')}")
    elif unblocks:
        reasons.append(f"unblocks {plural(unblocks, 'task')}")
    if not task.day:
        reasons.append(_age_words(_age(task, today)))
    if task.estimate:
        reasons.append(f"takes {work_words(task.estimate)}")
    return ", ".join(reasons)


def _age(task: Task, today: date) -> int:
    return max(0, (today - task.created_at.date()).days)


def _age_words(days: int) -> str:
    if days == 0:
        return "new on the list"
    return f"on the list for {plural(days, 'day')}"


def _distance(day: date, today: date) -> str:
    days = (day - today).days
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}
    if days in near:
        return near[days]
    if days > 0:
        return f"in {days} days"
    return f"{-days} days ago"
