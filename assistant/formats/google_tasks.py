"""Tasks.json from Google Takeout.

A repeat is a schedule under its list's `recurrences`, and a task for each of its occurrences.
"""

from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from assistant.formats import identity
from assistant.formats.dates import on_or_after, when_at
from assistant.formats.task_file import TaskFile
from assistant.formats.zones import instant, on_clock, time_of_day, zone_named
from assistant.language.dates import When
from assistant.tasks.task import Task

MARK = "tasks#taskList"  # in every such file, near its start

_FREQUENCIES = ("daily", "weekly", "monthly", "yearly")
_WEEKDAYS = ("MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY")


class _Link(Struct):
    link: str = ""


class _Slot(Struct):
    start: datetime | None = None
    current: bool = False


class _Item(Struct):
    id: str = ""
    title: str = ""
    notes: str = ""
    status: str = "needsAction"
    parent: str = ""
    deleted: bool = False
    starred: bool = False
    due: datetime | None = None
    scheduled_time: list[_Slot] = []
    created: datetime | None = None
    updated: datetime | None = None
    completed: datetime | None = None
    links: list[_Link] = []
    task_recurrence_id: str = ""

    @property
    def is_open(self) -> bool:
        return self.status != "completed" and not self.deleted


class _End(Struct):
    date_boundary: datetime | None = None
    instance_number_limit: int | None = None


class _Schedule(Struct):
    interval: dict[str, Any] = {}
    first_instance_date: datetime | None = None
    end_condition: _End = msgspec.field(default_factory=_End)
    time_zone: str = ""


class _Recurrence(Struct):
    id: str = ""
    title: str = ""
    stopped: bool = False
    schedule: _Schedule = msgspec.field(default_factory=_Schedule)


class _List(Struct):
    title: str = ""
    items: list[_Item] = []
    recurrences: list[_Recurrence] = []


def wrote(record: dict[str, Any]) -> bool:
    return str(record.get("kind")).startswith("tasks#task")


def read(record: dict[str, Any], file: TaskFile) -> None:
    file.kind, file.line = "Google Tasks", 0  # an error names its place in the JSON instead
    file.remark("Lists are projects, and starred tasks are high priority.")
    record = _without_nulls(record)
    given = [record]
    if record["kind"] == "tasks#taskLists":
        given = record.get("items", [])
    for each in msgspec.convert(given, list[_List], strict=False):
        _read_list(each, file)


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nulls(each) for name, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_without_nulls(each) for each in value]
    return value


def _read_list(tasks: _List, file: TaskFile) -> None:
    file.project = tasks.title.strip() or None
    occurrences: dict[str, list[_Item]] = {each.id: [] for each in tasks.recurrences if each.id}
    for item in tasks.items:
        if item.task_recurrence_id in occurrences:
            occurrences[item.task_recurrence_id].append(item)
        else:
            _add(item, _when(item, file.now.tzinfo, file), file)
    for recurrence in tasks.recurrences:
        _add_series(recurrence, occurrences.pop(recurrence.id, []), file)


def _add_series(recurrence: _Recurrence, items: list[_Item], file: TaskFile) -> None:
    """Its closed occurrences, and one open task: the first one after the last that was closed."""
    zone = zone_named(recurrence.schedule.time_zone) or file.now.tzinfo
    dated = [(item, _when(item, zone, file)) for item in items]
    dated.sort(key=lambda pair: _day(pair[1], default=date.max))
    for item, when in dated:
        if not item.is_open:
            _add(item, when, file, series=recurrence.id)
    done_until = max(
        (when.day for item, when in dated if when and item.status == "completed"), default=date.min
    )
    waiting = [(item, when) for item, when in dated if item.is_open]
    waiting = [(item, when) for item, when in waiting if not when or when.day > done_until]
    if recurrence.stopped:
        for item, when in waiting[:1]:
            _add(item, when, file)
        return
    file.remark("A repeat's open occurrences become one repeating task.")
    if waiting:
        item, when = waiting[0]
        when = _repeating(when, recurrence, dated, file)
    else:
        item, when = _next_occurrence(recurrence, dated, file)
        if when is None:
            return
    item = replace(item, id=recurrence.id, title=item.title or recurrence.title)
    _add(item, when, file, series=recurrence.id)


