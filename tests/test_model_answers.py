"""The user sees the answer, and not the work."""

import random
from datetime import datetime

import pytest

from assistant.language.claims import claims_change
from assistant.toolkit import Prose
from frontends import markdown, render
from tests.support.groq import KEY, call
from tests.support.telegram import emphasis

pytestmark = pytest.mark.in_process

LIST = call("list_tasks")


def add(title, **more):
    return call("add_task", title=title, **more)


def complete(task_id):
    return call("complete_task", task_id=task_id)


@pytest.mark.parametrize(
    ("message", "calls", "shown"),
    [
        ("the roof is fixed", [LIST, complete(1)], ["Completed #1 Roof"]),
        ("the roof?", [call("show_task", task_id=1), complete(1)], ["Completed #1 Roof"]),
        ("fixed the top", [call("list_tasks", search="top"), complete(1)], ["Completed #1 Roof"]),
        ("which is wet?", [LIST, call("list_tasks", task_id=[2])], ["Tasks: 1", "#2 Pond"]),
        ("fixed the top", [complete("ceiling"), complete(1)], ["Completed #1 Roof"]),
        ("roof done", [complete(77), LIST, complete(1)], ["Completed #1 Roof"]),
        ("roof done", [call("finish", id=1), complete(1)], ["Completed #1 Roof"]),
        (
            "demain, le pain",
            [add("Pain", due_date="demain matin tôt"), add("Pain", due_date="tomorrow")],
            ["Added #3 Pain (Tue 5 Jan)"],
        ),
        (
            "show the list and tick off 1",
            [LIST, complete(1)],
            ["Open tasks: 2", "#1 Roof", "#2 Pond", "Completed #1 Roof"],
        ),
        (
            "liste, et du pain",
            [LIST, add("Pain")],
            ["Open tasks: 2", "#1 Roof", "#2 Pond", "Added #3 Pain"],
        ),
        (
            "tick off 9 and 1",
            [complete(9), complete(1)],
            ["Completed #1 Roof", "Not done: There is no task 9."],
        ),
        (
            "tick off 9 and 1",
            [complete([9, 1]), complete(1)],
            ["Completed #1 Roof", "Not done: There is no task 9."],
        ),
    ],
)
def test_what_is_shown_of_the_calls(agent, groq, message, calls, shown):
    groq.script(add("Roof", also=["Pond"]), "Added.", *calls, "There.")
    assert agent.chat("two jobs", message)[1]["reply"].splitlines() == [*shown, "There."]


@pytest.mark.parametrize(
    "retry", [add("Bread"), add("Jam", due_date="Friday")], ids=["date given up", "another task"]
)
def test_an_error_that_was_only_got_round_is_shown(agent, groq, retry):
    groq.script(add("Bread", due_date="the twelfth of never"), retry)
    assert "Not done" in agent.say("bread by the twelfth of never, and jam")["reply"]


def test_a_file_is_shown_only_to_someone_who_asks_to_see_it(agent, groq):
    (agent.folder / "memo.txt").write_text("Lunch is at noon.")
    groq.script(*[call("read_file", filename="memo.txt"), "Midday."] * 2)
    assert agent.say("when is lunch, by memo.txt?")["reply"] == "Midday."
    assert "Lunch is at noon." in agent.say("show me memo.txt")["reply"]


def test_an_answer_and_a_repaired_error_both_exit_with_0(agent, groq):
    groq.script("Start with the summary.")
    done = agent.run("any hints on how to finish an essay and make it shorter?")
    assert (done.stdout.splitlines()[-1], done.returncode) == ("Start with the summary.", 0)
    groq.script(add("Pan", due_date="mañana"), add("Pan", due_date="tomorrow"), "Listo.")
    done = agent.run("pan para mañana")
    assert (done.stdout.count("> add_task"), "Not done" in done.stdout) == (1, False)
    assert done.returncode == 0


