"""A message as words, in the one spelling that the model knows."""

import re
from itertools import pairwise

from msgspec import Struct

# What people type for short, written out.
_CONTRACTIONS = {
    short: long.split()
    for short, long in (
        pair.strip().rsplit("=", 1)
        for pair in """
        whats=what is, whens=when is, wheres=where is, hows=how is, whos=who is, its=it is,
        thats=that is, theres=there is, theyre=they are, youre=you are, hes=he is, shes=she is,
        im=i am, ive=i have, weve=we have, ill=i will, itll=it will, thatll=that will,
        whatd=what did, dont=do not, doesnt=does not, didnt=did not, isnt=is not, arent=are not,
        wasnt=was not, havent=have not, hasnt=has not, cant=can not, cannot=can not, wont=will not,
        couldnt=could not, shouldnt=should not, wouldnt=would not, shouldve=should have,
        gonna=going to, wanna=want to, gotta=got to, lemme=let me, gimme=give me, lets=let us,
        nevermind=never mind, nvm=never mind, u=you, r=are, ur=your, abt=about, til=until,
        till=until, canceled=cancelled, okay=ok, todo=to do, todos=tasks, dos=do, appt=appointment,
        wat=what, wot=what, wats=what is, rn=now, y=yes, n=no, &=and, w=with, w/=with, ==is,
        ✓=done, ✔=done, ✅=done, ☑=done, prob=probably, prolly=probably, hw=homework,
        bday=birthday, mtg=meeting""".split(",")
    )
}
# After these, the "'s" of "the interview's been moved" is a verb.
_AFTER_IS = frozenset(
    "now on at off not due done cancelled canceled moved sorted paid urgent for in "
    "gonna going".split()
)
_AFTER_HAS = frozenset({"been", "got", "gone", "fallen"})
# Said in passing, these change the meaning of no sentence.
FILLERS = frozenset(
    """lol lmao haha omg yay woohoo whew honestly literally basically totally officially
    successfully tbh ngl please pls plz kindly um erm mate bro bruh dude pal buddy fam""".split()
)
_STRETCHED = re.compile(r"([a-z])\1{2,}$")  # "hiii"
_ARROWS = ("->", "=>", "→")
_PUNCTUATION = ".,;:!?…\"“”‘’'()*"


class Word(Struct, frozen=True):
    typed: str
    plain: str  # in lower case, without apostrophes, hyphens or the punctuation around it

    @property
    def bare(self) -> str:
        """As typed, without the punctuation around it."""
        return self.typed.strip(_PUNCTUATION)

    @property
    def ends_clause(self) -> bool:
        return self.typed.endswith((",", ";", ".", "!", "?", ":"))


def split(text: str) -> list[Word]:
    """The words of a text, with contractions written out. An emoji alone is a nod."""
    words: list[Word] = []
    for typed, following in pairwise([*text.split(), ""]):
        words += _written_out(typed, following.lower())
    return words or [Word(text, "…" if text.isascii() else "ok")]


def _written_out(typed: str, following: str) -> list[Word]:
    plain = typed.lower().strip(_PUNCTUATION).replace("'", "").replace("’", "").replace("-", "")
    plain = plain.removesuffix("\ufe0f")  # which asks for an emoji's coloured form
    plain = _STRETCHED.sub(r"\1", plain)
    if typed.lower().endswith(("'d", "’d")) and plain[:-1] in ("i", "we", "he", "she", "they"):
        return _plain(plain[:-1], "would")
    if typed.lower() in ("we're", "we’re"):
        return _plain("we", "are")
    if typed in _ARROWS:
        return _plain("to")
    if plain in ("n", "+") and following:
        return _plain("and")
    if typed.lower() == "no." and following.isdecimal():
        return _plain("number")
    if typed.endswith(("'s", "’s")) and plain != "lets" and (verb := _hidden_verb(following)):
        return [Word(typed[:-2], plain[:-1]), *_plain(verb)]
    if typed.lower().endswith(("'ll", "’ll")) and plain not in _CONTRACTIONS:
        return [Word(typed[:-3], plain[:-2]), *_plain("will")]
    if plain in _CONTRACTIONS:
        return _plain(*_CONTRACTIONS[plain])
    return [Word(typed, plain)] if any(map(str.isalnum, plain)) else []


def _plain(*words: str) -> list[Word]:
    return [Word(word, word) for word in words]


def _hidden_verb(following: str) -> str | None:
    if following in _AFTER_HAS:
        return "has"
    return "is" if following in _AFTER_IS else None


def joined(words: list[Word]) -> str:
    """Some words as they were typed, without the punctuation at either end."""
    text = " ".join(word.typed for word in words)
    return text.strip(_PUNCTUATION)
