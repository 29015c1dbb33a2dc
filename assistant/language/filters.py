"""Which tasks a phrase is about: "overdue #home tasks", "what did I finish last week".

Word order hardly matters in these, so each word is accounted for by its kind. One that is of no
kind and is not part of a date means that the phrase is about something else.
"""

from datetime import datetime
from typing import Any

from assistant.language.dates import DateError, read_period
from assistant.language.sentences import plain

_NOUNS = frozenset(
    """task tasks todo todos list lists reminder reminders chore chores errands agenda plate
    checklist tasklist todolist backlog inbox remind reminded remember forget recall""".split()
)
_FILLER = frozenset(
    """a about again all already am an and any anything are as ask asked at be been being can check
    could count current currently did display do does down entire ever every everything for from
    full get give go got had has have hear how i id if ill im in is it item items ive just keep know
    let like look made make many me mind much must my myself need needed needs now of off on
    one ones open our out outstanding over pending please print pull put read recite remain
    remaining remains repeat review right s saved say see set should show so some something still stuff
    supposed tell that the there these thing things this those through to told trying up updated
    view want wanted was we were what whats when which whole will with would written you your
    contents contain contains listed added created active unfinished incomplete left more
    back bring iterate inform walk having earlier said run rundown""".split()
)
# Words that are about the list only beside a date: "what's due Friday", "anything on tomorrow".
_WITH_DATE = frozenset("have got on anything everything planned scheduled doing for".split())
_MEANINGS: dict[str, tuple[str, str]] = {
    **dict.fromkeys(
        "done completed finished finish closed accomplished".split(), ("status", "completed")
    ),
    **dict.fromkeys("deleted removed trash trashed".split(), ("status", "deleted")),
    **dict.fromkeys("overdue late missed".split(), ("due", "overdue")),
    **dict.fromkeys("undated unscheduled someday".split(), ("due", "undated")),
    **dict.fromkeys("upcoming coming soon".split(), ("due", "upcoming")),
    **dict.fromkeys("hidden waiting".split(), ("due", "hidden")),
    **dict.fromkeys("repeating recurring".split(), ("due", "repeating")),
    **dict.fromkeys("urgent important p1 priority:h".split(), ("priority", "high")),
    "blocked": ("due", "blocked"),
    "p2": ("priority", "medium"),
    **dict.fromkeys("p3 p4".split(), ("priority", "low")),
    **{f"{level}priority": ("priority", level) for level in ("high", "medium", "low")},
}
_PHRASES = {
    "to do": "todo",
    "to dos": "todos",
    "get done": "todo",
    "be done": "todo",
    "not done": "pending",
    "not finished": "pending",
    "to finish": "todo",
    "to complete": "todo",
    "to accomplish": "todo",
    "past due": "overdue",
    "coming up": "upcoming",
    "no date": "undated",
    "no due date": "undated",
    "without a date": "undated",
    "without dates": "undated",
    "without a due date": "undated",
    "not to forget": "remember",
    "not forget": "remember",
    "did i do": "completed",
    "did i get done": "completed",
    "did i complete": "completed",
    "did i delete": "deleted",
    "top priority": "highpriority",
    **{f"{level} priority": f"{level}priority" for level in ("high", "medium", "low")},
}
_LONGEST_PHRASE = 4
_MAX_WORDS = 30
_MARKS = {
    "#": "project",
    "project:": "project",
    "@": "tag",
    "+": "tag",
    "tag:": "tag",
    "due:": "due",
}
_LABELS = {"project": "project", "tag": "tag", "tagged": "tag", "label": "tag", "labelled": "tag"}
_EVERY = frozenset("all everything every".split())
# Enough on their own to be about the list; "late" or "waiting" are not.
_SELF_EVIDENT = frozenset("due overdue undated upcoming completed deleted blocked trash".split())


