"""Which tasks the user's words stand for, as far as that is beyond doubt."""

import re
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta

import database
from assistant.calls import Origin
from assistant.language import verbs
from assistant.language.asked.kinds import GRAVE, Kind
from assistant.language.asked.mentions import Mention, name_words
from assistant.language.references import ids_in
from assistant.policy.picking import candidates
from assistant.storage import agenda, views
from assistant.tasks.names import is_misspelt, same_word
from assistant.tasks.task import MAX_ID, Task
from assistant.tasks.view import View

_MOST_WORDS = 30  # more are a story, and not about one task
_WEEK = timedelta(7)


class Namer:
    """Reads the mentions of one message in order, so that "it" can be what was just spoken of."""

    def __init__(self, tasks: Sequence[Task], origin: Origin, now: datetime) -> None:
        """`tasks` are those in question. The others matter only as rivals for a name."""
        self._tasks, self._origin, self._now = tasks, origin, now
        self._topic: set[int] | None = None

    def named(self, mentions: Iterable[Mention], kinds: Kind = Kind.NOTHING) -> set[int]:
        """The graver the `kinds` of change, the better a name has to fit."""
        ids = {task_id for mention in mentions for task_id in self._one(mention, kinds)}
        if ids:
            self._topic = ids
        return ids

    def touched_on(self, mention: Mention) -> set[int]:
        """Every task that the words could be about."""
        sharing = {task.id for task in self._rivals(mention) if _shared(mention.words, task)}
        return sharing | self.named([mention])

    def _one(self, mention: Mention, kinds: Kind) -> set[int]:
        if mention.ids:
            return self._numbered(mention)
        if mention.places:
            listed = self._origin.pointers.listed
            return {listed[at] for at in mention.places if -len(listed) <= at < len(listed)}
        if len(mention.words) > _MOST_WORDS:
            return set()
        if mention.several:
            return self._group(mention)
        if best := self._best(mention, kinds):
            return best
        if mention.it or mention.them:
            meant = self._spoken_of()
            if mention.them or len(meant) == 1:
                return meant
        return set()

    def _numbered(self, mention: Mention) -> set[int]:
        """In "#3 Book flights" the words have to bear the number out."""
        if mention.in_passing or not mention.words:
            return set(mention.ids)
        tasks = database.get(task_id for task_id in mention.ids if task_id < MAX_ID)
        return {task.id for task in tasks.values() if _shared(mention.words, task)}

    def _spoken_of(self) -> set[int]:
        if self._topic is not None:
            return self._topic
        # A model may show one task and speak of another, and then "it" is in doubt.
        reply = self._origin.last_reply
        shown, told = set(self._origin.pointers.it), set(ids_in(reply))
        if not shown and not told:
            return self._best(Mention(words=name_words(reply), in_passing=True), Kind.NOTHING)
        if shown and told:
            return shown & told
        return shown | told

    def _group(self, mention: Mention) -> set[int]:
        if not (mention.words or mention.view or mention.periods):
            return set()
        tasks = [t for t in self._tasks if _shared(mention.words, t, labels=True) == mention.words]
        ids = {task.id for task in tasks}
        if mention.periods:
            ids &= self._shown_by(*(View(period=(p.first, p.last)) for p in mention.periods))
        if mention.view:
            ids &= self._shown_by(mention.view)
        return ids

    def _shown_by(self, *some_views: View) -> set[int]:
        ids: set[int] = set()
        for view in some_views:
            ids.update(views.ids(view, self._now), agenda.later_days(view, self._now))
        return ids

    def _best(self, mention: Mention, kinds: Kind) -> set[int]:
        """The task that has all of the words that any task has. A plural may be several."""
        rivals = self._rivals(mention)
        shares = {task.id: _shared(mention.words, task) for task in rivals}
        known = frozenset().union(*shares.values())
        best = [t for t in rivals if shares[t.id] and _shared(known, t, labels=True) == known]
        if not best and mention.in_passing:
            best = [task for task in rivals if _is_said_in_full(task, mention)]
        if kinds & GRAVE:
            best = [task for task in best if _accounts_for(task, mention, kinds)]
            best = [task for task in best if self._has_its_days(task, mention, kinds)]
        if len(best) > 1 and not _is_plural(known, best):
            best = _tie_broken(best, mention, known)
        return {task.id for task in best}

    def _has_its_days(self, task: Task, mention: Mention, kinds: Kind) -> bool:
        """ "Last year's party" is not this one. The day of a deed is another matter."""
        today = self._now.date()
        for period in mention.periods:
            is_lately = today - _WEEK <= period.first and period.last <= today + _WEEK
            if period.words in task.title.lower() or (is_lately and kinds == Kind.COMPLETE):
                continue
            if task.id not in self._shown_by(View(period=(period.first, period.last))):
                return False
        return True

    def _rivals(self, mention: Mention) -> list[Task]:
        found = {task.id: task for task in self._tasks}
        for status in {task.status for task in self._tasks}:
            for word in sorted(mention.words)[:_MOST_WORDS]:
                found |= {task.id: task for task in candidates(word, status, self._now)}
        return list(found.values())


def has_word(words: Collection[str], wanted: str) -> bool:
    wanted_verb = re.sub("(al|ment)$", "", wanted)  # "the renewal" is "Renew passport"
    if wanted_verb in words and verbs.is_known(wanted_verb):
        return True
    return any(same_word(wanted, word) or is_misspelt(wanted, word) for word in words)


def _shared(words: frozenset[str], task: Task, *, labels: bool = False) -> frozenset[str]:
    own = name_words(task.title)
    if labels:
        own |= name_words(" ".join([task.project or "", *task.tags]))
    return frozenset(word for word in words if has_word(own, word))


def _accounts_for(task: Task, mention: Mention, kinds: Kind) -> bool:
    """ "The rent by cheque" is "Pay rent", but "flights to Paris" are not "Flights to Rome"."""
    shared = _shared(mention.words, task, labels=True)
    if shared == mention.words:
        return True
    if Kind.DELETE in kinds:  # "drop mum at the station"
        return False
    return bool(mention.head) and mention.head <= shared and _is_said_in_full(task, mention)


def _is_said_in_full(task: Task, mention: Mention) -> bool:
    own = name_words(task.title)
    own = (own - {verbs.verb_of(task.title)}) or own
    return bool(own) and all(has_word(mention.words, word) for word in own)


def _tie_broken(tasks: list[Task], mention: Mention, known: frozenset[str]) -> list[Task]:
    for closer in (
        [task for task in tasks if _is_on_those_days(task, mention)],
        [task for task in tasks if _is_said_in_full(task, mention)],
        [task for task in tasks if known <= name_words(task.title)],  # "books", and not "Book"
    ):
        if len(closer) == 1:
            return closer
    return []


def _is_on_those_days(task: Task, mention: Mention) -> bool:
    return any(period.has(task.day) for period in mention.periods)


def _is_plural(words: frozenset[str], tasks: list[Task]) -> bool:
    titles = frozenset().union(*(name_words(task.title) for task in tasks))
    return any(word.endswith("s") for word in words - titles)
