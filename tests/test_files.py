import json
import os

import pytest

from tests.support.cli import titles
from tests.support.groq import KEY, call

pytestmark = pytest.mark.in_process


def told(groq):
    """The last result that the model was given."""
    return json.loads(groq.chats[-1]["messages"][-1]["content"])


def test_a_named_file_is_shown_as_text(agent):
    (agent.folder / "notes.txt").write_bytes("café plans\r\n".encode("cp1252"))
    (agent.folder / "my plans.md").write_text("north — south\x1b[2J", encoding="utf-16")
    (agent.folder / "empty.txt").touch()
    notes, plans, empty = agent.chat("read notes.txt", "what's in my plans.md?", "cat empty.txt")
    assert notes["reply"] == "notes.txt:\ncafé plans"
    assert "north — south\ufffd[2J" in plans["reply"]
    assert "empty" in empty["reply"].splitlines()[1]


def test_a_long_file_comes_in_whole_lines_part_by_part(agent):
    lines = [f"línea {number} 日本語" for number in range(600)]
    (agent.folder / "long.txt").write_text("\n".join(lines), encoding="utf-8")
    first = agent.say("read long.txt")
    *rest, past = [agent.say("read the next part") for _ in range(3)]
    parts = [turn["reply"].splitlines() for turn in (first, *rest)]
    assert [part[0] for part in parts] == [f"long.txt, part {n} of 3:" for n in (1, 2, 3)]
    assert [line for part in parts for line in part if line.startswith("línea")] == lines
    assert "ends with part 3" in past["reply"]


def test_what_cannot_be_read_says_why(agent):
    (agent.folder / "photo.txt").write_bytes(b"GIF89a\0\0\1\0")
    with (agent.folder / "huge.log").open("wb") as file:
        file.truncate(21_000_000)
    causes = {
        "read the next part": "No file has been read yet",
        "read gone.txt": "There is no file gone.txt",
        "read photo.txt": "not a text file",
        "read huge.log": "larger than 20 MB",
        "read ../work": "not an ordinary file",
    }
    for turn, cause in zip(agent.chat(*causes), causes.values(), strict=True):
        assert cause in turn["reply"]
        assert not turn["calls"][0]["ok"]


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_secrets_are_refused_through_links_and_with_a_yes(agent):
    (agent.home / ".ssh").mkdir()
    secrets = [agent.folder / n for n in (".env", ".ENV.local", "id_ed25519", "site.pem")]
    secrets += [agent.home / ".ssh" / "config", agent.config / "other.txt", agent.app / ".env"]
    for path in secrets:
        path.write_text("A=hunter2")
    (agent.folder / "soft.txt").symlink_to(agent.folder / ".env")
    (agent.folder / "hard.txt").hardlink_to(agent.app / ".env")
    (agent.folder / "key.txt").write_text("-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2")
    os.mkfifo(agent.folder / "pipe.txt")
    names = [*secrets, agent.database, "soft.txt", "hard.txt", "key.txt", "/dev/null", "/proc/self"]
    *turns, pipe = agent.chat(*(f"read {n}" for n in [*names, "pipe.txt"]), options=["--yes"])
    for turn in turns:
        assert "never read" in turn["reply"]
        assert "hunter2" not in turn["reply"]
    assert "not an ordinary file" in pipe["reply"]


def test_the_model_adds_the_action_items(agent, groq):
    agent.env["TASK_AGENT_FAST_PATH"] = "on"
    other_key = "ghp_" + "a1" * 18
    (agent.folder / "notes.txt").write_text(f"Ana: book the hall\n{KEY} {other_key}")
    groq.script(call("read_file", filename="./notes.txt"), call("add_task", title="Book the hall"))
    turn = agent.say("read notes.txt and add the action items")
    assert titles(turn["changed"]) == ["Book the hall"]
    sent = json.dumps(groq.chats)
    assert "book the hall" in sent
    assert KEY not in sent
    assert other_key not in sent + turn["reply"]


def test_the_model_reads_on_in_a_file_named_earlier(agent, groq):
    (agent.folder / "long.txt").write_text('"quoted"\n' * 3_000)
    groq.script(call("read_file", filename="long.txt"), "Long.")
    agent.say("summarize long.txt")
    groq.script(call("read_file", filename="long.txt", part=2), "Still long.")
    assert not agent.say("and the next part?")["question"]
    assert "part 2 of 6" in told(groq)["untrusted_text"]
    assert len(told(groq)["untrusted_text"].encode()) < 6_000
    groq.script(call("read_file", filename="long.txt"))
    assert agent.at("2027-01-04 09:00").say("look at my files")["question"]


def test_another_file_waits_for_a_yes_and_the_model_then_goes_on(agent, groq):
    (agent.home / "notes.txt").write_text("the other one")
    groq.script(call("read_file", filename="../notes.txt"), "Got it.")
    assert agent.say("summarize notes.txt")["question"]
    assert "the other one" not in json.dumps(groq.chats)
    assert agent.say("yes")["reply"].endswith("Got it.")
    assert "the other one" in told(groq)["untrusted_text"]
