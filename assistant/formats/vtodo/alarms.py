"""A task's reminders as VALARMs. Phones ring only for those."""

import re
from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from assistant import clock
from assistant.formats.contentlines import Component, Property
from assistant.formats.ical_times import Times, length, stamp
from assistant.formats.vtodo.own import OURS
from assistant.formats.vtodo.schedule import Span
from assistant.formats.zones import on_clock
from assistant.tasks.reminders import ALL_DAY_TIME
from assistant.tasks.task import Task

Ring = int | datetime  # minutes before a task is due, or a moment

# The minutes of the reminders that have no alarm. Without it, a task reminds on time, as ours do.
_SILENT = f"{OURS}REMINDERS"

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
        missing = _audible(task)
        spare = []
        for alarm, ring in self._rings(task):
            if ring not in _audible(task) or self._has_lost_its_start(alarm):
                spare.append(alarm)
            elif ring in missing:
                missing.remove(ring)
        for ring in missing:
            # Another app's alarm is moved if possible, so that it keeps its sound and its name.
            alarm = spare.pop(0) if spare else self._new_alarm()
            alarm.put("TRIGGER", _trigger(ring, task))
        self.todo.parts = [part for part in self.todo.parts if not any(part is s for s in spare)]
        silent = [lead for lead in task.reminders if lead not in _audible(task)]
        if silent == [0]:
            self.todo.put(_SILENT)
        else:
            self.todo.put(_SILENT, Property(" ".join(map(str, silent)) or "NONE"))

    def _silent(self) -> set[int]:
        if _SILENT not in self.todo.properties:
            return {0}
        return {int(lead) for lead in re.findall(r"\b[0-9]{1,8}\b", self.todo.text(_SILENT))}

    def _rings(self, task: Task) -> list[tuple[Component, Ring]]:
        """Each alarm that a reminder can stand for, with when it rings."""
        found = []
        for alarm in self.todo.inside("VALARM")[:_MOST_ALARMS]:
            ring = self._ring(alarm, timed=task.due_time is not None)
            if ring is not None:
                found.append((alarm, ring))
        if task.due_time and self.span.due and all(ring != 0 for _, ring in found):
            on_time = clock.utc(self.times.aware(self.span.due))  # as Apple writes it
            return [(alarm, 0 if ring == on_time else ring) for alarm, ring in found]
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
        return None if nags_when_overdue else ring

    def _relative(self, trigger: Property, timed: bool) -> Ring | None:
        start, due = self.span.start, self.span.due
        base = due or start if _counts_from_due(trigger) else start or due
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


def _audible(task: Task) -> list[Ring]:
    """A task with no time is in the briefing on its day, and has no alarm for that."""
    if task.due_time:
        return [*task.reminders, *task.remind_at]
    leads = [lead for lead in task.reminders if lead and task.day]
    return [*leads, *task.remind_at]


def _trigger(ring: Ring, task: Task) -> Property:
    if isinstance(ring, datetime):
        return Property(stamp(ring), ";VALUE=DATE-TIME")
    minutes = ring if task.due_time else ring - _ALL_DAY_MINUTES
    return Property(f"-PT{minutes}M" if minutes > 0 else f"PT{-minutes}M", ";RELATED=END")
