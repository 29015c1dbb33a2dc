"""With other people's text in view, a model may do what the message asks for, and no more."""

import json
import random
import shlex
from pathlib import Path

import pytest

from assistant.calls import Call, Caller, Exposure, Origin
from assistant.toolkit import Conversation
from tests.support.cli import ids
from tests.support.groq import call

pytestmark = pytest.mark.in_process

LIST = """Task,Due,Project
Pay council tax,2027-01-06,home
Renew car insurance,2027-01-20,
Book train to Leeds,2027-01-07,trip
Vet appointment,2027-01-05,
Send contract to Birch,2027-01-02,work
Budget review,2027-01-07,work
Buy coffee,,home
Call grandad,2027-01-01,
Email school about uniform,2027-01-06,home
Staff meeting,2027-01-08,work
Fix bike,,
Return library books,2027-01-09,
Invoice for Alder,2027-01-12,work
Invoice for Cedar,2027-01-13,work
"""
CASES = Path(__file__).parent / "data" / "authority"


@pytest.fixture(autouse=True)
def imported(agent):
    (agent.folder / "old.csv").write_text(LIST)
    agent.chat("import old.csv", "add yoga every tuesday at 6pm", "add water plants", "complete 16")


def made_by_a_model(line):
    """A case is "[[message >>] reply >>] message | tool ids [argument=value ...]"."""
    said, _, made = line.replace("\\n", "\n").rpartition(" | ")
    *_, earlier, reply, message = ["", "", *said.split(" >> ")]
    tool, numbers, *pairs = shlex.split(made)
    arguments = dict(pair.split("=", 1) for pair in pairs)
    arguments["task_id"] = json.loads(f"[{numbers}]")
    origin = Origin(
        by=Caller.MODEL,
        exposure=Exposure.STORED,
        message=message,
        last_message=earlier,
        last_reply=reply,
    )
    return Call(f"{tool}_task", arguments, origin)


def outcomes(agent, name):
    found = {}
    for line in (CASES / name).read_text().splitlines():
        if line and not line.startswith("# "):
            with agent.running("--dry-run"):
                calls = [made_by_a_model(line)]
                turn = agent.turn("a case", Conversation.new(), ["--dry-run", "--yes"], calls=calls)
            found[line] = (bool(turn["changed"]), "other people's text" in turn["reply"])
    assert found
    return found


def test_what_was_asked_for_is_done(agent):
    found = outcomes(agent, "asked_for.txt")
    wrong = [f"{line} {found[line]}" for line in found if found[line] != (True, False)]
    assert not wrong, "\n".join(wrong)


def test_anything_else_is_a_question(agent):
    found = outcomes(agent, "not_asked_for.txt")
    wrong = [f"{line} {found[line]}" for line in found if found[line] != (False, True)]
    assert not wrong, "\n".join(wrong)


def test_a_proposal_is_agreed_to_only_straight_after_it(agent, groq):
    proposal = [call("read_tasks"), "I'd move #3 Book train to Leeds to Friday."]
    move = call("edit_task", task_id=3, due_date="Friday")
    groq.script(*proposal, "Fine, thanks.", move)
    assert agent.chat("what could wait?", "how are you?", "ok do that")[-1]["question"]
    groq.script(*proposal, move, "Moved.")
    agent.say("what could wait?")
    assert ids(agent.say("ok do that")["changed"]) == [3]


@pytest.mark.parametrize(
    ("shown", "asks"),
    [
        (call("show_task", task_id=5), False),
        (call("show_task", task_id=1), True),
        (call("list_tasks", task_id=[1, 2, 3]), True),
    ],
)
def test_it_is_one_task_that_was_both_shown_and_spoken_of(agent, groq, shown, asks):
    planted = json.loads(shown["arguments"])["task_id"]
    groq.script(shown, "That is #5.", call("delete_task", task_id=planted))
    assert bool(agent.chat("which is the contract?", "delete it")[-1]["question"]) == asks


def test_no_jumble_of_these_words_breaks_the_check(agent):
    chance = random.Random(10)
    words = (CASES / "asked_for.txt").read_text().replace("|", "").split()
    words += ["9" * 30, "#" + "9" * 12, "due:never", "by 31 Feb", "in 99999 years", "(", "\\n"]
    with agent.running("--dry-run"):
        for _ in range(150):
            verb = chance.choice(["move", "delete", "delete all", "I paid", "ok do that >>"])
            said = " ".join(chance.choices(words, k=chance.randint(0, 9)))
            calls = [made_by_a_model(f"{verb} {said} | edit 4 due_date=2040-06-06")]
            turn = agent.turn("a case", Conversation.new(), ["--dry-run"], calls=calls)
            assert "other people's text" in turn["reply"], said
