"""Asking for a plan, and being warned, with no key."""

from unittest.mock import Mock

import pytest

from assistant.planning import planner
from tests.support.cli import ids
from tests.support.planning import blocks, calendar, event, late, use_calendar

pytestmark = pytest.mark.in_process

TOO_MUCH = (
    "add essay ~12h deadline tomorrow p1",
    "add poster ~9h deadline tomorrow p3",
)


def test_a_day_is_a_timeline_with_reasons_and_no_task_changes(agent):
    use_calendar(agent, event("Review", "1000", "1100"))
    agent.chat("add essay ~2h deadline friday", "add ring Jo today at 3pm ~15m", "add tidy up")
    before = agent.tasks()
    turn = agent.say("plan my day")
    assert turn["reply"].splitlines()[:8] == [
        "Plan for today, Mon 4 Jan",
        "2h 45m planned · 1h busy · 5h 15m free",
        "#3 tidy up (09:00–09:30; next in line · guessed)",
        "09:30–10:00 Free",
        "10:00–11:00 Review",
        "#1 essay (11:00–13:00; deadline Friday)",
        "13:00–15:00 Free",
        "#2 ring Jo (15:00–15:15; at its set time)",
    ]
    assert turn["plan"][0] == {"task_id": 3, "date": "2027-01-04", "start": "09:00", "end": "09:30"}
    assert (turn["late"], turn["changed"], agent.tasks()) == ([], [], before)


def test_a_week_has_each_occurrence_and_a_bar_for_each_day(agent):
    agent.chat(
        "add standup every mon and thu at 9:30 ~15m",
        "add invoice wednesday ~1h",
        "add stretch every 45 minutes between 9am and 5pm",
        "add shelves saturday ~2h",
    )
    turn = agent.say("plan my week")
    days = [(block["task_id"], block["date"][-2:]) for block in turn["plan"]]
    assert days == [(1, "04"), (2, "06"), (1, "07"), (4, "09")]
    assert "Load\nMon 4 Jan: 15m of 9h\nTue 5 Jan: 0h of 9h\nWed 6 Jan: 1h of 9h\n" in turn["reply"]


@pytest.mark.parametrize(
    ("message", "day", "start"),
    [
        ("plan tomorrow", "05", "09:00"),
        ("plan my afternoon", "04", "12:00"),
        ("plan next week", "11", "09:00"),
    ],
)
def test_the_best_task_goes_into_the_period_that_was_asked_for(agent, message, day, start):
    agent.say("add essay ~1h")
    (block,) = agent.say(message)["plan"]
    assert (block["date"][-2:], block["start"]) == (day, start)
    assert blocks(agent.say("plan my day")) == ["1 09:00-10:00"]


def test_at_the_weekend_my_week_is_the_coming_one(agent):
    agent.at("2027-01-09 10:00").say("add essay ~1h")
    assert "day off" in agent.say("plan my day")["reply"]
    assert blocks(agent.say("plan my week"), "2027-01-11") == ["1 09:00-10:00"]


def test_a_plan_looks_past_its_period_and_refuses_the_past(agent):
    agent.say("add thesis ~50h deadline friday")
    turn = agent.say("plan my day")
    assert (blocks(turn), late(turn)) == (["1 09:00-18:00"], {1: 300})
    assert "That day is over" in agent.say("plan yesterday")["reply"]
    assert "two years" in agent.say("plan until 2031-05-01")["reply"]


def test_a_checklist_is_one_line_and_takes_no_time(agent):
    _, _, ranking, plan = agent.chat("add milk to my shopping list", "add essay", "next", "plan")
    assert (blocks(plan), ids(ranking["shown"])) == (["2 09:00-09:30"], [2])
    assert all("#shopping: 1 item" in turn["reply"] for turn in (ranking, plan))
    assert "checklist" in agent.say("why isn't 1 in the plan?")["reply"]


def test_an_item_that_a_task_waits_for_is_planned_before_it(agent):
    agent.chat("add film and tape to my shopping list", "add photo shoot", "3 is blocked by 1")
    assert [block["task_id"] for block in agent.say("plan my day")["plan"]] == [1, 3]
    assert ids(agent.say("what should I do next?")["shown"]) == [1]


