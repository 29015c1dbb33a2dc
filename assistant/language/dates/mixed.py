"""Parts of a phrase that state several facts, or a fact with no grammar of its own."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from assistant.language.dates.clocks import PART_HOURS, SHADED_HOURS, Clock, figures
from assistant.language.dates.days import Days, calendar_day, on_weekday, single
from assistant.language.dates.grammar import Grammar, Scan, Weight
from assistant.language.dates.lengths import AHEAD, AHEAD_TERSE, Length, amount
from assistant.language.dates.phrase import Phrase, repeating
from assistant.language.dates.rules import DAILY, EVERY, every_length, rate_of, weekly_on
from assistant.tasks.rule import Frequency, Rule

MIXED = Grammar[Phrase]("mixed")
DONE = Grammar[bool]("done")

_STARTING = "starting|beginning|starts|commencing"
_PER = "a|an|per|every|each|/"


@MIXED.form("in the? {part}", "at night", "during the {part}")
@MIXED.form("the? {part}", weight=Weight.WEAK)
def _part(scan: Scan, part: str = "night") -> Phrase:
    return Phrase(part=part)


@MIXED.form("in? the? {shade} -? {part}", "{shade} in the {part}", weight=Weight.WEAK)
@MIXED.form("{shade} at night", weight=Weight.WEAK)
@MIXED.form("{shade} on? {days} {part}", weight=Weight.TERSE)
def _shaded_part(
    scan: Scan, shade: str, part: str = "night", days: Days | None = None
) -> Phrase | None:
    hour = SHADED_HOURS[shade].get(part)
    if hour:
        return Phrase(days=days, part=part, usual_hour=hour)
    return None


@MIXED.form("later? tonight|tonite", "later? this {part}")
def _later_today(scan: Scan, part: str = "night") -> Phrase:
    return Phrase(days=single(scan.today), part=part)


@MIXED.form("{shade} tonight|tonite", "{shade} this {part}", weight=Weight.TERSE)
def _shaded_today(scan: Scan, shade: str, part: str = "night") -> Phrase | None:
    return _shaded_part(scan, shade, part, single(scan.today))


@MIXED.form("last night")
def _last_night(scan: Scan) -> Phrase:
    return Phrase(days=single(scan.today - timedelta(1)), part="night")


@MIXED.form("the? {part} {side} {days}")
def _part_beside(scan: Scan, part: str, side: int, days: Days) -> Phrase:
    """As in "the night before Thanksgiving"."""
    edge = days.last if side > 0 else days.first
    return Phrase(days=single(edge + timedelta(side)), part=part)


@MIXED.form("{days} {half}", "{days} in the {half}", weight=Weight.WEAK)
def _half_of_day(scan: Scan, days: Days, half: str) -> Phrase:
    return Phrase(days=days, part="morning" if half == "am" else "afternoon")


@MIXED.form("first|1st thing", "first|1st thing in the morning", weight=Weight.WEAK)
def _first_thing(scan: Scan) -> Phrase:
    return Phrase(part="morning")


@MIXED.form("{face} in the {part}", "{face} at night")
def _hour_of_part(scan: Scan, face: Clock, part: str = "night") -> Phrase | None:
    return Phrase(clock=face, part=part) if face.hour <= 12 else None


@MIXED.form("the? end of the? {days}")
def _end_of_day(scan: Scan, days: Days) -> Phrase | None:
    if days.first == days.last:
        return Phrase(days=days, clock=Clock(23, 59, exact=True))
    return None


@MIXED.form("{weekday}? {month} {day} {time} {year}")
def _ctime(
    scan: Scan, month: int, day: int, time: str, year: int, weekday: int | None = None
) -> Phrase:
    days = on_weekday(scan, single(calendar_day(year, month, day)), weekday)
    return Phrase(days=days, clock=replace(figures(scan, time), exact=True))


@MIXED.form("{stamp}")
def _timestamp(scan: Scan, stamp: str) -> Phrase:
    moment = datetime.fromisoformat(stamp)
    clock = Clock(moment.hour, moment.minute, exact=True)
    return Phrase(days=single(moment.date()), clock=clock, zone=moment.tzinfo)


@MIXED.form("the? this|same time", weight=Weight.WEAK)
def _this_time(scan: Scan) -> Phrase:
    return Phrase(clock=Clock(scan.now.hour, scan.now.minute, exact=True))


@MIXED.form("the? this|same time {which} {unit}", weight=Weight.WEAK)
def _this_time_next(scan: Scan, which: int, unit: str) -> Phrase | None:
    length = amount(scan, 1, unit)
    if not length or length.seconds or not which:
        return None
    return replace(_this_time(scan), days=single(length.shift(scan.today, which)))


@MIXED.form("right? now", "immediately|asap", "right away", weight=Weight.TERSE)
@MIXED.form("as soon as possible", "this minute|moment", weight=Weight.TERSE)
@MIXED.form("at the moment|minute", weight=Weight.TERSE)
def _now(scan: Scan) -> Phrase:
    return Phrase(elapsed=timedelta())


@MIXED.form(*AHEAD)
@MIXED.form("for {length}", weight=Weight.WEAK)
@MIXED.form(*AHEAD_TERSE, weight=Weight.TERSE)
def _elapsed(scan: Scan, length: Length, sign: int = 1) -> Phrase | None:
    if not length.seconds or length.months or length.workdays:
        return None
    return Phrase(elapsed=sign * timedelta(length.days, length.seconds))


@MIXED.form("{length} ago")
def _ago(scan: Scan, length: Length) -> Phrase | None:
    return _elapsed(scan, length, -1)


@MIXED.form(f"{EVERY} single? {{part}}")
@MIXED.form("nightly", "{part:parts}", weight=Weight.WEAK)
def _each_day(scan: Scan, part: str = "night") -> Phrase:
    return Phrase(repeat=DAILY, part=part)


@MIXED.form(f"{EVERY} other {{part}}", f"{EVERY} {{number}} {{part:parts}}")
@MIXED.form(f"{EVERY} {{number:nth}} {{part}}")
def _every_other_day(scan: Scan, part: str, number: int = 2) -> Phrase:
    return Phrase(repeat=rate_of(scan, "day", number), part=part)


@MIXED.form("{weekdays} {part:parts}", weight=Weight.WEAK)
def _each_week(scan: Scan, weekdays: tuple[int, ...], part: str) -> Phrase:
    return Phrase(repeat=weekly_on(weekdays), part=part)


@MIXED.form(f"{EVERY} weeknight", f"{EVERY} week night")
@MIXED.form("weeknights", weight=Weight.WEAK)
def _weeknights(scan: Scan) -> Phrase:
    return _each_week(scan, (0, 1, 2, 3, 4), "night")


@MIXED.form(f"{EVERY} school|work night", "on school|work nights")
def _school_nights(scan: Scan) -> Phrase:
    return _each_week(scan, (6, 0, 1, 2, 3), "night")


@MIXED.form(f"{EVERY} school day|morning", "on school days")
def _school_days(scan: Scan) -> Phrase:
    return Phrase(repeat=weekly_on(range(5)))


@MIXED.form("mon|monday -|through|thru fri|friday ,? at|@? {clock}")
@MIXED.form("{days:day_set} ,? at|@? {clock}")
def _working_week(scan: Scan, clock: Clock, days: tuple[int, ...] = (0, 1, 2, 3, 4)) -> Phrase:
    """With a time, these are a routine and not a stretch of days."""
    return Phrase(repeat=weekly_on(days), clock=clock)


@MIXED.form(f"{EVERY}? morning ,? noon|midday ,? and|&? {{part}}")
def _morning_noon_and_night(scan: Scan, part: str) -> Phrase:
    later = (Clock(12, exact=True), Clock(PART_HOURS[part], exact=True))
    return Phrase(repeat=DAILY, part="morning", more_clocks=later)


@MIXED.form(f"{{number:multiple}} {_PER} {{unit}}", f"{{number}} times|time|x {_PER} {{unit}}")
def _times_a(scan: Scan, number: int, unit: str) -> Phrase | None:
    if number == 0 or unit in ("second", "minute"):
        return None
    if number == 1:
        rule = rate_of(scan, unit)
        return repeating(rule) if rule else None
    if unit == "hour" and 60 % number == 0:
        return repeating(Rule(Frequency.MINUTELY, 60 // number))
    return Phrase(times_a=(number, unit))


@MIXED.form("{number:multiple} -? {often}", "{number} times|x {often}")
def _times_often(scan: Scan, number: int, often: tuple[str, int]) -> Phrase | None:
    unit, interval = often
    return _times_a(scan, number, unit) if interval == 1 else None


@MIXED.form(f"{_STARTING} on|from|in? {{days}}")
def _starting(scan: Scan, days: Days) -> Phrase:
    if days.whole:
        days = replace(days, due=max(days.first, scan.today))
    return Phrase(days=days, starts=True)


@MIXED.form(f"{_STARTING} at|from? {{phrase:mixed}}")
def _starting_at(scan: Scan, phrase: Phrase) -> Phrase:
    return replace(phrase, starts=True)


@MIXED.form(f"{_STARTING} from? {{clock}}", f"{_STARTING} at {{clock}}")
def _starting_time(scan: Scan, clock: Clock) -> Phrase:
    return Phrase(clock=clock, starts=True)


@MIXED.form("from|between {first:days} to|and|-|until|till|through {last:days} ,? {repeat}")
def _repeat_between(scan: Scan, first: Days, last: Days, repeat: Rule) -> Phrase | None:
    if first.weekday is not None and last.weekday is not None:
        return None
    return replace(repeating(repeat), days=first, starts=True, until=last.last)


@MIXED.form("for? the? next {number} {weekday:plural}")
def _next_weekdays(scan: Scan, number: int, weekday: int) -> Phrase | None:
    if not number:
        return None
    return Phrase(repeat=weekly_on([weekday]), count=number)


@MIXED.form("repeat|repeats|repeating? every? {length} after|from {done}")
def _after_done(scan: Scan, length: Length, done: bool) -> Phrase | None:
    rule = every_length(scan, length)
    return replace(repeating(rule), after_done=True) if rule else None


@DONE.form(
    "when? i last? finish|complete|do|did|finished|completed it|this?",
    "when? i've|i have? last? done|finished|completed it|this?",
    "when? it's|its|it is|was? last? done|finished|completed",
    "the? last|each? completion|finishing|completing|done date|it?",
    "the? last|previous time|one|dose",
    "the last time i did it|this",
    "each|every dose|time",
    "being done|finished|completed",
)
def _done(scan: Scan) -> bool:
    return True
