"""Emptying the trash, which is the one thing that can't be undone."""

from datetime import datetime

from assistant.conversation import memory
from assistant.storage import backups, erasing, facts
from assistant.text import plural
from assistant.toolkit import Author, Consent, Errand, Forgetting, Question, Text, tool
from config import settings


def _erasing() -> Errand:
    return Errand(
        action="empty the trash", names=("trash", "bin", "deleted", "for good"), acts=True
    )


@tool(
    "(empty|clear|purge|erase|clean) [out] [the|my] (trash|bin|recycle bin)",
    "(purge|erase|permanently (delete|remove|erase)) [all] [the|my] deleted [tasks|items]",
    examples=("empty the trash",),
    cues="trash|purge|permanent|for good",
    errand=_erasing,
)
def empty_trash(author: Author, consent: Consent, now: datetime) -> Text:
    """Erase the deleted tasks and their history for good."""
    tasks = erasing.trash()
    amounts = {"deleted task": len(tasks), "forgotten fact": len(facts.forgotten())}
    count = " and ".join(plural(amount, noun) for noun, amount in amounts.items() if amount)
    if not count:
        return Text("The trash is empty.")
    question = f"Erase {count} for good, with their history? It can't be undone."
    if author.may_be_led:  # "show deleted tasks" names the trash too, so `--yes` is not enough
        consent.insist(Question(question, [], tasks, len(tasks)))
    else:
        consent.require(question, tasks)
    erasing.erase_typed(erasing.erase(tasks, now))
    memory.forget_all()
    return Forgetting(f"Erased {count}. {backups.still_held(settings().database, now.date())}")


@tool("(restore|recover) [from] [a|the|my] (backup|backups)", "(show|list) [me] [my|the] backups")
def about_backups() -> Text:
    return Text('Run "task-agent restore" in a terminal. It lists the backups, and puts one back.')
