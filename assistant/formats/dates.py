"""Dates in files. Unlike typed ones, they may be past, and a column has one day and month order."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from assistant import clock
from assistant.formats.reading import Reading
from assistant.language.dates import DateError, When, read_when
from assistant.language.dates.grammar import Look
from assistant.tasks.repeats import ELAPSED
from config import settings

_NUMERIC = re.compile(r"(?<![\d/.:-])(\d\d?)[/-](\d\d?)(?![\d:])")
_HAS_YEAR = re.compile(r"\d{4}|\d\d?[/.-]\w+[/.-]\d\d")
_NO_DAY = re.compile(r"\D+\d{4}")  # "March 2027"
_NOTHING = frozenset({"", "-", "–", "—", "n/a", "na", "none", "null", "no date", "no due date"})
_SERIAL = re.compile(r"[345]\d{4}(\.\d+)?")  # a spreadsheet's date that has lost its format
_SERIAL_ZERO = datetime(1899, 12, 30)
_FAR = timedelta(300)  # "2 Jan", read on 4 January, is overdue and not a year away


@cache
def zone_named(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None


def when_at(moment: datetime, zone: tzinfo | None) -> When:
    """A moment on the user's clock. Local midnight means all day; one with a zone stays fixed."""
    local = moment.astimezone(zone) if moment.tzinfo else moment
    if local.time() == time():
        return When(local.date())
    return When(local.date(), f"{local:%H:%M}", clock.utc(moment) if moment.tzinfo else None)


class Dates:
    """Reads one file's dates. What it guesses and what it can't read go into the preview."""

    def __init__(self, file: Reading, cells: Iterable[str] = ()) -> None:
        self.file = file
        self.day_first = self._order(cells)
        self._known: dict[tuple[str, Look, tzinfo | None], When | None] = {}

    def when(
        self, label: str, text: str | None, *, look: Look = "ahead", zone: tzinfo | None = None
    ) -> When | None:
        """What a cell means. `zone` is the one that a time in it was written in."""
        if text is None or text.lower() in _NOTHING:
            return None
        if (text, look, zone) not in self._known:
            try:
                self._known[text, look, zone] = self._read(text, look, zone)
            except (DateError, OverflowError):
                self._known[text, look, zone] = None
        if (when := self._known[text, look, zone]) is None:
            self.file.give_up(label, text)
        return when

    def day(self, label: str, text: str | None) -> date | None:
        when = self.when(label, text)
        if when and (when.time or when.repeat):
            self.file.keep(label, text)
        return when.day if when else None

    def past(self, label: str, text: str | None) -> datetime | None:
        """When something happened."""
        if (when := self.when(label, text, look="back")) is None:
            return None
        wall_clock = time.fromisoformat(when.time or "00:00")
        return when.instant or clock.utc(
            datetime.combine(when.day, wall_clock, self.file.now.tzinfo)
        )

    def repeating(self, when: When | None, words: str) -> When | None:
        """`when` as an occurrence of the series that words such as "every week" describe."""
        start = datetime.combine(when.day, time(), self.file.now.tzinfo) if when else self.file.now
        try:
            series = read_when(words, start, day_first=self.day_first)
        except DateError:
            series = None
        if not (series and series.repeat):
            self.file.give_up("Repeat", words)
            return when
        return replace(series, day=when.day, time=when.time or series.time) if when else series

    def _read(self, text: str, look: Look, zone: tzinfo | None) -> When:
        if _SERIAL.fullmatch(text):
            moment = _SERIAL_ZERO + timedelta(minutes=round(float(text) * 24 * 60))
            return self.file.guesses.setdefault(text, when_at(moment, None))
        now, guessed = self.file.now, not _HAS_YEAR.search(text)
        when = read_when(text, now, look=look, day_first=self.day_first)
        if guessed and not when.repeat and when.day - now.date() > _FAR:
            look = "back"
            when = read_when(text, now, look=look, day_first=self.day_first)
        if zone and str(zone) != str(now.tzinfo) and when.time and not when.instant:
            when = read_when(text, now.astimezone(zone), look=look, day_first=self.day_first)
            there = datetime.combine(when.day, time.fromisoformat(when.time or "00:00"), zone)
            here = there.astimezone(now.tzinfo)
            when = replace(when, day=here.date(), time=f"{here:%H:%M}", instant=clock.utc(there))
            when = replace(when, zone=str(zone) if when.repeat else None)
        hourly = any(frequency in (when.repeat or "") for frequency in ELAPSED)
        if when.time == "00:00" and not (hourly or when.zone):
            when = replace(when, time=None, instant=None)
        if guessed or _NO_DAY.fullmatch(text):
            self.file.guesses[text] = when
        return when

    def _order(self, cells: Iterable[str]) -> bool:
        """Whether the day comes first: by the dates that can be read only one way."""
        evidence: dict[bool, str] = {}
        unclear = None
        for found in filter(None, map(_NUMERIC.search, cells)):
            a, b = int(found[1]), int(found[2])
            if (a > 12) != (b > 12):
                evidence.setdefault(a > 12, found.string)
            elif a != b:
                unclear = unclear or found.string
        if len(evidence) == 1:
            ((day_first, example),) = evidence.items()
            reason = f'like "{example}" in the same file'
        else:
            day_first = settings().day_first
            reason = "as you write them; TASK_AGENT_DATE_ORDER=dmy or mdy changes that"
        if unclear:
            first = "day" if day_first else "month"
            self.file.remark(f'Dates such as "{unclear}" are read {first} first, {reason}.')
        return day_first
