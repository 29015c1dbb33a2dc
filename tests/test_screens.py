"""Today, the lists and the reports, as a pipe and a terminal get them."""

import random
import re

import pytest
import wcwidth

import task_agent
from assistant.toolkit import Options, Request
from frontends import render
from tests.support.cli import ids, titles

pytestmark = pytest.mark.in_process

DAY = (
    "add post the form yesterday",
    "add ring Al today at 3pm ~30m",
    "add draft the talk today #conf p1 ~2h",
    "add subtasks to 3: outline, slides",
    "add stretch every day at 9am",
    "add haircut tomorrow",
    "add taxes on 20 March",
    "add oil the gate",
)


@pytest.fixture
def calendar(agent):
    events = (("Stand-up", "0104T1000", "0104T1030"), ("Lunch", "0105T1200", "0105T1300"))
    entries = "".join(
        f"BEGIN:VEVENT\nUID:{title}\nSUMMARY:{title}\nDTSTART:2027{start}00\nDTEND:2027{end}00\n"
        "END:VEVENT\n"
        for title, start, end in events
    )
    path = agent.folder / "mine.ics"
    path.write_text(f"BEGIN:VCALENDAR\n{entries}END:VCALENDAR\n")
    agent.env["TASK_AGENT_CALENDARS"] = str(path)
    return path


def outline(turn):
    """Each line without its details."""
    return [line.partition(" (")[0] for line in turn["reply"].splitlines()]


def drawn(agent, message, width, lines=None):
    with agent.running():
        request = Request(message=message, options=Options(channel="terminal", lines=lines))
        (part,) = task_agent.respond(request).parts
        return render.text_of(part, request.now, width).splitlines()


def test_today_is_the_schedule_then_the_overdue_then_the_rest(agent, calendar):
    turn = agent.chat(*DAY, "today")[-1]
    assert outline(turn) == [
        "Today, Mon 4 Jan",
        "3 tasks · 1 overdue · 2h 30m of work · 30m of events",
        "Schedule",
        "#6 stretch",
        "10:00–10:30 Stand-up",
        "#2 ring Al",
        "Overdue",
        "#1 post the form",
        "Any time",
        "#3 draft the talk",
    ]
    assert ids(turn["shown"]) == [6, 2, 1, 3]


def test_tomorrow_and_the_week_look_the_same(agent, calendar):
    tomorrow, week = agent.chat(*DAY, "tomorrow", "this week")[-2:]
    day = ["#6 stretch", "12:00–13:00 Lunch", "#7 haircut"]
    assert [line for line in outline(tomorrow) if line in day] == day
    assert "\n".join(["Tomorrow, Tue 5 Jan", *day, "Wed 6 Jan"]) in "\n".join(outline(week))


def test_a_calendar_that_cannot_be_read_is_said(agent, calendar):
    calendar.unlink()
    assert "was not found" in agent.say("today")["reply"]


def test_neither_the_overdue_nor_today_crowds_out_the_other(agent):
    say = agent.conversation()
    for n in range(25):
        say(f"add old{n} yesterday")
        say(f"add new{n} today")
    pages = [say(message)["shown"] for message in ("today", "more", "more")]
    assert [title[:3] for title in titles(pages[0])] == ["old"] * 3 + ["new"] * 17
    assert sorted(task_id for page in pages for task_id in ids(page)) == list(range(1, 51))


def test_the_list_is_grouped_with_subtasks_under_their_parent(agent):
    assert outline(agent.chat(*DAY, "list")[-1]) == [
        "Open tasks: 9",
        "Overdue",
        "#1 post the form",
        "Today, Mon 4 Jan",
        "#6 stretch",
        "#2 ring Al",
        "#3 draft the talk",
        "#4 outline",
        "#5 slides",
        "Tomorrow, Tue 5 Jan",
        "#7 haircut",
        "Later",
        "#8 taxes",
        "No date",
        "#9 oil the gate",
    ]


def test_a_terminal_has_columns_and_nests_subtasks(agent):
    agent.chat(*DAY)
    rows = {line[:2]: line for line in drawn(agent, "list", 100) if line.startswith("#")}
    assert rows["#1"].index("Yesterday") == rows["#2"].index("15:00") == rows["#8"].index("Sat")
    assert rows["#2"].index("~30m") == rows["#3"].index("~2h")
    assert re.split(" {2,}", rows["#3"]) == [
        "#3 draft the talk",
        "0/2 done",
        "#conf",
        "!high",
        "~2h",
    ]
    assert rows["#4"] == "#4 └ outline"
    assert rows["#6"].endswith("↻ every day")


def test_a_page_fits_the_window_with_its_headings(agent):
    agent.chat(*DAY)
    lines = drawn(agent, "list", 100, lines=12)
    assert len(lines) <= 12 + 3
    assert lines[-1] == '3 more tasks: say "more".'


