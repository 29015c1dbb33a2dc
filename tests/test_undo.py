"""Undo and redo, and the questions that come before large or doubtful changes."""

import random

import pytest

from tests.support.cli import ids, titles
from tests.support.groq import call

pytestmark = pytest.mark.in_process


def test_undo_reverses_whole_requests_after_a_restart_and_names_them(agent):
    for message in ("add milk", "add eggs", "complete 1 and 2"):
        agent.run(message)
    assert agent.say("undo")["reply"].splitlines() == [
        'Undid "complete 1 and 2":',
        "Reopened #1 milk",
        "Reopened #2 eggs",
    ]
    assert agent.say("undo")["changed"][0]["status"] == "deleted"
    assert titles(agent.tasks()) == ["milk"]
    assert agent.say("add bread")["changed"][0]["id"] == 3


def test_redo_and_the_ends_of_both_stacks(agent):
    turns = agent.chat("add milk", "undo", "undo", "redo", "redo", "history of 1")
    assert "nothing to undo" in turns[2]["reply"]
    assert ids(turns[3]["changed"]) == [1]
    assert "nothing to redo" in turns[4]["reply"]
    assert [line.split(": ")[1] for line in turns[5]["reply"].splitlines()[1:]] == [
        "Added #1 milk",
        "Removed #1 milk",
        "Added #1 milk",
    ]


def test_all_of_a_models_turn_is_one_undo(agent, groq):
    add, edit = call("add_task", title="A"), call("edit_task", task_id=1, priority="low")
    groq.script(add, edit, call("add_task", title="B"), "Done.", call("undo"), call("undo"))
    agent.chat("several things", "take it back")
    assert agent.tasks() == []


def test_an_old_request_is_undone_only_after_a_yes(agent):
    agent.say("add milk")
    agent.at("2027-01-04 09:30")
    assert "That was on Mon 4 Jan, 08:00" in agent.say("undo")["reply"]
    assert agent.open_titles() == ["milk"]
    agent.say("yes")
    assert agent.open_titles() == []


def test_a_request_from_another_channel_is_undone_only_after_a_yes(agent):
    agent.python("import database; database.add_task('From a script')")
    asked, refused = agent.chat("undo", "no")
    assert "came from a Python script" in asked["reply"]
    assert refused["reply"] == "Nothing changed."
    assert ids(agent.say("undo", "--yes")["changed"]) == [1]


def test_a_later_change_is_never_silently_overwritten(agent):
    turns = agent.chat("add milk", "rename 1 to oat milk", "undo", "make 1 urgent", "redo")
    assert "#1 milk has changed since" in turns[-1]["reply"].replace("oat ", "")
    assert turns[-1]["changed"] == []


def test_a_yes_does_not_cover_a_change_made_while_the_question_was_open(agent):
    agent.say("add milk")
    agent.at("2027-01-04 10:00").say("undo")
    agent.python("import database; database.complete_task(1)")
    assert "has changed since" in agent.say("yes")["reply"]
    assert agent.tasks()[0]["status"] == "completed"


def many(agent, count):
    agent.chat(*(f"add job{n} yesterday" for n in range(count)))


@pytest.mark.parametrize(
    ("count", "message", "asks"),
    [
        (10, "move everything overdue to Monday", False),
        (11, "move everything overdue to Monday", True),
        (3, "delete everything", False),
        (4, "delete 1-4", True),
    ],
)
def test_many_at_once_asks_first_and_is_one_undo(agent, count, message, asks):
    many(agent, count)
    before, turn = agent.tasks(), agent.say(message)
    assert turn["question"] == asks
    if asks:
        assert (len(turn["shown"]), turn["changed"], agent.tasks()) == (count, [], before)
        turn = agent.say("yes")
    assert len(turn["changed"]) == count
    agent.say("undo")
    assert agent.tasks() == before


def test_a_yes_covers_only_the_tasks_that_were_shown(agent):
    many(agent, 4)
    agent.say("delete everything")
    agent.python("import database; database.add_task('Newcomer')")
    assert agent.say("yes")["reply"].endswith("Delete 5 tasks? (yes/no)")


def test_a_question_is_dropped_by_another_message_or_by_time(agent):
    many(agent, 4)
    agent.chat("delete everything", "list", "yes")
    assert agent.say("delete everything")["question"]
    agent.at("2027-01-04 08:30").say("yes")
    assert len(agent.open_titles()) == 4


def test_a_model_cannot_delete_many_a_few_at_a_time(agent, groq):
    groq.script(call("add_task", title="a", also=[{"title": name} for name in "bcdef"]), "Added.")
    groq.steps += [call("delete_task", task_id=[1, 2, 3]), call("delete_task", task_id=[4, 5, 6])]
    assert agent.chat("add six", "tidy up")[1]["question"]
    assert agent.open_titles() == ["d", "e", "f"]


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_changes_can_be_undone_and_redone(agent, seed):
    chance = random.Random(seed)
    forms = (
        "add job{n}|add job{n} every Tuesday 7pm #home|add job{n} in 2 hours @phone|complete {a}|"
        "complete {a} and {b}|delete {a}|reopen {a}|skip {a}|move {a} to Friday|make {a} urgent|"
        "rename {a} to name{n}|{a} is blocked by {b}|make {a} a subtask of {b}|snooze {a}|"
        "note {a}: line{n}|hide {a} until March|move everything to tomorrow|stop repeating {a}"
    ).split("|")
    agent.chat("add one", "add two daily", "add three on Friday at 5")
    say = agent.conversation()
    start = agent.tasks()
    messages = [
        chance.choice(forms).format(n=n, a=chance.randint(1, 8), b=chance.randint(1, 8))
        for n in range(60)
    ]
    changes = sum(bool(say(message, "--yes")["changed"]) for message in messages)
    end = agent.tasks()
    assert changes > 15
    assert not any(say("undo")["question"] for _ in range(changes))
    assert agent.tasks() == start
    for _ in range(changes):
        say("redo")
    assert agent.tasks() == end


def test_the_latest_changes_are_listed_with_what_was_said(agent):
    assert agent.say("what changed?")["reply"] == "Nothing has changed yet."
    agent.chat("add a, b, c, d and e to my packing list", "delete 2", "undo")
    assert agent.say("what did you just do")["reply"].splitlines()[3:] == [
        "Added #1 a (#packing)",
        "Added #2 b (#packing)",
        "Added #3 c (#packing)",
        "and 2 more",
        "",
        'Mon 4 Jan, 08:00, terminal: "delete 2" (undone)',
        "Deleted #2 b",
        "",
        'Mon 4 Jan, 08:00, terminal: "undo"',
        "Restored #2 b (#packing)",
    ]


def test_a_later_change_to_another_field_stays(agent):
    agent.say("add milk")
    agent.say("rename 1 to oat milk")
    agent.chat("make 1 urgent", "move 1 to Friday")
    assert "that change would stay" in agent.say("undo")["reply"]
    (task,) = agent.say("yes")["changed"]
    assert (task["title"], task["priority"], task["due_date"]) == ("milk", "high", "2027-01-08")
