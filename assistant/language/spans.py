"""Which days and which dose: "next week", "for 3 days from Friday", "tomorrow evening's".

A list's period may be a little generous. These silence reminders, so they are exact or refused.
"""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from msgspec import Struct
from msgspec.structs import replace

from assistant.language.dates import DateError, read_period, read_when
from assistant.language.dates.grammar import Scan, reading
from assistant.language.dates.lengths import LENGTH, Length
from assistant.language.dates.parts import whole_phrase
from assistant.language.dates.words import CARDINALS
from assistant.tasks.occurrences import Occurrence
from assistant.tasks.task import start_of

Hours = tuple[int, int]  # from one minute after a midnight to just before another

NO_END = datetime.max

_DAY = timedelta(1)
_MORNING, _EVENING = (4 * 60, 12 * 60), (17 * 60, 28 * 60)  # a night runs on past midnight
_PARTS = {
    **dict.fromkeys(("morning", "breakfast"), _MORNING),
    **dict.fromkeys(("lunchtime", "lunch", "midday"), (11 * 60, 15 * 60)),
    "afternoon": (12 * 60, 17 * 60),
    **dict.fromkeys(("evening", "night", "nighttime"), _EVENING),
    **dict.fromkeys(("dinner", "dinnertime"), (17 * 60, 21 * 60)),
    "bedtime": (20 * 60, 28 * 60),
}
_CLOCK = r"\d\d?([:.]\d\d)? ?[ap]\.?m\.?|\d\d?:\d\d|noon|midnight|(?<=at )\d\d?|\d\d? o'?clock"
_DOSE = rf"(?:in |at )?(?:the |my )?(?P<dose>(?:{'|'.join(_PARTS)})s?|{_CLOCK})"
_WEEKDAY = r"(on )?(mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_STARTING = r"(?:starting|beginning)(?: from| on)?|as of|from"
_A_RULE = r"\b(every|each)\b|(^|on )(weekends|weekdays|(mon|tues|wednes|thurs|fri|satur|sun)days)$"
_SPELLINGS = (
    (r"['’]s\b", ""),
    (r"\b(today|tomorrow|tonight|last night)s\b", r"\1"),
    (r"\b(this|next) (week|month|weekend|morning|evening|afternoon)s\b", r"\1 \2"),
    (r"^(just|only) | (only|inclusive)$|\b(the )?rest of (?=today|tonight)", ""),
    (r"^(for )?(the rest of the|all|the whole|the) day$", "today"),
    (r"^all day | all day$", ""),
    (r"\b(all( of)?|the whole of) (?=this|next|the)", ""),
    (r"\b(all|the whole) (?=week|month)", "this "),
    (r"\btonight\b", "today night"),
    (r"\blast night\b", "yesterday night"),
    (r"\bthis (?=morning|afternoon|evening|lunchtime)", "today "),
    (r"\b(till|til|up to|up until)\b", "until"),
    (r"\bthis (week|weekend|month) and next$", r"this \1 and next \1"),
    (r"\bthru\b", "through"),
    (r"^(from|between) now\b", r"\1 today"),
    (r"\b([a-z]{3,}) (\d\d?) ?(?:[-–]|to) ?(\d\d?)$", r"\1 \2 to \1 \3"),
    (r"(?<=[a-z])[-–](?=[a-z])| [-–] ", " to "),
)


class Span(Struct, frozen=True):
    """From one moment on the wall clock to just before another."""

    start: datetime
    end: datetime
    doses: tuple[Hours, ...] = ()  # only these hours of each day; "at 9" may be either nine
    count: int | None = None  # only the first so many

    @property
    def is_open_ended(self) -> bool:
        return self.end == NO_END and not self.count

    @property
    def names_only_a_dose(self) -> bool:
        """ "The evening one", of whichever day is next."""
        return self.count == 1 and bool(self.doses)

    def has_time(self, at: str) -> bool:
        """Whether a time such as "21:00" is in its hours, on whichever day."""
        clock = time.fromisoformat(at)
        minute = clock.hour * 60 + clock.minute
        return any((minute - first) % (24 * 60) < last - first for first, last in self.doses)

    def day_of(self, occurrence: Occurrence) -> date | None:
        """The day for which it has the occurrence. One in the small hours is the night before's."""
        wall = occurrence.wall
        if not (self.doses and occurrence.time):
            if self.start <= wall < self.end:
                return occurrence.day
            return None
        for first, last in self.doses:
            since = wall - timedelta(minutes=first)
            if self.start <= since < self.end and since.hour * 60 + since.minute < last - first:
                return since.date()
        return None


