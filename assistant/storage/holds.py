"""Telegram's refusals, during which nothing is sent to the phone."""

import time
import zlib

from msgspec import Struct

from assistant.storage import state
from config import settings

_KEY = "telegram hold"


class Hold(Struct, frozen=True):
    """Telegram's reason to send nothing for a while, which binds every process."""

    code: int
    reason: str
    since: float
    seconds: float
    pairing: int

    def left(self) -> float:
        passed = time.time() - self.since
        if passed <= -60:  # the clock was set back
            return 0
        return max(self.seconds - passed, 0)


def current() -> Hold | None:
    """The last refusal, unless the token or the chat has been changed since."""
    found = state.get(_KEY, Hold)
    if found and found.pairing == _pairing():
        return found
    return None


def put(code: int, reason: str, seconds: float) -> None:
    state.put(_KEY, Hold(code, reason, time.time(), seconds, _pairing()))


def lift() -> None:
    if current():
        state.drop(_KEY)


def trouble() -> str | None:
    """What only the user can put right, such as a blocked bot or a revoked token."""
    found = current()
    if found is None or found.code == 429:
        return None
    return found.reason


def _pairing() -> int:
    return zlib.crc32(f"{settings().telegram_token} {settings().telegram_chat}".encode())
