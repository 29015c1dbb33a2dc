"""`setup`, answered through a pipe. Every address is a loopback stand-in's."""

import os
import plistlib
import re
import signal
import stat
import sys
from xml.etree import ElementTree

import pytest
from dotenv import dotenv_values

from tests.support.groq import KEY, Groq
from tests.support.telegram import BOT, OWNER, STRANGER, TOKEN, error

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs shell scripts or signals")

XAI_KEY, CLAUDE_KEY = "xai-0123456789abcdefghij", "sk-ant-0123456789abcdefghij"


@pytest.fixture(autouse=True)
def new_user(agent, groq, telegram):
    """The services are there, but the user has no key, no bot and no service manager yet."""
    for name in ("GROQ_API_KEY", "TELEGRAM_BOT_TOKEN", "TELEGRAM_CHAT_ID"):
        del agent.env[name]
    (agent.home / "bin").mkdir()
    agent.env["PATH"] = str(agent.home / "bin")


@pytest.fixture
def other():
    """A server that is not Groq."""
    with Groq() as server:
        server.prefix, server.key, server.models = "/v1", "none", ("qwen3", "gpt-oss:20b")
        yield server


def script(before):
    return (
        f"{before}\nimport sys, task_agent\nsys.argv[1:] = ['setup']\nsys.exit(task_agent.main())"
    )


def set_up(agent, *answers, before=None):
    """`before` is code that runs first, to change what no setting does."""
    result = agent.run(*(("-c", script(before)) if before else ["setup"]), input="\n".join(answers))
    for secret in (KEY, TOKEN, XAI_KEY, CLAUDE_KEY):
        assert secret not in result.stdout + result.stderr
    return result


def presets_at(server):
    return (
        "from msgspec.structs import replace\nfrom frontends.setup.model import PROVIDERS\n"
        f"PROVIDERS[1:5] = [replace(p, url='{server.url}/v1') for p in PROVIDERS[1:5]]"
    )


def saved(agent):
    return dotenv_values(agent.config / ".env")


def link_code(process, *answers):
    """Answer up to the pairing link, and give its code."""
    process.stdin.write("\n".join(answers) + "\n")
    process.stdin.flush()
    for line in process.stdout:
        if link := re.fullmatch(rf"https://t.me/{BOT}\?start=([\w-]{{16,64}})\n", line):
            return link[1]
    pytest.fail("No link was shown")


@pytest.mark.parametrize("answers", [(), ("", "", "")])
def test_enter_and_the_end_of_input_skip_every_step(agent, groq, telegram, answers):
    assert set_up(agent, *answers).returncode == 0
    assert not (list(agent.config.iterdir()) or groq.requests or telegram.requests)


def test_a_pasted_key_is_saved_privately_beside_the_users_own_lines_and_used(agent, groq):
    file = agent.config / ".env"
    file.write_text("\ufeff# mine\nTASK_AGENT_CITY=Łódź", encoding="utf-8")
    file.chmod(0o644)
    assert set_up(agent, f' "{KEY}" ').returncode == 0
    assert "# mine\n" in file.read_text(encoding="utf-8")
    assert saved(agent) == {"TASK_AGENT_CITY": "Łódź", "GROQ_API_KEY": KEY}
    assert os.name == "nt" or stat.S_IMODE(file.stat().st_mode) == 0o600
    groq.script("Hello there.")
    assert agent.say("hi")["reply"] == "Hello there."


def test_a_refused_key_does_not_replace_a_good_one(agent):
    (agent.config / ".env").write_text(f"GROQ_API_KEY={KEY}\n")
    result = set_up(agent, "gsk_wrong_0123456789")
    assert result.returncode == 1
    assert "Not saved: Groq refused the API key" in result.stdout
    assert saved(agent) == {"GROQ_API_KEY": KEY}


