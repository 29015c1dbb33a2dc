"""Undo and redo, a whole request at a time."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

import database
from assistant.errors import UserError
from assistant.storage import facts, journal, revisions, sources
from assistant.storage.journal import Entry, State
from assistant.tasks.task import Change
from assistant.tasks.wording import moment_words, name
from assistant.text import clip
from assistant.toolkit import Author, Call, Caller, Consent, Noted, Question, Receipt, tool

RECENT = 3600  # seconds within which a request is undone without a question


class Direction(Struct, frozen=True):
    verb: str
    past: str
    takes: State
    leaves: State


BACK = Direction("undo", "Undid", takes="done", leaves="undone")
FORWARD = Direction("redo", "Redid", takes="undone", leaves="done")

_WHERE = {
    "terminal": "another terminal, chat or script",
    "telegram": "the phone",
    "mcp": "another assistant",
    "python": "a Python script",
}


@tool(
    "(undo|revert) [that|it|this|[the|my] last [change|one|thing|request|action]]",
    "scratch that",
    examples=("undo",),
    core=True,
    writes=True,
    asks_itself=True,
)
def undo(author: Author, consent: Consent) -> Receipt | Noted:
    """Reverse the last request."""
    return _turn_over_latest(BACK, author, consent)


@tool("redo [that|it]", examples=("redo",), cues="redo", writes=True, asks_itself=True)
def redo(author: Author, consent: Consent) -> Receipt | Noted:
    """Make the last undone request again."""
    return _turn_over_latest(FORWARD, author, consent)


# These two are what a button or a yes calls, so that it stays about the same request.


@tool(writes=True, asks_itself=True)
def undo_request(key: str, author: Author, consent: Consent) -> Receipt | Noted:
    return _turn_over(_found(key, BACK), BACK, author, consent)


@tool(writes=True, asks_itself=True)
def redo_request(key: str, author: Author, consent: Consent) -> Receipt | Noted:
    return _turn_over(_found(key, FORWARD), FORWARD, author, consent)


def _found(key: str, direction: Direction) -> Entry:
    request = journal.find(key, direction.takes)
    if request is None:
        raise UserError(f"That is already {direction.leaves}.")
    return request


def _turn_over_latest(direction: Direction, author: Author, consent: Consent) -> Receipt | Noted:
    """The last change to the remembered facts if nothing has followed it, or else to tasks."""
    revision = facts.on_top(direction.takes, author)
    if revision is None or author.now.timestamp() - revision.at > RECENT:
        return _turn_over_tasks(direction, author, consent)
    before = facts.remembered()
    lines = [f"Forgot: {fact.text}" for fact in before if fact not in revision.other]
    lines += [f"Remembered: {fact.text}" for fact in revision.other if fact not in before]
    if author.by is Caller.MODEL and author.foreign:
        question = f"Let the model {direction.verb} the last change to what is remembered?"
        consent.insist(Question(question, []))
    facts.turn_over(revision, direction.leaves)
    if journal.find(revision.key, direction.takes):  # that request changed tasks as well
        result = _turn_over_tasks(direction, author, consent)
        if isinstance(result, Receipt):
            return replace(result, notes=lines)
        lines.insert(0, result.text)
    return Noted("\n".join(lines), digest=f"{direction.past} the change to what is remembered.")


def _turn_over_tasks(direction: Direction, author: Author, consent: Consent) -> Receipt | Noted:
    """The conversation's own latest request, or else anyone's, which is only offered."""
    state = direction.takes
    request = journal.latest(state, author.conversation) or journal.latest(state)
    if request is None:
        raise UserError(f"There is nothing to {direction.verb}.")
    return _turn_over(request, direction, author, consent, _doubt(request, author))


def _turn_over(
    request: Entry, direction: Direction, author: Author, consent: Consent, doubt: str = ""
) -> Receipt | Noted:
    zone = author.now.tzinfo
    wanted = []
    for change in journal.changes_of(request):
        sides = [side and side.seen_from(zone) for side in (change.before, change.after)]
        wanted.append(Change(*reversed(sides)) if direction is BACK else Change(*sides))
    stored = database.get(change.task.id for change in wanted)
    said = f'"{clip(request.message, 60)}"' if request.message else "the last change"
    returning = [c.after.uid for c in wanted if c.after and c.after.id not in stored]
    if twin := next(sources.with_uids(returning), None):
        raise UserError(f"I can't {direction.verb} {said}: {name(twin)} has come in again since.")
    question = f"{direction.verb.capitalize()} {said}?"
    pinned = Call(f"{direction.verb}_request", {"key": request.key})
    if touched := [c.task for c in wanted if stored.get(c.task.id) != c.before]:
        lost = f"{name(touched[0])} has changed since, and that change would be lost."
        as_they_are = [stored.get(task.id) for task in touched]
        consent.require(f"{question} {lost}", touched, about=as_they_are, instead=pinned)
    elif revisions.are_overtaken(request):
        consent.require(f"{question} A later change would be lost with it.", instead=pinned)
    elif doubt:
        consent.require(f"{question} {doubt}", list(stored.values()), instead=pinned)
    if not wanted and author.by is Caller.MODEL and author.foreign:  # no guard sees this one
        consent.insist(Question(f"Let the model {direction.verb} {said}?", []), instead=pinned)
    changes = [Change(stored.get(change.task.id), change.after) for change in wanted]
    changes = database.rewind([c for c in changes if c.before != c.after], author)
    journal.move(request, direction.leaves, author)
    if revisions.turn_over(request, author.now) and not changes:
        return Noted(f"{direction.past} {said}.")
    return Receipt(changes, heading=f"{direction.past} {said}:")


def _doubt(request: Entry, author: Author) -> str:
    """Why the user may not expect what this would do."""
    if request.conversation != author.conversation:
        return f"It came from {_WHERE.get(request.channel, request.channel)}."
    if author.now.timestamp() - request.moved_at > RECENT:
        at = datetime.fromtimestamp(request.moved_at, author.now.tzinfo)
        return f"That was on {moment_words(at, author.now)}."
    return ""
