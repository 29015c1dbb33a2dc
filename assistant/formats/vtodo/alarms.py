"""A task's reminders as VALARMs. Phones ring only for those."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from msgspec import Struct
from msgspec.structs import replace

from assistant import clock
from assistant.formats.contentlines import Component, Property
from assistant.formats.ical_times import Times, length, stamp
from assistant.formats.vtodo.own import OURS
from assistant.formats.vtodo.write_dates import Span, time_of
from assistant.formats.zones import on_clock
from assistant.tasks.reminders import ALL_DAY_TIME
from assistant.tasks.task import Task

Ring = int | datetime  # minutes before a task is due, or a moment

# The minutes of the reminders that have no alarm. Without it, a task reminds on time, as ours do.
_SILENT = f"{OURS}REMINDERS"
# On an alarm that stands for an alert. The alerts themselves are in a property of our own.
_FOR_ALERT = f"{OURS}ALERT"

_MOST_ALARMS = 50
_MINUTE = timedelta(minutes=1)
_ALL_DAY_MINUTES = ALL_DAY_TIME.hour * 60 + ALL_DAY_TIME.minute
_PLACEHOLDER = "19760401T005545Z"  # Apple's, for an alarm that rings at a place or not at all


class Alarms(Struct, frozen=True):
    """One VTODO's alarms."""

    todo: Component
    span: Span
    times: Times

    def read(self, task: Task) -> Task:
        """The task, which has its dates by now, with its reminders."""
        if not self.todo.parts and _SILENT not in self.todo.properties:
            return task
        rings = [ring for _, ring in self._rings(task)]
        leads = {ring for ring in rings if isinstance(ring, int)} | self._silent()
        moments = {ring for ring in rings if isinstance(ring, datetime)}
        return replace(task, reminders=tuple(sorted(leads)), remind_at=tuple(sorted(moments)))

    def write(self, task: Task) -> None:
        """Make the alarms ring as the task does. One that is still right is left as it is."""
        self._write_alerts(task)
        missing = _audible(task)
        spare = []
        for alarm, ring in self._rings(task):
            if ring not in _audible(task) or self._has_lost_its_start(alarm):
                spare.append(alarm)
            elif ring in missing:
                missing.remove(ring)
        for ring in missing:
            # Another app's alarm is moved if possible, so that it keeps its sound and its name.
            if spare:
                alarm = spare.pop(0)
            else:
                alarm = self._new_alarm()
            alarm.put("TRIGGER", _trigger(ring, task))
        self.todo.parts = [part for part in self.todo.parts if not any(part is s for s in spare)]
        silent = [lead for lead in task.reminders if lead not in _audible(task)]
        if silent == [0]:
            self.todo.put(_SILENT)
        else:
            self.todo.put(_SILENT, Property(" ".join(map(str, silent)) or "NONE"))

    def _write_alerts(self, task: Task) -> None:
        missing = alert_offsets(task)
        for alarm in self.todo.inside("VALARM"):
            offset = _offset_from_due(alarm)
            if offset is not None and offset in missing:
                missing.remove(offset)
            elif _FOR_ALERT in alarm.properties:
                self.todo.parts = [part for part in self.todo.parts if part is not alarm]
        for offset in sorted(missing):
            alarm = self._new_alarm()
            alarm.put("TRIGGER", _from_due(offset))
            alarm.put(_FOR_ALERT, Property("TRUE"))

    def _silent(self) -> set[int]:
        if _SILENT not in self.todo.properties:
            return {0}
        return {int(lead) for lead in re.findall(r"\b[0-9]{1,8}\b", self.todo.text(_SILENT))}

    def _rings(self, task: Task) -> list[tuple[Component, Ring]]:
        """Each alarm that a reminder can stand for, with when it rings."""
        found, of_alerts = [], alert_offsets(task)
        for alarm in self.todo.inside("VALARM")[:_MOST_ALARMS]:
            # Some apps write every alarm afresh, without our mark.
            if _FOR_ALERT in alarm.properties or _offset_from_due(alarm) in of_alerts:
                continue
            ring = self._ring(alarm, timed=task.due_time is not None)
            if ring is not None:
                found.append((alarm, ring))
        if task.due_time and self.span.due and all(ring != 0 for _, ring in found):
            on_time = clock.utc(self.times.aware(self.span.due))  # as Apple writes it
            for place, (alarm, ring) in enumerate(found):
                if ring == on_time:
                    found[place] = alarm, 0
        return found

    def _ring(self, alarm: Component, timed: bool) -> Ring | None:
        trigger = alarm.first("TRIGGER")
        if not trigger or _PLACEHOLDER in trigger.value or alarm.text("ACTION").upper() == "NONE":
            return None
        try:
            if "P" not in trigger.value.upper():
                return self.times.instant(trigger)
            ring = self._relative(trigger, timed)
        except (ValueError, OverflowError):
            return None
        nags_when_overdue = isinstance(ring, datetime) and "REPEAT" in alarm.properties
        if nags_when_overdue:
            return None
        return ring

    def _relative(self, trigger: Property, timed: bool) -> Ring | None:
        start, due = self.span.start, self.span.due
        base = start or due
        if due and _counts_from_due(trigger):
            base = due
        if base is None:
            return None
        offset = length(trigger.value)
        if timed:
            moment = clock.utc(self.times.aware(base)) + offset
        else:  # on the wall clock, whatever the length of the day
            moment = self.times.aware(on_clock(base, self.times.local)) + offset
        if due:
            lead = (self.times.aware(due).astimezone(moment.tzinfo) - moment) // _MINUTE
            if timed and lead >= 0:
                return lead
            if not timed and lead + _ALL_DAY_MINUTES > 0:
                return lead + _ALL_DAY_MINUTES
        return clock.utc(moment)

    def _has_lost_its_start(self, alarm: Component) -> bool:
        trigger = alarm.all("TRIGGER")[0]
        is_relative = "P" in trigger.value.upper()
        return is_relative and not _counts_from_due(trigger) and not self.span.start

    def _new_alarm(self) -> Component:
        words = {"ACTION": [Property("DISPLAY")], "DESCRIPTION": [Property("Reminder")]}
        self.todo.parts.append(Component("VALARM", words))
        return self.todo.parts[-1]


