"""Files that are not lists of tasks are refused with what to do, and plain lists never are."""

import json
import random
import textwrap
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from assistant.errors import UserError
from assistant.formats.files import read_files
from assistant.formats.merging import merge
from assistant.formats.preview import preview
from tests.support.importing import (
    calendar,
    due,
    imported,
    on,
    refusal,
    save,
    save_zip,
    takeout,
    ticktick,
)

pytestmark = pytest.mark.in_process

STORY = (
    "The ferry left late that morning, and nobody on the quay seemed to mind. We had brought "
    "sandwiches for the crossing but ate them before it began. By the time the island came into "
    "sight, the rain had moved on to the mainland and the deck was full of people."
)
STRANGERS = {
    "board.json": (json.dumps({"name": "Move", "desc": "", "lists": [], "cards": []}), "Trello"),
    "todo.json": (json.dumps({"@odata.context": "x", "value": []}), "In Outlook"),
    "things.json": (json.dumps([{"type": "to-do", "attributes": {"title": "a"}}]), "as CSV"),
    "app.json": (json.dumps([{"id": 1, "title": "a", "completed": True}]), "as CSV"),
    "films.json": (json.dumps([{"id": 1, "title": "Heat", "year": 1995}]), "as CSV"),
    "package.json": (json.dumps({"name": "a", "description": "A tool", "main": "a"}), "as CSV"),
    "list.pdf": (b"%PDF-1.7\n1 0 obj", "PDF"),
    "list.csv": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Office"),
    "takeout.tgz": (b"\x1f\x8b\x08\x00", "Unpack"),
    "list.txt": ("{\\rtf1\\ansi Milk\\par}", "one a line"),
    "page.txt": ("<!DOCTYPE html>\n<ul><li>Milk</li></ul>", "web page"),
    "list.opml": ('<?xml version="1.0"?>\n<opml></opml>', "XML"),
    "paper.txt": ("Home:\n\t- Sweep @done(2027-01-01)\n", "TaskPaper"),
    "story.txt": (f"Crossing\n\n{STORY}\n", "prose"),
    "wrapped.txt": (textwrap.fill(STORY, 70), "prose"),
    "readme.md": (f"# Ferry\n{STORY}\n\n- cheap\n- slow\n", "prose"),
    "guide.md": ("# Use\n- quick\n- small\n```sh\nmake\n```\n", "document"),
    f"Fete {'a' * 32}.md": ("# Fete\n\nStatus: Done\n", "Notion"),
    "script.txt": ("import os\n\nx = 1\n\ndef main():\n    print(x)\n", "code"),
    "sums.py": ("x = 1\nx += 2\n", "not a kind of file"),
    "run": ("#!/bin/sh\n# Tidy up\nmake clean\n", "code"),
    "app.txt": ("2027-01-02 10:00:01 INFO up\n2027-01-02 10:00:09 WARN slow\n", "data"),
    "card.txt": ("BEGIN:VCARD\nFN:Jo\nTEL;TYPE=CELL:1\nEND:VCARD\n", "data"),
    "people.csv": ("Name,Email,Notes\nJo,jo@example.org,\n", '"Email"'),
    "bank.csv": ("Date,Description,Amount\n2027-01-02,Bakery,-4.20\n", '"Amount"'),
    "logins.csv": ("name,url,password,status\nMail,,hunter2,ok\n", '"password"'),
    "diary.csv": ("Subject,Start Date,End Date,All day event\nTea,1/5/27,1/5/27,no\n", "Task"),
    "diary.ics": (calendar("SUMMARY:Tea").replace("VTODO", "VEVENT"), "TASK_AGENT_CALENDARS"),
}
LISTS = {
    "a.txt": "Call the dentist about the crown.\nPay Jo $40 (cash)\nCheck that a = b\n",
    "b.txt": "ask the landlord whether he can look at the boiler this week or next\n" * 3,
    "c.md": "- Ring the surgery to move the check-up to a morning in February.\n" * 3,
    "d.md": f"# Trip\n{STORY}\n\n- a point\n- [ ] Pack\n- [ ] Book\n- [x] Pay\n",
    "e.txt": "```\n1. Pack\n2. Book\n3. Pay\n```\n",
    "f.txt": "Groceries\n◯ Milk\n◯ Eggs\n✔ Tea\n",
    "g.csv": "Item,Quantity\nMilk,1\nEggs,6\nTea,1\n",
    "h.csv": "Description,Amount,Due\nRent,900,2027-02-01\nGas,40,\nWater,20,\n",
    "i.md": "# Jobs\n\n| Task | Due |\n|---|---|\n| Pack | |\n| Book | |\n| Pay | 1 Feb |\n",
}


def test_what_is_no_list_of_tasks_is_refused_with_what_to_do(agent):
    for name, (content, advice) in STRANGERS.items():
        assert advice in refusal(agent, save(agent, name, content)), name
    sheet = {"[Content_Types].xml": "", "xl/workbook.xml": "", "xl/a.txt": "Milk"}
    assert "Save it as CSV" in refusal(agent, save_zip(agent, "list.xlsx", sheet))
    assert "prose" in refusal(agent, save_zip(agent, "a.zip", {"a.txt": STORY, "b.txt": STORY}))


@pytest.mark.parametrize("name", LISTS)
def test_a_list_that_looks_a_little_like_one_of_those_is_read(agent, name):
    imported(agent, name, LISTS[name])
    assert len(agent.tasks()) == 3


def test_any_damage_to_a_file_gives_tasks_or_a_plain_refusal(agent):
    series = {"id": "r", "schedule": {"interval": {"monthly": {}, "interval_multiplier": 2}}}
    samples = {
        "a.csv": ticktick(
            {"Title": "a", "Repeat": "FREQ=DAILY", "Reminder": "-PT5M"} | due("2027-01-05T12:00")
        ),
        "b.json": takeout([on("2027-01-05T12:00", title="a", task_recurrence_id="r")], [series]),
        "c.md": "---\na: b\n---\n- [ ] a 🔁 every 2 days 🛫 2027-01-02 📅 2027-01-05 ⛔ x\n",
        "d.org": "* TODO a :b:\nSCHEDULED: <2027-01-05 Tue 9:30 +1d> DEADLINE: <2027-02-01>\n",
        "e.ics": calendar(
            "UID:a\nDTSTART:20270104T090000Z\nDUE:20270105T090000Z\nRRULE:FREQ=WEEKLY;BYDAY=MO",
            "UID:a\nRECURRENCE-ID:20270104T090000Z\nBEGIN:VALARM\nTRIGGER:-PT5M\nEND:VALARM",
        ),
    }
    junk = ["", "\n", "0", "9999", "0001", "-", '"', ",", ":", "[", "é", "9" * 30, "null", "²"]
    rng, now = random.Random(6), datetime(2027, 1, 4, 8, tzinfo=ZoneInfo("America/New_York"))
    with agent.running():
        for _ in range(800):
            name, text = rng.choice(list(samples.items()))
            for _ in range(rng.randint(1, 3)):
                at = rng.randrange(len(text))
                text = text[:at] + rng.choice(junk) + text[at + rng.randint(0, 4) :]
            try:
                files = read_files([agent.folder / save(agent, name, text)], now, print)
            except UserError as error:
                assert name in str(error)
            else:
                assert preview(files, merge(files, 1)).startswith("Found"), text
