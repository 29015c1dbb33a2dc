"""A finished turn as letters: its text, an Undo button, and the buttons of its question."""

from collections.abc import Sequence

from msgspec.structs import replace

import notifier
from assistant.storage import journal
from assistant.storage.outbox import Button, Letter
from assistant.tasks.wording import name
from assistant.toolkit import Call, Question, Turn
from frontends import render


def letters_for(turn: Turn) -> list[Letter]:
    question = turn.question
    undo = [Button("Undo", Call("undo", {"_request": turn.request}))]
    undo = undo if journal.find(turn.request, "done") else []
    if question and not undo:
        return _letters(turn, render.reply(turn), _answers(question))
    # One press spends all the buttons of a letter, so a question can't share one with Undo.
    rest = replace(turn, parts=[part for part in turn.parts if part is not question])
    letters = _letters(turn, render.reply(rest) or "OK.", undo)
    if question:
        letters += _letters(turn, render.text_of(question, turn.now), _answers(question))
    return letters


def _letters(turn: Turn, text: str, buttons: Sequence[Button]) -> list[Letter]:
    letters = [Letter(kind="reply", text=t, answers=turn.request) for t in notifier.split(text)]
    return [*letters[:-1], replace(letters[-1], buttons=buttons)]


def _answers(question: Question) -> list[Button]:
    if question.name is None:
        return [Button(question.yes_label, question.call), Button("No", None)]
    choices = [
        Button(render.safe(name(task, 40)), question.choosing([task.id])) for task in question.tasks
    ]
    return [*choices, Button("None of these", None)]
