"""The words with which people ask about their list, by kind, spelled as `plain` gives them."""

from assistant.tasks.task import PRIORITY_WORDS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _meaning(argument: str, value: str, words: str) -> dict[str, tuple[str, str]]:
    return dict.fromkeys(words.split(), (argument, value))


LIST_NOUNS = _words(
    "task tasks todo todos list lists reminder reminders chore chores errand errands agenda plate "
    "checklist tasklist todolist backlog"
)
MEMORY_VERBS = _words("remind reminded remember remembering forget recall")
WHAT = _words("what whats which anything everything things thing all stuff something")
# Enough on their own to be about the list, as "late" or "urgent" are not.
SELF_EVIDENT = _words("due overdue undated upcoming completed deleted blocked inbox p1")
# About the list only beside a date: "what do I have tomorrow", "anything on Friday".
WITH_DATE = _words("have got on planned scheduled doing")
YES_NO_OPENERS = _words("is are do does did have has check see look confirm verify when was were")
CHANGE_OPENERS = _words("set make put add create remember include finish write note dont keep")
CHANGE_VERBS = _words("delete remove complete finish mark move cancel clear")
DATE_OPENERS = _words(
    "by this in coming next last after before since between until past end rest new weekend"
)

EVERY = _words("all everything every")
SEVERAL = _words("tasks todos reminders overdue")
IN_A_SELECTION = (
    (
        EVERY
        | LIST_NOUNS
        | _words("my the of on in for from with that thats is are due items things")
    )
    | _words("open pending ones")
    | {"to do"}
)

_FILLER = _words(
    """a about according active added after again aloud already also am an and announce any are as
    ask asked at back be been before being bring by can complete consist consists contain
    contains content contents could count created current currently describe display down each
    earlier else entire ever far for from full get give go going had having hear help here how
    i id if ill im in included incomplete inform instruct it item items iterate ive just know
    last later left let lets like listed looking looks loud made many me mention mentioning
    mind more much must my myself name need needed needs next noted now of off one ones open
    our out outstanding over pending per placed plan please points print pull read recap
    recite regarding remain remaining remains repeat request requested review right run
    rundown running said saved say share should show showing so some speak state still
    summarise summarize supposed tell that thats the them there these they this those through
    to told tried try trying unfinished up updated us various view walk want wanted we whether
    whole will wish with wonder wondering would written wrote yet you your"""
)

MEANINGS = {
    **_meaning("status", "completed", "done completed finished finish accomplished"),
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
        "overdue": "past due|behind on",
        "upcoming": "coming up",
        "hidden": "waiting tasks",
        "undated": "no date|no due date|without a date|without dates|without a due date",
        "remember": "not to forget|not forget|not want to forget|keep in mind|bear in mind",
        "completed": "did i do|did i get done|did i complete|did i finish|have i done",
        "deleted": "did i delete",
        "highpriority": "high priority|top priority",
        "mediumpriority": "medium priority",
        "lowpriority": "low priority",
        "inbox": "no project|without a project",
        "when": "what time|at what time|what day",
    }.items()
    for phrase in phrases.split("|")
}
LONGEST_PHRASE = 4

MARKS = {
    "#": "project",
    "project:": "project",
    "@": "tag",
    "+": "tag",
    "tag:": "tag",
    "due:": "due",
}
LABELS = {"project": "project"} | dict.fromkeys(("tag", "tagged", "label", "labelled"), "tag")

KNOWN = (
    (_FILLER | LIST_NOUNS | MEMORY_VERBS | WHAT | SELF_EVIDENT | WITH_DATE | EVERY)
    | (YES_NO_OPENERS | CHANGE_OPENERS)
    | MEANINGS.keys()
)
# A request to see tasks that is longer than a filter or two has at least one of these.
EVIDENCE = (
    LIST_NOUNS | MEMORY_VERBS | SELF_EVIDENT | WITH_DATE | MEANINGS.keys() | LABELS.keys()
) | _words("do dos mind left pending priority date complete accomplish delete anything")
