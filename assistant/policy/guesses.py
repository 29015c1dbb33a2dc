"""The short question about a guess, made from what the guess would have written."""

from collections.abc import Container, Sequence
from datetime import datetime

from assistant.calls import Call, Guess
from assistant.tasks import wording
from assistant.tasks.task import Change, Task
from assistant.text import clip, one_line, plural
from assistant.toolkit import Question

_TITLE_LENGTH = 60
# By what they write, these would read as moves.
_OF_A_SERIES = {"skip_task": "Skip {} once?", "pause_task": "Pause {}?"}
_VERBS = {"deleted": "Delete", "completed": "Complete", "pending": "Reopen"}


def question(
    call: Call, changes: Sequence[Change], targets: Container[int], now: datetime
) -> Question:
    altered = [change for change in changes if change.before]
    if not altered:
        label = "Add as a task" if len(changes) == 1 else "Add as tasks"
        text = _adding([change.task for change in changes], call.guess, now)
        return Question(text, [], yes_label=label, offer=True)
    # What befalls a task's subtasks or its series goes without saying.
    meant = [change for change in altered if change.task.id in targets] or altered
    tasks = [change.before for change in meant if change.before]
    if call.tool in _OF_A_SERIES:
        text = _OF_A_SERIES[call.tool].format(_which(tasks))
    else:
        text = _changing(meant, _which(tasks), now)
    return Question(text, [], tasks, len(tasks), offer=True)


def _which(tasks: list[Task]) -> str:
    return wording.name(tasks[0], _TITLE_LENGTH) if len(tasks) == 1 else f"these {len(tasks)}"


def _adding(tasks: list[Task], guess: Guess | None, now: datetime) -> str:
    described = [_new_task(task, now) for task in tasks[:5]]
    if len(tasks) > 1:
        more = ", …" if len(tasks) > len(described) else ""
        return f"Add {plural(len(tasks), 'task')}: {', '.join(described)}{more}?"
    return f"Add {described[0]} as a task?" if guess is Guess.OFFER else f"Add {described[0]}?"


def _new_task(task: Task, now: datetime) -> str:
    title = f'"{clip(one_line(task.title), _TITLE_LENGTH)}"'
    details = "; ".join(filter(None, [wording.due_words(task, now), *wording.facts(task, now)]))
    return f"{title} ({details})" if details else title


def _changing(changes: list[Change], which: str, now: datetime) -> str:
    before, after = changes[0].before, changes[0].task
    assert before
    if after.status != before.status:
        return f"{_VERBS[after.status]} {which}?"
    days = {change.task.due_date for change in changes}
    moved = (after.due_date, after.due_time) != (before.due_date, before.due_time)
    if moved and after.due_date and len(days) == 1 and after.repeat == before.repeat:
        when = wording.due_words(after, now)
        if len(changes) > 1:
            when = wording.day_words(after.due_date, now.date())
        return f"Move {which} to {when}?"
    if after.project and after.project != before.project:
        return f"Move {which} to #{after.project}?"
    more = f" and {len(changes) - 1} more" if len(changes) > 1 else ""
    return f"{wording.proposal_line(changes[0], now)}{more}?"
