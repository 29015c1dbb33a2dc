"""Reminders and the morning briefing go out on time and once, whoever sends them."""

import json
import subprocess
import threading
from contextlib import contextmanager

import pytest

from tests.support.telegram import BLOCKED, buttons, error

pytestmark = pytest.mark.in_process


@pytest.fixture(autouse=True)
def no_morning_briefing(agent):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "off"


def tick(agent, wall_clock, *options, zone=None):
    return agent.at(wall_clock, zone).command("tick", *options)


@contextmanager
def running(agent, *arguments):
    """A chat or `serve` that is ready, and that is gone afterwards whatever happens."""
    with agent.start(*arguments, stderr=subprocess.STDOUT) as process:
        try:
            print("list", file=process.stdin, flush=True)
            read_until(process, "Ctrl-C stops" if arguments else "Agent:")
            yield process
        finally:
            process.kill()


def stop(chat, serve):
    """The chat waits for a sending to be recorded. On Windows, `terminate` kills and would not."""
    chat.communicate(timeout=60)
    serve.terminate()
    serve.communicate(timeout=60)


def read_until(process, words):
    watchdog, lines = threading.Timer(60, process.kill), []
    watchdog.start()
    while (line := process.stdout.readline()) and words not in line:
        lines.append(line)
    watchdog.cancel()
    assert line, f"No {words!r} in {lines}"


def test_a_reminder_fires_once_at_local_time(agent, telegram):
    agent.at("2027-01-04 19:00", "Asia/Ho_Chi_Minh")
    agent.say("remind me at 7:45pm about the permission slip")
    tick(agent, "2027-01-04 19:44")
    assert telegram.texts == []
    tick(agent, "2027-01-04 19:45")
    tick(agent, "2027-01-04 19:46")
    (message,) = telegram.messages
    assert "permission slip (Mon 4 Jan, 19:45)" in message["text"]
    assert list(buttons(message)) == ["Done", "In an hour", "Tomorrow"]


def test_a_title_arrives_as_it_was_typed(agent, telegram):
    agent.say("at 9am remind me: send logo_v2.png & check 3*4 <draft>")
    tick(agent, "2027-01-04 09:00")
    assert telegram.texts == [
        "Reminder: #1 send logo_v2.png & check 3*4 <draft> (Mon 4 Jan, 09:00)"
    ]


def test_a_reminder_is_sent_only_once_telegram_accepts_it(agent, telegram):
    agent.say("ping me in 5 minutes")
    telegram.fault = error(502)
    assert "queued" in tick(agent, "2027-01-04 08:06").stderr
    telegram.fault = None
    tick(agent, "2027-01-04 08:07")
    tick(agent, "2027-01-04 08:08")
    assert len(telegram.texts) == 1


def test_waiting_reminders_keep_in_step_with_their_tasks(agent, telegram):
    agent.chat(*(f"add {name} at 9am" for name in ("ant", "bee", "cat", "dog", "eel")))
    telegram.fault = error(502)
    tick(agent, "2027-01-04 09:00")
    agent.chat(
        "complete 1", "delete 2", "move 3 to Friday", "rename 4 to wolf", "mute reminder on 5"
    )
    telegram.fault = None
    tick(agent, "2027-01-04 09:01")
    assert telegram.texts == ["Reminder: #4 wolf (Mon 4 Jan, 09:00)"]


def test_an_early_reminder_and_an_unticked_repeat(agent, telegram):
    agent.chat("add pills every day at 9am", "remind me 30 minutes before")
    for count, moment in enumerate(("04 08:30", "04 09:00", "05 08:30"), 1):
        tick(agent, f"2027-01-{moment}")
        assert len(telegram.texts) == count
    assert all(text.startswith("Reminder: #1 pills") for text in telegram.texts)


def test_the_morning_briefing_goes_once_a_day_with_a_review_on_monday(agent, telegram):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "07:30"
    for moment, count in (("04 07:29", 0), ("04 07:30", 1), ("05 07:30", 2), ("05 07:40", 2)):
        tick(agent, f"2027-01-{moment}")
        assert len(telegram.texts) == count
    tick(agent, "2027-01-06 07:30")
    assert ["Last 7 days" in text for text in telegram.texts] == [True, False, False]


