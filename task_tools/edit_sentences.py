"""The many ways to ask for an edit, and the readers of their slots."""

import re
from contextlib import suppress

from assistant.calls import Arguments
from assistant.language import slots
from assistant.language.candidates import Filling, Reader, Unsure
from assistant.language.dates import DateError, find_dates, read_when
from assistant.language.reminder_words import lead_time
from assistant.tasks.names import is_exactly, key_words
from assistant.text import unquote
from assistant.toolkit import Context

_MOVE = "(move|reschedule|push|postpone)"
_SET = "(set|change|update|make)"
_CLEAR = "(clear|remove|delete|drop) [the]"
_CLEAR_ITS = "(clear|remove|drop) (the|its)"
_OF = "(of|for|on|from)"
_TASK = "<task_id:task>"
_KNOWN = "<task_id:known>"
_POINTED = "<task_id:pointed>"
_PROJECT = "[the|my|our] <task_id:whole_project>"
_INTRO = "<task_id:introducing>"
_FILE = f"(move|put|add|file) {_KNOWN} (to|in|into|under)"
_AFTER = "(blocked by|waiting (for|on)|depends on|depend on)"
_REMIND = "(remind me (about|of)|(add|set) [a] reminder (for|on|to))"
_OF_A_REPEAT = r"(?i)\b(ev|each)|(days|ends|ings|nights|ly)\b|\b(after|a|per|other|alternate)\b"
_BEFORE = "<remind:early> (before|beforehand|earlier|early|ahead)"

