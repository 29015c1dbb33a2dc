"""Exports, and what comes of importing them again."""

import csv
import io
import json
import random
from datetime import date, datetime, timedelta
from pathlib import PurePath
from zoneinfo import ZoneInfo

import icalendar
import pytest

from assistant.formats import todotxt
from assistant.formats.task_file import TaskFile
from assistant.storage import backups
from frontends import command_line, transfer
from tests.support.caldav import item
from tests.support.cli import ROOT
from tests.support.importing import has, imported, save
from tests.support.in_process import InProcess

pytestmark = pytest.mark.in_process

FORMATS = {"json": "json", "ics": "ics", "todotxt": "txt", "csv": "csv"}
WORDS = r"""x (A) =1+1 '=a -b +plus @at due:friday \@at a,b c;d "quoted" back\n Café 🙂 買い物
    2027-01-01 15:00 https://example.org/?a=1 total""".split()
RULES = ["FREQ=DAILY", "FREQ=WEEKLY;INTERVAL=2", "FREQ=MONTHLY;BYDAY=2TU", "FREQ=YEARLY;COUNT=3"]
CARRIED = """title status priority due_date due_time repeat repeat_after_done project tags deadline
    hidden_until estimate parent_id blocked_by uid series""".split()
OLD = ROOT / "tests" / "data" / "exports_0.1"  # one list at three times, written by release 0.1


def export(agent, kind):
    path = agent.home / f"export.{FORMATS[kind]}"
    with agent.running():
        assert transfer.run(None, command_line.parse(["export", "--output", str(path)])) == 0
    return path


def random_task(task_id, rng):
    def maybe(value):
        return value if rng.random() < 0.5 else None

    def day():
        return str(date(2027, rng.randint(1, 12), rng.randint(1, 28)))

    due, status = maybe(day()), rng.choice(["pending", "pending", "completed"])
    repeat = due and status == "pending" and maybe(rng.choice(RULES))
    return {
        "id": task_id,
        "title": " ".join(rng.choices(WORDS, k=rng.randint(1, 20))),
        "description": "\n".join(rng.choices(WORDS, k=rng.randint(0, 3))),
        "status": status,
        "priority": rng.choice(["low", "medium", "high"]),
        "due_date": due,
        "due_time": due and maybe(f"{rng.randint(4, 23):02}:30"),
        "repeat": repeat or None,
        "repeat_after_done": bool(repeat and maybe(True)),
        "project": maybe("home"),
        "tags": rng.sample(["a", "é"], rng.randint(0, 2)),
        "created_at": f"{datetime(2026, 5, 1) + timedelta(hours=task_id):%FT%TZ}",
        "deadline": maybe(day()),
        "hidden_until": maybe(day()),
        "estimate": maybe(rng.randint(1, 2000)),
        "parent_id": maybe(rng.randrange(task_id)) or None,
        "blocked_by": rng.sample(range(1, task_id), min(task_id - 1, rng.randint(0, 2))),
    }


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    agent, rng = InProcess(tmp_path_factory.mktemp("full")), random.Random(4)
    tasks = [random_task(task_id, rng) for task_id in range(1, 201)]
    (agent.folder / "tasks.json").write_text(json.dumps(tasks))
    imported(agent, "tasks.json")
    return agent


@pytest.mark.parametrize("kind", FORMATS)
def test_any_list_survives_a_round_trip_and_is_known_when_it_comes_back(full, agent, kind):
    path = export(full, kind)
    imported(agent, path)
    fields = CARRIED if kind == "todotxt" else [*CARRIED, "description"]
    for there, here in zip(full.tasks(), agent.tasks(), strict=True):
        assert [here[name] for name in fields] == [there[name] for name in fields]
    for either in (full, agent):
        assert "nothing new" in imported(either, path)[0]


def test_json_into_an_empty_list_gives_an_identical_export(agent, tmp_path):
    said = ["add oops", "undo", "add bins every Tuesday 7pm", "complete 2", "add tea in 20 minutes"]
    agent.chat(*said, "add junk", "delete junk")
    path, other = export(agent, "json"), InProcess(tmp_path / "other")
    imported(other, path)
    assert export(other, "json").read_bytes() == path.read_bytes()
    assert {task["status"] for task in other.tasks()} == {"pending", "completed", "deleted"}


