"""What the user says about their time moves as little as it can, and can be undone."""

from unittest import mock

import pytest

from assistant.planning import mending, planner
from tests.support.planning import blocks, event, late, use_calendar

pytestmark = pytest.mark.in_process

MORNING = ["1 09:00-10:00", "2 10:00-11:00", "3 11:00-14:00"]


@pytest.fixture
def say(agent):
    say = agent.conversation()
    for message in ("add slides ~1h p1", "add budget ~1h", "add report ~3h p3"):
        say(message)
    assert blocks(say("plan my week")) == MORNING
    return say


@pytest.mark.parametrize(
    ("message", "after"),
    [
        ("I'm running an hour late", [*MORNING[1:], "1 14:00-15:00"]),
        ("keep 10-11 free", [MORNING[0], MORNING[2], "2 14:00-15:00"]),
        ("do the slides at 2", [*MORNING[1:], "1 14:00-15:00"]),
        ("I did 2 hours on the report", [*MORNING[:2], "3 11:00-12:00"]),
        ("work on the report 4-6", [*MORNING[:2], "3 11:00-12:00", "3 16:00-18:00"]),
        ("block 30 minutes for the report at 5", [*MORNING[:2], "3 11:00-13:30", "3 17:00-17:30"]),
    ],
)
def test_each_moves_one_task_and_undo_brings_the_plan_back(agent, say, message, after):
    tasks = agent.tasks()
    assert blocks(say(message)) == blocks(agent.say("plan my day")) == after
    assert say("undo")["reply"] == f'Undid "{message}".'
    assert blocks(say("plan my day")) == MORNING
    say("redo")
    assert blocks(say("plan my day")) == after
    assert agent.tasks() == tasks


def test_a_receipt_says_what_moved(say):
    assert say("running 20 late")["reply"].splitlines() == [
        "Running 20 minutes late: the plan goes on at 09:20.",
        "#1 slides moves to 14:00–15:00.",
    ]
    assert say("keep Thursday morning free")["reply"].splitlines() == [
        "Keeping Thursday morning free.",
        "Nothing else has to move.",
    ]


def test_a_dry_run_leaves_the_plan_alone(agent, say):
    assert "nothing was stored" in agent.say("keep today free", "--dry-run")["reply"]
    assert blocks(say("plan my day")) == MORNING


def test_time_that_was_kept_free_can_be_given_back(say):
    say("add invoice thursday ~1h")
    say("I'm off Wednesday to Friday")
    assert blocks(say("plan my week"), "2027-01-05") == ["4 09:00-10:00"]
    say("I can work Thursday afternoon after all")
    assert blocks(say("plan my week from scratch"), "2027-01-07") == ["4 12:00-13:00"]


def test_time_that_is_gained_is_used(say):
    assert blocks(say("keep today free")) == []
    assert blocks(say("I can work today")) == MORNING


def test_lost_time_warns_of_a_deadline_and_overtime_saves_it(say):
    say("add tender ~8h deadline today")
    assert "1 hour short by today" in say("keep 3-5 free")["reply"]
    turn = say("I can work until 7")
    assert ("Every deadline fits now." in turn["reply"], late(turn)) == (True, {})
    assert blocks(turn)[-1] == "4 17:00-19:00"


def test_a_pin_says_what_it_overlaps_and_goes_when_its_task_is_moved(agent, say):
    use_calendar(agent, event("Review", "1400", "1500"))
    assert "That overlaps an event." in say("do the budget at 2")["reply"]
    assert "2 15:00-16:00" in blocks(say("do the budget after 2pm"))
    say("move the budget to Friday")
    assert blocks(say("plan my week"), "2027-01-08") == ["2 09:00-10:00"]


def test_work_adds_up_and_a_task_that_outlasts_its_estimate_stays(say):
    assert "2 hours left" in say("I spent an hour on the report")["reply"]
    turn = say("did another 2 hours on it")
    assert ("3 hours in all" in turn["reply"], blocks(turn)[-1]) == (True, "3 11:00-11:30")
    assert say("the report needs another hour")["changed"][0]["estimate"] == 240
    assert blocks(say("plan my day"))[-1] == "3 11:00-12:00"


def test_work_on_one_occurrence_is_not_taken_off_the_next(agent):
    agent.chat("add practise every day ~2h", "I did 90 minutes on 1")
    assert blocks(agent.say("plan my day")) == ["1 09:00-09:30"]
    assert blocks(agent.at("2027-01-05 08:00").say("plan my day"), "2027-01-05") == [
        "1 09:00-11:00"
    ]


