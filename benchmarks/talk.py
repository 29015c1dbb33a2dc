"""Messages through the whole request flow, each on a fresh list in memory, with no key."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import Enum
from typing import Any
from zoneinfo import ZoneInfo

import task_agent
from assistant.storage import connection
from assistant.tasks.names import key_words
from assistant.tasks.task import Task
from assistant.tasks.words import words_of
from assistant.toolkit import Answer, Call, Conversation, Reply, Request

NOW = datetime(2027, 1, 4, 8, tzinfo=ZoneInfo("America/New_York"))

Case = Mapping[str, Any]


class Outcome(Enum):
    RIGHT = "right"
    ASKED = "a question whose yes is right"
    MISSED = "not done"
    WRONG = "a wrong change"


class Talk:
    """One conversation about a list of its own. `tasks` are arguments of `add_task`."""

    def __init__(self, tasks: Sequence[Mapping[str, str]] = (), now: datetime = NOW) -> None:
        connection.close()  # the list is in memory, so this empties it
        self._now, self._conversation = now, Conversation.new()
        if tasks:
            calls = [Call("add_task", dict(task)) for task in tasks]
            task_agent.respond(Request(message="setup", now=now, calls=calls))

    def say(self, message: str, answer: Answer | None = None) -> Reply:
        return task_agent.respond(
            Request(message=message, now=self._now, conversation=self._conversation, answer=answer)
        )


def play(life: Case, case: Case) -> tuple[Outcome, Reply]:
    """Judge one message of a set of everyday talk.

    A line of a set is a life: {"list": [{"title", "due", "project"}], "cases": [...]}. A case has
    "say", perhaps the messages "before" it, and what should come of it: "adds" (a list of the
    fields in `_has`), "edits" (those by task id), "shows" (ids), or a "reply" that is "friendly",
    an "offer" or "nothing".
    """
    names = {"title": "title", "due": "due_date", "project": "project"}
    talk = Talk([{names[key]: value for key, value in task.items()} for task in life["list"]])
    for message in case.get("before", ()):
        talk.say(message)
    reply = talk.say(case["say"])
    if _is_right(reply, case):
        return Outcome.RIGHT, reply
    if reply.changes:
        return Outcome.WRONG, reply
    if reply.question and not reply.question.name and _is_right(talk.say("yes"), case):
        return Outcome.ASKED, reply
    return Outcome.MISSED, reply


def _is_right(reply: Reply, case: Case) -> bool:
    if "adds" in case or "edits" in case:
        return _made(reply, case.get("adds", []), case.get("edits", {}))
    if reply.changes:
        return False
    if "shows" in case:
        shown = {task.id for task in reply.shown}
        return reply.ok and not reply.question and shown >= set(case["shows"])
    offered = bool(reply.question) and reply.steps[-1].call.tool == "add_task"
    if case["reply"] == "friendly":
        return reply.ok and not reply.question
    return offered if case["reply"] == "offer" else not offered


def _made(reply: Reply, adds: Sequence[Case], edits: Mapping[str, Case]) -> bool:
    altered = {str(change.task.id): change.task for change in reply.changes if change.before}
    added = [change.task for change in reply.changes if not change.before]
    if any(task.repeat or task.status == "completed" for task in altered.values()):
        # The next occurrence of a series is not an add.
        added = [t for t in added if t.title not in {each.title for each in altered.values()}]
    if altered.keys() != edits.keys() or len(added) != len(adds):
        return False
    pairs = [(altered[number], wanted) for number, wanted in edits.items()]
    pairs += [(task, {"date": None, **wanted}) for task, wanted in zip(added, adds, strict=True)]
    return all(_has(task, wanted) for task, wanted in pairs)


def _has(task: Task, wanted: Case) -> bool:
    found = {
        "title": title_words(task.title),
        "status": task.status,
        "date": task.due_date and str(task.due_date),
        "time": task.due_time,
        "project": task.project and task.project.lower(),
        "minutes": task.estimate,
        "priority": task.priority,
    }
    if "title" in wanted:
        wanted = {**wanted, "title": title_words(wanted["title"])}
    return all(found[name] == value for name, value in wanted.items())


def title_words(title: str) -> list[str]:
    """A title without the small words on which two right readings may differ."""
    return words_of(key_words(title.replace("'", "")))
