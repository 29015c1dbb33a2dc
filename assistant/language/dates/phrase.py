"""A phrase is a few parts in any order: a day, a time, a zone, a repeat and its limits."""

from datetime import timedelta
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from assistant.language.dates import relative  # noqa: F401 (adds its forms to DAYS)
from assistant.language.dates.clocks import CLOCK, SHADED_HOURS, ZONE, Clock, figures
from assistant.language.dates.days import DAYS, Days, calendar_day, on_weekday, single
from assistant.language.dates.grammar import DateError, Grammar, Scan, Weight
from assistant.language.dates.lengths import AHEAD, AHEAD_TERSE, Length, amount
from assistant.language.dates.rules import REPEAT, Repeat, every_length, on_weekdays

Facts = dict[str, Any]  # by the names of `when.Phrase`'s fields

_LEADS = frozenset(
    "on at by for due in during from before after until till til @ "
    "around about approximately".split()
)
_JOINS = frozenset({",", "-", "of"})
_MOST_PARTS = 8

# Parts that state several facts, or a fact with no grammar of its own.
MIXED = Grammar[Facts]("mixed")
# Parts that only make sense beside a repeat.
LIMIT = Grammar[Facts]("limit")
DONE = Grammar[bool]("done")


class Part(Struct, gc=False):
    start: int  # in tokens, with the words that lead into it
    end: int
    leads: tuple[str, ...]
    facts: Facts  # the value of a fact that cannot be is a DateError
    weight: Weight


def read_parts(scan: Scan, at: int) -> list[Part]:
    """The parts that follow each other from `at`, for as long as each says something new."""
    parts: list[Part] = []
    known: Facts = {}
    while len(parts) < _MOST_PARTS and (part := _next_part(scan, at, known)):
        # Two days may narrow each other down; any other fact must be new or the same.
        if any(
            known.get(name, fact) != fact for name, fact in part.facts.items() if name != "days"
        ):
            break
        parts.append(part)
        known |= part.facts
        at = part.end
    return parts


def _next_part(scan: Scan, start: int, known: Facts) -> Part | None:
    """The longest part that begins at `start`, or after the words that lead into one."""
    best: Part | None = None
    leads: tuple[str, ...] = ()
    for at in range(start, start + 4):
        word = scan.word(at)
        said = (*leads, word) if word in _LEADS else leads
        for name, grammar in _choices(known):
            match = grammar.read(scan, at)
            if match is None or (name == "clock" and _is_no_time(word, match.end - at, said)):
                continue
            if best is None or (match.end, match.weight) > (best.end, best.weight):
                facts = match.value if isinstance(match.value, dict) else {name: match.value}
                best = Part(start, match.end, said, facts, match.weight)
        if word == "after" or not (word in _LEADS or (known and word in _JOINS)):
            break
        leads = said
    return best


def _is_no_time(word: str, size: int, leads: tuple[str, ...]) -> bool:
    """ "on 15" is not three o'clock, and a lone "2028" is a year before it is 20:28."""
    year = size == 1 and len(word) == 4 and word.isdecimal() and word.startswith("20")
    return year or "in" in leads or "on" in leads


def _choices(known: Facts) -> list[tuple[str, Grammar[Any]]]:
    """The grammars to try. Of two that read the same words, the first wins."""
    choices: list[tuple[str, Grammar[Any]]] = [
        ("repeat", REPEAT),
        ("days", DAYS),
        ("mixed", MIXED),
        ("clock", CLOCK),
    ]
    if "clock" in known or "part" in known:
        choices.append(("zone", ZONE))
    if "repeat" in known:
        choices.insert(0, ("limit", LIMIT))
    return choices


@MIXED.form("in the? {part}", "at night", "during the {part}")
@MIXED.form("the? {part}", weight=Weight.WEAK)
def _part(scan: Scan, part: str = "night") -> Facts:
    return {"part": part}


@MIXED.form(
    "in? the? {shade} -? {part}", "{shade} in the {part}", "{shade} at night", weight=Weight.WEAK
)
def _shaded_part(scan: Scan, shade: str, part: str = "night") -> Facts | None:
    hour = SHADED_HOURS[shade].get(part)
    return {"part": part, "usual_hour": hour} if hour else None


@MIXED.form("later? tonight|tonite", "later? this {part}")
def _later_today(scan: Scan, part: str = "night") -> Facts:
    return {"days": single(scan.today), "part": part}


@MIXED.form("last night")
def _last_night(scan: Scan) -> Facts:
    return {"days": single(scan.today - timedelta(1)), "part": "night"}


@MIXED.form("first|1st thing", "first|1st thing in the morning", weight=Weight.WEAK)
def _first_thing(scan: Scan) -> Facts:
    return {"part": "morning"}


