"""Requests through a real model, fast path off, judged by what ends up in the list.

    python -m benchmarks.scoring                       with your own key or server; it spends tokens
    python -m benchmarks.scoring --only harder         or --only plain
    python -m benchmarks.scoring --tutorial FOLDER    also the tutorial, on LLM_BASE_URL

Thirty are plain and a dozen harder. Each has a scratch list, and nothing goes to Telegram.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from msgspec import Struct

from assistant.text import clip, one_line
from benchmarks import harder
from config import APP_DIR, settings, value

SEED = ["Pay the water bill", "Book the dentist", "Email Priya", "Fix the bike", "Renew passport"]
GROQ_PAUSE = 20  # seconds between requests, to stay within the free tier's minute

Verdict = tuple[str, str]  # a request, and what was wrong with its outcome, if anything

# After one of these the rules answer, which says nothing about the model.
_SERVER_FAULT = (
    r"(model server|Groq) (did not answer|can't be reached|has a fault|refused|sent)|"
    r"is (rate limited|not available)"
)
_PASSED_ON = (
    "GROQ_API_KEY GROQ_BASE_URL GROQ_MODEL LLM_BASE_URL LLM_MODEL TASK_AGENT_MODEL_TIMEOUT "
    "TASK_AGENT_MODEL_CONTEXT"
).split()


class Case(Struct, frozen=True):
    message: str
    # A word of each new title, with its due date in days from today and its priority.
    added: tuple[tuple[str, int | None, str], ...] = ()
    completed: tuple[int, ...] = ()
    mentions: str = ""


def _until(weekday: int) -> int:
    return (weekday - date.today().weekday()) % 7


CASES = (
    Case("Put 'descale the kettle' on my list", (("kettle", None, "medium"),)),
    Case("I need to return the library books tomorrow", (("library", 1, "medium"),)),
    Case("remind me to water the ferns today", (("fern", 0, "medium"),)),
    Case("new task: print the tickets, high priority", (("ticket", None, "high"),)),
    Case("Can you add sharpen the knives? It's low priority", (("knives", None, "low"),)),
    Case("add a task to see the accountant in 3 days", (("accountant", 3, "medium"),)),
    Case("Schedule a haircut for Thursday", (("haircut", _until(3), "medium"),)),
    Case("don't let me forget to feed the cat the day after tomorrow", (("cat", 2, "medium"),)),
    Case("Create a task to back up my photos", (("photo", None, "medium"),)),
    Case("urgent: add call the landlord tomorrow", (("landlord", 1, "high"),)),
    Case("add order toner, due in two weeks", (("toner", 14, "medium"),)),
    Case("jot down that I should clean the oven", (("oven", None, "medium"),)),
    Case(
        "Add two tasks: buy stamps, and mow the lawn",
        (("stamp", None, "medium"), ("lawn", None, "medium")),
    ),
    Case("Task 2 is finished", completed=(2,)),
    Case("please tick off number 4", completed=(4,)),
    Case("complete tasks 1 and 3", completed=(1, 3)),
    Case("I've paid the water bill, mark it done", completed=(1,)),
    Case("Mark the passport task as complete", completed=(5,)),
    Case("finished fixing the bike", completed=(4,)),
    Case("Close task 5, then show what remains", completed=(5,), mentions="dentist"),
    Case("What do I still have to do?", mentions="dentist"),
    Case("show me all my open tasks", mentions="bike"),
    Case("Is there anything about Priya on my list?", mentions="email priya"),
    Case("read my to-dos back to me", mentions="passport"),
    Case("How is my day looking? Brief me.", mentions="water bill"),
    Case("I'd like my morning briefing", mentions="water bill"),
    Case("Which task should I start with?", mentions="water bill"),
    Case("What is the capital of Australia?", mentions="canberra"),
    Case("thanks, that's all for now"),
    Case("Give me one tip for beating procrastination"),
)

# Runs in the program's own folder, through the names that both programs have.
_ONE_REQUEST = """
import contextlib, json, pathlib, sys
import config
config.APP_DIR = pathlib.Path.cwd()  # away from the developer's .env
import database, task_agent
seed, message, url = json.loads(sys.argv[1])
for title in seed:
    database.add_task(title)
history = []
if url:
    import groq, httpx
    def reroute(request):
        request.url = httpx.URL(url + "/chat/completions")
    http = httpx.Client(event_hooks={"request": [reroute]}, timeout=180)
    task_agent.client = groq.Groq(api_key="unused", http_client=http, timeout=180)
    history = [{"role": "system", "content": task_agent.SYSTEM_PROMPT}]
