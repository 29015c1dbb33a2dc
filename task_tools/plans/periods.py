"""Days and parts of days, as people name them for a plan: "my week", "Thursday after 3"."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo

from msgspec import Struct
from msgspec.structs import replace

from assistant.language.dates import DateError, read_duration, read_period, read_when
from assistant.planning.hours import Stretch
from assistant.planning.wording import stretch_words, weekday_words
from assistant.tasks.wording import day_words, near_day
from assistant.text import one_line

DAY = 24 * 60
EVENING = 18 * 60
PARTS: dict[str, tuple[int | None, int | None]] = {
    "morning": (None, 12 * 60),
    "lunch": (12 * 60, 13 * 60),
    "afternoon": (12 * 60, EVENING),
    "evening": (EVENING, None),
}
CLOCK = r"(?:\d\d?(?:[:.]\d\d)? ?(?:[ap]m\b)?|noon|midday|midnight)"

_FRIDAY = 4
_DAWN = time(6)
_PART = re.compile(r"\b(?:(?:this|in the|over|at) )?(morning|lunch|afternoon|evening|night)\b")
_EDGE = re.compile(
    rf"\b(?:(?P<opens>after|from)|before|until|till?|up to) (?P<clock>{CLOCK}|lunch)"
    r"(?: on(?:wards?)?$)?(?![\w/:.-])"
)
_BARE_RANGE = re.compile(
    rf"(?:from |(?<![\w/:.-]))({CLOCK}) ?(?:[-–]|to|until) ?({CLOCK})(?![\w/-])"
)
_PLAINLY_A_TIME = re.compile(r"\bat \d|\d ?([ap]m\b|:\d\d|[-–] ?\d|to \d)")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAYS_OF_A_MONTH = re.compile(rf"^(?:({_MONTH}) )?(\d\d?) ?[-–] ?(\d\d?)(?(1)| ({_MONTH}))$")
_FILLER = re.compile(r"^(?:(?:for|on|out|my|the|rest of|all of|all day|all|whole|of) )+| all day$")


class Period(Struct, frozen=True):
    """Some days, or the same part of each. An end that was not said is None."""

    first: date
    last: date
    start: int | None = None  # in minutes on the wall clock
    end: int | None = None
    part: str = ""  # its name, if it has one
    is_moment: bool = False  # only a time was said, which stands for an hour

    @property
    def days(self) -> Iterator[date]:
        return (self.first + timedelta(n) for n in range((self.last - self.first).days + 1))

    @property
    def is_whole(self) -> bool:
        return self.start is None and self.end is None

    @property
    def is_exact(self) -> bool:
        return self.start is not None and self.end is not None and not self.part

    def on(self, day: date, zone: tzinfo | None) -> tuple[datetime, datetime]:
        midnight = datetime.combine(day, time(), zone)
        start, end = self.start or 0, self.end or DAY
        return midnight + timedelta(minutes=start), midnight + timedelta(minutes=end)

    def meets(self, hours: Iterable[Stretch]) -> bool:
        return any(start < (self.end or DAY) and end > (self.start or 0) for start, end in hours)

    def touches(self, start: datetime, end: datetime) -> bool:
        opens, closes = self.on(start.date(), start.tzinfo)
        return self.first <= start.date() <= self.last and start < closes and end > opens


def periods(text: str, now: datetime) -> list[Period]:
    """Each of those in "Monday and Thursday afternoon"."""
    pieces = [text] if "between" in text.lower() else re.split(r",? and |, ", text)
    *others, last = (period(piece, now) for piece in pieces)
    shared = {"start": last.start, "end": last.end, "part": last.part}
    return [*(replace(each, **shared) if each.is_whole else each for each in others), last]


def period(text: str, now: datetime) -> Period:
    """Raises DateError if the words are no such thing. Days that are over are left out."""
    words = one_line(text.lower().strip(" .!?,"))
    words = re.sub(r"['’]s (work|tasks|schedule)$", "", words)
    words = words.replace("tonight", "this evening").replace("first thing", "morning")
    words = _FILLER.sub("", re.sub(r"\bwork(ing)? ?(?=day|week)| ahead$", "", words))
    words = _DAYS_OF_A_MONTH.sub(r"\2 \1\4 to \3 \1\4", words)  # "Jan 7-9" is no time of day
    found = _from_now(words, now) or _with_hours(words, now) or _with_part(words, now)
    if found.last < now.date():
        return found
    return replace(found, first=max(found.first, now.date()))


def period_words(period: Period, today: date) -> str:
    """ "today, Mon 4 Jan", "Thursday morning", "Mon 4 Jan to Sun 10 Jan"."""
    first, last = period.first, period.last
    if first != last:
        days = f"{day_words(first, today)} to {day_words(last, today)}"
    elif period.is_whole:
        names = near_day(first, today, opening=False), day_words(first, today)
        days = ", ".join(dict.fromkeys(names))
    else:
        days = weekday_words(first, today)
    if period.is_whole:
        return days
    if period.part and period.part != "lunch":
        if days == "today":
            return f"this {period.part}"
        return f"{days} {period.part}"
    return f"{days} {stretch_words(*period.on(first, None))}"


def minutes_of(clock: str | time | datetime) -> int:
    at = time.fromisoformat(clock) if isinstance(clock, str) else clock
    return at.hour * 60 + at.minute


def _from_now(words: str, now: datetime) -> Period | None:
    """ "The next two hours"."""
    length = words.removeprefix("next ")
    if length != words and re.search("hour|min", length):
        start = minutes_of(now)
        minutes = 60 if length == "hour" else read_duration(length)
        return Period(now.date(), now.date(), start, min(start + minutes, DAY))
    return None


def _with_hours(words: str, now: datetime) -> Period | None:
    """ "Tomorrow 2-4", "after 3", "Friday at 10". A time alone stands for an hour."""
    with suppress(DateError):
        if not _BARE_RANGE.fullmatch(words) and not read_when(words, now).time:
            return None  # "until 3 March"
    if (edge := _EDGE.search(words)) and not _BARE_RANGE.search(words):
        day = one_line(_EDGE.sub(" ", words))
        if edge["clock"] == "lunch":
            found = _with_part(f"{day} lunch", now)
        else:
            at = f"{day} at {edge['clock']}"
            read = _timed if edge["opens"] else _timed_from
            found = read(at, now)
        if edge["opens"] and found.part:  # "after lunch"
            return Period(found.first, found.last, found.end)
        opens, closes = _ends_of_part(day, found.start or 0)
        if edge["opens"]:
            return Period(found.first, found.last, found.start, closes)
        if edge["clock"] == "midnight":
            return replace(_with_part(day, now), end=DAY, part="")
        return Period(found.first, found.last, opens, found.start)
    undated = _ISO_DATE.sub("", words)
    if _PART.search(words) and not _PLAINLY_A_TIME.search(undated):  # "7 January afternoon"
        return None
    with suppress(DateError):
        return _timed(_BARE_RANGE.sub(r"from \1 to \2", words), now)
    return None


def _ends_of_part(words: str, edge: int) -> tuple[int | None, int | None]:
    """ "The afternoon until 3" still begins at noon."""
    if part := _PART.search(words):
        opens, closes = PARTS.get(part[1], PARTS["evening"])
        if (opens or 0) < edge < (closes or DAY):
            return opens, closes
    return None, None


def _timed(words: str, now: datetime) -> Period:
    """Read as of early morning, since a stretch may have begun, unless that one is over."""
    for moment in (min(now, datetime.combine(now.date(), _DAWN, now.tzinfo)), now):
        found = _timed_from(words, moment)
        if found.on(found.first, now.tzinfo)[1] > now:
            break
    return found


def _timed_from(words: str, moment: datetime) -> Period:
    when = read_when(words.strip(), moment)
    if when.repeat or not when.time:
        raise DateError(f'"{words.strip()}" is not a time of day.')
    start = minutes_of(when.time)
    end = min(start + (when.minutes or 60), DAY)
    return Period(when.day, when.day, start, end, is_moment=not when.minutes)


def _with_part(words: str, now: datetime) -> Period:
    part = _PART.search(words)
    first, last = _days(_FILLER.sub("", f"{one_line(_PART.sub(' ', words))} ").strip(), now)
    if part is None:
        return Period(first, last)
    name = "evening" if part[1] == "night" else part[1]
    return Period(first, last, *PARTS[name], name)


def _days(words: str, now: datetime) -> tuple[date, date]:
    today = now.date()
    if words in ("", "day"):
        return today, today
    if words in ("week", "this week", "coming week"):
        sunday = today + timedelta(6 - today.weekday())
        if (today.weekday(), minutes_of(now)) >= (_FRIDAY, EVENING):
            sunday += timedelta(7)
        return today, sunday
    if words == "month":
        words = "this month"
    first, last = read_period(words, now)
    if last == date.max:  # "from Thursday on"
        last = max(first, today) + timedelta(6)
    return min(first, last), last
