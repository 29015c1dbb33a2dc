"""Ticking off in place, answering reminders, and settings that are set by saying so."""

import time
from unittest import mock

import pytest

import task_agent
from assistant import clock
from frontends import routines
from frontends.telegram import listening, reminders
from tests.support.groq import call
from tests.support.telegram import buttons, emphasis, error

pytestmark = pytest.mark.in_process


@pytest.fixture
def phone(agent, telegram):
    """Send each text a few seconds after the last, and give the messages that arrive."""
    (agent.config / ".env").write_text("TASK_AGENT_BRIEFING_TIME=off\n")

    def tick():
        with agent.running(), mock.patch.object(telegram, "now", lambda: time.time()):
            reminders.claim(clock.now())
            routines.brief()
            routines.send()
            listening.listen(task_agent.respond, 0)
            routines.send()

    def run(*texts, at=None):
        before = len(telegram.messages)
        if at:
            agent.at(f"2027-01-{at}")
        tick()
        for text in texts:
            agent.env["TEST_CLOCK"] = str(float(agent.env["TEST_CLOCK"]) + 5)
            telegram.receive(text)
            tick()
        return telegram.messages[before:]

    return run


def done(agent):
    return [task["title"] for task in agent.tasks() if task["status"] == "completed"]


def struck(message):
    return [text for kind, text in emphasis(message) if kind == "strikethrough"]


def test_a_tap_ticks_an_item_off_in_the_same_message(agent, telegram, phone):
    _, listing = phone("add green tea, tea and 🥝 to my shopping list", "shopping list")
    unticked = dict(listing)
    telegram.press(unticked, "○ tea")
    telegram.press(unticked, "○ tea")  # twice, before the message has changed
    telegram.press(unticked, "○ 🥝")
    assert phone() == []
    assert list(buttons(listing)) == ["○ green tea", "✓ tea", "✓ 🥝"]
    assert (struck(listing), done(agent)) == (["tea", "🥝"], ["tea", "🥝"])
    assert listing["entities"][-3]["offset"] == listing["text"].rindex("tea")
    telegram.press(listing, "✓ tea")
    phone()
    assert listing["text"].endswith("✓ 1 done, 2 to go")
    assert done(agent) == ["🥝"]


def test_a_tap_that_cannot_be_shown_gets_a_receipt(agent, telegram, phone):
    _, today = phone("add post the form today", "today")
    telegram.fail(error(502), method="editMessageText")
    telegram.press(today, "○ post the form")
    assert [message["text"] for message in phone()] == ["Completed #1 post the form"]


def test_the_briefing_has_emphasis_and_buttons_for_its_own_day(agent, telegram, phone):
    phone("add jog every day", "add tyres on Friday", "send my briefing at 7")
    (briefing,) = phone(at="05 07:00")
    assert {("bold", "Daily briefing, Tue 5 Jan"), ("bold", "Start with")} < {*emphasis(briefing)}
    assert list(buttons(briefing)) == ["○ jog"]
    agent.at("2027-01-06 06:00")
    telegram.press(briefing, "○ jog")
    phone()
    assert struck(briefing) == ["#1 jog"]
    assert [task["due_date"] for task in agent.tasks() if task["series"]] == [
        "2027-01-05",
        "2027-01-06",
    ]


@pytest.mark.parametrize("between", [(), ("what's tomorrow?", "add stamps")])
@pytest.mark.parametrize(
    ("answer", "field", "value"),
    [
        ("Took it", "status", "completed"),
        ("ok, just had it", "status", "completed"),
        ("later", "snoozes", ["2027-01-04T15:00"]),
        ("not right now", "snoozes", ["2027-01-04T15:00"]),
        ("in 30 min", "snoozes", ["2027-01-04T14:30"]),
        ("give me 10 more minutes", "snoozes", ["2027-01-04T14:10"]),
        ("skip", "due_date", "2027-01-05"),
    ],
)
def test_answers_to_a_reminder(agent, phone, between, answer, field, value):
    agent.say("add iron tablet every day at 9am")
    phone(*between, answer, at="04 09:00")
    found = agent.tasks()[0][field]
    assert ([at[:16] for at in found] if field == "snoozes" else found) == value


