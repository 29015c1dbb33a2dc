"""All of a turn that needs no model: memory, answers, the local rules and the closing truth."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import msgspec

import tools
from assistant.errors import ModelError, UserError
from assistant.language import answers
from assistant.llm.digest import OUTSIDE, digest
from assistant.llm.history import Function, History, ToolCall, add_calls, trim
from assistant.storage import journal, state
from assistant.storage.connection import explained
from assistant.text import clip
from assistant.toolkit import TOOLS, Call, Failure, Memory, Prose, Question, Receipt, Text, Turn
from config import redact, settings
from task_tools import guidance

MAX_MESSAGE = 10_000  # characters
REMEMBERED_FOR = 10 * 60  # seconds
NOTHING_CHANGED = Text("Nothing changed.")


def recall(turn: Turn) -> Memory:
    memory = state.get(f"memory:{turn.channel}", Memory)
    return memory if memory and abs(turn.now.timestamp() - memory.at) < REMEMBERED_FOR else Memory()


def remember(turn: Turn) -> None:
    turn.memory.at, turn.memory.question = turn.now.timestamp(), turn.question
    state.jot(f"memory:{turn.channel}", turn.memory)


@contextmanager
def held(turn: Turn, history: History) -> Iterator[None]:
    """Run a turn so that, whatever goes wrong, the user is told what changed and what did not."""
    with turn.running():
        try:
            with explained():
                try:
                    yield
                except KeyboardInterrupt:
                    _cancelled(turn)
                _recap(turn, history)
                remember(turn)
        except UserError as error:
            turn.say(Text(redact(str(error)), ok=False))
        if not turn.changes and not turn.question and _change_expected(turn):
            turn.say(NOTHING_CHANGED)
        trim(history)


def settle(turn: Turn, history: History) -> bool:
    """Begin the turn, and finish it too unless it is one for the model."""
    if len(turn.message) > MAX_MESSAGE:
        length, turn.message = len(turn.message), turn.message[:80]
        raise UserError(f"That message has {length:,} characters; the limit is {MAX_MESSAGE:,}.")
    # A key pasted by mistake must reach neither the list nor the model.
    turn.message = redact(turn.message.encode(errors="replace").decode()).strip()
    if not turn.message and not turn.chosen:
        raise UserError("The message is empty.")
    turn.memory = recall(turn)
    command = turn.message.lower().lstrip("/")
    if command == "reset" and not turn.chosen:
        history.clear()
        turn.memory, turn.via = Memory(), "local"
        turn.say(Text("The conversation is forgotten. Your tasks are as they were."))
        return True
    # A one-shot command follows on from the last one. A script keeps its own history.
    if not history and turn.memory.recap and turn.channel != "python":
        said, outcome = turn.memory.recap
        history += [{"role": "user", "content": said}, {"role": "assistant", "content": outcome}]
    history.append({"role": "user", "content": turn.message})
    if turn.chosen or command == "help":
        return _run(turn.chosen or [Call("show_help")], turn, history)
    question = turn.memory.question
    if question and answers.yes_or_no(turn.message) is False:
        turn.via = "local"
        turn.say(NOTHING_CHANGED)
        history.append({"role": "assistant", "content": NOTHING_CHANGED.text})
        return True
    if question and (call := _answer(question, turn.message)):
        _run([call], turn, history)
        # The model asked to read something and had to wait for a yes; now it can go on.
        read = turn.parts[-1]
        return not (settings().has_model and isinstance(read, Text) and read.outside)
    if not settings().has_model:
        return _by_rules(turn, history)
    reading = tools.understand(turn.message) if settings().fast_path else None
    return bool(reading and reading.sure and _run(reading.calls, turn, history))


def relay(turn: Turn, words: str, *, cut_off: bool) -> None:
    """Add the model's own words to the reply."""
    if words.strip():
        turn.say(Prose(words.strip()))
    if cut_off:
        turn.say(Text("The model's reply was cut off at its length limit. Ask for less.", ok=False))


def fall_back(turn: Turn, history: History, error: ModelError) -> None:
    """No model answers. The rules take over, unless the model has already done part of it."""
    if any(not isinstance(result, Failure) for _, result in turn.calls):
        turn.say(Text(f"{error} Only what is shown above was done.", ok=False))
    else:
        turn.say(Text(str(error)))
        turn.calls.clear()
        turn.via, turn.by_model = "none", False
        _by_rules(turn, history)


def _by_rules(turn: Turn, history: History) -> bool:
    if reading := tools.understand(turn.message):
        return _run(reading.calls, turn, history)
    for part in guidance.not_understood():
        turn.say(part)
    history.append({"role": "assistant", "content": "I didn't understand that."})
    return True


def _run(calls: Sequence[Call], turn: Turn, history: History) -> bool:
    """Run the user's own calls. They enter the history as a model's would."""
    turn.via = "local"
    for done, call in enumerate(calls, 1):
        result = tools.run(call)
        given = {name: value for name, value in call.arguments.items() if name[0] != "_"}
        function = Function(call.tool, msgspec.json.encode(given).decode())
        add_calls(history, [ToolCall(function)])[0]["content"] = digest(result, turn.now)
        if isinstance(result, Failure | Question) and calls[done:]:
            name_undone(turn, [call.tool for call in calls[done:]])
            break
    return True


def name_undone(turn: Turn, names: Sequence[str]) -> None:
    if names:
        turn.say(Text(f"Not done: {', '.join(name.replace('_', ' ') for name in names)}."))


def _answer(question: Question, message: str) -> Call | None:
    if question.name is None:
        return question.call if answers.yes_or_no(message) else None
    ids = answers.choice(message, question.tasks)
    return question.choosing(ids) if ids else None


def _cancelled(turn: Turn) -> None:
    # Ctrl-C may have come between a commit and its receipt.
    request = journal.find(turn.request)
    told = {change.task.id for change in turn.changes}
    if untold := [
        c for c in (journal.changes_of(request) if request else ()) if c.task.id not in told
    ]:
        turn.say(Receipt(untold))
    rest = " Only what is shown above was done." if turn.changes else ""
    turn.say(Text(f"Cancelled.{rest}", ok=False))


def _recap(turn: Turn, history: History) -> None:
    outcome = next((m["content"] for m in reversed(history) if m["role"] == "tool"), "")
    if turn.question:  # the model may be resumed after the answer, in another process
        turn.memory.recap = clip(turn.message, 1000), "I asked whether to go ahead."
    elif turn.calls and not turn.tainted and OUTSIDE not in outcome:
        turn.memory.recap = clip(turn.message, 200), clip(outcome, 600)
    else:
        turn.memory.recap = None


def _change_expected(turn: Turn) -> bool:
    if NOTHING_CHANGED in turn.parts:
        return False
    if any(call.tool in TOOLS and TOOLS[call.tool].writes for call, _ in turn.calls):
        return True
    if turn.via == "local":
        return False
    claimed = any(isinstance(p, Prose) and answers.claims_change(p.text) for p in turn.parts)
    return claimed or answers.asks_for_change(turn.message)
