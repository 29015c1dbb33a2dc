"""A message as words, in the one spelling that the model knows."""

from msgspec import Struct

_CONTRACTIONS = {
    short: long.split()
    for short, long in (
        pair.strip().split("=")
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
        wat=what, wats=what is, rn=now, &=and""".split(",")
    )
}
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
    """The words of a text, with contractions written out. Emoji count only when they are alone."""
    words = []
    for typed in text.split():
        plain = typed.lower().strip(_PUNCTUATION).replace("'", "").replace("’", "").replace("-", "")
        if typed.lower() in ("i'd", "i’d"):
            words += [Word("i", "i"), Word("would", "would")]
        elif plain in _CONTRACTIONS:
            words += [Word(word, word) for word in _CONTRACTIONS[plain]]
        elif any(map(str.isalnum, plain)):
            words.append(Word(typed, plain))
    return words or [Word(text, text[:1])]


def joined(words: list[Word]) -> str:
    """Some words as they were typed, without the punctuation at either end."""
    text = " ".join(word.typed for word in words)
    return text.strip(_PUNCTUATION)
