"""Which reminders are owed, worked out by brute force and with none of the product's code.

Times without a zone are on the wall clock, and follow the user on travel.
"""

from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta

DAY, HOUR = timedelta(1), timedelta(hours=1)


@dataclass(frozen=True)
class Job:
    """A one-off has only `apart`. A series also has every slot that is later than `settled`."""

    weekdays: tuple = ()
    hours: tuple = ()
    settled: datetime = datetime.min
    apart: tuple = ()  # occurrences that are not on a slot
    instants: tuple = ()  # reminders that stay where they are on travel
    is_open: bool = True

    def occurrences(self, first, last):
        """Those later than `first`, up to and at `last`."""
        first_slot = max(first, self.settled)
        days = (first_slot.date() + n * DAY for n in range((last - first_slot).days + 2))
        slots = [
            datetime.combine(day, time(hour))
            for day in (days if self.hours else ())
            if day.weekday() in self.weekdays
            for hour in self.hours
        ]
        slots = [slot for slot in slots if slot > self.settled]
        return sorted(each for each in {*slots, *self.apart} if first < each <= last)

    def rings(self, start, end):
        if not self.is_open:
            return []
        fixed = [
            at for at in self.instants if start.timestamp() < at.timestamp() <= end.timestamp()
        ]
        return self.occurrences(wall(start), wall(end)) + fixed

    def has(self, ring):
        if ring.tzinfo:
            return self.is_open and ring in self.instants
        return self.is_open and bool(self.occurrences(ring - HOUR, ring)[-1:] == [ring])

    def shown(self, now):
        """The occurrence that a list shows."""
        started = self.occurrences(datetime.min, now)[-1:]
        coming = self.occurrences(now, max(now, self.settled) + 8 * DAY)[0]
        if coming.date() == now.date():
            nothing_yet_today = not started or started[0].date() < now.date()
            if nothing_yet_today or coming - now <= min(HOUR, (coming - started[0]) / 4):
                return coming
        return (started or list(self.apart) or [coming])[0]

    def ticked(self, now):
        """The same, except that in the small hours it is still last night's."""
        shown = self.shown(now)
        for last in self.occurrences(now - 6 * HOUR, now)[-1:]:
            if last.date() < shown.date() == now.date() and now - last < shown - now:
                return last
        return shown

    def past(self, occurrence, now):
        """The series once an occurrence, and with it all before, is dealt with."""
        if occurrence in self.apart and occurrence.date() > now.date():
            return replace(self, apart=(), settled=max(self.settled, now))
        apart = tuple(each for each in self.apart if each > occurrence)
        return replace(self, apart=apart, settled=max(self.settled, occurrence))


class Owed:
    """A task must be named if its latest reminder is unsent, and may be if an earlier one is."""

    def __init__(self, now):
        self.jobs, self.now = {}, now
        self._must, self._may = {}, {}
        self._furthest = wall(now)

    def pass_time(self, now):
        """`now` may be in another zone."""
        for name, job in self.jobs.items():
            for ring in sorted(job.rings(self.now, now), key=lambda ring: instant(ring, now)):
                self._may.setdefault(name, set()).add(ring)
                if ring.tzinfo or ring > self._furthest:
                    self._must[name] = ring
        self.now, self._furthest = now, max(self._furthest, wall(now))

    def become(self, jobs):
        self.jobs = jobs
        self._must = {name: ring for name, ring in self._must.items() if self._stands(name, ring)}

    def settle(self, named):
        """Gives the tasks that were wrongly left out of a delivery, and those wrongly in it."""
        allowed = {n for n, rings in self._may.items() if any(self._stands(n, r) for r in rings)}
        # After flying west, one that was not sent is still to come.
        later = {n: r for n, r in self._must.items() if instant(r, self.now) > self.now.timestamp()}
        lost, stray = self._must.keys() - later.keys() - named, named - allowed
        self._must = {name: ring for name, ring in later.items() if name not in named}
        self._may = {name: rings for name, rings in self._may.items() if name not in named}
        return lost, stray

    def doubt(self):
        """All that was waiting has gone out under a wrong clock. The last day's may come again."""
        self._must = {}
        for name, job in self.jobs.items():
            self._may.setdefault(name, set()).update(job.rings(self.now - 2 * DAY, self.now))

    def _stands(self, name, ring):
        return name in self.jobs and self.jobs[name].has(ring)


def wall(moment):
    return moment.replace(tzinfo=None)


def instant(ring, now):
    return (ring if ring.tzinfo else ring.replace(tzinfo=now.tzinfo)).timestamp()
