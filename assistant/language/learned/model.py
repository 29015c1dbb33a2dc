"""The linear model: which intent has this shape, and which of its words does that explain?

weights.txt has a line for each key, sorted, so that it is searched as it lies and never parsed
whole. `python -m training` writes it.

    = move          the words and hedged pairs seen in that intent's sentences
    ! move          its cues: each of those sentences had at least one
    push <task>     a feature, with each intent's weight for it in tenths
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from assistant.language import verbs
from assistant.language.learned.mentions import Way
from assistant.language.learned.pieces import Kind

WEIGHTS = Path(__file__).with_name("weights.txt")
INTENTS, KNOWN, SOURCE = "= (intents)", "= (known words)", "= (source)"
_ARTICLES = ("the", "my", "our")
_SUBJECTS = ("i", "we", "it", "do", "is")
ASIDE = ("other", "leave", "capture")  # intents that can have almost any word
_SHORT = 3  # tokens

# Words that can turn an order into a denial, a condition, a question or someone else's doing.
# To have been seen somewhere in an intent is not enough for these: it takes the same neighbours.
HEDGES = frozenset(
    """not no never if unless when whether until wish hope maybe might may would could should will
    can almost nearly half partly was were going want need try stop yet still but except or why how
    and who he she they you someone did wait jk nvm ?""".split()
)


def features(shape: Sequence[str]) -> set[str]:
    """Those of the shape, and of the same with any task named by a word of its title.

    So what was learned of "trash the dentist" holds for "trash 3".
    """
    by_name = [Way.NAME if token in (Way.NUMBER, Way.DOING) else token for token in shape]
    return _features(_collapsed(shape)) | _features(_collapsed(by_name))


def _features(tokens: list[str]) -> set[str]:
    """Words, neighbouring pairs, how the sentence opens, and the whole of a short one."""
    found = {"^", *tokens, *_pairs(tokens), " ".join(["^", *tokens[:2]])}
    if len(tokens) <= _SHORT:
        found.add(" ".join(["^", *tokens, "$"]))
    if tokens[0] in verbs.VERBS:
        found.add(f"^ {Kind.VERB}")
    return found


def marks(shape: Sequence[str]) -> set[str]:
    """The words, and pairs of words, that could be what tells a sentence's intent."""
    words = {token for token in shape if token.isalnum() and token not in _ARTICLES}
    pairs = {f"{first} {second}" for first, second in pairwise(shape) if {first, second} <= words}
    return words | pairs | {Way.DONE, Kind.PAST}.intersection(shape)


def proofs(shape: list[str], at: int) -> list[str]:
    """What an intent must have had in its sentences to explain the token at this place."""
    if shape[at] not in HEDGES:
        if _is_denied(shape, at):  # "no longer want" is a delete, but not with "to cancel"
            return [f"{shape[at - 1]} {shape[at]}"]
        if at and shape[at] in verbs.VERBS and shape[at - 1] in (*_ARTICLES, Way.NAME):
            return [f"the {shape[at]}"]  # "call off" does not explain "the call" or "the Acme call"
        return [shape[at]]
    if at == 1 and shape[0].isalpha() and shape[0] not in _SUBJECTS:
        return proofs(shape[1:], 0)  # any "oops" or "sorry" may come before it
    return list(_pairs(shape))[at : at + 2]


def _is_denied(shape: list[str], at: int) -> bool:
    """Whether the token is a verb that a denial reaches, as in "not want to cancel"."""
    if at < 2 or shape[at - 1] != "to" or shape[at].startswith("<"):
        return False
    return not {"not", "no", "never"}.isdisjoint(shape[max(0, at - 4) : at])


class Model:
    def __init__(self, weights: bytes) -> None:
        self._lines = weights.splitlines()
        self._weights = lru_cache(maxsize=4096)(self._read_weights)
        self._set = cache(lambda key: frozenset(self.entry(key).split(",")))
        self.intents = self.entry(INTENTS).split(",")
        self.known = self._set(KNOWN)

    def classify(self, shape: Sequence[str]) -> tuple[str, float]:
        """The likeliest intent, and its probability."""
        scores = dict.fromkeys(self.intents, 0)
        for feature in features(shape):
            for intent, tenths in self._weights(feature):
                scores[intent] += tenths
        intent = max(scores, key=scores.__getitem__)
        return intent, 1 / sum(math.exp((score - scores[intent]) / 10) for score in scores.values())

    def unexplained(self, shape: list[str], intent: str) -> list[int]:
        """The places of the tokens that the intent's sentences never had."""
        seen = self._set(f"= {intent}")
        return [at for at in range(len(shape)) if not seen.issuperset(proofs(shape, at))]

    def is_cued(self, shape: Sequence[str], intent: str) -> bool:
        """A delete explains every word of "I want to pay the rent", but none calls for it."""
        return not marks(shape).isdisjoint(self._set(f"! {intent}"))

    def entry(self, key: str) -> str:
        start = f"{key}\t".encode()
        line = self._lines[min(bisect_left(self._lines, start), len(self._lines) - 1)]
        if line.startswith(start):
            return line.removeprefix(start).decode()
        return ""

    def _read_weights(self, feature: str) -> list[tuple[str, int]]:
        pairs = (weight.split(":") for weight in self.entry(feature).split())
        return [(intent, int(tenths)) for intent, tenths in pairs]


@cache
def shipped() -> Model:
    return Model(WEIGHTS.read_bytes())


def _pairs(tokens: Sequence[str]) -> Iterator[str]:
    return (f"{first} {second}" for first, second in pairwise(["^", *tokens, "$"]))


def _collapsed(shape: Sequence[str]) -> list[str]:
    """Several unknown words in a row say no more than one, and "the <task>" than "<task>"."""
    return [
        token
        for token, following in pairwise([*shape, "$"])
        if token != following and not (token in _ARTICLES and following in (Way.NAME, Way.DOING))
    ]
