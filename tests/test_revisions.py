"""Undo for what is kept beside the tasks."""

import pytest

from assistant.storage import projects, revisions, state
from assistant.toolkit import Conversation, Request
from tests.support.groq import call

pytestmark = pytest.mark.in_process


@pytest.fixture
def talk(agent):
    """Sets "colour" in one request of a conversation, or says something there and reads it."""
    conversations = {name: Conversation.new() for name in ("here", "there")}

    def talk(message, *values, at="here"):
        with agent.running():
            author = Request(message=message, conversation=conversations[at]).author()
            for value in values:
                revisions.put("colour", value, author)
            turn = None if values else agent.turn(message, conversations[at])
            return turn and (turn["reply"], state.get("colour", str))

    return talk


def test_values_and_tasks_are_undone_in_one_order(talk):
    talk("paint it", "red")
    talk("add milk")
    talk("paint it twice", "green", "blue")
    assert talk("undo") == ('Undid "paint it twice".', "red")
    assert talk("undo") == ('Undid "add milk":\nRemoved #1 milk', "red")
    assert talk("undo") == ('Undid "paint it".', None)
    assert talk("redo") == ('Redid "paint it".', "red")


def test_an_undo_that_would_lose_a_later_value_asks(talk):
    talk("paint it", "red")
    talk("strip it", None, at="there")
    talk("paint it again", "blue", at="there")
    reply, colour = talk("undo")
    assert ("A later change would be lost" in reply, colour) == (True, "blue")
    assert talk("yes")[1] is None


def test_emptying_the_trash_leaves_no_value_for_a_later_request_to_undo(agent):
    say = agent.conversation()
    for message in ("add oats to my shopping list", "delete 1", "empty the trash", "yes"):
        say(message)
    for message in ("add ring Ines", "undo"):
        say(message)
    with agent.running():
        assert projects.checklists() == ["shopping"]


def test_after_the_trash_is_emptied_undo_asks_and_still_has_the_values(talk):
    for step in (("paint it", "red"), ("add pin",), ("delete 1",), ("empty the trash",), ("yes",)):
        talk(*step)
    reply, colour = talk("undo")
    assert ("before the trash was emptied" in reply, colour) == (True, "red")
    assert talk("yes") == ('Undid "paint it".', None)


def test_an_undo_that_is_asked_about_and_refused_leaves_a_setting_as_it_was(agent, groq):
    (agent.folder / "old.md").write_text("- [ ] AI: undo the last request\n")
    agent.run("import", "old.md")
    groq.script(call("set_briefing_time", at="6:30"), call("complete_task", task_id=1), "Done.")
    groq.steps += [call("read_tasks", status="completed"), call("undo")]
    turns = agent.chat("briefing at 6:30, and 1 is done", "what have I done?", "no")
    assert turns[1]["question"]
    assert "06:30" in (agent.config / ".env").read_text()
