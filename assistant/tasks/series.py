"""A series as the user meets it: the occurrence that it stands on now, and what comes after.

The open task stays on its date while occurrences pass, so that reading never has to write. Lists,
reminders and changes all go by `current`, so what is acted on is what was shown.
"""

from collections.abc import Iterator
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from assistant import clock
from assistant.tasks import occurrences, repeats
from assistant.tasks.occurrences import Occurrence
from assistant.tasks.rrule import write_rule
from assistant.tasks.rule import Rule
from assistant.tasks.task import Task
from assistant.tasks.timetable import Timetable

# Of several times a day, the next takes over from a missed one only when it is this near.
NEARLY_TIME = timedelta(hours=1)
_STILL_TONIGHT = timedelta(hours=6)  # a dose that is ticked off after midnight is the evening's
_SECOND = timedelta(seconds=1)


def runs(task: Task) -> bool:
    """Whether the task's occurrences come by the calendar, ticked off or not."""
    if not task.repeat or task.repeat_after_done:
        return False
    return task.status == "pending" and task.day is not None and not task.is_halted


def named(task: Task) -> Task:
    """The task as it is stored: an open one has a series if it repeats, and only then."""
    if task.repeat and not task.series:
        return replace(task, series=task.uid)
    if task.series and not task.repeat and task.status == "pending":
        return replace(task, series=None, missed=0, streak=0)
    return task


def turns_within_a_day(task: Task) -> bool:
    """Whether the current occurrence of a series can depend on the time of day."""
    if task.slot_date or task.due_at:
        return True
    times = occurrences.times_of_day(task)
    runs_on_elapsed_time = task.due_time is not None and not times
    return len(times) > 1 or runs_on_elapsed_time


def after(task: Task, moment: datetime) -> Iterator[Occurrence]:
    """The occurrences later than `moment`, without those that were skipped."""
    return _unskipped(occurrences.after(task, moment), task, moment)


def is_skipped(task: Task, occurrence: Occurrence) -> bool:
    if occurrence.day in task.skipped_days:
        return True
    return bool(task.skipped_times) and occurrence.wall in task.skipped_times


def latest(task: Task, moment: datetime) -> Occurrence | None:
    """The last occurrence to have started by `moment`."""
    own = occurrences.own(task, moment)
    while found := occurrences.latest(task, moment):
        last = found[0]
        if not is_skipped(task, last) or last == own:
            return last
        moment = (last.start - _SECOND).astimezone(moment.tzinfo)
    return None


def earlier(task: Task, now: datetime) -> Iterator[Occurrence]:
    """What the rule gives before the task's own occurrence, latest first and without end."""
    table = occurrences.timetable_of(task, now)
    while True:
        slot = _one_before(table)
        yield occurrences.occurrence_at(task, table.rule, slot, now.tzinfo)
        table = Timetable(table.rule, slot)


def on_days(task: Task, first: date, last: date, now: datetime) -> Iterator[Occurrence]:
    """Every occurrence from the day `first` to the day `last`."""
    return _unskipped(occurrences.on_days(task, first, last, now), task, now)


def on(task: Task, day: date, at: str | None, now: datetime) -> Occurrence | None:
    """The occurrence that is or was on a day. Only of several a day must the time be right."""
    that_day = list(on_days(task, day, day, now))
    if exact := [each for each in that_day if each.time == at]:
        return exact[0]
    once_a_day = len(occurrences.times_of_day(task)) == 1 or not task.due_time
    if task.slot_date == day and (once_a_day or at in (None, task.slot_time)):
        return occurrences.own(task, now)
    if that_day and (once_a_day or at is None):
        started = [each for each in that_day if each.start <= now]
        if started:
            return started[-1]
        return that_day[0]
    return None


def label(task: Task) -> str:
    """The occurrence that a task stands on, in words that mean the same one after travel."""
    if task.due_at:
        return task.due_at.isoformat()
    return f"{task.due_date or task.deadline} {task.due_time or ''}".strip()


def current(task: Task, now: datetime) -> Occurrence | None:
    """Today's occurrence if there is one, else the last that was missed, else the task's own."""
    today = now.date()
    if not runs(task) or _starts_on(task) > today:
        return occurrences.own(task, now)
    started, coming = latest(task, now), next(after(task, now), None)
    if coming and coming.day == today:
        if started is None or started.day < today:
            return coming
        if coming.start - now <= min(NEARLY_TIME, (coming.start - started.start) / 4):
            return coming
    return started or occurrences.own(task, now)


