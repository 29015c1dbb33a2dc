"""Reading a text file that the user names, a long one in parts."""

import re
from collections.abc import Iterator
from typing import Annotated

from assistant.errors import UserError
from assistant.language.filenames import TEXT_SUFFIXES, text_file
from assistant.llm import sizes
from assistant.skills.files import access
from assistant.text import printable
from assistant.toolkit import Context, Errand, Excerpt, Exposure, Focus, tool
from assistant.toolkit.focus import Bookmark

PART_BYTES = 5_000  # a part and the tools fit one request on the free tier

_READING_ON = "[Before you read on, write down what you need from this part: it may not be kept.]"

_FILE = "[[the|my] [text] file] <filename:file>"


def _number(text: str, context: Context) -> int | None:
    if match := re.fullmatch(r"(\d{1,6})[.!?]?", text):
        return int(match[1])
    return None


def _reading(focus: Focus, filename: str = "") -> Errand | None:
    if not filename:
        return None
    return access.reading(filename, focus.files)


@tool(
    f"(read|show|display|print|cat|view|open) [me|out|up] [the (contents|text) of] {_FILE}",
    f"[show me|tell me] (whats|what is) in {_FILE}",
    f"what does {_FILE} say",
    f"(read|show) [me] part <part:number> [of {_FILE}]",
    f"(read|show) [me] {_FILE} part <part:number>",
    "[read|show] [me] [the] next part [of (the|that) file]",
    "(read on|keep reading|continue reading)",
    examples=("read notes.txt",),
    readers={"file": text_file, "number": _number},
    cues=rf"files?\b|next part|(keep|continue) reading|\w+\.({TEXT_SUFFIXES})\b|~/",
    consulted=True,
    terminal_only=True,
    errand=_reading,
)
def read_file(
    focus: Focus,
    filename: Annotated[str, "omit to read on in the last file"] = "",
    part: int | None = None,
) -> Excerpt:
    """Read a text file."""
    if not filename:
        if focus.bookmark is None:
            raise UserError('No file has been read yet. Name one, as in "read notes.txt".')
        filename = focus.bookmark.path
        if part is None:
            part = focus.bookmark.part + 1
    elif part is None:
        part = 1
    path = access.permitted(filename)
    parts = list(_parts(access.read(path))) or ["(The file is empty.)"]
    if not 1 <= part <= len(parts):
        raise UserError(f"{path.name} has no part {part}; it ends with part {len(parts)}.")
    focus.bookmark = Bookmark(str(path), part)
    focus.files.add(str(path))
    place = ""
    if len(parts) > 1:
        place = f", part {part} of {len(parts)}"
    text = digest = f"{path.name}{place}:\n{parts[part - 1].rstrip()}"
    if part < len(parts):
        text += '\nSay "read the next part" to go on.'
        digest += f"\n{_READING_ON}"
    return Excerpt(text, digest, exposure=Exposure.FETCHED, gist=f"Showed {path}{place}.")


def _parts(text: str) -> Iterator[str]:
    """Pieces of at most PART_BYTES, cut after a line or a word where there is one."""
    text = printable(re.sub(r"\r\n?", "\n", text))
    start = 0
    while start < len(text):
        piece = text[start : start + PART_BYTES].encode()[:PART_BYTES].decode(errors="ignore")
        while sizes.tokens(piece) > sizes.result_room():  # figures, or a model with little room
            piece = piece[: len(piece) * 9 // 10]
        if start + len(piece) < len(text):
            piece = _up_to_a_break(piece)
        yield piece
        start += len(piece)


def _up_to_a_break(piece: str) -> str:
    """Cut after the last line, or else the last word, if that keeps at least half."""
    for separator in ("\n", " "):
        at = piece.rfind(separator, len(piece) // 2)
        if at >= 0:
            return piece[: at + 1]
    return piece
