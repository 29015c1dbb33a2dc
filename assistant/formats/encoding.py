"""From a file's bytes to its text."""

import codecs
import locale
import os
import re

from msgspec import Struct

from assistant.errors import UserError

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_EMPTY = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Decoded(Struct, frozen=True):
    text: str  # without the colour codes that a program's redirected output may have kept
    encoding: str  # by Python's name for it


def text_of(data: bytes) -> str:
    return decoded(data).text


def decoded(data: bytes, encoding: str | None = None) -> Decoded:
    """By the byte-order mark, or else as `encoding`, as UTF-8, or in the system's code page.

    Libraries that guess by statistics garble "Pay £40", and a few Chinese words in valid UTF-8.
    """
    from bs4.dammit import UnicodeDammit

    if data in _EMPTY:
        return Decoded("", "utf-8")  # which the library takes for a failure
    code_page = "cp1252"
    if os.name == "nt":
        code_page = locale.getencoding()
    found = UnicodeDammit(data, user_encodings=[encoding or "utf-8", code_page, "cp1252"])
    text = _COLOUR.sub("", found.unicode_markup or "")
    return Decoded(text, encoding_named(found.original_encoding or "utf-8"))


def encoding_named(name: str) -> str:
    """Python's own name for an encoding of text."""
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise UserError(
            f'There is no encoding called "{name}". Try utf-8, windows-1251 or shift_jis.'
        ) from None
