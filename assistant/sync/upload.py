"""Sending this machine's changes. An item is edited in place, so other apps lose nothing."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from hashlib import blake2b

from msgspec import Struct

from assistant.errors import UserError
from assistant.formats import vtodo
from assistant.formats.contentlines import Component
from assistant.formats.vtodo import Todo
from assistant.storage import projects, series
from assistant.storage.connection import transaction
from assistant.sync import arrivals, keys, ledger, local, marks, namesakes
from assistant.sync.caldav.account import ServerError
from assistant.sync.caldav.collection import Collection, Stale
from assistant.sync.draft import changed
from assistant.sync.ledger import Copies, Copy, Item, Place, Unsent
from assistant.sync.merge import Edit
from assistant.tasks.identity import next_uid

BATCH = 50

_PLAIN_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,80}")


class Job(Struct, kw_only=True):
    """The requests that bring the server in line with one task."""

    uid: str
    todo: Todo | None  # as it was when this was planned
    target: Item | None = None
    text: str = ""  # what to put there, with its keys
    spare: list[Item] = []  # to delete after that
    is_done: bool = False

    @property
    def deletes(self) -> bool:
        return self.todo is None or self.todo.task.status == "deleted"

    @property
    def items(self) -> list[Item]:
        if self.target:
            return [self.target, *self.spare]
        return self.spare


class Upload:
    def __init__(
        self, places: list[Place], collections: Mapping[int | None, Collection], now: datetime
    ) -> None:
        """`collections` are those of the places that can be written to at present."""
        self.places, self.collections, self.now = places, collections, now
        self._flags = projects.flags()
        self.sent = 0
        self.written: set[int | None] = set()  # lists
        self.stale: dict[str, list[Item]] = {}  # by uid: items that have changed since
        self.clashes: set[int | None] = set()  # lists that have a uid under an unknown name

    def run(self, progress: Callable[[str], None]) -> None:
        queue = ledger.queue()
        for start in range(0, len(queue), BATCH):
            if len(queue) > BATCH:
                progress(f"Sending tasks: {start:,} of {len(queue):,}")
            jobs = self._plan_all(queue[start : start + BATCH])
            try:
                for job in jobs:
                    self._attempt(job)
            finally:
                self._record(jobs)

    def _plan_all(self, uids: list[str]) -> list[Job]:
        waiting, todos, items = ledger.waiting(uids), local.todos(uids), ledger.by_uid(uids)
        jobs = []
        for uid in uids:
            job = Job(uid=uid, todo=todos.get(uid))
            if uid in waiting and self._may_send(job, items[uid], waiting[uid]):
                with self._answers_noted(job, items[uid]):
                    self._plan(job, items[uid], waiting[uid].at)
                    jobs.append(job)
        # Before any request, so that a sync that is killed knows what may have been done.
        ledger.keep(item for job in jobs for item in job.items)
        return jobs

    def _may_send(self, job: Job, items: list[Item], unsent: Unsent) -> bool:
        """Not over a version that can't be read, and not while the task may have been deleted."""
        lists = {item.list_id for item in items if item.state == "there"}
        if unsent.restored and not (lists or job.deletes):
            return False
        if job.todo:
            lists.add(ledger.home_of(job.todo.task.project, self.places).id)
        is_unsettled = any(item.problem or item.state in ("missing", "held") for item in items)
        return lists <= self.collections.keys() and not is_unsettled

    def _plan(self, job: Job, items: list[Item], edited_at: int) -> None:
        there = sorted(
            (item for item in items if item.state == "there"), key=lambda x: x.name or ""
        )
        if any(not item.etag for item in there):
            raise Stale
        if job.deletes:
            # What another app has cancelled is its own kind of trash, and stays.
            job.spare = [item for item in there if not (job.todo and _is_cancelled(item))]
            for item in job.spare:
                item.copies.deleting = True
            return
        assert job.todo
        home = ledger.home_of(job.todo.task.project, self.places)
        target = next((item for item in there if item.list_id == home.id), None)
        job.spare = [item for item in there if item is not target]
        source = next(
            (x for x in (target, *there, *reversed(items)) if x and x.copies.synced), None
        )
        # Were a spare deleted with no write here, two machines might each delete the other's.
        must_write = target is None or bool(job.spare) or target.copies.deleting
        job.text = self._text(job.todo, source, edited_at, always=must_write)
        if job.text:
            job.target = target or _to_create(job.uid, home, items, source)
            job.target.copies.sent = Copy(_without_keys(job.text), job.todo)
            job.target.copies.deleting = False

    def _text(self, todo: Todo, source: Item | None, edited_at: int, *, always: bool) -> str:
        """The item as it should be, or nothing if it is so already."""
        original = self._original(source or _forerunner(todo))
        is_new = False
        if original is None:
            item = vtodo.new_item(todo, self._as_of(edited_at or todo.task.created_at.timestamp()))
        else:
            item, *parts = vtodo.split(keys.without(original), self.now)
            at = self._as_of(max(edited_at, marks.read(item, self.now).modified))
            if source:
                todo = self._with_my_changes(arrivals.read(item, self.now), todo, source)
            else:
                marks.start_afresh(item)
            is_new = vtodo.write(item, todo, at) or bool(parts)
        flag = self._flags.get((todo.task.project or "").casefold())
        if not (marks.put_flag(item, flag) or is_new or always):
            return ""
        if source is None:
            namesakes.mark(item, todo.task)
        marks.sign(item)
        if original:
            keys.put_back(item, original)
        return item.written()

    def _with_my_changes(self, theirs: Todo, mine: Todo, source: Item) -> Todo:
        assert source.copies.synced
        todo = Edit(local.as_synced(source.copies.synced, self.now), mine).applied(theirs)
        # A list that is tied gives its tasks their project, and others have to be told.
        if source.list_id != ledger.home_of(mine.task.project, self.places).id:
            return changed(todo, project=mine.task.project)
        return todo

    def _original(self, source: Item | None) -> Component | None:
        """An item's text with any keys, which only the server has."""
        if source is None or source.copies.synced is None:
            return None
        text = source.copies.synced.text
        collection = self.collections.get(source.list_id)
        if keys.were_taken_from(text) and source.state == "there" and source.name and collection:
            version = collection.fetch([source.name]).found.get(source.name)
            if version is None or version.etag != source.etag:
                raise Stale
            original = vtodo.parse(version.text)
            marks.restore_ours(original, vtodo.parse(text))
            return original
        return vtodo.parse(text)

    def _as_of(self, seconds: float) -> datetime:
        """An item says when its task was edited, not when that was sent. Conflicts go by it."""
        if not 0 < seconds < self.now.timestamp():
            return self.now
        return datetime.fromtimestamp(seconds, self.now.tzinfo)

    def _attempt(self, job: Job) -> None:
        with self._answers_noted(job, job.items):
            if target := job.target:
                assert target.name
                etag = None
                if target.state == "there":
                    etag = target.etag
                target.etag = self.collections[target.list_id].put(target.name, job.text, etag)
                target.state, target.copies = "there", Copies(target.copies.sent)
            for item in job.spare:
                assert item.name
                self.collections[item.list_id].delete(item.name, item.etag)
                item.let_go()
                if job.target:
                    item.copies = Copies()
            job.is_done = True
            self.sent += bool(job.items)
            self.written |= {item.list_id for item in job.items}

    @contextmanager
    def _answers_noted(self, job: Job, items: list[Item]) -> Iterator[None]:
        """One task's trouble does not stop the rest."""
        try:
            yield
        except Stale as stale:
            self.stale[job.uid] = items
            if stale.elsewhere:
                self.clashes |= {item.list_id for item in items}
        except ServerError:
            raise
        except UserError as error:
            ledger.refuse(job.uid, str(error))

    def _record(self, jobs: list[Job]) -> None:
        with transaction():
            # If the trash was emptied in the meantime, these must not bring its text back.
            stored = ledger.by_uid(job.uid for job in jobs)
            for job in jobs:
                if all(item.copies == Copies() for item in stored[job.uid]):
                    for item in job.items:
                        item.copies = Copies()
            ledger.keep(item for job in jobs for item in job.items)
            todos = local.todos(job.uid for job in jobs)
            # One that was edited in the meantime is sent again.
            ledger.settled(x.uid for x in jobs if x.is_done and todos.get(x.uid) == x.todo)


