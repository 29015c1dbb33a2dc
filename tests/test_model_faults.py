"""The service fails, or the model misbehaves. The user is told the truth, and loses nothing."""

import json
import os
import signal
import socket
import time

import pytest

from tests.support.cli import titles
from tests.support.groq import KEY, call, error, raw_call, stream
from tests.support.server import Response

pytestmark = pytest.mark.in_process

HTML = Response("<html>Log in to the wifi</html>", headers={"content-type": "text/html"})


def limited(seconds):
    message = f"Rate limit reached (TPM). Please try again in {seconds}s."
    return error(429, "rate_limit_exceeded", message, {"retry-after": seconds})


def models_asked(groq):
    return [chat["model"].removeprefix("openai/gpt-oss-") for chat in groq.chats]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (error(401, "invalid_api_key", f"Invalid API Key {KEY}"), "refused the API key"),
        (
            Response({"code": "invalid-argument", "error": "Incorrect API key provided."}, 400),
            "API key",
        ),
        (error(404, "model_not_found"), "is not available"),
        (error(400, "model_decommissioned"), "is not available"),
        (error(413, "rate_limit_exceeded", "Request too large"), "too large"),
        (limited(1300), "Try again in 22 minutes"),
        (error(500), "HTTP 500"),
        (error(400, None, f"Bad things about {KEY}"), "Bad things about [secret]"),
        (Response("<h1>Bad gateway</h1>", 502), "HTTP 502"),
        (HTML, "web page"),
        (Response({"error": {"message": "no"}}), "reported an error"),
        (stream({"reasoning": "Hm"}, finish=None, end=""), "cut off"),
        (stream(finish=None, end="data: {garbled\n\n"), "garbled"),
        (stream(), "empty reply"),
        (None, "can't be reached"),
    ],
)
def test_a_failing_service_is_named_and_the_rules_take_over(agent, groq, fault, cause):
    groq.script(*[lambda _: fault] * 20)
    added, listed = agent.chat("add renew passport", "what's on my list?")
    assert cause in added["reply"].splitlines()[-2]
    assert KEY not in added["reply"]
    assert added["via"] == "local"
    assert titles(listed["shown"]) == ["renew passport"]
    assert len(groq.chats) <= 4


@pytest.mark.parametrize(
    "fault",
    [
        error(403, message="Out of luck"),
        Response({"code": "denied", "error": "Out of luck"}, 403),
        error(429, "insufficient_quota", "Out of luck"),
        error(500, message="Out of luck"),
        Response([{"error": {"code": 400, "message": "Out of luck"}}], 400),
        Response("Out of luck", 503),
        Response({"error": "Out of luck"}),
    ],
)
def test_a_failure_gives_the_servers_own_reason(agent, groq, fault):
    groq.script(*[fault] * 4)
    reply = agent.say("hello")["reply"]
    assert '"Out of luck"' in reply
    assert "not available" not in reply
    assert "rate limited" not in reply


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_socks_proxy_that_cannot_be_used_is_named(agent, groq, scheme):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        agent.env["ALL_PROXY"] = f"{scheme}://me:hush@127.0.0.1:{unheard.getsockname()[1]}"
        reply = agent.say("add milk")["reply"]
    assert "ALL_PROXY" in reply
    assert "hush" not in reply
    assert agent.open_titles() == ["milk"]


def test_a_turn_that_has_begun_waits_out_the_minutes_limit(agent, groq, monkeypatch):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    second = call("add_task", title="Eggs")
    groq.script(call("add_task", title="Milk"), limited(28), limited(40), second, "Both.")
    reply = agent.say("add milk and eggs")["reply"]
    assert "waiting 28 s" in reply
    assert [round(seconds) for seconds in slept] == [28]
    assert agent.open_titles() == ["Milk", "Eggs"]


def test_a_call_that_the_cap_cut_off_is_asked_for_again_with_more_room(agent, groq):
    cut = {"index": 0, "id": "c", "function": {"name": "add_task", "arguments": '{"title": "M'}}
    groq.script(stream({"tool_calls": [cut]}, finish="length"), call("add_task", title="Milk"))
    assert [made["ok"] for made in agent.say("add milk")["calls"]] == [True]
    assert groq.chats[1]["max_completion_tokens"] > groq.chats[0]["max_completion_tokens"]


