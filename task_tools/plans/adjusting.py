"""Granting wishes, with a receipt of the few moves that the plan makes for them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from assistant.planning.following import settled
from assistant.planning.outline import threat_of
from assistant.planning.plan import Block, Why
from assistant.planning.wishes import Pinned, TimeOff
from assistant.planning.wording import blocks_words, slip_words
from assistant.storage import plans
from assistant.storage.connection import transaction
from assistant.tasks.task import Task
from assistant.tasks.wording import name
from assistant.text import plural, random_key
from assistant.toolkit import Author, Caller, Noted
from assistant.toolkit.results import exposure_to
from task_tools.plans import making, timeline, trouble
from task_tools.plans.lines import warnings
from task_tools.plans.making import Planned
from task_tools.plans.periods import Period
from task_tools.plans.wishing import Wish

_MOST_MOVES = 6
_MOST_NAMED = 3


def adjust(wanted: Sequence[Wish], about: Sequence[Task], author: Author, now: datetime) -> Noted:
    has_plan = plans.current() is not None
    before = making.made(now, now.date())
    after, lines = granted(wanted, before, author)
    new_pins = [pin for pin in after.wishes.pins if pin not in before.wishes.pins]
    lines += dict.fromkeys(_clashes(after, new_pins))
    if has_plan:
        before.keep()
        after.keep()
        lines += list(_moves(before, after, about)) or ["Nothing else has to move."]
    lines += [*_new_trouble(before, after), *after.diary.problems]
    if not has_plan and author.by is not Caller.MODEL:
        lines.append('Say "plan my day" or "plan my week" to see the plan.')
    blocks = after.plan.on(now.date(), after.plan.through)
    return Noted(
        "\n".join(lines),
        tasks=about,
        exposure=exposure_to(after.tasks.values()),  # any of them may be named
        fields=timeline.fields(after, blocks) if has_plan else {},
    )


def granted(wanted: Sequence[Wish], before: Planned, author: Author) -> tuple[Planned, list[str]]:
    """The plan with these wishes, which are stored, and a line for each.

    It takes a plan that is made already, so that no transaction waits for a calendar.
    """
    lines = []
    with transaction():
        wishes = standing = plans.wishes().tidied(before.today)
        for wish in wanted:
            wishes, line = wish(before, wishes)
            lines.append(line)
        if wishes.pins != standing.pins and len(wishes.pins) > 1:
            wishes = settled(wishes, before.unwished)
        if wishes != standing:
            wishes = replace(wishes, edition=random_key())
            plans.keep_wishes(wishes, author)
    return before.with_wishes(wishes), lines


def _moves(before: Planned, after: Planned, about: Sequence[Task]) -> Iterator[str]:
    """Each task that has other times now, of those in the days that the user has seen."""
    through, spoken_of = after.plan.through, {task.id for task in about}
    was, now = _by_task(before), _by_task(after)
    lines = []
    for task_id in dict.fromkeys([*now, *was]):
        old, new = was[task_id], now[task_id]
        if all(block.start.date() > through for block in (*old.values(), *new.values())):
            continue
        gained = [block for span, block in new.items() if span not in old]
        if task_id in spoken_of:  # its own line has said where it is pinned
            gained = [block for block in gained if block.reason.why is not Why.PINNED]
        title, times = name(after.tasks[task_id], 40), blocks_words(gained, after.today)
        if not new:
            lines.append(f"{title} waits for a later day.")
        elif not gained:
            continue
        elif not old:
            lines.append(f"{title} gets {times}.")
        elif len(gained) < len(new):
            lines.append(f"Part of {title} moves to {times}.")
        else:
            lines.append(f"{title} moves to {times}.")
    yield from lines[:_MOST_MOVES]
    if lines[_MOST_MOVES:]:
        yield f"And {plural(len(lines) - _MOST_MOVES, 'more task')}."


def _by_task(planned: Planned) -> defaultdict[int, dict[tuple[datetime, datetime], Block]]:
    blocks: defaultdict[int, dict[tuple[datetime, datetime], Block]] = defaultdict(dict)
    for block in planned.plan.blocks:
        blocks[block.task_id][block.start, block.end] = block
    return blocks


def _clashes(planned: Planned, pins: Sequence[Pinned]) -> Iterator[str]:
    """A pin goes where it is put, even over something else."""
    ids, blocks = {pin.task_id for pin in pins}, planned.plan.blocks
    for pinned in (b for b in blocks if b.task_id in ids and b.reason.why is Why.PINNED):
        for busy in planned.situation.busy:
            if busy.start < pinned.end and pinned.start < busy.end:
                what = "time that you keep free" if isinstance(busy, TimeOff) else "an event"
                yield f"That overlaps {what}."
                break
        for other in blocks:
            if other is not pinned and other.start < pinned.end and pinned.start < other.end:
                yield f"That overlaps {name(planned.tasks[other.task_id], 40)}."
        if pinned.task_id in planned.plan.unready:
            yield "What it waits for can't be done by then."


def _new_trouble(before: Planned, after: Planned) -> Iterator[str]:
    def short(planned: Planned) -> int:
        return sum(x.minutes_short for x in planned.plan.late if x.deadline >= planned.today)

    if short(after) > short(before):
        yield from warnings(threat_of(after.plan, after.today), after.tasks, after.today)
    elif short(before) and not short(after):
        yield "Every deadline fits now."
    known = {slip.task_id for slip in before.plan.slipped}
    slips = trouble.slipped(after, Period(after.today, after.plan.through))
    for slip in [slip for slip in slips if slip.task_id not in known][:_MOST_NAMED]:
        yield f"{name(after.tasks[slip.task_id], 40)} {slip_words(slip, after.today)}."
