"""What a plan can't fit, and the offer of the cheapest way out."""

from collections.abc import Iterator, Sequence
from datetime import date

import msgspec
from msgspec.structs import replace

from assistant.calls import Origin
from assistant.planning.outline import threat_of
from assistant.planning.plan import Slip, Why
from assistant.planning.way_out import way_out
from assistant.planning.wording import late_words, length_words, shortfall_words, slip_words
from assistant.tasks.wording import day_words, name
from assistant.text import plural
from assistant.toolkit import Call, Question, Report
from assistant.toolkit.layout import Item, Line, Row, Section
from task_tools.plans.lines import ASK
from task_tools.plans.making import Planned
from task_tools.plans.moves import Move, moves_in
from task_tools.plans.periods import EVENING, Period, period_words

_MOST_ROWS = 8
_MOST_OFFERED = 20  # with more to move, working them out waits until it is asked for
_LONG_EVENING = 3 * 60  # minutes
_TOLD = 5  # tasks that a model is told of


def sections(planned: Planned, period: Period) -> list[Section]:
    plan, today, tasks = planned.plan, planned.today, planned.tasks
    found = []
    if planned.diary.problems:
        found.append(Section("Calendar", [Line(x) for x in planned.diary.problems], alarming=True))
    if plan.late:
        items: list[Item] = [Line(f"{shortfall_words(each, today)}.") for each in plan.shortfalls]
        # Those that can still be saved come before those that are past.
        late = sorted(plan.late, key=lambda late: late.deadline < today)[:_MOST_ROWS]
        items += [Row(tasks[each.task_id], note=late_words(each, today)) for each in late]
        items += [Line(remark, quiet=True) for remark in _about_shortfall(planned)]
        found.append(Section("Late", items, _cut(len(plan.late)), alarming=True))
    if slips := slipped(planned, period):
        items = [Row(tasks[s.task_id], note=slip_words(s, today)) for s in slips[:_MOST_ROWS]]
        found.append(Section("No room on its day", items, _cut(len(slips)), alarming=True))
    if unready := [tasks[task_id] for task_id in plan.unready]:
        items = [Row(task, note="starts before it is unblocked") for task in unready[:_MOST_ROWS]]
        found.append(Section("Not ready in time", items, _cut(len(unready)), alarming=True))
    return found


def _about_shortfall(planned: Planned) -> Iterator[str]:
    plan, today = planned.plan, planned.today
    if not plan.shortfalls:
        return
    shortfall = plan.shortfalls[0]
    dated = sum(
        block.minutes
        for block in plan.on(today, shortfall.by)
        if block.reason.why in (Why.DATED, Why.EARLY) and block.task_id not in shortfall.task_ids
    )
    if dated:
        yield f"Dated tasks keep their days, and take another {length_words(dated)} by then."
    if shortfall.minutes + dated <= _LONG_EVENING and shortfall.since <= shortfall.by:
        evening = period_words(
            Period(shortfall.since, shortfall.since, EVENING, None, "evening"), today
        )
        yield f'If you can work longer, say so: "I can work {evening}".'


def slipped(planned: Planned, period: Period) -> list[Slip]:
    """Those of the period, less the tasks that are named as late, and the repeats that only miss
    a day that is over or kept free.
    """
    late = {each.task_id for each in planned.plan.late}
    working = {load.day for load in planned.plan.loads if load.available}
    return [
        slip
        for slip in planned.plan.slipped
        if period.first <= slip.day <= period.last and slip.task_id not in late
        if slip.day in working or not planned.tasks[slip.task_id].repeat
    ]


def digest(planned: Planned, period: Period) -> Iterator[str]:
    """By number alone, so that no title reaches the model that its result doesn't list."""
    plan, today = planned.plan, planned.today
    if planned.diary.problems:
        yield "A calendar could not be read whole."
    yield from (shortfall_words(each, today) for each in plan.shortfalls)
    slips = slipped(planned, period)
    yield from (f"#{late.task_id}: {late_words(late, today)}" for late in plan.late[:_TOLD])
    yield from (f"#{slip.task_id}: {slip_words(slip, today)}" for slip in slips[:_TOLD])
    if count := len(plan.late) + len(slips):
        yield f"{count:,} in all don't fit. check_fit with fix offers the cheapest way out."
    else:
        yield "Every deadline is met."


def with_offer(report: Report, planned: Planned, period: Period, *, may_ask: bool) -> Report:
    """With the way out as a question, or else with a note of how to ask for it."""
    plan = planned.plan
    if not (threat_of(plan, planned.today) or slipped(planned, period)):
        return report
    if not may_ask or len(plan.late) + len(plan.slipped) > _MOST_OFFERED:
        return replace(report, notes=[*report.notes, ASK])
    moves = cheapest(planned)
    if not moves:
        return report
    offer = question(moves, planned)
    return replace(report, offer=replace(offer, preface=f"\n{offer.preface}"))


def cheapest(planned: Planned) -> list[Move]:
    return moves_in(way_out(planned.situation, planned.plan).changes)


def question(moves: Sequence[Move], planned: Planned) -> Question:
    lines = [_line(move, planned) for move in moves[:_MOST_OFFERED]]
    if moves[_MOST_OFFERED:]:
        lines.append(f"and {len(moves) - _MOST_OFFERED:,} more")
    what = "date"
    if all(move.field == "deadline" for move in moves):
        what = "deadline"
    which = f"this {what}"
    if len(moves) > 1:
        which = f"these {plural(len(moves), what)}"
    outcome = "everything fits"
    if any(planned.tasks[late.task_id].repeat for late in planned.plan.late):
        outcome = "all but the late repeats fit"
    # A yes is the user's own word on exactly these moves, whoever brought them up.
    arguments = {"moves": msgspec.to_builtins(moves)}
    return Question(
        f"Move {which}, so that {outcome}?",
        [Call("move_dates", arguments, Origin(message="make it fit"))],
        preface="\n".join(["The cheapest way out:", *lines]),
        yes_label="Make it fit",
        offer=True,
    )


def _line(move: Move, planned: Planned) -> str:
    def words(day: date | None) -> str:
        return day_words(day, planned.today) if day else "none"

    field = "deadline " if move.field == "deadline" else ""
    return f"{name(planned.tasks[move.task_id], 40)}: {field}{words(move.was)} → {words(move.to)}"


def _cut(count: int) -> str:
    if count > _MOST_ROWS:
        return f"the first {_MOST_ROWS} of {count:,}"
    return ""
