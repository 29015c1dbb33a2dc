"""What the words around a phrase say about whether it is a date."""

from assistant.language.dates.grammar import Scan, Weight
from assistant.language.dates.parts import Part
from assistant.language.dates.words import BREAKS, ORDINALS

_TIME_LEADS = frozenset("on at by due before after until till til around @".split())
# After these, a date says which thing is meant: "the 3pm meeting", "notes from Monday".
_OWNERS = frozenset(
    "the a an my our your his their its some of from since about re regarding last every each "
    "than good happy".split()
)
_NAMES = frozenset("jan mar march april may june august".split())  # and other ordinary words
# After these comes a person, who may be called Sun or April.
_BEFORE_A_PERSON = frozenset(
    "ask call email text tell message ping phone ring meet see visit thank invite remind pay help "
    "give send show with to and or".split()
)
_AMOUNTS = frozenset("few several both many more extra most all".split())
_VISITS = frozenset("stop drop swing come pop pass".split())  # "stop by" is a verb
# In a sentence with one of these, "from 9 to 11" is about something other than time.
_OTHER_RANGES = frozenset(
    "page pages chapter chapters verse verses question questions exercise exercises problem "
    "problems slide slides row rows line lines age ages aged kids number numbers count scale "
    "raise lower increase decrease reduce cut change move reschedule upgrade update bump".split()
)
_NUMBERED = frozenset(
    "seat room gate flat apartment apt unit row form class bus route platform size question "
    "exercise page section part number no".split()
)
_BEFORE_A_SHIFT = frozenset("in within every after by than next last past first".split())
_AFTER_A_SHIFT = frozenset("before after from".split())
_NEARBY = 8  # words


def starts_word(scan: Scan, at: int) -> bool:
    """False for the tail of an address, a file name or a code."""
    start = scan.tokens[at].start
    return start == 0 or scan.text[start - 1].isspace() or scan.text[start - 1] in "(,;"


def ends_word(scan: Scan, end: int) -> bool:
    """False for the head of a longer word, and for a possessive, with or without its apostrophe."""
    last = scan.tokens[end - 1]
    if scan.word(end) == "s" or ("unit" in last.meanings and "'" in last.word):
        return False
    after = scan.text[last.end : last.end + 2].ljust(2)
    return after[0] in " \t\n,;)" or (after[0] in ".:!?" and not after[1].isalnum())


def at_break(scan: Scan, end: int) -> bool:
    word = scan.word(end)
    return not word[:1].isalnum() or word in BREAKS


def is_extent(scan: Scan, start: int, end: int, dates: set[int]) -> bool:
    """Whether a length is how long something takes, and not a shift, a distance or a size."""
    if scan.word(start - 1) in _BEFORE_A_SHIFT or scan.word(end) in _AFTER_A_SHIFT:
        return False
    if scan.word(end - 1) == "m" and end - start == 2 and not _is_minutes(scan.word(start)):
        return False
    return at_break(scan, end) or end in dates


def _is_minutes(number: str) -> bool:
    """Whether the m after a number is more likely minutes than metres or millions."""
    return number.isdecimal() and int(number) % 5 == 0 and int(number) < 100


def trimmed(scan: Scan, parts: list[Part]) -> list[Part]:
    """The parts without those at their end that belong to the title."""
    while parts and (not ends_word(scan, parts[-1].end) or _strays(scan, parts)):
        parts.pop()
    return parts


def _strays(scan: Scan, parts: list[Part]) -> bool:
    """Whether the last part begins the title: "at 9 weekly report", "at 9 about Friday"."""
    first, last = parts[0], parts[-1]
    if last is first:
        return False
    if last.names_time or last.says.part:
        return False
    if last.says.more_clocks:
        return _is_part_before_a_noun(scan, last, parts[-2])
    if last.says.minutes and last.weight is Weight.WEAK:
        return _is_length_of_the_title(scan, last)
    if _is_day_of_the_title(first, last):
        return True
    if last.weight is not Weight.WEAK:
        return False
    return last.says.elapsed is not None or not at_break(scan, last.end)


def _is_part_before_a_noun(scan: Scan, part: Part, previous: Part) -> bool:
    """As in "at 5 and evening classes"."""
    if at_break(scan, part.end) or previous.says.part:
        return False
    return _means_any(scan, part.end - 1, "part", "parts")


def _is_length_of_the_title(scan: Scan, part: Part) -> bool:
    if "for" in part.leads and part.total.clock is None:  # "stretch daily for 10 minutes"
        return True
    return not is_extent(scan, part.start, part.end, set())


def _is_day_of_the_title(first: Part, last: Part) -> bool:
    """As in "at 9 about Friday" and "on Monday for Friday"."""
    if first.repeats or not last.names_day:
        return False
    if "for" in last.leads and (last.weight is Weight.WEAK or first.names_day):
        return True
    return not {"about", "from"}.isdisjoint(last.leads)


