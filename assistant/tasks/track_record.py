"""Answers to "did I take it?" and "when did I last?", from what was ticked off.

`here` is the open task on its current occurrence, if there is one, and `done` is latest first.
"""

from collections.abc import Sequence
from datetime import date, datetime

from assistant.tasks import series
from assistant.tasks.occurrences import times_of_day
from assistant.tasks.task import Task, time_or_midnight
from assistant.tasks.time_words import time_words
from assistant.tasks.wording import name, near_day
from assistant.text import plural

Period = tuple[date, date]

_LISTED = 4


def unticked(
    task: Task, here: Task | None, done: Sequence[Task], period: Period | None, now: datetime
) -> list[str]:
    """Of one day's several times, those that passed and were not ticked off."""
    day, last = period or (now.date(), now.date())
    times = times_of_day(task)
    if day != last or len(times) < 2 or task.repeat_zone:
        return []
    began = min(each.created_at for each in (task, *done))
    ticked = {each.usual_time for each in done if each.slot_day == day}
    if here and here.slot_day == day:  # that one is told as still to do
        ticked.add(here.usual_time)
    moments = {at: datetime.combine(day, time_or_midnight(at), now.tzinfo) for at in times}
    return [at for at in times if at not in ticked and began <= moments[at] <= now]


def verdict(
    here: Task | None,
    done: Sequence[Task],
    period: Period | None,
    now: datetime,
    unticked: Sequence[str],
) -> str:
    """Yes or no. It is never a plain yes if one of a day's doses was passed over."""
    answer = _yes_or_no(here, done, period, now)
    if not unticked or answer == "No.":
        return answer
    gap = f"Not ticked off: {' and '.join(map(time_words, unticked))}."
    if answer == "Yes.":
        return f"Only in part. {gap}"
    return f"{answer} {gap}"


def _yes_or_no(
    here: Task | None, done: Sequence[Task], period: Period | None, now: datetime
) -> str:
    """One that is due now makes it a no, whatever was ticked off before it."""
    then = done
    if period:
        then = _within(done, period, now)
    if not then:
        return "No."
    if here is None or here.is_paused(now.date()):
        if period is None and done[0].series:
            return ""  # a yes about a series that has stopped could be taken for one about today
        return "Yes."
    if period is None:
        if here.day is None or _is_owed(here, then, now):
            return "No."
        return "Yes."
    if here.series and period == (here.day, here.day) and _is_owed(here, then, now):
        return "No, not the latest one."
    return "Yes."


def is_unknown(
    done: Sequence[Task], moves: Sequence[tuple[Task, Task]], period: Period, now: datetime
) -> bool:
    """Whether an app moved the series past that time. Some leave no other sign of a tick."""
    if _within(done, period, now):
        return False
    for before, after in moves:
        for occurrence in series.on_days(before, *period, now):
            if after.day and occurrence.day < after.day:
                return True
    return False


def account(
    task: Task, here: Task | None, done: Sequence[Task], period: Period | None, now: datetime
) -> str:
    sentences = [f"{name(task)} {_record(done, period, now)}."]
    if here:
        sentences += _standing(here, now)
        if here.series and (here.streak > 1 or not period):
            sentences.append(f"Its streak is {here.streak:,}.")
    return " ".join(sentences)


def _record(done: Sequence[Task], period: Period | None, now: datetime) -> str:
    if not done:
        return "has not been ticked off"
    then = []
    if period:
        then = _within(done, period, now)
    if period and len(then) > _LISTED:  # a bare count can't say that some were another day's
        then = [task for task in then if _is_for(task, period)] or then
    if len(then) > _LISTED:
        return f"was done {plural(len(then), 'time')}, last {_done(then[0], now)}"
    if then:
        return "was done " + ", and ".join(_done(each, now) for each in reversed(then))
    days = (now.date() - _done_at(done[0], now).date()).days
    if days > 1:
        return f"was last done {_done(done[0], now)}, {days:,} days ago"
    return f"was last done {_done(done[0], now)}"


def _within(done: Sequence[Task], period: Period, now: datetime) -> list[Task]:
    """Those that were ticked off then, and the occurrences of a series that were for then."""
    first, last = period
    return [
        task
        for task in done
        if _is_for(task, period) or first <= _done_at(task, now).date() <= last
    ]


def _is_for(task: Task, period: Period) -> bool:
    return bool(task.series and task.day and period[0] <= task.day <= period[1])


def _standing(here: Task, now: datetime) -> list[str]:
    if here.is_halted:
        return ["It is paused."]
    if here.day is None:
        return []
    when = _day_and_time(here.day, here.due_time, now)
    if here.missed:
        when += f", with {here.missed:,} missed before it"
    if here.day < now.date() or (here.day == now.date() and _has_started(here, now)):
        return [f"Still to do: {when}."]
    return [f"Next: {when}."]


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
    if task.series and task.due_time:
        return f"{words} (for {time_words(task.due_time)})"
    return words


def _done_at(task: Task, now: datetime) -> datetime:
    return (task.completed_at or task.created_at).astimezone(now.tzinfo)


def _day_and_time(day: date, at: str | None, now: datetime) -> str:
    words = near_day(day, now.date(), opening=False)
    if at:
        return f"{words} at {time_words(at)}"
    return words
