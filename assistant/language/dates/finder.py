"""Date phrases inside a sentence, told apart from the words that only look like them."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from assistant.language.dates.grammar import DateError, Scan, Weight
from assistant.language.dates.phrase import Part, read_parts

_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "`": "`"}
_TIME_LEADS = frozenset("on at by due before after until till til around @".split())
# No noun begins with these, so a phrase that stands before one is not describing a thing.
_BREAKS = frozenset(
    "to that about and or but with at in on by for from if when so then because please i re "
    "after before until starting every instead too again not".split()
)
# After these, a date says which thing is meant: "the 3pm meeting", "notes from Monday".
_OWNERS = frozenset(
    "the a an my our your his their its some of from since about re regarding last every each "
    "than good happy".split()
)
_NAMES = frozenset("jan mar march april may june august".split())  # and other ordinary words
_VISITS = frozenset("stop drop swing come pop pass".split())  # "stop by" is a verb


class Found(Struct, frozen=True, gc=False):
    start: int
    end: int
    doubtful: bool  # it may belong to the words around it


def find_dates(text: str, now: datetime) -> list[tuple[int, int]]:
    """The character spans of the date phrases in a sentence, with their prepositions."""
    return [(found.start, found.end) for found in find(text, now)]


def find(text: str, now: datetime) -> Iterator[Found]:
    scan = Scan(mask_quotes(text), now, sentence=True)
    at = 0
    while at < len(scan.tokens):
        parts = _trimmed(scan, read_parts(scan, at)) if _starts_word(scan, at) else []
        if parts and _describes_something(scan, parts):
            at = parts[0].end
        elif parts and not _lead_is_adverb(scan, parts[0]) and _is_date(scan, parts):
            start, at = scan.tokens[at].start, parts[-1].end
            yield Found(start, scan.tokens[at - 1].end, _doubtful(scan, parts))
        else:
            at += 1


def mask_quotes(text: str) -> str:
    """The text with each quotation blanked out by quotation marks, at the same length."""
    masked = list(text)
    closing, opened = "", 0
    for at, char in enumerate(text):
        if char == closing and not text[at + 1 : at + 2].isalnum():
            masked[opened : at + 1] = '"' * (at + 1 - opened)
            closing = ""
        elif not closing and char in _QUOTES and not text[at - 1 : at].isalnum():
            closing, opened = _QUOTES[char], at
    return "".join(masked)


def _starts_word(scan: Scan, at: int) -> bool:
    """False for the tail of an address, a file name or a code."""
    start = scan.tokens[at].start
    return start == 0 or scan.text[start - 1].isspace() or scan.text[start - 1] in "(,;"


def _ends_word(scan: Scan, end: int) -> bool:
    """False for the head of a longer word, and for a possessive, with or without its apostrophe."""
    last = scan.tokens[end - 1]
    if scan.word(end) == "s" or ("unit" in last.meanings and "'" in last.word):
        return False
    after = scan.text[last.end : last.end + 2].ljust(2)
    return after[0] in " \t\n,;)" or (after[0] in ".:!?" and not after[1].isalnum())


def _at_break(scan: Scan, end: int) -> bool:
    word = scan.word(end)
    return not word[:1].isalnum() or word in _BREAKS


def _typed(scan: Scan, start: int, end: int) -> list[str]:
    return [scan.text[token.start : token.end] for token in scan.tokens[start:end]]


def _trimmed(scan: Scan, parts: list[Part]) -> list[Part]:
    while parts and (not _ends_word(scan, parts[-1].end) or _strays(scan, parts)):
        parts.pop()
    return parts


def _strays(scan: Scan, parts: list[Part]) -> bool:
    """Whether the last part begins the title: "at 9 weekly report", "at 9 about Friday"."""
    first, last = parts[0], parts[-1]
    if last is first or last.facts.keys() & {"clock", "part"}:
        return False
    if "days" in last.facts and "repeat" not in first.facts:
        if {"about", "from"} & set(last.leads):
            return True
        if "for" in last.leads and (last.weight == Weight.WEAK or "days" in first.facts):
            return True
    return last.weight == Weight.WEAK and ("elapsed" in last.facts or not _at_break(scan, last.end))


def _lead_is_adverb(scan: Scan, part: Part) -> bool:
    """Whether the first word belongs to the verb before it: "check in at 5", "log on tonight"."""
    word, after = scan.word(part.start), part.start + 1
    if len(part.leads) > 1:
        return word not in ("due", "for") and part.leads[1] not in ("around", "about")
    if word == "on":
        unnamed = scan.word(after) in ("tonight", "every", "each", "daily", "weekly")
        return unnamed or scan.means(after, "near")
    if word == "in":
        return any(scan.means(after, slot) for slot in ("near", "weekday", "which"))
    return word == "by" and scan.word(part.start - 1) in _VISITS


def _describes_something(scan: Scan, parts: list[Part]) -> bool:
    first, end = parts[0], parts[-1].end
    if first.leads[:1] in (("about",), ("from",)):
        return not any(part.facts.keys() & {"clock", "repeat"} for part in parts)
    if first.leads:
        return False
    if scan.word(first.start - 1) in _OWNERS:
        return True
    # A name, such as "Friday Night Lights" or "The Day After Tomorrow".
    capitals = all(word.istitle() for word in _typed(scan, first.start, end + 1))
    if capitals and (not _at_break(scan, end) or (first.start and scan.word(first.start) == "the")):
        return True
    if first.start == 0 or len(parts) > 1 or _at_break(scan, end):
        return False
    # Before a noun: "book Friday flight", "give May 5 dollars".
    words = {token.word for token in scan.tokens[first.start : end]}
    return bool(words & _NAMES) or (len(words) == 1 and scan.means(first.start, "weekday"))


def _is_date(scan: Scan, parts: list[Part]) -> bool:
    """A phrase that opens with a weak form needs a preposition, or the right neighbours."""
    first = parts[0]
    if first.weight == Weight.FIRM:
        return True
    last = first.end - 1
    lead = first.leads[-1] if first.leads else ""
    closed = len(parts) > 1 or _at_break(scan, first.end)
    if scan.means(first.start, "which"):
        return closed
    if scan.means(last, "month") or (scan.means(last - 1, "month") and scan.means(last, "number")):
        return closed and lead in ("in", "by", "before", "after", "until", "due", "during")
    if lead == "for":  # a reminder "for 15 minutes", but not a walk
        return (closed and first.start == 0) or scan.means(last, "time")
    if lead in _TIME_LEADS:
        return closed or first.start == 0 or scan.means(last, "time") or scan.means(last, "half")
    if scan.means(last, "time"):
        return len(parts) > 1 or scan.word(last)[-1] in "05"  # unlike chapter and verse
    return closed and _stands_alone(scan, parts)


def _stands_alone(scan: Scan, parts: list[Part]) -> bool:
    """Whether a weak form with no preposition, and no noun after it, is a date."""
    first, last = parts[0], parts[0].end - 1
    capital = first.start > 0 and _typed(scan, last, last + 1)[0].istitle()
    if scan.means(last, "holiday") or scan.means(last, "part") or first.leads:
        return False
    timed = len(parts) > 1 and "clock" in parts[1].facts
    if scan.means(last, "weekday"):
        return capital or (timed and not parts[1].leads) or scan.word(last) != "sun"
    if scan.means(last, "nth"):  # "the 1st", but not "the first"
        return scan.word(last)[0].isdecimal() or scan.word(first.end) == "of" or timed
    if scan.means(last, "figures"):  # 3/14, but not 1/2 or 3/4
        return timed or len(scan.word(last)) > 3
    if scan.word(last) == "weekend" or scan.word(first.start) in ("the", "this", "same", "cob"):
        return len(parts) > 1 and not parts[1].leads
    return not capital or scan.means(last, "plural")  # unlike "High Noon"


def _doubtful(scan: Scan, parts: list[Part]) -> bool:
    first, end = parts[0], parts[-1].end
    words = [token.word for token in scan.tokens[first.start : end]]
    repeats = any("repeat" in part.facts for part in parts)
    if any(isinstance(part.facts.get("repeat"), DateError) for part in parts):
        return True
    if not repeats and (words[0] in ("last", "starting") or {"yesterday", "ago"} & set(words)):
        return True
    if first.start == 0:  # "Sunday roast"
        return end == 1 and scan.means(0, "weekday") and not _at_break(scan, end)
    if scan.word(first.start - 1) == '"':
        return False
    bare = len(parts) == 1 and first.weight == Weight.WEAK
    if first.leads:  # "a table for Friday", "raise it by 5"
        amount = bare and words[0] != "at" and scan.means(end - 1, "count")
        return amount or first.leads[0] in ("for", "until", "till", "from")
    name = scan.means(first.start, "near") and _typed(scan, first.start, end)[0].istitle()
    joined = scan.word(first.start - 1) in ("to", "and", "or", "through")
    return name or joined or (bare and not repeats) or not _at_break(scan, end)
