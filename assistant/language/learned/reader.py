"""From what was heard to a candidate, by the function that each intent has for its meaning."""

import re
from collections.abc import Callable, Collection
from itertools import dropwhile, pairwise

from msgspec import Struct
from msgspec.structs import replace

from assistant.calls import Call
from assistant.language import slots, verbs
from assistant.language.candidates import Candidate, Doubt, Unsure
from assistant.language.context import Context
from assistant.language.courtesy import Mood, core_of, is_question, pleasantry_in
from assistant.language.dates import DateError
from assistant.language.dates.finder import find_dates
from assistant.language.dates.tokens import tokenize
from assistant.language.learned.hearing import Said, hear
from assistant.language.learned.mentions import Way
from assistant.language.learned.model import ASIDE, shipped
from assistant.language.learned.pieces import Kind, Piece
from assistant.language.learned.words import Word
from assistant.language.references import read_ids

CONFIDENT = 0.85  # enough to act on
PLAUSIBLE = 0.6  # enough to ask about
POSSIBLE = 0.35  # enough to show something, if every word is explained
_LONGEST_PLEASANTRY = 5  # words after its opener
MOST_UNEXPLAINED = 4  # words; with more, a guess is not worth a question
_DENIALS = frozenset("not no never if unless except or wish almost nearly half".split())
_TIME_OF_DAY = re.compile(r"(?i)\d ?[ap]m\b|\d:\d\d|\bnoon\b|day at \d")
_DETERMINERS = ("the", "my", "our")
_SPEAKING_OF_AN_ID = ((Way.NUMBER, "is"), (Way.NUMBER, "due"))
_SHORT_OF = re.compile(r"(we need|(we are )?(out of|low on)) (?!to )")
_OBLIGED = re.compile(r"^(((i|we) )?(need|have|got|have got) to|(i|we) (will|(am|are) going to)) ")

Interpret = Callable[[Said, Context], Candidate | None]


class Meaning(Struct, frozen=True):
    interpret: Interpret
    takes: Collection[str]
    free_text: bool
    needs_cue: bool


MEANINGS: dict[str, Meaning] = {}


def meaning(
    *intents: str, takes: Collection[Kind] = (), free_text: bool = False, needs_cue: bool = False
) -> Callable[[Interpret], Interpret]:
    """Register what these intents call for. The function gives None if it can't be that after all.

    takes: kinds of unknown word that it accounts for itself.
    free_text: it takes every word that is left, as a title or a name.
    needs_cue: a task's name is all that it needs, so a word must be there that calls for it.
    """

    def register(interpret: Interpret) -> Interpret:
        MEANINGS.update(dict.fromkeys(intents, Meaning(interpret, takes, free_text, needs_cue)))
        return interpret

    return register


def read(text: str, context: Context) -> Candidate | None:
    core = core_of(text, dropping=(Mood.PLAIN, Mood.ASKING))
    request = " ".join(core.words)
    candidate = _best(request, context, addressed=Mood.ASKING in core.moods)
    if request != text and len(core.words) <= _LONGEST_PLEASANTRY:
        whole = _best(text, context, addressed=False)  # "hi there" is not "hi" and then "there"
        if whole and whole.calls[0].tool == "small_talk":
            idle = candidate is None or candidate.doubt == Doubt.UNASKED
            if idle or whole.doubt < Doubt.WORDING:
                return whole
            return candidate
    if _asks_nothing(candidate) and (about := pleasantry_in(text)):
        return Candidate([Call("small_talk", {"about": about})], False, Doubt.LITERAL)
    return candidate


def _asks_nothing(candidate: Candidate | None) -> bool:
    if candidate is None or candidate.calls[0].tool == "small_talk":
        return candidate is None or not candidate.sure
    title = candidate.calls[0].arguments.get("title", "")
    is_bare = candidate.calls[0].arguments.keys() == {"title"} and not verbs.verb_of(title)
    return candidate.doubt == Doubt.UNASKED and is_bare


def _best(text: str, context: Context, *, addressed: bool) -> Candidate | None:
    """The way of taking the sentence apart that explains the most words decides."""
    rival = False  # whether a better way took it as a change to a task on the list
    heard = map(_as_errand, hear(text, context, addressed=addressed))
    for said in sorted(heard, key=_rank):
        meant = MEANINGS.get(said.intent)
        if meant is None:  # some other subject
            if not said.unexplained and said.confidence >= CONFIDENT:
                return None
            continue
        candidate = _candidate(said, meant, context)
        if candidate:
            if rival and meant.free_text:
                return candidate.doubted()
            return candidate
        named = bool(said.mention and said.mention.names[0].tasks)
        rival |= named and said.confidence >= CONFIDENT and not meant.free_text
    return None