def _means_any(scan: Scan, at: int, *slots: str) -> bool:
    return any(scan.means(at, slot) for slot in slots)


def describes_something(scan: Scan, parts: list[Part]) -> bool:
    first, end = parts[0], parts[-1].end
    if first.leads[:1] in (("about",), ("from",)):
        return not any(part.names_time or part.repeats for part in parts)
    if first.leads:
        return False
    if _is_owned(scan, first) or _is_counted(scan, first) or _is_person(scan, first):
        return True
    if _is_a_name(scan, first.start, end):
        return True
    return len(parts) == 1 and _is_before_a_noun(scan, first)


def _is_owned(scan: Scan, part: Part) -> bool:
    before = part.start - 1
    return scan.word(before) in _OWNERS and not scan.means(before, "suffix")


def _is_a_name(scan: Scan, start: int, end: int) -> bool:
    """As in "Friday Night Lights" and "The Day After Tomorrow"."""
    if not all(word.istitle() for word in _typed(scan, start, end + 1)):
        return False
    has_article = start > 0 and scan.word(start) == "the"
    return has_article or not at_break(scan, end)


def _is_before_a_noun(scan: Scan, part: Part) -> bool:
    """As in "book Friday flight" and "give May 5 dollars"."""
    if part.start == 0 or at_break(scan, part.end):
        return False
    words = {token.word for token in scan.tokens[part.start : part.end]}
    if words & _NAMES:
        has_a_day = len(words) > 1 and words.isdisjoint(("may", "march"))
        return not has_a_day or scan.word(part.start - 1) in ("give", *_BEFORE_A_PERSON)
    if words == {"eod"}:
        return True
    if part.repeats and scan.word(part.end - 1) in ORDINALS:  # "every second item"
        return True
    return len(words) == 1 and scan.means(part.start, "weekday")


def _is_counted(scan: Scan, part: Part) -> bool:
    """As in "for 2 nights" and "a few Sundays"."""
    before = part.start - 1
    if part.weight is Weight.FIRM or not part.repeats or scan.means(part.start, "often"):
        return False
    if _means_any(scan, before, "count", "figures"):
        return not _is_a_label(scan, before)
    return scan.word(before) in _AMOUNTS


def _is_a_label(scan: Scan, at: int) -> bool:
    """Whether a number names a thing, as in "B12", "room 3" and "invoice 2041"."""
    is_long = scan.word(at).isdecimal() and len(scan.word(at)) > 2
    if is_long or not starts_word(scan, at):
        return True
    return scan.word(at - 1) in _NUMBERED | _OTHER_RANGES


def _is_person(scan: Scan, part: Part) -> bool:
    """As in "ask Sun about the keys". "Call Mum Sun" and "meet Sat at 5" are dates."""
    if part.end > part.start + 1 or scan.word(part.start - 1) not in _BEFORE_A_PERSON:
        return False
    if scan.word(part.start) == "sun":
        return not _means_any(scan, part.end, "hour", "time")
    is_name = part.weight is Weight.WEAK and _typed(scan, part.start, part.end)[0].istitle()
    return is_name and scan.word(part.end) in ("about", "if", "to", "that", "for", "re")


def _typed(scan: Scan, start: int, end: int) -> list[str]:
    return [scan.text[token.start : token.end] for token in scan.tokens[start:end]]


def is_date(scan: Scan, parts: list[Part]) -> bool:
    """A phrase that opens with a weak form needs a preposition, or the right neighbours."""
    first = parts[0]
    if _lead_is_adverb(scan, first):
        return False
    if first.weight is Weight.FIRM:
        return True
    if first.says.ends:
        return _is_time_range(scan, parts)
    last = first.end - 1
    lead = first.leads[-1] if first.leads else ""
    closed = len(parts) > 1 or at_break(scan, first.end)
    if scan.means(first.start, "which"):
        return closed
    if _ends_in_a_month(scan, last):
        return closed and lead in ("in", "by", "before", "after", "until", "due", "during")
    if lead == "for":  # a reminder "for 15 minutes", but not a walk
        return (closed and first.start == 0) or scan.means(last, "time")
    if lead in _TIME_LEADS:
        return closed or first.start == 0 or _means_any(scan, last, "time", "half")
    if scan.means(last, "time"):
        return len(parts) > 1 or scan.word(last).endswith(("0", "5"))  # unlike chapter and verse
    return closed and _stands_alone(scan, parts)


def _ends_in_a_month(scan: Scan, last: int) -> bool:
    """With its year or without."""
    if scan.means(last, "month"):
        return True
    return scan.means(last - 1, "month") and scan.means(last, "number")


