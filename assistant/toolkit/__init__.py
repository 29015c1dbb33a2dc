"""What a tool is written with: the decorator, what it can ask for, and the shapes it returns."""

from assistant.calls import Author, Call, Caller, Exposure
from assistant.language.candidates import Doubt, Filling, Unsure
from assistant.language.context import Context
from assistant.toolkit.consent import Alteration, Ask, Consent, Errand
from assistant.toolkit.focus import Focus
from assistant.toolkit.parameters import EACH, UNLISTED, ByDate, DateWords, Picks
from assistant.toolkit.reply import Listener, Reply
from assistant.toolkit.request import Answer, Conversation, Options, Request
from assistant.toolkit.results import (
    Excerpt,
    Failure,
    Forgetting,
    Noted,
    Prose,
    Question,
    Receipt,
    Report,
    Result,
    Table,
    Text,
)
from assistant.toolkit.tool import TOOLS, Tool, load, tool

__all__ = [
    "EACH",
    "TOOLS",
    "UNLISTED",
    "Alteration",
    "Answer",
    "Ask",
    "Author",
    "ByDate",
    "Call",
    "Caller",
    "Consent",
    "Context",
    "Conversation",
    "DateWords",
    "Doubt",
    "Errand",
    "Excerpt",
    "Exposure",
    "Failure",
    "Filling",
    "Focus",
    "Forgetting",
    "Listener",
    "Noted",
    "Options",
    "Picks",
    "Prose",
    "Question",
    "Receipt",
    "Reply",
    "Report",
    "Request",
    "Result",
    "Table",
    "Text",
    "Tool",
    "Unsure",
    "load",
    "tool",
]
