"""A task as an iCalendar VTODO. Import, export and sync all go through here.

    item = parse(text)              # a calendar with one UID, as a CalDAV server stores it
    todo = read(item, now)          # its Task, and the UIDs of its parent and blockers
    write(item, changed_todo, now)  # edits only what differs
    item.written()

`new_item` makes an item for a task that has none. Where another app keeps several occurrences of
a repeat in one item, `split` takes it apart, which must come before `write`.
"""

from assistant.formats.contentlines import parse
from assistant.formats.vtodo.items import new_item, read, split, write
from assistant.formats.vtodo.todo import Todo

__all__ = ["Todo", "new_item", "parse", "read", "split", "write"]
