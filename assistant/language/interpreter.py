"""A message's best reading: by the exact forms, then the learned reader, then the skills' forms.

Each is loaded only when those before it are not sure.
"""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from assistant.language import blocks, exact, slots
from assistant.language.candidates import Candidate, Doubt, together
from assistant.language.context import Context
from assistant.language.dates.finder import find_dates, mask_quotes
from assistant.language.sentences import Phrasebook
from assistant.text import one_line

MAX_JOINS = 6  # places that are tried for cutting a message into two requests

_FREE_TEXT = frozenset({"title", "note", "description"})  # may go on past an "and"
_JOIN = re.compile(
    r"(?:[,;.]? (?:and then|and also|and|then|after that)|[,;.] (?:also|plus)|[;,!]|(?<!\.\w)\.) ",
    re.IGNORECASE,
)
_NEW_REQUEST = re.compile(r"[;.!]|also|plus", re.IGNORECASE)  # joins that no title runs past
_SECOND_THOUGHT = re.compile(
    r"(no(?! (reminder|rush|hurry))|nope|not(?! urgent)|wait|actually|sorry|oops|i mean|or|but|"
    r"never ?mind|scratch that|instead|rather|if|unless|except|only|maybe|jk)\b",
    re.IGNORECASE,
)


class Readers(Struct, frozen=True):
    forms: Phrasebook
    learned: Callable[[str, Context], Candidate | None]
    skills: Callable[[], Phrasebook]


def interpret(message: str, readers: Readers, context: Context) -> Candidate | None:
    """The calls that the message asks for, or None if it is not understood."""
    lines = [line.strip() for line in message.splitlines() if line.strip()]
    if len(lines) > 1:
        return blocks.read(lines, lambda line: interpret(line, readers, context), context)
    return _requests(one_line(message), readers, context, MAX_JOINS)


def _requests(text: str, readers: Readers, context: Context, joins: int) -> Candidate | None:
    """One request, or several that are each certain."""
    whole = _request(text, readers, context)
    if whole and whole.sure and not _has_free_text(whole):
        return whole
    if whole and whole.sure:  # only an exact form can take words away from a sure title
        readers = Readers(readers.forms, lambda *_: None, lambda: Phrasebook([]))
    for join in islice(_JOIN.finditer(mask_quotes(text)), joins):
        head, tail = text[: join.start()], text[join.end() :]
        first = _request(head, readers, context)
        if not (first and first.sure) or (whole and whole.sure and not _has_free_text(first)):
            continue  # it is no request, or only a lead-in
        if first.changes and _SECOND_THOUGHT.match(tail):
            return _corrected(first, tail, readers, context) or whole
        # What follows is no correction of the last message, and "it" is yet to be known.
        afresh = replace(context, it=(), previous=None, unanswered=None)
        rest = _requests(tail, readers, afresh, joins - 2) if joins > 1 else None
        if rest is None or rest.calls[0].tool == "small_talk":
            continue
        if not rest.changes and slots.period(tail, context):
            continue  # "on Monday and Tuesday" is one request
        apart = bool(_NEW_REQUEST.search(join[0]))
        if rest.sure or apart or _only_lacks_its_task(first, rest):
            closed = apart or _ends_in_a_date(head, context)
            return _joined(first, rest, whole, closed=closed, by_comma=join[0] == ", ")
    return whole


def _corrected(first: Candidate, tail: str, readers: Readers, context: Context) -> Candidate | None:
    """ "Add milk tomorrow, no, Friday" is one request, with its second date."""
    call = first.calls[0]
    corrected = readers.learned(tail, replace(context, unanswered=call))
    if corrected and corrected.calls[0].arguments.keys() == call.arguments.keys() >= {"due_date"}:
        return corrected.doubted()
    return None


def _only_lacks_its_task(first: Candidate, rest: Candidate) -> bool:
    return rest.doubt == Doubt.UNRESOLVED and not _has_free_text(first)


def _ends_in_a_date(text: str, context: Context) -> bool:
    return any(end == len(text) for _, end in find_dates(text, context.now))


def _joined(
    first: Candidate, rest: Candidate, whole: Candidate | None, *, closed: bool, by_comma: bool
) -> Candidate | None:
    """Two requests, unless the second may be part of the first one's title or note."""
    if first.calls[0].tool == "small_talk":
        return rest
    both = replace(together([first, rest]), certain=len(first.calls) + rest.certain)
    if not first.changes and _has_free_text(rest):  # "read notes.txt and add the action items"
        return both.doubted()
    if not _has_free_text(first):
        return both
    if first.calls[0].tool != "add_task":
        return (whole or together([first, rest])).doubted()  # a note can hold anything
    call = rest.calls[0]
    target = call.arguments.get("task_id")
    if closed or isinstance(target, int) or (target == "it" and call.tool == "edit_task"):
        return both
    if by_comma and whole and not rest.changes:
        return whole  # "logo from Tom, waiting"
    if target or "search" in call.arguments:  # "call the bank and cancel the dentist"
        return (whole or together([first, rest])).doubted()
    return both


def _has_free_text(candidate: Candidate) -> bool:
    return not _FREE_TEXT.isdisjoint(candidate.calls[0].arguments)


def _request(text: str, readers: Readers, context: Context) -> Candidate | None:
    """The first sure reading or, failing that, the first guess."""
    guess = None
    for candidate in _candidates(text, readers, context):
        if candidate and candidate.sure:
            return candidate
        guess = guess or candidate
    return guess


def _candidates(text: str, readers: Readers, context: Context) -> Iterator[Candidate | None]:
    by_form = exact.read(text, readers.forms, context)
    if by_form and (by_form.sure or _has_free_text(by_form)):
        yield by_form  # titles stay with the rules
        return
    learned = readers.learned(text, context)
    # A title or a search can take in any words, so a skill's exact form comes before it.
    open_ended = learned and (_has_free_text(learned) or "search" in learned.calls[0].arguments)
    if learned and not open_ended and (learned.sure or learned.changes):
        yield learned
    if by_form and by_form.changes:
        yield by_form
    yield exact.read(text, readers.skills(), context)
    yield from _respelled(text, readers, context)
    yield by_form
    yield learned


def _respelled(text: str, readers: Readers, context: Context) -> Iterator[Candidate]:
    from assistant.language.learned import spelling

    for corrected in spelling.corrections(text, context.knows):
        by_form = exact.read(corrected, readers.forms, context)
        if by_form is None or not (by_form.sure or _has_free_text(by_form)):
            learned = readers.learned(corrected, context)
            if learned and learned.sure and not _has_free_text(learned):
                yield learned
        if by_form:
            yield by_form
