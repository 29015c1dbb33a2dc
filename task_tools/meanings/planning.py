"""Plans, whether the work fits, and what has happened to the day."""

import re

from assistant.calls import Call
from assistant.language.candidates import Candidate
from assistant.language.context import Context
from assistant.language.learned.hearing import Said
from assistant.language.learned.pieces import Kind
from assistant.language.learned.reader import CONFIDENT, meaning
from task_tools import plan_sentences
from task_tools.meanings.subjects import mentioned, show

_TOOLS = {"plan": "plan_time", "fit": "check_fit"}


@meaning(*_TOOLS)
def about_a_period(said: Said, context: Context) -> Candidate | None:
    if said.mention or len(said.unexplained) > 1:
        return None
    words = [said.words_of(piece) for piece in said.all(Kind.WHEN, "week", "morning", "afternoon")]
    arguments: dict[str, str] = {}
    if words:
        # The "in" of "fit in tomorrow" belongs to the verb.
        period = plan_sentences.span(re.sub(r"^(in|on) (?!\d)", "", " ".join(words)), context)
        if period is None:
            return None
        arguments["period"] = period
    elif said.has("day"):
        arguments["period"] = "today"
    if said.intent == "plan" and said.has("what", "where", "look"):
        arguments["look"] = "true"
    return show(_TOOLS[said.intent], **arguments)


@meaning("why")
def why(said: Said, context: Context) -> Candidate | None:
    found = mentioned(said, context)
    if found is None or len(said.unexplained) > 1:
        return None
    return show("explain_plan", task_id=found.reference)


@meaning("delayed")
def delayed(said: Said, context: Context) -> Candidate | None:
    length = said.first(Kind.LENGTH)
    if length and not said.mention:
        return _adjusting(said, late=length)
    return None


@meaning("time_off")
def time_off(said: Said, context: Context) -> Candidate | None:
    dates = said.all(Kind.WHEN)
    when = None
    if len(dates) == 1:
        when = plan_sentences.spans(said.words_of(dates[0]), context)
    if when and not said.mention:
        return _adjusting(said, keep_free=when)
    return None


@meaning("worked")
def worked(said: Said, context: Context) -> Candidate | None:
    length, found = said.first(Kind.LENGTH), mentioned(said, context)
    if not (length and found) or found.doubt:
        return None
    return _adjusting(said, task_id=found.reference, worked=length)


def _adjusting(said: Said, **arguments: object) -> Candidate | None:
    """Only when it is sure: a guess is put to the user as a change to tasks, and this is none."""
    if said.unexplained or said.confidence < CONFIDENT or said.has("?"):
        return None
    return Candidate([Call("adjust_plan", arguments)], changes=True)