def test_a_chat_open_before_the_hour_sends_the_briefing_once(agent, telegram):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "08:00"
    with running(agent.at("2027-01-04 07:59:57")) as chat, running(agent, "serve") as serve:
        telegram.wait_for("Daily briefing")
        stop(chat, serve)
    agent.run("tick")
    assert len(telegram.texts) == 1


@pytest.mark.parametrize(("asked", "in_all"), [("07:30", 2), ("08:30", 1)])
def test_an_asked_for_briefing_is_the_days_only_from_the_hour_on(agent, telegram, asked, in_all):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "08:00"
    agent.at(f"2027-01-05 {asked}").say("briefing")
    tick(agent, "2027-01-05 09:00")
    agent.run()
    assert len(telegram.texts) == in_all


def test_days_off_end_in_one_briefing_and_one_catch_up(agent, telegram):
    agent.chat("add pills every day at 9am", *(f"add job {n} tomorrow at 3pm" for n in range(30)))
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "08:00"
    tick(agent, "2027-01-08 12:00")
    catch_up, briefing = telegram.messages
    assert catch_up["text"].startswith("Missed reminders: 31\n")
    assert "and 11 more" in catch_up["text"]
    assert briefing["text"].startswith("Daily briefing, Fri 8 Jan")
    telegram.press(catch_up, "Done #2")
    telegram.press(catch_up, "Done #3")
    agent.run("tick")
    assert [task["id"] for task in agent.tasks() if task["status"] == "completed"] == [2, 3]


def test_travel_keeps_wall_clock_times_and_fixed_instants(agent, telegram):
    agent.chat("add lunch at 1pm", "add oven off in 3 hours")
    tick(agent, "2027-01-04 08:00", zone="America/Los_Angeles")
    assert telegram.texts == ["Reminder: #2 oven off (Mon 4 Jan, 08:00)"]
    tick(agent, "2027-01-04 13:00")
    assert telegram.texts[1:] == ["Reminder: #1 lunch (Mon 4 Jan, 13:00)"]


def test_a_running_sender_notices_a_new_system_zone(agent):
    agent.say("add lunch at 1pm")
    output = agent.python("""if True:
        import os, config
        from frontends import routines, workers
        del os.environ["TZ"]
        config.settings()
        work = routines.Routines(None, workers.Workers(print, print))
        for zone in ("America/New_York", "Europe/London"):
            os.environ["TZ"] = zone  # now only tzlocal reads it, as it would the system's
            print(zone)
            routines.notice_travel()
            work.remind()
    """)
    assert output == "America/New_York\nEurope/London\nReminder: #1 lunch (Mon 4 Jan, 13:00)\n"


def test_a_dry_tick_sends_and_stores_nothing(agent, telegram):
    agent.say("add tea at 9am")
    rehearsal = tick(agent, "2027-01-04 09:00", "--dry-run", "--json")
    assert "#1 tea" in rehearsal.stderr
    assert (rehearsal.stdout, telegram.requests) == ("", [])
    assert tick(agent, "2027-01-04 09:00", "--json").stdout == ""
    assert len(telegram.texts) == 1


def test_a_piped_chat_that_ends_at_once_still_sends_and_shows(agent, telegram):
    agent.say("add tea at 9am")
    assert "Reminder: #1 tea" in agent.at("2027-01-04 09:00").run().stdout
    assert len(telegram.texts) == 1


def test_an_unpaired_chat_shows_a_reminder_once_though_tick_saw_it_first(agent):
    agent.say("add tea at 9am")
    assert "Reminder: #1 tea" in tick(agent, "2027-01-04 09:00").stdout
    assert "Missed reminder: #1 tea" in agent.at("2027-01-04 11:00").run().stdout
    assert "tea" not in agent.run().stdout


