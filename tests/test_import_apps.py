"""TickTick, Google Tasks, Obsidian, outlines, and other apps' tables."""

import pytest

from tests.support.importing import (
    due,
    has,
    imported,
    on,
    refusal,
    save,
    save_zip,
    takeout,
    ticktick,
)

pytestmark = pytest.mark.in_process


def test_ticktick(agent):
    all_day = {"Is All Day": "true"}
    _, tasks = imported(
        agent,
        "backup.csv",
        ticktick(
            {"Title": "Fuse", "Priority": 5, "Tags": "diy, at home", "parentId": 2},
            {"Title": "Lamp", "Priority": 1, "Content": "Hall \\(upper\\)", "List Name": "Inbox"},
            {"Title": "Sofa", "Status": -1, "Priority": 3},
            {"Title": "Rug", "Status": 2, "Completed Time": "2026-12-24T10:00:00+0000"},
            {"Title": "Visa", "Timezone": "Asia/Tokyo"} | due("2027-02-09T15:00") | all_day,
            {"Title": "Fair"} | due("2027-02-04T05:00", "2027-02-01T05:00") | all_day,
            {"Title": "Physio", "Reminder": "PT0S\n-PT1H"}
            | due("2027-01-07T15:45", "2027-01-07T15:00"),
            {"Title": "Card", "Reminder": "TRIGGER:-P0DT15H0M0S"}
            | due("2027-01-20T05:00")
            | all_day,
            {"Title": "Bag", "Is Check list": "Y", "Content": "Light\r▫tent\r▪stove"},
            {"Title": "Tea", "Timezone": "Europe/London", "Is Floating": "true"}
            | due("2027-01-07T16:00"),
        ),
    )
    has(tasks["Fuse"], priority="high", tags=["diy", "at-home"], parent_id=2, description="")
    has(tasks["Lamp"], priority="low", project=None, description="Hall (upper)")
    has(tasks["Sofa"], status="deleted", priority="medium", project="Flat")
    has(tasks["Rug"], status="completed", completed_at="2026-12-24T10:00:00Z")
    has(tasks["Visa"], due_date="2027-02-10", due_time=None)
    has(tasks["Fair"], due_date="2027-02-03", description="Start: 2027-02-01")
    has(tasks["Physio"], due_time="10:00", estimate=45, reminders=[0, 60])
    has(tasks["Card"], reminders=[0, 24 * 60])
    has(tasks["Bag"], description="Light")
    has(tasks["tent"], parent_id=tasks["Bag"]["id"], status="pending")
    has(tasks["stove"], status="completed")
    has(tasks["Tea"], due_time="16:00", due_at=None)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("RRULE:FREQ=WEEKLY;INTERVAL=1;BYDAY=MO", "FREQ=WEEKLY;BYDAY=MO"),
        ("FREQ=MONTHLY;BYMONTHDAY=1;TT_WORKDAY=1", "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1"),
        ("RRULE:FREQ=DAILY;INTERVAL=1;TT_SKIP=WEEKEND", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("RRULE:FREQ=DAILY;TT_SKIP=HOLIDAY", None),
        ("ERULE:NAME=FORGETTINGCURVE;CYCLE=0", None),
    ],
)
def test_ticktick_rules_are_kept_exactly_or_named_in_the_preview(agent, theirs, ours):
    row = {"Title": "a", "Repeat": theirs, "Is All Day": "true"} | due("2027-02-01T05:00")
    reply, tasks = imported(agent, "a.csv", ticktick(row))
    has(tasks["a"], repeat=ours, due_date="2027-02-01")
    assert ("can't read" in reply) == (ours is None)


def test_a_later_ticktick_backup_has_other_numbers_for_the_same_tasks(agent):
    gym = {"Title": "Gym", "Repeat": "FREQ=DAILY"} | due("2027-01-05T12:00")
    imported(agent, "monday.csv", ticktick(gym, {"Title": "Lamp"}))
    went = {"Title": "Gym", "Status": 2, "Completed Time": "2027-01-05T13:00:00+0000"}
    later = ticktick({"Title": "Rug"}, went, {"Title": "Lamp"}, gym | due("2027-01-06T12:00"))
    imported(agent, "tuesday.csv", later)
    assert agent.open_titles() == ["Gym", "Lamp", "Rug"]


