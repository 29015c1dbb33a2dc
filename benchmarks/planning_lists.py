"""Seeded lists to plan: weekdays with up to four meetings, and tasks of 15 minutes to 6 hours."""

import json
import random
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

import msgspec

from assistant.planning.hours import parse_hours
from assistant.planning.situation import Busy, Situation
from assistant.tasks.task import Priority, Task

NOW = datetime(2027, 1, 4, 8, 10, tzinfo=UTC)  # a Monday
HOURS = "Mon-Fri 09:00-12:00,13:00-18:00"
HALF_HOURS = [*range(18, 24), *range(26, 36)]  # those hours, counted from midnight
WEIGHTS = {"high": 9, "medium": 3, "low": 1}

_ESTIMATES = {15: 19, 30: 23, 45: 8, 60: 18, 90: 9, 120: 11, 180: 6, 240: 4, 360: 2}  # and shares
_PRIORITIES: tuple[Priority, ...] = ("high", "medium", "medium", "medium", "low")


def generate(seed: int, size: int, load: tuple[float, float] = (0.6, 1.2)) -> Situation:
    """70% have a deadline, which fills `load` of the free time; some are blocked, some hidden."""
    chance = random.Random(f"{size} {seed}")
    estimates = chance.choices(list(_ESTIMATES), list(_ESTIMATES.values()), k=size)
    has_deadline = [chance.random() < 0.7 for _ in estimates]
    work = sum(minutes for minutes, due in zip(estimates, has_deadline, strict=True) if due)

    days: list[date] = []
    busy: list[Busy] = []
    time_wanted = work / chance.uniform(*load)
    for day in _weekdays():
        meetings = _meetings(day, chance)
        days.append(day)
        busy += meetings
        time_wanted -= sum(end - start for start, end in gaps(day, meetings))
        if time_wanted <= 0:
            break

    tasks: list[Task] = []
    for number, (estimate, due) in enumerate(zip(estimates, has_deadline, strict=True), 1):
        # Few deadlines fall on the first days, or nearly every list would be overloaded.
        last = max(chance.randrange(len(days)), chance.randrange(len(days) * 2) - len(days))
        deadline = days[last] if due else None
        hidden = days[chance.randrange(last)] if last and chance.random() < 0.2 else None
        sooner = [task.id for task in tasks[-40:] if (task.deadline or days[0]) <= days[last]]
        blocked = sooner and chance.random() < 0.2
        task = Task(
            id=number,
            title=f"Task {number}",
            created_at=NOW,
            priority=chance.choice(_PRIORITIES),
            estimate=estimate,
            deadline=deadline,
            hidden_until=hidden,
            blocked_by=(chance.choice(sooner),) if blocked else (),
        )
        tasks.append(task)
    return Situation(now=NOW, tasks=tasks, hours=parse_hours(HOURS), busy=busy)


def read(path: Path) -> Iterator[tuple[Situation, int]]:
    """The lists of a file that has one a line, each with its optimum."""
    for line in path.read_text().splitlines():
        found = json.loads(line)
        rows = [{"title": "Task", "created_at": NOW} | row for row in found["tasks"]]
        busy = [
            Busy(*(datetime.fromisoformat(f"{day}T{clock}Z") for clock in clocks))
            for day, *clocks in found["busy"]
        ]
        tasks = msgspec.convert(rows, list[Task])
        situation = Situation(now=NOW, tasks=tasks, hours=parse_hours(HOURS), busy=busy)
        yield situation, found["least_missed_weight"]


def last_deadline(situation: Situation) -> date:
    return max(task.deadline or NOW.date() for task in situation.tasks)


def gaps(day: date, busy: Sequence[Busy]) -> list[tuple[int, int]]:
    """The free stretches of a weekday, in minutes from its midnight."""
    found: list[tuple[int, int]] = []
    for half in HALF_HOURS:
        if not any(span.start <= _at(day, half) < span.end for span in busy):
            start = found.pop()[0] if found and found[-1][1] == half * 30 else half * 30
            found.append((start, half * 30 + 30))
    return found


def _weekdays() -> Iterator[date]:
    day = NOW.date()
    while True:
        if day.weekday() < 5:
            yield day
        day += timedelta(1)


def _meetings(day: date, chance: random.Random) -> list[Busy]:
    starts = chance.sample(HALF_HOURS, chance.randint(0, 4))
    return [Busy(_at(day, half), _at(day, half + chance.randint(1, 3))) for half in starts]


def _at(day: date, half_hours: int) -> datetime:
    return datetime.combine(day, time(), UTC) + timedelta(minutes=30 * half_hours)
