"""When opening, closing, reading, fetching or sending something waits for a yes."""

import re

from assistant.calls import Arguments, Call, Caller, Exposure, Origin
from assistant.tasks.words import words_of
from assistant.text import clip, one_line
from assistant.toolkit import Consent, Errand, Question, Tool
from assistant.toolkit.consent import PLANTED


def check(errand: Errand, tool: Tool, call: Call, consent: Consent) -> None:
    origin = call.origin
    if origin.by is Caller.MODEL and not _is_named(errand, origin):
        question = f"Let the model {errand.action}?"
        if origin.exposure > errand.overlooks and tool.writes and not errand.caution:
            consent.insist_on(errand.action)
            return
        if origin.exposure > errand.overlooks:
            consent.insist(Question(f"{question} {PLANTED} {errand.caution}".rstrip(), []))
            return
        if errand.private:
            consent.require(f"{question} You didn't name that.")
            return
    if errand.caution:
        consent.require(f"{errand.action[0].upper()}{errand.action[1:]}? {errand.caution}")


def lookup(tool: Tool, arguments: Arguments, origin: Origin) -> Errand:
    """The errand of a tool that reaches a service."""
    sent = ", ".join(str(arguments[name]) for name in tool.sends or () if name in arguments)
    if sent:
        return Errand(action=f'look up "{clip(one_line(sent), 200)}"', words=sent)
    action = f"run {tool.name.replace('_', ' ')}"
    is_judged_later = tool.alters is not None  # the guard then looks at what it would change
    return Errand(action=action, granted=is_judged_later or tool.is_cued_by(origin.message))


def _is_named(errand: Errand, origin: Origin) -> bool:
    if errand.granted:
        return True
    names = list(errand.names)
    if errand.words is not None:
        if not set(words_of(errand.words)) <= set(words_of(origin.message)):
            return False
        if not names:
            return True
    if origin.exposure == Exposure.NONE:
        names += errand.plain_names
    return any(_stands_in(name, origin.message) for name in names)


def _stands_in(name: str, message: str) -> bool:
    """Whether the message has the name whole, and not as a piece of a path or an address."""
    whole = rf"(?<![\w./\\~-]){re.escape(one_line(name))}(?![./\\?#:-]?\w)"
    return bool(re.search(whole, one_line(message), re.I))
