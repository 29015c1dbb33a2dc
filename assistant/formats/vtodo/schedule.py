"""When a VTODO starts, is due and repeats.

DTSTART, DUE and RRULE are what phones show, but they can't say all that a task does, and apps and
servers reword them. So our own properties hold the exact values, which are believed for as long as
the standard ones still agree with them.
"""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from assistant import clock
from assistant.errors import UserError
from assistant.formats import rules
from assistant.formats.contentlines import Component, Properties, Property, escaped
from assistant.formats.ical_times import Times, day_stamp, is_date, length, stamp, wall_clock
from assistant.formats.vtodo.own import OURS
from assistant.formats.zones import hours_and_minutes, on_clock, time_of_day, zone_named
from assistant.tasks import repeats
from assistant.tasks.rrule import read_rule, write_rule
from assistant.tasks.rule import Frequency, Rule
from assistant.tasks.task import Task

_EXACT_DUE = f"{OURS}DUE"
_DUE_IS_DEADLINE = f"{OURS}DUE-IS-DEADLINE"
_DEADLINE = f"{OURS}DEADLINE"
_HIDDEN_UNTIL = f"{OURS}HIDDEN-UNTIL"
_EXACT_REPEAT = f"{OURS}REPEAT"
_REPEAT_ZONE = f"{OURS}REPEAT-ZONE"
_AFTER_DONE = f"{OURS}AFTER-DONE"
_SLOT = f"{OURS}SLOT"
OWN_NAMES = (
    *(_EXACT_DUE, _DUE_IS_DEADLINE, _DEADLINE, _HIDDEN_UNTIL),
    *(_EXACT_REPEAT, _REPEAT_ZONE, _AFTER_DONE, _SLOT),
)

_DATE = ";VALUE=DATE"
_FIRST_DAY, _LAST_DAY = date(1000, 1, 1), date(9999, 12, 30)


class Span(Struct, frozen=True):
    """DTSTART and DUE, to the minute. A date is its midnight, and has no zone."""

    start: datetime | None
    due: datetime | None


def span_of(todo: Component, times: Times) -> Span:
    start, due = (_moment(todo.first(name), times) for name in ("DTSTART", "DUE"))
    if start and not due and "DURATION" in todo.properties:
        due = start + length(todo.text("DURATION"))
    elif start and not due and "RRULE" in todo.properties:
        due = start  # an occurrence needs a day
    return Span(start, due)


def read(todo: Component, task: Task, span: Span, times: Times) -> Task:
    """The task with the VTODO's dates, and with its repeat if that can be followed."""
    task = replace(
        task,
        deadline=_own_day(todo, _DEADLINE),
        hidden_until=_hidden_until(span, times.local) or _own_day(todo, _HIDDEN_UNTIL),
        repeat_after_done=_AFTER_DONE in todo.properties,
        repeat_zone=_known_zone(todo.text(_REPEAT_ZONE)),
    )
    if span.due:
        task = _with_due(todo, task, span.due, times.local)
    if "RRULE" not in todo.properties:
        return replace(task, repeat_after_done=False, repeat_zone=None)
    try:
        return _with_repeat(todo, task, span, times)
    except (UserError, ValueError):
        return replace(task, repeat_after_done=False, repeat_zone=None)


def exceptions(todo: Component, times: Times) -> set[datetime]:
    """The occurrences that the series leaves out, on the user's clock, by when they are due."""
    span = span_of(todo, times)
    lasts = timedelta()
    if span.start and span.due:
        lasts = on_clock(span.due, times.local) - on_clock(span.start, times.local)
    found = set()
    for listed in todo.all("EXDATE"):
        for value in listed.items:
            moment = times.moment(replace(listed, value=value)).replace(second=0)
            found.add(on_clock(moment, times.local) + lasts)
    return found


def past_exceptions(task: Task, gone: set[datetime], zone: tzinfo | None) -> Task | None:
    """The series on its first occurrence that is not `gone`, or None if there is none."""
    days = {moment.date() for moment in gone}
    occurrence: Task | None = task
    for _ in gone:
        if not (occurrence and occurrence.repeat and occurrence.due_date in days):
            break
        due = occurrence.due_moment(zone)
        if due and rules.has_times(occurrence.repeat) and on_clock(due, zone) not in gone:
            break
        occurrence = rules.next_occurrence(occurrence, zone)
    return occurrence


def is_sound(todo: Component, times: Times) -> bool:
    """Whether DTSTART has DUE's type and is not later, as apps and servers demand."""
    start, due = todo.first("DTSTART"), todo.first("DUE")
    if not (start and due):
        return True
    in_order = times.aware(times.moment(start)) <= times.aware(times.moment(due))
    return in_order and is_date(start) == is_date(due) and "DURATION" not in todo.properties


