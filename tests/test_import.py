"""Files from other programs, and importing them again."""

import json
import os
import random
import sqlite3
import zipfile
from contextlib import closing
from graphlib import TopologicalSorter

import pytest

from tests.support.cli import Agent, titles
from tests.support.groq import call
from tests.support.importing import calendar, has, imported, save
from tests.support.in_process import InProcess

pytestmark = pytest.mark.in_process

TODOIST = "TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,DATE,DATE_LANG,TIMEZONE,DURATION,DEADLINE\n"


def test_todoist(agent):
    reply, tasks = imported(
        agent,
        "Garden [220].csv",
        f"{TODOIST}meta,view_style=list\nsection,Outside\n"
        "task,Oil the gate @diy,Both hinges,4,1,2 Jan,en,,15,2027-02-01\n"
        'note,"see [[file {""file_name"":""a.png"",""file_url"":""https://example.org/a""}]]"\n\n'
        "task,Buy oil,,1,2,2027-01-08 15:00,en,Europe/London\n"
        "task,Bins,,2,1,every! 2 weeks,en\n"
        "task,Regar,,3,1,cada mar,es\n",
        "utf-8-sig",
    )
    gate = tasks["Oil the gate"]
    has(gate, priority="medium", project="Garden", tags=["diy"], estimate=15)
    has(gate, due_date="2027-01-02", due_time=None, deadline="2027-02-01")
    notes = "Both hinges\nSection: Outside\nComment: see (a.png: https://example.org/a)"
    assert gate["description"] == notes
    has(tasks["Buy oil"], priority="high", parent_id=gate["id"], due_time="10:00")
    has(tasks["Bins"], priority="high", repeat="FREQ=WEEKLY;INTERVAL=2", repeat_after_done=True)
    has(tasks["Regar"], priority="medium", due_date=None)
    for words in ("p3 and p4 are medium", '"2 Jan" is Sat 2 Jan', '"cada mar" on line 9'):
        assert words in reply


def test_a_todoist_repeat_that_started_last_year_goes_on_and_keeps_its_reminders(agent):
    header = "TYPE,CONTENT,DATE,REMINDER_TYPE,REMINDER_OFFSET,REMINDER_DATE\n"
    rows = [
        "task,Walk,every day starting Nov 3",
        "task,Hoover,every 2 weeks at 10:00 starting Dec 29",
        "reminder,Hoover,,relative,45",
        "reminder,Hoover,,absolute,,2027-01-11 18:00",
        "task,Mow,every week starting Mar 6",
        "task,Weigh,every month from 2025-06-20",
    ]
    _, tasks = imported(agent, "Home.csv", header + "\n".join(rows))
    days = [task["due_date"] for task in tasks.values()]
    assert days == ["2027-01-04", "2027-01-12", "2027-03-06", "2027-01-20"]
    has(tasks["Hoover"], reminders=[0, 45], remind_at=["2027-01-11T23:00:00Z"], description="")


def test_a_todoist_backup_keeps_one_title_in_two_projects_and_is_one_undo(agent):
    with zipfile.ZipFile(agent.folder / "backup.zip", "w") as archive:
        for name in ("Home [1].csv", "Work [2].csv", "__MACOSX/._Home [1].csv"):
            archive.writestr(name, f"{TODOIST}task,Review,,4,1\n")
    first, again, _ = agent.chat("import backup.zip", "import my tasks from backup.zip", "undo")
    assert [task["project"] for task in first["changed"]] == ["Home", "Work"]
    assert again["changed"] == []
    assert agent.tasks() == []


def test_taskwarrior(agent):
    rent = {"description": "Rent", "recur": "monthly", "priority": "H"}
    gym = {"description": "Gym", "recur": "weekly"}
    items = [
        rent | {"uuid": "r", "status": "recurring", "due": "20270131T050000Z"},
        rent | {"uuid": "r1", "parent": "r", "due": "20270228T050000Z"},
        rent | {"uuid": "r2", "parent": "r", "due": "20270331T050000Z"},
        gym | {"uuid": "g", "status": "recurring", "due": "20261027T040000Z"},
        {"description": "Went", "recur": "weekly", "uuid": "g1", "parent": "g"}
        | {"status": "completed", "due": "20261229T040000Z", "end": "20261229T150000Z"},
        {"uuid": "a", "description": "Call", "due": "20270106T003000Z", "depends": "b", "size": 3},
        {"uuid": "b", "description": "Ask", "wait": "20270111T050000Z", "priority": "L"}
        | {"annotations": [{"description": "PO 4471"}]},
    ]
    _, tasks = imported(agent, "tasks.json", json.dumps(items), "utf-16")
    assert len(tasks) == 5
    has(tasks["Rent"], due_date="2027-02-28", due_time=None, repeat="FREQ=MONTHLY;BYMONTHDAY=-1")
    has(tasks["Gym"], due_date="2027-01-05", due_time=None, repeat="FREQ=WEEKLY")
    has(tasks["Went"], status="completed", repeat=None, completed_at="2026-12-29T15:00:00Z")
    has(tasks["Call"], due_date="2027-01-05", due_time="19:30", description="size: 3")
    has(tasks["Call"], blocked_by=[tasks["Ask"]["id"]])
    has(tasks["Ask"], hidden_until="2027-01-11", priority="low", description="PO 4471")


