"""Help by example, and what to say when a message is not understood."""

import re
from datetime import datetime

from assistant import skills
from assistant.calls import Arguments, Origin
from assistant.language.interpreter import without_bullet
from assistant.language.new_task import read_new_task
from assistant.language.sentences import plain
from assistant.tasks.task import MAX_TITLE
from assistant.text import clip, one_line
from assistant.toolkit import (
    TOOLS,
    Call,
    Forgetting,
    Options,
    Question,
    Request,
    Result,
    Text,
    load,
    tool,
)
from config import settings

# What a newcomer needs, in order.
_FIRST = "add_task list_tasks complete_task edit_task prioritize_tasks daily_briefing undo".split()
_QUESTION_WORDS = frozenset(
    "what whats when where who why how which is are am do does did can could should would will "
    "dont didnt yes no never ok thanks hi hello cancel".split()
)


@tool(
    "(help|/help|/start|?|what can (you do|i say|i ask [you]))",
    "(more help|help (more|all|skills|repeats|dates|reminders)) -> everything=true",
)
def show_help(options: Options, everything: bool = False) -> Text:
    load(skills)
    channel = options.channel
    usable = [tool for tool in TOOLS.values() if tool.works_on(channel)]
    if everything:
        examples = [example for tool in usable for example in tool.examples]
    else:
        examples = [example for name in _FIRST for example in TOOLS[name].examples[:2]]
    lines = ["Say things like:", *(f"  {example}" for example in examples)]
    lines += [] if everything else ['"help more" has the rest, from subtasks to the weather.']
    lines += (
        [] if channel == "telegram" else ['"reset" forgets the conversation, and "quit" leaves.']
    )
    return Text("\n".join(lines), digest="Help was shown.")


@tool()
def reset() -> Text:
    return Forgetting("The conversation is forgotten. Your tasks are as they were.")


def not_understood(origin: Origin, request: Request) -> list[Result]:
    """Name the problem, show the nearest thing that works, and offer to keep the thought."""
    from rapidfuzz import fuzz, process

    text = f'I didn\'t understand "{clip(one_line(origin.message), 60)}".'
    load(skills)
    examples = [example for tool in TOOLS.values() for example in tool.examples]
    nearest = process.extractOne(
        origin.message[:200],
        examples,
        scorer=fuzz.token_set_ratio,
        processor=str.lower,
        score_cutoff=70,
    )
    like = f'The nearest thing I know is "{nearest[0]}"' if nearest else f'Try "{examples[0]}"'
    text += f' {like}; "help" has more.'
    offer = _offer_to_add(origin, request.now, always=request.options.channel == "telegram")
    if not (offer or settings().has_model):
        text += ' For free-form requests, add a key with "task-agent setup".'
    return [Text(text, ok=False), *([offer] if offer else [])]


def _offer_to_add(origin: Origin, now: datetime, *, always: bool) -> Question | None:
    """Offer the message as a task, or a pasted list as one task a line, unless it is a question."""
    message = origin.message
    lines = [without_bullet(line) for line in message.splitlines() if line.strip()]
    words = [plain(word) for word in message.split(maxsplit=3) if word.lower() != "i"]
    if not always and (message.endswith("?") or len(words) < 2 or words[0] in _QUESTION_WORDS):
        return None
    first, *others = drafts = [_draft(line, now) for line in lines]
    if any(len(draft["title"]) > MAX_TITLE for draft in drafts):
        first, others = {"title": clip(one_line(message), 100), "description": message}, []
    if others:
        call = Call("add_task", first | {"also": others}, origin)
        text = f"Add these {len(lines)} lines as tasks?"
        return Question(text, [call], yes_label="Add as tasks", offer=True)
    due = f", due {first['due_date']}" if "due_date" in first else ""
    text = f'Add "{clip(first["title"], 60)}" as a task{due}?'
    return Question(text, [Call("add_task", first, origin)], yes_label="Add as a task", offer=True)


def _draft(line: str, now: datetime) -> Arguments:
    line = re.sub(r"(?i)^(add|(i )?(need to|gotta)) ", "", line)
    line = re.sub(r"(?i) (?:to|on) my (\w+) list\W*$", r" #\1", line)
    draft = read_new_task(line, now, joined=False)
    return draft.arguments if draft and "title" in draft.arguments else {"title": line}