def read_view(text: str, now: datetime) -> dict[str, Any] | None:
    """The arguments of `list_tasks` for a request to see tasks."""
    found = _read(text, now)
    if found is None:
        return None
    arguments, words = found
    if "status" in arguments and words[0] in ("i", "ive", "im", "finish", "set", "make"):
        return None  # tells us of a change
    if words[0] in ("set", "make", "put", "remember") or words[-2:] == ["a", "reminder"]:
        return None  # asks for a new one
    dated = "due" in arguments and (words == ["(date)"] or not _WITH_DATE.isdisjoint(words))
    asked = "(mark)" in words or dated or not (_NOUNS | _SELF_EVIDENT).isdisjoint(words)
    wondering = words[0] in ("what", "whats", "show") and (
        "left" in words or "pending" in words or arguments.keys() & {"status", "priority"}
    )
    return arguments if asked or wondering else None


def read_selection(text: str, now: datetime) -> dict[str, Any] | None:
    """The same arguments for tasks to change together: "everything overdue", "all #home tasks"."""
    found = _read(text, now)
    if found is None:
        return None
    arguments, words = found
    plural = not {"tasks", "todos", "reminders"}.isdisjoint(words) or "overdue" in words
    return arguments if (arguments and plural) or not _EVERY.isdisjoint(words) else None


def _read(text: str, now: datetime) -> tuple[dict[str, Any], list[str]] | None:
    """The filters in the text, and its words with "(date)" and "(mark)" for those parts."""
    typed = text.split()
    if not 0 < len(typed) <= _MAX_WORDS:
        return None
    filters: list[tuple[str, str]] = []
    words: list[str] = []
    at = 0
    while at < len(typed):
        step = _next(typed, at, now)
        if step is None:
            return None
        size, word, meaning = step
        at += size
        words.append(word)
        filters += [meaning] if meaning else []
    arguments: dict[str, Any] = {name: value for name, value in filters if name != "tag"}
    tags = [value for name, value in filters if name == "tag"]
    if len(arguments) + len(tags) < len(dict.fromkeys(filters)):
        return None  # two dates, or two statuses
    return arguments | ({"tags": tags} if tags else {}), words


def _next(
    typed: list[str], at: int, now: datetime
) -> tuple[int, str, tuple[str, str] | None] | None:
    """How many words the next part has, the word that stands for it, and its filter."""
    ahead = [plain(word) for word in typed[at : at + 8]]
    word, bare = ahead[0], typed[at].rstrip(".,?!")
    for mark, name in _MARKS.items():
        value = bare[len(mark) :]
        if bare.lower().startswith(mark) and value and (name == "due" or not value.isdigit()):
            meaning = _MEANINGS.get(value.lower()) if value.isupper() else None  # +OVERDUE
            return 1, "(mark)", meaning or (name, value)
    for size in range(_LONGEST_PHRASE, 1, -1):
        if short := _PHRASES.get(" ".join(ahead[:size])):
            return min(size, len(ahead)), short, _MEANINGS.get(short)
    if word in _LABELS and len(ahead) > 1:
        return 2, "(mark)", (_LABELS[word], typed[at + 1].strip("#@+.,?!"))
    if ahead[1:2] == ["project"] and word not in _FILLER:
        return 2, "(mark)", ("project", bare)
    known = word in _FILLER or word in _NOUNS or word in _WITH_DATE or word in _MEANINGS
    if not (known or word == "due") or word in ("this", "in", "from", "coming"):
        for size in range(len(ahead), 0, -1):
            if period := _period(typed[at : at + size], now):
                return size, "(date)", ("due", period)
    return (1, word, _MEANINGS.get(word)) if known or word == "due" else None


def _period(typed: list[str], now: datetime) -> str | None:
    phrase = " ".join(typed).rstrip(".,?!").removesuffix("'s").removesuffix("’s")
    if phrase.isdigit():
        return None  # "task 7" is not the 7th
    try:
        read_period(phrase, now)
    except DateError:
        return None
    return phrase
