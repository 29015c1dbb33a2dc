"""Things to do that are said without "add"."""

import re

from assistant.calls import Call
from assistant.language import verbs
from assistant.language.candidates import Candidate, Doubt
from assistant.language.context import Context
from assistant.language.dates import DateError, read_when
from assistant.language.learned.hearing import Said
from assistant.language.learned.mentions import Way
from assistant.language.learned.reader import meaning
from assistant.language.new_task import Draft
from assistant.language.sentences import plain
from assistant.language.several import read_tasks
from task_tools.meanings.subjects import it, subject

_ALSO = re.compile(r"^(oh,? )?((and|also|plus),? )+|,? (too|as well|also)[.!]?$", re.IGNORECASE)
_MUST = re.compile(
    r"((i|we)(['’]?ve| have)? )?((really|still|also) )?"
    r"(need to|have to|got to|gotta|must|should|ought to|(can|mustn)['’]?t forget( to)?) "
    r"|((i|we)(['’]?ve)? )?(have got|have|got) (?=an? )",
    re.IGNORECASE,
)
_OUT_OF = re.compile(
    r"((i|we)(['’]?(re|m)| are| am)? )?((almost|running|ran) )?"
    r"(out of|low on|need( more)?) (?!to |an? )",
    re.IGNORECASE,
)
# An errand may open with one of these, but so may an order about a task that is not on the list.
_ORDERS = frozenset("add delete remove cancel reschedule postpone mark complete".split())
# With one of these, a fragment is more likely a remark, or an order for some other program.
_OF_A_SENTENCE = frozenset(
    """i im ill id me you your we it its he she they is are was were will would could should might
    has had not no dont cant wont what when where why how who that this please""".split()
)
_LONGEST_THING = 7  # words


@meaning("capture", free_text=True)
def capture(said: Said, context: Context) -> Candidate | None:
    """An errand or an appointment with a date is added at once. Anything less is only offered."""
    if said.mention or said.has("?"):
        return None
    text = _ALSO.sub("", said.text)
    must = _MUST.match(text)
    draft = _draft(text[must.end() :] if must else text, context)
    if draft is None:
        return None
    tasks = [draft.arguments, *draft.arguments.get("also", ())]
    candidate = Candidate([Call("add_task", draft.arguments)], True, draft.doubt)
    if not all("due_date" in task for task in tasks):
        return None if said.addressed else candidate.doubted(Doubt.UNASKED)
    if any(_has_passed(task["due_date"], context) for task in tasks):
        return None
    plain_enough = all(_is_errand(task["title"], stated=bool(must)) for task in tasks)
    return candidate if plain_enough and not said.addressed else candidate.doubted(Doubt.UNASKED)


@meaning("also", free_text=True)
def also(said: Said, context: Context) -> Candidate | None:
    """ "Also coffee" does to coffee what the last message did."""
    last = context.previous
    if last and said.mention and said.mention.way != Way.POINTER and not said.unexplained:
        found = subject(said, context)
        if found and last.tool == "complete_task":
            return found.call(last.tool)
        if found and last.tool in ("delete_task", "skip_task", "edit_task"):
            same = {name: value for name, value in last.arguments.items() if name != "task_id"}
            return found.call(last.tool, **same).doubted()
    offer = capture(said, context)
    if not (offer and last and last.tool == "add_task") or context.unanswered:
        return offer
    arguments = offer.calls[0].arguments
    if not _is_errand(arguments["title"], stated=False):
        return offer
    projects = {task.project for task in it(context).tasks}
    if len(projects) == 1 and (project := projects.pop()):
        arguments = {"project": project} | arguments
    draft = _draft(_ALSO.sub("", said.text), context)
    return Candidate([Call("add_task", arguments)], True, draft.doubt if draft else offer.doubt)


def _draft(text: str, context: Context) -> Draft | None:
    if shortage := _OUT_OF.match(text):
        text = f"get {text[shortage.end() :]}"
    draft = read_tasks(text, context.now, joined=False)
    return draft if draft and "title" in draft.arguments else None


def _has_passed(words: str, context: Context) -> bool:
    try:
        return read_when(words, context.now).day < context.now.date()
    except DateError:
        return False  # the tool says what is wrong with it


def _is_errand(title: str, *, stated: bool) -> bool:
    """`stated` is whether the user said that they have to do it."""
    words = [plain(word) for word in title.split()]
    if stated:
        return words[0] not in ("be", "know", "not")
    if words[0] in _ORDERS:
        return False
    if verbs.verb_of(title):
        return _OF_A_SENTENCE.isdisjoint(words[:2]) and not {"i", "you", "not", "dont"} & {*words}
    return len(words) <= _LONGEST_THING and _OF_A_SENTENCE.isdisjoint(words)