def test_an_open_chat_and_serve_send_one_copy_of_what_another_process_adds(agent, telegram):
    with running(agent, "serve") as serve, running(agent) as chat:
        agent.at("2027-01-04 07:00").say("add tea at 7:59am")
        read_until(chat, "Reminder: #1 tea")
        telegram.wait_for("Reminder: #1 tea")
        telegram.receive("add milk")
        telegram.wait_for("Added #2 milk")
        assert telegram.conflicts == 0
        stop(chat, serve)
    assert (len(telegram.texts), chat.returncode) == (2, 0)


def test_a_chat_that_was_open_before_pairing_sends_to_the_phone(agent, telegram):
    pairing = {name: agent.env.pop(name) for name in telegram.settings}
    with running(agent):
        (agent.config / ".env").write_text("".join(f"{n}={v}\n" for n, v in pairing.items()))
        telegram.receive("add milk")
        telegram.wait_for("Added #1 milk")
        agent.at("2027-01-04 07:00").say("add tea at 7:59am")
        assert telegram.wait_for("Reminder: #2 tea")


def test_serve_keeps_its_settings_when_the_file_goes_wrong(agent, telegram):
    with running(agent, "serve") as serve:
        (agent.config / ".env").write_text("TASK_AGENT_UNITS=cubits\n")
        read_until(serve, "TASK_AGENT_UNITS must be")
        telegram.receive("remind me in 10 minutes to stir", ago=15 * 60)
        assert telegram.wait_for("Reminder: #1 stir")


def test_the_receipt_warns_while_nothing_would_send(agent, telegram):
    def warns():
        turn = agent.say("remind me at 3pm to collect Mika")
        assert turn["changed"]
        return "Nothing is running" in turn["reply"] and "task-agent serve" in turn["reply"]

    assert warns()
    with running(agent, "serve"):
        assert not warns()
    assert warns()
    with agent.start("--json") as chat:
        print("add tea at 4pm", file=chat.stdin, flush=True)
        assert "only while this chat is open" in json.loads(chat.stdout.readline())["reply"]
        assert not warns()
    assert warns()
    agent.run("tick")
    assert not warns()
    agent.at("2027-01-04 09:00")
    assert warns()


def test_an_unpaired_command_says_how_to_pair_and_stays_light(agent):
    output = agent.python("""if True:
        import sys, task_agent
        sys.argv = ["task-agent", "add tea at 4pm"]
        task_agent.main()
        print({"requests", "filelock"} & sys.modules.keys())
    """)
    assert "Nothing is running" in output
    assert "pair Telegram" in output
    assert output.endswith("set()\n")


def test_a_blocked_bot_is_shown_and_left_alone_until_its_owner_writes(agent, telegram):
    agent.say("add tea at 9am")
    telegram.fault = BLOCKED
    assert tick(agent, "2027-01-04 09:00").returncode == 1
    assert "bot is blocked" in agent.at("2027-01-04 09:01").run().stdout
    assert len(telegram.calls("sendMessage")) == 1
    telegram.fault = None
    telegram.receive("/start")
    assert tick(agent, "2027-01-04 09:02").returncode == 0
    assert telegram.texts[0].startswith("Reminder: #1 tea")


def test_a_revoked_token_is_not_retried_until_it_is_replaced(agent, telegram):
    agent.say("add tea at 9am")
    telegram.token = "123456789:AAnew-0123456789abcdefghijklmnopqrs"
    assert "revoked" in tick(agent, "2027-01-04 09:00").stderr
    assert "revoked" in tick(agent, "2027-01-04 09:01").stderr
    assert len(telegram.requests) == 1
    agent.env["TELEGRAM_BOT_TOKEN"] = telegram.token
    tick(agent, "2027-01-04 09:02")
    assert len(telegram.texts) == 1


@pytest.mark.parametrize("command", [(), ("tick",), ("add milk",)])
def test_the_daily_backup_is_kept(agent, command):
    agent.run(*command)
    assert (agent.database.parent / "tasks.db.backups" / "2027-01-04.db").is_file()