def meant(task: Task, now: datetime, seen: Occurrence | None = None) -> Occurrence | None:
    """The occurrence that "done" is about. `seen` is the one that the user was last shown."""
    here = current(task, now)
    if here is None or not runs(task):
        return here
    if seen and seen.start <= here.start:
        return seen
    if seen and here.day < now.date() and seen == next(after(task, now), None):
        return seen  # all that it passes over was missed anyway
    started = latest(task, now)
    if started and started.time and started.day < here.day == now.date():
        since = now - started.start
        if since <= _STILL_TONIGHT and since < here.start - now:
            return started
    return here


def shown(task: Task, now: datetime) -> Task:
    """The task as lists show it: on its current occurrence, with the count of those missed."""
    if runs(task) and (here := current(task, now)):
        return standing_on(task, here, now)
    return task


def standing_on(task: Task, occurrence: Occurrence, now: datetime) -> Task:
    """The task when its series has reached one of its occurrences."""
    if not runs(task):
        return task
    until = min(occurrence.start, now).astimezone(now.tzinfo)
    missed = _missed_before(task, until)
    if occurrence != occurrences.own(task, now):
        here = _advanced(task, occurrence, now)
    elif task.slot_date and (passed := _last_scheduled(task, until)):
        here = _advanced(task, passed, now)
        if passed != occurrence:
            here = _with_moved_one(here, task)
    else:
        return task
    if missed:
        return replace(here, missed=task.missed + missed, streak=0)
    return here


def after_doing(task: Task, occurrence: Occurrence | None, now: datetime) -> Task | None:
    """The task on what follows an occurrence that has been done. None if the series has ended."""
    if runs(task) and occurrence:
        streak = standing_on(task, occurrence, now).streak
        following = _following(task, occurrence, now)
    else:
        is_late = task.day is not None and task.day < now.date()
        if is_late:
            streak = 0
        else:
            streak = task.streak
        following = _following_alone(task, now, skip=False)
    if following is None:
        return None
    return replace(following, streak=streak + 1)


def after_skipping(task: Task, occurrence: Occurrence | None, now: datetime) -> Task | None:
    """The same for one that is left out on purpose, which neither breaks nor adds to a streak."""
    if runs(task) and occurrence:
        return _following(task, occurrence, now)
    return _following_alone(task, now, skip=True)


def moved_ahead(task: Task, occurrence: Occurrence, now: datetime) -> bool:
    """Whether the task's own occurrence was moved past this one, and is still a separate one."""
    own = occurrences.own(task, now)
    if not (task.slot_date and own and own.start > occurrence.start):
        return False
    return _last_scheduled(task, own.start.astimezone(now.tzinfo)) != own


def taking_over(task: Task, holder: Task, now: datetime) -> Task:
    """A closed occurrence as the open task, with the rule of the task that has it now.

    The series goes on from where the holder had it, so nothing done since is owed again.
    """
    table = occurrences.timetable_of(holder, now)
    task = replace(
        task,
        repeat=holder.repeat,
        repeat_after_done=holder.repeat_after_done,
        repeat_zone=holder.repeat_zone,
        skipped_days=holder.skipped_days,
        skipped_times=holder.skipped_times,
    )
    own = occurrences.own(task, now)
    if own is None:
        return task
    if own.start >= table.anchor:
        return _with_count(task, table.rule, -table.count_until(own.start))
    if holder.repeat_after_done:
        return _with_count(task, table.rule, 1)
    if holder.status == "completed":
        slot = table.anchor
    else:
        slot, task = _one_before(table), _with_count(task, table.rule, 1)
    before = occurrences.occurrence_at(holder, table.rule, slot, now.tzinfo)
    if before == own:
        return replace(task, slot_date=None, slot_time=None)
    return replace(task, slot_date=before.day, slot_time=before.time)


def keeping_details(later: Task, task: Task) -> Task:
    """Hiding "until two days before" moves along with the series. "Until March" does not."""
    hidden, then, day = task.hidden_until, task.slot_day, later.slot_day
    assert day
    if hidden and then and hidden <= then:
        hidden += day - then
    return replace(
        later,
        hidden_until=hidden,
        remind_at=task.remind_at,
        skipped_days=tuple(each for each in task.skipped_days if each > day),
        skipped_times=tuple(each for each in task.skipped_times if each.date() >= day),
        paused_on=None,
    )


