"""Undo and redo, a whole request at a time."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

import database
from assistant.errors import UserError
from assistant.storage import facts, journal, revisions, sources
from assistant.storage.facts import Fact
from assistant.storage.journal import Entry, State
from assistant.tasks.task import Change, Task
from assistant.tasks.wording import moment_words, name
from assistant.text import clip
from assistant.toolkit import Author, Call, Consent, Noted, Question, Receipt, tool

RECENT = 3600  # seconds within which a request is undone without a question
# Fields that mean the same whatever the others hold, as a date, a rule and a reminder don't.
_STAND_ALONE = {"title", "description", "priority", "project", "tags", "estimate"}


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
    """The conversation's own latest request, or else anyone's, which is only offered."""
    state = direction.takes
    request = journal.latest(state, author.conversation) or journal.latest(state)
    if request is None:
        raise UserError(f"There is nothing to {direction.verb}.")
    return _turn_over(request, direction, author, consent, _doubt(request, author))


def _turn_over(
    request: Entry, direction: Direction, author: Author, consent: Consent, doubt: str = ""
) -> Receipt | Noted:
    wanted = [_turned(change, direction, author.now) for change in journal.changes_of(request)]
    stored = database.get(change.task.id for change in wanted)
    said = "the last change"
    if request.message:
        said = f'"{clip(request.message, 60)}"'
    returning = [c.after.uid for c in wanted if c.after and c.after.id not in stored]
    if twin := next(sources.with_uids(returning), None):
        raise UserError(f"I can't {direction.verb} {said}: {name(twin)} has come in again since.")
    question = f"{direction.verb.capitalize()} {said}?"
    pinned = Call(f"{direction.verb}_request", {"key": request.key})
    if touched := [c.task for c in wanted if stored.get(c.task.id) != c.before]:
        wanted = [_sparing_later(change, stored.get(change.task.id)) for change in wanted]
        if losing := [c.task for c in wanted if stored.get(c.task.id) != c.before]:
            since = f"{name(losing[0])} has changed since, and that change would be lost."
        else:
            since = f"{name(touched[0])} has changed since, and that change would stay."
        as_they_are = [stored.get(task.id) for task in touched]
        consent.require(f"{question} {since}", touched, about=as_they_are, instead=pinned)
    elif revisions.are_overtaken(request):
        consent.require(f"{question} A later change would be lost with it.", instead=pinned)
    elif doubt:
        consent.require(f"{question} {doubt}", list(stored.values()), instead=pinned)
    changes = [Change(stored.get(change.task.id), change.after) for change in wanted]
    if author.may_be_led and not any(change.before for change in changes):  # no guard sees these
        consent.insist_on(f"{direction.verb} {said}", instead=pinned)
    elif consent.is_guess and not changes:
        consent.insist(Question(question, [], offer=True), instead=pinned)
    changes = database.rewind([c for c in changes if c.before != c.after], author)
    journal.move(request, direction.leaves, author)

    known = facts.remembered()
    has_revised = revisions.turn_over(request, author.now)
    about_facts = _changes_to_facts(known, facts.remembered())
    if changes or not has_revised:
        return Receipt(changes, heading=f"{direction.past} {said}:", notes=about_facts)
    if about_facts:
        digest = f"{direction.past} the change to what is remembered."
        return Noted("\n".join(about_facts), digest=digest)
    return Noted(f"{direction.past} {said}.")


def _turned(change: Change, direction: Direction, now: datetime) -> Change:
    """The change that undoes or redoes this one, on the clock of today's zone."""
    before, after = change.before, change.after
    if before:
        before = before.seen_from(now.tzinfo)
    if after:
        after = after.seen_from(now.tzinfo)
    if direction is BACK:
        return Change(after, before)
    return Change(before, after)


def _sparing_later(change: Change, stored: Task | None) -> Change:
    """The change as one to the task as it is now, if the later edits were to other fields."""
    before, after = change.before, change.after
    if not (before and after and stored):
        return change
    ours, theirs = _differing(before, after), _differing(before, stored)
    if ours & theirs or not (ours <= _STAND_ALONE or theirs <= _STAND_ALONE):
        return change
    values = {field: getattr(after, field) for field in ours}
    return Change(stored, replace(stored, **values, foreign=stored.foreign or after.foreign))


def _differing(one: Task, other: Task) -> set[str]:
    fields = set(Task.__struct_fields__) - {"foreign"}
    return {field for field in fields if getattr(one, field) != getattr(other, field)}


def _changes_to_facts(before: list[Fact], after: list[Fact]) -> list[str]:
    forgotten = [f"Forgot: {fact.text}" for fact in before if fact not in after]
    return forgotten + [f"Remembered: {fact.text}" for fact in after if fact not in before]


def _doubt(request: Entry, author: Author) -> str:
    """Why the user may not expect what this would do."""
    if not request.moved_at:
        return "That was before the trash was emptied, which can't be taken back."
    if request.conversation != author.conversation:
        return f"It came from {_WHERE.get(request.channel, request.channel)}."
    if author.now.timestamp() - request.moved_at > RECENT:
        at = datetime.fromtimestamp(request.moved_at, author.now.tzinfo)
        return f"That was on {moment_words(at, author.now)}."
    return ""
