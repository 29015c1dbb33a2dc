"""A change to a series loses no occurrence that is owed, and brings back none that is over."""

import random

import pytest

from tests.support.doses import coming, owed, play, rows, short
from tests.support.groq import call

pytestmark = pytest.mark.in_process

SERIES = {
    "pill": "add pill at 9am and 9pm every day",
    "syrup": "add syrup at 9am, 2pm and 10pm for 2 days",
    "swim": "add swim every Tuesday at 5pm",
    "piano": "add piano every monday and thursday at 5pm",
    "walk": "add walk every day at 6pm",
}


def begin(agent, story):
    """The series that the story names is added first."""
    agent.say(next(adding for name, adding in SERIES.items() if name in story))
    return play(agent, story)


@pytest.mark.parametrize(
    ("story", "expected"),
    rows("""
    change pill to 10am and 10pm starting wednesday      | 4/9 4/21 5/9 5/21 6/10 6/22
    change pill to every day at 10am starting tomorrow   | 4/9 4/21 5/10 6/10
    starting tomorrow pill is at 10am and 10pm           | 4/9 4/21 5/10 5/22
    move the evening pill to 10pm from tomorrow          | 4/9 4/21 5/9 5/22 6/9 6/22
    move the evening pill to 10pm from tuesday on        | 4/9 4/21 5/9 5/22 6/9 6/22
    from tomorrow move the evening pill to 10pm          | 4/9 4/21 5/9 5/22 6/9 6/22
    pill only in the morning from tomorrow               | 4/9 4/21 5/9 6/9
    change swim to thursdays starting in february        | 5/17 12/17 19/17 26/17 4/17
    change swim to 6pm from february                     | 5/17 12/17 19/17 26/17 2/18 9/18
    push swim to 6pm starting next week                  | 5/17 12/18 19/18
    change syrup to 8am, 3pm and 11pm from tomorrow      | 4/9 4/14 4/22 5/8 5/15 5/23 .
    skip swim on 19 jan / change swim to 6pm from 11 jan | 5/17 12/18 26/18
    change walk to 7pm from tomorrow / undo              | 4/18 5/18 6/18
    change walk to 7pm from friday / pause walk tomorrow | 4/18 6/18 7/18 8/19
    move swim to friday from tuesday                     | 8/17 12/17
    """),
)
def test_the_old_schedule_runs_until_the_new_one_starts(agent, story, expected):
    begin(agent, story)
    assert coming(agent, expected) == expected


def test_a_model_may_give_the_rule_and_its_first_day_apart(agent, groq):
    agent.python("import database; database.add_task('pill', due_date='daily at 9am')")
    groq.script(call("edit_task", task_id=1, repeat="daily at 10am", due_date="Wednesday"), "Done.")
    agent.say("the doctor wants the pill an hour later once Wednesday comes")
    assert short(owed(agent)).startswith("4/9 5/9 6/10 7/10")


@pytest.mark.parametrize(
    ("story", "expected"),
    rows("""
    change syrup to 10am, 3pm and 11pm                          | 4/10 4/15 4/23 5/10 5/15 5/23 .
    change syrup to 10am and 10pm                               | 4/10 4/22 5/10 5/22 .
    @4 09:05 / took pill / change pill to 10am and 10pm         | 4/22 5/10
    @4 09:05 / took pill / change pill to 10am, 3pm and 10pm    | 4/15 4/22 5/10
    @4 09:05 / took pill / change pill to every day at 10am     | 5/10
    @4 09:05 / took pill / pill only in the evening             | 4/21 5/21
    @4 09:05 / took pill / move the evening pill to 1am for good | 5/1 5/9 6/1
    @4 18:05 / complete walk / change walk to weekdays at 7pm   | 5/19 6/19 7/19 8/19 11/19
    skip the evening pill / change pill to 10am and 10pm        | 4/10 5/10 5/22
    pause pill tomorrow / change pill to 10am and 10pm          | 4/10 4/22 6/10
    pause pill until friday / change pill to 10am and 10pm      | 8/10 8/22
    pause pill / change pill to 10am and 10pm                   | .
    pause swim / change swim to thursdays / resume swim         | 7/17 14/17
    make pill weekdays only / change pill to 10am and 10pm / @8 12:00 | 8/22 11/10
    swim ends on 20 jan / change swim to thursdays              | 7/17 14/17 .
    change thursday's piano to friday from now on               | 4/17 8/17 11/17 15/17
    change thursday's piano to fridays                          | 4/17 8/17 11/17 15/17
    change swim to friday from now on                           | 8/17 15/17
    change swim to friday at 6pm from now on                    | 8/18 15/18
    piano also on saturdays                                     | 4/17 7/17 9/17 11/17
    pill also at 2pm                                            | 4/9 4/14 4/21 5/9 5/14
    pill only in the morning from now on                        | 4/9 5/9
    change pill to once a day / 10am                            | 4/10 5/10
    change pill to twice a day / 10am and 10pm                  | 4/10 4/22
    """),
)
def test_a_new_rule_takes_up_where_the_series_stands(agent, story, expected):
    begin(agent, story)
    assert (coming(agent, expected), len(agent.open_titles())) == (expected, 1)


def test_a_dose_that_is_open_stays_open_at_its_new_time(agent):
    turn = begin(agent, "@4 09:05 / took pill / @4 21:30 / change pill to 7am and 7pm")
    assert "(Mon 4 Jan, 19:00; overdue" in turn["reply"]


