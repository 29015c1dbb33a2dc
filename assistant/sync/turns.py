"""Taking turns with the phone, for paired machines of which setup has named none.

The one whose turn it is sends and listens, and notes on the server what it has sent. Another drops
a message only once it reads there that it has arrived. So whatever fails, none is lost: at worst
it comes two minutes late, or twice.
"""

import platform
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from hashlib import blake2b

from msgspec import Struct
from msgspec.structs import replace

from assistant import clock
from assistant.deadlines import within
from assistant.errors import UserError
from assistant.storage import due, outbox, state
from assistant.storage.outbox import Letter
from assistant.storage.reading import with_ids
from assistant.storage.rows import encode
from assistant.sync import lists, phone
from assistant.sync.caldav.account import LOCKED_OUT, Account, ServerError
from assistant.sync.caldav.collection import Collection
from assistant.sync.lists import Turn
from assistant.tasks.reminders import Kind
from assistant.tasks.task import Task
from config import settings

# Seconds.
GRACE = 120  # that a message waits for the machine whose turn it is
LASTS = 7 * 60  # a turn that is not renewed
RENEW_AFTER = 3 * 60
LOOK_EVERY = 50
PATIENCE = 2  # with the server
SETTLING = 0.3  # of two machines that take the turn at once, the later has written by then

_MOST_NOTED = 100  # messages of each machine
_MOST_MACHINES = 5
_KEY = "phone turn"


class _Look(Struct, frozen=True):
    at: float = 0
    is_locked_out: bool = False
    is_ours: bool = False
    other_seen_at: float = 0  # when another machine last renewed its turn


def is_anothers(now: datetime) -> bool:
    """Whether it was another machine's turn at the last look, and may still be."""
    last = _last_look()
    if phone.is_here() or last.is_ours:
        return False
    return abs(now.timestamp() - last.other_seen_at) < LASTS


def other_seen_at() -> float:
    """When another machine is last known to have listened."""
    return _last_look().other_seen_at


def keep_up(now: datetime) -> None:
    """For a machine that is ready to listen: renew its turn, or take one that has run out."""
    if phone.is_here() or abs(now.timestamp() - _last_look().at) < LOOK_EVERY:
        return
    change = partial(_if_free, _own_turn(now))
    turn = _update(now, _as_it_is)
    if turn and change(turn) != turn:
        _update(now, change)


@contextmanager
def sending() -> Iterator[None]:
    """Around emptying the outbox. Replies alone take no look at the server."""
    is_to_be_noted = False
    if not phone.is_here() and _waiting(clock.now()):
        is_to_be_noted = _sort_out(clock.now())
    yield
    if is_to_be_noted:  # if this fails or is never reached, `keep_up` does it
        _update(clock.now(), partial(_with_sent, _own_turn(clock.now())))


def _sort_out(now: datetime) -> bool:
    """Drop what another machine has sent, and hold back what it is about to.

    Tells whether there is something left to send, of which the server can then be told.
    """
    turn = _update(now, _as_it_is)
    if turn is None:
        return False
    waiting = _waiting(now)
    others = {machine: names for machine, names in turn.sent.items() if machine != _machine()}
    arrived = set(" ".join(others.values()).split())
    outbox.leave_to_another([letter for letter, names in waiting if names & arrived])
    unsent = [letter for letter, names in waiting if not names & arrived]
    if not unsent:
        return False
    own = _own_turn(now)
    if abs(own.seen_at - turn.seen_at) >= LASTS:
        _update(now, partial(_if_free, own))
    if is_anothers(now):
        outbox.hold_back(unsent, GRACE)
        if not _waiting(now):
            return False
        _update(now, partial(_taken, own))  # the other has had its time
    return True


def _as_it_is(turn: Turn) -> Turn:
    return turn


def _if_free(own: Turn, turn: Turn) -> Turn:
    age = abs(own.seen_at - turn.seen_at)
    if age >= LASTS or (turn.holder == own.holder and age > RENEW_AFTER):
        return _taken(own, turn)
    return _with_sent(own, turn)


def _taken(own: Turn, turn: Turn) -> Turn:
    return replace(_with_sent(own, turn), holder=own.holder, seen_at=own.seen_at)


