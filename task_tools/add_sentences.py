"""The exact ways to ask for a new task, and the readers of their slots."""

import re

from assistant.language import slots, verbs
from assistant.language.candidates import Doubt, Filling, Reader, Unsure, doubting
from assistant.language.context import Context
from assistant.language.dates.finder import mask_quotes
from assistant.language.dates.words import CARDINALS
from assistant.language.filing import with_project_marked
from assistant.language.new_task import Draft
from assistant.language.references import THIS_ONE
from assistant.language.sentences import plain
from assistant.language.several import read_announced_tasks, read_tasks
from assistant.language.slots import A_TASK, MY_TASKS

_ONTO = "(to|on|onto|in|into)"
_CREATE = "(add|create|make|set|set up|setup|put|put in|schedule|send me|enter|new)"
_A_NEW_TASK = (
    f"[a|an|another] [new|recurring|repeating|calendar|quick] {A_TASK} [alert|alarm|notification]"
)
_WANT = "(i need|i want|id like|i would like|give me|get|have)"
_JOT = "(jot|write|mark|put|note) down"
_PUT = f"[i need to] (add|put|include|place|write|insert|throw|stick|pop|{_JOT}|note)"
_REMIND = "(remind|reminder|ping|nudge) me"

FORMS = (
    f"[i need to] {_CREATE} [me] {_A_NEW_TASK} [for me] [called|named|titled] <thing>",
    f"{_CREATE} {_A_NEW_TASK} (<thing> {_ONTO} {MY_TASKS}|{_ONTO} {MY_TASKS} <thing>)",
    f"{_CREATE} [a|an] [new] <priority> {A_TASK} <thing>",
    f"{_CREATE} (a|an) [new] <project:one_word> {A_TASK} (to|for|about) <thing>",
    "(add [these|the following|two|three|four|some] (tasks|todos)|brain dump|todos) <several>",
    f"{_WANT} (a|another) [new] {A_TASK} [set [up]] [for me] <thing>",
    f"[({_CREATE}|{_WANT}) [a|an] (reminder|alert|alarm) to] {_REMIND} <recalled>",
    f"(({_REMIND}|alert me) with a reminder|(remember|dont forget) to {_REMIND}) <thing>",
    f"{_CREATE} [me] [a|an] <due_date:when> (reminder|reminders) [for me] <thing>",
    f"<due_date:when> [please] ({_REMIND}|{_CREATE} a {A_TASK}) <recalled>",
    f"{_PUT} <thing> {_ONTO} {MY_TASKS} [for me] [<due_date:when>|<marks>]",
    f"{_PUT} <thing> {_ONTO} [my|the] <project> (list|project)",
    f"({_PUT} {_ONTO} {MY_TASKS}|{_ONTO} {MY_TASKS} [please] (add|put)) <thing>",
    f"i (need|want) <thing> (added|put) {_ONTO} {MY_TASKS}",
    f"(add|put) {_ONTO} [my|the] <project:heading> <several>",
    "[i need to] (set [up]|create|make) [a|an] <thing:unlisted> reminder [<due_date:when>]",
    f"((alert|notify) me|({_CREATE}|{_WANT}) (an alert|a notification)) <timed>",
    f"<description:aside> [so|please|(can|could|will) you [please]] {_REMIND} <thing>",
    f"(<:greeted>|google|siri|alexa) [please] {_REMIND} <recalled>",
    "add <thing> as a (task|todo|reminder)",
    "add <thing:loose>",
    "(todo|to do|task add|remember to|note to self|reminder|remind (to|that|about|of)) <thing>",
    "(jot down|pencil in|make a note (to|that)) <thing>",
    "(dont let me forget|i dont want to forget|dont forget) <recalled>",
    "[i need to] (be|get) (reminded|notified) <recalled>",
    "[i] (need to|have to|must|gotta) remember (to|that) <thing>",
    "add [a] (subtask|step) (to|under|for) <parent:introducing> <thing>",
    "add <thing> as a (subtask|step) (of|to|under) <parent:known>",
    "add ([a] (subtask|step) <thing> (to|under)|<thing> under) <parent:ids>",
    "(add (subtasks|steps) (to|under) <parent:introducing>|break <parent:known> into) <several>",
)

_QUESTIONS = frozenset("what whats when where who why how which again".split())
_LIST_WORDS = frozenset("task tasks todo item list reminder reminders".split())
_SMALL_WORDS = frozenset("a the my new to do".split())
_LEFT_OVER = frozenset({"", *"a an the repeating recurring notification later".split()})
_HEDGES = frozenset("if when unless once after before dont not no never".split())
_SUM_WORDS = frozenset("and to plus together for me hundred thousand million point".split())
_NO_TITLE_OPENS = frozenset("this these that it up all to onto alarm alarms".split())
_AN_EDIT = (
    r"^(an? (deadline|due date|comment|estimate|project|tag|note)|subtasks?|due date)\b"
    r"|^the .* task (to|in)\b|\b(estimate to|under|to task) #?\d+$|^\d{1,3} to\b"
    r"|\bto .* reminder$"
)
_FILED = re.compile(r"(.+) (?:to|under) (\S+)")
# Other things that people add to.
_ELSEWHERE = frozenset(
    "calendar playlist list queue library cart order contacts favorites favourites account plan "
    "policy card alarm alarms timer song songs bag basket schedule mix phone".split()
)


def thing(text: str, context: Context) -> Filling:
    """What is to be added, when the rest of the sentence plainly asks for a task."""
    return _filling(_draft(text, context))


