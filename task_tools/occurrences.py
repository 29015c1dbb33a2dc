"""Which occurrence of a series a request is about."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from assistant import clock
from assistant.errors import UserError
from assistant.language.dates import DateError, When, read_when
from assistant.language.dates.clocks import PART_HOURS
from assistant.language.schedule import stopped
from assistant.storage import series as stored
from assistant.storage.reading import with_uid
from assistant.tasks import occurrences, series
from assistant.tasks.identity import next_uid
from assistant.tasks.occurrences import Occurrence
from assistant.tasks.task import Task
from assistant.tasks.time_words import time_words
from assistant.tasks.wording import day_words, due_words, moment_words, name
from assistant.toolkit import ByDate, Consent, Focus

_PART_OF_DAY = 3  # hours to either side


def to_tick_off(
    tasks: Sequence[Task], words: str | None, focus: Focus, now: datetime
) -> tuple[list[Task], dict[int, Occurrence]]:
    """The open tasks that "done" is about, and by id the occurrence of each series among them.

    `words` name an occurrence. Otherwise it is the one that a list or a reminder showed last.
    """
    waiting, ticked = {}, {}
    for task in tasks:
        label = words or focus.occurrences.get(task.id)
        if task.status == "completed" and label:
            task = _going_on(task, label, now)
        if task.status != "pending":
            continue
        waiting[task.id] = task
        if not series.runs(task):
            continue
        seen = None
        if label:
            seen = _labelled(task, label, now)
        if words:
            ticked[task.id] = _named(task, seen, words, now)
        elif occurrence := series.meant(task, now, seen):
            ticked[task.id] = occurrence
    return list(waiting.values()), ticked


def check_not_early(task: Task, occurrence: Occurrence, consent: Consent, now: datetime) -> None:
    """A "took it" about an earlier dose would tick off the next, and silence its reminder."""
    ahead = occurrence.start - now
    if not occurrence.time or ahead <= series.NEARLY_TIME:
        return
    question = f"Tick off the one for {moment_words(occurrence.start, now)}?"
    for last in stored.done(task, 1):
        if last.completed_at is None:
            continue
        at = last.completed_at.astimezone(now.tzinfo)
        if at.date() == last.due_date == now.date():
            consent.require(f"{name(task)} was ticked off today at {time_words(at)}. {question}")
            return
    is_todays_only = occurrence.day == now.date() and len(occurrences.times_of_day(task)) == 1
    if is_todays_only or ahead <= timedelta(hours=_PART_OF_DAY):
        return
    if _is_daily(task, now):
        consent.require(f"{name(task)} is not due yet. {question}")


def later_one(task: Task, words: str | None, focus: Focus, now: datetime) -> Occurrence | None:
    """The occurrence that is named or was shown, if it is on a later day than the current one."""
    label = words or focus.occurrences.get(task.id)
    here = series.current(task, now)
    if not (label and here and series.runs(task)):
        return None
    when = _near(label, here, now)
    if when.day <= here.day or when.day == task.due_date:
        return None
    later = series.on(task, when.day, when.time, now)
    if words and not later:
        raise UserError(f"{name(task)} does not occur on {day_words(when.day, now.date())}.")
    return later


def skipping(task: Task, words: str | None, focus: Focus, now: datetime) -> Task | None:
    """The series without its current occurrence, or without all of a day that is named or shown.

    None if that was its last.
    """
    if later := later_one(task, words, focus, now):
        return _without_day(task, later.day)
    here = series.current(task, now)
    if words:
        return _after_skipping_named(task, here, words, now)
    return series.after_skipping(task, here, now)


def without_selected(task: Task, by_date: ByDate, now: datetime) -> Task | None:
    """The series without the occurrences that a selection takes in. None if it has no other."""
    for day in by_date.later.get(task.id, ()):
        task = _without_day(task, day)
    if task.id in by_date.current:
        return series.after_skipping(task, series.current(task, now), now)
    return task


def _after_skipping_named(
    task: Task, here: Occurrence | None, words: str, now: datetime
) -> Task | None:
    """Words with no time take in every occurrence of their day."""
    when = _near(words, here, now)
    day = when.day
    if here:
        if day < here.day:
            raise UserError(f"{name(task)} has none open for {day_words(day, now.date())}.")
        if series.runs(task) and here.day < day == task.due_date:
            here = occurrences.own(task, now)  # the one that was moved there
    if when.time and _is_past(task, day, when.time, here):
        raise UserError(f"{name(task)} has none open for {time_words(when.time)}.")
    following = series.after_skipping(task, here, now)
    while following and following.day == day and not when.time:
        following = series.after_skipping(following, occurrences.own(following, now), now)
    return following


def set_apart(task: Task, later: Occurrence, now: datetime) -> tuple[Task, Task]:
    """The series without one of its later days, and a new task that stands for that day's."""
    if len(list(series.on_days(task, later.day, later.day, now))) > 1:
        raise UserError(
            f"{name(task)} has several times on {day_words(later.day, now.date())}. "
            "One of them can be moved once it is the next."
        )
    alone = replace(
        stopped(series.standing_on(task, later, now)),
        id=0,
        uid=_uid_apart(task, later.day),
        series=None,
        source=None,
        created_at=clock.utc(now),
        remind_at=(),
        snoozes=(),
        missed=0,
        streak=0,
    )
    return _without_day(task, later.day), alone


