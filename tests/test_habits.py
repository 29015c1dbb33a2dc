"""Pausing, stopping, nagging, asking for times, and the record of what was done."""

from unittest import mock

import pytest

import task_agent
from assistant import clock
from assistant.storage import outbox
from assistant.tasks import series
from assistant.toolkit import Options, Request
from frontends.telegram import reminders
from tests.support.cli import ids
from tests.support.groq import call
from tests.support.sender import Sender

pytestmark = pytest.mark.in_process


def due(turn):
    task = turn["changed"][-1]
    return f"{task['due_date'][5:]} {task['due_time'] or ''}".strip()


@pytest.mark.parametrize(
    ("phrase", "title", "following"),
    [
        ("descale every! 2 weeks on Saturday", "descale", "01-23"),
        ("service every April on the 10th", "service", "04-10"),
        ("tax every 20 jan, 20 jun", "tax", "06-20"),
        ("fair on the 2nd Sunday of May every year", "fair", "05-14"),
        ("balm every morning and night", "balm", "01-12 21:00"),
        ("sync every weekday except Wednesday at 9:15", "sync", "01-14 09:15"),
    ],
)
def test_rules_that_people_have_run_from_the_sentence_to_the_successor(
    agent, phrase, title, following
):
    assert agent.say(f"add {phrase}")["changed"][0]["title"] == title
    assert due(agent.at("2027-01-12 10:00").say("complete 1")) == following


def test_a_length_of_stay_is_no_repeat(agent):
    (task,) = agent.say("add reserve the cabin for 3 nights")["changed"]
    assert (task["title"], task["due_date"]) == ("reserve the cabin for 3 nights", None)


def test_so_many_times_a_day_asks_for_the_times_until_it_has_them(agent):
    asked, short, agreed, added = agent.chat(
        "add syrup 3 times a day", "9am", "yes", "9, 1 and 7pm"
    )
    assert [turn["question"] for turn in (asked, short, agreed, added)] == [True, True, True, False]
    assert "every day at 09:00, 13:00 and 19:00" in added["reply"]
    agent.chat("add balm twice a day", "no", "add gel twice daily", "list", "8am and 8pm")
    assert agent.open_titles() == ["syrup"]


def test_the_times_are_asked_for_the_model_too(agent, groq):
    groq.script(call("add_task", title="syrup", due_date="twice a day"), "Done.")
    assert "08:30 and 20:00" in agent.chat("syrup, twice a day", "8:30am and 8pm")[1]["reply"]


def test_a_repeat_that_doubles_another_names_it(agent):
    turns = agent.chat(
        "add Pills daily at 9pm", "add pills daily at 9am", "add pills every Friday 9pm"
    )
    assert ["#1 Pills" in turn["reply"] for turn in turns[1:]] == [False, True]


def test_a_pause_keeps_the_weeks_and_the_count_and_can_end_early(agent):
    agent.say("add physio every other Tuesday at 5pm 4 times")
    paused = agent.say("pause physio until 10 February")
    assert (due(paused), "COUNT=4" in paused["changed"][0]["repeat"]) == ("02-16 17:00", True)
    resumed = agent.at("2027-01-12 08:00").say("resume physio")
    assert (due(resumed), "missed" in resumed["reply"]) == ("01-19 17:00", False)


@pytest.mark.parametrize("message", ["pause the syrup", "stop the syrup reminders"])
def test_a_series_is_silent_and_out_of_sight_until_it_is_resumed(agent, message):
    phone = Sender(agent)
    agent.chat("remind me to take syrup every day at 6pm", message)
    assert phone.heard("01-04 18:00", "01-09 18:00", every=1440) == []
    assert agent.say("today")["shown"] == []
    assert due(agent.say("resume syrup")) == "01-10 18:00"
    assert phone.tick("01-10 18:00") == ["Reminder: #1 take syrup (Sun 10 Jan, 18:00)"]


def test_nagging_is_hourly_rests_at_night_and_ends_when_it_is_done(agent):
    phone = Sender(agent)
    agent.chat("add pills every day at 9pm", "keep reminding me until it's done")
    heard = phone.heard("01-04 20:00", "01-05 08:00")
    assert heard == ["01-04 21:00", "01-04 22:00", "01-05 07:00", "01-05 08:00"]
    agent.say("complete pills")
    assert phone.heard("01-05 08:30", "01-06 22:00")[-2:] == ["01-06 21:00", "01-06 22:00"]


