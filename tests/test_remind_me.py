"""Every "remind me" ends in a message that names the task, or the receipt says why not."""

import re
import sqlite3
from contextlib import closing
from unittest import mock

import pytest

from assistant import clock
from assistant.errors import UserError
from assistant.storage import connection
from frontends import routines
from frontends.telegram import reminders
from tests.support.groq import call
from tests.support.sender import Sender
from tests.support.telegram import buttons

pytestmark = pytest.mark.in_process


@pytest.fixture
def phone(agent):
    return Sender(agent)


def numbers(texts):
    return sorted(int(number) for text in texts for number in re.findall(r"#(\d+) ", text))


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["add vet Thursday 11am", "remind me the day before at 5pm"], "06 17:00|07 11:00"),
        (["add vet Thursday", "remind me the night before"], "06 21:00"),
        (["add vet Thursday 4pm", "remind me that morning"], "07 09:00|07 16:00"),
        (["add vet Tuesday", "remind me the evening before", "move 1 to Friday"], "07 19:00"),
        (["add visa deadline 12 Jan", "remind me a week before"], "05 09:00"),
        (["add visa today deadline Friday", "remind me 2 days before the deadline"], "06 09:00"),
        (["add bins every tue and fri", "remind me the night before"], "04 21:00|07 21:00"),
        (
            ["add visa Friday", "remind me about 1 every other day at 1pm"],
            "04 13:00|06 13:00|08 13:00",
        ),
        (["remind me to ring Ada on Wednesday"], "06 09:00"),
        (["remind me to ring Ada", "move it to Wednesday"], "06 09:00"),
        (["remind me to feed the fish every tue and thu"], "05 09:00|07 09:00"),
        (["add ring Ada on Wednesday"], ""),
        (["remind me to rinse at 9am and 9pm for 2 days"], "04 09:00|04 21:00|05 09:00|05 21:00"),
        (["remind me to rinse twice a day for 1 day", "10am and 6pm"], "04 10:00|04 18:00"),
        (
            ["add standup every weekday except Wednesday at 10"],
            "04 10:00|05 10:00|07 10:00|08 10:00",
        ),
        (["add pills daily at 6pm", "move 1 to Friday"], "05 18:00|06 18:00|07 18:00|08 18:00"),
        (["add gym daily at 6pm", "skip gym tomorrow", "pause gym until Friday"], "08 18:00"),
        (["add gym every mon and wed 6pm", "move Wednesday's gym to Friday"], "04 18:00|08 18:00"),
    ],
)
def test_when_the_phone_rings_in_a_week(agent, phone, messages, expected):
    agent.chat(*messages)
    heard = phone.heard("01-04 09:00", "01-08 23:00", every=60)
    assert "|".join(moment[3:] for moment in heard) == expected


def test_a_window_has_both_ends_and_nothing_outside(agent, phone):
    agent.say("remind me to blink every 90 minutes between 10am and 1pm")
    heard = phone.heard("01-04 08:30", "01-05 10:00")
    assert heard == ["01-04 10:00", "01-04 11:30", "01-04 13:00", "01-05 10:00"]


def test_a_reminder_in_step_with_a_series_goes_on_with_the_next_occurrence(agent, phone):
    agent.chat("add mow every Friday", "remind me about mow every Friday at 10am", "complete 1")
    assert phone.heard("01-05 10:00", "01-22 10:00", every=1440) == ["01-15 10:00", "01-22 10:00"]


def test_the_day_before_keeps_its_time_when_the_clocks_change(agent, phone):
    agent.chat("add brunch 14 March 11am", "remind me a day before")
    assert phone.heard("03-13 09:00", "03-13 13:00", every=60) == ["03-13 11:00"]


