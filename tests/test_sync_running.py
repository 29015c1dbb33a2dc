"""Setup, doctor, and syncing unasked."""

import io
import sqlite3
import time
from contextlib import redirect_stdout
from unittest import mock
from zoneinfo import ZoneInfo

import pytest
from dotenv import dotenv_values

from assistant.styled import Span, Styled
from assistant.sync import titles
from config import settings
from frontends import setup
from tests.support.caldav import PASSWORD, item
from tests.support.server import Response
from tests.support.telegram import buttons

pytestmark = pytest.mark.in_process

SKIP_THE_REST = ["", "", "n"]


def set_up(machine, *answers):
    """What setup prints. It must succeed."""
    typed = io.StringIO("\n".join([*SKIP_THE_REST, *answers]))
    with (
        machine.running(),
        mock.patch.dict("os.environ", PATH="", USERNAME="ada"),  # so no service manager is found
        mock.patch("sys.stdin", typed),
        redirect_stdout(io.StringIO()) as shown,
    ):
        assert setup.run() == 0, shown.getvalue()
    assert PASSWORD not in shown.getvalue()
    return shown.getvalue()


def patiently(*arguments):
    """The program's command line, with so long a bound on syncing that no slow machine meets it."""
    script = "import sys, task_agent, frontends.syncing; frontends.syncing.BEFORE_LEAVING = 60\n"
    return "-c", f"{script}sys.argv[1:] = {list(arguments)}; sys.exit(task_agent.main())"


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_setup_finds_the_lists_saves_the_choice_and_syncs(agent, radicale):
    for name in radicale.settings:
        del agent.env[name]
    radicale.make("events", kind="VEVENT")
    chores = radicale.make("chores", "Chores")
    radicale.store("a.ics", item("a", "Theirs"), "chores")
    agent.say("add Mine")
    login = [radicale.url, radicale.user]
    shown = set_up(agent, *login, "wrong", *login, PASSWORD, "1")
    assert "refused the user name" in shown and "1. Chores" in shown and "events" not in shown
    assert dotenv_values(agent.config / ".env")["CALDAV_URL"] == chores
    assert len(agent.open_titles()) == len(radicale.texts("chores")) == 2
    assert 'ok      Sync: With "Chores"' in agent.run("doctor").stdout
    set_up(agent, "off")
    assert not dotenv_values(agent.config / ".env") and len(agent.open_titles()) == 2


def test_one_machine_talks_to_telegram_and_names_tasks_by_title(agent, caldav, telegram, another):
    server = another()
    for machine in (agent, server):
        machine.env["TASK_AGENT_BRIEFING_TIME"] = "off"
    set_up(agent, "", "y")
    assert "Take that over?" in set_up(server, "", "y")
    server.say("add Mow")
    agent.chat("sync", "add Order tea today at 8:30am", "sync")
    assert "pair" not in agent.say("add Tea at 5pm")["reply"]
    for machine in (agent, server):
        machine.at("2027-01-04 08:31")
    telegram.receive("done 1")
    assert (
        agent.run(*patiently("tick")).returncode == server.run(*patiently("tick")).returncode == 0
    )
    reminder, question = telegram.texts
    assert reminder.startswith("Reminder: Order") and "#2" not in reminder
    assert "numbers tasks in its own way" in question and "#1" not in question
    assert "Mow" in server.open_titles()


def test_a_machine_with_no_zone_reminds_in_that_of_the_others(agent, caldav, telegram, another):
    server = another()
    server.env["TASK_AGENT_BRIEFING_TIME"] = "off"

    def tick_on_utc(wall_clock, zone):
        del server.at(wall_clock, zone).env["TZ"]
        with mock.patch("tzlocal.get_localzone", lambda: ZoneInfo("UTC")):
            server.command("sync")
            server.command("tick")
        return len(telegram.texts)

    agent.chat("add pills every day at 9pm", "sync")
    hours = ("08:05", "20:55", "21:00")
    assert [tick_on_utc(f"2027-01-04 {at}", "America/New_York") for at in hours] == [0, 0, 1]
    agent.at("2027-01-05 08:00", "America/Chicago").say("sync")
    assert [tick_on_utc(f"2027-01-05 {at}", "America/Chicago") for at in hours] == [1, 1, 2]


