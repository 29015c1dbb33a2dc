"""A receipt's warning that its changes have made a deadline impossible."""

from collections.abc import Sequence
from datetime import datetime

from assistant.errors import UserError
from assistant.planning.overload import shortfall_from
from assistant.planning.situation import Situation
from assistant.planning.wording import shortfall_words
from assistant.storage import plans, workload
from assistant.tasks.task import Change
from config import settings
from task_tools.plans.making import hours


def warning(changes: Sequence[Change], now: datetime) -> list[str]:
    """It leaves out events, guesses and far deadlines. Those only add work, so it is a proof."""
    tasks = workload.around_deadlines([change.task.id for change in changes], now)
    last = max((task.deadline for task in tasks if task.deadline), default=None)
    if last is None:
        return []
    timed = [task for task in tasks if task.estimate and not task.deadline]
    later = list(workload.occurrences(timed, now.date(), last, now))
    try:
        known = Situation(now=now, tasks=tasks, occurrences=later, hours=hours(), guess=0)
    except UserError as error:  # the change itself is sound
        return [str(error)]
    read = {task.id for task in tasks}
    changes = [change for change in changes if change.task.id in read]
    shortfall = shortfall_from(changes, plans.wishes().applied_to(known))
    if shortfall is None:
        return []
    words = shortfall_words(shortfall, now.date())
    if settings().calendars:
        words += " before any events"
    return [f'{words}. Say "make it fit" for a way out.']
