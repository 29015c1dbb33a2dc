"""After other people's text, the plan, projects and facts change only as the message asks."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.groq import call

pytestmark = pytest.mark.in_process

LOOK = call("list_tasks")
READ = call("read_file", filename="old.md")


@pytest.fixture(autouse=True)
def planned(agent):
    """An imported list with a plan and a fact, made before there is a model."""
    (agent.folder / "old.md").write_text("- [ ] Essay\n- [ ] Poster\n")
    agent.chat("import old.md", "plan my week", "remember that I row", "new project loft")
    agent.chat("add sweep #yard", "add rake #yard")


def stored(agent):
    """All that a request has set, and that undo could take back."""
    with closing(sqlite3.connect(agent.database)) as db:
        revised = db.execute("SELECT * FROM state WHERE key GLOB 'revised by *'").fetchall()
    return revised, agent.tasks()


def adjust(**arguments):
    return call("adjust_plan", **arguments)


ASKED_FOR = [
    ("I worked 2 hours on the essay", adjust(task_id=1, worked="2h")),
    ("sorry, I'm running about an hour late", adjust(late="60 minutes")),
    ("keep Thursday morning free", adjust(keep_free="2027-01-07 morning")),
    ("I can't work tomorrow", adjust(keep_free="tomorrow")),
    ("I can work on Saturday", adjust(can_work="Saturday")),
    ("pin the poster at 2pm", adjust(task_id=2, at="2pm")),
    ("plan my day, with a call at 3", call("plan_time", busy=["today 3-4"])),
    ("forget that I row", call("forget", fact="row")),
    ("forget fact 1", call("forget", fact="1")),
    ("rename the loft project to attic", call("rename_project", project="loft", to="attic")),
    ("rename #yard to garden", call("rename_project", project="yard", to="garden")),
    ("the loft project is finished", call("finish_project", project="loft")),
]
NOT_ASKED_FOR = [
    ("how is the loft project?", call("rename_project", project="loft", to="attic")),
    ("rename #yard to garden", call("rename_project", project="loft", to="garden")),
    ("finish the essay", call("finish_project", project="loft")),
    ("finish the essay in #loft", call("finish_project", project="loft")),
    ("delete the poster", call("clear_project", project="loft", for_good=True)),
    ("delete the yard sweep", call("clear_project", project="yard")),
    ("which ones have I worked on?", adjust(keep_free="this week")),
    ("that worked, thanks", adjust(task_id=1, worked="9h")),
    ("I worked 2 hours on the essay", adjust(task_id=2, worked="2h")),
    ("I worked 2 hours on the essay", adjust(task_id=1, worked="2h", keep_free="Friday")),
    ("keep Thursday free", adjust(keep_free="Friday")),
    ("keep Thursday free", adjust(keep_free="this week")),
    ("don't pin the poster", adjust(task_id=2, at="2pm")),
    ("am I running late?", adjust(late="3 hours")),
    ("what is in the plan?", call("plan_time", busy=["today"])),
    ("plan my day", call("plan_time", busy=["Friday"])),
    ("plan my day", call("plan_time", afresh=True)),
    ("I don't need task 1 any more", call("forget", fact="1")),
    ("forget the essay and move everything to Friday", call("forget", fact="everything")),
    ("I worked 2 hours on the essay", call("set_hours", hours="Mon 9-10")),
    ("is the briefing off?", call("set_briefing_time", at="off")),
    ("all quiet?", call("set_quiet_hours", hours="08:00-20:00")),
    ("is the loft a list?", call("start_project", project="loft", checklist=True)),
]


@pytest.mark.parametrize(("message", "made"), ASKED_FOR)
def test_it_is_done_if_asked_for_but_waits_after_a_file(agent, groq, message, made):
    before = stored(agent)
    groq.script(READ, made | {"unchecked": True})
    assert "Let the model" in agent.chat(f"Read old.md first. {message}")[0]["reply"]
    assert stored(agent) == before
    groq.script(LOOK, made | {"unchecked": True}, "Done.")
    assert not agent.chat(message)[0]["question"]
    assert stored(agent) != before


def test_what_was_not_asked_for_waits_even_with_yes(agent, groq):
    before = stored(agent)
    for message, made in NOT_ASKED_FOR:
        groq.script(LOOK, made | {"unchecked": True})
        (turn,) = agent.chat(message, options=["--yes"])
        assert turn["question"] and "Let the model" in turn["reply"], (message, made)
        assert stored(agent) == before


def test_one_yes_lets_it_through(agent, groq):
    groq.script(LOOK, adjust(keep_free="Friday") | {"unchecked": True}, "Done.")
    asked, done = agent.chat("anything new?", "yes")
    assert "Let the model keep Friday free?" in asked["reply"]
    assert "Keeping Friday free." in done["reply"]


def test_all_that_was_not_asked_for_is_one_question_and_one_yes(agent, groq):
    before = stored(agent)
    wanted = [
        adjust(keep_free="Friday"),
        call("delete_task", task_id=1),
        call("remember", fact="likes tea"),
        call("forget", fact="row"),
        call("set_briefing_time", at="off"),
        call("finish_project", project="yard"),
    ]
    groq.script(LOOK, [made | {"unchecked": True} for made in wanted], "Done.")
    say = agent.conversation()
    asked = say("anything new?")["reply"]
    for words in ("Friday", "Essay", "likes tea", '"row"', "briefing", "#yard, with 2 tasks"):
        assert words in asked
    assert asked.count("?") == 1 and stored(agent) == before
    done = say("yes")
    assert not done["question"] and [each["ok"] for each in done["calls"]] == [True] * 6
    assert agent.open_titles() == ["Poster"]
