"""The many ways to ask for an edit, and the readers of their slots."""

from typing import Any

from assistant.language import slots
from assistant.language.dates import DateError, read_when
from assistant.language.reminder_words import lead_time
from assistant.language.sentences import Reader
from assistant.text import unquote
from assistant.toolkit import Context, Unsure

_MOVE = "(move|reschedule|push|postpone|defer|shift|delay|bump|put off)"
_SET = "(set|change|update|make)"
_CLEAR = "(clear|remove|delete|drop) [the]"
_OF = "(of|for|on|from)"
_TASK = "<task_id:task>"
_KNOWN = "<task_id:known>"
_POINTED = "<task_id:pointed>"
_INTRO = "<task_id:introducing>"
_FILE = f"(move|put|add|file) {_KNOWN} (to|in|into|under)"
_AFTER = "(blocked by|waiting (for|on)|depends on|depend on)"
_REMIND = "(remind me (about|of)|(add|set) [a] reminder (for|on|to))"
_BEFORE = "<remind:early> (before|beforehand|earlier|early|ahead)"

_DATES = (
    f"[i need to] {_MOVE} {_TASK} [back|out|forward] (to|until|till|for) <due_date:target>",
    f"{_MOVE} <task_id:single> from <:when> to <due_date:target>",
    f"(change|set|update|schedule) {_KNOWN} (to|for) <due_date:when>",
    f"({_SET}|add) [the|a] [due] (date|time) ({_OF}|to) {_TASK} [to] <due_date:when>",
    f"(make|set) {_KNOWN} due <due_date:when>",
    f"(make|do) {_POINTED} <due_date:when>",
    "add <task_id:ids> to <due_date:when>",
    f"{_KNOWN} is (due|now [due]) <due_date:when> [now]",
    "(its [now] due|(move|push) to|actually [make (it|that)]) <due_date:when> -> task_id=it",
    f"(push|postpone|defer|delay) {_TASK} [back] [by|for] <due_date:later>",
    f"move {_KNOWN} (back [by] <due_date:later>|<due_date:later> later)",
    f"(postpone|defer) {_KNOWN} -> due_date=+1 day",
    f"(make {_KNOWN} [an] all day [task]|{_CLEAR} time {_OF} {_TASK}) -> due_date=all day",
    f"({_CLEAR} [due] date {_OF} {_TASK}|unschedule {_TASK}) -> clear=due_date",
    f"({_SET}|add) [the|a] deadline ({_OF}|to) {_TASK} [to|as|for] <deadline:when>",
    f"({_SET}|add) a deadline of <deadline:when> (for|on|to) {_TASK}",
    f"{_KNOWN} (has a deadline [of]|deadline [is]|must be done by) <deadline:when>",
    f"[the] deadline {_OF} {_KNOWN} is <deadline:when>",
    f"{_CLEAR} (deadline {_OF} {_TASK}|{_KNOWN} deadline) -> clear=deadline",
    f"(hide {_TASK}|dont show me {_KNOWN}) (until|till) <hidden_until:when>",
    f"hide {_TASK} for <hidden_until:snooze>",
    f"unhide {_TASK} -> clear=hidden_until",
)
_SERIES = (
    f"(make {_KNOWN} [repeat|recur]|repeat {_KNOWN}) <due_date:repeating>",
    f"(stop repeating {_TASK}|stop {_KNOWN} [from] (repeating|recurring)) -> clear=repeat",
    f"(stop|end|{_CLEAR}) [the] (repeat|series|recurrence) {_OF} {_TASK} -> clear=repeat",
    f"((stop|end) {_KNOWN} series|{_KNOWN} shouldnt repeat) -> clear=repeat",
    f"(repeat {_KNOWN} until|(stop|end) {_KNOWN} [series] (on|after)) <repeat:ending>",
    f"(move|change) {_KNOWN} to <repeat:when> from now on",
    f"(move|change) (all future {_KNOWN}|{_KNOWN} series) to <repeat:when>",
)
_WORDS = (
    f"(rename|retitle) {_TASK} (to|as) <title:verbatim>",
    f"{_SET} [the] (title|name) {_OF} {_TASK} to <title:verbatim>",
    f"[add|append] [a] (note|comment) (to|on|for) {_INTRO} <note:verbatim>",
    f"[add] [a] (note|comment) (to|on|for) {_KNOWN} (that|saying) <note:verbatim>",
    f"(note|annotate) {_INTRO} <note:verbatim>",
    f"add [a|the] note <note:verbatim> to {_POINTED}",
    f"add <note:verbatim> to the notes (of|for|on) {_KNOWN}",
    "<task_id:ids> annotate <note:verbatim>",
    f"{_SET} [the] (description|notes) {_OF} {_TASK} to <description:verbatim>",
    f"{_CLEAR} (note|notes) {_OF} {_TASK} -> clear=description",
)
_PRIORITY = (
    f"(make|mark|set|flag|change) {_KNOWN} [as|to] <priority>",
    f"{_SET} [the] priority {_OF} {_TASK} (to|as) <priority>",
    f"{_KNOWN} (is|are) [a] <priority> priority",
    f"add <priority> to {_POINTED}",
    f"({_KNOWN} (is|are) (urgent|important)|(prioritise|prioritize) {_KNOWN}) -> priority=high",
    f"({_KNOWN} (is not|isnt) urgent|(deprioritise|deprioritize) {_TASK}) -> priority=low",
    f"{_CLEAR} priority {_OF} {_TASK} -> priority=medium",
)
_LABELS = (
    f"{_FILE} ([the] project <project:as_typed>|[the] <project:as_typed> project)",
    f"{_FILE} <project:label>",
    f"{_SET} [the] project {_OF} {_TASK} to <project:as_typed>",
    f"{_CLEAR} project {_OF} {_TASK} -> clear=project",
    f"(remove|take) {_KNOWN} (from|out of) <:label> -> clear=project",
    "rename [the] [project] <task_id:whole_project> to <project:as_typed>",
    f"(tag|label) {_KNOWN} ((with|as) <tags:labels>|<changes>)",
    "(tag|label) <task_id:ids> <tags:labels>",
    f"add [the|a] (tag|tags|label) <tags:labels> to {_TASK}",
    f"{_CLEAR} ((tag|tags|label) <tags:unwanted>|<tags:unwanted> tag) {_OF} {_TASK}",
    f"remove <tags:unwanted> from {_POINTED}",
    f"untag {_KNOWN} <tags:unwanted>",
)
_LINKS = (
    f"{_KNOWN} (takes|will take|should take) [about] <estimate:duration>",
    f"{_KNOWN} is a <estimate:duration> (job|task)",
    f"(estimate|{_SET} [the] estimate {_OF}) {_KNOWN} [at|to|as] <estimate:duration>",
    f"{_CLEAR} estimate {_OF} {_TASK} -> clear=estimate",
    f"(make {_KNOWN}|{_KNOWN} is) a subtask of <parent:task>",
    f"(put|move) {_KNOWN} under <parent:pointed>",
    f"make {_KNOWN} a (toplevel|top level|separate) task -> clear=parent",
    f"[make|mark] {_KNOWN} [is|are|as] {_AFTER} <blocked_by:task>",
    f"do {_KNOWN} after <blocked_by:known>",
    f"<blocked_by:known> blocks {_KNOWN}",
    f"(unblock {_KNOWN}|{_KNOWN} is (no longer|not) blocked) -> clear=blocked_by",
)
_REMINDERS = (
    f"{_REMIND} {_KNOWN} {_BEFORE}",
    f"{_REMIND} {_POINTED} <remind:when>",
    f"[also] remind me {_BEFORE} [{_KNOWN}] -> task_id=it",
    "remind me [about it|of it] again <remind:when> -> task_id=it",
    f"(dont remind|stop reminding) me (about|of|to) {_KNOWN} -> clear=remind",
    f"(turn off|mute) [the] (reminder|reminders) {_OF} {_KNOWN} -> clear=remind",
    f"{_CLEAR} (reminder|reminders) (for {_POINTED}|(on|from) {_KNOWN}) -> clear=remind",
    f"no (reminder|reminders) [(for|on) {_KNOWN}] -> task_id=it, clear=remind",
    f"snooze [{_KNOWN}] [[for|until|till] <remind:snooze>] -> task_id=it, remind=in 1 hour",
)
_SHORTHAND = (
    "(edit|modify|mod|change|update|set) <task_id:ids> <changes>",
    "<task_id:ids> (modify|mod) <changes>",
    "<numbered>",
    f"add <changes> [to {_POINTED}] -> task_id=it",
)
FORMS = _DATES + _SERIES + _WORDS + _PRIORITY + _LABELS + _LINKS + _REMINDERS + _SHORTHAND


