"""A message's best reading: by the exact forms, then the learned reader, then the skills' forms.

Each is loaded only when those before it are not sure.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial

from msgspec import Struct

from assistant.language import blocks, exact, joins
from assistant.language.candidates import Candidate
from assistant.language.context import Context
from assistant.language.sentences import Phrasebook
from assistant.text import one_line

_FIGURES = r"(?i)(?:^|\bwhat(?: is|['’]?s) )([\d .()]+(?:[-*/+^]+[\d .()]+)+)\??$"
_CORRECTION = r"(?i)(?:no|nope|sorry|actually|wait), ([^,]+)"
_WHOLE_DATE = r"\d+([-/])\d+\1\d+"


class Readers(Struct, frozen=True):
    forms: Phrasebook
    learned: Callable[[str, Context], Candidate | None]
    skills: Callable[[], Phrasebook]


def interpret(message: str, readers: Readers, context: Context) -> Candidate | None:
    """The calls that the message asks for, or None if it is not understood."""
    lines = [line.strip() for line in message.splitlines() if line.strip()]
    if len(lines) > 1:
        return blocks.read(lines, lambda line: interpret(line, readers, context), context)
    text = one_line(message)
    whole = _request(readers, text, context)
    if not (whole and whole.sure):
        from assistant.language.doses import minding_days

        parts = joins.read(text, whole, partial(_request, readers), context)
        return minding_days(parts, text, context)
    if whole.has_free_text:  # only an exact form can take words away from a sure title
        return joins.read(
            text, whole, lambda part, at: exact.read(part, readers.forms, at), context
        )
    return whole


def _request(readers: Readers, text: str, context: Context) -> Candidate | None:
    """The first sure reading or, failing that, the first guess."""
    guess = None
    for candidate in _candidates(text, readers, context):
        if candidate and candidate.sure:
            return candidate
        guess = guess or candidate
    return guess


def _candidates(text: str, readers: Readers, context: Context) -> Iterator[Candidate | None]:
    by_form = _unless_a_sum(text, exact.read(text, readers.forms, context))
    if by_form and (by_form.sure or by_form.has_free_text):
        yield by_form  # titles stay with the rules
        return
    learned = _unless_a_sum(text, readers.learned(text, context))
    if learned and _is_firm(learned) and "search" not in learned.calls[0].arguments:
        yield learned
    if by_form and by_form.changes:
        yield by_form
    yield exact.read(text, readers.skills(), context)
    yield _after_a_no(text, readers, context)
    yield from _respelled(text, readers, context)
    yield by_form
    yield learned


def _is_firm(learned: Candidate) -> bool:
    """A title, like a search, can take in any words, so a skill's exact form comes before it."""
    if learned.has_free_text:
        return False
    return learned.sure or learned.changes


def _unless_a_sum(text: str, candidate: Candidate | None) -> Candidate | None:
    """With no word such as "on" or "task", "what is 10/4" asks for neither a day nor a task."""
    if candidate is None or candidate.calls[0].tool not in ("list_tasks", "show_task"):
        return candidate
    figures = re.search(_FIGURES, text)
    if figures and not re.fullmatch(_WHOLE_DATE, figures[1]):
        return None
    return candidate


def _after_a_no(text: str, readers: Readers, context: Context) -> Candidate | None:
    """ "No, do the gate first" is the order that follows the "no"."""
    correction = re.fullmatch(_CORRECTION, text)
    if correction is None:
        return None
    order = _request(readers, correction[1], context)
    if order and order.changes and order.sure and not order.has_free_text:
        return order
    return None


def _respelled(text: str, readers: Readers, context: Context) -> Iterator[Candidate]:
    from assistant.language.learned import spelling

    for corrected in spelling.corrections(text, context.knows):
        by_form = exact.read(corrected, readers.forms, context)
        if by_form is None or not (by_form.sure or by_form.has_free_text):
            learned = readers.learned(corrected, context)
            if learned and _is_firm(learned):
                yield learned
        if by_form:
            yield by_form
