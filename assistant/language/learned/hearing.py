"""From a sentence to the intents that it may have, each with what the sentence says."""

from collections.abc import Container
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from assistant.language.context import Context
from assistant.language.learned import mentions, model
from assistant.language.learned.mentions import Mention
from assistant.language.learned.pieces import UNKNOWN, Kind, Marker, Piece, date_words
from assistant.language.learned.words import Word, joined, split

MAX_WORDS = 40
_MOST_MENTIONS = 12


class Said(Struct, frozen=True):
    """One way to take a sentence apart, and what the model makes of it."""

    text: str
    words: list[Word]
    pieces: list[Piece]
    mention: Mention | None
    addressed: bool = False  # it opened with "can you"
    intent: str = ""
    confidence: float = 0
    unexplained: list[Piece] = []  # those that the intent's sentences never had

    @property
    def shape(self) -> list[str]:
        return [piece.token for piece in self.pieces]

    def has(self, *tokens: str) -> bool:
        return bool(self.all(*tokens))

    def all(self, *tokens: str) -> list[Piece]:
        return [piece for piece in self.pieces if piece.token in tokens]

    def first(self, kind: Kind) -> str | None:
        return next((self.words_of(piece) for piece in self.all(kind)), None)

    def words_of(self, piece: Piece) -> str:
        words = self.words[piece.start : piece.end]
        if piece.token in (Kind.WHEN, Kind.REPEAT):
            return date_words(words)
        return joined(words)

    def plain(self, pieces: list[Piece]) -> list[str]:
        return [word.plain for piece in pieces for word in self.words[piece.start : piece.end]]

    def word_before(self, piece: Piece) -> str:
        return self.words[piece.start - 1].plain if piece.start else ""

    @property
    def topic(self) -> str:
        """The words from the first that the intent does not explain to the last."""
        left = [piece for piece in self.unexplained if piece.end > piece.start]
        return joined(self.words[left[0].start : left[-1].end]) if left else ""


def hear(text: str, context: Context, *, addressed: bool = False) -> list[Said]:
    """An intent for each way to take the sentence apart. The way that names no task is last."""
    learned = model.shipped()
    heard = []
    for said in take_apart(text, context, learned.known):
        intent, confidence = learned.classify(said.shape)
        unexplained = [said.pieces[at] for at in learned.unexplained(said.shape, intent)]
        heard.append(
            replace(
                said,
                addressed=addressed,
                intent=intent,
                confidence=confidence,
                unexplained=unexplained,
            )
        )
    return heard


def take_apart(text: str, context: Context, known: Container[str]) -> list[Said]:
    words = split(text)
    if len(words) > MAX_WORDS:
        return []
    marker = Marker(words, context.now, known, cache(context.has_project))
    unnamed = marker.mark(0, len(words))
    has_role = {
        at
        for piece in unnamed
        if piece.token not in UNKNOWN
        for at in range(piece.start, piece.end)
    }
    ending = [Piece("?", len(words), len(words))] if text.endswith("?") else []
    ways = []
    for mention in mentions.find(words, cache(context.named), has_role)[:_MOST_MENTIONS]:
        name = Piece(mention.way, mention.start, mention.end)
        pieces = [*marker.mark(0, mention.start), name, *marker.mark(mention.end, len(words))]
        ways.append(Said(text, words, pieces + ending, mention))
    return [*ways, Said(text, words, unnamed + ending, None)]
