"""The exact ways to add to a checklist, see it and take from it."""

import re

from assistant.language import slots, verbs
from assistant.language.candidates import Doubt, Filling, Reader, Unsure, doubting
from assistant.language.context import Context
from assistant.language.new_task import read_new_task
from assistant.language.sentences import plain
from assistant.language.slots import SHOW
from assistant.storage import projects
from assistant.tasks import names
from assistant.tasks.view import View

_PUT = "[(i|we) need to] (add|put|stick|pop|throw|include|write|(jot|write|put) down)"
_ONTO = "(to|on|onto|in|into)"
_MY = "[my|the|our|a|a new]"
_A_LIST = f"{_MY} <project:list_name> (list|checklist)"
_KNOWN_LIST = "[my|the|our] <project:checklist> [list|checklist]"

ADD_FORMS = (
    f"{_PUT} <items> {_ONTO} {_A_LIST} [too|as well|for me] [<due_date:when>]",
    f"{_PUT} <items> {_ONTO} [my|the|our] <project:checklist_or_shop> [too]",
    f"{_PUT} <items> <project:marked_checklist>",
    f"({_PUT} {_ONTO} {_A_LIST}|{_ONTO} {_A_LIST} [please] (add|put)) <items>",
    f"(i|we) (need|want) <items> [added|put] {_ONTO} {_A_LIST}",
    f"(start|make|create|new) {_A_LIST} (with|of) <items>",
    "<project:headed_list> <items>",
    "<project:checklist> list add <items>",
    "([were|we are|im|i am] [almost|nearly|running|all] (out of|low on)|we ran out of) <shortage>",
    "[we|i] need [more|some] <staples>",
)
EDIT_FORMS = (f"(move <task_id:known>|put <task_id:ids>) {_ONTO} {_A_LIST}",)
VIEW_FORMS = (
    f"[{SHOW}|open|(whats|what is) [left|still] (on|in)] {_KNOWN_LIST}",
    "[(show|read) [me]|(whats|what is) (on|in)] (my|the|our) <project:missing_list> list",
    "<project:shop> list",
    "(whats|what is) [still] <project:list_at_hand>",
)
DELETE_FORMS = ("(remove|delete|take|drop|scratch) <listed_items>",)
COMPLETE_FORMS = (
    "((tick|check|cross) [off]|got|bought|packed) <listed_items>",
    "[i] packed <task_id:known>",
)

# A list of this name is the main one, or is some other program's.
_NOT_OURS = frozenset(
    """todo to do task tasks reminder reminders chore chores errand errands current whole entire
    main this that my the our a an your new of on in play contact contacts favorites favourites
    friends mailing email block blocked spam call song songs""".split()
)
_NO_ITEMS = frozenset("it this that these those them everything something all".split())
_OF_A_CLAUSE = frozenset("what whats you me everything".split())
_OCCASIONS = ("christmas", "xmas", "easter", "thanksgiving", "halloween")  # names, and not dates
_LONGEST_NAME = 3  # words
_OFF_A_LIST = r"(?i)(.+) (?:from|off|off of|on) (?:my |the |our )?#?(.+?)(?: list)?[.!]*"


def list_name(text: str, context: Context) -> Filling:
    """A checklist, or one that is yet to be started. Other projects have forms of their own."""
    name = text.lstrip("#")
    words = name.split()
    if known := projects.checklist_called(name):
        return known
    if len(words) > _LONGEST_NAME or not _NOT_OURS.isdisjoint(map(plain, words)):
        return None
    if slots.period(name.removesuffix("'s"), context) and name.lower() not in _OCCASIONS:
        return None  # "tomorrow's list"
    if context.has_project(name):
        if name.lower() in projects.SHOPPING:
            return name
        return None
    if not name[0].isalnum():
        return None
    return {"project": name, "checklist": True}


def checklist(text: str, context: Context) -> str | None:
    return projects.checklist_called(text.lstrip("#").rstrip(".?!:"))


