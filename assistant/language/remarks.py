"""What people say around a request, which asks for nothing: "the shop rang", "it is sold out"."""

import re

from assistant.language import verbs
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
_TOO_COMMON = _OF_A_CLAUSE | frozenset("and out off his her all got get from".split())
_LONGEST = 10  # words


def is_clause(text: str) -> bool:
    if re.match(r"\w+['’]s \w", text):  # "Zoe's ill"
        return True
    words = _words(text)
    return not _OF_A_CLAUSE.isdisjoint(words) or any(map(verbs.is_past, words[1:]))


def is_reason(text: str, context: Context) -> bool:
    """Whether what follows a request only says why."""
    if verbs.is_past(_words(text)[0]):
        text = f"I {text}"  # "found a spare"
    return is_idle(text) and not (find_dates(text, context.now) or tasks_in(text, context))


def tasks_in(text: str, context: Context) -> set[int]:
    """The open tasks that a remark may be speaking of."""
    words = [word for word in _words(text) if len(word) > 2 and word not in _TOO_COMMON]
    return {task.id for word in words if not verbs.is_past(word) for task in context.named(word)}


def is_idle(text: str) -> bool:
    words = _words(text)
    if len(words) > _LONGEST or is_question(text) or re.search(r"[\d#@]", text):
        return False
    if words[0] in ("dont", "do", "never", "not") or verbs.verb_of(text):
        return False  # an order
    return is_clause(text) and _CATCHES.isdisjoint(words) and _OF_THE_LIST.isdisjoint(words)


def _words(text: str) -> list[str]:
    return [plain(word) for word in text.split()] or [""]
