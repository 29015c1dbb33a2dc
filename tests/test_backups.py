"""A good copy is never pushed out by a bad one, and one command puts it back."""

import os
import re
import sqlite3
import threading
from contextlib import closing
from datetime import date, datetime, timedelta
from unittest import mock

import pytest

import task_agent
from assistant.storage import backups, connection
from assistant.toolkit import Request
from frontends import upkeep
from tests.support.cli import titles

pytestmark = pytest.mark.in_process

FIRST = date(2027, 1, 4)


def use(agent, day, *messages):
    """A day of use, counted from the first."""
    agent.at(f"{FIRST + timedelta(day)} 09:00").chat("list", *messages)
    with agent.running():
        upkeep.back_up()


def days(agent):
    return [(date.fromisoformat(path.stem) - FIRST).days for path in backups.daily(agent.database)]


def zero_a_page(path, table):
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)
        ).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))


def test_a_week_of_days_and_six_weeks_of_weeks_are_kept(agent):
    for day in range(52):
        use(agent, day)
    assert days(agent) == [14, 21, 28, 35, 42, *range(45, 52)]


def test_a_long_gap_leaves_the_copy_from_before_it(agent):
    use(agent, 0, "add milk")
    use(agent, 400)
    assert days(agent) == [0, 400]


@pytest.mark.parametrize("every", [1, 3, 10])
def test_the_day_on_which_erased_tasks_leave_the_backups_is_true(agent, every):
    def held():
        return any(b"4417" in path.read_bytes() for path in backups.every(agent.database))

    use(agent, 0, "add door code 4417")
    use(agent, 9, "delete 1")
    reply = agent.say("empty the trash", "--yes")["reply"]
    told = datetime.strptime(re.search(r"on (\w+ \d+ \w+),", reply)[1] + " 2027", "%a %d %b %Y")
    last = (told.date() - FIRST).days
    for day in range(10, last, every):
        use(agent, day)
    assert held()
    use(agent, last)
    assert not held()


def test_damage_is_told_on_the_day_and_displaces_no_copy(agent, telegram):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "off"
    use(agent, 0, "add milk")
    zero_a_page(agent.database, "deleted_in_order")
    told = agent.at("2027-01-05 09:00").command("list")
    assert "milk" in told.stdout and "is damaged" in told.stderr
    assert agent.command("tick").returncode == 1
    assert ["task-agent restore" in text for text in telegram.texts] == [True]
    for day in range(2, 60, 7):
        with pytest.raises(backups.Damaged):
            use(agent, day)
    assert days(agent) == [0]
    assert "Restored" in agent.command("restore", "2027-01-04").stdout
    use(agent, 61)
    assert (agent.open_titles(), days(agent)) == (["milk"], [0, 61])


def test_a_missing_list_is_told_and_its_last_copy_is_kept_for_good(agent):
    use(agent, 0, "add milk")
    use(agent, 1, "add eggs")
    agent.database.unlink()
    assert "restore 2027-01-05" in agent.at("2027-01-06 09:00").command("list").stderr
    assert "restore" not in agent.at("2027-01-07 09:00").command("list").stderr
    for day in range(4, 90, 5):
        use(agent, day)
    assert "2027-01-05  2 open tasks" in agent.command("restore").stdout


@pytest.mark.parametrize("spoilt", [False, True])
def test_a_restore_after_a_killed_chat_is_whole_and_keeps_what_it_replaced(agent, spoilt):
    use(agent, 0, "add milk")
    with agent.start("--json") as chat:
        print("add eggs", file=chat.stdin, flush=True)
        chat.stdout.readline()
        chat.kill()
    log = agent.database.with_name("tasks.db-wal")
    assert log.stat().st_size
    if spoilt:
        agent.database.write_bytes(b"not a database " * 100)
    assert agent.command("restore", "2027-01-04").returncode == 0
    assert (agent.open_titles(), connection.examine(agent.database)) == (["milk"], 2)
    assert (backups.folder(agent.database) / "2027-01-04-replaced-1.db").exists()
    if not spoilt:
        assert agent.say("add jam")["changed"][0]["id"] == 3
        agent.command("restore", "2027-01-04-replaced-1")
        assert agent.open_titles() == ["milk", "eggs"]


def test_a_bad_or_missing_backup_changes_nothing_and_a_number_is_still_a_task(agent):
    use(agent, 0, "add milk", "add eggs", "delete 2")
    zero_a_page(backups.daily(agent.database)[0], "tasks")
    assert "is damaged" in agent.command("restore", "2027-01-04").stderr
    assert "no backup" in agent.command("restore", "2026-01-04").stderr
    assert "Restored #2 eggs" in agent.command("restore", "2").stdout


def test_a_writer_waits_in_view_for_a_large_change_and_for_no_other_lock(agent):
    agent.say("add milk")
    script = """if True:
        import sys
        from assistant.storage import connection
        with connection.transaction():
            connection.take_long()
            print("locked", flush=True)
            sys.stdin.readline()
    """
    with agent.start("-c", script) as importer, mock.patch.object(connection, "LOCK_WAIT", 0):
        importer.stdout.readline()
        heard = []

        def let_go(listener, reason):
            heard.append(reason)
            threading.Timer(0.4, importer.stdin.close).start()

        with mock.patch("assistant.toolkit.Listener.held_up", let_go):
            assert titles(agent.say("add eggs")["changed"]) == ["eggs"]
        assert len(heard) == 1 and "import" in heard[0]
        with closing(sqlite3.connect(agent.database)) as other:
            other.execute("BEGIN IMMEDIATE")
            assert "locked" in agent.say("add jam")["reply"]


@pytest.mark.skipif(os.name == "nt", reason="Windows deletes no file that is open")
def test_a_list_that_is_deleted_under_a_chat_is_rescued_and_no_more_goes_into_it(agent):
    use(agent, 0, "add figs")
    with agent.running():
        task_agent.respond(Request(message="add plums"))
        for path in agent.database.parent.glob("tasks.db*"):
            if path.is_file():
                path.unlink()
        task_agent.respond(Request(message="add limes"))
    assert titles(agent.tasks()) == ["limes"]
    agent.run("--yes", "restore", FIRST)
    assert titles(agent.tasks()) == ["figs", "plums"]
