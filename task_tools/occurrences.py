"""Which occurrence of a series a request is about."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import TYPE_CHECKING

from msgspec.structs import replace

from assistant import clock
from assistant.errors import UserError
from assistant.language.dates import DateError, When, read_when
from assistant.language.schedule import stopped
from assistant.storage import series as stored
from assistant.storage.reading import with_uid
from assistant.tasks import occurrences, pauses, series
from assistant.tasks.identity import next_uid
from assistant.tasks.occurrences import Occurrence
from assistant.tasks.repeat_words import describe
from assistant.tasks.task import Task
from assistant.tasks.time_words import time_words
from assistant.tasks.wording import (
    day_words,
    due_words,
    moment_words,
    name,
    near_due_words,
    occurrence_words,
    with_details,
)
from assistant.toolkit import ByDate, Consent, Focus

if TYPE_CHECKING:
    from assistant.language.spans import Span

_PART_OF_DAY = 3  # hours
_LABEL = r"\d{4}-\d\d-\d\d[ T]\d\d:[-+:\d]+"
_ABOUT = 90  # minutes
_SMALL_HOURS = timedelta(hours=5)
_FURTHEST = 10_000  # occurrences that are looked through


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


def spans_for(task: Task, words: str, now: datetime) -> list["Span"]:
    """The days to come. But on a Tuesday, "Monday's" is yesterday's if that is still open."""
    from assistant.language.spans import read_spans

    here = series.current(task, now)
    with suppress(DateError):
        spans = read_spans(words, now, back=True)
        is_one_day = len(spans) == 1 and spans[0].end - spans[0].start == timedelta(1)
        if here and is_one_day and spans[0].start.date() == here.day:
            return spans
    return read_spans(words, now)


def named(task: Task, words: str, now: datetime, *, whole_parts: bool = False) -> list[Occurrence]:
    """The open occurrences that the words name, in order. It is an error if there are none.

    A part of the day must come to one of them, unless `whole_parts`.
    """
    if task.is_halted:
        raise UserError(f'{name(task)} is paused. Say "resume {task.id}" first.')
    if labelled := _by_label(task, words, now):
        return [labelled]
    found: set[Occurrence] = set()
    for span in spans_for(task, words, now):
        if span.is_open_ended:
            raise UserError(
                f'"{words}" has no end. Name one, as in "from Friday to Sunday", '
                f'or say "pause {task.id}" on the day.'
            )
        within = _within(task, span, now)
        if span.doses and not (whole_parts and len(span.doses) == 1):
            _check_one_a_day(task, span, within)
        found.update(within[: span.count])
    if not found:
        raise _none_open(task, words, now)
    return sorted(found, key=lambda each: each.start)


def later_one(task: Task, words: str | None, focus: Focus, now: datetime) -> Occurrence | None:
    """The occurrence that is named, or was shown on a later day, if it can't be moved in place.

    The task itself stands for the current one, or for one that has been moved already.
    """
    here = series.current(task, now)
    if not (here and series.runs(task)):
        return None
    if words:
        meant = _only_one(task, words, here, now)
    else:
        meant = _shown_later(task, here, focus, now) or here
    is_the_tasks = meant in (here, occurrences.own(task, now))
    if is_the_tasks and not series.moved_ahead(task, here, now):
        return None
    return meant


def _only_one(task: Task, words: str, here: Occurrence, now: datetime) -> Occurrence:
    first, *more = named(task, words.removeprefix("from "), now)
    if more and (first != here or more[-1].day != here.day):
        which = occurrence_words(task, [first, *more], now)
        raise UserError(
            f"{name(task)} comes several times then ({which}). Name one, by its day and time."
        )
    return first


def skipping(task: Task, words: str | None, focus: Focus, now: datetime) -> Task | None:
    """The series without what the words name, or else a day that was shown, or its current one.

    None if that leaves nothing.
    """
    here = series.current(task, now)
    if words and task.repeat_after_done:
        return _skipping_in_turn(task, words, now)
    if words and task.repeat:
        return leaving_out(task, named(task, words, now), now)
    if here and series.runs(task) and (later := _shown_later(task, here, focus, now)):
        return _without_day(task, later.day)
    return series.after_skipping(task, here, now)


