"""Signs that a title holds more than a thing to do: a condition, a request or a piece of a date."""

import re
from collections.abc import Sequence
from itertools import pairwise

from assistant.language.candidates import Doubt
from assistant.language.dates.finder import mask_quotes
from assistant.language.dates.tokens import Token, tokenize
from assistant.language.references import read_places

PRONOUNS = frozenset("it this that them these those something anything one me".split())

# One that ends a sentence, unlike those of "Prof. Diaz" and "p.m. on Friday".
_SHORTENED = "mr mrs ms dr prof st ave rd apt dept inc ltd co vs etc approx".split()
FULL_STOP = "".join(rf"(?<!\b{word})" for word in _SHORTENED) + r"(?<!\.\w)\."

# Kept in the title, these lose nothing, though a model might make a date of them.
_LOOSE = (
    r"\b(while|after|before|until|don'?t|not|never|or|except|then|early|late|later|soon|sometime|"
    r"someday|eventually|shortly|in a (bit|while|few)|ago|when|once|each|twice|next)\b"
)
_CONDITION = (
    r"\b((?<!see )(?<!check )(?<!ask )if|unless|whenever|as soon as|in case|depending|"
    r"(when|once) (i|we|you))\b"
)
_CORRECTION = (
    r"\b(instead|actually|i mean|no wait|scratch that)\b"
    r"|\b((?<!or )not|kidding|jk|never ?mind|i (think|hope|guess))$"
)
_REQUEST = (
    r"^and |\band (also|add|delete|remove|complete|mark|show|list|move|tell me|set|what)\b|"
    r"\bremind(ers?| me)\b|\b(my|to-?do) list\b|\bmy calendar\b|\bplaylist\b|;|"
    rf"[a-z]{{3}}({FULL_STOP}|[?!]) +\w"
)
_UNREAD_DATE = (
    r"\bevery\b|\b(at|by|on the) \d|\b(by|on|before|until) (\w+ )?(pay)?day$|"
    r"(?<!'s)(?<!my)(?<!the) \d\d?(st|nd|rd|th)$"  # but not "Ida's 40th"
)
_SAID_ELSEWHERE = r"(everything|whatever|anything|what (i|we|you|he|she|they))\b"
_DOUBTFUL = f"{_CONDITION}|{_CORRECTION}|{_REQUEST}|{_UNREAD_DATE}"
_OUT_OF_REACH = (
    r"\b(min(ute)?|hour|hr|day|week|night)s? (before|prior|ahead|in advance)\b"  # some event
    r"|\d ?[ap]\.?m\.?($| and | or )|^in .* (hour|minute)s$"  # a time that could not be read
    r"|\binstead( of \w+day\b|$)|, (no|no wait|actually|i mean)$"  # a correction
    r"|^(?!add |put ).*\b(on|to|in) (my|the) calendar"
)
# Meanings that make a word look like a piece of a date.
_DATE_LIKE = frozenset({"dayname", "near", "half", "time", "named", "oclock", "plural"})


def is_out_of_reach(title: str) -> bool:
    """Whether adding it would lose a time that the user gave, or is not what they asked for."""
    return bool(re.search(_OUT_OF_REACH, mask_quotes(title), re.IGNORECASE))


def doubt_about(title: str) -> Doubt:
    masked = mask_quotes(title).lower().replace("’", "'")
    tokens = tokenize(masked)
    if re.search(_DOUBTFUL, masked) or _points_elsewhere(masked) or _has_stray_date(tokens):
        return Doubt.WORDING
    # "Weekly report" and "Tuesday's meeting" name things.
    hints_at_a_date = "often" in tokens[0].meanings or any(map(_is_date_like, tokens))
    if hints_at_a_date or re.search(_LOOSE, masked):
        return Doubt.LITERAL
    return Doubt.NONE


def _points_elsewhere(title: str) -> bool:
    """As "do it", "what we discussed" and "the first three" do."""
    words = title.split()
    if len(words) <= 2 and words[-1] in PRONOUNS:
        return True
    if re.match(_SAID_ELSEWHERE, title):
        return True
    return words[0] == "the" and bool(read_places(title))


def _has_stray_date(tokens: Sequence[Token]) -> bool:
    """As in "book Friday flight" and "by September 1oth"."""
    if any(_is_date_like(token) and not token.word.endswith("'s") for token in tokens):
        return True
    return any(
        token.word in ("by", "on", "in") and "month" in after.meanings
        for token, after in pairwise(tokens)
    )


def _is_date_like(token: Token) -> bool:
    return not _DATE_LIKE.isdisjoint(token.meanings)
