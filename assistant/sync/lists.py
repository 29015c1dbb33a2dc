"""Which lists are synced, and what a user's machines agree on besides their tasks.

That is kept in a note on the main list: the projects that have a list of their own, which
machine talks to Telegram, and the user's time zone.
"""

from contextlib import suppress
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct

from assistant import clock
from assistant.errors import UserError
from assistant.storage import clocks, state, unsent
from assistant.storage.connection import transaction
from assistant.storage.rows import encode
from assistant.sync import ledger, phone
from assistant.sync.caldav import discovery
from assistant.sync.caldav.account import Account, ServerError
from assistant.sync.caldav.collection import Collection, Glance
from assistant.sync.caldav.discovery import TaskList
from assistant.sync.ledger import Place
from assistant.tasks.task import MAX_LABEL
from assistant.text import clip, one_line, printable
from config import redact

MOST_TIES = 50

_ACCOUNT = "sync account"
_ZONE = "sync zone told"


class Tie(Struct, frozen=True):
    project: str
    title: str
    url: str


class Turn(Struct, frozen=True):
    """Which machine has a phone for now, where setup has named none. See `turns`."""

    holder: str = ""
    seen_at: int = 0
    sent: dict[str, str] = {}  # by machine: the names of its latest messages


class Note(Struct):
    ties: list[Tie] = []
    phones: dict[str, str] = {}  # machines, by the chat that each talks to
    turns: dict[str, Turn] = {}  # by bot and chat
    zone: str = ""  # for a machine that has none of its own


def known(account: Account) -> list[Place]:
    """The lists that are synced. There are none while the address or the user is new."""
    if state.get(_ACCOUNT, str) != _name(account):
        return []
    return ledger.places()


def main(account: Account) -> Place:
    """The main list. When the account has changed, the old lists are left as they are."""
    places = known(account)
    if places:
        return places[0]
    return choose(account, discovery.main_list(account))


def choose(account: Account, chosen: TaskList) -> Place:
    with transaction():
        places = ledger.places()
        if not places or places[0].url != chosen.url:
            for place in places:
                ledger.leave(place)
            ledger.keep_place(Place(url=chosen.url, title=chosen.title))
        state.put(_ACCOUNT, _name(account))
    if not chosen.has_note:  # so that the next machine knows which list it is
        leave_note(account, note_from_here())
    return ledger.places()[0]


def follow(account: Account, glance: Glance) -> None:
    """Do as the note says. A server that keeps none leaves each machine to itself."""
    note = note_in(glance)
    if note is None:
        return
    if phone.is_here() and phone.chat() not in note.phones:  # the list has been made again
        note.phones[phone.chat()] = phone.own_name()
        Collection(account, ledger.places()[0].url).leave_note(encode(note))
    phone.follow(note.phones)
    if clock.has_own_zone():
        _tell_zone(account, note)
    else:
        _adopt_zone(note.zone)
    _tie_all([tie for tie in note.ties if account.owns(tie.url)][:MOST_TIES])


def tie(account: Account, project: str, title: str | None) -> tuple[TaskList, bool]:
    """Give a project a list of its own. Also tells whether other machines will learn of it."""
    note = read_note(account)
    home = discovery.home(account)
    chosen = home.titled(title or project)
    if title and not chosen:
        known = ", ".join(each.title for each in home.lists)
        raise UserError(f'{account.host} has no task list named "{title}". It has: {known}.')
    if len(note.ties) >= MOST_TIES:
        raise UserError(f"{MOST_TIES} projects at most can have a list of their own.")
    chosen = chosen or discovery.create(account, home, project)
    for place in ledger.places():
        if place.url == chosen.url and (place.project or "").casefold() != project.casefold():
            whose = "your main list"
            if place.project:
                whose = f"that of #{place.project}"
            raise UserError(f'"{chosen.title}" is {whose}. Name another.')
    note.ties = [*_other_ties(note, project), Tie(project, chosen.title, chosen.url)]
    return chosen, leave_note(account, note)


def untie(account: Account, project: str) -> bool:
    note = read_note(account)
    if _other_ties(note, project) == note.ties:
        raise UserError(f"#{project} has no list of its own.")
    note.ties = _other_ties(note, project)
    return leave_note(account, note)


def read_note(account: Account) -> Note:
    """The server's note, or else one of how things are here."""
    place = main(account)
    glance = Collection(account, place.url).glance()
    if glance is None:
        raise ServerError(f'"{place.title}" is not on {account.host}. Run "task-agent sync".')
    follow(account, glance)
    return note_in(glance) or note_from_here()


def leave_note(account: Account, note: Note) -> bool:
    """Tells whether the server has kept it."""
    is_kept = Collection(account, ledger.places()[0].url).leave_note(encode(note))
    _tie_all(note.ties)
    return is_kept


def note_from_here() -> Note:
    note = Note([Tie(x.project, x.title, x.url) for x in ledger.places() if x.project])
    if clock.has_own_zone():
        note.zone = str(clock.zone())
    return note


def note_in(glance: Glance | None) -> Note | None:
    if glance is None:
        return None
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(glance.note, type=Note)
    return None


def _name(account: Account) -> str:
    return f"{account.user} {account.url}"


def _tell_zone(account: Account, note: Note) -> None:
    """Only when it has changed, so the machine that travels wins over one that stays at home."""
    zone, told = str(clock.zone()), state.get(_ZONE, str)
    if note.zone != zone and (told != zone or not note.zone):
        note.zone = zone
        Collection(account, ledger.places()[0].url).leave_note(encode(note))
    if told != zone:
        state.put(_ZONE, zone)


def _adopt_zone(name: str) -> None:
    """Or a server on UTC would send the 9am reminder at its own 9am."""
    if not name or name == str(clock.zone()):
        return
    try:
        zone = ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return
    clocks.follow(clock.now().astimezone(zone))
    clock.forget_lists_zone()


def _other_ties(note: Note, project: str) -> list[Tie]:
    return [tie for tie in note.ties if tie.project.casefold() != project.casefold()]


def _tie_all(ties: list[Tie]) -> None:
    main_place, *tied = ledger.places()
    wanted = {tie.url: tie for tie in ties if tie.url != main_place.url and _label(tie.project)}
    ended = [x for x in tied if x.url not in wanted or _label(wanted[x.url].project) != x.project]
    begun = wanted.keys() - {place.url for place in tied if place not in ended}
    if not (ended or begun):
        return
    with transaction():
        for place in ended:
            ledger.leave(place)
        for url in sorted(begun):
            project, title = _label(wanted[url].project), _label(wanted[url].title)
            ledger.keep_place(Place(url=url, title=title, project=project))
            unsent.note_unchanged("project >= ? AND project < ? || '/'", project, project)


def _label(text: str) -> str:
    return clip(one_line(printable(redact(text))), MAX_LABEL)
