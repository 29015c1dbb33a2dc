"""Bringing tasks in from files."""

from itertools import chain
from pathlib import Path

from msgspec.structs import replace

import database
from assistant.language import filenames
from assistant.storage import projects, revisions
from assistant.storage.connection import take_long, transaction
from assistant.text import plural
from assistant.toolkit import Author, Caller, Consent, Errand, Listener, Options, Receipt, tool

_SAMPLE = 5  # tasks shown with the question
_LONG = 5_000  # tasks; saving more takes long enough to say so


def _reading(paths: list[str], caller: Caller) -> Errand:
    from assistant.skills.files import access

    full = [str(filenames.full_path(path)) for path in paths]
    errand = Errand(action="import", private=True)
    if caller is Caller.MODEL and len(paths) == 1:  # with several, it always has to ask
        errand = access.reading(paths[0])
    # In full, so that a yes typed in another folder is about the same files.
    return replace(errand, action=f"import the tasks in {', '.join(full)}", settled={"paths": full})


@tool(
    "import [[my|the] (tasks|todos|list)] [from] [[the] (file|folder)] <paths>",
    "(load|bring in|read in) [my|the] (tasks|todos) from <paths>",
    examples=("import tasks.csv",),
    readers={"paths": filenames.paths},
    cues="import|migrat|todoist|taskwarrior|ticktick|takeout|obsidian",
    terminal_only=True,
    errand=_reading,
)
def import_tasks(
    paths: list[str],
    author: Author,
    consent: Consent,
    listener: Listener,
    options: Options,
    encoding: str | None = None,
) -> Receipt:
    """Import other task apps' exports, CSV, iCalendar or checklists, from files or folders."""
    from assistant.formats.files import files_at, read_files
    from assistant.formats.merging import merge
    from assistant.formats.preview import preview
    from assistant.skills.files import access

    places = [Path(path) for path in paths]
    if author.by is Caller.MODEL:
        for file in chain.from_iterable(map(files_at, places)):
            access.permitted(str(file))  # refuses keys, whoever named them
    files = read_files(places, author.now, listener.waiting, encoding)
    with transaction(listener.held_up):
        take_long()
        merged = merge(files, database.next_id())
        tasks, found = merged.new, preview(files, merged)
        checklists = {name for file in files for name in file.checklists}
        del files  # a large import's copy of every task
        if not tasks:
            return Receipt([], heading=found, notes=["There is nothing new to import."])
        count = plural(len(tasks), "task")
        if options.attended and not options.dry_run:
            consent.require(f"Import {count}?", tasks[:_SAMPLE], about=paths, preface=found)
            if not options.yes:
                found = ""  # it came with the question
        if len(tasks) > _LONG:
            listener.waiting(f"Saving {count}")
        for name in checklists & {task.project for task in tasks}:
            if not projects.exists(name):  # or the user's own tasks would leave the main list
                revisions.put(f"{revisions.CHECKLIST}{name}", True, author)
        changes = database.save(tasks, author)
    if options.dry_run:
        return Receipt(changes, heading=found, notes=[])
    return Receipt(changes, heading=found, notes=[f'Imported {count}; "undo" takes it back.'])


@tool(terminal_only=True)
def take_over(
    path: str, author: Author, consent: Consent, listener: Listener, options: Options
) -> Receipt:
    # The user has just agreed to this very file.
    return import_tasks([path], author, consent, listener, replace(options, attended=False))
