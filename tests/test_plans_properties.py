"""Seeded lists, stored and talked to for days, with each plan read by the independent checker."""

from datetime import timedelta
from random import Random

import pytest
from msgspec.structs import replace

import database
from assistant.planning.following import outline_of
from assistant.planning.work import work_of
from assistant.storage import agenda, plans
from assistant.tasks.view import View
from assistant.toolkit import Request
from task_tools.plans import making, standing
from tests.support.plan_checker import check
from tests.test_planner_properties import HOURS, random_situation

pytestmark = pytest.mark.in_process

SAID = (
    "plan my week",
    "plan tomorrow",
    "today",
    "what should I do next?",
    "can I fit everything in this week?",
    "I'm running an hour late",
    "keep tomorrow morning free",
    "I can work Saturday afternoon",
    "I did 40 minutes on {id}",
    "pin {id} tomorrow at 2pm",
    "pin {id} tomorrow at 2:30pm",
    "start {id}",
    "do {id} first",
    "why is {id} there?",
    "complete {id}",
    "add errand tomorrow at 10am ~1h",
    "make it fit",
    "undo",
)


def planned_week(agent, chance):
    situation = random_situation(chance)
    now, say = situation.now, agent.conversation()
    agent.env["TASK_AGENT_HOURS"] = chance.choice(HOURS)
    with agent.at(f"{now:%Y-%m-%d %H:%M}", now.tzinfo.key).running():
        finished = {"completed_at": now}
        tasks = [t if t.status == "pending" else replace(t, **finished) for t in situation.tasks]
        database.save(tasks, Request(now=now).author())
    say("plan my week")
    return now, tasks, say


@pytest.mark.parametrize("seed", range(6))
def test_whatever_is_said_the_stored_plan_keeps_the_rules(agent, seed):
    chance = Random(seed)
    now, tasks, say = planned_week(agent, chance)

    for _ in range(8):
        now += timedelta(minutes=chance.choice((1, 50, 24 * 60)))
        agent.at(f"{now:%Y-%m-%d %H:%M}")
        message, before = chance.choice(SAID).format(id=chance.choice(tasks).id), agent.tasks()
        turn = say(message, "--yes") if message == "make it fit" else say(message)
        assert turn["via"] == "local", message
        if not message.startswith(("complete", "add", "make", "undo")):
            assert agent.tasks() == before, message
        with agent.running():
            planned = making.carried(Request().now)
        check(planned.situation, planned.plan, fresh=False)


@pytest.mark.parametrize("seed", range(6))
def test_a_plan_that_is_shown_as_stored_still_fits_the_list_and_the_time(agent, seed):
    chance = Random(seed)
    now, tasks, say = planned_week(agent, chance)

    for _ in range(8):
        if chance.random() < 0.5:
            say(chance.choice(SAID).format(id=chance.choice(tasks).id))
        now += timedelta(minutes=chance.choice((0, 1, 7, 50, 24 * 60)))
        with agent.at(f"{now:%Y-%m-%d %H:%M}").running():
            made = making.made(Request().now, now.date())
            shown, stored = standing.outline(Request().now), plans.current()
        whole = outline_of(made.situation, stored, stored.on(now.date(), stored.through))
        assert list(shown.up_next(made.now)) == list(whole.up_next(made.now))
        check(made.situation, stored, fresh=False)


@pytest.mark.parametrize("seed", range(6))
def test_running_late_plans_nothing_before_the_work_goes_on(agent, seed):
    chance = Random(seed)
    now, tasks, say = planned_week(agent, chance)
    agent.env["TASK_AGENT_HOURS"] = "daily 09:00-18:00"
    agent.at(f"{now:%Y-%m-%d} 10:00")
    say("plan my afternoon from scratch")
    say(f"pin {chance.choice(tasks).id} at 12:15pm")
    say("I'm running 45 minutes late")
    with agent.running():
        planned = making.carried(Request().now)
    check(planned.situation, planned.plan, fresh=False)
    for delay in planned.wishes.off:
        for block in planned.plan.blocks:
            assert block.start >= delay.end or block.is_at_time_of(planned.tasks[block.task_id])


@pytest.mark.parametrize("seed", range(6))
def test_screens_count_the_work_that_the_planner_does(agent, seed):
    chance = Random(seed)
    now, tasks, say = planned_week(agent, chance)
    say(f"I did 20 minutes on {chance.choice(tasks).id}")
    with agent.running():
        works = work_of(replace(making.made(now, now.date()).situation, guess=0)).values()
        everything = View(with_hidden=True)
        shown = (
            agenda.minutes(everything, now),
            agenda.minutes_of(agenda.page(everything, now)[0], now),
        )
    assert set(shown) == {sum(work.minutes for work in works if not work.within)}