def test_a_thought_that_no_rule_reads_is_offered_as_a_task(agent, groq):
    groq.script(error(500), error(500))
    failed, agreed = agent.chat("new bike lights", "yes")
    assert failed["via"] == "none"
    assert [task["title"] for task in agreed["changed"]] == ["new bike lights"]


def test_a_hung_server_is_given_up_on(agent, groq):
    agent.env["TASK_AGENT_MODEL_TIMEOUT"] = "0.3"
    groq.script(lambda _: groq.closing.wait() and None)
    assert "did not answer in time" in agent.say("add milk")["reply"]
    assert agent.open_titles() == ["milk"]


def test_a_limited_model_falls_back_and_is_then_left_alone(agent, groq):
    groq.script(limited(40), call("add_task", title="Milk"), "Added.")
    reply = agent.say("add milk")["reply"]
    assert reply.count("rate limited; using openai/gpt-oss-120b") == 1
    assert models_asked(groq) == ["20b", "120b", "120b"]


def test_a_retired_model_that_the_user_named_falls_back(agent, groq):
    agent.env["GROQ_MODEL"] = "llama-3.1-8b-instant"
    groq.script("Hello.")
    reply = agent.say("hello")["reply"]
    assert (
        reply
        == "The model llama-3.1-8b-instant is not available; using openai/gpt-oss-20b.\nHello."
    )


def test_a_short_limit_is_waited_out_in_view(agent, groq):
    groq.script(limited(1), limited(60), "Hello.")
    reply = agent.say("hello")["reply"]
    assert "waiting 1 s" in reply
    assert reply.endswith("Hello.")


def test_a_request_that_is_too_large_goes_again_without_history(agent, groq):
    groq.script("Noted.", error(413, "rate_limit_exceeded", "Request too large"), "Hello.")
    assert agent.chat("my cat is Felix", "hello")[1]["reply"] == "Hello."
    assert "Felix" in json.dumps(groq.chats[1])
    assert "Felix" not in json.dumps(groq.chats[2])


def test_a_limit_on_output_lowers_the_cap(agent, groq):
    groq.script(error(429, "rate_limit_exceeded", "Request too large on (OTPM)"), "Hello.")
    assert agent.say("hello")["reply"] == "Hello."
    assert groq.chats[1]["max_completion_tokens"] < groq.chats[0]["max_completion_tokens"]


def test_a_reply_at_its_length_limit_is_marked(agent, groq):
    groq.script(stream({"content": "The first of many"}, finish="length"))
    done = agent.run("tell me a story")
    assert "The first of many\nThe model's reply was cut off" in done.stdout
    assert done.returncode == 1


@pytest.mark.parametrize(
    "bad",
    [
        raw_call("add_task", '{"title": "Mil'),
        raw_call("add_task", ""),
        raw_call("add_task", "null"),
        raw_call("add_task", "[1]"),
        call("add_task", title=None),
        call("add_task", title=""),
        call("add_task", title="   "),
        call("add_task", title="x" * 501),
        call("add_task", title="a\0b"),
        call("add_task", title="Milk", colour="red"),
        call("add_task", title="Milk", due_date="2027-02-30"),
        call("add_task", title="Milk", due_date="tomorrow or so"),
        call("add_task", title="Milk", priority="whenever"),
        call("add_task", title="Milk", due_date="2023-10-01"),
        call("complete_task", task_id={"id": 1}),
        call("complete_task", task_id=True),
        call("complete_task", task_id=[1, 99]),
        call("complete_task", task_id=10**30),
        call("undo", _request="x"),
        call("repo_browser.open_file", path="x"),
    ],
    ids=lambda bad: bad["arguments"][:40],
)
def test_bad_arguments_go_back_to_the_model_and_are_never_stored(agent, groq, bad):
    groq.script(call("add_task", title="First"), "Added.", bad, "Done!")
    _, turn = agent.chat("add first", "add what I said")
    assert [made["ok"] for made in turn["calls"]] == [False]
    assert turn["reply"].endswith("Nothing changed.")
    assert "error" in json.loads(groq.chats[-1]["messages"][-1]["content"])
    assert agent.open_titles() == ["First"]


