"""Measuring and wrapping text in a terminal's cells."""

from importlib import import_module

# Our own signs take one cell each, which spares most screens the slow import of wcwidth.
_NARROW = dict.fromkeys(map(ord, "·–…↻↓✓▇━─│└"), "-")


def cells(text: str) -> int:
    if _is_narrow(text):
        return len(text)
    return int(import_module("wcwidth").width(text))


def padded(text: str, width: int) -> str:
    return text + " " * (width - cells(text))


def wrap(text: str, width: int | None, hang: str = "") -> list[str]:
    if width is None or cells(text) <= width:
        return [text]
    wrapper = import_module("textwrap" if _is_narrow(text) else "wcwidth").wrap
    whole_links = {"break_on_hyphens": False, "break_long_words": "://" not in text}
    return list(wrapper(text, max(width, 4), subsequent_indent=hang, **whole_links))


def _is_narrow(text: str) -> bool:
    return text.isascii() or text.translate(_NARROW).isascii()
