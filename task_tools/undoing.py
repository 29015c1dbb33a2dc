"""Undo and redo, a whole request at a time."""

from datetime import datetime

import database
from assistant.errors import UserError
from assistant.storage import journal
from assistant.storage.journal import Request, State
from assistant.tasks.task import Change, Task
from assistant.tasks.wording import moment_words, name
from assistant.text import clip
from assistant.toolkit import Ask, Receipt, Turn, confirm, current_turn, tool

RECENT = 3600  # seconds within which a request is undone without a question


@tool(
    "(undo|revert) [that|it|this|[the|my] last [change|one|thing|request|action]]",
    "(take that back|scratch that|oops [undo [that]])",
    examples=("undo",),
    core=True,
    writes=True,
    asks_itself=True,
)
def undo(_request: str | None = None, _overwrite: bool = False) -> Receipt:
    """Reverse the last request."""
    return _turn_over("undo", "done", "undone", _request, _overwrite)


@tool("redo [that|it]", examples=("redo",), cues="redo", writes=True, asks_itself=True)
def redo(_request: str | None = None, _overwrite: bool = False) -> Receipt:
    """Make the last undone request again."""
    return _turn_over("redo", "undone", "done", _request, _overwrite)


def _turn_over(
    verb: str, state: State, new_state: State, key: str | None, overwrite: bool
) -> Receipt:
    turn = current_turn()
    request = journal.find(key, state) if key else journal.latest(state)
    if request is None:
        raise UserError(f"That is already {new_state}." if key else f"There is nothing to {verb}.")
    wanted = journal.changes_of(request)
    if verb == "undo":
        wanted = [Change(change.after, change.before) for change in wanted]
    stored = database.get(change.task.id for change in wanted)
    zone = turn.now.tzinfo

    def here(task: Task | None) -> Task | None:
        return task and task.seen_from(zone)

    touched = [c.task for c in wanted if stored.get(c.task.id) != here(c.before)]
    said = f'"{clip(request.message, 60)}"' if request.message else "the last change"
    question = f"{verb.capitalize()} {said}?"
    if touched and not (overwrite or turn.yes):  # an earlier yes was not about this
        lost = f"{name(touched[0])} has changed since, and that change would be lost."
        raise Ask(f"{question} {lost}", touched, _request=request.key, _overwrite=True)
    if doubt := _doubt(request, turn, pointed_at=bool(key)):
        confirm(f"{question} {doubt}", list(stored.values()), _request=request.key)
    changes = [Change(stored.get(c.task.id), here(c.after)) for c in wanted]
    changes = [change for change in changes if change.before != change.after]
    database.rewind(changes)
    journal.move(request, new_state, turn)
    return Receipt(changes, heading=f"{verb[:2].capitalize()}did {said}:")


def _doubt(request: Request, turn: Turn, *, pointed_at: bool) -> str | None:
    """Why the user may not expect what this would do."""
    if turn.suspect:
        return "The model asks for it after reading other people's text."
    if pointed_at:
        return None
    if request.channel != turn.channel:
        return f"It came through {request.channel.replace('terminal', 'the terminal')}."
    if turn.now.timestamp() - request.moved_at > RECENT:
        at = datetime.fromtimestamp(request.moved_at, turn.now.tzinfo)
        return f"That was on {moment_words(at, turn.now)}."
    return None
