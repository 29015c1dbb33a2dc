"""Things to do that are said without "add"."""

import re

from assistant.calls import Arguments, Call
from assistant.language import verbs
from assistant.language.candidates import Candidate, Doubt
from assistant.language.context import Context
from assistant.language.courtesy import is_question
from assistant.language.dates import DateError, read_when
from assistant.language.filing import with_project_marked
from assistant.language.learned.hearing import Said
from assistant.language.learned.mentions import Way
from assistant.language.learned.pieces import Kind
from assistant.language.learned.reader import meaning
from assistant.language.learned.words import joined
from assistant.language.new_task import Draft
from assistant.language.sentences import plain
from assistant.language.several import read_tasks
from task_tools.meanings.subjects import it, subject

_ALSO = r"(?i)^(oh,? )?((and|also|plus|likewise),? )+|,? (too|as well|also)[.!]?$"
_MUST = (
    r"(?i)((i|we)(['’]?ve| have)? )?((really|still|also) )?"
    r"((need|have|got) (to|2(?= [a-z]+ ))|gotta|supposed to|must|should|ought to|"
    r"(can|mustn)['’]?t forget( to)?) ((really|probably|prob|prolly|definitely|also) )?"
    r"|((i|we)(['’]?ve)? )?(have got|have|got) (?=an? )"
)
# Before a verb, these tell of a plan. They may follow the date.
_PLANNING = (
    r"(?i)\b(i|we)(['’]ll| will| plan to| need| must to|(['’]?m|['’]re| am| are) "
    r"(going to|gonna|planning to|needing to)) (?=(?P<verb>\w+))"
)
# It may follow the date: "on Friday I have physio".
_HAVING = r"(?i)\b(i|we)(['’]ve got| have got| have) (?!to |no |not |been |got |\w+ed )"
_COMING = r"(?i)^(?:the |my |our )(\S+(?: \S+)?) (?:is|are) coming (?:round |over )?"
_OUT_OF = (
    r"(?i)((i|we)(['’]?(re|m)| are| am)? )?((almost|running|ran) )?"
    r"(out of|low on|need( more)?) (?!to |an? )"
)
# An errand may open with one of these, but so may an order about a task that is not on the list.
_ORDERS = frozenset(
    "add delete remove cancel reschedule postpone mark complete remind search show list".split()
)
_ORDERS_ANYWHERE = frozenset("add cancel delete remove remind".split())
# With one of these, a fragment is more likely a remark, or an order for some other program.
_OF_A_SENTENCE = frozenset(
    """i im ill id ive me you your we it its he she they is are was were will would could should
    might has had not no dont cant wont isnt what when where why how who that this please so very
    really too looks seems feels felt sounds sucks hurts""".split()
)
_DETERMINERS = frozenset("the my our his her their everyone everything nothing nobody".split())
_PREPOSITIONS = frozenset("before after during until since because with without same".split())
_SAME_DAY = r"(?i),? (on |at )?((the |that )?same (day|date|time)|that day)\b"
_LONGEST_THING = 7  # words


@meaning("capture", free_text=True)
def capture(said: Said, context: Context) -> Candidate | None:
    """An errand or an appointment with a date is added at once. Anything less is only offered."""
    if said.mention or is_question(said.text):
        return None
    if re.search(_SAME_DAY, said.text):
        same = _on_the_same_day(said, context)
        return same.doubted() if same else None
    text = _without_the_planner(re.sub(_ALSO, "", said.text))
    must = re.match(_MUST, text)
    draft = _draft(text[must.end() :] if must else text, context)
    if draft is None:
        return None
    tasks = [draft.arguments, *draft.arguments.get("also", ())]
    candidate = Candidate([Call("add_task", draft.arguments)], True, draft.doubt)
    if any(context.named(task["title"]) for task in tasks):
        candidate = candidate.doubted()  # it may be news of that task
    if not all("due_date" in task for task in tasks):
        return None if said.addressed else candidate.doubted(Doubt.UNASKED)
    if any(_has_passed(task["due_date"], context) for task in tasks):
        return None
    if _has_an_afterthought(draft, said):
        plain_enough = False
    elif must:
        plain_enough = not draft.arguments["title"].lower().startswith(("be ", "know ", "not "))
    else:
        plain_enough = all(
            _is_errand(task["title"]) and _is_booked(task, said, context) for task in tasks
        )
    if plain_enough and not said.addressed:
        return candidate
    return candidate.doubted(Doubt.UNASKED)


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
            again = found.call(last.tool, **same)
            if said.has("too", "well", "same", "ditto"):
                return again
            return again.doubted()
    if re.search(_SAME_DAY, said.text):
        return _on_the_same_day(said, context)
    offer = capture(said, context)
    if offer and context.offered:
        return _offered_together(context.offered, offer.calls[0])
    if offer is None or last is None or context.unanswered:
        return offer
    if last.tool not in ("add_task", "edit_task"):
        return offer
    arguments = offer.calls[0].arguments
    opening = plain(arguments["title"].split()[0])
    one_more_to_edit = last.tool == "edit_task" and opening in _DETERMINERS  # "and the haircut"
    if one_more_to_edit or not _is_errand(arguments["title"]):
        return offer
    projects = {task.project for task in it(context).tasks}
    if len(projects) == 1 and (project := projects.pop()):
        arguments = {"project": project} | arguments
    draft = _draft(re.sub(_ALSO, "", said.text), context)
    return Candidate([Call("add_task", arguments)], True, draft.doubt if draft else offer.doubt)