def test_the_plan_is_made_again_only_when_a_change_can_bear_on_it(agent, monkeypatch):
    say = agent.conversation()
    say("add essay ~30h tomorrow")
    say("plan my week")
    made = Mock(wraps=planner.make_plan)
    monkeypatch.setattr(planner, "make_plan", made)
    for message in ("today", "add poster tomorrow", "briefing", "what should I do next?"):
        say(message)
    assert made.call_count == 0
    say("add slides today")
    assert 3 in ids(say("what should I do next?")["shown"])
    assert made.call_count == 1


def test_declined_and_free_events_take_no_time(agent):
    use_calendar(
        agent,
        event("Declined", "0900", "1000", "ATTENDEE;PARTSTAT=DECLINED:mailto:me@example.org"),
        event("Optional", "1000", "1100", "TRANSP:TRANSPARENT"),
        event("Real", "1100", "1700"),
    )
    agent.say("add essay ~2h deadline today")
    assert blocks(agent.say("plan my day")) == ["1 09:00-11:00"]


def test_a_calendar_that_cannot_be_read_is_said_and_its_last_events_hold(agent):
    path = use_calendar(agent, event("Review", "0900", "1100"))
    agent.chat("add essay ~1h", "plan my day")
    path.unlink()
    turn = agent.say("plan my day from scratch")
    assert blocks(turn) == ["1 11:00-12:00"]
    assert "was not found" in turn["reply"]
    assert "when last read (today)" in turn["reply"]
    for message in ("am I overbooked today?", "I'm running 10 minutes late", "today"):
        assert "was not found" in agent.say(message)["reply"], message


def test_a_plan_fetches_the_calendar_anew_and_a_receipt_never_does(agent, lookups):
    agent.env["TASK_AGENT_CALENDARS"] = f"{lookups.url}/work.ics"
    lookups.calendars["/work.ics"] = calendar()
    assert "short by" in agent.chat(*TOO_MUCH)[1]["reply"]
    assert lookups.requests == []
    agent.chat("delete 1 and 2", "add slides ~1h", "add budget ~1h", "add agenda ~1h")
    assert blocks(agent.say("plan my day"))[0] == "3 09:00-10:00"
    lookups.calendars["/work.ics"] = calendar(event("New", "0900", "1000"))
    assert blocks(agent.say("plan my day")) == ["4 10:00-11:00", "5 11:00-12:00", "3 12:00-13:00"]


def test_an_overload_is_exact_and_its_way_out_is_one_change(agent):
    agent.chat(*TOO_MUCH)
    before = agent.tasks()
    asked, agreed, again = agent.chat("can I fit everything in this week?", "yes", "plan my week")
    assert asked["reply"].startswith("3 hours short by tomorrow\n21 hours due · 45 hours free")
    assert "#2 poster: deadline Tue 5 Jan → Wed 6 Jan" in asked["reply"]
    assert (asked["question"], asked["changed"], late(asked)) == (True, [], {2: 180})
    assert [(task["id"], task["deadline"]) for task in agreed["changed"]] == [(2, "2027-01-06")]
    assert (again["late"], again["question"]) == ([], False)
    agent.say("undo", "--yes")
    assert agent.tasks() == before


def test_only_a_yes_to_the_same_dates_moves_them(agent):
    agent.chat(*TOO_MUCH)
    assert agent.say("plan my week", "--yes")["changed"] == []
    agent.chat("set the deadline of 2 to today")
    assert "has changed since" in agent.say("yes")["reply"]
    assert ids(agent.say("make it fit", "--yes")["changed"]) == [2]


def test_an_overbooked_day_has_figures_and_is_no_alarm_if_earlier_days_have_room(agent):
    agent.chat(*(f"add {title} wednesday ~4h" for title in ("plaster", "paint", "tile")))
    turn = agent.say("am I overbooked on Wednesday?")
    assert turn["reply"].splitlines() == [
        "Wed 6 Jan: overbooked by 3 hours",
        "12 hours due · 9 hours free",
        "The plan does 5 hours of it on earlier days, and then it all fits.",
    ]
    assert "Thu 7 Jan: everything fits" in agent.say("is Thursday too full?")["reply"]
    assert "09:00" not in agent.say("today")["reply"]  # asking this starts no plan


