"""The daily briefing, which also goes to the phone, and the weekly review."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from msgspec.structs import replace

from assistant.language.slots import SHOW
from assistant.storage import agenda, outbox, views
from assistant.tasks import briefing
from assistant.tasks.briefing import Day, Group, Week
from assistant.tasks.task import Task
from assistant.tasks.view import View, before
from assistant.tasks.wording import name
from assistant.toolkit import Options, Text, tool
from config import settings
from task_tools.planning import ranked

STALE_AFTER = timedelta(days=30)
MONDAY = 0
OFTEN = 3  # times postponed
MOST_REMINDERS = 30  # in a briefing; any others come in a message of their own


@tool(
    f"[{SHOW}] [my|the|a|todays] [daily|morning] (briefing|brief|rundown) [for today|for the day]",
    f"[{SHOW}] [my|the|a] (daily summary|(summary|overview) of (my day|today))",
    "(brief me|(start|plan) my day|good morning)",
    "(hows my day [looking]|(what|how) does my day look [like])",
    examples=("give me my daily briefing",),
    cues="brief|rundown|summar|overview|(to)?day|morning|phone",
    sends=(),
)
def daily_briefing(options: Options, now: datetime) -> Text:
    """Give the daily briefing, when asked for it."""
    result = compose(now, the_days=outbox.briefing_is_due(now))
    if options.channel == "telegram":  # the reply is the message
        return result
    delivery = "Dry run: not sent." if options.dry_run else _post(result, now)
    return replace(
        result, text=f"{result.text}\n\n{delivery}", digest=f"{result.digest} {delivery}"
    )


@tool(
    f"[{SHOW}|do|start|run] [my|the|a] (weekly review|week in review)",
    "(stats|show stale tasks|what have i been putting off)",
    "(review [my week|the week]|how (did|was) my week [go])",
    examples=("weekly review",),
    cues="review|week go|my week|progress",
)
def weekly_review(now: datetime) -> Text:
    """The last 7 days: done, slipped, often postponed and stale."""
    week = _week(now, named=5)
    groups = (week.done, week.slipped, week.postponed, week.stale)
    tasks = [task for group in groups for task in group.tasks]
    return Text(briefing.review(week, now), briefing.review_in_brief(week), tasks)


def compose(now: datetime, *, the_days: bool) -> Text:
    """The briefing as of `now`. `the_days` is whether it is, or stands for, the automatic one.

    Its digest leaves events out, as they are other people's words.
    """
    today = now.date()
    picks = ranked(View(), now, 3)
    first = [task for task, _ in picks]
    overdue = View(period=before(today), latest_first=True)
    coming = View(period=(today + timedelta(days=1), today + timedelta(days=7)))
    done = View(status="completed", period=(today - timedelta(days=1), today))
    day = Day(
        picks=picks,
        today=_todays(now, first),
        overdue=_group(overdue, now, 2, first),
        coming=_group(coming, now, 2, first),
        done=_group(done, now, 2),
        open_total=views.count(View(), now),
    )
    outlook, outlook_digest = _outlook(now)
    text = briefing.briefing(day, now, outlook)
    if the_days and now.weekday() == MONDAY:
        text += f"\n\n{briefing.review_in_brief(_week(now, named=0))}"
    digest = (
        f"Shown. {day.open_total} open, {day.today.total} due today, {day.overdue.total} overdue. "
        f"Start with: {'; '.join(name(task, 40) for task in first) or 'nothing'}.{outlook_digest}"
    )
    groups = (day.today, day.overdue, day.coming, day.done)
    return Text(text, digest, first + [task for group in groups for task in group.tasks])


def due_today(composed: Text, now: datetime) -> list[int]:
    """The day's tasks that a briefing names."""
    return [task.id for task in composed.tasks if task.day == now.date()]


def end_of_day(now: datetime) -> datetime:
    """When today's briefing goes stale."""
    return datetime.combine(now.date() + timedelta(days=1), time(), now.tzinfo)


def _outlook(now: datetime) -> tuple[list[str], str]:
    if not (settings().city or settings().calendars):
        return [], ""
    from assistant.skills.outlook import outlook

    lines, digest = outlook(now)
    return lines, f" {digest}"


def _post(composed: Text, now: datetime) -> str:
    if not settings().paired:
        return 'To get this on your phone, pair Telegram: run "task-agent setup".'
    import notifier  # not before: its HTTP library would double the start-up time

    return notifier.post_briefing(composed.text, end_of_day(now), due_today(composed, now))


def _week(now: datetime, named: int) -> Week:
    today = now.date()
    days = [today - timedelta(days=back) for back in range(6, -1, -1)]
    stale = View(only="undated", created_before=today - STALE_AFTER)
    long_overdue = View(period=before(today - STALE_AFTER))
    old = [_group(view, now, named) for view in (long_overdue, stale)]
    slipped = View(period=(today - STALE_AFTER, today - timedelta(days=1)), latest_first=True)
    return Week(
        done_by_day={day: views.count(_done(day, day), now) for day in days},
        done=_group(_done(days[0], today), now, named),
        slipped=_group(slipped, now, named),
        postponed=_group(View(min_postponed=OFTEN), now, named),
        stale=Group([*old[0].tasks, *old[1].tasks][:named], old[0].total + old[1].total),
    )


def _todays(now: datetime, named: Sequence[Task]) -> Group:
    """A few of them, and those that the user asked to be reminded of on the day."""
    view = View(period=(now.date(), now.date()))
    group = _group(view, now, 4, named)
    asked_for, _ = agenda.page(replace(view, with_alerts=True), now, MOST_REMINDERS)
    more = [task for task in asked_for if task not in (*named, *group.tasks)]
    return replace(group, tasks=[*group.tasks, *more])


def _done(first: date, last: date) -> View:
    return View(status="completed", period=(first, last))


def _group(view: View, now: datetime, limit: int, named: Sequence[Task] = ()) -> Group:
    """`named` are tasks that the reader has just seen."""
    first, last = view.period or (date.min, date.max)
    above = [task for task in named if task.day and first <= task.day <= last]
    rows, total = agenda.page(view, now, limit + len(above))
    return Group([task for task in rows if task not in above][:limit], total, len(above))
