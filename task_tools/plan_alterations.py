"""What the planning tools would change, and the words with which the user asks for each."""

from datetime import datetime

from assistant.tasks.task import Task
from assistant.tasks.wording import name
from assistant.text import clip, one_line
from assistant.toolkit import Alteration

_LENGTH = r"(\d ?[hm]\b|hours?|hrs?|min(ute)?s?)"
_LATE = (
    r"(running|be|i'?m|am) (\S+ ){0,4}(late|behind)|overslept|overran|(ran|running) (over|long)|"
    rf"{_LENGTH} (late|behind)|lost .*{_LENGTH}"
)
_ON_TIME = r"on (time|track|schedule)|caught up|(not|no longer) (running )?(late|behind)"
_KEEP_FREE = (
    r"(keep|leave) .*(free|clear|open|empty)|block (out|off)|free up|"
    r"(\w*day|tomorrow|morning|afternoon|evening|week|weekend) off|"
    r"(i'?m|am|be) (off|out|away|busy|sick|ill|unavailable|on (holiday|vacation|leave))|"
    r"(can'?t|cannot|won'?t|not|no) work(ing)?|(don'?t|do not) (plan|schedule)|"
    r"(leave|leaving|stop|stopping) (at|by|early)"
)
_CAN_WORK = r"(can|could|will|i'll) (also )?(work|stay)|(i'?m|am) (working|available|free)|open up"
_WORKED = rf"(worked|working|spent|did|done|log|logged|put in|managed) .*{_LENGTH}|{_LENGTH} on"
_PIN = r"pin|block|reserve|set aside|schedule|plan|start|begin|tackle|work(ing)? on|(i'll|will) do"
_PLAN = r"(re)?plan|schedule|time.?(block|box)|organi[sz]e|(lay|map) out"
_AFRESH = r"from scratch|afresh|(start|plan) .*over"


def of_planning(now: datetime, busy: list[str] | None, afresh: bool) -> list[Alteration]:
    """To show a plan changes nothing that the user has said."""
    found = [_of_days("keep {} free", words, f"{_PLAN}|{_KEEP_FREE}", now) for words in busy or ()]
    if afresh:
        found.append(Alteration(action="make the plan again from scratch", asked_by=_AFRESH))
    return found


def of_adjusting(
    now: datetime,
    tasks: list[Task] | None,
    late: str | None,
    keep_free: str | None,
    can_work: str | None,
    at: str | None,
    worked: str | None,
    on_time: bool,
    unpin: bool,
) -> list[Alteration]:
    found = []
    if late:
        found.append(Alteration(action=f"put the plan back by {_brief(late)}", asked_by=_LATE))
    if on_time:
        found.append(Alteration(action="give the plan its lost time back", asked_by=_ON_TIME))
    if keep_free:
        found.append(_of_days("keep {} free", keep_free, _KEEP_FREE, now))
    if can_work:
        found.append(_of_days("plan work for {}", can_work, _CAN_WORK, now))
    for task in tasks or ():
        if worked:
            action = f"log {_brief(worked)} on {name(task, 60)}"
            found.append(Alteration(action=action, asked_by=_WORKED, tasks=[task]))
        if unpin:
            action = f"unpin {name(task, 60)}"
            found.append(Alteration(action=action, asked_by="unpin", tasks=[task]))
        elif at:
            action = f"pin {name(task, 60)} to {_brief(at)}"
            found.append(Alteration(action=action, asked_by=_PIN, tasks=[task]))
    return found


def _of_days(action: str, words: str, asked_by: str, now: datetime) -> Alteration:
    from task_tools.plans import periods

    days = {day for each in periods.periods(words, now) for day in (each.first, each.last)}
    return Alteration(action=action.format(_brief(words)), asked_by=asked_by, days=days)


def _brief(words: str) -> str:
    return clip(one_line(words), 60)
