"""One VTODO, read as a task and edited to match one."""

from datetime import datetime, timedelta, tzinfo

from msgspec import Struct
from msgspec.structs import replace

from assistant import clock
from assistant.formats.contentlines import Component, Properties, Property, escaped
from assistant.formats.ical_times import Times, length, stamp
from assistant.formats.tags import unique
from assistant.formats.vtodo import exceptions, own, read_dates, write_dates
from assistant.formats.vtodo.alarms import Alarms, alert_offsets
from assistant.formats.vtodo.own import OURS
from assistant.formats.zones import is_in_range
from assistant.tasks.task import MAX_NOTES, MAX_TITLE, Priority, Status, Task
from assistant.text import clip
from config import redact

NO_TITLE = "(no title)"

_DELETED_AT = f"{OURS}DELETED-AT"
_STATUSES: dict[Status, str] = {
    "pending": "NEEDS-ACTION",
    "completed": "COMPLETED",
    "deleted": "CANCELLED",
}
_PRIORITIES: dict[str, Priority] = {**dict.fromkeys("1234", "high"), **dict.fromkeys("6789", "low")}
_NUMBERS = {"high": "1", "low": "9"}  # medium is our default, as no priority is theirs
_LONGEST = timedelta(days=36_500)  # estimate
_SCHEDULE = ("DTSTART", "DUE", "DURATION")


class Todo(Struct, frozen=True, gc=False):
    """A task as it travels. Its id, parent_id and blocked_by are unset: links are by uid."""

    task: Task
    parent: str | None = None
    blockers: tuple[str, ...] = ()

    @property
    def links(self) -> tuple[str, ...]:
        if self.parent:
            return (self.parent, *self.blockers)
        return self.blockers


def read(component: Component, times: Times) -> Todo:
    """Raises ValueError or OverflowError for a date that makes no sense."""
    status = status_of(component)
    task = Task(
        uid=component.text("UID"),
        title=clip(component.text("SUMMARY"), MAX_TITLE) or NO_TITLE,
        description=notes_of(component)[:MAX_NOTES],
        status=status,
        priority=_PRIORITIES.get(component.text("PRIORITY").lstrip("+0"), "medium"),
        tags=unique(_categories(component)),
        created_at=_first_instant(component, times, "CREATED", "DTSTAMP") or clock.utc(times.now),
        estimate=_estimate(component),
        **own.read(component),
    )
    if status != "pending":
        task = replace(task, completed_at=_first_instant(component, times, "COMPLETED"))
    if status == "deleted":
        at = _first_instant(component, times, _DELETED_AT, "LAST-MODIFIED", "DTSTAMP")
        task = replace(task, deleted_at=at or task.created_at)
    span = read_dates.span_of(component, times)
    task = read_dates.read(component, task, span, times)
    task = Alarms(component, span, times).read(task)
    if task.repeat:
        task = _first_open_occurrence(component, task, times)
    parent = next(iter(_related(component, "PARENT")), None)
    return Todo(task, parent, _related(component, "DEPENDS-ON"))


def new(todo: Todo, times: Times) -> Component:
    task = todo.task.with_texts(redact)
    component = Component("VTODO", _properties(task, times.local))
    component.put("DTSTAMP", Property(stamp(times.now)))
    _relate(component, todo)
    exceptions.write(component, set(), task, times)
    _write_alarms(component, task, times)
    return component


def edit(component: Component, todo: Todo, times: Times) -> bool:
    """Make the VTODO say what `todo` does, and tell whether that changed it.

    A property is replaced only if we would write it differently for the new task than for the
    stored one. So whatever another app wrote stays for as long as it is still true.
    """
    stored, task = read(component, times), todo.task.with_texts(redact)
    old, wanted = _properties(stored.task, times.local), _properties(task, times.local)
    same_links = (stored.parent, stored.blockers) == (todo.parent, todo.blockers)
    if old == wanted and same_links and _reminders(stored.task) == _reminders(task):
        return False
    before = component.copy()
    for name in dict.fromkeys([*old, *wanted, *write_dates.OWN_NAMES, _DELETED_AT]):
        is_missing = name == "CREATED" and name not in component.properties
        if old.get(name) != wanted.get(name) or name.startswith(OURS) or is_missing:
            component.put(name, *wanted.get(name, ()))
    _keep_what_was_not_read(component, before, task)
    _relate(component, todo)
    _settle_times(component, before, stored.task, task, times)
    component.put("SEQUENCE", Property(str(_sequence(component) + 1)))
    for name in ("DTSTAMP", "LAST-MODIFIED"):
        component.put(name, Property(stamp(times.now)))
    return True


def reschedule(component: Component, task: Task, gone: set[datetime], times: Times) -> None:
    """Write the dates, the repeat with the occurrences that are `gone`, and the alarms afresh."""
    for name in (*_SCHEDULE, *write_dates.OWN_NAMES):
        component.put(name)
    component.properties |= write_dates.properties(task, times.local)
    exceptions.write(component, gone, task, times)
    _write_alarms(component, task, times)