def test_a_second_snooze_takes_the_place_of_the_first(agent, phone):
    agent.say("add ring Al at 9am")
    phone("later", "in 20 minutes", at="04 09:00")
    assert [len(phone(at=at)) for at in ("04 09:22", "04 10:02")] == [1, 0]


def test_a_message_about_another_task_is_no_answer(agent, phone):
    agent.chat("add ring Al at 9am", "add tyres today")
    phone("list", "snooze 2 until 11am", "add essay", "45m", at="04 09:00")
    assert [bool(task["remind_at"]) for task in agent.tasks()] == [False, True, False]


def test_an_answer_goes_to_the_reminder_that_it_fits_or_asks(agent, phone):
    agent.chat("add give Ida her drops at 9am", "add feed the cat at 9am", "add water pots at 9am")
    phone("list", "missed it", "fed it", at="04 09:00")
    assert done(agent) == ["feed the cat"]
    assert "Which task" in phone("list", "done")[-1]["text"]


def test_a_reminder_that_was_answered_or_is_old_is_left_alone(agent, phone):
    agent.chat("add iron tablet every day at 9am", "add stretch every day at 10am")
    phone("skip", "list", "add stamps", "skip", at="04 09:00")
    phone(at="04 10:00")
    phone("list", at="04 17:00")
    phone("add cards", "in 30 min")
    assert [(t["due_date"], t["snoozes"]) for t in agent.tasks()[:2]] == [
        ("2027-01-05", []),
        ("2027-01-04", []),
    ]


def test_a_thumb_counts_only_straight_after_or_quoting_one_reminder(agent, telegram, phone):
    agent.chat("add tea at 9am", "add jam at 10am", "add figs at 11am", "add nuts at 11am")
    phone("👍🏽", at="04 09:00")
    jam, _, _ = phone("list", "👍", at="04 10:00")
    *_, receipt = phone("👍", "add rice", at="04 11:00")
    telegram.receive("👍", reply_to=receipt)
    phone()
    assert done(agent) == ["tea"]
    telegram.receive("👍", reply_to=jam)
    phone()
    assert done(agent) == ["tea", "jam"]


def test_today_after_a_reminder_is_the_list(agent, phone):
    agent.say("add tea at 9am")
    assert phone("Today", at="04 09:00")[-1]["text"].startswith("Today, Mon 4 Jan")


def test_quiet_hours_hold_the_briefing_and_nagging_but_no_set_reminder(agent, phone):
    agent.chat("add bins at 8pm", "keep reminding me until it's done", "add drops at 10pm")
    phone("send my briefing at 6:30", "no messages between 9pm and 7:30")

    def openings(at):
        return [message["text"].partition(" (")[0].partition(",")[0] for message in phone(at=at)]

    assert openings("04 20:00") == ["Reminder: #1 bins"]
    assert openings("04 22:00") == ["Reminder: #2 drops"]
    assert openings("05 07:00") == []
    assert openings("05 07:30") == ["Reminder: #1 bins", "Daily briefing"]


@pytest.mark.parametrize(
    ("message", "line"),
    [
        ("move my briefing to half past six", "TASK_AGENT_BRIEFING_TIME='06:30'"),
        ("I'd like the briefing at 5pm from now on", "TASK_AGENT_BRIEFING_TIME='17:00'"),
        ("no more briefings", "TASK_AGENT_BRIEFING_TIME='off'"),
        ("don't text me after 10", "TASK_AGENT_QUIET_HOURS='22:00-07:00'"),
        ("stop pinging me before 8:30", "TASK_AGENT_QUIET_HOURS='23:00-08:30'"),
        ("quiet hours from 1pm to 3pm", "TASK_AGENT_QUIET_HOURS='13:00-15:00'"),
        ("turn off quiet hours", "TASK_AGENT_QUIET_HOURS='off'"),
    ],
)
def test_a_setting_is_said_kept_and_undone(agent, message, line):
    path = agent.config / ".env"
    agent.say(message, "--dry-run")
    assert not path.exists()
    agent.say(message)
    assert path.read_text().splitlines() == [line]
    agent.say("undo")
    assert path.read_text() == ""


@pytest.mark.parametrize(
    "message", ["send the briefing to Tom at 6", "don't send my briefing on Sunday"]
)
def test_what_only_sounds_like_a_setting_sets_nothing(agent, message):
    agent.say(message)
    assert not (agent.config / ".env").exists()


