"""Repeats that were ticked off elsewhere. Every app does that in its own way.

- Tasks.org moves the task on to its next date, and keeps no record.
- Thunderbird and Nextcloud add the finished occurrence to the item. `vtodo.split` takes it out.
- todoman completes the task, and adds a new one that lacks what only we know.
- Apple does the same, or else moves the task on and adds a completed copy.
- An app that knows no repeats completes the task with its rule still on it.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from assistant import clock
from assistant.formats.vtodo import Todo
from assistant.storage import journal, reading
from assistant.storage.series import Completion, with_rule_back
from assistant.sync import local, marks, merge
from assistant.sync.arrivals import Arrival
from assistant.sync.draft import Draft, changed
from assistant.sync.merge import Edit, Merged
from assistant.tasks import occurrences, series
from assistant.tasks.identity import next_uid
from assistant.tasks.rrule import read_rule
from assistant.tasks.rule import Rule
from assistant.tasks.task import Change, Task

_TOGETHER = timedelta(days=2)  # between a finished task's arrival and that of the one after it
_MOST_PASSED = 400  # occurrences that are looked at, between two syncs
_OPEN_IN_SERIES = "status = 'pending' AND series = ?"
_OPEN_UNDER = "parent_id = ? AND +status = 'pending'"
_OF_ONE_OCCURRENCE = (merge.STATUS, merge.DUE, *((name,) for name in merge.BOOKKEEPING))


class MovedOn(Struct, frozen=True):
    before: Todo
    at: datetime
    ticks: int  # as far as the item alone can tell; none if it was merely put off


class Repeats:
    """Notices what a download does to repeats, and then puts their series in order."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.now = draft, draft.now
        self._moved_on: list[MovedOn] = []
        self._ticked_off: list[str] = []
        self._unticked: list[Task] = []  # as each was while it was completed
        self._onward: list[Edit] = []
        self._titles: set[str] = set()  # under which another app may have begun a new task
        self._done: dict[tuple[str, object], list[str]] = {}  # new finished tasks, by title and day

    def notice_new(self, todo: Todo, arrival: Arrival) -> None:
        task = todo.task
        if task.status == "completed":
            self._done.setdefault((task.title, task.due_date), []).append(task.uid)
            # Another app's old tasks are no reason to start anything.
            if task.repeat and arrival.item and marks.read(arrival.item, self.now).writes:
                self._ticked_off.append(task.uid)
        elif task.series == task.uid and arrival.place.listed_at:
            self._titles.add(task.title)

    def notice(self, mine: Todo, merged: Merged, arrival: Arrival, *, by_another_app: bool) -> None:
        before, after = mine.task, merged.todo.task
        if merged.onward:
            self._onward.append(merged.onward)
        if before.series and before.status != "completed" and after.status == "completed":
            self._ticked_off.append(after.uid)
            self._titles.add(after.title)
        if not (by_another_app and before.series and after.status == "pending"):
            return
        if before.status == "completed" and not after.repeat:
            self._unticked.append(before)
        elif before.repeat and after.repeat and _start(after) > _start(before):
            self._moved_on.append(self._moving_on(mine, after, arrival))

    def _moving_on(self, mine: Todo, after: Task, arrival: Arrival) -> MovedOn:
        assert arrival.item
        before, modified = mine.task, marks.read(arrival.item, self.now).modified
        at = self.now
        if 0 < modified < at.timestamp():
            at = datetime.fromtimestamp(modified, at.tzinfo)
        is_tasks_org = "tasks.org" in arrival.item.text("PRODID")
        ticks = _fewer_left(before, after)
        if not ticks and is_tasks_org and _is_next(before, after, at):
            ticks = 1
        return MovedOn(mine, at, ticks)

    def follow_up(self) -> list[Change]:
        """Call it once the draft is written. Each step reads what the one before has stored."""
        changes = []
        for moved in self._moved_on:
            self._record(moved)
        for task in self._unticked:
            self._take_back(task)
        for title in sorted(self._titles):
            self._join_series(title)
        changes += self.draft.write()
        for uid in self._ticked_off:
            self._bring_up_next(uid)
            changes += self.draft.write()
        for edit in self._onward:
            self._carry(edit)
        return changes + self.draft.write()

    def _record(self, moved: MovedOn) -> None:
        """Give a series that has been moved on its finished occurrences, streak and deadline."""
        before, todo = moved.before.task, self.draft.get(moved.before.task.uid)
        assert todo
        finished: set[str] = set()
        for number, passed in enumerate(_passed(before, todo.task, self.now)):
            records = self._done.get((todo.task.title, passed.due_date), ())
            if done := self.draft.get(next((x for x in records if x not in finished), "")):
                self.draft.put(changed(done, series=before.series, repeat=None))
                finished.add(done.task.uid)
            elif number < moved.ticks:
                finished.add(self._add_finished(passed, moved, is_last=number + 1 == moved.ticks))
        if not finished:
            return
        todo = changed(todo, streak=before.streak + len(finished), missed=0)
        if before.deadline and before.due_date and todo.task.due_date:
            todo = changed(todo, deadline=before.deadline + (todo.task.due_date - before.due_date))
        self.draft.put(todo)

    def _add_finished(self, occurrence: Task, moved: MovedOn, *, is_last: bool) -> str:
        """The item tells only when the last tick was. Any before it count as on time."""
        uid = f"{occurrence.uid}/{occurrence.due_date}T{occurrence.due_time or ''}"
        at, own = clock.utc(moved.at), occurrences.own(occurrence, self.now)
        if own and not is_last:
            at = min(at, own.start)
        if not self.draft.get(uid):
            task = replace(occurrence, uid=uid, status="completed", completed_at=at, repeat=None)
            self.draft.put(replace(moved.before, task=task))
        return uid

    def _take_back(self, finished: Task) -> None:
        """An occurrence that is unticked takes its series back, as it does here."""
        todo = self.draft.get(finished.uid)
        assert todo
        task = with_rule_back(replace(todo.task, series=finished.series), self.now)
        if not task.repeat:
            return
        self.withdraw_next(finished)
        self.draft.put(replace(todo, task=task))

    def withdraw_next(self, finished: Task) -> None:
        """Put the occurrence that followed a finished one in the trash, with its subtasks."""
        for following in self.draft.where(_OPEN_IN_SERIES, finished.series):
            self.draft.trash(changed(following, repeat=None))
            for step in self.draft.where(_OPEN_UNDER, self._number(following)):
                if not step.task.series:
                    self.draft.trash(step)

    def _join_series(self, title: str) -> None:
        """Find the tasks that another app began in place of one that it completed."""
        alike = "series NOT NULL AND title = ? AND +status = ? ORDER BY completed_at DESC LIMIT 20"
        for heir in self.draft.where(alike, title, "pending"):
            if heir.task.series != heir.task.uid or not self._has_just_come(heir):
                continue
            for finished in self.draft.where(alike, title, "completed"):
                forerunner = self._while_open(finished)
                if forerunner and _follows(heir.task, forerunner.task, self.now):
                    self._inherit(heir, forerunner, finished)
                    break

    def _has_just_come(self, todo: Todo) -> bool:
        entries = journal.history(self._number(todo), 2)
        return (
            len(entries) == 1
            and entries[0][0].channel == "sync"
            and self._is_recent(entries[0][0].at)
        )

    def _while_open(self, finished: Todo) -> Todo | None:
        """A repeat as it was before it was ticked off, if that was lately."""
        for entry, change in reversed(journal.history(self._number(finished), 10)):
            before = change.before
            if before and before.repeat and before.status == "pending":
                if self._is_recent(entry.at):
                    return local.travelling([before])[0]
                return None
        return None

    def _inherit(self, heir: Todo, forerunner: Todo, finished: Todo) -> None:
        task = forerunner.task
        at = (finished.task.completed_at or self.now).astimezone(self.now.tzinfo)
        following = series.after_doing(task, occurrences.own(task, at), at) or task
        expected = replace(forerunner, task=following)
        heir = merge.filled(heir, expected)
        heir = changed(heir, series=task.series, repeat_after_done=task.repeat_after_done)
        for ours in self.draft.where(_OPEN_IN_SERIES, task.series):
            # It was ticked off here too, and what follows it has perhaps been edited.
            heir = Edit(expected, ours).without(*_OF_ONE_OCCURRENCE).applied(heir)
        self.draft.put(heir)
        self.draft.put(changed(finished, repeat=None))
        for step in self.draft.where(_OPEN_UNDER, self._number(finished)):
            self.draft.put(replace(step, parent=heir.task.uid))

    def _bring_up_next(self, uid: str) -> None:
        """For an app that left the rule on the finished task, do what completing it here does."""
        task = reading.with_uid(uid)
        if not (task and task.repeat and task.status == "completed"):
            return
        following = reading.with_uid(next_uid(uid))
        parent = next(reading.with_ids([task.parent_id or 0]), None)
        if following and following.status != "deleted":
            return
        if parent and parent.status == "completed":  # a subtask's series ends with it
            return
        if self.draft.where(_OPEN_IN_SERIES, task.series):
            return
        at = min(task.completed_at or self.now, self.now).astimezone(self.now.tzinfo)
        tasks = Completion([replace(task, status="pending", completed_at=None)], {}, at).tasks
        if any(each.status == "pending" and each.series == task.series for each in tasks):
            for todo in local.travelling(tasks):
                self.draft.put(todo)

    def _carry(self, edit: Edit) -> None:
        """What was meant for a series goes to the task that has it now."""
        was, edited = edit.before.task, edit.after.task
        records = self._done.get((edited.title, was.due_date))
        if records and _start(edited) > _start(was):  # the other app ticked it off too
            self.draft.fold({records[0]: was.uid})
        for todo in self.draft.where(_OPEN_IN_SERIES, was.series):
            onward = edit.without(*_OF_ONE_OCCURRENCE)
            kept = Edit(edit.before, todo, at=edit.at + 1).without(merge.DUE)
            whole = merge.taking([merge.DUE], todo, merge.merge(kept, onward).todo)
            if merge.DUE in edit.fields and _start(edited) > _start(todo.task):
                whole = merge.taking([merge.DUE, merge.REPEAT], edit.after, whole)
            self.draft.put(whole)

    def _number(self, todo: Todo) -> int:
        stored = self.draft.stored(todo.task.uid)
        return stored.id if stored else 0

    def _is_recent(self, at: int) -> bool:
        return self.now.timestamp() - at < _TOGETHER.total_seconds()


