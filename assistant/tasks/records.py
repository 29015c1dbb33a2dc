"""Answers to "did I take it?" and "when did I last?", from what was ticked off.

`here` is the open task on its current occurrence, if there is one, and `done` is latest first.
"""

from collections.abc import Sequence
from datetime import date, datetime

from assistant.tasks.task import Task
from assistant.tasks.time_words import time_words
from assistant.tasks.wording import day_words, name
from assistant.text import plural

Period = tuple[date, date]

_LISTED = 4


def verdict(here: Task | None, done: Sequence[Task], period: Period | None, now: datetime) -> str:
    """Yes or no. One that is due now makes it a no, whatever was ticked off before it."""
    then = _within(done, period, now) if period else done
    if not then:
        return "No."
    if here is None or here.is_paused(now.date()):
        # A yes about a series that has stopped could be taken for a yes about today.
        return "" if period is None and done[0].series else "Yes."
    if period is None:
        return "No." if here.day is None or _is_owed(here, then, now) else "Yes."
    if here.series and period == (here.day, here.day) and _is_owed(here, then, now):
        return "No, not the latest one."
    return "Yes."


def account(
    task: Task, here: Task | None, done: Sequence[Task], period: Period | None, now: datetime
) -> str:
    subject = name(task)
    then = _within(done, period, now) if period else []
    if len(then) > _LISTED:
        sentences = [f"{subject} was done {plural(len(then), 'time')}, last {_done(then[0], now)}."]
    elif then:
        sentences = [
            f"{subject} was done {', and '.join(_done(each, now) for each in then[::-1])}."
        ]
    elif done:
        sentences = [f"{subject} was last done {_done(done[0], now)}{_ago(done[0], now)}."]
    else:
        sentences = [f"{subject} has not been ticked off."]
    if here:
        sentences += _standing(here, now)
    if here and here.series and (here.streak > 1 or not period):
        sentences.append(f"Its streak is {here.streak:,}.")
    return " ".join(sentences)


def _within(done: Sequence[Task], period: Period, now: datetime) -> list[Task]:
    """Those that were ticked off then, and the occurrences of a series that were for then."""
    first, last = period

    def counts(task: Task) -> bool:
        days = [_done_at(task, now).date(), task.day if task.series else None]
        return any(day and first <= day <= last for day in days)

    return [task for task in done if counts(task)]


def _standing(here: Task, now: datetime) -> list[str]:
    sentences = []
    if here.is_halted:
        sentences.append("It is paused.")
    elif here.day:
        is_due = here.day < now.date() or (here.day == now.date() and _has_started(here, now))
        missed = f", with {here.missed:,} missed before it" if here.missed else ""
        when = _day_and_time(here.day, here.due_time, now)
        sentences.append(f"{'Still to do' if is_due else 'Next'}: {when}{missed}.")
    return sentences


def _is_owed(here: Task, done: Sequence[Task], now: datetime) -> bool:
    """Of several a day, one that is still to come is not owed if an earlier one was done."""
    assert here.day
    if here.day != now.date():
        return here.day < now.date()
    return _has_started(here, now) or not any(task.day == here.day for task in done)


def _has_started(todays: Task, now: datetime) -> bool:
    return not todays.due_time or todays.due_time <= f"{now:%H:%M}"


def _done(task: Task, now: datetime) -> str:
    at = _done_at(task, now)
    words = _day_and_time(at.date(), f"{at:%H:%M}", now)
    if task.series and task.day and task.day != at.date():
        return f"{words} (for {_day_and_time(task.day, task.due_time, now)})"
    return f"{words} (for {time_words(task.due_time)})" if task.series and task.due_time else words


def _ago(task: Task, now: datetime) -> str:
    days = (now.date() - _done_at(task, now).date()).days
    return f", {plural(days, 'day')} ago" if days > 1 else ""


def _done_at(task: Task, now: datetime) -> datetime:
    return (task.completed_at or task.created_at).astimezone(now.tzinfo)


def _day_and_time(day: date, at: str | None, now: datetime) -> str:
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((day - now.date()).days)
    words = near or day_words(day, now.date())
    return f"{words} at {time_words(at)}" if at else words
