"""Sentences and the calls that they become."""

import os
import random

import pytest

import tools
from tests.support.in_process import InProcess

pytestmark = pytest.mark.in_process

TASKS = ("Call Dan", "Write report", "Pay rent", "Go to gym", "Fix boiler #home", "Dentist")

SURE = {
    "add a task to buy groceries tomorrow": "add_task due_date=tomorrow|title=buy groceries",
    "Add 'buy groceries' to my to-do list": "add_task title=buy groceries",
    "Could you please add Ask May about the lease?": "add_task title=Ask May about the lease",
    "add an urgent task to call the bank": "add_task priority=high|title=call the bank",
    "tomorrow, remind me at 5 to call Bo": "add_task due_date=tomorrow at 5|title=call Bo",
    "at 9am remind me: a_b.png & 3*4 <x>": "add_task due_date=at 9am|title=a_b.png & 3*4 <x>",
    "put bread on my list for Friday": "add_task due_date=for Friday|title=bread",
    "add oil the gate to my home list": "add_task project=home|title=oil the gate",
    "add walk to home": "add_task title=walk to home",
    "add milk and eggs": "add_task title=milk and eggs",
    "add a task to add a note to 3": "add_task title=add a note to 3",
    "Show me my to-do list": "list_tasks",
    "Check my to-do list and tell me how many tasks are pending": "list_tasks",
    "what did I ask you to remember?": "list_tasks",
    "do I have anything on Monday": "list_tasks due=on Monday",
    "did I put the vet on my list for Friday?": "list_tasks due=Friday|search=vet",
    "done this week": "list_tasks due=this week|status=completed",
    "I finished task 13": "complete_task task_id=13",
    "tick off 2, 3 and 5": "complete_task task_id=[2, 3, 5]",
    "complete rent and dentist": "complete_task task_id=['rent', 'dentist']",
    "complete task 3 and show me what's left": "complete_task task_id=3 + list_tasks",
    "can you delete 3?": "delete_task task_id=3",
    "take the gym off my list": "delete_task task_id=4",
    "rename go to gym to Swim to shore": "edit_task task_id=go to gym|title=Swim to shore",
    "add note to boiler: fix it soon": "edit_task note=fix it soon|task_id=boiler",
    "note 3 4 people are coming": "edit_task note=4 people are coming|task_id=3",
    "make the second one low priority": "edit_task priority=low|task_id=the second one",
    "remind me an hour before the dentist": "edit_task remind=an hour before|task_id=the dentist",
    "I paid the rent": "complete_task task_id=3",
    "add about page to site": "add_task title=about page to site",
    "add a task: To Kill a Mockingbird": "add_task title=To Kill a Mockingbird",
    "add a task: how to cook rice": "add_task title=how to cook rice",
    "add a task to buy jam to my list": "add_task title=buy jam",
    "add a task to my list: buy jam": "add_task title=buy jam",
    "add fix P1 bug": "add_task title=fix P1 bug",
    "add teach the kids to say please": "add_task title=teach the kids to say please",
    "add nails to #home": "add_task project=home|title=nails",
    "add #work to 3": "edit_task project=work|task_id=3",
    "set a reminder for task 3 at 5pm": "edit_task remind=at 5pm|task_id=3",
    "push the rent back a month": "edit_task due_date=+a month|task_id=the rent",
    "3 shouldn't repeat": "edit_task clear=repeat|task_id=3",
    "move today's tasks to Friday": "edit_task due_date=Friday|task_id=today's tasks",
    "move all from Friday to Monday": "edit_task due_date=Monday|task_id=all from Friday",
    "add task 1": "add_task title=task 1",
    "what's due by Friday?": "list_tasks due=by Friday",
    "find boiler in #home": "list_tasks project=home|search=boiler",
    "add milk and delete 3": "add_task title=milk + delete_task task_id=3",
    "snooze 3 for 10 minutes": "edit_task remind=in 10 minutes|task_id=3",
}
FOR_THE_MODEL = (
    "done with all this, what should I do next?",
    "don't add that",
    "add this song to my playlist",
    "delete 3?",
    "delete 3 if it's done",
    "delete 3, no wait, 4",
    "delete 3, no, 4",
    "cancel that",
    "I finished 3 tasks",
    "can I delete 3?",
    "I want to finish the report",
    "add a note to 2: call Sam and delete 3",
    "add a task",
    "add 3 to my list for tomorrow",
    "add buy milk tomorrow, no Friday",
    "delete everything unless it matters",
    "delete everything I added",
    "should I move the rent to Friday?",
    "finish the report tomorrow",
    "if it rains, remind me to shut the window",
    "remind me an hour before my flight",
    "remind me what the capital of Peru is",
    "cancel my dinner reservation",
)


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    agent = InProcess(tmp_path_factory.mktemp("home"))
    agent.chat(*(f"add {title}" for title in TASKS))
    return agent


def in_short(call):
    given = "|".join(f"{name}={value}" for name, value in sorted(call.arguments.items()))
    return f"{call.tool} {given}".strip()


def test_sure_readings(agent):
    sure = {m: read.calls for m, read in agent.readings(SURE).items() if read and read.sure}
    assert {message: " + ".join(map(in_short, calls)) for message, calls in sure.items()} == SURE


def test_doubtful_messages_are_not_for_the_fast_path(agent):
    assert [m for m, read in agent.readings(FOR_THE_MODEL).items() if read and read.sure] == []


def test_with_no_key_doubtful_messages_change_nothing(agent):
    turns = agent.chat(*FOR_THE_MODEL, options=["--dry-run", "--yes"])
    assert [turn["reply"] for turn in turns if turn["changed"]] == []


def test_with_no_key_the_nearest_thing_is_shown(agent):
    turn = agent.say("why no weekly review?")
    assert turn["via"] == "none"
    assert 'The nearest thing I know is "weekly review"' in turn["reply"]


def test_every_example_in_help_calls_its_tool(agent):
    with agent.running():
        examples = {e: tool.name for tool in tools.registry().values() for e in tool.examples}
    found = {e: read and read.calls[0].tool for e, read in agent.readings(examples).items()}
    assert found == examples
    assert set(examples) <= {line.strip() for line in agent.say("help more")["reply"].splitlines()}


def test_shuffled_sentences_never_crash(agent):
    """TEST_FUZZ=50000 makes this the long run."""
    chance = random.Random(3)
    words = (
        " ".join([*SURE, *FOR_THE_MODEL]).split() + list("#@+\"'.,;:?-") + ["9" * 30, "²", "٣", "İ"]
    )
    starts = [message.split()[:cut] for message in SURE for cut in (0, 1, 2, 3, 4)]
    messages = [
        " ".join(chance.choice(starts) + chance.choices(words, k=chance.randint(1, 6)))
        for _ in range(int(os.environ.get("TEST_FUZZ", 1_500)))
    ]
    for start in range(0, len(messages), 500):
        turns = agent.chat(*messages[start : start + 500], options=["--dry-run"])
        assert all(turn["reply"] for turn in turns)
