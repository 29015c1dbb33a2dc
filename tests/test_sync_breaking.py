"""Kills, a full disk, several writers and a restore, while the list syncs with a real Radicale."""

import json
import os
import random
import time

import pytest

from frontends import upkeep
from tests.support.cli import titles
from tests.support.server import Response

pytestmark = pytest.mark.in_process


def receipts(output):
    """The tasks of each whole line, by uid, as they last were."""
    turns = map(json.loads, output.split("\n")[:-1])
    return {task["uid"]: task for turn in turns for task in turn["changed"]}


def errands(name, count):
    return "".join(f"add job {name}n{n}\nmake it urgent\n" for n in range(count))


def assert_each_is_everywhere_once(told, agent, other, radicale):
    for machine in (agent, other, agent):
        assert machine.say("sync")["reply"].startswith("In sync")
    assert told
    for machine in (agent, other):
        stored = {task["uid"]: task for task in machine.tasks()}
        assert told.keys() <= stored.keys()
        urgent = [uid for uid, task in told.items() if task["priority"] == "high"]
        assert all(stored[uid]["priority"] == "high" for uid in urgent)
        assert len(set(titles(stored.values()))) == len(stored) == len(radicale.texts())


def test_kill_9_while_syncing_loses_and_doubles_nothing(agent, radicale, another):
    """TEST_KILLS=200 makes this the long run."""
    chance, told = random.Random(3), {}
    agent.say("sync")
    for run in range(int(os.environ.get("TEST_KILLS", 3))):
        with agent.start("--json") as chat:
            chat.stdin.write(errands(f"r{run}", 3))
            chat.stdin.close()  # it sends them as it leaves
            output = chat.stdout.readline()
            time.sleep(chance.uniform(0, 0.6))
            chat.kill()
            told |= receipts(output + chat.stdout.read())
    assert_each_is_everywhere_once(told, agent, another(), radicale)


def test_several_writers_on_two_machines_lose_and_double_nothing(agent, radicale, another):
    other, told = another(), {}
    agent.say("sync")
    writers = [machine.start("--json") for machine in (agent, agent, other)]
    for number, writer in enumerate(writers):
        writer.stdin.write(errands(f"w{number}", 3))
        writer.stdin.flush()
    for writer in writers:
        told |= receipts(writer.communicate()[0])
    assert len(told) == 9
    assert_each_is_everywhere_once(told, agent, other, radicale)


@pytest.mark.skipif(os.name != "posix", reason="uses a limit on file size")
def test_a_disk_that_fills_during_a_sync_loses_and_doubles_nothing(agent, radicale, another):
    agent.say("sync")
    turns = agent.chat(*errands("a", 8).splitlines())
    told = {task["uid"]: task for turn in turns for task in turn["changed"]}
    script = """
import resource, signal, task_agent
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))
print(task_agent.run_agent("sync", []))
"""
    assert "is full" in agent.python(script)
    assert_each_is_everywhere_once(told, agent, another(), radicale)


def test_a_restored_list_takes_nothing_from_the_server(agent, radicale, another):
    other = another()
    agent.chat("add fence", "add gate", "add shed", "add mow weekly", "add weed", "sync")
    agent.at("2027-01-05 08:00")
    # The day's backup has these waiting to be sent.
    agent.chat("rename gate to old gate", "complete weed", "complete mow")
    online, agent.env = agent.env, agent.env | {"CALDAV_URL": ""}
    agent.run("list")
    agent.env = online
    more = "\n".join(f"job n{n}" for n in range(12))
    agent.chat("sync", "rename old gate to new gate", "reopen weed", "reopen 4", "delete shed")
    agent.chat(f"add these:\n{more}", "sync")
    other.at("2027-01-05 09:00").chat("sync", "complete fence", "sync")
    on_the_server = radicale.texts()

    assert agent.at("2027-01-05 10:00").run("restore", "2027-01-05").returncode == 0
    assert agent.open_titles() == ["fence", "old gate", "shed", "mow"]
    assert agent.say("sync")["reply"].startswith("In sync")
    assert radicale.texts() == on_the_server
    assert sorted(agent.open_titles()) == sorted(["new gate", "mow", "weed", *more.splitlines()])


