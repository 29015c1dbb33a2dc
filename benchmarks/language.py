"""How well, and how fast, messages are read with no key.

Two thirds of each public set, chosen by a hash, were looked at while the reader was written. The
other third is only measured, and is reported apart.
"""

import json
import os
import re
import statistics
import time
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import config
from assistant.language.dates import DateError, read_period, read_when
from assistant.storage import connection
from assistant.toolkit import Answer, Reply
from benchmarks.bench import Bench
from benchmarks.report import row, section
from benchmarks.talk import NOW, Case, Outcome, Talk, play
from task_tools import understanding

_OURS = ("todo_list", "todo_list_update", "reminder", "reminder_update")
# What is on the list beside the task that a sentence is about.
OTHER_TASKS = (
    {"title": "Renew passport"},
    {"title": "Pay the water bill", "due_date": "in 40 days"},
    {"title": "Call the insurance company", "due_date": "in 50 days"},
    {"title": "Book flights to Lisbon"},
    {"title": "Return library books"},
)


def run(bench: Bench) -> None:
    prepare(bench.folder)
    data = bench.shared / "data"
    topv2, clinc = (
        rows(data / f"utterances/{name}.jsonl") for name in ("topv2_reminder", "clinc150")
    )
    for held_back in (False, True):
        section("Language, the third held back" if held_back else "Language, the two thirds seen")
        reminders = [case for case in topv2 if is_held_back(case) == held_back]
        _shares("TOPv2 deletes, moves and questions", [*map(edit, filter(is_edit, reminders))])
        _adds([case for case in reminders if case["plain"]])
        _subjects([case for case in clinc if is_held_back(case) == held_back])
    section("Language")
    for path in sorted(data.glob("talk/lives*.jsonl")):
        _shares(path.stem, [play(life, case)[0] for life in rows(path) for case in life["cases"]])
    _dates(rows(data / "dates/phrases.jsonl"))
    _titles([line for path in data.glob("titles/*.txt") for line in _lines(path)])
    _speed([case["text"] for case in clinc[::10]])


def prepare(folder: Path) -> None:
    """This part runs in this process, so it is given a list of its own, in memory, and no key."""
    os.environ |= {"TASK_AGENT_DB": str(folder / "none.db"), "TASK_AGENT_DATE_ORDER": "mdy"}
    os.environ |= {"GROQ_API_KEY": "", "LLM_BASE_URL": "", "TELEGRAM_BOT_TOKEN": ""}
    config.APP_DIR = folder
    config.reload()
    connection.rehearse()


def rows(path: Path) -> list[Case]:
    return [json.loads(line) for line in _lines(path) if line]


def is_held_back(case: Case) -> bool:
    return zlib.crc32(case["text"].encode()) % 3 == 0


def is_edit(case: Case) -> bool:
    asks = case["intent"].startswith(("DELETE", "GET", "UPDATE_REMINDER_DATE"))
    return asks and bool(case["todo"])


def edit(case: Case) -> Outcome:
    """The labelled task is on the list, on the labelled day if there is one."""
    task = {"title": case["todo"][-1], "due_date": _day_of(case)}
    talk = Talk([task, *OTHER_TASKS])
    reply = talk.say(case["text"])
    if _is_about_the_first(reply, case):
        return Outcome.RIGHT
    if reply.changes:
        return Outcome.WRONG
    if reply.question and 1 in {task.id for task in reply.question.tasks}:
        answered = talk.say("yes", Answer(True, (1,) if reply.question.name else ()))
        if _is_about_the_first(answered, case):
            return Outcome.ASKED
    return Outcome.MISSED


def _day_of(case: Case) -> str:
    for words in (" ".join(case["when"]), *case["when"]):
        try:
            read_when(words, NOW)
        except DateError:
            try:
                return str(read_period(words, NOW)[0])
            except DateError:
                continue
        return words
    return "in 20 days at 9am"


def _is_about_the_first(reply: Reply, case: Case) -> bool:
    if case["intent"].startswith("GET"):
        return not (reply.changes or reply.question) and 1 in {task.id for task in reply.shown}
    status = "deleted" if case["intent"].startswith("DELETE") else "pending"
    return [(change.task.id, change.task.status) for change in reply.changes] == [(1, status)]


def add(case: Case) -> Outcome:
    """Right if it has exactly the labelled words, and a date and a repeat when the label does."""

    def words(text: str) -> list[str]:
        found = re.findall(r"\w+", text.lower().replace("'", ""))
        return [word for word in found if word not in ("a", "an", "the", "my", "to")]

    added = [change.task for change in Talk().say(case["text"]).changes]
    found = [(words(task.title), bool(task.due_date), bool(task.repeat)) for task in added]
    dated = bool(case["when"] or case["repeats"])
    if found == [(words(" ".join(case["todo"])), dated, case["repeats"])]:
        return Outcome.RIGHT
    return Outcome.WRONG if found else Outcome.MISSED


