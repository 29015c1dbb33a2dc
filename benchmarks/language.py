"""How well, and how fast, the local rules read public sentences, with dateparser beside them."""

import json
import os
import re
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import dateparser

import config
import tools
from assistant.language.interpreter import Reading
from assistant.storage import connection
from assistant.tasks.task import Change
from assistant.toolkit import Call, Focus, Reply, Request
from benchmarks.bench import Bench
from benchmarks.report import row, section

_OURS = ("todo_list", "todo_list_update", "reminder", "reminder_update")


def run(bench: Bench) -> None:
    # This part runs in this process, so it is given a list of its own, in memory.
    os.environ |= {"TASK_AGENT_DB": str(bench.folder / "none.db"), "TASK_AGENT_DATE_ORDER": "mdy"}
    config.reload()
    connection.rehearse()

    def lines(name: str) -> list[str]:
        return (bench.shared / "data" / name).read_text(encoding="utf-8").splitlines()

    def rows(name: str) -> list[dict[str, Any]]:
        return [json.loads(line) for line in lines(name)]

    section("Language")
    _subjects(rows("utterances/clinc150.jsonl"))
    _dates(rows("dates/phrases.jsonl"))
    _reminders([r for r in rows("utterances/topv2_reminder.jsonl") if r["plain"]])
    _titles(lines("titles/landes_todo.txt") + lines("titles/mslatte_sample.txt"))
    _length()


def _read(message: str) -> Reading | None:
    return tools.understand(message, Request().now)


def _changes(calls: Sequence[Call], now: datetime) -> list[Change]:
    reply = Reply()
    tools.run(calls, Request(now=now.replace(tzinfo=ZoneInfo("UTC"))), Focus(), reply)
    return reply.changes


def _share(count: int, total: int) -> str:
    return f"{count}/{total} ({count / max(total, 1):.1%})"


def _dates(phrases: list[dict[str, Any]]) -> None:
    def ours(phrase: str, now: datetime) -> str | None:
        changes = _changes([Call("add_task", {"title": "x", "due_date": phrase})], now)
        task = changes[0].task if changes else None
        return f"{task.due_date} {task.due_time}" if task else None

    def theirs(phrase: str, now: datetime) -> str | None:
        options = {"RELATIVE_BASE": now, "PREFER_DATES_FROM": "future"}
        found = dateparser.parse(phrase, languages=["en"], settings=options)
        return f"{found:%Y-%m-%d %H:%M}" if found else None

    readers: dict[str, Callable[[str, datetime], str | None]] = {"ours": ours, "dateparser": theirs}
    for name, read in readers.items():
        outcomes = Counter[bool | None]()
        for case in phrases:
            found = read(case["phrase"], datetime.fromisoformat(case["now"]))
            outcomes[any(value in found for value in case["accept"]) if found else None] += 1
        right, wrong = (_share(outcomes[key], len(phrases)) for key in (True, False))
        row(f"Date phrases, {name}", f"{right} right, {wrong} wrong")


def _reminders(cases: list[dict[str, Any]]) -> None:
    def words(text: str) -> list[str]:
        found = re.findall(r"\w+", text.lower().replace("'", ""))
        return [word for word in found if word not in ("a", "an", "the", "my", "to")]

    outcomes = []
    for case in cases:
        if reading := _read(case["text"]):
            found = [
                (words(c.task.title), bool(c.task.due_date), bool(c.task.repeat))
                for c in _changes(reading.calls, datetime(2027, 1, 4, 8))
            ]
            dated = bool(case["when"] or case["repeats"])
            if found:
                outcomes.append(
                    (
                        reading.sure,
                        found == [(words(" ".join(case["todo"])), dated, case["repeats"])],
                    )
                )
    for name, handled in (("no key", outcomes), ("fast path", [o for o in outcomes if o[0]])):
        right = sum(correct for _, correct in handled)
        wrong = _share(len(handled) - right, len(handled))
        row(
            f"TOPv2 plain reminders, {name}",
            f"{_share(right, len(cases))} right; {wrong} of those handled wrong",
        )


def _subjects(cases: list[dict[str, Any]]) -> None:
    seconds: list[float] = []

    def readings(wanted: Callable[[str], bool]) -> Iterator[Reading | None]:
        for case in cases:
            if wanted(case["intent"]):
                start = time.perf_counter()
                reading = _read(case["text"])
                seconds.append(time.perf_counter() - start)
                yield reading

    questions = list(readings(lambda intent: intent in ("todo_list", "reminder")))
    answered = sum(bool(r and r.sure and not r.changes) for r in questions)
    row("CLINC150 list questions answered locally", _share(answered, len(questions)))
    others = list(readings(lambda intent: intent not in _OURS))
    adds = [r for r in others if r and r.changes and (r.sure or r.calls[0].tool == "add_task")]
    sure = sum(reading.sure for reading in adds)
    row(
        "CLINC150 other subjects read as a change",
        f"{len(adds)}/{len(others)} with no key, {sure} on the fast path",
    )
    slow = statistics.quantiles(seconds, n=100)[98]
    row(
        "Reading a sentence",
        f"median {statistics.median(seconds) * 1e3:.2f} ms, 99th centile {slow * 1e3:.2f} ms",
    )


def _titles(titles: list[str]) -> None:
    """Some titles do hold a date, so each that gets one is printed to be judged."""
    readings = {title: _read(f"add a task to {title}") for title in titles}
    dated = {
        t: r.calls[0].arguments["due_date"]
        for t, r in readings.items()
        if r and "due_date" in r.calls[0].arguments
    }
    refused = sum(reading is None for reading in readings.values())
    row("Real titles given a date or repeat", f"{len(dated)}/{len(titles)}; {refused} not added")
    for title, due in dated.items():
        row("", f"{due!r} in {title!r}")


def _length() -> None:
    def seconds(size: int) -> float:
        start = time.perf_counter()
        for piece in ("move it to ", "add milk and ", "on Friday at 5 "):
            _read(f"add {piece * size}"[:size])
        return time.perf_counter() - start

    row("Reading 10,000 characters against 1,000", f"{seconds(10_000) / seconds(1_000):.1f}x")