def _as_errand(said: Said) -> Said:
    """An errand can be about anything, so its verb and its date say more than the model can."""
    if said.mention or not said.unexplained:
        return said
    undated = dropwhile(lambda piece: piece.token == Kind.WHEN, said.pieces)
    if _SHORT_OF.match(" ".join(said.plain(said.pieces))):
        return replace(said, intent="capture", confidence=CONFIDENT)
    errand, obliged = _OBLIGED.subn("", " ".join(said.plain(list(undated))))
    first, second, *_ = (*errand.split(), "", "")
    dated = said.has(Kind.WHEN, Kind.REPEAT)
    openers = verbs.VERBS if obliged and dated and said.intent == "other" else verbs.ERRANDS
    if first in openers and second not in ("me", "you"):
        is_one = said.confidence < CONFIDENT or (dated and said.intent == "other")
    else:  # nothing else opens with an unknown word and has a time of day
        opening = said.unexplained[0].start == 0 or first in _DETERMINERS
        opening |= said.intent == "capture"
        is_one = dated and opening and bool(_TIME_OF_DAY.search(said.text))
    if is_one:
        return replace(said, intent="capture", confidence=CONFIDENT)
    return said


def _rank(said: Said) -> tuple[int, bool, bool]:
    """Among equals, the order stays: the longest name first."""
    meant = MEANINGS.get(said.intent)
    left = _left_over(said, meant) if meant else said.unexplained
    # "Acme" is the project before it is a word of some title.
    as_project = said.has(Kind.PROJECT) and said.intent not in ASIDE
    # Any number can be taken for an id, so it says little unless something is said of it.
    is_spoken_of = any(pair in _SPEAKING_OF_AN_ID for pair in pairwise(said.shape))
    is_just_a_number = said.has(Way.NUMBER) and (
        said.intent in ASIDE or bool(left and not is_spoken_of)
    )
    weak = said.confidence < CONFIDENT or is_just_a_number
    return len(left), weak, not as_project


def _left_over(said: Said, meant: Meaning) -> list[Piece]:
    return [piece for piece in said.unexplained if piece.token not in meant.takes]


def _candidate(said: Said, meant: Meaning, context: Context) -> Candidate | None:
    left = [] if meant.free_text else _left_over(said, meant)
    if said.confidence < (PLAUSIBLE if said.unexplained else POSSIBLE):
        return None
    if said.mention and len(left) > MOST_UNEXPLAINED:
        return None
    if said.intent not in ASIDE and not _DENIALS.isdisjoint(said.plain(left)):
        return None  # a denial or a condition is not even worth a question
    if meant.needs_cue and not shipped().is_cued(said.shape, said.intent):
        return None
    said = replace(said, used=set())
    try:
        candidate = meant.interpret(said, context)
    except DateError:
        return None  # its words are a date, but not of the kind that this needs
    if candidate is None:
        return None
    if candidate.changes and is_question(said.text.removesuffix("?")):
        return only_looking(said, context)
    if candidate.changes and said.confidence < PLAUSIBLE:
        return None
    if candidate.changes and not (meant.free_text or candidate.has_free_text):
        if _cuts_up_a_date(said, context):
            return None
        candidate = candidate.leaving_out(_unused(said, candidate))
    if left or said.confidence < CONFIDENT:
        return candidate.doubted()
    return candidate


def only_looking(said: Said, context: Context) -> Candidate | None:
    """ "Is the rent urgent" sounds like an edit, and the task's row answers it."""
    if said.mention is None or said.intent == "capture":
        return None
    ids = [task.id for name in said.mention.names for task in name.tasks]
    if said.mention.way == Way.NUMBER:
        ids = read_ids(said.mention.names[0].words) or []
    elif said.mention.way == Way.POINTER:
        ids = list(context.it)
    if not ids:
        return None
    return Candidate([Call("show_task", {"task_id": ids})], changes=False).doubted()


def _unused(said: Said, candidate: Candidate) -> list[str]:
    """Strange words may have been passed on whole, as a name."""
    passed_on = str(candidate.calls[0].arguments.values())
    return [words for words in said.unused() if words != said.topic or words not in passed_on]


def _cuts_up_a_date(said: Said, context: Context) -> bool:
    """Whether it finds a use for the parts of an impossible one: task 31 in "31 February"."""
    if not (said.has(Kind.NUMBER, Way.NUMBER) and any(map(_is_a_month, said.words))):
        return False
    dates = (said.text[start:end] for start, end in find_dates(said.text, context.now))
    return any(isinstance(slots.when(date, context), Unsure) for date in dates)


def _is_a_month(word: Word) -> bool:
    return any("month" in token.meanings for token in tokenize(word.plain))
