"""Whether a message asks for a change, and whether a model's reply says that it made one."""

import re

_ASKED = (
    "add|create|remind me|put|schedule|complete|finish|mark|tick|check off|cross|delete|remove|"
    "cancel|drop|clear|move|push|postpone|reschedule|rename|change|edit|update|reopen|restore|"
    "undo|redo|skip|snooze|tag|hide|set|bump|make (it|that|this|them|task)|done"
)
_CLAIMED = (
    "added|created|completed|marked|deleted|removed|moved|updated|saved|renamed|set|put|noted|"
    "(re)?scheduled|changed|undid|undone|restored|reopened|ticked|crossed|checked off|postponed"
)


def asks_for_change(message: str) -> bool:
    if re.match(r"\W*(what|why|how|when|where|who|which)", message, re.I):
        return False
    opening = r"(^|[,.;:] |\b(and|then|please|you|to|also|just|now) )"
    told = r"\bi('ve| have| just| already)* (finished|completed|did|done|need to)\b|\b(is|are) done"
    return bool(re.search(rf"{opening}({_ASKED})\b|{told}", message, re.I))


def claims_change(reply: str) -> bool:
    subject = r"i|i['’]ve|i have|you have|successfully|has been|have been|it['’]s|is now"
    claim = (
        rf"^\W*(done|all set|(?!set|put)({_CLAIMED}))\b|\b({subject})( just| now)? ({_CLAIMED})\b"
        r"|\bnow (due|on your|done|complete)|\bi['’]ll remind you"
    )
    return bool(re.search(claim, reply, re.I))
