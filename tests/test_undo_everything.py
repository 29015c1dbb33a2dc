"""Whatever a conversation has changed, undo takes back in order, and redo brings again."""

import random

import pytest

import config
import database
from assistant.storage import facts, journal, plans, projects, worklog
from assistant.toolkit import Conversation

pytestmark = pytest.mark.in_process

MESSAGES = (
    "add {thing} tomorrow #{name}",
    "add {thing} every day at 9pm #{name}",
    "add {thing} to my {name} list",
    "add a subtask to {n}: {thing}",
    "complete {n}",
    "delete {n}",
    "reopen {n}",
    "skip {n}",
    "pause {n}",
    "move {n} to Friday",
    "{n} is blocked by {m}",
    "I did 1 hour on {n}",
    "start a project called {name}",
    "make {name} a checklist",
    "rename #{name} to #{other}",
    "finish project {name}",
    "delete the {name} list",
    "import old.json",
    "remember that I like {thing}",
    "forget fact 1",
    "send my briefing at {n}:30",
    "I work Mon-Fri {n}:00-17:00",
    "keep Thursday morning free",
    "I did {m} hours on {n}",
    "plan my week",
    "stop planning",
)
OLD = '[{"title": "tent", "project": "camping", "checklist": true}, {"title": "vacuum"}]'


def message(rng):
    name, other = rng.sample(["yard", "camping", "band"], 2)
    thing = rng.choice(["rake", "twine", "strings", "pegs"])
    n, m = rng.sample(range(1, 6), 2)
    return rng.choice(MESSAGES).format(name=name, other=other, thing=thing, n=n, m=m)


def everything():
    labels = projects.checklists(), projects.started()
    settings = config.read_env(config.env_paths()[-1])
    planning = plans.wishes(), worklog.every_sitting()
    return list(database.all_tasks()), labels, facts.remembered(), planning, settings


@pytest.mark.parametrize("seed", range(4))
def test_each_state_comes_back(agent, seed):
    rng, conversation = random.Random(seed), Conversation.new()
    (agent.folder / "old.json").write_text(OLD)
    with agent.running():
        states, said = [everything()], []
        for _ in range(40):
            top = journal.latest("done")
            said.append(message(rng))
            agent.turn(said[-1], conversation, ["--yes"])
            if journal.latest("done") != top:
                states.append(everything())
            assert everything() == states[-1], said
        assert len(states) > 5
        for word, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
            for state in expected:
                turn = agent.turn(word, conversation)
                assert everything() == state, (said, turn["reply"])
