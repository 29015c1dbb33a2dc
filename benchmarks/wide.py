"""Every feature through every interface, at a usual size and at ten times that."""

import json
import random
import subprocess
import time
from collections.abc import Iterator
from datetime import date, timedelta
from statistics import median

from benchmarks import lists
from benchmarks.bench import Bench
from benchmarks.report import row, section
from tests.support.telegram import Telegram

SIZES = (1_000, 10_000)  # tasks or events; a tenth as many posts
TURNS = (
    "show overdue #home @phone",
    "what did I finish this week?",
    "complete {n}",
    "move {n} to Friday",
    "undo",
    "show task {n}",
    "history of {n}",
    "I have 20 minutes",
    "weekly review",
    "what is 15% of {n}?",
)
PHONE_MESSAGES = 20

Figure = tuple[str, float, float]  # a job, its seconds and, if known, its peak megabytes


def run(bench: Bench) -> None:
    section(f"At {SIZES[0]:,} and at {SIZES[1]:,}: time, its growth, and peak memory")
    parts = (_chat, _phone, _mcp, _files, _calendar, _instagram)
    for part in parts:
        small, large = (list(part(bench, size)) for size in SIZES)
        for (name, before, _), (_, after, megabytes) in zip(small, large, strict=True):
            memory = f"  {megabytes:4.0f} MB" if megabytes else ""
            row(name, f"{before * 1e3:7.1f} {after * 1e3:7.1f} ms  {after / before:4.1f}x{memory}")
    source = lists.write(bench.folder / "large.json", 100_000)
    seconds, megabytes = bench.cost(["--json", "import", str(source)], bench.on("large"))
    row("Import of 100,000 from Taskwarrior, with --json", f"{seconds:.1f} s, {megabytes:.0f} MB")


def _chat(bench: Bench, size: int) -> Iterator[Figure]:
    with bench.chat(lists.ours(bench, size)) as chat:
        for place, message in enumerate(TURNS):
            numbers = range(10 * place + 1, 10 * place + 10)
            yield f"Chat: {message}", median(chat.seconds(message.format(n=n)) for n in numbers), 0
    yield "One-shot: briefing", *bench.cost(["briefing"], lists.ours(bench, size))


def _phone(bench: Bench, size: int) -> Iterator[Figure]:
    with Telegram() as telegram:
        env = lists.ours(bench, size) | telegram.settings | {"TASK_AGENT_BRIEFING_TIME": "off"}
        yield "Telegram: tick, with nothing to do", *bench.cost(["tick"], env)
        for number in range(PHONE_MESSAGES):
            telegram.receive(("add buy milk", "what's on my list?")[number % 2])
        yield f"Telegram: tick, with {PHONE_MESSAGES} messages", *bench.cost(["tick"], env)


def _mcp(bench: Bench, size: int) -> Iterator[Figure]:
    pipe, env = subprocess.PIPE, lists.ours(bench, size)
    with subprocess.Popen(
        [*bench.ours, "mcp"], env=env, stdin=pipe, stdout=pipe, text=True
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
        yield "MCP: start", ask("initialize", **hello), 0
        for name, arguments in (("add_task", {"title": "Milk"}), ("list_tasks", {})):
            times = (ask("tools/call", name=name, arguments=arguments) for _ in range(9))
            yield f"MCP: {name}", median(times), 0


def _files(bench: Bench, size: int) -> Iterator[Figure]:
    env = lists.ours(bench, size)
    for kind, suffix in (("json", "json"), ("csv", "csv"), ("ics", "ics"), ("todotxt", "txt")):
        export = ["export", "--format", kind]
        yield f"Export: {kind}", *bench.cost(export, env)
        file = bench.folder / f"export{size}.{suffix}"
        file.write_text(bench.run([*bench.ours, *export], env))
        yield f"Import: {kind}", *bench.cost(["import", str(file)], bench.on(f"{kind}{size}"))
    yield "Undo of an import", *bench.cost(["undo"], bench.on(f"json{size}"))


def _calendar(bench: Bench, size: int) -> Iterator[Figure]:
    def event(number: int) -> str:
        day = f"{date.today() - timedelta(number * 2_000 // size - 100):%Y%m%d}"
        rule = "RRULE:FREQ=WEEKLY;COUNT=30\n" if number % 20 == 0 else ""
        times = f"DTSTART:{day}T100000Z\nDTEND:{day}T110000Z"
        return f"BEGIN:VEVENT\nUID:{number}\nSUMMARY:Meeting {number}\n{times}\n{rule}END:VEVENT\n"

    file = bench.folder / f"calendar{size}.ics"
    file.write_text(f"BEGIN:VCALENDAR\n{''.join(map(event, range(size)))}END:VCALENDAR\n")
    env = lists.ours(bench, size) | {"TASK_AGENT_CALENDARS": str(file)}
    yield "Calendar: tomorrow", *bench.cost(["what's on my calendar tomorrow?"], env)
    yield "Calendar: in the briefing", *bench.cost(["briefing"], env)
    yield "Calendar: in the briefing, again", *bench.cost(["briefing"], env)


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
        "Instagram: every analysis",
        *bench.cost([f"analyze {file.name}"], lists.ours(bench, size)),
    )