def checklist_or_shop(text: str, context: Context) -> Filling:
    name = text.rstrip(".!")
    if name.lower() in projects.SHOPPING:
        return list_name(name, context)
    return checklist(name, context)


def shop(text: str, context: Context) -> str | None:
    """The shopping list, also before there is one."""
    if text.lower() in projects.SHOPPING:
        return text
    return None


def list_at_hand(text: str, context: Context) -> str | None:
    """ "What's left?" is about a checklist while the talk is of its items."""
    if plain(text) != "left":
        return None
    spoken_of = {task.project for task in context.numbered(context.it).values()}
    if len(spoken_of) == 1:
        return projects.checklist_called(spoken_of.pop() or "")
    return None


def marked_checklist(text: str, context: Context) -> str | None:
    if text.startswith("#"):
        return checklist(text, context)
    return None


def headed_list(text: str, context: Context) -> Filling:
    """The "shopping list:" of "shopping list: milk, eggs"."""
    if not text.endswith(":"):
        return None
    name = re.sub(r"(?i)^(my|the|our) ", "", text[:-1])
    if name.lower().endswith(" list"):
        return list_name(name[: -len(" list")], context)
    return checklist(name, context)


def missing_list(text: str, context: Context) -> Filling:
    is_a_filter = slots.view(f"{text} list", context) is not None  # "my overdue list"
    if isinstance(list_name(text, context), dict) and not is_a_filter:
        return text
    return None


def items(text: str, context: Context) -> Filling:
    from assistant.language.items import MOST_ITEMS, read_items

    typed = read_items(text)
    if not 0 < len(typed) <= MOST_ITEMS or plain(typed[0].split()[0]) in _NO_ITEMS:
        return None
    if _is_a_clause(text):
        return None
    if slots.ids(text, context) is not None:
        return None  # "put 3 and 4 on my shopping list" moves those tasks
    drafts = [read_new_task(item, context.now, joined=False) for item in typed]
    tasks = [draft.arguments for draft in drafts if draft and "title" in draft.arguments]
    if len(tasks) < len(typed):
        return None
    doubt = max(draft.doubt for draft in drafts if draft)
    first, *others = tasks
    if others:
        first = first | {"also": others}
    return doubting(first, doubt)


def _is_a_clause(text: str) -> bool:
    """As in "I need to know what is on my shopping list"."""
    words = [plain(word) for word in text.split()]
    return words[0] in ("to", "for", "in", "i") or not _OF_A_CLAUSE.isdisjoint(words)


def shortage(text: str, context: Context) -> Filling:
    """What has run out goes on the shopping list, if there is one. It may be time or patience."""
    from assistant.language.items import are_staples, read_items

    shopping, found = projects.checklist_called("shopping"), items(text, context)
    if shopping is None or not isinstance(found, dict):
        return None
    found = found | {"project": shopping}
    if are_staples(read_items(text)):
        return found
    return Unsure(found, Doubt.UNASKED)


def staples(text: str, context: Context) -> Filling:
    found = shortage(text, context)
    is_a_deed = plain(text.split()[0]) == "to" or (" " in text and verbs.verb_of(text))
    if isinstance(found, dict) and not is_a_deed:
        return found
    return None


def listed_items(text: str, context: Context) -> Filling:
    """ "Bread from the shopping list": items that are looked for in that list alone."""
    found = re.fullmatch(_OFF_A_LIST, text)
    if not found:
        return None
    name = projects.checklist_called(found[2])
    if not name:
        return None
    from assistant.language.items import read_items

    ids = []
    for item in read_items(re.sub(r"(?i) off$", "", found[1])):
        similar = context.listed(View(project=name, words=names.key_words(item), words_in="title"))
        best = names.best_fits(item, similar)
        if len(best) != 1 or not names.key_words(item):
            return None
        ids.append(best[0].id)
    return {"task_id": ids}


_OF_LISTS = (list_name, checklist, checklist_or_shop, marked_checklist, headed_list, missing_list)
READERS: dict[str, Reader] = {
    reader.__name__: reader
    for reader in (*_OF_LISTS, shop, list_at_hand, items, shortage, staples, listed_items)
}
