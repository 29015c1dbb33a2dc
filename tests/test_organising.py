"""Views, details, names, repeats and text that stays text, by sentence and with no key."""

import pytest

from tests.support.cli import ids, titles
from tests.support.groq import call

pytestmark = pytest.mark.in_process


def last(agent, *messages):
    return agent.chat(*messages)[-1]


def due(turn):
    return turn["changed"][-1]["due_date"], turn["changed"][-1]["due_time"]


def test_views_combine(agent):
    agent.chat(
        "add undated",
        "add late yesterday #home",
        "add today's at 5pm @phone",
        "add midweek Wednesday project:home.garden +phone p1",
        "add far in 3 weeks #homework",
        "add sleeping wait:march",
        "add finished",
        "complete 7",
        "add binned",
        "delete 8",
    )
    views = {
        "what's on my list?": [2, 3, 4, 5, 1],
        "what's due today?": [3, 2],
        "show overdue": [2],
        "upcoming": [3, 4, 5],
        "what do I have this week?": [3, 4],
        "undated tasks": [1],
        "show #HOME": [2, 4],
        "what's on my homework list?": [5],
        "urgent tasks @phone due this week": [4],
        "show hidden tasks": [6],
        "what did I finish today?": [7],
        "what did I finish yesterday?": [],
        "show deleted tasks": [8],
    }
    turns = agent.chat(*views)
    assert dict(zip(views, (ids(turn["shown"]) for turn in turns), strict=True)) == views
    assert "1 hidden for now" in turns[0]["reply"]
    assert "1 overdue from earlier days" in turns[3]["reply"]
    assert "Wed 6 Jan\n#4 midweek" in turns[3]["reply"]
    assert 6 in ids(agent.at("2027-03-01 08:00").say("list")["shown"])


def test_more_goes_on_and_skips_nothing_after_a_change(agent):
    agent.chat(*(f"add job{n}" for n in range(45)))
    first = agent.say("list")
    assert '25 more tasks: say "more"' in first["reply"]
    agent.say("complete the first one")
    pages = [first, agent.say("more"), agent.say("more")]
    assert [task["id"] for page in pages for task in page["shown"]] == list(range(1, 46))
    assert agent.say("more")["reply"] == "There is no more to show."


def test_search_ignores_case_and_accents_and_takes_any_text(agent):
    agent.chat("add Book the Café", "add plumber", "note 2: about the BOILERS", "add 買い物に行く")
    searches = {
        "find cafe": [1],
        "find boiler": [2],
        "find plumb": [2],
        "find plumber p2": [2],
        "do I have anything about the boiler?": [2],
        "is the café on my list?": [1],
        "find 物": [3],
        'find a"OR*': [],
        "find %": [],
    }
    assert [ids(turn["shown"]) for turn in agent.chat(*searches)] == list(searches.values())


def test_names_pointers_and_questions(agent):
    agent.chat("add Call Dan", "add Write report", "add Send report on Friday", "add report")
    assert ids(agent.say("complete report")["changed"]) == [4]
    which = agent.say("delete the report", "--yes")
    assert (sorted(ids(which["shown"])), which["changed"]) == ([2, 3], [])
    assert ids(agent.say("write")["changed"]) == [2]
    near = agent.say("complete call Dad", "--yes")
    assert (ids(near["shown"]), near["changed"]) == ([1], [])
    assert ids(agent.say("yes")["changed"]) == [1]
    assert "Fri 8 Jan" in agent.say("when is the report due?")["reply"]
    assert agent.say("make it urgent")["changed"][0]["priority"] == "high"
    assert "No open task matches" in agent.say("delete the walrus")["reply"]


def test_it_and_all_after_a_list(agent):
    agent.chat("add jog today", "add swim today", "add row")
    assert last(agent, "list", "complete it")["question"]
    assert ids(last(agent, "what's due today?", "mark all as done")["changed"]) == [1, 2]


