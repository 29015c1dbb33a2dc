"""Which project a new task goes into, when that is said without a "#"."""

import re

from msgspec.structs import replace

from assistant.calls import Arguments
from assistant.language import verbs
from assistant.storage import projects
from assistant.toolkit import Call, Context
from config import settings

_HEADED = r"(?P<name>[^:]{1,40}): +(?P<title>.+)"
_FOR_THE_PROJECT = r"(?i)(?P<title>.+) (for|in|under) (the |my |our )?(?P<name>.{1,40}) project"
_FOR = r"(?i).+ for (?P<name>.{1,40})"
_TO = r"(?i)(?P<title>.+) (to|under) (the |my |our )?(?P<name>.{1,40})"
# After these verbs, "to" is a part of the title.
_GO_WITH_TO = frozenset(
    """add apply attach bring carry come commute connect convert copy cycle deliver donate drive
    drop email explain fly forward get give go hand head invite lend link listen mail move pay post
    present push reply report respond return ride run sell send ship show speak submit switch take
    talk text transfer travel upload walk write""".split()
)


def filed(call: Call, message: str, context: Context) -> Call:
    """An add with the project that its title names, or the checklist that is being filled."""
    first = call.arguments
    if call.tool != "add_task" or "title" not in first or first.keys() & {"project", "parent"}:
        return call
    if re.search('["“]', message):  # a title in quotes is taken as it is
        return call
    others = first.get("also", [])
    if checklist := _checklist_at_hand([first, *others], context):
        return replace(call, arguments=first | {"project": checklist})
    if found := _in_the_title(first["title"], context, alone=not others):
        return replace(call, arguments=first | found)
    if not others and message.lower().startswith("add "):
        return replace(call, arguments=first | _added_to(first["title"], context))
    return call


def _added_to(title: str, context: Context) -> Arguments:
    """ "Add book hall to Spring Fair". The name must be plainly a project's, as "work" is not."""
    found = re.fullmatch(_TO, title)
    if not (found and context.has_project(found["name"])):
        return {}
    name, words = found["name"], found["title"].lower().split()
    is_plain = " " in name or projects.is_started(name)
    is_a_lone_verb = len(words) == 1 and verbs.verb_of(title)
    if not is_plain or is_a_lone_verb or words[0] in _GO_WITH_TO or _is_shared(name):
        return {}
    return {"title": found["title"], "project": name}


def _in_the_title(title: str, context: Context, *, alone: bool) -> Arguments:
    """ "acme: pricing page" and "mockups for acme". Only a heading holds for tasks that follow."""
    patterns = [_HEADED]
    if alone:
        patterns.append(_FOR_THE_PROJECT)
    for pattern in patterns:
        found = re.fullmatch(pattern, title)
        if found and context.has_project(found["name"]):
            return {"title": found["title"], "project": found["name"]}
    found = re.fullmatch(_FOR, title)
    if not (alone and found):
        return {}
    name = found["name"]
    if not context.has_project(name) or projects.is_checklist(name) or _is_shared(name):
        return {}
    return {"project": name}  # the title stays whole, as "leave for work" needs


def _is_shared(project: str) -> bool:
    """A guess must not show a task to other people."""
    if not settings().caldav:
        return False
    from assistant.sync import ledger

    return any(place.takes(project) for place in ledger.places())


def _checklist_at_hand(tasks: list[Arguments], context: Context) -> str | None:
    """Bare things go on the list that was just started, and groceries follow groceries."""
    last = context.previous
    if last is None or any(task.keys() - {"title", "also"} for task in tasks):
        return None
    name = projects.checklist_called(str(last.arguments.get("project")))
    if not name:
        return None
    from assistant.language.items import are_staples

    titles = [task["title"] for task in tasks]
    if name.lower() in projects.SHOPPING and are_staples(titles):
        return name
    if last.tool != "start_project":
        return None
    if any(" " in title and verbs.verb_of(title) for title in titles):
        return None
    return name
