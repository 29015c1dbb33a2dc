"""What shell scripts, cron jobs and status bars rely on."""

import json
import os

import pytest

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
