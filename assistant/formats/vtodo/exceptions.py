"""The occurrences that a series leaves out: EXDATE, which names each by when it starts."""

from contextlib import suppress
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from assistant.formats import rules
from assistant.formats.contentlines import Component
from assistant.formats.ical_times import Times
from assistant.formats.vtodo.read_dates import span_of
from assistant.formats.vtodo.write_dates import in_form, time_of
from assistant.formats.zones import on_clock
from assistant.tasks.rrule import read_rule
from assistant.tasks.task import Task


def read(todo: Component, times: Times) -> set[datetime]:
    """When each would be due, on the user's clock."""
    if "EXDATE" not in todo.properties:
        return set()
    found, lasts = set(), _length(todo, times)
    for listed in todo.all("EXDATE"):
        for value in listed.items:
            with suppress(ValueError, OverflowError):  # one that is no date leaves nothing out
                moment = times.moment(replace(listed, value=value)).replace(second=0)
                found.add(on_clock(moment, times.local) + lasts)
    return found


def write(todo: Component, gone: set[datetime], task: Task, times: Times) -> None:
    """Name those that are still ahead, and the task's skipped days, by the VTODO's new start."""
    if not (task.repeat and task.due_date):
        return
    span = span_of(todo, times)
    if not span.due:
        return
    if not rules.has_times(task.repeat):
        days = {*task.skipped_days, *(moment.date() for moment in gone)}
        gone = {datetime.combine(day, time_of(task)) for day in days}
    else:
        walls = read_rule(task.repeat, time_of(task)).times
        gone = gone | {datetime.combine(day, wall) for day in task.skipped_days for wall in walls}
        gone |= set(task.skipped_times)
    due, lasts = on_clock(span.due, times.local), _length(todo, times)
    starts = [moment - lasts for moment in sorted(gone) if moment > due]
    if span.due.tzinfo:
        starts = [times.aware(start).astimezone(span.due.tzinfo) for start in starts]
    todo.put("EXDATE", *(in_form(start, task.due_time is not None) for start in starts))


def first_left(task: Task, gone: set[datetime], times: Times) -> Task | None:
    """The series on its first occurrence that is not `gone`, or None if there is none."""
    days = {moment.date() for moment in gone}
    occurrence: Task | None = task
    for _ in gone:
        if not (occurrence and occurrence.repeat and occurrence.due_date in days):
            break
        due = occurrence.due_moment(times.local)
        if due and rules.has_times(occurrence.repeat) and on_clock(due, times.local) not in gone:
            break
        occurrence = rules.next_occurrence(occurrence, times.local)
    return occurrence


def with_skipped_days(task: Task, gone: set[datetime]) -> Task:
    """Of a series that comes once a day at most, each exception is a day that is skipped."""
    if not (task.repeat and task.due_date) or rules.has_times(task.repeat):
        return task
    ahead = {moment.date() for moment in gone if moment.date() > task.due_date}
    return replace(task, skipped_days=tuple(sorted({*task.skipped_days, *ahead})))


def days_ahead(todo: Component, task: Task, times: Times) -> list[date]:
    """Those of which only a part is left out, by an exception that the task does not have."""
    if not (task.repeat and task.due_date):
        return []
    unknown = read(todo, times) - set(task.skipped_times)
    days = {gone.date() for gone in unknown if gone.date() > task.due_date}
    return sorted(days - set(task.skipped_days))


def _length(todo: Component, times: Times) -> timedelta:
    span = span_of(todo, times)
    if not (span.start and span.due):
        return timedelta()
    return on_clock(span.due, times.local) - on_clock(span.start, times.local)