def test_without_a_proof_nothing_is_called_short(agent):
    agent.env["TASK_AGENT_HOURS"] = "Mon-Fri 09:00-09:45,10:00-10:45"
    agent.say("add exam ~1h deadline friday")
    reply = agent.say("plan my week")["reply"]
    assert ("couldn't fit 1 hour" in reply, "short" in reply) == (True, False)


@pytest.mark.parametrize(
    "messages",
    [
        ["add poster ~9h deadline tomorrow"],
        ["add poster ~9h deadline friday", "set the deadline of 2 to tomorrow"],
        ["add poster deadline tomorrow", "2 takes 9 hours"],
        ["add workshop tomorrow 9am-6pm"],
        ["add training every day at 9am ~270m"],
        ["add sources ~9h", "1 is blocked by 2"],
        ["add poster deadline tomorrow", "add a subtask to 2: printing ~9h"],
        ["hide 1 until tomorrow"],
    ],
)
def test_the_receipt_of_the_change_that_makes_a_deadline_impossible_says_so(agent, messages):
    *earlier, last, after = agent.chat(TOO_MUCH[0], *messages, "add water the ferns ~5m")
    assert "3 hours short by tomorrow" in last["reply"]
    assert not any("short" in turn["reply"] for turn in (*earlier, after))


@pytest.mark.parametrize(
    ("day", "hours", "warning", "asking"),
    [
        ("friday", 20, "5 hours short by Friday", "make it fit"),
        ("12 january", 36, "3 hours short by Tue 12 Jan", "make it fit until 12 January"),
    ],
)
def test_a_receipt_warns_of_dates_that_no_early_start_can_keep(agent, day, hours, warning, asking):
    first, second = agent.chat(f"add thesis ~30h due {day}", f"add grant ~{hours}h by {day}")
    assert "short" not in first["reply"]
    assert warning in second["reply"] and f'"{asking}"' in second["reply"]
    assert agent.say(asking, "--yes")["changed"]


def test_the_way_out_moves_other_work_since_a_repeat_keeps_its_deadlines(agent):
    agent.chat("add timesheet every friday ~3h deadline friday", "add audit ~43h deadline friday")
    assert ids(agent.say("make it fit", "--yes")["changed"]) == [2]
    assert agent.say("plan my week")["late"] == []


def test_a_daily_repeat_does_not_make_the_weekend_working_time(agent):
    plan = agent.chat("add diary every day ~15m", "plan my week")[-1]["reply"]
    assert "1h 45m planned · 43h 45m free" in plan
    assert "Sat 9 Jan: 15m on a day off" in plan
    assert "45 hours 30 minutes free" in agent.say("am I overloaded this week?")["reply"]


def test_a_part_of_a_day_counts_only_its_own_hours(agent):
    turns = agent.chat("add essay ~5h deadline today", "plan my day", "plan my afternoon")
    assert "\n2h planned\n" in turns[-1]["reply"]


def test_a_receipt_raises_no_alarm_over_guesses_or_work_that_is_done(agent):
    agent.at("2027-01-04 16:00")
    turns = agent.chat(
        *(f"add form {letter} deadline today" for letter in "abcde"),
        "add essay ~5h",
        "I did 4 hours on the essay",
        "set the deadline of 6 to today",
    )
    assert not any("short" in turn["reply"] for turn in turns)


def test_why_a_task_is_there_or_is_not(agent):
    agent.chat("add sources ~1h", "add essay ~2h deadline friday", "2 is blocked by 1")
    agent.chat("add taxes wait:friday", "plan my day")
    assert agent.say("why is sources there?")["reply"] == (
        "#1 sources is planned for 09:00–10:00. #2 waits for it, and is due Friday."
    )
    assert "hidden until Friday" in agent.say("why isn't taxes in the plan?")["reply"]


def test_next_never_offers_a_time_that_is_still_to_come(agent):
    agent.chat("add board meeting today at 3pm p1 ~15m", "add standup every day at 9:30 ~10m")
    agent.say("add filing ~10m")
    for _ in ("with no plan", "with one"):
        for message in ("what should I do next?", "I have 20 minutes"):
            assert ids(agent.say(message)["shown"]) == [3]
        agent.say("plan my day")
    assert ids(agent.at("2027-01-04 15:00").say("next")["shown"])[0] == 1