def _is_past(task: Task, day: date, at: str, here: Occurrence | None) -> bool:
    """Whether a later occurrence on that day has become the current one.

    To skip the morning's dose in the evening must not skip the evening's.
    """
    if here is None or here.time is None or task.slot_date:
        return False
    return day == here.day and at in occurrences.times_of_day(task) and at < here.time


def _near(words: str, here: Occurrence | None, now: datetime) -> When:
    """The day to come. But on a Tuesday, "Monday's" is yesterday's if that is still open."""
    back = _looking_back(words, now)
    if here and back.day == here.day:
        return back
    try:
        return read_when(words, now)
    except DateError:
        return back


def _looking_back(words: str, now: datetime) -> When:
    """A weekday with a date, as lists show them, fits only one of the two nearest years."""
    try:
        return read_when(words, now, look="back")
    except DateError:
        return read_when(words, now)


def _uid_apart(task: Task, day: date) -> str:
    """The same on any machine, so an occurrence that is moved on two is one task."""
    uid = next_uid(f"{task.series} {day}")
    while with_uid(uid):
        uid = next_uid(uid)
    return uid


def _without_day(task: Task, day: date) -> Task:
    return replace(task, skipped_days=tuple(sorted({*task.skipped_days, day})))


def part_of_day(words: str) -> str | None:
    return next((part for part in PART_HOURS if part in words.lower()), None)


def is_in(part: str, at: str | None) -> bool:
    return at is not None and abs(int(at[:2]) - PART_HOURS[part]) <= _PART_OF_DAY


def _going_on(done: Task, label: str, now: datetime) -> Task:
    """Reminders for several occurrences name one task, which the first to be answered completes."""
    following = stored.open_task(done.series)
    if following and _labelled(following, label, now):
        return following
    return done


def _labelled(task: Task, label: str, now: datetime) -> Occurrence | None:
    if not series.runs(task):
        return None
    when = _looking_back(label, now)
    if part := part_of_day(label):
        for each in series.on_days(task, when.day, when.day, now):
            if is_in(part, each.time):
                return each
        if len(occurrences.times_of_day(task)) > 1:
            return None
    return series.on(task, when.day, when.time, now)


def _named(task: Task, occurrence: Occurrence | None, words: str, now: datetime) -> Occurrence:
    due = due_words(series.shown(task, now), now)
    day = _looking_back(words, now).day
    # A date in figures is a button's, and so only ever the occurrence itself.
    if occurrence is None and not words[:4].isdecimal():
        occurrence = _done_on(task, day, now)
    if occurrence is None:
        that_day = day_words(day, now.date())
        raise UserError(f"{name(task)} has none open for {that_day}. It is due {due}.")
    coming = next(series.after(task, now), None)
    if coming and occurrence.start > coming.start:
        raise UserError(f"{name(task)} comes before that, on {due}.")
    return occurrence


def _done_on(task: Task, day: date, now: datetime) -> Occurrence | None:
    """ "I paid the rent yesterday" names the day of the deed. Nothing daily is done ahead."""
    eve = occurrences.eve_of(day, now.tzinfo)
    ticked_since = any((last.completed_at or eve) > eve for last in stored.done(task, 1))
    if ticked_since or task.paused_on or day > now.date():
        return None
    if late := series.latest(task, eve.astimezone(now.tzinfo)):
        return late
    if _is_daily(task, now):
        return None
    return occurrences.own(task, now)


def _is_daily(task: Task, now: datetime) -> bool:
    assert task.day
    return len(list(series.on_days(task, task.day, task.day + timedelta(1), now))) > 1