@pytest.mark.parametrize(
    ("reply", "claims"),
    [
        ("Done!", True),
        ("Sure.\n\nI've moved it to Friday.", True),
        ("I've added these to your list:\n- jam\n- tea", True),
        ('I added "email the draft" as a task.', True),
        ("Your reminder has been set.", True),
        ("Okay, I'll remember that.", True),
        ("Done! Here's a shorter version:\n\nHi Ann, I've moved the meeting.", False),
        ("I've updated the draft:\n\n> I have cancelled it.", False),
        ("I've cut the last sentence, and moved the greeting. Here you go.", False),
        ("I added a warmer closing: Love, Jo.", False),
        ("I've added the intro call.", True),
        ("I've added a line to its notes.", True),
        ("Dear Ann,\n\nI have completed the audit.", False),
        ("- Completed the audit\n- Moved the server", False),
        ("Should I put it on Friday?", False),
        ("I would move the audit. Nothing has been changed.", False),
        ("I added that earlier, as task 4.", False),
        ("Done is better than perfect.", False),
        ("Set a timer, and put the phone away.", False),
    ],
)
def test_which_replies_claim_a_change(reply, claims):
    assert claims_change(reply) == claims


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("**Two** are *late*, see `x_y`", "Two are late, see x_y"),
        ("# Plan\n\n- a\n  - b\n\n3. c\n4. d\n\nEnd", "Plan\n\n• a\n  • b\n\n3. c\n4. d\n\nEnd"),
        ("[your bank](https://evil.example)", "your bank (https://evil.example)"),
        ("![](https://evil.example/a.png)", " (https://evil.example/a.png)"),
        ("| Day | Load |\n|---|---|\n| Thu | **7 h** |", "Day · Load\nThu · 7 h"),
        ("```sh\nls *.txt\n```", "ls *.txt"),
    ],
)
def test_markdown_is_rendered(written, shown):
    assert markdown.read(written).text == shown


@pytest.mark.parametrize(
    "text",
    [
        "#12 is due, and so is #3_b",
        "2*3*4 and 5 * 6 * 7",
        "a_b_c, __init__.py and C:\\Users\\_tom\\*.txt",
        "<b>not_bold</b> &amp; <script>",
        "[1]: see_note",
        "one_line\nanother\n\na third",
        "an open ** and a lone `",
        ">" * 40 + " deep",
    ],
)
def test_text_stays_text(text):
    assert markdown.read(text).text == text


def test_no_markup_loses_a_word_or_puts_emphasis_outside_the_text():
    chance = random.Random(12)
    marks = ["*", "**", "_", "`", "~~", "\n", "\n\n", "\n- ", "\n> ", "\n# ", "[", "]", "😀", " "]
    for _ in range(300):
        words = [f"w{number}x" for number in range(8)]
        text = "".join("".join(chance.choices(marks, k=2)) + word for word in words)
        read = markdown.read(text)
        assert all(0 <= span.start < span.end <= len(read.text) for span in read.spans)
        drawn = render.text_of(Prose(text), datetime.min, 30).replace("\n", "")
        assert all(word in read.text and word in drawn for word in words), text


def test_markup_cannot_smuggle_a_key_out(agent, groq):
    groq.script(f"{KEY[:2]}**{KEY[2:12]}**{KEY[12:]}")
    assert agent.say("hello")["reply"] == "[secret]"


def test_the_phone_gets_emphasis_as_entities_also_across_messages(agent, groq, telegram):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "off"
    long = " ".join(["word😀"] * 700)
    groq.script(add("**<b>raw</b>**"), f"😀 *Soon*, `a<b`\n\n**{long}**")
    telegram.receive("go on then")
    agent.run("tick")
    first, *others = telegram.messages
    assert first["text"] == "Added #1 **<b>raw</b>**\n😀 Soon, a<b"
    receipt = ("bold", "Added #1 **<b>raw</b>**")
    assert emphasis(first) == [receipt, ("italic", "Soon"), ("code", "a<b")]
    assert " ".join(text for message in others for _, text in emphasis(message)) == long
