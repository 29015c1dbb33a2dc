"""Every project with its progress, the checklists, and the tags."""

from assistant.storage import projects, tallies, views
from assistant.storage.tallies import Tally
from assistant.text import one_line, plural
from assistant.toolkit import Exposure, Report, Text
from assistant.toolkit.layout import Bar, Line, Section


def overview(*, only_tags: bool) -> Text:
    counted = {name.casefold(): (name, tally) for name, tally in tallies.by_project().items()}
    for name in (*projects.started(), *projects.checklists()):
        counted.setdefault(name.casefold(), (name, Tally()))
    kept = {name.casefold() for name in projects.started()}
    listed = {name.casefold() for name in projects.checklists()}
    bars, lists = [], []
    for key, (name, tally) in sorted(counted.items()):
        if key in listed:
            lists.append(Line(plural(tally.open, "item") if tally.open else "empty", f"#{name}"))
        elif tally.open or key in kept:
            note = f"{tally.open:,} open"
            if tally.done:
                note += f", {tally.done:,} done"
            bars.append(Bar(f"#{name}", tally.done, tally.done + tally.open, note))
    tags = [Line(f"{count:,} open", f"@{tag}") for tag, count in tallies.by_tag().items()]
    if only_tags and tags:
        bars, lists = [], []
    if not (bars or lists or tags):
        return Text('No open task has a project or a tag. Try "add paint the door #home".')
    sections = [Section("Projects", bars), Section("Lists", lists), Section("Tags", tags)]
    lines = [f"{bar.label}: {bar.note}" for bar in bars]
    lines += [f"{line.label}: {line.text}" for line in (*lists, *tags)]
    # Only its tasks tell whose words a name is.
    has_empty = any(not counted[key][1].open for key in kept | listed)
    return Report(
        "",
        "\n".join(map(one_line, lines)),
        exposure=Exposure.STORED if has_empty or views.has_foreign_labels() else Exposure.NONE,
        sections=[section for section in sections if section.items],
    )


def finished() -> Text:
    """Those that have only completed tasks, and were not started by name to stay."""
    lines = [
        Line(f"{tally.done:,} done", f"#{name}")
        for name, tally in sorted(tallies.by_project().items())
        if not (tally.open or projects.is_started(name) or projects.is_checklist(name))
    ]
    if not lines:
        return Text("No project is finished.")
    digest = "\n".join(one_line(f"{line.label}: {line.text}") for line in lines)
    sections = [Section("Finished projects", lines)]
    return Report("", digest, exposure=Exposure.STORED, sections=sections)
