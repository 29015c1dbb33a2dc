"""Answering a question, whether in words, by a button or from an MCP client."""

from msgspec.structs import replace

from assistant.calls import Call
from assistant.errors import UserError
from assistant.language import answers
from assistant.toolkit import Answer, Question, Reply, Request


def settle(request: Request, open_question: Question | None, reply: Reply) -> list[Call]:
    """The calls that the request lets go ahead. If it is an answer, the reply notes to what."""
    question = request.question
    # A reminder or a quoted message that has come between is what a bare "ok" is about.
    if question is None and not request.about:
        question = open_question
    if question is None:
        if request.answer:
            raise UserError("No question is open. Make the request again.")
        return []
    answer = request.answer
    if answer is None and not request.calls:
        answer = _in_words(request.message, question)
    if answer is None:
        return []
    calls = _let_through(question, answer, reply) if answer.yes else []
    reply.answered = question
    return calls


def ask_again(question: Question | None, reply: Reply) -> None:
    """A message that was not understood leaves a question open, but only in plain view."""
    if question and not question.offer and not reply.question:
        reply.say(question)


def _in_words(message: str, question: Question) -> Answer | None:
    agreed = answers.yes_or_no(message)
    if question.name is None or agreed is False:
        return None if agreed is None else Answer(agreed)
    chosen = answers.choice(message, question.tasks)
    return Answer(True, tuple(chosen)) if chosen else None


def _let_through(question: Question, answer: Answer, reply: Reply) -> list[Call]:
    if question.name is None:
        return [*question.calls, *question.then]
    offered = tuple(task.id for task in question.tasks)
    chosen = answer.task_ids or (offered if len(offered) == 1 else ())
    if not chosen or not set(chosen) <= set(offered):
        ask_again(question, reply)
        raise UserError(f"Choose among the tasks {', '.join(map(str, offered))}.")
    (call,) = question.calls
    return [replace(call, chosen=call.chosen | {question.name: chosen}), *question.then]
