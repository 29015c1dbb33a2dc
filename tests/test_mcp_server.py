from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.support.cli import LAUNCH, ids


@contextmanager
def assistant(agent, *options):
    """The real SDK's client on `task-agent mcp`: the tools on offer, and a way to call them."""
    arguments = [*LAUNCH[1:], *options, "mcp"]
    program = StdioServerParameters(command=LAUNCH[0], args=arguments, env=agent.env)
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(program, read_timeout_seconds=60)) as client,
    ):
        tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}
        yield tools, lambda name, /, **given: portal.call(client.call_tool, name, given)


def test_another_assistant_works_the_list_with_undo(agent, groq):
    with assistant(agent) as (tools, use):
        assert {"add_task", "list_tasks", "complete_task", "undo"} <= tools.keys()
        assert not {"read_file", "open_website", "load_tools", "calculate"} & tools.keys()
        assert not [name for name in tools if name.startswith(("set_", "remember", "forget"))]
        assert "project" in tools["add_task"].input_schema["properties"]

        added = use("add_task", title="Pay rent", due_date="tomorrow")
        assert added.structured_content["changed"][0]["due_date"] == "2027-01-05"
        assert "Pay rent" in added.content[0].text
        assert use("complete_task", task_id=1).structured_content["changed"][0]["completed_at"]
        assert not use("undo").is_error
        assert ids(use("list_tasks").structured_content["shown"]) == [1]

        assert use("complete_task", task_id=99).is_error
        assert use("add_task").is_error
        assert use("read_file", filename="notes.txt").is_error
        assert use("list_tasks", _anything=1).is_error
    assert agent.open_titles() == ["Pay rent"]
    assert groq.requests == []


def test_questions_are_answered_with_a_tool(agent):
    with assistant(agent) as (_, use):
        for title in ("Call Ann", "Call Bob", "Sweep", "Dust", "Mop"):
            use("add_task", title=title)
        assert use("complete_task", task_id="call").structured_content["question"]
        assert use("answer_question", yes=True, task_ids=[3]).is_error
        chosen = use("answer_question", yes=True, task_ids=[2])
        assert ids(chosen.structured_content["changed"]) == [2]

        assert use("delete_task", task_id=[1, 3, 4, 5]).structured_content["question"]
        assert not use("answer_question", yes=False).is_error
        assert use("answer_question", yes=True).is_error
        assert len(agent.open_titles()) == 4
        use("delete_task", task_id=[1, 3, 4, 5])
        assert ids(use("answer_question", yes=True).structured_content["changed"]) == [1, 3, 4, 5]


def test_a_dry_run_stores_nothing(agent):
    with assistant(agent, "--dry-run") as (_, use):
        assert "Dry run" in use("add_task", title="Pay rent").content[0].text
    assert agent.tasks() == []
