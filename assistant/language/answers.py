"""What a message means when a question is open, and whether it asks for a change at all."""

import re
from collections.abc import Sequence

from assistant.language.references import THESE, read_ids, read_places
from assistant.language.sentences import plain
from assistant.tasks.names import key_words
from assistant.tasks.task import Task

_YES = frozenset("y|yes|yeah|yep|yup|ok|okay|sure|do it|go ahead|confirm|add it".split("|"))
_NO = frozenset("n|no|nope|cancel|stop|dont|never mind|nevermind|neither|none|leave it".split("|"))
_CHANGE_VERBS = (
    "add|create|remind me|put|schedule|complete|finish|mark|tick|check off|cross|delete|remove|"
    "cancel|drop|clear|move|push|postpone|reschedule|rename|change|edit|update|reopen|restore|"
    "undo|redo|skip|snooze|tag|hide|set|bump|make (it|that|this|them|task)|done"
)


def yes_or_no(message: str) -> bool | None:
    words = [plain(word) for word in message.split()]
    words = [word for word in words if word not in ("please", "thanks")]
    phrase = " ".join(words[1:] if words[:1] == ["yes"] and words[1:] else words)
    return True if phrase in _YES else False if phrase in _NO else None


def choice(message: str, tasks: Sequence[Task]) -> list[int]:
    """The ids that the message picks among the tasks offered."""
    text = message.strip(" .!").lower()
    offered = [task.id for task in tasks]
    if text in THESE or text == "all" or (len(tasks) == 1 and yes_or_no(text)):
        return offered
    if ids := read_ids(text):
        return ids if set(ids) <= set(offered) else []
    if places := read_places(text):
        return (
            [offered[p] for p in places] if all(abs(p + 0.5) < len(offered) for p in places) else []
        )
    words = set(key_words(text).split())
    named = [task.id for task in tasks if words and words <= set(key_words(task.title).split())]
    return named if len(named) == 1 else []


def asks_for_change(message: str) -> bool:
    opening = r"(^|[,.;:] |\b(and|then|please|you|to|also|just|now) )"
    told = (
        r"\bi('ve| have| just| already)* (finished|completed|did|done|need to)\b|\b(is|are) done\b"
    )
    return bool(re.search(rf"{opening}({_CHANGE_VERBS})\b|{told}", message, re.I))


def claims_change(reply: str) -> bool:
    """Whether a model's reply says that it changed something."""
    verbs = (
        "added|created|completed|marked|deleted|removed|moved|updated|saved|renamed|set|scheduled"
    )
    claim = rf"^\W*(done|all set|{verbs})\b|\b(i|i['’]ve|i have|has been|have been) ({verbs})\b"
    return bool(re.search(claim, reply, re.I))
