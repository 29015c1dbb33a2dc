"""A reply as letters: its text, an Undo button, and the buttons of its question."""

from collections.abc import Sequence

from msgspec.structs import replace

import notifier
from assistant.drawing import phone
from assistant.storage import journal
from assistant.storage.outbox import Button, Letter
from assistant.styled import Styled, joined
from assistant.tasks.wording import name
from assistant.toolkit import Answer, Call, Question, Request, Result
from frontends import render

_MOST_TICKS = 90  # Telegram takes a hundred buttons


def letters_for(request: Request, parts: Sequence[Result]) -> list[Letter]:
    question = next((part for part in parts if isinstance(part, Question)), None)
    if not journal.find(request.key, "done"):
        if question:
            return _asking(request, parts, question)
        return _letters(request, parts, [])
    # One press spends all the buttons of a letter, so a question can't share one with Undo.
    undo = Button("Undo", Call("undo_request", {"key": request.key}))
    letters = _letters(request, [part for part in parts if part is not question], [undo])
    if question:
        letters += _asking(request, [question], question)
    return letters


def _letters(request: Request, parts: Sequence[Result], buttons: Sequence[Button]) -> list[Letter]:
    texts = [render.styled(part, request.now) for part in parts]
    whole = joined((text for text in texts if text.text.strip()), "\n")
    ticks = [tick for part in parts for tick in phone.ticks(part)]
    model = Letter(kind="reply", answers=request.key)
    letters = notifier.letters_of(
        whole if whole.text else Styled("OK."), ticks[:_MOST_TICKS], model
    )
    return [*letters[:-1], replace(letters[-1], buttons=buttons)]


def _asking(request: Request, parts: Sequence[Result], question: Question) -> list[Letter]:
    """The letter has its question's key, so that an answer in words can spend its buttons."""
    *earlier, last = _letters(request, parts, _answers(question))
    return [*earlier, replace(last, key=question.key, question=question)]


def _answers(question: Question) -> list[Button]:
    if question.blank:
        return [Button("Never mind", answer=Answer(False))]
    if question.name is None:
        return [Button(question.yes_label, answer=Answer(True)), Button("No", answer=Answer(False))]
    choices = [
        Button(render.safe(name(task, 40)), answer=Answer(True, (task.id,)))
        for task in question.tasks
    ]
    return [*choices, Button("None of these", answer=Answer(False))]
