"""What differs on Windows: consoles, locales, open files, and running with no console."""

import ctypes
import errno
import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from unittest import mock

import pytest

import config
from assistant import region
from assistant.storage import env_file, erasing, files
from frontends import autostart, commands
from tests.support.cli import LAUNCH, titles

pytestmark = pytest.mark.in_process
windows_only = pytest.mark.skipif(os.name != "nt", reason="is about Windows's own behaviour")


@pytest.mark.parametrize(
    ("name", "country", "day_first"),
    [
        ("en-CA", "CA", False),
        ("en-GB", "GB", True),
        ("zh-Hans-CN", "CN", False),
        ("de-DE_phoneb", "DE", True),
    ],
)
def test_the_locale_is_the_users_regional_format(agent, name, country, day_first):
    del agent.env["LANG"]
    windows = mock.Mock()
    windows.kernel32.GetUserDefaultLocaleName = lambda buffer, _: setattr(buffer, "value", name)
    with (
        agent.running(),
        mock.patch.object(region, "sys", platform="win32"),
        mock.patch.object(ctypes, "windll", windows, create=True),
    ):
        assert (config.settings().country, config.settings().day_first) == (country, day_first)


def test_a_folder_inherits_its_access_list_so_an_administrators_run_locks_nobody_out(tmp_path):
    with mock.patch.object(files, "sys", platform="win32"), mock.patch("os.mkdir") as made:
        files.make_folder(tmp_path / "new")
    assert made.call_args.args == (tmp_path / "new", 0o777)


def test_with_no_console_errors_go_to_the_log_that_doctor_names(agent):
    agent.env["TASK_AGENT_CLOCK"] = "sundial"
    as_pythonw = "sys.stdin = sys.stdout = sys.stderr = None\nsys.argv[1:] = ['serve']"
    agent.python(f"import sys, task_agent\n{as_pythonw}\ntask_agent.main()")
    del agent.env["TASK_AGENT_CLOCK"]
    with agent.running(), mock.patch("platform.system", return_value="Windows"):
        log = Path(autostart.service().log)
    assert "TASK_AGENT_CLOCK must be 12 or 24" in log.read_text("utf-8")


def test_a_file_that_another_program_has_open_for_a_moment_is_replaced(agent):
    file = agent.config / ".env"
    file.write_text("TASK_AGENT_CITY=Oslo\n")
    with file.open() as reader, agent.running():
        threading.Timer(0.1, reader.close).start()
        env_file.write({"TASK_AGENT_CITY": "Bergen"}, file)
        assert config.settings().city == "Bergen"


def test_repeats_that_began_before_1970_and_a_date_after_3000(agent):
    todos = [
        "SUMMARY:Birthday\nDUE:19580209T100000\nRRULE:FREQ=YEARLY;COUNT=99",
        "SUMMARY:Drops\nDUE:19691201T060000\nRRULE:FREQ=HOURLY;INTERVAL=12",
        "SUMMARY:Never\nDUE:45010101T090000\nRRULE:FREQ=DAILY",  # Outlook's year for "none"
    ]
    items = "".join(f"BEGIN:VTODO\n{todo}\nEND:VTODO\n" for todo in todos)
    (agent.folder / "old.ics").write_text(f"BEGIN:VCALENDAR\n{items}END:VCALENDAR\n")
    messages = ("import old.ics", "show 3", "reminders", "plan my week", "complete 1, 2 and 3")
    for turn in agent.chat(*messages, options=["--yes"]):
        assert [call["ok"] for call in turn["calls"]] == [True], turn["reply"]
    dates = {task["due_date"] for task in agent.tasks() if task["status"] == "pending"}
    assert dates == {"2027-02-09", "2027-01-04", "4501-01-02"}


def test_erasing_from_the_typed_history_keeps_its_line_ends(agent):
    with agent.running():
        files.make_folder(agent.database.parent)
        erasing.typed_history().write_bytes(b"# 1\n+add secret\n# 2\n+add tea\n")
        erasing.erase_typed(["secret"])
        assert erasing.typed_history().read_bytes() == b"# 2\n+add tea\n"


def test_pipes_are_utf8_whatever_the_code_page(agent):
    agent.env["PYTHONIOENCODING"] = "cp437"
    assert "Zoë 東京 🎂" in agent.run(input="add Zoë 東京 🎂\n").stdout
    assert agent.open_titles() == ["Zoë 東京 🎂"]


@windows_only
@pytest.mark.parametrize("console", ["CREATE_NO_WINDOW", "DETACHED_PROCESS"])
def test_a_scripts_commands_share_a_conversation_that_no_other_has(agent, console):
    flags = getattr(subprocess, console)
    inherited = flags & subprocess.DETACHED_PROCESS  # or Windows would make each command a console
    script = f"""if True:
        import subprocess, sys
        def say(message, flags):
            command = [*{LAUNCH!r}, "--json", message]
            return subprocess.run(command, creationflags=flags, capture_output=True, input=b"")
        say("add mine", {inherited})
        say("add from a status bar", subprocess.CREATE_NO_WINDOW)
        sys.stdout.buffer.write(say("delete it", {inherited}).stdout)
    """
    command = [sys.executable, "-c", script]
    done = subprocess.run(
        command, env=agent.env, creationflags=flags, capture_output=True, input=b""
    )
    assert titles(json.loads(done.stdout)["changed"]) == ["mine"]
    assert agent.say("delete it")["changed"] == []


def test_a_reader_that_has_left_ends_a_command_quietly_also_as_windows_reports_it(agent):
    closed = OSError(errno.EINVAL, "Invalid argument")
    with (
        agent.running(),
        mock.patch.multiple(commands, _prepare_streams=mock.DEFAULT, _drop_output=mock.DEFAULT),
        mock.patch.object(commands, "sys", platform="win32"),
    ):
        assert commands.main([], respond=None, chat=mock.Mock(side_effect=closed)) == 1
