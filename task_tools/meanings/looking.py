"""Questions about the list."""

import re

from assistant.calls import Arguments
from assistant.language import verbs
from assistant.language.candidates import Candidate, Doubt
from assistant.language.context import Context
from assistant.language.dates import read_period
from assistant.language.filters import filters_among
from assistant.language.learned.hearing import Said
from assistant.language.learned.mentions import Way
from assistant.language.learned.pieces import Kind
from assistant.language.learned.reader import CONFIDENT, meaning
from assistant.tasks.names import key_words
from task_tools.meanings.subjects import is_due, mentioned, show

_TOOLS = {"briefing": "daily_briefing", "review": "weekly_review", "help": "show_help"}
_BY_MEANING = ("about", "related", "regarding", "involving")
_LONGEST_SEARCH = 3  # words
_OF_THE_LIST = re.compile(
    r"\b(tasks?|remind(ers?|ed)?|chores|errands|agenda|plate|remember|forget|overdue|to do|"
    r"(my|the) (\S+ )?list)\b"
)


@meaning("list")
def view(said: Said, context: Context) -> Candidate | None:
    if _is_an_order(said):
        return None
    if said.mention and said.mention.way != Way.POINTER:
        return search(said, context)
    hinted = len(said.unexplained) == 1 and said.has(Kind.WHEN, Kind.PROJECT)
    if said.unexplained and not (hinted or _speaks_of_the_list(said)):
        return None
    filters = _filters(said, context)
    if filters is None:
        return None
    found = show("list_tasks", **filters)
    is_a_subject = said.has(*_BY_MEANING) and said.shape[1:2] != ["about"]  # not "what about"
    return found.doubted(Doubt.LITERAL) if is_a_subject else found


@meaning("search", free_text=True)
def search(said: Said, context: Context) -> Candidate | None:
    if _is_an_order(said) or re.search(r"[.;!?] ", said.topic):
        return None
    filters = _filters(said, context) or {}
    mention = said.mention
    if mention and mention.names[0].tasks:
        name = mention.names[0]
        when = said.first(Kind.WHEN)
        if not (when and any(is_due(task, when, context) for task in name.tasks)):
            filters.pop("due", None)  # its row says when it is instead
        if len(said.unexplained) > 1 and not _speaks_of_the_list(said):
            return None
        found = show("list_tasks", **filters | {"search": key_words(name.words)})
        if said.has(*_BY_MEANING):
            found = found.doubted(Doubt.LITERAL)
        return found.doubted() if said.unexplained else found
    if mention:
        return None
    topic = key_words(said.topic)
    is_long = len(topic.split()) > _LONGEST_SEARCH
    if is_long and said.has("which", "give"):
        return None  # it asks for a judgment, which no search can give
    if topic:
        filters["search"] = topic
    found = show("list_tasks", **filters)
    if _speaks_of_the_list(said):
        # A model would go by meaning, and not by the words.
        asks_which = bool(topic) and said.has("which", "what")
        if is_long or asks_which or said.has(*_BY_MEANING):
            return found.doubted(Doubt.LITERAL)
        return found
    plausible = filters and len(said.topic.split()) <= 2 and said.confidence >= CONFIDENT
    return found.doubted() if plausible else None


@meaning("show", takes=[Kind.PAST])
def one_task(said: Said, context: Context) -> Candidate | None:
    found = mentioned(said, context, said.all(Kind.WHEN))
    if found is None or len(said.unexplained) > 2:
        return None
    if said.has(Way.POINTER):  # "what time is it"
        if context.it:
            return show("show_task", task_id=found.reference).doubted()
        return None
    ids = [task.id for task in found.tasks]
    return show("show_task", task_id=ids or found.reference)


@meaning("next")
def what_next(said: Said, context: Context) -> Candidate | None:
    if len(said.unexplained) > 1 or (said.mention and said.mention.way != Way.POINTER):
        return None
    arguments: Arguments = {}
    if project := said.first(Kind.PROJECT):
        arguments["project"] = project.lstrip("#")
    when = said.first(Kind.WHEN) or ""
    if length := said.first(Kind.LENGTH):
        arguments["time"] = length
    elif when.startswith(("in ", "within ")):
        arguments["time"] = when.partition(" ")[2]
    elif when and _is_after_today(when, context):
        return show("list_tasks", due=when, **arguments)
    return show("prioritize_tasks", **arguments)


@meaning(*_TOOLS)
def report(said: Said, context: Context) -> Candidate | None:
    if said.has("list") and said.intent == "briefing":
        return view(said, context)
    when = said.first(Kind.WHEN)
    if when and said.intent == "briefing" and _is_after_today(when, context):
        return show("list_tasks", due=when)
    if len(said.unexplained) > 1:
        return None
    candidate = show(_TOOLS[said.intent])
    if said.has("how"):
        return candidate.doubted(Doubt.LITERAL)
    return candidate


def _filters(said: Said, context: Context) -> Arguments | None:
    """The arguments of `list_tasks`, or None if they contradict each other."""
    known = [token for token in said.shape if not token.startswith("<")]
    filters = filters_among(known, context.now)
    if filters is None:
        return None
    if project := said.first(Kind.PROJECT):
        filters["project"] = project.lstrip("#")
    if tags := said.all(Kind.TAG):
        filters["tags"] = [said.words_of(tag)[1:] for tag in tags]
    if said.has(Kind.REPEAT):
        filters["due"] = "repeating"
    dates = [said.words_of(date) for date in said.all(Kind.WHEN)]
    if dates and (said.has("added", "created") or said.shape[:4] == ["what", "did", "i", "add"]):
        filters["added"] = dates[0]
    elif dates and filters.get("due") != "overdue":
        if said.has("from", "to") and dates[1:]:
            filters["due"] = " to ".join(dates)
        else:
            filters["due"] = dates[0]
    elif not dates and (span := next((w for w in ("week", "weekend", "month") if w in known), "")):
        filters["due"] = f"this {span}"
    elif "next" in known:
        filters["due"] = "upcoming"
    elif "day" in known:
        filters["due"] = "today"
    return filters


def _is_after_today(words: str, context: Context) -> bool:
    first, _ = read_period(words, context.now)
    return first > context.now.date()


def _is_an_order(said: Said) -> bool:
    first = said.pieces[0]
    if first.token in ("add", "put", "set", "make", "create", "delete", "remove", "cancel"):
        return True
    is_an_errand = first in said.unexplained and said.words[0].plain in verbs.ERRANDS
    return is_an_errand and said.shape[1:2] != ["me"]


def _speaks_of_the_list(said: Said) -> bool:
    return bool(_OF_THE_LIST.search(" ".join(said.shape)))
