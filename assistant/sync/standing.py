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
    synced_at: int = 0  # when the server was last read to the end
    outage: str | None = None  # a fault that may pass by itself
    outage_since: int = 0
    faults: tuple[str, ...] = ()  # those that need the user


def get() -> Standing:
    return state.get(_KEY, Standing) or Standing()


def note_try(now: datetime) -> None:
    state.jot(_KEY, replace(get(), tried_at=int(now.timestamp())))


def note_end(faults: list[str], now: datetime) -> None:
    at = int(now.timestamp())
    state.jot(_KEY, Standing(tried_at=at, synced_at=at, faults=tuple(faults)))


def note_failure(why: str, now: datetime, *, lasting: bool) -> None:
    before = get()
    if lasting:
        state.jot(_KEY, replace(before, faults=(why,), outage=None, outage_since=0))
    else:
        since = before.outage_since or int(now.timestamp())
        state.jot(_KEY, replace(before, outage=why, outage_since=since))


def trouble(now: datetime) -> str | None:
    """What the user should be told without having asked."""
    found = get()
    if found.outage and now.timestamp() - found.outage_since >= LONG_OUTAGE:
        since = moment_words(datetime.fromtimestamp(found.outage_since, now.tzinfo), now)
        return f"Nothing has been synced since {since}: {found.outage} Your changes are kept."
    if found.faults:
        return "Sync: " + "\n".join(found.faults)
    return None
