"""Writes the files beside it with release 0.1 itself.

git worktree add ../release-0.1 b558569
PYTHONPATH=../release-0.1 python tests/data/lists_0.1/make.py
"""

import gzip
import json
import tempfile
import time
from pathlib import Path

from tests.support.cli import Agent
from tests.support.telegram import Telegram, error

HERE = Path(__file__).parent


def series(agent, telegram):
    """Repeats that were ticked off, renamed, reopened, undone and imported."""
    (agent.folder / "todo.txt").write_text("pay the window cleaner due:2027-01-04 rec:+1w\n")
    days = [
        [
            "add drops daily at 9am",
            "add drops daily at 9pm",
            "add bins every Monday",
            "add subtask to 3: glass",
            "import todo.txt",
            "complete 1 and 2",  # 6 and 7
            "complete 3",  # 8, with 9
            "complete 5",  # 10
        ],
        ["rename 6 to eye drops", "complete 6 and 7"],  # 11 and 12
        [
            "add gym daily",  # 13
            "complete 13",  # 14
            "reopen 13",
            "add swim daily",  # 15
            "complete 15",  # 16
            "rename 16 to laps",
            "reopen 15",
            "add sand door",  # 17
            "add paint door",  # 18
            "18 is blocked by 17",
            "undo",
            "17 is blocked by 18",
            "redo",  # a loop
            "add run daily",  # 19
            "complete 19",  # 20
            "reopen 19",
            "restore 20",  # twins
            "complete 11",  # 21
            "undo",
        ],
    ]
    for day, messages in enumerate(days, 4):
        for minute, message in enumerate(messages):
            agent.at(f"2027-01-{day:02} 07:{minute:02}").say(message, "--yes")


def phone(agent, telegram):
    """Messages with live buttons, one that waits in the outbox, and a reminder that is due."""
    agent.env |= telegram.settings | {"TASK_AGENT_BRIEFING_TIME": "off"}
    telegram.now = lambda: time.time() + float(agent.env["TEST_CLOCK"])
    agent.chat("add pills daily at 9am", "add oven at 10am", "add post at 11am", "add call Al")
    agent.at("2027-01-04 09:00").run("tick")
    for message in ("add call Bo", "complete call", "delete everything"):
        telegram.receive(message)
        agent.run("tick")
    telegram.fault = error(502)
    agent.at("2027-01-04 10:00").run("tick")
    (HERE / "phone.json").write_text(json.dumps(telegram.messages, indent=1) + "\n")


for story in (series, phone):
    with tempfile.TemporaryDirectory() as home, Telegram() as telegram:
        agent = Agent(Path(home))
        story(agent, telegram)
        if story is series:
            (HERE / "series.json").write_text(agent.run("export").stdout)
        packed = gzip.compress(agent.database.read_bytes(), mtime=0)
        (HERE / f"{story.__name__}.db.gz").write_bytes(packed)
