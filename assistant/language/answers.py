"""What a message means when a question is open."""

from collections.abc import Sequence

from assistant.language.references import THESE, read_ids, read_places
from assistant.language.sentences import plain
from assistant.tasks.names import fits, key_words
from assistant.tasks.task import Task

_YES = frozenset(
    "y|yes|yeah|yea|ya|yep|yup|ok|okay|k|sure|do it|go ahead|go for it|confirm|add it|correct|"
    "thats right|exactly|sounds good|👍".split("|")
)
_NO = frozenset(
    "n|no|nope|nah|cancel|stop|dont|no dont|never mind|nevermind|nvm|neither|none|leave it|"
    "forget it|cancel that|👎".split("|")
)


def yes_or_no(message: str) -> bool | None:
    words = [plain(word) for word in message.split()]
    words = [word for word in words if word not in ("please", "thanks")]
    phrase = " ".join(words)
    if phrase.removeprefix("yes ") in _YES:
        return True
    return False if phrase.removeprefix("no ") in _NO else None


def choice(message: str, tasks: Sequence[Task]) -> list[int]:
    """The ids that the message picks among the tasks offered."""
    text = message.strip(" .!?").lower().removesuffix("please").strip(" ,")
    offered = [task.id for task in tasks]
    takes_the_only_one = len(tasks) == 1 and yes_or_no(text)
    if text in THESE or text == "all" or takes_the_only_one:
        return offered
    if (ids := read_ids(text)) and set(ids) <= set(offered):
        return ids
    if places := read_places(text):
        if all(-len(offered) <= place < len(offered) for place in places):
            return [offered[place] for place in places]
        return []
    named = [task.id for task in tasks if key_words(text) and fits(text, task.title)]
    return named if len(named) == 1 else []