def test_an_old_export_revives_nothing_and_joins_another_list_under_new_ids(agent, tmp_path):
    agent.chat("add tea", "add jam")
    path, other = export(agent, "json"), InProcess(tmp_path / "other")
    *_, again = agent.chat("rename 1 to coffee", "delete 2", f'import "{path}"')
    assert again["changed"] == [] and agent.open_titles() == ["coffee"]
    other.chat("add eggs", f'import "{path}"', f'import "{path}"')
    assert other.open_titles() == ["eggs", "tea", "jam"]


@pytest.mark.parametrize("kind", FORMATS)
def test_a_series_has_one_open_task_whichever_export_is_older(agent, tmp_path, kind):
    agent.chat("add bins every Tuesday", "add subtask to 1: rinse the tins")
    other = InProcess(tmp_path / "other")
    older = export(agent, kind).rename(tmp_path / f"older.{FORMATS[kind]}")
    imported(other, older)
    agent.say("complete 1")
    assert imported(agent, older)[1] == {}
    reply, tasks = imported(other, export(agent, kind))
    assert tasks == {} and 'already has an open task here: "bins"' in reply


def test_a_task_that_was_renamed_elsewhere_is_known_and_a_copied_row_is_new(agent, tmp_path):
    agent.say("add tea")
    other = InProcess(tmp_path / "other")
    imported(other, export(agent, "json"))
    other.say("rename 1 to green tea")
    assert imported(agent, export(other, "json"))[1] == {}
    header, row = export(agent, "csv").read_text().splitlines()
    rows = "\n".join([header, row.replace("tea", "jam"), row])
    assert list(imported(agent, "edited.csv", rows)[1]) == ["jam"]
    assert imported(agent, "edited.csv")[1] == {}


@pytest.mark.parametrize("suffix", FORMATS.values())
def test_an_export_of_release_0_1_imports_whole_and_without_its_loops(agent, suffix):
    reply, _ = imported(agent, OLD / f"late.{suffix}")
    old, new = json.loads((OLD / "late.json").read_bytes()), agent.tasks()
    for name in ("title", "status", "due_date", "due_time", "repeat", "deadline", "project"):
        assert [task[name] for task in new] == [task[name] for task in old]
    assert new[0]["uid"] == f"1-{datetime.fromisoformat(old[0]['created_at']).timestamp():.0f}"
    assert '"paint door" no longer waits for "sand door"' in reply
    assert '"trip" is no longer a subtask of "pack"' in reply
    has(new[1], blocked_by=[3])
    has(new[3], parent_id=5)
    assert imported(agent, OLD / f"late.{suffix}")[1] == {}


@pytest.mark.parametrize("names", [("early", "mid"), ("mid", "early")])
def test_two_exports_of_release_0_1_give_a_series_one_open_task(agent, names):
    for name in names:
        imported(agent, OLD / f"{name}.json")
    assert agent.open_titles().count("bins") == 1


def test_json_survives_a_pipe_that_takes_it_for_another_code_page(agent, tmp_path):
    agent.say("add ring José 🙂")
    with agent.start("export") as process:
        piped = process.stdout.buffer.read().decode("cp437")
    other = InProcess(tmp_path / "other")
    assert list(imported(other, "tasks.json", piped, "utf-16")[1]) == ["ring José 🙂"]


@pytest.mark.parametrize("kind", FORMATS)
def test_no_key_is_exported(agent, kind):
    key = "opensesame" * 9
    agent.say(f'add "renew {key}"')
    agent.env["LLM_API_KEY"] = key
    text = export(agent, kind).read_text()
    assert "[secret]" in text and "opensesame" not in text


def test_an_output_file_is_replaced_but_never_the_list_itself(agent):
    agent.say("add tea")
    save(agent, "out.txt", "old")
    assert "would write 1 task" in agent.run("--dry-run", "export", "--output", "out.txt").stdout
    assert (agent.folder / "out.txt").read_text() == "old"
    assert agent.run("export", "--format", "ics", "--output", "out.txt").returncode == 0
    assert "SUMMARY:tea" in (agent.folder / "out.txt").read_text()
    for path, cause in ((agent.database, "holds your list"), ("gone/a.json", "can't be written")):
        run = agent.run("export", "--output", path)
        assert run.returncode == 1 and cause in run.stderr
    assert [path.name for path in agent.folder.iterdir()] == ["out.txt"]
    assert agent.open_titles() == ["tea"]


