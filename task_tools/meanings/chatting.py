"""Pleasantries, talk that asks for no change, and what a to-do list can't do."""

from assistant.language.candidates import Candidate, Doubt
from assistant.language.context import Context
from assistant.language.learned.hearing import Said
from assistant.language.learned.reader import CONFIDENT, meaning
from task_tools.meanings.subjects import show

_LIMITS = ("no_sharing", "no_places", "no_timers", "no_files")


@meaning("greet", "thank", "bye")
def pleasantry(said: Said, context: Context) -> Candidate | None:
    if said.mention and said.mention.names[0].tasks:
        return None
    if len(said.unexplained) > 3 or len(said.unexplained) == len(said.pieces):
        return None
    return show("small_talk", about=said.intent)


@meaning("agree")
def nod(said: Said, context: Context) -> Candidate | None:
    """A model may have proposed something that this agrees to."""
    if said.unexplained:
        return None
    return show("small_talk", about=said.intent).doubted(Doubt.LITERAL)


@meaning("leave")
def leave(said: Said, context: Context) -> Candidate | None:
    if said.confidence < CONFIDENT or (said.mention is None and said.unexplained):
        return None
    return show("small_talk", about=said.intent).doubted()


@meaning(*_LIMITS, needs_cue=True)
def limit(said: Said, context: Context) -> Candidate | None:
    waits_for_nothing = said.intent == "no_places" and not said.has(
        "when", "if", "once", "soon", "time"
    )
    if said.confidence < CONFIDENT or waits_for_nothing:
        return None
    return show("small_talk", about=said.intent).doubted()