def _adds(cases: list[Case]) -> None:
    outcomes = [add(case) for case in cases]
    _shares("TOPv2 plain adds, no key", outcomes)
    fast = []
    for case, outcome in zip(cases, outcomes, strict=True):
        candidate = understanding.read(case["text"], NOW)
        fast.append(outcome if candidate and candidate.sure else Outcome.MISSED)
    _shares("The same on the fast path", fast)


def is_listed(case: Case) -> bool:
    reply = Talk(OTHER_TASKS).say(case["text"])
    return reply.ok and [step.call.tool for step in reply.steps] in (
        ["list_tasks"],
        ["arrange_tasks"],
    )


def stray_change(case: Case) -> bool:
    """A change other than adding a dated errand or obeying a plain request to add."""
    candidate = understanding.read(case["text"], NOW)
    if not (candidate and candidate.changes):
        return False
    changes = Talk(OTHER_TASKS).say(case["text"]).changes
    Talk(OTHER_TASKS)
    told = re.search(
        r"\b(add|remind me|remember to|reminder)\b|\b(put|write|need) .*on .*\blist$", case["text"]
    )
    return any(change.before or not (change.task.due_date or told) for change in changes)


def _subjects(cases: list[Case]) -> None:
    questions = [case for case in cases if case["intent"] in ("todo_list", "reminder")]
    row("CLINC150 questions about the list", _share(sum(map(is_listed, questions)), len(questions)))
    others = [case for case in cases if case["intent"] not in _OURS]
    row("CLINC150 other subjects, stray changes", f"{sum(map(stray_change, others))}/{len(others)}")


def _dates(phrases: list[Case]) -> None:
    import dateparser

    def ours(phrase: str, now: datetime) -> str | None:
        try:
            when = read_when(phrase, now.replace(tzinfo=ZoneInfo("UTC")))
        except DateError:
            return None
        return f"{when.day} {when.time}"

    def theirs(phrase: str, now: datetime) -> str | None:
        options = {"RELATIVE_BASE": now, "PREFER_DATES_FROM": "future"}
        found = dateparser.parse(phrase, languages=["en"], settings=options)
        return f"{found:%Y-%m-%d %H:%M}" if found else None

    readers: dict[str, Callable[[str, datetime], str | None]] = {"ours": ours, "dateparser": theirs}
    for name, read in readers.items():
        outcomes = []
        for case in phrases:
            found = read(case["phrase"], datetime.fromisoformat(case["now"]))
            if found is None:
                outcomes.append(Outcome.MISSED)
            else:
                accepted = any(value in found for value in case["accept"])
                outcomes.append(Outcome.RIGHT if accepted else Outcome.WRONG)
        _shares(f"Date phrases, {name}", outcomes)


def _titles(titles: list[str]) -> None:
    """Some titles do hold a date, so each that gets one is printed to be judged."""
    replies = {title: Talk().say(f"add a task to {title}") for title in titles}
    dated = [t for t, reply in replies.items() if any(c.task.due_date for c in reply.changes)]
    asked = sum(not reply.changes for reply in replies.values())
    row(
        "Real titles given a date or repeat",
        f"{len(dated)}/{len(titles)}; {asked} not added at once",
    )
    for title in dated:
        row("", title)


def _speed(sentences: list[str]) -> None:
    def seconds(message: str) -> float:
        start = time.process_time()
        understanding.read(message, NOW)
        return time.process_time() - start

    def of_length(size: int) -> float:
        pieces = ("move it to ", "add milk and ", "on Friday at 5 ")
        return sum(seconds(f"add {piece * size}"[:size]) for piece in pieces)

    Talk(OTHER_TASKS)
    times = [seconds(sentence) * 1000 for sentence in sentences]
    slow = statistics.quantiles(times, n=100)[98]
    row(
        "Reading a sentence",
        f"median {statistics.median(times):.2f} ms, 99th centile {slow:.2f} ms",
    )
    row("Reading 10,000 characters against 1,000", f"{of_length(10_000) / of_length(1_000):.1f}x")


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def _shares(name: str, outcomes: Sequence[Outcome]) -> None:
    counts = Counter(outcomes)
    shares = (f"{_share(counts[each], len(outcomes))} {each.value}" for each in Outcome)
    row(name, "; ".join(shares))


def _share(count: int, total: int) -> str:
    return f"{count}/{total} ({count / max(total, 1):.1%})"
