"""A plan's blocks, time off and warnings, as every screen that has them words them."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta

from assistant.planning.outline import Slot, Threat
from assistant.planning.plan import Block, Why
from assistant.planning.wishes import Wishes
from assistant.planning.wording import reason_words, shortfall_words, stretch_words
from assistant.tasks.task import Task
from assistant.tasks.time_words import hours_words
from assistant.tasks.wording import name
from assistant.toolkit.layout import BETWEEN, Entry, Row

ASK = 'Say "make it fit" for the cheapest way out.'


def rows(slots: Sequence[Slot], tasks: Mapping[int, Task], today: date) -> list[Row]:
    """Each block with its hours, and why it is there."""
    made, explained = [], set()
    for slot in slots:
        block, notes = slot.block, []
        task = tasks[block.task_id]
        if (task.id, block.start.date(), block.reason) not in explained:  # once a day will do
            explained.add((task.id, block.start.date(), block.reason))
            notes.append(_reason(block, task, today))
        if slot.parts > 1:
            notes.append(f"part {slot.part} of {slot.parts}")
        if block.guess:
            notes.append("guessed")
        note = BETWEEN.join(notes) or "again"
        made.append(Row(task, when=hours_words(block.start, block.end), note=note))
    return made


def time_off(
    wishes: Wishes, day: date, now: datetime
) -> Iterator[tuple[datetime, datetime, Entry]]:
    zone = now.tzinfo
    opens = datetime.combine(day, time(), zone)
    for span in wishes.off:
        start = max(span.start.astimezone(zone), opens)
        end = min(span.end.astimezone(zone), opens + timedelta(1))
        if start < end and end > now:
            title = "Running late" if span.is_lost else "Kept free"
            yield start, end, Entry(title, stretch_words(start, end).capitalize())


def warnings(threat: Threat | None, tasks: Mapping[int, Task], today: date) -> Iterator[str]:
    """For a screen that only carries the plan."""
    if threat is None:
        return
    if threat.shortfall:
        yield f"{shortfall_words(threat.shortfall, today)}."
    named = [tasks[task_id] for task_id in threat.first_ids]
    yield f"{some_of(named, threat.count)} would be late. {ASK}"


def passed(named: Sequence[Task], count: int = 0) -> Iterator[str]:
    """About tasks whose set time is over, which only the user can tell to be done or not."""
    if named:
        first = named[0].id
        yield (
            f"The time has passed for {some_of(named, count)}. "
            f'Say "complete {first}", or "move {first} to …" for a new time.'
        )


def some_of(named: Sequence[Task], count: int) -> str:
    """ "#1 essay and #2 poster", or "#1 essay, #2 poster and 3 more"."""
    names = [name(task, 30) for task in named]
    if count > len(names):
        names.append(f"{count - len(names):,} more")
    *others, last = names
    if not others:
        return last
    return f"{', '.join(others)} and {last}"


def _reason(block: Block, task: Task, today: date) -> str:
    if block.reason.why is Why.RANKED and task.priority == "high":
        return "high priority"
    return reason_words(block.reason, today)
