"""Bringing tasks in from files."""

import sys
from itertools import chain

import database
from assistant.language import filenames
from assistant.storage.connection import transaction
from assistant.text import plural
from assistant.toolkit import Receipt, Text, confirm, current_turn, tool

_SAMPLE = 5  # tasks shown with the question
_LONG = 5_000  # tasks; saving more takes long enough to say so


@tool(
    "import [[my|the] (tasks|todos|list)] [from] [[the] (file|folder)] <paths>",
    "(load|bring in|read in) [my|the] (tasks|todos) from <paths>",
    examples=("import tasks.csv",),
    readers={"paths": filenames.paths},
    cues="import|migrat|todoist|taskwarrior",
    terminal_only=True,
)
def import_tasks(paths: list[str], _previewed: bool = False) -> Receipt:
    """Import tasks from files or folders: Todoist, Taskwarrior, todo.txt, iCalendar, CSV, JSON."""
    from assistant.formats.files import files_at, read_files
    from assistant.formats.merging import merge
    from assistant.formats.preview import preview
    from assistant.skills.files.access import named, permitted

    turn = current_turn()
    # In full, so that a yes typed in another folder is about the same files.
    places = [filenames.full_path(path) for path in paths]
    full = [str(place) for place in places]
    if turn.by_model:
        for file in chain.from_iterable(map(files_at, places)):
            permitted(str(file), by_user=True)  # refuses keys, whoever named them
        if not all(map(named, full, places)):
            confirm(f"Import the tasks in {', '.join(full)}?", paths=full)
    files = read_files(places, turn.now, turn.listener.waiting)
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
