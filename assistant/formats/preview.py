"""What an import is about to do, in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from assistant.formats.merging import Merge
from assistant.formats.task_file import TaskFile
from assistant.language.dates import When
from assistant.tasks.wording import day_words
from assistant.text import clip, one_line, plural

_SHOWN = 8


def preview(files: Sequence[TaskFile], merge: Merge) -> str:
    read = [file for file in files if not file.refusal]
    remarks = dict.fromkeys(remark for file in read for remark in file.remarks)
    return "\n".join([_found(read), *remarks, *_doubts(files), *_against_the_list(merge)])


def _found(files: Sequence[TaskFile]) -> str:
    tasks = [entry.task for file in files for entry in file.entries]
    if len(files) == 1:
        where = files[0].path.name
    else:
        where = plural(len(files), "file")
    found = f"Found {plural(len(tasks), 'task')} in {where}"
    if not tasks:
        return f"{found}."
    statuses = Counter(task.status.replace("pending", "open") for task in tasks)
    facts = {
        "with a date": sum(task.day is not None for task in tasks),
        "repeating": sum(task.repeat is not None for task in tasks),
        "high priority": sum(task.priority == "high" for task in tasks),
    }
    kinds = ", ".join(dict.fromkeys(file.kind for file in files if file.kind))
    counts = "; ".join(filter(None, map(_counted, (statuses, facts))))
    return f"{found} ({kinds}): {counts}."


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.items() if number)


def _doubts(files: Sequence[TaskFile]) -> Iterator[str]:
    today = files[0].now.date()
    guesses = {text: when for file in files for text, when in file.guesses.items()}
    guessed = [f'"{clip(text, 40)}" is {_words(when, today)}' for text, when in guesses.items()]
    yield from _listed("Guessed dates", guessed)
    noted: Counter[str] = Counter()
    for file in files:
        noted.update(file.noted)
    labels = [f"{clip(one_line(label), 30)} ({n:,})" for label, n in noted.most_common()]
    yield from _listed("Kept in the notes, as they have no field here", labels)
    unreadable = []
    for file in files:
        for line, what in file.unreadable:
            if line:
                what += f" on line {line}"
            if len(files) > 1:
                what += f" of {file.path.name}"
            unreadable.append(what)
    yield from _listed("Kept in the notes, as I can't read them", unreadable)
    refused = [file.path.name for file in files if file.refusal]
    yield from _listed("Left out, as they are not lists of tasks", refused)


def _against_the_list(merge: Merge) -> Iterator[str]:
    if merge.broken_links:
        yield f"Left out: {plural(merge.broken_links, 'link')} to a parent or blocker not found."
    yield from _listed("To break a loop", [clip(one_line(loop), 120) for loop in merge.loops])
    if merge.known:
        yield f"Already here, and left as they are: {plural(merge.known, 'task')}."
    yield from _titles("Of those, the file now has other dates for", merge.moved)
    yield from _titles("New, as the last one is completed and this date is later", merge.again)
    yield from _titles("Left out, as the repeat already has an open task here", merge.running)


def _words(when: When, today: date) -> str:
    day = day_words(when.day, today)
    if when.time:
        day += f", {when.time}"
    if when.repeat:
        return f"next due {day}"
    return day


def _titles(heading: str, titles: list[str]) -> list[str]:
    return _listed(heading, [f'"{clip(one_line(title), 40)}"' for title in titles])


def _listed(heading: str, items: list[str]) -> list[str]:
    """A line with the first few items, if there are any."""
    if not items:
        return []
    shown = "; ".join(items[:_SHOWN])
    if len(items) > _SHOWN:
        shown += f"; and {len(items) - _SHOWN:,} more"
    return [f"{heading}: {shown}."]
