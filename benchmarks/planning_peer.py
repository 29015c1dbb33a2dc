"""A chat turn that plans, beside a dry run of taskcheck with its installer's settings."""

import json
import resource
import shutil
import subprocess
import uuid
from datetime import date, timedelta
from itertools import count, islice
from statistics import median

from msgspec.structs import replace

from assistant.planning.planner import make_plan
from assistant.planning.situation import Situation
from assistant.tasks.task import Task
from benchmarks.bench import Bench
from benchmarks.planning_lists import NOW, generate, last_deadline
from benchmarks.planning_program import chat_about
from benchmarks.report import row, section, skip

LISTS = {50: 12, 1_000: 1}  # how many of each size
PATIENCE = 60  # CPU seconds, after which taskcheck is stopped


def run(bench: Bench) -> None:
    section("A chat's first plan beside taskcheck's CPU time, on feasible lists with no meetings")
    if not (shutil.which("task") and shutil.which("taskcheck")):
        skip("this part", "Taskwarrior or taskcheck")
        return
    for size, wanted in LISTS.items():
        lists = (replace(generate(seed, size, load=(0.6, 1.0)), busy=[]) for seed in count(20_000))
        feasible = (each for each in lists if not make_plan(each, last_deadline(each)).late)
        times = [(_ours(bench, each), _theirs(bench, each)) for each in islice(feasible, wanted)]
        ours, theirs = (median(column) for column in zip(*times, strict=True))
        stopped = "no plan in " if theirs >= PATIENCE else ""
        worst = max(our / their for our, their in times)
        row(
            f"{size:,} tasks: {ours * 1e3:.0f} ms beside {stopped}{theirs:.1f} s",
            f"at most {worst:.4f} of it",
        )


def _ours(bench: Bench, situation: Situation) -> float:
    with chat_about(bench, situation) as say:
        return float(say(f"plan until {last_deadline(situation)}")["seconds"])


def _theirs(bench: Bench, situation: Situation) -> float:
    home = bench.folder / f"taskcheck-{uuid.uuid4()}"
    home.mkdir()
    (home / ".taskrc").write_text(f"data.location={home}/tasks\n")
    env = bench.env | {"HOME": str(home)}
    bench.run(["taskcheck", "--install"], env, typed="y\ny\ny\n")
    settings = next(home.rglob("taskcheck.toml"))
    hours = settings.read_text().replace("[[9, 12.30], [14, 17]]", "[[9, 12], [13, 18]]")
    settings.write_text(f"{hours}\n[calendars]\n")  # its installer leaves this out, and it is read
    bench.run(["task", "import"], env, typed=json.dumps([_row(task) for task in situation.tasks]))
    if int(bench.run(["task", "count"], env)) != len(situation.tasks):
        raise RuntimeError("Taskwarrior did not read the list.")

    before = _children_seconds()
    command = ["sh", "-c", f"ulimit -t {PATIENCE}; exec taskcheck --schedule --dry-run"]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    if done.returncode > 0:
        raise RuntimeError(f"taskcheck failed: {done.stderr}")
    return PATIENCE if done.returncode else _children_seconds() - before


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _row(task: Task) -> dict[str, object]:
    """taskcheck reads the real clock, so the list is moved to begin on the coming Monday."""
    today = date.today()
    shift = today + timedelta(7 - today.weekday()) - NOW.date()
    fields: dict[str, object] = {
        "uuid": str(uuid.UUID(int=task.id, version=4)),
        "description": task.title,
        "status": "pending",
        "priority": task.priority[0].upper(),
        "estimated": f"PT{task.estimate}M",
        "time_map": "work",
        "depends": [str(uuid.UUID(int=blocker, version=4)) for blocker in task.blocked_by],
    }
    if task.deadline:
        fields["due"] = f"{task.deadline + shift:%Y%m%d}T235900Z"
    if task.hidden_until:
        fields["wait"] = f"{task.hidden_until + shift:%Y%m%d}T000000Z"
    return fields
