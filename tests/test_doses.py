"""Words that say which days or which dose are kept to exactly, or refused."""

import random
from datetime import datetime, timedelta

import pytest

from assistant.language import reminder_answers
from tests.support.doses import owed, rows, short
from tests.support.groq import call
from tests.support.sender import Sender

pytestmark = pytest.mark.in_process

PILL = "add pill daily at 9am and 9pm"
SWIM = "add swim every Tuesday at 5pm"


def check_silenced(agent, table):
    """Each row is a message, and the day/hour of all that it silences."""
    before = owed(agent)
    for message, silenced in rows(table):
        turn = agent.say(message)
        assert (message, short(before ^ owed(agent)), turn["question"]) == (
            message,
            silenced,
            False,
        )
        agent.say("undo")


def test_a_period_leaves_out_its_days_and_no_others(agent):
    agent.say("add pill daily at 9am")
    check_silenced(
        agent,
        """
        pause the pill over the weekend             | 9/9 10/9
        pause the pill tomorrow                     | 5/9
        pause the pill next week                    | 11/9 12/9 13/9 14/9 15/9 16/9 17/9
        pause the pill from friday to sunday        | 8/9 9/9 10/9
        pause the pill from friday until monday     | 8/9 9/9 10/9
        pause the pill for 2 days starting Thursday | 7/9 8/9
        pause the pill through Wednesday            | 4/9 5/9 6/9
        pause pill jan 18-20                        | 18/9 19/9 20/9
        stop the pill reminders until monday        | 4/9 5/9 6/9 7/9 8/9 9/9 10/9
        skip the pill for 3 days                    | 4/9 5/9 6/9
        skip the pill for the next 3 days           | 4/9 5/9 6/9
        skip pill on wednesday and friday           | 6/9 8/9
        skip pill on wednesday and friday next week | 13/9 15/9
        mute the pill for the weekend               | 9/9 10/9
        stop reminding me about pill until Tuesday  | 4/9
        skip the next two pills                     | 4/9 5/9
        """,
    )


def test_a_period_takes_the_weeks_that_fall_in_it(agent):
    agent.say(SWIM)
    check_silenced(
        agent,
        """
        skip swim next week               | 12/17
        cancel swim next week             | 12/17
        we're skipping swim next week     | 12/17
        skip swim for the next two weeks  | 5/17 12/17
        pause swim from Jan 18 to Jan 31  | 19/17 26/17
        pause swim for february           | 2/17 9/17 16/17 23/17
        """,
    )


def test_a_time_or_a_part_of_the_day_picks_that_dose(agent):
    agent.say(PILL)
    check_silenced(
        agent,
        """
        skip the evening pill                      | 4/21
        skip the 9pm pill                          | 4/21
        skip tonight's dose                        | 4/21
        no pill tonight                            | 4/21
        cancel the evening pill                    | 4/21
        skip the morning pill                      | 4/9
        skip the pill tomorrow at 9pm              | 5/21
        skip tomorrow evenings pill                | 5/21
        skip the evening pill for 2 days           | 4/21 5/21
        skip the pill tonight and tomorrow morning | 4/21 5/9
        pause the pill until tomorrow evening      | 4/9 4/21 5/9
        move the 9pm pill to 10pm                  | 4/21 4/22
        move the evening pill an hour earlier      | 4/20 4/21
        make the evening pill an hour later        | 4/21 4/22
        the evening pill is at 10 today            | 4/21 4/22
        move tomorrow morning's pill to 11am       | 5/9 5/11
        """,
    )


def test_what_cannot_be_kept_exactly_is_refused_with_the_reason(agent):
    agent.chat(PILL, SWIM, "add syrup every day at 6pm 10 times", "add drops daily at 6pm and 10pm")
    for message, reason in rows("""
        pause pill starting friday                     | has no end
        skip the pill tomorrow at 9                    | Say which
        skip the drops tonight                         | Say which
        skip the pill on weekends                      | name the rule
        pause the evening pill                         | for how long
        skip the 3pm pill                              | none open
        skip swim on Thursday                          | none open
        pause the syrup next week                      | set number of times
        complete the 9pm pill                          | comes before that
        move pill on Wednesday to Thursday             | several times
        add patch every day for 21 days then 7 days off | one rule
        add patch daily 3 weeks on 1 week off          | one rule
    """):
        turn = agent.say(message)
        assert (turn["changed"], reason in turn["reply"]) == ([], True), message


