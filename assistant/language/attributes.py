"""The markers that can stand beside a title: "#home", "p1", "due:fri", "takes 20 minutes"."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime

from assistant.calls import Arguments
from assistant.language.dates import DateError, read_duration, read_when
from assistant.language.dates.finder import mask_quotes
from assistant.language.dates.tokens import tokenize
from assistant.language.reminder_words import lead_time
from assistant.tasks.task import PRIORITY_WORDS

# What a marker says, and how many words it takes up.
Marker = tuple[Arguments, int]

_KEYS = {
    key: name
    for name, keys in {
        "due_date": "due recur repeat scheduled until",
        "priority": "priority pri",
        "project": "project proj pro",
        "tags": "tag tags",
        "deadline": "deadline",
        "hidden_until": "wait hide",
        "estimate": "estimate est",
        "remind": "remind",
        "parent": "parent",
        "blocked_by": "depends dep",
    }.items()
    for key in keys.split()
}
# Words that announce a value, which is taken only if it reads as that kind of value.
_PHRASES = {
    tuple(phrase.split()): name
    for name, phrases in {
        "deadline": "deadline, deadline is, deadline of, with a deadline of, with deadline,"
        "hard deadline",
        "hidden_until": "hidden until, hide until, hide it until, hidden till",
        "estimate": "takes, it takes, will take, should take, estimate, estimated, estimated at",
        "remind": "remind me, and remind me, with a reminder, reminder",
        "parent": "under task, as a subtask of, as a subtask of task, subtask of, subtask of task",
        "blocked_by": "blocked by, blocked by task, blocked by tasks, depends on task, after task",
    }.items()
    for phrase in phrases.split(",")
}
_PRIORITY_LEADS = frozenset("with as at a it's its it this is make mark very really".split())
_SUBJECTS = frozenset("is are was not as anything something what's".split())
_DATE_OPENERS = frozenset("due by on at every today tomorrow tonight".split())
_OPENERS = {phrase[0] for phrase in _PHRASES}
_RUNNING_ON = ("due_date", "deadline", "hidden_until", "estimate", "remind")
_LABEL = r"[^\W\d_][\w/.-]*"
_LONGEST_VALUE = 8  # words
_PUNCTUATION = ",;.:()"


class _Words:
    """The words of a text, outside its quotations."""

    def __init__(self, text: str, masked: str, now: datetime) -> None:
        self.now = now
        self.spans = [word.span() for word in re.finditer(r"\S+", masked)]
        self.typed = [text[start:end] for start, end in self.spans]
        self.plain = [masked[start:end].lower().strip(_PUNCTUATION) for start, end in self.spans]

    def get(self, at: int) -> str:
        return self.plain[at] if 0 <= at < len(self.plain) else ""

    def text(self, start: int, end: int) -> str:
        return " ".join(self.typed[start:end]).strip(_PUNCTUATION)

    def opens_clause(self, at: int) -> bool:
        return at == 0 or self.typed[at - 1][-1] in ",;:.-–—" or self.typed[at][0] in "(["

    def ends_clause(self, end: int) -> bool:
        return (
            end >= len(self.typed)
            or self.typed[end - 1][-1] in ",;:.)"
            or self.get(end)[:1] in "#@+~-"
        )


def read_attributes(text: str, now: datetime) -> tuple[Arguments, str]:
    """The arguments that a text's markers stand for, and the text without them."""
    arguments: Arguments = {}
    masked = mask_quotes(text)
    if note := re.search(r"(?i)(?:(?<!\S)//|(?:^a|[,;.-]| with a) notes?:)\s", masked):
        if description := text[note.end() :].strip():
            arguments["description"] = description
        text, masked = text[: note.start()].rstrip(" ,;-"), masked[: note.start()].rstrip(" ,;-")
    words = _Words(text, masked, now)
    cuts = []
    for at, (found, size) in _markers(words):
        for name, value in found.items():
            if name in ("tags", "blocked_by"):
                value = list(dict.fromkeys([*arguments.get(name, ()), *value]))
            elif name == "due_date" and name in arguments:
                value = f"{arguments[name]} {value}"
            arguments[name] = value
        first, last = at, at + size - 1
        if "project" in found and words.get(at - 1) in ("to", "in") and at > 1:  # "... to #home"
            first -= 1
        cuts.append((words.spans[first][0], words.spans[last][1]))
    return arguments, without(text, cuts)


