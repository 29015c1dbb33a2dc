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
