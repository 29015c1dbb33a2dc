"""The places where a message may name tasks. The list itself says which words those are."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from enum import StrEnum
from itertools import pairwise, takewhile

from msgspec import Struct
from msgspec.structs import replace

from assistant.language import verbs
from assistant.language.dates.words import MEANINGS
from assistant.language.learned.words import Word, joined
from assistant.language.references import THESE, THIS_ONE, read_ids, read_places
from assistant.tasks import names
from assistant.tasks.task import Task

# The open tasks whose titles have all of these words.
Search = Callable[[str], Sequence[Task]]

_LONGEST_POINTER = 4  # words
# A name may hold these though the title does not.
_SKIPPED = frozenset("a an the my our his her their some to for about of on with up".split())
# No name begins or ends with one of these.
_GRAMMAR = (_SKIPPED - {"up"}) | frozenset(
    """i we you he she they it me us them this that these those is am are was were be been have has
    will would can could should not no and or but if so as at by in from until what when where how
    all any there""".split()
)
_PREPOSITIONS = frozenset("for about re with to from at on in before after by".split())
_COUNTED = frozenset("task tasks things items reminders chores errands of more".split())
_NUMBERED = frozenset(
    """chapter lab quiz exam essay homework hw assignment pset worksheet lesson unit module part
    draft phase stage round version sprint milestone episode section room""".split()
)
_DAY_OF_A_MONTH = re.compile(r"\d\d?(st|nd|rd|th)?")
# Alone, these name nothing: "2 tasks" are not "book 2 tickets", nor is "the time" a time sheet.
_TOO_LITTLE = r"\d\d?|time|date|day|week|month|year"
_SESSIONS = frozenset("lesson lessons class practice training session club".split())
_KINDS_OF_TASK = frozenset("appointment appt task reminder thing stuff".split())


class Way(StrEnum):
    """How tasks are named. Each value is what stands for the name in a sentence's shape."""

    NAME = "<task>"  # the dentist
    DOING = "<do>"  # pay the rent
    DONE = "<did>"  # paid the rent
    NUMBER = "<id>"
    POINTER = "<it>"


class Name(Struct, frozen=True):
    """Words that name one task, with the tasks that they fit."""

    words: str
    tasks: Sequence[Task] = ()  # only for words of a title


class Mention(Struct, frozen=True):
    start: int  # in words
    end: int
    way: Way
    names: tuple[Name, ...]  # several for "milk and eggs"


def find(words: list[Word], search: Search, has_role: Container[int]) -> list[Mention]:
    """Every way to take some of the words as naming tasks, the longest first.

    `has_role` holds the places of words that could be something else: a command, or a date.
    """
    named = list(_by_title(words, search, has_role))
    lists = [run for mention in named if (run := _listed(words, mention, named))]
    found = [*lists, *named, *_by_number(words), *_by_pointer(words)]
    return sorted(
        found, key=lambda mention: (mention.way == Way.POINTER, mention.start - mention.end)
    )


def is_whole(name: str, title: str) -> bool:
    """Whether a name leaves out no item of a title like "milk and eggs"."""
    items = title.replace(" and ", ",").replace(" & ", ",").split(",")
    return all(any(names.fits(word, item) for word in name.split()) for item in items)


def is_subject(name: str, title: str) -> bool:
    """Whether a title is about the name. "Buy a gift for the party" is not about the party."""
    words = [word for word in title.lower().split() if word not in _KINDS_OF_TASK] or [title]
    head = [words[0], *takewhile(lambda word: word not in _PREPOSITIONS, words[1:])]
    if names.fits(words[0], name):
        return True
    if verbs.verb_of(title) in verbs.CONTACTING:
        return False
    nouns = head[-2:] if head[-1] in _SESSIONS else head[-1:]  # "Ava's swim lesson" is "swim"
    return any(names.fits(noun, name) for noun in nouns)


def _by_title(words: list[Word], search: Search, has_role: Container[int]) -> Iterator[Mention]:
    reached = 0
    for start, word in enumerate(words):
        inside_a_name = start < reached and start - 1 not in has_role
        if word.plain in _GRAMMAR or inside_a_name:
            continue
        growing = list(_growing(words, start, search))
        for mention in growing:
            if mention is growing[-1] or mention.end in has_role:
                yield mention
            reached = max(reached, mention.end)