@pytest.mark.parametrize(
    ("messages", "why"),
    [
        (["remind me to buy stamps"], "has no date"),
        (["remind me to ring Ada today at 6am"], "already past"),
        (["add vet tomorrow 7am", "remind me 2 days before"], "has passed"),
        (["add vet Friday", "remind me 3 days before", "move 1 to tomorrow"], "has passed"),
    ],
)
def test_the_receipt_says_when_no_reminder_will_come(agent, messages, why):
    assert why in agent.chat(*messages)[-1]["reply"]


def test_a_reminder_that_the_model_adds_is_one_too(agent, groq, phone):
    groq.script(call("add_task", title="ring Ada", due_date="tomorrow"), "Done.")
    agent.say("could you remind me about ringing Ada, tomorrow")
    assert numbers(phone.tick("01-05 09:00")) == [1]


@pytest.mark.parametrize(("briefing", "down"), [("08:00", False), ("08:00", True), ("off", False)])
def test_each_all_day_reminder_is_named_once_on_its_day(agent, phone, briefing, down):
    agent.chat(*(f"remind me to do job{n} tomorrow" for n in range(45)))
    agent.env["TASK_AGENT_BRIEFING_TIME"] = briefing
    phone.down = down
    texts = phone.tick("01-05 08:00") + phone.tick("01-05 09:00")
    phone.down = False
    texts += phone.tick("01-05 15:00")
    assert numbers(texts) == list(range(1, 46))
    assert len(texts) <= 3


@pytest.mark.parametrize(
    ("said", "due"), [("08:30", "09:00"), ("13:00", "15:00"), ("22:00", "22:30")]
)
def test_a_reminder_for_today_comes_later_today_and_the_receipt_says_when(agent, phone, said, due):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "08:00"
    phone.tick("01-04 08:00")
    assert due in agent.at(f"2027-01-04 {said}").say("remind me to sweep today")["reply"]
    assert numbers(phone.tick(f"01-04 {due}")) == [1]


def test_each_reminder_of_a_series_has_its_own_date_and_the_missed_count(agent, phone):
    agent.say("add inhaler every day at 7pm")
    phone.tick("01-04 19:00")
    (text,) = phone.tick("01-05 19:00")
    assert text == "Reminder: #1 inhaler (Tue 5 Jan, 19:00; missed 1)"


def test_done_is_for_the_occurrence_that_the_reminder_named(agent, telegram):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "off"
    agent.say("add drops every day at 9am and 9pm")
    for moment in ("04 09:00", "04 21:00", "05 09:00"):
        agent.at(f"2027-01-{moment}").run("tick")
    first, second, third = telegram.messages
    telegram.press(first, "Done")
    telegram.receive("done", reply_to=second)
    telegram.press(third, "Done")
    telegram.press(second, "Done")
    telegram.receive("complete drops")
    agent.run("tick")
    ticked = [(task["due_time"], task["status"], task["missed"]) for task in agent.tasks()]
    done = [(at, "completed", 0) for at in ("09:00", "21:00", "09:00")]
    assert ticked == [*done, ("21:00", "pending", 0)]
    assert "was ticked off today at 09:00" in telegram.texts[-1]
    assert list(buttons(telegram.messages[-1])) == ["Yes", "No"]


@pytest.mark.parametrize("claimed", [False, True])
@pytest.mark.parametrize("edit", ["remind me about 1 at 4pm", "keep reminding me about 1"])
def test_an_unsent_reminder_survives_a_new_one(agent, phone, claimed, edit):
    agent.say("add tea at 9am")
    phone.down = True
    if claimed:
        phone.tick("01-04 09:00")
    agent.at("2027-01-04 09:05").say(edit)
    phone.down = False
    assert (numbers(phone.tick("01-04 09:06")), numbers(phone.tick("01-04 16:00"))) == ([1], [1])


def test_a_second_snooze_takes_the_place_of_the_first(agent, phone):
    agent.say("add tea at 9am")
    phone.tick("01-04 09:00")
    agent.chat("snooze 1 for 3 hours", "snooze 1 for 1 hour", "remind me about 1 at 4pm")
    assert phone.heard("01-04 09:30", "01-04 17:00") == ["01-04 10:00", "01-04 16:00"]


