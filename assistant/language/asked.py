"""Which changes a message asks for, and of which tasks.

This bounds a model that has read other people's text. It need not say what the user wants, only
what they could have meant: a miss costs a question, and nothing here makes a change.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from enum import Enum, auto
from itertools import chain

from msgspec import Struct

from assistant.language.attributes import without
from assistant.language.dates import find_dates
from assistant.language.filters import read_selection
from assistant.language.references import read_ids, read_places
from assistant.language.selections import view_of
from assistant.tasks.view import View
from assistant.tasks.words import words_of


class Kind(Enum):
    COMPLETE = auto()
    DELETE = auto()
    REOPEN = auto()
    MOVE = auto()
    RENAME = auto()
    PRIORITY = auto()
    LABEL = auto()
    NOTE = auto()
    REWRITE = auto()  # of the notes
    ESTIMATE = auto()
    LINK = auto()
    REMIND = auto()
    UNDO = auto()


_VERBS = {
    Kind.COMPLETE: r"complete[d]?|finish(ed)?|done|(tick|check|cross)(ed)?|close|sorted",
    Kind.DELETE: r"delete|remove|drop|cancel(l?ed)?|trash|erase|rid|scrap|bin|ditch|clear|merge",
    Kind.REOPEN: r"re-?open|restore|recover|un(delete|complete|check|tick|done|finished)|"
    r"(bring|put)(?=.* back\b)",
    Kind.MOVE: r"move[d]?|push(ed)?|postpone[d]?|reschedule[d]?|schedule|shift|defer|delay|bump|"
    r"spread|skip|hide|unhide|pause|resume|deadline|repeat(ing)?|dates?",
    Kind.RENAME: r"rename|retitle|reword|title|spelling|typo",
    Kind.PRIORITY: r"priority|(de)?prioriti[sz]e|urgent|important|p[1-4]",
    Kind.LABEL: r"(un)?tag|label|project|(put|file|move)(?=.* (in|into|under)\b)|"
    r"(?<=to )[#@]\w+",
    Kind.NOTE: r"notes?|comment|annotate|description|jot|save|attach",
    Kind.REWRITE: r"(replace|rewrite|clear|change|set|remove|delete)(?=.* (notes?|description)\b)",
    Kind.ESTIMATE: r"estimate|takes|will take",
    Kind.LINK: r"(un)?block(s|ed)?|depends?|subtask|waits? (for|on)",
    Kind.REMIND: r"remind(er|ers|ing)?|snooze|mute|nag",
    Kind.UNDO: r"undo|redo|revert|take (it|that) back",
}
# "Remove the deadline" and "clear its notes" delete no task.
_OF_A_DETAIL = (
    r"\b(date|deadline|time|notes?|description|tags?|label|estimate|priority|reminders)\b"
)
_LEAD_IN = (
    r"^((ok|okay|oh|so|hey|yes|yeah|no|hmm|wait|actually|please|pls|also|just|now|and|then|"
    r"(can|could|would|will) you|i('d| would) like( you)? to|i (want|need) you to|let'?s)\b[ ,]*)*"
)
_POLITE = r"\b(can|could|would|will) you\b"
_QUESTION = (
    r"(what|which|who|whose|when|where|why|how|is|are|am|was|were|do|does|did|have|has|should|"
    r"shall|can|could|would|will|any|anything|if|whether)('?s)?\b"
)
_LOOKING = (
    r"(show|list|tell|find|search|look|read|summari[sz]e|explain|describe|count|review|see|"
    r"suggest|draft|write|give me|help me|check (if|whether|my|the|on|for|what)|"
    r"remind me (what|which|when|where|who|how))\b"
)
_ADDING = r"(add|create|new|remind me to|i (need|have) to)\b(?! (a |the )?(note|tag|deadline))"
_DEED = (
    r"((i|i've|i have|we|just|already) )*(\w+ed|bought|paid|sent|wrote|took|made|got|did|went)\b"
)
_NEGATION = (
    r"\b(not(?! urgent| important)|never|except|apart from|other than|keep|leave|stop|almost|"
    r"\w+n't|(?:do|did|does|is|ca|wo|have|should)nt)\b"
)
_POINTER = r"\b(it|that|this|them|those|these|both)\b(?! (week|month|morning|evening|afternoon))"
_SEVERAL = r"\b(all|both|every|everything|each|anything)\b"
_AMOUNT = r"\b\d+ (min|minute|h|hr|hour|day|week|month)s?\b"  # "2 hours" is not task 2
_NO_NAME = frozenset(
    "a an the my our your i me we it its is are be to for of on in at by with from about as off up "
    "out back over this that these those them one ones task tasks thing things stuff item items "
    "list make mark set change put get all both every everything each please".split()
)


class Mention(Struct, frozen=True):
    """The ways in which some words point at tasks."""

    words: frozenset[str] = frozenset()  # that a title may have
    ids: frozenset[int] = frozenset()
    places: tuple[int, ...] = ()  # in the last list
    pointer: bool = False  # "it" or "those"
    several: bool = False  # every task that fits the words, not just the one
    view: View | None = None


class Clause(Struct, frozen=True):
    kinds: frozenset[Kind]
    mention: Mention
    spared: Mention  # "except the dentist"


def clauses(message: str, now: datetime) -> Iterator[Clause]:
    """The parts of a message that ask for a change. One that only asks or looks has none."""
    for parts in _statements(message):
        kinds: frozenset[Kind] = frozenset()
        for part in parts:
            wanted, *refused = re.split(_NEGATION, part, maxsplit=1)
            if _changes_nothing(wanted):
                kinds = frozenset()
                continue
            # "Complete the rent and the dentist": a part with no verb has that of the one before.
            kinds = _kinds(wanted, now) or kinds
            spared = mention(refused[-1], now) if refused else Mention()
            if wanted.strip() or refused:
                yield Clause(kinds, mention(wanted, now), spared)
            if refused:
                kinds = frozenset()


def parts_asking_for(pattern: str, message: str) -> Iterator[str]:
    """The parts of a message that have such words, and not in a question or after a "don't"."""
    for part in chain.from_iterable(_statements(message)):
        found = re.search(rf"(?<!\w)({pattern})(?!\w)", part)
        if not found or _changes_nothing(part):
            continue
        if not re.search(_NEGATION, part[: found.start()]):
            yield part


def _statements(message: str) -> Iterator[list[str]]:
    """The parts of each sentence that is no question."""
    text = message.lower().replace("’", "'")
    for sentence in re.split(r"(?<=[.!?])\s+|\n", text):
        if sentence.endswith("?") and not re.search(_POLITE, sentence):
            continue
        parts = re.split(r"[,;] | (?:and|but|then) ", sentence)
        yield [re.sub(_LEAD_IN, "", part.strip(" .!?")) for part in parts]


def _changes_nothing(part: str) -> bool:
    if re.match(_DEED, part):
        return False
    return bool(re.match(f"{_QUESTION}|{_LOOKING}|{_ADDING}", part))


def _kinds(part: str, now: datetime) -> frozenset[Kind]:
    part = _before_new_text(part)
    kinds = {kind for kind, verbs in _VERBS.items() if re.search(rf"(?<!\w)({verbs})\b", part)}
    if re.search(_OF_A_DETAIL, part) or re.search(r"\bcheck(?!.* off\b)", part):
        kinds -= {Kind.DELETE, Kind.COMPLETE}
    if not kinds and re.match(_DEED, part):
        kinds.add(Kind.COMPLETE)
    if not kinds & {Kind.COMPLETE, Kind.DELETE} and find_dates(part, now):
        kinds.add(Kind.MOVE)
    return frozenset(kinds)


def _before_new_text(part: str) -> str:
    """A new title or note names no task, and asks for nothing."""
    if re.match(r"rename|retitle", part):
        return re.split(r" (?:to|as) ", part)[0]
    return part.partition(": ")[0]


def mention(part: str, now: datetime) -> Mention:
    part = _before_new_text(part)
    rest = re.sub(_AMOUNT, "", without(part, find_dates(part, now)))
    verb = re.match(rf"({'|'.join(_VERBS.values())})\b", rest)
    typed = rest[verb.end() :].split() if verb else rest.split()
    numbers = [read_ids(word) or [] for word in typed]
    return Mention(
        words=frozenset(words_of(" ".join(typed))) - _NO_NAME,
        ids=frozenset(task_id for ids in numbers for task_id in ids),
        places=tuple(next(filter(None, map(read_places, _phrases(typed))), ())),
        pointer=bool(re.search(_POINTER, rest)),
        several=bool(re.search(_SEVERAL, rest)),
        view=_selection(part, now),
    )


def _phrases(typed: list[str]) -> Iterator[str]:
    """The runs of words that could be what a verb acts on, longest first."""
    ends = [at for at, word in enumerate(typed) if word in ("to", "by", "until", "as", "back")]
    for start in range(min(len(typed), 4)):
        for end in (*ends, len(typed)):
            if start < end:
                yield " ".join(typed[start:end])


def _selection(part: str, now: datetime) -> View | None:
    for phrase in _phrases(part.split()):
        filters = read_selection(phrase, now)
        if filters is not None:
            return view_of(now, **filters)
    return None