def leaving_out(task: Task, gone: Sequence[Occurrence], now: datetime) -> Task | None:
    """The series without exactly these. What would cost it any other is refused."""
    left = pauses.without(task, gone, now)
    if left and series.runs(task):
        differing = set(pauses.left_out(task, left, now)).symmetric_difference(gone)
        if any(each.start > now for each in differing):
            raise UserError(
                f"{name(task)} has one that was moved to {due_words(task, now)}. "
                "Complete or skip those before it first."
            )
    return left


def what_is_left_out(before: Task, after: Task, now: datetime) -> str:
    """For a receipt: "#1 pill (Tue 5 Jan, 21:00). Next: today at 09:00."."""
    which = occurrence_words(before, pauses.left_out(before, after, now), now)
    line = f"{with_details(name(after), [which])}."
    if after.is_halted:
        return f"{line} It is still paused."
    coming = next(each for each in pauses.still_open(after, now))
    if coming.start < now and coming.time:  # it has reminded already
        coming = next(series.after(after, now), coming)
    return f"{line} Next: {near_due_words(series.standing_on(after, coming, now), now)}."


def without_selected(task: Task, by_date: ByDate, now: datetime) -> Task | None:
    """The series without the occurrences that a selection takes in. None if it has no other."""
    for day in by_date.later.get(task.id, ()):
        task = _without_day(task, day)
    if task.id in by_date.current:
        return series.after_skipping(task, series.current(task, now), now)
    return task


def set_apart(task: Task, later: Occurrence, now: datetime) -> tuple[Task, Task]:
    """The series without one of its later occurrences, and a new task that stands for that one."""
    left = leaving_out(task, [later], now)
    assert left  # it still has its current one
    which: date = later.wall
    if later.day in left.skipped_days:
        which = later.day
    alone = stopped(series.standing_on(task, later, now))
    return left, as_new(alone, uid_apart(task, str(which)), now)


def as_new(task: Task, uid: str, now: datetime) -> Task:
    """A part of a series as a task of its own, without its record or extra reminders."""
    return replace(
        task,
        id=0,
        uid=uid,
        series=None,
        source=None,
        created_at=clock.utc(now),
        remind_at=(),
        snoozes=(),
        missed=0,
        streak=0,
    )


def with_skips_undone(task: Task, since: datetime) -> Task:
    """The series with its occurrences back from then on, other than those that were moved."""

    def stays_out(which: date, is_past: bool) -> bool:
        return is_past or _moved_away(task, which) is not None

    wall = since.replace(tzinfo=None)
    return replace(
        task,
        skipped_days=tuple(day for day in task.skipped_days if stays_out(day, day < wall.date())),
        skipped_times=tuple(at for at in task.skipped_times if stays_out(at, at < wall)),
    )


def _skipping_in_turn(task: Task, words: str, now: datetime) -> Task | None:
    """A repeat that counts from completion has no later occurrence until this one is skipped."""
    left = leaving_out(task, named(task, words, now), now)
    spans = [span for span in spans_for(task, words, now) if not span.count]
    while left and (here := occurrences.own(left, now)):
        if not any(span.day_of(here) for span in spans):
            break
        left = series.after_skipping(left, here, now)
    return left


def _by_label(task: Task, words: str, now: datetime) -> Occurrence | None:
    """A button's label holds after its occurrence has been moved, and after travel."""
    if not re.fullmatch(_LABEL, words):
        return None
    when, here = read_when(words, now), series.current(task, now)
    found = series.on(task, when.day, when.time, now)
    if found and here and found.start >= min(here.start, now):
        return found
    return None


def _within(task: Task, span: "Span", now: datetime) -> list[Occurrence]:
    found: list[Occurrence] = []
    last = span.end.date()
    if span.count:
        last = date.max
    for place, each in enumerate(pauses.still_open(task, now)):
        if each.day > last or place > _FURTHEST:
            break
        day = span.day_of(each)
        if span.count and found and len(found) >= span.count and day != span.day_of(found[-1]):
            break
        if day:
            found.append(each)
    if len(found) > pauses.MOST_LEFT_OUT:
        raise UserError(f'That is too many to leave out. Say "pause {task.id}" when it begins.')
    return found


def _check_one_a_day(task: Task, span: "Span", within: Sequence[Occurrence]) -> None:
    for _, that_day in groupby(within, span.day_of):
        times = [time_words(each.time) for each in that_day if each.time]
        if len(times) > 1:
            raise UserError(f"{name(task)} comes at {' and '.join(times)} then. Say which.")


