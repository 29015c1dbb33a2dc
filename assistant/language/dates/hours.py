"""More than one time of day: the range of "9 to 5", and the list of "8am and 8pm"."""

from itertools import pairwise

from msgspec.structs import replace

from assistant.language.dates.clocks import (
    PART_HOURS,
    Clock,
    at_meal,
    digits_with_half,
    figures,
    with_half,
)
from assistant.language.dates.grammar import DateError, Grammar, Scan, Weight
from assistant.language.dates.phrase import Phrase, merged, repeating
from assistant.language.dates.rules import EVERY
from assistant.language.dates.words import BREAKS, MEANINGS
from assistant.tasks.rule import Frequency, Rule

DAY = 24 * 60  # minutes

THING = Grammar[str]("thing")  # a word that makes the number before it a quantity
FIGURE_TIME = Grammar[Clock]("figure_time")  # "9:30", which is a time whatever follows it
HAND = Grammar[Clock]("hand")  # one time in a range or a list
RANGE = Grammar[Phrase]("range")
BARE_RANGE = Grammar[Phrase]("bare_range")  # only beside a day or a repeat: "9-5"
MORE_TIMES = Grammar[Phrase]("more_times")

_TO = "-|to|until|till|til|through|thru"
_AND = "and|&|+|/|plus"
_NO_THINGS = BREAKS.union(
    _TO.split("|"), "tonight tonite nightly weeknights each except only beginning time".split()
)


@THING.form("{word}")
def _thing(scan: Scan, word: str) -> str | None:
    if word in MEANINGS["unit"]:
        return None if MEANINGS["unit"][word] == "workday" else word
    is_date_word = any(word in table for table in MEANINGS.values())
    if is_date_word or word in _NO_THINGS:
        return None
    return word


FIGURE_TIME.form("{time}")(figures)
HAND.form("{face} {half}", "{face} {half:suffix}", "{face:spoken} {half}")(with_half)
HAND.form("{digits} {half}")(digits_with_half)
HAND.form("{hour:mealtime}")(at_meal)


@HAND.form("!{date} {face} !{thing}", "{face:figure_time}")
def _bare(scan: Scan, face: Clock) -> Clock:
    return face


@HAND.form("{face} in the {part}", "{face} at night", "{face} {half} in the {part}")
def _in_part(scan: Scan, face: Clock, part: str = "night", half: str | None = None) -> Clock:
    return (with_half(scan, face, half) if half else face).in_part(part)


@RANGE.form(f"from {{start:hand}} {_TO} {{end:hand}}", weight=Weight.WEAK)
@RANGE.form("between {start:hand} and|&|-|to {end:hand}", weight=Weight.WEAK)
@RANGE.form(f"{{start:figure_time}} {_TO} {{end:hand}}", weight=Weight.WEAK)
@RANGE.form("{start:hand} - {end:figure_time}", weight=Weight.WEAK)
@BARE_RANGE.form(f"{{start:hand}} {_TO} {{end:hand}}", weight=Weight.WEAK)
def _range(scan: Scan, start: Clock, end: Clock) -> Phrase:
    if end.exact and not start.exact:
        start = _before(start, end)
    return Phrase(clock=start, ends=end)


@RANGE.form(f"{{start:hand}} {_TO} {{end:hand}}", weight=Weight.WEAK)
def _plain_range(scan: Scan, start: Clock, end: Clock) -> Phrase | None:
    """With no "from", something must show that these are times: "move 3 to 4:30" is no range."""
    if start.worded or end.worded:
        return _range(scan, start, end)
    return None


@RANGE.form("from|between|at {text:figures} !{thing}", weight=Weight.WEAK)
@BARE_RANGE.form("{text:figures} !{thing}", weight=Weight.WEAK)
def _dashed(scan: Scan, text: str) -> Phrase | None:
    hours = text.split("-")
    if len(hours) != 2 or not all(hour.isdecimal() and int(hour) <= 24 for hour in hours):
        return None
    start, end = (Clock(int(hour), exact=hour[0] == "0" or int(hour) > 12) for hour in hours)
    return _range(scan, start, end)