def _growing(words: list[Word], start: int, search: Search) -> Iterator[Mention]:
    """The names that begin at `start`, each a word longer than the last."""
    first = words[start].plain
    spelling = _title_word(words[start])
    if verbs.base(first) != first and not search(spelling):
        spelling = verbs.base(first)
    wanted = [spelling]
    for end in range(start + 1, len(words) + 1):
        last = words[end - 1]
        if end > start + 1 and last.plain not in _SKIPPED:
            wanted.append(_title_word(last))
        if last.plain in _GRAMMAR:
            continue
        name = " ".join(wanted)
        if last.plain == "up" and end > start + 1 and not search(f"{name} up"):
            continue  # "move the dentist up an hour"
        tasks = search(name)
        # In "rent paid", the deed is not a part of the name.
        if not tasks or (end > start + 1 and _is_a_deed(last.plain, tasks[0])):
            return
        exact = [task for task in tasks if names.is_exactly(name, task.title)]
        if re.fullmatch(_TOO_LITTLE, name) and not exact:
            continue
        way = _way(first, (exact or tasks)[0])
        if way != Way.NAME and end == start + 1 and name in verbs.VERBS and not exact:
            if way == Way.DONE or _takes_an_object(words, start):
                continue  # "call Dad" does not name "call Mum"
            way = Way.NAME
        yield Mention(start, end, way, (Name(name, exact or tasks),))


def _is_a_deed(word: str, task: Task) -> bool:
    return verbs.is_past(word) and word not in task.title.lower().split()


def _takes_an_object(words: list[Word], at: int) -> bool:
    is_a_noun = at > 0 and words[at - 1].plain in ("the", "my", "our", "no", "is")
    return not is_a_noun and at + 1 < len(words) and words[at + 1].plain not in ("is", "to", "got")


def _title_word(word: Word) -> str:
    return word.bare.lower().removesuffix("'s").removesuffix("’s")


def _way(first: str, task: Task) -> Way:
    if _is_a_deed(first, task):
        return Way.DONE
    return Way.DOING if first == verbs.verb_of(task.title) else Way.NAME


def _listed(words: list[Word], first: Mention, others: list[Mention]) -> Mention | None:
    """ "milk, eggs and the bread", which is one mention of three tasks."""
    run, joined_up = first, False
    while True:
        between = list(takewhile(lambda word: word.plain in ("and", "the", "my"), words[run.end :]))
        start = run.end + len(between)
        following = [other for other in others if other.start == start]
        if not following or (following[-1].way == Way.DONE) > (first.way == Way.DONE):
            return run if joined_up else None
        joined_up = words[run.end - 1].typed.endswith(",") or any(w.plain == "and" for w in between)
        run = replace(run, end=following[-1].end, names=run.names + following[-1].names)


def _by_number(words: list[Word]) -> Iterator[Mention]:
    reached = 0
    for start, word in enumerate(words):
        if start < reached or not (word.plain.lstrip("#")[:1].isdigit() or word.plain == "task"):
            continue
        if _is_of_a_date(words, start) or _is_of_a_name(words, start):
            continue
        for end in range(len(words), start, -1):
            counts = end < len(words) and words[end].plain in _COUNTED
            if counts or _is_of_a_date(words, end - 1):
                continue
            if read_ids(text := joined(words[start:end])):
                yield Mention(start, end, Way.NUMBER, (Name(text),))
                reached = end
                break


def _is_of_a_name(words: list[Word], at: int) -> bool:
    """As the numbers in "chapter 3" and "problem set 2" are."""
    before = [word.plain for word in words[:at]]
    if not (before and words[at].bare.isdecimal()):
        return False
    return before[-1] in _NUMBERED or before[-2:] == ["problem", "set"]


def _is_of_a_date(words: list[Word], at: int) -> bool:
    """As the numbers in "at 4", "Jan 16" and "21 January" are, unlike that of "move 3 Jan 16"."""
    earlier, before, _, after, later = (
        words[place].plain if 0 <= place < len(words) else "" for place in range(at - 2, at + 3)
    )
    months = MEANINGS["month"]
    if before in months or (before == "at" and earlier not in ("look", "looked")):
        return not words[at].typed.startswith("#")
    return after in months and after != "may" and not _DAY_OF_A_MONTH.fullmatch(later)


def _by_pointer(words: list[Word]) -> Iterator[Mention]:
    for start, (word, following) in enumerate(pairwise([*(word.plain for word in words), ""])):
        if word == "this" and following in MEANINGS["part"]:
            continue  # "this morning"
        for end in range(start + 1, min(start + _LONGEST_POINTER, len(words)) + 1):
            text = " ".join(word.plain for word in words[start:end])
            by_place = text.startswith("the ") and end > start + 2 and read_places(text)
            if text in THIS_ONE or text in THESE or by_place:
                yield Mention(start, end, Way.POINTER, (Name(text),))
