"""Showing that long work is going on."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import TypeVar

Thing = TypeVar("Thing")

_STEP = 2_000


class Stopwatch:
    """Says each second how long a wait has lasted, for work that can't count its own steps."""

    def __init__(self, show: Callable[[int], None]) -> None:
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(show,), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _run(self, show: Callable[[int], None]) -> None:
        for seconds in count(1):
            if self._stopped.wait(1):
                return
            show(seconds)


def counted(things: Iterable[Thing], doing: str, total: int) -> Iterator[Thing]:
    """The things, with a count of them on standard error if that is a terminal."""
    if total < _STEP or not sys.stderr.isatty():
        yield from things
        return
    line = ""
    try:
        for number, thing in enumerate(things):
            if number % _STEP == 0:
                line = f"{doing} {min(number, total):,} of {total:,}…"
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
            yield thing
    finally:
        print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
