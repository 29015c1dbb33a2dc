"""The many ways to ask for a new task, and the readers of their slots."""

import re
from typing import Any

from assistant.language import slots
from assistant.language.dates.finder import find_dates, mask_quotes
from assistant.language.dates.words import CARDINALS
from assistant.language.new_task import read_new_task
from assistant.language.references import THIS_ONE
from assistant.language.sentences import Reader, plain
from assistant.language.slots import A_TASK, MY_TASKS
from assistant.toolkit import Context, Unsure

_ONTO = "(to|on|onto|in|into)"
_CREATE = "(add|create|make|set|set up|setup|put|put in|schedule|send me|enter|new)"
_A_NEW_TASK = f"[a|an|another] [new|recurring|repeating] {A_TASK} [alert|alarm|notification]"
_WANT = "(i need|i want|id like|i would like|give me|get|have)"
_PUT = "[i need to] (add|put|include|place|write|insert|throw|(jot|write|mark|put) down|note)"
_REMIND = "(remind|reminder|ping|nudge) me"

FORMS = (
    f"[i need to] {_CREATE} [me] {_A_NEW_TASK} [for me] [called|named|titled] <thing>",
    f"{_CREATE} {_A_NEW_TASK} (<thing> {_ONTO} {MY_TASKS}|{_ONTO} {MY_TASKS} <thing>)",
    f"{_CREATE} [a|an] [new] <priority> {A_TASK} <thing>",
    "add [these|the following|two|three|four|some] (tasks|todos) <several>",
    f"{_WANT} (a|another) [new] {A_TASK} [set [up]] [for me] <thing>",
    f"[({_CREATE}|{_WANT}) [a|an] (reminder|alert|alarm) to] {_REMIND} <recalled>",
    f"({_REMIND} with a reminder|(remember|dont forget) to {_REMIND}) <thing>",
    f"{_CREATE} [me] [a|an] <due_date:when> reminder [for me] <thing>",
    f"<due_date:when> [please] ({_REMIND}|{_CREATE} a {A_TASK}) <recalled>",
    f"{_PUT} <thing> {_ONTO} {MY_TASKS} [for me] [<due_date:when>|<marks>]",
    f"{_PUT} <thing> {_ONTO} [my|the] <project> (list|project)",
    f"({_PUT} {_ONTO} {MY_TASKS}|{_ONTO} {MY_TASKS} [please] (add|put)) <thing>",
    "(set [up]|create|make) [a|an] <thing> reminder [<due_date:when>]",
    f"((alert|notify) me|({_CREATE}|{_WANT}) (an alert|a notification)) <timed>",
    f"<description:aside> [so|please|(can|could|will) you [please]] {_REMIND} <recalled>",
    "add <thing> as a (task|todo|reminder)",
    "add <thing:loose>",
    "(todo|task add|remember to|note to self|reminder|remind (to|that|about|of)) <thing>",
    "(dont let me forget|i dont want to forget|dont forget to) <recalled>",
    "[i need to] (be|get) (reminded|notified) <recalled>",
    "(i need to|i have to) remember (to|that) <thing>",
    "add [a] (subtask|step) (to|under|for) <parent:introducing> <thing>",
    "add <thing> as a (subtask|step) (of|to|under) <parent:known>",
    "add ([a] (subtask|step) <thing> (to|under)|<thing> under) <parent:ids>",
    "(add (subtasks|steps) (to|under) <parent:introducing>|break <parent:known> into) <several>",
)

_QUESTIONS = frozenset("what whats when where who why how which again".split())
_LIST_WORDS = frozenset("task tasks todo list reminder reminders".split())
_LEFT_OVER = frozenset({"", *"a an the repeating recurring notification later".split()})
_SUM_WORDS = frozenset("and to plus together for me hundred thousand million point".split())
_AN_EDIT = (
    r"^(an? (deadline|due date|comment|estimate|project|tag|note)|subtasks?|due date)\b"
    r"|^the .* task (to|in)\b|\b(estimate to|under|to task) #?\d+$|^\d{1,3} to\b"
)
# Other things that people add to, or add.
_ELSEWHERE = frozenset(
    "calendar playlist list queue library cart order contacts favorites favourites account plan "
    "policy card alarm alarms timer song songs bag basket schedule mix phone".split()
)