def test_google_tasks_from_a_takeout_of_the_whole_account(agent):
    items = [
        {"id": "k", "title": "Stamps", "parent": "p", "status": "completed", "due": None},
        {"id": "p", "title": "Parcel", "due": "2027-02-03T00:00:00.000Z", "starred": True}
        | {"notes": "Fragile", "links": [{"type": "email", "link": "https://example.org/m"}]},
        {"id": "t", "title": "Barber"} | on("2027-01-09T15:30"),
        {"id": "m", "title": "Bank"} | on("2027-01-09T05:00"),
        {"id": "d", "title": "Old", "deleted": True},
        {"id": "e", "title": ""},
    ]
    others = {"Takeout/Keep/a.json": '{"title": "A note"}', "Takeout/Drive/a.txt": "Sweep"}
    save_zip(agent, "takeout.zip", others | {"Takeout/Aufgaben/Tasks.json": takeout(items)})
    _, tasks = imported(agent, "takeout.zip")
    assert list(tasks) == ["Stamps", "Parcel", "Barber", "Bank", "Old"]
    has(tasks["Parcel"], due_date="2027-02-03", due_time=None, priority="high", uid="p")
    has(tasks["Parcel"], project="Errands", description="Fragile\nLink: https://example.org/m")
    has(tasks["Stamps"], status="completed", parent_id=2)
    has(tasks["Barber"], due_date="2027-01-09", due_time="10:30")
    has(tasks["Bank"], due_date="2027-01-09", due_time=None)
    has(tasks["Old"], status="deleted")
    assert "select Tasks" in refusal(agent, save_zip(agent, "other.zip", others))


def test_googles_occurrences_become_one_series_unless_it_has_ended(agent):
    def series(name, interval, **more):
        schedule = {"interval": interval, "time_zone": "Europe/Paris"} | more
        return {"id": name, "title": name, "schedule": schedule}

    def occurrence(name, stamp, status="needsAction"):
        return on(stamp, id=f"{name}{stamp}", title=name, task_recurrence_id=name, status=status)

    twice = {"weekly": {"day_of_week": ["MONDAY", "THURSDAY"]}, "interval_multiplier": 1}
    recurrences = [
        series("Swim", twice),
        series("Tax", {"yearly": {}}),
        series("Diet", {"daily": {}}, end_condition={"date_boundary": "2026-03-01T00:00:00Z"}),
        series("Gym", {"daily": {}}) | {"stopped": True},
    ]
    items = [
        occurrence("Swim", "2027-01-10T23:00"),
        occurrence("Swim", "2026-12-27T23:00"),
        occurrence("Swim", "2027-01-03T23:00", "completed"),
        occurrence("Swim", "2027-01-06T23:00"),
        occurrence("Tax", "2026-04-14T22:00", "completed"),
        occurrence("Diet", "2026-02-28T23:00", "completed"),
        occurrence("Gym", "2026-02-28T23:00", "completed"),
    ]
    imported(agent, "Tasks.json", takeout(items, recurrences))
    swim, tax = (task for task in agent.tasks() if task["status"] == "pending")
    has(swim, due_date="2027-01-07", due_time=None, repeat="FREQ=WEEKLY;BYDAY=MO,TH", series="Swim")
    has(tax, due_date="2027-04-15", repeat="FREQ=YEARLY")
    assert len(agent.tasks()) == 6 and imported(agent, "Tasks.json")[1] == {}


