"""All of a turn that needs no model: memory, answers, the local rules and the closing truth."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace

import tools
from assistant.errors import ModelError, UserError
from assistant.language import answers, claims, slots
from assistant.language.interpreter import Reading
from assistant.language.references import THESE, THIS_ONE
from assistant.llm.digest import OUTSIDE, digest
from assistant.llm.history import Function, History, ToolCall, add_calls, trim
from assistant.storage import journal, state
from assistant.storage.connection import explained
from assistant.text import clip
from assistant.toolkit import (
    TOOLS,
    Call,
    Context,
    Failure,
    Memory,
    Prose,
    Question,
    Receipt,
    Text,
    Turn,
)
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


def point_at(ids: Sequence[int], turn: Turn) -> None:
    """Make "it" mean these tasks in a turn that is yet to begin."""
    memory = replace(recall(turn), it=list(dict.fromkeys(ids)), at=turn.now.timestamp())
    state.jot(f"memory:{turn.channel}", memory)


@contextmanager
def accounted_for(turn: Turn, history: History) -> Iterator[None]:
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
            turn.say(Text(NOTHING_CHANGED.text, ok=turn.via == "local"))
        if turn.dry_run and turn.changes:
            turn.say(Text("Dry run: nothing was stored."))
        trim(history)


def begin(turn: Turn, history: History) -> None:
    """Check the message, and pick up what the channel remembers."""
    if len(turn.message) > MAX_MESSAGE:
        length, turn.message = len(turn.message), turn.message[:80]
        raise UserError(f"That message has {length:,} characters; the limit is {MAX_MESSAGE:,}.")
    # A key pasted by mistake must reach neither the list nor the model.
    turn.message = redact(turn.message.encode(errors="replace").decode()).strip()
    if not turn.message and not turn.chosen:
        raise UserError("The message is empty.")
    turn.memory = recall(turn)
    # A one-shot command follows on from the last one. A script keeps its own history.
    if not history and turn.memory.recap and turn.channel != "python":
        said, outcome = turn.memory.recap
        history += [{"role": "user", "content": said}, {"role": "assistant", "content": outcome}]
    history.append({"role": "user", "content": turn.message})


def handled_locally(turn: Turn, history: History) -> bool:
    """Do what needs no model, and say whether that finishes the turn."""
    command, question = turn.message.lower().lstrip("/"), turn.memory.question
    if turn.chosen or command == "help":
        _run(turn.chosen or [Call("show_help")], turn, history)
    elif command == "reset":
        history.clear()
        turn.memory, turn.via = Memory(), "local"
        turn.say(Text("The conversation is forgotten. Your tasks are as they were."))
    elif question and answers.yes_or_no(turn.message) is False:
        turn.via = "local"
        turn.say(NOTHING_CHANGED)
        history.append({"role": "assistant", "content": NOTHING_CHANGED.text})
    elif question and (call := _answer(question, turn.message)):
        turn.message = question.about or turn.message  # so that undo names the request
        _run([call], turn, history)
        return not _model_goes_on(question, turn)
    elif not settings().has_model:
        _by_rules(tools.understand(turn.message), turn, history)
    elif settings().fast_path and (reading := _certain(turn)):
        _run(reading.calls, turn, history)
    else:
        return False
    return True


def relay(turn: Turn, words: str, *, cut_off: bool) -> None:
    """Add the model's own words to the reply."""
    if words.strip():
        turn.say(Prose(words.strip()))
    if cut_off:
        turn.say(Text("The model's reply was cut off at its length limit. Ask for less.", ok=False))


def fall_back(turn: Turn, history: History, error: ModelError) -> None:
    """No model answers. The rules take over, unless the model has already done their part."""
    reading = tools.understand(turn.message)
    begun = any(not isinstance(result, Failure) for _, result in turn.calls)
    if turn.changes or (begun and not (reading and reading.changes)):
        turn.say(Text(f"{error} Only what is shown above was done.", ok=False))
    else:
        turn.say(Text(str(error)))
        turn.calls.clear()
        turn.via, turn.by_model = "none", False
        _by_rules(reading, turn, history)


def name_undone(turn: Turn, names: Sequence[str]) -> None:
    if names:
        turn.say(Text(f"Not done: {', '.join(name.replace('_', ' ') for name in names)}."))


def _certain(turn: Turn) -> Reading | None:
    """The rules' reading, unless it is doubtful or the model knows better what is meant."""
    reading, memory = tools.understand(turn.message), turn.memory
    if not (reading and reading.sure):
        return None
    pointer = str(reading.calls[0].arguments.get("task_id")).lower()
    if (pointer in THIS_ONE or pointer in THESE) and not memory.it:
        return None
    asked = memory.recap and memory.recap[1].endswith("?")  # "Friday or Saturday?"
    return None if asked and slots.period(turn.message, Context(turn.now)) else reading


def _model_goes_on(question: Question, turn: Turn) -> bool:
    """Whether the model, which had to wait for this answer, has more to do."""
    result = turn.parts[-1]
    if not (question.by_model and settings().has_model) or isinstance(result, Failure | Question):
        return False
    has_read = isinstance(result, Text) and result.outside
    return has_read or bool(re.search(r"\b(and|then|also) \D", question.about, re.I))


def _by_rules(reading: Reading | None, turn: Turn, history: History) -> None:
    if reading:
        _run(reading.calls, turn, history)
        return
    for part in guidance.not_understood():
        turn.say(part)
    history.append({"role": "assistant", "content": "I didn't understand that."})


def _run(calls: Sequence[Call], turn: Turn, history: History) -> None:
    """Run the user's own calls. They enter the history as a model's would."""
    turn.via = "local"
    for done, call in enumerate(calls, 1):
        result = tools.run(call)
        given = {name: value for name, value in call.arguments.items() if name[0] != "_"}
        function = Function(call.tool, msgspec.json.encode(given).decode())
        add_calls(history, [ToolCall(function)])[0]["content"] = digest(result, turn.now)
        only_adds = all(later.tool == "add_task" for later in calls[done:])
        if isinstance(result, Question) or (isinstance(result, Failure) and not only_adds):
            name_undone(turn, [later.tool for later in calls[done:]])
            return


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
    """Note what the next turn may refer to. Other people's text is left out."""
    speaker = "tool" if turn.calls else "assistant"
    outcome = next((m["content"] or "" for m in reversed(history) if m["role"] == speaker), "")
    if turn.question:  # the model may be resumed after the answer, in another process
        turn.memory.recap = clip(turn.message, 1000), "I asked whether to go ahead."
    elif (turn.calls or turn.via == "model") and not turn.tainted and OUTSIDE not in outcome:
        turn.memory.recap = clip(turn.message, 200), outcome[-600:]
    else:
        turn.memory.recap = None
    if turn.via != "local" and not (turn.changes or turn.shown):
        turn.memory.it = []  # the talk has moved on, to something that the rules can't see


def _change_expected(turn: Turn) -> bool:
    if NOTHING_CHANGED in turn.parts:
        return False
    if any(call.tool in TOOLS and TOOLS[call.tool].writes for call, _ in turn.calls):
        return True
    if turn.via == "local":
        return False
    claimed = any(isinstance(p, Prose) and claims.claims_change(p.text) for p in turn.parts)
    return claimed or claims.asks_for_change(turn.message)
