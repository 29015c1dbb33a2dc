"""What `task export` writes."""

import re
from collections.abc import Iterable
from datetime import datetime, time, timedelta, timezone
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from assistant import clock
from assistant.formats import identity
from assistant.formats.dates import when_at
from assistant.formats.reading import Reading, unique
from assistant.language.dates import When
from assistant.tasks import repeats
from assistant.tasks.task import Priority, Status, Task

_PRIORITIES: dict[str, Priority] = {"H": "high", "M": "medium", "L": "low", "": "medium"}
_CLOSED: dict[str, Status] = {"completed": "completed", "deleted": "deleted"}
_NAMED_PERIODS = {
    **dict.fromkeys(("biweekly", "fortnight"), "2w"),
    **dict.fromkeys(("biannual", "biyearly"), "2y"),
    **{"bimonthly": "2mo", "semiannual": "6mo", "annual": "1y", "sennight": "1w"},
}
# Each unit's spellings, with its frequency and how many of that it is.
_UNITS = {
    "min|mins|minutes?|tm": ("MINUTELY", 1),
    "h|hrs?|hours?|hourly|th": ("HOURLY", 1),
    "d|days?|daily": ("DAILY", 1),
    "w|wks?|weeks?|weekly": ("WEEKLY", 1),
    "m|mos?|mths?|mnths|months?|monthly": ("MONTHLY", 1),
    "q|qr?trs?|quarters?|quarterly": ("MONTHLY", 3),
    "y|yrs?|years?|yearly": ("YEARLY", 1),
}


class _Annotation(Struct, gc=False):
    description: str


class _Item(Struct, gc=False):
    description: str
    uuid: str = ""
    status: Literal["pending", "waiting", "recurring", "completed", "deleted"] = "pending"
    priority: str = ""
    project: str = ""
    tags: tuple[str, ...] | str = ()
    annotations: tuple[_Annotation, ...] = ()
    depends: tuple[str, ...] | str = ()
    entry: str = ""
    end: str = ""
    due: str = ""
    scheduled: str = ""
    wait: str = ""
    start: str = ""
    until: str = ""
    recur: str = ""
    parent: str = ""  # the template of a repeat; Taskwarrior has no subtasks


class _Row(Struct, gc=False):
    item: _Item
    line: int
    others: tuple[tuple[str, Any], ...]  # user-defined fields


_EXPECTED = {*_Item.__struct_fields__, "id", "urgency", "modified", "mask", "imask", "rtype"}


def wrote(record: dict[str, Any]) -> bool:
    return "title" not in record and ("uuid" in record or "description" in record)


def read(records: Iterable[dict[str, Any]], file: Reading) -> None:
    file.kind = "Taskwarrior"
    file.remark("Priority H is high, M and none are medium, and L is low.")
    series: dict[str, list[_Row]] = {}
    for record in records:
        given = {name: value for name, value in record.items() if value is not None}
        others = tuple(pair for pair in given.items() if pair[0] not in _EXPECTED)
        row = _Row(msgspec.convert(given, _Item), file.line, others)
        if row.item.recur:
            series.setdefault(row.item.parent or row.item.uuid or str(row.line), []).append(row)
        if not row.item.recur or row.item.status in _CLOSED:
            _add(row, _due(row.item, file), file)
    for uuid, rows in series.items():
        _add_series(uuid, rows, file)


def _add_series(uuid: str, rows: list[_Row], file: Reading) -> None:
    """One open task for a template and its pending copies, due when the first of those is."""
    template = next((row for row in rows if not row.item.parent), None)
    copies = sorted((row for row in rows if row.item.parent), key=lambda row: row.item.due)
    waiting = [row for row in copies if row.item.status not in _CLOSED]
    if template and template.item.status in _CLOSED:  # the series was ended
        for other in waiting:
            _add(other, _due(other.item, file), file)
    elif row := waiting[0] if waiting else template:
        file.line = row.line
        file.remark("A repeat and its pending copies become one repeating task.")
        first = (template or row).item
        when = _repeat(first, file)
        if when and first.due and copies and (copy := (waiting or copies[-1:])[0].item).due:
            when = _occurrence(when, first, copy, file)
        for other in waiting[1:]:
            for annotation in other.item.annotations:
                if annotation not in row.item.annotations:
                    file.keep("Annotation", annotation.description)
        until = "" if when and when.repeat else row.item.until
        _add(replace(row, item=replace(row.item, uuid=uuid, until=until)), when, file)


