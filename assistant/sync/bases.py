"""Finding the copy that an item on the server was made from, which a merge compares with."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from assistant.errors import UserError
from assistant.formats import vtodo
from assistant.formats.contentlines import Component
from assistant.formats.vtodo import Todo
from assistant.sync import arrivals, local, marks
from assistant.sync.ledger import Copy, Item, Place
from assistant.sync.marks import Marks


class Base(Struct, frozen=True):
    item: Component
    marks: Marks
    theirs: Todo  # what it says
    ours: Todo  # what it stood for here
    place: Place
    is_current: bool = False  # it was still at that address, as far as this machine knew

    def as_read(self, exists: Callable[[str], bool]) -> Todo:
        """With the links that it had here, since one to a task that has just come is news."""
        task = arrivals.as_here(self.theirs, self.place, exists).task
        return replace(self.ours, task=task)


def find(
    arrived: Component, item: Item, others: list[Item], places: list[Place], now: datetime
) -> Base | None:
    """`item` is the record of its address, and `others` those of its task at any other."""

    def base_in(source: Item, copy: Copy | None) -> Base | None:
        if copy:
            with suppress(UserError):
                place = next((each for each in places if each.id == source.list_id), places[0])
                was = vtodo.split(vtodo.parse(copy.text), now)[0]
                theirs, ours = arrivals.read(was, now), local.as_synced(copy, now)
                return Base(was, marks.read(was, now), theirs, ours, place)
        return None

    if not (others or item.copies.synced or item.copies.sent):
        return None
    written = marks.read(arrived, now)
    for source in (item, *others):
        sent = base_in(source, source.copies.sent)
        if sent and written.includes(sent.marks):  # it arrived, though we never heard so
            return replace(sent, is_current=source is item)
    if item.state != "gone" and (base := base_in(item, item.copies.synced)):
        return replace(base, is_current=item.state == "there")
    for source in sorted((item, *others), key=lambda each: each.state == "gone"):
        if base := base_in(source, source.copies.synced):
            # While it is in two lists, the one that it is leaving may have been edited since.
            is_later = written.sequence > base.marks.sequence
            is_later &= written.modified >= base.marks.modified
            if is_later or source.state != "there":
                return base
            return None
    return None
