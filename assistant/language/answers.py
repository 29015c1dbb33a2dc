"""What a message means when a question is open."""

from collections.abc import Sequence

from assistant.language.references import THESE, read_ids, read_places
from assistant.language.sentences import plain
from assistant.tasks.names import fits, key_words
from assistant.tasks.task import Task

_YES = frozenset("y|yes|yeah|yep|yup|ok|okay|sure|do it|go ahead|confirm|add it".split("|"))
_NO = frozenset("n|no|nope|cancel|stop|dont|never mind|nevermind|neither|none|leave it".split("|"))


def yes_or_no(message: str) -> bool | None:
    words = [plain(word) for word in message.split()]
    words = [word for word in words if word not in ("please", "thanks")]
    phrase = " ".join(words[1:] if words[:1] == ["yes"] and words[1:] else words)
    return True if phrase in _YES else False if phrase in _NO else None


def choice(message: str, tasks: Sequence[Task]) -> list[int]:
    """The ids that the message picks among the tasks offered."""
    text = message.strip(" .!?").lower().removesuffix("please").strip(" ,")
    offered = [task.id for task in tasks]
    if text in THESE or text == "all" or (len(tasks) == 1 and yes_or_no(text)):
        return offered
    if (ids := read_ids(text)) and set(ids) <= set(offered):
        return ids
    if places := read_places(text):
        if all(-len(offered) <= place < len(offered) for place in places):
            return [offered[place] for place in places]
        return []
    named = [task.id for task in tasks if key_words(text) and fits(text, task.title)]
    return named if len(named) == 1 else []
