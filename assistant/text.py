"""Small functions for the text that people type and read."""

import os
import re

# Control characters, the bidirectional overrides that reorder a line, and lone surrogates.
_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """Text that a terminal shows and does not obey."""
    if text.replace("\n", "").isprintable():  # spares most texts the pattern
        return text
    return re.sub(_UNSAFE, "\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(text.split())


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def unquote(text: str) -> str:
    """Drop the quotes around a text that is one quotation."""
    closing = {'"': '"', "'": "'", "“": "”", "‘": "’"}.get(text[:1])
    if closing and len(text) > 1 and text.endswith(closing) and f"{closing} " not in text:
        return text[1:-1]
    return text


def random_key() -> str:
    return os.urandom(8).hex()
