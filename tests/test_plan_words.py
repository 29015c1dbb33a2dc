"""Days, parts of days and weekly hours, as people say them."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from assistant.planning.hours import parse_hours
from task_tools.plans import weeks
from task_tools.plans.periods import period_words, periods

pytestmark = pytest.mark.in_process

NOW = datetime(2027, 1, 4, 10, 20, tzinfo=ZoneInfo("America/New_York"))  # a Monday
PERIODS = {
    "the rest of my day": "today, Mon 4 Jan",
    "my week ahead": "Mon 4 Jan to Sun 10 Jan",
    "until 3 March": "Mon 4 Jan to Wed 3 Mar",
    "jan 7-9": "Thu 7 Jan to Sat 9 Jan",
    "all day Thursday": "Thu 7 Jan",
    "7 jan afternoon": "Thursday afternoon",
    "2027-01-07 morning": "Thursday morning",
    "first thing tomorrow": "tomorrow morning",
    "tonight": "this evening",
    "Monday and Thursday afternoon": "this afternoon + Thursday afternoon",
    "10-12": "today 10:00–12:00",
    "9-11": "today 09:00–11:00",
    "tomorrow between 2 and 4": "tomorrow 14:00–16:00",
    "Thursday morning at 9": "Thursday 09:00–10:00",
    "Thursday after 3": "Thursday from 15:00",
    "until 9 tonight": "today 18:00–21:00",
    "Thursday afternoon until 3": "Thursday 12:00–15:00",
    "Thursday morning after 10": "Thursday 10:00–12:00",
    "after lunch": "today from 13:00",
    "the next two hours": "today 10:20–12:20",
}
LUNCH = "09:00-12:00,13:00"
HOURS = {
    ("9 to 5", None): "Mon-Fri 09:00-17:00",
    ("9-5 mon to thu and 9-1 on fridays", None): "Mon-Thu 09:00-17:00; Fri 09:00-13:00",
    ("from Monday to Wednesday from 8.30 to noon", None): "Mon-Wed 08:30-12:00",
    ("Tuesdays and Thursdays", None): f"Tue,Thu {LUNCH}-18:00",
    ("Saturdays 10 to 2", None): f"Mon-Fri {LUNCH}-18:00; Sat 10:00-14:00",
    ("Saturday mornings", "also"): f"Mon-Fri {LUNCH}-18:00; Sat 09:00-12:00",
    ("weekday evenings", "only"): "Mon-Fri 18:00-22:00",
    ("evenings 7 to 10", None): "Mon-Fri 19:00-22:00",
    ("mornings 7-9 and 6-8 in the evening", None): "Mon-Fri 07:00-09:00,18:00-20:00",
    ("afternoons on weekdays from 1 to 4", None): "Mon-Fri 13:00-16:00",
    ("7 to 10 on weekday evenings", None): "Mon-Fri 19:00-22:00",
    ("Friday nights 10 to 6", "only"): "Fri 22:00-24:00; Sat 00:00-06:00",
    ("evenings from 7", None): "Mon-Fri 19:00-22:00",
    ("mornings and 2 to 4", None): "Mon-Fri 09:00-12:00,14:00-16:00",
    ("9 to 5 and Saturday mornings", None): "Mon-Fri 09:00-17:00; Sat 09:00-12:00",
    ("until 7", None): f"Mon-Fri {LUNCH}-19:00",
    ("after 4", "never"): f"Mon-Fri {LUNCH}-16:00",
    ("Friday afternoons", "never"): f"Mon-Thu {LUNCH}-18:00; Fri 09:00-12:00",
    ("", "reset"): "Mon-Fri 09:00-18:00",
}
SENTENCES = {
    "plan_time": [
        "help me plan my week",
        "what's the plan for today?",
        "replan",
        "schedule my day",
    ],
    "check_fit": ["can I get everything done today", "how busy is my week?", "make it fit"],
    "adjust_plan": ["sorry, I'm running 2 hours late", "no work tomorrow", "start the slides"],
    "set_hours": ["keep Friday afternoons free", "on Fridays I finish at 1", "lunch is 12 to 1"],
    "explain_plan": [
        "why are the slides on Tuesday?",
        "what time am I doing the slides?",
        "when can I fit in the slides?",
        "when could I squeeze a haircut in?",
        "are the slides in the plan?",
    ],
    "set_time_left": ["the slides will take 2 more hours", "the slides need another hour"],
    "time_logged": ["how long have I spent on the slides?", "how many hours did I log yesterday?"],
    "add_task": ["plan dinner tomorrow", "schedule dentist tomorrow", "do the dishes at 5"],
}


def test_periods(agent):
    with agent.running():
        read = {words: periods(words, NOW) for words in PERIODS}
        said = {w: " + ".join(period_words(p, NOW.date()) for p in ps) for w, ps in read.items()}
    assert said == PERIODS


def test_hours():
    before = parse_hours("Mon-Fri 9-12,13-18")
    assert {(w, how): str(weeks.changed(before, w, None, how)) for w, how in HOURS} == HOURS


def test_sentences_reach_their_tools(agent):
    agent.chat("add slides", "plan my day")
    for tool, sentences in SENTENCES.items():
        for sentence, reading in agent.readings(sentences).items():
            assert (reading.sure, reading.calls[0].tool) == (True, tool), sentence


def test_the_learned_reader_takes_other_wordings(agent):
    agent.chat("add slides", "plan my day")
    wanted = {
        "how should I spend my afternoon?": ("plan_time", {"period": "afternoon"}),
        "is my week too packed?": ("check_fit", {"period": "week"}),
        "ugh, I overslept by an hour": ("adjust_plan", {"late": "an hour"}),
        "I need Friday off": ("adjust_plan", {"keep_free": "Friday"}),
        "managed a good 2h on the slides": ("adjust_plan", {"task_id": 1, "worked": "2h"}),
        "how come the slides are first?": ("explain_plan", {"task_id": 1}),
    }
    calls = {said: reading.calls[0] for said, reading in agent.readings(wanted).items()}
    assert {said: (call.tool, call.arguments) for said, call in calls.items()} == wanted


def test_a_delay_does_not_swallow_the_request_after_it(agent):
    agent.chat("add slides", "plan my day")
    turn = agent.say("I'm running an hour late, plan my day")
    assert [call["tool"] for call in turn["calls"]] == ["adjust_plan", "plan_time"]


def test_a_question_or_a_denial_changes_no_plan(agent):
    agent.chat("add slides", "plan my day")
    sentences = ["can I keep Friday free?", "I didn't do 2 hours on the slides", "I work at a bank"]
    for sentence, reading in agent.readings(sentences).items():
        assert not (reading and reading.changes and reading.sure), sentence