def _is_cancelled(item: Item) -> bool:
    return bool(item.copies.synced and item.copies.synced.todo.task.status == "deleted")


def _without_keys(text: str) -> str:
    if keys.may_hold_one(text):
        return keys.without(vtodo.parse(text)).written()
    return text


def _forerunner(todo: Todo) -> Item | None:
    """The item of the occurrence before, whose place, link and alarms the next one should have."""
    if not todo.task.repeat:
        return None
    uids = [task.uid for task in series.done(todo.task, 3) if next_uid(task.uid) == todo.task.uid]
    items = (item for found in ledger.by_uid(uids).values() for item in found)
    return next((item for item in items if item.copies.synced and not item.problem), None)


def _to_create(uid: str, home: Place, items: list[Item], source: Item | None) -> Item:
    """Every machine picks the same name, so that the server lets only one of them create it."""
    for item in items:
        if item.list_id == home.id and item.name:  # an earlier try
            return item
    name = uid
    if source or not _PLAIN_NAME.fullmatch(uid):
        # Nextcloud's trash holds on to a deleted item's name, so one that is back needs another.
        last = ""
        if source and source.copies.synced:
            last = source.copies.synced.text
        name = blake2b(f"{uid}{last}".encode(), digest_size=16).hexdigest()
    while ledger.named(home, [f"{name}.ics"]):
        name = next_uid(name)
    return Item(list_id=home.id, name=f"{name}.ics", uid=uid)