_DATES = (
    f"{_MOVE} {_TASK} (to|until) <due_date:target>",
    f"{_MOVE} {_PROJECT} (to|until) <due_date:target>",
    f"(push|postpone|defer|delay) {_PROJECT} [back] [by|for] <due_date:later>",
    f"{_MOVE} the rest [of today|of the day] (to|until) <due_date:perhaps_then> "
    "-> task_id=all tasks due today",
    "[im|i am|i] (not (going to|gonna)|wont|cant) get to <task_id:put_off> today "
    "-> due_date=tomorrow",
    "i dont (want to [do]|feel like [doing]) <task_id:put_off> today -> due_date=tomorrow",
    f"(change|set) {_KNOWN} to <estimate:hours>",  # "to 3 hours" is not "in 3 hours"
    f"add <estimate:longer> [more] to {_KNOWN}",
    f"add <due_date:later> [more] to {_KNOWN}",
    f"(change|schedule) {_KNOWN} (to|for) <due_date:target>",
    "add <task_id:ids> to <due_date:when>",
    f"(push|postpone|defer|delay) {_TASK} [back] [by|for] <due_date:later>",
    f"(postpone|defer) {_KNOWN} -> due_date=+1 day",
    f"(make {_KNOWN} [an] all day [task]|{_CLEAR} time {_OF} {_TASK}) -> due_date=all day",
    f"({_CLEAR} [due] date {_OF} {_TASK}|unschedule {_TASK}) -> clear=due_date",
    f"({_SET}|add) [the|a] deadline ({_OF}|to) {_TASK} [to|as|for] <deadline:when>",
    f"({_SET}|add) a deadline of <deadline:when> (for|on|to) {_TASK}",
    f"{_CLEAR} (deadline {_OF} {_TASK}|<task_id:with_deadline> deadline) -> clear=deadline",
    f"{_CLEAR_ITS} deadline -> task_id=it, clear=deadline",
    f"{_CLEAR_ITS} [due] date -> task_id=it, clear=due_date",
    f"{_CLEAR_ITS} time -> task_id=it, due_date=all day",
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
    f"((move|change) {_KNOWN} to|{_KNOWN} is [now]) <repeat:when> (from now on|going forward)",
    f"(move|change) (all future {_KNOWN}|{_KNOWN} series) to <repeat:when>",
)
_WORDS = (
    "(rename|retitle) <task_id:no_project> (to|as) <title:verbatim>",
    "(change|correct) <task_id:listed> to <title:perhaps_a_title>",
    "(rename|retitle) it <title:verbatim> -> task_id=it",
    f"{_SET} [the] (title|name) {_OF} {_TASK} to <title:verbatim>",
    f"[add|append] [a] (note|comment) (to|on|for) {_INTRO} <note:verbatim>",
    f"[add] [a] (note|comment) (to|on|for) {_KNOWN} (that|saying) <note:verbatim>",
    f"(note|annotate) {_INTRO} <note:verbatim>",
    f"add [a|the] note <note:verbatim> to {_POINTED}",
    f"add <note:verbatim> to the notes (of|for|on) {_KNOWN}",
    "<task_id:ids> annotate <note:verbatim>",
    f"{_SET} [the] (description|notes) {_OF} {_TASK} to <description:verbatim>",
    f"{_CLEAR} (note|notes) {_OF} {_TASK} -> clear=description",
    f"{_CLEAR_ITS} (note|notes) -> task_id=it, clear=description",
)
_PRIORITY = (
    f"(make|mark|set|flag|change) {_KNOWN} [as|to] <priority>",
    f"{_SET} [the] priority {_OF} {_TASK} (to|as) <priority>",
    f"{_CLEAR} priority {_OF} {_TASK} -> priority=medium",
)
_LABELS = (
    f"{_FILE} ([the] project <project:as_typed>|[the] <project:as_typed> project)",
    f"{_FILE} <project:label>",
    f"(change|switch) {_KNOWN} to (project <project:as_typed>|the <project:as_typed> project)",
    "<project:for_the_new_task> project -> task_id=it",
    f"{_SET} [the] project {_OF} {_TASK} to <project:as_typed>",
    f"{_CLEAR} project {_OF} {_TASK} -> clear=project",
    f"(remove|take|move) {_KNOWN} out of <:label> -> clear=project",
    f"(tag|label) {_KNOWN} ((with|as) <tags:labels>|<changes>)",
    "(tag|label) <task_id:ids> <tags:labels>",
    f"add [the|a] (tag|tags|label) <tags:labels> to {_TASK}",
    f"{_CLEAR} ((tag|tags|label) <tags:unwanted>|<tags:unwanted> tag) {_OF} {_TASK}",
    f"remove <tags:unwanted> from {_POINTED}",
    f"untag {_KNOWN} <tags:unwanted>",
    f"untag {_KNOWN} -> clear=tags",
    f"{_CLEAR_ITS} tags -> task_id=it, clear=tags",
)
_LINKS = (
    "(<task_id:ids> takes|estimate <task_id:ids> at) <estimate:duration>",
    f"{_CLEAR} estimate {_OF} {_TASK} -> clear=estimate",
    f"{_CLEAR_ITS} estimate -> task_id=it, clear=estimate",
    f"(make {_KNOWN}|{_KNOWN} is) a subtask of <parent:task>",
    f"(put|move) {_KNOWN} under <parent:pointed>",
    f"make {_KNOWN} a (toplevel|top level|separate) task -> clear=parent",
    f"[make|mark] {_KNOWN} [is|are|as] {_AFTER} <blocked_by:task>",
    f"{_KNOWN} cant (go|start|happen|be done) until <blocked_by:known> (is|are) done",
    f"do {_KNOWN} after <blocked_by:known>",
    f"<blocked_by:known> blocks {_KNOWN}",
    f"(unblock {_KNOWN}|{_KNOWN} is (no longer|not) blocked) -> clear=blocked_by",
)
_REMINDERS = (
    f"{_REMIND} {_KNOWN} {_BEFORE}",
    f"{_REMIND} {_POINTED} <remind:when>",
    "remind me about <task_id:listed> <remind:when>",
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


def listed(text: str, context: Context) -> Filling:
    """A task by its whole title, though other titles may have those words as well."""
    found = [task.id for task in context.named(text) if is_exactly(text, task.title)]
    if len(found) == 1:
        return found[0]
    return None


def no_project(text: str, context: Context) -> Filling:
    """A task, unless the words are a project's whole name and only part of a title."""
    if context.has_project(text) and not listed(text, context):
        return None
    return slots.task(text, context)


def whole_project(text: str, context: Context) -> Filling:
    """The open tasks of "#home" or "home project", unless a task is called that."""
    found = re.fullmatch(r"(?i)#(\S+)|project #?(\S+)|#?(\S+) project", text)
    if not found:
        return None
    name = "".join(found.groups(""))
    is_a_title = "#" not in text and context.named(text)
    if is_a_title or not context.has_project(name):
        return None
    return f"all #{name} tasks"


def with_deadline(text: str, context: Context) -> Filling:
    """ "Delete the tax deadline" may name a task that is called that."""
    if context.named(f"{text} deadline"):
        return None
    return slots.known(text, context)


def perhaps_then(text: str, context: Context) -> Filling:
    """ "The rest" may be of today or of some list, so the move is asked about."""
    words = target(text, context)
    if isinstance(words, str):
        return Unsure(words)
    return None


def put_off(text: str, context: Context) -> Filling:
    """News that a task must wait is not yet an order to move it."""
    tasks, today = context.named(text), context.now.date()
    is_for_later = any(task.due_date and task.due_date > today for task in tasks)
    if tasks and not is_for_later:
        return Unsure(text)
    return None


def target(text: str, context: Context) -> Filling:
    """Where a task is moved to."""
    words = slots.when(without_same_time(text), context)
    if isinstance(words, str) and only_lists_days(words, context):
        return Unsure(words)
    return words


def only_lists_days(words: str, context: Context) -> bool:
    """ "Monday and Tuesday" is read as a repeat, though no word says that it is one."""
    return bool(read_when(words, context.now).repeat) and not re.search(_OF_A_REPEAT, words)


def without_same_time(words: str) -> str:
    """A task that is moved keeps its own time, which is not the time just now."""
    return re.sub(r"(?i),? ?\b(at )?(the )?same time\b,?", "", words).strip()


def later(text: str, context: Context) -> str | None:
    """ "2 days", as a shift of the task's own date."""
    length = text.rstrip(".!")
    in_months = length.removesuffix("s").endswith((" month", " year"))
    if in_months:
        readable = isinstance(slots.when(f"in {length}", context), str)
    else:
        readable = bool(slots.duration(length, context))
    if readable:
        return f"+{length}"
    return None


def hours(text: str, context: Context) -> Filling:
    """A length of work. Days and weeks are more often meant for a date, and "14h30" for a time."""
    if re.search(r"(?i)day|week|^in |^\d\dh", text):
        return None
    return slots.duration(text, context)


def longer(text: str, context: Context) -> str | None:
    """ "Another hour", on top of the task's own length."""
    length = re.sub(r"(?i)^another (?=\d)", "", text)
    length = re.sub(r"(?i)^another ", "an ", length)
    if hours(length, context):
        return f"+{length}"
    return None


def snooze(text: str, context: Context) -> Filling:
    length = later(text, context)
    if length:
        return f"in {length[1:]}"
    return slots.when(text, context)


def early(text: str, context: Context) -> str | None:
    """What stands in front of "before"."""
    words = f"{text} before"
    with suppress(DateError):
        if lead_time(words):
            return words
    return None


def repeating(text: str, context: Context) -> Filling:
    words = slots.when(text, context)
    if isinstance(words, str) and read_when(words, context.now).repeat:
        return words
    return None


def ending(text: str, context: Context) -> str | None:
    words = slots.when(text, context)
    if isinstance(words, str):
        return f"until {words}"
    return None


def changes(text: str, context: Context) -> Arguments | None:
    """Marks as Taskwarrior's `modify` takes them, where "-tag" takes a tag off."""
    words = text.split()
    removed = [word for word in words if word[0] == "-" and word[1:2].isalpha()]
    kept = " ".join(word for word in words if word not in (*removed, "due:"))
    arguments: Arguments | None = {}
    if kept:
        arguments = slots.marks(kept, context)
    if arguments is None:
        return None
    if removed:
        arguments["tags"] = [*arguments.get("tags", ()), *removed]
    if "description" in arguments:
        arguments["note"] = arguments.pop("description")
    if "due:" in words:
        arguments["clear"] = ["due_date"]
    return arguments


def numbered(text: str, context: Context) -> Arguments | None:
    """ "8 +garden due:sat", or Taskwarrior's "8 append by cheque"."""
    number, _, rest = text.partition(" ")
    task_id = slots.ids(number, context)
    if not (task_id and rest):
        return None
    if found := changes(rest, context):
        return {"task_id": task_id} | found
    verb, _, words = rest.partition(" ")
    if verb not in ("append", "prepend") or not words or not isinstance(task_id, int):
        return None
    task = context.numbered([task_id]).get(task_id)
    if task is None:
        return None
    title = f"{task.title} {words}" if verb == "append" else f"{words} {task.title}"
    return {"task_id": task_id, "title": title}


def labels(text: str, context: Context) -> list[str] | None:
    tags = [word for word in text.rstrip(".").replace(",", " ").split() if word != "and"]
    is_a_list = "," in text or " and " in text or text[0] in "@+"
    if len(tags) == 1 or is_a_list:
        return tags
    return None


def unwanted(text: str, context: Context) -> list[str] | None:
    tags = labels(text, context)
    if not tags:
        return None
    return [f"-{tag}" for tag in tags]


def label(text: str, context: Context) -> str | None:
    """A project that is marked as one, or that exists."""
    marked = text[0] == "#" and " " not in text and not text[1:].isdigit()
    if marked:
        return text.rstrip(".")
    return slots.project(text, context)


def for_the_new_task(text: str, context: Context) -> str | None:
    """Straight after an add that had no project, "acme project" gives it one."""
    last = context.previous
    if last is None or last.tool != "add_task" or "project" in last.arguments:
        return None
    return slots.project(text, context)


def perhaps_a_title(text: str, context: Context) -> Unsure | None:
    """ "Change milk to oat milk" keeps a word of the title, which "change milk to done" doesn't."""
    keeps_a_word = any(context.named(word) for word in key_words(text).split()[:5])
    if keeps_a_word and not find_dates(text, context.now):
        return Unsure(unquote(text))
    return None


def verbatim(text: str, context: Context) -> str:
    return unquote(text)


_OF_DATES = (perhaps_then, put_off, target, later, hours, longer, snooze, early, repeating, ending)
_OF_TASKS = (listed, no_project, whole_project, with_deadline)
_OF_WORDS = (
    changes,
    numbered,
    labels,
    unwanted,
    label,
    for_the_new_task,
    perhaps_a_title,
    verbatim,
)
READERS: dict[str, Reader] = {
    reader.__name__: reader for reader in (*_OF_DATES, *_OF_TASKS, *_OF_WORDS)
}