def test_todotxt(agent):
    mail = "Mail a@example.org at 15:00 re 2 +2 https://example.org"
    _, tasks = imported(
        agent,
        "todo.txt",
        "(A) 2027-01-01 Rent +home +money @bank due:2027-01-30 rec:+1m id:1\n"
        f"Café rec:3d t:2027-01-09 p:1\nx 2027-01-03 2027-01-02 Old pri:C\n{mail}\nxylophone\n",
        "cp1252",
    )
    has(tasks["Rent"], priority="high", project="home", tags=["money", "bank"])
    has(tasks["Rent"], repeat="FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1")
    has(tasks["Café"], repeat_after_done=True, hidden_until="2027-01-09", parent_id=1)
    has(tasks["Old"], status="completed", priority="low", completed_at="2027-01-03T05:00:00Z")
    has(tasks[mail], project=None, tags=[])
    has(tasks["xylophone"], status="pending")


def test_a_folder_of_icalendar_files(agent):
    files = {
        "a": "UID:a\nSUMMARY:Bins\\, both\nDUE:20270106T000000Z\nRRULE:FREQ=WEEKLY\nPRIORITY:4\n"
        "BEGIN:VALARM\nDESCRIPTION:Alarm\nTRIGGER;RELATED=END:-PT30M\nEND:VALARM",
        "b": "UID:b\nSUMMARY:Ca\n ll\nDUE;TZID=W. Europe Standard Time:20270108T150000\n"
        "RELATED-TO:a\nLOCATION:Hall\nCATEGORIES:one,two",
        "c": "UID:c\nSUMMARY:Pill\nDUE;VALUE=DATE:20270104\nRRULE:FREQ=DAILY\nEND:VTODO\n"
        "BEGIN:VTODO\nUID:c\nRECURRENCE-ID;VALUE=DATE:20270104\nSUMMARY:Pill\nSTATUS:COMPLETED",
    }
    for name, todo in files.items():
        save(agent, f"Home/{name}.ics", calendar(todo))
    imported(agent, "Home")
    bins, phone, pill, taken = agent.tasks()
    has(bins, title="Bins, both", due_date="2027-01-05", due_time="19:00", repeat="FREQ=WEEKLY")
    has(bins, priority="high", project="Home", description="", reminders=[0, 30])
    has(phone, title="Call", due_time="09:00", parent_id=1, tags=["one", "two"])
    has(phone, description="Location: Hall")
    has(pill, due_date="2027-01-05", repeat="FREQ=DAILY")
    has(taken, status="completed", repeat=None)


def test_an_icalendar_repeat_with_a_start_is_next_due_as_long_after_its_next_start(agent):
    dates = "DTSTART;VALUE=DATE:20270103\nDUE;VALUE=DATE:20270112"
    imported(agent, "a.ics", calendar(f"SUMMARY:Meter\n{dates}\nRRULE:FREQ=MONTHLY;BYMONTHDAY=3"))
    has(agent.say("complete 1")["changed"][-1], due_date="2027-02-12", hidden_until="2027-02-03")


def test_midnight_is_all_day_unless_it_is_another_zones_time(agent):
    here, there = "DUE:20270108T050000Z", "DUE;TZID=America/Denver:20270107T220000"
    _, tasks = imported(agent, "a.ics", calendar(f"SUMMARY:a\n{here}", f"SUMMARY:b\n{there}"))
    has(tasks["a"], due_date="2027-01-08", due_time=None)
    has(tasks["b"], due_date="2027-01-08", due_time="00:00")