def test_everything_about_one_task(agent):
    shown = last(
        agent,
        "add Paint fence Friday #home @outside",
        "add Buy paint",
        "add a subtask to 1: sand it down",
        "1 is blocked by 2",
        "set the deadline of 1 to 20 Jan",
        "1 takes 2 hours",
        "add a note to 1: green",
        "add a note to fence: two coats",
        "1 modify -outside +garden",
        "show task 1",
    )
    assert shown["reply"].splitlines() == [
        "#1 Paint fence (Fri 8 Jan; deadline Wed 20 Jan; #home @garden; takes 2 hours; after #2)",
        "Added Mon 4 Jan, 08:00",
        "Subtask: #3 sand it down",
        "Blocked by: #2 Buy paint",
        "Notes: green",
        "two coats",
    ]


def test_details_through_the_model(agent, groq):
    details = {"project": "home", "tags": ["phone"], "deadline": "Friday", "estimate": 20}
    groq.script(call("add_task", title="A", **details), "Added.")
    groq.steps += [
        call("edit_task", task_id="A1", title="B"),
        call("edit_task", task_id=1, project="none"),
    ]
    added, edited = agent.chat("add A to project home", "no project for it")
    stored = {name: added["changed"][0][name] for name in details}
    assert stored == details | {"deadline": "2027-01-08"}
    assert edited["changed"][0]["project"] is None


def test_subtasks_close_and_reopen_with_their_parent_and_loops_are_refused(agent):
    agent.chat("add move house", "add subtask to 1: pack", "add subtask to 2: boxes")
    assert "its own subtasks" in agent.say("make 1 a subtask of 3")["reply"]
    assert "waiting for itself" in last(agent, "1 is blocked by 2", "2 is blocked by 1")["reply"]
    assert ids(agent.say("delete 1")["changed"]) == [1, 2, 3]
    agent.say("restore move house")
    assert len(agent.open_titles()) == 3


@pytest.mark.parametrize(
    ("start", "move", "expected"),
    [
        ("Friday at 5pm", "move it to Monday", ("2027-01-11", "17:00")),
        ("Friday at 5pm", "move it to 8", ("2027-01-08", "08:00")),
        ("Friday at 5pm", "postpone it by 2 days", ("2027-01-10", "17:00")),
        ("Friday at 5pm", "push it back an hour", ("2027-01-08", "18:00")),
        ("Friday at 5pm", "make it all day", ("2027-01-08", None)),
        ("Friday", "make it repeat every week", ("2027-01-08", None)),
        ("yesterday", "postpone it", ("2027-01-05", None)),
        ("Friday", "remove the due date from it", (None, None)),
    ],
)
def test_a_move_keeps_what_it_does_not_mention(agent, start, move, expected):
    assert due(last(agent, f"add dentist {start}", move)) == expected


@pytest.mark.parametrize(
    ("message", "days"),
    [
        ("add rent monthly on the 31st", ["01-31", "02-28", "03-31", "04-30"]),
        ("add nursery fee monthly on the 30th", ["01-30", "02-28", "03-30", "04-30"]),
    ],
)
def test_month_ends(agent, message, days):
    turns = agent.chat(message, "complete 1", "complete 2", "complete 3")
    assert [due(turn)[0][5:] for turn in turns] == days
    assert len(agent.open_titles()) == 1


def test_a_neglected_series_has_one_open_task_and_keeps_its_time_over_a_clock_change(agent):
    agent.chat("add bins every Tuesday 7pm", "add subtask to 1: glass")
    agent.at("2027-03-09 19:30").say("complete bins")
    bins, glass = (task for task in agent.tasks() if task["status"] == "pending")
    assert (bins["due_date"], bins["due_time"], glass["parent_id"]) == ("2027-03-16", "19:00", 3)


def test_moving_one_occurrence_leaves_the_series_alone(agent):
    turns = agent.chat(
        "add timesheet every Monday 9am",
        "push the timesheet to Wednesday",
        "complete the timesheet",
        "skip the timesheet",
        "stop repeating the timesheet",
        "complete the timesheet",
    )
    assert [due(turn)[0][8:] for turn in turns[:4]] == ["04", "06", "11", "18"]
    assert {due(turn)[1] for turn in turns} == {"09:00"}
    assert agent.open_titles() == []


