"""Several requests in one message: "paid the rent, and move the dentist to Friday"."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from msgspec import Struct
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


class _Cut(Struct, frozen=True):
    """A text in two, at a place where one request may end."""

    head: str
    join: str
    tail: str

    @property
    def is_firm(self) -> bool:
        return bool(re.search(_NEW_REQUEST, self.join, re.IGNORECASE))


def read(
    text: str, whole: Candidate | None, read_one: Read, context: Context, joins: int = MAX_JOINS
) -> Candidate | None:
    """The requests that a text is made of or, if it is only one, `whole`."""
    is_sure = bool(whole and whole.sure)
    for cut in islice(_cuts(text), joins):
        first = read_one(cut.head, context)
        if not (first and first.sure):
            if not is_sure and remarks.is_idle(cut.head):
                rest = read(cut.tail, read_one(cut.tail, context), read_one, context, joins - 2)
                if request := _after_background(cut, first, rest, context):
                    return request
            continue
        if is_sure and not first.has_free_text:
            continue  # it was only a lead-in
        if first.changes and re.match(_SECOND_THOUGHT, cut.tail, re.IGNORECASE):
            return _corrected(first, cut.tail, read_one, context) or whole

        rest = _rest(cut.tail, read_one, context, joins - 2)
        if rest and _are_two(first, cut, rest):
            if first.has_free_text:
                return _after_free_text(first, cut, rest, whole, context)
            return _after_a_request(first, cut, rest)
        if rest is None and first.changes and not first.has_free_text:
            if remarks.is_reason(cut.tail, context):
                return first.doubted(Doubt.LITERAL)  # "cancel the vet, she is better"
            if not (whole and whole.changes):
                whole = first.doubted()  # what follows may be a catch
    return whole


def _cuts(text: str) -> Iterator[_Cut]:
    if not any(mark in text.lower() for mark in _MARKS):
        return
    for join in re.finditer(_JOIN, mask_quotes(text), re.IGNORECASE):
        yield _Cut(text[: join.start()], join[0], text[join.end() :])


def _after_background(
    cut: _Cut, first: Candidate | None, rest: Candidate | None, context: Context
) -> Candidate | None:
    """The request in "the garage rang, move the MOT to Friday", if it stands by itself."""
    if rest is None or rest.has_free_text or rest.calls[0].tool == "small_talk":
        return None
    call = rest.calls[0]
    if call.arguments.get("task_id") in (*THIS_ONE, *THESE):
        named = remarks.tasks_in(cut.head, context)
        if len(named) == 1:  # "can't face the shopping, do it tomorrow"
            call = replace(call, arguments=call.arguments | {"task_id": named.pop()})
            return Candidate([call], rest.changes, Doubt.WORDING)
        if named:
            return None
    if not (rest.sure and rest.changes):
        return None
    # What seems to be background may be a request that was not understood.
    may_be_a_change = first and first.changes and first.doubt < Doubt.UNASKED
    if may_be_a_change or re.search(r"\b(and|n)\b", cut.join):
        return rest.doubted()
    return rest.doubted(Doubt.LITERAL)


def _corrected(first: Candidate, tail: str, read_one: Read, context: Context) -> Candidate | None:
    """ "Add milk tomorrow, no, Friday" is one request, with its second date."""
    call = first.calls[0]
    corrected = read_one(tail, replace(context, unanswered=call))
    if corrected is None or "due_date" not in call.arguments:
        return None
    if corrected.calls[0].arguments.keys() != call.arguments.keys():
        return None
    return corrected.doubted()


def _rest(tail: str, read_one: Read, context: Context, joins: int) -> Candidate | None:
    """What follows a request, if it asks for something too."""
    # It is no correction of the last message, and "it" is yet to be known.
    context = replace(context, it=(), previous=None, unanswered=None)
    rest = read_one(tail, context)
    is_one_request = rest and rest.sure and not rest.has_free_text
    if joins > 0 and not is_one_request:
        rest = read(tail, rest, read_one, context, joins)
    if rest is None or rest.calls[0].tool == "small_talk":
        return None
    if not rest.changes and slots.period(tail, context):
        return None  # "on Monday and Tuesday" is one request
    if rest.doubt == Doubt.UNASKED and remarks.is_clause(tail):
        return None
    return rest


def _are_two(first: Candidate, cut: _Cut, rest: Candidate) -> bool:
    """Whether the rest is a request in its own right, and does not merely look like one."""
    lacks_its_task = rest.doubt == Doubt.UNRESOLVED and not first.has_free_text
    return rest.sure or cut.is_firm or lacks_its_task


def _after_a_request(first: Candidate, cut: _Cut, rest: Candidate) -> Candidate:
    """In "I'm off sick today, move the call to Friday", the plan is not what is to change."""
    is_absent = "keep_free" in first.calls[0].arguments and remarks.is_clause(cut.head)
    if is_absent and rest.calls[0].tool == "edit_task":
        return rest
    is_a_shift = str(first.calls[0].arguments.get("due_date")).startswith("+")
    if is_a_shift and "estimate" in rest.calls[0].arguments and not remarks.is_clause(cut.tail):
        rest = rest.doubted()  # "push the dentist a week and the vet a day"
    return _both(first, rest)


def _both(first: Candidate, rest: Candidate) -> Candidate:
    if first.calls[0].tool == "small_talk":
        return rest
    both = replace(together([first, rest]), certain=len(first.calls) + rest.certain)
    if rest.has_free_text and not first.changes:
        return both.doubted()  # "read notes.txt and add the action items"
    return both


def _after_free_text(
    first: Candidate, cut: _Cut, rest: Candidate, whole: Candidate | None, context: Context
) -> Candidate | None:
    """What follows a title or a note may be part of it."""
    as_one = (whole or together([first, rest])).doubted()
    if first.calls[0].tool != "add_task":
        return as_one  # a note can hold anything
    title_has_ended = cut.is_firm or _ends_in_date(cut.head, context)
    call = rest.calls[0]
    if call.tool == "add_task":
        if re.match(_ANOTHER_ADD, cut.tail, re.IGNORECASE):
            return _both(first, rest)
        # The rules for titles have had their say on "milk and eggs for Friday".
        read_as_several = whole and "also" in whole.calls[0].arguments
        if title_has_ended and not read_as_several:
            return _both(first, rest)
        return whole
    target = call.arguments.get("task_id")
    if target == "it" and call.tool == "delete_task":
        return None  # nobody adds a task to delete it, so what came first was no task
    edits_the_new_task = target == "it" and call.tool == "edit_task"
    if title_has_ended or isinstance(target, int) or edits_the_new_task:
        return _both(first, rest)
    if target or "search" in call.arguments:
        return as_one  # "call the bank and cancel the dentist"
    if " " not in cut.tail:
        return whole  # "logo from Tom, waiting"
    return _both(first, rest)


def _ends_in_date(text: str, context: Context) -> bool:
    return any(end == len(text) for _, end in find_dates(text, context.now))
