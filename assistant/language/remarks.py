"""What people say around a request, which asks for nothing: "the shop rang", "it is sold out"."""

import re

from assistant.language import verbs
from assistant.language.candidates import Candidate, Doubt
from assistant.language.context import Context
from assistant.language.courtesy import is_question
from assistant.language.dates.finder import find_dates
from assistant.language.sentences import plain

# With one of these, the words have a subject and a verb.
_OF_A_CLAUSE = frozenset(
    """i im ive we weve he hes she shes they theyre theyve it its theres is are was were has have
    had isnt arent wasnt hasnt havent cant wont dont doesnt didnt never not too""".split()
)
# These could make the request a condition, a doubt, someone else's, or more than it says.
_CATCHES = frozenset(
    """if unless until once when whenever after before but except only though or maybe might may
    perhaps think thinks guess hope hopefully wish suppose imagine sure kidding joking joke mind
    wait meant mean wrong mistake ignore instead said says say told asked wants want should would
    could almost nearly half mostly partly still also again""".split()
)
# These speak of a change to the list, so what holds them is no mere remark.
_OF_THE_LIST = frozenset(
    """add remind reminder task list delete remove move cancel mark complete undo keep leave urgent
    important priority project takes due deadline done""".split()
)
_LONGEST = 10  # words


def is_clause(text: str) -> bool:
    words = _words(text)
    return not _OF_A_CLAUSE.isdisjoint(words) or any(map(verbs.is_past, words[1:]))


def is_reason(text: str, context: Context) -> bool:
    """Whether what follows a request only says why."""
    return _is_idle(text) and not (find_dates(text, context.now) or names_a_task(text, context))


def is_background(text: str, reading: Candidate | None, context: Context) -> bool:
    """Whether what comes before a request only says how it came about."""
    may_be_a_request = reading and reading.changes and reading.doubt < Doubt.UNASKED
    return _is_idle(text) and not may_be_a_request


def names_a_task(text: str, context: Context) -> bool:
    nouns = [word for word in _words(text) if len(word) > 3 and word not in _OF_A_CLAUSE]
    return any(context.named(word) for word in nouns if not verbs.is_known(word))


def _is_idle(text: str) -> bool:
    words = _words(text)
    if len(words) > _LONGEST or is_question(text) or re.search(r"[\d#@]", text):
        return False
    if words[0] in ("dont", "do", "never", "not") or verbs.verb_of(text):
        return False  # an order
    return is_clause(text) and _CATCHES.isdisjoint(words) and _OF_THE_LIST.isdisjoint(words)


def _words(text: str) -> list[str]:
    return [plain(word) for word in text.split()] or [""]
