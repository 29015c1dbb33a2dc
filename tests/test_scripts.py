"""What shell scripts, cron jobs and status bars rely on."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from unittest import mock

import pytest

import task_agent
import tools
from assistant.errors import UserError
from assistant.toolkit import Options, Request
from frontends.command_line import parse
from tests.support.cli import titles

pytestmark = pytest.mark.in_process


def test_nothing_after_two_dashes_is_an_option():
    line = parse(["--json", "--", "add", "try", "--dry-run", "and", "-h"])
    assert line.words == ["add", "try", "--dry-run", "and", "-h"]
    assert line.json and not line.dry_run


def test_a_format_can_follow_export():
    line = parse(["export", "csv"])
    assert (line.command, line.format) == ("export", "csv")


@pytest.mark.skipif(os.name != "posix", reason="Windows has no /dev/stdin")
def test_a_dash_is_standard_input_or_output(agent):
    assert agent.run("import", "-", input="sand\npaint\n").returncode == 0
    assert titles(json.loads(agent.run("export", "--output", "-").stdout)) == ["sand", "paint"]
    assert not list(agent.folder.iterdir())


def test_a_message_with_a_thousand_filters_is_refused_with_the_limit(agent):
    tags = [f"@t{number}" for number in range(1_000)]
    for message in ("find " + "? " * 1_100, "list " + " or ".join(tags)):
        assert "The limit is 100." in agent.say(message)["reply"]


def test_the_json_line_has_the_total_when_it_does_not_show_them_all(agent):
    agent.say("add these:\n" + "\n".join(f"job n{number}" for number in range(25)))
    page, count, whole = agent.chat("list", "count", "list limit:30")
    assert (len(page["shown"]), page["total"], count["total"]) == (20, 25, 25)
    assert len(whole["shown"]) == 25 and "total" not in whole


def test_ticks_print_a_reminder_once_and_leave_it_for_the_chat(agent):
    agent.say("add stand up at 9:30")
    agent.at("2027-01-04 09:31")
    assert [agent.run("tick").stdout.count("stand up") for _ in range(2)] == [1, 0]
    assert "Reminder: #1 stand up" in agent.run().stdout


def test_a_one_shots_output_is_only_its_reply_even_on_the_first_run(agent):
    first = agent.run("count")
    assert first.stdout == "0 open tasks.\n" and "Your list is kept in" in first.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
def test_an_export_to_a_full_disk_fails_with_the_cause(agent):
    agent.say("add sand")
    with Path("/dev/full").open("w") as full, agent.start("export", stdout=full) as export:
        complaint = export.communicate()[1]
    assert (export.returncode, complaint.count("\n")) == (1, 1) and "No space" in complaint


def test_a_bad_setting_gives_a_json_line_and_quotes_no_key(agent, telegram):
    agent.env["TASK_AGENT_CLOCK"] = token = agent.env["TELEGRAM_BOT_TOKEN"]
    sync, doctor = agent.run("--json", "sync"), agent.run("doctor")
    assert "TASK_AGENT_CLOCK" in json.loads(sync.stdout)["reply"]
    assert token not in sync.stdout + sync.stderr + doctor.stdout


@pytest.mark.parametrize(
    "line",
    [
        "setup --password={unknown}",
        "setup --password {unknown} --yes more",
        "export --format {unknown}",
        "--json={unknown} list",
        "--{key}",
        "export --output {key}.json",
        "export --output missing/{password}",
        "restore 2027-01-01-and-a-long-way-after-it-{key}",
    ],
)
def test_a_secret_that_is_typed_as_an_argument_is_not_echoed(agent, capsys, line):
    agent.env["CALDAV_PASSWORD"] = password = "zzz//zzz\\zzz"
    words = line.format(unknown="zzz'zzz", key=f"gsk_{'z' * 40}", password=password).split()
    typed = mock.patch("sys.argv", ["task-agent", *words])
    with agent.running(), typed, mock.patch("gc.freeze"), suppress(SystemExit):
        task_agent.main()
    said = "".join(capsys.readouterr())
    assert said and "_z" not in said and "zz" not in said


def test_a_calendars_address_is_a_secret_wherever_it_turns_up(agent):
    agent.env["TASK_AGENT_CALENDARS"] = "~/work.ics, webcal://127.0.0.1:9/private-7c1e/basic.ics"
    pasted = "https://127.0.0.1:9/private-7c1e/basic.ics"
    (agent.folder / "links.txt").write_text(pasted)
    turns = agent.chat(f'add "share {pasted}"', "read links.txt", f"remember that I use {pasted}")
    assert all("https://[secret]" in turn["reply"] for turn in turns)
    assert "private-7c1e" not in json.dumps([turns, agent.tasks()])


@pytest.mark.parametrize("order", ["shortest first", "sort by priority", "group by project"])
def test_a_search_can_be_sorted(agent, order):
    agent.chat("add paint shed ~2h p3 #yard", "add paint door ~1h p1 #house", "add sand")
    assert titles(agent.chat("find paint", order)[1]["shown"]) == ["paint door", "paint shed"]


@pytest.mark.parametrize(
    "title", ["disk is at 91% on the server", "clean every window", "watch Sunday Night Live"]
)
def test_a_script_is_not_asked_about_a_title_that_stays_as_typed(agent, title):
    plain, dated = agent.chat(f"add {title} #ops", f"add {title} due:2027-02-01")
    assert titles(plain["changed"]) == titles(dated["changed"]) == [title]
    with agent.running():
        typed = Request(message=f"add {title}", options=Options(attended=True))
        assert task_agent.respond(typed).question


def test_a_tool_that_is_called_as_a_function_raises_when_it_fails(agent):
    with agent.running(), pytest.raises(UserError, match="no task 99"):
        tools.AVAILABLE_FUNCTIONS["complete_task"](99)
