"""Small talk, and what to say when a message is not understood."""

from assistant import skills
from assistant.text import clip, one_line
from assistant.toolkit import TOOLS, Forgetting, Text, load, tool
from config import settings

_PLEASANTRIES = {
    "greet": 'Hello! Tell me what you have to do, like "call Sam tomorrow at 5", or say "today".',
    "thank": "You're welcome.",
    "bye": "See you.",
    "agree": "OK.",
    "leave": "OK, your list stays as it is.",
}
_LIMITS = {
    "no_sharing": 'I can\'t write to people. With sync set up, "share #shopping" shares a project.',
    "no_places": 'I can only remind you at a time, as in "remind me at 5pm to buy stamps".',
    "no_timers": 'I have no timer or alarm. The nearest is "remind me in 20 minutes to stop".',
    "no_files": 'I can\'t keep files. A link fits in a note: "add a note to 3: https://…".',
}


@tool()
def reset() -> Text:
    return Forgetting("The conversation is forgotten. Your tasks are as they were.")


@tool()
def small_talk(about: str) -> Text:
    if about in _LIMITS:
        return Text(_LIMITS[about], ok=False)
    return Text(_PLEASANTRIES[about])


def not_understood(message: str) -> Text:
    """Name the problem, and show the nearest thing that works."""
    from rapidfuzz import fuzz, process

    load(skills)
    examples = [example for tool in TOOLS.values() for example in tool.examples]
    nearest = process.extractOne(
        message[:200], examples, scorer=fuzz.token_set_ratio, processor=str.lower, score_cutoff=70
    )
    text = f'I didn\'t understand "{clip(one_line(message), 60)}".'
    if nearest:
        text += f' The nearest thing I know is "{nearest[0]}".'
    elif settings().has_model:
        text += ' "help" shows what works without the model.'
    else:
        text += ' "help" shows what I know; for anything else, add a key with "task-agent setup".'
    return Text(text, ok=False)