def without(text: str, cuts: list[tuple[int, int]]) -> str:
    """A text with some spans taken out, along with the punctuation that set them apart."""
    if not cuts:
        return text.strip()
    edges = [0, *(edge for cut in cuts for edge in cut), len(text)]
    pieces = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    left = pieces[0]
    for piece in pieces[1:]:
        left = left.rstrip(" ,;-–—")
        if left.endswith("(") and piece.startswith(")"):
            left, piece = left[:-1].rstrip(), piece[1:]
        if _would_fuse(left, piece):
            left += ","
        left += piece if piece[:1] in " ,;.:!?" else f" {piece}"
    return left.strip(" ,;")


def _would_fuse(left: str, right: str) -> bool:
    """Whether two sides of a cut would read as one phrase: "invoice 15" and "Jan 20"."""
    if not (left[-1:].isdecimal() and right.startswith(" ")):
        return False
    return any({"month", "unit", "half"} & token.meanings.keys() for token in tokenize(right)[:1])


def _markers(words: _Words) -> Iterator[tuple[int, Marker]]:
    at = 0
    while at < len(words.plain):
        marker = _sigil(words, at) or _pair(words, at) or _phrase(words, at) or _priority(words, at)
        if marker:
            yield at, marker
            at += marker[1]
        else:
            at += 1


def _sigil(words: _Words, at: int) -> Marker | None:
    """As in "#home", "@phone", "+phone", "!high", "~20m" and "{fri}"."""
    sign, name = words.get(at)[:1], words.text(at, at + 1)[1:]
    match sign:
        case "#" if re.fullmatch(_LABEL, name):
            return {"project": name}, 1
        case "@" | "+" if re.fullmatch(_LABEL, name):
            return {"tags": [name]}, 1
        case "!" if name.lower() in PRIORITY_WORDS:
            return {"priority": PRIORITY_WORDS[name.lower()]}, 1
        case "~":
            return _longest(words, at, "estimate", lambda text: text[1:].strip())
        case "{":
            return _longest(words, at, "deadline", _within_braces)
    return None


def _within_braces(text: str) -> str:
    return text[1:-1] if text.endswith("}") else ""


def _pair(words: _Words, at: int) -> Marker | None:
    """Taskwarrior's "key:value"."""
    key, colon, typed = words.typed[at].partition(":")
    name = _KEYS.get(key.lower())
    if not colon or name is None or words.get(at).startswith('"'):
        return None
    if name in _RUNNING_ON:
        return _running_pair(words, at, name)
    size = 1
    if name == "priority" and not typed:  # "priority: high"
        typed, size = words.get(at + 1), 2
    value = _value(name, typed.strip(_PUNCTUATION + "\"'"), words.now)
    return ({name: value}, size) if value else None


def _running_pair(words: _Words, at: int, name: str) -> Marker | None:
    """A date or a length may run on over several words."""
    key, _, typed = words.typed[at].partition(":")
    lead = "until " if key.lower() == "until" else ""
    if marker := _longest(
        words, at, name, lambda text: lead + text.partition(":")[2].strip(" \"'")
    ):
        return marker
    # A value that cannot be read is passed on, so that the tool says why.
    return ({name: typed}, 1) if typed else None