def _start(task: Task) -> tuple[str, str]:
    return str(task.due_date or ""), task.due_time or ""


def _rule(task: Task) -> Rule:
    assert task.repeat
    return read_rule(task.repeat)


def _passed(before: Task, after: Task, now: datetime) -> Iterator[Task]:
    """A series on each occurrence that it has been moved past."""
    yield before
    own = occurrences.own(before, now)
    if own is None:
        return
    for occurrence in islice(series.after(before, own.start.astimezone(now.tzinfo)), _MOST_PASSED):
        task = occurrences.standing_on(before, occurrence, now)
        if _start(task) >= _start(after):
            return
        yield task


def _fewer_left(before: Task, after: Task) -> int:
    left, had = _rule(after).count, _rule(before).count
    if left and had:
        return max(had - left, 0)
    return 0


def _is_next(before: Task, after: Task, at: datetime) -> bool:
    """Whether a task stands where it would if it had been ticked off at that moment."""
    for occurrence in (occurrences.own(before, at), series.meant(before, at)):
        following = series.after_doing(before, occurrence, at)
        if following and _start(following) == _start(after):
            return True
    return False


def _follows(heir: Task, forerunner: Task, now: datetime) -> bool:
    """Whether a task is a later occurrence of another's rule."""
    if not (heir.repeat and heir.due_date) or heir.project not in (None, forerunner.project):
        return False
    ours, theirs = _rule(forerunner), _rule(heir)
    if (ours.frequency, ours.interval) != (theirs.frequency, theirs.interval):
        return False
    as_seen = replace(forerunner, slot_date=None, slot_time=None, repeat_after_done=False)
    that_day = occurrences.on_days(as_seen, heir.due_date, heir.due_date, now)
    return _start(heir) > _start(forerunner) and any(x.time == heir.due_time for x in that_day)
