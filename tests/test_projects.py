"""Projects, and views of the list in any order."""

import random
from datetime import timedelta

import pytest

import database
from assistant import clock
from assistant.storage import agenda
from assistant.tasks.task import Task
from assistant.tasks.view import View
from assistant.toolkit import Request
from tests.support.cli import ids, titles
from tests.support.groq import call

pytestmark = pytest.mark.in_process

TASKS = (
    "add quote tomorrow #roof p1 ~2h",
    "add tiles yesterday #roof.north ~10m @van",
    "add permit Friday #admin p3",
    "add stretch every day at 7pm ~20m",
    "add sweep",
)


def projects(agent):
    return [task["project"] for task in agent.tasks()]


def test_a_project_is_there_from_its_start_to_its_finish(agent):
    say = agent.conversation()
    assert say("new project loft")["reply"].startswith("Started #loft.")
    assert "#loft: 0 open" in say("projects")["reply"]
    say("add measure up to the loft project")
    say("add dust every week #loft")
    say("complete measure up")
    assert say("loft")["reply"].splitlines()[:2] == ["Open tasks in #loft: 1", "1 of 2 done"]
    assert say("the loft project is finished")["question"]
    say("yes")
    assert agent.open_titles() == []  # and the repeat has no successor
    assert "#loft" not in say("projects")["reply"]
    say("undo")
    assert [task["repeat"] for task in say("loft")["shown"]] == ["FREQ=WEEKLY"]


def test_renaming_takes_along_what_is_done_and_what_is_under_it(agent):
    agent.chat(*TASKS, "complete quote", "add tar #roofing")
    assert agent.say("rename project roof to house")["reply"] == "Renamed #roof to #house: 2 tasks."
    assert projects(agent) == ["house", "house.north", "admin", None, None, "roofing"]
    assert agent.say("rename #admin to #house")["question"]
    agent.say("no")
    agent.say("undo")
    assert projects(agent)[:3] == ["roof", "roof.north", "admin"]


def test_a_renamed_checklist_is_still_one(agent):
    agent.chat("add tent to my camping list", "rename my camping list to festival")
    assert agent.say("list")["reply"].endswith("Lists\n#festival: 1 item")


def test_subtasks_inherit_the_project_and_move_with_it(agent):
    agent.chat("add party #home", "add subtasks to 1: cake, music", "add subtask to 2: flour")
    agent.chat("move 3 to #band", "move 1 to #club")
    assert projects(agent) == ["club", "club", "band", "club"]


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("sort by priority", [1, 2, 4, 5, 3]),
        ("list by length", [2, 4, 1, 3, 5]),
        ("show everything by project", [3, 1, 2, 4, 5]),
        ("#roof, most important first", [1, 2]),
        ("list overdue or due tomorrow", [2, 4, 1]),
        ("roof or admin", [2, 1, 3]),
        ("show tasks not in #roof", [4, 3, 5]),
        ("everything except admin and @van", [4, 1, 5]),
        ("urgent #roof or #admin tasks", [1]),
        ("today but not overdue", [4]),
        ("list limit:2", [2, 4]),
        ("longest first", [1, 4, 2, 3, 5]),
        ("sort by name", [3, 1, 4, 5, 2]),
        ("sort by priority descending", [1, 2, 4, 5, 3]),
        ("list in reverse order", [3, 1, 4, 2, 5]),
        ("#roof newest first", [2, 1]),
        ("neither #roof nor #admin", [4, 5]),
        ("tasks under 20 minutes", [2]),
        ("#roof tasks over an hour", [1]),
        ("what reminders do I have", [4]),
        ("top 2", [1, 2]),
        ("due.before:fri pro:roof", [2, 1]),
        ("tomorrow & p1", [1]),
        ("(overdue | p3) & #roof", [2]),
        ("#admin | #roof & p1", [1, 3]),
        ("!#roof & !p3", [4, 5]),
        ("how far along is roof", [2, 1]),
        ("how far along is the quote", [1]),
    ],
)
def test_views(agent, message, shown):
    assert ids(agent.chat(*TASKS, message)[-1]["shown"]) == shown


