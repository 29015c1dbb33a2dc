"""From a sentence to the intents that it may have, each with what the sentence says."""

from collections.abc import Container
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from assistant.language import verbs
from assistant.language.context import Context
from assistant.language.learned import mentions, model
from assistant.language.learned.mentions import Mention, Way
from assistant.language.learned.pieces import UNKNOWN, VALUES, Kind, Marker, Piece, date_words
from assistant.language.learned.words import FILLERS, Word, joined, split
from assistant.tasks.names import fits, key_words

MAX_WORDS = 40
_MOST_MENTIONS = 12
_NO_NEWS = model.HEDGES | {Kind.PAST, *Way}  # unexplained, these are not left out of a guess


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
    used: set[Piece] = set()  # those whose words its meaning has asked for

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
        self.used.add(piece)
        words = self.words[piece.start : piece.end]
        if piece.token in (Kind.WHEN, Kind.REPEAT):
            return date_words(words)
        return joined(words)

    def whole(self) -> str:
        """The text, for a meaning that finds its dates and numbers in it by itself."""
        self.used.update(self.all(*VALUES))
        return self.text

    def put_back(self, kind: Kind) -> None:
        """Its meaning looked at these, and they were of no use."""
        self.used.difference_update(self.all(kind))

    def unused(self) -> list[str]:
        """The dates, amounts, labels and strange words that its meaning never asked for."""
        strange = [piece for piece in self.unexplained if piece.token not in _NO_NEWS]
        left = {*self.all(*VALUES), *strange} - self.used
        runs: list[list[Word]] = []
        for piece, before in zip(self.pieces, [None, *self.pieces], strict=False):
            if piece in left and before not in left:
                runs.append([])
            if piece in left:
                runs[-1] += self.words[piece.start : piece.end]
        return [joined(run) for run in runs]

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
    heard = []
    for said in take_apart(text, context, model.shipped().known):
        said = _classified(replace(said, addressed=addressed))
        if said.mention and (general := _with_any_deed(said)):
            heard.append(_classified(general))
        heard.append(said)
    return heard


def _classified(said: Said) -> Said:
    learned = model.shipped()
    intent, confidence = learned.classify(said.shape)
    unexplained = [said.pieces[at] for at in learned.unexplained(said.shape, intent)]
    if intent not in model.ASIDE:
        unexplained = [piece for piece in unexplained if not _names_it_again(piece, said)]
    return replace(said, intent=intent, confidence=confidence, unexplained=unexplained)


def _with_any_deed(said: Said) -> Said | None:
    """ "Rang" is known from "the vet rang", but in "rang the vet" it is a deed like any other."""
    deeds = [
        piece
        for piece in said.unexplained
        if verbs.is_past(piece.token) and verbs.is_known(piece.token)
    ]
    if len(deeds) != 1 or deeds[0].token in model.HEDGES:
        return None
    [deed] = deeds
    pieces = list(said.pieces)
    pieces[pieces.index(deed)] = replace(deed, token=Kind.PAST)
    return replace(said, pieces=pieces)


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
    ending = []
    if text.endswith("?"):
        ending.append(Piece("?", len(words), len(words)))
    ways = []
    for mention in mentions.find(words, cache(context.named), has_role)[:_MOST_MENTIONS]:
        name = Piece(mention.way, mention.start, mention.end)
        pieces = [*marker.mark(0, mention.start), name, *marker.mark(mention.end, len(words))]
        ways.append(Said(text, words, _telling(pieces, words) + ending, mention))
    return [*ways, Said(text, words, _telling(unnamed, words) + ending, None)]


def _telling(pieces: list[Piece], words: list[Word]) -> list[Piece]:
    """Without the fillers, unless they are needed: "morning, mate" is not a time."""
    placeholders = {*Way, *Kind} - UNKNOWN
    kept = [
        piece
        for piece in pieces
        if piece.token in placeholders or words[piece.start].plain not in FILLERS
    ]
    if len(kept) < 2 and all(piece.token in placeholders for piece in kept):
        return pieces
    return kept


def _names_it_again(piece: Piece, said: Said) -> bool:
    """As "Mia" does in "the dentist moved Mia to Friday", of the task "Mia's dentist"."""
    if piece.token != Kind.WORD or said.mention is None:
        return False
    word = key_words(said.words_of(piece))
    tasks = [task for name in said.mention.names for task in name.tasks]
    return bool(word) and len(tasks) == 1 and fits(word, tasks[0].title)
