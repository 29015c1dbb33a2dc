"""The daily briefing, which has to fit a phone's screen however long the list is."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from assistant.storage import agenda, views
from assistant.tasks.task import Task
from assistant.tasks.view import View, before
from assistant.tasks.wording import day_words, name
from assistant.text import clip, plural
from assistant.toolkit import Report
from assistant.toolkit.layout import Entry, Item, Line, Section, tasks_in
from config import settings
from task_tools.planning import plan_of, ranked
from task_tools.screens import pages, samples
from task_tools.screens.samples import Sample

MONDAY = 0
MOST_REMINDERS = 30  # in a briefing; any others come in a message of their own
_EVENTS_NAMED = 5
_BLOCKS_NAMED = 6


def compose(now: datetime, *, the_days: bool) -> Report:
    """The briefing as of `now`. `the_days` is whether it is, or stands for, the automatic one.

    Its digest leaves events out, as they are other people's words.
    """
    today, day = now.date(), timedelta(1)
    opening = _opening(now)
    first = list({task.id: task for task in tasks_in([opening])}.values())
    due = _todays(now, first)
    overdue = _sample(View(period=before(today), latest_first=True), now, 2, first)
    week = View(period=(today + day, today + 7 * day))
    coming = _sample(week, now, 2, first)
    named = {task.id for task in (*first, *due.tasks)}  # today's repeats are no news for tomorrow
    news = [task for task in coming.tasks if task.id not in named]
    coming = replace(coming, tasks=news, total=max(views.count(week, now), len(news)))
    done = _sample(View(status="completed", period=(today - day, today), with_items=False), now, 2)
    outlook, outlook_digest = _outlook(now)
    sections = [
        opening,
        replace(due.section("Due today", "today"), day=today),
        replace(overdue.section("Overdue", "overdue"), alarming=True),
        coming.section("Coming up", "upcoming"),
        done.section("Recently done", "completed"),
        pages.checklists(),
    ]
    total = views.count(View(), now)
    notes = [f"{plural(total, 'open task')} in all." if total else "Nothing to do."]
    if the_days and today.weekday() == MONDAY:
        from task_tools.screens import review

        notes.append(f'{review.in_brief(now)}\nSay "weekly review" to go through them.')
    return Report(
        f"Daily briefing, {day_words(today, today)}",
        f"Shown. {total} open, {due.total} due today, {overdue.total} overdue. "
        f"Start with: {'; '.join(name(task, 40) for task in first) or 'nothing'}.{outlook_digest}",
        [*first, *due.tasks, *overdue.tasks, *coming.tasks, *done.tasks],
        sections=outlook + [section for section in sections if section and section.items],
        notes=notes,
        tickable=[task for task in (*first, *due.tasks) if task.day and task.day <= today],
    )


def _opening(now: datetime) -> Section:
    """The day's plan, or else the first few of the ranking."""
    plan = plan_of(now.date(), now, _BLOCKS_NAMED)
    warnings = [Line(warning) for warning in plan.warnings] if plan else []
    if not (plan and plan.work):
        picks = [samples.row(task, reason) for task, reason in ranked(View(), now, 3)]
        return Section("Start with", [*picks, *warnings])
    blocks = [replace(row, task=samples.row(row.task).task) for _, row in plan.work]
    cut = 'say "plan my day" for all' if plan.is_cut else ""
    return Section("Your plan", [*blocks, *warnings], cut, timeline=True)


def _todays(now: datetime, named: Sequence[Task]) -> Sample:
    """A few of them, and those that the user asked to be reminded of on the day."""
    view = View(period=(now.date(), now.date()))
    sample = _sample(view, now, 4, named)
    asked_for, _ = agenda.page(replace(view, with_alerts=True), now, MOST_REMINDERS)
    more = [task for task in asked_for if task not in (*named, *sample.tasks)]
    return replace(sample, tasks=[*sample.tasks, *more])


def _sample(view: View, now: datetime, limit: int, named: Sequence[Task] = ()) -> Sample:
    """`named` are tasks that the reader has just seen."""
    first, last = view.period or (date.min, date.max)
    above = [task for task in named if task.day and first <= task.day <= last]
    if first == last:
        rows, total = agenda.page(view, now, limit + len(above))
        return Sample([task for task in rows if task not in above][:limit], total, len(above))
    rows, total = agenda.page(view, now, limit + samples.SPARE)
    others = [task for task in rows if task not in above]
    return Sample(samples.telling(others, limit), total, len(above))


def _outlook(now: datetime) -> tuple[list[Section], str]:
    """The weather and the day's events, and what the model is told of them."""
    if not (settings().city or settings().calendars):
        return [], ""
    from assistant.skills.calendar import events
    from assistant.skills.outlook import outlook

    found = outlook(now)
    lines = [Line(line, quiet=bool(place)) for place, line in enumerate(found.weather)]
    if found.events == []:
        lines.append(Line("No events today."))
    sections = [Section("", lines + [Line(problem) for problem in found.problems])]
    if today := found.events:
        ahead = today
        if len(today) > _EVENTS_NAMED:  # those that are over give way
            ahead = [event for event in today if event.end >= now]
        items: list[Item] = [
            Entry(clip(event.title, samples.TITLE_LENGTH), events.hours(event, now.date()))
            for event in ahead[:_EVENTS_NAMED]
        ]
        cut = 'say "today" for all' if len(items) < len(today) else ""
        items += [Line(clash) for clash in events.clashes(ahead, limit=2)]
        items += [Line(free, quiet=True) for free in events.free_time(today, now.date(), now)]
        sections.append(Section(f"Events today: {len(today):,}", items, cut))
    return [section for section in sections if section.items], f" {found.digest}"
