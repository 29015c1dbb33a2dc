"""The daily briefing and the weekly review, as text that fits a phone screen."""

from collections.abc import Callable, Sequence
from datetime import date, datetime

from msgspec import Struct

from assistant.tasks.task import Task
from assistant.tasks.wording import day_words, due_words, name
from assistant.text import plural

TITLE_LENGTH = 56
BAR_LENGTH = 16


class Group(Struct, frozen=True):
    """The few tasks to name, and how many there are like them."""

    tasks: Sequence[Task]
    total: int
    above: int = 0  # how many of them are named higher up


class Day(Struct, frozen=True, kw_only=True):
    picks: Sequence[tuple[Task, str]]  # each with its reason
    today: Group
    overdue: Group
    coming: Group
    done: Group
    open_total: int


class Week(Struct, frozen=True, kw_only=True):
    done_by_day: dict[date, int]
    done: Group
    slipped: Group
    postponed: Group
    stale: Group


def briefing(day: Day, now: datetime, outlook: Sequence[str] = ()) -> str:
    """`outlook` is the lines about weather and events."""

    def dated(task: Task) -> str:
        return due_words(task, now) or f"deadline {day_words(task.day or now.date(), now.date())}"

    picks = [f"{name(task, TITLE_LENGTH)} ({reason})" for task, reason in day.picks]
    blocks = [
        [f"Daily briefing, {day_words(now.date(), now.date())}", *outlook],
        ["Start with", *picks] if picks else [],
        _section("Due today", day.today, _time_and_missed),
        _section("Overdue", day.overdue, dated),
        _section("Coming up", day.coming, dated),
        _section("Recently done", day.done),
        [f"{plural(day.open_total, 'open task')} in all." if day.open_total else "Nothing to do."],
    ]
    return _joined(blocks)


def review(week: Week, now: datetime) -> str:
    def first(group: Group) -> int:
        return group.tasks[0].id if group.tasks else 0

    def step(section: list[str], advice: str) -> list[str]:
        return [*section, f"Next: {advice}"] if section else []

    most = max(*week.done_by_day.values(), 1)
    chart = [
        f"{day:%a} {'█' * -(-count * min(BAR_LENGTH, most) // most)} {count}".replace("  ", " ")
        for day, count in week.done_by_day.items()
    ]
    slipped = _section(
        "Slipped", week.slipped, lambda t: day_words(t.day or now.date(), now.date())
    )
    postponed = _section("Often postponed", week.postponed, lambda t: f"{t.postponed} times")
    blocks = [
        [f"Weekly review, to {day_words(now.date(), now.date())}", "Completed by day", *chart],
        step(_section("Done", week.done), 'see them all with "done in the last 7 days"'),
        step(slipped, f'"move {first(week.slipped)} to tomorrow", or "show overdue" for all'),
        step(postponed, f'make a start with "add a subtask to {first(week.postponed)}: ..."'),
        step(
            _section("Stale", week.stale, lambda t: f"since {t.day or t.created_at:%b %Y}"),
            f'"move {first(week.stale)} to Friday" or "delete {first(week.stale)}"',
        ),
    ]
    return _joined(blocks)


def review_in_brief(week: Week) -> str:
    return (
        f"Last 7 days: {week.done.total:,} done, {week.slipped.total:,} slipped, "
        f"{week.postponed.total:,} often postponed, {week.stale.total:,} stale.\n"
        'Say "weekly review" to go through them.'
    )


def _time_and_missed(task: Task) -> str:
    missed = f"missed {task.missed:,}" if task.missed else None
    return "; ".join(filter(None, (task.due_time, missed)))


def _section(heading: str, group: Group, detail: Callable[[Task], str] = lambda _: "") -> list[str]:
    if group.total == group.above:
        return []
    lines = [f"{heading}: {group.total:,}" + (f" ({group.above} above)" if group.above else "")]
    for task in group.tasks:
        lines.append(name(task, TITLE_LENGTH) + (f" ({detail(task)})" if detail(task) else ""))
    return lines


def _joined(blocks: list[list[str]]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)