def _none_open(task: Task, words: str, now: datetime) -> UserError:
    if re.fullmatch(_LABEL, words):
        at = time_words(read_when(words, now).time or "")
        return UserError(f"{name(task)} has none open for {at}.")
    due = f"{due_words(series.shown(task, now), now)} ({describe(task)})"
    return UserError(f'{name(task)} has none open for "{words}". It is due {due}.')


def _shown_later(task: Task, here: Occurrence, focus: Focus, now: datetime) -> Occurrence | None:
    label = focus.occurrences.get(task.id)
    if label is None:
        return None
    when = _looking_back(label, now)
    if when.day <= now.date() or when.day in (here.day, task.due_date):
        return None
    return series.on(task, when.day, when.time, now)


def _looking_back(words: str, now: datetime) -> When:
    """A weekday with a date, as lists show them, fits only one of the two nearest years."""
    try:
        return read_when(words, now, look="back")
    except DateError:
        return read_when(words, now)


def moved_apart(task: Task, occurrence: Occurrence) -> Task | None:
    """The task of its own that an occurrence became when it was moved."""
    return _moved_away(task, occurrence.wall) or _moved_away(task, occurrence.day)


def _moved_away(task: Task, which: date) -> Task | None:
    return with_uid(next_uid(f"{task.series} {which}"))


def uid_apart(task: Task, which: str) -> str:
    """The same on any machine, so an occurrence that is moved on two is one task."""
    uid = next_uid(f"{task.series} {which}")
    while with_uid(uid):
        uid = next_uid(uid)
    return uid


def _without_day(task: Task, day: date) -> Task:
    return replace(task, skipped_days=tuple(sorted({*task.skipped_days, day})))


def dose_in(words: str | None, now: datetime) -> "Span | None":
    """The time or the part of a day that the words name, looking back."""
    if not words:
        return None
    from assistant.language.spans import read_spans

    with suppress(DateError):
        span, *more = read_spans(words, now, back=True)
        if span.doses and not more:
            return span
    return None


def day_meant(dose: "Span", now: datetime) -> date:
    """With no day, "the evening one" is today's, or last night's in the small hours."""
    if not dose.names_only_a_dose:
        return dose.start.date()
    if dose.doses[-1][0] >= 12 * 60:
        return (now - _SMALL_HOURS).date()
    return now.date()


def _going_on(done: Task, label: str, now: datetime) -> Task:
    """Reminders for several occurrences name one task, which the first to be answered completes."""
    following = stored.open_task(done.series)
    if following and _labelled(following, label, now):
        return following
    return done


def _labelled(task: Task, label: str, now: datetime) -> Occurrence | None:
    if not series.runs(task):
        return None
    span = dose_in(label, now)
    if span and len(occurrences.times_of_day(task)) > 1 and not label[:4].isdecimal():
        return _dose(task, span, now)
    if span and span.names_only_a_dose:
        here = series.meant(task, now)
        if here and (span.day_of(here) or not re.search(r"\d", label)):
            return here
    when = _looking_back(label, now)
    return series.on(task, when.day, when.time, now)


def _dose(task: Task, span: "Span", now: datetime) -> Occurrence | None:
    day = day_meant(span, now)
    if not any(map(span.has_time, occurrences.times_of_day(task))):
        # "I took it at 9:20" says when it was done.
        about = tuple((first - _ABOUT, last + _ABOUT) for first, last in span.doses)
        span = replace(span, doses=about)
    coming = series.on_days(task, day, day + timedelta(1), now)
    within = [each for each in coming if span.day_of(each) == day]
    started = [each for each in within if each.start <= now + series.NEARLY_TIME]
    _check_one_a_day(task, span, started or within)
    return next(iter(started or within), None)


def _named(task: Task, occurrence: Occurrence | None, words: str, now: datetime) -> Occurrence:
    due = due_words(series.shown(task, now), now)
    is_a_dose = len(occurrences.times_of_day(task)) > 1 and dose_in(words, now)
    # A date in figures is a button's, and so only ever the occurrence itself.
    if occurrence is None and not words[:4].isdecimal():
        if is_a_dose:
            raise _none_open(task, words, now)
        occurrence = _done_on(task, _looking_back(words, now).day, now)
    if occurrence is None:
        day = _looking_back(words, now).day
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
