"""Requests for a reminder, in words that no exact form has. The title stays with the rules."""

import re

from assistant.calls import Call
from assistant.language import verbs
from assistant.language.candidates import Candidate, Unsure
from assistant.language.context import Context
from assistant.language.learned.hearing import Said
from assistant.language.learned.pieces import Kind
from assistant.language.learned.reader import meaning
from assistant.language.learned.words import split
from task_tools import add_sentences

# These also open requests of other kinds: "tell me the score", "make sure it is locked".
_WEAK_CUES = "note tell know sure heads shout buzz prompt".split()
# The request ends with the first of these, and with any of the next that follow it.
_CUES = (
    _WEAK_CUES
    + """remind reminder reminders reminding reminded remember forget forgetting
    nudge ping alert notification""".split()
)
_AFTER_A_CUE = ("me", "myself", "us", "set", "up", "again")
_LAST_CLAUSE = r"(.+)(?:[,.;!]| [-–—]| so| and) (.*\b(?:remind|reminder|forget)\b.*)"


@meaning("remind", free_text=True)
def remind(said: Said, context: Context) -> Candidate | None:
    """ "Would you mind reminding me to ...", with a date on either side of the request."""
    cues = said.all(*_CUES)
    if not cues:
        return None
    end = cues[0].end
    while end < len(said.words) and said.words[end].plain in _AFTER_A_CUE:
        end += 1
    if any(piece.start < end for piece in said.unexplained):
        return None
    if said.mention and said.mention.start < end:
        return None
    dates = [said.words_of(date) for date in said.all(Kind.WHEN, Kind.REPEAT) if date.end <= end]
    rest = [word.typed for word in said.words[end:]]
    if not rest:
        return None
    if rest[1:] and rest[0].lower() in ("i", "we") and verbs.verb_of(rest[1]):
        rest[0] = "to"  # "make sure I call"
    candidate = _adding(" ".join([*dates, *rest]), context)
    if candidate and cues[0].token in _WEAK_CUES and not _is_a_dated_errand(candidate):
        return None
    return candidate


@meaning("remind_of_that", free_text=True)
def remind_of_that(said: Said, context: Context) -> Candidate | None:
    """ "I have to ring the bank at 2, remind me"."""
    clauses = re.fullmatch(_LAST_CLAUSE, said.text, re.IGNORECASE)
    if clauses is None or not said.has(Kind.WHEN, Kind.REPEAT):
        return None
    candidate = _adding(clauses[1].rstrip(","), context)
    if candidate is None:
        return None
    request_starts = len(said.words) - len(split(clauses[2]))
    says_more = any(
        piece.start >= request_starts
        for piece in (*said.unexplained, *said.all(Kind.WHEN, Kind.REPEAT, Kind.LENGTH))
    )
    if says_more:
        return None
    if context.named(candidate.calls[0].arguments.get("title", "")):
        return candidate.doubted()  # it may be news of that task
    return candidate


def _is_a_dated_errand(candidate: Candidate) -> bool:
    task = candidate.calls[0].arguments
    return "due_date" in task and verbs.verb_of(task["title"]) is not None


def _adding(text: str, context: Context) -> Candidate | None:
    match add_sentences.recalled(text, context):
        case dict(arguments):
            return Candidate([Call("add_task", arguments)], changes=True)
        case Unsure(value=dict(arguments), doubt=doubt):
            return Candidate([Call("add_task", arguments)], changes=True, doubt=doubt)
    return None