@pytest.mark.parametrize(
    "message",
    [
        "I'm away next week so pause the pill",
        "pause the pill, I'm in Rome next week",
        "pause the pill, I'm away from the 11th to the 17th",
        "skip the pill because I'm fasting next week",
    ],
)
def test_days_in_another_clause_are_offered_and_not_dropped(agent, message):
    turn = agent.chat(PILL, message)[1]
    assert turn["question"] and "#1 pill (Mon 11 Jan to Sun 17 Jan)?" in turn["reply"]


@pytest.mark.parametrize(
    "message",
    [
        "mark the 9am pill as done",
        "took my morning pill",
        "morning pill done",
        "I took the pill at 8:40am",
    ],
)
def test_a_dose_that_is_named_is_the_one_ticked_off(agent, message):
    agent.say(PILL)
    assert agent.at("2027-01-04 21:10").say(message)["changed"][0]["due_time"] == "09:00"


def test_fed_her_answers_a_reminder():
    assert reminder_answers.read("fed her", datetime(2027, 1, 4)).deed == "fed"


def test_the_number_in_a_length_names_no_task(agent):
    agent.chat(PILL, SWIM, "add bins every Monday")
    turn = agent.say("skip yoga for the next 3 weeks")
    assert (turn["changed"], turn["question"]) == ([], False)


@pytest.mark.parametrize(
    ("tool", "arguments", "silenced"),
    [
        ("skip_task", {"day": "tomorrow evening"}, "5/21"),
        ("pause_task", {"period": "from Friday", "until": "Saturday"}, "8/9 8/21"),
        ("pause_task", {"until": "over the weekend"}, "9/9 9/21 10/9 10/21"),
    ],
)
def test_it_holds_for_the_model(agent, groq, tool, arguments, silenced):
    agent.python("import database; database.add_task('pill', due_date='daily at 9am and 9pm')")
    before = owed(agent)
    groq.script(call(tool, task_id=1, **arguments), "Done.")
    agent.say(f"{tool.removesuffix('_task')} the pill {' '.join(arguments.values())}")
    assert short(before ^ owed(agent)) == silenced


def test_a_skipped_dose_is_silent_and_not_missed(agent):
    phone = Sender(agent)
    receipt = agent.chat(PILL, "skip the evening pill")[1]["reply"]
    assert receipt == "Skipped #1 pill (Mon 4 Jan, 21:00). Next: today at 09:00."
    assert phone.heard("01-04 08:00", "01-04 10:00", 60) == ["01-04 09:00"]
    agent.say("complete pill")
    assert phone.heard("01-04 11:00", "01-05 09:00", 60) == ["01-05 09:00"]
    assert "missed" not in agent.say("complete pill")["reply"]


def test_a_later_pause_can_be_ended_before_or_during_it_and_a_moved_one_stays_moved(agent):
    agent.chat("add pill daily at 9am", "move 1 on Thursday to Thursday at 11am")
    before = owed(agent)
    agent.chat("pause 1 next week", "resume 1")
    assert owed(agent) == before
    agent.say("pause 1 next week")
    following = agent.at("2027-01-10 09:00").say("complete 1")["changed"][-1]
    agent.at("2027-01-13 08:00").say(f"resume {following['id']}")
    assert short([min(owed(agent))]) == "13/9"


def test_a_pause_that_is_over_is_not_shown(agent):
    agent.chat(SWIM, "pause swim for a week")
    assert "paused" not in agent.at("2027-01-12 17:00").say("move 1 to tomorrow")["reply"]


def test_did_i_take_it_owns_up_to_a_dose_that_was_passed_over(agent):
    agent.say(PILL)
    agent.at("2027-01-04 21:05").say("took the evening pill")
    for question, answer in rows("""
        did I take my pill today   | Only in part. Not ticked off: 09:00.
        did I take my morning pill | No.
        did I take my evening pill | Yes.
        whats my streak            | #2 pill was last done today
    """):
        assert agent.say(question)["reply"].startswith(answer), question


