"""The words of the list's filters, by kind, spelled as `plain` gives them."""

from assistant.tasks.task import PRIORITY_WORDS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _meaning(argument: str, value: str, words: str) -> dict[str, tuple[str, str]]:
    return dict.fromkeys(words.split(), (argument, value))


LIST_NOUNS = _words("task tasks todo todos list reminder reminders")
ASKING = _words("show list what whats")
# Enough on their own to be about the list, as "late" or "urgent" are not.
SELF_EVIDENT = _words("due overdue undated upcoming completed deleted blocked inbox p1")
DATE_OPENERS = _words(
    "by this in coming next last after before since between until past end rest new weekend"
)

EVERY = _words("all everything every")
SEVERAL = _words("tasks todos reminders overdue")
# Words that neither widen nor narrow a choice of tasks.
NEUTRAL = {
    *EVERY,
    *LIST_NOUNS,
    *_words("my the of on in for from with that thats is are due items things open pending ones"),
    "to do",
}

MEANINGS = {
    **_meaning("status", "completed", "done completed finished accomplish"),
    **_meaning("status", "deleted", "deleted removed trashed"),
    **_meaning("due", "overdue", "overdue late missed"),
    **_meaning("due", "undated", "undated unscheduled someday"),
    **_meaning("due", "upcoming", "upcoming coming soon"),
    **_meaning("inbox", "true", "inbox"),
    **_meaning("due", "hidden", "hidden"),
    **_meaning("due", "blocked", "blocked"),
    **_meaning("due", "repeating", "repeating recurring repeats"),
    **{word: ("priority", PRIORITY_WORDS[word]) for word in "urgent important p1 p2 p3 p4".split()},
    **{f"{level}priority": ("priority", level) for level in ("high", "medium", "low")},
    **{f"priority:{letter}": ("priority", PRIORITY_WORDS[letter]) for letter in "hml"},
}

# Several words that stand for one.
PHRASES = {
    phrase: word
    for word, phrases in {
        "to do": "to do|to dos|get done|be done|to finish|to complete|to accomplish|to get done",
        "pending": "not done|not finished|not completed|not yet done",
        "overdue": "past due|behind on|did i miss|have i missed|slipped",
        "upcoming": "coming up",
        "hidden": "waiting tasks",
        "undated": "no date|no due date|without a date|without dates|without a due date",
        "completed": "did i do|did i get done|did i complete|did i finish|have i done|got done",
        "deleted": "did i delete",
        "highpriority": "high priority|top priority",
        "mediumpriority": "medium priority",
        "lowpriority": "low priority",
        "inbox": "no project|without a project",
    }.items()
    for phrase in phrases.split("|")
}
LONGEST_PHRASE = 4

MARKS = {
    "#": "project",
    "project:": "project",
    "pro:": "project",
    "proj:": "project",
    "@": "tag",
    "+": "tag",
    "tag:": "tag",
    "due:": "due",
}
LABELS = {"project": "project"} | dict.fromkeys(("tag", "tagged", "label", "labelled"), "tag")

KNOWN = {*NEUTRAL, *ASKING, *SELF_EVIDENT, *MEANINGS, "me"}