def _offered_together(first: Call, second: Call) -> Candidate:
    """ "And eggs" must not take the place of the milk that is still on offer."""
    added = dict(second.arguments)
    further = added.pop("also", ())
    others = [*first.arguments.get("also", ()), added, *further]
    return Candidate([Call("add_task", first.arguments | {"also": others})], True, Doubt.UNASKED)


def _on_the_same_day(said: Said, context: Context) -> Candidate | None:
    """ "Also buy stamps the same day" takes the date of the task that was just spoken of."""
    tasks = it(context).tasks
    draft = _draft(re.sub(_SAME_DAY, "", re.sub(_ALSO, "", said.text)), context)
    if not (draft and len(tasks) == 1 and tasks[0].due_date):
        return None
    at = draft.arguments.get("due_date")
    if at is None and "same time" in said.text:
        at = tasks[0].due_time
    due = f"{tasks[0].due_date} {at}" if at else str(tasks[0].due_date)
    return Candidate([Call("add_task", draft.arguments | {"due_date": due})], True, draft.doubt)


def _without_the_planner(text: str) -> str:
    planning = re.search(_PLANNING, text)
    if planning is None or planning["verb"].lower() not in verbs.ERRANDS:
        return text
    return text[: planning.start()] + text[planning.end() :]


def _draft(text: str, context: Context) -> Draft | None:
    text = re.sub(_HAVING, "", text, count=1)
    text = re.sub(r"^(\w+)(['’]s| has) got ", r"\1 has ", text)
    if shortage := re.match(_OUT_OF, text):
        text = f"get {text[shortage.end() :]}"
    text = re.sub(_COMING, r"\1 ", text, count=1)
    draft = read_tasks(with_project_marked(text, context), context.now, joined=False)
    if draft and "title" in draft.arguments:
        return draft
    return None


def _has_passed(words: str, context: Context) -> bool:
    try:
        return read_when(words, context.now).day < context.now.date()
    except DateError:
        return False  # the tool says what is wrong with it


def _has_an_afterthought(draft: Draft, said: Said) -> bool:
    """Whether the title ends in words that came after the date: "gym tomorrow, maybe"."""
    afterthought = re.search(r"(?:, | [-–—] )([^,]+)$", draft.arguments["title"])
    if afterthought is None:
        return False
    dates = said.all(Kind.WHEN, Kind.REPEAT)
    following = joined(said.words[dates[-1].end :]) if dates else ""
    return afterthought[1] in following


def _is_errand(title: str) -> bool:
    """Whether it reads as a title, and not as a sentence."""
    words = [plain(word) for word in title.split()]
    if words[0].removesuffix("s") in _ORDERS or _ORDERS_ANYWHERE.intersection(words[1:2]):
        return False
    if len(words) == 1 and words[0] in verbs.VERBS - verbs.ERRANDS:  # "clear Friday"
        return False
    if any(map(verbs.is_past, words[:3])) or words[0] in _PREPOSITIONS:
        return False
    if words[1:2] == ["has"] and words[2:]:  # "Mia has soccer"
        del words[1]
    if verbs.verb_of(title):
        return _OF_A_SENTENCE.isdisjoint(words[1:3]) and {"i", "you", "not"}.isdisjoint(words)
    if len(words) > 2 and words[1].endswith("ing") and words[2] in _DETERMINERS:
        return False  # "Jo's covering my shift"
    return len(words) <= _LONGEST_THING and _OF_A_SENTENCE.isdisjoint(words)


def _is_booked(task: Arguments, said: Said, context: Context) -> bool:
    """Whether its date is a plan. That of "bad traffic today" or "my knee hurts tonight" is not."""
    title, due = task["title"], task["due_date"]
    if verbs.verb_of(title):
        return not (said.has("is", "are") and " the " in title)  # "make sure the party is Friday"
    if said.has("due", Kind.REPEAT) or task.keys() > {"title", "due_date"}:
        return True
    if any(map(str.isdigit, due)):
        return True
    words = [plain(word) for word in title.split()]
    # "The party is on Friday" is a plan, unlike "the cat sneezed" or "pretend the party is".
    if not _DETERMINERS.isdisjoint(words[1:2] if said.has("is", "are") else words[:1]):
        return False
    return read_when(due, context.now).day > context.now.date()