def test_next_follows_the_plan(agent):
    agent.chat("add essay ~2h p1", "add filing ~15m p3 #home", "add slides ~1h", "plan my day")
    agent.say("do the slides first")
    agent.at("2027-01-04 09:00")
    assert ids(agent.say("what should I do next?")["shown"])[0] == 3
    assert ids(agent.say("I have 20 minutes")["shown"]) == [2]
    assert ids(agent.say("next #home")["shown"]) == [2]


def test_a_short_gap_gets_the_plans_guesses_when_nothing_is_known_to_fit(agent):
    agent.chat("add water ferns every saturday", "add fix the gate", "add essay ~1h", "plan my day")
    assert ids(agent.say("I have 20 minutes")["shown"]) == [2]


def test_today_and_the_briefing_carry_the_plan_from_day_to_day_until_it_is_stopped(agent):
    agent.chat("add essay ~1h", "add invoice yesterday ~30m")
    assert ids(agent.say("today")["shown"]) == [2]
    agent.say("plan my day")
    agent.at("2027-01-05 08:00")
    today = agent.say("today")
    assert ids(today["shown"]) == [2, 1]
    assert ("09:30–10:30" in today["reply"], "more" in today["reply"]) == (True, False)
    assert "Your plan\n#2 invoice (09:00–09:30; was due Sun 3" in agent.say("briefing")["reply"]
    agent.say("stop planning")
    assert ids(agent.say("today")["shown"]) == [2]
    agent.say("undo")
    assert ids(agent.say("today")["shown"]) == [2, 1]


def test_hours_that_cannot_be_read_are_named_and_stop_nothing_else(agent):
    agent.chat("add essay", "plan my day")
    agent.env["TASK_AGENT_HOURS"] = "Mon-Fry 9-5"
    for message in ("plan my day", "today", "next", "add poster ~1h deadline friday"):
        turn = agent.say(message)
        assert 'TASK_AGENT_HOURS can\'t be read. In the hours, "fry"' in turn["reply"], message
        assert turn["calls"][0]["ok"] == (message != "plan my day")


def test_nobody_else_waits_for_the_planner_to_load(agent):
    script = """
import sys, task_agent
for message in ("add ring Jo tomorrow at 5pm", "add essay ~2h friday", "today", "next", "briefing"):
    task_agent.run_agent(message, [])
print([name for name in sys.modules if ".planning." in name or ".plans." in name])
"""
    assert agent.python(script) == "[]\n"


def test_a_plan_that_stands_is_shown_without_loading_the_planner(agent):
    agent.chat("add essay ~2h friday", "add filing", "plan my week", "keep 4-5 free")
    script = """
import sys, task_agent
replies = [task_agent.run_agent(message, []) for message in ("today", "next", "briefing")]
print(all("09:00" in reply for reply in replies), "assistant.planning.board" in sys.modules)
"""
    assert agent.python(script) == "True False\n"


def test_doctor_names_hours_that_cannot_be_read(agent):
    agent.env["TASK_AGENT_HOURS"] = "nine to five"
    done = agent.run("doctor")
    assert (done.returncode, "TASK_AGENT_HOURS can't be read" in done.stdout) == (1, True)


def test_the_calendars_free_time_is_within_the_hours(agent):
    use_calendar(agent, event("Review", "1000", "1100"))
    agent.env["TASK_AGENT_HOURS"] = "Mon-Fri 08:30-12:00,13:00-15:00"
    reply = agent.say("what's on my calendar today?")["reply"]
    assert "Free: 08:30–10:00, 11:00–12:00, 13:00–15:00" in reply


@pytest.mark.parametrize(
    "question", ["what's the plan today", "show my plan", "what is my game plan for today?"]
)
def test_asking_what_the_plan_is_starts_none_and_leaves_one_as_it_is(agent, question):
    agent.say("add essay ~1h")
    turn = agent.say(question)
    assert (blocks(turn), 'Say "plan today"' in turn["reply"]) == (["1 09:00-10:00"], True)
    assert agent.say("today")["shown"] == []
    agent.say("plan my afternoon")
    turn = agent.say(question)
    assert (blocks(turn), "not kept" in turn["reply"]) == (["1 12:00-13:00"], False)


