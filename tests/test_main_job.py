"""A newcomer's first minute, with no key and through the model, and the program's interface."""

import json
import os
import stat

import pytest

from tests.support.cli import ids, titles
from tests.support.groq import call

SENTENCES = (
    "add a task to buy groceries tomorrow",
    "what's on my list?",
    "give me my daily briefing",
)


def test_three_sentences_with_no_key(agent):
    output = agent.run(input="\n".join([*SENTENCES, "quit"])).stdout
    assert output.startswith("Task Agent ready.")
    assert f"Your list is kept in {agent.database}" in output
    assert "Agent: Added #1 buy groceries (Tue 5 Jan)" in output
    assert "Daily briefing, Mon 4 Jan" in output
    assert "pair Telegram" in output
    assert "\x1b" not in output
    assert "kept in" not in agent.run("list").stdout


def test_three_sentences_through_the_model_reach_the_phone(agent, groq, telegram):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "off"
    groq.script(
        *(call("add_task", title="Buy groceries", due_date="tomorrow", priority=None), "On it!"),
        *(call("list_tasks"), "Just the one."),
        *(call("daily_briefing"), "Have a good day."),
    )
    added, listed, briefed = agent.chat(*SENTENCES)
    assert added["reply"] == "Added #1 Buy groceries (Tue 5 Jan)\nOn it!"
    assert added["via"] == "model"
    assert titles(listed["shown"]) == ["Buy groceries"]
    assert "Sent to your phone." in briefed["reply"]
    assert len(telegram.texts) == 1
    assert "Buy groceries" in telegram.texts[0]


def test_two_calls_in_one_turn_each_show_a_line(agent, groq):
    groq.script(call("add_task", title="a", also=[{"title": "b"}]))
    agent.say("add two tasks")
    groq.script(call("complete_task", task_id=1), call("list_tasks"), "One to go.")
    output = agent.run("Mark task 1 as complete and then show me my updated list").stdout
    assert output.splitlines() == [
        "> complete_task(task_id=1)",
        "Completed #1 a",
        "> list_tasks()",
        "Open tasks: 1",
        "#2 b",
        "One to go.",
    ]
    assert "Completed #1 a" in groq.chats[-1]["messages"][-3]["content"]


def test_a_general_question_gets_an_answer(agent, groq):
    agent.env["TASK_AGENT_FAST_PATH"] = "on"
    groq.script("Air scatters blue light most.")
    assert agent.say("Why is the sky blue?")["reply"] == "Air scatters blue light most."


def test_the_fast_path_spends_no_tokens_but_enters_the_history(agent, groq):
    agent.env["TASK_AGENT_FAST_PATH"] = "on"
    groq.script(call("edit_task", task_id=1, priority="high"), "Done.")
    local, by_model = agent.chat("add call the bank", "that one matters more than anything")
    assert (local["via"], by_model["via"]) == ("local", "model")
    assert "Added #1 call the bank" in json.dumps(groq.chats[0]["messages"])
    assert by_model["changed"][0]["priority"] == "high"


def test_reset_forgets_the_conversation(agent, groq):
    agent.chat("my cat is called Felix", "reset", "what is my cat called?")
    assert "Felix" not in json.dumps(groq.chats[-1])


def test_the_json_line(agent):
    turn = agent.say("add Pay rent monthly on the 31st")
    assert turn["via"] == "local"
    assert [(made["tool"], made["ok"]) for made in turn["calls"]] == [("add_task", True)]
    (task,) = turn["changed"]
    assert task.pop("created_at").startswith("2027-01-04T13:00:")
    assert (
        task.items()
        >= {
            "id": 1,
            "title": "Pay rent",
            "description": "",
            "status": "pending",
            "priority": "medium",
            "due_date": "2027-01-31",
            "due_time": None,
            "repeat": "FREQ=MONTHLY;BYMONTHDAY=-1",
            "project": None,
            "tags": [],
            "completed_at": None,
        }.items()
    )


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["add", "milk"], 0),
        (["--version"], 0),
        (["--help"], 0),
        (["add", "fix", "the", "-v", "flag"], 0),
        (["complete", "9"], 1),
        (["flibber"], 1),
        (["doctor", "Friday", "3pm"], 0),
        (["--nonsense"], 2),
        (["import"], 2),
        (["export", "--format", "pdf"], 2),
    ],
)
def test_exit_status(agent, arguments, status):
    assert agent.run(*arguments).returncode == status


def test_dry_run_stores_and_sends_nothing(agent, telegram):
    added, listed, _ = agent.chat("add milk", "list", "briefing", options=["--dry-run"])
    assert titles(added["changed"]) == titles(listed["shown"]) == ["milk"]
    assert "nothing was stored" in added["reply"]
    assert not agent.database.parent.exists()
    assert not telegram.requests
    agent.say("add eggs")
    assert agent.say("delete 1", "--dry-run")["changed"][0]["status"] == "deleted"
    assert agent.open_titles() == ["eggs"]


def test_verbose_traces_on_standard_error(agent):
    done = agent.run("--json", "--verbose", "add milk")
    assert ids(json.loads(done.stdout)["changed"]) == [1]
    assert "> add_task(title='milk')" in done.stderr
    assert "Added #1 milk" in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX")
def test_the_list_is_private(agent):
    agent.say("add milk")
    for path in (agent.database.parent, *agent.database.parent.rglob("*")):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_the_tutorials_python_names(agent):
    script = """
import json, types
import database, notifier, task_agent, tools

def call(name, arguments):
    function = types.SimpleNamespace(name=name, arguments=arguments)
    return json.loads(tools.execute_tool(types.SimpleNamespace(function=function)))

database.init_db()
added = database.add_task("One", due_date="2027-01-09")
assert added == {"id": 1, "title": "One", "status": "created"}
assert "error" not in call("add_task", '{"title": "Two"}')
assert [task["title"] for task in database.list_tasks()] == ["One", "Two"]
assert database.complete_task(1) == {"id": 1, "status": "completed"}
assert "error" in database.complete_task(99) and "error" in database.complete_task(True)
briefing = database.get_daily_briefing()
assert briefing["date"] == "2027-01-04"
assert briefing["pending_count"] == briefing["completed_today"] == 1
assert briefing["pending_tasks"][0]["title"] == "Two"
assert "error" in call("fly", "{}") and "error" in call("add_task", "{")
assert {s["function"]["name"] for s in tools.TOOL_SCHEMAS} == set(tools.AVAILABLE_FUNCTIONS)
assert notifier.send_telegram_message("hello") is False
history = [{"role": "system", "content": "Be brief."}]
assert task_agent.run_agent("add Three", history) == "Added #3 Three"
assert history[1] == {"role": "user", "content": "add Three"}
print(*tools.AVAILABLE_FUNCTIONS)
"""
    assert set(agent.python(script).split()) >= {
        *("add_task", "list_tasks", "complete_task", "delete_task", "daily_briefing"),
        *("prioritize_tasks", "calculate", "get_datetime", "word_lookup", "research"),
        *("check_weather", "read_file", "open_website"),
    }


def test_everyday_commands_load_no_heavy_library_and_no_skill(agent):
    script = """
import sys, task_agent
for message in ("add milk tomorrow", "list", "what should I do next?", "find milk", "briefing"):
    sys.argv[1:] = ["--json", message]
    task_agent.main()
print(*sys.modules)
"""
    loaded = set(agent.python(script).splitlines()[-1].split())
    assert not loaded & {"groq", "httpx", "requests", "prompt_toolkit", "dateutil", "rapidfuzz"}
    assert not [name for name in loaded if name.startswith("assistant.skills.")]