def test_a_server_that_keeps_no_note_has_each_machine_asked(agent, caldav, telegram):
    caldav.keeps_notes = False
    assert "answer no there" in set_up(agent, "", "y")
    assert "say the same on each" in agent.say("share #shopping")["reply"]
    set_up(agent, "", "n")
    agent.chat("add Milk #shopping", "sync")
    with agent.running():
        assert not settings().paired and len(caldav.texts("shopping")) == 1


def test_only_the_numbers_of_tasks_are_taken_out(agent):
    agent.chat("add Trip", 'add "Chase order #1 again"')
    text = "Added #2 Chase order #1 again (under #1)\nIt came after #1 and #2 Chase ord…"
    with agent.running():
        shown = titles.without_numbers(Styled(text, (Span("bold", 6, 14),)))
        asked = titles.without_numbers(Styled("Which task? Give its number."))
        assert asked.text == "Which task? Give its name."
        assert titles.on_a_button("Done #1") == "Done: Trip"
    assert (
        shown.text == 'Added Chase order #1 again (under "Trip")\nIt came after #1 and Chase ord…'
    )
    assert shown.spans == (Span("bold", 6, 11),)


def test_a_command_sends_its_change_and_no_server_holds_it_up(agent, caldav):
    assert agent.run(*patiently("add Mow")).returncode == 0 and len(caldav.texts()) == 1
    caldav.interfere = lambda request: caldav.closing.wait()
    assert "Added" in agent.run("add Weed").stdout  # the server answers only when the test is over
    caldav.interfere = lambda request: Response(status=401)
    result = agent.run(*patiently("add Rake"))
    assert result.returncode == 0 and "refused the user name or the password" in result.stderr


def test_a_chat_syncs_by_itself(agent, caldav):
    caldav.store("a.ics", item("a", "Theirs"))
    with agent.start(*patiently()) as chat:
        until(lambda: agent.open_titles() == ["Theirs"])
        chat.stdin.write("add Mow\n")
        chat.stdin.flush()
        until(lambda: len(caldav.texts()) == 2)
        chat.communicate("add Weed\n")
    assert len(caldav.texts()) == 3


def test_the_phone_is_asked_about_vanished_tasks_once(agent, caldav, telegram):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "off"
    for number in range(5):
        caldav.store(f"{number}.ics", item(number, f"Task {number}"))
    agent.say("sync")
    caldav.make()
    assert "5 tasks vanished" in agent.run(*patiently("tick")).stderr
    (asked,) = telegram.messages
    assert [*buttons(asked)] == ["Delete", "No"]
    telegram.press(asked, "No")
    agent.run(*patiently("tick"))
    assert len(caldav.texts()) == 5 and len(telegram.messages) == 2


@pytest.mark.parametrize(("status", "code"), [(503, 0), (401, 1)])
def test_a_tick_fails_only_for_what_will_not_pass(agent, caldav, status, code):
    caldav.interfere = lambda request: Response(status=status)
    assert agent.command("tick").returncode == code


def test_a_full_disk_that_only_sync_meets_fails_the_tick_and_is_told_once(agent, caldav, telegram):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "off"
    caldav.store("a.ics", item("a", "Theirs"))
    full = sqlite3.OperationalError("database or disk is full")
    full.sqlite_errorname = "SQLITE_FULL"
    with mock.patch("database.receive", side_effect=full):
        assert [agent.command("tick").returncode for _ in range(2)] == [1, 1]
    assert ["is full" in text for text in telegram.texts] == [True]
    assert agent.command("tick").returncode == 0


def test_it_costs_nothing_until_it_is_set_up(agent):
    script = """
import sys, task_agent
sys.argv[1:] = ["add Mow"]
task_agent.main()
print([name for name in sys.modules if name.startswith(("assistant.sync", "requests", "filelock"))])
"""
    assert agent.python(script).endswith("[]\n")
    assert "not set up" in agent.say("sync")["reply"]