def read_spans(text: str, now: datetime, *, back: bool = False) -> list[Span]:
    """The stretches of time that the words name. `back` takes "Monday" for the last one."""
    with reading(text, "days or a time of day") as words:
        if re.match(r"\d{4}-\d\d-\d\dT", words):
            when = read_when(words, now)
            words = f"{when.day} {when.time}"
        words = words.lower().rstrip(".!?,")
        if re.search(_A_RULE, words):
            raise DateError('to leave days out for good, name the rule: "every day except Sunday"')
        if now.hour * 60 < _MORNING[0]:
            words = re.sub(r"\btonight", "last night", words)  # it is not over yet
        for pattern, spelling in _SPELLINGS:
            words = re.sub(pattern, spelling, words)
        return _Reader(now, back).spans(words)


def days(first: date, last: date) -> Span:
    if last == date.max:
        return Span(start_of(first), NO_END)
    return Span(start_of(first), start_of(last + _DAY))


class _Reader(Struct, frozen=True):
    now: datetime
    back: bool

    def spans(self, words: str) -> list[Span]:
        opening = re.fullmatch(rf"{_DOSE},? (?!and |to )(?P<rest>.+)", words)
        if opening and not re.match(_DOSE, opening["rest"]):  # "the evening ones next week"
            return [self._at(opening["dose"], span) for span in self.spans(opening["rest"])]
        words = re.sub(r"^between (.+) and ", r"from \1 to ", words)
        with suppress(DateError):
            return [self._span(words)]
        items = re.split(r",? (?:and|&) |, ", words)
        return [self._span(item) for item in _each_in_full(items)]

    def _span(self, words: str) -> Span:
        today = self.now.date()
        if " and " in words and not self._length(words):
            raise DateError("it names several days")
        if counted := re.fullmatch(r"(?:for )?(?:the )?(?:next )?(\w+)(?: times)?", words):
            count = _count(counted[1])
            if count and re.search("next | times|twice", words):
                return Span(start_of(date.min + _DAY), NO_END, count=count)
        if length := self._length(words):
            return self._lasting(days(today, today), length)
        for form in (
            rf"(?P<length>.+?),? (?:{_STARTING}) (?P<start>.+)",
            rf"(?:(?:{_STARTING}) )?(?P<start>.+?),? (?P<length>for .+)",
        ):
            found = re.fullmatch(form, words)
            if found and (length := self._length(found["length"])):
                start = re.sub(rf"^{self.now:%a}[a-z]*$".lower(), r"next \g<0>", found["start"])
                return self._lasting(self._edge(start), length)  # today would be called "today"
        ranged = rf"(?:(?:(?:{_STARTING}) )?(?P<start>.+?),? )?(?P<to>to|until|through) (?P<end>.+)"
        if found := re.fullmatch(ranged, words):
            return self._range(found["start"] or "today", found["to"], found["end"])
        if found := re.fullmatch(rf"(?:{_STARTING}) (.+?)(?: on| onwards?)?", words):
            return Span(self._edge(found[1]).start, NO_END)
        dose, rest = _dose_and_days(words)
        if dose and not rest:
            return self._at(dose, Span(start_of(today - _DAY), NO_END, count=1))
        return self._at(dose, self._days(rest))

    def _range(self, start: str, to: str, end: str) -> Span:
        """ "Until Monday" is when it starts again, and "to Monday" takes Monday in."""
        first = self._edge(start)
        then = datetime.combine(first.start.date(), self.now.timetz())
        # A weekday or a time alone is the next one after the start.
        is_relative = re.fullmatch(_WEEKDAY, _dose_and_days(end)[1] or "mon")
        last = self._edge(end)
        if is_relative:
            last = replace(self, now=then)._edge(end)
        elif last.end <= first.start:
            raise DateError("it ends before it begins")
        until = last.end
        if to == "until" and not re.match("(the )?end of", end):
            until = last.start
        if is_relative and until <= max(first.start, self.now.replace(tzinfo=None)):
            until += timedelta(7) if _dose_and_days(end)[1] else _DAY
        return Span(first.start, until)

    def _edge(self, words: str) -> Span:
        """Where a range begins or ends: a day, a run of days, or some hours of one day."""
        dose, rest = _dose_and_days(words)
        span = self._days(rest or "today")
        if not dose:
            return span
        first, last = self._hours(dose)[0]
        return Span(span.start + timedelta(minutes=first), span.start + timedelta(minutes=last))

    def _days(self, words: str) -> Span:
        if re.match(r"(in|after) (an?|\d+|\w+ (days|weeks|months))\b", words):
            day = read_when(words, self.now).day
            return days(day, day)
        words = re.sub("^(for|during|over) (?=today|tomorrow)", "", words)
        try:
            first, last = read_period(words, self.now, back=self.back)
        except DateError:
            raise DateError('try "tomorrow evening", "next week" or "Friday to Sunday"') from None
        if first == date.min:
            first = self.now.date()
        return days(first, last)

    def _length(self, words: str) -> Length | None:
        length = re.sub(r"^(for |over |during )?(the )?(next |coming |following )?", "", words)
        if re.match(r"(for|over) the next (day|week|month|fortnight)$", words):
            length = f"1 {length}"
        return LENGTH.read_all(Scan(length, self.now))

    def _lasting(self, first: Span, length: Length) -> Span:
        start = first.start
        if length.seconds:
            start = max(start, self.now.replace(tzinfo=None))
        last = length.shift(start.date())
        return Span(
            first.start, datetime.combine(last, start.time()) + timedelta(seconds=length.seconds)
        )

    def _at(self, dose: str, span: Span) -> Span:
        if not dose:
            return span
        if span.doses:
            raise DateError("it names two times of day")
        return replace(span, doses=self._hours(dose))

    def _hours(self, dose: str) -> tuple[Hours, ...]:
        if part := _PARTS.get(dose.removesuffix("s")):
            return (part,)
        clock = whole_phrase(Scan(f"at {dose}", self.now)).clock
        if clock is None:
            raise DateError(f'"{dose}" is no time of day')
        return tuple((minute, minute + 1) for minute in clock.both_halves())