def test_a_series_ends_with_its_count_or_counts_from_completion(agent):
    agent.chat("add pills daily 2 times", "complete pills", "complete pills")
    agent.say("add water plants 3 days after I finish it")
    assert due(agent.at("2027-01-20 08:00").say("complete plants")) == ("2027-01-23", None)
    assert agent.open_titles() == ["water plants"]


def test_travel_keeps_instants_and_wall_clocks_apart(agent):
    for message in ("add oven in 2 hours", "add run at 6pm", "add call at 3pm Pacific"):
        agent.say(message)
    agent.at("2027-01-04 13:30", "Europe/London")
    assert [task["due_time"] for task in agent.tasks()] == ["15:00", "18:00", "23:00"]
    assert not agent.say("undo")["question"]


def test_tomorrow_in_the_small_hours_says_how_to_mean_this_morning(agent):
    agent.at("2027-01-05 01:00")
    assert 'say "move 1 to today"' in agent.say("add gym tomorrow at 9am")["reply"]
    assert due(agent.say("move 1 to today")) == ("2027-01-05", "09:00")


def test_completed_today_goes_by_the_local_day_of_completion(agent):
    agent.at("2027-01-01 12:00", "America/Los_Angeles").say("add old")
    agent.at("2027-01-04 18:30").say("complete 1")
    script = "import database; print(database.get_daily_briefing()['completed_today'])"
    assert agent.python(script) == "1\n"
    assert agent.at("2027-01-05 00:30").python(script) == "0\n"


def test_text_stays_text(agent):
    title = "a\x1b[2Jb \x9b1m \u202e [red]c[/] '); DROP TABLE tasks; --"
    output = agent.run(input=f'add "{title}"\nlist\nbriefing\nshow task 1\nundo\nredo\n').stdout
    assert not {"\x1b", "\x9b", "\u202e"} & set(output)
    assert "[red]c[/]" in output
    assert titles(agent.say("list")["shown"]) == [title]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("add " + "x" * 501, "the limit is 500"),
        ("add " + "word " * 2_000, "the limit is 10,000"),
        ("add party on February 30", "February"),
    ],
    ids=["title", "message", "date"],
)
def test_bad_input_is_refused_with_its_cause(agent, message, cause):
    assert cause in agent.say(message)["reply"]
    assert agent.tasks() == []


def test_notes_have_a_limit(agent):
    turns = agent.chat("add diary", *[f"note 1: {'x' * 9_000}"] * 3)
    assert "the limit is 20,000" in turns[-1]["reply"]
    assert len(agent.tasks()[0]["description"]) == 18_001


def test_a_pasted_block_is_one_message(agent):
    turn = agent.say("add these:\n- milk\n- call Sam tomorrow")
    assert titles(turn["changed"]) == ["milk", "call Sam"]
    agent.say("undo")
    assert agent.say("1. bread\n2. jam")["question"]
    assert titles(agent.say("yes")["changed"]) == ["bread", "jam"]


def test_a_word_that_only_looks_alike_is_a_suggestion(agent):
    agent.chat("add Organize the garage", "add Learn C++", "add Buy groceries", "add Bake bread")
    for name in ("organ", "learn C#"):
        assert agent.say(f"delete {name}")["question"]
    assert ids(agent.say("complete grocery and baking")["changed"]) == [3, 4]


def test_it_is_forgotten_once_the_talk_has_moved_on(agent, groq):
    agent.env["TASK_AGENT_FAST_PATH"] = "on"
    groq.script("Shall I delete the report?", "Which one?")
    turns = agent.chat("add milk", "is the report still needed?", "delete it")
    assert (turns[-1]["via"], agent.open_titles()) == ("model", ["milk"])
    assert not last(agent, "add eggs", "add party on Feb 30", "make it urgent")["changed"]


def test_a_day_answers_the_models_question_also_in_the_next_command(agent, groq):
    agent.env["TASK_AGENT_FAST_PATH"] = "on"
    groq.script("Friday or Saturday?", call("add_task", title="Mow", due_date="Friday"))
    agent.say("the lawn needs mowing towards the weekend")
    assert titles(agent.say("Friday")["changed"]) == ["Mow"]
    assert "lawn" in groq.chats[1]["messages"][1]["content"]


