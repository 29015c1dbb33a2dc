"""Models repeat themselves. A call that has had its effect is not run again."""

from collections.abc import Sequence

from assistant.calls import Call, Caller, Exposure
from assistant.toolkit import Failure, Question, Receipt, Table, Text
from assistant.toolkit.reply import Step, changes_in

_ALREADY_RAN = "Not run again: it ran once in this turn. Answer the user."
NOT_AGAIN = Text("", digest=_ALREADY_RAN)


def is_repeat(call: Call, steps: Sequence[Step]) -> bool:
    if call.origin.by is not Caller.MODEL:
        return False
    if _echoes_a_receipt(call, steps):
        return True
    changed_since = False
    for step in reversed(steps):
        result = step.result
        ran = result is not NOT_AGAIN and not isinstance(result, Failure | Question)
        if ran and _gist(step.call) == _gist(call):
            if isinstance(result, Text) and result.exposure == Exposure.FETCHED:
                return False  # it reads on, as in a long file
            is_listing = isinstance(result, Table) or call.tool == "read_tasks"
            may_differ_now = is_listing and changed_since
            return not may_differ_now
        changed_since |= isinstance(result, Receipt)
    return False


def _echoes_a_receipt(call: Call, steps: Sequence[Step]) -> bool:
    """A small model may take "Added #7 Mow the lawn" for one more thing to add."""
    if _ALREADY_RAN in str(call.arguments):
        return True
    title = str(call.arguments.get("title"))
    changes = changes_in(step.result for step in steps)
    return any(f" #{change.task.id} {change.task.title}" in title for change in changes)


def _gist(call: Call) -> tuple[str, dict[str, str]]:
    """A call without the ways in which a model varies the spelling of the same thing."""
    given = {name: value for name, value in call.arguments.items() if value}
    return call.tool, {name: str(value).strip("[]'").lower() for name, value in given.items()}
