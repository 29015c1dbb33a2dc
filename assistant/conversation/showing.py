"""Which results of a model's calls the user is shown: the answer, and not the work.

A receipt is shown at once. Anything else is held back until it is known what became of it: a list
may turn out to have been only consulted, and an error may be put right.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from assistant.calls import Arguments, Call, Caller
from assistant.language import claims
from assistant.tasks.words import words_of
from assistant.toolkit import (
    TOOLS,
    Excerpt,
    Failure,
    Noted,
    Question,
    Receipt,
    Reply,
    Report,
    Result,
    Table,
    Text,
)
from assistant.toolkit.arguments import items_of
from assistant.toolkit.reply import Step


def tell(step: Step, reply: Reply) -> None:
    """Pass on the result of the step that was last recorded, now or later."""
    if step.call.origin.by is not Caller.MODEL:
        reply.say(step.result)
    elif isinstance(step.result, Receipt | Noted):
        release(reply, finished=False)
        reply.say(step.result)
    elif not _is_only_for_the_model(step.result):
        reply.held.append(step)


def release(reply: Reply, *, finished: bool = True) -> None:
    """Show what was held back and is part of the answer. Errors wait until the end."""
    held, reply.held = reply.held, []
    for step in held:
        place = next(at for at, other in enumerate(reply.steps) if other is step)
        later = [other for other in reply.steps[place + 1 :] if _went_through(other)]
        if not isinstance(step.result, Failure):
            if not _was_consulted(step, later):
                reply.say(step.result)
        elif not finished:
            reply.held.append(step)
        elif step.result not in reply.parts and not _was_repaired(step.call, later):
            reply.say(step.result)


@contextmanager
def released_after(reply: Reply) -> Iterator[None]:
    """However the model's turn ends, nothing stays held back."""
    try:
        yield
    finally:
        release(reply)


def _is_only_for_the_model(result: Result) -> bool:
    if isinstance(result, Report):
        return False
    return isinstance(result, Text) and not result.text


def _went_through(step: Step) -> bool:
    return not isinstance(step.result, Failure)


def _was_consulted(step: Step, later: Sequence[Step]) -> bool:
    """Whether the model fetched this result as a means to its later steps, not as the answer."""
    result, message = step.result, step.call.origin.message
    if isinstance(result, Excerpt):
        return not claims.only_asks_to_see(message)
    is_listing = isinstance(result, Table) or step.call.tool == "show_task"
    if not (is_listing and later):
        return False
    listed = _tasks_in(result)
    if not listed:  # a search that missed, and was tried in other words
        return any(isinstance(other.result, Table) for other in later) or not _is_wanted(step)
    for other in later:
        is_selection = isinstance(other.result, Table) and other.call.arguments.get("task_id")
        if is_selection or other.call.tool == "read_tasks":
            return True
        acted = isinstance(other.result, Receipt | Question) and listed & _tasks_in(other.result)
        if acted and not _is_wanted(step):
            return True
    return False


def _is_wanted(step: Step) -> bool:
    return claims.asks_to_see(step.call.origin.message)


def _tasks_in(result: Result) -> set[int]:
    match result:
        case Receipt():
            return {change.task.id for change in result.changes}
        case Failure():
            return set()
    return {task.id for task in result.tasks}


def _was_repaired(failed: Call, later: Sequence[Step]) -> bool:
    """Whether later calls did all that a failed one was for."""
    tool = TOOLS.get(failed.tool)
    if tool is None or not tool.description:  # the model can't have meant that tool
        return bool(later)
    if tool.consulted and not tool.errand:  # it was only finding something out
        return bool(later)
    if failed.tool == "list_tasks" and any(step.call.tool == "read_tasks" for step in later):
        return True
    retries = [step for step in later if step.call.tool == failed.tool]
    return all(any(_makes_good(item, step) for step in retries) for item in _items(failed))


def _makes_good(failed: Arguments, retry: Step) -> bool:
    """Whether the retry did what one item of a failed call was for."""
    message = retry.call.origin.message
    due = str(failed.get("due_date", ""))
    is_users_date = bool(due) and due.lower() in message.lower()
    may_be_renamed = retry.call.tool != "add_task" and not isinstance(retry.result, Question)
    before = _subject(failed)
    for item in _items(retry.call):
        if is_users_date and "due_date" not in item:
            continue  # the date was given up, not put right
        after = _subject(item)
        if before <= after or (after and after <= before):
            return True
        # Other words may be another name for the same thing, unless the user spoke of both.
        user_named_both = bool(after) and (before | after) <= _words(message)
        if may_be_renamed and not user_named_both:
            return True
    return False


def _items(call: Call) -> Iterator[Arguments]:
    """What a call was to do, one task at a time."""
    for item in items_of(TOOLS[call.tool].function, call.arguments):
        named = item.get("task_id")
        if isinstance(named, list):
            yield from (item | {"task_id": one} for one in named)
        else:
            yield item


def _subject(item: Arguments) -> set[str]:
    """The words for what an item is about: a task, a title, a place, a file."""
    if "task_id" in item or "title" in item:
        return _words(item.get("task_id") or item.get("title"))
    return _words(next((value for name, value in item.items() if name != "due_date"), None))


def _words(value: object) -> set[str]:
    if value is None:
        return set()
    return set(words_of(str(value)))