def target(text: str, context: Context) -> Any:
    """Where a task is moved to. A lone number is most likely an hour."""
    hour = len(text) <= 2 and text.isdecimal() and slots.when(f"at {text}", context)
    return Unsure(hour) if isinstance(hour, str) else slots.when(text, context)


def later(text: str, context: Context) -> str | None:
    """ "2 days", as a shift of the task's own date."""
    length = text.rstrip(".!")
    in_months = length.removesuffix("s").endswith((" month", " year"))
    readable = slots.when(f"in {length}", context) if in_months else slots.duration(length, context)
    return f"+{length}" if isinstance(readable, str) else None


def snooze(text: str, context: Context) -> Any:
    length = later(text, context)
    return f"in {length[1:]}" if length else slots.when(text, context)


def early(text: str, context: Context) -> str | None:
    """What stands in front of "before"."""
    try:
        return f"{text} before" if lead_time(f"{text} before") else None
    except DateError:
        return None


def repeating(text: str, context: Context) -> Any:
    words = slots.when(text, context)
    return words if isinstance(words, str) and read_when(words, context.now).repeat else None


def ending(text: str, context: Context) -> str | None:
    words = slots.when(text, context)
    return f"until {words}" if isinstance(words, str) else None


def changes(text: str, context: Context) -> dict[str, Any] | None:
    """Marks as Taskwarrior's `modify` takes them, where "-tag" takes a tag off."""
    words = text.split()
    removed = [word for word in words if word[0] == "-" and word[1:2].isalpha()]
    emptied = {"clear": ["due_date"]} if "due:" in words else {}
    kept = " ".join(word for word in words if word not in (*removed, "due:"))
    arguments = slots.marks(kept, context) if kept else {}
    if arguments is None:
        return None
    if removed:
        arguments["tags"] = [*arguments.get("tags", ()), *removed]
    if "description" in arguments:
        arguments["note"] = arguments.pop("description")
    return arguments | emptied


