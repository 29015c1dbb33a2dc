"""What an item says of itself beyond its task: who wrote it when, and its project's flag."""

import os
from contextlib import suppress
from datetime import datetime

import msgspec
from msgspec import Struct

from assistant.formats.contentlines import Component, Property, escaped
from assistant.formats.ical_times import Times
from assistant.formats.vtodo.own import OURS
from assistant.storage.projects import Flag
from assistant.storage.rows import encode

# A random name for each of the last writes by any of our machines. It tells a machine whether a
# write arrived whose answer was lost, and whether an item was made from an older copy.
_WRITES = f"{OURS}WRITES"
_KEPT_WRITES = 16
_TITLES = f"{OURS}TITLES"  # see `namesakes`
_CHECKLIST = f"{OURS}CHECKLIST"
_FAR_FUTURE = 2**40
# We don't read these, but a person sets them.
_CHOSEN = ("LOCATION", "URL", "GEO", "ATTACH", "ATTENDEE", "COMMENT", "PERCENT-COMPLETE", "STATUS")


class Marks(Struct, frozen=True, gc=False):
    writes: tuple[str, ...]
    sequence: int
    modified: float  # 0 if it doesn't say

    def follows(self, older: "Marks") -> bool:
        """False for an item from a restored backup, or one that was written over a newer one."""
        by_other_apps = self.writes == older.writes
        if self.writes and older.writes and not by_other_apps and len(self.writes) < _KEPT_WRITES:
            return older.writes[-1] in self.writes
        return not (self.sequence < older.sequence and self.modified < older.modified)

    def precedes(self, newer: "Marks") -> bool:
        """Whether it is an earlier version, and not an edit of one."""
        return not self.follows(newer) and self.modified <= newer.modified

    def includes(self, write: "Marks") -> bool:
        return bool(write.writes) and write.writes[-1] in self.writes


def read(item: Component, now: datetime) -> Marks:
    todo = task_part(item)
    sequence, modified = 0, 0.0
    if (digits := todo.text("SEQUENCE")).isdecimal() and len(digits) < 12:
        sequence = int(digits)
    with suppress(ValueError, OverflowError):
        if at := Times(now).instant(todo.first("LAST-MODIFIED") or todo.first("DTSTAMP")):
            modified = at.timestamp()
    return Marks(tuple(todo.text(_WRITES).split()), sequence, modified)


def sign(item: Component) -> None:
    todo = task_part(item)
    writes = [*todo.text(_WRITES).split(), os.urandom(3).hex()]
    todo.put(_WRITES, Property(" ".join(writes[-_KEPT_WRITES:])))


def start_afresh(item: Component) -> None:
    """For an item that is made from another task's."""
    for name in (_WRITES, _TITLES, "SEQUENCE", "PERCENT-COMPLETE"):
        task_part(item).put(name)


def titles(item: Component) -> set[str]:
    return set(task_part(item).text(_TITLES).split())


def put_titles(item: Component, hashes: set[str]) -> None:
    task_part(item).put(_TITLES, Property(" ".join(sorted(hashes))))


def restore_ours(item: Component, earlier: Component) -> bool:
    """Give back our own properties to an item from an app that drops what it doesn't know."""
    todo, before = task_part(item), task_part(earlier)
    if any(name.startswith(OURS) for name in todo.properties) or _WRITES not in before.properties:
        return False
    for name, found in before.properties.items():
        if name.startswith(OURS) or name == "ESTIMATED-DURATION":
            todo.properties.setdefault(name, found)
    return True


def differ_unseen(item: Component, earlier: Component) -> bool:
    """Whether someone has changed a part of the item that a task has no place for."""
    todo, before = task_part(item), task_part(earlier)
    return any(_texts(todo, name) != _texts(before, name) for name in _CHOSEN)


def flag_of(item: Component) -> Flag | None:
    if text := task_part(item).text(_CHECKLIST):
        with suppress(msgspec.DecodeError, RecursionError):
            flag = msgspec.json.decode(text, type=Flag)
            if 0 <= flag.at < _FAR_FUTURE:
                return flag
    return None


def put_flag(item: Component, flag: Flag | None) -> bool:
    """Tells whether that changed the item."""
    if flag is None or flag == flag_of(item):
        return False
    task_part(item).put(_CHECKLIST, Property(escaped(encode(flag))))
    return True


def task_part(item: Component) -> Component:
    return item.inside("VTODO")[0]


def _texts(todo: Component, name: str) -> set[str]:
    return {each.text for each in todo.all(name)} - {"0", "NEEDS-ACTION"}  # as good as absent
