"""Repeating tasks. A series is one open task and an RRULE that is counted from that task's day."""

from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.tasks import occurrences
from assistant.tasks.months import add_months
from assistant.tasks.rrule import read_rule, write_rule
from assistant.tasks.rule import Frequency, Rule
from assistant.tasks.rule_days import RuleDays
from assistant.tasks.task import Task
from assistant.tasks.timetable import Timetable
from assistant.text import clip


@lru_cache(maxsize=4096)
def settle(rule: str, first: date, at: time | None = None) -> str:
    """A checked rule that gives the same series when it is counted from any of its occurrences.

    `at` is the first occurrence's time, which a rule like BYHOUR=9,17 takes its minutes from.
    """
    first_day(rule, first, at)
    return write_rule(read_rule(rule, at).pinned(first))


def first_day(rule: str, start: date, at: time | None = None) -> date:
    """The first day of a series that is on or after `start`."""
    pinned = read_rule(rule, at).pinned(start)
    if pinned.step:
        return start
    for day in RuleDays(pinned, start).between(start):
        return day
    raise UserError(f'The repeat "{clip(rule, 60)}" never falls on a real day.')


def following(task: Task, now: datetime, *, skip: bool = False) -> Task | None:
    """The task on its next occurrence that is not already past, or None if the series has ended."""
    if not task.repeat:
        return None
    table = occurrences.timetable_of(task, now)
    if task.repeat_after_done and not skip:
        return _counted_from_completion(task, table, now)
    since = now
    if not occurrences.is_timed(task, table.rule):  # it is not past until its day is over
        since = occurrences.eve_of(now.date(), now.tzinfo)
    for moment in table.after(since):
        occurrence = occurrences.occurrence_at(task, table.rule, moment, now.tzinfo)
        return occurrences.advanced(task, occurrence, table.count_until(moment), now)
    return None


def _counted_from_completion(task: Task, table: Timetable, now: datetime) -> Task | None:
    rule, zone = table.rule, table.anchor.tzinfo
    if rule.step:
        moment = (now.astimezone(UTC) + rule.step).astimezone(zone)
    elif day := _day_after_completion(rule, now.astimezone(zone).date()):
        moment = datetime.combine(day, table.anchor.time(), zone)
    else:
        return None
    end = rule.end(zone)
    if rule.count == 1 or (end and moment > end):
        return None
    occurrence = occurrences.occurrence_at(task, rule, moment, now.tzinfo)
    return occurrences.advanced(task, occurrence, 1, now)


def _day_after_completion(rule: Rule, done: date) -> date | None:
    """Four weeks on Sunday is the fourth Sunday after it was done."""
    if not rule.weekdays:
        return turns_later(done, rule.frequency, rule.interval)
    start = turns_later(done, rule.frequency, rule.interval - 1) + timedelta(1)
    return next(RuleDays(replace(rule, interval=1), start).between(start), None)


def turns_later(day: date, frequency: Frequency, turns: int) -> date:
    """So many days, weeks, months or years on, or back."""
    if frequency is Frequency.DAILY:
        return day + timedelta(turns)
    if frequency is Frequency.WEEKLY:
        return day + timedelta(weeks=turns)
    if frequency is Frequency.MONTHLY:
        return add_months(day, turns)
    return add_months(day, 12 * turns)
