"""The ways in which some words point at tasks."""

import re
from datetime import datetime

from msgspec import Struct

from assistant.language import verbs
from assistant.language.asked.days import Period, periods_in
from assistant.language.filters import filters_among, read_selection
from assistant.language.references import ids_in, read_ids, read_places
from assistant.language.selections import view_of
from assistant.tasks.view import View
from assistant.tasks.words import words_of

_IT = frozenset("it its that this they".split())
_THEM = frozenset("them those these their both all".split())
_SEVERAL = frozenset("all both every everything each anything whatever tasks stuff things".split())
_FILTERS = frozenset("overdue undated completed urgent".split())
_NO_NAME = frozenset(
    """a an the my our your i me we s is are be to for of on in at by with from about as off up
    out back over forward away and one ones task todo thing item items entry list due
    got have has there else left remaining rest whole called named related again once just only
    earlier around do some""".split()
) | _IT | _THEM | _SEVERAL  # fmt: skip
# People add these to a name without meaning another task.
_SPARE = frozenset(
    "appointment appt visit job chore errand bill project online together stupid silly damn".split()
)
_QUANTITY = r"^(\d+|an?|two|three|some) \w+ of | for (\d+|an?|half an) (hours?|minutes)$"
_PREPOSITION = r" (?:to|for|on|in|at|by|with|from|about|via|over|before|after) "


class Mention(Struct, frozen=True, kw_only=True):
    words: frozenset[str] = frozenset()  # that a title may have
    head: frozenset[str] = frozenset()  # those that say what it is: "call" in "the call with Sam"
    ids: tuple[int, ...] = ()
    places: tuple[int, ...] = ()  # in the last list
    it: bool = False
    them: bool = False
    several: bool = False  # every task that fits, not just the one
    view: View | None = None
    periods: tuple[Period, ...] = ()
    in_passing: bool = False  # the words are a whole remark, and not a name


def mentions_in(text: str, now: datetime) -> list[Mention]:
    """Each task or group that is listed in what a verb acts on. "And" may be a title's own."""
    if ids := read_ids(text):
        return [Mention(ids=tuple(ids))]
    first, *others = re.split(r",? (?:and|&|plus) |, ", text)
    whole = [_mention(text, now)]
    if not others:
        return whole
    if not verbs.verb_of(first):  # in "drop the milk and call mum", the second is a new errand
        others = [name for name in others if " " not in name or not verbs.verb_of(name)]
    return [_mention(name, now) for name in (first, *others)] + [m for m in whole if not m.ids]


def in_passing(remark: str, now: datetime) -> Mention:
    """What a remark is about. A number is a task's only where it stands for one: "pin 3 at 2"."""
    numbers = re.findall(
        r"(?:^\w+|\bon) (\d{1,9})(?= (?:at|for|to|from|today|tomorrow)\b|$)", remark
    )
    typed = set(words_of(remark))
    return Mention(
        words=name_words(_without(remark, tuple(periods_in(remark, now)))),
        ids=(*ids_in(remark), *map(int, numbers)),
        places=tuple(read_places("".join(re.findall(r"the \w+ one", remark)[:1])) or ()),
        it=not typed.isdisjoint(_IT),
        in_passing=True,
    )


def name_words(text: str) -> frozenset[str]:
    return frozenset(words_of(text)) - _NO_NAME


def _mention(name: str, now: datetime) -> Mention:
    name = re.sub(r"'s$| \(.*\)", "", name)
    if ids := read_ids(name):
        return Mention(ids=tuple(ids))
    if places := read_places(name):
        return Mention(places=tuple(places))
    if re.match(f"{_PREPOSITION}| list ", f" {name}"):
        return Mention()  # what stood before it was no verb: "complete list of my tasks"
    typed = set(words_of(name))
    is_all_there_is = typed & {"my", "tasks", "everything"} and not typed & {"those", "these"}
    if not name_words(name) and typed & (_IT | _THEM) and not is_all_there_is:
        return Mention(it=typed.isdisjoint(_THEM), them=not typed.isdisjoint(_THEM | {"they"}))
    filters = read_selection(name, now)
    if filters is not None:
        return Mention(several=True, view=view_of(now, **filters))
    return _described(name, now)


def _described(name: str, now: datetime) -> Mention:
    ids = tuple(ids_in(name))
    name = re.sub(rf"{_QUANTITY}|(\b(task|number|item) #?|#)\d+\b", "", name)
    periods = tuple(periods_in(name, now))
    rest = _without(name, periods)
    typed, words = set(words_of(rest)), name_words(rest)
    is_a_days = any(f"{period.words}'s " in name for period in periods)  # "this week's work"
    several = is_a_days or bool(typed & _SEVERAL) or (bool(periods) and not words and not ids)
    view = None
    if several and words & _FILTERS:
        view = view_of(now, **filters_among(sorted(words & _FILTERS), now) or {})
        words -= _FILTERS
    words = (words - _SPARE) or words
    head = name_words(re.split(_PREPOSITION, f" {rest}")[0]) & words
    return Mention(words=words, head=head, ids=ids, several=several, view=view, periods=periods)


def _without(text: str, periods: tuple[Period, ...]) -> str:
    for period in periods:
        text = text.replace(period.words, "", 1)
    return text
