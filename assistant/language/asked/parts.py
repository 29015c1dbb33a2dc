"""A message as the things that it says, each of which may be an order, news or neither."""

import re
from collections.abc import Iterator

from msgspec import Struct

from assistant.language import verbs
from assistant.language.asked.forms import news_in, order_in, ordering_verb
from assistant.language.dates.finder import mask_quotes

LONGEST = 300  # characters of a part. A longer one is a story, and slow to match.

_POLITE = (
    r"(can|could|would|will) (you|u)( please| just| also)*|(can|could) we|any chance you could|"
    r"(can|could) i(?= (move|push|resched|postpone|rename))"
)
# "I need to cancel the gym" is something to do in the world, and not to the list.
_MUST = (
    r"i( need| have|'ve got|'ll have|'m going) to(?= (move|push|resched|postpone|delete|rename))"
)
_LEAD_IN = (
    r"^((ok|okay|oh|so|hey|hi|yes|yeah|yep|hmm|right|well|great|good news|sorry|thanks|actually|"
    r"please|pls|also|just|now|and|but|then|finally|btw|fyi|ugh|go ahead and|you can|let'?s|"
    rf"i('d| would) like( you)? to|i want( you)? to|i need you to|{_POLITE}|{_MUST})\b[ ,]*)*"
)
_TRAILING = (
    r"([ ,]+(please|pls|thanks|thank you|for me|now|instead|too|as well|then|already|at last|"
    r"altogether|entirely|completely|for good|will you|would you|actually))*[^\w\"'”)+#]*$"
)
_THE_LIST = r" (from|(?<= off )of|on) (my|the) (to-?do )?list\b|(?<= off) (my|the) (to-?do )?list\b"
_COURTESY = (
    r",? ?\b(if (you can|you could|you would|possible|you don't mind)|when you (can|get a \w+))"
)
_JOIN = (
    r"[,;:]? (?:and then|and|(?<!all )(?<!everything )but|then|so|because|since|as(?= i\b|"
    r" it))(?= )|[,;:](?= )| [-–—](?= )"
)

_QUESTION = (
    r"(what|which|who|whose|when|where|why|how|is|are|am|was|were|does|did (i|we|you|it)|"
    r"(do|have) (i|we|you|they)|has|should|shall|can(?!')|could|would|will|any|anything)('?s)?\b"
)
_SUPPOSING = (
    r"\b(if|unless|whether|suppose|supposing|imagine|pretend|wonder|wondering|maybe|perhaps|might|"
    r"wish|hope|once (i|we|the|it)|when (i|we|the|it|you))\b"
)
_LOOKING = (
    r"(show|list|tell|find|search|look|read|summari[sz]e|explain|describe|review|see|suggest|"
    r"draft|give me|help me|check (if|that|on|for|what)|remind me (wh\w+|how))\b"
)
_INTENDING = r"i( must| should| will|'ll| could)\b"
_NEGATION = r"(not|never|don'?t|do not|except|apart from|other than|without|no need)\b"
_REACHING_FAR = r"^remind me to |^(do not|don'?t|never)(,| ever)|\b(says?|said|saying)$"
_FINITE = r"\b(is|are|was|were|has|have|can|could|will|should|needs?|takes|depends?|\w+n't)\b"
_SUBJECT = r"(i|we|it's|that's|they|he|she|there)\b"
# What follows such words and a colon is a note, or someone else's words.
_INTRODUCES_TEXT = (
    r"\b(says?|said|wrote|writes|reads|asks|asked|told|sent|translate|summari[sz]e|draft|write|"
    r"e-?mail|message|text|tasks?|to.?dos?|add|notes?|comment|annotate|description|this|from)\b"
    r"[^.:\n]*(?P<colon>:)\s"
)
_TOWARDS = "(?:to|in|into|until|as|on)"
_BULLET = r"\s*([-*•]|\d+[.)]) +"
_THOSE_BELOW = r"\b(these|the following)( (two|three|four|\d))?( tasks| ones| items)?\b"


class Part(Struct):
    text: str
    idle: bool  # it only asks or supposes, or is about what the user has yet to do


def parts_of(message: str) -> Iterator[Part]:
    text = in_lower_case(message)
    if introduced := re.search(_INTRODUCES_TEXT, text):
        text = text[: introduced.start("colon")]
    for sentence in sentences(text):
        yield from parts_of_sentence(sentence)


def in_lower_case(message: str) -> str:
    """Also with plain apostrophes, and with each list worked into the words that lead up to it."""
    return "\n".join(_with_lists_in_place(message.lower().replace("’", "'")))


def sentences(text: str) -> Iterator[str]:
    for _, sentence in _cut(text, r"(?<=[.!?])\s+|\n"):
        yield sentence.strip()


