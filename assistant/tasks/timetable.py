"""The moments that a rule gives after one of its occurrences."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta, tzinfo
from functools import lru_cache
from itertools import count, islice

from assistant import clock
from assistant.tasks.rrule import read_rule
from assistant.tasks.rule import Rule
from assistant.tasks.rule_days import RuleDays

_DAY = timedelta(1)


class Timetable:
    """The moments after `anchor`, on its clock, within the rule's count and end.

    Moments are compared as timestamps, since datetimes of one zone compare by the wall clock.
    """

    def __init__(self, rule: Rule, anchor: datetime) -> None:
        self.rule = rule.pinned(anchor.date())
        self.anchor = anchor
        self._zone = anchor.tzinfo
        self._start = anchor.timestamp()
        self._end = float("inf")
        if end := rule.end(self._zone):
            self._end = end.timestamp()
        self._step = 0.0  # seconds, for a rule that runs on elapsed time
        if rule.step:
            self._step = rule.step.total_seconds()
        self._times = rule.times or (anchor.time(),)
        self._days = RuleDays(self.rule, anchor.date())

    def after(self, moment: datetime, last: date = date.max) -> Iterator[datetime]:
        """Those later than `moment`. A search for them need not go past the day `last`."""
        floor = max(moment.timestamp(), self._start)
        if self._step:
            later = self._stepping(floor)
        else:
            later = self._by_days(floor, last)
        if self.rule.count:
            later = islice(later, self.rule.count - 1 - self.count_until(moment))
        for each in later:
            if each.timestamp() > self._end:
                return
            yield each

    def count_until(self, moment: datetime) -> int:
        """How many there are up to and at `moment`."""
        ceiling = min(moment.timestamp(), self._end)
        if ceiling <= self._start:
            return 0
        if self._step:
            total = int((ceiling - self._start) // self._step)
        else:
            first, last = self.anchor.date(), self._day_of(ceiling)
            total = self._days.count(first + _DAY, last - _DAY) * len(self._times)
            for edge in {first, last}:
                if edge in self._days:
                    total += len(self._within(edge, ceiling))
        if self.rule.count:
            return min(total, self.rule.count - 1)
        return total

    def latest(self, moment: datetime) -> datetime | None:
        """The last one up to and at `moment`."""
        if self._step or self.rule.count:
            passed = self.count_until(moment)
            if not passed:
                return None
            if self._step:
                return self._steps_later(passed)
            if passed + 1 == self.rule.count:  # it has run out
                return next(islice(self.after(self.anchor), passed - 1, None))
        ceiling = min(moment.timestamp(), self._end)
        for day in self._days.backwards(self.anchor.date(), self._day_of(ceiling)):
            if moments := self._within(day, ceiling):
                return moments[-1]
        return None

    def _stepping(self, floor: float) -> Iterator[datetime]:
        passed = int((floor - self._start) // self._step)
        return map(self._steps_later, count(passed + 1))

    def _steps_later(self, steps: int) -> datetime:
        return clock.at(self._start + steps * self._step, self._zone)

    def _by_days(self, floor: float, last: date) -> Iterator[datetime]:
        for day in self._days.between(self._day_of(floor), last):
            for each in self._moments(day):
                if each.timestamp() > floor:
                    yield each

    def _within(self, day: date, ceiling: float) -> list[datetime]:
        return [each for each in self._moments(day) if self._start < each.timestamp() <= ceiling]

    def _moments(self, day: date) -> list[datetime]:
        moments = [datetime.combine(day, each, self._zone) for each in self._times]
        if len(moments) > 1:  # a time that the clock skips comes an hour late
            moments.sort(key=datetime.timestamp)
        return moments

    def _day_of(self, stamp: float) -> date:
        return clock.at(stamp, self._zone).date()


def timetable(rule: str, anchor: datetime) -> Timetable:
    """The timetable of an RRULE. It is kept, because each list by date asks for every series'."""
    return _timetable(rule, anchor, anchor.tzinfo, anchor.fold)


@lru_cache(maxsize=2048)
def _timetable(rule: str, anchor: datetime, zone: tzinfo | None, fold: int) -> Timetable:
    """The zone and fold are in the key because equal datetimes can differ in them."""
    return Timetable(read_rule(rule, anchor.time()), anchor)
