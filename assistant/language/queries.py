"""Views with "or", "not" and an order: "#home or #work, not urgent, by length"."""

import re
from collections.abc import Callable
from datetime import datetime

from msgspec.structs import replace

from assistant.calls import Arguments
from assistant.language import list_words
from assistant.language.filters import read_view
from assistant.language.selections import view_of
from assistant.language.sentences import plain
from assistant.tasks.view import Key, View

HasProject = Callable[[str], bool]

_KEYS: dict[str, Key] = {
    **dict.fromkeys(("date", "due date", "due", "day", "deadline", "time"), "date"),
    **dict.fromkeys(("priority", "importance", "urgency"), "priority"),
    **dict.fromkeys(("project", "client"), "project"),
    **dict.fromkeys(("length", "duration", "estimate", "size", "how long they take"), "length"),
}
_FIRSTS: dict[str, Key] = {
    **dict.fromkeys(("shortest", "quickest", "smallest"), "length"),
    **dict.fromkeys(("urgent", "most urgent", "important", "most important"), "priority"),
    **dict.fromkeys(("soonest", "earliest"), "date"),
}
_KEY = f"(?P<key>{'|'.join(_KEYS)})s?"
_THEM = r"(?:it|them|that|these|those|this)"
_BY = re.compile(
    rf"(?:^|,? )(?:and |then |and then )?(?:(?P<verb>sort|order|group|arrange)e?d? (?:{_THEM} )?)?"
    rf"(?:by|per|in order of) {_KEY}(?: instead)?$"
)
_MARKED = re.compile(rf"(?:^| )(?P<verb>sort|group):{_KEY}$")
_FIRST = re.compile(rf"(?:^|,? )(?:with )?(?:the )?({'|'.join(_FIRSTS)})(?: ones)? first$")
_VERB = re.compile(rf"(?P<verb>sort|order|group|arrange)\b(?: {_THEM}$)?")
_LIMIT = re.compile(r"(?:^| )limit:(\d{1,4})\b")
_COUNT = re.compile(r"(?:count(?: of)?|how many|number of)(?: |$)")
_OF_A_QUESTION = re.compile(r"\b(do i have|have i got|i have|are there|is there|are left|left)\b")
_NOT = re.compile(
    r"(?:^|,? )(?:(?:but |and )?not(?! (?:done|finished|completed|yet)\b)|except(?: for)?|"
    r"excluding|other than|apart from|but|isn'?t|aren'?t|without(?! (?:a |dates)))(?: |$)"
)
_MINUS_TAG = re.compile(r"(?:^| )-(?=[^\W\d_])")
_OR = re.compile(r",? or |, ")
_NOR = re.compile(r",? (?:or|nor|and) |, ")
_IDLE = ("ls", "anything", "stuff", "do", "i", "have", "left")
_OPENINGS = {*list_words.ASKING, *list_words.EVERY, *list_words.LIST_NOUNS, "ls", "my", "anything"}


def read_query(text: str, now: datetime, has_project: HasProject) -> Arguments | None:
    """The arguments of `arrange_tasks`, for a request that plain filters can't express."""
    words, arguments = _order(text.lower().rstrip(".?!"))
    if counting := _COUNT.match(words):
        words = _OF_A_QUESTION.sub("", words[counting.end() :]).strip()
        arguments["count"] = True
    is_plain = not (_NOT.search(words) or " or " in words or _MINUS_TAG.search(words))
    if is_plain and not arguments:
        return None
    if not words:
        return arguments
    if view_where(words, now, has_project) is None:
        return None
    opening = re.split(f"{_NOT.pattern}|{_OR.pattern}", words)[0]
    names_the_list = opening and (plain(opening.split()[0]) in _OPENINGS or has_project(opening))
    if not (arguments or names_the_list or (opening and read_view(opening, now) is not None)):
        return None  # "not Friday" corrects something
    return arguments | {"where": words}


def view_where(words: str, now: datetime, has_project: HasProject) -> View | None:
    """None if any word is not a filter's."""
    wanted, *refusals = _NOT.split(_MINUS_TAG.sub(" not +", words.lower()))
    either = [_filters(part, now, has_project) for part in _OR.split(wanted)]
    neither = [_filters(part, now, has_project) for each in refusals for part in _NOR.split(each)]
    alternatives = [filters for filters in either if filters is not None]
    unwanted = [filters for filters in neither if filters]
    if len(alternatives) < len(either) or len(unwanted) < len(neither):
        return None
    shared = _shared(alternatives)
    own = [{name: each[name] for name in each.keys() - shared} for each in alternatives]
    if any("status" in filters for filters in (*own, *unwanted)) or (own[1:] and not all(own)):
        return None
    status = {"status": shared.get("status", "pending")}
    return replace(
        view_of(now, **shared),
        any_of=tuple(view_of(now, **status, **filters) for filters in own if filters),
        none_of=tuple(view_of(now, **status, **filters) for filters in unwanted),
    )


def _order(words: str) -> tuple[str, Arguments]:
    """The words without those about the order and the number, and what those say."""
    arguments: Arguments = {}
    if limit := _LIMIT.search(words):
        words, arguments["limit"] = words.replace(limit[0], ""), int(limit[1])
    if first := _FIRST.search(words):
        words, arguments["sort"] = words[: first.start()], _FIRSTS[first[1]]
    keys: list[tuple[str | None, Key]] = []
    while len(keys) < 2 and (by := _BY.search(words) or _MARKED.search(words)):
        words = words[: by.start()]
        keys.insert(0, (by["verb"], _KEYS[by["key"]]))
    if keys and (opening := _VERB.match(words)):
        words = words[opening.end() :].strip()
        keys[0] = (keys[0][0] or opening["verb"], keys[0][1])
    for place, (verb, key) in enumerate(keys):
        leads = place == 0 and (verb in (None, "group") or len(keys) == 2)
        arguments["group" if leads or verb == "group" else "sort"] = key
    return words, arguments


def _filters(part: str, now: datetime, has_project: HasProject) -> Arguments | None:
    if has_project(part):
        return {"project": part}
    typed = [
        f"#{word}" if plain(word) not in list_words.KNOWN and has_project(word) else word
        for word in part.split()
        if word not in _IDLE
    ]
    return read_view(" ".join(["show", "tasks", *typed]), now)


def _shared(alternatives: list[Arguments]) -> Arguments:
    """What is said once of them all: "urgent #home or #work tasks due today"."""
    if len(alternatives) == 1:
        return alternatives[0]
    varying = set.intersection(*(set(each) for each in alternatives))
    if not varying:
        return {name: value for name, value in alternatives[0].items() if name == "status"}
    ends = alternatives[0] | alternatives[-1]
    return {
        name: value
        for name, value in ends.items()
        if name not in varying and sum(name in each for each in alternatives) == 1
    }
