"""What the user says about their time, each as a change to their wishes."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import TypeVar

from msgspec.structs import replace

import database
from assistant.errors import UserError
from assistant.language.dates import read_period
from assistant.language.schedule import minutes_in
from assistant.planning.following import clear_from, first_free, idle_from, lost_from, running_late
from assistant.planning.hours import GENERAL, Day, usual_day
from assistant.planning.planner import check_period
from assistant.planning.situation import Overtime
from assistant.planning.wishes import Pinned, TimeOff, Wishes
from assistant.planning.wording import block_words, length_words, weekday_words
from assistant.planning.work import work_of
from assistant.storage import worklog
from assistant.tasks import series
from assistant.tasks.task import Task
from assistant.tasks.time_words import hours_words, time_words
from assistant.tasks.wording import name
from assistant.text import random_key
from assistant.toolkit import Author, Receipt
from task_tools.plans.making import Planned
from task_tools.plans.periods import (
    DAY,
    EVENING,
    Period,
    period,
    period_words,
    periods,
)
from task_tools.receipts import receipt
from task_tools.targets import require_open

# Given the plan so far and the wishes so far: the new wishes, and a line for the receipt.
Wish = Callable[[Planned, Wishes], tuple[Wishes, str]]
Span = TypeVar("Span", TimeOff, Overtime)

LONGEST_DELAY = 12 * 60  # minutes
MOST_WORKED = 200 * 60
_MOST_DAYS_OFF = 366
_MOST_NAMED = 3
_BEDTIME = 22 * 60


def late_by(words: str, since: datetime | None = None) -> Wish:
    minutes = minutes_in(words)
    if not 0 < minutes <= LONGEST_DELAY:
        raise UserError('That is longer than a day\'s delay. Say "keep today free" for that.')

    def wish(planned: Planned, wishes: Wishes) -> tuple[Wishes, str]:
        todays = planned.plan.on(planned.today, planned.today)
        if not since and all(b.is_at_time_of(planned.tasks[b.task_id]) for b in todays):
            raise UserError("Nothing that is left in today's plan can move.")
        lost = running_late(planned.situation, planned.plan, minutes)
        if since:
            lost = lost_from(since, minutes)
        start, end = (moment.astimezone(planned.now.tzinfo) for moment in (lost.start, lost.end))
        line = f"Running {length_words(minutes)} late: the plan goes on at {time_words(end)}."
        opens = idle_from(planned.situation, planned.plan, start)
        off = (*wishes.off, TimeOff(opens, end, is_lost=True, delayed_from=start))
        return replace(wishes, off=off, pins=_delayed(wishes.pins, planned, start, end)), line

    return wish


def _delayed(
    pins: Sequence[Pinned], planned: Planned, start: datetime, end: datetime
) -> tuple[Pinned, ...]:
    """Those that have lost their time follow the delay in their order, and give way to the rest."""
    blocks = planned.plan.on(planned.today, planned.today)
    hit = {
        (block.task_id, block.start) for block in blocks if block.start < end and start < block.end
    }
    lost = sorted(
        (pin for pin in pins if (pin.task_id, pin.start) in hit), key=lambda pin: pin.start
    )
    resumed = clear_from(planned.situation, planned.plan, end)
    kept = [pin for pin in pins if pin not in lost]
    return (*kept, *(replace(pin, start=resumed) for pin in lost))


def on_time(planned: Planned, wishes: Wishes) -> tuple[Wishes, str]:
    off = tuple(span for span in wishes.off if not span.is_lost)
    return replace(wishes, off=off), "Back on time."


def keeping_free(words: str, now: datetime) -> Wish:
    wanted = _coming(words, now)

    def wish(planned: Planned, wishes: Wishes) -> tuple[Wishes, str]:
        for each in wanted:
            for start, end in spans_of(each, now):
                wishes = without(wishes, start, end)
                pins = tuple(pin for pin in wishes.pins if not start <= pin.start < end)
                wishes = replace(wishes, off=(*wishes.off, TimeOff(start, end)), pins=pins)
        lines = [f"Keeping {_in_words(wanted, now)} free."]
        for block in planned.plan.blocks:
            task = planned.tasks[block.task_id]
            is_inside = any(each.touches(block.start, block.end) for each in wanted)
            if is_inside and block.is_fixed and task.due_time and len(lines) <= _MOST_NAMED:
                lines.append(f"{name(task, 40)} keeps its time, {block_words(block, now.date())}.")
        return wishes, "\n".join(lines)

    return wish


def working(words: str, now: datetime) -> Wish:
    """Time that was kept free comes back, and time outside the hours is added to them."""
    wanted = _coming(words, now)

    def wish(planned: Planned, wishes: Wishes) -> tuple[Wishes, str]:
        week, opened = planned.situation.hours.weeks[GENERAL], []
        for each in wanted:
            for day in each.days:
                extra = _overtime(each, day, week[day.weekday()], usual_day(week), now)
                start, end = (extra.start, extra.end) if extra else each.on(day, now.tzinfo)
                wishes = replace(wishes, off=tuple(_outside(wishes.off, start, end)))
                if extra and extra not in wishes.overtime:
                    wishes = replace(wishes, overtime=(*wishes.overtime, extra))
                    opened.append(extra)
        words = _in_words(wanted, now)
        if len(opened) == 1:
            start, end = opened[0].start, opened[0].end
            words = f"{weekday_words(start.date(), now.date())} {hours_words(start, end)}"
        return wishes, f"Work can be planned for {words}."

    return wish


def pinning(task: Task, words: str, length: str | None, now: datetime) -> Wish:
    if task.due_time:
        raise UserError(
            f'#{task.id} has a time of its own. Say "move {task.id} to …" to change it.'
        )
    asked = None if words.lower() in ("now", "next", "first") else period(words, now)
    if asked:
        check_period(now.date(), asked.last)

    def wish(planned: Planned, wishes: Wishes) -> tuple[Wishes, str]:
        shown = _planned_task(planned, task)
        if shown.repeat and asked and asked.first != max(shown.due_date or date.min, now.date()):
            raise UserError(f'#{task.id} repeats. Say "move {task.id} to …" for another day.')
        pin = _pin(shown, asked, words, planned)
        if length:
            pin = replace(pin, minutes=minutes_in(length))
        others = [other for other in wishes.pins if _stays_beside(other, pin)]
        day = weekday_words(pin.start.date(), now.date())
        line = f"Pinned {name(task, 60)} to {day} at {time_words(pin.start)}."
        return replace(wishes, pins=(pin, *others)), line

    return wish


def unpinning(task: Task) -> Wish:
    def wish(planned: Planned, wishes: Wishes) -> tuple[Wishes, str]:
        pins = tuple(pin for pin in wishes.pins if pin.task_id != task.id)
        if pins == wishes.pins:
            raise UserError(f"#{task.id} is not pinned.")
        return replace(wishes, pins=pins), f"Unpinned {name(task, 60)}."

    return wish


def having_worked(task: Task, words: str, when: str, author: Author) -> Wish:
    if task.status == "deleted":
        require_open([task])
    minutes = minutes_in(words)
    _, day = read_period(when, author.now, back=True)
    if not 0 < minutes <= MOST_WORKED:
        raise UserError(
            f"Give the time worked in minutes or hours, up to {MOST_WORKED // 60} hours."
        )

    def wish(planned: Planned, wishes: Wishes) -> tuple[Wishes, str]:
        shown = series.shown(task, planned.now)
        worklog.add(shown, min(day, planned.today), minutes, author)
        line = f"Logged {length_words(minutes)} on {name(task, 60)}{_progress(shown, planned)}"
        pins = [pin for pin in wishes.pins if pin.task_id != task.id or pin.start > planned.now]
        return replace(wishes, edition=random_key(), pins=tuple(pins)), line

    return wish


def _progress(task: Task, planned: Planned) -> str:
    """The rest of the sentence about work that has just been logged."""
    sittings = worklog.sittings([task.id])[task.id]
    done = worklog.done_on([task]).get(task.id, sum(each.minutes for each in sittings))
    in_all = ""
    if done > sittings[-1].minutes:
        in_all = f", {length_words(done)} in all"
    work = work_of(replace(planned.situation, done={task.id: done})).get(task.id)
    if work is None:
        return f"{in_all}."
    if work.subtasks:
        return f"{in_all}. Its subtasks keep their own time until they are ticked off."
    if work.guess:
        return (
            f'{in_all}. Say "complete {task.id}" if it is finished, or "1 hour left on {task.id}".'
        )
    return f"{in_all}: {length_words(work.minutes)} left."


def with_time_left(task: Task, words: str, author: Author, now: datetime) -> Receipt:
    """The estimate becomes what was logged and what is left."""
    done = worklog.done_on([series.shown(task, now)]).get(task.id, 0)
    changes = database.save([replace(task, estimate=done + minutes_in(words))], author)
    result = receipt(changes, author, [])
    left = f"{length_words(minutes_in(words))} left"
    note = f"{length_words(done)} done, and {left}." if done else f"That is {left}."
    return replace(result, notes=[note, *result.notes])


def _planned_task(planned: Planned, task: Task) -> Task:
    if task.id not in planned.tasks:
        raise UserError(f'#{task.id} takes no time in plans. "Why is {task.id} there?" says why.')
    return planned.tasks[task.id]


def _pin(task: Task, asked: Period | None, words: str, planned: Planned) -> Pinned:
    now = planned.now.replace(second=0, microsecond=0)
    if words.lower() == "now":
        return Pinned(task.id, now, due_date=task.due_date)
    asked = asked or Period(now.date(), now.date() + timedelta(7))
    opens, closes = asked.on(asked.first, now.tzinfo)
    if closes <= now:
        raise UserError("That time is over.")
    if asked.is_moment:
        return Pinned(task.id, opens, due_date=task.due_date)
    if asked.is_exact:
        return Pinned(task.id, opens, (closes - opens) // timedelta(minutes=1), task.due_date)
    window = max(opens, now), asked.on(asked.last, now.tzinfo)[1]
    start = first_free(planned.situation, planned.plan, task, window)
    if start is None and asked.start is None:
        raise UserError("There is no free time then. Say at what time to do it.")
    return Pinned(task.id, start or window[0], due_date=task.due_date)


def _stays_beside(old: Pinned, new: Pinned) -> bool:
    """A task can have several sittings, each with its own day and length."""
    if old.start == new.start:
        return False
    if old.task_id != new.task_id:
        return True
    return bool(old.minutes and new.minutes) and old.start.date() != new.start.date()


def _coming(words: str, now: datetime) -> list[Period]:
    wanted = periods(words, now)
    for each in wanted:
        if each.last < now.date() or each.on(each.last, now.tzinfo)[1] <= now:
            raise UserError("That time is over.")
        if (each.last - each.first).days > _MOST_DAYS_OFF:
            raise UserError("That is more than a year. Change your hours instead.")
    return wanted


def spans_of(each: Period, now: datetime) -> list[tuple[datetime, datetime]]:
    if each.is_whole:
        return [(each.on(each.first, now.tzinfo)[0], each.on(each.last, now.tzinfo)[1])]
    return [each.on(day, now.tzinfo) for day in each.days]


def without(wishes: Wishes, start: datetime, end: datetime) -> Wishes:
    """With nothing said about this stretch of time."""
    off, overtime = _outside(wishes.off, start, end), _outside(wishes.overtime, start, end)
    return replace(wishes, off=tuple(off), overtime=tuple(overtime))


def _outside(spans: Sequence[Span], start: datetime, end: datetime) -> Iterator[Span]:
    for span in spans:
        if span.start < start:
            yield replace(span, end=min(span.end, start))
        if span.end > end:
            yield replace(span, start=max(span.start, end))


def _overtime(each: Period, day: date, hours: Day, usual: Day, now: datetime) -> Overtime | None:
    """An end that was not said is that of the day's hours, or of a usual day's."""
    opens, closes = (hours or usual)[0][0], (hours or usual)[-1][1]
    start, end = each.start, each.end
    is_vague = each.is_whole or each.part in ("morning", "afternoon")
    if is_vague and each.meets(hours):
        return None
    if start is None and end is not None and end <= opens < end + DAY // 2 and not each.part:
        end += DAY // 2  # "until 8", said over breakfast
    if start is None:
        stays_on = hours and end and end > opens
        start = closes if stays_on else opens
    if end is None:
        end = closes
        if start >= min(closes, EVENING):
            end = max(_BEDTIME, min(start + 60, DAY))
    if start >= end:
        return None
    return Overtime(*Period(day, day, start, end).on(day, now.tzinfo))


def _in_words(wanted: Sequence[Period], now: datetime) -> str:
    def words(each: Period) -> str:
        if each.is_whole and each.first == each.last:
            return weekday_words(each.first, now.date())
        return period_words(each, now.date())

    return " and ".join(map(words, wanted))
