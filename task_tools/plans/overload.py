"""A receipt's warning that its changes have made a deadline or a date impossible."""

from collections.abc import Sequence
from datetime import date, datetime

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.planning.overload import shortfall_from
from assistant.planning.situation import Situation
from assistant.planning.wording import shortfall_words
from assistant.storage import plans, workload, worklog
from assistant.tasks.task import Change, Task
from config import settings
from task_tools.plans.making import hours


def about_deadlines(changes: Sequence[Change], now: datetime) -> str | None:
    """It leaves out events, guesses and far deadlines. Those only add work, so it is a proof."""
    tasks = workload.around_deadlines([change.task.id for change in changes], now)
    return _warning(changes, tasks, now)


def about_dates(changes: Sequence[Change], last: date, now: datetime) -> str | None:
    """The same for dates up to `last`, since "by Friday" is how most people give a deadline."""
    tasks = [_due_by_its_date(task) for task in workload.around_dates(last, now)]
    changes = [
        Change(change.before and _due_by_its_date(change.before), change.task) for change in changes
    ]
    return _warning(changes, tasks, now)


def _due_by_its_date(task: Task) -> Task:
    if task.due_time or task.repeat:
        return task
    return replace(task, deadline=task.day)


def _warning(changes: Sequence[Change], tasks: Sequence[Task], now: datetime) -> str | None:
    last = max((task.deadline for task in tasks if task.deadline), default=None)
    if last is None:
        return None
    timed = [task for task in tasks if task.estimate and not task.deadline]
    later = list(workload.occurrences(timed, now.date(), last, now))
    try:
        known = Situation(now=now, tasks=tasks, occurrences=later, hours=hours(), guess=0)
    except UserError as error:  # the change itself is sound
        return str(error)
    read = {task.id for task in tasks}
    changes = [change for change in changes if change.task.id in read]
    known = replace(known, done=worklog.done_on(tasks))
    shortfall = shortfall_from(changes, plans.wishes().applied_to(known))
    if shortfall is None:
        return None
    words = shortfall_words(shortfall, now.date())
    if settings().calendars:
        words += " before any events"
    return f'{words}. Say "{_asking_for_a_way_out(shortfall.by, now.date())}" for a way out.'


def _asking_for_a_way_out(by: date, today: date) -> str:
    if by.isocalendar()[:2] == today.isocalendar()[:2]:
        return "make it fit"
    return f"make it fit until {by.day} {by:%B}"