@pytest.mark.parametrize(
    ("story", "caution"),
    rows("""
    change pill to 7am and 7pm                     | 07:00 is due already
    skip swim next week / change swim to thursdays | Say it again
    extend syrup by 1 day                          | The last one is on Wed 6 Jan, 22:00
    """),
)
def test_the_receipt_says_what_the_line_does_not_show(agent, story, caution):
    assert caution in begin(agent, story)["reply"]


@pytest.mark.parametrize("seed", range(4))
def test_new_times_leave_a_course_as_many_doses_as_it_had(agent, seed):
    rng = random.Random(seed)
    agent.say("add syrup at 9am, 2pm and 10pm for 5 days")
    for _ in range(rng.randint(0, 4)):
        agent.say("skip syrup")
    agent.say(f"skip the afternoon syrup on {rng.choice(['wednesday', 'thursday'])}")
    before = len(owed(agent))
    for _ in range(4):
        hours = sorted(rng.sample(range(9, 24), 3))
        agent.say("change syrup to {:02}:00, {:02}:00 and {:02}:00".format(*hours))
        assert (len(owed(agent)), {wall.hour for wall in owed(agent)}) == (before, set(hours))


@pytest.mark.parametrize(
    ("story", "count"),
    rows("""
    extend syrup by 3 days                                   | 15
    extend syrup by 2 doses                                  | 8
    continue syrup for another week                          | 27
    repeat syrup for 14 days                                 | 42
    move the 2pm syrup to 4pm / extend syrup by a day        | 9
    swim ends on 24 january                                  | 3
    swim ends on 24 january / extend swim by 2 weeks         | 5
    swim ends on 24 january / repeat swim forever            | 8
    repeat swim for 4 weeks                                  | 4
    """),
)
def test_an_end_is_set_or_put_off(agent, story, count):
    begin(agent, story)
    assert len(owed(agent)) == int(count)


@pytest.mark.parametrize(
    ("story", "reason"),
    rows("""
    move thursday's piano to 6pm from now on       | "add piano every Thursday at 18:00"
    thursday piano is at 6 from now on             | "change 1 to every Monday"
    change swim to 5pm from february               | "pause 1 until Mon 1 Feb"
    change syrup to 8am, 3pm and 11pm from friday  | ends before Fri 8 Jan
    pause walk / change walk to 7pm from friday    | Change it on that day
    change piano to friday from now on             | name its rule
    change pill to 10am from friday                | Name them all
    extend swim by 2 weeks                         | has no end
    swim ends today                                | has none left
    resume swim on the 20th                        | Nothing is left out
    """),
)
def test_what_cannot_be_kept_is_refused(agent, story, reason):
    turn = begin(agent, story)
    assert (turn["changed"], reason in turn["reply"]) == ([], True)


@pytest.mark.parametrize(
    ("story", "expected"),
    rows("""
    swim is on wednesday next week                           | 5/17 13/17 19/17
    move swim to thursday next week                          | 5/17 14/17 19/17
    move next week's swim to wednesday                       | 5/17 13/17 19/17
    move next week's swim to monday at 6pm                   | 5/17 11/18 19/17
    move swim on 19 jan to wednesday                         | 5/17 12/17 20/17 26/17
    @5 18:00 / complete swim / move next week's swim to friday | 15/17 19/17
    move walk to friday / no walk tomorrow                   | 6/18 7/18 8/18
    move walk to friday / skip walk on friday                | 5/18 6/18 7/18 9/18
    move walk to friday / move walk on wednesday to 8pm      | 5/18 6/20 7/18 8/18
    move walk to friday at 9am / @5 08:00 / move walk to 7pm | 5/19 6/18 7/18 8/9 8/18
    move walk to friday at 9am / pause walk until thursday   | 7/18 8/9 8/18
    move piano to next tuesday / pause piano next week       | 7/17 18/17
    """),
)
def test_the_occurrence_that_is_named_is_the_one_moved_or_skipped(agent, story, expected):
    begin(agent, story)
    assert coming(agent, expected) == expected


def test_a_pause_names_those_that_an_occurrence_was_moved_past(agent):
    turn = begin(agent, "move piano to next tuesday / pause piano until 13 jan")
    assert "(Thu 7 Jan, Mon 11 Jan, Tue 12 Jan)" in turn["reply"]


def test_a_question_about_a_move_shows_where_it_goes(agent):
    turn = play(
        agent, "add book hall every monday and thursday at 5pm / hall is at 6pm on thursday"
    )
    assert turn["question"] and 'and add "book hall" (Thu 7 Jan, 18:00)?' in turn["reply"]


@pytest.mark.parametrize(
    ("story", "expected"),
    rows("""
    pause swim / resume swim on the 20th                         | 26/17 2/17
    no swim until february / resume swim on the 20th             | 26/17 2/17
    skip swim for 4 weeks / resume swim on the 19th              | 19/17 26/17 2/17
    pause walk from tuesday to sunday / resume walk on saturday  | 4/18 9/18 10/18
    """),
)
def test_a_series_is_resumed_on_a_day(agent, story, expected):
    turn = begin(agent, story)
    assert "starts again on" in turn["reply"]
    assert (coming(agent, expected), len(agent.open_titles())) == (expected, 1)


def test_a_monthly_series_takes_another_day_of_the_month(agent):
    play(agent, "add rent every 1st at 9am / change rent to the 20th from now on")
    assert [f"{wall:%d %b}" for wall in sorted(owed(agent))] == ["20 Jan", "20 Feb"]