def test_arguments_are_repaired_where_the_meaning_is_certain(agent, groq):
    leaked = raw_call("functions.list_tasks<|channel|>commentary", '{"":{}}')
    groq.script(
        call("add_task", title=2027, priority="URGENT!!", due_date="null", description=None),
        *(raw_call("list_tasks", ""), raw_call("prioritize_tasks", "null")),
        *(call("complete_task", id="#1"), leaked, "All done."),
    )
    turn = agent.say("do several things")
    assert [made["ok"] for made in turn["calls"]] == [True] * 5
    (task,) = turn["changed"]
    assert (task["title"], task["priority"], task["status"]) == ("2027", "high", "completed")


def failed_in_mid_stream(generation):
    details = {"code": "tool_use_failed", "failed_generation": generation, "status_code": 400}
    event = f"event: error\ndata: {json.dumps({'error': details})}\n\n"
    return stream({"reasoning": "Let me see"}, finish=None, end=event)


def in_pieces(*pieces):
    first = {"index": 0, "id": "c1", "function": {"name": "add_task", "arguments": ""}}
    rest = ({"index": 0, "function": {"arguments": piece}} for piece in pieces)
    end = 'data: {"choices": [], "usage": {}}\n\ndata: [DONE]\n\n'
    return stream(
        *({"tool_calls": [part]} for part in (first, *rest)), finish="tool_calls", end=end
    )


MILK = {"name": "add_task", "arguments": {"title": "Milk"}}
WHOLE = {"role": "assistant", "reasoning": "Hm", "tool_calls": [{"id": "c1", "function": MILK}]}


@pytest.mark.parametrize(
    "reply",
    [
        failed_in_mid_stream(json.dumps(MILK)),
        in_pieces('{"ti', 'tle": "Mi', 'lk"}'),
        Response({"choices": [{"message": WHOLE, "finish_reason": "tool_calls"}]}),
        f"<tool_call>[{json.dumps(MILK)}]</tool_call>",
    ],
    ids=["refused in mid-stream", "in pieces", "not streamed", "written as text"],
)
def test_a_call_is_found_however_it_comes(agent, groq, reply):
    groq.script(reply, "Enjoy.")
    assert agent.say("add milk")["reply"] == "Added #1 Milk\nEnjoy."


@pytest.mark.parametrize("code", ["tool_use_failed", "output_parse_failed"])
def test_a_failed_generation_of_prose_is_retried_and_not_shown(agent, groq, code):
    groq.script(error(400, code, failed_generation="We need to think"), "Hello.")
    reply = agent.say("hello")["reply"]
    assert reply.endswith("Hello.")
    assert "think" not in reply


@pytest.mark.parametrize("message", ["add renew passport", "the passport needs renewing"])
def test_a_claim_without_a_call_is_corrected(agent, groq, message):
    groq.script("Done! I've added that.")
    assert agent.say(message)["reply"].endswith("Nothing changed.")


def test_a_repeated_add_acts_once(agent, groq):
    add = call("add_task", title="Milk")
    groq.script(add, add, call("add_task", title="milk", priority="medium"), "Added.")
    assert "Nothing changed" not in agent.say("add milk")["reply"]
    assert agent.open_titles() == ["Milk"]


def test_a_repeated_briefing_is_sent_once(agent, groq, telegram):
    groq.script(*[call("daily_briefing")] * 3, "There.")
    assert agent.say("brief me")["reply"].count("Daily briefing") == 1
    assert len(telegram.texts) == 1


def test_the_loop_stops_after_ten_rounds(agent, groq):
    groq.script(*[call("list_tasks")] * 30)
    assert "Stopped after 10 rounds" in agent.say("show the list")["reply"]
    assert len(groq.chats) == 10


@pytest.mark.parametrize(
    ("message", "supplied", "due"),
    [
        ("add milk tomorrow", "2023-10-01", ("2027-01-05", None)),
        ("oven off in 20 minutes", "2024-01-04T08:20:00", ("2027-01-04", "08:20")),
        ("add the report, it was due yesterday", "yesterday", ("2027-01-03", None)),
    ],
)
def test_a_past_date_is_kept_only_if_the_user_typed_it(agent, groq, message, supplied, due):
    groq.script(call("add_task", title="It", due_date=supplied))
    (task,) = agent.say(message)["changed"]
    assert (task["due_date"], task["due_time"]) == due


def test_a_fault_after_a_write_keeps_the_receipt_and_adds_nothing_twice(agent, groq):
    groq.script(call("add_task", title="Milk"), error(500), error(500))
    reply = agent.say("add milk")["reply"]
    assert reply.startswith("Added #1 Milk")
    assert reply.endswith("Only what is shown above was done.")
    assert agent.open_titles() == ["Milk"]


