import json

import pytest

from tests.support.groq import call
from tests.support.lookups import replies, tool_result
from tests.support.server import Response

pytestmark = pytest.mark.in_process


def test_definitions_are_plain_text_and_credited(agent, lookups):
    lookups.words["bell"] = ["Rings\x1b[2J loudly."]
    algorithm, blockchain, phrase, bell, unknown = replies(
        agent,
        "What does the word 'algorithm' mean?",
        "Define the word 'Blockchain'",
        "what is the meaning of give up?",
        "define bell",
        "define zzyzx",
    )
    assert algorithm.splitlines() == [
        "algorithm",
        "noun",
        "  1. A finite list of steps & rules.",
        "  2. Reckoning with figures.",
        "From Wiktionary (CC BY-SA 4.0): https://en.wiktionary.org/wiki/algorithm",
    ]
    assert "linked blocks" in blockchain
    assert "To stop trying." in phrase
    assert "Rings" in bell and "\x1b" not in bell
    assert 'no entry for "zzyzx"' in unknown


def test_a_word_stays_one_part_of_the_address(agent, groq, lookups):
    groq.script(call("word_lookup", word="../a?b#c"), "No such word.")
    agent.say("define something odd")
    assert lookups.requests[0].path == "/api/rest_v1/page/definition/..%2Fa%3Fb%23c"


def test_a_definition_reaches_the_model_only_when_it_asks(agent, groq, lookups):
    agent.env["TASK_AGENT_FAST_PATH"] = "on"
    groq.script(call("delete_task", task_id=1), "Gone.")
    turns = agent.chat("add buy milk", "define algorithm", "I no longer care for milk")
    assert "finite list" not in json.dumps(groq.chats)
    assert turns[2]["changed"][0]["status"] == "deleted"


def test_a_change_after_reading_a_definition_needs_a_yes(agent, groq, lookups):
    groq.script(
        call("add_task", title="buy milk"),
        call("word_lookup", word="algorithm"),
        call("delete_task", task_id=1),
    )
    turn = agent.say("add buy milk, and tell me the meaning of algorithm")
    assert "finite list" in tool_result(groq)["untrusted_text"]
    assert turn["question"] and agent.open_titles() == ["buy milk"]


def test_a_brief_has_a_date_extracts_links_a_definition_and_the_arithmetic(agent, groq, lookups):
    lookups.pages["Volcano"] += " It erupts." * 5_000
    groq.script(call("research", query="What is a volcano, and what is 15% of 200?"), "Hot stuff.")
    reply = agent.say("research volcanoes for me")["reply"]
    for part in ("4 January 2027", "low and wide", "wiki/Volcano%2FIo", "A vent in", "= 30"):
        assert part in reply
    assert "May refer to" not in reply and "Missing" not in reply
    assert [r.query["q"] for r in lookups.requests if "q" in r.query] == ["volcano"]
    assert len(tool_result(groq)["untrusted_text"]) < 4_000


def test_a_part_that_fails_is_named_and_the_rest_still_comes(agent, lookups):
    lookups.faults = {
        "/api/rest_v1/page/definition": Response("<html>", 503),
        "/api/rest_v1/page/summary/Shield": Response("", 429),
    }
    reply = agent.say("research volcano")["reply"]
    assert "break in the crust" in reply
    assert "Wiktionary is down" in reply and "Wikipedia has had too many requests" in reply

    lookups.faults = {"/w/": Response("<html>Sign in to the Wi-Fi</html>")}
    reply = agent.say("research volcano")["reply"]
    assert "A vent in" in reply and "Wikipedia sent an answer that I can't read" in reply

    lookups.faults = {"/": None}
    failed = agent.run("research volcano")
    assert failed.returncode == 1 and "can't be reached" in failed.stdout + failed.stderr


def test_the_only_contact_is_the_users_own_and_a_limit_asks_for_it(agent, lookups):
    lookups.faults = {"/": Response("", 429)}
    assert "TASK_AGENT_CONTACT" in agent.say("define volcano")["reply"]
    assert "@" not in lookups.requests[-1].headers["user-agent"]
    agent.env["TASK_AGENT_CONTACT"] = "https://example.org/日"
    assert "TASK_AGENT_CONTACT" not in agent.say("define volcano")["reply"]
    assert lookups.requests[-1].headers["user-agent"].endswith("(https://example.org/%E6%97%A5)")