@pytest.mark.parametrize(
    ("messages", "coming"),
    [
        ("add pill daily at 9am / move pill to 8pm / make pill weekdays only", "4/20 5/9 6/9"),
        ("add pill daily at 9am / change pill to 8pm", "4/20 5/20 6/20"),
        (f"{PILL} / make pill weekdays only", "4/9 4/21 5/9"),
        (f"{PILL} / move the evening pill to 10pm from now on", "4/9 4/22 5/9"),
        (f"{PILL} / change the morning pill to 10am every day", "4/10 4/21 5/10"),
        ("add exam thursday 9am / remind me a day before and an hour before", "6/9 7/8 7/9"),
        ("add exam thursday 9am / remind me about the exam on tue and wed", "5/9 6/9 7/9"),
        ("remind me to call mum tomorrow and again on friday", "5/9 8/9"),
        ("remind me to pay rent on the 20th and 3 days before", "17/9 20/9"),
        ("add visa deadline thursday / remind me about the visa", "7/9"),
        ("add pay rent friday / remind me about the rent tomorrow", "5/9"),
        ("add pay rent friday / remind me tomorrow at 5pm about the rent", "5/17"),
        ("add visa deadline 29 Jan / remind me about the visa a week before the deadline", "22/9"),
        ("add visa deadline 28 Feb / remind me about the visa a month before the deadline", "28/9"),
        ("add make slides deadline friday / remind me the day before the slides deadline", "7/9"),
        ("add tax on 10 jan deadline 29 jan / remind me a week before the tax deadline", "22/9"),
        ("add tax on 20 jan / remind me a week before the tax deadline", "13/9"),
        ("add vet friday 2pm / remind me an hour before / cancel the reminder for the vet", ""),
    ],
)
def test_one_task_is_left_with_the_reminders_that_were_asked_for(agent, messages, coming):
    agent.chat(*messages.split(" / "))
    assert (len(agent.open_titles()), short(sorted(owed(agent))[:3])) == (1, coming)


def test_a_task_with_no_reminders_of_its_own_is_the_reminder(agent):
    agent.chat("add dentist friday 3pm", "delete the dentist reminder")
    assert agent.open_titles() == []


def test_a_restore_brings_back_only_what_the_delete_took(agent):
    agent.chat("add trip", "add subtasks to 1: oven, floor", "complete 2", "delete 1", "restore 1")
    assert sorted(agent.open_titles()) == ["floor", "trip"]


@pytest.mark.parametrize("seed", range(6))
def test_what_is_owed_after_a_skip_or_a_pause_is_what_was_owed_less_those_named(agent, seed):
    rng = random.Random(seed)
    rules = "daily at 9am and 9pm", "every weekday at 7am, 1pm and 8pm", "every mon and fri at 6pm"
    agent.say(f"add pill {rules[seed % len(rules)]}")
    now = datetime(2027, 1, 4, 8, 30)
    parts = {"": range(24), "morning": range(12), "evening": range(17, 24)}
    for _ in range(12):
        now += timedelta(hours=rng.choice([0, 0, 3, 11, 26]))
        agent.at(f"{now:%Y-%m-%d %H:%M}")
        if rng.random() < 0.3:
            agent.say("complete pill")
        first = now.date() + timedelta(rng.choice([0, 0, 1, 2, 6]))
        run = [first + timedelta(n) for n in range(rng.randint(2, 4))]
        words, days = rng.choice(
            [
                (f"on {first:%d %b}", [first]),
                (f"on {first:%d %b} and {run[-1]:%d %b}", [first, run[-1]]),
                (f"from {first:%d %b} to {run[-1]:%d %b}", run),
                (f"from {first:%d %b} until {run[-1]:%d %b}", run[:-1]),
                (f"for {len(run)} days starting {first:%d %b}", run),
            ]
        )
        part = rng.choice(list(parts))
        message = f"{rng.choice(['skip', 'pause'])} the {part} pill {words}"
        before = owed(agent)
        named = {wall for wall in before if wall.date() in days and wall.hour in parts[part]}
        reply = agent.say(message)["reply"]
        assert short(owed(agent)) == short(before - named), (now, message, reply)
