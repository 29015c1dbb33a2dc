"""What a date phrase says, before any of it is worked out."""

from datetime import date, timedelta, tzinfo

from msgspec import Struct
from msgspec.structs import asdict, replace

from assistant.language.dates.clocks import Clock
from assistant.language.dates.days import Days, narrow
from assistant.language.dates.grammar import DateError, Scan
from assistant.language.dates.lengths import Length
from assistant.language.dates.rules import combined
from assistant.tasks.rule import Rule


class Phrase(Struct, frozen=True, gc=False):
    days: Days | None = None
    starts: bool = False  # the day or time is where a repeat begins, not all of it

    clock: Clock | None = None
    part: str | None = None  # of the day
    usual_hour: int | None = None  # of an early or late part, when no time is given
    more_clocks: tuple[Clock, ...] = ()  # "and 8pm"
    ends: Clock | None = None  # "to 4pm"
    minutes: int | None = None  # "for 2 hours"
    zone: tzinfo | None = None
    elapsed: timedelta | None = None  # "in 20 minutes"

    repeat: Rule | None = None  # by the calendar
    hourly: Rule | None = None  # by hours or minutes
    times_a: tuple[int, str] | None = None  # "twice a day"
    after_done: bool = False
    skipped_weekdays: tuple[int, ...] = ()
    months: tuple[int, ...] = ()  # the only ones in which it repeats
    until: date | None = None
    count: int | None = None
    lasting: Length | None = None

    @property
    def repeats(self) -> bool:
        return bool(self.repeat or self.hourly or self.times_a or self.more_clocks)


_UNSAID = asdict(Phrase())


def repeating(rule: Rule) -> Phrase:
    return Phrase(hourly=rule) if rule.step else Phrase(repeat=rule)


def merged(scan: Scan, known: Phrase, more: Phrase) -> Phrase | None:
    """All that two phrases say, or None if the second says a thing anew and so is another phrase.

    Two days narrow each other down and two repeats combine, or else a DateError says why not.
    """
    news = {name: value for name, value in asdict(more).items() if value != _UNSAID[name]}
    for name in news.keys() - {"days", "repeat", "more_clocks"}:
        if getattr(known, name) not in (_UNSAID[name], news[name]):
            return None
    if known.days and more.days:
        news["days"] = narrow(scan, known.days, more.days)
    if known.repeat and more.repeat:
        news["repeat"] = combined(known.repeat, more.repeat) or combined(more.repeat, known.repeat)
        if news["repeat"] is None:
            raise DateError("it names two different repeats")
    news["more_clocks"] = known.more_clocks + more.more_clocks
    return replace(known, **news)
