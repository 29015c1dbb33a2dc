"""Which task a habit's name stands for, when a moved dose or a later schedule shares it."""

from datetime import datetime, timedelta

from assistant.calls import Call
from assistant.language.dates import DateError
from assistant.tasks import series
from assistant.tasks.names import are_one_habit
from assistant.tasks.task import Task

_FURTHEST = timedelta(366)


def meant(tasks: list[Task], call: Call, now: datetime) -> list[Task]:
    """The one that has the dose which is named, or is due. If that is unclear, all of them."""
    if len(tasks) < 2 or not are_one_habit(tasks):
        return tasks
    is_done = call.tool == "complete_task"
    words = next(filter(None, map(call.arguments.get, ("occurrence", "day", "period"))), None)
    fitting = []
    if isinstance(words, str):
        fitting = [task for task in tasks if _comes(task, words, now, back=is_done)]
    elif is_done:
        fitting = [task for task in tasks if _is_due(task, now)]
        todays = [task for task in fitting if series.shown(task, now).day == now.date()]
        fitting = todays or fitting or [task for task in tasks if _has_begun(task, now)]
    if len(fitting) == 1:
        return fitting
    if is_done and words and not fitting:  # it may have been passed over, which a series can log
        return [task for task in tasks if task.repeat and _has_begun(task, now)] or tasks
    return tasks


def _comes(task: Task, words: str, now: datetime, *, back: bool) -> bool:
    from assistant.language.spans import read_spans

    try:
        spans = read_spans(words, now, back=back)
    except DateError:
        return True
    today = now.date()
    for span in spans:
        first, last = span.start.date(), min(span.end.date(), today + _FURTHEST)
        if span.count:  # it names no day
            first = last = today
        if any(map(span.day_of, series.on_days(task, first, last, now))):
            return True
    return False


def _is_due(task: Task, now: datetime) -> bool:
    here = series.current(task, now)
    return here is not None and here.start <= now + series.NEARLY_TIME and not task.is_halted


def _has_begun(task: Task, now: datetime) -> bool:
    return task.streak > 0 or task.day is None or task.day <= now.date()
