"""Reading a new task: its title, its date and its markers."""

import random
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from assistant.language.dates import read_when
from assistant.language.new_task import read_attributes, read_new_task

NOW = datetime(2027, 1, 4, 8, tzinfo=ZoneInfo("America/New_York"))


def rows(table):
    return [tuple(map(str.strip, line.split("|"))) for line in table.strip().splitlines()]


@pytest.mark.parametrize(
    ("text", "title", "due"),
    rows("""
        Call Tom at 4pm                         | Call Tom              | at 4pm
        pack gym bag today                      | pack gym bag          | today
        at 7am to defrost the car               | defrost the car       | at 7am
        swim kit Saturday 9am                   | swim kit              | Saturday 9am
        for 3 pm to watch the game              | watch the game        | for 3 pm
        tomorrow about the dentist              | the dentist           | tomorrow
        that I have to pay rent on Friday.      | pay rent              | on Friday
        that I have a haircut at five           | a haircut             | at five
        tomorrow to call mum at 5               | call mum              | tomorrow at 5
        ring Jo on Friday evening about lunch   | ring Jo about lunch   | on Friday evening
        so I don't forget to vote on Friday     | vote                  | on Friday
        on my phone to get stamps tomorrow      | get stamps            | tomorrow
        that says pay the fine on Friday        | pay the fine          | on Friday
        that we have choir on Friday            | choir                 | on Friday
        on Friday that it's Jo's birthday       | Jo's birthday         | on Friday
        to wash up later on tonight             | wash up               | tonight
        to call Jo at 3, thanks so much         | call Jo               | at 3
        to practise on the weekends             | practise              | on the weekends
        for the recital, it's on Friday         | the recital           | on Friday
        buy milk (tomorrow)                     | buy milk              | tomorrow
        dentist sat 3pm                         | dentist               | sat 3pm
        get some sun tomorrow                   | get some sun          | tomorrow
        check in at 5                           | check in              | at 5
        turn the heating on tonight             | turn the heating on   | tonight
        air room 4 weekends                     | air room 4            | weekends
        take D3 weekdays                        | take D3               | weekdays
        pay dues monthly until 2031             | pay dues              | monthly until 2031
        read chapter 5 tonight                  | read chapter 5        | tonight
        movie night on Friday                   | movie night           | on Friday
        wrap gifts before Christmas             | wrap gifts            | before Christmas
        shop on Friday after 2:00 PM            | shop                  | on Friday after 2:00 PM
        for 10 minutes to check the rice        | check the rice        | for 10 minutes
        send a card next Easter                 | send a card           | next Easter
        eat first at 5                          | eat first             | at 5
        vitamins daily                          | vitamins              | daily
        rent monthly on the 31st                | rent                  | monthly on the 31st
        send the weekly report every Friday     | send the weekly report | every Friday
        "Shred receipts up to March 31" for Friday | Shred receipts up to March 31 | for Friday
        at 9am : send logo_v2.png & check 3*4 <a>  | send logo_v2.png & check 3*4 <a> | at 9am
    """),
)
def test_title_and_date(text, title, due):
    draft = read_new_task(text, NOW)
    assert draft.arguments == {"title": title, "due_date": due}
    assert not draft.doubt
    assert read_when(due, NOW).day >= NOW.date()


@pytest.mark.parametrize(
    "title",
    [
        "Decide on tiles with Mark and Janet",
        "buy sun cream",
        "Sign up for the climate march",
        "Ask May about the lease",
        "Email Jan the second draft",
        "Renew sat nav maps",
        "Buy 2 m of cable",
        "Watch Friday Night Lights",
        "Read chapter 3.5",
        "Write weekly report",
        "Prepare for Black Friday",
        "rent The Day After Tomorrow",
        "plan next week's meals",
        "cancel the 3pm meeting",
        "type up notes from Monday",
        "look at 5 flats",
        "preheat the oven at 350",
        "add 1/2 cup of sugar",
        "read John 3:16",
        "upgrade to 1.2.10",
        "call urgent care",
        "sort out what is important",
        "reply on issue #42 to bob@example.com or +44 20 7946 0000",
    ],
)
def test_words_that_only_look_like_dates_or_markers_stay_in_the_title(title):
    assert read_new_task(title, NOW).arguments == {"title": title}


