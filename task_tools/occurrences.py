"""Which occurrence of a series a request is about."""

from collections.abc import Sequence
from datetime import datetime

from assistant.errors import UserError
from assistant.language.dates import read_when
from assistant.storage import series as stored
from assistant.tasks import series
from assistant.tasks.occurrences import Occurrence
from assistant.tasks.task import Task
from assistant.tasks.wording import day_words, due_words, moment_words, name
from assistant.toolkit import Consent, Focus


def to_tick_off(
    tasks: Sequence[Task], words: str | None, focus: Focus, now: datetime
) -> tuple[list[Task], dict[int, Occurrence]]:
    """The open tasks that "done" is about, and by id the occurrence of each series among them.

    `words` name an occurrence. Otherwise it is the one that a list or a reminder showed last.
    """
    waiting, occurrences = {}, {}
    for task in tasks:
        label = words or focus.occurrences.get(task.id)
        if task.status == "completed" and label:
            task = _going_on(task, label, now)
        if task.status != "pending":
            continue
        waiting[task.id] = task
        if not series.runs(task):
            continue
        seen = _labelled(task, label, now) if label else None
        occurrence = _named(task, seen, words, now) if words else series.meant(task, now, seen)
        if occurrence:
            occurrences[task.id] = occurrence
    return list(waiting.values()), occurrences


def check_not_twice(task: Task, occurrence: Occurrence, consent: Consent, now: datetime) -> None:
    """A second "took it" would tick off the next dose, and silence its reminder."""
    if not occurrence.time or occurrence.start - now <= series.NEARLY_TIME:
        return
    for last in stored.done(task, 1):
        at = last.completed_at and last.completed_at.astimezone(now.tzinfo)
        if at and at.date() == last.due_date == now.date():
            consent.require(
                f"{name(task)} was ticked off today at {at:%H:%M}. "
                f"Tick off the one for {moment_words(occurrence.start, now)} too?"
            )


def _going_on(done: Task, label: str, now: datetime) -> Task:
    """Reminders for several occurrences name one task, which the first to be answered completes."""
    following = stored.open_task(done)
    return following if following and _labelled(following, label, now) else done


def _labelled(task: Task, label: str, now: datetime) -> Occurrence | None:
    if not series.runs(task):
        return None
    when = read_when(label, now, look="back")
    return series.on(task, when.day, when.time, now)


def _named(task: Task, occurrence: Occurrence | None, words: str, now: datetime) -> Occurrence:
    here = series.shown(task, now)
    if occurrence is None:
        when = read_when(words, now, look="back")
        day = day_words(when.day, now.date())
        raise UserError(f"{name(task)} has none open for {day}. It is due {due_words(here, now)}.")
    coming = next(series.after(task, now), None)
    if coming and occurrence.start > coming.start:
        raise UserError(f"{name(task)} comes before that, on {due_words(here, now)}.")
    return occurrence
