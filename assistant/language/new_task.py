"""What is left of a request to add something, read as the arguments of `add_task`."""

import re
from datetime import datetime
from itertools import pairwise

from msgspec import Struct

from assistant.language.attributes import Arguments, read_attributes, without
from assistant.language.dates import DateError, read_when
from assistant.language.dates.finder import Found, find, mask_quotes
from assistant.language.dates.tokens import Token, tokenize
from assistant.text import one_line, unquote


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(f"{phrase.strip()} " for phrase in text.split(","))


_CONNECTORS = _phrases("for me to, for myself to, to, about, that, of, for, regarding, as, towards")
_OBLIGATIONS = _phrases(
    "i have to, i need to, i've got to, i have got to, i must, i should, i gotta, i want to,"
    "we have to, we need to"
)
_STATEMENTS = _phrases("i have, i've got, we have, there is, there's")
_VAGUE = _phrases("later on to, later to, later about, soon to, sometime to, in a bit to")
# Words that join a title to its date: "the rent is due on Friday".
_LINKS = (" that is", " which is", " that's", " is", " are", " and")
_PRONOUNS = frozenset("it this that them these those something anything one me".split())
_DOUBTS = _phrases(
    "if, unless, when, whenever, once, as soon as, in case, depending, while, after, before, until,"
    "don't, dont, do not, never, not, instead, actually, i mean, no wait, scratch that, or, except,"
    "early, late, later, soon, sometime, someday, eventually, shortly,"
    "in a bit, in a while, in a few,"
    "every, each, twice, and then, and also, then, remind, reminder, reminders, ago,"
    "and add, and delete, and remove, and complete, and mark, and show, and list, and move,"
    "and tell me, and set, and what, my list, to-do list, todo list, my calendar, playlist"
)
_OUT_OF_REACH = (
    r"\b(min(ute)?|hour|hr|day|week|night)s? (before|prior|ahead|in advance)\b"  # some event
    r"|\d ?[ap]\.?m\.?($| and | or )|^in .* (hour|minute)s$"  # a time that could not be read
    r"|\binstead( of \w+day\b|$)|, (no|no wait|actually|i mean)$"  # a correction
    r"|\b(on|to|in) (my|the) calendar"
)
# Meanings that make a word look like a piece of a date.
_DATE_LIKE = frozenset({"dayname", "near", "half", "time", "named", "oclock", "plural"})


class Draft(Struct, frozen=True):
    arguments: Arguments
    sure: bool  # False when a careful reader could take it another way


def read_new_task(text: str, now: datetime, *, joined: bool = True) -> Draft | None:
    """The best reading of a new task, or None if it should not be added.

    `joined` is whether a word like "to" or "about" may still tie it to its lead-in.
    """
    arguments, rest = read_attributes(one_line(text), now)
    dates, sure = _choose(rest, list(find(rest, now)), now)
    words = [arguments.get("due_date"), *(_date_words(rest, found) for found in dates)]
    if due := " ".join(filter(None, words)):
        arguments["due_date"] = due
    title = _title(rest, dates, joined=joined)
    if (plain := _drop(title, _VAGUE)) != title:
        title, sure = plain, False
    if dates and not rest[dates[-1].end :].strip(" .!?"):
        title = title.rstrip("!")
        if link := next((link for link in _LINKS if title.lower().endswith(link)), ""):
            title, sure = title[: -len(link)], False
        title = title.rstrip(" ,:")
    if not unquote(title).strip(" .,;:!?-"):
        return Draft(arguments, sure) if due else None
    if (title.lower() in _PRONOUNS and not due) or _out_of_reach(title):
        return None
    return Draft({"title": unquote(title)} | arguments, sure and not _in_doubt(title))


def _choose(text: str, dates: list[Found], now: datetime) -> tuple[list[Found], bool]:
    """The phrases that say when the task is due, and whether that is certain."""
    if len(dates) > 1:
        try:
            read_when(" ".join(_date_words(text, found) for found in dates), now)
        except DateError:
            # "On Monday, to book a table for Friday": one that leads, or else the last plain one.
            best = max(dates, key=lambda found: (found.start == 0, not found.doubtful, found.start))
            return [best], False
        if dates[0].start == 0 and _date_words(text, dates[1]).lower().startswith("for "):
            return dates[:1], False
    return dates, not any(found.doubtful for found in dates)


def _date_words(text: str, found: Found) -> str:
    words = text[found.start : found.end]
    return words if words.lower().endswith(".m.") else words.removesuffix(".")


def _title(text: str, dates: list[Found], *, joined: bool) -> str:
    title = without(text, [(found.start, found.end) for found in dates]).lstrip(" ,;:–—")
    title = title.removeprefix("- ")
    first, _, rest = title.partition(" ")
    named = first.istitle() and rest[:1].isupper()  # "To Kill a Mockingbird"
    if (joined or (dates and not dates[0].start)) and not named:
        title = _drop(title, _CONNECTORS)
        if dates and len(text[: dates[0].start].split()) == 1:  # one on each side of the date
            title = _drop(title, _CONNECTORS)
    title = _drop(title.strip(": "), _OBLIGATIONS)
    thing = _drop(title, _STATEMENTS)
    if thing.lower().startswith(("a ", "an ")) or title.lower().startswith("there"):
        title = thing
    if title.endswith((".", "?")) and not title.endswith("..") and not _ends_in_initials(title):
        title = title[:-1].rstrip(" ,")
    return title


def _drop(title: str, openings: tuple[str, ...]) -> str:
    lowered = f"{title} ".lower().replace("’", "'")
    return next((title[len(words) :] for words in openings if lowered.startswith(words)), title)


def _ends_in_initials(title: str) -> bool:
    return title[-3:-2] == "." and title[-2].isalpha()


def _out_of_reach(title: str) -> bool:
    """Whether adding it would lose a time that the user gave, or is not what they asked for."""
    return bool(re.search(_OUT_OF_REACH, mask_quotes(title), re.I))


def _hints_at_date(token: Token, after: Token) -> bool:
    """As in "by September 1oth" and "next payday"."""
    return token.word == "next" or (token.word in ("by", "on", "in") and "month" in after.meanings)


def _in_doubt(title: str) -> bool:
    """Whether a title holds a condition, a second request, or what may be a piece of a date."""
    masked = mask_quotes(title)
    tokens = tokenize(masked)
    words = [token.word.replace("_", " ") for token in tokens]
    spaced = f" {' '.join(words)} "
    return (
        any(f" {doubt}" in spaced for doubt in _DOUBTS)
        or any(token.meanings.keys() & _DATE_LIKE for token in tokens)
        or words[0] == "and"
        or "often" in tokens[0].meanings
        or any(_hints_at_date(token, after) for token, after in pairwise(tokens))
        or title.lower() in _PRONOUNS
        or (len(words) == 2 and words[1] in _PRONOUNS)
        or bool(re.search(r";|[a-z]{3}[.?!] +\w|\b(?:at|by|on the) \d", masked))
    )