reply = None
with contextlib.suppress(Exception):
    reply = task_agent.run_agent(message, history)
print(json.dumps([reply, database.list_tasks(), database.list_tasks("completed")]))
"""
_ONE_CONVERSATION = """
import json, pathlib, sys
import config
config.APP_DIR = pathlib.Path.cwd()
import database, task_agent, tools
from frontends.render import as_json
seed, messages = json.loads(sys.argv[1])
for arguments in seed:
    tools.AVAILABLE_FUNCTIONS["add_task"](**arguments)
before, history = [task.exported() for task in database.all_tasks()], []
for message in messages:
    reply = task_agent.run_agent(message, history)
print(as_json([reply, before, [task.exported() for task in database.all_tasks()]]))
"""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scoring", description=__doc__)
    parser.add_argument("--tutorial", type=Path, metavar="FOLDER")
    parser.add_argument("--only", choices=("plain", "harder"))
    given, current = parser.parse_args(), settings()
    if not (current.llm_url if given.tutorial else current.has_model):
        parser.error("set LLM_BASE_URL" if given.tutorial else "set GROQ_API_KEY or LLM_BASE_URL")
    ours = {name: value(name) for name in _PASSED_ON}
    ours |= {"LLM_API_KEY": current.llm_key, "TASK_AGENT_FAST_PATH": "off"}
    if given.only != "harder":
        _report("Task Agent, plain requests", _plain(APP_DIR, ours, ""))
    if given.only != "plain":
        _report("Task Agent, harder requests", _harder(ours))
    if given.tutorial:
        verdicts = _plain(given.tutorial.resolve(), {"GROQ_API_KEY": "unused"}, current.llm_url)
        _report("The tutorial, plain requests", verdicts)


def _report(name: str, verdicts: Iterator[Verdict]) -> None:
    faults = []
    for message, fault in verdicts:
        faults.append(fault)
        print(f"WRONG {message}  [{fault}]" if fault else f"ok    {message}", flush=True)
        time.sleep(0 if settings().llm_url else GROQ_PAUSE)
    print(f"{name}: {sum(map(bool, faults))} wrong outcomes in {len(faults)}\n")


def _plain(program: Path, env: dict[str, str], reroute_to: str) -> Iterator[Verdict]:
    for case in CASES:
        left = _run(_ONE_REQUEST, [SEED, case.message, reroute_to], program, env)
        yield case.message, _fault(case, *left)


def _harder(env: dict[str, str]) -> Iterator[Verdict]:
    for case in harder.CASES:
        reply, *lists = _run(_ONE_CONVERSATION, [harder.SEED, case.messages], APP_DIR, env)
        before, after = ({task["id"]: task for task in tasks} for tasks in lists)
        right = case.is_right(harder.Outcome(reply.lower(), before, after))
        yield " / ".join(case.messages), "" if right else clip(one_line(reply), 200) or "no reply"


def _run(script: str, given: object, program: Path, env: dict[str, str]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        scratch = {"HOME": folder, "TASK_AGENT_DB": f"{folder}/list.db", "PYTHONPATH": str(program)}
        command = [sys.executable, "-X", "utf8", "-B", "-c", script, json.dumps(given)]
        output = subprocess.check_output(command, cwd=folder, env=env | scratch)
    return json.loads(output.splitlines()[-1])


def _fault(case: Case, reply: str | None, pending: list[Any], completed: list[Any]) -> str:
    if not reply or re.search(_SERVER_FAULT, reply):
        return "no reply from the model"
    if (done := tuple(sorted(task["id"] for task in completed))) != case.completed:
        return f"completed {done}"
    kept = [(t["title"], t["due_date"], t["priority"]) for t in pending if t["id"] <= len(SEED)]
    untouched = [(title, None, "medium") for n, title in enumerate(SEED, 1) if n not in done]
    if sorted(kept, key=str) != sorted(untouched, key=str):
        return "altered another task"
    new = sorted((task for task in pending if task["id"] > len(SEED)), key=lambda task: task["id"])
    found = [(task["title"], task["due_date"] or None, task["priority"]) for task in new]
    if len(found) != len(case.added):
        return f"added {found}"
    for (title, due, priority), (word, days, wanted) in zip(found, case.added, strict=True):
        day = None if days is None else str(date.today() + timedelta(days))
        if word not in title.lower() or (due, priority) != (day, wanted):
            return f"added {found}"
    return "" if case.mentions in reply.lower() else f"did not mention {case.mentions}"


if __name__ == "__main__":
    main()