def test_nagging_at_a_rate_waits_for_a_snooze_and_can_be_stopped(agent):
    phone = Sender(agent)
    agent.say("remind me to move the car every 20 minutes until it's done")
    assert phone.heard("01-04 08:00", "01-04 08:40", 10) == ["01-04 08:20", "01-04 08:40"]
    agent.say("snooze 1 until 11am")
    assert phone.heard("01-04 08:50", "01-04 11:20", 10) == ["01-04 11:00", "01-04 11:20"]
    agent.say("stop nagging me about the car")
    assert phone.heard("01-04 11:30", "01-04 14:00", 10) == []


def test_did_i_take_it_is_about_the_dose_that_is_due(agent):
    agent.say("add eye drops at 9am and 9pm every day")

    def answer(moment):
        return agent.at(f"2027-01-{moment}").say("did I do my eye drops today?")["reply"]

    assert answer("04 09:10").startswith("No.")
    agent.say("complete drops")
    assert answer("04 15:00").startswith("Yes. #2 eye drops was done today at 09:10")
    assert answer("04 21:30").startswith("No, not the latest")
    agent.at("2027-01-05 00:20").say("complete drops")
    assert answer("05 08:00").startswith("No, not the latest")


def test_when_did_i_last_knows_repeats_and_one_offs(agent):
    agent.chat("add water the cactus weekly", "add haircut", "complete 1", "complete 2")
    agent.at("2027-01-11 09:00").chat("complete cactus", "add haircut")
    agent.at("2027-01-14 09:00")
    cactus = agent.say("when did I last water the cactus?")
    assert "last done Mon 11 Jan at 09:00, 3 days ago" in cactus["reply"]
    assert "streak is 2" in agent.say("what's my cactus streak?")["reply"]
    assert "Mon 4 Jan" in agent.say("when did I last get a haircut?")["reply"]
    assert agent.say("did I get a haircut last week?")["reply"].startswith("Yes.")


def test_the_model_is_offered_the_habit_tools_by_their_words(agent, groq):
    agent.python("import database; database.add_task('swim', due_date='daily at 7pm')")
    groq.script(call("pause_task", task_id="swim", until="March"), "Paused.")
    assert due(agent.say("I'm away, so hold off on swim till March")) == "03-01 19:00"
    groq.script(call("when_done", name="swim"), "Not yet.")
    assert ids(agent.say("have I ever been to swim, I wonder")["shown"]) == [1]


def test_a_part_of_the_day_names_one_of_several_doses(agent):
    agent.say("add drops at 10am and 10pm every day")
    agent.at("2027-01-04 22:10").say("complete drops")
    assert agent.say("did I do my drops this morning?")["reply"].startswith("No.")
    turn = agent.at("2027-01-05 22:10").say("complete drops for this morning")
    assert [task["due_time"] for task in turn["changed"]] == ["10:00", "22:00"]


def test_the_day_of_the_deed_ticks_off_a_bill_once_and_never_a_dose_that_is_to_come(agent):
    agent.chat("add pay rent monthly on the 15th", "add take pills every day at 7am")
    assert due(agent.say("I paid the rent yesterday")) == "02-15"
    turns = agent.chat("I paid the rent yesterday", "I took my pills today")
    assert [turn["changed"] for turn in turns] == [[], []]


def test_a_day_that_has_just_passed_names_the_occurrence_that_is_still_open(agent):
    agent.say("add choir every Monday 6pm")
    turn = agent.at("2027-01-05 09:00").say("move Monday's choir to Thursday")
    assert (ids(turn["changed"]), due(turn)) == ([1], "01-07 18:00")


@pytest.mark.parametrize(
    ("repeat", "asks"),
    [
        ("every day at 7am and 7pm", True),
        ("every day at 7am", True),
        ("every day at 7pm", False),
        ("every day at 9am and 9pm", False),
        ("every Friday at 7pm", False),
    ],
)
def test_a_person_is_asked_before_a_later_dose_is_ticked_off(agent, repeat, asks):
    agent.say(f"add syrup {repeat}")
    with agent.running():
        request = Request(message="complete syrup", options=Options(attended=True))
        assert bool(task_agent.respond(request).question) == asks


@pytest.mark.parametrize(
    "messages",
    [
        ("add water ferns daily", "move 1 to today at 5pm"),
        ("remind me daily to water ferns", "move 1 to 5pm from now on"),
    ],
)
def test_the_search_for_a_next_reminder_ends_when_no_occurrence_has_one(agent, messages):
    def at_most_a_month(task, moment):
        for count, occurrence in enumerate(after(task, moment)):
            assert count < 31
            yield occurrence

    after = series.after
    with mock.patch.object(series, "after", at_most_a_month):
        assert agent.chat(*messages)[-1]["changed"]
        with agent.at("2027-01-04 17:01").running():
            reminders.claim(clock.now())
            assert outbox.waiting() == 1