def _occurrence(series: When, first: _Item, copy: _Item, file: Reading) -> When:
    """The series on a copy's day, or on the day after it if that copy is closed."""
    start, due = (_moment(item.due).astimezone(file.now.tzinfo) for item in (first, copy))
    # Taskwarrior adds seconds, so its copies are an hour out after a clock change.
    steady = due.astimezone(timezone(start.utcoffset() or timedelta()))
    at = when_at((steady if steady.time() == start.time() else due).replace(tzinfo=None), None)
    if copy.status in _CLOSED:
        task = Task(
            title="", created_at=due, due_date=at.day, due_time=at.time, repeat=series.repeat
        )
        after = repeats.following(task, datetime.combine(at.day, time(), due.tzinfo))
        at = When(after.due_date, after.due_time) if after and after.due_date else at
    return replace(series, day=at.day, time=at.time)


def _repeat(item: _Item, file: Reading) -> When | None:
    when = _due(item, file)
    if (rule := _rule(item.recur.lower())) is None:
        file.give_up("Repeat", item.recur)
        return when
    if item.until:
        rule += f";UNTIL={_moment(item.until).astimezone(file.now.tzinfo):%Y%m%d}"
    return file.repeating(when, rule)


def _rule(period: str) -> str | None:
    if period == "weekdays":
        return "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"
    found = re.fullmatch(r"p?(t?)(\d{0,6}) ?([a-z]+)", _NAMED_PERIODS.get(period, period))
    for spellings, (frequency, size) in _UNITS.items():
        if found and re.fullmatch(spellings, found[1] + found[3]):
            return f"FREQ={frequency};INTERVAL={int(found[2] or 1) * size}"
    return None


def _due(item: _Item, file: Reading) -> When | None:
    stamp = item.due or item.scheduled
    return when_at(_moment(stamp), file.now.tzinfo) if stamp else None


def _add(row: _Row, when: When | None, file: Reading) -> None:
    item, zone, file.line = row.item, file.now.tzinfo, row.line
    spare = {"Scheduled": item.due and item.scheduled, "Started": item.start, "Until": item.until}
    for label, stamp in spare.items():
        if stamp:
            file.keep(label, f"{_moment(stamp).astimezone(zone):%F %H:%M}".removesuffix(" 00:00"))
    for name, value in row.others:
        file.keep(name, value)
    if item.priority.upper() not in _PRIORITIES:
        file.give_up("Priority", item.priority)
    status = _CLOSED.get(item.status, "pending")
    end = clock.utc(_moment(item.end)) if item.end else None
    nameless = not item.uuid and identity.row_source(file, item.description, item.project, item.due)
    task = Task(
        title=item.description.strip(),
        description="\n".join(annotation.description for annotation in item.annotations),
        status=status,
        priority=_PRIORITIES.get(item.priority.upper(), "medium"),
        project=item.project or None,
        tags=unique(_listed(item.tags)),
        created_at=clock.utc(_moment(item.entry)) if item.entry else file.created,
        completed_at=end if status == "completed" else None,
        deleted_at=end or file.created if status == "deleted" else None,
        hidden_until=_moment(item.wait).astimezone(zone).date() if item.wait else None,
        source=nameless or f"uid:{item.uuid}",
    )
    blockers = (f"uid:{uuid}" for uuid in _listed(item.depends))
    file.add(task, when, key=task.source, blockers=blockers)


def _moment(stamp: str) -> datetime:
    moment = datetime.fromisoformat(stamp)
    return moment if moment.tzinfo else moment.replace(tzinfo=clock.zone())


def _listed(value: tuple[str, ...] | str) -> Iterable[str]:
    return filter(None, value.split(",")) if isinstance(value, str) else value
