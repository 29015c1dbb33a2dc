import os
import sys

import pytest

from assistant.skills.desktop import processes
from tests.support.desktop import needs_desktop_entries
from tests.support.groq import call

pytestmark = [needs_desktop_entries, pytest.mark.in_process]


def test_sites_and_searches_open_in_the_browser(agent, desktop):
    pages = {
        "open YouTube": "https://www.youtube.com",
        "go to example.org/a?b=$(c)": "https://example.org/a?b=%24%28c%29",
        "search the web for fish & chips": "https://www.google.com/search?q=fish+%26+chips",
        "find knots on youtube": "https://www.youtube.com/results?search_query=knots",
    }
    agent.chat(*pages)
    assert desktop.opened(4) == list(pages.values())


def test_other_subjects_are_left_alone(agent, desktop):
    desktop.install("Online Accounts")
    messages = ("open a savings account", "close my account", "read me a story", "google it")
    assert [turn["calls"] for turn in agent.chat(*messages)] == [[]] * 4


def test_the_model_opens_only_web_links_and_installed_apps(agent, desktop, groq):
    urls = ("file:///etc/hosts", "javascript:alert(1)", "--new-tab", "https://a.com@b.com/")
    refused = [*(call("open_website", url=url) for url in urls), call("open_app", app="sh -c id")]
    groq.script([*refused, call("open_website", url="https://example.com/docs")])
    turn = agent.say("open the docs website")
    assert [made["ok"] for made in turn["calls"]] == [False] * 5 + [True]
    assert desktop.opened(1) == ["https://example.com/docs"]


def test_a_failing_browser_is_reported(agent, desktop):
    desktop.program("browser", "exit 1")
    assert "No browser could be started" in agent.say("open github")["reply"]


def test_apps_are_found_by_name(agent, desktop):
    for name in ("Spotify", "Acme Writer", "Acme Paint", "Other Paint"):
        desktop.install(name)
    desktop.install("Helper", more="NoDisplay=true")
    desktop.install("Broken", "/no/such/program")
    messages = ("open spotify", "launch writer", "open paint", "open the helper app", "open broken")
    _, _, unclear, hidden, broken = agent.chat(*messages)
    assert sorted(desktop.opened(2)) == ["Acme Writer", "Spotify"]
    assert "Acme Paint or Other Paint" in unclear["reply"]
    assert "No app called" in hidden["reply"]
    assert "did not start" in broken["reply"]


def test_closing_asks_first(agent, desktop):
    app = desktop.run_app("Jotter")
    assert "unsaved work may be lost" in agent.chat("close jotter", "no")[0]["reply"]
    assert agent.say("quit the jotter app")["question"]
    assert app.poll() is None
    assert agent.say("yes")["reply"] == "Closed Jotter."
    assert app.poll() is not None
    assert "not running" in agent.say("close jotter")["reply"]


def test_closing_spares_other_programs_of_the_same_interpreter(agent, desktop):
    scripts = [agent.home / name for name in ("app.py", "other.py")]
    for script in scripts:
        script.write_text("print(flush=True); input()")
    desktop.install("Jotter", f'env A=1 "{sys.executable}" "{scripts[0]}" %f')
    app, other = (desktop.run(sys.executable, script) for script in scripts)
    assert agent.say("close jotter", "--yes")["reply"] == "Closed Jotter."
    assert app.poll() is not None
    assert other.poll() is None


def test_an_app_with_a_window_is_left_to_save(agent, desktop, monkeypatch):
    monkeypatch.setattr(processes, "QUIT_WAIT", 1)
    app = desktop.run_app("Jotter")
    windows = f"echo 0x01 0 {app.pid} host Jotter; echo 0x02 0 {os.getpid()} host Other"
    desktop.program("wmctrl", f'[ $1 = -lp ] && {{ {windows}; }} || echo "$@" >> "{desktop.log}"')
    assert "still open" in agent.say("close jotter", "--yes")["reply"]
    assert desktop.opened() == ["-ic 0x01"]
    assert app.poll() is None


def test_a_dry_run_opens_and_closes_nothing(agent, desktop):
    app = desktop.run_app("Jotter")
    desktop.install("Paint")
    messages = ("open youtube", "google tides", "open paint", "close jotter")
    for turn in agent.chat(*messages, options=["--dry-run", "--yes"]):
        assert turn["reply"].startswith("Dry run: would")
    assert desktop.opened() == []
    assert app.poll() is None
