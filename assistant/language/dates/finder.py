"""Date phrases inside a sentence, told apart from the words that only look like them."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from assistant.language.dates.grammar import Scan, Weight
from assistant.language.dates.phrase import Part, read_parts

_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "`": "`"}
_TIME_LEADS = frozenset("on at by due before until till til around @".split())
# A noun cannot follow these, so a phrase that stands before one is not describing a thing.
_BREAKS = frozenset(
    "to that about and or but with at in on by for from if when so then because please i re "
    "after before until starting every instead too again not".split()
)
# After these, a date says which thing is meant: "the 3pm meeting", "notes from Monday".
_OWNERS = frozenset(
    "the a an my our your his their its of from since about re regarding last every each than "
    "good happy".split()
)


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
        parts = _trimmed(scan, read_parts(scan, at)) if _stands_apart(scan, at) else []
        if not parts:
            at += 1
        elif _belongs_to_title(scan, parts):
            at = parts[0].end
        elif not _is_date(scan, parts):
            at += 1
        else:
            start, at = scan.tokens[at].start, parts[-1].end
            yield Found(start, scan.tokens[at - 1].end, _doubtful(scan, parts))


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


def _stands_apart(scan: Scan, at: int) -> bool:
    """Whether a token starts a word, and is not the tail of an address, a file name or a code."""
    start = scan.tokens[at].start
    return start == 0 or scan.text[start - 1].isspace() or scan.text[start - 1] in "(,;"


def _ends_word(scan: Scan, end: int) -> bool:
    stop = scan.tokens[end - 1].end
    after = scan.text[stop : stop + 2].ljust(2)
    if scan.word(end) == "s":  # a possessive that has lost its apostrophe
        return False
    return (
        after[0].isspace() or after[0] in ",;)" or (after[0] in ".:!?" and not after[1].isalnum())
    )


def _at_break(scan: Scan, end: int) -> bool:
    word = scan.word(end)
    return not word[:1].isalnum() or word in _BREAKS


def _trimmed(scan: Scan, parts: list[Part]) -> list[Part]:
    """Without last parts that begin something else, as in "at 9 weekly report"."""
    while parts:
        last = parts[-1]
        unsure = last.weight == Weight.WEAK and len(parts) > 1 and "part" not in last.facts
        if "days" in last.facts and last.leads[:1] in (("for",), ("about",), ("from",)):
            unsure = unsure or len(parts) > 1 and "repeat" not in parts[0].facts
            stray = unsure and (last.weight == Weight.WEAK or "days" in parts[0].facts)
        else:
            stray = unsure and not _at_break(scan, last.end) and "clock" not in last.facts
        if _ends_word(scan, last.end) and not stray:
            break
        parts.pop()
    return parts


def _belongs_to_title(scan: Scan, parts: list[Part]) -> bool:
    first, end = parts[0], parts[-1].end
    if first.leads:
        about = first.leads[0] == "about" and "clock" not in first.facts
        since = first.leads[0] == "from" and not any(
            {"clock", "repeat"} & p.facts.keys() for p in parts
        )
        return about or since
    if scan.word(first.start - 1) in _OWNERS:
        return True
    # A name, such as "Friday Night Lights".
    words = [scan.text[token.start : token.end] for token in scan.tokens[first.start : end + 1]]
    return not _at_break(scan, end) and first.start > 0 and all(map(str.istitle, words))


def _is_date(scan: Scan, parts: list[Part]) -> bool:
    first = parts[0]
    if first.weight == Weight.FIRM:
        return True
    token = scan.tokens[first.end - 1]
    alone = len(parts) == 1
    closed = not alone or _at_break(scan, first.end) or first.start == 0
    lead = first.leads[-1] if first.leads else ""
    if "repeat" in first.facts:
        return (
            closed
            and (bool(lead) or not _is_name(scan, first))
            and (not alone or _at_break(scan, first.end))
        )
    if "month" in token.meanings:
        return closed and (
            lead in ("in", "by", "before", "until", "due", "during")
            or "which" in scan.tokens[first.start].meanings
        )
    if lead in _TIME_LEADS or (lead == "for" and first.start == 0):
        return closed or "time" in token.meanings
    if "time" in token.meanings:
        return not alone or token.word[-1] in "05"  # unlike chapter and verse
    if "holiday" in token.meanings or "part" in first.facts and scan.word(first.start) != "first":
        return False
    if alone:
        return first.start == 0 and scan.word(first.end) in ("to", "about", "that")
    return (
        not parts[1].leads
        or "figures" in token.meanings
        or scan.word(first.start) == "the"
        or _is_name(scan, first)
    )


def _is_name(scan: Scan, part: Part) -> bool:
    return part.start > 0 and scan.text[scan.tokens[part.start].start].isupper()


def _doubtful(scan: Scan, parts: list[Part]) -> bool:
    first, end = parts[0], parts[-1].end
    if first.start == 0 or scan.word(first.start - 1) == '"':
        return False
    if first.leads:
        return first.leads[0] in ("for", "until", "till", "from")
    return not _at_break(scan, end) or scan.word(first.start - 1) in (
        "to",
        "and",
        "or",
        "-",
        "through",
    )
