"""Two synced machines with the same phone, of which setup has named neither."""

import pytest

from assistant.sync import turns
from frontends import syncing
from tests.support.server import Response
from tests.support.telegram import error

pytestmark = pytest.mark.in_process


@pytest.fixture
def machines(agent, caldav, telegram, another, monkeypatch):
    """Both have a reminder for 07:30, and it is the first one's turn."""
    monkeypatch.setattr(turns, "SETTLING", 0)
    monkeypatch.setattr(turns, "PATIENCE", 60)
    monkeypatch.setattr(syncing, "BEFORE_LEAVING", 60)
    other = another()
    agent.at("2027-01-04 07:00").chat("add pills every day at 7:30am", "sync")
    tick("07:28", agent, other)
    return agent, other


def tick(time, *machines, day=4):
    for machine in machines:
        machine.at(f"2027-01-0{day} {time}").command("tick")


def count(telegram, words):
    return sum(words in text for text in telegram.texts)


@pytest.mark.parametrize("order", [1, -1])
def test_each_reminder_and_briefing_comes_once(machines, telegram, order):
    machines[0].chat("remind me to post the form today at 8:03am", "sync")
    for time in ("07:30", "07:31", "07:35", "08:00", "08:03", "08:06"):
        tick(time, *machines[::order])
    assert count(telegram, "Reminder: pills") == count(telegram, "Reminder: post") == 1
    assert len(telegram.texts) == 3


def test_a_task_that_the_others_briefing_has_named_needs_no_reminder(machines, telegram):
    first, second = machines
    first.chat("delete pills", "remind me to post the form tomorrow", "sync")
    tick("08:00", first, second, day=5)
    tick("09:00", second, first, day=5)
    assert count(telegram, "post the form") == 1


def test_one_stands_in_for_the_other_which_repeats_nothing_when_it_wakes(machines, telegram):
    first, second = machines
    tick("07:30", second)
    assert not telegram.texts
    tick("07:33", second)
    assert count(telegram, "Reminder: pills") == 1
    tick("07:30", second, day=5)
    assert count(telegram, "Reminder: pills") == 2
    tick("07:55", first, day=5)
    assert len(telegram.texts) == 2


def test_one_that_runs_and_cannot_reach_telegram_silences_nothing(machines, telegram):
    first, second = machines
    for time in ("07:30", "07:33"):
        telegram.fault = error(502)
        tick(time, first)
        telegram.fault = None
        tick(time, second)
    tick("07:34", first)
    assert count(telegram, "Reminder: pills") == 1


def test_a_reminder_that_only_one_has_comes_from_that_one(machines, caldav, telegram):
    first, second = machines
    caldav.interfere = lambda request: Response(status=403) if request.method == "PUT" else None
    second.say("remind me to call Sam at 7:31am")
    for time in ("07:31", "07:34"):
        tick(time, first, second)
    assert count(telegram, "Reminder: call Sam") == 1


def test_with_the_server_down_each_sends_at_once(machines, caldav, telegram):
    caldav.interfere = lambda request: Response(status=503)
    tick("07:30", *machines)
    assert count(telegram, "Reminder: pills") == 2


def test_one_listens_until_it_stops(machines, telegram):
    first, second = machines
    telegram.receive("add milk")
    tick("07:29", second)
    assert not telegram.texts
    tick("07:29", first)
    assert count(telegram, "Added") == 1
    first.chat("delete pills", "sync")
    telegram.receive("add eggs")
    tick("07:40", second)
    assert count(telegram, "Added") == 2
