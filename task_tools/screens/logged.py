"""Totals of the time that was logged: on one task, and in a run of days."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime

from msgspec.structs import replace

import database
from assistant.language.dates import read_period
from assistant.storage import worklog
from assistant.tasks import series
from assistant.tasks.task import Task
from assistant.tasks.time_words import short_length
from assistant.tasks.wording import name, near_day
from assistant.toolkit import Report, Text
from assistant.toolkit.layout import BETWEEN, Item, Line, Section, tasks_in
from task_tools.screens import samples

_DAYS_NAMED = 4
_TASKS_NAMED = 5


def of_tasks(tasks: Sequence[Task], now: datetime) -> Text:
    lines = []
    for task in tasks[:_TASKS_NAMED]:
        worked = on_task(series.shown(task, now), now.date())
        lines.append(f"Logged on {name(task, 60)}: {worked or 'nothing'}.")
    return Text("\n".join(lines), tasks=tasks[:_TASKS_NAMED])


def of_period(words: str, project: str | None, now: datetime) -> Text:
    first, last = read_period(words, now, back=True)
    found = section(first, last, project)
    scope = f"on #{project} {words}" if project else words
    if found is None:
        return Text(f'No time was logged {scope}. Say "I did 2 hours on …" to log some.')
    title = found.heading.replace(":", f" {scope}:")
    untitled = replace(found, heading="")
    return Report(title, f"Shown. {title}.", tasks_in([found]), sections=[untitled])


def on_task(task: Task, today: date) -> str:
    """ "3h (yesterday 2h, today 1h); 1h left", or nothing if none was logged."""
    logged = worklog.sittings(each.id for each in (task, *database.subtasks([task.id])))
    by_day: Counter[date] = Counter()
    for sittings in logged.values():
        for sitting in sittings:
            by_day[sitting.day] += sitting.minutes
    if not by_day:
        return ""
    total = short_length(by_day.total())
    if logged.keys() != {task.id}:
        return f"{total} with its subtasks ({_days(by_day, today)})"
    return f"{total} ({_days(by_day, today)}){_against_estimate(task, by_day.total())}"


def section(first: date, last: date, project: str | None = None) -> Section | None:
    """The total of those days, each project's share, and the tasks that took the most."""
    minutes: Counter[int] = Counter()
    for task_id, sittings in worklog.every_sitting().items():
        minutes[task_id] = sum(each.minutes for each in sittings if first <= each.day <= last)
    tasks = [task for task in database.get(+minutes).values() if _counts(task, project)]
    if not tasks:
        return None
    tasks.sort(key=lambda task: -minutes[task.id])
    items: list[Item] = [
        samples.row(task, f"{short_length(minutes[task.id])} logged")
        for task in tasks[:_TASKS_NAMED]
    ]
    by_project: Counter[str] = Counter()
    for task in tasks:
        by_project[f"#{task.project}" if task.project else "no project"] += minutes[task.id]
    if len(by_project) > 1:
        shares = (f"{label} {short_length(share)}" for label, share in by_project.most_common())
        items.insert(0, Line(BETWEEN.join(shares)))
    cut = ""
    if len(tasks) > _TASKS_NAMED:
        cut = f"the top {_TASKS_NAMED} of {len(tasks):,} tasks"
    return Section(f"Time logged: {short_length(by_project.total())}", items, cut)


def _days(by_day: Counter[date], today: date) -> str:
    names = {day: near_day(day, today, opening=False) for day in sorted(by_day)[-_DAYS_NAMED:]}
    if len(by_day) == 1:
        return names[min(by_day)]
    latest = ", ".join(f"{words} {short_length(by_day[day])}" for day, words in names.items())
    if len(by_day) > _DAYS_NAMED:
        return f"on {len(by_day):,} days; {latest}"
    return latest


def _against_estimate(task: Task, total: int) -> str:
    if not task.estimate:
        return ""
    left = task.estimate - worklog.done_on([task]).get(task.id, total)
    if left < 0:
        return f"; {short_length(-left)} over its estimate"
    if left and task.status == "pending":
        return f"; {short_length(left)} left"
    return ""


def _counts(task: Task, project: str | None) -> bool:
    if task.status == "deleted":
        return False
    return project is None or f"{task.project}.".casefold().startswith(f"{project}.".casefold())