def _lead_is_adverb(scan: Scan, part: Part) -> bool:
    """Whether the first word belongs to the verb before it: "check in at 5", "log on tonight"."""
    word, after = scan.word(part.start), part.start + 1
    if len(part.leads) > 1:
        return word not in ("due", "for") and part.leads[1] not in ("around", "about")
    if word == "on":
        unnamed = scan.word(after) in ("tonight", "every", "each", "daily", "weekly", "between")
        return unnamed or scan.means(after, "near")
    if word == "in":
        return _means_any(scan, after, "near", "weekday", "which")
    return word == "by" and scan.word(part.start - 1) in _VISITS


def _is_time_range(scan: Scan, parts: list[Part]) -> bool:
    first = parts[0]
    if _is_worded(first):
        return True
    if _may_count_other_things(scan, first):
        return False
    times = [token.word for token in scan.tokens[first.start : first.end] if ":" in token.word]
    return bool(first.leads) or all(time.endswith(("0", "5")) for time in times)


def _may_count_other_things(scan: Scan, part: Part) -> bool:
    before = scan.tokens[max(0, part.start - _NEARBY) : part.start]
    return any(token.word in _OTHER_RANGES for token in before)


def _is_worded(part: Part) -> bool:
    return any(clock and clock.worded for clock in (part.says.clock, part.says.ends))


def _stands_alone(scan: Scan, parts: list[Part]) -> bool:
    """Whether a weak form with no preposition, and no noun after it, is a date."""
    first, last = parts[0], parts[0].end - 1
    capital = first.start > 0 and _typed(scan, last, last + 1)[0].istitle()
    if scan.means(last, "holiday") or first.leads:
        return False
    if scan.means(last, "part"):  # "morning and evening", but not "plan the evening"
        return parts[-1].total.repeats and len(parts) > 1 and scan.word(first.start) != "the"
    if scan.means(last, "suffix"):  # "9:30a" and "10a tomorrow", but not "seat 12a"
        labelled = capital or scan.word(first.start - 1) in _NUMBERED
        return scan.means(last - 1, "time") or (len(parts) > 1 and not labelled)
    timed = len(parts) > 1 and parts[1].names_time
    if scan.means(last, "weekday"):
        if capital or scan.word(last) != "sun":
            return True
        return timed and not parts[1].leads
    if scan.means(last, "nth"):  # "the 1st", but not "the first"
        return scan.word(last)[0].isdecimal() or scan.word(first.end) == "of" or timed
    if scan.means(last, "figures"):  # 3/14, but not 1/2 or 3/4
        return timed or len(scan.word(last)) > 3
    if scan.word(last) == "weekend" or scan.word(first.start) in ("the", "this", "same", "cob"):
        return len(parts) > 1 and not parts[1].leads
    return not capital or scan.means(last, "plural")  # unlike "High Noon"


def is_doubtful(scan: Scan, parts: list[Part]) -> bool:
    first, end = parts[0], parts[-1].end
    words = [token.word for token in scan.tokens[first.start : end]]
    repeats = any(part.repeats for part in parts)
    if repeats and _may_be_no_repeat(parts):
        return True
    if not repeats and (words[0] in ("last", "starting") or {"yesterday", "ago"} & set(words)):
        return True
    if first.start == 0:  # "Sunday roast"
        return end == 1 and scan.means(0, "weekday") and not at_break(scan, end)
    before = scan.word(first.start - 1)
    if before == '"':
        return False
    if first.says.ends:  # "from 9 to 11" could count anything
        shows_time = len(parts) > 1 or _is_worded(first) or ":" in "".join(words)
        return not shows_time or _may_count_other_things(scan, first)
    bare = len(parts) == 1 and first.weight is Weight.WEAK
    if first.leads:
        if first.leads[0] in ("for", "until", "till", "from"):  # "a table for Friday"
            return True
        return bare and words[0] != "at" and scan.means(end - 1, "count")  # "raise it by 5"
    if _may_be_a_name(scan, first) or before in ("to", "and", "or", "through"):
        return True
    if bare and not repeats:
        return True
    return not at_break(scan, end)


def _may_be_a_name(scan: Scan, part: Part) -> bool:
    """As in "read USA Today" and "pay April 20"."""
    if scan.means(part.start, "near") and _typed(scan, part.start, part.end)[0].istitle():
        return True
    return scan.word(part.start) in _NAMES and scan.word(part.start - 1) in _BEFORE_A_PERSON


def _may_be_no_repeat(parts: list[Part]) -> bool:
    """Whether a repeat is unclear, lacks its times, or is only implied by a list of them."""
    phrase = parts[-1].total
    if any(part.error for part in parts):
        return True
    if phrase.times_a:
        return not (phrase.more_clocks or phrase.hourly or phrase.repeat)
    limited = phrase.days or phrase.lasting or phrase.until or phrase.count
    return not (phrase.repeat or phrase.hourly or limited)
