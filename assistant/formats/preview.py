"""What an import is about to do, in words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from assistant.formats.merging import Merge
from assistant.formats.reading import Reading
from assistant.language.dates import When
from assistant.tasks.wording import day_words
from assistant.text import clip, one_line, plural

_SHOWN = 8


def preview(files: Sequence[Reading], merge: Merge) -> str:
    return "\n".join(_lines(files, merge))


def _lines(files: Sequence[Reading], merge: Merge) -> Iterator[str]:
    today = files[0].now.date()
    tasks = [entry.task for file in files for entry in file.entries]
    counts = Counter(task.status.replace("pending", "open") for task in tasks)
    facts = {
        "with a date": sum(task.day is not None for task in tasks),
        "repeating": sum(task.repeat is not None for task in tasks),
        "high priority": sum(task.priority == "high" for task in tasks),
    }
    where = files[0].path.name if len(files) == 1 else plural(len(files), "file")
    kinds = ", ".join(dict.fromkeys(file.kind for file in files if file.kind))
    found = f"Found {plural(len(tasks), 'task')} in {where}"
    parts = (", ".join(f"{n:,} {name}" for name, n in d.items() if n) for d in (counts, facts))
    yield f"{found} ({kinds}): {'; '.join(filter(None, parts))}." if tasks else f"{found}."
    yield from dict.fromkeys(remark for file in files for remark in file.remarks)
    if guesses := {text: when for file in files for text, when in file.guesses.items()}:
        shown = (f'"{clip(text, 40)}" is {_words(when, today)}' for text, when in guesses.items())
        yield f"Guessed dates: {_some(shown, len(guesses))}."
    noted: Counter[str] = Counter()
    for file in files:
        noted.update(file.noted)
    if noted:
        shown = (f"{clip(one_line(label), 30)} ({n:,})" for label, n in noted.most_common())
        yield f"Kept in the notes, as they have no field here: {_some(shown, len(noted))}."
    if count := sum(len(file.unreadable) for file in files):
        shown = (
            f"{what} on line {line}" + (f" of {file.path.name}" if len(files) > 1 else "")
            for file in files
            for line, what in file.unreadable
        )
        yield f"Kept in the notes, as I can't read them: {_some(shown, count)}."
    if merge.broken_links:
        yield f"Left out: {plural(merge.broken_links, 'link')} to a parent or blocker not found."
    if merge.known:
        yield f"Already here, and left as they are: {plural(merge.known, 'task')}."
    if merge.moved:
        shown = (f'"{clip(title, 40)}"' for title in merge.moved)
        yield f"Of those, the file now has other dates for: {_some(shown, len(merge.moved))}."


def _words(when: When, today: date) -> str:
    day = day_words(when.day, today) + (f", {when.time}" if when.time else "")
    return f"next due {day}" if when.repeat else day


def _some(items: Iterable[str], total: int) -> str:
    shown = "; ".join(item for _, item in zip(range(_SHOWN), items, strict=False))
    return shown + (f"; and {total - _SHOWN:,} more" if total > _SHOWN else "")