def test_with_no_plan_nothing_starts_one_or_pins_by_surprise(agent):
    agent.say("add slides ~1h")
    assert "no plan to move" in agent.say("I'm running late")["reply"]
    assert agent.say("do the slides at 2")["calls"][0]["tool"] == "edit_task"
    agent.say("keep this morning free")
    assert agent.say("today")["shown"] == []
    assert blocks(agent.say("plan my day")) == ["1 12:00-13:00"]


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("keep yesterday free", "That time is over"),
        ("I'm running 3 days late", "longer than a day's delay"),
        ("unpin the slides", "#1 is not pinned"),
        ("I did 2 hours on 1 and 2", "Name one task"),
        ("pin 99 at 2", "99"),
    ],
)
def test_what_cannot_be_done_says_why_and_changes_nothing(say, message, words):
    turn = say(message)
    assert (turn["calls"][0]["ok"], words in turn["reply"]) == (False, True)
    assert blocks(say("plan my day")) == MORNING


def test_hours_are_set_by_saying_so_also_for_a_project(agent):
    say = agent.conversation()
    say("add essay ~1h")
    say("add shelves ~2h #home")
    assert say("I work 10 to 4")["reply"] == "Your hours: Mon-Fri 10:00–16:00."
    say("#home hours are weekends 1 to 5")
    turn = agent.say("plan my week")
    assert (blocks(turn), blocks(turn, "2027-01-09")) == (["1 10:00-11:00"], ["2 13:00-15:00"])
    say("undo")
    assert say("what are my hours?")["reply"] == "Your hours: Mon-Fri 10:00–16:00."
    assert "no hours at all" in say("I don't work weekdays")["reply"]


def test_a_day_off_is_off_for_the_projects_of_the_working_day(agent):
    agent.chat("add audit #acme", "add scales #music", "I only work on acme in the mornings")
    agent.say("#music hours are weekdays 7pm to 9pm")
    assert agent.say("I don't work Fridays")["reply"].splitlines() == [
        "Your hours: Mon-Thu 09:00–18:00.",
        "Hours for #acme: Mon-Thu 09:00–12:00.",
        "Hours for #music: Mon-Fri 19:00–21:00.",
    ]


def test_a_repeat_keeps_its_place_after_it_is_ticked_off(agent):
    agent.chat("add inbox every weekday ~15m", "add thesis ~20h", "plan my week", "complete 1")
    assert blocks(agent.say("plan tomorrow"), "2027-01-05")[0] == "3 09:00-09:15"


def test_a_repeat_that_was_missed_before_the_weekend_is_not_planned_twice(agent):
    agent.say("add inbox every weekday ~15m")
    turn = agent.at("2027-01-09 10:00").say("plan until Monday")
    assert blocks(turn, "2027-01-11") == ["1 09:00-09:15"]


def test_work_that_is_late_goes_ahead_of_what_only_fills_time(agent):
    agent.chat("add hobby ~30h p3", "add essay ~5h deadline today", "plan my week")
    turn = agent.say("keep the afternoon free")
    assert (late(turn), blocks(turn, "2027-01-05")[0]) == ({2: 120}, "2 09:00-11:00")


def test_after_days_away_what_was_missed_comes_first(agent):
    agent.chat("add essay ~3h deadline tomorrow", "add hobby ~30h p3", "plan my week")
    turn = agent.at("2027-01-07 08:00").say("plan my day")
    assert blocks(turn, "2027-01-07")[0] == "1 09:00-12:00"


@pytest.mark.parametrize("name", ["house", "new house"])
def test_a_renamed_project_keeps_its_hours(agent, name):
    agent.chat("add mow ~1h #home", "#home hours are weekends 10 to 4", f"rename #home to {name}")
    assert [block["date"] for block in agent.say("plan my week")["plan"]] == ["2027-01-09"]


def test_a_repeat_that_gets_shorter_keeps_its_start(agent):
    agent.chat("add review every friday ~50m", "plan friday", "1 takes 20 minutes")
    [block] = agent.say("plan friday")["plan"]
    assert (block["start"], block["end"]) == ("09:00", "09:20")


