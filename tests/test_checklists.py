"""Lists whose items stay out of the main one."""

import pytest

from assistant.language.items import read_items
from tests.support.cli import titles
from tests.support.groq import call

pytestmark = pytest.mark.in_process

STOCK = "add oats, tea and tinfoil to my shopping list"


@pytest.mark.parametrize(
    ("typed", "items"),
    [
        ("tea and toast", ["tea", "toast"]),
        ("macaroni and cheese", ["macaroni and cheese"]),
        ("limes, half and half and foil", ["limes", "half and half", "foil"]),
        ("nuts, hooks and eyes, and glue", ["nuts", "hooks and eyes", "glue"]),
        ("rice onions and tea", ["rice", "onions", "tea"]),
        ("cream cheese and bagels", ["cream cheese", "bagels"]),
        ("oat milk and orange juice", ["oat milk", "orange juice"]),
        ("War and Peace", ["War and Peace"]),
        ("Tea and Coffee", ["Tea", "Coffee"]),
        ('"this and that" and string', ['"this and that"', "string"]),
        ("1,000 staples,some glue.", ["1,000 staples", "glue"]),
    ],
)
def test_what_counts_as_one_item(typed, items):
    assert read_items(typed) == items


def test_items_stay_out_of_the_list_and_the_ranking(agent):
    *_, listed, ranked, briefed, own = agent.chat(
        STOCK, "add ring the vet", "list", "next", "briefing", "what's on the grocery list?"
    )
    assert titles(listed["shown"]) == titles(ranked["shown"]) == ["ring the vet"]
    assert listed["reply"].startswith("Open tasks: 1\n")
    assert "#shopping: 3 items" in listed["reply"]
    assert "#shopping: 3 items" in briefed["reply"]
    assert own["reply"] == "Shopping list: 3 items\n#1 oats\n#2 tea\n#3 tinfoil"
    assert titles(agent.say("find tea")["shown"]) == ["tea"]
    agent.say("clear my list")
    assert agent.open_titles() == ["oats", "tea", "tinfoil"]


def test_an_item_with_a_date_is_seen_on_its_day(agent):
    agent.chat(STOCK, "add cake to my shopping list today")
    assert titles(agent.say("today")["shown"]) == ["cake"]


@pytest.mark.parametrize(
    "again", ["put Tea on the shopping list", "add teas #shopping", "we're out of tea"]
)
def test_an_item_is_not_doubled(agent, again):
    turn = agent.chat(STOCK, again)[-1]
    assert "#2 tea is on your shopping list already." in turn["reply"]
    assert agent.open_titles() == ["oats", "tea", "tinfoil"]


def test_what_was_ticked_off_or_is_only_similar_is_added(agent):
    agent.chat(STOCK, "got the tea", "add tea and green tea to the shopping list")
    assert agent.open_titles() == ["oats", "tinfoil", "tea", "green tea"]


def test_a_project_answers_to_list_and_stays_in_the_main_one(agent):
    agent.chat("add sand the deck #garden", "add weed the path to my garden list")
    assert len(agent.say("list")["shown"]) == 2
    assert len(agent.say("show my garden list")["shown"]) == 2
    agent.say("make garden a checklist")
    assert agent.say("list")["shown"] == []


def test_undo_takes_back_the_start_of_a_list(agent):
    agent.chat(STOCK, "undo", "add compare prices #shopping")
    assert titles(agent.say("list")["shown"]) == ["compare prices"]


def test_redo_starts_it_again(agent):
    assert agent.chat(STOCK, "undo", "redo", "list")[-1]["shown"] == []


@pytest.mark.parametrize(
    ("message", "status"),
    [
        ("got everything", "completed"),
        ("we bought it all", "completed"),
        ("tick off the whole shopping list", "completed"),
        ("clear the shopping list", "deleted"),
        ("take everything off our shopping list", "deleted"),
    ],
)
def test_a_whole_list_at_once_and_back(agent, message, status):
    many = ", ".join(f"thing{n}" for n in range(12))
    *_, turn = agent.chat("add ring the vet", f"add {many} to my shopping list", message)
    assert [task["status"] for task in turn["changed"]] == [status] * 12
    assert agent.open_titles() == ["ring the vet"]
    agent.say("undo", "--yes")
    assert len(agent.open_titles()) == 13


