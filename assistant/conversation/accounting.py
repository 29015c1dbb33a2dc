"""The two ends of a request: checking what came in, and telling the truth about what came of it."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from assistant.errors import ModelError, UserError
from assistant.language import claims
from assistant.storage import journal
from assistant.storage.connection import explained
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
    return replace(request, message=message)


@contextmanager
def accounted_for(request: Request, reply: Reply) -> Iterator[None]:
    """Whatever goes wrong, the user is told what changed and what did not."""
    try:
        with explained():
            try:
                yield
            except KeyboardInterrupt:
                _cancelled(request, reply)
    except UserError as error:
        reply.say(Text(redact(str(error)), ok=False))
    if not reply.changes and not reply.question and _change_expected(request, reply):
        reply.say(replace(NOTHING_CHANGED, ok=reply.via == "local"))
    if request.options.dry_run and reply.changes:
        reply.say(Text("Dry run: nothing was stored."))


def declined(question: Question, reply: Reply) -> None:
    reply.say(NOTHING_CHANGED)
    if question.then:
        reply.say(Text("The rest of that request was not done either."))


def finished(cut_off: bool, reply: Reply) -> None:
    """The model has no more to do. Say so if it did not really finish."""
    if cut_off:
        reply.say(
            Text("The model's reply was cut off at its length limit. Ask for less.", ok=False)
        )
    elif not reply.parts:
        raise ModelError("The model sent an empty reply. Try again.")


def is_begun(reply: Reply, *, changing: bool) -> bool:
    """Whether the rules would repeat the model's work. `changing` is whether they would write."""
    if reply.changes or reply.answered:
        return True
    looked = any(not isinstance(step.result, Failure) for step in reply.steps)
    return looked and not changing


def _cancelled(request: Request, reply: Reply) -> None:
    # Ctrl-C may have come between a commit and its receipt.
    entry = journal.find(request.key)
    told = {change.task.id for change in reply.changes}
    written = journal.changes_of(entry) if entry else []
    if untold := [change for change in written if change.task.id not in told]:
        reply.say(Receipt(untold))
    rest = " Only what is shown above was done." if reply.changes else ""
    reply.say(Text(f"Cancelled.{rest}", ok=False))


def _change_expected(request: Request, reply: Reply) -> bool:
    if NOTHING_CHANGED in reply.parts:
        return False
    called = [TOOLS.get(step.call.tool) for step in reply.steps]
    if any(tool and tool.writes for tool in called):
        return True
    if reply.via == "local":
        return False
    prose = [part.text for part in reply.parts if isinstance(part, Prose)]
    asked = claims.asks_for_change(request.message[:MAX_MESSAGE])
    return asked or any(map(claims.claims_change, prose))
