"""Which messages the lookup skills take for their own."""

import pytest

pytestmark = pytest.mark.in_process

SKILLS = set(
    "calculate get_datetime count_days word_lookup research check_weather check_calendar".split()
)
CLAIMED = {
    "could you tell me what 75 plus 43 is, please": "calculate",
    "how much is 12 x 12": "calculate",
    "I'd like to know what the date is": "get_datetime",
    "in Tokyo, what time is it": "get_datetime",
    "how long until Christmas?": "count_days",
    "tell me what edict means": "word_lookup",
    "look up zesty in the dictionary": "word_lookup",
    "look up black holes on Wikipedia": "research",
    "is it going to snow in Oslo on Friday?": "check_weather",
    "how cold is it outside right now": "check_weather",
    "do I have any meetings next week?": "check_calendar",
    "am I free on Friday?": "check_calendar",
}
LEFT_ALONE = [
    "what is the capital of France",
    "why is the sky blue?",
    "what is the meaning of life",
    "what does that mean?",
    "what time is my flight?",
    "what's the temperature in the oven",
    "nice weather",
    "weather in London and then book a taxi",
    "define project scope by Friday",
    "calculate the budget",
    "research my family tree",
    "research volcanoes and add the best one to my list",
    "555-0100",
    "add check the weather",
    "put lunch on my calendar",
]


def test_the_usual_ways_of_asking_are_claimed_and_other_subjects_are_not(agent):
    read = agent.readings([*CLAIMED, *LEFT_ALONE])
    tools = {m: [c.tool for c in r.calls] if r and r.sure else [] for m, r in read.items()}
    assert {m: tools[m] for m in CLAIMED} == {m: [tool] for m, tool in CLAIMED.items()}
    assert [message for message in LEFT_ALONE if SKILLS & set(tools[message])] == []


def test_loading_the_skills_loads_no_library(agent):
    loaded = agent.python("import sys, tools; tools.registry(); print(*sys.modules)").split()
    assert not {"requests", "icalendar", "recurring_ical_events", "dateutil"} & set(loaded)
