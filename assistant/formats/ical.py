"""iCalendar tasks (VTODO), as Apple Reminders, Nextcloud, Thunderbird and todoman keep them."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime

from icalendar import Timezone

from assistant.formats import identity
from assistant.formats.contentlines import (
    Component,
    Property,
    components,
    escaped,
    folded,
    unescaped,
)
from assistant.formats.dates import when_at
from assistant.formats.ical_times import MINUTE, OURS, Times, length, schedule, stamp
from assistant.formats.reading import Reading, unique
from assistant.tasks.task import Priority, Status, Task
from config import VERSION

_DOMAIN = "@task-agent"
_STATUSES: dict[Status, str] = {
    "pending": "NEEDS-ACTION",
    "completed": "COMPLETED",
    "deleted": "CANCELLED",
}
_PRIORITIES: dict[str, Priority] = {**dict.fromkeys("1234", "high"), **dict.fromkeys("6789", "low")}
_NUMBERS = {"high": 1, "low": 9}
_BOOKKEEPING = re.compile("DTSTAMP|SEQUENCE|CLASS|TRANSP|X-(APPLE|MOZ|OC|EVOLUTION)-.*")


def read(text: str, file: Reading) -> None:
    file.kind = "iCalendar"
    times = Times(file)
    series: dict[str, list[Component]] = {}
    for part, calendar in components(text, file):
        file.line, file.project = part.line, calendar.text("X-WR-CALNAME") or file.project
        if part.name == "VTIMEZONE":
            times.learn_zone(part)
        elif part.name != "VTODO":
            file.remark("Events are left out; name calendars in TASK_AGENT_CALENDARS instead.")
        elif part.properties.keys() & {"RRULE", "RECURRENCE-ID"}:
            uid = part.properties.get("UID", [Property(str(part.line), "")])[0].value
            series.setdefault(uid, []).append(part)
        else:
            _add(part, times)
    for parts in series.values():
        # An occurrence that was finished or changed is a task of its own; the series skips it.
        replaced = [each for part in parts for each in part.properties.get("RECURRENCE-ID", [])]
        for part in parts:
            file.line = part.line
            _add(part, times, replaced)


def _add(todo: Component, times: Times, replaced: Sequence[Property] = ()) -> None:
    file = times.file
    uid, title = todo.text("UID"), todo.text("SUMMARY") or "(no title)"
    occurrence = todo.text("RECURRENCE-ID")
    key = "/".join(filter(None, (f"uid:{uid}", occurrence))) if uid else None
    status, completed_at = _status(todo, times)
    start, due = times.span(todo)
    when = times.when(todo, due or start, replaced)
    if (priority := todo.text("PRIORITY")).strip("0"):
        file.remark("Priorities 1 to 4 are high, 5 and none are medium, and 6 to 9 are low.")
    begins = when_at(start, times.zone).day if start else None
    if due and begins != when_at(due, times.zone).day:
        file.keep("Start", begins)
    project = todo.text(f"{OURS}PROJECT") or file.project
    if uid.endswith(_DOMAIN):
        source = identity.own_source(uid.removesuffix(_DOMAIN), title)
    else:
        source = key or identity.row_source(file, title, project, str(due))
    modified = times.instant(todo, "LAST-MODIFIED")
    lists = (re.findall(r"(?:\\.|[^,\\])+", each.value) for each in todo.take("CATEGORIES"))
    reminders, remind_at = times.alarms(todo, start, due)
    estimate = todo.text("ESTIMATED-DURATION")
    task = Task(
        title=title,
        description=todo.text("DESCRIPTION"),
        status=status,
        priority=_PRIORITIES.get(priority, "medium"),
        project=project,
        tags=unique(unescaped(tag) for tags in lists for tag in tags),
        created_at=times.instant(todo, "CREATED") or file.created,
        completed_at=completed_at,
        deleted_at=modified or file.created if status == "deleted" else None,
        deadline=_day(todo.text(f"{OURS}DEADLINE")),
        hidden_until=_day(todo.text(f"{OURS}HIDDEN-UNTIL")),
        estimate=abs(length(estimate)) // MINUTE if estimate else None,
        reminders=reminders,
        remind_at=remind_at,
        source=source,
    )
    related: dict[str, list[str]] = {"PARENT": [], "DEPENDS-ON": []}
    for each in todo.take("RELATED-TO"):
        kind = each.parameter("RELTYPE").upper() or "PARENT"
        related.setdefault(kind, []).append(f"uid:{each.text}")
    for name, found in todo.properties.items():
        for each in () if _BOOKKEEPING.fullmatch(name) else found:
            inline = each.parameter("ENCODING")
            file.keep(name.capitalize(), "(a file, not imported)" if inline else each.text)
    parent = next(iter(related["PARENT"]), None)
    file.add(task, when, key=key, parent=parent, blockers=related["DEPENDS-ON"])


def _status(todo: Component, times: Times) -> tuple[Status, datetime | None]:
    said, percent = todo.text("STATUS").upper(), todo.text("PERCENT-COMPLETE")
    at = times.instant(todo, "COMPLETED")
    if said == "CANCELLED":
        return "deleted", at
    if said == "COMPLETED" or (not said and (at or percent == "100")):
        return "completed", at
    times.file.keep("Status", said.lower() if said != "NEEDS-ACTION" else "")
    times.file.keep("Percent complete", percent.lstrip("0"))
    return "pending", None


def _day(text: str) -> date | None:
    return date.fromisoformat(text) if text else None


def write(tasks: Sequence[Task], now: datetime) -> Iterator[str]:
    uids = {task.id: identity.uid(task.id, task.created_at) + _DOMAIN for task in tasks}
    yield f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Task Agent//{VERSION}//EN\r\n"
    for name in sorted({task.repeat_zone for task in tasks if task.repeat_zone}):
        yield Timezone.from_tzid(name).to_ical().decode()
    for task in tasks:
        pairs = _properties(task, uids, now)
        yield "".join(folded(f"{name}:{value}") for name, value in pairs if value)
    yield "END:VCALENDAR\r\n"


def _properties(task: Task, uids: dict[int, str], now: datetime) -> Iterator[tuple[str, object]]:
    yield from {
        "BEGIN": "VTODO",
        "UID": uids[task.id],
        "DTSTAMP": stamp(now),
        "CREATED": stamp(task.created_at),
        "COMPLETED": task.completed_at and stamp(task.completed_at),
        "SUMMARY": escaped(task.title),
        "DESCRIPTION": escaped(task.description),
        "STATUS": _STATUSES[task.status],
        "PRIORITY": _NUMBERS.get(task.priority),
        "CATEGORIES": ",".join(map(escaped, task.tags)),
        "RELATED-TO": uids.get(task.parent_id or 0),
        "ESTIMATED-DURATION": task.estimate and f"PT{task.estimate}M",
        f"{OURS}PROJECT": escaped(task.project or ""),
        f"{OURS}DEADLINE": task.deadline,
        f"{OURS}HIDDEN-UNTIL": task.hidden_until,
        f"{OURS}AFTER-DONE": task.repeat_after_done and "TRUE",
    }.items()
    yield from (("RELATED-TO;RELTYPE=DEPENDS-ON", uids.get(other)) for other in task.blocked_by)
    yield from schedule(task, now)
    alarms = [("TRIGGER;RELATED=END", f"-PT{n}M") for n in task.reminders if n and task.due_date]
    alarms += [("TRIGGER;VALUE=DATE-TIME", stamp(moment)) for moment in task.remind_at]
    for alarm in alarms:
        yield from [("BEGIN", "VALARM"), ("ACTION", "DISPLAY"), ("DESCRIPTION", "Reminder")]
        yield from [alarm, ("END", "VALARM")]
    yield "END", "VTODO"
