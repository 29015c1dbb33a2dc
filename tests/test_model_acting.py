"""A request is one call, one receipt and one undo, in whatever form the model writes it."""

import json

import pytest

from tests.support.cli import ids, titles
from tests.support.groq import call, error

pytestmark = pytest.mark.in_process


@pytest.fixture
def three(agent, groq):
    others = [{"title": "Bravo", "due_date": "Jan 13", "deadline": "Jan 20"}, "Charlie"]
    groq.script(call("add_task", title="Alpha", due_date="Jan 12 10:00", also=others))
    agent.chat("three things")


def fields(tasks, *names):
    return [tuple(task[name] for name in names) for task in tasks]


def test_many_tasks_with_their_own_values_are_one_undo(agent, groq):
    others = [
        {"title": "Hire a van", "due_date": "2027-02-10", "priority": "high"},
        {"title": "Payslip", "project": "work", "tags": ["desk"]},
        {"title": "Haircut", "project": "none", "tags": ["none"]},
    ]
    groq.script(call("add_task", title="Pack", project="move", tags=["heavy"], also=others))
    added = agent.say("lots to do")
    assert fields(added["changed"], "project", "tags", "due_date") == [
        ("move", ["heavy"], None),
        ("move", ["heavy"], "2027-02-10"),
        ("work", ["desk"], None),
        (None, [], None),
    ]
    groq.script(call("undo"))
    undone = agent.say("take it back")
    assert (len(undone["changed"]), agent.tasks()) == (4, [])


def test_steps_may_hang_on_tasks_of_the_same_call(agent, groq):
    steps = [
        {"title": "Sand", "parent": "paint the shed"},
        {"title": "Prime", "parent": "Paint the shed", "blocked_by": ["Sand"]},
    ]
    groq.script(call("add_task", title="Paint the shed", also=steps))
    changed = agent.say("plan it out")["changed"]
    assert fields(changed, "parent_id", "blocked_by") == [(None, []), (1, []), (1, [2])]


def test_one_bad_item_stops_them_all(agent, groq):
    groq.script(call("add_task", title="A", also=[{"title": "B", "due_date": "Smarch 3"}]))
    assert "Smarch" in agent.say("two things")["reply"]
    assert agent.tasks() == []


@pytest.mark.parametrize(
    ("arguments", "wanted"),
    [
        ({"title": "A", "also": ["B"]}, [("A", None, None), ("B", None, None)]),
        ({"title": "A", "also": '[{"title": "B"}]'}, [("A", None, None), ("B", None, None)]),
        ({"tasks": [{"title": "A"}, {"task": "B"}]}, [("A", None, None), ("B", None, None)]),
        ({"title": "A", "date": "2027-01-08", "time": "9:30"}, [("A", "2027-01-08", "09:30")]),
        ({"title": "A", "repeat": "weekly", "due": "2027-01-08"}, [("A", "2027-01-08", None)]),
        ({"title": "A", "due_date": "+3 days", "priority": 1}, [("A", "2027-01-07", None)]),
        ({"title": "A", "due_date": "+3", "tags": "x, y"}, [("A", "2027-01-07", None)]),
        ({"title": "A", "note": "n", "duration": 20, "project": None}, [("A", None, None)]),
    ],
)
def test_the_forms_that_a_model_would_guess(agent, groq, arguments, wanted):
    groq.script(call("add_task", **arguments))
    assert fields(agent.say("note it")["changed"], "title", "due_date", "due_time") == wanted


@pytest.mark.parametrize(
    ("shift", "wanted"),
    [
        ("+1 week", ("2027-01-19", "10:00")),
        ("-2 days", ("2027-01-10", "10:00")),
        ("3 days later", ("2027-01-15", "10:00")),
        ("a day earlier", ("2027-01-11", "10:00")),
        ("-90 minutes", ("2027-01-12", "08:30")),
        ("Friday +1 day", ("2027-01-09", "10:00")),
        ("2027-01-28 - 2w", ("2027-01-14", "10:00")),
        ("2027-01-28", ("2027-01-28", "10:00")),
    ],
)
def test_a_shift_counts_from_the_tasks_own_date(agent, groq, three, shift, wanted):
    groq.script(call("edit_task", task_id=1, due_date=shift))
    assert fields(agent.say("verschieb das")["changed"], "due_date", "due_time") == [wanted]


def test_edits_have_their_own_values_or_else_the_first_ones(agent, groq, three):
    others = [{"task_id": 2, "deadline": "+1 week"}, 3]
    groq.script(call("edit_task", task_id=1, project="work", also=others))
    changed = agent.say("sort them out")["changed"]
    assert fields(changed, "project", "deadline") == [
        ("work", None),
        (None, "2027-01-27"),
        ("work", None),
    ]


def test_all_statuses_and_a_selection_can_be_listed(agent, groq, three):
    groq.script(call("complete_task", task_id=2), call("list_tasks", status="all"))
    turn = agent.say("finish bravo, then show everything")
    assert titles(turn["shown"]) == ["Alpha", "Charlie", "Bravo"]
    assert "#2 Bravo (completed" in turn["reply"]
    groq.script(call("list_tasks", task_id=[3, 1]))
    assert ids(agent.say("the odd ones")["shown"]) == [3, 1]


def test_a_date_seen_in_a_list_is_kept(agent, groq, three):
    groq.script(call("list_tasks"), "There.", call("add_task", title="Jam", due_date="Wed 13 Jan"))
    assert agent.chat("list", "jam on that day too")[1]["changed"][0]["due_date"] == "2027-01-13"


