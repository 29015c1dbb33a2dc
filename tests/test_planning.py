"""What to do next, the briefing and the weekly review."""

import json

import pytest

from tests.support.cli import ids, titles
from tests.support.groq import call

pytestmark = pytest.mark.in_process


def test_stale_tasks_do_not_bury_todays_and_blocked_or_waiting_ones_are_not_offered(agent):
    agent.chat(
        *(f"add stale{n} {30 + n} days ago p1" for n in range(40)),
        "add tax return today p1",
        "add blocked today p1",
        "add waiting today p1 wait:friday",
        "add gate",
        "42 is blocked by 44",
    )
    turn = agent.say("what should I do next?")
    assert "#41 tax return (due today, high priority)" in turn["reply"].splitlines()[1]
    assert not {42, 43} & set(ids(turn["shown"]))
    assert ids(agent.say("briefing")["shown"])[:3] == ids(turn["shown"])[:3]
    assert 42 in ids(agent.chat("complete 44", "next")[1]["shown"])


def test_deadlines_unblocking_and_age_each_count(agent):
    agent.at("2026-10-01 08:00").say("add old")
    agent.at("2027-01-04 08:00")
    agent.chat("add new", "add key", "add door", "4 is blocked by 3", "add form deadline tomorrow")
    assert agent.say("next")["reply"].splitlines()[1:] == [
        "#5 form (deadline tomorrow)",
        "#3 key (unblocks 1 task, new on the list)",
        "#1 old (on the list for 95 days)",
        "#2 new (new on the list)",
    ]


def test_twenty_minutes_uses_estimates(agent):
    agent.chat("add essay today ~2h", "add unknown")
    assert titles(agent.say("I have 20 minutes")["shown"]) == ["unknown"]
    agent.say("add email ~10m")
    assert titles(agent.say("I have 20 minutes")["shown"]) == ["email"]


def test_for_advice_the_model_gets_the_candidates_and_their_facts(agent, groq):
    agent.env["TASK_AGENT_FAST_PATH"] = "on"
    groq.script(call("prioritize_tasks"), "Do the visa before you go.")
    agent.chat("add visa deadline Friday", "help me prioritise; I'm away from Thursday")
    facts = json.loads(groq.chats[-1]["messages"][-1]["content"])
    assert facts == {"best": ["#1 visa (deadline in 4 days)"]}


@pytest.mark.parametrize("seed", range(3))
def test_the_shortlist_is_exactly_the_best_of_all(agent, seed):
    script = f"""
import random
from datetime import timedelta
import database
from assistant import clock
from assistant.storage import shortlist
from assistant.tasks import ranking
from assistant.tasks.task import Task
from assistant.tasks.view import View
from assistant.toolkit import Request

chance, now = random.Random({seed}), clock.now()
def day(share):
    return now.date() + timedelta(chance.randint(-60, 60)) if chance.random() < share else None
tasks = [
    Task(id=n, title="t", priority=chance.choice(["low", "medium", "high"]), due_date=day(0.6),
         deadline=day(0.1), hidden_until=day(0.1),
         blocked_by=(n // 7,) if n > 7 and n % 4 == 0 else (),
         created_at=clock.utc(now - timedelta(chance.randint(0, 400))))
    for n in range(1, 301)
]
author = Request().author()
tasks = [change.task for change in database.save(tasks, author)]
while tasks:
    open_ids = {{task.id for task in tasks}}
    visible = [t for t in tasks if (t.hidden_until or now.date()) <= now.date()]
    ready = [t for t in visible if not open_ids & set(t.blocked_by)]
    unblocks = lambda t: min(sum(t.id in other.blocked_by for other in tasks), ranking.MAX_UNBLOCKS)
    expected = sorted(ready, key=lambda t: ranking.order(t, unblocks(t), now.date()))[:10]
    print([t for t, _ in shortlist.best(View(), now, 10)] == expected)
    database.complete(expected, author)
    tasks = [task for task in tasks if expected and task not in expected]
"""
    verdicts = agent.python(script).split()
    assert len(verdicts) > 20
    assert set(verdicts) == {"True"}


def test_the_briefing_names_things_and_fits_a_phone_at_any_size(agent, telegram):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "off"
    days = ("today", "yesterday", "tomorrow")
    agent.chat(
        'add "send logo_v2.png & check 3*4 <draft>" today p1',
        *(f"add job{n} {'with a long title ' * 10} {days[n % 3]}" for n in range(90)),
        "complete 2-4",
    )
    agent.say("give me my daily briefing")
    (text,) = telegram.texts
    headings = [block.splitlines()[0] for block in text.split("\n\n")]
    assert headings[1:] == [
        "Start with",
        'Due today: 30 (3 above; say "today" for all)',
        'Overdue: 29 (say "overdue" for all)',
        'Coming up: 29 (say "upcoming" for all)',
        'Recently done: 3 (say "completed" for all)',
        "88 open tasks in all.",
    ]
    assert "#1 send logo_v2.png & check 3*4 <draft> · due today, high priority" in text
    assert len(text.splitlines()) <= 26
    assert len(text) < 1_400


def test_the_weekly_review(agent):
    agent.at("2026-11-01 08:00").say("add someday")
    agent.at("2027-01-01 08:00")
    agent.chat("add jog", "add swim", "complete 2 and 3", "add slipped today", "add dodged today")
    agent.chat(*["postpone 5 by 2 days"] * 3)
    review = agent.at("2027-01-04 08:00").say("weekly review")["reply"]
    assert "\nFri ██ 2\n" in review
    for group in ("Done: 2", "Slipped: 1\n#4", "Often postponed: 1\n#5", "Stale: 1\n#1"):
        assert group in review
    assert review.count("Next: ") == 3
