"""Waiting for work no longer than a person should have to."""

import threading
import time
from collections.abc import Callable, Mapping
from typing import TypeVar

from assistant.errors import UserError

T = TypeVar("T")


class TooSlow(UserError):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} took too long. Try again later.")


def side_by_side(jobs: Mapping[str, Callable[[], T]], seconds: float) -> dict[str, T | UserError]:
    """Run named jobs at once. One that fails, or is late, gives its error in place of a result.

    A late job is not stopped: it is left to finish by itself.
    """
    outcomes: dict[str, T | UserError] = {name: TooSlow(name) for name in jobs}
    bugs: list[Exception] = []

    def run(name: str) -> None:
        try:
            outcomes[name] = jobs[name]()
        except UserError as error:
            outcomes[name] = error
        except Exception as bug:
            bugs.append(bug)

    # Unlike an executor's, daemon threads do not hold up the exit when they hang.
    threads = [threading.Thread(target=run, args=(name,), daemon=True) for name in jobs]
    deadline = time.monotonic() + seconds
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))
    if bugs:
        raise bugs[0]
    return dict(outcomes)


def within(seconds: float, name: str, job: Callable[[], T]) -> T:
    """One job's result. Raises its error, or TooSlow."""
    outcome = side_by_side({name: job}, seconds)[name]
    if isinstance(outcome, UserError):
        raise outcome
    return outcome
