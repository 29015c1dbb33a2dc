"""How sync has been going. This is quick to import, so any command may look."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from assistant.storage import state
from assistant.tasks.wording import moment_words

LONG_OUTAGE = 6 * 3600  # seconds; a shorter one is a train ride, and not worth a word

_KEY = "sync standing"


class Standing(Struct, frozen=True, kw_only=True):
    tried_at: int = 0
    synced_at: int = 0  # when a sync last ran to its end
    failing_since: int = 0  # the first try after that
    outage: str | None = None  # a fault that may pass by itself
    faults: tuple[str, ...] = ()  # those that need the user


def get() -> Standing:
    return state.get(_KEY, Standing) or Standing()


def note_try(now: datetime) -> None:
    """It counts as failed until it has ended, since a command may exit in the middle of it."""
    before, at = get(), int(now.timestamp())
    state.jot(_KEY, replace(before, tried_at=at, failing_since=before.failing_since or at))


def note_end(faults: list[str], now: datetime) -> None:
    at = int(now.timestamp())
    state.jot(_KEY, Standing(tried_at=at, synced_at=at, faults=tuple(faults)))


def note_failure(why: str, *, lasting: bool) -> None:
    if lasting:
        state.jot(_KEY, replace(get(), faults=(why,), outage=None, failing_since=0))
    else:
        state.jot(_KEY, replace(get(), outage=why))


def trouble(now: datetime) -> str | None:
    """What the user should be told without having asked."""
    found = get()
    if found.failing_since and found.tried_at - found.failing_since >= LONG_OUTAGE:
        since = moment_words(datetime.fromtimestamp(found.failing_since, now.tzinfo), now)
        why = found.outage or 'The server is slow, and "task-agent sync" waits for it.'
        return f"Sync has not worked since {since}. {why} Your changes are kept."
    if found.faults:
        return "Sync: " + "\n".join(found.faults)
    return None