def _next_occurrence(
    recurrence: _Recurrence, dated: list[tuple[_Item, When | None]], file: TaskFile
) -> tuple[_Item, When | None]:
    """The occurrence that Google had not made yet, if the series goes on."""
    last, when = _Item(), None
    if dated:
        last, when = dated[-1]
    item = _Item(title=recurrence.title or last.title, notes=last.notes, starred=last.starred)
    earliest = file.now.date()
    if when:
        earliest = max(earliest, when.day + timedelta(1))
    elif first := recurrence.schedule.first_instance_date:
        when = When(first.date())
    series = _repeating(when, recurrence, dated, file)
    if series and series.repeat:
        return item, on_or_after(series, earliest, file.now)
    return item, When(earliest)


def _repeating(
    when: When | None,
    recurrence: _Recurrence,
    dated: list[tuple[_Item, When | None]],
    file: TaskFile,
) -> When | None:
    schedule = recurrence.schedule
    rule = _rule(schedule.interval, _day(when, default=file.now.date()))
    if rule is None:
        file.give_up("Repeat", msgspec.json.encode(schedule.interval).decode())
        return when
    if boundary := schedule.end_condition.date_boundary:
        rule += f";UNTIL={boundary:%Y%m%d}"
    elif limit := schedule.end_condition.instance_number_limit:
        before = sum(1 for _, other in dated if when and other and other.day < when.day)
        rule += f";COUNT={max(1, limit - before)}"
    return file.repeating(when, rule)


def _rule(interval: dict[str, Any], day: date) -> str | None:
    """Google documents no schedule, so which day of the month it is comes from an occurrence."""
    frequency = next((name for name in _FREQUENCIES if name in interval), None)
    if frequency is None:
        return None
    rule = f"FREQ={frequency.upper()};INTERVAL={interval.get('interval_multiplier', 1)}"
    details = msgspec.json.encode(interval[frequency]).decode().upper()
    weekdays = ",".join(name[:2] for name in _WEEKDAYS if f'"{name}"' in details)
    is_last = "LAST" in details or "-1" in details
    if frequency == "weekly" and weekdays:
        return f"{rule};BYDAY={weekdays}"
    if frequency == "monthly" and weekdays:
        week_of_month = (day.day + 6) // 7
        if is_last:
            week_of_month = -1
        return f"{rule};BYDAY={week_of_month}{weekdays}"
    if frequency == "monthly" and is_last:
        return f"{rule};BYMONTHDAY=-1"
    return rule


def _day(when: When | None, default: date) -> date:
    if when is None:
        return default
    return when.day


def _when(item: _Item, zone: tzinfo | None, file: TaskFile) -> When | None:
    """Midnight means all day on that date: in UTC, on the user's clock, or on the repeat's."""
    slots = sorted(item.scheduled_time, key=lambda slot: not slot.current)
    moment = next((slot.start for slot in slots if slot.start), item.due)
    if moment is None:
        return None
    for shown in (on_clock(moment, zone), on_clock(moment, UTC)):
        if not time_of_day(shown):
            return When(shown.date())
    return when_at(moment, file.now.tzinfo)


def _add(item: _Item, when: When | None, file: TaskFile, series: str | None = None) -> None:
    title = item.title.strip() or item.notes.strip().partition("\n")[0]
    if not title:
        file.remark("Tasks with no words in them are left out.")
        return
    for link in item.links:
        file.keep("Link", link.link)
    task = Task(
        uid=item.id,
        title=title,
        description=item.notes.strip(),
        project=file.project,
        created_at=_instant(item.created or item.updated) or file.created,
        series=series,
    )
    if item.starred:
        task = replace(task, priority="high")
    if item.deleted:
        task = replace(task, status="deleted", deleted_at=_instant(item.updated) or file.created)
    elif not item.is_open:
        task = replace(task, status="completed", completed_at=_instant(item.completed))
    if not item.id:
        task = replace(task, source=identity.row_source(file, title, file.project, str(item.due)))
    file.add(task, when, parent=item.parent)


def _instant(moment: datetime | None) -> datetime | None:
    if not moment:
        return None
    return instant(moment)