def parts_of_sentence(sentence: str) -> list[Part]:
    sentence = re.sub(f"{_THE_LIST}|{_COURTESY}", "", sentence)
    sentence = re.sub(
        r"(:| [-–—])(?= (\w+ed|done|paid|sent|bought)\W*$)", "", sentence
    )  # "rent: paid"
    supposes = bool(re.search(_SUPPOSING, mask_quotes(sentence)))
    pieces = [(join, piece) for join, piece in _cut(sentence, _JOIN) if _core(piece)]
    # In "the rent is paid, what next?" only the end is a question.
    ends_in_a_question = bool(pieces) and re.match(f"{_QUESTION}", pieces[-1][1].strip())
    asks = sentence.endswith("?") and not ends_in_a_question
    parts: list[Part] = []
    for join, piece in pieces:
        text = _core(piece)
        if re.search(rf"\b({_POLITE})\b", piece):
            asks = False
        idle = supposes or asks or bool(re.match(_QUESTION, text))
        if not parts:
            parts.append(Part(text, idle))
        elif whole := _filled_in(parts[-1].text, text, piece):
            parts.append(Part(whole, parts[-1].idle))
        elif _goes_on(parts[-1].text, join, text):
            parts[-1].text += f"{join} {text}"
        else:
            parts.append(Part(text, idle or _governs(parts[-1], join, text)))
            if "but" in join and re.match(r"(it|that|they)\b", text):  # "..., but it's back on"
                parts[-2].idle = True
    return [part for part in parts if len(part.text) <= LONGEST]


def parts_asking_for(pattern: str, message: str) -> Iterator[str]:
    """The parts of a message that have such words, and not in a question or after a "don't"."""
    for part in parts_of(message):
        found = re.search(rf"(?<!\w)({pattern})(?!\w)", part.text)
        if not found or part.idle or re.match(f"{_LOOKING}|add |remind me to ", part.text):
            continue
        if not re.search(rf"\b{_NEGATION}|n't\b", part.text[: found.start()]):
            yield part.text


def _with_lists_in_place(text: str) -> Iterator[str]:
    """Lines without their bullets. "Delete these:" takes in each thing that is listed after it."""
    heading = ""
    for line in text.splitlines():
        item = re.sub(f"^{_BULLET}", "", line)
        before, colon, after = item.partition(":")
        if colon and re.fullmatch(r"done|finished|completed|delete|remove|complete", before):
            before += " these"
        if colon and re.search(_THOSE_BELOW, before) and not re.match("add|create", before):
            heading, item = before, after.strip(" .")
        elif item == line and line.strip():
            heading = ""
        if heading and item:
            yield re.sub(_THOSE_BELOW, item.replace("\\", ""), heading, count=1)
        else:
            yield item


def _cut(text: str, pattern: str) -> Iterator[tuple[str, str]]:
    """The pieces between the matches that are outside quotes, each after the match before it."""
    join, start = "", 0
    for found in re.finditer(pattern, mask_quotes(text)):
        yield join, text[start : found.start()]
        join, start = found[0], found.end()
    yield join, text[start:]


def _core(piece: str) -> str:
    return re.sub(_TRAILING, "", re.sub(_LEAD_IN, "", piece.strip()[: 2 * LONGEST]), count=1)


def _is_clause(text: str) -> bool:
    if _opens_an_order(text) or re.match(
        rf"{_QUESTION}|{_LOOKING}|{_SUBJECT}|{_NEGATION}|(no|wait|nope)( no| wait| way)?$", text
    ):
        return True
    words = text.split()
    return bool(re.search(_FINITE, text)) or verbs.is_past(words[0]) or _ends_in_a_deed(words)


def _opens_an_order(text: str) -> bool:
    return " " in text and bool(ordering_verb(text))


def _ends_in_a_deed(words: list[str]) -> bool:
    return len(words) > 1 and (words[-1] == "done" or verbs.is_past(words[-1]))


def _filled_in(last: str, text: str, as_typed: str) -> str:
    """What follows "move the rent to Friday and": "the vet to Monday", or "the vet too"."""
    verb, whither = ordering_verb(last), re.fullmatch(rf"\S+ .+( {_TOWARDS} .+)", last)
    if not (verb and whither) or _is_clause(text):
        return ""
    if re.search(f" {_TOWARDS} ", text):
        return f"{verb} {text}"
    if re.search(r" (too|as well)\W*$", as_typed):
        return f"{verb} {text}{whither[1]}"
    return ""


def _goes_on(last: str, join: str, text: str) -> bool:
    """Whether the piece is one more name in a list: "mark rent, milk and mum as done"."""
    if not re.fullmatch(",? and|,", join):
        return False
    if not _is_clause(last):  # "rent and milk are done"
        return not _is_clause(text) or ("and" in join and not _opens_an_order(text))
    lacks_its_end = re.fullmatch(r"mark (?!.*\b(done|as|off)\b).*", last)
    return not _is_clause(text) or bool(lacks_its_end and _ends_in_a_deed(text.split()))


def _governs(last: Part, join: str, text: str) -> bool:
    """Whether "should I", "don't", "Jo says" or "remind me to" holds for the next part too."""
    if re.search(_REACHING_FAR, last.text):
        return True
    is_conjoined = "and" in join or "then" in join
    infinitive = re.search(r"(?:^add|\bto) (\w+) ", last.text)
    if infinitive and infinitive[1] in verbs.VERBS and not _asks_for_something(last.text):
        # But "I don't have to go, delete it" gives a reason.
        return is_conjoined or not re.search(r"n't\b|\b(not|no)\b", last.text)
    if not is_conjoined:
        return False
    if re.match(_LOOKING, last.text):
        return not _opens_an_order(text)
    return last.idle or bool(re.match(f"{_INTENDING}|{_NEGATION}", last.text))


def _asks_for_something(text: str) -> bool:
    return bool(order_in(text) or news_in(text))
