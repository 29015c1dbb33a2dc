"""What `task export` writes."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from assistant import clock
from assistant.formats import identity, rules
from assistant.formats.dates import on_or_after, when_at
from assistant.formats.tags import unique
from assistant.formats.task_file import TaskFile
from assistant.language.dates import When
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
    others: dict[str, object]  # user-defined fields


_EXPECTED = {*_Item.__struct_fields__, "id", "urgency", "modified", "mask", "imask", "rtype"}


def wrote(record: dict[str, object]) -> bool:
    if "title" in record:
        return False
    if "uuid" in record and record.keys() & {"entry", "urgency"}:
        return True
    return "description" in record and ("uuid" in record or record.keys() <= _EXPECTED)


def read(records: Iterable[dict[str, object]], file: TaskFile) -> None:
    file.kind = "Taskwarrior"
    file.remark("Priority H is high, M and none are medium, and L is low.")
    series: dict[str, list[_Row]] = {}
    for record in records:
        row = _row(record, file.line)
        item = row.item
        if item.recur:
            series.setdefault(item.parent or item.uuid or str(row.line), []).append(row)
        if not item.recur or item.status in _CLOSED:
            _add(row, _due(item, file), file)
    for uuid, rows in series.items():
        _add_series(uuid, rows, file)


def _row(record: dict[str, object], line: int) -> _Row:
    if None in record.values():
        record = {name: value for name, value in record.items() if value is not None}
    others = {}
    if not _EXPECTED.issuperset(record):
        others = {name: value for name, value in record.items() if name not in _EXPECTED}
    return _Row(msgspec.convert(record, _Item), line, others)


def _add_series(uuid: str, rows: list[_Row], file: TaskFile) -> None:
    """One open task for a template and its pending copies, due when the first of those is."""
    template = next((row for row in rows if not row.item.parent), None)
    copies = sorted((row for row in rows if row.item.parent), key=lambda row: row.item.due)
    waiting = [row for row in copies if row.item.status not in _CLOSED]
    if template and template.item.status in _CLOSED:  # the series was ended
        for row in waiting:
            _add(row, _due(row.item, file), file)
        return
    current = next(iter(waiting), template)
    if current is None:
        return
    file.line = current.line
    file.remark("A repeat and its pending copies become one repeating task.")
    first = (template or current).item
    when = _repeat(first, file)
    if when and first.due and copies:
        if waiting:
            latest = waiting[0]
        else:
            latest = copies[-1]
        when = _occurrence(when, first, latest.item, file)
    for other in waiting[1:]:
        for annotation in other.item.annotations:
            if annotation not in current.item.annotations:
                file.keep("Annotation", annotation.description)
    if not first.uuid:  # then the series was known only by its line
        uuid = ""
    item = replace(current.item, uuid=uuid)
    if when and when.repeat:
        item = replace(item, until="")  # the rule has it
    _add(replace(current, item=item), when, file)


def _occurrence(series: When, first: _Item, copy: _Item, file: TaskFile) -> When:
    """The series on a copy's day, or on its next one if that copy is closed."""
    if not copy.due:
        return series
    start, due = (_moment(item.due).astimezone(file.now.tzinfo) for item in (first, copy))
    # Taskwarrior adds seconds, so its copies are an hour out after a clock change.
    steady = due.astimezone(timezone(start.utcoffset() or timedelta()))
    if steady.time() == start.time():
        due = steady
    at = when_at(due.replace(tzinfo=None), None)
    series = replace(series, day=at.day, time=at.time)
    if copy.status in _CLOSED and series.repeat:
        return on_or_after(series, at.day + timedelta(1), file.now) or series
    return series


def _repeat(item: _Item, file: TaskFile) -> When | None:
    when = _due(item, file)
    rule = _rule(item.recur.lower())
    if rule is None:
        file.give_up("Repeat", item.recur)
        return when
    if item.until:
        rule += f";UNTIL={_moment(item.until).astimezone(file.now.tzinfo):%Y%m%d}"
    return file.repeating(when, rule)


def _rule(period: str) -> str | None:
    if period == "weekdays":
        return rules.WEEKDAYS
    found = re.fullmatch(r"p?(t?)(\d{0,6}) ?([a-z]+)", _NAMED_PERIODS.get(period, period))
    if not found:
        return None
    for spellings, (frequency, size) in _UNITS.items():
        if re.fullmatch(spellings, found[1] + found[3]):
            return f"FREQ={frequency};INTERVAL={int(found[2] or 1) * size}"
    return None


def _due(item: _Item, file: TaskFile) -> When | None:
    stamp = item.due or item.scheduled
    if not stamp:
        return None
    return _when(stamp, file.now.tzinfo)


@lru_cache(maxsize=4096)  # many tasks share a day
def _when(stamp: str, zone: tzinfo | None) -> When:
    return when_at(_moment(stamp), zone)


def _add(row: _Row, when: When | None, file: TaskFile) -> None:
    item, file.line = row.item, row.line
    _keep_the_rest(row, file)
    priority = _PRIORITIES.get(item.priority.upper())
    if priority is None:
        file.give_up("Priority", item.priority)
    task = Task(
        uid=item.uuid,
        title=item.description.strip(),
        priority=priority or "medium",
        project=item.project or None,
        tags=_tags(item.tags),
        created_at=_instant(item.entry) or file.created,
    )
    if item.annotations:
        task = replace(task, description="\n".join(each.description for each in item.annotations))
    if item.wait:
        task = replace(task, hidden_until=_when(item.wait, file.now.tzinfo).day)
    if item.status in _CLOSED:
        task = _closed(task, item, file)
    if not item.uuid:
        task = replace(task, source=identity.row_source(file, task.title, item.project, item.due))
    file.add(task, when, blockers=_listed(item.depends))


@lru_cache(maxsize=4096)  # many tasks share their tags
def _tags(tags: tuple[str, ...] | str) -> tuple[str, ...]:
    return unique(_listed(tags))


def _closed(task: Task, item: _Item, file: TaskFile) -> Task:
    end, series = _instant(item.end), item.parent or None
    if item.status == "completed":
        return replace(task, status="completed", completed_at=end, series=series)
    return replace(task, status="deleted", deleted_at=end or file.created, series=series)


def _keep_the_rest(row: _Row, file: TaskFile) -> None:
    item = row.item
    if item.due and item.scheduled:
        file.keep("Scheduled", _in_words(item.scheduled, file))
    if item.start:
        file.keep("Started", _in_words(item.start, file))
    if item.until:
        file.keep("Until", _in_words(item.until, file))
    for name, value in row.others.items():
        file.keep(name, value)


def _in_words(stamp: str, file: TaskFile) -> str:
    when = _when(stamp, file.now.tzinfo)
    if when.time:
        return f"{when.day} {when.time}"
    return str(when.day)


def _moment(stamp: str) -> datetime:
    moment = datetime.fromisoformat(stamp)
    if moment.tzinfo:
        return moment
    return moment.replace(tzinfo=clock.zone())


def _instant(stamp: str) -> datetime | None:
    if not stamp:
        return None
    moment = _moment(stamp)
    is_as_stored = moment.tzinfo is UTC and not moment.microsecond  # nearly always, and quicker
    if is_as_stored:
        return moment
    return clock.utc(moment)


def _listed(value: tuple[str, ...] | str) -> Iterable[str]:
    if isinstance(value, str):
        return filter(None, value.split(","))
    return value
