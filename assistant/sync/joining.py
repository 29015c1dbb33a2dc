"""The first sync with a list on the server, which may have some of the tasks that are to go there.

Those with one uid are merged like any others. These are the twins that have different uids: they
were typed on both machines, or came through a file that holds none.
"""

from collections.abc import Callable, Hashable
from datetime import datetime

from assistant.formats.vtodo import Todo
from assistant.storage.connection import transaction
from assistant.sync import ledger
from assistant.sync.draft import Draft
from assistant.sync.ledger import Place
from assistant.tasks.task import Change

_NEVER_SENT = "status != 'deleted' AND uid NOT IN (SELECT uid FROM sync_items) ORDER BY id"
_NOT_IN_LIST = """status != 'deleted' AND project NOT NULL
    AND uid NOT IN (SELECT uid FROM sync_items WHERE list_id = ?) ORDER BY id"""
_ONLY_THERE = """status != 'deleted' AND id IN (
    SELECT task_id FROM changes JOIN requests ON requests.id = request_id
    WHERE before IS NULL AND channel = 'sync'
) AND uid IN (SELECT uid FROM sync_items WHERE state = 'there' AND list_id = ?) ORDER BY id"""

Likeness = Callable[[Todo, Draft], Hashable | None]


def fold_twins(place: Place, now: datetime) -> list[Change]:
    """The server's task stays. Its twin goes to the trash, and leaves it whatever it lacked."""
    with transaction():
        draft = Draft(now)
        here = _bound_for(place, draft)
        if not here:
            return []
        there = draft.where(_ONLY_THERE, place.id)
        pairs = []
        for likeness in (_origin, _looks):
            unmatched: dict[Hashable, list[Todo]] = {}
            for todo in reversed(there):
                unmatched.setdefault(likeness(todo, draft), []).append(todo)
            left = []
            for todo in here:
                like = likeness(todo, draft)
                if like is not None and unmatched.get(like):
                    pairs.append((todo.task.uid, unmatched[like].pop().task.uid))
                else:
                    left.append(todo)
            here, there = left, [todo for alike in unmatched.values() for todo in alike]
        draft.fold(dict(pairs))
        changes = draft.write()
        ledger.to_send({change.task.uid: 0 for change in changes})
        return changes


def _bound_for(place: Place, draft: Draft) -> list[Todo]:
    """The tasks that belong in a list, and are not there yet."""
    if place.project:
        todos = draft.where(_NOT_IN_LIST, place.id)
    else:
        todos = draft.where(_NEVER_SENT)
    places = ledger.places()
    return [todo for todo in todos if ledger.home_of(todo.task.project, places).id == place.id]


def _origin(todo: Todo, draft: Draft) -> Hashable | None:
    """Release 0.1 gave a file's row another uid on each machine that imported it."""
    if todo.task.source is None:
        return None
    return todo.task.source, todo.task.title


def _looks(todo: Todo, draft: Draft) -> Hashable:
    task, parent = todo.task, draft.get(todo.parent or "")
    when: Hashable = task.due_date
    if task.repeat and task.status == "pending":  # each machine may be on another occurrence
        when = task.repeat
    finished = None
    if task.completed_at:
        finished = task.completed_at.astimezone(draft.now.tzinfo).date()
    names = [task.title, task.project or ""]
    if parent:
        names.append(parent.task.title)
    return *map(str.casefold, names), task.status, when, task.due_time, finished
