"""When a VTODO starts, is due and repeats, whichever app wrote it last."""

from contextlib import suppress
from datetime import UTC, date, datetime, tzinfo
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from assistant import clock
from assistant.errors import UserError
from assistant.formats import rules
from assistant.formats.contentlines import Component, Property
from assistant.formats.ical_times import Times, is_date, length
from assistant.formats.vtodo.write_dates import (
    AFTER_DONE,
    DEADLINE,
    DUE_IS_DEADLINE,
    EXACT_DUE,
    EXACT_REPEAT,
    HIDDEN_UNTIL,
    REPEAT_ZONE,
    SLOT,
    Span,
    hidden_until,
    standard_rule,
    time_of,
)
from assistant.formats.zones import (
    hours_and_minutes,
    is_in_range,
    on_clock,
    time_of_day,
    zone_named,
)
from assistant.tasks import repeats
from assistant.tasks.rrule import read_rule, write_rule
from assistant.tasks.task import Task


def span_of(todo: Component, times: Times) -> Span:
    start, due = (_moment(todo.first(name), times) for name in ("DTSTART", "DUE"))
    if start and not due and "DURATION" in todo.properties:
        due = start + length(todo.text("DURATION"))
    elif start and not due and "RRULE" in todo.properties:
        due = start  # an occurrence needs a day
    return Span(start, due)


def is_sound(todo: Component, times: Times) -> bool:
    """Whether DTSTART has DUE's type and is not later, as apps and servers demand."""
    start, due = todo.first("DTSTART"), todo.first("DUE")
    if not (start and due):
        return True
    in_order = times.aware(times.moment(start)) <= times.aware(times.moment(due))
    return in_order and is_date(start) == is_date(due) and "DURATION" not in todo.properties


def read(todo: Component, task: Task, span: Span, times: Times) -> Task:
    """The task with the VTODO's dates, and with its repeat if that can be followed."""
    task = replace(
        task,
        deadline=_own_day(todo, DEADLINE),
        hidden_until=hidden_until(span, times.local) or _own_day(todo, HIDDEN_UNTIL),
        repeat_after_done=AFTER_DONE in todo.properties,
        repeat_zone=_known_zone(todo.text(REPEAT_ZONE)),
    )
    if span.due:
        task = _with_due(todo, task, span.due, times.local)
    elif DUE_IS_DEADLINE in todo.properties:  # and another app has removed it
        task = replace(task, deadline=None)
    if "RRULE" not in todo.properties:
        return replace(task, repeat_after_done=False, repeat_zone=None)
    try:
        return _with_repeat(todo, task, span, times)
    except (UserError, ValueError):
        return replace(task, repeat_after_done=False, repeat_zone=None)


def _moment(given: Property | None, times: Times) -> datetime | None:
    if given is None:
        return None
    moment = times.moment(given).replace(second=0, microsecond=0)
    if is_in_range(moment.date()):
        return moment
    return None


def _own_day(todo: Component, name: str) -> date | None:
    moment = _own_moment(todo, name)
    if not moment:
        return None
    return moment.date()


def _own_moment(todo: Component, name: str) -> datetime | None:
    if name in todo.properties:
        with suppress(ValueError):
            moment = datetime.fromisoformat(todo.text(name))
            if is_in_range(moment.date()):
                return moment
    return None


def _known_zone(name: str) -> str | None:
    if name and zone_named(name):
        return name
    return None


def _with_due(todo: Component, task: Task, due: datetime, zone: tzinfo | None) -> Task:
    given = todo.first("DUE") or todo.all("DTSTART")[0]
    if DUE_IS_DEADLINE in todo.properties and is_date(given):
        return replace(task, deadline=due.date())
    exact = _own_moment(todo, EXACT_DUE)
    timed = ":" in todo.text(EXACT_DUE)
    has_lost_its_time = timed and is_date(given)  # in another app
    if exact and _agree(exact, due, zone) and not has_lost_its_time:
        slot = _own_moment(todo, SLOT)
        if slot:
            slot_time = None
            if ":" in todo.text(SLOT):
                slot_time = hours_and_minutes(slot)
            task = replace(task, slot_date=slot.date(), slot_time=slot_time)
        return _due_on(task, exact, timed, zone)
    timed = not _means_all_day(due, zone)
    task = _due_on(task, due, timed, zone)
    if "RRULE" not in todo.properties:
        return task
    if timed and (follows := _zone_followed(task, due, zone)):
        return replace(task, repeat_zone=follows)
    return replace(task, repeat_zone=None, due_at=None)