@pytest.mark.parametrize(
    ("message", "plans_made"),
    [
        ("rename 1 to deck", 0),
        ("add a note to 1: use the new logo", 0),
        ("tag 1 @desk", 0),
        ("complete 1", 1),
        ("1 takes 2 hours", 1),
        ("add errand", 1),
    ],
)
def test_screens_plan_again_only_after_a_change_that_bears_on_the_plan(say, message, plans_made):
    assert say(message)["changed"]
    with mock.patch.object(planner, "make_plan", wraps=planner.make_plan) as make_plan:
        replies = [say(screen)["reply"] for screen in ("today", "next", "briefing", "tomorrow")]
    assert make_plan.call_count == plans_made
    assert ("deck" in replies[0]) == ("deck" in message)


@pytest.mark.parametrize(
    ("message", "searches"),
    [("complete the slides", 0), ("complete the tender", 1), ("I can work until 7", 1)],
)
def test_what_to_give_up_is_sought_again_only_with_other_work_or_more_time(say, message, searches):
    for title in ("tender", "audit", "grant"):
        say(f"add {title} ~6h deadline today")
    say("plan my day")
    with mock.patch.object(mending, "best_schedule", wraps=mending.best_schedule) as search:
        say(message)
        say("today")
    assert search.call_count == searches


@pytest.mark.parametrize(
    ("message", "correction", "meant"),
    [
        ("I'm running late", "no wait, an hour", "I'm running an hour late"),
        ("I did an hour on the report", "actually it was 2h", "I did 2h on the report"),
        ("keep Thursday free", "actually just 2 to 4", "keep Thursday 2 to 4 free"),
        ("keep Thursday free", "no, the morning", "keep Thursday morning free"),
        ("keep Thursday free", "sorry, Friday", "keep Friday free"),
    ],
)
def test_a_correction_takes_the_place_of_what_was_said(say, message, correction, meant):
    def outcome(turn):
        loads = say("plan my week")["reply"].partition("Load")[2]
        return turn["reply"].splitlines()[0], loads, say("show 3")["reply"]

    wanted = outcome(say(meant))
    say("undo")
    say(message)
    assert outcome(say(correction)) == wanted


def test_logged_time_has_totals_also_once_the_task_is_done(agent):
    say = agent.conversation()
    for message in ("add report ~3h #acme", "add filing", "I did 2 hours on 1 yesterday"):
        say(message)
    assert "Logged: 2h (yesterday); 1h left" in say("show 1")["reply"]
    for message in ("complete 1", "I spent 90 minutes on it", "I did 15 minutes on 2"):
        say(message)
    totals = "3h 30m (yesterday 2h, today 1h 30m); 30m over its estimate"
    assert totals in say("how long did I spend on 1?")["reply"]
    assert "Time logged: 3h 45m\n#acme 3h 30m · no project 15m" in say("weekly review")["reply"]
    assert "on #acme today: 1h 30m" in say("how many hours did I log on #acme today?")["reply"]
    assert "Time logged" not in agent.at("2027-01-11 08:00").say("weekly review")["reply"]


def test_an_older_pin_follows_a_newer_one_and_stays_there(say):
    say("do the report first")
    say("pin budget at 8:30am")
    assert "overlaps" not in say("pin slides at 9:30am")["reply"]
    assert blocks(say("plan my day")) == ["2 08:30-09:30", "1 09:30-10:30", "3 10:30-13:30"]
    say("complete 1 and 2")
    assert blocks(say("plan my day")) == ["3 10:30-13:30"]


def test_a_delay_can_be_corrected_and_takes_pins_past_a_timed_task(agent):
    say = agent.at("2027-01-04 11:00").conversation()
    for message in ("add deck ~1h", "add call today 1pm ~1h", "plan my afternoon", "pin 1 at 12"):
        say(message)
    assert blocks(say("I'm running an hour late")) == ["2 13:00-14:00", "1 14:00-15:00"]
    assert "goes on at 12:30" in say("no, 30 minutes")["reply"]


def test_time_offered_on_a_day_off_takes_none_from_its_own_tasks(agent):
    say = agent.at("2027-01-08 19:00").conversation()
    say("add memo ~3h deadline sunday")
    say("add laundry saturday ~1h")
    planned = say("plan tomorrow")
    assert not late(planned)
    assert "free" not in planned["reply"]
    assert "2 09:00-10:00" in blocks(say("I can work Saturday afternoon"), "2027-01-09")