def _phrase(words: _Words, at: int) -> Marker | None:
    if words.get(at) in ("no", "without") and words.get(at + 1) in ("reminder", "reminders"):
        return ({"remind": "none"}, 2) if words.ends_clause(at + 2) else None
    if words.get(at) not in _OPENERS:
        return None
    for size in range(5, 0, -1):
        name = _PHRASES.get(tuple(words.plain[at : at + size]))
        if name and (marker := _longest(words, at + size, name, str)):
            end = at + size + marker[1]
            if name != "estimate" or words.opens_clause(at) or words.ends_clause(end):
                return marker[0], end - at
    return None


def _longest(words: _Words, at: int, name: str, inner: Callable[[str], str]) -> Marker | None:
    """The most words from `at` whose `inner` text is a value for `name`."""
    for end in range(min(at + _LONGEST_VALUE, len(words.plain)), at, -1):
        text = words.text(at, end)
        if name != "estimate" and _is_inside_a_length(words, end):
            continue
        if text and (value := _value(name, inner(text), words.now)):
            return {name: value}, end - at
    return None


def _is_inside_a_length(words: _Words, at: int) -> bool:
    """The "12" of "deadline Friday about 12 hours" is not noon."""
    is_a_number = words.get(at - 1).replace(".", "").isdecimal() and not words.ends_clause(at)
    return is_a_number and _is_time_for("estimate", words.text(at - 1, at + 1), words.now)


def _value(name: str, text: str, now: datetime) -> str | int | list[str] | list[int] | None:
    """The argument that a text gives for `name`, or None."""
    match name:
        case "parent":
            ids = _ids(text)
            return ids[0] if len(ids) == 1 else None
        case "blocked_by":
            return _ids(text)
        case "priority":
            return PRIORITY_WORDS.get(text.lower())
        case "tags":
            return [tag for tag in text.split(",") if tag]
        case "project":
            return text
    return text if _is_time_for(name, text, now) else None


def _ids(text: str) -> list[int]:
    """Empty unless the text is nothing but task numbers."""
    numbers = text.replace(",", " ").replace("#", "").replace(" and ", " ").split()
    if all(number.isdecimal() and len(number) < 13 for number in numbers):
        return [int(number) for number in numbers]
    return []


def _is_time_for(name: str, text: str, now: datetime) -> bool:
    try:
        if name == "estimate":
            read_duration(text)
            return True
        if name == "remind" and lead_time(text):
            return True
        when = read_when(text, now)
    except DateError:
        return False
    # The "3h" of "deadline Friday 3h" is the task's estimate.
    return name == "due_date" or not when.minutes


def _priority(words: _Words, at: int) -> Marker | None:
    word = words.get(at)
    if word in ("p1", "p2", "p3", "p4"):
        if words.typed[at][0] == "P" and at and not words.ends_clause(at + 1):
            return None  # "fix P1 bug"
        return {"priority": PRIORITY_WORDS[word]}, 1
    if word in ("!!", "!!!"):
        return {"priority": "high"}, 1
    start = at
    while start < at + 3 and words.get(start) in _PRIORITY_LEADS:
        start += 1
    level, size = _level(words.get(start).rstrip("!"), words.get(start + 1).rstrip("!"))
    end = start + size
    # The words must stand apart from the title, unlike "urgent care" and "mark what is urgent".
    if word in ("is", "a") or words.get(at - 1) in _SUBJECTS:
        return None
    if words.get(start) == "important" and start == at and not words.opens_clause(at):
        return None
    apart = words.ends_clause(end) or words.get(end) in _DATE_OPENERS
    heading = at == 0 and (size == 2 or word == "urgently")
    if level and (apart or heading):
        return {"priority": level}, end - at
    return None


def _level(first: str, second: str) -> tuple[str | None, int]:
    """The priority that the next word or two name, and how many of them it takes."""
    if first.endswith("-priority"):
        return PRIORITY_WORDS.get(first.removesuffix("-priority")), 1
    if "priority" in (first, second):
        return PRIORITY_WORDS.get(second if first == "priority" else first), 2
    if first == "not" and second in ("urgent", "important"):
        return "low", 2
    if first in ("urgent", "urgently", "important", "asap"):
        return "high", 1
    return None, 1
