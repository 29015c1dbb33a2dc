import json
import re
import sys

from tests.support.groq import call
from tests.support.mcp_peer import TOKEN, configure


def offered(chat):
    return {tool["function"]["name"]: tool["function"] for tool in chat["tools"]}


def test_servers_cost_nothing_until_they_are_needed(agent, groq):
    agent.say("what about mcp and my notes?")
    assert "server" not in json.dumps(groq.chats[-1]["tools"])
    log = configure(agent)
    agent.chat("hello", "what is in my notes?")
    assert "use_server" in offered(groq.chats[-2])["load_tools"]["description"]
    assert "notes" in offered(groq.chats[-1])["use_server"]["description"]
    assert log() == []


def test_a_yes_in_the_next_process_runs_the_tool(agent, groq):
    log = configure(agent)
    groq.script(call("use_server", server="notes"), call("notes__save_note", text="tea"), "Kept.")
    asked = agent.say("keep tea in my notes")
    assert 'run save.note on notes with {"text":"tea"}?' in asked["reply"]
    assert offered(groq.chats[-1])["notes__save_note"]["parameters"]["required"] == ["text"]
    assert log() == ["started"]
    assert agent.say("yes")["reply"] == "notes: Saved tea\nKept."
    assert log() == ["started", "started", "save tea"]


def test_an_allowed_tool_needs_no_yes_and_its_result_is_outside_text(agent, groq):
    log = configure(agent, allow=["inbox"])
    groq.script(
        call("add_task", title="Pay rent"),
        call("use_server", server="Notes"),
        call("notes__inbox"),
        call("delete_task", task_id=1),
    )
    done = agent.run("--verbose", "add pay rent, then check my notes")
    assert log() == ["started", "inbox"]
    assert "other people's text" in done.stdout
    assert agent.open_titles() == ["Pay rent"]
    assert groq.chats[-1]["messages"][-1]["content"].endswith('[cut off]"}')
    assert TOKEN not in done.stdout + done.stderr + json.dumps(groq.chats)


def test_servers_are_used_without_a_model_and_restarted_after_a_crash(agent):
    log = configure(agent, timeout=2)
    names, tools, failed, died, saved, hung = agent.chat(
        "list my mcp servers",
        "list the tools of notes",
        'call misbehave on notes with {"how": "fail"}',
        'call misbehave on notes with {"how": "die"}',
        'call save.note on notes with {"text": "tea"}',
        'call misbehave on notes with {"how": "hang"}',
    )
    assert "MCP servers: notes." in names["reply"]
    assert "save.note: Keep a note." in tools["reply"]
    assert "the notebook is full" in failed["reply"]
    assert "notes stopped" in died["reply"]
    assert saved["reply"] == "notes: Saved tea"
    assert "no answer in time" in hung["reply"]
    assert log() == ["started", "started", "save tea"]


def test_a_server_that_does_not_work_is_named_with_the_remedy(agent):
    faults = {
        "could not be started": {"command": str(agent.home / "missing")},
        "stopped or sent nonsense": {"command": sys.executable, "args": ["-c", "print('hi')"]},
        'needs a "command"': {"type": "http"},
    }
    servers = {f"s{number}": server for number, server in enumerate(faults.values())}
    (agent.config / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    turns = agent.chat(*(f"list the tools of {name}" for name in servers))
    for turn, cause in zip(turns, faults, strict=True):
        assert cause in turn["reply"]


def test_a_broken_file_spoils_only_questions_about_servers(agent):
    (agent.config / "mcp.json").write_text('{"mcpServers": {"a": {"args": "x"}}}')
    (agent.folder / "a.txt").write_text("fine")
    servers, file = agent.chat("list my mcp servers", "read a.txt")
    assert "mcp.json can't be used" in servers["reply"]
    assert file["calls"][0]["ok"]


def test_a_dry_run_starts_no_server(agent):
    log = configure(agent, "instagram")
    messages = ("list the tools of instagram", "call inbox on instagram", "analyze my instagram")
    for turn in agent.chat(*messages, options=["--dry-run", "--yes"]):
        assert turn["reply"].startswith("Dry run: would")
    assert log() == []


def test_without_the_sdk_both_directions_say_how_to_install_it(agent):
    configure(agent)
    printed = agent.python(
        "import sys, task_agent; sys.modules['mcp'] = None; sys.stderr = sys.stdout\n"
        "for sys.argv[1:] in (['mcp'], ['list the tools of notes']): task_agent.main()"
    )
    commands = re.findall("Run: (.*)", printed)
    assert len(commands) == 2
    for command in commands:
        assert sys.executable in command and "pip install" in command and "mcp~=" in command
