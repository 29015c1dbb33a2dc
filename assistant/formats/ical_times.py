"""When an iCalendar task is due, repeats and reminds."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import cast
from zoneinfo import ZoneInfo

from icalendar import Timezone, vDuration
from icalendar.timezone import tzp
from msgspec.structs import replace

from assistant import clock
from assistant.formats.contentlines import Component, Property
from assistant.formats.dates import when_at, zone_named
from assistant.formats.reading import Reading
from assistant.language.dates import When
from assistant.language.schedule import MAX_REMINDERS
from assistant.tasks import repeats
from assistant.tasks.task import Task

OURS = "X-TASK-AGENT-"  # for what the standard has no property for
MINUTE = timedelta(minutes=1)


class Times:
    """Reads the times of one file's tasks, in the zones that the file names."""

    def __init__(self, file: Reading) -> None:
        self.file, self.zone = file, file.now.tzinfo
        self.described: dict[str, str] = {}  # the file's own VTIMEZONEs
        self.zones: dict[str, tzinfo | None] = {}

    def learn_zone(self, part: Component) -> None:
        text = "\r\n".join(part.lines())
        self.described[part.text("TZID")] = text

    def span(self, todo: Component) -> tuple[datetime | None, datetime | None]:
        start, due = (next(map(self._moment, todo.take(name)), None) for name in ("DTSTART", "DUE"))
        if start and not due and (lasts := todo.text("DURATION")):
            due = start + length(lasts)
        return start, due

    def when(
        self, todo: Component, due: datetime | None, replaced: Sequence[Property]
    ) -> When | None:
        when = when_at(due, self.zone) if due else None
        if not (rule := todo.text("RRULE")):
            return when
        if when and due and when.time and isinstance(due.tzinfo, ZoneInfo):
            when = replace(when, zone=None if due.tzinfo.key == str(self.zone) else due.tzinfo.key)
        when = self.file.repeating(when, rule, bool(todo.text(f"{OURS}AFTER-DONE")))
        if not (when and when.repeat):
            return when
        # todoman writes local series in UTC. Only one whose days fit UTC alone follows UTC.
        other_day = due and due.tzinfo is UTC and when.time and due.date() != when.day
        if other_day and repeats.first_day(when.repeat, when.day) != when.day:
            when = replace(when, zone="UTC", instant=due)
        gone = [
            self._moment(replace(each, value=value))
            for each in (*replaced, *todo.take("EXDATE"))
            for value in each.value.split(",")
        ]
        return self._after(when, {when_at(moment, self.zone).day for moment in gone})

    def _after(self, when: When, gone: set[date]) -> When:
        """The series on its first day that is not `gone`. Later exceptions go into the notes."""
        while when.day in gone:
            gone.remove(when.day)
            then = datetime.combine(when.day, time.fromisoformat(when.time or "00:00"), self.zone)
            task = Task(title="", created_at=then, repeat=when.repeat, repeat_zone=when.zone)
            task = replace(task, due_date=when.day, due_time=when.time, due_at=when.instant)
            if (after := repeats.following(task, then)) and after.due_date:
                when = replace(when, day=after.due_date, time=after.due_time)
                when = replace(when, instant=after.due_at, repeat=after.repeat)
        self.file.keep("Except on", ", ".join(str(day) for day in sorted(gone) if day > when.day))
        return when

    def alarms(
        self, todo: Component, start: datetime | None, due: datetime | None
    ) -> tuple[tuple[int, ...], tuple[datetime, ...]]:
        """Minutes before the due time, and other moments."""
        before, moments = {0}, set()
        end = due or start
        triggers = [each for alarm in todo.parts for each in alarm.take("TRIGGER")]
        for trigger in triggers[: MAX_REMINDERS - 1]:
            if "P" not in trigger.value.upper():
                moments.add(self._utc(self._moment(trigger)))
            elif end:
                base = end if trigger.parameter("RELATED").upper() == "END" else start or end
                moment = self._utc(base) + length(trigger.value.strip())
                if (lead := (self._utc(end) - moment) // MINUTE) >= 0:
                    before.add(lead)
                else:
                    moments.add(moment)
        return tuple(sorted(before)), tuple(sorted(moments - {end and self._utc(end)}))

    def instant(self, todo: Component, name: str) -> datetime | None:
        return next((self._utc(self._moment(each)) for each in todo.take(name)), None)

    def _utc(self, moment: datetime) -> datetime:
        return clock.utc(moment if moment.tzinfo else moment.replace(tzinfo=self.zone))

    def _moment(self, given: Property) -> datetime:
        """A date is its midnight, and neither that nor a floating time has a zone."""
        moment = datetime.fromisoformat(given.value.strip())
        name = given.parameters and given.parameter("TZID")
        if not name or moment.tzinfo or "T" not in given.value:
            return moment
        if name not in self.zones:
            self.zones[name] = zone_named(name)
            with suppress(OSError):  # raised for a region's name, such as "America"
                self.zones[name] = self.zones[name] or tzp.timezone(name)  # knows Windows's names
            if not self.zones[name] and name in self.described:
                self.zones[name] = cast(Timezone, Timezone.from_ical(self.described[name])).to_tz()
            if not self.zones[name]:
                self.file.remark(f'The time zone "{name}" is unknown; its times are read as local.')
        return moment.replace(tzinfo=self.zones[name])


def length(text: str) -> timedelta:
    return cast(timedelta, vDuration.from_ical(text))  # type: ignore[no-untyped-call]


def schedule(task: Task, now: datetime) -> Iterator[tuple[str, str]]:
    """A day stays a date, and a time that follows the local clock stays floating."""
    if not task.due_date:
        return
    if not (due := task.due_moment(now.tzinfo)):
        form, value = ";VALUE=DATE", task.due_date.isoformat().replace("-", "")
    elif task.repeat_zone:
        there = due.astimezone(ZoneInfo(task.repeat_zone))
        form, value = f";TZID={task.repeat_zone}", f"{there:%Y%m%dT%H%M%S}"
    else:
        form, value = "", stamp(due) if task.due_at else f"{due:%Y%m%dT%H%M%S}"
    yield f"DUE{form}", value
    if task.repeat:
        yield f"DTSTART{form}", value  # which the standard counts a series from
        # The standard also wants an end of the same type as the start.
        end = "T235959Z" if task.due_at or task.repeat_zone else "T235959"
        yield "RRULE", re.sub(r"UNTIL=\d{8}\b", rf"\g<0>{end}" if due else r"\g<0>", task.repeat)


def stamp(moment: datetime) -> str:
    return f"{clock.utc(moment):%Y%m%dT%H%M%SZ}"
