"""Syncing when asked, sharing a project, and the question about tasks that have vanished."""

import zlib
from collections.abc import Sequence

from msgspec.structs import replace

import database
from assistant import clock
from assistant.calls import Origin
from assistant.errors import UserError
from assistant.storage.connection import transaction
from assistant.tasks.task import Change, Task
from assistant.tasks.wording import name
from assistant.text import plural
from assistant.toolkit import (
    Author,
    Call,
    Context,
    Errand,
    Listener,
    Options,
    Question,
    Receipt,
    Result,
    Text,
    tool,
)
from task_tools.details import label

PATIENCE = 60  # seconds, for a sync that is under way to end

_SHOWN = 5
_THE_PROJECT = (
    "(<project:marked>|[the|my] project <project:known>|[the|my] <project:known> project)"
)
_NOT_KEPT = "This server can't tell your other computers, so say the same on each."


def _marked(words: str, context: Context) -> str | None:
    if words.startswith("#") and " " not in words:
        return words
    return None


def _known(words: str, context: Context) -> str | None:
    """Anything else that is to be shared is something to do."""
    if context.has_project(words):
        return words
    return _marked(words, context)


_READERS = {"marked": _marked, "known": _known}


def _syncing() -> Errand:
    return Errand(action="sync with the server", acts=True)


@tool(
    "(sync|synchronise|synchronize) [now|everything|[my|the] (tasks|list) [now]]",
    examples=("sync",),
    errand=_syncing,
)
def sync(author: Author, listener: Listener, options: Options) -> Result:
    from assistant.sync import rounds, vanished  # slow to import, and most people don't sync

    outcome = rounds.sync(listener.waiting, manner=rounds.Manner.ASKED, patience=PATIENCE)
    if options.yes and (held := vanished.held()):
        deleted = _delete(held, author)
        again = rounds.sync(listener.waiting, patience=PATIENCE)
        outcome = replace(again, received=outcome.received + deleted + again.received)
    received = _net(outcome.received)
    summary = traffic(len(received), outcome.sent)
    notes = [
        f"Both sides had changed {name(task, 60)}. Its history has what was not kept."
        for task in outcome.conflicts[:_SHOWN]
    ]
    if question := about_vanished(vanished.held()):
        return replace(question, preface="\n".join([summary, *outcome.faults]).strip())
    if outcome.faults:
        text = "\n".join([f"Not all is in sync. {summary}".strip(), *outcome.faults, *notes])
        return Text(text, gist="Synced, with problems.", ok=False)
    return Receipt(received, f"In sync. {summary}".strip(), notes, outcome.conflicts[:_SHOWN])


def traffic(received: int, sent: int) -> str:
    sentences = []
    if received:
        sentences.append(f"Received {plural(received, 'change')}.")
    if sent:
        sentences.append(f"Sent {plural(sent, 'change')}.")
    return " ".join(sentences)


def about_vanished(tasks: Sequence[Task]) -> Question | None:
    """The question for these held tasks, wherever it is asked."""
    if not tasks:
        return None
    them = "them"
    if len(tasks) == 1:
        them = "it"
    origin = Origin(message="delete the tasks that vanished from the server")
    return Question(
        f"{plural(len(tasks), 'task')} vanished from the server. Delete {them} here too? "
        f"No puts {them} back there.",
        [Call("delete_vanished", {"which": mark_of(tasks)}, origin)],
        tasks[:_SHOWN],
        len(tasks),
        otherwise=[Call("keep_vanished")],
        yes_label="Delete",
    )


def mark_of(tasks: Sequence[Task]) -> str:
    """Tells one set of held tasks from another."""
    return f"{zlib.crc32(' '.join(sorted(task.uid for task in tasks)).encode()):x}"


@tool(writes=True, asks_itself=True)
def delete_vanished(which: str, author: Author) -> Result:
    from assistant.sync import vanished

    held = vanished.held()
    if mark_of(held) == which:
        return Receipt(_delete(held, author))
    if question := about_vanished(held):
        return replace(question, preface="Things have changed since that question.")
    return Text("That is settled already: no task is missing from the server.")


@tool(errand=_syncing)
def keep_vanished(author: Author, listener: Listener, options: Options) -> Result:
    from assistant.sync import vanished

    vanished.release(vanished.held())
    return sync(author, listener, replace(options, yes=False))


@tool(
    f"(share|tie) {_THE_PROJECT} [(as|in|to|through) [the] [list] <title>]",
    examples=("share #shopping",),
    readers=_READERS,
    errand=_syncing,
)
def tie_project(project: str, listener: Listener, title: str | None = None) -> Text:
    from assistant.sync import lists, rounds

    project = label(project, "#")
    with rounds.alone(PATIENCE) as account:
        chosen, is_known = lists.tie(account, project, title)
    lines = [
        f'#{project} is now kept in the list "{chosen.title}" on {account.host}. '
        "To let someone in, share that list with them there."
    ]
    if not is_known:
        lines.append(_NOT_KEPT)
    return _after_a_sync(lines, listener)


@tool(f"(stop sharing|unshare|untie) {_THE_PROJECT}", readers=_READERS, errand=_syncing)
def untie_project(project: str, listener: Listener) -> Text:
    from assistant.sync import lists, rounds

    project = label(project, "#")
    with rounds.alone(PATIENCE) as account:
        is_known = lists.untie(account, project)
    lines = [f"#{project} is back in your main list. Its own list stays as it is, for the others."]
    if not is_known:
        lines.append(_NOT_KEPT)
    return _after_a_sync(lines, listener)


def _after_a_sync(lines: list[str], listener: Listener) -> Text:
    from assistant.sync import rounds

    try:
        faults = rounds.sync(listener.waiting, manner=rounds.Manner.ASKED, patience=PATIENCE).faults
    except UserError as error:
        faults = [f"Its tasks have not moved yet. {error}"]
    return Text("\n".join([*lines, *faults]), gist="Changed where a project is synced to.")


def _delete(tasks: Sequence[Task], author: Author) -> list[Change]:
    """Only these: a subtask that is still on the server stays."""
    from assistant.sync import vanished

    at = clock.utc(author.now)
    with transaction():
        vanished.release(tasks)
        return database.save((replace(t, status="deleted", deleted_at=at) for t in tasks), author)


def _net(changes: Sequence[Change]) -> list[Change]:
    """One change for each task."""
    net: dict[int, Change] = {}
    for change in changes:
        first = net.get(change.task.id, change)
        net[change.task.id] = Change(first.before, change.after)
    return [change for change in net.values() if change.before != change.after]