def _with_sent(own: Turn, turn: Turn) -> Turn:
    if own.sent.items() <= turn.sent.items():
        return turn
    others = [entry for entry in turn.sent.items() if entry[0] != own.holder]
    return replace(turn, sent=dict(others[1 - _MOST_MACHINES :]) | own.sent)


def _update(now: datetime, change: Callable[[Turn], Turn]) -> Turn | None:
    """Change the turn on the server, and give it as it then is. None if the server can't say."""
    login, look, turn = settings().caldav, _last_look(), None
    assert login
    if look.is_locked_out and abs(now.timestamp() - look.at) < LOCKED_OUT:
        return None
    look = replace(look, at=now.timestamp(), is_locked_out=False)
    try:
        with closing(Account(login)) as account:
            if places := lists.known(account):
                main = Collection(account, places[0].url)
                turn = within(PATIENCE, account.host, partial(_exchange, main, change))
    except UserError as error:  # sync tells of it
        if isinstance(error, ServerError) and error.lasting:
            look = replace(look, is_locked_out=True)
    if turn and turn.holder == _machine():
        look = replace(look, is_ours=True)
    elif turn:
        look = replace(look, is_ours=False, other_seen_at=turn.seen_at)
    state.jot(_KEY, look)
    return turn


def _exchange(main: Collection, change: Callable[[Turn], Turn]) -> Turn | None:
    note = lists.note_in(main.glance())
    if note is None:
        return None
    before = note.turns.get(_bot_and_chat(), Turn())
    after = note.turns[_bot_and_chat()] = change(before)
    if after == before:
        return before
    main.leave_note(encode(note))
    if abs(after.seen_at - before.seen_at) < LASTS:
        return after
    time.sleep(SETTLING)  # it was free, so others may be taking it too
    return _exchange(main, _as_it_is)


def _own_turn(now: datetime) -> Turn:
    """The turn as it would be with this machine alone."""
    letters = outbox.delivered(now, _MOST_NOTED)
    ids = {number for letter in letters for number in (letter.task_id, *letter.names)}
    tasks = {task.id: task for task in with_ids(ids)}
    names = []
    for letter in letters:
        at = datetime.fromtimestamp(letter.at, now.tzinfo)
        if letter.task_id in tasks:
            names.append(_of_reminder(tasks[letter.task_id], letter))
        elif letter.kind == "briefing":
            names += _of_briefing(at)
            names += [_of_day(tasks[number], at) for number in letter.names if number in tasks]
    return Turn(_machine(), int(now.timestamp()), {_machine(): " ".join(names[:_MOST_NOTED])})


def _waiting(now: datetime) -> Sequence[tuple[Letter, set[str]]]:
    """What every machine would send, each with the names of the messages that would do for it."""
    waiting = []
    for letter in outbox.briefings_ready():
        if names := set(_of_briefing(datetime.fromtimestamp(letter.at, now.tzinfo))):
            waiting.append((letter, names))
    for each in due.still_wanted(outbox.reminders_ready(), now):
        names = {_of_reminder(each.task, each.letter)}
        if each.kind is Kind.ON_THE_DAY:
            names.add(_of_day(each.task, datetime.fromtimestamp(each.letter.at, now.tzinfo)))
        waiting.append((each.letter, names))
    return waiting


def _of_reminder(task: Task, letter: Letter) -> str:
    """By the instant: one from a machine that is in another zone came at the wrong time."""
    return _name(task.series or task.uid, letter.at)


def _of_day(task: Task, day: datetime) -> str:
    return _name(task.series or task.uid, day.date())


def _of_briefing(at: datetime) -> list[str]:
    """One that was asked for before its hour is not the day's."""
    hour = settings().briefing_time
    if hour is None or at.time() < hour:
        return []
    return [_name("briefing", at.date())]


def _name(*parts: object) -> str:
    return blake2b(ascii([*map(str, parts)]).encode(), digest_size=5).hexdigest()


def _last_look() -> _Look:
    return state.get(_KEY, _Look) or _Look()


def _bot_and_chat() -> str:
    """A machine with a bot of its own has to listen to that one itself."""
    bot, _, _ = settings().telegram_token.partition(":")
    return _name(bot, settings().telegram_chat)


def _machine() -> str:
    """Stored nowhere, since settings and whole folders get copied from one machine to another."""
    database = settings().database
    return _name(platform.node(), database, database.parent.stat().st_ino)
