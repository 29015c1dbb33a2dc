"""The examples in the manual are run."""

import json
import re

import pytest

from tests.support.cli import ROOT

pytestmark = pytest.mark.in_process

PAGES = {
    path.name: path.read_text("utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
}
SEED = (
    "add Pay rent yesterday #home",
    "add Fix the boiler tomorrow at 5pm @phone",
    "add Bins every Monday",
    "add Call Sam",
)


def blocks(language):
    found = ((name, re.findall(rf"```{language}\n(.*?)```", t, re.S)) for name, t in PAGES.items())
    return [pytest.param(block, id=name) for name, page in found for block in page]


def said(page):
    """The sentences in each table's "Say" column, except those that are marked as for a model."""
    column = None
    for line in PAGES[page].splitlines():
        cells = [cell.strip() for cell in line.split("|")]
        if len(cells) == 1 or "Say" in cells:
            column = cells.index("Say") if "Say" in cells else None
        elif column and "With a model" not in line and cells[column] != "---":
            yield from re.findall("`(.+?)`", cells[column]) or [cells[column]]


@pytest.mark.parametrize("transcript", blocks("console"))
def test_a_transcript_is_what_the_program_prints(agent, transcript):
    typed = re.findall("^You: (.*)", transcript, re.M)
    replies = (turn["reply"] for turn in agent.chat(*typed))
    turns = (f"You: {line}\nAgent: {reply}\n" for line, reply in zip(typed, replies, strict=True))
    assert "\n".join(turns) == transcript


def test_everything_on_the_page_of_sentences_works(agent):
    sentences = list(said("saying.md"))
    dates = re.findall(r"^\| (?:Days|Times|Repeats) \| (.*) \|$", PAGES["saying.md"], re.M)
    sentences += [f"add jog {phrase}" for row in dates for phrase in row.split(", ")]
    agent.chat(*SEED)
    for sentence in sentences:
        before = ["delete 4", "undo"] if sentence == "redo" else []
        turn = agent.chat(*before, sentence, options=["--dry-run"])[-1]
        assert turn["via"] == "local", sentence
        assert all(made["ok"] for made in turn["calls"]), turn["reply"]
        if sentence.startswith("add jog"):
            assert turn["changed"][0]["title"] == "jog", sentence


def test_the_sentences_on_the_other_pages_are_understood(agent, desktop):
    agent.chat(*SEED)
    desktop.install("Firefox")
    desktop.install("Calculator")
    sentences = [sentence for page in PAGES.keys() - {"saying.md"} for sentence in said(page)]
    script = """
import json, sys
from task_tools import understanding
from assistant.clock import now
print([sentence for sentence in json.load(sys.stdin) if not understanding.read(sentence, now())])
"""
    assert len(sentences) > 25
    assert agent.run("-c", script, input=json.dumps(sentences)).stdout == "[]\n"


@pytest.mark.parametrize("module", blocks("python"))
def test_the_example_tool_is_all_that_it_takes(agent, module):
    (agent.folder / "dice.py").write_text(module)
    script = """
import assistant.skills, task_agent, tools
assistant.skills.__path__.append(".")
print(task_agent.run_agent("roll a die with 1 sides", []), "roll_die" in tools.AVAILABLE_FUNCTIONS)
"""
    assert agent.python(script) == "You rolled 1 of 1. True\n"


def test_links_between_pages_lead_somewhere():
    for name, page in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page):
            folder = ROOT if name == "README.md" else ROOT / "docs"
            text = (folder / (target or name)).read_text("utf-8")
            headings = [h.lower().replace(" ", "-") for h in re.findall("^#+ (.*)", text, re.M)]
            assert not anchor or anchor in headings, (name, target, anchor)