def numbered(text: str, context: Context) -> dict[str, Any] | None:
    """ "8 +garden due:sat"."""
    number, _, rest = text.partition(" ")
    task_id = slots.ids(number, context)
    found = changes(rest, context) if task_id and rest else None
    return found and {"task_id": task_id} | found


def labels(text: str, context: Context) -> list[str] | None:
    tags = [word for word in text.rstrip(".").replace(",", " ").split() if word != "and"]
    return tags if len(tags) == 1 or "," in text or " and " in text or text[0] in "@+" else None


def unwanted(text: str, context: Context) -> list[str] | None:
    tags = labels(text, context)
    return tags and [f"-{tag}" for tag in tags]


def label(text: str, context: Context) -> str | None:
    """A project that is marked as one, or that exists."""
    marked = text[0] == "#" and " " not in text and not text[1:].isdigit()
    return text.rstrip(".") if marked else slots.project(text, context)


def whole_project(text: str, context: Context) -> str | None:
    name = None if context.knows(text) and text[0] != "#" else slots.project(text, context)
    return f"everything in #{name}" if name and " " not in name else None


def verbatim(text: str, context: Context) -> str:
    return unquote(text)


_OF_DATES = (target, later, snooze, early, repeating, ending)
_OF_WORDS = (changes, numbered, labels, unwanted, label, whole_project, verbatim)
READERS: dict[str, Reader] = {reader.__name__: reader for reader in (*_OF_DATES, *_OF_WORDS)}
