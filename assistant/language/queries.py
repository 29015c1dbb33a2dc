"""Views with "or", "not" and an order: "#home or #work, not urgent, by length"."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple, get_args

from msgspec.structs import replace

from assistant.calls import Arguments
from assistant.language import list_words
from assistant.language.dates import DateError, read_duration
from assistant.language.filters import read_view
from assistant.language.selections import view_of
from assistant.language.sentences import plain
from assistant.tasks.view import Key, Order, View
from assistant.text import one_line

HasProject = Callable[[str], bool]

_KEYS: dict[str, Order] = {
    **dict.fromkeys(("date", "due date", "due", "day", "deadline", "time"), "date"),
    **dict.fromkeys(("priority", "importance", "urgency"), "priority"),
    **dict.fromkeys(("project", "client"), "project"),
    **dict.fromkeys(("length", "duration", "estimate", "size", "how long they take"), "length"),
    **dict.fromkeys(("name", "title", "alphabet"), "name"),
    **dict.fromkeys(("age", "date added", "date created", "id", "number"), "age"),
}
_FIRSTS: dict[str, Order] = {
    **dict.fromkeys(("shortest", "quickest", "smallest"), "length"),
    **dict.fromkeys(("urgent", "most urgent", "important", "most important"), "priority"),
    **dict.fromkeys(("high priority", "highest priority"), "priority"),
    **dict.fromkeys(("soonest", "earliest"), "date"),
    "oldest": "age",
}
_LASTS: dict[str, Order] = {
    **dict.fromkeys(("longest", "biggest", "largest"), "length"),
    **dict.fromkeys(("least urgent", "least important"), "priority"),
    **dict.fromkeys(("low priority", "lowest priority"), "priority"),
    **dict.fromkeys(("latest", "furthest"), "date"),
    **dict.fromkeys(("newest", "most recent"), "age"),
}
_KEY = f"(?P<key>{'|'.join(_KEYS)})s?"
_THEM = r"(?:it|them|that|these|those|this)"
_BY = re.compile(
    rf"(?:^|,? )(?:and |then |and then )?(?:(?P<verb>sort|order|group|arrange)e?d? (?:{_THEM} )?)?"
    rf"(?:by|per|in order of) {_KEY}(?: instead)?$"
)
_MARKED = re.compile(rf"(?:^| )(?P<verb>sort|group):{_KEY}$")
_SORTED = rf"(?:^|,? )(?:(?:sort|order|arrange)e?d? (?:{_THEM} )?)?"
_FIRST = re.compile(
    rf"{_SORTED}(?:with |by )?(?:the )?({'|'.join(_FIRSTS | _LASTS)})(?: ones| tasks)? first$"
)
_BY_NAME = re.compile(
    rf"{_SORTED}(?:alphabetically|in alphabetical order|(?:from )?(?:a(?: to |-)z|(z(?: to |-)a)))$"
)
_DIRECTION = re.compile(
    rf"{_SORTED}(?:in )?(?P<way>ascending|descending|reversed?|backwards)(?: order)?$"
)
_VERB = re.compile(rf"(?P<verb>sort|order|group|arrange)\b(?: {_THEM}$)?")
_LENGTH = re.compile(
    r"(?:(?:that |which )?(?:takes?|taking|are|of) )?\b(?:(?P<under>under|(?:less|shorter) than)"
    r"|(?P<over>over|(?:more|longer) than)|(?P<most>up to|at most)|(?P<least>at least)) "
    r"(?P<length>(?:(?:half )?an? |[\d.]+ ?)(?:h|hrs?|hours?|m|mins?|minutes?))\b"
)
_SIGN = re.compile(r" [&|] |^![#@(]")  # of Todoist's filters
_AND_SIGN = re.compile(r" & (?![^(]*\))")  # outside brackets
_LIMIT = re.compile(r"(?:^| )limit:(\d{1,4})\b")
_COUNT = re.compile(r"(?:count(?: of)?|how many|number of)(?: |$)")
_OF_A_QUESTION = re.compile(r"\b(do i have|have i got|i have|are there|is there|are left|left)\b")
_NOT = re.compile(
    r"(?:^|,? )(?:(?:but |and )?not(?! (?:done|finished|completed|yet)\b)|except(?: for)?|"
    r"neither|excluding|other than|apart from|but|isn'?t|aren'?t|without(?! (?:a |dates)))(?: |$)"
)
_MINUS_TAG = re.compile(r"(?:^| )-(?=[^\W\d_])")
_OR = re.compile(r",? or |, ")
_NOR = re.compile(r",? (?:or|nor|and) |, ")
_IDLE = ("ls", "anything", "stuff", "do", "i", "have", "left", "something")
_OPENINGS = {*list_words.ASKING, *list_words.EVERY, *list_words.LIST_NOUNS, "ls", "my", "anything"}


class _Terms(NamedTuple):
    shared: Arguments
    own: list[Arguments]  # of each alternative
    unwanted: list[Arguments]


def read_query(text: str, now: datetime, has_project: HasProject) -> Arguments | None:
    """The arguments of `arrange_tasks`, for a request that plain filters can't express."""
    words, arguments = _order(text.lower().rstrip(".?!"))
    if counting := _COUNT.match(words):
        words = _OF_A_QUESTION.sub("", words[counting.end() :]).strip()
        arguments["count"] = True
    is_plain = not (_NOT.search(words) or " or " in words or _MINUS_TAG.search(words))
    is_a_filter = _SIGN.search(words) or _LENGTH.search(words)
    if is_plain and not (arguments or is_a_filter):
        return None
    if not words:
        return arguments
    if view_where(words, now, has_project) is None:
        return None
    opening = re.split(f"{_NOT.pattern}|{_OR.pattern}", words)[0]
    names_the_list = opening and (plain(opening.split()[0]) in _OPENINGS or has_project(opening))
    if opening and read_view(_LENGTH.sub("", opening).strip() or "?", now) is not None:
        names_the_list = True
    if not (arguments or names_the_list or _SIGN.search(words) or words.startswith("neither ")):
        return None  # "not Friday" corrects something
    return arguments | {"where": words}


