"""Which tasks a phrase is about: "overdue #home tasks", "is the vet on my list for Friday?".

Word order hardly matters in these, so each word is accounted for by its kind (see list_words.py).
One that is of no kind, and is not part of a date, is either the topic of a search or a sign that
the phrase is about something else.
"""

from datetime import datetime
from typing import Any

from msgspec import Struct

from assistant.language import list_words as kinds
from assistant.language.dates import DateError, read_period
from assistant.language.dates.tokens import tokenize
from assistant.language.sentences import plain
from assistant.tasks.names import key_words

MAX_WORDS = 30
_DATE, _MARK, _UNKNOWN = "(date)", "(mark)", "(unknown)"


class _Part(Struct, frozen=True):
    typed: list[str]
    word: str  # what stands for it
    meaning: tuple[str, str] | None = None  # an argument of `list_tasks`, and its value


def read_view(text: str, now: datetime) -> dict[str, Any] | None:
    """The arguments of `list_tasks` for a request to see tasks."""
    typed = text.split()
    marked = any(word.startswith(tuple(kinds.MARKS)) for word in typed[:MAX_WORDS])
    if len(typed) > MAX_WORDS or (not marked and kinds.EVIDENCE.isdisjoint(map(plain, typed))):
        # Most messages leave here, before any date is tried.
        return _bare_period(typed, now) if len(typed) <= 4 else None
    parts = _parts(typed, now)
    if any(part.word == _UNKNOWN for part in parts):
        return _search(parts)
    arguments = _arguments(parts)
    return arguments if arguments is not None and _asks_to_see(parts, arguments) else None


def read_selection(text: str, now: datetime) -> dict[str, Any] | None:
    """The same arguments for tasks to change together: "everything overdue", "all #home tasks"."""
    typed = text.split()
    words = set(map(plain, typed))
    every, several = words & kinds.EVERY, words & kinds.SEVERAL
    if len(typed) > MAX_WORDS or not (every or several):
        return None
    parts = _parts(typed, now)
    # A word that is mere filler in a question could narrow a change: "everything I added".
    if not all(part.meaning or part.word in kinds.IN_A_SELECTION for part in parts):
        return None
    arguments = _arguments(parts)
    return arguments if arguments or every else None


def _bare_period(typed: list[str], now: datetime) -> dict[str, Any] | None:
    """A day or a period, and nothing else: "tomorrow", "show next week"."""
    shown = plain(typed[0]) in ("show", "ls")
    opens = typed[shown:] and (
        plain(typed[shown]) in kinds.DATE_OPENERS or _may_open_date(typed[shown])
    )
    period = _period(typed[shown:], now) if opens else None
    return {"due": period} if period and (shown or plain(typed[0]).isalpha()) else None


def _asks_to_see(parts: list[_Part], arguments: dict[str, Any]) -> bool:
    words = [part.word for part in parts]
    present, spaced = set(words), f" {' '.join(words)} "
    if words[0] in kinds.CHANGE_OPENERS or (
        "status" in arguments and words[0] in ("i", "ive", "im")
    ):
        return False
    if " can you " in spaced or " how do i " in spaced:
        return False  # about the agent, not the list
    if " a reminder " in spaced or " a task " in spaced:
        return words[0] in kinds.YES_NO_OPENERS
    if present & kinds.LIST_NOUNS or present & kinds.SELF_EVIDENT or _MARK in present:
        return True
    if "to do" in present:
        return words[0] != "how" and not present & {"you", "your", "like"} and len(words) > 1
    if present & kinds.MEMORY_VERBS:
        return bool(present & kinds.WHAT)
    if _DATE in present and "status" in arguments:
        return True
    if _DATE in present:
        return bool(present & kinds.WITH_DATE and present & kinds.WHAT) and "you" not in present
    return words[0] in ("what", "whats", "show") and bool(
        arguments or present & {"left", "pending"}
    )


def _search(parts: list[_Part]) -> dict[str, Any] | None:
    """A question about whether something is on the list. Its frame is all known words."""
    unknown = [at for at, part in enumerate(parts) if part.word == _UNKNOWN]
    head, topic, tail = (
        parts[: unknown[0]],
        parts[unknown[0] : unknown[-1] + 1],
        parts[unknown[-1] + 1 :],
    )
    if any(word.endswith((".", "?", "!", ";")) for part in topic[:-1] for word in part.typed):
        return None  # a second sentence
    opening, frame = [part.word for part in head], {part.word for part in head + tail}
    if not opening or (opening[0] == "do" and opening[1:2] not in (["i"], ["we"], ["my"])):
        return None
    about = opening[-1] in ("about", "regarding", "mentioning") or "about" in opening[-3:]
    asked = opening[0] in kinds.YES_NO_OPENERS or bool({"if", "whether"} & {*opening[1:]})
    listed = bool(frame & kinds.LIST_NOUNS)
    if about and opening[0] not in kinds.CHANGE_OPENERS and "a" not in opening:
        asked |= listed
    if not asked or not (listed or (about and "anything" in frame)):
        return None
    if topic[0].typed[0].lower() in kinds.CHANGE_VERBS or any(
        p.word in kinds.LIST_NOUNS for p in topic
    ):
        return None
    if (tail and tail[0].word in ("list", "lists")) or opening[-2:] == ["list", "of"]:
        return None  # "my shopping list" and "a list of hotels" are other lists
    arguments = _arguments([part for part in head + tail if part.word in (_DATE, _MARK)])
    words = key_words(" ".join(word for part in topic for word in part.typed).rstrip("?.!,"))
    return None if arguments is None or not words else arguments | {"search": words}


def _arguments(parts: list[_Part]) -> dict[str, Any] | None:
    filters = list(dict.fromkeys(part.meaning for part in parts if part.meaning))
    arguments: dict[str, Any] = {name: value for name, value in filters if name != "tag"}
    tags = [value for name, value in filters if name == "tag"]
    if len(arguments) + len(tags) < len(filters):
        return None  # two dates, or two statuses
    return arguments | ({"tags": tags} if tags else {})


def _parts(typed: list[str], now: datetime) -> list[_Part]:
    parts = []
    while typed:
        parts.append(_marked(typed) or _next(typed, now))
        typed = typed[len(parts[-1].typed) :]
    return parts


def _marked(typed: list[str]) -> _Part | None:
    """A project or tag: "#home", "+phone", "tagged phone", "the home project"."""
    word = typed[0].rstrip(".,?!")
    for mark, name in kinds.MARKS.items():
        value = word[len(mark) :]
        if word.lower().startswith(mark) and value and (name == "due" or not value.isdigit()):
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
