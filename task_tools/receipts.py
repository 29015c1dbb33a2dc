"""The receipt for an add or an edit, with what the user should know about its dates."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import islice

from msgspec.structs import replace

import database
from assistant.policy.picking import candidates
from assistant.storage import presence
from assistant.tasks import names, quiet, series
from assistant.tasks.reminders import ON_THE_DAY, next_reminder, schedule
from assistant.tasks.task import Change, Task
from assistant.tasks.time_words import time_words
from assistant.tasks.wording import moment_words, name
from assistant.toolkit import Author, Receipt

SMALL_HOURS = 4  # before this, "tomorrow" may mean after some sleep
_TOMORROW = r"(?i)\bt(om+or+ow|mr)"
_MOST_EXPLAINED = 10  # tasks
_MOST_WEIGHED = 300  # changes, for what they do to deadlines
_BUSY_DAY = 4 * 60  # minutes of dated work
_COMPARED = 8  # occurrences


def receipt(
    changes: Sequence[Change], author: Author, dates: Sequence[str | None], *, asked: bool = False
) -> Receipt:
    """`dates` are the words in which the tasks' days were given. `asked` is for "remind me"."""
    now, notes = author.now, []
    rescheduled = [change for change in changes if _is_rescheduled(change)]
    tasks = [change.task for change in rescheduled]
    if now.hour < SMALL_HOURS and any(re.search(_TOMORROW, words) for words in dates if words):
        notes += _about_midnight(tasks, now)
    if any(_is_after_deadline(change.task) for change in changes):
        notes.append("The planned day is after the deadline.")
    twins = []
    for change in rescheduled[:_MOST_EXPLAINED]:
        notes += _about_reminders(change, asked, now)
        if change.before is None and (twin := _twin(change.task, now)):
            notes.append(f'{name(twin)} is due at the same time. "undo" takes the new one back.')
            twins.append(twin)
    if overload := _overload(changes[:_MOST_WEIGHED], now):
        notes.append(overload)
    reminds = any(next_reminder(task, now) for task in tasks)
    if reminds and (warning := presence.warning(author.channel)):
        notes.append(warning)
    return Receipt(changes, notes=list(dict.fromkeys(notes)), mentions=twins)


def _about_midnight(tasks: Sequence[Task], now: datetime) -> list[str]:
    for task in tasks:
        if task.due_date and (task.due_date - now.date()).days == 1:
            remedy = f'say "move {task.id} to today"'
            return [f"It is past midnight. If you meant this coming morning, {remedy}."]
    return []


def _about_reminders(change: Change, asked: bool, now: datetime) -> Iterator[str]:
    """When a reminder comes, if its task's line does not show that, or else why none will."""
    task = change.task
    before = change.before or replace(task, reminders=(0,), alerts=(), nag=None)
    if task.status != "pending" or task.is_halted:
        return
    coming = next_reminder(task, now)
    is_expected = asked or task.alerts
    if is_expected and coming is None and not _is_this_minute(task, now):
        why = "has no date"
        if task.day:
            why = "is already past"
        yield (
            f"#{task.id} {why}, so no reminder will come. "
            f'Say when: "remind me about {task.id} tomorrow at 9".'
        )
        return
    if any(not next_reminder(alone, now) for alone in _new_early_ones(task, before)):
        yield f"The time for an early reminder of #{task.id} has passed, so that one won't come."
    if coming and _has_unobvious_reminder(task, before, now):
        yield f"The next reminder of #{task.id} is on {moment_words(coming, now)}."
    if task.nag and not before.nag and (hushed := quiet.hours()):
        yield f"It keeps quiet from {time_words(hushed[0])} to {time_words(hushed[1])}."


