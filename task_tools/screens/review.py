"""The weekly review: the last seven days, the next seven, and what needs a decision."""

from collections.abc import Callable
from datetime import date, datetime, timedelta

from msgspec import Struct

from assistant.storage import agenda, projects, tallies, views
from assistant.storage.conditions import midnight
from assistant.tasks.task import Task
from assistant.tasks.time_words import short_length
from assistant.tasks.view import View, before
from assistant.tasks.wording import day_words
from assistant.text import clip, one_line, plural
from assistant.toolkit import Report
from assistant.toolkit.layout import Bar, Count, Item, Line, Section, tasks_in
from config import settings
from task_tools.screens import logged, samples
from task_tools.screens.samples import Sample

STALE_AFTER = timedelta(days=30)
OFTEN = 3  # times postponed

_NAMED = 5
_PROJECTS = 8


class _Week(Struct, frozen=True):
    done: Sample
    slipped: Sample
    postponed: Sample
    stale: Sample

    def in_brief(self) -> str:
        troubles = {"slipped": self.slipped, "often postponed": self.postponed, "stale": self.stale}
        counts = [f"{self.done.total:,} done"]
        counts += [f"{each.total:,} {what}" for what, each in troubles.items() if each.total]
        return f"Last 7 days: {', '.join(counts)}."


def in_brief(now: datetime) -> str:
    return _week(now, named=0).in_brief()


def compose(now: datetime) -> Report:
    today = now.date()
    week, streaks = _week(now, _NAMED), _streaks(now)
    days = [today - timedelta(back) for back in range(6, -1, -1)]
    chart = [Count(f"{day:%a}", views.count(_done(day, day), now)) for day in days]
    ahead = _ahead(now)
    worked = logged.section(days[0], today) or Section("", [])
    sections = [
        Section("Completed by day", chart if week.done.total else []),
        week.done.section("Done", "done in the last 7 days"),
        worked,
        _projects(days[0], now),
        Section("Streaks", [samples.row(task, f"{task.streak:,} in a row") for task in streaks]),
        *_to_decide(week, today),
        Section("The week ahead", ahead, 'say "next 7 days" for the tasks'),
    ]
    named = (week.done, week.slipped, week.postponed, week.stale)
    digest = f"{week.in_brief()} Next 7 days: {sum(day.count for day in ahead):,} due."
    if worked.items:
        digest += f" {worked.heading}."
    return Report(
        f"Weekly review, to {day_words(today, today)}",
        digest,
        [*(task for sample in named for task in sample.tasks), *streaks, *tasks_in([worked])],
        sections=[section for section in sections if section.items],
        notes=[] if week.done.total else ["Nothing was completed in the last 7 days."],
    )


def _week(now: datetime, named: int) -> _Week:
    def sample(view: View) -> Sample:
        return Sample(*agenda.page(view, now, named))

    today = now.date()
    long_ago = today - STALE_AFTER
    overdue = sample(View(period=before(long_ago)))
    undated = sample(View(only="undated", created_before=long_ago))
    done, total = agenda.page(_done(today - timedelta(6), today), now, 10 * named)
    return _Week(
        done=Sample(samples.telling(done, named), total),
        slipped=sample(View(period=(long_ago, today - timedelta(1)), latest_first=True)),
        postponed=sample(View(min_postponed=OFTEN)),
        stale=Sample([*overdue.tasks, *undated.tasks][:named], overdue.total + undated.total),
    )


def _done(first: date, last: date) -> View:
    return View(status="completed", period=(first, last), with_items=False)


def _to_decide(week: _Week, today: date) -> list[Section]:
    def section(heading: str, sample: Sample, note: Callable[[Task], str], advice: str) -> Section:
        items: list[Item] = [samples.row(task, note(task)) for task in sample.tasks]
        if items:
            example = min(sample.tasks, key=lambda task: bool(task.repeat))  # a repeat comes back
            items.append(Line(f"Next: {advice.format(_called(example))}", quiet=True))
        return Section(f"{heading}: {sample.total:,}", items)

    return [
        section(
            "Slipped",
            week.slipped,
            lambda task: day_words(task.day or today, today),
            '"move {0} to tomorrow", or "show overdue" for all',
        ),
        section(
            "Often postponed",
            week.postponed,
            lambda task: f"{task.postponed} times",
            'make a start with "add a subtask to {0}: ..."',
        ),
        section(
            "Stale",
            week.stale,
            lambda task: f"since {task.day or task.created_at:%b %Y}",
            '"move {0} to Friday" or "delete {0}"',
        ),
    ]


def _called(task: Task) -> str:
    """With sync, a number holds on one machine only, and the phone shows none."""
    if settings().caldav:
        return clip(one_line(task.title), 30)
    return str(task.id)


def _projects(since: date, now: datetime) -> Section:
    """Those that moved most come first."""
    moved = tallies.by_project(done_since=midnight(since, now))
    names = [name for name in moved if not projects.is_checklist(name)]
    names.sort(key=lambda name: -moved[name].done)
    bars = []
    for name in names[:_PROJECTS]:
        whole = tallies.project(name, alone=True)
        added = tallies.added(name, midnight(since, now))
        counts = ((moved[name].done, "done"), (added, "added"))
        news = ", ".join(f"{count:,} {what}" for count, what in counts if count) or "no movement"
        left = f"{whole.open:,} left" if whole.open or projects.is_started(name) else "finished"
        bars.append(Bar(f"#{name}", whole.done, whole.done + whole.open, f"{news}; {left}"))
    return Section("Projects", bars, 'say "projects" for all' if names[_PROJECTS:] else "")


def _streaks(now: datetime) -> list[Task]:
    repeats, _ = agenda.page(View(only="repeating"), now)
    running = [task for task in repeats if task.streak > 1]
    return sorted(running, key=lambda task: -task.streak)[:_NAMED]


def _ahead(now: datetime) -> list[Count]:
    counts = []
    for day in (now.date() + timedelta(ahead) for ahead in range(1, 8)):
        view = View(period=(day, day))
        minutes = agenda.minutes(view, now)
        notes = [short_length(minutes)] if minutes else []
        if deadlines := tallies.deadlines(day):
            notes.append(plural(deadlines, "deadline"))
        counts.append(Count(f"{day:%a}", agenda.page(view, now, 0)[1], ", ".join(notes)))
    if any(count.count or count.note for count in counts):
        return counts
    return []