@pytest.mark.parametrize(
    ("message", "title", "due"),
    [
        ("I should hand in the form tomorrow", "Hand in form", "2027-01-05"),
        ("remind me to air the tent today", "Air tent", "2027-01-04"),
        ("renew the permit, due in two weeks", "Renew the permit", "2027-01-18"),
        ("buy jam, tomorrow is the fair", "Buy jam", None),
        ("I am away on Friday. Note down: pack", "Pack", None),
        ("I met Ines yesterday, note down to thank her", "Thank Ines", None),
        ("put down slides for Monday", "Slides for Monday", None),
    ],
)
def test_a_date_that_the_model_left_out_is_put_back(agent, groq, message, title, due):
    groq.script(call("add_task", title=title))
    assert agent.say(message)["changed"][0]["due_date"] == due


@pytest.mark.parametrize(
    ("message", "invented"),
    [
        ("tiles by March 9, grout on Friday", ("2024-03-09", "2023-10-06")),
        ("grout on Friday and tiles by March 9", ("2022-06-01", "2022-06-02")),
        ("tiles and grout, by March 9 and on Friday", ("2024-03-09", "2023-10-06")),
    ],
)
def test_each_invented_date_gives_way_to_its_own_among_several(agent, groq, message, invented):
    grout = {"title": "Get grout", "due_date": invented[1]}
    groq.script(call("add_task", title="Order tiles", due_date=invented[0], also=[grout]))
    added = agent.say(message)["changed"]
    assert [task["due_date"] for task in added] == ["2027-03-09", "2027-01-08"]


def test_a_past_date_is_an_error_that_the_model_can_answer(agent, groq):
    def as_advised(body):
        advice = json.loads(body["messages"][-1]["content"])["error"]
        return call("add_task", title="Informe", due_date=advice.split('"')[1])

    groq.script(call("add_task", title="Informe", due_date="2027-01-01"), as_advised, "Listo.")
    turn = agent.say("el informe vencía el viernes pasado")
    assert turn["reply"] == "Added #1 Informe (Fri 1 Jan; overdue)\nListo."


@pytest.fixture
def asked(agent, groq):
    """A one-shot request that a question has stopped half way."""
    groq.script(call("add_task", title="Job 1", also=[f"Job {n}" for n in range(2, 15)]))
    agent.chat("a lot of jobs")
    groq.script(call("edit_task", task_id=list(range(1, 13)), due_date="Jan 11"))
    assert agent.say("spread them over two days")["question"]


def test_after_a_yes_it_goes_on_where_it_was_stopped(agent, groq, asked):
    groq.script(call("edit_task", task_id=[13, 14], due_date="Jan 12"), "Spread.")
    assert len(agent.say("yes")["changed"]) == 14
    *_, request, made, result = groq.chats[-2]["messages"]
    assert request["content"] == "spread them over two days"
    assert result["tool_call_id"] == made["tool_calls"][0]["id"]
    assert "Updated #12" in result["content"]


def test_the_user_is_told_if_it_could_not_go_on(agent, groq, asked):
    groq.script(error(500), error(500))
    turn = agent.say("yes")
    assert len(turn["changed"]) == 12
    assert turn["reply"].endswith("Only what is shown above was done.")


@pytest.mark.parametrize(
    "message, reference, done",
    [
        ("number 2 has been seen to", [""], ["Bravo"]),
        ("task 2 stays, but 3 has been seen to", [""], []),
        ("that has been seen to", ["the_alpha"], ["Alpha"]),
    ],
)
def test_a_botched_reference_is_mended_if_it_is_certain(
    agent, groq, three, message, reference, done
):
    groq.script(call("complete_task", task_id=reference))
    assert titles(agent.say(message)["changed"]) == done


@pytest.mark.parametrize(
    "arguments, stored",
    [
        ({"title": "Ring Bo Friday", "due_date": "friday"}, "Ring Bo"),
        ({"title": "Ring Bo on Friday"}, "Ring Bo"),
        ({"title": "Cake for Friday", "due_date": "friday"}, "Cake for Friday"),
    ],
)
def test_a_date_does_not_stay_in_the_title(agent, groq, arguments, stored):
    groq.script(call("add_task", **arguments))
    changed = agent.say("on Friday, friend, the usual for Friday")["changed"]
    assert fields(changed, "title", "due_date") == [(stored, "2027-01-08")]


def test_a_receipt_is_not_added_as_a_task(agent, groq):
    groq.script(call("add_task", title="Rake"), call("add_task", title="Added #1 Rake"))
    assert titles(agent.say("one more thing, friend")["changed"]) == ["Rake"]


def test_a_model_that_has_not_read_the_list_is_told_of_what_it_may_have_doubled(agent, groq):
    old = ["Renew passport", "Call Ana", {"title": "Water the ferns", "due_date": "Friday"}]
    milk = {"title": "Buy milk", "project": "shopping"}
    groq.script(call("add_task", title="Book the hall", also=[*old, milk]))
    agent.say("some things")
    new = ["Sort out the passport", "Call Bo", {"title": "Water ferns", "due_date": "Sunday"}]
    groq.script(call("add_task", title=new[0], also=[*new[1:], milk | {"title": "Milk"}]))
    turn = agent.say("more things")
    assert titles(turn["changed"]) == ["Sort out the passport", "Call Bo", "Water ferns"]
    assert groq.told()["user_was_told"] == [
        "#5 Buy milk is on your shopping list already.",
        "#6 may be the same as #2 Renew passport.",
    ]
