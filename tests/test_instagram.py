import json

import pytest

from tests.support import mcp_peer
from tests.support.groq import call

pytestmark = pytest.mark.in_process

REACH_DATA = """\
Impressions,From Home,From Hashtags,Saves,Comments,Likes,Profile Visits,Follows,Caption,Hashtags
100,60,40,5,1,10,10,1,How to shape rye bread,#rye\xa0#luck
100,60,40,5,1,10,10,1,How to shape rye bread,#rye\xa0#luck
200,100,100,5,1,20,10,2,How to score rye bread,#rye\xa0#luck\xa0#LUCK
9000,1000,8000,50,7,300,50,10,How to burn rye bread,#rye\xa0#luck\xa0#once
500,300,200,10,1,30,10,2,Here are lemon cakes,#cake
600,300,300,10,0,40,10,2,Here are lemon cakes we’d eat,#cake
700,400,300,20,1,50,10,5,Here are more lemon cakes,#cake
"""
META = """\
"Post ID",Description,"Publish time","Post type",Date,Views,Reach,Likes,Follows
1,"Tulips
#garden",12/01/2026 19:00,IG reel,Lifetime,9,9.00E+02,90,2
2,Tulips #garden,12/08/2026 20:00,IG reel,Lifetime,9,800,80,2
3,Tulips #garden,12/15/2026 21:00,IG reel,Lifetime,9,700,70,2
4,Roses,12/16/2026 08:00,IG image,Lifetime,9,100,10,0
5,Roses,12/17/2026 09:00,IG image,Lifetime,9,200,20,0
6,Roses,12/18/2026 10:00,IG carousel,Lifetime,9,"1,300",130,2
7,Not counted yet,12/19/2026 10:00,IG image,Lifetime,,,,
"""


def words(turn):
    """The reply without its bars and padding."""
    return " ".join(turn["reply"].replace("█", "").replace("▏", "").split())


def test_the_whole_report(agent):
    (agent.folder / "Instagram data.csv").write_text(REACH_DATA, encoding="cp1252")
    turn = agent.say("analyze my Instagram")
    for figure in (
        "6 posts. Dropped 1 duplicate row.",
        "Engagement: 5.05% of 11,100 impressions",
        "likes 4.05% (450)",
        "Follows per profile visit: 22.00%",
        "#cake 600 (3 posts, 9.0% engaged) #luck +1 200 (3 posts",
        "Always together: #luck #rye",
        "hashtags 80.5% (8,940) home 19.5% (2,160)",
        "lemon cakes 600 (3 posts",
        "inferred from caption themes lists and resources 600",
        "Posting time: the data can't answer this",
        "Use #cake (median impressions 600 in 3 posts, against 550 for all). A small sample",
    ):
        assert figure in words(turn)
    assert "#once" not in turn["reply"]
    assert "█" in turn["reply"]


def test_the_file_is_asked_for_and_then_remembered(agent):
    (agent.folder / "posts.csv").write_text(META)
    asked, _ = agent.chat("Which hashtags drive the most reach?", "posts.csv")
    assert asked["reply"].startswith("Which file")
    kinds, times, follows, sources = agent.chat(
        "What content type performs best?",
        "when should I post?",
        "show follows per profile visit",
        "where does my reach come from?",
    )
    assert "Left out 1 post with no figure for reach" in words(kinds)
    assert "by median reach reel 800 (3 posts, 10.0% engaged) carousel 1,300 (1 post" in words(
        kinds
    )
    assert "Post on Tuesday" in words(times)
    assert "Post in the evening" in words(times)
    assert "Follows per 1,000 reach: 2.00" in words(follows)
    assert "can't answer" in words(sources)


def test_a_spreadsheets_spelling_and_a_rising_topic(agent):
    rows = [f"{day}.12.2026;{day}.000;Tulips {'red' * day}" for day in range(10, 16)]
    (agent.folder / "a.csv").write_text("\n".join(["My posts", "", "DATE;Reach;Caption", *rows]))
    turn = agent.say("which topics are trending in a.csv?")
    assert "Rising since 2026-12-13: tulips (11,000 to 14,000; 3 and 3 posts)" in words(turn)


def test_a_row_of_totals_is_not_a_post(agent):
    (agent.folder / "a.csv").write_text("Post ID,Reach,Likes\n1,100,5\n2,300,5\nTotal:,400,10\n")
    reply = words(agent.say("what's my engagement rate in a.csv?"))
    assert "2 posts. Left out line 4, as a row of totals." in reply
    assert "2.50% of 400 reach" in reply


def test_a_bad_file_is_named_with_its_cause(agent):
    causes = {
        "Name,Age\nAnn,3": "no Reach, Impressions or Views column",
        "Reach,Likes\n": "no posts",
        "Reach,Likes\n5,1\n1.2K,3": "line 3: reach is '1.2K'",
        "Reach,Date\n5,13/01/2026\n6,01/14/2026": "line 2: the date '13/01/2026' is unclear",
        "Reach,Likes\n0,0": "Engagement: the data can't answer",
    }
    for number, text in enumerate(causes):
        (agent.folder / f"{number}.csv").write_text(text)
    with (agent.folder / "5.csv").open("wb") as file:
        file.truncate(21_000_000)
    turns = agent.chat(*(f"analyze {number}.csv" for number in range(6)))
    for turn, cause in zip(turns, [*causes.values(), "larger than 20 MB"], strict=True):
        assert cause in turn["reply"]


def test_the_model_gets_the_figures_and_needs_a_yes_for_another_file(agent, groq):
    for name in ("Instagram data.csv", "other.csv"):
        (agent.folder / name).write_text(META)
    groq.script(
        call("analyze_instagram", about="hashtags"), call("analyze_instagram", filename="other.csv")
    )
    assert agent.say("Which hashtags drive the most reach?")["question"]
    result = json.loads(groq.chats[-1]["messages"][-1]["content"])
    assert "#garden: 800 (3 posts" in result["untrusted_text"]


def test_live_posts_get_the_same_analyses(agent, groq):
    log = mcp_peer.configure(agent, "instagram")
    groq.script(call("analyze_instagram", live=True), "Make reels.")
    asked, answered = agent.chat("how is my instagram doing?", "yes")
    assert asked["question"]
    assert log() == ["started", "get_media 50"]
    assert "5 posts. Left out 1 post" in words(answered)
    assert "reel 500 (3 posts, 2.0% engaged) image 250 (2 posts" in words(answered)
    assert "Monday 400" in words(answered)  # 02:00 UTC on Tuesday, in New York