def _has_unobvious_reminder(task: Task, before: Task, now: datetime) -> bool:
    """Whether it has gained one whose time can't be told from the task's line."""
    if task.nag != before.nag:
        return True
    if set(task.alerts) - set(before.alerts) - {ON_THE_DAY}:
        return True
    if any(lead >= 24 * 60 for lead in set(task.reminders) - set(before.reminders)):
        return True
    if task.alerts != before.alerts and not task.due_date:  # it goes by the deadline
        return True
    return ON_THE_DAY in task.alerts and task.day == now.date() and not task.remind_at


def _new_early_ones(task: Task, before: Task) -> Iterator[Task]:
    """A copy of the task for each early reminder that is new. After a move, they all are."""
    leads, alerts = set(task.reminders) - {0}, set(task.alerts) - {ON_THE_DAY}
    if series.label(before) == series.label(task):
        leads -= set(before.reminders)
        alerts -= set(before.alerts)
    silent = replace(task, reminders=(), alerts=(), remind_at=(), nag=None)
    for lead in leads:
        yield replace(silent, reminders=(lead,))
    for alert in alerts:
        yield replace(silent, alerts=(alert,))


def _is_this_minute(task: Task, now: datetime) -> bool:
    return (task.due_date, task.due_time) == (now.date(), f"{now:%H:%M}")


def _twin(task: Task, now: datetime) -> Task | None:
    """An open task of the same name that this one would double."""
    if not (task.repeat or task.due_time):
        return None
    ours = _times(task, now)
    for other in candidates(task.title, "pending", now):
        namesake = other.id != task.id and names.is_exactly(task.title, other.title)
        if namesake and ours & _times(other, now):
            return other
    return None


def _times(task: Task, now: datetime) -> set[datetime]:
    coming = series.on_days(task, now.date(), date.max, now)
    return {each.start for each in islice(coming, _COMPARED)}


def _is_rescheduled(change: Change) -> bool:
    return change.before is None or schedule(change.before) != schedule(change.task)


def _overload(changes: Sequence[Change], now: datetime) -> str | None:
    """An ordinary add never loads the planner."""
    changes = [change for change in changes if _has_new_terms(change)]
    risks_a_deadline = any(map(_may_cost_a_deadline, changes))
    crowded = _crowded_day(changes, now)
    if not (risks_a_deadline or crowded):
        return None
    from task_tools.plans import overload

    if risks_a_deadline and (warning := overload.about_deadlines(changes, now)):
        return warning
    if crowded:
        return overload.about_dates(changes, crowded, now)
    return None


def _crowded_day(changes: Sequence[Change], now: datetime) -> date | None:
    """The last day that these put work on, if the days until then are busy ones.

    What is dated for today is left alone, or every errand in the evening would draw a warning.
    """
    work = [change.task for change in changes if change.task.estimate]
    last = max((task.due_date for task in work if task.due_date), default=date.min)
    days = (last - now.date()).days
    if days < 1:
        return None
    from assistant.storage import workload

    minutes = sum(task.estimate or 0 for task in workload.dated_work(last, now))
    if minutes > days * _BUSY_DAY:
        return last
    return None


def _has_new_terms(change: Change) -> bool:
    if change.task.status != "pending":
        return False
    return change.before is None or _terms(change.before) != _terms(change.task)


def _may_cost_a_deadline(change: Change) -> bool:
    """Whether it may have put work of a known length before a deadline, or in that work's time."""
    task = change.task
    if not task.estimate:  # it may still pass a deadline on to work that has one
        return bool(task.deadline and (change.before or task.blocked_by))
    if task.deadline or task.due_time or task.repeat or task.parent_id:
        return True
    return change.before is not None and bool(database.waiting_for(task.id))


def _terms(task: Task) -> tuple[object, ...]:
    when = task.deadline, task.due_date, task.due_time, task.repeat, task.hidden_until
    return *when, task.estimate, task.parent_id, task.blocked_by, task.project


def _is_after_deadline(task: Task) -> bool:
    return bool(task.due_date and task.deadline and task.due_date > task.deadline)