def test_a_zone_that_is_only_a_regions_name_is_read_as_local(agent):
    reply, tasks = imported(agent, "a.ics", calendar("SUMMARY:a\nDUE;TZID=America:20270108T150000"))
    has(tasks["a"], due_date="2027-01-08", due_time="15:00")
    assert 'zone "America" is unknown' in reply


def test_a_few_chinese_words_and_colour_codes_do_not_spoil_a_file(agent):
    _, tasks = imported(agent, "a.txt", "Pay the bill\nCall the bank\n滇鹅盔漓\n")
    assert list(tasks) == ["Pay the bill", "Call the bank", "滇鹅盔漓"]
    _, tasks = imported(agent, "b.txt", "\x1b[31m(A) Rent due:2027-01-15\x1b[0m\n")
    has(tasks["Rent"], priority="high", due_date="2027-01-15")


def test_a_spreadsheets_decorated_statuses_percentages_and_vague_dates(agent):
    rows = "Task,Status,Due\nA,✅ Done\nB,❌ Not done,March 2027\nC,Half done\n"
    reply, tasks = imported(agent, "a.csv", rows)
    assert [task["status"] for task in tasks.values()] == ["completed", "pending", "pending"]
    assert '"March 2027" is Mon 1 Mar' in reply
    _, tasks = imported(agent, "b.csv", "Subject,% Complete\nD,100%\nE,50%\n")
    has(tasks["D"], status="completed")
    has(tasks["E"], status="pending", description="Status: 50%")


def test_a_spreadsheet_takes_its_date_order_from_its_own_dates(agent):
    reply, tasks = imported(
        agent,
        "jobs.csv",
        "My jobs;;\n\nTask Name;Due;Time;Done;Importance;Repeat;Who\n"
        "Tax;03/04/2027;5:30 PM;no;1 - High;monthly;Sam\n"
        "MOT;25/04/2027 00:00;;TRUE;low\nBad;30/02/2027\nSerial;46418\nTotal\n",
    )
    has(tasks["Tax"], due_date="2027-04-03", due_time="17:30", repeat="FREQ=MONTHLY")
    has(tasks["Tax"], priority="high", description="Who: Sam")
    has(tasks["MOT"], due_time=None, status="completed", priority="low")
    has(tasks["Bad"], due_date=None, description="Due: 30/02/2027")
    has(tasks["Serial"], due_date="2027-01-31")
    assert len(tasks) == 4
    assert "read day first" in reply and "on line 6" in reply and "totals: line 8" in reply

    reply, tasks = imported(agent, "other.csv", "Title,Deadline\nVisa,03/04/2027\n")
    has(tasks["Visa"], due_date="2027-03-04")
    assert "read month first" in reply


def test_a_markdown_checklist(agent):
    reply, tasks = imported(
        agent, "trip.md", "# Trip\nSome prose.\n- [ ] Pack\n  light\n  - [x] Socks\n1. Book\n"
    )
    assert list(tasks) == ["Pack", "Socks", "Book"]
    has(tasks["Pack"], project="Trip", description="light")
    has(tasks["Socks"], status="completed", parent_id=1)
    assert "1 line (2)" in reply
    _, tasks = imported(agent, "plain.txt", "Shop\n  - eggs\nSweep\n- Dust\n")
    assert list(tasks) == ["Shop", "eggs", "Sweep", "Dust"]


def test_the_tutorials_list_is_taken_over_and_left_untouched(tmp_path):
    agent = Agent(tmp_path)  # a real chat makes the offer
    old = agent.app / "tasks.db"
    with closing(sqlite3.connect(old)) as db, db:
        db.execute(
            "CREATE TABLE tasks (id, title, description, due_date, priority, status, created_at)"
        )
        db.execute(
            "INSERT INTO tasks VALUES (7, 'Milk', '', 'tomorrow', 'high', '', '2027-01-02 15:00')"
        )
    before = old.read_bytes()
    yes, again = agent.chat("yes", f'import "{old}"')
    has(yes["changed"][0], id=7, title="Milk", due_date="2027-01-03", priority="high")
    assert again["changed"] == []
    assert old.read_bytes() == before and list(agent.app.iterdir()) == [old]


def test_importing_again_adds_only_what_the_file_has_gained(agent):
    imported(agent, "a.csv", "Task,Due\nPill,\nPill,\nRent,2027-02-01\nGone,\nTax,2027-03-01\n")
    agent.chat("complete 1", "delete 3")
    rows = "Task,Due\nRent,2027-01-05\nPill,\nPill,\nPill,\nRent,2027-02-01\nTax,2027-03-09\n"
    reply, _ = imported(agent, "a.csv", rows)
    assert 'other dates for: "Tax"' in reply
    assert agent.open_titles() == ["Pill", "Gone", "Tax", "Rent", "Pill"]


