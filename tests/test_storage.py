"""The file: upgrades, damage, locks, backups, several writers and sudden death."""

import json
import os
import random
import sqlite3
import time
from contextlib import closing
from unittest import mock

import pytest

from assistant.storage import connection, rows
from tests.support.cli import titles
from tests.support.in_process import InProcess

OLD_ROWS = [
    (1, "Plain", "Some notes", "2027-01-09", "high", "pending", "2026-12-01 10:00:00"),
    (2, "Finished", "", None, "medium", "completed", "2026-12-02 10:00:00"),
    (5, "Odd", None, "when I can", "URGENT!!", "pending", "2026-12-03 10:00:00"),
    (6, "Worded", "", "tomorrow", None, "pending", "2026-12-04 15:00:00"),
    (7, "Gone", "", None, "low", "pending", "2026-12-05 10:00:00"),
]


def write_tutorial_database(path):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(
            "CREATE TABLE tasks (id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL,"
            " description TEXT, due_date TEXT, priority TEXT, status TEXT, created_at TEXT)"
        )
        db.executemany("INSERT INTO tasks VALUES (?, ?, ?, ?, ?, ?, ?)", OLD_ROWS)
        db.execute("DELETE FROM tasks WHERE id = 7")


def test_the_tutorials_database_opens_whole_after_a_backup(agent):
    write_tutorial_database(agent.database)
    fields = ("id", "title", "description", "due_date", "priority", "status")
    assert [tuple(task[name] for name in fields) for task in agent.tasks()] == [
        (1, "Plain", "Some notes", "2027-01-09", "high", "pending"),
        (2, "Finished", "", None, "medium", "completed"),
        (5, "Odd", "Due: when I can\nPriority: URGENT!!", None, "medium", "pending"),
        (6, "Worded", "", "2026-12-05", "medium", "pending"),
    ]
    assert agent.say("add new")["changed"][0]["id"] == 8
    assert titles(agent.say("find notes")["shown"]) == ["Plain"]
    with closing(sqlite3.connect(f"{agent.database}.v0.bak")) as backup:
        assert backup.execute("SELECT * FROM tasks").fetchall() == OLD_ROWS[:4]


def test_the_first_run_offers_to_take_over_the_list_beside_the_program(agent):
    write_tutorial_database(agent.app / "tasks.db")
    assert "Take its tasks over? (yes/no)" in agent.run(input="yes\n").stdout
    assert agent.open_titles() == ["Plain", "Odd", "Worded"]
    assert "older list" not in agent.run(input="").stdout


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b"not a database " * 100), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "is damaged"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer version"),
        (lambda path: path.unlink() or run_sql(path, "CREATE TABLE mail (x)"), "another program's"),
    ],
)
def test_a_file_that_is_damaged_or_not_ours_is_never_replaced(agent, spoil, cause):
    agent.say("add milk")
    spoil(agent.database)
    before = agent.database.read_bytes()
    assert all(cause in turn["reply"] for turn in agent.chat("add eggs", "list"))
    assert agent.run("add eggs").returncode == 1
    assert agent.database.read_bytes() == before


@pytest.mark.in_process
def test_a_locked_list_can_be_read_and_a_write_says_why_it_failed(agent, monkeypatch):
    monkeypatch.setattr(connection, "LOCK_WAIT", 0)
    agent.say("add milk")
    with closing(sqlite3.connect(agent.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        listed, refused = agent.chat("list", "add eggs")
    assert titles(listed["shown"]) == ["milk"]
    assert "locked" in refused["reply"]
    assert refused["reply"].startswith("Not done") and refused["changed"] == []


def test_a_folder_that_cannot_be_made_is_named(agent):
    agent.database.parent.write_text("a file is in the way")
    assert "can't be created" in agent.say("add milk")["reply"]


@pytest.mark.skipif(os.name != "posix", reason="uses a limit on file size")
def test_a_full_disk_gives_no_false_receipt(agent):
    agent.say("add first")
    script = """
import resource, signal, task_agent
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))
for n in range(30):
    print(task_agent.run_agent(f"add item {n}", []).splitlines()[0])
"""
    replies = agent.python(script).splitlines()
    added = [reply.split(maxsplit=2)[2] for reply in replies if reply.startswith("Added")]
    assert "is full" in replies[-1]
    assert agent.open_titles() == ["first", *added]


def test_several_writers_on_a_new_list_lose_nothing(agent):
    writers = [agent.start("--json") for _ in range(4)]
    for number, writer in enumerate(writers):
        writer.stdin.write("".join(f"add job w{number}n{n}\n" for n in range(15)))
        writer.stdin.flush()
    told = [json.loads(line) for writer in writers for line in writer.communicate()[0].splitlines()]
    receipts = {task["id"]: task["title"] for turn in told for task in turn["changed"]}
    assert len(receipts) == 60
    assert {task["id"]: task["title"] for task in agent.tasks()} == receipts


def test_kill_9_loses_no_change_that_had_a_receipt_and_leaves_no_half(agent):
    """TEST_KILLS=200 makes this the long run."""
    chance, told = random.Random(7), set()
    for run in range(int(os.environ.get("TEST_KILLS", 8))):
        with agent.start("--json") as chat:
            chat.stdin.write(
                "".join(f"add tasks: left r{run}n{n}, right r{run}n{n}\n" for n in range(200))
            )
            chat.stdin.flush()
            output = chat.stdout.readline() if run % 4 else ""
            time.sleep(chance.uniform(0, 0.03 if output else 0.25))
            chat.kill()
            output += chat.stdout.read()
        whole_lines = output.split("\n")[:-1]
        told |= {task["title"] for line in whole_lines for task in json.loads(line)["changed"]}
    stored = set(agent.open_titles())
    assert told
    assert told <= stored
    assert {title.replace("left", "right") for title in stored} == {
        t for t in stored if "right" in t
    }
    with closing(sqlite3.connect(agent.database)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        for table in ("changes", "open_words"):
            assert db.execute(f"SELECT count(*) FROM {table}").fetchone() == (len(stored),)


@pytest.mark.in_process
def test_a_large_write_leaves_the_same_rows_and_indexes_as_a_small_one(agent, tmp_path):
    def stored(one):
        with closing(sqlite3.connect(one.database)) as db:
            indexes = db.execute("SELECT sql FROM sqlite_master ORDER BY name").fetchall()
            derived = "SELECT title, day, clock, rank, next_reminder, blocked FROM tasks"
            return indexes, db.execute(derived).fetchall()

    other = InProcess(tmp_path / "other")
    path = tmp_path / "todo.txt"
    path.write_text("(A) sand id:1 due:2027-02-01\npaint p:1 +house rec:1w\nx 2027-01-01 tape\n")
    agent.say(f"import {path}")
    with mock.patch.object(rows, "_MANY", 1):
        other.chat(f"import {path}", "undo", "redo")
    assert stored(other) == stored(agent)
    assert titles(other.say("find paint")["shown"]) == ["paint"]


def test_after_an_exit_the_whole_list_is_in_its_one_file(agent):
    """So that a copy of that file has every change."""
    agent.run("add milk")
    assert not agent.database.with_name("tasks.db-wal").exists()
