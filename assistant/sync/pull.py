"""Finding out what has changed on the server, and fetching it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import groupby
from typing import TypeVar

from msgspec import Struct

from assistant.storage.connection import transaction
from assistant.sync import arrivals, download, ledger, vanished
from assistant.sync.caldav.account import ServerError
from assistant.sync.caldav.collection import (
    Collection,
    Forgotten,
    Glance,
    Listing,
    Version,
    is_earlier,
)
from assistant.sync.ledger import Place, State
from assistant.tasks.task import Change

T = TypeVar("T")

BATCH = 500


class Survey(Struct, kw_only=True):
    """What is to be done about one list."""

    place: Place
    collection: Collection
    token: str = ""
    version: str = ""
    changed: list[str] = []  # names
    new: list[str] = []
    unfetched: int = 0
    is_whole: bool = False  # every item was compared
    is_absent: bool = False
    is_replaced: bool = False  # it is absent, or won't say what has changed
    has_forgotten: bool = False  # our token
    has_gone_back: bool = False  # to an older state


def survey(
    place: Place, collection: Collection, glance: Glance | None, doubts: set[str], *, whole: bool
) -> Survey:
    """Mark the items that are missing, and name those to fetch, with any `doubts`.

    With `whole`, every item is compared, and the server's word on what has changed is not taken.
    """
    found = Survey(place=place, collection=collection)
    if glance is None:
        found.is_absent = found.is_replaced = True
        _mark_missing(place, ledger.etags(place))
        return found
    found.token, found.version = place.token, glance.version
    is_unchanged = bool(glance.version) and glance.version == place.version
    if is_unchanged and not (doubts or whole):
        return found
    listing: Listing | None = Listing(token=place.token)
    if not is_unchanged:
        listing = _changes(found, glance)
    found.is_whole = whole or listing is None
    if found.is_whole:
        ledger.mend()
    known, unexplained = ledger.etags(place), set[str]()
    if listing is None or whole:
        etags = collection.listing()
        removed = known.keys() - etags.keys()
        # A server knows what was deleted from it, but not what it lost by being put back.
        if listing:
            unexplained = removed - listing.removed
        elif found.has_forgotten:
            unexplained = removed
        listing = Listing(etags, removed, glance.token)
    found.token = listing.token
    wanted = {name for name, etag in listing.etags.items() if not etag or known.get(name) != etag}
    # Listings can be wrong, so a deletion is believed only of the item itself.
    for names in _batches(sorted(listing.removed & known.keys())):
        fetched = collection.fetch(names)
        _mark_missing(place, fetched.gone & unexplained, "held")
        _mark_missing(place, fetched.gone)
        wanted |= {name for name, there in fetched.found.items() if there.etag != known[name]}
        found.unfetched += len(names) - len(fetched.gone) - len(fetched.found)
    if found.has_gone_back:
        vanished.send_again(place)
    wanted |= doubts | {name for name, etag in known.items() if not etag}
    found.changed, found.new = sorted(wanted & known.keys()), sorted(wanted - known.keys())
    return found


def fetch(
    surveys: list[Survey], places: list[Place], now: datetime, progress: Callable[[str], None]
) -> Iterator[list[Change]]:
    """Each batch is stored as it comes, so a sync that is cut short goes on from there."""
    wanted = [(each, name) for each in surveys for name in each.changed]
    wanted += [(each, name) for each in surveys for name in each.new]
    gone_back = {each.place.id for each in surveys if each.has_gone_back}
    for start in range(0, len(wanted), BATCH):
        if len(wanted) > BATCH:
            progress(f"Fetching tasks: {start:,} of {len(wanted):,}")
        batch = []
        for _, group in groupby(wanted[start : start + BATCH], lambda pair: pair[0].place.id):
            pairs = list(group)
            batch += _arrivals(pairs[0][0], [name for _, name in pairs], now)
        yield download.take_in(batch, places, gone_back, now)
    if wanted:
        yield _link_late(places, now)


def remember(surveys: list[Survey], now: datetime) -> None:
    """Note how far each list has been read. One with items that were withheld is read again."""
    for each in surveys:
        place = each.place
        is_known = (each.token, each.version) == (place.token, place.version)
        if each.unfetched or (is_known and not each.is_whole):
            continue
        place.token, place.version = each.token, each.version
        if each.is_whole:
            place.listed_at = int(now.timestamp())
        ledger.keep_place(place)


def pass_own_writes(place: Place, collection: Collection) -> None:
    """Take a token from after what has just been sent, or losing that would look like no change."""
    if not place.token:
        return
    with suppress(Forgotten, ServerError):  # the next sync will see to it
        listing, known = collection.changes(place.token), ledger.etags(place)
        if listing is None or listing.removed & known.keys():
            return
        if all(etag and known.get(name) == etag for name, etag in listing.etags.items()):
            place.token = place.version = listing.token
            ledger.keep_place(place)


def _changes(found: Survey, glance: Glance) -> Listing | None:
    """What the server says has changed. If it can't, the survey is told why."""
    if not (found.token and glance.token):
        return None
    if is_earlier(glance.token, found.token):
        found.has_gone_back = True
        return None
    listing = None
    try:
        listing = found.collection.changes(found.token)
    except Forgotten:
        found.has_forgotten = True
    found.is_replaced = listing is None
    return listing


def _arrivals(found: Survey, names: list[str], now: datetime) -> list[arrivals.Arrival]:
    fetched = found.collection.fetch(names)
    _mark_missing(found.place, fetched.gone)
    found.unfetched += len(names) - len(fetched.gone) - len(fetched.found)
    versions = fetched.found.items()
    return [x for name, version in versions for x in arrivals.of(found.place, name, version, now)]


def _link_late(places: list[Place], now: datetime) -> list[Change]:
    """Read again the items whose parent or blocker has come after them."""
    by_id = {place.id: place for place in places}
    batch = []
    for item in ledger.no_longer_waiting():
        if item.name and item.copies.synced and not (item.problem or item.copies.sent):
            version = Version(item.etag, item.copies.synced.text)
            batch += arrivals.of(by_id[item.list_id], item.name, version, now)
    return [
        change for part in _batches(batch) for change in download.take_in(part, places, set(), now)
    ]


def _mark_missing(place: Place, names: Iterable[str], state: State = "missing") -> None:
    if names := list(names):
        with transaction():
            items = [x for x in ledger.named(place, names).values() if x.state == "there"]
            for item in items:
                item.state, item.problem = state, None
            ledger.keep(items)


def _batches(whole: Sequence[T]) -> Iterator[Sequence[T]]:
    return (whole[start : start + BATCH] for start in range(0, len(whole), BATCH))
