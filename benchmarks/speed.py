"""Chat turns beside Taskwarrior, and one-shot commands beside the tutorial and topydo."""

from collections.abc import Callable, Mapping
from functools import partial
from statistics import median

from benchmarks import lists
from benchmarks.bench import Bench
from benchmarks.report import row, section

MESSAGES = {
    "add": "add call the plumber tomorrow",
    "list": "what's on my list?",
    "next": "what should I do next?",
    "find": "find boiler",
    "briefing": "give me my daily briefing",
}


def run(bench: Bench) -> None:
    _turns(bench, 10_000, peer_size=100, rounds=31)
    _one_shots(bench, 10_000)
    _turns(bench, 100_000, peer_size=100_000, rounds=5)


def _medians(jobs: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """The jobs take turns, so that a slow spell of the machine falls on all of them."""
    times = [{name: job() for name, job in jobs.items()} for _ in range(rounds + 1)][1:]
    return {name: median(round_[name] for round_ in times) for name in jobs}


def _turns(bench: Bench, size: int, peer_size: int, rounds: int) -> None:
    section(f"A chat turn with {size:,} tasks, as a share of `task next` with {peer_size:,}")
    taskwarrior = _taskwarrior(bench, peer_size)
    for stale in (False, True):
        with bench.chat(lists.ours(bench, size, stale=stale)) as chat:
            jobs = {name: partial(chat.seconds, message) for name, message in MESSAGES.items()}
            times = _medians({"peer": taskwarrior, **jobs}, rounds)
        shares = "  ".join(f"{name} {times[name] / times['peer']:.3f}" for name in MESSAGES)
        row(
            f"{'Mostly stale' if stale else 'Mixed'} (task next: {times['peer'] * 1e3:.1f} ms)",
            shares,
        )


def _one_shots(bench: Bench, size: int) -> None:
    section(f"A one-shot command with {size:,} tasks")
    env = lists.ours(bench, size)
    todo = bench.folder / "todo.txt"
    todo.write_text(bench.run([*bench.ours, "export", "--format", "todotxt"], env))
    topydo = {
        "add": ["add", "call the plumber due:tomorrow"],
        "list": ["ls"],
        "next": ["ls", "-n", "5"],
        "find": ["ls", "boiler"],
        "briefing": ["ls", "due:<=today"],
    }
    tutorial_env = bench.env | {"GROQ_API_KEY": "unused", "GROQ_BASE_URL": "http://127.0.0.1:9"}
    tutorial = partial(bench.seconds, bench.tutorial, tutorial_env, "quit\n")
    for name, message in MESSAGES.items():
        jobs = {
            "ours": partial(bench.seconds, [*bench.ours, message], env),
            "tutorial": tutorial,
            "topydo": partial(bench.seconds, ["topydo", "-t", str(todo), *topydo[name]], bench.env),
        }
        times = _medians(jobs, rounds=7)
        shares = (
            f"{times['ours'] / times[peer]:.2f} of {peer} ({times[peer] * 1e3:.0f} ms)"
            for peer in ("tutorial", "topydo")
        )
        row(f"{name} ({times['ours'] * 1e3:.0f} ms)", ", ".join(shares))


def _taskwarrior(bench: Bench, size: int) -> Callable[[], float]:
    """`task next` on the same kind of list. Its own import is quadratic, so the file is written."""
    folder = bench.folder / f"taskwarrior{size}"
    folder.mkdir()
    lists.write_pending(lists.write(folder / "list.json", size), folder / "pending.data")
    (folder / "taskrc").write_text(f"data.location={folder}\n")
    env = bench.env | {"TASKRC": str(folder / "taskrc")}
    if int(bench.run(["task", "count"], env)) < size * 0.9:
        raise RuntimeError("Taskwarrior did not read the list; version 2.6 is needed.")
    return partial(bench.seconds, ["task", "next"], env)