def test_an_output_file_is_never_a_backup(agent):
    agent.say("add tea")
    backup = backups.folder(agent.database) / "2027-01-03.db"
    backup.parent.mkdir(exist_ok=True)
    before = agent.database.read_bytes()
    backup.write_bytes(before)
    run = agent.command("export", "--output", str(backup))
    assert run.returncode == 1 and "a backup" in run.stderr
    assert backup.read_bytes() == before


def test_a_key_in_an_imported_tasks_names_is_not_stored_and_its_links_hold(agent):
    key = "gsk_" + "k" * 40
    names = {"uid": f"a-{key}", "series": f"b-{key}", "source": f"uid:{key}"}
    save(agent, "in.json", json.dumps([{"title": "Deploy", **names}]))
    step = item(f"c-{key}", "Check", f"RELATED-TO:a-{key}")
    save(agent, "in.ics", step)
    agent.chat("import in.json", "import in.ics", "import in.json", "import in.ics")
    assert [(x["title"], x["parent_id"]) for x in agent.tasks()] == [("Deploy", None), ("Check", 1)]
    for path in (agent.database, *(export(agent, kind) for kind in FORMATS)):
        assert b"k" * 12 not in path.read_bytes(), path


def test_a_day_is_exported_as_the_local_day(agent):
    agent.at("2027-01-04 18:30", "America/Los_Angeles").say("add post the form today")
    data = export(agent, "ics").read_bytes()
    assert icalendar.Calendar.from_ical(data).todos[0]["DUE"].dt == date(2027, 1, 4)
    assert (
        export(agent, "todotxt").read_text().startswith("2027-01-04 post the form due:2027-01-04")
    )


def test_icalendar_lines_are_folded_and_a_library_reads_them(full):
    data = export(full, "ics").read_bytes()
    assert max(map(len, data.split(b"\r\n"))) <= 75
    summaries = [str(todo["SUMMARY"]) for todo in icalendar.Calendar.from_ical(data).todos]
    assert summaries == [task["title"] for task in full.tasks()]


def test_no_cell_is_a_formula(full):
    text = export(full, "csv").read_bytes().decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row]
    assert any(cell.startswith("'=") for cell in cells)
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def fuzz_lines(rng, count):
    keys = "due: t: rec: rec:+ rrule: id: p: pri: at: est: after: uid: deadline: + @ \\".split()
    values = (
        "2027-02-30 0001-01-01 9999-12-31 1/2 0d 9999y 3b FREQ=DAILY FREQ=;= 24:00 ² ٣ A".split()
    )
    pieces = [*WORDS, *values, *(key + value for key in keys for value in ["", *values])]
    return (" ".join(rng.choices(pieces, k=rng.randint(1, 7))) for _ in range(count))


def test_any_line_of_todotxt_is_one_task():
    now = datetime(2027, 1, 4, 8, tzinfo=ZoneInfo("America/New_York"))
    for line in fuzz_lines(random.Random(7), 3000):
        file = TaskFile(PurePath("todo.txt"), now)
        todotxt.read(line, file)
        (entry,) = file.entries
        assert entry.task.title.strip(), line


def test_a_checklist_is_one_again_after_export_and_import(agent, another):
    agent.chat("add oats and tea to my shopping list", "add ring Ines #home")
    path, other = export(agent, "json"), another()
    say = other.conversation()
    say(f"import {path}")
    assert [task["title"] for task in say("show my list")["shown"]] == ["ring Ines"]
    assert export(other, "json").read_text() == path.read_text()
    say("undo")
    assert "shopping" not in say("show my projects")["reply"]


@pytest.mark.parametrize("kind", FORMATS)
def test_series_stand_where_they_stood(agent, another, kind):
    agent.chat("add swim every Monday at 7pm", "pause 1", "add drops every 5 hours")
    other = another()
    other.say(f"import {export(agent, kind)}")
    ours, theirs = (each.at("2027-01-11 11:00").say("today")["reply"] for each in (agent, other))
    assert theirs == ours
    assert "swim" not in ours
