"""Pleasantries, talk that asks for no change, and what a to-do list can't do."""

import re

from assistant.calls import Arguments
from assistant.language.candidates import Candidate, Doubt
from assistant.language.context import Context
from assistant.language.courtesy import is_question
from assistant.language.learned.hearing import Said
from assistant.language.learned.pieces import Kind
from assistant.language.learned.reader import CONFIDENT, meaning, only_looking
from assistant.tasks.names import fits
from assistant.tasks.task import Task
from task_tools.meanings.subjects import Subject, show

_ASKS_OF_THE_PAST = r"(?i)(when )?(did|has|have|was|were)(n['’]?t)? "
_TOOK_THEIRS = r"(?i)\w+ (has |just )?(had|took|taken) (his|her|their) [\w ]+"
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
    if said.mention and re.match(_ASKS_OF_THE_PAST, said.text) and is_question(said.text):
        return _record(said) or only_looking(said, context)
    if dose := _someones_own_dose(said):
        return Subject(dose.id).call("complete_task").doubted()
    if said.confidence < CONFIDENT or (said.mention is None and said.unexplained):
        return None
    return show("small_talk", about=said.intent).doubted()


def _record(said: Said) -> Candidate | None:
    """ "Did Mum have her insulin?" is answered by what was ticked off, whoever did it."""
    series = _the_series(said)
    if series is None or said.has("cancelled", "moved"):
        return None
    asked: Arguments = {"name": series.id, "whether": not said.has("when")}
    if period := said.first(Kind.WHEN):
        asked["period"] = period
    return show("when_done", **asked).doubted()


def _someones_own_dose(said: Said) -> Task | None:
    """ "Mum took her pills" is someone else's doing, and just what "Mum's pills" waits for."""
    series = _the_series(said)
    if series and re.fullmatch(_TOOK_THEIRS, said.text) and fits(said.words[0].plain, series.title):
        return series
    return None


def _the_series(said: Said) -> Task | None:
    match said.mention and said.mention.names[0].tasks:
        case [Task() as task] if task.repeat:
            return task
    return None


@meaning(*_LIMITS, needs_cue=True)
def limit(said: Said, context: Context) -> Candidate | None:
    waits_for_nothing = said.intent == "no_places" and not said.has(
        "when", "if", "once", "soon", "time"
    )
    if said.confidence < CONFIDENT or waits_for_nothing:
        return None
    return show("small_talk", about=said.intent).doubted()
