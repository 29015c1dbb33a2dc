"""Whether the user's own message covers what a model did after reading other people's text."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime

import database
from assistant.calls import Call
from assistant.language import verbs
from assistant.language.asked import days
from assistant.language.asked.clauses import Clause, clauses_of
from assistant.language.asked.kinds import Kind
from assistant.language.asked.mentions import name_words
from assistant.language.asked.parts import parts_of
from assistant.language.asked.proposals import agreed_to, answered
from assistant.policy.naming import Namer, has_word
from assistant.tasks import series
from assistant.tasks.task import Change, Task

_BY_TOOL = {"skip_task": Kind.SKIP, "pause_task": Kind.PAUSE, "resume_task": Kind.PAUSE}
_BY_STATUS = {"completed": Kind.COMPLETE, "deleted": Kind.DELETE, "pending": Kind.REOPEN}
_PRIORITIES = ("low", "medium", "high")


class Authority:
    """The changes that a message asks for, to each of some tasks.

    Make it before the change: afterwards "everything overdue" would take in other tasks.
    """

    def __init__(self, call: Call, tasks: Sequence[Task], now: datetime) -> None:
        self._call, self._now = call, now
        origin = call.origin
        own = clauses_of(parts_of(origin.message), now)
        proposed = agreed_to(origin.message, origin.last_reply, now)
        if not proposed and not any(clause.kinds for clause in own):
            own = answered(origin.message, origin.last_reply, origin.last_message, now) + own
        self._said = f"{origin.message}\n{origin.last_message}\n{origin.last_reply}"
        self._undoes = any(Kind.UNDO in clause.kinds for clause in own)
        self._grants: list[tuple[Clause, set[int]]] = []
        for clauses in (own, proposed):
            namer = Namer(tasks, origin, now)
            self._grants += [(clause, self._named(clause, namer)) for clause in clauses]
        self._spare([*own, *proposed], proposed, Namer(tasks, origin, now))

    def covers(self, change: Change) -> bool:
        if self._call.tool.startswith(("undo", "redo")):
            return self._undoes
        before, after = change.before, change.task
        assert before
        if before.due_date != after.due_date:  # a series moves from the occurrence that is shown
            before = series.shown(before, self._now)
        clauses = [clause for clause, ids in self._grants if clause.kinds and after.id in ids]
        kinds = _BY_TOOL.get(self._call.tool) or _kinds_of(before, after)
        return bool(clauses) and all(
            any(kind in c.kinds and self._is_as_said(kind, c, before, after) for c in clauses)
            for kind in kinds
        )

    def _named(self, clause: Clause, namer: Namer) -> set[int]:
        ids = namer.named(clause.mentions, clause.kinds)
        if clause.among:
            ids = ids & namer.named(clause.among)
        # What the user picked when asked "which task?"
        return ids.union(*self._call.chosen.values())

    def _spare(self, clauses: list[Clause], proposed: list[Clause], namer: Namer) -> None:
        """Take the exceptions out of each group. One that fits no task leaves it in doubt."""
        exceptions = [namer.touched_on(m) for c in clauses if c.spares for m in c.mentions]
        for clause, ids in self._grants:
            if len(ids) > 1 or clause in proposed or any(m.several for m in clause.mentions):
                ids.difference_update(*exceptions)
                if not all(exceptions):
                    ids.clear()

    def _is_as_said(self, kind: Kind, clause: Clause, before: Task, after: Task) -> bool:
        """Whether the new value is one that the words allow."""
        match kind:
            case Kind.COMPLETE if clause.deed:
                return _is_done_by(clause.deed, before.title)
            case Kind.REPEAT if after.due_date and after.due_date != before.due_date:
                old, new = before.due_date, after.due_date
                return self._allows("", old, new) or self._allows(self._said, old, new)
            case Kind.LINK:
                linked = {after.parent_id, *after.blocked_by} - {
                    before.parent_id,
                    *before.blocked_by,
                }
                return all(map(self._is_spoken_of, database.get(filter(None, linked)).values()))
            case Kind.MOVE:
                return self._is_moved_as_said(clause.when, before, after)
            case Kind.HIDE if after.hidden_until:
                return self._allows(clause.when, before.hidden_until, after.hidden_until)
            case Kind.RENAME:
                return self._was_said(after.title, before.title)
            case Kind.NOTE | Kind.REWRITE:
                return self._was_said(
                    after.description.removeprefix(before.description), before.title
                )
            case Kind.LABEL:
                return self._was_said(" ".join(_labels(after) - _labels(before)))
        return True

    def _is_moved_as_said(self, words: str, before: Task, after: Task) -> bool:
        is_retimed = after.due_time != before.due_time
        if after.due_time and is_retimed and not days.allows_time(words, after.due_time, self._now):
            return False
        pairs = [(before.due_date, after.due_date), (before.deadline, after.deadline)]
        return all(self._allows(words, old, new) for old, new in pairs if new and new != old)

    def _allows(self, words: str, old: date | None, new: date) -> bool:
        return days.allows_day(words, old, new, self._now)

    def _is_spoken_of(self, task: Task) -> bool:
        said = name_words(self._said)
        is_pointed_at = str(task.id) in said or task.id in self._call.origin.pointers.it
        return is_pointed_at or any(has_word(said, word) for word in name_words(task.title))

    def _was_said(self, text: str, known: str = "") -> bool:
        """Whether the user has said or seen these words. A model may put in the odd one."""
        said = name_words(f"{self._said} {known}")
        words = name_words(text)
        new = [word for word in words if not has_word(said, word)]
        return 3 * len(new) <= len(words) and all(word.isalpha() for word in new)


def _is_done_by(deed: str, title: str) -> bool:
    if verbs.base(deed) in ("change", "swap") and not verbs.verb_of(title):
        return False  # "I changed the appointment"
    return verbs.finishes(deed, title)


def _kinds_of(before: Task, after: Task) -> Kind:
    if before.status != after.status:
        return _BY_STATUS[after.status]
    kinds = Kind.NOTHING
    for kind in (*_of_dates(before, after), *_of_details(before, after)):
        kinds |= kind
    if Kind.MOVE in kinds and _reminders(before) == _reminders(after):
        kinds &= ~Kind.REMIND  # a move to today may bring a snooze with it
    return kinds


def _of_dates(before: Task, after: Task) -> Iterator[Kind]:
    if (before.repeat, before.repeat_after_done) != (after.repeat, after.repeat_after_done):
        yield Kind.REPEAT
        if after.repeat:  # a new rule brings its own first day
            return
    for name in ("due_date", "due_time", "deadline"):
        old, new = getattr(before, name), getattr(after, name)
        if old != new and new:
            yield Kind.MOVE
        elif old != new:
            yield Kind.UNDATE
    if (before.skipped_days, before.skipped_times) != (after.skipped_days, after.skipped_times):
        yield Kind.MOVE  # a later occurrence was set apart
    if before.hidden_until != after.hidden_until:
        yield Kind.HIDE


def _of_details(before: Task, after: Task) -> Iterator[Kind]:
    if before.title != after.title:
        yield Kind.RENAME
    if not after.description.startswith(before.description):
        yield Kind.REWRITE
    elif after.description != before.description:
        yield Kind.NOTE
    if _PRIORITIES.index(after.priority) > _PRIORITIES.index(before.priority):
        yield Kind.RAISE
    elif after.priority != before.priority:
        yield Kind.LOWER
    if before.estimate != after.estimate:
        yield Kind.ESTIMATE
    if (before.parent_id, before.blocked_by) != (after.parent_id, after.blocked_by):
        yield Kind.LINK
    has_parents_project = after.parent_id != before.parent_id and not before.project
    if set(after.tags) - set(before.tags) or (
        _labels(after) - _labels(before) and not has_parents_project
    ):
        yield Kind.LABEL
    if set(before.tags) - set(after.tags) or (before.project and not after.project):
        yield Kind.UNLABEL
    if _reminders(before) != _reminders(after) or set(after.snoozes) - set(before.snoozes):
        yield Kind.REMIND
        if not any(_reminders(after)):
            yield Kind.MUTE


def _labels(task: Task) -> set[str]:
    return {task.project or "", *task.tags} - {""}


def _reminders(task: Task) -> tuple[object, ...]:
    """Those that the user chose. A move takes a snooze away."""
    return task.reminders, set(task.remind_at) - set(task.snoozes), task.alerts, task.nag
