"""A phrase is a few parts in any order: a day, a time, a zone, a repeat and its limits."""

from datetime import tzinfo
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from assistant.language.dates import relative  # noqa: F401 (adds its forms to DAYS)
from assistant.language.dates.clocks import CLOCK, ZONE, Clock
from assistant.language.dates.days import DAYS, Days
from assistant.language.dates.grammar import DateError, Grammar, Match, Scan, Weight, is_date_word
from assistant.language.dates.hours import BARE_RANGE, HAND, MORE_TIMES, RANGE, is_by_date
from assistant.language.dates.lengths import Length
from assistant.language.dates.limits import HOURLY_LIMIT, LIMIT
from assistant.language.dates.mixed import MIXED
from assistant.language.dates.phrase import Phrase, merged, repeating
from assistant.language.dates.rules import REPEAT
from assistant.tasks.rule import Rule
from assistant.text import clip

Fact = Phrase | Days | Clock | Rule | tzinfo

EXTENT = Grammar[Phrase]("extent")  # how long it takes, after its day or time

_LEADS = frozenset(
    "on at by for due in during from before after until till til @ "
    "around about approximately".split()
)
_ARTICLES = frozenset({"the", "a", "an"})
_JOINS = frozenset({",", "-", "of"})
_MOST_LEADS = 3
_MOST_LEADS = 6  # words such as "on" and "the" before a date
_MOST_PARTS = 30
_NOTHING = Phrase()
# The grammars that can begin a phrase. Of two that read the same words, the first wins.
_OPENING: tuple[Grammar[Fact], ...] = (REPEAT, DAYS, RANGE, MIXED, CLOCK)


class Part(Struct, gc=False):
    start: int  # in tokens, with the words that lead into it
    end: int
    leads: tuple[str, ...]
    grammar: Grammar[Fact]
    weight: Weight
    says: Phrase
    error: DateError | None  # for a part that has the shape of a date, but cannot be one
    total: Phrase = _NOTHING  # what it says together with the parts before it

    @property
    def names_day(self) -> bool:
        return self.grammar is DAYS or self.says.days is not None

    @property
    def names_time(self) -> bool:
        return self.grammar is CLOCK or self.says.clock is not None

    @property
    def repeats(self) -> bool:
        return self.grammar is REPEAT or self.says.repeats


@EXTENT.form("!~ {estimate}", "( {estimate} )", weight=Weight.WEAK)
def _extent(scan: Scan, estimate: Length) -> Phrase | None:
    if estimate != Length(seconds=estimate.seconds):
        return None
    return Phrase(minutes=estimate.minutes)


def whole_phrase(scan: Scan) -> Phrase:
    """What a text says if all of it is one phrase."""
    if scan.tokens and can_open(scan, 0):
        parts = read_parts(scan, 0)
    else:
        parts = []
    if _may_open_with_limit(scan, parts):
        others = read_parts(scan, 0, limits=True)
        if others and others[-1].total.repeats and scan.ends_at(others[-1].end):
            parts = others
    if not parts or _is_lone_number(scan, parts[0]):
        raise DateError('try "tomorrow at 5", "17 Aug" or "every Monday"')
    for part in parts:
        if part.error:
            raise part.error
    end = parts[-1].end
    if not scan.ends_at(end):
        raise DateError(f'"{clip(scan.text[scan.tokens[end].start :], 30)}" does not fit')
    if any(token.word in ("every!", "ev!") for token in scan.tokens):
        return replace(parts[-1].total, after_done=True)  # Todoist's way to say it
    return parts[-1].total


def _may_open_with_limit(scan: Scan, parts: list[Part]) -> bool:
    """A limit can come before its repeat: "until Friday every day", "for a week twice a day"."""
    if parts and parts[-1].total.repeats:
        return not parts[0].repeats
    stop = parts[-1].end if parts else 0
    return not scan.ends_at(stop) and any(LIMIT.read(scan, at) for at in {0, stop})


def _is_lone_number(scan: Scan, part: Part) -> bool:
    """Alone, "5" and "4.22" could be anything, but "17.30" is a time."""
    round_time = scan.means(0, "dotted") and scan.word(0).endswith(("0", "5"))
    return len(scan.tokens) == 1 and scan.means(0, "count") and part.names_time and not round_time


def can_open(scan: Scan, at: int) -> bool:
    """A quick test that spares most words of a sentence the search for a phrase."""
    if _openers().isdisjoint(scan.tokens[at].kind):
        return False
    for token in scan.tokens[at : at + _MOST_LEADS + 1]:
        if token.word not in _LEADS and token.word not in _ARTICLES:
            return is_date_word(token)  # not so for "at the shop"
    return False


@cache
def _openers() -> frozenset[str]:
    return _LEADS.union(*(grammar.openers for grammar in _OPENING))


def read_parts(scan: Scan, at: int, *, limits: bool = False) -> list[Part]:
    """The parts that follow each other from `at`, for as long as each says something new."""
    parts: list[Part] = []
    while at < len(scan.tokens) and len(parts) < _MOST_PARTS:
        part = _next_part(scan, at, parts, limits)
        if part is None:
            break
        parts.append(part)
        at = part.end
    return parts


def _next_part(scan: Scan, start: int, parts: list[Part], limits: bool) -> Part | None:
    known = parts[-1].total if parts else _NOTHING
    part = _longest(scan, start, _choices(parts, limits), joined=bool(parts))
    if part and not _joins(scan, known, part):
        part = None
    if part and part.error and part.grammar is DAYS and parts:  # "tomorrow 2-4" is no 4 February
        part = _as_hours(scan, known, part) or part
    another = _another_time(scan, start, known)
    if another and (part is None or another.end > part.end):
        return another
    return part