def _settle_times(
    component: Component, before: Component, was: Task, task: Task, times: Times
) -> None:
    """Dates, rule and alarms count from each other, so changing one may have moved the rest."""
    brought_back = set(was.skipped_days) - set(task.skipped_days)
    gone = {each for each in exceptions.read(before, times) if each.date() not in brought_back}
    gone -= set(was.skipped_times) - set(task.skipped_times)
    is_moved = any(component.all(name) != before.all(name) for name in _SCHEDULE)
    if is_moved or was.skipped_days != task.skipped_days or was.skipped_times != task.skipped_times:
        exceptions.write(component, gone, task, times)
    result = read(component, times).task
    dates = write_dates.properties(result, times.local)
    as_wanted = dates == write_dates.properties(task, times.local)
    if not (as_wanted and result.status == task.status and read_dates.is_sound(component, times)):
        reschedule(component, task, gone, times)
    elif _reminders(result) != _reminders(task) or _alarm_basis(was) != _alarm_basis(task):
        _write_alarms(component, task, times)


def _alarm_basis(task: Task) -> tuple[bool, bool, set[int]]:
    """What decides which alarms there are, besides the reminders."""
    return task.due_time is None, task.is_halted, alert_offsets(task)


def _write_alarms(component: Component, task: Task, times: Times) -> None:
    Alarms(component, read_dates.span_of(component, times), times).write(task)


def _keep_what_was_not_read(component: Component, before: Component, task: Task) -> None:
    """A category's own spelling, and the end of notes that are longer than ours can be."""
    if component.all("CATEGORIES") != before.all("CATEGORIES") and task.tags:
        spelt = {unique([category]): category for category in _categories(before)}
        categories = (spelt.get((tag,), tag) for tag in task.tags)
        component.put("CATEGORIES", Property(",".join(map(escaped, categories))))
    notes = before.first("DESCRIPTION")
    if notes and task.description and component.first("DESCRIPTION") != notes:
        component.put("DESCRIPTION", Property(escaped(task.description + notes.text[MAX_NOTES:])))


def _properties(task: Task, zone: tzinfo | None) -> Properties:
    """What we write for a task, but for its links and alarms."""
    values = {
        "UID": escaped(task.uid),
        "CREATED": stamp(task.created_at),
        "SUMMARY": escaped(task.title),
        "DESCRIPTION": escaped(task.description),
        "STATUS": _STATUSES[task.status],
        "PRIORITY": _NUMBERS.get(task.priority),
        "CATEGORIES": ",".join(map(escaped, task.tags)),
    }
    if task.status == "completed":
        values["PERCENT-COMPLETE"] = "100"
    if task.completed_at:
        values["COMPLETED"] = stamp(task.completed_at)
    if task.deleted_at:
        values[_DELETED_AT] = stamp(task.deleted_at)
    if task.estimate:
        values["ESTIMATED-DURATION"] = f"PT{task.estimate}M"
    found = {name: [Property(value)] for name, value in values.items() if value}
    return found | write_dates.properties(task, zone) | own.properties(task)


def _reminders(task: Task) -> tuple[set[int], set[datetime]]:
    return set(task.reminders), set(task.remind_at)


def status_of(component: Component) -> Status:
    said = component.text("STATUS").upper()
    if said == "CANCELLED":
        return "deleted"
    if said == "COMPLETED":
        return "completed"
    looks_done = "COMPLETED" in component.properties or component.text("PERCENT-COMPLETE") == "100"
    if looks_done and not said:
        return "completed"
    return "pending"


def notes_of(component: Component) -> str:
    """Whole, and with the spaces around them."""
    if notes := component.first("DESCRIPTION"):
        return notes.text
    return ""


def _sequence(component: Component) -> int:
    text = component.text("SEQUENCE")
    if text.isdecimal():
        return int(text)
    return 0


def _categories(component: Component) -> list[str]:
    return [category for listed in component.all("CATEGORIES") for category in listed.items]


def _first_instant(component: Component, times: Times, *names: str) -> datetime | None:
    for name in names:
        if not component.text(name):
            continue
        stamp = times.instant(component.first(name))
        if stamp and is_in_range(stamp.date()):  # the year 1 stands for "unknown"
            return stamp
    return None


def _estimate(component: Component) -> int | None:
    text = component.text("ESTIMATED-DURATION")
    if not text:
        return None
    return min(abs(length(text)), _LONGEST) // timedelta(minutes=1) or None


def _first_open_occurrence(component: Component, task: Task, times: Times) -> Task:
    if not task.series:
        task = replace(task, series=task.uid or None)
    if "EXDATE" not in component.properties or task.status != "pending" or task.slot_date:
        return task
    gone = exceptions.read(component, times)
    later = exceptions.first_left(task, gone, times)
    if later is None:
        return replace(task, status="completed", repeat=None)
    return exceptions.with_skipped_days(later, gone)


def _kind(link: Property) -> str:
    return link.parameter("RELTYPE").upper() or "PARENT"


def _related(component: Component, kind: str) -> tuple[str, ...]:
    uids = (link.text.strip() for link in component.all("RELATED-TO") if _kind(link) == kind)
    return tuple(dict.fromkeys(filter(None, uids)))


def _relate(component: Component, todo: Todo) -> None:
    links = component.all("RELATED-TO")
    if _related(component, "PARENT")[:1] != tuple(filter(None, [todo.parent])):
        links = [link for link in links if _kind(link) != "PARENT"]
        if todo.parent:
            links.insert(0, Property(escaped(todo.parent)))  # some apps read only the first
    if _related(component, "DEPENDS-ON") != todo.blockers:
        links = [link for link in links if _kind(link) != "DEPENDS-ON"]
        links += [Property(escaped(uid), ";RELTYPE=DEPENDS-ON") for uid in todo.blockers]
    component.put("RELATED-TO", *links)
