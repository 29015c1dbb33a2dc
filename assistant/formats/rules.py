"""Other programs' repeat rules, as this list keeps them."""

from datetime import date, datetime, time, timedelta, tzinfo

from msgspec.structs import replace

from assistant.tasks import repeats
from assistant.tasks.rrule import read_rule, write_rule
from assistant.tasks.rule import Frequency, Rule, Weekday, in_order, weekdays_in_order
from assistant.tasks.task import Task

WEEKDAYS = "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"


def kept(rule: str, first: date, at: str | None, after_done: bool = False) -> str:
    """A file's rule as a task holds it. Raises UserError for one that can't be followed."""
    start = None
    if at:
        start = time.fromisoformat(at)
    settled = repeats.settle(rule, first, start)
    if after_done:  # which has no day of the month to hold on to
        settled = write_rule(read_rule(rule, start))
    read_rule(settled, start)  # an end in the first thousand years can't be written
    return settled


def falls_on(rule: str, day: date) -> bool:
    return repeats.first_day(rule, day, time()) == day


def has_times(rule: str) -> bool:
    """Whether the rule says when in a day its occurrences are."""
    parsed = read_rule(rule, time())
    return bool(parsed.step or parsed.times)


def next_occurrence(task: Task, zone: tzinfo | None) -> Task | None:
    """The occurrence straight after this one, however long ago that was."""
    assert task.due_date
    then = task.due_moment(zone) or datetime.combine(task.due_date, time(), zone)
    return repeats.following(task, then.astimezone(zone), skip=True)


def shifted(rule: Rule, start: date, due: date) -> Rule | None:
    """A rule for the days on which occurrences start, as one for the days on which they are due.

    None if no rule gives those days, as for four days after each first Monday.
    """
    days = (due - start).days
    if rule.until:
        rule = replace(rule, until=rule.until + timedelta(days))
    if not (rule.names_days or rule.months):
        return rule
    if rule.positions or rule.year_days or rule.week_numbers:
        return None
    if rule.frequency in (Frequency.DAILY, Frequency.WEEKLY):
        if rule.months or rule.month_days:
            return None
        return _later_in_the_week(rule, days)
    if rule.weekdays or len(rule.month_days) > 1:
        return None
    months = in_order((month + due.month - start.month - 1) % 12 + 1 for month in rule.months)
    return replace(rule, months=months, month_days=(due.day,))


def _later_in_the_week(rule: Rule, days: int) -> Rule:
    weekdays = weekdays_in_order(Weekday((each.day + days) % 7) for each in rule.weekdays)
    if rule.interval > 1 and len(weekdays) > 1:  # the same days must still share a week
        rule = replace(rule, week_start=(rule.week_start + days) % 7)
    return replace(rule, weekdays=weekdays)