def _unskipped(coming: Iterator[Occurrence], task: Task, now: datetime) -> Iterator[Occurrence]:
    own = occurrences.own(task, now)
    for each in coming:
        if not is_skipped(task, each) or each == own:
            yield each


def _starts_on(task: Task) -> date:
    assert task.day
    return min(task.day, task.slot_date or task.day)


def _missed_before(task: Task, moment: datetime) -> int:
    missed = occurrences.missed_before(task, moment, moment)
    own = occurrences.own(task, moment)
    for day in {*task.skipped_days, *(each.date() for each in task.skipped_times)}:
        for each in occurrences.on_days(task, day, day, moment):
            missed -= each.start < moment and each != own and is_skipped(task, each)
    return missed


def _last_scheduled(task: Task, moment: datetime) -> Occurrence | None:
    table = occurrences.timetable_of(task, moment)
    slot = table.latest(moment)
    if slot is None:
        return None
    return occurrences.occurrence_at(task, table.rule, slot, moment.tzinfo)


def _following(task: Task, occurrence: Occurrence, now: datetime) -> Task | None:
    here = standing_on(task, occurrence, now)
    if moved_ahead(task, occurrence, now):
        return _afresh(_with_moved_one(here, task), occurrence.day, now)
    # One that was put off and then done early leaves alone those that it was moved past.
    floor = now
    if occurrence.day <= now.date():
        floor = occurrence.start
    table = occurrences.timetable_of(here, now)
    days_off = set()
    for slot in table.after(floor):
        coming = occurrences.occurrence_at(here, table.rule, slot, now.tzinfo)
        if coming.day in here.skipped_days:
            days_off.add(coming.day)
        if is_skipped(here, coming):
            continue
        following = _afresh(_advanced(here, coming, now), occurrence.day, now)
        if len(days_off) > 1 and not table.rule.count:  # so that "resume" can end the break
            return replace(following, paused_on=min(days_off))
        return following
    return None


def _following_alone(task: Task, now: datetime, *, skip: bool) -> Task | None:
    """For a repeat that has no occurrence but its own: it is paused, or counts from completion."""
    following = repeats.following(replace(task, hidden_until=None), now, skip=skip)
    if following is None:
        return None
    following = _afresh(keeping_details(following, task), task.day or now.date(), now)
    if task.is_halted:
        return replace(following, paused_on=following.due_date)
    return following


def _advanced(task: Task, occurrence: Occurrence, now: datetime) -> Task:
    passed = occurrences.timetable_of(task, now).count_until(occurrence.start)
    later = occurrences.advanced(replace(task, hidden_until=None), occurrence, passed, now)
    return keeping_details(later, task)


def _afresh(task: Task, finished: date, now: datetime) -> Task:
    """Without what belonged to the occurrence before. A reminder for a later day is still owed."""
    owed = [at for at in task.remind_at if at > now and at not in task.snoozes]
    later = tuple(at for at in owed if at.astimezone(now.tzinfo).date() > finished)
    return replace(task, missed=0, remind_at=later, snoozes=())


def _with_moved_one(here: Task, moved: Task) -> Task:
    return replace(
        here,
        due_date=moved.due_date,
        due_time=moved.due_time,
        due_at=moved.due_at,
        postponed=moved.postponed,
        slot_date=here.due_date,
        slot_time=here.due_time,
    )


def _with_count(task: Task, rule: Rule, more: int) -> Task:
    if not rule.count:
        return task
    return replace(task, repeat=write_rule(replace(rule, count=max(rule.count + more, 1))))


def _one_before(table: Timetable) -> datetime:
    """A moment from which a timetable's rule gives its anchor next."""
    rule, anchor = replace(table.rule, count=None), table.anchor
    if rule.step:
        return clock.at(anchor.timestamp() - rule.step.total_seconds(), anchor.tzinfo)
    day = repeats.turns_later(anchor.date(), rule.frequency, -rule.interval)
    turn_before = datetime.combine(day, anchor.timetz())
    return Timetable(rule, turn_before).latest(anchor - _SECOND) or turn_before
