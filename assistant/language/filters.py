"""Which tasks a phrase of filters is about: "overdue #home tasks", "everything due Friday".

Word order hardly matters in these, so each word is accounted for by its kind (see list_words.py).
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from msgspec import Struct

from assistant.calls import Arguments
from assistant.language import list_words as kinds
from assistant.language.dates import DateError, read_period, read_when
from assistant.language.dates.tokens import tokenize
from assistant.language.sentences import plain

MAX_WORDS = 30
_DATE, _MARK, _UNKNOWN = "(date)", "(mark)", "(unknown)"
_ONE_TASK = re.compile(r"task #?\d|\d+ due ", re.IGNORECASE)
_DUE_EDGE = re.compile(r"due\.(before|after|by):(.+)", re.IGNORECASE)  # Taskwarrior's
_TIME = re.compile(r"\d ?[ap]\.?m|\d:\d|\bat \d|\b(mins?|minutes?|hours?)\b", re.IGNORECASE)


class _Part(Struct, frozen=True):
    typed: list[str]
    word: str  # what stands for it
    meaning: tuple[str, str] | None = None  # an argument of `list_tasks`, and its value


def read_view(text: str, now: datetime) -> Arguments | None:
    """The arguments of `list_tasks` for a request to see tasks."""
    typed = text.split()
    if len(typed) > MAX_WORDS or _ONE_TASK.match(text):
        return None
    parts = []
    for part in _parts(typed, now):
        if part.word == _UNKNOWN:
            return None  # most messages leave at their first word
        parts.append(part)
    arguments = _arguments(parts)
    if arguments is not None and _asks_to_see(parts, arguments):
        return _of_reminders(parts, arguments)
    return None


def filters_among(words: list[str], now: datetime) -> Arguments | None:
    """The filters that some of these words stand for, or None if two contradict each other."""
    parts = [part for part in _parts(words, now) if part.word != _DATE]
    arguments = _arguments(parts)
    if arguments is None:
        return None
    return _of_reminders(parts, arguments)


def _of_reminders(parts: list[_Part], arguments: Arguments) -> Arguments:
    """ "My reminders" are the tasks that have one, though "my reminders list" is all of them."""
    words = [part.word for part in parts]
    if (
        "reminders" in words
        and "list" not in words[1:]
        and not arguments.keys() & {"due", "status"}
    ):
        return arguments | {"due": "reminding"}
    return arguments


def read_selection(text: str, now: datetime) -> Arguments | None:
    """The same arguments for tasks to change together: "everything overdue", "all #home tasks"."""
    typed = text.split()
    words = set(map(plain, typed))
    every, several = words & kinds.EVERY, words & kinds.SEVERAL
    if len(typed) > MAX_WORDS or not (every or several):
        return None
    parts = list(_parts(typed, now))
    if not all(part.meaning or part.word in kinds.NEUTRAL for part in parts):
        return None
    arguments = _arguments(parts)
    if arguments and _has_a_time(arguments.get("due", ""), now):
        return None  # a view goes by whole days, so it would take in more than was said
    if arguments or every:
        return arguments
    return None


def _has_a_time(period: str, now: datetime) -> bool:
    """With its first word or without: "tomorrow morning", "since noon"."""
    for words in (period, period.partition(" ")[2]):
        with suppress(DateError):
            return read_when(words, now).time is not None
    return False


def _asks_to_see(parts: list[_Part], arguments: Arguments) -> bool:
    words = [part.word for part in parts]
    if words == [_DATE]:  # "tomorrow", though "6:45" and "Friday 3pm" may be corrections
        typed = " ".join(parts[0].typed)
        return len(typed) > 1 and plain(parts[0].typed[0]).isalpha() and not _TIME.search(typed)
    if words[0] in ("is", "are", "that", "thats"):
        return False
    if _MARK in words or not (kinds.LIST_NOUNS | kinds.SELF_EVIDENT).isdisjoint(words):
        return True
    if _DATE in words and "status" in arguments:
        return True
    return words[0] in kinds.ASKING and bool(arguments)


def _arguments(parts: list[_Part]) -> Arguments | None:
    filters = list(dict.fromkeys(part.meaning for part in parts if part.meaning))
    arguments: Arguments = {name: value for name, value in filters if name != "tag"}
    tags = [value for name, value in filters if name == "tag"]
    if len(arguments) + len(tags) < len(filters):
        return None  # two dates, or two statuses
    return arguments | ({"tags": tags} if tags else {})


def _parts(typed: list[str], now: datetime) -> Iterator[_Part]:
    while typed:
        part = _marked(typed) or _next(typed, now)
        yield part
        typed = typed[len(part.typed) :]


def _marked(typed: list[str]) -> _Part | None:
    """A project or tag: "#home", "+phone", "tagged phone", "the home project"."""
    word = typed[0].rstrip(".,?!")
    if edge := _DUE_EDGE.fullmatch(word):
        return _Part(typed[:1], _MARK, ("due", f"{edge[1]} {edge[2]}"))
    for mark, name in kinds.MARKS.items():
        value = word[len(mark) :]
        is_a_number = value.isdigit() and name != "due"
        if word.lower().startswith(mark) and value and not is_a_number:
            virtual = kinds.MEANINGS.get(value.lower()) if value.isupper() else None  # +OVERDUE
            return _Part(typed[:1], _MARK, virtual or (name, value))
    following = typed[1].rstrip(".,?!") if typed[1:] else ""
    if word.lower() in kinds.LABELS and following and following.lower() not in kinds.KNOWN:
        return _Part(typed[:2], _MARK, (kinds.LABELS[word.lower()], following.lstrip("#@+")))
    if following.lower() == "project" and word.lower() not in kinds.KNOWN:
        return _Part(typed[:2], _MARK, ("project", word))
    return None


def _next(typed: list[str], now: datetime) -> _Part:
    ahead = [plain(word) for word in typed[:6]]
    for size in range(min(kinds.LONGEST_PHRASE, len(ahead)), 1, -1):
        if short := kinds.PHRASES.get(" ".join(ahead[:size])):
            return _Part(typed[:size], short, kinds.MEANINGS.get(short))
    word = ahead[0]
    if word in kinds.DATE_OPENERS or (word not in kinds.KNOWN and _may_open_date(typed[0])):
        for size in range(len(ahead), 0, -1):
            if ahead[size - 1] not in kinds.KNOWN and (period := _period(typed[:size], now)):
                return _Part(typed[:size], _DATE, ("due", period))
    return _Part(typed[:1], word if word in kinds.KNOWN else _UNKNOWN, kinds.MEANINGS.get(word))


def _may_open_date(word: str) -> bool:
    return any(
        token.meanings.keys() - {"word"}
        for token in tokenize(word.replace("’", "'").partition("'")[0])[:1]
    )


def _period(typed: list[str], now: datetime) -> str | None:
    phrase = " ".join(typed).rstrip(".,?!").removesuffix("'s").removesuffix("’s")
    if phrase.isdigit():
        return None  # "task 7" is not the 7th
    try:
        read_period(phrase, now)
    except DateError:
        return None
    return phrase