def back_up(agent):
    with agent.running():
        upkeep.back_up()


@pytest.mark.parametrize("synced", [[], ["sync"]], ids=["before sync", "with unsent changes"])
def test_a_backup_brings_back_nothing_that_was_deleted_since(agent, caldav, synced):
    agent.chat("add fence", "add gate", "add pond", *synced)
    agent.chat("add shed", "make gate urgent", "complete fence")
    back_up(agent)
    agent.at("2027-01-05 08:00").chat("sync", "delete shed", "delete gate", "reopen fence", "sync")
    on_the_server = caldav.texts()
    assert "goes to the trash" in agent.command("restore", "2027-01-04").stdout
    assert agent.say("sync")["reply"].startswith("In sync")
    assert (caldav.texts(), agent.open_titles()) == (on_the_server, ["fence", "pond"])
    agent.chat("restore shed", "sync")
    assert len(caldav.texts()) == 3


def test_what_never_reached_the_server_or_is_edited_after_a_restore_is_sent(agent, caldav):
    agent.chat("add fence", "add gate", "add pond")
    back_up(agent)
    caldav.interfere = lambda request: (
        Response(status=403) if b"SUMMARY:fence" in request.body else None
    )
    agent.chat("sync", "delete gate", "delete pond", "sync")
    caldav.interfere = lambda request: None
    for _ in range(2):
        agent.command("restore", "2027-01-04")
    agent.chat("make gate urgent", "sync")
    assert agent.open_titles() == ["fence", "gate"] and len(caldav.texts()) == 2


@pytest.mark.parametrize(("answer", "left"), [("yes", ["fence"]), ("no", ["fence", "gate"])])
def test_with_the_list_lost_a_backups_task_that_the_server_lacks_is_asked_about(
    agent, caldav, answer, left
):
    agent.chat("add fence", "add gate")
    back_up(agent)
    agent.chat("sync", "delete gate", "sync")
    agent.database.write_bytes(b"not a database " * 100)
    agent.command("restore", "2027-01-04")
    say = agent.conversation()
    assert "1 task vanished" in say("sync")["reply"] and len(caldav.texts()) == 1
    say(answer)
    assert say("sync")["reply"].startswith("In sync")
    assert agent.open_titles() == left and len(caldav.texts()) == len(left)


def test_taking_a_restore_back_sends_what_was_never_sent(agent, caldav):
    agent.chat("add fence", "sync")
    back_up(agent)
    agent.say("add gate")
    agent.command("restore", "2027-01-04")
    agent.say("sync")
    agent.command("restore", "2027-01-04-replaced-1")
    assert agent.say("sync")["reply"].startswith("In sync")
    assert agent.open_titles() == ["fence", "gate"] and len(caldav.texts()) == 2


def test_a_backups_occurrence_that_was_withdrawn_since_does_not_end_its_series(agent, caldav):
    agent.chat("add pill daily", "complete pill", "sync", "complete pill")
    back_up(agent)
    agent.chat("sync", "reopen 1", "sync")
    on_the_server = caldav.texts()
    agent.command("restore", "2027-01-04")
    agent.say("sync")
    assert (caldav.texts(), agent.open_titles()) == (on_the_server, ["pill"])


def test_a_backups_edit_that_was_undone_since_is_not_sent(agent, caldav, another):
    agent.chat("add fence", "sync")
    another().chat("sync", "make fence urgent", "sync")
    agent.at("2027-01-04 12:00").say("rename fence to gate")
    back_up(agent)
    agent.chat("rename gate to fence", "sync")
    agent.command("restore", "2027-01-04")
    agent.say("sync")
    assert agent.open_titles() == ["fence"]
