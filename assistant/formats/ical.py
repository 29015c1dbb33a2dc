"""Files of iCalendar tasks, as Apple Reminders, Nextcloud, Thunderbird and todoman keep them."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.formats.contentlines import Component, entries
from assistant.formats.ical_times import Times, description_of
from assistant.formats.identity import row_source
from assistant.formats.task_file import NotTasks, TaskFile
from assistant.formats.vtodo import exceptions, items
from assistant.formats.vtodo import todo as todos
from assistant.formats.vtodo.own import OURS
from assistant.formats.vtodo.todo import Todo
from assistant.language.schedule import stopped
from assistant.tasks.task import Task

_OLD_DOMAIN = "@task-agent"  # ends the UIDs that release 0.1 wrote
_READ = frozenset(
    """UID SUMMARY DESCRIPTION STATUS PRIORITY CATEGORIES CREATED COMPLETED PERCENT-COMPLETE DUE
    DTSTART DURATION ESTIMATED-DURATION RRULE EXDATE RECURRENCE-ID RELATED-TO DTSTAMP LAST-MODIFIED
    SEQUENCE CLASS TRANSP""".split()
)
_BOOKKEEPING = re.compile(f"{OURS}|X-(APPLE|MOZ|OC|EVOLUTION)-")
_EVENTS = "name calendars in TASK_AGENT_CALENDARS instead."


def read(text: str, file: TaskFile) -> None:
    file.kind = "iCalendar"
    times = Times(file.now)
    found: dict[object, list[tuple[Component, Component]]] = {}
    has_events = False
    for entry, calendar in entries(text):
        if fault := entry.fault or calendar.fault:
            raise UserError(fault)
        if entry.name == "VTIMEZONE":
            times.learn(entry)
        elif entry.name != "VTODO":
            has_events = True
        elif entry.properties.keys() & {"RRULE", "RECURRENCE-ID"}:
            # An occurrence that was finished or changed is a task of its own.
            found.setdefault(entry.text("UID") or entry.line, []).append((entry, calendar))
        else:
            _add(entry, calendar, times, file)
    for parts in found.values():
        first, calendar = parts[0]
        file.line, times.writer = first.line, calendar.text("PRODID")
        for entry in items.separated([entry for entry, _ in parts], times):
            _add(entry, calendar, times, file)
    if has_events and not file.entries:
        raise NotTasks(f"it holds events and no tasks; {_EVENTS}")
    if has_events:
        file.remark(f"Events are left out; {_EVENTS}")
    for name in sorted(times.unknown_zones):
        file.remark(f'The time zone "{name}" is unknown; its times are read as local.')


def write(tasks: Sequence[Task], now: datetime) -> Iterator[str]:
    uids, times = {task.id: task.uid for task in tasks}, Times(now)
    end = "END:VCALENDAR\r\n"
    followed = sorted({task.repeat_zone for task in tasks if task.repeat_zone})
    yield items.calendar(map(description_of, followed)).written().removesuffix(end)
    for task in tasks:
        blockers = tuple(uids[other] for other in task.blocked_by if other in uids)
        yield todos.new(Todo(task, uids.get(task.parent_id or 0), blockers), times).written()
    yield end


def _add(entry: Component, calendar: Component, times: Times, file: TaskFile) -> None:
    file.line = entry.line
    todo = todos.read(entry, times)
    task = replace(
        todo.task,
        # Uncut, so that what is too long is dealt with as in any other file.
        title=entry.text("SUMMARY") or todo.task.title,
        description=todos.notes_of(entry),
        project=todo.task.project or calendar.text("X-WR-CALNAME") or file.project,
        uid=_uid(todo.task.uid),
    )
    _keep_the_rest(entry, task, times, file)
    if task.status != "pending" and f"{OURS}REPEAT" not in entry.properties:
        task = stopped(task)
    if task.series == todo.task.uid:
        task = replace(task, series=task.uid)
    if not task.uid:
        source = row_source(file, task.title, task.project, entry.text("DUE"))
        task = replace(task, source=source)
    file.add(
        task,
        parent=_uid(todo.parent or ""),
        blockers=map(_uid, todo.blockers),
        by_title=task.uid != todo.task.uid,
    )


def _uid(given: str) -> str:
    return given.removesuffix(_OLD_DOMAIN)


def _keep_the_rest(entry: Component, task: Task, times: Times, file: TaskFile) -> None:
    if entry.text("PRIORITY").strip("0"):
        file.remark("Priorities 1 to 4 are high, 5 and none are medium, and 6 to 9 are low.")
    if task.status == "pending":
        if task.hidden_until and "DTSTART" in entry.properties:
            file.remark("A start date hides a task until that day.")
        if "RRULE" in entry.properties and not task.repeat:
            file.give_up("Repeat", entry.text("RRULE"))
        if entry.text("DUE") and not task.day:
            file.give_up("Due", entry.text("DUE"))
        file.keep("Except on", ", ".join(map(str, exceptions.days_ahead(entry, task, times))))
        file.keep("Status", entry.text("STATUS").lower().replace("needs-action", ""))
        file.keep("Percent complete", entry.text("PERCENT-COMPLETE").lstrip("0"))
    for name, found in entry.properties.items():
        if name not in _READ and not _BOOKKEEPING.match(name):
            for each in found:
                if each.parameter("ENCODING"):
                    file.keep(name.capitalize(), "(a file, not imported)")
                else:
                    file.keep(name.capitalize(), each.text)
