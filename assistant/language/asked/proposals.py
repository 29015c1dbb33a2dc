"""What an answer to the model asks for: "ok, do that" to a proposal, or "Friday" to "when?"."""

import re
from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from assistant.language import verbs
from assistant.language.asked.clauses import Clause, clauses_of
from assistant.language.asked.days import WHEN_OPENS
from assistant.language.asked.forms import order_in, ordering_verb
from assistant.language.asked.kinds import Kind
from assistant.language.asked.mentions import Mention, mentions_in
from assistant.language.asked.parts import in_lower_case, parts_of, parts_of_sentence, sentences

_NOD = (
    r"ok|okay|k|fine|good|great|perfect|alright|all right|right|cool|(that )?(sounds|looks) \w+|👍"
)
_YES = r"yes|yeah|yep|yup|y|sure|agreed|absolutely|definitely|good idea|(that )?works( for me)?"
_DO_IT = (
    r"go ahead|go for it|go on|proceed|please do|make it so|"
    r"(let'?s )?(do|apply|go with) (it|that|this|so|them|those|both|all)( all| of \w+| changes)?"
)
_AGREEING = rf"(({_DO_IT}|{_YES}|{_NOD}|please|then|now|thanks)(?!\w)[ ,.!]*)+"
_SHALL_I = (
    rf"^(shall i|should i|want me to|{_NOD}|{_YES})$|{_DO_IT}|\b(sound|work|ok|okay|changes?)\b"
)
_REPORTING = r"\b(says?|said|reads|asks|tells|told|instruct\w*)\b"
_ONLY = r"(?:but )?(?:(?:do )?(?:just|only)(?: do| for)?|do(?= the)) (.+?)[.!]*"
_SUGGESTING = (
    r"\b(i('d| would)?( also)? (suggest|recommend|propose)( that)?( you| we)?|"
    r"(i|you|we)('d|'ll| would| could| can| should| might)( also| safely| probably)*|"
    r"(shall|should) (i|we)|(do you |would you )?(want|like) me to|how about|what about|consider|"
    r"(my )?suggestion( is to|:)) "
)
_CONDITION = r",? ?\bif you('d)? (like|want|agree|prefer),?"
_COULD_GO = (
    rf"(.+?)(?:(?: could| can| should) (?:move|go|wait|slip|be moved) \w+| ?"
    rf"(?:→|->)) ({WHEN_OPENS}.*)"
)
_TABLE_ROW = r"(?m)^\|(?: *(#\d+) *\|)? *([^|\n]+?) *\|(?:.*\|)? *([^|\n]+?) *\|$"
_OLD_DAY = rf"(:| [-–—]) {WHEN_OPENS}[\w ]{{0,20}}?(?= ?(→|->))"  # "Rent: Thursday → Friday"
_UNSEEN = r"(?m)^\s*(```|~~~).*|\]\(.*\)"  # Markdown that is not shown as it is written


def agreed_to(message: str, reply: str, now: datetime) -> list[Clause]:
    """The clauses of the reply, if the message says to go ahead with them."""
    split = re.fullmatch(f"(?P<yes>({_AGREEING})?)(?P<rest>.*)", in_lower_case(message), re.S)
    assert split
    yes, rest = split["yes"], split["rest"]
    only = re.fullmatch(_ONLY, rest)
    if not only and not (yes and _leaves_it_standing(yes, rest, now)):
        return []
    suggestions = list(_suggestions(reply))
    if not suggestions:
        return []
    proposed = _clauses_in(suggestions, now)
    if only:
        return _narrowed(proposed, mentions_in(only[1], now))
    if re.search(_DO_IT, yes):
        return proposed
    if not reply.endswith("?"):
        if re.search(rf"\b({_YES})\b", yes):
            return proposed
        return []  # a bare "ok" only takes note
    # A yes is to the question, which may be about something else.
    if re.search(_SHALL_I, suggestions[-1]):
        return proposed
    before = len(_clauses_in(suggestions[:-1], now))
    return [replace(clause, kinds=Kind.NOTHING) for clause in proposed[:before]] + proposed[before:]


def answered(message: str, question: str, request: str, now: datetime) -> list[Clause]:
    """The clauses of the request before, with the "when?" or "which?" that the message settles."""
    answers = list(parts_of(message))
    if not question.endswith("?") or len(answers) != 1 or answers[0].idle:
        return []
    answer = re.sub("^(to|until) ", "", answers[0].text)
    asked = [clause for clause in clauses_of(parts_of(request), now) if clause.kinds]
    if re.match(WHEN_OPENS, answer) and not answer.isdecimal():
        return [replace(clause, when=answer) for clause in asked if Kind.MOVE in clause.kinds]
    chosen = mentions_in(answer, now)
    return [
        replace(clause, mentions=[replace(m, several=True) for m in clause.mentions], among=chosen)
        for clause in asked
    ]


def _leaves_it_standing(yes: str, rest: str, now: datetime) -> bool:
    """ "Yes, but not the rent" does, and "yes, but why?" does not."""
    if rest.startswith("?"):
        return False
    if re.match(r"(and|also)\b", rest) or yes.rstrip().endswith("then"):
        return True
    return all(clause.spares for clause in clauses_of(parts_of(rest), now))


def _narrowed(proposed: list[Clause], chosen: list[Mention]) -> list[Clause]:
    """ "Just the first one" counts among the suggestions. A name has to fit one of them too."""
    changing = [clause for clause in proposed if clause.kinds]
    places = [place for mention in chosen for place in mention.places]
    if not places:
        return [replace(clause, among=chosen) for clause in proposed]
    singly = [replace(c, mentions=[mention]) for c in changing for mention in c.mentions]
    return [singly[place] for place in places if -len(singly) <= place < len(singly)]


def _suggestions(reply: str) -> Iterator[str]:
    """The reply's own sentences, with each suggestion put as an order."""
    text = re.sub(r"(?m)^(\s*)\* ", r"\1- ", re.sub(_UNSEEN, "", reply))
    text = re.sub(r"\((#\d+)\)", r"\1", re.sub(r"[*`\[]", "", text))
    text = re.sub(r" ?\([^()]*\)", "", re.sub("[\u202f\xa0]", " ", text))
    text = re.sub(_TABLE_ROW, r"\1 \2 → \3", in_lower_case(text))
    for sentence in sentences(re.sub(_OLD_DAY, "", text)):
        if sentence and not re.search(_REPORTING, sentence):
            order = re.sub(_SUGGESTING, "", re.sub(_CONDITION, "", sentence)).strip(" ?")
            yield re.sub(r"(^|, | and | then )(\w+ing)\b", _as_order, order)


def _clauses_in(suggestions: list[str], now: datetime) -> list[Clause]:
    parts = [part for sentence in suggestions for part in parts_of_sentence(sentence)]
    for part in parts:
        if not order_in(part.text):
            part.text = re.sub(f"^{_COULD_GO}", r"move \1 to \2", part.text)
    return clauses_of(parts, now, with_news=False)


def _as_order(found: re.Match[str]) -> str:
    """ "Moving" as "move"."""
    stem = found[2].removesuffix("ing")
    for verb in (verbs.base(found[2]), stem, f"{stem}e", stem[:-1]):
        if ordering_verb(verb):
            return found[1] + verb
    return found[0]
