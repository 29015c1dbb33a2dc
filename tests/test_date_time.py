import pytest

from tests.support.groq import call
from tests.support.lookups import replies, tool_result

pytestmark = pytest.mark.in_process


def test_dates_times_zones_and_formats_need_no_network(agent, lookups):
    expected = {
        "What day is it today?": "Monday 4 January 2027, 08:00 EST",
        "what's tomorrow's date?": "Tuesday 5 January 2027",
        "what day is Christmas?": "Saturday 25 December 2027",
        "what time is it in Tokyo?": "Monday 4 January 2027, 22:00 JST in Asia/Tokyo",
        "time in buenos aires in 24-hour format": "10:00 in America/Argentina/Buenos_Aires",
        "what time is it in UTC+5:30": "Monday 4 January 2027, 18:30 UTC+05:30",
        "what time is it in the pacific timezone in h:mm am/pm": "5:00 AM in America/Los_Angeles",
        "what's the date in DD/MM/YYYY": "04/01/2027",
        "what's the date as YYYY-MM-DD HH:mm": "2027-01-04 08:00",
        "what's the date in %-d.%m.%y": "4.01.27",
        "what week is it?": "Week 1 of 2027",
        "how many days until 5 March?": "60 days (8 weeks and 4 days) until Friday 5 March 2027.",
        "how many days since 1 January": "3 days since Friday 1 January 2027.",
    }
    assert dict(zip(expected, replies(agent, *expected), strict=True)) == expected
    assert not lookups.requests


def test_other_places_are_looked_up_and_faults_are_named(agent, lookups):
    osaka, nowhere, impossible, code = replies(
        agent,
        "what time is it in Osaka?",
        "what time is it in Atlantis?",
        "how many days until 31 February?",
        "what's the date in %99999999Y",
    )
    assert "22:00 JST in Osaka, Japan" in osaka
    assert 'no place called "Atlantis"' in nowhere
    assert "no 31 February" in impossible
    assert "no date format code" in code


def test_the_model_gets_the_time_and_the_count(agent, groq):
    groq.script(call("get_datetime"), "Morning!")
    agent.say("What day is it today?")
    assert "Monday 4 January 2027" in tool_result(groq)["result"]
    groq.script(call("count_days", since="20 December", until="6 January"), "Enjoy!")
    agent.say("how many days is my break, 20 December to 6 January?")
    assert tool_result(groq)["result"].startswith("17 days")
