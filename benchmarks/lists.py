"""Seeded lists of any size."""

import json
import random
import uuid
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import Any

from benchmarks.bench import Bench

_VERBS = "Call Email Pay Book Fix Review Renew Order Plan Clean Send Draft".split()
_THINGS = (
    "boiler dentist invoice passport garden budget flights insurance slides bike landlord taxes "
    "gutters report contract groceries vet roof laptop visa".split()
)
_PROJECTS = "home work home.garden money health travel".split()
_TAGS = "phone errand computer waiting".split()
_REPEATS = ("FREQ=DAILY", "FREQ=WEEKLY", "FREQ=WEEKLY;BYDAY=MO,WE,FR", "FREQ=MONTHLY")


class Kind(StrEnum):
    MIXED = "mixed"
    STALE = "stale"
    LIVED_IN = "lived-in"
    PLANNED = "planned"  # lived-in, with a stored plan for the week


def ours(bench: Bench, size: int, kind: Kind = Kind.MIXED) -> dict[str, str]:
    """The environment for such a list, imported once."""
    env = bench.on(f"{kind}{size}")
    if not Path(env["TASK_AGENT_DB"]).exists():
        bench.cost(["import", str(source(bench, size, kind))], env)
        # Any message also makes the day's backup, which would otherwise fall within a timing.
        bench.cost(["add milk, eggs and bread to my shopping list"], env)
        if kind is Kind.PLANNED:
            bench.cost(["plan until 6 days from now"], env)
    return env


def source(bench: Bench, size: int, kind: Kind = Kind.MIXED) -> Path:
    """A file of that many open tasks."""
    path = bench.folder / f"{kind}{size}.json"
    if not path.exists():
        is_plain = kind in (Kind.MIXED, Kind.STALE)
        tasks = _plain(size, stale=kind is Kind.STALE) if is_plain else _lived_in(size)
        path.write_text(json.dumps(tasks))
    return path


def _plain(size: int, *, stale: bool) -> list[dict[str, Any]]:
    """As Taskwarrior JSON. A quarter is undated, and the rest around today or long overdue."""
    chance, now = random.Random(size + stale), datetime.now(UTC).replace(hour=0, minute=0, second=0)

    def stamp(days: float) -> str:
        return f"{now + timedelta(days):%Y%m%dT%H%M%SZ}"

    tasks: list[dict[str, Any]] = []
    for number in range(size):
        task: dict[str, Any] = {
            "uuid": str(uuid.UUID(int=chance.getrandbits(128), version=4)),
            "description": _title(chance, number),
            "status": "pending",
            "entry": stamp(-chance.uniform(1, 700)),
        }
        overdue = stale and chance.random() < 0.9
        day = chance.randint(-700, -20) if overdue else chance.randint(-30, 90)
        task |= _some_of(
            chance,
            (0.75, "due", stamp(day + chance.choice((0, 0, 0, 0.625)))),
            (0.4, "priority", chance.choice("HML")),
            (0.5, "project", chance.choice(_PROJECTS)),
            (0.3, "tags", [chance.choice(_TAGS)]),
            (0.03, "wait", stamp(chance.randint(1, 60))),
            (0.02, "depends", [chance.choice(tasks)["uuid"]] if tasks else []),
            (0.1, "annotations", [{"entry": stamp(-1), "description": "Ask about the price"}]),
        )
        tasks.append(task)
    return tasks


def _lived_in(size: int) -> list[dict[str, Any]]:
    """With repeats, subtasks, lengths and deadlines, and a fifth as many tasks that are done."""
    chance, now = random.Random(size), datetime.now(UTC).replace(microsecond=0)

    def day(earliest: int, latest: int) -> str:
        return str(now.date() + timedelta(chance.randint(earliest, latest)))

    def instant(most_days_ago: int) -> str:
        return (now - timedelta(hours=chance.randint(1, 24 * most_days_ago))).isoformat()

    tasks = []
    for number in range(1, size + size // 5 + 1):
        task: dict[str, Any] = {
            "id": number,
            "title": _title(chance, number),
            "status": "pending",
            "created_at": instant(700),
        }
        task |= _some_of(
            chance,
            (0.7, "due_date", day(-30, 90)),
            (0.4, "priority", chance.choice(("high", "low"))),
            (0.5, "project", chance.choice(_PROJECTS)),
            (0.3, "tags", [chance.choice(_TAGS)]),
            (0.3, "estimate", chance.choice((10, 15, 30, 60, 120))),
            (0.1, "description", "Ask about the price"),
        )
        if number > size:
            task |= {"status": "completed", "completed_at": instant(365)}
        elif number % 50 == 0:
            task |= {"due_date": day(-10, 6), "repeat": chance.choice(_REPEATS)}
        elif number % 10 == 3:
            task["parent_id"] = number - chance.randint(1, 2)
        else:
            task |= _some_of(
                chance,
                (0.04, "deadline", day(0, 120)),
                (0.03, "hidden_until", day(1, 60)),
                (0.02, "blocked_by", [chance.randrange(10, number, 10) - 1] if number > 10 else []),
            )
        if "due_date" in task and chance.random() < 0.2:
            task["due_time"] = f"{chance.randint(7, 20):02}:{chance.choice(('00', '30'))}"
        tasks.append(task)
    return tasks


def _title(chance: random.Random, number: int) -> str:
    return f"{chance.choice(_VERBS)} the {chance.choice(_THINGS)} {number}"


def _some_of(chance: random.Random, *fields: tuple[float, str, object]) -> dict[str, object]:
    """Each field comes with the share of tasks that have it."""
    return {key: value for share, key, value in fields if chance.random() < share}


def write_pending(source: Path, target: Path) -> None:
    """Such a list as Taskwarrior 2.6 keeps it on disk, less the dependencies that slow it most."""
    with target.open("w") as file:
        for task in json.loads(source.read_text()):
            fields = {key: task[key] for key in task.keys() - {"annotations", "depends", "tags"}}
            for key in fields.keys() & {"entry", "due", "wait"}:
                fields[key] = int(datetime.fromisoformat(fields[key]).timestamp())
            fields |= {"tags": ",".join(task["tags"])} if "tags" in task else {}
            print(
                "[" + " ".join(f'{key}:"{value}"' for key, value in fields.items()) + "]", file=file
            )
