"""Putting right what callers are known to get wrong, where the meaning is certain."""

from contextlib import suppress
from datetime import datetime

from assistant.calls import Arguments, Caller, Origin
from assistant.errors import UserError
from assistant.language.dates import DateError, find_dates, read_when
from assistant.language.schedule import NO_DATE
from assistant.policy.picking import has_project
from assistant.tasks.task import END_OF_DAY
from assistant.tasks.words import words_of
from assistant.toolkit.arguments import checked
from assistant.toolkit.parameters import Target, signature

# In these arguments words like "none" can't be a value, so anyone may use them to take it away.
_NEVER_TEXT = frozenset({"due_date", "deadline", "hidden_until", "estimate", "repeat", "remind"})
# These hold the user's own text, where "none" is a word like any other.
_TEXT = frozenset({"project", "description", "parent", "blocked_by", "title", "note"})
_NEVER_CLEARED = frozenset({"title", "note"})


def repaired(target: Target, arguments: Arguments, origin: Origin, now: datetime) -> Arguments:
    """One item's arguments, of the tool's types and with no word standing in for "no value"."""
    parameters = signature(target).given
    kept, emptied = {}, []
    for name, value in arguments.items():
        word = value.lower() if isinstance(value, str) else ""
        placeholder = word in ("null", "none") and _is_placeholder(name, word, origin, now)
        if placeholder and word == "null":
            continue
        if (placeholder and name in _TEXT) or (name in _NEVER_TEXT and word in NO_DATE):
            emptied.append(name)
        else:
            kept[name] = value
    result = checked(target, kept)
    if "clear" in parameters and (cleared := [n for n in emptied if n not in _NEVER_CLEARED]):
        result["clear"] = [*result.get("clear", ()), *cleared]
    if "inbox" in parameters and "project" in emptied:
        result["inbox"] = True
    if origin.by is Caller.MODEL:
        for name in result:
            if parameters[name].is_date:
                result[name] = _own_words(result[name], origin.message, now)
    return result


def _is_placeholder(name: str, word: str, origin: Origin, now: datetime) -> bool:
    """Whether a program wrote the word for "no value", and it is not the user's text."""
    if origin.by is Caller.USER or word in words_of(origin.message):
        return False
    if name == "title":
        return origin.by is Caller.MODEL
    return not (name == "project" and has_project(word, now))


def _own_words(words: str, message: str, now: datetime) -> str:
    """The words as given, unless the model worked out a past date that the user never typed."""
    if words.lower() == "all day" or words.startswith("+") or words.lower() in message.lower():
        return words
    when = read_when(words, now)
    if (when.day, when.time or END_OF_DAY) >= (now.date(), f"{now:%H:%M}"):
        return words
    typed = [message[start:end] for start, end in find_dates(message, now)]
    for phrase in typed:
        with suppress(DateError):
            if len(typed) == 1 or read_when(phrase, now).day == when.day:
                return phrase
    raise UserError(f"{words} is in the past. Pass the user's own words for the date, or no date.")