def test_what_is_not_a_groq_key_is_never_sent_to_groq(agent, groq):
    result = set_up(agent, "yes", TOKEN, "sk-proj-0123456789", "1", XAI_KEY, KEY)
    assert result.returncode == 0
    assert "That key is for Grok, not Groq" in result.stdout
    assert [request.headers["authorization"] for request in groq.requests] == [f"Bearer {KEY}"]


def test_it_names_what_overrides_the_saved_key(agent):
    (agent.app / ".env").write_text("GROQ_API_KEY=gsk_older_0123456789\n")
    assert f"GROQ_API_KEY is set in {agent.app / '.env'}" in set_up(agent, KEY).stdout
    agent.env["GROQ_API_KEY"] = "gsk_oldest_0123456789"
    assert "GROQ_API_KEY is set in the environment" in set_up(agent, KEY).stdout


def test_a_found_key_is_offered_and_a_pasted_one_finds_its_provider(agent, groq, other):
    agent.env["XAI_API_KEY"] = other.key = XAI_KEY
    other.models = ("grok-latest", "claude-haiku-5-5")
    assert "found your XAI_API_KEY" in set_up(agent, "2", "", before=presets_at(other)).stdout
    assert (saved(agent)["LLM_API_KEY"], saved(agent)["LLM_MODEL"]) == (XAI_KEY, "grok-latest")
    other.key = CLAUDE_KEY
    set_up(agent, CLAUDE_KEY, before=presets_at(other))
    assert saved(agent)["LLM_API_KEY"] == CLAUDE_KEY
    assert saved(agent)["LLM_MODEL"] == "claude-haiku-5-5"
    assert not groq.requests


def test_switching_provider_leaves_no_key_behind(agent, groq, other):
    (agent.config / ".env").write_text(f"LLM_BASE_URL={groq.url}\nLLM_API_KEY={CLAUDE_KEY}\n")
    assert "It has qwen3, gpt-oss:20b" in set_up(agent, "ollama", other.url, "gpt-oss:20b").stdout
    assert saved(agent) == {"LLM_BASE_URL": f"{other.url}/v1", "LLM_MODEL": "gpt-oss:20b"}
    set_up(agent, KEY)
    assert saved(agent) == {"GROQ_API_KEY": KEY}
    assert {request.headers["authorization"] for request in other.requests} == {"Bearer none"}


def test_a_server_is_not_saved_under_a_key_from_the_shell(agent, other):
    agent.env["LLM_API_KEY"] = CLAUDE_KEY
    result = set_up(agent, "5", other.url, "")
    assert "Not saved: LLM_API_KEY is set in the environment" in result.stdout
    assert saved(agent) == {}
    assert {request.headers["authorization"] for request in other.requests} == {"Bearer none"}


def test_only_the_private_chat_that_sends_the_code_is_paired(agent, telegram):
    with agent.start("setup") as process:
        code = link_code(process, "", TOKEN)
        telegram.receive("/start", sender=STRANGER)
        telegram.receive("/start guess", sender=STRANGER)
        telegram.queue(message={"text": f"/start {code}", "chat": {"id": -7, "type": "group"}})
        telegram.receive(f"/start {code}")
        output, _ = process.communicate("", timeout=60)
    assert process.returncode == 0
    assert saved(agent) == {"TELEGRAM_BOT_TOKEN": TOKEN, "TELEGRAM_CHAT_ID": str(OWNER)}
    assert [message["chat"]["id"] for message in telegram.messages] == [OWNER]
    assert "machine that is awake" in output
    assert telegram.updates == []


@posix_only
def test_ctrl_c_in_the_wait_keeps_what_was_set(agent):
    # A test run in the background would pass on its deafness to Ctrl-C.
    listening = "import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)"
    with agent.start("-c", script(listening)) as process:
        link_code(process, KEY, TOKEN)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (130, "")
    assert saved(agent) == {"GROQ_API_KEY": KEY, "TELEGRAM_BOT_TOKEN": TOKEN}


