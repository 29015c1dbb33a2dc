"""The two ends of a request: checking what came in, and telling the truth about what came of it."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from assistant.calls import with_texts
from assistant.conversation import showing
from assistant.errors import ModelError, UserError
from assistant.language import claims
from assistant.llm.history import Completion
from assistant.storage import journal
from assistant.storage.connection import explained, follow_file
from assistant.toolkit import TOOLS, Failure, Prose, Question, Receipt, Reply, Request, Text
from config import redact

MAX_MESSAGE = 10_000  # characters
NOTHING_CHANGED = Text("Nothing changed.")


def admitted(request: Request) -> Request:
    """The request with a message that is fit to read, store and send."""
    if len(request.message) > MAX_MESSAGE:
        length = len(request.message)
        raise UserError(f"That message has {length:,} characters; the limit is {MAX_MESSAGE:,}.")
    # A key pasted by mistake must reach neither the list nor the model.
    message = redact(request.message.encode(errors="replace").decode()).strip()
    if not message:
        raise UserError("The message is empty.")
    calls = [replace(call, arguments=with_texts(call.arguments, redact)) for call in request.calls]
    return replace(request, message=message, calls=calls)


@contextmanager
def accounted_for(request: Request, reply: Reply) -> Iterator[None]:
    """Whatever goes wrong, the user is told what changed and what did not."""
    try:
        with explained():
            follow_file()
            try:
                yield
            except KeyboardInterrupt:
                _cancelled(request, reply)
    except UserError as error:
        reply.say(Text(redact(str(error)), ok=False))
    if _should_say_nothing_changed(request, reply):
        reply.say(replace(NOTHING_CHANGED, ok=reply.via == "local"))
    if request.options.dry_run and reply.has_changed:
        reply.say(Text("Dry run: nothing was stored."))


def declined(question: Question, reply: Reply) -> None:
    reply.say(NOTHING_CHANGED)
    if question.then:
        reply.say(Text("The rest of that request was not done either."))


def on_the_way(completion: Completion, reply: Reply) -> None:
    """Pass on what the model says beside its calls, unless it is only "let me look"."""
    called = [TOOLS.get(call.function.name) for call in completion.calls]
    if completion.text and any(tool and not tool.consulted for tool in called):
        reply.say(Prose(completion.text))


def finished(completion: Completion, reply: Reply) -> None:
    """The model has no more to do. Give its answer, and say so if it did not really finish."""
    showing.release(reply)
    if completion.text:
        reply.say(Prose(completion.text))
    if completion.cut_off:
        reply.say(
            Text("The model's reply was cut off at its length limit. Ask for less.", ok=False)
        )
    elif not reply.parts:
        raise ModelError("The model sent an empty reply. Try again.")


def stopped(rounds: int, reply: Reply) -> None:
    showing.release(reply)
    if not reply.question:
        reply.say(Text(f"Stopped after {rounds} rounds. Only what is shown was done.", ok=False))


def not_resumed(reply: Reply) -> None:
    """A yes has come for a model that no longer knows the request."""
    showing.release(reply)
    if not reply.question:
        reply.say(Text("If that request had more to it, the rest was not done. Ask again."))


def is_begun(reply: Reply, *, changing: bool) -> bool:
    """Whether the rules would repeat the model's work. `changing` is whether they would write."""
    if reply.has_changed or reply.answered:
        return True
    if changing:
        return False
    results = [step.result for step in reply.steps if not isinstance(step.result, Failure)]
    return any(result in reply.parts for result in results)


def _cancelled(request: Request, reply: Reply) -> None:
    # Ctrl-C may have come between a commit and its receipt.
    entry = journal.find(request.key)
    told = {change.task.id for change in reply.changes}
    if entry:
        untold = [change for change in journal.changes_of(entry) if change.task.id not in told]
        if untold:
            reply.say(Receipt(untold))
    text = "Cancelled."
    if reply.changes:
        text += " Only what is shown above was done."
    reply.say(Text(text, ok=False))


def _should_say_nothing_changed(request: Request, reply: Reply) -> bool:
    if reply.has_changed or reply.question:
        return False
    if NOTHING_CHANGED in reply.parts or _ends_by_saying_so(reply):
        return False
    return _change_expected(request, reply)


def _ends_by_saying_so(reply: Reply) -> bool:
    """Whether the reply ends with an error, or with a note such as "It is like that already"."""
    match reply.parts:
        case [*_, Failure()]:
            return True
        case [*_, Receipt(notes=notes)]:
            return bool(notes)
    return False


def _change_expected(request: Request, reply: Reply) -> bool:
    called = [TOOLS.get(step.call.tool) for step in reply.steps]
    if any(tool and tool.writes for tool in called):
        return True
    if reply.via == "local":
        return False
    prose = [part.text for part in reply.parts if isinstance(part, Prose)]
    if not prose:  # nothing understood it, or the model failed
        return not reply.steps and claims.asks_for_change(request.message[:MAX_MESSAGE])
    return any(claims.claims_change(text, having_read=bool(reply.steps)) for text in prose)