def test_an_order_is_for_the_last_list_and_a_count_is_only_a_number(agent):
    turns = agent.chat(*TASKS, "#roof", "group by priority", "count", "how many are overdue?")
    lines = turns[-3]["reply"].splitlines()
    assert [line for line in lines if line.endswith("priority")] == [
        "High priority",
        "Medium priority",
    ]
    assert [turn["reply"] for turn in turns[-2:]] == ["5 open tasks.", "1 overdue task."]


def test_reverse_turns_the_list_around_and_undoes_nothing(agent):
    turns = agent.chat(*TASKS, "sort by length", "reverse", "reverse that")
    assert [ids(turn["shown"]) for turn in turns[-2:]] == [[1, 4, 2, 3, 5], [2, 4, 1, 3, 5]]
    assert agent.chat("add mop", "reverse that")[-1]["reply"].startswith("Undid")


def test_reopening_a_project_brings_back_what_was_left_in_it(agent):
    agent.chat("add saw #loft", "add sand #loft", "complete saw", "finish project loft", "yes")
    agent.say("reopen project loft")
    assert agent.open_titles() == ["sand"]
    assert agent.say("reopen #loft")["reply"].startswith("#loft is not finished.")


def test_a_project_may_have_several_words(agent):
    adds = "add book hall to Spring Fair tomorrow", "add take the cake to Spring Fair"
    turns = agent.chat("new project Spring Fair", *adds, "spring fair", "spring fair tasks due tue")
    assert [titles(turn["shown"]) for turn in turns[-2:]] == [["book hall"]] * 2
    assert agent.open_titles() == ["book hall", "take the cake to Spring Fair"]


def test_through_the_model(agent, groq):
    key = agent.env.pop("GROQ_API_KEY")
    agent.chat(*TASKS)
    agent.env["GROQ_API_KEY"] = key
    groq.script(call("arrange_tasks", where="#roof or #admin, not urgent", sort="length"), "Ok.")
    assert titles(agent.say("sort the house stuff that can wait")["shown"]) == ["tiles", "permit"]
    groq.script(call("rename_project", project="admin", to="papers"), "Ok.")
    agent.say("rename admin, call it papers")
    assert projects(agent)[2] == "papers"


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("sort", ["priority", "project", "length", "name"])
def test_pages_of_a_sorted_view_with_or_and_not_agree_with_plain_python(agent, sort, reverse):
    chance = random.Random(sort)
    with agent.running():
        now = clock.now()
        drafts = [
            Task(
                title=chance.choice(["t", "Tb", "ta", "u"]),
                priority=chance.choice(["low", "medium", "high"]),
                project=chance.choice([None, "a", "B", "c"]),
                estimate=chance.choice([None, 5, 90]),
                tags=chance.choice([(), ("x",)]),
                due_date=(day := now.date() + timedelta(chance.randint(0, 4))),
                repeat=chance.choice([None, None, "FREQ=DAILY"]) if day == now.date() else None,
                created_at=clock.utc(now),
            )
            for _ in range(90)
        ]
        tasks = [change.task for change in database.save(drafts, Request().author())]
        view = View(
            any_of=(View(priority="high"), View(tags=("x",))),
            none_of=(View(project="c"),),
            sort=sort,
            reverse=reverse,
        )
        shown, total = [], agenda.page(view, now, 1)[1]
        all_but = agenda.page(View(none_of=(*view.any_of, *view.none_of)), now, 1)[1]
        while page := agenda.page(view, now, 7)[0]:
            shown += page
            view = agenda.rest(view, page)
    rank = {"high": 1, "medium": 2, "low": 3}
    key = {
        "priority": lambda task: rank[task.priority],
        "project": lambda task: (task.project or "").lower(),
        "length": lambda task: task.estimate or 0,
        "name": lambda task: task.title.lower(),
    }[sort]
    wanted = [t for t in tasks if (t.priority == "high" or t.tags) and t.project != "c"]
    wanted.sort(key=lambda task: (task.due_date, rank[task.priority], task.id))
    wanted.sort(key=key, reverse=reverse)
    wanted.sort(key=lambda task: not key(task))
    assert total == len(wanted)
    assert all_but == sum(t.priority != "high" and not t.tags and t.project != "c" for t in tasks)
    assert [task.id for task in shown] == [task.id for task in wanted]


