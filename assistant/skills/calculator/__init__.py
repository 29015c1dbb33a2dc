"""Arithmetic in figures or words."""

from assistant.skills.question_openings import ASK, TELL_ME
from assistant.text import one_line
from assistant.toolkit import Context, Filling, Text, Unsure, tool


def _sum(text: str, context: Context) -> str | None:
    from assistant.skills.calculator.arithmetic import is_arithmetic

    if is_arithmetic(text):
        return text.rstrip("?.=, ")
    return None


def _bare_sum(text: str, context: Context) -> Filling:
    """With nothing before it, "10/4" or "555-0100" may be a date or a telephone number."""
    from assistant.skills.calculator.tokens import looks_like_a_label

    found = _sum(text, context)
    if found and looks_like_a_label(found):
        return Unsure(found)
    return found


def _attempt(text: str, context: Context) -> Filling:
    """After "calculate", faulty figures get their error, but "the budget" is no sum at all."""
    if found := _sum(text, context):
        return found
    if any(char.isdigit() or char == "(" for char in text):
        return Unsure(text)
    return None


@tool(
    f"({ASK}|how much is|work out|solve) [the (answer to|result of|value of)] <expression:sum>",
    f"{TELL_ME} what <expression:sum> (is|equals)",
    "what (does|do) <expression:sum> (equal|make|come to)",
    "(calculate|calc|compute|evaluate) <expression:attempt>",
    "<expression:bare_sum> [equals [what]|is what]",
    examples=("what is 15% of 847 plus the square root of 144?",),
    readers={"sum": _sum, "bare_sum": _bare_sum, "attempt": _attempt},
    cues=r"calc|math|arithmetic|sqrt|square root|percent|multipl[yi]|divided|factorial"
    r"|\d[\d.,]* ?(%|[*^×÷+] ?[\d(]|[-/x] \d|(plus|minus|times) \d)",
)
def calculate(expression: str) -> Text:
    """Do arithmetic, e.g. 15% of 847 + sqrt(144)."""
    from assistant.skills.calculator.arithmetic import evaluate

    return Text(f"{one_line(expression).rstrip('?= ')} = {evaluate(expression)}")