def thing(text: str, context: Context, *, joined: bool = True) -> Any:
    """What is to be added, when the rest of the sentence plainly asks for a task."""
    draft = read_new_task(text, context.now, joined=joined)
    if draft is None or _names_nothing_new(draft.arguments.get("title", "")):
        return None
    if draft.sure:
        return draft.arguments
    # "buy milk today and call Jo tomorrow"
    parts = several(text, context) if find_dates(draft.arguments["title"], context.now) else None
    each_dated = parts and all("due_date" in part for part in (parts.value, *parts.value["also"]))
    return parts if each_dated else Unsure(draft.arguments)


def recalled(text: str, context: Context) -> Any:
    """What follows "remind me", which may have only a time, or may ask to be told now."""
    first, second, *_ = (plain(word) for word in (*text.split(maxsplit=2), "", ""))
    if first in _QUESTIONS or (first in ("of", "about") and second in _QUESTIONS):
        return None  # "remind me what I have to do"
    if found := thing(text, context):
        told_now = first == "the" or (first, second) == ("of", "the")
        return None if told_now and not _dated(found) else found
    due = slots.when(text, context)  # "ping me in 5 minutes"
    return Unsure({"title": "Reminder", "due_date": due}) if isinstance(due, str) else None


def timed(text: str, context: Context) -> Any:
    """What follows "alert me", which is about a task only if it says when."""
    found = thing(text, context)
    return found if found and _dated(found) else None


def several(text: str, context: Context) -> Any:
    """ "milk, eggs and call Sam tomorrow", after a lead-in that announces more than one task."""
    parts = re.split("; " if "; " in text else r",? and |, ", text)
    drafts = [draft.arguments for part in parts if (draft := read_new_task(part, context.now))]
    simple = all("title" in draft for draft in drafts)
    # Never sure: a title may hold an "and", and one date may be meant for them all.
    whole = simple and len(drafts) == len(parts)
    return Unsure(drafts[0] | {"also": drafts[1:]}) if whole else None


def aside(text: str, context: Context) -> Unsure | None:
    """A sentence of background before a request, which is kept as the task's notes."""
    hedged = {"if", "when", "unless", "once", "after", "before", "dont", "not", "no", "never"}
    words = [plain(word) for word in text.split()]
    return Unsure(text.rstrip(";,")) if text[-1] in ".;!" and hedged.isdisjoint(words) else None


def loose(text: str, context: Context) -> Any:
    """What follows a bare "add", which people also say of songs, contacts and numbers."""
    words = [plain(word) for word in mask_quotes(text).split()]
    places = [at for at, word in enumerate(words) if word in ("to", "into", "onto", "on", "in")]
    after = [words[at + 1 : at + 4] for at in places if words[at] not in ("on", "in")]
    if words[0] in ("this", "these", "that", "it", "up", "all", "to", "onto", "alarm", "alarms"):
        return None
    if re.search(_AN_EDIT, " ".join(words[:40])):
        return None
    if any(words[at + 1 : at + 2] == ["my"] and _ELSEWHERE & {*words[at:]} for at in places):
        return None
    if any(_ELSEWHERE.intersection(place) for place in after):
        return None
    found = thing(text, context, joined=False)
    arguments = found.value if isinstance(found, Unsure) else found
    if arguments is None or _is_a_sum(words):
        return None
    return Unsure(arguments) if any(place[:1] == ["my"] for place in after) else found


def _names_nothing_new(title: str) -> bool:
    """What is left of a lead-in or of an edit: "a task", "my list", "it", "3"."""
    words = {plain(word) for word in title.split()}
    frame = words & _LIST_WORDS and words <= _LIST_WORDS | {"a", "the", "my", "new", "to", "do"}
    pointer = title.lower() in THIS_ONE or (title.isdecimal() and len(title) < 4)
    return bool(frame) or pointer or title in _LEFT_OVER


def _is_a_sum(words: list[str]) -> bool:
    others = [word for word in words if word not in _SUM_WORDS and word not in CARDINALS]
    return len(words) > 2 and not any(letter.isalpha() for word in others for letter in word)


def _dated(found: Any) -> bool:
    return "due_date" in (found.value if isinstance(found, Unsure) else found)


READERS: dict[str, Reader] = {
    r.__name__: r for r in (thing, recalled, timed, several, aside, loose)
}
