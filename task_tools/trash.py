"""Emptying the trash, which is the one thing that can't be undone."""

from datetime import datetime

from assistant.conversation import memory
from assistant.storage import backups, erasing
from assistant.text import plural
from assistant.toolkit import Consent, Errand, Forgetting, Options, Text, tool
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
def empty_trash(consent: Consent, options: Options, now: datetime) -> Text:
    """Erase the deleted tasks and their history for good."""
    tasks = erasing.trash()
    if not tasks:
        return Text("The trash is empty.")
    count = plural(len(tasks), "deleted task")
    consent.require(f"Erase {count} for good, with their history? It can't be undone.", tasks)
    erasing.erase_typed(erasing.erase(tasks, now))
    memory.forget_all()
    return Forgetting(f"Erased {count}. {backups.still_held(settings().database, now.date())}")


@tool("(restore|recover) [from] [a|the|my] (backup|backups)", "(show|list) [me] [my|the] backups")
def about_backups() -> Text:
    return Text('Run "task-agent restore" in a terminal. It lists the backups, and puts one back.')
