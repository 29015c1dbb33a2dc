"""Servers other than Groq, and what each insists on."""

import json

import pytest

import database
from frontends.setup import model_check
from tests.support.cli import titles
from tests.support.groq import Fussy, call, counted, error, stream

pytestmark = pytest.mark.in_process


@pytest.fixture
def fussy(agent):
    with Fussy() as server:
        agent.env |= server.settings
        yield server


def test_a_model_turn_follows_a_local_one_and_goes_on_for_rounds(agent, fussy):
    adds = [call("add_task", title="Tea"), call("add_task", title="Jam")]
    fussy.script(call("read_tasks"), adds, "Both in.", "Gladly.")
    _, turn, last = agent.chat(
        "add bread", "whatever goes well with that", "so kind of you, friend"
    )
    assert turn["reply"] == "Added #2 Tea\nAdded #3 Jam\nBoth in."
    assert last["reply"] == "Gladly."


def test_its_reasoning_goes_back_also_after_a_question_between_commands(agent, fussy):
    for title in "abcd":
        agent.say(f"add job {title}")
    fussy.script(call("delete_task", task_id=["1", "2", "3", "4"]), "All gone.")
    assert agent.say("weg mit dem ganzen Zeug")["question"]
    assert agent.say("yes")["reply"].endswith("All gone.")


def test_a_local_model_is_shown_examples_and_may_write_its_calls_as_they_do(agent, fussy):
    def like_the_last_example(body):
        example = body["messages"][-2]["content"]
        return f"{example}\n{example.replace('Oil', 'Shut')}"

    fussy.script(like_the_last_example, "Both.")
    added = titles(agent.say("the usual, friend")["changed"])
    assert added == ["Oil the gate", "Shut the gate"]


def test_groq_is_never_sent_those_fields(agent, groq):
    made = {"index": 0, "id": "c", "function": call("read_tasks"), "extra_content": {"a": 1}}
    groq.script(stream({"reasoning_content": "Hm", "tool_calls": [made]}), "Empty.")
    assert agent.say("anything?")["reply"] == "Empty."


def test_a_server_that_refuses_the_option_for_usage_is_asked_without(agent, fussy):
    fussy.script(error(422, message="Extra inputs are not permitted: stream_options"), "Yes.")
    assert agent.say("are you there, friend?")["reply"] == "Yes."
    assert "stream_options" not in fussy.chats[-1]


def test_every_request_fits_a_small_context_and_says_what_was_cut(agent, fussy):
    with agent.running(), database.transaction():
        for number in range(200):
            database.add_task(f"Invoice {number * 7919} for flat {number}", due_date="Friday")
    pages = [call("read_tasks", offset=offset) for offset in (0, 50, 100)]
    fussy.script(*["A long answer. " * 150] * 4, *pages, "Read.")
    assert agent.chat(*["ramble for me, friend"] * 5)[-1]["reply"] == "Read."
    assert max(map(counted, fussy.chats)) < 3_900
    assert "did not fit" in json.dumps(fussy.chats[-1])
    assert "offset=" in fussy.told()["for_you_only"]


def test_a_smaller_context_is_learnt_from_the_refusal(agent, fussy):
    def overflow(body):
        sizes = {"n_ctx": 2_600, "n_prompt_tokens": counted(body)}
        return error(400, 400, "the request exceeds the available context size", **sizes)

    fussy.script("A long answer. " * 300, overflow, "Short.")
    assert agent.chat("ramble for me, friend", "and once more, friend")[1]["reply"] == "Short."
    assert counted(fussy.chats[-1]) < 2_200 < counted(fussy.chats[-2])


def test_the_check_runs_two_rounds_and_reports_a_fault_in_the_second(agent, fussy):
    agent.say("add a private matter")
    with agent.running():
        fussy.script(call("read_tasks"), "OK")
        assert model_check.check() == "local"
        assert fussy.chats[-1]["messages"][-1]["role"] == "tool"
        fussy.script(call("read_tasks"), error(400, message="The template has no tool role"))
        with pytest.raises(model_check.Unusable, match="no tool role"):
            model_check.check()
    assert "private" not in json.dumps(fussy.chats)
    assert titles(agent.tasks()) == ["a private matter"]
