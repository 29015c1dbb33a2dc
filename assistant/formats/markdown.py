"""The lines of a note that can hold tasks: not its front matter, its code or its comments."""

import re
from collections.abc import Iterator

from msgspec import Struct

from assistant.tables import lines

_FRONT_MATTER = re.compile(
    r"\A\s*---[ \t]*\n(?:[\w\"'#][^\n]*:.*?\n)?(?:---|\.\.\.)[ \t]*$", re.S | re.M
)
_FENCE = re.compile(r"```|~~~")
_QUOTE_MARKS = re.compile(r"\A(?: {0,3}> ?)+")
_COMMENT_ENDS = {"%%": "%%", "<!--": "-->"}


class Line(Struct, frozen=True, gc=False):
    number: int
    indent: int
    words: str


class Note(Struct):
    lines: list[Line]
    has_front_matter: bool = False
    has_code: bool = False


def read_note(text: str) -> Note:
    text = "".join(lines(text))
    note, skipped = Note([]), 0
    if front := _FRONT_MATTER.match(text):
        note.has_front_matter, skipped = True, front[0].count("\n") + 1
    found = [line for line in _lines(text) if line.number > skipped]
    fences = [line for line in found if _FENCE.match(line.words)]
    if len(fences) == 2 and fences == [found[0], found[-1]]:  # a list that was copied from a chat
        found = found[1:-1]
    closing = None
    for line in found:
        if closing:
            if closing in line.words:
                closing = None
        elif closing := _opened(line.words):
            note.has_code |= closing not in _COMMENT_ENDS.values()
        elif not line.words.startswith(tuple(_COMMENT_ENDS)):
            note.lines.append(line)
    return note


def _lines(text: str) -> Iterator[Line]:
    for number, line in enumerate(lines(text), 1):
        line = _QUOTE_MARKS.sub("", line).expandtabs(4)  # a callout holds tasks like any other
        if words := line.strip():
            yield Line(number, len(line) - len(line.lstrip()), words)


def _opened(words: str) -> str | None:
    """What ends the block of code or the comment that this line begins, if it begins one."""
    fence = _FENCE.match(words)
    if fence and words.count(fence[0]) == 1:
        return fence[0]
    for opening, closing in _COMMENT_ENDS.items():
        if words.startswith(opening) and closing not in words[len(opening) :]:
            return closing
    return None
