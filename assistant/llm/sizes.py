"""How many tokens a request has, and how many there is room for.

Bytes say little: a table of figures has twice the tokens of prose. So pieces are counted as a
tokenizer would cut them, and that count is corrected by what the server says that it counted.
"""

import json
import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from config import settings

GROQ_WINDOW = 8_000  # the free tier's minute, which one request and its reply must fit
LOCAL_WINDOW = 4_096  # Ollama's default. Beyond it, the oldest messages are dropped in silence
HOSTED_WINDOW = 32_000
REPLY = 1_024

_BESIDE_A_RESULT = 2_200  # the prompt, the tools and a few turns
_LARGEST_RESULT = 3_000
# A short word, a few signs, a gap, two letters of another alphabet, or any one character.
_PIECE = r" ?[A-Za-z]{1,8}| ?[!-/:-@\[-`{-~]{1,3}|\s+|[À-῿]{1,2}|."
_DIGITS = r"\d{1,3}"  # gpt-oss takes three at a time, and many other models only one


class Measure(Struct):
    """What a server has told us."""

    scale: float = 1  # its tokens for one of ours
    window: int | None = None


_measures: dict[str, Measure] = {}


def is_local() -> bool:
    """Whether the model runs at home, going by its address having no TLS."""
    return settings().llm_url.startswith("http:")


def tokens(value: object) -> int:
    """An estimate for a text, or for anything else as JSON."""
    if not isinstance(value, str):
        value = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if settings().llm_url:
        return len(re.findall(_PIECE, value))
    return len(re.findall(f"{_DIGITS}|{_PIECE}", value))


def room() -> int:
    """The largest estimate at which a request still fits, with its reply."""
    window = _window()
    return int((window - _for_reply(window)) / _measure().scale)


def spare(estimate: int) -> int:
    """The most that the reply to a request of this size may have."""
    return int(_window() - estimate * _measure().scale)


def result_room() -> int:
    """For one tool's result. It depends on the settings alone, so a page is always the same."""
    window = _assumed_window()
    return max(500, min(window - _for_reply(window) - _BESIDE_A_RESULT, _LARGEST_RESULT))


def page_room() -> int:
    """For a page of tasks. It names the next page's offset, so its size may follow the server's."""
    return max(500, min(room() - _BESIDE_A_RESULT, _LARGEST_RESULT))


def within(room: int, lines: Iterable[str]) -> Iterator[str]:
    """As many lines as fit, and at least one."""
    used = 0
    for line in lines:
        size = tokens(line) + 1
        if used and used + size > room:
            return
        used += size
        yield line


def learn(estimate: int, counted: int, window: int | None = None) -> None:
    """Take note of a server's own count of a request, and of the limit that it named."""
    measure = _measure()
    # A lower count is not trusted: some servers leave out what they had cached, or cut off.
    measure.scale = max(counted / estimate, 1)
    measure.window = window or measure.window


def _measure() -> Measure:
    return _measures.setdefault(settings().llm_url or settings().groq_url, Measure())


def _window() -> int:
    """The limit that the server has named, or else the one that we assume."""
    return _measure().window or _assumed_window()


def _assumed_window() -> int:
    current = settings()
    if current.llm_context:
        return current.llm_context
    if is_local():
        return LOCAL_WINDOW
    if current.llm_url:
        return HOSTED_WINDOW
    return GROQ_WINDOW


def _for_reply(window: int) -> int:
    if window > LOCAL_WINDOW:
        return REPLY
    return REPLY // 2
