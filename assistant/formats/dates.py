"""Dates in files. Unlike typed ones, they may be past, and a column has one day and month order."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta, tzinfo

from msgspec.structs import replace

from assistant import clock
from assistant.formats import rules
from assistant.formats.task_file import TaskFile, due
from assistant.formats.zones import hours_and_minutes, on_clock, time_of_day
from assistant.language.dates import DateError, When, read_when
from assistant.language.dates.grammar import Look
from assistant.tables import date_order
from assistant.tasks import occurrences
from assistant.tasks.months import add_months
from assistant.tasks.task import SOMEDAY, Task, time_or_midnight
from config import settings

_HAS_YEAR = re.compile(r"\d{4}|\d\d?[/.-]\w+[/.-]\d\d")
_NO_DAY = re.compile(r"\D+\d{4}")  # "March 2027"
_NAMES_A_START = re.compile(r"\b(start(ing|s)?|from|beginning)\b", re.IGNORECASE)
_NOTHING = frozenset({"", "-", "–", "—", "n/a", "na", "none", "null", "no date", "no due date"})
_SERIAL = re.compile(r"[345]\d{4}(\.\d+)?")  # a spreadsheet's date that has lost its format
_SERIAL_ZERO = datetime(1899, 12, 30)
_FAR = timedelta(300)  # "2 Jan", read on 4 January, is overdue and not a year away
_FAR_START = timedelta(120)  # a repeat that would start later than this began last year


def when_at(moment: datetime, zone: tzinfo | None) -> When:
    """A moment on the user's clock. Local midnight means all day; one with a zone stays fixed."""
    local = on_clock(moment, zone)
    wall = time_of_day(local)
    if wall and moment.tzinfo:
        return When(local.date(), wall, clock.utc(moment))
    return When(local.date(), wall)


def instant_of(when: When, zone: tzinfo | None) -> datetime:
    return when.instant or clock.utc(_moment(when, zone))


def on_or_after(series: When, day: date, now: datetime) -> When | None:
    """A series on its first occurrence from `day`, or None if it ends before that."""
    if series.day >= day:
        return series
    task = due(Task(title="", created_at=now), replace(series, after_done=False))
    occurrence = occurrences.first_from(task, day, now)
    if occurrence is None:
        return None
    task = occurrences.standing_on(task, occurrence, now)
    return replace(
        series, day=occurrence.day, time=task.due_time, instant=task.due_at, repeat=task.repeat
    )


class Dates:
    """Reads one file's dates. What it guesses and what it can't read go into the preview."""

    def __init__(self, file: TaskFile, cells: Iterable[str] = ()) -> None:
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
        when = self._known[text, look, zone]
        if when is None:
            self.file.give_up(label, text)
        return when

    def day(self, label: str, text: str | None) -> date | None:
        when = self.when(label, text)
        if when is None:
            return None
        if when.time or when.repeat:
            self.file.keep(label, text)
        return when.day

    def hidden_until(self, text: str | None) -> date | None:
        if text == str(SOMEDAY):  # as our own exports have a paused series
            return SOMEDAY
        return self.day("Hidden until", text)

    def past(self, label: str, text: str | None) -> datetime | None:
        """When something happened."""
        when = self.when(label, text, look="back")
        if when is None:
            return None
        return instant_of(when, self.file.now.tzinfo)

    def repeating(self, when: When | None, words: str, after_done: bool = False) -> When | None:
        """`when` as an occurrence of the series that words such as "every week" describe."""
        start = self.file.now
        if when:
            start = datetime.combine(when.day, time(), start.tzinfo)
        try:
            series = read_when(words, start, day_first=self.day_first)
        except DateError:
            series = None
        if not (series and series.repeat):
            self.file.give_up("Repeat", words)
            return when
        rule = series.repeat
        if when:
            series = replace(series, day=when.day, time=when.time or series.time)
        return self.file.repeating(series, rule, after_done or series.after_done)

    def _read(self, text: str, look: Look, zone: tzinfo | None) -> When:
        if _SERIAL.fullmatch(text):
            moment = _SERIAL_ZERO + timedelta(minutes=round(float(text) * 24 * 60))
            return self.file.guesses.setdefault(text, when_at(moment, None))
        now, guessed = self.file.now, not _HAS_YEAR.search(text)
        when = self._likeliest(text, now, look, guessed)
        is_on_a_wall_clock = when.time and not when.instant
        if is_on_a_wall_clock and zone and str(zone) != str(now.tzinfo):
            when = self._from_zone(self._likeliest(text, now.astimezone(zone), look, guessed), zone)
        if when.repeat:
            when = on_or_after(when, now.date(), now) or when
        keeps_midnight = when.zone or (when.repeat and rules.has_times(when.repeat))
        if when.time == "00:00" and not keeps_midnight:
            when = replace(when, time=None, instant=None)
        if guessed or _NO_DAY.fullmatch(text):
            self.file.guesses[text] = when
        return when

    def _likeliest(self, text: str, now: datetime, look: Look, guessed: bool) -> When:
        """A date without a year was typed a while ago, and may have passed since."""
        when = read_when(text, now, look=look, day_first=self.day_first)
        ahead = when.day - now.date()
        if not guessed:
            return when
        if not when.repeat and ahead > _FAR:
            return read_when(text, now, look="back", day_first=self.day_first)
        if when.repeat and ahead > _FAR_START and _NAMES_A_START.search(text):
            earlier = datetime.combine(add_months(now.date(), -12) + _FAR_START, time(), now.tzinfo)
            return read_when(text, earlier, day_first=self.day_first)
        return when

    def _from_zone(self, when: When, zone: tzinfo) -> When:
        there = _moment(when, zone)
        here = on_clock(there, self.file.now.tzinfo)
        followed = None  # only a series goes on following that zone's clock
        if when.repeat:
            followed = str(zone)
        wall = hours_and_minutes(here)
        return replace(when, day=here.date(), time=wall, instant=clock.utc(there), zone=followed)

    def _order(self, cells: Iterable[str]) -> bool:
        shown = date_order(cells)
        if shown.day_first is None:
            day_first = settings().day_first
            reason = "as you write them; TASK_AGENT_DATE_ORDER=dmy or mdy changes that"
        else:
            day_first = shown.day_first
            reason = f'like "{shown.example}" in the same file'
        if shown.unclear:
            first = "month"
            if day_first:
                first = "day"
            self.file.remark(f'Dates such as "{shown.unclear}" are read {first} first, {reason}.')
        return day_first


def _moment(when: When, zone: tzinfo | None) -> datetime:
    return datetime.combine(when.day, time_or_midnight(when.time), zone)
