"""The openings of a question, for the skills' sentence forms."""

from assistant.language.slots import SHOW

# "I'd like to know" arrives as "know": the interpreter takes the politeness off.
_TO_KNOW = "(know|i need to know|i wanna know|let me know|do you know|check|look up|find [out])"

TELL_ME = f"[{_TO_KNOW}|tell me|show me]"  # before "what", "how" and the like
ASK = f"({SHOW}|{_TO_KNOW}|({_TO_KNOW}|tell me) (whats|what is))"  # before the thing wanted
