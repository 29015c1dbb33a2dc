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
from tests.support.cli import Agent

FORMATS = {"json": "json", "ics": "ics", "todotxt": "txt", "csv": "csv"}
WORDS = r"""x (A) =1+1 '=a -b +plus @at due:friday \@at a,b c;d "quoted" back\n Café 🙂 買い物
    2027-01-01 15:00 https://example.org/?a=1 total""".split()
RULES = ["FREQ=DAILY", "FREQ=WEEKLY;INTERVAL=2", "FREQ=MONTHLY;BYDAY=2TU", "FREQ=YEARLY;COUNT=3"]
CARRIED = """title status priority due_date due_time repeat repeat_after_done project tags deadline
    hidden_until estimate parent_id blocked_by""".split()


def export(agent, kind):
    path = agent.home / f"export.{FORMATS[kind]}"
    with path.open("wb") as file, agent.start("export", "--format", kind, stdout=file) as process:
        process.communicate()
    assert process.returncode == 0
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
    agent, rng = Agent(tmp_path_factory.mktemp("full")), random.Random(4)
    tasks = [random_task(task_id, rng) for task_id in range(1, 201)]
    (agent.folder / "tasks.json").write_text(json.dumps(tasks))
    assert agent.run("import", "tasks.json").returncode == 0
    return agent


@pytest.mark.parametrize("kind", FORMATS)
def test_any_list_survives_a_round_trip_and_is_known_when_it_comes_back(full, agent, kind):
    path = export(full, kind)
    assert agent.run("import", path).returncode == 0
    fields = CARRIED if kind == "todotxt" else [*CARRIED, "description"]
    for there, here in zip(full.tasks(), agent.tasks(), strict=True):
        assert [here[name] for name in fields] == [there[name] for name in fields]
    for either in (full, agent):
        assert "nothing new" in either.run("import", path).stdout


def test_json_into_an_empty_list_gives_an_identical_export(agent, tmp_path):
    said = ["add oops", "undo", "add bins every Tuesday 7pm", "complete 2", "add tea in 20 minutes"]
    agent.chat(*said, "add junk", "delete junk")
    path, other = export(agent, "json"), Agent(tmp_path / "other")
    other.run("import", path)
    assert export(other, "json").read_bytes() == path.read_bytes()
    assert {task["status"] for task in other.tasks()} == {"pending", "completed", "deleted"}


def test_an_old_export_revives_nothing_and_joins_another_list_under_new_ids(agent, tmp_path):
    agent.chat("add tea", "add jam")
    path, other = export(agent, "json"), Agent(tmp_path / "other")
    *_, again = agent.chat("rename 1 to coffee", "delete 2", f'import "{path}"')
    assert again["changed"] == [] and agent.open_titles() == ["coffee"]
    other.chat("add eggs", f'import "{path}"', f'import "{path}"')
    assert other.open_titles() == ["eggs", "tea", "jam"]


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