def test_the_wait_ends_and_the_old_pairing_stays(agent, telegram):
    paired = f"TELEGRAM_BOT_TOKEN={TOKEN}\nTELEGRAM_CHAT_ID={OWNER}\n"
    (agent.config / ".env").write_text(paired)
    telegram.fail(error(502), method="getUpdates")
    brief = "from frontends.setup import phone\nphone.PAIRING_TIME, phone.POLL_TIME = 0.3, 0.1"
    result = set_up(agent, "", "pair", before=brief)
    assert result.returncode == 1
    assert "not opened in time" in result.stdout
    assert (agent.config / ".env").read_text() == paired


def test_pairing_again_keeps_the_messages_that_wait(agent, telegram):
    (agent.config / ".env").write_text(f"TELEGRAM_BOT_TOKEN={TOKEN}\nTELEGRAM_CHAT_ID={OWNER}\n")
    waiting = telegram.receive("add milk")
    quick = "from frontends.setup import phone\nphone.POLL_TIME = 0.05"
    with agent.start("-c", script(quick)) as process:
        telegram.receive(f"/start {link_code(process, '', 'pair')}")
        process.communicate("", timeout=60)
    assert process.returncode == 0 and waiting in telegram.updates


def test_a_replaced_token_needs_no_link_and_off_unpairs(agent, telegram):
    (agent.config / ".env").write_text(f"TELEGRAM_BOT_TOKEN=1:revoked\nTELEGRAM_CHAT_ID={OWNER}\n")
    result = set_up(agent, "", "123456789:mistyped-0123456789", TOKEN)
    assert "Telegram refused that token" in result.stdout
    assert saved(agent) == {"TELEGRAM_BOT_TOKEN": TOKEN, "TELEGRAM_CHAT_ID": str(OWNER)}
    assert len(telegram.messages) == 1
    assert telegram.calls("getUpdates") == []
    set_up(agent, "", "off")
    assert saved(agent) == {}


def test_pairing_does_not_poll_beside_another_process(agent, telegram):
    held = (
        "import filelock\nfrom assistant.storage import presence\n"
        "from frontends.setup import phone\nphone.LOCK_WAIT = 0\n"
        "lock = presence.poller_lock()\nlock.acquire()"
    )
    assert "Stop it first" in set_up(agent, "", TOKEN, before=held).stdout
    assert telegram.calls("getUpdates") == []


def fake_manager(agent, program, status=0):
    """Stands in for a service manager, and gives the file in which it notes each command."""
    fake, log = agent.home / "bin" / program, agent.home / "commands"
    if os.name == "nt":
        fake.with_suffix(".bat").write_text(f'@echo %*>> "{log}"\n@exit /b {status}\n')
    else:
        fake.write_text(f'#!/bin/sh\necho "$@" >> "{log}"\necho "no bus" >&2\nexit {status}\n')
        fake.chmod(0o700)
    return log


# The stand-in starts nothing, so setup's own process plays the `serve` that it would have started.
SERVING = """
from contextlib import ExitStack
from assistant.storage import presence
from frontends.autostart import Service
running, start = ExitStack(), Service._start
Service._start = lambda self: (start(self), running.enter_context(presence.running_as("serve")))
"""


def on(system, then=SERVING):
    return f"import platform\nplatform.system = lambda: {system!r}\n{then}"


@posix_only
def test_the_service_gets_the_shells_settings_and_list_but_the_unit_no_secret(agent):
    log = fake_manager(agent, "systemctl")
    agent.env |= {"GROQ_API_KEY": KEY, "TASK_AGENT_DB": "here.db"}
    agent.env["TEST_APP_DIR"] = str(agent.home / 'my "app" 100% $HOME')
    show = "import config, msgspec\nprint(msgspec.structs.asdict(config.settings()))"
    in_shell = agent.python(show)
    set_up(agent, "", "", "y", before=on("Linux"))
    (file,) = agent.home.rglob("task-agent.service")
    unit = file.read_text()
    assert rf'"{agent.home}/my \"app\" 100%% $HOME/task_agent.py" "serve"' in unit
    assert KEY not in unit
    assert log.read_text() == f"--user enable {file}\n--user restart task-agent.service\n"

    shell, agent.folder = agent.env, agent.home
    agent.env = {name: shell[name] for name in ("HOME", "TEST_APP_DIR")}
    agent.env |= re.findall(r'"(\w+)=([^"]*)"', unit)
    assert agent.python(show) == in_shell

    agent.env = shell
    set_up(agent, "", "", "y", before=on("Linux"))
    assert not file.exists()
    assert log.read_text().endswith("stop task-agent.service\n--user disable task-agent.service\n")


