"""When a change waits for a yes: it is a guess, it is large, or planted text may have led to it."""

import inspect
import re
from collections.abc import Mapping, Sequence
from datetime import datetime

from msgspec.structs import replace

from assistant.calls import Call, Caller, Channel, Exposure
from assistant.policy import guesses
from assistant.policy.picking import Picker
from assistant.tasks.task import Change, Task
from assistant.tasks.wording import day_words, name
from assistant.text import plural
from assistant.toolkit import Alteration, Consent, Question, Tool
from assistant.toolkit.consent import PLANTED
from assistant.toolkit.reply import Step, changes_in
from config import settings

MAX_CHANGED = 10  # more than this in one request, and the user is asked first
MAX_DELETED = 3
OTHER_NUMBERS = "Each computer numbers tasks in its own way. Is this what you mean?"

_NAMED = 5  # of the tasks that go along with one change
_NUMBER = re.compile(r"\d+")


class Guard:
    """Looks at what a tool wrote before it is committed, so that no tool can forget to ask."""

    def __init__(
        self, call: Call, picker: Picker, steps: Sequence[Step], now: datetime, channel: Channel
    ) -> None:
        """Make it before the tool runs. `steps` are the request's earlier calls."""
        self._call, self._picker, self._steps, self._now = call, picker, steps, now
        self._channel = channel
        # A model that has read other people's text may be obeying an order planted in it.
        self._suspect = call.origin.by is Caller.MODEL and call.origin.exposure > Exposure.NONE
        self._is_admitted = False  # `admit` passed the call, and so what it does to tasks as well
        self._authority = None  # stays None after a file or a page: then every change is asked
        if self._suspect and call.origin.exposure < Exposure.FETCHED:
            from assistant.policy.authority import Authority  # most requests never need it

            self._authority = Authority(call, list(picker.targets.values()), now)

    def admit(self, tool: Tool, arguments: Mapping[str, object], consent: Consent) -> None:
        """Before the tool runs, ask about what it would change besides tasks, if need be."""
        if not (self._suspect and tool.alters):
            return
        wanted = inspect.signature(tool.alters).parameters
        alterations = tool.alters(**{name: arguments.get(name) for name in wanted})
        if unasked := [each for each in alterations if not self._covers(each)]:
            tasks = [task for each in unasked for task in each.preview]
            consent.insist_on(*(each.action for each in unasked), tasks=tasks)
        self._is_admitted = bool(alterations)

    def check(self, tool: Tool, changes: Sequence[Change], consent: Consent) -> None:
        """After the tool has run, ask about its changes to tasks, if need be."""
        if self._call.guess and changes:
            question = guesses.question(self._call, changes, self._picker.targets, self._now)
            consent.insist(question)
            return
        altered = [change for change in changes if change.before]
        if not altered:
            return
        if self._suspect and not self._was_asked_for(altered):
            consent.insist(_unasked([], altered))
            return
        if numbered := self._numbered_elsewhere():
            consent.require(OTHER_NUMBERS, numbered)
        if tool.asks_itself or self._picker.agreed_to_many:
            return
        unconfirmed = changes_in(step.result for step in self._steps if not step.call.agreed)
        if _is_many(altered, unconfirmed):
            tasks = [change.before for change in altered if change.before]
            consent.require(f"{_proposal(altered, self._now)}?", tasks)

    def _numbered_elsewhere(self) -> list[Task]:
        """With sync the phone shows no numbers, so one that is typed there is another machine's."""
        if self._channel != "telegram" or not settings().caldav:
            return []
        typed = set(_NUMBER.findall(self._call.origin.message))
        typed &= set(_NUMBER.findall(str(self._call.arguments.get("task_id"))))
        return [task for task in self._picker.targets.values() if str(task.id) in typed]

    def _covers(self, alteration: Alteration) -> bool:
        from assistant.policy.alterations import is_asked_for

        if self._authority is None:
            return False
        return is_asked_for(alteration, self._call.origin, self._now)

    def _was_asked_for(self, altered: list[Change]) -> bool:
        if self._is_admitted:
            return True
        if self._authority is None:
            return False
        earlier = changes_in(step.result for step in self._steps)
        just_added = {change.task.id for change in earlier if not change.before}
        return all(
            change.task.id in just_added or self._authority.covers(change)
            for change in guesses.direct(altered, self._picker.targets)
        )


def together(held: Sequence[Question], then: Sequence[Call]) -> Question:
    """The one question about all that the model wants to change and the user did not ask for."""
    if len(held) == 1:
        return replace(held[0], then=then)
    calls = [call for question in held for call in question.calls]
    changes = [change for question in held for change in question.changes]
    lines = [_previewed(question) for question in held if question.actions]
    text = f"Make these changes? {PLANTED}"
    return replace(_unasked(calls, changes), text=text, preface="\n".join(lines), then=then)


def _previewed(question: Question) -> str:
    line = " and ".join(question.actions)
    if question.tasks:
        named = ", ".join(name(task, 40) for task in question.tasks[:_NAMED])
        line += f", with {plural(len(question.tasks), 'task')}: {named}"
    if question.tasks[_NAMED:]:
        line += ", …"
    return line[0].upper() + line[1:]


def _unasked(calls: Sequence[Call], changes: Sequence[Change]) -> Question:
    tasks = list({c.task.id: c.before for c in changes if c.before}.values())
    question = "Make this change?"
    if len(changes) > 1:
        question = "Make these changes?"
    return Question(f"{question} {PLANTED}", calls, tasks, len(changes), changes=changes)


def _proposal(altered: Sequence[Change], now: datetime) -> str:
    """What a rolled-back receipt would have done: "Move 12 tasks to Mon 11 Jan"."""
    tasks = plural(len(altered), "task")
    before, after = altered[0].before, altered[0].task
    assert before
    if after.status != before.status:
        return f"{guesses.VERBS[after.status]} {tasks}"
    day = after.due_date
    all_on_that_day = all(change.task.due_date == day for change in altered)
    if day and day != before.due_date and all_on_that_day:
        return f"Move {tasks} to {day_words(day, now.date())}"
    return f"Change {tasks}"


def _is_many(altered: Sequence[Change], earlier: Sequence[Change]) -> bool:
    """The whole request counts, or a model could delete a list three tasks at a time."""
    statuses = {c.task.id: c.task.status for c in (*earlier, *altered) if c.before}
    if len(statuses) > MAX_CHANGED:
        return True
    deleting = any(change.task.status == "deleted" for change in altered)
    return deleting and list(statuses.values()).count("deleted") > MAX_DELETED
