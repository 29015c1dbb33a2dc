"""How we write when a task starts, is due and repeats.

DTSTART, DUE and RRULE are what phones show, but they can't say all that a task does, and apps and
servers reword them. So our own properties hold the exact values, which are believed for as long as
the standard ones still agree with them.
"""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from assistant import clock
from assistant.formats import rules
from assistant.formats.contentlines import Properties, Property, escaped
from assistant.formats.ical_times import day_stamp, stamp, wall_clock
from assistant.formats.vtodo.own import OURS
from assistant.formats.zones import on_clock, time_of_day
from assistant.tasks.rrule import read_rule, write_rule
from assistant.tasks.rule import Frequency, Rule
from assistant.tasks.task import Task, time_or_midnight

EXACT_DUE = f"{OURS}DUE"
DUE_IS_DEADLINE = f"{OURS}DUE-IS-DEADLINE"
DEADLINE = f"{OURS}DEADLINE"
HIDDEN_UNTIL = f"{OURS}HIDDEN-UNTIL"
EXACT_REPEAT = f"{OURS}REPEAT"
REPEAT_ZONE = f"{OURS}REPEAT-ZONE"
AFTER_DONE = f"{OURS}AFTER-DONE"
SLOT = f"{OURS}SLOT"
OWN_NAMES = (
    EXACT_DUE,
    DUE_IS_DEADLINE,
    DEADLINE,
    HIDDEN_UNTIL,
    EXACT_REPEAT,
    REPEAT_ZONE,
    AFTER_DONE,
    SLOT,
)

_DATE = ";VALUE=DATE"


class Span(Struct, frozen=True):
    """DTSTART and DUE, to the minute. A date is its midnight, and has no zone."""

    start: datetime | None
    due: datetime | None


def properties(task: Task, zone: tzinfo | None) -> Properties:
    found = {name: [Property(text)] for name, text in _own_texts(task).items()}
    start, due = _visible_span(task)
    timed = task.due_time is not None
    if start:
        found["DTSTART"] = [in_form(start, timed)]
    if due:
        found["DUE"] = [in_form(due, timed)]
    if task.hidden_until and hidden_until(Span(start, due), zone) != task.hidden_until:
        found[HIDDEN_UNTIL] = [Property(str(task.hidden_until))]
    if task.repeat:
        found["RRULE"] = [Property(write_rule(standard_rule(task, zone)))]
    return found


def hidden_until(span: Span, zone: tzinfo | None) -> date | None:
    """Apps hide a task until it starts. Many give every task a start on the day that it is due."""
    if not span.start:
        return None
    start = span.start
    if time_of_day(start):  # a start at midnight stands for that day, in whichever zone
        start = on_clock(start, zone)
    if span.due and start.date() >= min(span.due.date(), on_clock(span.due, zone).date()):
        return None
    return start.date()


def standard_rule(task: Task, zone: tzinfo | None) -> Rule:
    """The rule with an end of the type that the standard asks for: a date, floating, or UTC."""
    assert task.repeat
    rule = read_rule(task.repeat, time_of(task))
    follows = _zone_of_series(task) or zone
    end = rule.end(follows)
    if end is None:
        return rule
    if task.due_date:  # it may have been moved past the end, and Radicale refuses an empty series
        end = max(end, task.due_at or datetime.combine(task.due_date, time_of(task), zone))
    if not task.due_time:
        return replace(rule, until=on_clock(end, follows).date())
    if task.due_at:
        return replace(rule, until=clock.utc(end))
    return replace(rule, until=on_clock(end, zone))


def time_of(task: Task) -> time:
    return time_or_midnight(task.due_time)


def in_form(moment: datetime, timed: bool) -> Property:
    if not timed:
        return Property(day_stamp(moment), _DATE)
    if isinstance(moment.tzinfo, ZoneInfo):
        return Property(wall_clock(moment), f";TZID={moment.tzinfo.key}")
    if moment.tzinfo:
        return Property(stamp(moment))
    return Property(wall_clock(moment))


def _own_texts(task: Task) -> dict[str, str]:
    texts = {}
    if task.due_at:
        texts[EXACT_DUE] = task.due_at.isoformat()
    elif task.due_date and (task.due_time or task.slot_date):
        texts[EXACT_DUE] = _day_and_time(task.due_date, task.due_time)
    if task.deadline:
        if not task.due_date:
            texts[DUE_IS_DEADLINE] = "TRUE"
        texts[DEADLINE] = str(task.deadline)
    if task.repeat:
        texts[EXACT_REPEAT] = escaped(task.repeat)
    if task.repeat_zone:
        texts[REPEAT_ZONE] = task.repeat_zone
    if task.repeat_after_done:
        texts[AFTER_DONE] = "TRUE"
    if task.slot_date:
        texts[SLOT] = _day_and_time(task.slot_date, task.slot_time)
    return texts


def _day_and_time(day: date, wall: str | None) -> str:
    if wall:
        return f"{day}T{wall}"
    return str(day)


def _visible_span(task: Task) -> tuple[datetime | None, datetime | None]:
    """The DTSTART and DUE that we write. The standard wants the first to be earlier."""
    due = _visible_due(task)
    hidden = task.hidden_until
    if hidden and _may_start_when_unhidden(task, due):
        if due is None:
            return datetime.combine(hidden, time()), None
        if hidden < due.date():
            return datetime.combine(hidden, time(), due.tzinfo), due
    if not (task.repeat and task.due_time and due):
        return None, due  # an all-day repeat counts from DUE, as no earlier date is on its rule
    due = due.replace(second=0)
    if rules.has_times(task.repeat) or not time_of_day(due):
        return due, due + timedelta(seconds=1)
    return due.replace(hour=0, minute=0), due


def _may_start_when_unhidden(task: Task, due: datetime | None) -> bool:
    if not task.repeat:
        return True
    return due is not None and _starts_on_any_day(task.repeat)


def _visible_due(task: Task) -> datetime | None:
    """A time that follows the user's clock stays floating."""
    if task.due_at:
        return task.due_at.astimezone(_zone_of_series(task) or UTC)
    if day := task.due_date or task.deadline:
        return datetime.combine(day, time_of(task))
    return None


def _zone_of_series(task: Task) -> ZoneInfo | None:
    if task.repeat_zone:
        return ZoneInfo(task.repeat_zone)
    return None


def _starts_on_any_day(rule: str) -> bool:
    """Whether the rule means the same when it is counted from an earlier start."""
    parsed = read_rule(rule, time())
    plain = Rule(parsed.frequency, parsed.interval, count=parsed.count)
    return parsed == plain and parsed.frequency in (Frequency.DAILY, Frequency.WEEKLY)