def properties(task: Task, zone: tzinfo | None) -> Properties:
    found = {name: [Property(text)] for name, text in _own_texts(task).items() if text}
    start, due = _visible_span(task)
    timed = task.due_time is not None
    if start:
        found["DTSTART"] = [_written(start, timed)]
    if due:
        found["DUE"] = [_written(due, timed)]
    if task.hidden_until and _hidden_until(Span(start, due), zone) != task.hidden_until:
        found[_HIDDEN_UNTIL] = [Property(str(task.hidden_until))]
    if task.repeat:
        found["RRULE"] = [Property(write_rule(_standard_rule(task, zone)))]
    return found


def _moment(given: Property | None, times: Times) -> datetime | None:
    if given is None:
        return None
    moment = times.moment(given).replace(second=0, microsecond=0)
    if not _FIRST_DAY <= moment.date() <= _LAST_DAY:  # reminders need room around a date
        return None
    return moment


def _own_day(todo: Component, name: str) -> date | None:
    moment = _own_moment(todo, name)
    return moment.date() if moment else None


def _own_moment(todo: Component, name: str) -> datetime | None:
    if name in todo.properties:
        with suppress(ValueError):
            moment = datetime.fromisoformat(todo.text(name))
            return moment if _FIRST_DAY <= moment.date() <= _LAST_DAY else None
    return None


def _known_zone(name: str) -> str | None:
    return name if name and zone_named(name) else None


def _hidden_until(span: Span, zone: tzinfo | None) -> date | None:
    """Apps hide a task until it starts. Many give every task a start on the day that it is due."""
    if not span.start:
        return None
    # A start at midnight stands for that day, in whichever zone.
    start = on_clock(span.start, zone) if time_of_day(span.start) else span.start
    if span.due and start.date() >= min(span.due.date(), on_clock(span.due, zone).date()):
        return None
    return start.date()


def _with_due(todo: Component, task: Task, due: datetime, zone: tzinfo | None) -> Task:
    given = todo.first("DUE") or todo.all("DTSTART")[0]
    if _DUE_IS_DEADLINE in todo.properties and is_date(given):
        return replace(task, deadline=due.date())
    exact = _own_moment(todo, _EXACT_DUE)
    timed = ":" in todo.text(_EXACT_DUE)
    if exact and _agree(exact, due, zone) and not (timed and is_date(given)):
        slot = _own_moment(todo, _SLOT)
        if slot:
            slot_time = hours_and_minutes(slot) if ":" in todo.text(_SLOT) else None
            task = replace(task, slot_date=slot.date(), slot_time=slot_time)
        return _due_on(task, exact, timed, zone)
    timed = not _means_all_day(due, zone)
    task = _due_on(task, due, timed, zone)
    if "RRULE" not in todo.properties:
        return task
    follows = _zone_followed(task, due, zone) if timed else None
    return replace(task, repeat_zone=follows, due_at=task.due_at if follows else None)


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
    due_at = clock.utc(moment) if moment.tzinfo else None
    return replace(task, due_date=local.date(), due_time=hours_and_minutes(local), due_at=due_at)


def _zone_followed(task: Task, due: datetime, zone: tzinfo | None) -> str | None:
    """The zone whose clock a series follows, if it is not the user's."""
    if due.tzinfo is UTC:
        return task.repeat_zone
    if isinstance(due.tzinfo, ZoneInfo) and zone_named(due.tzinfo.key):
        is_local = due.tzinfo.key == str(zone) != task.repeat_zone
        return None if is_local else due.tzinfo.key
    return None


def _with_repeat(todo: Component, task: Task, span: Span, times: Times) -> Task:
    rule, now = todo.text("RRULE"), times.now
    if ours := _own_repeat(todo, task, now):
        return ours
    if not task.day:
        task = replace(task, due_date=repeats.first_day(rule, now.date()))
    if task.due_time and span.due and _follows_utc(rule, task, span.due):
        task = replace(task, repeat_zone="UTC", due_at=span.due)
    day = span.due.date() if span.due else task.day
    assert day
    if not task.repeat_zone:
        day = task.due_date or day
    start = _hidden_until(span, now.tzinfo)
    counts_from_start = "tasks.org" not in times.writer  # as the standard says
    if start and start < day and counts_from_start and rules.falls_on(rule, start):
        if for_due_days := rules.shifted(read_rule(rule, _time_of(task)), start, day):
            rule = write_rule(for_due_days)
        else:
            task = replace(task, due_date=start, due_at=None, repeat_zone=None, deadline=day)
            day = start
    return replace(task, repeat=rules.kept(rule, day, task.due_time, task.repeat_after_done))


