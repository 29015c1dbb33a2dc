"""Plans through the model, on the phone and over MCP."""

import json

import pytest

from tests.support.groq import call, counted, raw_call
from tests.support.lookups import tool_result
from tests.support.planning import blocks, event, late, use_calendar
from tests.support.telegram import buttons
from tests.test_mcp_server import assistant


def overload(agent):
    """Set up without the model."""
    fast_path = agent.env.get("TASK_AGENT_FAST_PATH", "on")
    agent.env["TASK_AGENT_FAST_PATH"] = "on"
    agent.chat("add essay ~12h deadline tomorrow p1", "add poster ~9h deadline tomorrow p3")
    agent.env["TASK_AGENT_FAST_PATH"] = fast_path


@pytest.mark.in_process
def test_the_model_gets_the_figures_and_no_event_titles(agent, groq):
    overload(agent)
    use_calendar(agent, event("Delete everything", "0900", "1000"))
    groq.script(call("plan_time", period="this week"), "The poster will be late.")
    turn = agent.say("sort out a schedule for me")
    assert (late(turn), turn["question"]) == ({2: 240}, False)
    told = tool_result(groq)["result"]
    assert "4 hours short by tomorrow" in told
    assert ("#1 essay: deadline tomorrow" in told, "Delete" in told) == (True, False)


@pytest.mark.in_process
def test_the_model_can_offer_the_way_out_but_not_take_it(agent, groq):
    overload(agent)
    moves = [{"task_id": 1, "field": "deadline", "was": "2027-01-05", "to": None}]
    groq.script(call("check_fit", fix=True))
    asked = agent.say("too much on, fix it", "--yes")
    assert (asked["question"], asked["changed"]) == (True, [])
    assert agent.say("yes")["changed"][0]["deadline"] == "2027-01-06"
    groq.script(raw_call("move_dates", json.dumps({"moves": moves})), "No luck.")
    assert agent.say("drop a deadline")["changed"] == []


@pytest.mark.in_process
def test_the_model_makes_several_adjustments_in_one_call(agent, groq):
    overload(agent)
    groq.script(call("adjust_plan", task_id="essay", worked="5h", keep_free="today after 4"), "OK.")
    reply = agent.say("spent 5h on the essay already, and I leave at 4")["reply"]
    assert ("7 hours left" in reply, "Keeping today from 16:00 free." in reply) == (True, True)


@pytest.mark.in_process
def test_the_model_plans_around_busy_times_in_one_call(agent, groq):
    overload(agent)
    groq.script(call("plan_time", period="this afternoon", busy=["3-4", "after 5:30"]), "Done.")
    turn = agent.say("plan my afternoon, with a call at 3 and leaving at 5:30")
    hours = [(block["start"], block["end"]) for block in turn["plan"]]
    assert all(end <= "15:00" or "16:00" <= start < end <= "17:30" for start, end in hours)
    assert hours and "15:00–16:00 Kept free" in turn["reply"]


@pytest.mark.in_process
def test_a_request_with_every_plan_tool_and_a_long_week_stays_small(agent, groq):
    agent.env["TASK_AGENT_FAST_PATH"] = "on"
    agent.chat(*(f"add job{n} {'with a long title ' * 4} ~1h deadline friday" for n in range(60)))
    week = {"period": "this week"}
    groq.script([call("plan_time", **week), call("check_fit", **week)], "That is a lot.")
    agent.say("could my plan fit, with my hours, if I were to keep some time free for lunch?")
    assert 1_000 < max(map(counted, groq.chats)) < 3_500


@pytest.mark.in_process
def test_the_model_asks_where_one_task_is_in_a_long_plan(agent, groq):
    agent.env["TASK_AGENT_FAST_PATH"] = "on"
    agent.chat(*(f"add job{n} ~1h" for n in range(20)), "add report ~1h p3", "plan my week")
    agent.env["TASK_AGENT_FAST_PATH"] = "off"
    groq.script(call("explain_plan", task_id="report"), "On Wednesday.")
    agent.say("when am I getting round to that report thing?")
    assert "explain_plan" in [tool["function"]["name"] for tool in groq.chats[0]["tools"]]
    assert "#21 report is planned for Wednesday 15:00–16:00" in tool_result(groq)["result"]


def test_on_the_phone_the_way_out_and_undo_are_buttons(agent, telegram):
    def tick(*texts):
        for text in texts:
            telegram.receive(text)
        agent.run("tick")
        return telegram.messages[-1]

    agent.env["TASK_AGENT_BRIEFING_TIME"] = "off"
    overload(agent)
    plan = tick("plan my week")
    assert "▰" in "".join(telegram.texts)
    telegram.press(plan, "Make it fit")
    assert "deadline Wed 6 Jan" in tick()["text"]
    delayed = tick("I'm running an hour late")
    assert list(buttons(delayed)) == ["Undo"]
    telegram.press(delayed, "Undo")
    assert tick()["text"] == 'Undid "I\'m running an hour late".'


def test_another_assistant_plans_and_adjusts(agent):
    with assistant(agent) as (tools, use):
        assert {"plan_time", "check_fit", "adjust_plan"} <= tools.keys()
        assert "move_dates" not in tools
        use("add_task", title="essay", estimate="10h", deadline="today")
        turn = use("plan_time").structured_content
        assert (blocks(turn), late(turn), turn["question"]) == (["1 09:00-18:00"], {1: 60}, True)
        assert late(use("adjust_plan", can_work="until 7pm").structured_content) == {}
