"""Bringing tasks in from files."""

import os
import re
import sys
from pathlib import Path

import database
from assistant.storage.connection import transaction
from assistant.text import plural, unquote
from assistant.toolkit import Context, Receipt, Text, confirm, current_turn, tool

_SAMPLE = 5  # tasks shown with the question
_LONG = 5_000  # tasks; saving more takes long enough to say so


def _paths(text: str, context: Context) -> list[str] | None:
    """Names of files. "Import duty on the parcel" names none."""
    text = text.rstrip("!?,") if text.endswith("..") else text.rstrip(".!?,") or text
    if _exists(unquote(text)):
        return [unquote(text)]
    words = [unquote(word.rstrip(",")) for word in re.findall(r'"[^"]+"|\'[^\']+\'|\S+', text)]
    names = [word for word in words if word not in ("and", "")]
    plausible = (_exists(name) or re.search(r"[/\\]|\.[a-zA-Z]+$", name) for name in names)
    return names if names and all(plausible) else None


def _exists(name: str) -> bool:
    return os.path.exists(os.path.expanduser(name))  # noqa: PTH110, PTH111 (these never raise)


@tool(
    "import [[my|the] (tasks|todos|list)] [from] [[the] (file|folder)] <paths>",
    "(load|bring in|read in) [my|the] (tasks|todos) from <paths>",
    examples=("import tasks.csv",),
    readers={"paths": _paths},
    cues="import|migrat|todoist|taskwarrior",
    terminal_only=True,
)
def import_tasks(paths: list[str], _previewed: bool = False) -> Receipt:
    """Import tasks from files or folders: Todoist, Taskwarrior, todo.txt, iCalendar, CSV, JSON."""
    from assistant.formats.files import read_files
    from assistant.formats.merging import merge
    from assistant.formats.preview import preview
    from assistant.skills.files.access import named, permitted

    turn = current_turn()
    # In full, so that a yes typed in another folder is about the same files.
    full = [os.path.abspath(os.path.expanduser(path)) for path in paths]  # noqa: PTH100, PTH111
    if turn.by_model:
        for path in full:
            permitted(path, by_user=True)  # refuses keys, whoever named them
        if not all(named(path, Path(path)) for path in full):
            confirm(f"Import the tasks in {', '.join(full)}?", paths=full)
    files = read_files([Path(path) for path in full], turn.now, turn.listener.waiting)
    with transaction():
        merged = merge(files, database.next_id())
        if not _previewed:
            turn.say(Text(preview(files, merged)))
        if not (tasks := merged.new):
            return Receipt([], notes=["There is nothing new to import."])
        count = plural(len(tasks), "task")
        if turn.channel == "terminal" and sys.stdin.isatty() and not turn.dry_run:
            confirm(f"Import {count}?", tasks[:_SAMPLE], paths=full, _previewed=True)
        if len(tasks) > _LONG:
            turn.listener.waiting(f"Saving {count}")
        changes = database.save(tasks)
    return Receipt(
        changes, notes=[] if turn.dry_run else [f'Imported {count}; "undo" takes it back.']
    )
