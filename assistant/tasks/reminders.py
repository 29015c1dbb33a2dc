"""When a task reminds. This is derived from the task alone, so no change can leave it behind."""

from datetime import UTC, datetime, time, timedelta

from assistant.tasks import repeats
from assistant.tasks.task import Task

ALL_DAY_TIME = time(9)  # what "a day before" counts from when the task has no time


def next_reminder(task: Task, after: datetime) -> datetime | None:
    """The first reminder later than `after`, whose zone is the user's."""
    if task.status != "pending":
        return None
    coming = [*task.remind_at, *(_ahead(task, minutes, after) for minutes in task.reminders)]
    return min((moment for moment in coming if moment and moment > after), default=None)


def schedule(task: Task) -> tuple[object, ...]:
    """All that reminders depend on: while this stays the same, so does the next reminder."""
    due = (task.due_date, task.due_time, task.due_at)
    return (task.status, due, task.repeat, task.repeat_after_done, task.reminders, task.remind_at)


def _ahead(task: Task, minutes: int, after: datetime) -> datetime | None:
    """The next reminder that comes `minutes` before an occurrence."""
    due = task.due_moment(after.tzinfo)
    if due is None and task.due_date and minutes:
        due = datetime.combine(task.due_date, ALL_DAY_TIME, after.tzinfo)
    if due is None:
        return None
    lead = timedelta(minutes=minutes)
    earliest = after.astimezone(UTC) + lead
    if due.astimezone(UTC) <= earliest and task.due_time and task.repeat:
        later = repeats.moments(task, earliest.astimezone(after.tzinfo))
        due = None if task.repeat_after_done else next(later, None)
    return due.astimezone(UTC) - lead if due else None
