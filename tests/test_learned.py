"""The learned reader's parts: shapes, names, intents and spelling."""

import random
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from assistant.language import verbs
from assistant.language.context import Context
from assistant.language.learned import mentions, model, spelling
from assistant.language.learned.hearing import hear
from assistant.language.learned.words import FILLERS
from assistant.tasks import names
from assistant.tasks.task import Task
from training.lessons import Lessons

NOW = datetime(2027, 1, 4, 8, tzinfo=ZoneInfo("America/New_York"))
TITLES = ("Dentist", "Pay the rent", "oat milk", "Lemons", "Send quote to Harbour", "Friday quiz")
TASKS = [Task(id=n, title=title, created_at=NOW) for n, title in enumerate(TITLES, 1)]


def search(words):
    return [task for task in TASKS if names.key_words(words) and names.fits(words, task.title)]


CONTEXT = Context(NOW, named=search, has_project=lambda name: name == "garden")


def best(text):
    heard = hear(text, CONTEXT)
    return min(heard, key=lambda said: len(said.unexplained))


def test_the_weights_are_those_of_the_sentences():
    assert model.shipped().entry(model.SOURCE) == Lessons().digest(), "run: python -m training"


@pytest.mark.parametrize(
    ("text", "shape", "intent"),
    [
        ("shove the dentist to next Tuesday at 4", "shove the <task> to <when>", "move"),
        ("13 due wed", "<id> due <when>", "move"),
        ("push the quiz to monday", "push the <task> to <when>", "move"),
        ("push it back by 2 days", "push <it> back by <length>", "shift"),
        ("just paid the rent", "just <did>", "complete"),
        ("got the lemons and oat milk", "got the <task>", "complete"),
        ("the harbour quote is 90 min", "the <task> is <length>", "estimate"),
        ("It's for garden", "<it> is for <project>", "file"),
        ("not tuesday, wednesday", "not <when> <when>", "correct"),
        ("what's on tonight?", "what is <when> ?", "list"),
    ],
)
def test_shape_and_intent(text, shape, intent):
    said = best(text)
    assert (" ".join(said.shape), said.intent, said.unexplained) == (shape, intent, [])


def test_a_mention_carries_the_tasks_that_it_fits():
    named = best("got the lemons and oat milk").mention.names
    assert [[task.id for task in name.tasks] for name in named] == [[4], [3]]


@pytest.mark.parametrize("hedge", ["don't", "never", "maybe", "if you", "she might", "I could"])
@pytest.mark.parametrize("order", ["drop the dentist", "bump the rent to Monday", "tick off 3"])
def test_a_hedge_is_never_explained_by_an_order(hedge, order):
    for said in hear(f"{hedge} {order}", CONTEXT):
        assert said.intent in ("leave", "other") or said.unexplained


@pytest.mark.parametrize(
    ("past", "title", "finishes"),
    [
        ("got", "Buy lemons", True),
        ("signed", "Permission slip", True),
        ("rang", "Call the vet", True),
        ("got", "Send the invoice", False),
        ("booked", "Dentist", False),
        ("ruined", "Lemons", False),
    ],
)
def test_which_deeds_finish_a_task(past, title, finishes):
    assert verbs.finishes(past, title) == finishes


def test_a_name_may_be_only_a_part_of_a_task():
    assert mentions.is_subject("gift", "Buy a gift for the party")
    assert not mentions.is_subject("party", "Buy a gift for the party")
    assert not mentions.is_whole("eggs", "Buy milk and eggs")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("compelte 8", ["complete 8"]),
        ("ad stamps", ["add stamps"]),
        ("deleete 2", ["delete 2"]),
        ("show my lost keys", []),
        ("dad birthday", []),
        ("remote 3", []),
        ("dlte 2", []),
    ],
)
def test_one_slip_in_a_command_word(typed, meant):
    assert list(spelling.corrections(typed, lambda word: False)) == meant


def test_every_word_but_a_filler_is_in_exactly_one_piece():
    chance = random.Random(13)
    vocabulary = [
        *" ".join(TITLES).split(),
        *sorted(model.shipped().known - FILLERS)[::7],
        *"3 5pm , ' 👍 İ".split(),
    ]
    for _ in range(300):
        text = " ".join(chance.choices(vocabulary, k=chance.randint(1, 9)))
        for said in hear(text, CONTEXT):
            covered = [at for piece in said.pieces for at in range(piece.start, piece.end)]
            assert covered == list(range(len(said.words))), text
