"""Several requests in one message: "paid the rent, and move the dentist to Friday"."""

import re
from collections.abc import Callable
from itertools import islice

from msgspec.structs import replace

from assistant.language import remarks, slots
from assistant.language.candidates import Candidate, Doubt, together
from assistant.language.context import Context
from assistant.language.dates.finder import find_dates, mask_quotes
from assistant.language.references import THESE, THIS_ONE
from assistant.language.title_doubts import FULL_STOP

Read = Callable[[str, Context], Candidate | None]

MAX_JOINS = 6  # places that are tried for a cut; each cut leaves fewer for what follows it

_JOIN = (
    r"(?:[,;.]? (?:and then|and also|and|n|then|after that|so|because|bc|cos|cuz|\+|-|–|—)|"
    rf"[,;.] (?:also|plus)|[;,!]|{FULL_STOP}) "
)
_NEW_REQUEST = r"[;.!]|also|plus"  # joins that no title runs past
_ANOTHER_ADD = r"(add|remind|(i )?(need|have) to)\b"
# Most messages have none of these, and are spared the compiling of that pattern.
_MARKS = ", |; |. |! | and | n | then | so | because | bc | cos | cuz | + | - | – | — ".split("|")
_SECOND_THOUGHT = (
    r"(no(?! (reminder|rush|hurry))|nope|not(?! urgent)|wait|actually|sorry|oops|i mean|or|but|"
    r"never ?mind|scratch that|instead|rather|if|unless|except|only|maybe|jk)\b"
)


def read(
    text: str, whole: Candidate | None, read_one: Read, context: Context, joins: int = MAX_JOINS
) -> Candidate | None:
    """The requests that a text is made of or, if it is only one, `whole`."""
    if not any(mark in text.lower() for mark in _MARKS):
        return whole
    is_sure = bool(whole and whole.sure)
    for join in islice(re.finditer(_JOIN, mask_quotes(text), re.IGNORECASE), joins):
        head, tail = text[: join.start()], text[join.end() :]
        first = read_one(head, context)
        if first and first.sure:
            if is_sure and not first.has_free_text:
                continue  # it was only a lead-in
            settled, whole = _after_request(first, join, text, whole, read_one, context, joins)
            if settled:
                break
        elif not is_sure and remarks.is_idle(head):
            rest = read(tail, read_one(tail, context), read_one, context, joins - 2)
            if request := _after_background(head, first, rest, join[0], context):
                return request
    return whole


def _after_request(
    first: Candidate,
    join: re.Match[str],
    text: str,
    whole: Candidate | None,
    read_one: Read,
    context: Context,
    joins: int,
) -> tuple[bool, Candidate | None]:
    """Whether the cut after a sure request settles the matter, and the best reading so far."""
    head, tail = text[: join.start()], text[join.end() :]
    if first.changes and re.match(_SECOND_THOUGHT, tail, re.IGNORECASE):
        corrected = read_one(tail, replace(context, unanswered=first.calls[0]))
        return True, _corrected(first, corrected) or whole
    rest = _rest(tail, read_one, context, joins - 2)
    if rest is None or (rest.doubt == Doubt.UNASKED and remarks.is_clause(tail)):
        if not first.changes or first.has_free_text:
            return False, whole
        if remarks.is_reason(tail, context):
            return True, first.doubted(Doubt.LITERAL)  # "cancel the vet, she is better"
        return False, whole if whole and whole.changes else first.doubted()  # it may be a catch
    apart = bool(re.search(_NEW_REQUEST, join[0], re.IGNORECASE))
    lacks_its_task = rest.doubt == Doubt.UNRESOLVED and not first.has_free_text
    if not (rest.sure or apart or lacks_its_task):
        return False, whole
    if not first.has_free_text:
        return True, _both(first, rest)
    ended = apart or any(end == len(head) for _, end in find_dates(head, context.now))
    return True, _after_free_text(first, rest, whole, tail, ended=ended)


def _after_background(
    head: str, first: Candidate | None, rest: Candidate | None, join: str, context: Context
) -> Candidate | None:
    """The request in "the garage rang, move the MOT to Friday", if it stands by itself."""
    if rest is None or rest.has_free_text or rest.calls[0].tool == "small_talk":
        return None
    call = rest.calls[0]
    if call.arguments.get("task_id") in (*THIS_ONE, *THESE):
        named = remarks.tasks_in(head, context)
        if len(named) == 1:  # "can't face the shopping, do it tomorrow"
            call = replace(call, arguments=call.arguments | {"task_id": named.pop()})
            return Candidate([call], rest.changes, Doubt.WORDING)
        if named:
            return None
    if not (rest.sure and rest.changes):
        return None
    # What seems to be background may be a request that was not understood.
    if re.search(r"\b(and|n)\b", join) or (first and first.changes and first.doubt < Doubt.UNASKED):
        return rest.doubted()
    return rest.doubted(Doubt.LITERAL)


def _rest(tail: str, read_one: Read, context: Context, joins: int) -> Candidate | None:
    # What follows a cut is no correction of the last message, and "it" is yet to be known.
    context = replace(context, it=(), previous=None, unanswered=None)
    rest = read_one(tail, context)
    if joins > 0 and not (rest and rest.sure and not rest.has_free_text):
        rest = read(tail, rest, read_one, context, joins)
    if rest is None or rest.calls[0].tool == "small_talk":
        return None
    if not rest.changes and slots.period(tail, context):
        return None  # "on Monday and Tuesday" is one request
    return rest


def _corrected(first: Candidate, corrected: Candidate | None) -> Candidate | None:
    """ "Add milk tomorrow, no, Friday" is one request, with its second date."""
    arguments = first.calls[0].arguments
    if (
        corrected
        and "due_date" in arguments
        and corrected.calls[0].arguments.keys() == arguments.keys()
    ):
        return corrected.doubted()
    return None


def _both(first: Candidate, rest: Candidate) -> Candidate:
    if first.calls[0].tool == "small_talk":
        return rest
    both = replace(together([first, rest]), certain=len(first.calls) + rest.certain)
    if rest.has_free_text and not first.changes:
        return both.doubted()  # "read notes.txt and add the action items"
    return both


def _after_free_text(
    first: Candidate, rest: Candidate, whole: Candidate | None, tail: str, *, ended: bool
) -> Candidate | None:
    """What follows a title or a note may be part of it. `ended` is whether it plainly is not."""
    as_one = (whole or together([first, rest])).doubted()
    if first.calls[0].tool != "add_task":
        return as_one  # a note can hold anything
    call = rest.calls[0]
    if call.tool == "add_task":
        # The rules for titles have had their say on "milk and eggs for Friday".
        read_as_several = whole and "also" in whole.calls[0].arguments
        if re.match(_ANOTHER_ADD, tail, re.IGNORECASE) or (ended and not read_as_several):
            return _both(first, rest)
        return whole
    target = call.arguments.get("task_id")
    if ended or isinstance(target, int) or (target == "it" and call.tool == "edit_task"):
        return _both(first, rest)
    if target or "search" in call.arguments:
        return as_one  # "call the bank and cancel the dentist"
    if " " not in tail:
        return whole  # "logo from Tom, waiting"
    return _both(first, rest)
