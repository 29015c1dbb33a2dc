"""Replies to a reminder, straight after it or a few messages on."""

import re
from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

import database
from assistant.calls import Guess
from assistant.conversation.memory import Memory
from assistant.language import slots, verbs
from assistant.language.dates import read_when
from assistant.language.reminder_answers import Answer, Kind, read
from assistant.policy import picking
from assistant.storage import outbox, projects
from assistant.tasks import series
from assistant.tasks.task import Task
from assistant.toolkit import Call, Context, Request
from task_tools import understanding

ANSWERED_WITHIN = 6 * 3600  # seconds
TOGETHER = 10 * 60  # after reminders this close, a bare answer has to ask which

_REMIND_ME = re.compile(r"^(please )?(remind|ping|nudge) me ", re.IGNORECASE)
_NAME_OF_A_LIST = r"(?i)(today|(this|next) (week|month)|this weekend)\W*"
_OF_A_DOSE = ("took", "gave", "had")
_DOSE = r"(?i)\b(pill|tablet|capsule|dose|drop|med|medicine|supplement|vitamin)s?\b"


def calls_for(request: Request, memory: Memory) -> list[Call]:
    if request.about:
        return _straight_after(request, memory)
    if calls := _to_the_missed(request, memory):
        return calls
    if request.options.has_a_person:
        return _a_few_messages_on(request, memory)
    return []


def snooze(task: int | str, until: str) -> Call:
    return Call("edit_task", {"task_id": task, "remind": until})


def _straight_after(request: Request, memory: Memory) -> list[Call]:
    """For a reply to the reminder just above, or to a message that is quoted."""
    answer = read(request.message, request.now)
    tasks = list(database.get(request.about).values())
    reminders = len(request.occurrences)
    if reminders and answer is None:  # here, a bare "10 min" is no estimate
        answer = read(f"in {request.message}", request.now)
    if answer:
        if answer.of_all and reminders > 1:
            return [Call("complete_task", {"task_id": list(request.about)})]
        if answer.kind is Kind.THUMBS_UP:
            if reminders != 1:
                return []
            return _answering(answer, tasks, memory)
        if reminders and (calls := _answering(answer, tasks, memory)):
            return calls
    return _about_it(request, tasks, memory) or _after_a_reason(request, tasks, memory)


def _after_a_reason(request: Request, tasks: list[Task], memory: Memory) -> list[Call]:
    """ "Still driving, later". The first words might change what is meant, so it is asked about."""
    reason, comma, ending = request.message.rpartition(", ")
    if not (comma and request.occurrences):
        return []
    answer = read(ending, request.now)
    if answer is None or answer.kind not in (Kind.SKIP, Kind.LATER):
        return []
    if picking.named(reason, request.now) or understanding.is_clear(request, memory):
        return []
    return [replace(call, guess=Guess.MEANING) for call in _answering(answer, tasks, memory)]


def _to_the_missed(request: Request, memory: Memory) -> list[Call]:
    """ "All done", straight after the missed reminders were shown again."""
    last, shown = memory.focus.previous, memory.focus.pointers.it
    if last is None or last.tool != "missed_reminders" or not shown:
        return []
    answer = read(request.message, request.now)
    if answer is None or not answer.of_all:
        return []
    return [Call("complete_task", {"task_id": list(shown)})]


def _a_few_messages_on(request: Request, memory: Memory) -> list[Call]:
    now = request.now.timestamp()
    sent = outbox.reminders_sent(now - ANSWERED_WITHIN, now + 1)
    if not sent:
        return []
    answer = read(request.message, request.now)
    if answer is None or answer.kind is Kind.THUMBS_UP or memory.model_has_asked:
        return []
    waiting = _unanswered(sent, request.now)
    if not waiting:
        return []
    if answer.kind is Kind.LATER:
        latest = max(letter.at for letter, _ in waiting)
        waiting = [(letter, task) for letter, task in waiting if letter.at > latest - TOGETHER]
    tasks = [task for _, task in waiting]
    other = _spoken_of(memory)
    if other and other.id not in {task.id for task in tasks}:
        if answer.kind is Kind.LATER and other.alerts and not other.day:
            return []  # "remind me to ring Al" was just asked when
        if _may_be_meant(answer, other):
            tasks.append(other)
    if not _fitting(answer, tasks):
        return []
    memory.focus.occurrences = {task.id: letter.occurrence for letter, task in waiting}
    return _answering(answer, tasks, memory)


