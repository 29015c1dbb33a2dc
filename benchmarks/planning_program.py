"""Lists through the real program: imported, with a calendar file, and planned in a chat.

The check here reads only the --json lines and the list, and shares nothing with the planner.
"""

import json
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median
from typing import Any

import msgspec

from assistant.planning.situation import Situation
from benchmarks.bench import Bench
from benchmarks.planning_lists import HOURS, NOW, WEIGHTS, gaps, last_deadline
from benchmarks.report import row
from tests.support.cli import Agent
from tests.support.planning import calendar, event

Turn = dict[str, Any]
Say = Callable[[str], Turn]  # a turn has its CPU "seconds" too


@contextmanager
def chat_about(bench: Bench, situation: Situation) -> Iterator[Say]:
    """A running chat that has had one turn, as it has by the time that anyone plans."""
    agent = Agent(bench.folder / f"plan-{uuid.uuid4()}")
    agent.env["TASK_AGENT_HOURS"] = HOURS
    if situation.busy:
        events = [
            event(
                f"Meeting {n}", f"{span.start:%H%M}", f"{span.end:%H%M}", day=f"{span.start:%Y%m%d}"
            )
            for n, span in enumerate(situation.busy)
        ]
        (agent.folder / "work.ics").write_bytes(calendar(*events).encode())
        agent.env["TASK_AGENT_CALENDARS"] = str(agent.folder / "work.ics")
    tasks = [task.exported() | {"title": f"Task {task.id}"} for task in situation.tasks]
    (agent.folder / "tasks.json").write_bytes(msgspec.json.encode(tasks))
    if agent.at(f"{NOW:%Y-%m-%d %H:%M}", "UTC").run("import", "tasks.json", "--yes").returncode:
        raise RuntimeError("The list was not imported.")

    with agent.start("--json") as process:
        cpu_clock = ~process.pid << 3 | 2  # what clock_getcpuclockid gives on Linux

        def say(message: str) -> Turn:
            start = time.clock_gettime(cpu_clock)
            process.stdin.write(f"{message}\n")
            process.stdin.flush()
            line = process.stdout.readline()
            seconds = time.clock_gettime(cpu_clock) - start
            turn: Turn = json.loads(line)
            if turn["via"] != "local" or not all(call["ok"] for call in turn["calls"]):
                raise RuntimeError(f"{message!r} failed: {turn['reply']}")
            return turn | {"seconds": seconds}

        say("list")
        yield say


def run(bench: Bench, lists: Sequence[tuple[Situation, int]]) -> None:
    """Each list comes with its least missed weight."""
    feasible = met = missed = least_missed = invalid = false_alarms = overloads = ways_out = 0
    moved = []
    for situation, least in lists:
        ask = f"plan until {last_deadline(situation)}"
        with chat_about(bench, situation) as say:
            first = say(ask)
            if first["late"]:
                overloads += 1
                say("make it fit")
                say("yes")
                ways_out += not say("can I fit everything in?")["late"]
                say("undo")
            say("I'm running an hour late")
            delayed = say(ask)
        invalid += bool(
            next(faults(situation, first), None) or next(faults(situation, delayed), None)
        )
        weight = sum(WEIGHTS[t.priority] for t in situation.tasks if t.id in _late(first))
        if least:
            missed, least_missed = missed + weight, least_missed + least
        else:
            feasible, met = feasible + 1, met + (not weight)
            false_alarms += " short by " in first["reply"]
        if len(situation.tasks) == 50:
            moved.append(len({b["task_id"] for b in first["plan"] if b not in delayed["plan"]}))
    row("Every deadline met, where that is possible", f"{met} of {feasible}")
    row("Missed weight over the optimum", f"{missed / least_missed:.3f}")
    row("Invalid plans or unnamed misses", f"{invalid} of {len(lists)}")
    row("False alarms", f"{false_alarms} of {feasible}")
    row("Ways out after which nothing is late", f"{ways_out} of {overloads}")
    row("Tasks of 50 moved by a lost hour", f"median {median(moved):g}, most {max(moved)}")


def faults(situation: Situation, turn: Turn) -> Iterator[str]:
    tasks = {task.id: task for task in situation.tasks}
    every, pieces = [], defaultdict(list)
    for block in turn["plan"]:
        start, end = (
            datetime.fromisoformat(f"{block['date']}T{block[k]}") for k in ("start", "end")
        )
        every.append((start, end))
        pieces[block["task_id"]].append((start, end))
        opens, closes = (at.hour * 60 + at.minute for at in (start, end))
        if not any(a <= opens < closes <= b for a, b in gaps(start.date(), situation.busy)):
            yield f"{block} is not in free time"
        if start.weekday() > 4 or start.date() < (
            tasks[block["task_id"]].hidden_until or NOW.date()
        ):
            yield f"{block} is on a day off, or hidden"
    if any(earlier[1] > later[0] for earlier, later in pairwise(sorted(every))):
        yield "blocks overlap"

    def minutes(spans: Sequence[tuple[datetime, datetime]]) -> int:
        return sum((end - start) // timedelta(minutes=1) for start, end in spans)

    for task in tasks.values():
        own, whole = pieces[task.id], task.estimate or 0
        shortest = whole if whole <= 60 else 30
        if minutes(own) > whole or any(minutes([piece]) < shortest for piece in own):
            yield f"{task.id} has the wrong pieces"
        for blocker in (tasks[id_] for id_ in task.blocked_by if own):
            if minutes([p for p in pieces[blocker.id] if p[1] <= own[0][0]]) != blocker.estimate:
                yield f"{task.id} starts before {blocker.id} is done"
        if task.deadline:
            short = whole - minutes([p for p in own if p[0].date() <= task.deadline])
            if short != _late(turn).get(task.id, 0):
                yield f"{task.id} is {short} minutes short, and is not named so"


def _late(turn: Turn) -> dict[int, int]:
    return {late["task_id"]: late["minutes_short"] for late in turn["late"]}
