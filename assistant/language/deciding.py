"""The one place that decides what becomes of a reading: act, ask or pass on."""

from collections.abc import Sequence

from msgspec.structs import replace

from assistant.calls import Call, Guess
from assistant.language import slots
from assistant.language.candidates import Candidate, Doubt
from assistant.language.context import Context
from assistant.language.references import THESE, THIS_ONE, read_places

_OF_A_NEW_TASK = {"remind", "priority", "project", "tags", "deadline", "estimate"}


def decide(
    message: str, candidate: Candidate | None, context: Context, *, has_model: bool
) -> Sequence[Call]:
    """The calls to run, or none to pass the message on. A guessed call asks before it commits."""
    if candidate is None:
        return []
    if amended := _offer_with_a_detail(candidate, context):
        return [amended]
    doubt = max(candidate.doubt, _doubt_from_the_conversation(message, candidate, context))
    if doubt and has_model:
        return []
    if doubt <= Doubt.UNRESOLVED or not candidate.changes:
        return candidate.calls  # at worst, an error or a list that was not wanted
    guess = Guess.OFFER if doubt == Doubt.UNASKED else Guess.MEANING
    certain = candidate.certain if doubt == candidate.doubt else 0
    guesses = [replace(call, guess=guess) for call in candidate.calls[certain:]]
    return [*candidate.calls[:certain], *guesses]


def _offer_with_a_detail(candidate: Candidate, context: Context) -> Call | None:
    """To "Add it?", "remind me an hour before" says yes, and gives the new task that reminder."""
    offer, (call, *others) = context.unanswered, candidate.calls
    if not (offer and offer.tool == "add_task" and call.tool == "edit_task" and candidate.sure):
        return None
    details = dict(call.arguments)
    if others or details.pop("task_id", None) != "it" or not details.keys() <= _OF_A_NEW_TASK:
        return None
    if "also" in offer.arguments:
        return None
    return Call(offer.tool, offer.arguments | details)


def _doubt_from_the_conversation(message: str, candidate: Candidate, context: Context) -> Doubt:
    if context.model_has_asked and slots.period(message, context):
        return Doubt.WORDING  # "Friday" answers "Friday or Saturday?"
    target = str(candidate.calls[0].arguments.get("task_id")).lower()
    if read_places(target) and not context.shown:
        return Doubt.UNRESOLVED  # a model may have listed tasks in its own words
    if target not in THIS_ONE and target not in THESE:
        return Doubt.NONE
    if context.unanswered:
        return Doubt.WORDING  # "it" may be what the question was about
    return Doubt.NONE if context.it else Doubt.UNRESOLVED
