"""Taking items into the list: each is merged with its task, against the last synced copy."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from assistant.formats.vtodo import Todo
from assistant.storage import outbox, projects
from assistant.storage.connection import transaction
from assistant.storage.rows import encode
from assistant.sync import arrivals, bases, ledger, local, marks, merge, namesakes, vanished
from assistant.sync.arrivals import Arrival
from assistant.sync.bases import Base
from assistant.sync.draft import Draft, changed
from assistant.sync.ledger import Copies, Copy, Item, Place, Unsent
from assistant.sync.marks import Marks
from assistant.sync.merge import Edit, Merged
from assistant.sync.other_apps import Repeats
from assistant.tasks import reminders
from assistant.tasks.task import Change
from config import settings


def take_in(
    batch: Sequence[Arrival], places: list[Place], gone_back: set[int | None], now: datetime
) -> list[Change]:
    """`gone_back` are the lists that were put back to an older state. Any more are added to it."""
    with transaction():
        namesakes.make_way(batch, now)
        return _Download(batch, places, gone_back, now).run()


class _Download:
    def __init__(
        self,
        batch: Sequence[Arrival],
        places: list[Place],
        gone_back: set[int | None],
        now: datetime,
    ) -> None:
        self.batch, self.places, self.now = batch, places, now
        self.gone_back = gone_back
        self.in_doubt: set[int | None] = set()  # lists that may have gone back
        self.draft = Draft(now, lambda uid: vanished.is_leaving(uid, now))
        self.repeats = Repeats(self.draft)
        todos = [arrival.todo for arrival in batch if arrival.todo]
        self.coming = {todo.task.uid for todo in todos}
        self.draft.load([*self.coming, *(uid for todo in todos for uid in todo.links)])
        self.items = ledger.by_uid(self.coming)
        self.unsent = ledger.waiting(self.coming)
        self.edited: dict[str, int] = {}  # when, anywhere
        self.to_rewrite: set[str] = set()

    def run(self) -> list[Change]:
        known = {
            place.id: ledger.named(
                place, (x.name for x in self.batch if x.name and x.place is place)
            )
            for place in self.places
        }
        for arrival in self.batch:
            item = self._item_for(arrival, known[arrival.place.id].get(arrival.name))
            if arrival.todo and arrival.item:
                self._take(arrival, item, arrival.todo.task.uid)
            else:
                item.state, item.etag, item.problem = "there", arrival.etag, arrival.problem
                ledger.keep([item])
        for place in self.places:
            if place.id in self.gone_back:
                vanished.send_again(place)
            elif place.id in self.in_doubt:
                vanished.hold(place)
        changes = self.draft.write() + self.repeats.follow_up()
        self._note_differences({*self.coming, *(change.task.uid for change in changes)})
        if settings().paired:
            self._owe_recent_reminders(changes)
        return changes

    def _owe_recent_reminders(self, changes: list[Change]) -> None:
        """Our other machines may leave their reminders to this one, which may hear late."""
        items = {x.todo.task.uid: x.item for x in self.batch if x.todo and x.item}
        for task in (change.task for change in changes if change.task.uid in items):
            written = marks.read(items[task.uid], self.now)
            if written.writes and reminders.can_ring(task):
                since = max(written.modified, self.now.timestamp() - outbox.LATE)
                local.owe_reminders(task, datetime.fromtimestamp(since, self.now.tzinfo), self.now)

    def _item_for(self, arrival: Arrival, known: Item | None) -> Item:
        """The record of the arrival's address. A task that was replaced there is missing."""
        fresh = Item(list_id=arrival.place.id, name=arrival.name)
        if known is None:
            return fresh
        known = next((x for x in self.items.get(known.uid, ()) if x.id == known.id), known)
        uid = arrival.todo.task.uid if arrival.todo else ""
        if known.uid in ("", uid) or (arrival.problem and known.state != "gone"):
            return known
        if known.state == "gone":
            known.let_go()
        else:
            known.name, known.state, known.problem = None, "missing", None
        ledger.keep([known])
        return fresh

    def _take(self, arrival: Arrival, item: Item, uid: str) -> None:
        assert arrival.item and arrival.todo
        others = [other for other in self.items[uid] if other is not item]
        still_there = [other for other in others if other.state == "there"]
        mine = self.draft.get(uid)
        if arrival.name is None and mine and (still_there or mine.task.status == "deleted"):
            return  # it has been taken out of its series' item before
        base = bases.find(arrival.item, item, others, self.places, self.now)
        if base and marks.restore_ours(arrival.item, base.item):
            arrival.todo = arrivals.read(arrival.item, self.now)
            if not arrival.is_part:
                arrival.text = arrival.item.written()
        theirs = arrivals.as_here(arrival.todo, arrival.place, self._exists)
        if mine or base:
            ours = self._merge(arrival, theirs, base)
            if mine and still_there:
                self._keep_in_history(mine)
            if arrival.place.id not in self.gone_back:
                self._follow_move(uid, arrival.place, others)
        else:
            ours = theirs
            self.draft.put(theirs)
            self.repeats.notice_new(theirs, arrival)

        item.uid, item.etag, item.problem = uid, arrival.etag, None
        item.state, item.awaits = "gone", None
        if arrival.name:
            item.state = "there"
        item.copies = Copies(Copy(arrival.text, ours))
        if awaited := [link for link in arrival.todo.links if not self._exists(link)]:
            item.awaits = encode(awaited)
        ledger.forget(other for other in others if other.state != "there")
        ledger.keep([item])
        self.items[uid] = [item, *still_there]
        if arrival.is_part:
            self.to_rewrite.add(uid)
        flag = marks.flag_of(arrival.item)
        if flag and flag.project.casefold() == (theirs.task.project or "").casefold():
            projects.adopt(flag)

    def _merge(self, arrival: Arrival, theirs: Todo, base: Base | None) -> Todo:
        """Put the merged task into the draft. Gives what the item itself now stands for."""
        assert arrival.item
        uid, written = theirs.task.uid, marks.read(arrival.item, self.now)
        now = self.now.timestamp()
        self.edited[uid] = at = int(min(written.modified or now, now))
        their_edit = None
        if base and written.follows(base.marks):
            their_edit = Edit(base.as_read(self._exists), theirs, at)
        elif base and base.is_current:
            self._notice_old(arrival.place, written, base)

        ours, is_edited = theirs, True
        if base and their_edit:
            ours = their_edit.applied(base.ours)
            is_edited = their_edit.matters or marks.differ_unseen(arrival.item, base.item)
        is_news = is_edited  # to someone who has deleted it
        if base and arrival.place.id in self.gone_back:
            is_news = is_edited and not written.precedes(base.marks)
        elif base and not base.is_current:  # someone has brought it back
            is_news = True
        stored = self.draft.get(uid)
        if stored is None:
            if is_news or uid not in self.unsent:
                self.draft.put(ours)
                self.repeats.notice_new(ours, arrival)
            return ours
        mine = stored
        if mine.task.status == "deleted" and is_news:
            mine = merge.undeleted(mine, ours)

        unsent = self.unsent.get(uid) or Unsent(uid, at=0)
        by_another_app = base is not None and written.writes == base.marks.writes
        if unsent.restored and base is None:
            merged = self._give_way(mine, ours)
        elif not (base and their_edit):
            merged = self._merge_by_history(mine, theirs, base, at)
        elif not by_another_app and unsent.is_outdated(at):
            merged = self._give_way(mine, ours)
        else:
            merged = merge.merge(Edit(base.ours, mine, unsent.at), their_edit)
        self.draft.put(merged.todo, merged.overruled)
        self.repeats.notice(stored, merged, arrival, by_another_app=by_another_app)
        return ours

    def _notice_old(self, place: Place, written: Marks, base: Base) -> None:
        """For an item that was not made from the version that its address last had."""
        if written.precedes(base.marks):
            self.gone_back.add(place.id)
        else:  # an app has written over a newer one, or edited one that was put back
            self.in_doubt.add(place.id)

    def _give_way(self, restored: Todo, current: Todo) -> Merged:
        """What a backup had yet to send was sent since. Sent again, it would undo later edits."""
        is_open_again = restored.task.status == "completed" and current.task.status == "pending"
        if is_open_again and current.task.repeat:
            self.repeats.withdraw_next(restored.task)
        return Merged(current)  # the task's history keeps what it was

    def _merge_by_history(self, mine: Todo, theirs: Todo, base: Base | None, at: int) -> Merged:
        """For an item that was not made from any copy that was synced here."""
        stored = self.draft.stored(mine.task.uid)
        if mine == theirs or stored is None:
            return Merged(theirs)
        versions, my_time = local.history(stored, self.now)
        if base:
            versions.insert(0, base.ours)
        ancestor = merge.common_ancestor(versions, theirs)
        merged = merge.merge(Edit(ancestor, mine, my_time), Edit(ancestor, theirs, at))
        return replace(merged, todo=merge.furthest(merged.todo, mine))

    def _keep_in_history(self, mine: Todo) -> None:
        """Of a task that is in two lists, nothing tells for sure which copy was edited last."""
        merged = self.draft.get(mine.task.uid)
        assert merged
        if Edit(mine, merged).without(("project",)).matters:
            self.draft.put(merged, overruled=mine)

    def _follow_move(self, uid: str, place: Place, others: list[Item]) -> None:
        """A task that another app has moved out of a project's list has left the project."""
        todo = self.draft.get(uid)
        if todo is None or place.project or not others:
            return
        home = ledger.home_of(todo.task.project, self.places)
        has_left = any(x.list_id == home.id and x.state in ("missing", "held") for x in others)
        if home.project and has_left:
            self.draft.put(changed(todo, project=None))

    def _exists(self, uid: str) -> bool:
        return uid in self.coming or self.draft.stored(uid) is not None

    def _note_differences(self, uids: set[str]) -> None:
        """Whatever is not yet as the server has it is to be sent."""
        self.items |= ledger.by_uid(uids - self.items.keys())
        todos = local.todos(uids)
        differing = [uid for uid in uids if not self._agrees(todos.get(uid), self.items[uid])]
        differing += self.to_rewrite
        ledger.to_send({uid: self.edited.get(uid, 0) for uid in differing})

    def _agrees(self, todo: Todo | None, items: list[Item]) -> bool:
        if todo is None or len(items) != 1:
            return False
        item, home = items[0], ledger.home_of(todo.task.project, self.places)
        if item.state != "there" or item.list_id != home.id or item.copies.synced is None:
            return False
        return not Edit(local.as_synced(item.copies.synced, self.now), todo).fields
