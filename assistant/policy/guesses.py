"""The short question about a guess, made from what the guess would have written."""

from collections.abc import Container, Sequence
from datetime import datetime

from assistant.calls import Call, Guess
from assistant.tasks import pauses, wording
from assistant.tasks.task import Change, Task
from assistant.text import clip, one_line, plural
from assistant.toolkit import Question

_TITLE_LENGTH = 60
# By what they write, these would read as moves.
_OF_A_SERIES = {"skip_task": "Skip", "pause_task": "Pause"}
VERBS = {"deleted": "Delete", "completed": "Complete", "pending": "Reopen"}  # by the new status


def question(
    call: Call, changes: Sequence[Change], targets: Container[int], now: datetime
) -> Question:
    altered = [change for change in changes if change.before]
    if not altered and all(change.task.status == "completed" for change in changes):
        ticked = ", ".join(_new_task(change.task, now) for change in changes[:5])
        return Question(f"Complete {ticked}?", [], offer=True)
    if not altered:
        label = "Add as tasks"
        if len(changes) == 1:
            label = "Add as a task"
        text = _adding([change.task for change in changes], call.guess, now)
        return Question(text, [], yes_label=label, offer=True)
    meant = direct(altered, targets)
    tasks = [change.before for change in meant if change.before]
    if call.tool in _OF_A_SERIES:
        text = f"{_OF_A_SERIES[call.tool]} {_resting(meant, now)}?"
    else:
        text = _changing(meant, _which(tasks), now)
    if call.tool == "edit_task" and (new := [each.task for each in changes if not each.before]):
        text = f"{text[:-1]}, and add {', '.join(_new_task(task, now) for task in new[:5])}?"
    if call.unused:
        unused = " and ".join(f'"{clip(words, _TITLE_LENGTH)}"' for words in call.unused)
        text = f"That leaves out {unused}. {text}"
    return Question(text, [], tasks, len(tasks), offer=True)


def direct(changes: list[Change], targets: Container[int]) -> list[Change]:
    """The changes to the tasks that a call named, without their subtasks' and their series'."""
    named = [change for change in changes if change.task.id in targets]
    return named or changes


def _resting(changes: list[Change], now: datetime) -> str:
    """Exactly what would be left out, so that a yes can't be to words that were not understood."""
    parts = []
    for change in changes[:5]:
        before, after = change.before or change.task, change.task
        which = "from now until you resume it"
        if not after.is_halted:
            which = wording.occurrence_words(before, pauses.left_out(before, after, now), now)
        parts.append(wording.with_details(wording.name(after, _TITLE_LENGTH), [which]))
    if changes[5:]:
        parts.append(f"{len(changes) - 5} more")
    return ", ".join(parts)


def _which(tasks: list[Task]) -> str:
    if len(tasks) == 1:
        return wording.name(tasks[0], _TITLE_LENGTH)
    return f"these {len(tasks)}"


def _adding(tasks: list[Task], guess: Guess | None, now: datetime) -> str:
    described = [_new_task(task, now) for task in tasks[:5]]
    if len(tasks) > 1:
        if len(tasks) > len(described):
            described.append("…")
        return f"Add {plural(len(tasks), 'task')}: {', '.join(described)}?"
    if guess is Guess.OFFER:
        return f"Add {described[0]} as a task?"
    return f"Add {described[0]}?"


def _new_task(task: Task, now: datetime) -> str:
    title = f'"{clip(one_line(task.title), _TITLE_LENGTH)}"'
    return wording.with_details(title, [wording.due_words(task, now), *wording.facts(task, now)])


def _changing(changes: list[Change], which: str, now: datetime) -> str:
    before, after = changes[0].before, changes[0].task
    assert before
    if after.status != before.status:
        return f"{VERBS[after.status]} {which}?"
    on_one_day = len({change.task.due_date for change in changes}) == 1
    moved = (after.due_date, after.due_time) != (before.due_date, before.due_time)
    only_moved = moved and after.repeat == before.repeat
    if only_moved and on_one_day and after.due_date:
        when = wording.due_words(after, now)
        if len(changes) > 1:
            when = wording.day_words(after.due_date, now.date())
        return f"Move {which} to {when}?"
    if after.project and after.project != before.project:
        return f"Move {which} to #{after.project}?"
    first = wording.proposal_line(changes[0], now)
    if len(changes) > 1:
        return f"{first} and {len(changes) - 1} more?"
    return f"{first}?"