def test_obsidian_tasks(agent):
    note = """\
---
aliases:
  - Not a task
---
## Garden
- A point that is no task
- [ ] #task Order seeds #shop ⏫ ➕ 2026-12-20 🛫 2027-01-10 ⏳ 2027-01-12 🗓️ 2027-01-15 🆔 s1 ^b1
    - from the usual place
    - [x] Measure beds ✅ 2027-01-02
- [/] Sow #beans outside ⛔ s1 ⏬ ⌛ 2027-04-01
- [-] Dig pond ❌ 2026-12-30
> - [?] Feed cat 🔁 every 2 days when done 📅 2027-01-05 🏁 delete
- [ ] Mulch  [priority:: low]  [repeat:: every week on Friday]  [due:: 2027-01-08]
```tasks
- [ ] An example in a query
```
%%
- [ ] A comment
%%
"""
    reply, tasks = imported(agent, "garden.md", note)
    seeds = tasks["Order seeds"]
    assert len(tasks) == 6 and "(Obsidian Tasks)" in reply
    has(seeds, priority="high", tags=["shop"], project="Garden", created_at="2026-12-20T05:00:00Z")
    has(seeds, due_date="2027-01-15", hidden_until="2027-01-10")
    has(seeds, description="- from the usual place\nScheduled: 2027-01-12")
    has(tasks["Measure beds"], completed_at="2027-01-02T05:00:00Z", parent_id=1)
    has(tasks["Sow beans outside"], blocked_by=[1], priority="low", due_date="2027-04-01")
    has(tasks["Dig pond"], status="deleted", deleted_at="2026-12-30T05:00:00Z")
    has(tasks["Feed cat"], repeat="FREQ=DAILY;INTERVAL=2", repeat_after_done=True)
    has(tasks["Mulch"], priority="low", repeat="FREQ=WEEKLY;BYDAY=FR", due_date="2027-01-08")


@pytest.mark.parametrize(
    ("words", "day", "then"),
    [
        ("every weekday", "2027-01-08", "2027-01-11"),
        ("every 3 weeks on Friday", "2027-01-08", "2027-01-29"),
        ("every week on Tuesday, Friday", "2027-01-08", "2027-01-12"),
        ("every month", "2027-01-31", "2027-02-28"),
        ("every month on the last", "2027-02-28", "2027-03-31"),
        ("every month on the last Friday", "2027-01-29", "2027-02-26"),
        ("every month on the 2nd last Friday", "2027-01-22", "2027-02-19"),
        ("every 6 months on the 2nd Wednesday", "2027-01-13", "2027-07-14"),
        ("every January on the 15th", "2027-01-15", "2028-01-15"),
        ("every February on the last", "2027-02-28", "2028-02-29"),
        ("every April and December on the 1st and 24th", "2027-04-24", "2027-12-01"),
        ("every 10 days when done", "2027-03-01", "2027-01-14"),
    ],
)
def test_obsidians_repeats(agent, words, day, then):
    imported(agent, "a.md", f"- [ ] Check 🔁 {words} 📅 {day}\n")
    has(agent.say("complete 1")["changed"][-1], due_date=then)


def test_a_vault_gives_its_boxes_and_a_finished_repeat_no_twin(agent):
    save(agent, "Vault/.obsidian/app.json", "{}")
    save(agent, "Vault/.trash/old.md", "- [ ] Thrown away\n")
    save(agent, "Vault/Ideas.md", "- a thought\n- another\n")
    save(agent, "Vault/Work/Plan.md", "- [ ] Send ⛔ d1\n")
    daily = "# 2027-01-04\n- [ ] Draft 🆔 d1\n- [ ] Stretch 🔁 every day 📅 2027-01-0{}\n"
    save(agent, "Vault/Daily/Monday.md", daily.format(4))
    _, tasks = imported(agent, "Vault")
    assert list(tasks) == ["Draft", "Stretch", "Send"]
    has(tasks["Send"], blocked_by=[1])
    has(tasks["Draft"], project=None)
    done = "- [x] Stretch 🔁 every day 📅 2027-01-04 ✅ 2027-01-04\n"
    save(agent, "Vault/Daily/Monday.md", daily.format(5) + done)
    assert imported(agent, "Vault")[1] == {}


