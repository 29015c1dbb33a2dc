"""Putting right what callers are known to get wrong, where the meaning is certain."""

import re
from contextlib import suppress
from datetime import date, datetime

from assistant.calls import Arguments, Caller, Origin
from assistant.errors import UserError
from assistant.language.dates import DateError, find_dates, read_when
from assistant.language.dates.finder import find
from assistant.language.references import ids_in
from assistant.language.schedule import NO_DATE
from assistant.language.shifts import as_shift, without_sum
from assistant.policy.picking import has_project
from assistant.tasks.names import key_words
from assistant.tasks.task import END_OF_DAY
from assistant.tasks.words import words_of
from assistant.toolkit.arguments import checked
from assistant.toolkit.parameters import Target, signature

# In these arguments words like "none" can't be a value, so anyone may use them to take it away.
_NEVER_TEXT = frozenset({"due_date", "deadline", "hidden_until", "estimate", "repeat", "remind"})
# These hold the user's own text, where "none" is a word like any other.
_TEXT = frozenset({"project", "tags", "description", "parent", "blocked_by", "title", "note"})
_NEVER_CLEARED = frozenset({"title", "note"})
# A past date may be a model's mistake about the year. In this form, the model means it.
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
    for place, item in enumerate(items):
        if item.keys() == {"task_id"}:
            items[place] = items[0] | item
    return items


def _with_its_task(item: Arguments, message: str) -> Arguments:
    """A model may leave a blank for the one number that the user gave."""
    if item.get("task_id") != [""] or len(re.findall(r"\d+", message)) != 1:
        return item
    if ids := ids_in(message):
        return item | {"task_id": ids}
    return item


def _without_date_in_title(item: Arguments, message: str, now: datetime) -> Arguments:
    """A model may leave the date's words in the title, where "tomorrow" would soon be untrue."""
    title: str = item["title"]
    dates = find(title, now)
    if not dates:
        return item
    last = dates[-1]
    words, rest = title[last.start :], title[: last.start].rstrip(" ,")
    ends_the_title = last.end >= len(title) and bool(rest)
    if not ends_the_title or last.doubtful or words.lower() not in message:
        return item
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
    if not title:
        return item
    for start, end in find_dates(message, now):
        phrase, clause = message[start:end], re.split(r"[.;:!?\n]", message[:start])[-1]
        if clause.rstrip().endswith(",") and not phrase.lower().startswith(("due", "by")):
            continue  # it opens the next thing: "buy jam, tomorrow ring Sam"
        follows_the_title = words_of(clause)[-1:] == title[-1:]
        if follows_the_title and words_of(phrase)[-1] not in title:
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
        keys = [str(each).casefold() for each in named]
        item[by_place] = [places[key] for key in keys if key in places]
        if others := [each for each in named if str(each).casefold() not in places]:
            item[name] = others
    return item


def _repaired(target: Target, arguments: Arguments, origin: Origin, now: datetime) -> Arguments:
    """One item's arguments, of the tool's types and with no word standing in for "no value"."""
    parameters = signature(target).given
    kept, emptied = {}, []
    for name, value in arguments.items():
        word = _as_word(value)
        placeholder = _is_placeholder(name, word, origin)
        if placeholder and word == "null":  # as if it had not been given
            continue
        if _takes_away(name, word, placeholder):
            emptied.append(name)
        else:
            kept[name] = value
    result = checked(target, kept)
    cleared = [name for name in emptied if name not in _NEVER_CLEARED]
    if cleared and "clear" in parameters:
        result["clear"] = [*result.get("clear", ()), *cleared]
    if "inbox" in parameters and "project" in emptied:
        result["inbox"] = True
    if origin.by is Caller.MODEL:
        subject = str(result.get("title") or result.get("task_id", ""))
        for name in result:
            if parameters[name].is_date:
                result[name] = _own_words(result[name], subject, origin.message, now)
    return result


def _as_word(value: object) -> str:
    """A string, or a list of just one, in lower case. Anything else gives ""."""
    match value:
        case str(word) | [str(word)]:
            return word.lower()
    return ""


def _takes_away(name: str, word: str, is_placeholder: bool) -> bool:
    """Whether the word asks for the argument's value to be removed."""
    if name in _NEVER_TEXT:
        return word in NO_DATE
    return is_placeholder and name in _TEXT


def _is_placeholder(name: str, word: str, origin: Origin) -> bool:
    """Whether a program wrote the word for "no value", and it is not the user's text."""
    if word not in ("null", "none"):
        return False
    if origin.by is Caller.USER or word in words_of(origin.message):
        return False
    if name == "title":
        return origin.by is Caller.MODEL
    if name == "project":
        return not has_project(word)
    return True


def _own_words(words: str, subject: str, message: str, now: datetime) -> str:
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
    if phrase := _meant(typed, when.day, _clause_about(subject, message), now):
        return phrase
    if not typed and re.fullmatch(_ON_PURPOSE, words):
        return words
    days = (now.date() - when.day).days
    remedy = "Pass the user's own words for the date, or no date"
    if days <= _RECENT and not typed:
        on_purpose = f"{days} days ago"
        if when.time:
            on_purpose += f" at {when.time}"
        remedy += f'. If they do mean that day, pass "{on_purpose}"'
    raise UserError(f"{words} is in the past. {remedy}.")


def _meant(typed: list[str], wrong: date, clause: str, now: datetime) -> str | None:
    """Which of the user's dates a model has miscalculated. The surest sign is tried first."""
    if len(typed) == 1:
        return typed[0]
    days = {}
    for phrase in typed:
        with suppress(DateError):
            days[phrase] = read_when(phrase, now).day
    for fitting in (
        [phrase for phrase in days if f"{days[phrase]:%m%d}" == f"{wrong:%m%d}"],
        [phrase for phrase in days if phrase in clause],
        [phrase for phrase in days if f"{wrong:%a}".lower() in phrase.lower()],
    ):
        if len({days[phrase] for phrase in fitting}) == 1:
            return fitting[0]
    return None


def _clause_about(subject: str, message: str) -> str:
    """The one stretch of the message that has most of the words for a task."""
    wanted = set(words_of(key_words(subject)))
    clauses = re.split(r"[,;.] |\n| and | then ", message)
    shared = [len(wanted.intersection(words_of(clause))) for clause in clauses]
    if max(shared) == 0 or shared.count(max(shared)) > 1:
        return ""
    return clauses[shared.index(max(shared))]
