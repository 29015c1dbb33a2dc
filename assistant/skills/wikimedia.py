"""Definitions from Wiktionary and extracts from Wikipedia."""

import re
from collections.abc import Iterator
from contextlib import suppress
from threading import BoundedSemaphore
from typing import TypeVar
from urllib.parse import quote

from msgspec import Struct

from assistant.skills.fetching import Missing, TooMany, get_json
from assistant.text import clip, one_line
from config import address, value

T = TypeVar("T")

LICENCE = "CC BY-SA 4.0"
_AT_ONCE = BoundedSemaphore(3)  # as many requests as Wikimedia allows a client


class _Sense(Struct):
    definition: str = ""
    examples: list[str] = []


class _Entry(Struct, rename="camel"):
    part_of_speech: str = ""
    language: str = ""
    definitions: list[_Sense] = []


class Page(Struct, frozen=True):
    key: str
    title: str


class _Search(Struct):
    pages: list[Page] = []


class _Summary(Struct):
    type: str = "standard"
    extract: str = ""


def define(word: str, senses: int) -> str:
    """A word's first senses in each part of speech, with the credit that the licence asks for."""
    # Entries are case-sensitive, and people are not.
    for spelling in dict.fromkeys((word, word.lower(), word.title())):
        with suppress(Missing):
            path = f"/api/rest_v1/page/definition/{_escaped(spelling)}"
            languages = _get("Wiktionary", path, dict[str, list[_Entry]])
            entries = languages.get("en") or next(iter(languages.values()), [])
            if lines := [line for entry in entries[:4] for line in _lines(entry, senses)]:
                link = f"https://en.wiktionary.org/wiki/{_escaped(spelling)}"
                return "\n".join([spelling, *lines, f"From Wiktionary ({LICENCE}): {link}"])
    raise Missing(f'Wiktionary has no entry for "{clip(word, 60)}". Check the spelling.')


def search(query: str, limit: int) -> list[Page]:
    wanted = {"q": query, "limit": str(limit)}
    return _get("Wikipedia", "/w/rest.php/v1/search/page", _Search, wanted).pages[:limit]


def extract(page: Page, length: int) -> str:
    """A page's title, opening and link; nothing for a page that only lists other pages."""
    summary = _get("Wikipedia", f"/api/rest_v1/page/summary/{_escaped(page.key)}", _Summary)
    if summary.type == "disambiguation" or not summary.extract:
        return ""
    title, opening = clip(one_line(page.title), 100), clip(one_line(summary.extract), length)
    return f"{title}\n{opening}\nhttps://en.wikipedia.org/wiki/{_escaped(page.key)}"


def _get(site: str, path: str, shape: type[T], query: dict[str, str] | None = None) -> T:
    host = address(f"{site.upper()}_URL", f"https://en.{site.lower()}.org")
    try:
        with _AT_ONCE:
            return get_json(site, host + path, shape, query)
    except TooMany as refusal:
        if value("TASK_AGENT_CONTACT"):
            raise
        advice = "It allows more once TASK_AGENT_CONTACT holds your email address or site."
        raise TooMany(f"{refusal} {advice}") from None


def _escaped(title: str) -> str:
    return quote(title[:255].replace(" ", "_"), safe="")


def _lines(entry: _Entry, limit: int) -> Iterator[str]:
    senses = [sense for sense in entry.definitions[:20] if _plain(sense.definition)][:limit]
    if senses:
        heading = entry.part_of_speech.lower()
        if entry.language not in ("", "English"):
            heading += f" ({entry.language})"
        yield _plain(heading)
    for number, sense in enumerate(senses, 1):
        yield f"  {number}. {_plain(sense.definition)}"
        if number > 1 or not sense.examples:
            continue
        if example := _plain(sense.examples[0]):
            yield f'     "{example}"'


def _plain(markup: str) -> str:
    import html

    # A list inside a definition holds its sub-senses, which also come as senses of their own.
    markup = re.sub(r"(?s)<style.*?(</style>|$)|<[ou]l\b.*", "", markup[:20_000])
    return clip(one_line(html.unescape(re.sub(r"<[^<>]*>", "", markup))), 240)