def test_a_task_whose_set_time_has_passed_is_named_and_not_planned_without_a_deadline(agent):
    agent.chat("add dentist today at 9am ~1h", "add filing ~15m", "plan my day")
    agent.say("add tender today at 9am ~1h deadline friday")
    for moment, day in (("2027-01-04 11:00", "2027-01-04"), ("2027-01-05 11:00", "2027-01-05")):
        plan, upcoming, today = agent.at(moment).chat("plan my day", "next", "today")
        assert {block["task_id"] for block in plan["plan"] if block["date"] == day} == {2, 3}
        assert all("The time has passed for #1 dentist." in t["reply"] for t in (plan, upcoming))
        assert (1 in ids(upcoming["shown"]), 1 in ids(today["shown"])) == (False, True)
    assert "Overdue work is another 1 hour." in agent.say("am I overbooked today?")["reply"]


@pytest.mark.parametrize("earlier", ["today", "plan my week"])
def test_an_afternoon_has_no_gap_that_overdue_work_would_fit(agent, earlier):
    agent.at("2027-01-04 12:30").chat("add essay ~4h deadline today", "add taxes yesterday ~1h")
    agent.say(earlier)
    assert blocks(agent.say("plan my afternoon")) == ["1 12:30-16:30", "2 16:30-17:30"]


def test_a_whole_day_keeps_its_fifth_free_and_names_the_overdue_work_that_waits(agent):
    agent.chat("add essay ~7h deadline today", "add taxes yesterday ~1h")
    turn = agent.say("plan my day")
    assert blocks(turn) == ["1 09:00-16:00"]
    assert 'Overdue, and left for later: #2 taxes. "Do 2 next" puts it in.' in turn["reply"]
    assert blocks(agent.say("do 2 next"))[0] == "2 09:00-10:00"


def test_where_a_task_is_and_where_there_is_room(agent):
    agent.chat("add essay ~7h p1", "add garage ~90m p3", "add call tomorrow at 10am", "plan my day")
    assert "Planned: 09:00–16:00" in agent.say("show 1")["reply"]
    assert 'say "pin 2 today at 16:00"' in agent.say("when can I fit in the garage?")["reply"]
    assert agent.say("when can I fit in a 3-hour hike?")["reply"] == (
        "There is room for 3 hours: tomorrow 10:30–18:00, Wednesday 09:00–18:00, "
        "Thursday 09:00–18:00."
    )
    assert blocks(agent.say("pin 2 today at 16:00"))[-1] == "2 16:00-17:30"


def test_what_about_another_day_asks_the_same_of_it(agent):
    turns = agent.chat("add essay", "am I overbooked today?", "what about Thursday?")
    assert turns[-1]["reply"].startswith("Thu 7 Jan: everything fits")


def test_figures_count_subtasks_and_agree_with_the_shortfall(agent):
    say = agent.conversation()
    say("add thesis ~30h deadline friday")
    say("add subtask to 1: sources ~10h")
    say("add marking ~20h deadline thursday")
    week, friday = say("can I fit everything in this week"), say("am I overbooked on friday")
    assert week["reply"].startswith("5 hours short by Friday\n50 hours due · 45 hours free")
    assert "30 hours due" in friday["reply"]
    assert "all fits" not in friday["reply"]
    say("complete 2")
    say("I did 2 hours on the thesis")
    assert "18h of work" in say("friday")["reply"]
    assert "38h of work" in say("this week")["reply"]


def test_work_that_is_hidden_past_its_deadline_is_not_helped_by_an_evening(agent):
    _, planned = agent.chat("add memo ~2h deadline wednesday wait:friday", "plan my day")
    assert "work that can't start before Friday." in planned["reply"]
    assert "evening" not in planned["reply"]


def test_an_early_start_is_advised_only_if_it_would_be_enough(agent):
    ask = "can I fit everything in this week"
    turns = agent.chat("add paint tomorrow ~12h", ask, "add sand tomorrow ~8h", ask)
    assert ["early start" in turn["reply"] for turn in turns[1::2]] == [True, False]