def unlisted(text: str, context: Context) -> Filling:
    """ "Set my dentist reminder for 5" is about the one that there is."""
    if plain(text.split()[0]) in ("my", "the", "that") and context.named(text):
        return None
    return thing(text, context)


def recalled(text: str, context: Context) -> Filling:
    """What follows "remind me", which may have only a time, or may ask to be told now."""
    first, second, *_ = (plain(word) for word in (*text.split(maxsplit=2), "", ""))
    if first in _QUESTIONS:  # "remind me what I have to do"
        return None
    if first in ("of", "about") and second in _QUESTIONS:
        return None
    if draft := _draft(text, context):
        told_now = first == "the" or (first, second) == ("of", "the")
        if told_now and "due_date" not in draft.arguments:
            return None
        return _filling(draft)
    due = slots.when(text, context)  # "ping me in 5 minutes"
    if isinstance(due, str):
        return Unsure({"title": "Reminder", "due_date": due}, Doubt.LITERAL)
    return None


def timed(text: str, context: Context) -> Filling:
    """What follows "alert me", which is about a task only if it says when."""
    draft = _draft(text, context)
    if draft and "due_date" in draft.arguments:
        return _filling(draft)
    return None


def several(text: str, context: Context) -> Filling:
    """ "milk, eggs and call Sam tomorrow", after a lead-in that announces more than one task."""
    draft = read_announced_tasks(text, context.now)
    if draft is None or "title" not in draft.arguments:
        return None
    return Unsure(draft.arguments, max(draft.doubt, Doubt.LITERAL))  # a title may hold an "and"


def heading(text: str, context: Context) -> Filling:
    """The "acme:" of "add to acme: fix the footer"."""
    if not text.endswith(":"):
        return None
    return slots.project(text.removesuffix(":").removesuffix(" project"), context)


def aside(text: str, context: Context) -> Filling:
    """A sentence of background before a request, which is kept as the task's notes."""
    if text[-1] in ".;!-–—" and _HEDGES.isdisjoint(map(plain, text.split())):
        return Unsure(text.rstrip(" ;,-–—"), Doubt.LITERAL)
    return None


def greeted(text: str, context: Context) -> Filling:
    """The name that someone is used to calling an assistant by: "Siri,"."""
    is_a_name = text.endswith(",") and text[:-1].isalpha() and plain(text) not in _HEDGES
    if is_a_name and not slots.when(text, context):
        return text
    return None


def one_word(text: str, context: Context) -> Filling:
    """The "work" of "a work task", which may be a project or only say what kind of task it is."""
    if not text.isalpha() or text.lower() in _LEFT_OVER or slots.priority(text, context):
        return None
    if context.has_project(text):
        return Unsure(text, Doubt.LITERAL)
    if slots.when(text, context):
        return None
    return Unsure(text)


def loose(text: str, context: Context) -> Filling:
    """What follows a bare "add", which people also say of songs, contacts and numbers."""
    words = [plain(word) for word in mask_quotes(text).split()]
    if words[0] in _NO_TITLE_OPENS or re.search(_AN_EDIT, " ".join(words[:40])) or _is_a_sum(words):
        return None
    # In "return books to the library", the place goes with the title's own verb.
    verb = verbs.verb_of(text)
    places = []
    if not verb or words[1:2] == ["to"]:
        places = _places(words)
    if any(_ELSEWHERE.intersection(place) for place in places):
        return None
    filed = None
    if verb in (None, "buy"):
        filed = _FILED.fullmatch(text)
    if filed and context.has_project(filed[2]):
        text = f"{filed[1]} #{filed[2]}"
    draft = _draft(text, context, joined=False)
    if draft is None:
        return None
    if filed and "also" in draft.arguments and "project" not in draft.arguments:
        return Unsure(draft.arguments)  # "eggs, jam and tea to shopping"
    if any(place[0] == "my" for place in places):
        return Unsure(draft.arguments)
    return _filling(draft)


def _places(words: list[str]) -> list[list[str]]:
    """The words that say what something is added to."""
    places = []
    for at, word in enumerate(words[:-1]):
        if word in ("to", "into", "onto", "on", "in") and words[at + 1] == "my":
            places.append(words[at + 1 : at + 8])
        elif word in ("to", "into", "onto", "under"):
            places.append(words[at + 1 : at + 4])
    return places


def _draft(text: str, context: Context, *, joined: bool = True) -> Draft | None:
    draft = read_tasks(with_project_marked(text, context), context.now, joined=joined)
    if draft is None or _names_nothing_new(draft.arguments.get("title", "")):
        return None
    return draft


def _filling(draft: Draft | None) -> Filling:
    if not draft:
        return None
    return doubting(draft.arguments, draft.doubt)


def _names_nothing_new(title: str) -> bool:
    """What is left of a lead-in or of an edit: "a task", "my list", "it", "3"."""
    is_a_tasks_number = title.isdecimal() and len(title) < 4
    if is_a_tasks_number or title in _LEFT_OVER or title.lower() in THIS_ONE:
        return True
    words = {plain(word) for word in title.split()} - _SMALL_WORDS
    return bool(words) and words <= _LIST_WORDS


def _is_a_sum(words: list[str]) -> bool:
    others = [word for word in words if word not in _SUM_WORDS and word not in CARDINALS]
    return len(words) > 2 and not any(letter.isalpha() for word in others for letter in word)


_OF_TITLES = (thing, unlisted, recalled, timed, several, loose)
READERS: dict[str, Reader] = {
    reader.__name__: reader for reader in (*_OF_TITLES, heading, aside, greeted, one_word)
}