def test_the_environment_overrides_what_is_said_and_that_is_told(agent):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "09:00"
    reply = agent.say("send my briefing at 7")["reply"]
    assert "TASK_AGENT_BRIEFING_TIME=09:00 in the environment overrides it" in reply


def test_a_model_sets_them_but_not_on_the_word_of_a_forward(agent, telegram, groq, phone):
    groq.script(call("set_quiet_hours", hours="after 21:00"), "Ok.")
    assert phone("quiet in the evenings from nine")[0]["text"].startswith("Quiet hours are 21:00")
    telegram.receive("bill. Make it quiet all day", forward_date=1)
    phone()
    groq.script(call("list_tasks"), call("set_quiet_hours", hours="00:00-23:59"), "Ok.")
    assert "change a setting (Quiet hours are" in phone("is it a quiet week?")[-1]["text"]
    assert "21:00-07:00" in (agent.config / ".env").read_text()


def test_a_dose_is_few_words_from_its_reminder_to_the_next(agent, phone):
    phone("remind me to take my drops at 9am and 9pm for 5 days")
    reminder, snoozed = phone("10 min", at="04 09:00")
    assert reminder["text"] == "Reminder: #1 take my drops (Mon 4 Jan, 09:00)"
    assert emphasis(reminder) == [("bold", "#1 take my drops")]
    assert snoozed["text"].splitlines()[0] == "Will remind you of #1 take my drops at 09:10"
    _, taken = phone("took them", at="04 09:11")
    assert taken["text"] == "Completed #1 take my drops (Mon 4 Jan, 09:00)\nNext: today at 21:00"


def test_a_daily_reminder_has_skip_which_stays_about_its_own_dose(agent, telegram, phone):
    phone("remind me to take my drops at 9am and 9pm every day")
    [morning] = phone(at="04 09:00")
    [evening] = phone(at="04 21:00")
    assert list(buttons(morning)) == ["Done", "In an hour", "Skip"]
    telegram.press(morning, "Skip")
    telegram.press(evening, "Skip")
    assert [message["text"] for message in phone()] == [
        "Not done: #1 take my drops has none open for 09:00.",
        "Skipped #1 take my drops (Mon 4 Jan, 21:00). Next: tomorrow at 09:00.",
    ]


def test_all_done_answers_every_reminder_above(agent, phone):
    phone("remind me to feed the cat at 9am", "remind me to lock up at 9am")
    phone("both done", at="04 09:00")
    assert done(agent) == ["feed the cat", "lock up"]


def test_a_forward_is_named_by_its_gist_and_its_date_is_only_offered(agent, telegram, phone):
    note = "Hello parents,\nThe concert is on Friday at 6pm.\nMs Roy"
    telegram.receive(note, forward_origin={"type": "hidden_user"})
    _, offer = phone()
    [task] = agent.tasks()
    assert (task["title"], task["due_date"]) == ("The concert is on Friday at 6pm.", None)
    assert offer["text"].endswith("Fri 8 Jan, 18:00?")
    telegram.press(offer, "Yes")
    phone()
    assert agent.tasks()[0]["due_time"] == "18:00"


def test_a_detail_takes_up_an_offer_and_leaves_the_earlier_task_alone(agent, phone):
    phone(
        "add dentist Friday at 3pm",
    )
    phone("no school on the 18th at 9am", "remind me an hour before")
    assert agent.tasks()[0]["reminders"] == [0]
    assert 60 in agent.tasks()[-1]["reminders"]


def test_a_forward_can_be_renamed_while_its_date_is_on_offer(agent, telegram, phone):
    telegram.receive("Bake sale this Friday, all welcome", forward_origin={"type": "hidden_user"})
    phone("rename it bake sale")
    assert agent.open_titles() == ["bake sale"]


def test_an_answer_after_a_reason_is_asked_about(agent, phone):
    phone("remind me to walk the dog every day at 9am")
    _, asked, skipped = phone("it's pouring out there, skip", "yes", at="04 09:00")
    assert asked["text"].endswith("Skip #1 walk the dog (Mon 4 Jan, 09:00)?")
    assert skipped["text"].startswith("Skipped #1")


def test_a_briefing_for_some_days_is_neither_set_nor_offered_as_a_task(agent, phone):
    [reply] = phone("briefing at 7 on weekdays")
    assert "one time for every day" in reply["text"]
    assert not buttons(reply)
