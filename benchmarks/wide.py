"""Every feature through every interface, at a usual size and at ten times that."""

import json
import random
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain
from statistics import median

from benchmarks import lists
from benchmarks.bench import Bench, Cost
from benchmarks.lists import Kind
from benchmarks.report import cells, duration, section, table
from tests.support.caldav import login_to
from tests.support.caldav_radicale import Radicale
from tests.support.telegram import Telegram

SIZES = (1_000, 10_000)  # tasks or events; a tenth as many posts
ROUNDS = 5
# {n} is another plain task in each round, and {series} another repeat.
TURNS = {
    "ticking off, skipping and adding a repeat": (
        "complete {series}",
        "skip {other_series}",
        "add stretch {n} every day at 7am",
    ),
    "a change, undo, a task and its history": (
        "complete {n}",
        "undo",
        "move {n} to Friday",
        "show task {n}",
        "history of {n}",
        "delete {n}",
    ),
    "Today, tomorrow and the week": ("today", "tomorrow", "this week"),
    "checklists and projects": (
        "add jam {n} to my shopping list",
        "shopping list",
        "#home",
        "projects",
        "inbox",
    ),
    "views with filters, sorts, or and not": (
        "show overdue #home @phone",
        "list by priority",
        "show #home or @phone",
        "everything not in #work",
        "what did I finish this week?",
        "I have 20 minutes",
    ),
    "sentences for the learned reader": (
        "call priya {n} tmrw 11am",
        "no, I meant Thursday",
        "got the jam {n}",
        "what's left for work",
    ),
    "the weekly review": ("weekly review",),
    "an add that is checked against deadlines": ("add tender {n} ~3h deadline in 4 days",),
}
PLAN_TURNS = {
    "planning a week, and logging work": ("plan until 6 days from now", "I did 10 minutes on {n}"),
    "Today with a plan, after a change": ("complete {n}", "today"),
}
PHONE_MESSAGES = 20

Figure = tuple[str, Cost]


def run(bench: Bench) -> None:
    section("Growth")
    table("Job", *(f"{size:,} tasks" for size in SIZES), "Peak memory")
    for part in (_chats, _one_shots, _phone, _mcp, _sync, _files, _calendar, _instagram):
        small, large = (list(part(bench, size)) for size in SIZES)
        for (name, before), (_, after) in zip(small, large, strict=True):
            memory = f"{after.megabytes:.0f} MB"
            cells(name, duration(before.seconds), duration(after.seconds), memory)


def _list(bench: Bench, size: int) -> dict[str, str]:
    return lists.ours(bench, size, Kind.LIVED_IN)


def _chats(bench: Bench, size: int) -> Iterator[Figure]:
    """A round begins by changing a series, so that nothing worked out in the last one is kept."""
    for kind, groups in ((Kind.LIVED_IN, TURNS), (Kind.PLANNED, PLAN_TURNS)):
        times: defaultdict[str, list[float]] = defaultdict(list)
        with bench.chat(lists.ours(bench, size, kind)) as chat:
            for number in range(1, ROUNDS + 1):
                ids = {"n": 10 * number + 5, "series": 100 * number}
                for message in chain.from_iterable(groups.values()):
                    said = message.format(**ids, other_series=ids["series"] + 50)
                    times[message].append(chat.seconds(said))
        for name, messages in groups.items():
            slowest = max(median(times[message]) for message in messages)
            yield f"Chat: {name}", bench.last_cost()._replace(seconds=slowest)


def _one_shots(bench: Bench, size: int) -> Iterator[Figure]:
    def usual(message: str, kind: Kind = Kind.LIVED_IN) -> Cost:
        return sorted(bench.cost([message], lists.ours(bench, size, kind)) for _ in range(3))[1]

    yield "One-shot: Today", usual("today")
    yield "One-shot: a sentence for the learned reader", usual("I need to return a drill on Sunday")
    yield "One-shot: planning a week", usual("plan until 6 days from now", Kind.PLANNED)


def _phone(bench: Bench, size: int) -> Iterator[Figure]:
    with Telegram() as telegram:
        env = _list(bench, size) | telegram.settings | {"TASK_AGENT_BRIEFING_TIME": "off"}
        bench.cost(["tick"], env)  # sends what is due
        yield "`tick`, idle", bench.cost(["tick"], env)
        for number in range(PHONE_MESSAGES):
            telegram.receive(("add buy milk", "today", "list", "shopping list")[number % 4])
        yield f"`tick`, with {PHONE_MESSAGES} phone messages", bench.cost(["tick"], env)


