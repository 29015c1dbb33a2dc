"""From a file's bytes to its text."""

import re
from contextlib import suppress

from assistant.text import decode

_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def text_of(data: bytes) -> str:
    """Without the colour codes that a program's redirected output may have kept."""
    return _COLOUR.sub("", _decoded(data))


def _decoded(data: bytes) -> str:
    # Valid UTF-8 is UTF-8. Left to guess, the library takes a few Chinese words for Windows-1252.
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:  # or it may be UTF-16
            return data.decode("utf-8-sig")
    return decode(data)
