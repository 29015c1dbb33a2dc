"""One sync: fetch and merge what has changed there, then send what has changed here.

No transaction spans a request, and each step is stored whole. So it can be killed anywhere.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from enum import Enum, auto

from filelock import Timeout
from msgspec import Struct

import database
from assistant import clock
from assistant.errors import UserError
from assistant.storage import presence, state
from assistant.storage.connection import transaction
from assistant.sync import joining, ledger, lists, local, pull, standing, vanished
from assistant.sync.caldav.account import Account, ServerError
from assistant.sync.caldav.collection import Collection, Glance
from assistant.sync.ledger import Place
from assistant.sync.pull import Survey
from assistant.sync.upload import Upload
from assistant.tasks.task import Change, Task
from assistant.text import clip, one_line, plural, printable
from config import redact, settings

Progress = Callable[[str], None]

MOST_ROUNDS = 4  # while other machines keep getting in first
RETRY_REFUSED_AFTER = 3600  # seconds
LIST_ALL_AFTER = 24 * 3600  # since tokens have been known to miss changes

_NAMED = 3  # of the items that have a problem
_JOINED = "sync joined"
_RETRIED = "sync retried"
_NOT_SET_UP = 'Sync is not set up. "task-agent setup" does that, or set CALDAV_URL.'


class Manner(Enum):
    ASKED = auto()  # what has failed is tried again
    UNASKED = auto()
    HURRIED = auto()  # the program is about to exit


class Busy(UserError):
    def __init__(self) -> None:
        super().__init__("Another sync is under way, and will send your changes.")


class Outcome(Struct):
    received: list[Change] = []
    sent: int = 0
    conflicts: list[Task] = []
    faults: list[str] = []  # what kept the two sides from agreeing


@contextmanager
def alone(patience: float) -> Iterator[Account]:
    """The account, while no other process or thread syncs this list."""
    login = settings().caldav
    if login is None:
        raise UserError(_NOT_SET_UP)
    try:
        with presence.sync_lock().acquire(timeout=patience), closing(Account(login)) as account:
            yield account
    except Timeout:
        raise Busy from None


def sync(
    progress: Progress = lambda _: None, *, manner: Manner = Manner.UNASKED, patience: float = 0
) -> Outcome:
    """Raises UserError if the server can't be used."""
    try:
        with alone(patience) as account:
            standing.note_try(clock.now())
            outcome = _Sync(account, progress, manner).run()
    except ServerError as error:
        standing.note_failure(str(error), lasting=error.lasting)
        raise
    standing.note_end(outcome.faults, clock.now())
    return outcome