@pytest.mark.parametrize(
    ("marker", "arguments"),
    [
        (", low priority", {"priority": "low"}),
        (", it's urgent", {"priority": "high"}),
        (" p2", {"priority": "medium"}),
        (" !!", {"priority": "high"}),
        (" #home @phone +diy", {"project": "home", "tags": ["phone", "diy"]}),
        (" project:home priority:H", {"project": "home", "priority": "high"}),
        (" due:fri recur:weekly", {"due_date": "fri weekly"}),
        (" deadline next Friday", {"deadline": "next Friday"}),
        (" {fri} ~20m", {"deadline": "fri", "estimate": "20m"}),
        (", takes 20 minutes", {"estimate": "20 minutes"}),
        (" hidden until March", {"hidden_until": "March"}),
        (" at 5, remind me 30 minutes before", {"due_date": "at 5", "remind": "30 minutes before"}),
        (", no reminder", {"remind": "none"}),
        (" under task 3 depends:4,5", {"parent": 3, "blocked_by": [4, 5]}),
        (" blocked by 3 and 4", {"blocked_by": [3, 4]}),
        (" // ask on Friday #3", {"description": "ask on Friday #3"}),
        (" on February 30", {"due_date": "on February 30"}),
    ],
)
def test_markers(marker, arguments):
    draft = read_new_task(f"Fix the gate{marker}", NOW)
    assert draft.arguments == {"title": "Fix the gate", **arguments}
    assert not draft.doubt


@pytest.mark.parametrize("text", ["call Bob on Monday, actually Tuesday"])
def test_what_would_lose_a_time_is_not_added(text):
    assert read_new_task(text, NOW) is None


def test_attributes_leave_the_rest_of_the_text():
    found = read_attributes("task 3 #home due:fri to tomorrow", NOW)
    assert found == ({"project": "home", "due_date": "fri"}, "task 3 to tomorrow")


@pytest.mark.parametrize(
    "text",
    [
        "take an umbrella if it rains",
        "book a table for Friday",
        "book Friday flight",
        "lock up before I leave",
        "call Bob later",
        "take the pills twice a day",
        "renew it all by October 2oth",
        "milk and delete 3",
        "this song to my playlist",
        "do it tomorrow",
        "on the tablet to get stamps",
        "to revise all next week",
    ],
)
def test_doubt(text):
    assert read_new_task(text, NOW).doubt


def test_of_two_days_the_leading_one_is_the_date():
    draft = read_new_task("on Monday to book a table for Friday", NOW)
    assert draft.arguments == {"title": "book a table for Friday", "due_date": "on Monday"}


def test_a_time_alone_has_no_title():
    assert read_new_task("in 5 minutes", NOW).arguments == {"due_date": "in 5 minutes"}


@pytest.mark.parametrize("text", ["", "to", "that", "it", "?", '""'])
def test_nothing_to_add(text):
    assert read_new_task(text, NOW) is None


def test_a_title_is_made_only_of_what_was_typed():
    words = """to at on by in 5 5pm the first every mon sat may after due: due:x ~ { } # @a p1 " ' (
        ) , . - // note: urgent priority takes blocked remind me before deadline milk İ""".split()
    rng = random.Random(1)
    for _ in range(2000):
        text = " ".join(rng.choices(words, k=rng.randint(1, 8)))
        draft = read_new_task(text, NOW)
        typed = iter(text)
        assert all(char in typed for char in (draft.arguments.get("title", "") if draft else ""))


@pytest.mark.parametrize("word", ["after ", "every mon, ", "starting ", "1-", "'", "9"])
def test_a_long_run_of_one_word_is_read(word):
    assert read_new_task("buy " + word * 1500, NOW).arguments["title"].startswith("buy")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("essay start friday due jan 20", {"due_date": "due jan 20", "hidden_until": "friday"}),
        ("essay by jan 20, start jan 11", {"due_date": "by jan 20", "hidden_until": "jan 11"}),
        ("essay every monday start feb 1", {"due_date": "every monday starting feb 1"}),
        ("term starts monday", {"title": "term starts", "due_date": "monday"}),
        ("essay !high", {"priority": "high"}),
    ],
)
def test_a_start_and_a_marked_priority(text, expected):
    assert read_new_task(text, NOW).arguments == {"title": "essay"} | expected