@pytest.mark.parametrize(
    ("message", "added"),
    [
        ("loft: order boards by Friday", [("order boards", "loft")]),
        ("add lamp for loft", [("lamp for loft", "loft")]),
        ("add lamp for the loft project", [("lamp", "loft")]),
        ("add to loft: sand, prime", [("sand", "loft"), ("prime", "loft")]),
        ("add lamp for loft #shed", [("lamp for loft", "shed")]),
        ("add cellar: lamp", [("cellar: lamp", None)]),
        ('add "loft: a novel"', [("loft: a novel", None)]),
        ("add find the tent for camping", [("find the tent for camping", None)]),
    ],
)
def test_a_project_is_known_by_its_name_alone(agent, message, added):
    agent.chat("start a camping list", "new project loft")
    assert [(task["title"], task["project"]) for task in agent.say(message)["changed"]] == added


@pytest.mark.parametrize(
    ("words", "minutes"),
    [
        ("deadline Friday 3h", 180),
        ("deadline 15 Jan 45m urgent", 45),
        ("wait:fri 2h", 120),
        ("takes 3 days", 24 * 60),
        ("~half a day", 4 * 60),
        ("takes a week", 40 * 60),
    ],
)
def test_an_estimate_is_kept_beside_any_date_and_counts_working_days(agent, words, minutes):
    [task] = agent.say(f"add survey {words}")["changed"]
    assert (task["title"], task["estimate"]) == ("survey", minutes)


def test_steps_are_planned_in_their_order(agent):
    agent.chat("add shelf deadline Friday", "break shelf into measure, cut, paint")
    assert [block["task_id"] for block in agent.say("plan my day")["plan"]] == [2, 3, 4]


def test_a_projects_bare_name_is_not_the_task_that_mentions_it(agent):
    agent.chat("new client: Oak Lane", "add survey for oak lane")
    [task] = agent.say("rename oak lane to oak")["changed"]
    assert (task["title"], task["project"]) == ("survey for oak lane", "oak")
    agent.chat("add measure #elm", "add oak")
    assert agent.say("elm is finished")["question"]
    assert titles(agent.say("rename oak to ash")["changed"]) == ["ash"]


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("start_project", {"project": "loft"}, "Started #loft"),
        ("start_project", {"project": "camping", "checklist": True}, "your camping list"),
        ("list_labels", {}, "#admin: 1 open"),
        ("finish_project", {"project": "admin"}, "Finish #admin"),
        ("clear_project", {"project": "admin"}, "Delete 1 task in #admin?"),
        ("arrange_tasks", {"where": "not #roof", "count": True}, "3 open tasks"),
        ("arrange_tasks", {"group": "project"}, "No project"),
        ("weekly_review", {}, "The week ahead"),
        ("daily_briefing", {}, "Start with"),
        ("skip_task", {"task_id": ["stretch"]}, "Skipped #4 stretch"),
        ("set_briefing_time", {"at": "6:30"}, "06:30"),
        ("set_quiet_hours", {"hours": "10pm to 6am"}, "22:00 to 06:00"),
    ],
)
def test_the_model_can_load_what_no_word_has_cued(agent, groq, tool, arguments, words):
    key = agent.env.pop("GROQ_API_KEY")
    agent.chat(*TASKS)
    agent.env["GROQ_API_KEY"] = key
    groq.script(call("load_tools", names=[tool]), call(tool, **arguments), "Ok.")
    assert words in agent.say("you know what I'm after")["reply"]


def test_deadlines_and_finished_projects_can_be_looked_up(agent):
    agent.chat(*TASKS, "add taxes deadline 20 Jan", "complete permit")
    assert titles(agent.say("what are my deadlines?")["shown"]) == ["taxes"]
    assert agent.say("show finished projects")["reply"] == "Finished projects\n#admin: 1 done"


def test_a_project_moves_with_its_open_tasks_and_many_are_asked_about(agent):
    agent.chat(*TASKS, "add gutter #roof", "complete gutter")
    for message, day in (
        ("move #roof to friday", "2027-01-08"),
        ("push the roof project back a week", "2027-01-15"),
        ("reschedule project roof to tomorrow", "2027-01-05"),
    ):
        changed = agent.say(message)["changed"]
        assert {task["id"]: task["due_date"] for task in changed} == {1: day, 2: day}, message
    agent.chat(*(f"add slate {letter} #roof" for letter in "bcdefghjk"))
    assert "Move 11 tasks to Fri 8 Jan?" in agent.say("move #roof to friday")["reply"]