def _choices(parts: list[Part], limits: bool) -> list[Grammar[Fact]]:
    """The grammars to try after these parts, in the order in which they win a tie."""
    if not parts:
        return [LIMIT, *_OPENING] if limits else list(_OPENING)
    known = parts[-1].total
    choices: list[Grammar[Fact]] = []
    if known.hourly:
        choices.append(HOURLY_LIMIT)
    if known.hourly or (known.repeat and not is_by_date(known.repeat)):
        choices.append(BARE_RANGE)  # the 9-5 of "weekdays 9-5" is no date
    if limits or known.repeats or any(part.repeats for part in parts):
        choices.append(LIMIT)
    if not known.elapsed:
        choices.append(EXTENT)
    choices += _OPENING
    if known.repeats or (known.days and not _is_a_month(known)):
        choices.append(BARE_RANGE)
    if known.part or any(part.names_time for part in parts):
        choices.append(ZONE)
    return choices


def _longest(scan: Scan, start: int, choices: list[Grammar[Fact]], joined: bool) -> Part | None:
    """The longest part that begins at `start`, or after the words that lead into one."""
    best: Part | None = None
    leads: tuple[str, ...] = ()
    for at in range(start, min(start + _MOST_LEADS + 1, len(scan.tokens))):
        word = scan.word(at)
        if word in _LEADS:
            leads = (*leads, word)
        for grammar in choices:
            match = grammar.read(scan, at)
            if match is None or not _suits(scan, grammar, at, match.end, leads):
                continue
            if best is None or (match.end, match.weight) > (best.end, best.weight):
                best = _part(grammar, match, start, leads)
        if word == "after" or not (word in _LEADS or (joined and word in _JOINS)):
            break
    return best


def _suits(scan: Scan, grammar: Grammar[Fact], at: int, end: int, leads: tuple[str, ...]) -> bool:
    """Whether a reading suits the words around it."""
    if grammar is EXTENT:
        clock = CLOCK.read(scan, at)
        is_time = clock is not None and clock.end == end and clock.weight is not Weight.TERSE
        return not is_time and set(leads) <= {"for", "about", "around", "approximately"}
    if grammar is REPEAT:  # "until Friday every week"
        return {"until", "till", "til"}.isdisjoint(leads)
    if grammar is not CLOCK:
        return True
    if "in" in leads or "on" in leads:  # "on 15" is not three o'clock
        return False
    if end > at + 1 or not scan.means(at, "number"):
        return True
    word = scan.word(at)
    is_year = len(word) == 4 and word.startswith("20")  # before it is 20:28
    is_quantity = scan.means(end, "parts") or scan.means(end, "plural")  # "for 2 nights"
    return not is_year and not is_quantity


def _part(grammar: Grammar[Fact], match: Match[Fact], start: int, leads: tuple[str, ...]) -> Part:
    if isinstance(match.value, DateError):
        return Part(start, match.end, leads, grammar, match.weight, _NOTHING, match.value)
    says = _as_phrase(match.value)
    if not {"from", "after"}.isdisjoint(leads) and not says.ends:
        says = replace(says, starts=True)
    return Part(start, match.end, leads, grammar, match.weight, says, None)


def _as_phrase(fact: Fact) -> Phrase:
    match fact:
        case Phrase():
            return fact
        case Days():
            return Phrase(days=fact)
        case Clock():
            return Phrase(clock=fact)
        case Rule():
            return repeating(fact)
        case _:
            return Phrase(zone=fact)


def _joins(scan: Scan, known: Phrase, part: Part) -> bool:
    """Add a part to what is known, unless it belongs to another phrase."""
    total: Phrase | None = part.says
    try:
        if known is not _NOTHING:
            total = merged(scan, known, part.says)
    except DateError as error:
        total, part.error = known, error
    if total is None:
        return False
    part.total = total
    return True


def _is_a_month(known: Phrase) -> bool:
    """After one, "12-14" are days and not hours."""
    return known.days is not None and (known.days.last - known.days.first).days > 7


def _as_hours(scan: Scan, known: Phrase, date: Part) -> Part | None:
    if _is_a_month(known):
        return None
    hours = _longest(scan, date.start, [BARE_RANGE], joined=True)
    if hours and _joins(scan, known, hours):
        return hours
    return None


def _another_time(scan: Scan, start: int, known: Phrase) -> Part | None:
    """The "and 8pm" of a list. After a zone, a second time is the same one somewhere else."""
    if not (known.clock or known.part) or known.zone or known.ends:
        return None
    match = MORE_TIMES.read(scan, start) or _unjoined_time(scan, start, known)
    if match is None or (scan.word(start + 1) == "one" and match.end == start + 2):
        return None  # "one at 5 and one at 6"
    part = _part(MORE_TIMES, match, start, ())
    return part if _joins(scan, known, part) else None


def _unjoined_time(scan: Scan, start: int, known: Phrase) -> Match[Phrase] | None:
    """In "twice a day at 9am 9pm", the count shows that it is a list."""
    match = None
    if known.times_a and known.clock:
        match = HAND.read(scan, start)
    if match and isinstance(match.value, Clock) and match.value.exact:
        return Match(Phrase(more_clocks=(match.value,)), match.end, Weight.WEAK)
    return None