def _means_all_day(due: datetime, zone: tzinfo | None) -> bool:
    """Some apps have no dates, and write the user's midnight. Another zone's 23:00 is a time."""
    if time_of_day(on_clock(due, zone)):
        return False
    return due.tzinfo is UTC or not time_of_day(due)


def _agree(exact: datetime, due: datetime, zone: tzinfo | None) -> bool:
    """Tasks.org gives a floating time the phone's zone, and todoman turns every time into UTC."""
    exact = exact.replace(second=0)
    if exact.tzinfo:
        return on_clock(exact, due.tzinfo or zone) == due.replace(tzinfo=None)
    if due.tzinfo is UTC:
        return exact == on_clock(due, zone)
    return exact == due.replace(tzinfo=None)


def _due_on(task: Task, moment: datetime, timed: bool, zone: tzinfo | None) -> Task:
    local = on_clock(moment, zone)
    if not timed:
        return replace(task, due_date=local.date())
    due_at = None
    if moment.tzinfo:
        due_at = clock.utc(moment)
    return replace(task, due_date=local.date(), due_time=hours_and_minutes(local), due_at=due_at)


def _zone_followed(task: Task, due: datetime, zone: tzinfo | None) -> str | None:
    """The zone whose clock a series follows, if it is not the user's."""
    if due.tzinfo is UTC:
        return task.repeat_zone
    if isinstance(due.tzinfo, ZoneInfo) and zone_named(due.tzinfo.key):
        name = due.tzinfo.key
        if name != str(zone) or name == task.repeat_zone:
            return name
    return None


def _with_repeat(todo: Component, task: Task, span: Span, times: Times) -> Task:
    rule, now = todo.text("RRULE"), times.now
    if ours := _own_repeat(todo, task, now):
        return ours
    if not task.day:
        task = replace(task, due_date=repeats.first_day(rule, now.date()))
    if task.due_time and span.due and _follows_utc(rule, task, span.due):
        task = replace(task, repeat_zone="UTC", due_at=span.due)
    day = task.day
    if span.due:
        day = span.due.date()
    assert day
    if not task.repeat_zone:
        day = task.due_date or day
    start = None
    if "tasks.org" not in times.writer:  # the others count from the start, as the standard says
        start = hidden_until(span, now.tzinfo)
    if start and start < day and rules.falls_on(rule, start):
        if for_due_days := rules.shifted(read_rule(rule, time_of(task)), start, day):
            rule = write_rule(for_due_days)
        else:
            task = replace(task, due_date=start, due_at=None, repeat_zone=None, deadline=day)
            day = start
    return replace(task, repeat=rules.kept(rule, day, task.due_time, task.repeat_after_done))


def _own_repeat(todo: Component, task: Task, now: datetime) -> Task | None:
    """The task with the rule as we stored it, if RRULE still means the same."""
    exact = todo.text(EXACT_REPEAT)
    if not exact:
        return None
    ours = replace(task, repeat=exact)
    with suppress(UserError):
        if standard_rule(ours, now.tzinfo) == read_rule(todo.text("RRULE"), time_of(task)):
            repeats.settle(exact, task.slot_date or task.day or now.date(), time_of(task))
            return ours
    return None


def _follows_utc(rule: str, task: Task, due: datetime) -> bool:
    """todoman writes local series in UTC. Only one whose days fit UTC alone follows UTC."""
    if due.tzinfo is not UTC or task.repeat_zone or not task.due_date:
        return False
    return due.date() != task.due_date and not rules.falls_on(rule, task.due_date)
