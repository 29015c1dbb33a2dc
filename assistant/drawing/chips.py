"""A row's details, each kind with a sign of its own, so that it is known without its colour."""

from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from assistant.drawing.pieces import safe_line
from assistant.tasks import wording
from assistant.tasks.repeat_words import describe
from assistant.tasks.task import Task
from assistant.tasks.time_words import short_length, time_words
from assistant.toolkit.layout import Row, Section

Tone = Literal["plain", "dim", "bad", "good", "label", "urgent", "repeat", "event"]


class Chip(Struct, frozen=True):
    text: str = ""
    tone: Tone = "plain"


class Chips(Struct, frozen=True, kw_only=True):
    when: Chip = Chip()
    project: Chip = Chip()
    priority: Chip = Chip()
    length: Chip = Chip()
    last: Chip = Chip()  # the repeat or a reason, which may be long
    remarks: list[Chip] = []  # what few tasks have
    is_in_columns: bool = True  # or else a reason stands in for them

    @property
    def columns(self) -> tuple[Chip, ...]:
        return self.when, self.project, self.priority, self.length

    @property
    def all(self) -> list[Chip]:
        return [chip for chip in (*self.columns, self.last, *self.remarks) if chip.text]


_PRIORITIES = {"high": Chip("!high", "urgent"), "medium": Chip(), "low": Chip("↓low", "dim")}


def chips(row: Row, section: Section, now: datetime) -> Chips:
    task = row.task
    if row.note:
        tone: Tone = "bad" if task.is_overdue(now) and not row.when else "dim"
        return Chips(when=Chip(row.when), last=Chip(safe_line(row.note), tone), is_in_columns=False)
    return Chips(
        when=Chip(row.when) if row.when else _when(task, section, now),
        project=_project(row, section),
        priority=_PRIORITIES[task.priority],
        length=Chip(f"~{short_length(task.estimate)}", "dim") if task.estimate else Chip(),
        last=Chip(f"↻ {describe(task)}", "repeat") if task.repeat else Chip(),
        remarks=_remarks(row, section, now),
    )


def _when(task: Task, section: Section, now: datetime) -> Chip:
    if task.status == "completed" and task.completed_at:
        done_on = task.completed_at.astimezone(now.tzinfo).date()
        return Chip(f"✓ {wording.near_day(done_on, now.date())}", "dim")
    if task.status != "pending":
        return Chip(wording.closing_words(task, now), "dim")
    if task.due_date:
        words = ""
        if task.due_date != section.day:
            words = wording.near_day(task.due_date, now.date())
        if task.due_time:
            words = f"{words} {time_words(task.due_time)}".strip()
    elif task.deadline:
        words = f"by {wording.near_day(task.deadline, now.date(), opening=False)}"
    else:
        return Chip()
    if task.is_overdue(now):
        return Chip(words, "bad")
    return Chip(words, "good" if task.day == now.date() else "plain")


def _project(row: Row, section: Section) -> Chip:
    project = row.task.project
    if not project or row.inherits or project.casefold() == (section.project or "").casefold():
        return Chip()
    return Chip(safe_line(f"#{project}"), "label")


def _remarks(row: Row, section: Section, now: datetime) -> list[Chip]:
    task = row.task
    rest = replace(
        task,
        priority="medium",
        project=None,
        tags=(),
        estimate=None,
        deadline=task.deadline if task.due_date else None,
        parent_id=None if row.depth else task.parent_id,
    )
    repeat = describe(task)
    found = [Chip(safe_line(f"@{tag}"), "label") for tag in task.tags]
    for fact in wording.facts(rest, now):
        if fact.startswith("missed"):
            found.append(Chip(fact, "bad"))
        elif fact not in ("overdue", repeat):
            found.append(Chip(fact, "dim"))
    if task.is_overdue(now) and not section.alarming:
        found.append(Chip("overdue", "bad"))
    if row.logged:
        found.append(Chip(f"{short_length(row.logged)} logged", "dim"))
    if row.subtasks:
        found.append(Chip(f"{row.subtasks.done:,}/{row.subtasks.total:,} done", "dim"))
    return found
