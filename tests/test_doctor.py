import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.cli import ROOT
from tests.support.groq import KEY
from tests.support.telegram import BLOCKED, BOT, TOKEN

pytestmark = pytest.mark.in_process


def doctor(agent, *, own_process=False):
    """The exit code, and each check's lines by its name. Bad settings need their own process."""
    result = agent.run("doctor") if own_process else agent.command("doctor")
    assert KEY not in result.stdout and TOKEN not in result.stdout
    checks = {}
    for line in result.stdout.splitlines()[:-2]:
        name = line.split()[1].removesuffix(":")
        checks[name] = checks.get(name, "") + line
    assert " ".join(checks) == "Settings Database Backups Model Telegram Messages Sender Sync"
    return result.returncode, checks


def problems(checks):
    return [name for name, lines in checks.items() if "PROBLEM" in lines]


def test_no_key_no_phone_and_no_list_are_not_problems(agent):
    code, checks = doctor(agent)
    assert (code, problems(checks)) == (0, [])
    assert "task-agent setup" in checks["Model"]
    assert not agent.database.parent.exists()


def test_all_is_well_and_nothing_is_sent_or_taken(agent, caldav, groq, telegram):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "off"
    agent.command("tick")
    telegram.requests.clear()
    code, checks = doctor(agent)
    assert code == 0
    assert all(lines.startswith("ok") for lines in checks.values()), checks
    assert BOT in checks["Telegram"]
    assert not (groq.chats or telegram.calls("sendMessage") or telegram.calls("getUpdates"))


def test_it_goes_on_after_each_problem(agent, groq, telegram):
    agent.env |= {"TASK_AGENT_BRIEFING_TIME": "dawn", "TZ": "Mars/Olympus"}
    (agent.config / ".env").write_text("TASK_AGENT_UNITS=cubits\n")
    groq.key, telegram.token = "another", "1:another"
    agent.database.parent.mkdir()
    agent.database.write_text("not a database" * 100)
    code, checks = doctor(agent, own_process=True)
    assert (code, problems(checks)) == (1, ["Settings", "Database", "Model", "Telegram"])
    assert checks["Settings"].count("PROBLEM") == 3
    assert f"'cubits'. It is set in {agent.config / '.env'}" in checks["Settings"]
    assert "GROQ_API_KEY" in checks["Model"]
    assert "backups" in checks["Database"]
    assert agent.database.read_text() == "not a database" * 100


def test_a_bad_address_sends_the_key_nowhere(agent, groq):
    agent.env["LLM_BASE_URL"] = groq.url.removeprefix("http://")
    _, checks = doctor(agent, own_process=True)
    assert "LLM_BASE_URL must start with http" in checks["Settings"]
    assert checks["Database"].startswith("ok")
    assert not groq.requests


def test_a_backup_that_is_missing_or_cannot_be_made(agent):
    agent.python("import database; database.add_task('milk')")
    assert doctor(agent)[1]["Backups"].startswith("note")
    in_the_way = agent.database.with_name("tasks.db.backups")
    in_the_way.touch()
    assert "Added" in agent.command("add tea").stdout
    assert problems(doctor(agent)[1]) == ["Backups"]
    in_the_way.unlink()
    agent.command("add cake")
    assert doctor(agent)[1]["Backups"].endswith("2027-01-04.db")


def test_an_unreadable_settings_file_is_told_once(agent):
    (agent.config / ".env").write_bytes("TZ=UTC".encode("utf-16"))
    code, checks = doctor(agent, own_process=True)
    assert (code, problems(checks)) == (1, ["Settings"])


@pytest.mark.parametrize(
    ("harm", "told"),
    [
        ("PRAGMA user_version = 999", "newer version"),
        (
            "PRAGMA writable_schema = ON; UPDATE sqlite_master"
            " SET sql = replace(sql, '(day', '(title') WHERE name = 'open_in_order'",
            "damaged",
        ),
    ],
)
def test_a_database_that_opens_but_cannot_be_used(agent, harm, told):
    agent.say("add water the plants")
    with closing(sqlite3.connect(agent.database)) as db:
        db.executescript(harm)
    code, checks = doctor(agent)
    assert (code, problems(checks)) == (1, ["Database"])
    assert told in checks["Database"]


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")
def test_files_that_others_can_read(agent):
    agent.say("add water the plants")
    (agent.app / ".env").write_text(f"XAI_API_KEY={KEY}\n")
    for file in (agent.database, agent.app / ".env"):
        file.chmod(0o644)
    _, checks = doctor(agent)
    assert f"chmod 600 {agent.app / '.env'}" in checks["Settings"]
    assert f"chmod 600 {agent.database}" in checks["Database"]


def test_a_retired_model_and_a_webhook(agent, groq, telegram):
    agent.env["GROQ_MODEL"] = "llama-3.3-70b-versatile"
    telegram.webhook = "https://example.com/hook"
    _, checks = doctor(agent)
    assert problems(checks) == ["Model", "Telegram"]
    assert "openai/gpt-oss-20b answers in its place" in checks["Model"]
    assert "webhook" in checks["Telegram"]


def test_a_blocked_bot_and_what_waits_for_it(agent, telegram):
    telegram.fault = BLOCKED
    agent.say("give me my daily briefing")
    code, checks = doctor(agent)
    assert (code, problems(checks)) == (1, ["Messages"])
    assert "1 message waiting" in checks["Messages"]
    assert "Unblock" in checks["Messages"]


def test_a_service_that_should_be_running(agent):
    agent.python(
        "from frontends import autostart\nfile = autostart.service().file\n"
        "file.parent.mkdir(parents=True, exist_ok=True)\nfile.touch()"
    )
    code, checks = doctor(agent)
    assert (code, problems(checks)) == (1, ["Sender"])


def test_the_example_settings_are_harmless_as_they_are(agent):
    shutil.copy(ROOT / ".env.example", agent.app / ".env")
    code, checks = doctor(agent)
    assert code == 0
    assert "None." in checks["Model"]
    assert "No phone" in checks["Telegram"]
