"""What a message asks for, roughly, and whether a model's reply says that it made a change."""

import re

_ASKED = (
    "add|create|remind me|put|schedule|complete|finish|mark|tick|check off|cross|delete|remove|"
    "cancel|drop|clear|move|push|postpone|reschedule|rename|change|edit|update|reopen|restore|"
    "undo|redo|skip|snooze|tag|hide|set|bump|make (it|that|this|them|task)|done"
)
_CLAIMED = (
    "added|created|completed|marked|deleted|removed|moved|updated|saved|renamed|set|put|noted|"
    "(re)?scheduled|changed|undid|undone|restored|reopened|ticked|crossed|checked off|postponed|"
    "pushed|tagged|cancell?ed"
)
_OPENING = r"(^|[,.;:] |\b(and|then|please|you|to|also|just|now) )"
_SEEING = r"(show|list|display|print|read|open|view|cat)\b|what('?s| is| does)\b"

_OWN_DEED = (
    rf"\b(i|i've|i have)( just| now| also)? ({_CLAIMED})\b|\bi('ll| will) (remind you|remember)"
    r"|^\W*(done|all set)\s*([.!,—–-]|$)"
    rf"|^\W*(?!set|put|noted|completed( tasks|:))({_CLAIMED})\b"
)
_NEW_STATE = (
    rf"\b(you have|successfully|has been|have been|it's|is now)( just| now)? ({_CLAIMED})\b"
    r"|\bnow (due|on your|done|complete)"
)
_NOT_THIS_TURN = r"\?$|\b(if|once|earlier|already|yesterday|before)\b|^\W*(nothing|none|no \w+) ha"
# Where a reply stops speaking for itself: a letter, a quotation or a block of code.
_DRAFT_BEGINS = r"\W*(subject:|(hi|hello|hey|dear)( [\w.]+){1,3},)|>|```|---"
_OF_A_DRAFT = r"\b(draft|version|wording|shorter|longer|tone|text|e-?mail|message|stand-?up)\b"
_HANDING_OVER = r"\bhere('s| is)\b|:$|\b(the|your) (draft|wording|tone|text)\b"
_OF_WRITING = (
    r"\b(paragraph|sentence|line|word|wording|phrase|phrasing|greeting|salutation|intro(duction)?|"
    r"opening|ending|closing|conclusion|sign-?off|signature|heading|bullet|comma|emoji|tone|"
    r"verse|stanza|apology|joke)s?(?= ?[.,:;!—–]|$| (and|to|of|at|from|in|so|about)\b)"
)
_OF_THE_LIST = r"\b(tasks?|list|notes|remind\w*|due|priority)\b|#\d"


def asks_for_change(message: str) -> bool:
    if re.match(r"\W*(what|why|how|when|where|who|which)", message, re.I):
        return False
    told = r"\bi('ve| have| just| already)* (finished|completed|did|done|need to)\b|\b(is|are) done"
    return bool(re.search(rf"{_OPENING}({_ASKED})\b|{told}", message, re.I))


def asks_to_see(message: str) -> bool:
    return bool(re.search(rf"{_OPENING}({_SEEING})", message.replace("’", "'"), re.I))


def only_asks_to_see(message: str) -> bool:
    return asks_to_see(message) and not re.search(r", |\b(and|then)\b", message, re.I)


def claims_change(reply: str, *, having_read: bool = False) -> bool:
    """`having_read` the list, a model may well say that a task "has been completed"."""
    own = _own_words(reply.replace("’", "'").lower())
    hands_over_a_draft = re.search(_OF_A_DRAFT, own) and re.search(_HANDING_OVER, own)
    is_about_writing = hands_over_a_draft or re.search(_OF_WRITING, own)
    if is_about_writing and not re.search(_OF_THE_LIST, own):
        return False
    claim = _OWN_DEED if having_read else f"{_OWN_DEED}|{_NEW_STATE}"
    sentences = re.split(r"(?<=[.!?])\s+|\n", own)
    return any(re.search(claim, s) and not re.search(_NOT_THIS_TURN, s) for s in sentences)


def _own_words(reply: str) -> str:
    """The reply without what it quotes, lists or drafts."""
    lines = []
    for line in map(str.strip, re.sub(r'"[^"]*"|“[^”]*”', "it", reply).splitlines()):
        if re.match(_DRAFT_BEGINS, line):
            break
        if not re.match(r"([-*•]|\d+[.)]) ", line):
            lines.append(line)
        if line.rstrip("*").endswith(":"):
            break
    return "\n".join(lines).strip()
