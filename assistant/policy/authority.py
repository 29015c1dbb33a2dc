"""Whether the user's own message covers what a model did after reading other people's text."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from assistant.calls import Call, Pointers
from assistant.language.asked import Kind, Mention, clauses
from assistant.policy.picking import candidates
from assistant.storage import agenda, views
from assistant.tasks.names import same_word
from assistant.tasks.task import Change, Task
from assistant.tasks.words import folded, words_of

_MOST_WORDS = 12  # of one clause; a longer one is a story, not a name
_BY_STATUS = {"completed": Kind.COMPLETE, "deleted": Kind.DELETE, "pending": Kind.REOPEN}
_BY_FIELD = {
    "title": Kind.RENAME,
    "priority": Kind.PRIORITY,
    "estimate": Kind.ESTIMATE,
    **dict.fromkeys(("project", "tags"), Kind.LABEL),
    **dict.fromkeys(("parent_id", "blocked_by"), Kind.LINK),
    **dict.fromkeys(("reminders", "remind_at", "alerts", "snoozes", "nag"), Kind.REMIND),
}
_BOOKKEEPING = frozenset({"foreign", "uid", "series", "source", "missed", "streak"})


class Authority:
    """The kinds of change that a message asks for, to each of some tasks.

    Make it before the change: afterwards "everything overdue" would take in other tasks.
    """

    def __init__(self, call: Call, tasks: Sequence[Task], now: datetime) -> None:
        asked = list(clauses(call.origin.message, now))
        undoing = call.tool.startswith(("undo", "redo"))
        self._undoes = undoing and any(Kind.UNDO in clause.kinds for clause in asked)
        self._kinds: dict[int, set[Kind]] = defaultdict(set)
        self._spared: set[int] = set()
        pointers = call.origin.pointers
        chosen = {task_id for ids in call.chosen.values() for task_id in ids}
        named: set[int] = set()
        for clause in asked:
            if not clause.mention.pointer:  # in "move the rent and tag it", "it" keeps the rent
                named = set()
            named |= named_tasks(clause.mention, tasks, pointers, now)
            for task_id in named | chosen:
                self._kinds[task_id] |= clause.kinds
            self._spared |= named_tasks(clause.spared, tasks, pointers, now)

    def covers(self, change: Change) -> bool:
        if self._undoes:
            return True
        task_id = change.task.id
        return task_id not in self._spared and _kinds_of(change) <= self._kinds[task_id]


def _kinds_of(change: Change) -> set[Kind]:
    before, after = change.before, change.task
    assert before
    if before.status != after.status:
        return {_BY_STATUS[after.status]}
    kinds = set()
    for name in set(Task.__struct_fields__) - _BOOKKEEPING:
        if getattr(before, name) == getattr(after, name):
            continue
        if name == "description":
            if after.description.startswith(before.description):
                kinds.add(Kind.NOTE)
            else:
                kinds.add(Kind.REWRITE)
        else:
            kinds.add(_BY_FIELD.get(name, Kind.MOVE))  # all the other fields say when
    if Kind.MOVE in kinds and _chosen_reminders(before) == _chosen_reminders(after):
        kinds.discard(Kind.REMIND)  # a move takes its snooze away
    return kinds


def _chosen_reminders(task: Task) -> tuple[object, ...]:
    return task.reminders, set(task.remind_at) - set(task.snoozes), task.alerts, task.nag


def named_tasks(
    mention: Mention, tasks: Sequence[Task], pointers: Pointers, now: datetime
) -> set[int]:
    """The ids that a mention stands for: by number, as "it", by place, as a view or by title."""
    ids = set(mention.ids)
    if mention.pointer:
        ids |= set(pointers.it)
    listed = pointers.listed
    ids |= {listed[place] for place in mention.places if -len(listed) <= place < len(listed)}
    if mention.view:
        return ids | {*views.ids(mention.view, now), *agenda.later_days(mention.view, now)}
    if 0 < len(mention.words) <= _MOST_WORDS:
        ids |= {task.id for task in tasks if _fits_best(task, mention, now)}
    return ids


def _fits_best(task: Task, mention: Mention, now: datetime) -> bool:
    """Whether the words are about this task, and not just as much about another."""
    if mention.several and task.project and folded(task.project) in mention.words:
        return True
    shared = _shared(task, mention)
    if not shared:
        return False
    in_plural = any(word.endswith("s") and word not in words_of(task.title) for word in shared)
    may_mean_several = mention.several or in_plural
    for other in candidates(" ".join(shared), task.status, now):
        theirs = _shared(other, mention)
        if theirs > shared:
            return False
        is_tie = theirs == shared and other.id != task.id
        if is_tie and not may_mean_several:
            return False
    return True


def _shared(task: Task, mention: Mention) -> set[str]:
    title = words_of(task.title)
    return {word for word in mention.words if any(same_word(word, own) for own in title)}