@RANGE.form("{hours:bare_range} {repeat}", weight=Weight.WEAK)
def _hours_of_repeat(scan: Scan, hours: Phrase, repeat: Rule) -> Phrase | None:
    """The 9-5 of "9-5 weekdays" is no date, though that of "9-5 every year" is."""
    if is_by_date(repeat):
        return None
    return merged(scan, hours, repeating(repeat))


def is_by_date(repeat: Rule) -> bool:
    return repeat.frequency in (Frequency.MONTHLY, Frequency.YEARLY)


@MORE_TIMES.form(f",? {_AND} then|again? at|@? {{clock:hand}}", weight=Weight.WEAK)
@MORE_TIMES.form(", at|@? {clock:hand}", weight=Weight.WEAK)
def _another(scan: Scan, clock: Clock) -> Phrase:
    return Phrase(more_clocks=(clock,))


@MORE_TIMES.form(f",? {_AND}? at|with|before? {{hour:meal}} !{{thing}}", weight=Weight.TERSE)
@MORE_TIMES.form(f",? {_AND} before {{hour:meal}} !{{thing}}", weight=Weight.WEAK)
def _another_meal(scan: Scan, hour: int) -> Phrase:
    return _another(scan, at_meal(scan, hour))


@MORE_TIMES.form(
    f",? {_AND}? {EVERY}|in|at? the? {{part}}",
    f",? {_AND}? {{part:parts}}",
    f",? {_AND}? {EVERY}|in? the? {{part}} at {{clock:hand}}",
    f",? {_AND}? {{part:parts}} at {{clock:hand}}",
    weight=Weight.WEAK,
)
def _another_part(scan: Scan, part: str, clock: Clock | None = None) -> Phrase:
    return _another(scan, (clock or Clock(PART_HOURS[part], exact=True)).in_part(part))


def start_times(phrase: Phrase) -> list[int]:
    """The times at which a phrase is likely to start, in minutes after midnight."""
    if phrase.clock is None:
        if phrase.part:
            return [(phrase.usual_hour or PART_HOURS[phrase.part]) * 60]
        return []
    likely = phrase.clock.minutes(phrase.part)
    if phrase.ends is None or phrase.part:
        return likely
    # "9 to 5" is a working day, not a night shift.
    for starts in (likely, phrase.clock.both_halves()):
        if by_day := [start for start in starts if 0 < start <= DAY - span(start, phrase.ends)]:
            return by_day
    return likely


def span(start: int, end: Clock) -> int:
    """The minutes from `start` until the clock next shows `end`."""
    return min((minutes - start) % DAY or DAY for minutes in end.both_halves())


def listed_times(phrase: Phrase) -> list[int]:
    """The times of a list. People say them in order, which settles "at 8, 2 and 8"."""
    if phrase.clock is None:
        first = Clock(start_times(phrase)[0] // 60, exact=True, worded=True)
    elif phrase.part:
        first = phrase.clock.in_part(phrase.part)
    else:
        first = phrase.clock
    clocks = [first, *phrase.more_clocks]
    for at in reversed(range(len(clocks) - 1)):
        if clocks[at + 1].exact and not clocks[at].exact:
            clocks[at] = _before(clocks[at], clocks[at + 1])
    for start in (clocks[0].minutes(None)[0], clocks[0].both_halves()[0]):
        times = _ascending(start, clocks[1:])
        if all(earlier < later for earlier, later in pairwise(times)):
            return times
    if not all(clock.exact for clock in clocks):
        raise DateError('say "am" or "pm" for each time')
    return sorted(set(times))


def _ascending(start: int, clocks: list[Clock]) -> list[int]:
    times = [start]
    for clock in clocks:
        readings = clock.both_halves()
        times.append(next((each for each in readings if each > times[-1]), readings[0]))
    return times


def _before(clock: Clock, later: Clock) -> Clock:
    """A time in the half of the day that puts it just before another: the 11 of "11-1pm"."""
    if not later.worded:  # beside 20:30, 8:00 is on the 24-hour clock too
        return replace(clock, exact=True)
    halves = [
        replace(clock, hour=clock.hour % 12 + half, exact=True, worded=True) for half in (0, 12)
    ]
    return min(halves, key=lambda each: span(each.both_halves()[0], later))
