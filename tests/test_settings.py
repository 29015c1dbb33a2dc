"""Settings as people really write them, and secrets that stay secret."""

import json

import pytest

import config
from assistant.storage import env_file
from tests.support.groq import KEY


@pytest.mark.parametrize("key", ["", "  ", "your_groq_api_key_here", "<your key>", "gsk_xxxxxxxx"])
def test_blank_and_placeholder_values_count_as_unset(agent, groq, key):
    agent.env |= {"GROQ_API_KEY": key, "TELEGRAM_BOT_TOKEN": "your_token", "TELEGRAM_CHAT_ID": "1"}
    turn = agent.say("briefing")
    assert turn["via"] == "local"
    assert "pair Telegram" in turn["reply"]
    assert not groq.requests


def test_a_key_with_space_around_it_works(agent, groq):
    agent.env["GROQ_API_KEY"] = f"{KEY} \n"
    assert agent.say("hello")["reply"] == "Anything else?"


@pytest.mark.parametrize(
    "setting", [{"GROQ_API_KEY": "gsk_clé_secrète"}, {"GROQ_BASE_URL": "http://127.0.0.1:x"}]
)
def test_an_unusable_key_or_address_is_named_and_the_rules_take_over(agent, groq, setting):
    agent.env |= setting
    reply = agent.say("add milk")["reply"]
    assert "secrète" not in reply
    assert reply.endswith("\nAdded #1 milk")


def test_a_pasted_key_reaches_neither_the_model_nor_the_list(agent, groq):
    done = agent.run("--verbose", f"add remember {KEY}")
    assert KEY not in done.stdout + done.stderr + json.dumps(groq.chats)
    assert KEY.encode() not in agent.database.read_bytes()


def test_the_same_list_from_any_folder_and_never_the_folders_settings(agent, groq):
    del agent.env["TASK_AGENT_DB"], agent.env["GROQ_API_KEY"]
    agent.say("add milk")
    agent.folder = agent.home
    (agent.folder / ".env").write_text(f"GROQ_API_KEY={KEY}\nTASK_AGENT_DB=other.db\n")
    assert agent.open_titles() == ["milk"]
    assert agent.say("tell me a joke")["via"] == "none"


def test_the_environment_then_the_clone_then_the_config_folder(agent):
    def day():
        return agent.say("add x on 3/4")["changed"][0]["due_date"]

    (agent.config / ".env").write_text("\ufeffTASK_AGENT_DATE_ORDER = 'DMY'\r\n", encoding="utf-8")
    assert day() == "2027-04-03"
    (agent.app / ".env").write_text("TASK_AGENT_DATE_ORDER=mdy")
    assert day() == "2027-03-04"
    agent.env["TASK_AGENT_DATE_ORDER"] = "dmy"
    assert day() == "2027-04-03"


def test_the_date_order_follows_the_locale(agent):
    agent.env["LANG"] = "en_GB.UTF-8"
    assert agent.say("add x on 3/4")["changed"][0]["due_date"] == "2027-04-03"


def test_a_saved_key_is_not_sent_to_a_server_named_elsewhere(agent, groq):
    (agent.config / ".env").write_text(
        "LLM_BASE_URL=https://api.x.ai/v1\nLLM_API_KEY=xai-secret-1\n"
    )
    agent.env["LLM_BASE_URL"] = groq.url
    agent.say("hello")
    assert [request.headers["authorization"] for request in groq.requests] == ["Bearer none"]


def test_every_bad_value_is_named_at_once_with_its_place(agent):
    names = ["GROQ_BASE_URL", "WIKIPEDIA_URL", "TASK_AGENT_FAST_PATH", "TASK_AGENT_UNITS", "TZ"]
    agent.env |= dict.fromkeys(names, "sideways")
    done = agent.run("list")
    assert done.returncode == 1
    assert [line.split()[0] for line in done.stderr.splitlines()] == names
    assert done.stderr.count("It is set in the environment.") == len(names)


@pytest.mark.parametrize("hour", ["dawn", "24:00", "08:00+01:00"])
def test_a_briefing_time_must_be_a_plain_time_of_day(agent, hour):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = hour
    assert "must be like 08:00" in agent.run().stderr


def test_a_key_that_is_pasted_before_setup_is_not_echoed(agent):
    assert "secret]" in agent.say(f"my key is {KEY}")["reply"]
    assert KEY not in json.dumps(agent.say("yes"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r'"C:\Users\tom\new\tasks.ics"', r"C:\Users\tom\new\tasks.ics"),
        (r"""  "D:\ben's\a.ics"  # work""", r"D:\ben's\a.ics"),
        (r'"\\nas\family\all.ics"', r"\\nas\family\all.ics"),
        (r"'\\nas\family\all.ics'", r"\\nas\family\all.ics"),
        (r'"C:\temp\"', "C:\\temp\\"),
        (r"C:\temp\a.ics", r"C:\temp\a.ics"),
        (r'"C:\\temp\\a.ics"', r"C:\temp\a.ics"),
        (r'"say \"hi\""', 'say "hi"'),
    ],
)
def test_a_backslash_in_quotes_is_a_backslash(tmp_path, typed, meant):
    (tmp_path / ".env").write_bytes(f'PLACE={typed}\r\nNEXT="kept"\r\n'.encode())
    assert config.read_env(tmp_path / ".env") == {"PLACE": meant, "NEXT": "kept"}


@pytest.mark.in_process
def test_what_is_saved_reads_back_and_the_first_line_after_a_bom_can_be_removed(agent):
    file = agent.config / ".env"
    file.write_text('FIRST=1\nPLACE="C:\\temp"\n', "utf-8-sig")
    values = {"A": r"\\nas\new", "B": "ends in \\", "C": r"""it's\"#1""", "D": "Zürich 東京"}
    with agent.running():
        env_file.write(values | {"FIRST": ""}, file)
    assert config.read_env(file) == values | {"PLACE": r"C:\temp"}
    assert list(agent.config.iterdir()) == [file]
