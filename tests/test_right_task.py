"""A request changes the task that was meant, and leaves the list in one piece."""

import random
import sqlite3
import types
from graphlib import TopologicalSorter

import pytest

from assistant.storage import state
from assistant.storage.connection import transaction
from assistant.toolkit import TOOLS, Text, load, tool
from tests.support.cli import ids, titles
from tests.support.groq import call

pytestmark = pytest.mark.in_process


def test_a_marked_name_is_a_project_though_a_title_has_the_word(agent):
    turn = agent.chat("add orion brief #orion", "add send quote #orion", "rename #orion to #vega")
    assert [(t["title"], t["project"]) for t in turn[-1]["changed"]] == [
        ("orion brief", "vega"),
        ("send quote", "vega"),
    ]


def test_clearing_what_is_done_spares_an_open_subtask(agent):
    agent.chat("add move", "add subtask to 1: return keys", "complete 1", "reopen 2")
    assert ids(agent.say("clear completed")["changed"]) == [1]
    assert agent.open_titles() == ["return keys"]


@pytest.mark.parametrize("word", ["someday", "none", "never", "null", "off"])
def test_no_word_is_a_magic_value(agent, word):
    added, _, listed, renamed, found = agent.chat(
        f"add learn Welsh #{word}",
        "add other",
        f"show #{word}",
        f"rename 2 to {word}",
        f"find {word}",
    )
    assert added["changed"][0]["project"] == word
    assert titles(listed["shown"]) == ["learn Welsh"]
    assert titles(renamed["changed"]) == [word]
    assert 2 in ids(found["shown"])


def test_a_model_can_still_empty_a_field(agent, groq):
    add = call("add_task", title="Tiles", project="house", due_date="Friday", estimate="1h")
    empty = call("edit_task", task_id=1, project="none", due_date="none", clear=["estimate"])
    groq.script(add, empty)
    (task,) = agent.say("sort out the tiles")["changed"]
    assert (task["project"], task["due_date"], task["estimate"]) == (None, None, None)


@pytest.mark.parametrize(
    ("title", "other_word"), [("काम खत्म करो", "कम"), ("মাছ কিনুন", "মুছে"), ("பால் வாங்கு", "பல்")]
)
def test_vowel_signs_are_part_of_a_word(agent, title, other_word):
    _, missed, hit = agent.chat(
        f"add {title}", f"complete {other_word}", f"complete {title.split()[0]}"
    )
    assert (missed["changed"], titles(hit["changed"])) == ([], [title])


@pytest.mark.parametrize(
    ("title", "typed"),
    [
        ("和Tom开会", "tom"),
        ("和Tom开会", "开会"),
        ("Πληρωμή ρεύματος", "ρευματος"),
        ("Bilet do Łodzi", "lodzi"),
        ("Ring Søren", "soren"),
        ("Купить ёлку", "елку"),
        ("ซื้อนมสด", "นม"),
    ],
)
def test_a_word_is_found_however_it_is_cased_accented_or_joined(agent, title, typed):
    _, found, done = agent.chat(f"add {title}", f"find {typed}", f"complete {typed}")
    assert titles(found["shown"]) == titles(done["changed"]) == [title]


@pytest.mark.parametrize("seed", range(3))
def test_no_route_makes_a_loop_or_a_link_to_nothing(agent, seed):
    chance, people = random.Random(seed), [agent.conversation(), agent.conversation()]
    forms = ["{a} is blocked by {b}", "make {a} a subtask of {b}", "undo", "undo", "redo", "redo"]
    forms += ["add job", "add a subtask to {a}: step", "delete {a}", "restore {a}", "empty trash"]
    agent.chat("add soap", "add salt", "add rice")
    for _ in range(120):
        newest = max(ids(agent.tasks()), default=3)
        a, b = (chance.randint(newest - 2, newest) for _ in "ab")
        chance.choice(people)(chance.choice(forms).format(a=a, b=b), "--yes")
        tasks = agent.tasks()
        parents = {t["id"]: [t["parent_id"]] if t["parent_id"] else [] for t in tasks}
        for graph in (parents, {t["id"]: t["blocked_by"] for t in tasks}):
            assert set(TopologicalSorter(graph).static_order()) == set(ids(tasks))


def test_a_redo_that_would_close_a_loop_is_refused(agent):
    turns = agent.chat("add a1", "add b2", "1 is blocked by 2", "undo", "2 is blocked by 1", "redo")
    assert "waiting for itself" in turns[-1]["reply"]


@pytest.mark.parametrize("form", ["roll <sides:nmber>", "roll <sids>"])
def test_a_mistyped_slot_fails_at_load(form, monkeypatch):
    package = types.ModuleType(__name__)
    package.__path__ = []
    monkeypatch.setitem(TOOLS, "roll", None)

    @tool(form)
    def roll(sides: int) -> Text:
        return Text(str(sides))

    with pytest.raises(LookupError, match="roll has no reader"):
        load(package)


def test_a_jotted_value_does_not_commit_the_transaction_around_it(agent):
    with agent.running():
        with pytest.raises(sqlite3.OperationalError), transaction() as db:
            state.put("half", 1)
            state.jot("note", 2)
            db.execute("SELECT * FROM nowhere")
        assert state.get("half", int) is None


def test_all_is_the_last_list_only_while_the_talk_is_about_it(agent):
    say = agent.conversation()
    for message in ("add rake #yard", "add hoe #yard", "add iron", "show #yard", "rename 1 to mow"):
        say(message)
    assert len(say("move all to Friday")["changed"]) == 2
    say("add fold towels")
    assert say("delete all")["question"]


@pytest.mark.parametrize(
    ("message", "changed"),
    [
        ("complete all but 3", [1, 2]),
        ("delete everything except the rent", [1, 2]),
        ("move everything today except rent and bins to friday", [2]),
        ("delete everything apart from the rnet", []),
    ],
)
def test_an_exception_is_spared(agent, message, changed):
    agent.chat("add bins today", "add laundry today", "add pay rent today")
    assert ids(agent.say(message)["changed"]) == changed


@pytest.mark.parametrize("date", ["31 February", "February 31", "31 June"])
def test_the_number_of_an_impossible_date_is_not_taken_for_a_task(agent, date):
    agent.say("add these:\n" + "\n".join(f"job n{number}" for number in range(1, 32)))
    for message in (f"move 4 to {date}", f"4 due {date}", f"push job n4 to {date}"):
        turn = agent.say(message)
        assert not (turn["changed"] or turn["question"]), message
    assert "there is no 31" in agent.say(f"move 4 to {date}")["reply"]