def _unanswered(sent: list[outbox.Letter], now: datetime) -> list[tuple[outbox.Letter, Task]]:
    """The last reminder of each task, if what it was for is still to be done."""
    letters = {letter.task_id: letter for letter in sent}
    waiting = []
    for task in database.get(letters).values():
        letter = letters[task.id]
        if task.status != "pending":
            continue
        if letter.occurrence and series.runs(task):
            when = read_when(letter.occurrence, now, look="back")
            if not series.on(task, when.day, when.time, now):
                continue
        waiting.append((letter, task))
    return waiting


def _spoken_of(memory: Memory) -> Task | None:
    """The one open task that has become "it" since."""
    tasks = list(database.get(memory.focus.pointers.it).values())
    if len(tasks) != 1:
        return None
    (task,) = tasks
    if task.status != "pending" or projects.is_checklist(task.project):
        return None
    return task


def _may_be_meant(answer: Answer, task: Task) -> bool:
    if answer.kind is Kind.SKIP:
        return bool(task.repeat)
    if answer.kind is Kind.DONE and answer.deed not in ("", "did"):
        return bool(verbs.verb_of(task.title)) and verbs.finishes(answer.deed, task.title)
    return answer.kind is Kind.DONE


def _fitting(answer: Answer, tasks: list[Task]) -> list[Task]:
    """ "Gave it" is about the dose to give, and "moved it" is about none of them."""
    if answer.deed in ("", "did"):
        return tasks
    deed = answer.deed
    doses = [task for task in tasks if deed in _OF_A_DOSE and _may_be_a_dose(task.title)]
    same = [task for task in tasks if verbs.verb_of(task.title) == verbs.base(deed)]
    alike = [task for task in tasks if verbs.finishes(deed, task.title)]
    return list(dict.fromkeys((same or alike) + doses))


def _may_be_a_dose(title: str) -> bool:
    """Whether it names one, and has no verb to say who is to have it."""
    verb = verbs.verb_of(title)
    if verb is None:
        return True
    return verb not in ("take", "give") and bool(re.search(_DOSE, title))


def _answering(answer: Answer, tasks: list[Task], memory: Memory) -> list[Call]:
    tasks = _fitting(answer, tasks)
    if not tasks:
        return []
    memory.focus.point_at(*(task.id for task in tasks))
    target = _reference_to([task.id for task in tasks])
    if answer.kind is Kind.LATER:
        if tasks[0].status != "pending":
            return []
        return [snooze(target, answer.until)]
    if answer.kind is not Kind.SKIP:
        return [Call("complete_task", {"task_id": target})]
    if not any(task.repeat for task in tasks):  # there is no next time to skip to
        return [Call("delete_task", {"task_id": target}, guess=Guess.MEANING)]
    occurrence = memory.focus.occurrences.get(tasks[0].id)
    if occurrence and len(tasks) == 1:
        return [Call("skip_task", {"task_id": target, "day": occurrence})]
    return [Call("skip_task", {"task_id": target})]


def _reference_to(ids: Sequence[int]) -> int | str:
    """The one task's id. For several it is "it", so that the user is asked which."""
    if len(ids) == 1:
        return ids[0]
    return "it"


def _about_it(request: Request, tasks: list[Task], memory: Memory) -> list[Call]:
    """A time to be reminded again, or any other request about "it"."""
    target = _reference_to(request.about)
    words = request.message
    # With nothing to snooze, "remind me in 10 minutes" is a new reminder.
    if all(task.status == "pending" for task in tasks):
        words = _REMIND_ME.sub("", words)
    until = slots.when(words, Context(request.now))
    is_a_list = re.fullmatch(_NAME_OF_A_LIST, request.message)
    if isinstance(until, str) and request.options.channel == "telegram" and not is_a_list:
        return [snooze(target, until)]
    reading = understanding.read(request.message, request.now, memory)
    if not (reading and reading.sure):
        return []
    if any(call.arguments.get("task_id") != "it" for call in reading.calls):
        return []
    return [replace(call, arguments=call.arguments | {"task_id": target}) for call in reading.calls]
