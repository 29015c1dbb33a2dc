""" "It", the last list, an open question and undo belong to one conversation."""

import os
import random
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from assistant.storage import connection
from assistant.toolkit import Conversation
from tests.support.cli import LAUNCH, ids, titles
from tests.support.groq import call

pytestmark = pytest.mark.in_process


def add_jobs(agent, count):
    agent.chat(*(f"add job{n}" for n in range(1, count + 1)))


@contextmanager
def locked(agent):
    with closing(sqlite3.connect(agent.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


def test_a_yes_answers_its_own_conversations_question(agent):
    add_jobs(agent, 12)
    first, second = agent.conversation(), agent.conversation()
    first("delete 2, 4, 6 and 8")
    second("clear my list")
    assert ids(first("yes")["changed"]) == [2, 4, 6, 8]
    assert second("yes")["reply"].endswith("Delete 8 tasks? (yes/no)")


@pytest.mark.parametrize("message", ["delete it", "undo"])
def test_another_conversations_add_is_not_it(agent, message):
    chat = agent.conversation()
    chat("add ring the vet")
    agent.say("add rotate the logs")
    assert titles(chat(message)["changed"]) == ["ring the vet"]


@pytest.mark.skipif(os.name != "posix", reason="sessions are POSIX")
def test_commands_share_a_conversation_by_their_session_or_by_name(agent):
    def elsewhere(message, **more):
        command, env = [*LAUNCH, message], agent.env | more
        subprocess.run(command, env=env, start_new_session=True, check=True, capture_output=True)

    agent.run("add mine")
    elsewhere("add from cron")
    elsewhere("add over ssh", TASK_AGENT_CONVERSATION="laptop")
    elsewhere("rename it to renamed over ssh", TASK_AGENT_CONVERSATION="laptop")
    agent.run("delete it")
    assert agent.open_titles() == ["from cron", "renamed over ssh"]


def test_with_nothing_of_its_own_undo_offers_the_latest_change(agent):
    agent.say("add soap")
    chat = agent.conversation()
    assert 'Undo "add soap"?' in chat("undo")["reply"]
    agent.say("add salt")
    assert titles(chat("yes")["changed"]) == ["soap"]
    assert titles(agent.chat("undo", options=["--yes"])[0]["changed"]) == ["salt"]


def test_a_no_and_an_it_are_remembered_while_the_list_is_locked(agent):
    add_jobs(agent, 6)
    agent.say("clear my list")
    with locked(agent):
        agent.say("no")
    assert agent.say("ok")["changed"] == []
    agent.say("show task 1")
    with locked(agent):
        agent.say("show task 2")
    assert ids(agent.say("delete it")["changed"]) == [2]


def test_memory_that_cannot_be_saved_is_lost_and_never_stale(agent, monkeypatch):
    add_jobs(agent, 2)
    agent.say("show task 1")
    with monkeypatch.context() as full_disk:
        full_disk.setattr(Path, "write_bytes", lambda *_: os.read(-1, 1))
        agent.say("show task 2")
    assert "don't know which task" in agent.say("delete it")["reply"]


def test_a_dry_run_leaves_the_memory_as_it_was(agent):
    agent.say("add first")
    agent.say("add second", "--dry-run")
    assert titles(agent.say("delete it")["changed"]) == ["first"]


def test_a_message_that_is_not_understood_erases_nothing(agent):
    add_jobs(agent, 5)
    turns = agent.chat("show task 3", "why qzx wvk?", "delete it", "clear my list", "why qzx?", "y")
    assert ids(turns[2]["changed"]) == [3]
    assert turns[4]["reply"].endswith("Delete 4 tasks? (yes/no)")
    assert len(turns[5]["changed"]) == 4


def test_a_reminder_that_comes_between_takes_the_ok_away_from_a_question(agent):
    add_jobs(agent, 5)
    chat = Conversation.new()
    with agent.running():
        agent.turn("clear my list", chat)
        asked_again = agent.turn("ok", chat, about=(1,))
        assert asked_again["question"] and not asked_again["changed"]
        assert len(agent.turn("yes", chat)["changed"]) == 5


def test_the_rest_of_a_request_goes_on_after_the_answer(agent):
    agent.chat("add red pen", "add blue pen", "add ink")
    asked, answered = agent.chat("complete the pen and delete 3", "2")
    assert asked["changed"] == []
    assert [(t["id"], t["status"]) for t in answered["changed"]] == [
        (2, "completed"),
        (3, "deleted"),
    ]


def test_a_models_invented_date_is_repaired_also_across_a_question(agent, groq):
    agent.python("import database as d; d.add_task('sales report'); d.add_task('lab report')")
    groq.script(call("edit_task", task_id="report", due_date="2022-03-04"))
    assert agent.say("put the report off until Thursday")["question"]
    assert agent.say("2")["changed"][0]["due_date"] == "2027-01-07"


def test_tomorrow_stays_the_same_day_when_the_answer_comes_after_midnight(agent):
    agent.at("2027-01-04 23:58").chat("add red pen", "add blue pen")
    agent.say("move the pen to tomorrow")
    assert agent.at("2027-01-05 00:01").say("1")["changed"][0]["due_date"] == "2027-01-05"


def test_a_very_long_list_is_asked_about_before_it_is_read(agent):
    (agent.folder / "many.txt").write_text("".join(f"- [ ] job {n}\n" for n in range(600)))
    agent.say("import many.txt")
    statements = []
    with agent.running():
        connection.connect().set_trace_callback(statements.append)
        chat = Conversation.new()
        assert agent.turn("clear my list", chat)["reply"].endswith("Delete 600 tasks? (yes/no)")
        assert len(statements) < 50
        assert len(agent.turn("yes", chat)["changed"]) == 600


class Person:
    """Does one thing over several messages, and knows which tasks each of them may change."""

    def __init__(self, say, name, chance):
        self.say, self.name, self.chance, self.mine = say, name, chance, []

    def expect(self, message, changed):
        turn = self.say(message)
        assert sorted(ids(turn["changed"])) == sorted(changed), (self.name, message, turn["reply"])

    def add(self):
        (task,) = self.say(f"add {self.name} job{self.chance.randrange(10**6)} @{self.name}")[
            "changed"
        ]
        self.mine.append(task["id"])
        return task["id"]

    def steps(self):
        while True:
            added = self.add()
            yield
            yield from self.chance.choice([self.points, self.undoes, self.lists, self.agrees])(
                added
            )

    def points(self, added):
        self.expect("make it urgent", [added])
        yield

    def undoes(self, added):
        self.expect("undo", [added])
        yield
        self.expect("redo", [added])
        yield

    def lists(self, added):
        shown = ids(self.say(f"show @{self.name}")["shown"])
        yield
        self.expect("complete the first one", shown[:1])
        self.mine.remove(shown[0])
        yield

    def agrees(self, added):
        doomed = self.mine[-4:]
        if len(doomed) == 4:
            self.expect(f"delete {', '.join(map(str, doomed))}", [])
            yield
            agreed = self.chance.random() < 0.5
            self.expect("yes" if agreed else "no", doomed if agreed else [])
            self.mine = self.mine[:-4] if agreed else self.mine
            yield
            self.expect("yes", [])
            yield


@pytest.mark.parametrize("seed", range(3))
def test_interleaved_conversations_change_only_what_each_one_meant(agent, seed):
    chance = random.Random(seed)
    conversations = {
        "chat": Conversation.new(),
        "other": Conversation.new(),
        "shell": Conversation("one terminal", shared=True),
        "cron": Conversation("another", shared=True),
    }
    people = [
        Person(lambda message, each=each: agent.turn(message, each), name, chance).steps()
        for name, each in conversations.items()
    ]
    with agent.running():
        for _ in range(300):
            next(chance.choice(people))
    assert {task["status"] for task in agent.tasks()} == {"pending", "completed", "deleted"}