def _own_repeat(todo: Component, task: Task, now: datetime) -> Task | None:
    """The task with the rule as we stored it, if RRULE still means the same."""
    exact = todo.text(_EXACT_REPEAT)
    if not exact:
        return None
    ours = replace(task, repeat=exact)
    with suppress(UserError):
        if _standard_rule(ours, now.tzinfo) == read_rule(todo.text("RRULE"), _time_of(task)):
            repeats.settle(exact, task.slot_date or task.day or now.date(), _time_of(task))
            return ours
    return None


def _time_of(task: Task) -> time:
    return time.fromisoformat(task.due_time or "00:00")


def _follows_utc(rule: str, task: Task, due: datetime) -> bool:
    """todoman writes local series in UTC. Only one whose days fit UTC alone follows UTC."""
    if due.tzinfo is not UTC or task.repeat_zone or not task.due_date:
        return False
    return due.date() != task.due_date and not rules.falls_on(rule, task.due_date)


def _own_texts(task: Task) -> dict[str, str | None]:
    exact = _day_and_time(task.due_date, task.due_time)
    if task.due_at:
        exact = task.due_at.isoformat()
    return {
        _EXACT_DUE: exact if task.due_time or task.slot_date else None,
        _DUE_IS_DEADLINE: "TRUE" if task.deadline and not task.due_date else None,
        _DEADLINE: _day_and_time(task.deadline, None),
        _EXACT_REPEAT: escaped(task.repeat or ""),
        _REPEAT_ZONE: task.repeat_zone,
        _AFTER_DONE: "TRUE" if task.repeat_after_done else None,
        _SLOT: _day_and_time(task.slot_date, task.slot_time),
    }


def _day_and_time(day: date | None, wall: str | None) -> str | None:
    if day is None:
        return None
    return f"{day}T{wall}" if wall else str(day)


def _visible_span(task: Task) -> tuple[datetime | None, datetime | None]:
    """The DTSTART and DUE that we write. The standard wants the first to be earlier."""
    due = _visible_due(task)
    hidden = task.hidden_until
    if hidden and (not task.repeat or (due and _starts_on_any_day(task.repeat))):
        start = datetime.combine(hidden, time(), due.tzinfo if due else None)
        if due is None or hidden < due.date():
            return start, due
    if not (task.repeat and task.due_time and due):
        return None, due  # an all-day repeat counts from DUE, as no earlier date is on its rule
    due = due.replace(second=0)
    if rules.has_times(task.repeat) or not time_of_day(due):
        return due, due + timedelta(seconds=1)
    return due.replace(hour=0, minute=0), due


def _visible_due(task: Task) -> datetime | None:
    """A time that follows the user's clock stays floating."""
    if task.due_at:
        return task.due_at.astimezone(ZoneInfo(task.repeat_zone) if task.repeat_zone else UTC)
    day = task.due_date or task.deadline
    return datetime.combine(day, _time_of(task)) if day else None


def _starts_on_any_day(rule: str) -> bool:
    """Whether the rule means the same when it is counted from an earlier start."""
    parsed = read_rule(rule, time())
    plain = Rule(parsed.frequency, parsed.interval, count=parsed.count)
    return parsed == plain and parsed.frequency in (Frequency.DAILY, Frequency.WEEKLY)


def _written(moment: datetime, timed: bool) -> Property:
    if not timed:
        return Property(day_stamp(moment), _DATE)
    if isinstance(moment.tzinfo, ZoneInfo):
        return Property(wall_clock(moment), f";TZID={moment.tzinfo.key}")
    return Property(stamp(moment) if moment.tzinfo else wall_clock(moment))


def _standard_rule(task: Task, zone: tzinfo | None) -> Rule:
    """The rule with an end of the type that the standard asks for: a date, floating, or UTC."""
    assert task.repeat
    rule = read_rule(task.repeat, _time_of(task))
    follows = ZoneInfo(task.repeat_zone) if task.repeat_zone else zone
    end = rule.end(follows)
    if end is None:
        return rule
    if task.due_date:  # it may have been moved past the end, and Radicale refuses an empty series
        end = max(end, task.due_at or datetime.combine(task.due_date, _time_of(task), zone))
    if not task.due_time:
        return replace(rule, until=on_clock(end, follows).date())
    return replace(rule, until=clock.utc(end) if task.due_at else on_clock(end, zone))
