"""Reading a message against this list and this conversation."""

import importlib
import pkgutil
from collections.abc import Sequence
from datetime import datetime
from functools import cache, partial

from msgspec.structs import replace

import database
import task_tools
from assistant import skills
from assistant.calls import Guess
from assistant.conversation.memory import Memory
from assistant.language import blocks, claims, verbs
from assistant.language.candidates import Candidate, Doubt
from assistant.language.courtesy import is_question
from assistant.language.deciding import decide
from assistant.language.interpreter import Readers, interpret
from assistant.policy import picking
from assistant.storage import views
from assistant.toolkit import Call, Context, Question, Request, load
from config import settings
from task_tools.filing import filed

_LONG = 200  # characters
_MOST_LISTED = 50


def calls_for(request: Request, memory: Memory, *, has_model: bool) -> Sequence[Call]:
    """The calls to run, or none if the message is to be passed on."""
    context = _context(request.now, memory)
    candidate = interpret(request.message, _readers(), context)
    if candidate and not settings().calendars and "calend" not in request.message.lower():
        candidate = _from_the_list_alone(candidate)
    if candidate is None and _is_worth_keeping(request):
        candidate = blocks.offer(request.message)
    if candidate and _is_a_scripts_own_title(request, candidate):
        candidate = replace(candidate, doubt=Doubt.LITERAL)
    calls = decide(request.message, candidate, context, has_model=has_model)
    return [filed(call, request.message, context) for call in calls]


def read(message: str, now: datetime, memory: Memory | None = None) -> Candidate | None:
    """The best reading, however doubtful."""
    return interpret(message, _readers(), _context(now, memory))


def is_clear(request: Request, memory: Memory) -> bool:
    """Whether the rules alone could do it without a question."""
    candidate = read(request.message, request.now, memory)
    return candidate is not None and candidate.doubt < Doubt.WORDING


def _from_the_list_alone(candidate: Candidate) -> Candidate:
    """Someone with no calendar who asks "am I free on Thursday?" means their tasks."""
    match candidate.calls:
        case [Call(tool="check_calendar", arguments=asked)]:
            listing = Call("list_tasks", {"due": asked.get("day", "today")})
            return replace(candidate, calls=[listing])
    return candidate


def _is_worth_keeping(request: Request) -> bool:
    """A thought sent from the phone, or a long one pasted, is not lost for being unclear."""
    message = request.message
    has_words = any(map(str.isalnum, message))
    if not has_words or is_question(message) or claims.asks_for_change(message):
        return False
    return request.options.channel == "telegram" or len(message) > _LONG


def _is_a_scripts_own_title(request: Request, candidate: Candidate) -> bool:
    """Nobody is there to be asked, and a title that stays as it was typed guesses at nothing."""
    options, arguments = request.options, candidate.calls[0].arguments
    if (options.has_a_person and not options.yes) or candidate.doubt != Doubt.WORDING:
        return False
    if [call.tool for call in candidate.calls] != ["add_task"] or "also" in arguments:
        return False
    message = request.message.lower()
    guesses_a_date = "due_date" in arguments and " due:" not in message
    return message.startswith(f"add {arguments.get('title')}".lower()) and not guesses_a_date


def _context(now: datetime, memory: Memory | None) -> Context:
    context = Context(
        now,
        knows=partial(picking.knows, now=now),
        has_project=picking.has_project,
        named=partial(picking.named, now=now),
        listed=partial(views.page, now=now, limit=_MOST_LISTED),
        has_any=lambda view: bool(views.page(view, now, 1)),
        numbered=database.get,
    )
    if memory is None:
        return context
    return replace(
        context,
        it=memory.focus.pointers.it,
        shown=memory.focus.pointers.listed,
        previous=memory.focus.previous,
        unanswered=_asked_about(memory.question),
        offered=_offered(memory.question),
        model_has_asked=memory.model_has_asked,
    )


def _offered(question: Question | None) -> Call | None:
    match question and question.calls:
        case [Call(tool="add_task", guess=Guess.OFFER) as call]:
            return call
    return None


def _asked_about(question: Question | None) -> Call | None:
    """The guess that a follow-up would be about. A few stray words that were offered are not."""
    call = question.calls[0] if question else None
    if call is None or call.guess is None:
        return None
    if call.guess is Guess.OFFER and call.arguments.get("task_id") == "it":
        return None  # it is about the same task as any other "it"
    title = call.arguments.get("title")
    stray = title and not verbs.verb_of(title) and call.arguments.keys() == {"title"}
    return None if stray else call


def _readers() -> Readers:
    return Readers(load(task_tools), _learned, partial(load, skills))


def _learned(text: str, context: Context) -> Candidate | None:
    from assistant.language.learned import reader

    _load_meanings()
    return reader.read(text, context)


@cache
def _load_meanings() -> None:
    from task_tools import meanings

    for module in pkgutil.iter_modules(meanings.__path__, f"{meanings.__name__}."):
        importlib.import_module(module.name)
