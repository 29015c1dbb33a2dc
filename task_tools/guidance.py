"""Help by example, and what to say when a message is not understood."""

from assistant import skills
from assistant.language.interpreter import without_bullet
from assistant.language.new_task import read_new_task
from assistant.language.sentences import plain
from assistant.tasks.task import MAX_TITLE
from assistant.text import clip, one_line
from assistant.toolkit import TOOLS, Call, Question, Result, Text, current_turn, load, tool
from config import settings

# In the order in which a newcomer needs them; other tools follow.
_FIRST = ("add_task", "list_tasks", "complete_task", "daily_briefing", "prioritize_tasks", "undo")
_QUESTION_WORDS = frozenset(
    "what whats when where who why how which is are am do does did can could should would will "
    "dont yes no thanks hi hello".split()
)


@tool("(help|/help|/start|?|what can (you do|i say|i ask [you]))")
def show_help() -> Text:
    load(skills)
    ordered = sorted(TOOLS.values(), key=lambda t: (*_FIRST, t.name).index(t.name))
    on_phone = current_turn().channel == "telegram"
    usable = [tool for tool in ordered if not (on_phone and tool.terminal_only)]
    lines = ["Say things like:", *(f"  {example}" for t in usable for example in t.examples)]
    if not on_phone:
        lines.append('"reset" forgets the conversation, and "quit" leaves.')
    return Text("\n".join(lines), digest="Help was shown.")


def not_understood() -> list[Result]:
    """Name the problem, show the nearest thing that works, and offer to keep the thought."""
    from rapidfuzz import fuzz, process

    turn = current_turn()
    text = f'I didn\'t understand "{clip(one_line(turn.message), 60)}".'
    examples = [example for tool in TOOLS.values() for example in tool.examples]
    nearest = process.extractOne(
        turn.message[:200], examples, scorer=fuzz.WRatio, processor=str.lower
    )
    text += f' The nearest thing I know is "{nearest[0]}"; "help" has more.' if nearest else ""
    if not settings().has_model:
        text += ' For free-form requests, add a key with "task-agent setup".'
    offer = offer_to_add(turn.message, always=turn.channel == "telegram")
    return [Text(text, ok=False), *([offer] if offer else [])]


def offer_to_add(message: str, *, always: bool = False) -> Question | None:
    """Offer the message as a task, or a pasted list as one task a line, unless it is a question."""
    lines = [without_bullet(line) for line in message.splitlines() if line.strip()]
    asking = message.endswith("?") or plain(lines[0].split()[0]) in _QUESTION_WORDS
    if asking and not always:
        return None
    first, *others = drafts = [_draft(line) for line in lines]
    if any(len(draft["title"]) > MAX_TITLE for draft in drafts):
        first, others = {"title": clip(one_line(message), 100), "description": message}, []
    if others:
        also = [{k: d[k] for k in ("title", "due_date", "priority") if k in d} for d in others]
        call = Call("add_task", first | {"also": also})
        return Question(f"Add these {len(lines)} lines as tasks?", call, yes_label="Add as tasks")
    due = f", due {first['due_date']}" if "due_date" in first else ""
    text = f'Add "{clip(first["title"], 60)}" as a task{due}?'
    return Question(text, Call("add_task", first), yes_label="Add as a task")


def _draft(line: str) -> dict[str, str]:
    draft = read_new_task(line.removeprefix("add "), current_turn().now)
    return draft.arguments if draft and "title" in draft.arguments else {"title": line}