class _Sync:
    def __init__(self, account: Account, progress: Progress, manner: Manner) -> None:
        self.account, self.progress, self.manner = account, progress, manner
        self.now = clock.now()
        self.outcome = Outcome()
        self.last: Upload | None = None

    def run(self) -> Outcome:
        database.follow_zone(self.now)
        lists.main(self.account)
        self._give_another_try()
        start = local.position()
        for _ in range(MOST_ROUNDS):
            self.now, self.outcome.faults = clock.now(), []
            usable = self._pull()
            self.last = Upload(ledger.places(), usable, self.now)
            self.last.run(self.progress)
            self.outcome.sent += self.last.sent
            for place in self.last.places:
                if place.id in self.last.written:
                    pull.pass_own_writes(place, usable[place.id])
            if not self.last.stale:
                break
        else:
            assert self.last
            for uid in self.last.stale:
                ledger.refuse(uid, "it clashes with another item there")
        self.outcome.faults += about_items(self.account.host)
        self.outcome.conflicts = local.in_conflict_since(start)
        return self.outcome

    def _give_another_try(self) -> None:
        retried = state.get(_RETRIED, float) or 0
        is_due = abs(self.now.timestamp() - retried) > RETRY_REFUSED_AFTER
        if ledger.refusals() and (self.manner is Manner.ASKED or is_due):
            ledger.try_again()
            state.put(_RETRIED, self.now.timestamp())

    def _pull(self) -> dict[int | None, Collection]:
        """Gives the lists that can be written to."""
        main = ledger.places()[0]
        glance = Collection(self.account, main.url).glance()
        if glance:
            lists.follow(self.account, glance)
            self.now = clock.now()  # which may be in another zone after that
        places = ledger.places()
        surveys = [self._survey(places[0], glance)]
        for place in places[1:]:
            try:
                surveys.append(self._survey(place, Collection(self.account, place.url).glance()))
            except ServerError as error:
                self.outcome.faults.append(f'"{place.title}" can\'t be read. {error}')
        for changes in pull.fetch(surveys, places, self.now, self.progress):
            self.outcome.received += changes
        if len(surveys) == len(places):  # or what has vanished may only have moved
            if not any(each.unfetched for each in surveys):
                vanished.miss_restored(places[0])
            replaced = [each.place.id for each in surveys if each.is_replaced]
            self.outcome.received += vanished.settle(replaced, self.now)
        pull.remember(surveys, self.now)
        for each in surveys:
            self._join(each.place)
            if each.unfetched:
                count = plural(each.unfetched, "item")
                self.outcome.faults.append(f"{self.account.host} did not hand over {count}.")
        return {each.place.id: each.collection for each in surveys if self._is_usable(each)}

    def _survey(self, place: Place, glance: Glance | None) -> Survey:
        doubts, has_clash = set[str](), False
        if self.last:
            stale = (item for items in self.last.stale.values() for item in items)
            doubts = {item.name for item in stale if item.name and item.list_id == place.id}
            has_clash = place.id in self.last.clashes
        may_be_back = self.manner is Manner.ASKED and bool(ledger.vanished())
        age = abs(self.now.timestamp() - place.listed_at)
        is_due = age > LIST_ALL_AFTER and self.manner is not Manner.HURRIED
        whole = has_clash or may_be_back or is_due
        return pull.survey(place, Collection(self.account, place.url), glance, doubts, whole=whole)

    def _join(self, place: Place) -> None:
        joined = state.get(_JOINED, list[int | None]) or []
        if place.id not in joined:
            with transaction():
                self.outcome.received += joining.fold_twins(place, self.now)
                state.put(_JOINED, [*joined, place.id])

    def _is_usable(self, found: Survey) -> bool:
        """A list that has gone is made again, once the user has said what becomes of its tasks."""
        place = found.place
        if not found.is_absent:
            return True
        if any(item.list_id == place.id for item in ledger.vanished()):
            return False
        try:
            found.collection.create(place.title)
        except ServerError as error:
            self.outcome.faults.append(f'"{place.title}" is no longer on the server. {error}')
            return False
        if not place.project:
            lists.leave_note(self.account, lists.note_from_here())
        return True


def about_items(host: str) -> list[str]:
    """The tasks that the server refused, and the items that can't be read here."""
    refused, unreadable = ledger.refusals(), ledger.unreadable()
    tasks = {task.uid: task for task in local.tasks(each.uid for each in refused[:_NAMED])}
    lines = []
    for each in refused[:_NAMED]:
        what = "a deletion"
        if each.uid in tasks:
            what = f'"{clip(tasks[each.uid].title, 60)}"'
        lines.append(f"{host} refused {what} ({each.refusal}). It will be tried again.")
    if refused[_NAMED:]:
        lines.append(f"It refused {len(refused) - _NAMED:,} more.")
    for item in unreadable[:_NAMED]:
        name = clip(item.name or "", 60)
        lines.append(f"The item {name} can't be read: {item.problem} Mend or delete it in its app.")
    if unreadable[_NAMED:]:
        lines.append(f"{len(unreadable) - _NAMED:,} more can't be read.")
    return [one_line(printable(redact(line))) for line in lines]