def _mcp(bench: Bench, size: int) -> Iterator[Figure]:
    pipe, env = subprocess.PIPE, _list(bench, size)
    with subprocess.Popen(
        bench.metered([*bench.ours, "mcp"]), env=env, stdin=pipe, stdout=pipe, text=True
    ) as server:

        def ask(method: str, **params: object) -> float:
            assert server.stdin and server.stdout
            start = time.perf_counter()
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            if json.loads(server.stdout.readline())["result"].get("isError"):
                raise RuntimeError(f"{params} failed")
            return time.perf_counter() - start

        client = {"name": "benchmark", "version": "1"}
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
        start = ask("initialize", **hello)
        slowest = max(
            median(ask("tools/call", name=name, arguments=arguments) for _ in range(9))
            for name, arguments in (("add_task", {"title": "Milk"}), ("list_tasks", {}))
        )
    yield "MCP: its start", bench.last_cost()._replace(seconds=start)
    yield "MCP: an add or a list", bench.last_cost()._replace(seconds=slowest)


def _sync(bench: Bench, size: int) -> Iterator[Figure]:
    """The client's CPU time, since the server's own work would hide it."""
    account = Radicale(bench.folder)
    calendar = bench.run([*bench.ours, "export", "--format", "ics"], _list(bench, size // 5))
    account.request("PUT", "large/", calendar, **{"Content-Type": "text/calendar"})
    env = bench.on(f"synced{size}", **login_to(f"{account.url}{account.home}large/", account.user))
    for name, words in (("first download", "sync"), ("no change", "sync"), ("an add", "add milk")):
        cost = bench.cost([words], env)
        yield f"Sync, a fifth as many tasks: {name}", cost._replace(seconds=cost.cpu_seconds)


def _files(bench: Bench, size: int) -> Iterator[Figure]:
    env, exports, imports = _list(bench, size), [], []
    for suffix in ("json", "csv", "ics", "txt"):
        file = str(bench.folder / f"export{size}.{suffix}")
        exports.append(bench.cost(["export", "--output", file], env))
        imports.append(bench.cost(["import", file], bench.on(f"{suffix}{size}")))
    yield "Export, the slowest of four formats", max(exports)
    yield "Import, the same", max(imports)
    yield "Undo of an import", bench.cost(["undo"], bench.on(f"json{size}"))
    yield "Restoring a backup", bench.cost(["restore", str(date.today())], env)


def _calendar(bench: Bench, size: int) -> Iterator[Figure]:
    def event(number: int) -> str:
        day = f"{date.today() - timedelta(number * 2_000 // size - 100):%Y%m%d}"
        rule = "RRULE:FREQ=WEEKLY;COUNT=30\n" if number % 20 == 0 else ""
        times = f"DTSTART:{day}T100000Z\nDTEND:{day}T110000Z"
        return f"BEGIN:VEVENT\nUID:{number}\nSUMMARY:Meeting {number}\n{times}\n{rule}END:VEVENT\n"

    file = bench.folder / f"calendar{size}.ics"
    file.write_text(f"BEGIN:VCALENDAR\n{''.join(map(event, range(size)))}END:VCALENDAR\n")
    env = _list(bench, size) | {"TASK_AGENT_CALENDARS": str(file)}
    yield "A briefing with a calendar of that many events", bench.cost(["briefing"], env)
    yield "The same again, from the cache", bench.cost(["briefing"], env)


def _instagram(bench: Bench, size: int) -> Iterator[Figure]:
    chance = random.Random(size)

    def post() -> str:
        figures = ",".join(str(chance.randint(1, most)) for most in (9_000, 500, 30, 90, 60, 20))
        caption = " ".join(f"word{chance.randint(1, 900)}" for _ in range(25))
        return f"{figures},{caption}," + " ".join(
            f"#tag{chance.randint(1, 200)}" for _ in range(20)
        )

    file = bench.folder / f"posts{size}.csv"
    header = "Impressions,Likes,Comments,Saves,Profile Visits,Follows,Caption,Hashtags"
    file.write_text("\n".join([header, *(post() for _ in range(size // 10))]))
    yield (
        "Instagram, a tenth as many posts",
        bench.cost([f"analyze {file.name}"], _list(bench, size)),
    )
