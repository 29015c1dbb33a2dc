"""Answering a question, whether in words, by a button or from an MCP client."""

import re
from functools import partial

from msgspec.structs import replace

from assistant.calls import Call, with_texts
from assistant.errors import UserError
from assistant.language import answers
from assistant.language.dates import DateError, TimesNeeded, read_when
from assistant.toolkit import Answer, Question, Reply, Request


def settle(request: Request, open_question: Question | None, reply: Reply) -> list[Call]:
    """The calls that the request lets go ahead. If it is an answer, the reply notes to what."""
    question = request.question
    # A reminder or a quoted message that has come between is what a bare "ok" is about.
    if question is None and not request.about:
        question = open_question
    if question is None and _may_answer(request, open_question):
        ask_again(open_question, reply)
        raise UserError("A reminder came after the question, so it is asked again.")
    if question is None:
        if request.answer:
            raise UserError("No question is open. Make the request again.")
        return []
    if calls := _filled_in(question, request, reply):
        reply.answered = question
        return calls
    answer = request.answer
    if answer is None and not request.calls:
        answer = _in_words(request.message, question)
    if answer is None:
        return []
    if answer.yes:
        calls = _let_through(question, answer, reply)
    else:
        calls = [*question.otherwise]
    reply.answered = question
    return calls


def ask_again(question: Question | None, reply: Reply) -> None:
    """Repeat a question that the message did not answer, so that it stays open. An offer lapses."""
    if question and not question.offer and not reply.question:
        reply.say(question)


def _may_answer(request: Request, question: Question | None) -> bool:
    if question is None or question.offer:
        return False
    return answers.yes_or_no(request.message) is True


def _filled_in(question: Question, request: Request, reply: Reply) -> list[Call]:
    """The question's call with the times that the message gives, if that is all it gives."""
    if not question.blank:
        return []
    (call,) = question.calls
    times = re.sub(r"(?i)^(at|make it) ", "", request.message).rstrip(".!")
    for words in (f"{question.blank} at {times}", f"{question.blank} {times}"):
        try:
            read_when(words, call.origin.at or request.now)
        except TimesNeeded as needed:
            ask_again(question, reply)
            raise UserError(f"That is not {needed.times} times of day.") from None
        except DateError:
            continue
        arguments = with_texts(call.arguments, partial(_replaced, old=question.blank, new=words))
        return [replace(call, arguments=arguments), *question.then]
    return []


def _replaced(text: str, old: object, new: str) -> str:
    if text.strip() == old:
        return new
    return text


def _in_words(message: str, question: Question) -> Answer | None:
    agreed = answers.yes_or_no(message)
    if agreed is False:
        return Answer(yes=False)
    if question.name is None:
        if agreed:
            return Answer(yes=True)
    elif chosen := answers.choice(message, question.tasks):
        return Answer(yes=True, task_ids=tuple(chosen))
    return None


def _let_through(question: Question, answer: Answer, reply: Reply) -> list[Call]:
    if question.blank:
        ask_again(question, reply)
        raise UserError("That needs the times of day.")
    if question.name is None:
        return [*question.calls, *question.then]
    offered = tuple(task.id for task in question.tasks)
    chosen = answer.task_ids
    if not chosen and len(offered) == 1:  # a yes to "Did you mean this?"
        chosen = offered
    if not chosen or not set(chosen) <= set(offered):
        ask_again(question, reply)
        raise UserError(f"Choose among the tasks {', '.join(map(str, offered))}.")
    (call,) = question.calls
    return [replace(call, chosen=call.chosen | {question.name: chosen}), *question.then]