@MIXED.form("{face} in the {part}", "{face} at night")
def _hour_of_part(scan: Scan, face: Clock, part: str = "night") -> Facts | None:
    return {"clock": face, "part": part} if face.hour <= 12 else None


@MIXED.form("the? end of the? {days}")
def _end_of_day(scan: Scan, days: Days) -> Facts | None:
    return {"days": days, "clock": Clock(23, 59, exact=True)} if days.first == days.last else None


@MIXED.form("{weekday}? {month} {day} {time} {year}")
def _ctime(
    scan: Scan, month: int, day: int, time: str, year: int, weekday: int | None = None
) -> Facts:
    days = on_weekday(scan, single(calendar_day(year, month, day)), weekday)
    return {"days": days, "clock": replace(figures(scan, time), exact=True)}


@MIXED.form("the? this|same time", weight=Weight.WEAK)
def _this_time(scan: Scan) -> Facts:
    return {"clock": Clock(scan.now.hour, scan.now.minute, exact=True)}


@MIXED.form("the? this|same time {which} {unit}", weight=Weight.WEAK)
def _this_time_next(scan: Scan, which: int, unit: str) -> Facts | None:
    length = amount(scan, 1, unit)
    if not length or length.seconds or not which:
        return None
    return _this_time(scan) | {"days": single(length.shift(scan.today, which))}


@MIXED.form("right? now", "immediately|asap", "right away", weight=Weight.TERSE)
@MIXED.form(
    "as soon as possible", "at the moment|minute", "this minute|moment", weight=Weight.TERSE
)
def _now(scan: Scan) -> Facts:
    return {"elapsed": timedelta()}


@MIXED.form(*AHEAD)
@MIXED.form("for {length}", weight=Weight.WEAK)
@MIXED.form(*AHEAD_TERSE, weight=Weight.TERSE)
def _elapsed(scan: Scan, length: Length) -> Facts | None:
    if not length.seconds or length.months or length.workdays:
        return None
    return {"elapsed": timedelta(length.days, length.seconds)}


@MIXED.form("{length} ago")
def _ago(scan: Scan, length: Length) -> Facts | None:
    ahead = _elapsed(scan, length)
    return ahead and {"elapsed": -ahead["elapsed"]}


@MIXED.form("every|each|ev {part}", "every|each single {part}")
@MIXED.form("nightly", "{part:parts}", weight=Weight.WEAK)
def _each_day(scan: Scan, part: str = "night") -> Facts:
    return {"repeat": Repeat("DAILY"), "part": part}


@MIXED.form("every other {part}")
def _every_other_day(scan: Scan, part: str) -> Facts:
    return {"repeat": Repeat("DAILY", 2), "part": part}


@MIXED.form("{weekday} {part:parts}", weight=Weight.WEAK)
def _each_week(scan: Scan, weekday: int, part: str) -> Facts:
    return {"repeat": on_weekdays(scan, [weekday]), "part": part}


@MIXED.form("starting|beginning|starts|commencing on|from|in? {days}")
def _starting(scan: Scan, days: Days) -> Facts:
    return {"days": replace(days, due=max(days.first, scan.today)) if days.turn else days}


@MIXED.form("starting|beginning|starts at|from? {facts:mixed}")
def _starting_at(scan: Scan, facts: Facts) -> Facts:
    return facts


@MIXED.form("starting|beginning|starts from? {clock}", "starting|beginning|starts at {clock}")
def _starting_time(scan: Scan, clock: Clock) -> Facts:
    return {"clock": clock}


@MIXED.form("every? {length} after|from {done}")
def _after_done(scan: Scan, length: Length, done: bool) -> Facts | None:
    repeat = every_length(scan, length)
    return {"repeat": repeat, "after_done": True} if repeat else None


@DONE.form(
    "when? i last? finish|complete|do|did|finished|completed it|this?",
    "when? i've|i have? last? done|finished|completed it|this?",
    "when? it's|its|it is|was? last? done|finished|completed",
    "the? last|each? completion|finishing|completing|done it?",
)
def _done(scan: Scan) -> bool:
    return True


@LIMIT.form("after|from {done}")
def _from_completion(scan: Scan, done: bool) -> Facts:
    return {"after_done": True}


@LIMIT.form("until|till|til|through|thru|ending|ends on? {days}")
def _until(scan: Scan, days: Days) -> Facts:
    return {"until": days.last if days.turn else days.due}


@LIMIT.form("for? {number} more? times|occurrences", "x {number}")
def _times(scan: Scan, number: int) -> Facts:
    if not number:
        raise DateError("it must happen at least once")
    return {"count": number}


@LIMIT.form("for the? next? {length}")
def _lasting(scan: Scan, length: Length) -> Facts | None:
    return None if length.seconds else {"lasting": length}