def test_logseq_and_org_mode(agent):
    page = (
        "title:: Week\n- Met Jo\n\t- NOW [#A] Ring [[Jo]] #[[on hold]]\n"
        "\t  SCHEDULED: <2027-01-06 Wed 9:30 .+1w>\n\t  :LOGBOOK:\n\t  CLOCK: [2027-01-02]\n"
        "\t  :END:\n\t\t- DONE Find number\n- CANCELLED Visit\n"
    )
    _, tasks = imported(agent, "week.md", page)
    assert list(tasks) == ["Ring Jo", "Find number", "Visit"]
    has(tasks["Ring Jo"], priority="high", tags=["on-hold"], due_time="09:30", description="")
    has(tasks["Ring Jo"], repeat="FREQ=WEEKLY", repeat_after_done=True)
    has(tasks["Find number"], status="completed", parent_id=1)
    has(tasks["Visit"], status="deleted")
    outline = (
        "#+TODO: PLAN(p) | SENT\n* Post\n** PLAN Form [1/2] :tax:desk:\n"
        "DEADLINE: <2027-01-31 Sun> SCHEDULED: <2027-01-20 Wed>\nPage two\n"
        "** SENT Card\nCLOSED: [2027-01-01 Fri 10:00]\n** Thoughts\n"
    )
    _, tasks = imported(agent, "a.org", outline)
    assert list(tasks) == ["Form", "Card"]
    has(tasks["Form"], project="Post", tags=["tax", "desk"], description="Page two")
    has(tasks["Form"], due_date="2027-01-20", deadline="2027-01-31")
    has(tasks["Card"], status="completed", completed_at="2027-01-01T15:00:00Z")


def test_a_notion_export_gives_its_database_once_and_no_lines_of_its_pages(agent):
    code = "0123456789abcdef" * 2
    rows = "Name,Status,Due,Parent item\nFlyer,Done,,Fete (Jobs/Fete%20a.md)\n"
    members = {
        f"Jobs {code}.csv": rows,
        f"Jobs {code}_all.csv": f'{rows}Fete,In progress,"March 6, 2027",\n',
        f"Jobs/Flyer {code}.md": "# Flyer\n\nStatus: Done\n\n- bright colours\n",
    }
    reply, tasks = imported(agent, save_zip(agent, "notion.zip", members))
    assert [task["title"] for task in agent.tasks()] == ["Flyer", "Fete"]
    has(tasks["Flyer"], status="completed", parent_id=2)
    has(tasks["Fete"], status="pending", due_date="2027-03-06")
    assert "not lists of tasks: Flyer" in reply


@pytest.mark.parametrize(
    "table",
    [
        # Asana
        "Task ID,Created At,Completed At,Name,Assignee Email,Due Date,Projects,Parent task\n"
        "91,2026-12-01,,Fete,jo@example.org,2027-03-06,Club,\n"
        "92,2026-12-01,2027-01-02,Flyer,,,Club,Fete\n",
        # Trello
        "Card ID,Card Name,Card URL,Due Date,List Name,Board Name,Archived,Due Complete\n"
        "a,Fete,,2027-03-06T17:00:00.000Z,Club,Year,false,false\nb,Flyer,,,Club,Year,false,true\n",
        # Outlook, which holds Microsoft To Do's tasks
        "Subject,Start Date,Due Date,Date Completed,% Complete,Categories,Priority,Status\n"
        "Fete,,3/6/2027,,0.000,Club,Normal,Not Started\n"
        "Flyer,,,1/2/2027,1.000,Club,Normal,Completed\n",
    ],
)
def test_other_apps_tables(agent, table):
    _, tasks = imported(agent, "export.csv", table)
    has(tasks["Fete"], status="pending", due_date="2027-03-06")
    has(tasks["Flyer"], status="completed")
    assert tasks["Flyer"]["parent_id"] == (1 if "Parent task" in table else None)


def test_a_span_of_days_is_due_on_the_first(agent):
    _, tasks = imported(agent, "trips.csv", 'Task,Due\nFair,"March 2, 2027 → March 4, 2027"\n')
    has(tasks["Fair"], due_date="2027-03-02", description="Until: March 4, 2027")


def test_a_dated_row_is_known_in_a_file_that_is_mostly_new(agent):
    imported(agent, "spring.csv", "Task,Due\nPay gas,2027-03-05\nCall Sam,\n")
    rows = "Task,Due\nPay gas,2027-03-05\nCall Sam,\nSweep,\nDust,\nMop,\n"
    assert list(imported(agent, "other.csv", rows)[1]) == ["Call Sam", "Sweep", "Dust", "Mop"]


def test_midnight_comes_back_from_our_own_csv(agent, another):
    agent.say("add late dose every day at midnight")
    _, tasks = imported(another(), "ours.csv", agent.run("export", "--format", "csv").stdout)
    has(tasks["late dose"], due_time="00:00", repeat="FREQ=DAILY")
