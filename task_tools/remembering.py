"""Facts and preferences that the model should know in every request."""

import re
from typing import Annotated

from assistant.errors import UserError
from assistant.language.dates import find_dates
from assistant.language.slots import SHOW
from assistant.storage import facts
from assistant.storage.facts import Fact
from assistant.tasks.names import key_words, same_word
from assistant.tasks.words import words_of
from assistant.text import clip, one_line
from assistant.toolkit import (
    Alteration,
    Author,
    Consent,
    Context,
    Errand,
    Exposure,
    Noted,
    Text,
    Unsure,
    tool,
)

MAX_FACT = 200  # characters
MAX_IN_ALL = 1_500  # since every request to the model carries them

_EVERYTHING = ("everything", "all")
_A_DUTY = r"\b(need|needs|have|has|got|ought) to\b|\b(must|should|gotta|due)\b"
# How a model words a fact about the user. These need not be in the user's message.
_RETOLD = r"\b(the |user(['’]s)?|their|they|is|are|does|has)\b"
_FACTS = "(facts|memories|preferences)"
_FORGET = r"forget|stop remembering|no longer|(not|\w+n'?t) .*any ?more"
_FORGET_ALL = rf"forget (everything|all|what)( (you|i|about me)\b.*)?$|(forget|clear) .*{_FACTS}"


def stated(text: str, context: Context) -> str | Unsure | None:
    """ "That I have to ring Sam" is a task, and "that the party is on Friday" may be one."""
    if re.search(_A_DUTY, text, re.I) or text.endswith("?"):
        return None
    if find_dates(text, context.now):
        return Unsure(text)
    return text


def known(text: str, context: Context) -> str | None:
    if _with_every_word(text, facts.remembered()):
        return text
    return None


def _remembering(fact: str | list[str]) -> Errand:
    text = one_line("; ".join(_as_list(fact)))
    return Errand(
        action=f'remember "{clip(text, MAX_IN_ALL)}"',
        names=("remember", "keep in mind", "bear in mind", "from now on", "note that"),
        words=_own_words(text),
    )


def _as_list(fact: str | list[str]) -> list[str]:
    if isinstance(fact, str):
        return [fact]
    return fact


def _forgetting(fact: str) -> list[Alteration]:
    action = f'forget "{clip(one_line(fact), MAX_FACT)}"'
    fact = fact.strip(" .!").lower()
    if fact in _EVERYTHING:
        return [Alteration(action=action, asked_by=_FORGET_ALL)]
    if fact.isdecimal():
        asked_by = rf"(forget|delete|remove) (fact|memory) (number )?{fact}"
        return [Alteration(action=action, asked_by=asked_by)]
    return [Alteration(action=action, asked_by=_FORGET, words=_own_words(fact))]


def _own_words(fact: str) -> str:
    """Those that the user must have said, for a fact to be their idea."""
    return key_words(re.sub(_RETOLD, " ", fact, flags=re.I)) or fact


@tool(
    "(remember|keep in mind|bear in mind) (that|this) <fact:stated>",
    examples=("remember that I prefer mornings",),
    readers={"stated": stated},
    core=True,
    writes=True,
    errand=_remembering,
)
def remember(fact: str | list[str], author: Author, consent: Consent) -> Noted:
    """Keep a lasting fact or preference, in their words. No to-dos."""
    kept = facts.remembered()
    texts = [one_line(text).rstrip(".") for text in _as_list(fact)]
    # After other people's text, what is not in the user's own words gets here only by a yes.
    foreign = author.foreign and consent.was_given
    for text in texts:
        if not 0 < len(text) <= MAX_FACT:
            raise UserError(f"A fact has 1 to {MAX_FACT} characters. Put more in a task's notes.")
        if text.casefold() not in (other.text.casefold() for other in kept):
            kept.append(Fact(text, foreign))
    if sum(len(each.text) for each in kept) > MAX_IN_ALL:
        raise UserError(
            f"Remembered facts can have {MAX_IN_ALL:,} characters in all. "
            'Ask "what do you remember?", and have me forget some.'
        )
    facts.keep(kept, author)
    return Noted("\n".join(f"Remembered: {text}" for text in texts), exposure=_exposure(kept))


@tool(
    "what (do|did|have) you (remember|remembered|know) [about me]",
    f"[{SHOW}|what are] [my|your|the] [remembered|saved] {_FACTS}",
    "(show [me]|list|tell me) (what|everything) you (remember|know) [about me]",
    examples=("what do you remember?",),
)
def list_facts() -> Text:
    kept = facts.remembered()
    if not kept:
        return Text('Nothing is remembered. Try "remember that I prefer mornings".')
    lines = [f"{number}. {fact.text}" for number, fact in enumerate(kept, 1)]
    text = "\n".join(["I remember:", *lines, 'To drop one, say "forget fact 1".'])
    return Text(text, digest="Showed the remembered facts.")


@tool(
    "(forget|delete|remove) (fact|memory) [number] <fact>",
    "(forget|stop remembering) (that|[the] fact that) <fact>",
    "forget (what|everything|all) (i (said|told you)|you (know|remember)) about <fact:known>",
    "(forget|stop remembering) [about] <fact:known>",
    "forget (everything|all|what) [you (know|remember)|i told you] [about me] -> fact=everything",
    f"(forget|clear|delete) [all] [my|your|the] [remembered|saved] {_FACTS} -> fact=everything",
    examples=("forget that I prefer mornings",),
    readers={"known": known},
    cues="forget|no longer|any ?more",
    writes=True,
    alters=_forgetting,
)
def forget(fact: Annotated[str, "words of it, or everything"], author: Author) -> Noted:
    """Drop a remembered fact."""
    kept = facts.remembered()
    gone = _meant(fact.strip(" .!"), kept)
    if not gone:
        raise UserError(f'Nothing that I remember matches "{clip(one_line(fact), 60)}".')
    facts.keep([each for each in kept if each not in gone], author)
    text = "\n".join(f"Forgot: {each.text}" for each in gone)
    return Noted(text, exposure=_exposure(gone), forgets=True)


def _meant(words: str, kept: list[Fact]) -> list[Fact]:
    if words.lower() in _EVERYTHING:
        return kept
    if words.isdecimal() and len(words) < 4:
        return [fact for number, fact in enumerate(kept, 1) if number == int(words)]
    if whole := _with_every_word(words, kept):
        return whole
    # The fact may have been kept in other words than these.
    wanted = words_of(key_words(words))
    near = [fact for fact in kept if 2 * _shared(wanted, fact) > len(wanted)]
    if len(near) == 1:
        return near
    return []


def _with_every_word(words: str, kept: list[Fact]) -> list[Fact]:
    wanted = words_of(key_words(words))
    return [fact for fact in kept if wanted and _shared(wanted, fact) == len(wanted)]


def _shared(wanted: list[str], fact: Fact) -> int:
    own = words_of(fact.text)
    return sum(any(same_word(word, other) for other in own) for word in wanted)


def _exposure(named: list[Fact]) -> Exposure:
    if any(fact.foreign for fact in named):
        return Exposure.STORED
    return Exposure.NONE
