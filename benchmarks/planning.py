"""Plans beside the optimum, after a lost hour, and timed beside taskcheck.

The optimum of a generated list needs `pip install ortools`, and takes about a quarter of an hour
the first time. The timing needs Taskwarrior, and `pip install taskcheck` on the PATH.
"""

import hashlib
import json
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from assistant.planning.following import running_late
from assistant.planning.plan import Plan
from assistant.planning.planner import make_plan
from assistant.planning.situation import Situation
from assistant.planning.way_out import way_out
from benchmarks import planning_peer, planning_program
from benchmarks.bench import Bench
from benchmarks.planning_lists import NOW, WEIGHTS, generate, last_deadline, read
from benchmarks.report import row, section, skip
from tests.support.plan_checker import check

FIRST_SEED = 10_000  # the planner was tuned on seeds below 1,000
LISTS = {20: 400, 50: 200}  # how many of each size
OPTIMA = Path(tempfile.gettempdir()) / "task-agent-planning-optima.json"
TURNS = {
    "week": "plan my week",
    "again": "plan my week",
    "today": "today",
    "add": "add water the ferns tomorrow",
    "add a deadline": "add tender ~30h deadline friday",
}


class Case(NamedTuple):
    situation: Situation
    plan: Plan
    least: int  # the least missed weight that the solver found
    proven: bool

    @property
    def missed(self) -> int:
        late = {late.task_id for late in self.plan.late}
        return sum(WEIGHTS[task.priority] for task in self.situation.tasks if task.id in late)


def run(bench: Bench) -> None:
    section("Plans for generated lists")
    if find_spec("ortools"):
        _quality(list(_generated()))
    else:
        skip("these", "ortools")
    section("Plans for data/planning/lists.jsonl")
    file = bench.shared / "data" / "planning" / "lists.jsonl"
    if file.exists():
        lists = list(read(file))
        _quality([Case(situation, _plan(situation), least, True) for situation, least in lists])
        section("The same lists through the program")
        planning_program.run(bench, lists)
    else:
        skip("these", "FOLDER")
    planning_peer.run(bench)
    _large_lists(bench)


def _plan(situation: Situation, previous: Plan | None = None) -> Plan:
    return make_plan(situation, last_deadline(situation), previous)


def _generated() -> Iterator[Case]:
    from benchmarks.planning_oracle import least_missed_weight

    optima = json.loads(OPTIMA.read_text()) if OPTIMA.exists() else {}
    for size, count in LISTS.items():
        for seed in range(FIRST_SEED, FIRST_SEED + count):
            situation = generate(seed, size)
            facts = [
                (t.estimate, t.priority, t.deadline, t.hidden_until, t.blocked_by)
                for t in situation.tasks
            ]
            key = hashlib.sha256(msgspec.json.encode((facts, situation.busy))).hexdigest()
            if key not in optima:
                optima[key] = least_missed_weight(situation)
                OPTIMA.write_text(json.dumps(optima))
            yield Case(situation, _plan(situation), *optima[key])


def _quality(cases: Sequence[Case]) -> None:
    feasible = [case for case in cases if not case.least]
    overloaded = [case for case in cases if case.least and case.proven]
    unproven = [case for case in cases if not case.proven]
    met = sum(not case.missed for case in feasible)
    row("Every deadline met, where that is possible", f"{met} of {len(feasible)}")
    for name, group in (("the optimum", overloaded), ("the solver's unproven best", unproven)):
        if group:
            ratio = sum(case.missed for case in group) / sum(case.least for case in group)
            worse = sum(case.missed > case.least for case in group)
            row(f"Missed weight over {name}", f"{ratio:.3f}; worse on {worse} of {len(group)}")

    invalid = sum(not _is_valid(case.situation, case.plan, fresh=True) for case in cases)
    false_alarms = sum(bool(case.plan.shortfalls) for case in feasible)
    warned = sum(bool(case.plan.shortfalls) for case in overloaded)
    row("Invalid plans or unnamed misses", f"{invalid} of {len(cases)}")
    row("False alarms", f"{false_alarms} of {len(feasible)}")
    row("Overloads that come with a proof", f"{warned} of {len(overloaded)}")
    late = [case for case in cases if case.plan.late]
    row("Ways out after which a fresh plan fits", f"{sum(map(_gets_out, late))} of {len(late)}")
    _lost_hour([case for case in cases if len(case.situation.tasks) == 50])


def _is_valid(situation: Situation, plan: Plan, *, fresh: bool) -> bool:
    try:
        check(situation, plan, fresh=fresh)
    except AssertionError:
        return False
    return True


def _gets_out(case: Case) -> bool:
    moved = {change.task.id: change.task for change in way_out(case.situation, case.plan).changes}
    tasks = [moved.get(task.id, task) for task in case.situation.tasks]
    return not _plan(replace(case.situation, tasks=tasks)).late


def _lost_hour(cases: Sequence[Case]) -> None:
    """The first hour of the first morning's work is lost."""
    moved: defaultdict[str, list[int]] = defaultdict(list)
    invalid = 0
    for situation, plan, least, _ in cases:
        slipped = replace(situation, busy=[*situation.busy, running_late(situation, plan, 60)])
        mended = _plan(slipped, plan)
        invalid += not _is_valid(slipped, mended, fresh=False)
        moved["overloaded" if least else "feasible"].append(_tasks_moved(plan, mended))
    moved["all"] = moved["feasible"] + moved["overloaded"]
    for kind, counts in sorted(moved.items()):
        figures = f"median {median(counts):g}, most {max(counts)}, in {len(counts)} lists"
        row(f"Tasks of 50 moved by a lost hour: {kind}", figures)
    row("Invalid plans after it", str(invalid))


def _tasks_moved(before: Plan, after: Plan) -> int:
    times = [{(b.task_id, b.start, b.end) for b in plan.blocks} for plan in (before, after)]
    return len({task_id for task_id, *_ in times[0] - times[1]})


def _large_lists(bench: Bench) -> None:
    section("Chat turns on 10,000 tasks, in CPU seconds")
    chance, today = random.Random(0), NOW.date()
    light = generate(FIRST_SEED, 10_000, load=(0.7, 0.7))
    dated = [
        replace(task, deadline=None, due_date=today + timedelta(chance.randint(-30, 90)))
        for task in light.tasks
    ]
    for kind, situation in {
        "Deadlines that fill 70% of the time": light,
        "Deadlines that fill 120%": generate(FIRST_SEED, 10_000, load=(1.2, 1.2)),
        "Deadlines that fill 2,000%": generate(FIRST_SEED, 10_000, load=(20, 20)),
        "Dates within four months": replace(light, tasks=dated),
    }.items():
        with planning_program.chat_about(bench, situation) as say:
            seconds = [f"{name} {say(message)['seconds']:.3f}" for name, message in TURNS.items()]
        row(kind, ", ".join(seconds))