def test_the_model_goes_on_after_its_question_is_answered(agent, groq):
    groq.script(call("add_task", title="red pen", also=[{"title": "blue pen"}]), "Added.")
    groq.steps += [call("delete_task", task_id="pen"), call("add_task", title="eggs")]
    for message in ("add two pens", "delete the pen and add eggs", "the blue one"):
        agent.say(message)
    assert agent.open_titles() == ["red pen", "eggs"]
    groq.script(call("undo"))
    assert 'Undid "delete the pen and add eggs"' in agent.say("undo")["reply"]


def test_reopening_an_occurrence_takes_its_series_back(agent):
    turns = agent.chat(
        "add bins every Tuesday 3 times", "complete 1", "move 1 to Friday", "reopen 1"
    )
    assert "goes on as #2" in turns[2]["reply"]
    (task,) = (task for task in agent.tasks() if task["status"] == "pending")
    assert (task["id"], task["repeat"]) == (1, turns[0]["changed"][0]["repeat"])


def test_a_whole_series_gets_a_new_time_or_an_end(agent):
    agent.chat(
        "add standup every Monday 9am", "move 1 to 11am from now on", "repeat 1 until 12 Jan"
    )
    assert due(agent.say("complete 1")) == ("2027-01-11", "11:00")
    agent.say("complete 2")
    assert agent.open_titles() == []


def test_projects_can_be_listed_and_renamed(agent):
    agent.chat("add paint #home @diy", "add mop #home", "add loose", "rename #home to #house")
    assert (
        agent.say("show my projects")["reply"] == "Projects\n#house: 2 open\n\nTags\n@diy: 1 open"
    )
    assert titles(agent.say("inbox")["shown"]) == ["loose"]


def test_one_bad_line_of_a_pasted_list_does_not_stop_the_rest(agent):
    done = agent.run("add these:\n- milk\n- party on Feb 30\n- eggs")
    assert (done.returncode, agent.open_titles()) == (1, ["milk", "eggs"])


def test_a_heading_spells_the_project_as_it_is(agent):
    turns = agent.chat("add gadget #nonessential", "show #nonessential", "inbox")
    assert turns[1]["reply"].startswith("Open tasks in #nonessential: 1")
    assert turns[2]["reply"] == "No open tasks in no project."


def test_an_exception_may_be_a_project(agent):
    agent.chat("add report #work", "add work out", "add sweep #home", "add rest")
    assert ids(agent.say("move everything except #work to Friday")["changed"]) == [2, 3, 4]
    assert ids(agent.say("move everything except work and 4 to Monday")["changed"]) == [3]
    assert ids(agent.say("show everything but home")["shown"]) == [2, 4, 1]


def test_many_tasks_are_shown_as_a_list_and_none_is_left_out(agent):
    agent.chat(*(f"add chore {letter}" for letter in "abcdefg"))
    assert ids(agent.say("show 1-7")["shown"]) == [1, 2, 3, 4, 5, 6, 7]


def test_a_copy_has_open_subtasks_that_keep_their_distance_and_their_order(agent):
    agent.chat(
        "add newsletter every Friday #club",
        "add a subtask to 1: draft Wednesday 3pm",
        "add a subtask to 1: proofread",
        "3 is blocked by 2",
        "complete 2",
    )
    copies = agent.say("copy the newsletter to 15 January")["changed"]
    fields = ("title", "status", "due_date", "repeat", "project", "parent_id", "blocked_by")
    assert [tuple(task[name] for name in fields) for task in copies] == [
        ("newsletter", "pending", "2027-01-15", None, "club", None, []),
        ("draft", "pending", "2027-01-13", None, "club", 4, []),
        ("proofread", "pending", None, None, "club", 4, [5]),
    ]
    assert len({task["uid"] for task in agent.tasks()}) == 6
    agent.say("undo")
    assert ids(agent.tasks()) == [1, 2, 3]
