"""The daily briefing, which also goes to the phone, and the weekly review."""

from datetime import datetime

from msgspec.structs import replace

from assistant.language.slots import SHOW
from assistant.storage import briefings, presence
from assistant.toolkit import Options, Report, tool
from config import settings

_HOW_TO_PAIR = 'To get this on your phone, pair Telegram: run "task-agent setup".'


@tool(
    f"[{SHOW}] [my|the|a|todays] [daily|morning] (briefing|brief|rundown) [for today|for the day]",
    f"[{SHOW}] [my|the|a] (daily summary|(summary|overview) of (my day|today))",
    "good morning",
    "(hows my day [looking]|(what|how) does my day look [like])",
    examples=("give me my daily briefing",),
    cues="brief|rundown|summar|overview|(to)?day|morning|phone",
    sends=(),
)
def daily_briefing(options: Options, now: datetime) -> Report:
    """Give the daily briefing, when asked for it."""
    from task_tools.screens import briefing

    report = briefing.compose(now, the_days=briefings.is_due(now))
    if options.channel == "telegram":  # the reply is the message
        return report
    if options.dry_run:
        delivery = "Dry run: not sent."
    else:
        delivery = _post(report, now)
    if not delivery:
        return replace(report, digest=f"{report.digest} No phone is paired.")
    return replace(report, notes=[*report.notes, delivery], digest=f"{report.digest} {delivery}")


@tool(
    f"[{SHOW}|do|start|run] [my|the|a] (weekly review|week in review)",
    "(stats|show stale tasks|what have i been putting off)",
    "how (did|was) my week [go]",
    examples=("weekly review",),
    cues="review|week go|my week|progress",
)
def weekly_review(now: datetime) -> Report:
    """The last 7 days and the next: done, slipped, stale, projects and streaks."""
    from task_tools.screens import review

    return review.compose(now)


def _post(report: Report, now: datetime) -> str:
    if not settings().paired:
        if presence.may_say_how_to_pair():
            return _HOW_TO_PAIR
        return ""
    import notifier  # not before: its HTTP library would double the start-up time

    return notifier.post_briefing(report, now)