def test_everything_means_the_list_at_hand(agent):
    agent.chat(STOCK, "add socks and a torch to my packing list")
    assert "Which list?" in agent.say("got everything")["reply"]
    agent.chat("shopping list", "got everything but the tea")
    assert agent.open_titles() == ["tea", "socks", "a torch"]


@pytest.mark.parametrize(
    "message",
    [
        "I haven't got everything",
        "don't clear the shopping list",
        "did we get everything?",
        "clear the shopping list if it rains",
        "add this song to my play list",
    ],
)
def test_talk_about_a_list_changes_nothing(agent, message):
    assert agent.chat(STOCK, message)[-1]["changed"] == []


def test_what_was_packed_is_not_the_shopping(agent):
    agent.chat("add socks and a torch to my packing list", STOCK, "packed everything")
    assert agent.open_titles() == ["oats", "tea", "tinfoil"]


def test_an_item_is_looked_for_in_the_list_that_is_named(agent):
    agent.chat("add tea with Ann on Friday", STOCK, "remove tea from the shopping list")
    assert agent.open_titles() == ["tea with Ann", "oats", "tinfoil"]


@pytest.mark.parametrize("project", ["hardware", "hardware list"])
def test_through_the_model(agent, groq, project):
    groq.script(call("add_task", title="glue", project=project, also=[{"title": "Glue"}]), "Ok.")
    agent.say("we'll want glue, stick that on my hardware list")
    groq.script(call("list_tasks"), "Ok.")
    assert "#hardware: 1 item" in agent.say("what is open?")["reply"]
    groq.script(call("finish_project", project="hardware"), "Ok.")
    agent.say("got everything at the hardware place")
    assert agent.open_titles() == []


@pytest.mark.parametrize(
    ("before", "message", "project"),
    [
        ("start a camping list", "add stove, mat and torch", "camping"),
        ("start a camping list", "add ring the campsite", None),
        ("add rice to my shopping list", "add lemons", "shopping"),
        ("add rice to my shopping list", "need lemons", "shopping"),
        ("add rice to my shopping list", "add taxes", None),
        ("add rice to my shopping list", "add coffee tomorrow", None),
    ],
)
def test_an_add_follows_on_from_the_list_at_hand(agent, before, message, project):
    _, added = agent.chat(before, message)
    assert {task["project"] for task in added["changed"]} == {project}


def test_whats_left_is_the_list_that_is_being_ticked_off(agent):
    agent.chat("add file taxes", "add rice, jam and tea to my shopping list")
    _, left, rest = agent.chat("got the jam", "what's left?", "got everything else")
    assert [task["title"] for task in left["shown"]] == ["rice", "tea"]
    assert not rest["question"]
    assert agent.open_titles() == ["file taxes"]


@pytest.mark.parametrize("message", ["move the nails to my diy list", "put 2 on my diy list"])
def test_moving_an_item_starts_the_list_that_it_goes_to(agent, message):
    turns = agent.chat("add milk and nails to my shopping list", message, "list")
    assert [(task["id"], task["project"]) for task in turns[1]["changed"]] == [(2, "diy")]
    assert turns[2]["shown"] == []


def test_a_shopping_list_that_began_as_a_project_works_like_any_other(agent):
    agent.chat("add buy milk #shopping", "add bread #shopping")
    added = agent.say("add milk and limes to my shopping list")
    assert [task["title"] for task in added["changed"]] == ["limes"]
    agent.say("got everything but the bread")
    assert agent.open_titles() == ["bread"]


def test_unticking_puts_no_item_on_a_list_twice(agent):
    add = "add eggs to my shopping list"
    turns = agent.chat(add, "got the eggs", add, "reopen 1")
    assert "#2 eggs is on its list already." in turns[-1]["reply"]
    agent.chat("got the eggs", "reopen 1 and 2")
    assert agent.open_titles() == ["eggs"]
