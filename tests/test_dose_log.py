"""Doses are ticked off after the fact, and by a name that a moved one shares."""

import pytest

from tests.support.doses import owed, play, rows

pytestmark = pytest.mark.in_process

PILL = "add pill at 9am, 2pm and 9pm for 10 days"
MOVED = "move the 2pm pill to 4pm"


def ticked(turn):
    done = (task for task in turn["changed"] if task["status"] == "completed")
    return " ".join(sorted({f"{task['due_date'][-1]}/{task['due_time'][:2]}" for task in done}))


@pytest.mark.parametrize(
    ("story", "expected"),
    rows(f"""
    @4 21:15 / took pill / took the morning pill                   | 4/09
    @5 09:05 / took pill / took the 2pm pill yesterday             | 4/14
    @4 21:15 / took pill / took the 9am pill / took the 9am pill   |
    @4 09:05 / took pill / change pill to 10am, 3pm and 9pm / @4 21:05 / took pill / took the morning pill |
    @5 09:05 / took pill / took the morning pill on sunday         |
    @5 09:05 / I took all my pills yesterday                       | 4/09 4/14 4/21
    @5 09:05 / took all 3 pills yesterday                          | 4/09 4/14 4/21
    @5 09:05 / took all 4 pills yesterday                          |
    @4 14:05 / took pill / @5 08:00 / took all my pills yesterday  | 4/09 4/21
    @4 14:05 / took all my pills today                             |
    @4 13:20 / took pill earlier                                   |
    @4 13:20 / already took pill                                   |
    @4 09:05 / took pill / @4 13:20 / took pill earlier            |
    @4 09:05 / took pill / @4 13:20 / already took pill            | 4/14
    @4 14:20 / took pill earlier                                   | 4/14
    {MOVED} / @4 09:05 / took the 9am pill                         | 4/09
    {MOVED} / @4 09:05 / took pill                                 | 4/09
    {MOVED} / @4 16:05 / took the 4pm pill                         | 4/16
    {MOVED} / @4 16:05 / took the 2pm pill                         | 4/16
    {MOVED} / @4 09:05 / took pill / @4 16:05 / took pill          | 4/16
    {MOVED} / @4 16:05 / took pill                                 |
    change pill to 8am and 8pm from friday / @4 09:05 / took pill  | 4/09
    change pill to 8am and 8pm from friday / @8 08:05 / took pill  | 8/08
    """),  # noqa: E501
)
def test_the_doses_that_are_meant_are_ticked_off_and_no_others(agent, story, expected):
    assert ticked(play(agent, f"{PILL} / {story}")) == expected


def test_an_earlier_dose_is_on_record_and_leaves_the_series_alone(agent):
    play(agent, f"{PILL} / @4 21:15 / took pill")
    before = owed(agent)
    assert agent.say("took the morning pill")["reply"] == "Completed #3 pill (Mon 4 Jan, 09:00)"
    assert agent.say("did I take my pill this morning")["reply"].startswith("Yes.")
    assert owed(agent) == before


def test_a_schedule_that_has_yet_to_begin_is_no_part_of_the_answer(agent):
    story = "change pill to 8am and 8pm from friday / @4 09:05 / took pill / did I take my pill"
    assert "No." not in play(agent, f"{PILL} / {story}")["reply"]


def test_doses_that_are_logged_a_day_late_are_not_counted_as_todays(agent):
    story = "@5 09:05 / took all my pills yesterday / took pill / @5 14:05 / took pill"
    reply = play(agent, f"{PILL} / {story} / did I take my pill today")["reply"]
    assert "(for 09:00)" in reply and "(for 14:00)" in reply and "times" not in reply
