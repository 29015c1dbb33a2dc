"""The days ahead as numbers, so that the planner's sums hold across a change of the clocks.

A day is counted from today, which is 0. A moment is in real minutes since 1970.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta

from assistant import clock

Span = tuple[int, int]  # from one moment to another

HORIZON = 3 * 366  # the days that plans look ahead
ROUND_START = 5  # new work starts on a multiple of these minutes
NEVER = 10**12  # later than any moment


def minute_of(moment: datetime) -> int:
    return int(moment.timestamp()) // 60


def length(spans: Iterable[Span]) -> int:
    return sum(end - start for start, end in spans)


class Days:
    def __init__(self, now: datetime) -> None:
        self.zone, self.today, self.now = now.tzinfo, now.date(), minute_of(now)
        self.soon = self.now + -self.now % ROUND_START
        self._midnight = datetime.combine(self.today, time(), self.zone)
        self.midnights = [self.at(day, 0) for day in range(HORIZON + 1)]

    def number(self, day: date) -> int:
        return (day - self.today).days

    def date(self, day: int) -> date:
        return self.today + timedelta(day)

    def at(self, day: int, clock_minutes: int) -> int:
        """The moment at which the wall clock shows that many minutes."""
        return minute_of(self._midnight + timedelta(day, clock_minutes * 60))

    def moment(self, minute: int) -> datetime:
        return clock.at(minute * 60, self.zone)

    def of(self, minute: int) -> int:
        """The day of a moment: -1 before today, and HORIZON past the last one."""
        return bisect_right(self.midnights, minute) - 1

    def start(self, day: int) -> int:
        return self.midnights[max(0, min(day, HORIZON))]

    def end(self, day: int) -> int:
        return self.start(day + 1)

    def split(self, span: Span) -> Iterator[tuple[int, Span]]:
        """Each day of a span with its part of it, less what is before today or out of sight."""
        start, end = span
        for day in range(max(0, self.of(start)), min(self.of(end - 1) + 1, HORIZON)):
            part = max(start, self.midnights[day]), min(end, self.midnights[day + 1])
            if part[0] < part[1]:
                yield day, part