def view_where(words: str, now: datetime, has_project: HasProject) -> View | None:
    """None if any word is not a filter's."""
    read = _in_signs if _SIGN.search(words) else _in_words
    terms = read(words.lower(), now, has_project)
    if terms is None or not all(terms.unwanted):
        return None
    shared, own, unwanted = terms
    if any("status" in filters for filters in (*own, *unwanted)) or (own[1:] and not all(own)):
        return None
    status = {"status": shared.get("status", "pending")}
    return replace(
        view_of(now, **shared),
        any_of=tuple(view_of(now, **status, **filters) for filters in own if filters),
        none_of=tuple(view_of(now, **status, **filters) for filters in unwanted),
    )


def _in_words(words: str, now: datetime, has_project: HasProject) -> _Terms | None:
    wanted, *refusals = _NOT.split(_MINUS_TAG.sub(" not +", words))
    either = _each(_OR.split(wanted), now, has_project)
    neither = _each([part for each in refusals for part in _NOR.split(each)], now, has_project)
    if either is None or neither is None:
        return None
    shared = _shared(either)
    own = [{name: each[name] for name in each.keys() - shared} for each in either]
    return _Terms(shared, own, neither)


def _in_signs(words: str, now: datetime, has_project: HasProject) -> _Terms | None:
    """ "today & p1 | overdue", or "(today | overdue) & #home & !@phone"."""
    terms = _AND_SIGN.split(words)
    if "(" not in words and " | " in words:
        terms = [words]
    plainly: list[str] = []
    choices: list[str] = []
    refused: list[str] = []
    for term in terms:
        parts = term.strip("!()").replace(" & ", " ").split(" | ")
        is_refused = term.startswith("!")
        if re.search(r"[!()]", " ".join(parts)) or (parts[1:] and is_refused and term[1] != "("):
            return None
        if is_refused:
            refused += parts
        elif not parts[1:]:
            plainly += parts
        elif choices:
            return None
        else:
            choices = parts
    shared = _filters(" ".join(plainly), now, has_project)
    own, unwanted = _each(choices, now, has_project), _each(refused, now, has_project)
    if shared is None or own is None or unwanted is None:
        return None
    return _Terms(shared, own, unwanted)


def _each(parts: list[str], now: datetime, has_project: HasProject) -> list[Arguments] | None:
    found = [_filters(part, now, has_project) for part in parts]
    if None in found:
        return None
    return [filters for filters in found if filters is not None]


def _order(words: str) -> tuple[str, Arguments]:
    """The words without those about the order and the number, and what those say."""
    arguments: Arguments = {}
    if limit := _LIMIT.search(words):
        words, arguments["limit"] = words.replace(limit[0], ""), int(limit[1])
    way = ""
    if " " in words and (direction := _DIRECTION.search(words)):
        words, way = words[: direction.start()], direction["way"]
    words, named = _named_order(words)
    arguments |= named
    keys: list[tuple[str | None, Order]] = []
    while len(keys) < 2 and (by := _BY.search(words) or _MARKED.search(words)):
        words = words[: by.start()]
        keys.insert(0, (by["verb"], _KEYS[by["key"]]))
    if (keys or arguments) and (opening := _VERB.match(words)):
        words = words[opening.end() :].strip()
        keys[:1] = [(verb or opening["verb"], key) for verb, key in keys[:1]]
    for place, (verb, key) in enumerate(keys):
        leads = place == 0 and (verb in (None, "group") or len(keys) == 2)
        if key in get_args(Key) and (leads or verb == "group"):
            arguments["group"] = key
        else:
            arguments["sort"] = key
    if way:
        usual = "ascending"
        if arguments.get("sort", arguments.get("group")) == "priority":
            usual = "descending"
        arguments["reverse"] = way != usual
    return words, arguments


def _named_order(words: str) -> tuple[str, Arguments]:
    """ "Longest first", "alphabetically"."""
    if first := _FIRST.search(words):
        order = {"sort": (_FIRSTS | _LASTS)[first[1]], "reverse": first[1] in _LASTS}
        return words[: first.start()], order
    if by_name := _BY_NAME.search(words):
        return words[: by_name.start()], {"sort": "name", "reverse": bool(by_name[1])}
    return words, {}


def _filters(part: str, now: datetime, has_project: HasProject) -> Arguments | None:
    if has_project(name := re.sub(r"^(in |the )+", "", part)):
        return {"project": name}
    if limit := _LENGTH.search(part):
        others = _filters(one_line(part.replace(limit[0], " ")), now, has_project)
        lengths = _lengths(limit)
        if others is None or lengths is None:
            return None
        return others | lengths
    typed = [
        f"#{word}" if plain(word) not in list_words.KNOWN and has_project(word) else word
        for word in part.split()
        if word not in _IDLE
    ]
    return read_view(" ".join(["show", "tasks", *typed]), now)


def _lengths(limit: re.Match[str]) -> Arguments | None:
    try:
        minutes = read_duration(limit["length"])
    except DateError:
        return None
    if limit["under"]:
        return {"longest": minutes - 1}
    if limit["over"]:
        return {"shortest": minutes + 1}
    if limit["most"]:
        return {"longest": minutes}
    return {"shortest": minutes}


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