def test_a_row_that_was_done_is_new_on_a_later_date_and_moved_if_it_is_still_open(agent):
    def month(number):
        rows = f"Task,Due,Repeat\nWater,2027-0{number}-05\nGas,2027-0{number}-09,monthly\n"
        return imported(agent, "bills.csv", rows)

    month(2)
    agent.say("complete 1 and 2")
    assert month(1)[1] == {}
    reply, tasks = month(3)
    assert list(tasks) == ["Water"] and 'this date is later: "Water"' in reply
    reply, tasks = month(4)
    assert tasks == {} and "other dates for" in reply


def test_two_machines_give_a_files_rows_the_same_uids_whatever_it_is_called(agent, tmp_path):
    rows, other = "Call Sam\nCall Sam\nSweep\n", InProcess(tmp_path / "other")
    other.say("add eggs")
    imported(agent, "a.txt", rows)
    imported(other, "b.txt", rows)
    uids = [task["uid"] for task in agent.tasks()]
    assert len(set(uids)) == 3 and uids == [task["uid"] for task in other.tasks()[1:]]


def test_another_programs_id_is_the_uid_and_joined_exports_overlap(agent):
    export = json.dumps([{"uuid": "4c55-9d1e", "description": "Sweep"}])
    imported(agent, "a.json", export + export)
    imported(agent, "b.ics", calendar("UID:x@phone\nSUMMARY:Dust\nRELATED-TO:4c55-9d1e"))
    sweep, dust = agent.tasks()
    assert (sweep["uid"], dust["uid"], dust["parent_id"]) == ("4c55-9d1e", "x@phone", 1)
    assert imported(agent, "c.ics", calendar("UID:x@phone\nSUMMARY:Renamed"))[1] == {}


def test_any_links_are_imported_without_a_loop(agent):
    rng = random.Random(5)
    rows = [
        {"id": n, "title": f"t{n}", "parent_id": rng.randint(1, 60)}
        | {"blocked_by": rng.sample(range(1, 61), 2)}
        for n in range(1, 61)
    ]
    reply, tasks = imported(agent, "a.json", json.dumps(rows))
    assert len(tasks) == 60 and "To break a loop" in reply
    TopologicalSorter({task["id"]: task["blocked_by"] for task in tasks.values()}).prepare()
    TopologicalSorter({task["id"]: [task["parent_id"]] for task in tasks.values()}).prepare()
    assert sum(task["parent_id"] is None for task in tasks.values()) < 10


def test_text_that_is_not_utf_8_is_read_in_the_systems_code_page_or_as_it_is_named(agent):
    reply, tasks = imported(agent, "a.csv", "Task\nPay £40\n", "cp1252")
    assert list(tasks) == ["Pay £40"] and "read as Windows-1252" in reply
    save(agent, "b.csv", "Task;Due\nКупить хлеб;05.01.2027\n", "cp1251")
    assert "no encoding called" in agent.command("import", "--encoding", "rot13", "b.csv").stdout
    assert "not in ascii" in agent.command("import", "--encoding", "ascii", "b.csv").stdout
    assert "read as Windows-1251" in agent.command("import", "--encoding", "cp1251", "b.csv").stdout
    has(agent.tasks()[-1], title="Купить хлеб", due_date="2027-01-05")


def test_an_import_that_was_undone_and_made_again_is_not_redone_too(agent):
    save(agent, "a.txt", "Sweep\n")
    *_, redone = agent.chat("import a.txt", "undo", "import a.txt", "redo")
    assert "has come in again" in redone["reply"] and agent.open_titles() == ["Sweep"]


def test_a_renamed_copy_is_known_and_another_list_with_a_shared_title_is_not(agent):
    imported(agent, "home.txt", "Call Sam\nSweep\n")
    assert imported(agent, "home copy.txt", "Call Sam\nSweep\n")[1] == {}
    assert list(imported(agent, "work.txt", "Call Sam\nInvoice\n")[1]) == ["Call Sam", "Invoice"]


def test_a_dry_run_previews_and_stores_nothing(agent):
    save(agent, "a.txt", "Sweep\n")
    output = agent.say("import a.txt", "--dry-run")["reply"]
    assert "Found 1 task in a.txt" in output
    assert agent.tasks() == []