def test_any_row_fits_any_width_and_loses_no_word(agent):
    chance = random.Random(14)
    details = ["today", "Friday 5pm", "every other Tuesday at 7 until March", "deadline 20 Jan"]
    details += ["", "yesterday", "tomorrow"]
    for n in range(14):
        title = " ".join(chance.choices(["wug", "買い物", "x" * 15], k=chance.randint(1, 9)))
        marks = chance.sample(["p1", "~90m", "#home", f"#{'long' * 7}", "@one @two"], 2)
        agent.say(f"add {title} end{n} {chance.choice(details)} {' '.join(marks)}")
    agent.say("make 2 a subtask of 1")
    for width in (30, 40, 61, 80, 120):
        for message in ("list", "next", "briefing", "weekly review", "projects", "help"):
            lines = drawn(agent, message, width)
            assert max(map(wcwidth.wcswidth, lines)) <= width, (message, width)
        assert len(re.findall(r"end\d", " ".join(drawn(agent, "list", width)))) == 14


@pytest.mark.parametrize(
    ("settings", "time"),
    [
        ({"LANG": "en_US.UTF-8"}, "4:30pm"),
        ({"LANG": "en_GB.UTF-8"}, "16:30"),
        ({"LANG": "fr_CA.UTF-8"}, "16:30"),
        ({"LANG": "en_US.UTF-8", "TASK_AGENT_CLOCK": "24"}, "16:30"),
    ],
)
def test_the_clock_follows_the_locale_but_not_in_json(agent, settings, time):
    agent.env |= settings
    turn = agent.chat("add tea today at 16:30", "today")[-1]
    assert f"#1 tea (Mon 4 Jan, {time})" in turn["reply"]
    assert turn["shown"][0]["due_time"] == "16:30"


def test_the_review_has_projects_streaks_and_the_week_ahead(agent):
    agent.at("2026-12-01 08:00").say("add idle #attic")
    agent.at("2027-01-01 08:00")
    agent.chat("add jog every day", "add roof #shed", "add door Tuesday ~1h #shed")
    for day in (1, 2, 3):
        agent.at(f"2027-01-0{day} 12:00").say("complete jog")
    review = agent.at("2027-01-04 08:00").chat("complete 3", "weekly review")[-1]["reply"]
    assert "#shed: 1 done, 1 added; 1 left\n#attic: no movement; 1 left" in review
    assert "jog (3 in a row)" in review
    assert "Tue ██ 2 (1h)\nWed █ 1" in review


def test_how_to_pair_is_said_once(agent):
    replies = [agent.say(m)["reply"] for m in ("add tea at 4pm", "add jam at 5pm", "briefing")]
    assert ["pair Telegram" in reply for reply in replies] == [True, False, False]
    assert "Nothing is running" in replies[1]


def test_not_done_is_enough(agent):
    assert agent.say("delete 9")["reply"] == "Not done: There is no task 9."


def test_a_chat_opens_with_a_glance(agent):
    agent.chat(*DAY)
    assert "\nToday: 3 tasks due, 1 overdue. Next: #6 stretch at 09:00.\n" in agent.run().stdout


def test_a_planned_day_shows_its_blocks_and_what_was_logged(agent):
    agent.chat("add thesis ~12h deadline Friday #uni", "plan my week", "I did 2 hours on 1")
    tomorrow = agent.say("tomorrow")["reply"]
    assert "1 task · " in tomorrow
    assert "#1 thesis (09:00–" in tomorrow
    assert "2 hours logged" in tomorrow
    assert "10h to go" in agent.say("#uni")["reply"]


def test_this_week_owns_up_to_what_is_older(agent):
    agent.say("add post the form today")
    assert "1 overdue from earlier days" in agent.at("2027-01-13 08:00").say("this week")["reply"]


def test_the_briefing_counts_no_habit_as_coming_up_and_no_trouble_that_is_not_there(agent):
    agent.chat("add stretch daily at 7pm", "add dentist Friday at 3pm")
    assert "Coming up: 1\n" in agent.say("briefing")["reply"]
    assert "Completed by day" not in agent.say("weekly review")["reply"]


@pytest.mark.parametrize(
    "message",
    [
        "push everything else to tomorrow",
        "move the rest to Tuesday",
        "I won't get to the slides today",
    ],
)
def test_giving_up_on_today_is_asked_about(agent, message):
    agent.chat("add slides today", "add rent Friday")
    asked, moved = agent.chat(message, "yes")
    assert asked["question"]
    assert [(task["id"], task["due_date"]) for task in moved["changed"]] == [(1, "2027-01-05")]


@pytest.mark.parametrize(
    ("message", "tool"),
    [
        ("I'm sick today", "adjust_plan"),
        ("what should I drop?", "check_fit"),
        ("can I still make Friday?", "check_fit"),
        ("slides took longer, still 2 hours to go", "set_time_left"),
        ("sports day is 20 Jan", "add_task"),
    ],
)
def test_the_talk_of_a_working_day(agent, message, tool):
    agent.chat("add slides ~3h deadline Friday", "plan my week")
    assert [call["tool"] for call in agent.say(message)["calls"]] == [tool]


def test_someday_is_no_part_of_a_title(agent):
    [task] = agent.say("add learn the cello at some point")["changed"]
    assert (task["title"], task["due_date"]) == ("learn the cello", None)


@pytest.mark.parametrize("message", ["yesterday's drops done", "took last night's drops"])
def test_a_dose_that_was_not_ticked_off_is_named_by_its_day(agent, message):
    agent.say("add drops every day at 9pm")
    ticked, _ = agent.at("2027-01-06 22:00").say(message)["changed"]
    assert (ticked["status"], ticked["due_date"]) == ("completed", "2027-01-05")