def _counts_from_due(trigger: Property) -> bool:
    return trigger.parameter("RELATED").upper() == "END"


def alert_offsets(task: Task) -> set[int]:
    """The minutes from DUE to each alert that a phone can ring. One with its own rule it can't."""
    day = task.due_date or task.deadline
    if not (task.alerts and day) or task.is_halted:
        return set()
    due, offsets = datetime.combine(day, time_of(task)), set()
    for alert in task.alerts:
        counts_from: date | None = day
        if alert.of_deadline:
            counts_from = task.deadline
        if alert.repeat or counts_from is None:
            continue
        its_day = counts_from - timedelta(alert.days_before)
        if alert.time or not task.due_time or its_day != day:
            wall = ALL_DAY_TIME
            if alert.time:
                wall = time.fromisoformat(alert.time)
            offsets.add((datetime.combine(its_day, wall) - due) // _MINUTE)
    return offsets


def _audible(task: Task) -> list[Ring]:
    """A task with no time is in the briefing on its day, and has no alarm for that."""
    if task.is_halted:
        return [*task.remind_at]
    leads = [lead for lead in task.reminders if task.due_time or (lead and task.day)]
    of_alerts = alert_offsets(task)
    return [*(lead for lead in leads if _offset(lead, task) not in of_alerts), *task.remind_at]


def _trigger(ring: Ring, task: Task) -> Property:
    if isinstance(ring, datetime):
        return Property(stamp(ring), ";VALUE=DATE-TIME")
    return _from_due(_offset(ring, task))


def _offset(lead: int, task: Task) -> int:
    if task.due_time:
        return -lead
    return _ALL_DAY_MINUTES - lead


def _from_due(minutes: int) -> Property:
    offset = f"PT{abs(minutes)}M"
    if minutes < 0:
        offset = f"-{offset}"
    return Property(offset, ";RELATED=END")


def _offset_from_due(alarm: Component) -> int | None:
    trigger = alarm.first("TRIGGER")
    if trigger and _counts_from_due(trigger):
        with suppress(ValueError, OverflowError):
            return length(trigger.value) // _MINUTE
    return None
