"""The free time of the days ahead, and where in it a piece of work would go.

The minutes of a day are the bits of one integer, counted from its midnight.
"""

import copy
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from assistant.planning.days import HORIZON, Days, Span, minute_of
from assistant.planning.hours import DAY_MINUTES, Day, usual_day
from assistant.planning.situation import Situation

LONGEST_WHOLE = 60  # longer work may be split
SHORTEST_PIECE = 30
RESERVE_SHARE = 5  # one part in this many of a day's time stays free
TIDY = 15  # a piece that the reserve cuts short ends on a multiple of this


class Need(NamedTuple):
    """The kind of time that a task can use."""

    lane: str  # whose hours it follows
    shortest: int  # its shortest piece
    off_day: int | None  # a day outside those hours that it may use, since it is dated for it


def shortest_piece(minutes: int) -> int:
    return minutes if minutes <= LONGEST_WHOLE else SHORTEST_PIECE


def piece_size(left: int, room: int, shortest: int) -> int:
    """How much of `left` to do in `room`, so that neither this piece nor the rest is too short."""
    if left <= room:
        return left
    size = min(room, left - shortest)
    return size if size >= shortest else 0


class Board:
    def __init__(self, days: Days, situation: Situation) -> None:
        self.days, self._hours = days, situation.hours
        self._working = {lane: self._working_days(lane) for lane in self._hours.weeks}
        for extra in situation.overtime:
            span = max(minute_of(extra.start), days.now), minute_of(extra.end)
            for day, part in days.split(span):
                for working in self._working.values():
                    working[day] |= self._bits(day, part)
        self._taken = [0] * HORIZON
        # The days still worth a look, for each lane and length of piece, with the reserve or not.
        self._hopeful: dict[tuple[str, int, bool], bytearray] = {}
        self.take((minute_of(span.start), minute_of(span.end)) for span in situation.busy)
        self._busy = self._taken.copy()

    def copy(self) -> "Board":
        twin = copy.copy(self)
        twin._taken, twin._hopeful = self._taken.copy(), {}
        return twin

    def take(self, spans: Iterable[Span]) -> None:
        for span in spans:
            for day, part in self.days.split(span):
                self._taken[day] |= self._bits(day, part)

    def release(self, spans: Iterable[Span]) -> None:
        """Give back pieces that `find` gave."""
        for span in spans:
            day = self.days.of(span[0])
            self._taken[day] &= ~self._bits(day, span)
            for hopeful in self._hopeful.values():
                hopeful[day] = True

    def hours(self, lane: str, day: int, *, dated: bool = False) -> int:
        """What is left of a day's hours. Work dated for a day off also gets a usual day's."""
        hours = self._working[lane][day]
        if dated and self.is_day_off(lane, day):
            hours |= self._clock_bits(day, usual_day(self._hours.weeks[lane]))
        return hours

    def is_day_off(self, lane: str, day: int) -> bool:
        """In the usual week, so that overtime adds to what such a day has and takes nothing."""
        return not self._stretches(lane, day)

    def has_hours_left(self, lane: str, day: int) -> bool:
        return any(self.days.at(day, end) > self.days.now for _, end in self._stretches(lane, day))

    def has_begun(self, lane: str, moment: int) -> bool:
        """Whether the usual hours of a moment's day begin before it."""
        day = self.days.of(moment)
        return any(self.days.at(day, start) < moment for start, _ in self._stretches(lane, day))

    def available(self, day: int, hours: int) -> int:
        """The minutes of `hours` that events leave."""
        return (hours & ~self._busy[day]).bit_count()

    def free(self, day: int, hours: int) -> int:
        """The minutes of `hours` that events and tasks leave."""
        return (hours & ~self._taken[day]).bit_count()

    def spare(self, need: Need, day: int) -> int:
        """The minutes that can be planned before the reserve is touched; below 0 once it is."""
        hours = self.hours(need.lane, day, dated=day == need.off_day)
        return self.free(day, hours) + self.available(day, hours) // -RESERVE_SHARE

    def room_at(self, need: Need, moment: int) -> int:
        """The free minutes of the hours that follow a moment without a break."""
        day = self.days.of(moment)
        if not 0 <= day < HORIZON:
            return 0
        offset = moment - self.days.midnights[day]
        gaps = _runs(self._open(need, day))
        return next((end - offset for start, end in gaps if start <= offset < end), 0)

    def clear_from(self, moment: int, minutes: int) -> Span:
        """The first stretch that long which nothing takes, within the hours or not."""
        for day, (start, end) in self.days.split((moment, self.days.end(HORIZON))):
            midnight = self.days.midnights[day]
            for opens, closes in _runs(self._bits(day, (start, end)) & ~self._taken[day]):
                if closes - opens >= minutes:
                    return midnight + opens, midnight + closes
        return moment, moment

    def gaps(self, lanes: Iterable[str], day: int, *, dated: bool = False) -> list[Span]:
        """What is free on a day, in the hours of any of these lanes."""
        hours, midnight = 0, self.days.midnights[day]
        for lane in lanes:
            hours |= self.hours(lane, day, dated=dated)
        runs = _runs(hours & ~self._taken[day])
        return [(midnight + start, midnight + end) for start, end in runs]

    def is_free(self, need: Need, span: Span) -> bool:
        """Whether what is still to come of a span is free, and within the hours."""
        start = max(span[0], self.days.now)
        return self.room_at(need, start) >= span[1] - start > 0

    def find(
        self, need: Need, minutes: int, window: Span, *, spend: bool, backward: bool = False
    ) -> list[Span]:
        """Pieces for as much of `minutes` as the window holds, from its first day or its last.

        With `spend`, they may use up the reserve. Nothing is taken.
        """
        pieces: list[Span] = []
        for day in self._hopeful_days(need, window, spend, backward):
            room = DAY_MINUTES * 2 if spend else self.spare(need, day)
            gaps = _runs(self._open(need, day))
            if room < need.shortest or all(end - start < need.shortest for start, end in gaps):
                self._hopeful[need.lane, need.shortest, spend][day] = False
                continue
            if room < minutes:
                room -= room % TIDY
            for start, end in self._usable(day, gaps, window, 0 if spend else minutes):
                if size := piece_size(minutes, min(end - start, room), need.shortest):
                    pieces.append((start, start + size))
                    minutes, room = minutes - size, room - size
                if not minutes:
                    return pieces
        return pieces

    def _usable(self, day: int, gaps: Iterable[Span], window: Span, whole: int) -> list[Span]:
        """The gaps within a window, as moments, or only the first that holds `whole` unbroken."""
        midnight = self.days.midnights[day]
        usable = []
        for start, end in gaps:
            start, end = max(midnight + start, window[0]), min(midnight + end, window[1])
            if 0 < whole <= end - start:
                return [(start, end)]
            if start < end:
                usable.append((start, end))
        return usable

    def _hopeful_days(self, need: Need, window: Span, spend: bool, backward: bool) -> Iterator[int]:
        key = need.lane, need.shortest, spend
        if key not in self._hopeful:
            self._hopeful[key] = bytearray([True]) * HORIZON
        hopeful = self._hopeful[key]
        if need.off_day is not None:
            hopeful[need.off_day] = True
        first, after = max(0, self.days.of(window[0])), self.days.of(window[1] - 1) + 1
        if backward:
            while (after := hopeful.rfind(True, first, after)) >= 0:
                yield after
        else:
            while (first := hopeful.find(True, first, after)) >= 0:
                yield first
                first += 1

    def _stretches(self, lane: str, day: int) -> Day:
        return self._hours.weeks[lane][(self.days.today.weekday() + day) % 7]

    def _open(self, need: Need, day: int) -> int:
        return self.hours(need.lane, day, dated=day == need.off_day) & ~self._taken[day]

    def _working_days(self, lane: str) -> list[int]:
        week, midnights = self._hours.weeks[lane], self.days.midnights
        plain = [sum(_run(start, end) for start, end in day) for day in week]
        working = []
        for day in range(HORIZON):
            weekday = (self.days.today.weekday() + day) % 7
            if day and midnights[day + 1] - midnights[day] == DAY_MINUTES:
                working.append(plain[weekday])
            else:
                working.append(self._clock_bits(day, week[weekday]))
        return working

    def _clock_bits(self, day: int, stretches: Day) -> int:
        """For a day that has begun, or on which the clocks change."""
        bits = 0
        for start, end in stretches:
            span = max(self.days.at(day, start), self.days.now), self.days.at(day, end)
            if span[0] < span[1]:
                bits |= self._bits(day, span)
        return bits

    def _bits(self, day: int, span: Span) -> int:
        midnight = self.days.midnights[day]
        return _run(span[0] - midnight, span[1] - midnight)


def _run(start: int, end: int) -> int:
    return (1 << end) - (1 << start)


@lru_cache(maxsize=4096)
def _runs(bits: int) -> tuple[Span, ...]:
    """Each run of set bits, from its first to the one after its last."""
    edges = []
    changes = bits ^ (bits << 1)
    while changes:
        edges.append(changes.bit_length() - 1)
        changes ^= 1 << edges[-1]
    edges.reverse()
    return tuple(zip(edges[::2], edges[1::2], strict=True))
