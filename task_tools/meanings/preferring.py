"""When the user wants to hear from the agent, and when not."""

import re

from assistant.calls import Call
from assistant.language.candidates import Candidate
from assistant.language.context import Context
from assistant.language.learned.hearing import Said
from assistant.language.learned.pieces import Kind
from assistant.language.learned.reader import meaning
from task_tools import preferences

_HOUR = re.compile(
    r"\b(?:at|to|for) (.+?)(?: (?:instead|from now on|going forward|every|each).*)?$"
    r"|(\d\S*(?: ?[ap]m)?)"
)
_HUSH = re.compile(
    r"\b(?:after|past|before|until|later than|between|from)\b.*?(?=(?: again| anymore)?$)"
)


@meaning("briefing_time", takes=[Kind.REPEAT])
def briefing_time(said: Said, context: Context) -> Candidate | None:
    found = _HOUR.search(said.whole().lower().rstrip(".!?"))
    at = None
    if found:
        at = preferences.morning_time(found[1] or found[2], context)
    return _setting("set_briefing_time", at=at) if at else None


@meaning("no_briefing")
def no_briefing(said: Said, context: Context) -> Candidate | None:
    if said.unexplained or said.has(Kind.WHEN, Kind.NUMBER, Kind.REPEAT):
        return None  # only some briefings are unwanted
    return _setting("set_briefing_time", at="off")


@meaning("quiet")
def quiet(said: Said, context: Context) -> Candidate | None:
    text = said.whole().lower().rstrip(".!")
    found = _HUSH.search(re.sub(r"(at night|overnight)$", "after 10pm", text))
    hours = preferences.quiet_hours(found[0], context) if found else None
    return _setting("set_quiet_hours", hours=hours) if hours else None


def _setting(tool: str, **arguments: str) -> Candidate:
    return Candidate([Call(tool, dict(arguments))], changes=True)