def test_one_bad_call_among_three_is_named(agent, groq):
    groq.script(
        [call("add_task", title="A"), call("delete_task", task_id=9), call("add_task", title="B")]
    )
    lines = agent.say("three things")["reply"].splitlines()
    assert lines[:3] == ["Added #1 A", "Added #2 B", "Not done: There is no task 9."]


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_cancels_the_turn_and_the_chat_goes_on(agent, groq):
    with agent.start("--json") as chat:

        def interrupt(_):
            chat.send_signal(signal.SIGINT)
            groq.closing.wait()

        groq.script(call("add_task", title="Milk"), interrupt, "Hello.")
        output, _ = chat.communicate("add milk and more\nhello\n", timeout=60)
    cancelled, following = map(json.loads, output.splitlines())
    assert cancelled["reply"] == "Added #1 Milk\nCancelled. Only what is shown above was done."
    assert following["reply"] == "Hello."


def test_another_server_gets_neither_the_groq_key_nor_groqs_options(agent, groq):
    groq.key, groq.prefix, groq.models = "other-key-123", "/v1", ("local",)
    agent.env |= {"LLM_BASE_URL": f"{groq.url}/v1", "LLM_API_KEY": groq.key, "LLM_MODEL": "local"}
    groq.script(call("add_task", title="Milk"))
    assert titles(agent.say("add milk")["changed"]) == ["Milk"]
    assert set(groq.chats[0]) == {"model", "messages", "tools", "stream", "stream_options"}
    assert all(KEY not in str(request.headers) for request in groq.requests)


def test_requests_stay_small_at_any_list_size_and_chat_length(agent, groq):
    agent.python(
        "import database\n"
        "with database.transaction():\n"
        "    for n in range(400):\n"
        "        database.add_task(f'Task {n} ' + 'long words ' * 40, due_date='friday')"
    )
    steps = [call("list_tasks"), call("daily_briefing"), call("prioritize_tasks")]
    groq.script(*[step for made in steps * 8 for step in (made, "Keep going!")])
    agent.chat(*["how do things stand?"] * 24)
    groq.script(*[call("list_tasks", search=f"task {n}") for n in range(10)])
    agent.say("check the weather, calendar, instagram, file, note, history, review, define, open")
    sizes = [len(request.body) // 4 for request in groq.requests]
    assert max(sizes) <= 3_200
    assert sum(sizes[:48]) / 48 < 2_000


def test_the_model_can_ask_for_a_tool_that_was_not_offered(agent, groq):
    groq.script(call("load_tools", names=["weekly_review"]), call("weekly_review"), "Steady.")
    assert agent.say("how am I getting on?")["reply"].startswith("Weekly review")
    offered = [{tool["function"]["name"] for tool in chat["tools"]} for chat in groq.chats]
    assert offered[1] - offered[0] == {"weekly_review"}


def test_a_repeat_in_other_spelling_acts_once(agent, groq):
    groq.script(
        call("add_task", title="Vitamins", due_date="daily"),
        "Added.",
        *(call("complete_task", task_id=which) for which in (1, ["1"], "vitamins")),
        *(raw_call("daily_briefing", given) for given in ("{}", '{"":{}}', '{"date":null}')),
    )
    turn = agent.chat("add vitamins daily", "took them, brief me")[1]
    assert [task["due_date"] for task in turn["changed"]] == ["2027-01-04", "2027-01-05"]
    assert turn["reply"].count("Daily briefing") == 1


def test_a_models_slips_destroy_nothing(agent, groq):
    quoted = f"{json.dumps({'name': 'delete_task', 'arguments': {'task_id': 1}})} is an example."
    groq.script(
        call("add_task", title="Milk", description="first"),
        call("edit_task", task_id=1, title="None", notes="second"),
        quoted,
    )
    (task,) = agent.say("several things")["changed"]
    assert (task["title"], task["description"], task["status"]) == (
        "Milk",
        "first\nsecond",
        "pending",
    )


def test_an_add_is_not_lost_when_the_model_fails_after_only_looking(agent, groq):
    groq.script(call("list_tasks"), error(500), error(500))
    assert titles(agent.say("add eggs")["changed"]) == ["eggs"]