def test_a_move_drops_a_snooze_and_keeps_a_reminder_that_was_asked_for(agent, phone):
    agent.chat("add tea at 9am", "remind me about 1 on Wednesday at noon")
    phone.tick("01-04 09:00")
    assert "is dropped" in agent.chat("snooze 1", "move 1 to Friday")[1]["reply"]
    assert phone.heard("01-04 10:00", "01-08 12:00", 60) == ["01-06 12:00", "01-08 09:00"]


@pytest.mark.parametrize("ahead", ["01-04 13:00", "01-05 18:00", "02-04 18:00", "12-30 09:00"])
def test_reminders_still_come_after_a_clock_that_was_ahead(agent, phone, ahead):
    agent.chat("add pills daily at 6pm", "add tea at noon")
    phone.tick(ahead)
    assert phone.heard("01-04 09:00", "01-05 20:00", 60) == [
        "01-04 12:00",
        "01-04 18:00",
        "01-05 18:00",
    ]


def test_a_clock_that_is_set_back_a_little_repeats_nothing(agent, phone):
    agent.say("add pills daily at 9am")
    assert phone.tick("01-04 09:00")
    assert phone.heard("01-04 08:00", "01-05 09:00", 60) == ["01-05 09:00"]


def test_travel_neither_repeats_a_dose_nor_skips_one(agent, phone):
    agent.chat("add pills daily at 9am and 1pm", "remind me about 1 in 3 hours")
    assert phone.tick("01-04 09:00")
    phone.tick("01-04 06:30", "America/Los_Angeles")
    agent.say("remind me about 1 tomorrow at 11pm")
    assert phone.heard("01-04 07:01", "01-04 12:01", 60) == ["01-04 08:01"]
    (text,) = phone.tick("01-04 20:30", "Europe/London")
    assert text.startswith("Missed reminder: #1 pills (Mon 4 Jan, 13:00")


def test_a_process_with_no_zone_of_its_own_keeps_the_lists(agent):
    agent.say("add tea at 9pm")
    script = """if True:
        import os, sys, config, task_agent
        del os.environ["TZ"]
        config.settings()
        os.environ["TZ"] = "Etc/UTC"  # now only tzlocal reads it, as it would the system's
        sys.argv = ["task-agent", "tick"]
        task_agent.main()
    """
    assert "tea" not in agent.at("2027-01-04 16:00").python(script)
    assert "Reminder: #1 tea (Mon 4 Jan, 21:00)" in agent.at("2027-01-04 21:00").python(script)


def test_all_of_a_long_catch_up_can_be_seen(agent, phone):
    agent.chat(*(f"add job{n} in March and remind me about it at 10am" for n in range(24)))
    (text,) = phone.tick("01-04 15:00")
    sentence = re.search(r'and 4 more\. Say "(.*)"', text)[1]
    assert numbers([agent.say(sentence)["reply"]]) == list(range(1, 25))


def test_all_done_takes_the_missed_reminders_that_were_just_shown(agent, phone):
    agent.chat("add tea at 9am", "add post at 10am", "add read")
    phone.tick("01-04 15:00")
    turn = agent.chat("show missed reminders", "all done")[-1]
    assert {task["id"] for task in turn["changed"]} == {1, 2}


def test_a_lock_that_comes_during_a_send_doubles_nothing(agent, phone):
    agent.say("add tea at 9am")
    arrived = []
    with (
        closing(sqlite3.connect(agent.database)) as other,
        agent.at("2027-01-04 09:00").running(),
        mock.patch.object(connection, "LOCK_WAIT", 0),
        mock.patch("notifier._send", lambda *_: arrived.append(other.execute("BEGIN IMMEDIATE"))),
    ):
        reminders.claim(clock.now())
        for _ in range(2):
            with pytest.raises(UserError, match="locked"):
                routines.send()
    assert len(arrived) == 1
    assert phone.tick("01-04 09:01") == []