def _dose_and_days(words: str) -> tuple[str, str]:
    """The time or the part of the day that ends the words, and the rest."""
    found = re.fullmatch(rf"(?:(?P<rest>.+?),? )??(?:for |on )?{_DOSE}", words)
    if found is None:
        return "", words
    dose, rest = found["dose"], found["rest"] or ""
    if dose[0].isdecimal():  # in "tomorrow evening at 9", the part tells which nine
        part, day = _dose_and_days(rest)
        if part in _PARTS and "m" not in dose:
            return f"{dose} in the {part}", day
        if part in _PARTS:
            return dose, day
    return dose, rest


def _each_in_full(items: list[str]) -> list[str]:
    """What is said once goes for all: "Monday and Friday evening", "today at 9am and 9pm"."""
    last_dose, last_days = _dose_and_days(items[-1])
    week = re.search(r" (this|next) week$", last_days)
    is_next = re.fullmatch(rf"next {_WEEKDAY}", _dose_and_days(items[0])[1])
    full, day = [], last_days
    for item in items:
        dose, own = _dose_and_days(item)
        day = own or day
        if re.fullmatch(_WEEKDAY, day) and week:
            day += week[0]
        elif re.fullmatch(_WEEKDAY, day) and is_next:
            day = f"next {day}"
        if not dose and day != "today":  # "today and tomorrow morning" is all of today
            dose = last_dose
        full.append(f"{day} at {dose}".strip() if dose else day)
    return full


def _count(word: str) -> int | None:
    if word.isdecimal():
        return int(word)
    return {"twice": 2, **CARDINALS}.get(word)
