"""A briefing that is asked for reaches the phone, or waits, and the reply says which."""

import pytest

from tests.support.server import Response
from tests.support.telegram import DROP, HANG, TOKEN, error, too_many

ASK = "give me my daily briefing"
SECRET = TOKEN.partition(":")[2]


def test_asking_in_a_chat_gives_one_briefing_and_not_the_morning_one_too(agent, telegram):
    _, turn = agent.chat("add buy groceries tomorrow", ASK)
    agent.run("tick")
    (text,) = telegram.texts
    assert "buy groceries" in text
    assert text.startswith("Daily briefing, Mon 4 Jan")
    assert turn["reply"].endswith("\n\nSent to your phone.")


@pytest.mark.parametrize(
    ("fault", "contact"),
    [
        (DROP, ()),
        (error(502), ("what's on my list?",)),
        (Response("<html>Log in to the Wi-Fi</html>"), ("tick",)),
        (error(400, f"Bad Request: /bot{TOKEN}/"), ("tick",)),
    ],
)
def test_a_failed_briefing_goes_out_with_the_next_contact(agent, telegram, fault, contact):
    telegram.fault = fault
    asked = agent.run(ASK)
    assert "queued" in asked.stdout
    assert SECRET not in asked.stdout + asked.stderr
    telegram.fault = None
    agent.at("2027-01-04 10:00").run(*contact)
    assert len(telegram.texts) == 1


def test_no_token_shows_when_telegram_is_down(agent, telegram):
    telegram.__exit__()
    runs = [agent.run("--verbose", ASK), agent.run("tick")]
    assert "can't be reached" in runs[0].stdout
    stored = b"".join(path.read_bytes() for path in agent.home.rglob("*") if path.is_file())
    assert SECRET not in "".join(run.stdout + run.stderr for run in runs) + repr(stored)


def test_a_pause_that_telegram_asks_for_binds_every_process(agent, telegram):
    telegram.fail(too_many(300))
    assert "pause of 300 s" in agent.say(ASK)["reply"]
    assert "queued" in agent.say(ASK)["reply"]
    agent.run("tick")
    assert len(telegram.calls("sendMessage")) == 1
    agent.at("2027-01-04 08:10").run("tick")
    assert len(telegram.texts) == 1


def test_the_chat_goes_on_while_telegram_hangs(agent, telegram):
    telegram.fault = HANG
    briefing, added = agent.chat(ASK, "add milk")
    assert "slow to answer" in briefing["reply"]
    assert added["changed"]
    telegram.fault = None
    agent.run("tick")
    assert len(telegram.texts) == 1


def test_yesterdays_briefing_is_never_sent(agent, telegram):
    telegram.fault = error(502)
    agent.say(ASK)
    telegram.fault = None
    agent.at("2027-01-05 07:00").run("tick")
    assert telegram.texts == []


def test_a_script_can_send_any_text_of_any_length(agent, telegram):
    script = "import notifier; print(notifier.send_telegram_message('a_b ' + chr(0x1F600) * 5000))"
    assert agent.python(script) == "True\n"
    assert "".join(telegram.texts) == "a_b" + "\U0001f600" * 5000
    telegram.fault = error(502)
    assert agent.python(script) == "False\n"