def test_one_bad_file_stops_the_whole_import_and_is_named_with_its_line(agent):
    broken = {
        "a.csv": ("Task,Due\nFine,\n,2027-01-05\n", "line 3: A task needs a title"),
        "b.json": ('[\n{"title": "a"},\n{"title": "b", "due_time": "25:00"}]', "line 3: due_time"),
        "c.json": ('[\n{"title": "a"},\n', "cut off"),
        "e.json": ('[{"title": "a", "repeat": "FREQ=OFTEN"}]', "not a repeat"),
        "f.json": ('[{"title": "\\ud800"}]', "half of a character"),
        "g.ics": (calendar("SUMMARY:a\nDUE:soon"), "line 2: Invalid isoformat string: 'soon'"),
        "h.csv": ("a,b\n1,2\n", "no column holds the titles"),
        "i.py": ("print()\n", "not a kind of file"),
    }
    save(agent, "good.txt", "Sweep\n")
    for name, (text, _) in broken.items():
        save(agent, name, text)
    turns = agent.chat(*(f"import good.txt and {name}" for name in [*broken, "missing.csv"]))
    for turn, (_, cause) in zip(turns, [*broken.values(), ("", "can't be read")], strict=True):
        assert cause in turn["reply"]
    assert agent.run("import", "a.csv").returncode == 1
    assert agent.tasks() == []


def test_a_file_or_a_zips_contents_past_the_limit_are_refused(agent):
    with (agent.folder / "big.txt").open("wb") as big:
        big.truncate(101_000_000)
    with zipfile.ZipFile(agent.folder / "big.zip", "w", zipfile.ZIP_DEFLATED, True, 1) as archive:
        archive.write(agent.folder / "big.txt", "big.csv")
    for turn in agent.chat("import big.txt", "import big.zip"):
        assert "100 MB" in turn["reply"]


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "expected"), [("y", ["Sweep"]), ("n", [])])
def test_at_a_terminal_it_asks_first(agent, answer, expected):
    keyboard, terminal = os.openpty()
    with agent.start("import", save(agent, "a.txt", "Sweep\n"), stdin=terminal) as process:
        os.write(keyboard, f"{answer}\n".encode())
        output, _ = process.communicate(timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert output.count("Found 1 task") == 1 and "Import 1 task?" in output
    assert agent.open_titles() == expected


def test_the_model_needs_a_yes_for_a_file_that_the_user_did_not_name(agent, groq):
    save(agent, "private.txt", "Secret\n")
    groq.script(call("import_tasks", paths=["private.txt"]))
    asked, agreed = agent.chat("import my things", "yes")
    assert asked["question"] and "Secret" not in asked["reply"]
    assert titles(agreed["changed"]) == ["Secret"]


def test_the_model_imports_a_named_folder_unless_it_holds_keys(agent, groq):
    save(agent, "Home/a.ics", calendar("SUMMARY:Sweep"))
    groq.script(call("import_tasks", paths=["Home"]), "Done.")
    assert titles(agent.say("bring in my reminders from Home")["changed"]) == ["Sweep"]
    save(agent, "Home/credentials.csv", "Name\nhunter2\n")
    groq.script(call("import_tasks", paths=["Home"]), "Sorry.")
    assert "never read" in agent.chat("bring in my reminders from Home")[0]["reply"]
    assert agent.open_titles() == ["Sweep"]


def test_which_words_name_files(agent):
    for name in ("my list.txt", "~$a.txt", "b.txt"):
        save(agent, name, f"From {name}\n")
    spaced, two, duty = agent.chat("import my list.txt.", "import ~$a.txt and b.txt", "import duty")
    assert titles(spaced["changed"]) == ["From my list.txt"]
    assert titles(two["changed"]) == ["From ~$a.txt", "From b.txt"]
    assert "import_tasks" not in [each["tool"] for each in duty["calls"]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '[{"uuid":"u","description":"Mow","status":"pending","entry":"%s"}]'),
        (
            "a.ics",
            "BEGIN:VCALENDAR\nBEGIN:VTODO\nUID:u\nSUMMARY:Mow\nCREATED:%s\nEND:VTODO\nEND:VCALENDAR",
        ),
    ],
)
def test_a_task_from_the_year_one_counts_as_added_now(agent, name, text):
    (agent.folder / name).write_text(text % "00010101T000000Z")
    assert "Added Mon 4 Jan" in agent.chat(f"import {name}", "show 1")[1]["reply"]
