"""The words around a request that leave its meaning alone, and the mood that they give it."""

import re
from collections.abc import Container
from enum import Enum, auto

from msgspec import Struct

from assistant.language.sentences import plain


class Mood(Enum):
    PLAIN = auto()
    ADDING = auto()  # to what was said before
    ASKING = auto()  # of the agent
    WISHING = auto()
    WONDERING = auto()


_PHRASES = {
    Mood.PLAIN: "i said|hey|hi|hello|ok|okay|oh|so|um|now|then|just|agent|thanks|thank you|"
    "good morning|you can|please|pls|plz|kindly|great|cool|alright|hmm|uh|erm|btw|omg",
    Mood.ADDING: "also|and|likewise",
    Mood.ASKING: "can you|could you|would you|will you|can u|could u|can we|could we|"
    "i want you to|i need you to|id like you to|i would like you to|id like for you to|"
    "go ahead and|do me a favor and|actually can you",
    Mood.WISHING: "i want to|id like to|i would like to|lets|help me|be sure to|make sure to|"
    "make sure you",
    Mood.WONDERING: "can i|could i|may i",
}
_OPENERS = {opener: mood for mood, openers in _PHRASES.items() for opener in openers.split("|")}
_MOST_OPENING_WORDS = 12
_CLOSING = (
    r"(?i)((?<!\bsay)[ ,]+(please|pls|plz|thx|lol|haha|btw|tbh|xxx?|[:;]-?[()D])|"
    r"[,.?!] (thanks|thank you|ty|cheers|ta))[.!?]*$"
)
_LONGEST_CLOSING = 24  # characters
# A few words of any kind beside one of these are part of it: "marvellous, cheers".
_PLEASANTRIES = {
    "thank": r"(?i)(\S+,? ){0,2}(?<=, )(thanks|thank you|cheers|ta)( \S+){0,2}[.!]*"
    r"|(thanks|thank y\w+|cheers),?( \S+){1,2}",
    "greet": r"(?i)(good )?(morning|afternoon|evening),? [a-z]+!|(hello|hiya|howdy),? \S+",
}
# These need no question mark. "Is due Friday" and "did the laundry" are clipped statements.
_YES_OR_NO = (
    r"(?i)(and )?(is|are|was|were|has|does)(n['’]?t)? (?!(to|been|due|now|not|on|at|for) )\S+ \S"
    r"|(should|will|would) (the|my|our|this|that) "
    r"|(did|have)n['’]?t (i|we) "
    r"|did (\S+ ){1,4}(?<!and )(?<!, )(get|move|go|come|happen|have)\b"
    r"|did (?!the |my )\S+ (call|ring|text|reply|pay|take)\b"
)
_CHECKING = r"(?i) (is|are) (\S+ ){1,4}(?<!all )(?<!not )(right|(is|are)n['’]?t (it|they))$"
_QUESTION = (
    r"(?i)(wh(at|en|ere|o|y|ich)|how)(['’]?s)?\b|"
    r"(do|did|have) (i|we|you)\b|(does|is|are|am|can|could|should|will) (i|we|you|it|there|my)\b"
)


class Core(Struct, frozen=True):
    words: list[str]  # as typed
    moods: set[Mood]


def core_of(text: str, dropping: Container[Mood] = tuple(Mood)) -> Core:
    """A request without its closing thanks, and without the openers of these moods."""
    head, tail = text[:-_LONGEST_CLOSING], text[-_LONGEST_CLOSING:]
    typed = (head + re.sub(_CLOSING, "", tail)).split()
    words = [plain(word) for word in typed[:_MOST_OPENING_WORDS]]
    start, moods = 0, set()
    for end in range(1, len(words) + 1):
        mood = _OPENERS.get(" ".join(words[start:end]))
        if mood and mood in dropping:
            start = end
            moods.add(mood)
    typed = typed[start:] or typed
    polite = Mood.ASKING in moods or "please" in words[:start]
    if typed and (polite or Mood.WONDERING in moods):  # the question mark is the opener's
        typed[-1] = typed[-1].rstrip("?") or typed[-1]
    if (text.endswith("?") and not polite) or re.match(_YES_OR_NO, " ".join(typed)):
        moods.add(Mood.WONDERING)
    return Core(typed, moods)


def is_question(text: str) -> bool:
    if text.endswith("?") or re.search(_CHECKING, text):
        return True
    return bool(re.match(_QUESTION, text) or re.match(_YES_OR_NO, text))


def pleasantry_in(text: str) -> str | None:
    """Whether a short message that asks for nothing is thanks or a greeting."""
    return next((kind for kind, words in _PLEASANTRIES.items() if re.fullmatch(words, text)), None)
