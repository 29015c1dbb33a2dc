"""What a tool is written with: the decorator, the shapes it returns and the current turn."""

from assistant.language.sentences import Call, Context, Unsure
from assistant.toolkit.results import Ask, Failure, Prose, Question, Receipt, Result, Table, Text
from assistant.toolkit.tool import TOOLS, Tool, load, tool
from assistant.toolkit.turn import Listener, Memory, Turn, confirm, current_turn

__all__ = [
    "TOOLS",
    "Ask",
    "Call",
    "Context",
    "Failure",
    "Listener",
    "Memory",
    "Prose",
    "Question",
    "Receipt",
    "Result",
    "Table",
    "Text",
    "Tool",
    "Turn",
    "Unsure",
    "confirm",
    "current_turn",
    "load",
    "tool",
]
