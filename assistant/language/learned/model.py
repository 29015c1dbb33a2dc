"""The linear model: which intent has this shape, and which of its words does that explain?

weights.txt has a line for each key, sorted, so that it is searched as it lies and never parsed
whole. `python -m training` writes it.

    = move          the words and hedged pairs seen in that intent's sentences
    push <task>     a feature, with each intent's weight for it in tenths
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from assistant.language import verbs
from assistant.language.learned.mentions import Way
from assistant.language.learned.pieces import Kind

WEIGHTS = Path(__file__).with_name("weights.txt")
INTENTS, KNOWN, SOURCE = "= (intents)", "= (known words)", "= (source)"
_ARTICLES = ("the", "my", "our")
_SHORT = 3  # tokens

# Words that can turn an order into a denial, a condition, a question or someone else's doing.
# To have been seen somewhere in an intent is not enough for these: it takes the same neighbours.
HEDGES = frozenset(
    """not no never if unless when whether until wish hope maybe might may would could should will
    can almost nearly half partly was were going want need try stop yet still but except or why how
    and who he she they you someone did ?""".split()
)


def features(shape: Sequence[str]) -> set[str]:
    """Words, neighbouring pairs, how the sentence opens, and the whole of a short one."""
    tokens = _collapsed(shape)
    found = {"^", *tokens, *_pairs(tokens), " ".join(["^", *tokens[:2]])}
    if len(tokens) <= _SHORT:
        found.add(" ".join(["^", *tokens, "$"]))
    if tokens[0] in verbs.VERBS:
        found.add(f"^ {Kind.VERB}")
    return found


def proofs(shape: Sequence[str], at: int) -> list[str]:
    """What an intent must have had in its sentences to explain the token at this place."""
    if shape[at] not in HEDGES:
        return [shape[at]]
    return list(_pairs(shape))[at : at + 2]


class Model:
    def __init__(self, weights: bytes) -> None:
        self._lines = weights.splitlines()
        self.intents = self.entry(INTENTS).split(",")
        self.known = frozenset(self.entry(KNOWN).split(","))

    def classify(self, shape: Sequence[str]) -> tuple[str, float]:
        """The likeliest intent, and its probability."""
        scores = Counter(dict.fromkeys(self.intents, 0))
        for feature in features(shape):
            for weight in self.entry(feature).split():
                intent, _, tenths = weight.partition(":")
                scores[intent] += int(tenths)
        [(intent, best)] = scores.most_common(1)
        return intent, 1 / sum(math.exp((score - best) / 10) for score in scores.values())

    def unexplained(self, shape: Sequence[str], intent: str) -> list[int]:
        """The places of the tokens that the intent's sentences never had."""
        seen = set(self.entry(f"= {intent}").split(","))
        return [at for at in range(len(shape)) if not seen.issuperset(proofs(shape, at))]

    def entry(self, key: str) -> str:
        start = f"{key}\t".encode()
        line = self._lines[min(bisect_left(self._lines, start), len(self._lines) - 1)]
        return line.removeprefix(start).decode() if line.startswith(start) else ""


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
