"""Lists that release 0.1 wrote open whole. data/lists_0.1/make.py tells what they hold."""

import gzip
import json
import sqlite3
from collections import defaultdict
from contextlib import closing

import pytest

import database
from tests.support.caldav import item
from tests.support.cli import ROOT, ids, titles
from tests.support.in_process import InProcess

pytestmark = pytest.mark.in_process

OLD = ROOT / "tests" / "data" / "lists_0.1"


def given(agent, name, now="2027-01-06 08:00"):
    agent.database.parent.mkdir()
    agent.database.write_bytes(gzip.decompress((OLD / f"{name}.db.gz").read_bytes()))
    return agent.at(now)


def series_of(agent):
    members = defaultdict(list)
    for task in agent.tasks():
        members[task["series"]].append(task["id"])
    return [numbers for series, numbers in members.items() if series]


def open_ids(agent, title):
    return ids(t for t in agent.tasks() if t["status"] == "pending" and t["title"] == title)


def test_every_field_stays_and_the_original_is_kept(agent):
    old, new = json.loads((OLD / "series.json").read_text()), given(agent, "series").tasks()
    assert [{name: task[name] for name in old[0]} for task in new] == old
    assert len({task["uid"] for task in new}) == len(old)
    assert agent.database.with_name("tasks.db.v1.bak").exists()


def test_occurrences_find_their_series_and_twins_stay_apart(agent):
    given(agent, "series")
    assert series_of(agent) == [[1, 6, 11], [2, 7, 12], [3, 8], [5, 10], [13, 14], [16], [19], [20]]
    assert "streak 2" in agent.say("show task 11")["reply"]
    assert "yesterday" in agent.say("when did I last do my eye drops?")["reply"]
    agent.chat("restore 14", "reopen 7")
    assert (open_ids(agent, "gym"), open_ids(agent, "drops")) == ([14], [7])


def test_copies_and_exports_of_one_list_agree(agent, tmp_path):
    copy = given(InProcess(tmp_path / "copy"), "series", "2027-03-01 08:00")
    assert given(agent, "series").tasks() == copy.tasks()
    imported = InProcess(tmp_path / "imported")
    imported.say(f"import {OLD / 'series.json'}")
    ours, theirs = agent.tasks(), imported.tasks()
    assert [task["uid"] for task in ours] == [task["uid"] for task in theirs]
    differing = [
        our["id"]
        for our, their in zip(ours, theirs, strict=True)
        if our["series"] != their["series"]
    ]
    assert differing == [1, 6, 11, 14]  # only the journal knows of a rename or a withdrawal


def test_the_successor_of_an_imported_repeat_is_other_peoples_text(agent):
    with given(agent, "series").running():
        assert [task.id for task in database.all_tasks() if task.foreign] == [5, 10]


def test_no_key_stays_in_the_file_and_the_same_import_adds_nothing(agent):
    key = "gsk_" + "k" * 40
    given(agent, "series")
    with closing(sqlite3.connect(agent.database)) as db, db:
        values = {"source": f"uid:{key}", "notes": f"Use\n{key}", "tags": json.dumps([key])}
        mine = "source = :source, description = :notes, tags = :tags, title = 'Deploy'"
        db.execute(f"UPDATE tasks SET {mine} WHERE id = 17", values)
        edit = "json_set(after, '$.source', :source, '$.description', :notes)"
        db.execute(f"UPDATE changes SET after = {edit} WHERE task_id = 17", values)
    (agent.folder / "old.ics").write_text(item(key, "Deploy"))
    assert not agent.say("import old.ics")["changed"]
    assert "Use\n[secret]" in [task["description"] for task in agent.tasks()]
    assert b"k" * 12 not in agent.database.read_bytes()


def test_a_loop_opens_and_can_be_broken(agent):
    assert ids(given(agent, "series").say("show blocked tasks")["shown"]) == [17, 18]
    agent.chat("unblock 17", "complete 17")
    assert agent.say("show blocked tasks")["shown"] == []


def test_the_whole_history_can_be_redone_and_undone(agent):
    say = given(agent, "series").conversation()
    say("redo", "--yes")
    assert series_of(agent)[0] == [1, 6, 11, 21]
    for _ in range(40):
        say("undo", "--yes")
    assert agent.tasks() == []


def test_the_outbox_its_buttons_and_the_waiting_reminders_still_work(agent, telegram):
    agent.env["TASK_AGENT_BRIEFING_TIME"] = "off"
    pills, added, which, delete = json.loads((OLD / "phone.json").read_text())
    given(agent, "phone", "2027-01-05 08:00")
    for message, label in ((pills, "Done"), (which, "#4 call Al"), (added, "Undo"), (delete, "No")):
        telegram.press(message, label)
    agent.run("tick")
    missed, *replies = telegram.texts
    assert "#2 oven" in missed and "#3 post" in missed
    assert replies[0] == "Completed #1 pills (Mon 4 Jan, 09:00)\nNext: today at 09:00"
    assert replies[-1] == "Nothing changed."
    assert titles(agent.say("list")["shown"]) == ["oven", "post", "pills"]
