"""Tasks whose items have gone from the server. Those that may not have been deleted are kept."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime

from msgspec.structs import replace

from assistant.formats.vtodo import Todo
from assistant.storage.connection import transaction
from assistant.storage.rows import AMONG, encode
from assistant.storage.unsent import Restored
from assistant.sync import ledger, local
from assistant.sync.draft import Draft
from assistant.sync.ledger import Copies, Item, Place
from assistant.sync.merge import Edit
from assistant.tasks.task import Change, Task

MOST_UNASKED = 10  # open tasks
SMALLEST_LIST = 5  # of which most may not vanish unasked

_EDITED_UNDER = f"parent_id {AMONG} AND uid IN (SELECT uid FROM sync_unsent WHERE restored IS NULL)"


def miss_restored(main: Place) -> None:
    """Once all has been fetched: a backup's task that has not come has vanished since."""
    if ledger.only_in_the_backup():
        with transaction():
            uids = ledger.only_in_the_backup()
            ledger.keep(Item(list_id=main.id, uid=uid, state="missing") for uid in uids)


def send_again(place: Place) -> None:
    """For a list that was put back to an older state: nobody deleted what it lacks."""
    with transaction():
        release(local.tasks(item.uid for item in ledger.vanished() if item.list_id == place.id))


def hold(place: Place) -> None:
    """For a list that may have been put back: what it lacks waits for the user's word."""
    items = [item for item in ledger.vanished() if item.list_id == place.id]
    for item in items:
        item.state = "held"
    ledger.keep(items)


def settle(replaced: Collection[int | None], now: datetime) -> list[Change]:
    """Put them in the trash, or hold them. `replaced` are the lists that seem to be new ones."""
    if not ledger.vanished():
        return []
    with transaction():
        items = ledger.vanished()
        sizes = {list_id: ledger.size(list_id) for list_id in {item.list_id for item in items}}
        doomed = _doomed(items, now)
        spared = [item for item in items if item.uid not in doomed]
        is_fault = _is_too_many(items, doomed, sizes, replaced)
        for item in spared:
            item.let_go()
        ledger.keep(spared)
        # An edit beats a deletion.
        ledger.to_send(dict.fromkeys(local.numbers(item.uid for item in spared), 0))
        items = [item for item in items if item.state == "missing" and item.uid in doomed]
        draft = Draft(now)
        for item in items:
            if is_fault:
                item.state = "held"
            else:
                item.let_go()
                draft.trash(doomed[item.uid])
        ledger.keep(items)
        if not is_fault:
            parents = encode([*local.numbers(doomed).values()])
            for step in draft.where(_EDITED_UNDER, parents):
                if step.task.status == "pending":
                    draft.put(replace(step, parent=None))
        return draft.write()


def is_leaving(uid: str, now: datetime) -> bool:
    """Whether a task has vanished from the server, and nothing here speaks for it."""
    if uid in ledger.only_in_the_backup():
        return True
    items = [item for item in ledger.by_uid([uid])[uid] if item.state in ("missing", "held")]
    return uid in _doomed(items, now)


def held() -> list[Task]:
    """The tasks that wait for the user's word, the open ones first."""
    tasks = local.tasks(item.uid for item in ledger.vanished() if item.state == "held")
    left = (task for task in tasks if task.status != "deleted")
    return sorted(left, key=lambda task: (task.status != "pending", task.id))


def release(tasks: Collection[Task]) -> None:
    """End the wait. Those that are still in the list are sent to the server again."""
    uids = {task.uid for task in tasks}
    with transaction():
        items = [item for item in ledger.vanished() if item.uid in uids]
        for item in items:
            item.let_go()
        ledger.keep(items)
        ledger.to_send(dict.fromkeys(uids, 0))
        ledger.no_longer_restored(uids)


def _doomed(items: list[Item], now: datetime) -> dict[str, Todo]:
    uids = {item.uid for item in items}
    todos, every_item = local.todos(uids), ledger.by_uid(uids)
    restored = {uid for uid, unsent in ledger.waiting(uids).items() if unsent.restored}
    doomed = {}
    for item in items:
        todo = todos.get(item.uid)
        if todo is None or todo.task.status == "deleted":
            continue
        if any(other.state == "there" for other in every_item[item.uid]):
            continue
        if item.uid in restored or not _is_edited(todo, item.copies, now):
            doomed[item.uid] = todo
    return doomed


def _is_edited(todo: Todo, copies: Copies, now: datetime) -> bool:
    # If we deleted it ourselves, or may have changed it, then it has been put back since.
    if copies.synced is None or copies.deleting or copies.sent:
        return True
    return Edit(local.as_synced(copies.synced, now), todo).matters


def _is_too_many(
    items: list[Item],
    doomed: dict[str, Todo],
    sizes: dict[int | None, int],
    replaced: Collection[int | None],
) -> bool:
    """Those that are spared count too: they have vanished all the same."""
    if any(item.state == "held" and item.uid in doomed for item in items):
        return True
    if any(unsent.restored is Restored.UNSURE for unsent in ledger.waiting(doomed).values()):
        return True
    elsewhere = ledger.by_uid(item.uid for item in items)
    todos = local.todos(elsewhere)
    lost = [
        item
        for item in items
        if item.uid in todos
        and todos[item.uid].task.status != "deleted"
        and all(other.state != "there" for other in elsewhere[item.uid])
    ]
    if sum(todos[item.uid].task.status == "pending" for item in lost) > MOST_UNASKED:
        return True
    for list_id, count in Counter(item.list_id for item in lost).items():
        size = sizes[list_id]
        if 2 * count > size and (size >= SMALLEST_LIST or list_id in replaced):
            return True
    return False
