"""The training sentences: patterns in text files, and the examples that are drawn from them."""

import hashlib
import random
import re
from pathlib import Path

from msgspec import Struct

FOLDER = Path(__file__).parent
# Samples that stand for a task on the list.
_MENTIONS = ("named", "doing", "did", "it", "id")
_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")
_BLANK = re.compile(r"\{(\w+)\}")


class Example(Struct, frozen=True):
    text: str
    taught: str  # its words that are the lesson; the rest are samples
    mention: str  # its words that name a task on the list, if any


class Lessons:
    def __init__(self) -> None:
        files = sorted((FOLDER / "sentences").glob("*.txt"))
        self.patterns = {file.stem: _lines(file) for file in files}
        self._phrases = _sections(FOLDER / "phrases.txt")
        self._samples = _sections(FOLDER / "samples.txt")

    def digest(self) -> str:
        """Changes whenever a sentence does, so that a test can tell when the weights are stale."""
        return hashlib.sha256(repr(vars(self)).encode()).hexdigest()[:16]

    def words(self, intent: str) -> str:
        """Every word that an intent's patterns teach, with those of their phrases."""
        lines, used = list(self.patterns[intent]), set[str]()
        for line in lines:
            for name in sorted(self._phrases.keys() & set(_BLANK.findall(line)) - used):
                used.add(name)
                lines += self._phrases[name]
        return literal_words(" ".join(lines))

    def draw(self, pattern: str, chance: random.Random) -> Example:
        terseness = chance.uniform(0.3, 1)  # people mostly leave out what they can
        mentions = []

        def phrase(blank: re.Match[str]) -> str:
            if blank[1] not in self._phrases:
                return blank[0]
            options = self._phrases[blank[1]]
            if chance.random() < terseness / 2:
                line = options[0]
            else:
                line = chance.choice(options)
            text = _chosen(line, chance, terseness)
            return _BLANK.sub(phrase, text)

        def sample(blank: re.Match[str]) -> str:
            text = _chosen(chance.choice(self._samples[blank[1]]), chance, 0.5)
            if blank[1] in _MENTIONS:
                mentions.append(text)
            return _BLANK.sub(sample, text)

        lesson = _BLANK.sub(phrase, _chosen(pattern, chance, terseness))
        text = " ".join(_BLANK.sub(sample, lesson).split()).replace(" ?", "?")
        return Example(text, _BLANK.sub(" ", lesson), mentions[0] if mentions else "")


def literal_words(pattern: str) -> str:
    return re.sub(r"[()\[\]|]", " ", _BLANK.sub(" ", pattern))


def _chosen(pattern: str, chance: random.Random, terseness: float) -> str:
    """A pattern with each of its choices made, from the innermost out."""

    def choose(choice: re.Match[str]) -> str:
        if choice[1] is None and chance.random() < terseness:
            return ""
        return chance.choice((choice[1] or choice[2]).split("|"))

    while _CHOICE.search(pattern):
        pattern = _CHOICE.sub(choose, pattern)
    return pattern


def _lines(file: Path) -> list[str]:
    lines = (line.strip() for line in file.read_text("utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("# ")]


def _sections(file: Path) -> dict[str, list[str]]:
    """The lines under each "name:" heading."""
    sections: dict[str, list[str]] = {}
    for line in _lines(file):
        if re.fullmatch(r"\w+:", line):
            section = sections[line[:-1]] = []
        else:
            section.append(line)
    return sections
