"""Work that is repeated in a thread of its own, and that no failure may end."""

import sys
import threading
import time
import zlib
from collections.abc import Callable
from contextlib import suppress

from assistant import clock
from assistant.errors import UserError
from assistant.storage import locks
from assistant.storage.backups import Damaged
from assistant.storage.connection import Unwritable, explained, follow_file
from assistant.text import clip, one_line
from config import redact, settings
from frontends import render

REPEAT_PROBLEM_AFTER = 3600  # seconds


def in_words(error: Exception) -> str:
    if isinstance(error, UserError):
        return str(error)
    reason = clip(one_line(redact(str(error))), 200)
    return f"Something went wrong ({type(error).__name__}: {reason})."


def on_stderr(text: str) -> None:
    print(render.safe(text), file=sys.stderr, flush=True)


def _tell_phone(text: str) -> bool:
    """Send this once a day, and directly: the outbox is in the database, which may be damaged."""
    if not settings().paired:
        return False
    import notifier

    # The mark is all in a file's name, since the disk may have no room for more.
    today = f"alarmed {clock.now().date()}"
    mark = locks.path(f"{today} {zlib.crc32(ascii(text).encode()):x}")
    if mark.exists():
        return True
    blank = locks.created("alarming")  # first: with no mark, every tick would send it again
    if not notifier.send_telegram_message(text):
        return False
    blank.replace(mark)
    for other in mark.parent.glob("alarmed *"):
        if not other.name.startswith(today):
            other.unlink(missing_ok=True)
    return True


class Workers:
    """Repeats work until it is closed, and tells of each problem once an hour at most."""

    def __init__(self, show: Callable[[str], None], complain: Callable[[str], None]) -> None:
        self._show, self._complain = show, complain
        self._closed = threading.Event()
        self._speaking = threading.Lock()
        self._told: dict[str, float] = {}
        self.needs_the_user = False  # something has failed that will not pass by itself

    def start(
        self, work: Callable[[], None], *, every: float, first: float = 0, retry: float = 5
    ) -> None:
        def repeat() -> None:
            pause = first
            while not self._closed.wait(pause):
                pause = retry
                if self.attempt(work):
                    pause = every

        threading.Thread(target=repeat, daemon=True).start()

    def attempt(self, work: Callable[[], object]) -> bool:
        try:
            with explained():
                follow_file()
                work()
        except (Damaged, Unwritable) as error:
            self.alarm(str(error))
            return False
        except Exception as error:
            if not isinstance(error, UserError):
                self.needs_the_user = True
            self.problem(in_words(error))
            return False
        return True

    def say(self, text: str) -> bool:
        return self._speak(self._show, text)

    def problem(self, text: str) -> bool:
        """Tell of a problem, unless that was done lately. Returns whether it was told."""
        now = time.monotonic()
        self._told = {t: at for t, at in self._told.items() if now - at < REPEAT_PROBLEM_AFTER}
        if text in self._told:
            return False
        self._told[text] = now
        self._speak(self._complain, text)
        return True

    def alarm(self, text: str) -> bool:
        """Tell of a problem with the list itself, on the phone too. True if the phone got it."""
        self.needs_the_user = True
        with suppress(OSError, UserError):
            return self.problem(text) and _tell_phone(text)
        return False

    def close(self) -> None:
        """After this nothing is printed: a thread that prints while Python exits can abort it."""
        with self._speaking:
            self._closed.set()

    def _speak(self, speak: Callable[[str], None], text: str) -> bool:
        with self._speaking, suppress(OSError):  # nobody may be reading any more
            if not self._closed.is_set():
                speak(text)
                return True
        return False
