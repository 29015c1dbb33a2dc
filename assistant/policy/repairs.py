"""Putting right what callers are known to get wrong, where the meaning is certain."""

import re
from contextlib import suppress
from datetime import datetime

from assistant.calls import Arguments, Caller, Origin
from assistant.errors import UserError
from assistant.language.dates import DateError, find_dates, read_when
from assistant.language.dates.finder import find
from assistant.language.references import ids_in
from assistant.language.schedule import NO_DATE
from assistant.language.shifts import as_shift, without_sum
from assistant.policy.picking import has_project
from assistant.tasks.task import END_OF_DAY
from assistant.tasks.words import words_of
from assistant.toolkit.arguments import checked
from assistant.toolkit.parameters import Target, signature

# In these arguments words like "none" can't be a value, so anyone may use them to take it away.
_NEVER_TEXT = frozenset({"due_date", "deadline", "hidden_until", "estimate", "repeat", "remind"})
# These hold the user's own text, where "none" is a word like any other.
_TEXT = frozenset({"project", "tags", "description", "parent", "blocked_by", "title", "note"})
_NEVER_CLEARED = frozenset({"title", "note"})
# A model that has lost track of the year writes dates. Only one that means the past writes this.
_ON_PURPOSE = r"\d+ days? ago( at \d\d:\d\d)?"
_BY_PLACE = {"parent": "under_item", "blocked_by": "after_items"}
_SAYING_WHEN = frozenset({"due_date", "deadline", "hidden_until"})
_RECENT = 90  # days


def repaired(
    target: Target, items: list[Arguments], origin: Origin, now: datetime
) -> list[Arguments]:
    """The items of a call, each fit for the tool."""
    items = [{k: v for k, v in item.items() if k not in _BY_PLACE.values()} for item in items]
    if origin.by is Caller.MODEL and target.__name__ != "delete_task":  # too grave to guess at
        items = [_with_its_task(item, origin.message) for item in items]
    items = [_repaired(target, item, origin, now) for item in items]
    if "under_item" in signature(target).given:  # they are new tasks
        if origin.by is Caller.MODEL:
            items = [_with_its_date(item, origin.message, now) for item in items]
            items = [_without_date_in_title(item, origin.message.lower(), now) for item in items]
        return [_linked(item, items[:place]) for place, item in enumerate(items)]
    # In `edit_task(task_id=1, project="work", also=[2, 3])`, the one change is meant for all.
    return [items[0] | item if item.keys() == {"task_id"} else item for item in items]


def _with_its_task(item: Arguments, message: str) -> Arguments:
    """A model may leave a blank for the one number that the user gave."""
    numbers = re.findall(r"\d+", message)
    if item.get("task_id") == [""] and len(numbers) == 1 and (ids := ids_in(message)):
        return item | {"task_id": ids}
    return item


def _without_date_in_title(item: Arguments, message: str, now: datetime) -> Arguments:
    """It may also leave the date's words in the title, where "tomorrow" would soon be untrue."""
    title: str = item["title"]
    for found in find(title, now)[-1:]:
        words, rest = title[found.start :], title[: found.start].rstrip(" ,")
        if not rest or found.end < len(title) or found.doubtful or words.lower() not in message:
            continue
        if _SAYING_WHEN.isdisjoint(item) or item.get("due_date", "").lower() == words.lower():
            return item | {"title": rest, "due_date": words}
    return item


def _with_its_date(item: Arguments, message: str, now: datetime) -> Arguments:
    """A model may leave out the date that the user put straight after the task's own words."""
    if item.keys() & _SAYING_WHEN or "due_date" in item.get("clear", ()):
        return item
    if find_dates(item.get("remind", ""), now):
        return item  # it took the date for the reminder's
    title = words_of(item["title"])
    for start, end in find_dates(message, now):
        phrase, clause = message[start:end], re.split(r"[.;:!?\n]", message[:start])[-1]
        if clause.rstrip().endswith(",") and not phrase.lower().startswith(("due", "by")):
            continue  # it opens the next thing: "buy jam, tomorrow ring Sam"
        if title and words_of(clause)[-1:] == title[-1:] and words_of(phrase)[-1] not in title:
            with suppress(DateError):
                if read_when(phrase, now).day >= now.date():
                    return item | {"due_date": phrase}
    return item


def _linked(item: Arguments, earlier: list[Arguments]) -> Arguments:
    """A parent or a blocker that the same call adds can't be looked up, so it goes by its place."""
    places = {other["title"].casefold(): place for place, other in enumerate(earlier)}
    item = dict(item)
    for name, by_place in _BY_PLACE.items():
        given = item.pop(name, [])
        named = given if isinstance(given, list) else [given]
        item[by_place] = [places[key] for each in named if (key := str(each).casefold()) in places]
        if others := [each for each in named if str(each).casefold() not in places]:
            item[name] = others
    return item


def _repaired(target: Target, arguments: Arguments, origin: Origin, now: datetime) -> Arguments:
    """One item's arguments, of the tool's types and with no word standing in for "no value"."""
    parameters = signature(target).given
    kept, emptied = {}, []
    for name, value in arguments.items():
        alone = value[0] if isinstance(value, list) and len(value) == 1 else value
        word = alone.lower() if isinstance(alone, str) else ""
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
    return not (name == "project" and has_project(word))


def _own_words(words: str, message: str, now: datetime) -> str:
    """The words as given, unless the model worked out a past date that the user never typed."""
    if shift := as_shift(words):
        return shift
    words = without_sum(words)
    if words.lower() == "all day" or words.lower() in message.lower():
        return words
    when = read_when(words, now)
    if (when.day, when.time or END_OF_DAY) >= (now.date(), f"{now:%H:%M}"):
        return words
    typed = [message[start:end] for start, end in find_dates(message, now)]
    for phrase in typed:
        with suppress(DateError):
            if len(typed) == 1 or read_when(phrase, now).day == when.day:
                return phrase
    if not typed and re.fullmatch(_ON_PURPOSE, words):
        return words
    days = (now.date() - when.day).days
    remedy = "Pass the user's own words for the date, or no date"
    if days <= _RECENT and not typed:
        on_purpose = f"{days} days ago at {when.time}" if when.time else f"{days} days ago"
        remedy += f'. If they do mean that day, pass "{on_purpose}"'
    raise UserError(f"{words} is in the past. {remedy}.")
