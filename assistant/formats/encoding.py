"""From a file's bytes to its text."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE

_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def text_of(data: bytes) -> str:
    """Without the colour codes that a program's redirected output may have kept."""
    from bs4.dammit import UnicodeDammit

    if data in (b"", BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE):
        return ""  # which the library takes for a failure
    # It tries these in order, after a byte-order mark. Libraries that guess by statistics take a
    # few Chinese words in valid UTF-8 for Windows-1252.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return _COLOUR.sub("", text or "")