@posix_only
def test_the_shells_server_is_not_copied_next_to_another_servers_key(agent, groq, other):
    fake_manager(agent, "systemctl")
    (agent.config / ".env").write_text(f"LLM_BASE_URL={groq.url}\nLLM_API_KEY={CLAUDE_KEY}\n")
    agent.env["LLM_BASE_URL"] = other.url
    set_up(agent, "", "", "y", before=on("Linux"))
    assert saved(agent)["LLM_BASE_URL"] == other.url
    assert "LLM_API_KEY" not in saved(agent)


@posix_only
def test_no_service_is_started_that_would_get_other_settings_than_the_shell(agent):
    log = fake_manager(agent, "systemctl")
    (agent.app / ".env").write_text("TZ=Asia/Tokyo\n")
    result = set_up(agent, "", "", "y", before=on("Linux"))
    assert f"it would use the TZ in {agent.app / '.env'}" in result.stdout
    assert not log.exists()


@posix_only
def test_a_service_that_cannot_start_is_not_left_behind(agent):
    fake_manager(agent, "systemctl", status=1)
    result = set_up(agent, "", "", "y", before=on("Linux"))
    assert result.returncode == 1
    assert "systemctl failed (no bus)" in result.stdout
    assert not list(agent.home.rglob("*.service"))


@posix_only
def test_a_launchd_agent_is_loaded_again_when_it_is_kept(agent):
    log = fake_manager(agent, "launchctl")
    set_up(agent, "", "", "y", before=on("Darwin"))
    set_up(agent, before=on("Darwin"))
    file = agent.home / "Library" / "LaunchAgents" / "task-agent.plist"
    command = [sys.executable, str(agent.app / "task_agent.py"), "serve"]
    assert plistlib.loads(file.read_bytes())["ProgramArguments"] == command
    assert log.read_text() == f"load -w {file}\nunload {file}\nload -w {file}\n"


@pytest.mark.parametrize("by_hand", [False, True])
def test_started_is_said_only_of_a_sender_that_is_seen_running(agent, by_hand):
    fake_manager(agent, "launchctl")  # which exits with 0 whatever happens
    nothing_starts = "from frontends import autostart\nautostart.START_WAIT = 0\n"
    if by_hand:
        nothing_starts += "sign = autostart.locks.sign('serve')\nsign.__enter__()"
    result = set_up(agent, "", "", "y", before=on("Darwin", nothing_starts))
    assert result.returncode == 1
    assert "Started," not in result.stdout
    assert str(agent.home / "Library" / "Logs" / "task-agent.log") in result.stdout


def test_a_scheduled_task_is_created_and_deleted(agent):
    log = fake_manager(agent, "schtasks")
    agent.env["TEST_APP_DIR"] = str(agent.home / "R&D 1")
    assert "Started," in set_up(agent, "", "", "y", before=on("Windows")).stdout
    task = ElementTree.parse(agent.config / "task-agent.xml")
    assert task.findtext(".//{*}Arguments") == f'"{agent.home / "R&D 1" / "task_agent.py"}" serve'
    set_up(agent, "", "", "y", before=on("Windows"))
    verbs = [line.split()[0] for line in log.read_text().splitlines()]
    assert verbs == ["/Create", "/Run", "/End", "/Delete"]
