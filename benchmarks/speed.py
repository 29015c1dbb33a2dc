"""The everyday jobs beside Taskwarrior, the tutorial, topydo and release 0.1."""

import shutil
from collections.abc import Callable, Mapping
from functools import partial
from statistics import median

from benchmarks import lists
from benchmarks.bench import Bench, Cost
from benchmarks.lists import Kind
from benchmarks.report import cells, duration, section, skip, table

MESSAGES = {
    "Add": "add call the plumber tomorrow",
    "List": "what's on my list?",
    "Next": "what should I do next?",
    "Find": "find boiler",
    "Briefing": "give me my daily briefing",
}
TOPYDO = {
    "Add": ["add", "call the plumber due:tomorrow"],
    "List": ["ls"],
    "Next": ["ls", "-n", "5"],
    "Find": ["ls", "boiler"],
    "Briefing": ["ls", "due:<=today"],
}
SIZE, LARGE = 10_000, 100_000

Job = Callable[[], float]  # gives the seconds that it took
Jobs = Mapping[str, Job]  # by the names of `MESSAGES`


def run(bench: Bench) -> None:
    section("Speed")
    peers = {
        "Taskwarrior 2.6": _has_taskwarrior(bench),
        "FOLDER/tutorial": bench.tutorial,
        "topydo": shutil.which("topydo"),
        "release 0.1 in git": bench.released,
    }
    for name, is_there in peers.items():
        if not is_there:
            skip("some rows", name)
    table("Job", "Against", *MESSAGES, "Target")
    if _has_taskwarrior(bench):
        _beside_taskwarrior(bench, SIZE, peer_size=100, rounds=41, target="0.33")
        _beside_taskwarrior(bench, LARGE, peer_size=LARGE, rounds=5, target="1/250")
    if bench.tutorial:
        _beside_tutorial(bench)
    if shutil.which("topydo"):
        _beside_topydo(bench)
    if bench.released:
        _beside_release(bench)
        _imports(bench)


def _beside_taskwarrior(bench: Bench, size: int, peer_size: int, rounds: int, target: str) -> None:
    peer = _task_next(bench, peer_size)
    for kind in Kind:
        with bench.chat(lists.ours(bench, size, kind)) as chat:
            job, against = f"Chat turn, {size:,} {kind}", f"`task next` with {peer_size:,}"
            _compare(job, against, _each(chat.seconds), peer, rounds, target)


def _beside_tutorial(bench: Bench) -> None:
    env = bench.env | {"GROQ_API_KEY": "unused", "GROQ_BASE_URL": "http://127.0.0.1:9"}
    peer = partial(bench.seconds, bench.tutorial, env, "quit\n")
    for kind in Kind:
        ours = _one_shots(bench, bench.ours, lists.ours(bench, SIZE, kind))
        _compare(f"One-shot, {SIZE:,} {kind}", "The tutorial's start", ours, peer, 15, "0.33")


def _beside_topydo(bench: Bench) -> None:
    env, todo = lists.ours(bench, SIZE), bench.folder / "todo.txt"
    todo.write_text(bench.run([*bench.ours, "export", "--format", "todotxt"], env))
    theirs = {
        name: partial(bench.seconds, ["topydo", "-t", str(todo), *arguments], bench.env)
        for name, arguments in TOPYDO.items()
    }
    ours = _one_shots(bench, bench.ours, env)
    _compare(f"One-shot, {SIZE:,} mixed", "topydo's nearest command", ours, theirs, 3, "0.25")


def _beside_release(bench: Bench) -> None:
    new, old = lists.ours(bench, SIZE), bench.on("released")
    bench.cost(["import", str(lists.source(bench, SIZE))], old, bench.released)
    with bench.chat(new) as ours, bench.chat(old, bench.released) as theirs:
        turns = _each(ours.seconds), _each(theirs.seconds)
        _compare(f"Chat turn, {SIZE:,} mixed", "Release 0.1", *turns, 41, "1")
    one_shots = _one_shots(bench, bench.ours, new), _one_shots(bench, bench.released, old)
    _compare(f"One-shot, {SIZE:,} mixed", "Release 0.1", *one_shots, 15, "1")


def _imports(bench: Bench) -> None:
    source = str(lists.source(bench, LARGE))
    programs = {"This release": bench.ours, "Release 0.1": bench.released}
    runs: dict[str, list[Cost]] = {name: [] for name in programs}
    for number in range(3):
        for name, program in programs.items():
            runs[name].append(bench.cost(["import", source], bench.on(f"{name} {number}"), program))
    new, old = (Cost(*map(median, zip(*costs, strict=True))) for costs in runs.values())
    table(f"Import of {LARGE:,}", *programs, "Ratio", "Target")
    for name, ours, theirs in (
        ("Time", new.seconds, old.seconds),
        ("CPU time", new.cpu_seconds, old.cpu_seconds),
    ):
        cells(name, duration(ours), duration(theirs), _share(ours / theirs), "0.5")
    cells("Peak memory", f"{new.megabytes:.0f} MB", f"{old.megabytes:.0f} MB", "", "")


def _compare(
    job: str, against: str, ours: Jobs, peer: Job | Jobs, rounds: int, target: str
) -> None:
    """Print a row. The peer has one job for all of ours, or one for each."""
    theirs = dict.fromkeys(MESSAGES, peer) if callable(peer) else peer
    in_turn = dict.fromkeys(each for name in MESSAGES for each in (theirs[name], ours[name]))
    # They take turns, so that a slow spell of the machine falls on all. The first round warms up.
    times = [{each: each() for each in in_turn} for _ in range(rounds + 1)][1:]
    usual = {each: median(round_[each] for round_ in times) for each in in_turn}
    if callable(peer):
        against += f" ({duration(usual[peer])})"
    shares = (_share(usual[ours[name]] / usual[theirs[name]]) for name in MESSAGES)
    cells(job, against, *shares, target)


def _share(ratio: float) -> str:
    return f"{ratio:.2f}" if ratio > 0.03 else f"1/{1 / ratio:.0f}"


def _each(say: Callable[[str], float]) -> Jobs:
    return {name: partial(say, message) for name, message in MESSAGES.items()}


def _one_shots(bench: Bench, program: list[str], env: Mapping[str, str]) -> Jobs:
    return _each(lambda message: bench.seconds([*program, message], env))


def _has_taskwarrior(bench: Bench) -> bool:
    return bool(shutil.which("task")) and bench.run(["task", "--version"], bench.env)[:3] == "2.6"


def _task_next(bench: Bench, size: int) -> Job:
    """On a mixed list. Taskwarrior's own import is quadratic, so its file is written for it."""
    folder = bench.folder / f"taskwarrior{size}"
    folder.mkdir()
    lists.write_pending(lists.source(bench, size), folder / "pending.data")
    (folder / "taskrc").write_text(f"data.location={folder}\n")
    env = bench.env | {"TASKRC": str(folder / "taskrc")}
    if int(bench.run(["task", "count"], env)) < size * 0.9:
        raise RuntimeError("Taskwarrior did not read the list.")
    return partial(bench.seconds, ["task", "next"], env)
