"""The chat at a real terminal."""

import json
import os
import re
import select
import struct
from contextlib import suppress

import pytest
import wcwidth

from tests.support.groq import call, stream

pty = pytest.importorskip("pty", reason="needs a POSIX terminal")
fcntl, termios = pytest.importorskip("fcntl"), pytest.importorskip("termios")

CODES = re.compile(r"\x1b\[[\d;?]*[a-zA-Z]|\r")


class Screen:
    def __init__(self, agent, *arguments, columns=80):
        self.ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        agent.env |= {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self.process = agent.start(*arguments, stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)
        self.raw = b""

    def until(self, words=None):
        """What appears from now until the words, or until the program ends."""
        start = len(self.raw)
        while not (words and words in self.raw[start:].decode(errors="ignore")):
            assert select.select([self.ours], [], [], 60)[0], self.raw  # fail rather than hang
            more = b""
            with suppress(OSError):  # how Linux says that the other end has closed
                more = os.read(self.ours, 4096)
            self.raw += more
            if not more:
                assert words is None, self.raw
                break
        return CODES.sub("", self.raw[start:].decode(errors="ignore"))

    def type(self, keys, then):
        os.write(self.ours, keys.encode())
        return self.until(then)


PROMPT = "\x1b[?2004h"  # the line editor is ready


def test_history_a_pasted_block_and_ctrl_c(agent):
    screen = Screen(agent)
    screen.until(PROMPT)
    assert "Added #1 milk" in screen.type("add milk\r", PROMPT)
    assert "Added #2 oat milk" in screen.type("\x1b[A\x1bboat \r", PROMPT)
    assert "Added #4 jam" in screen.type("\x1b[200~add eggs\nadd jam\x1b[201~\r", PROMPT)
    assert "Removed #3 eggs" in screen.type("half a thought\x03undo\r", PROMPT)
    assert "Goodbye!" in screen.type("\x03", None)
    assert screen.process.wait() == 0


@pytest.mark.parametrize("columns", [40, 80])
def test_a_table_fits_the_width(agent, columns):
    agent.chat(
        f"add {'very long title ' * 9} Friday at 5 #home p1", f"add {'買い物' * 20} yesterday"
    )
    lines = Screen(agent, "list", columns=columns).until().splitlines()
    assert max(map(wcwidth.wcswidth, lines)) <= columns
    assert "".join(lines).count("very") == 9


def test_no_color_is_respected(agent):
    coloured = Screen(agent, "add milk")
    coloured.until()
    agent.env["NO_COLOR"] = "1"
    plain = Screen(agent, "add eggs")
    assert "Added #2 eggs" in plain.until()
    assert b"\x1b[32m" in coloured.raw
    assert b"\x1b" not in plain.raw


def test_a_reminder_that_shows_up_can_be_snoozed_and_tab_completes_a_project(agent):
    agent.chat("add tea at 9am", "add paint #garden")
    screen = Screen(agent.at("2027-01-04 09:00"))
    screen.until("Reminder: #1 tea")
    screen.type("snooze\r", "Will remind you of #1 tea")
    screen.type("show #ga\t", "rden")
    assert "Open tasks in #garden: 1" in screen.type("\r", "paint")
    screen.type("quit\r", None)
    assert screen.process.wait() == 0


def test_a_models_markdown_is_drawn_and_its_looking_leaves_no_trace(agent, groq):
    look = {"index": 0, "id": "c1", "function": call("read_tasks")}
    looking = stream({"content": "Let me look."}, {"tool_calls": [look]}, finish="tool_calls")
    groq.script(looking, "## Plan\n- **Rest** first\x1b[2J, and only then get on with the others")
    screen = Screen(agent, "any advice?", columns=40)
    screen.until()
    left = screen.raw.decode().rpartition("\x1b[K")[2]  # all before it has been erased
    assert CODES.sub("", left).splitlines() == [
        "Plan",
        "• Rest first\ufffd[2J, and only then get on",
        "  with the others",
    ]
    assert "\x1b[1mRest\x1b[0m" in left
    assert b"read_tasks" not in screen.raw


def test_the_readmes_picture_is_what_the_program_draws(tmp_path):
    from docs import picture

    assert picture.svg(picture.chat(tmp_path)) == picture.TARGET.read_text("utf-8"), picture.__doc__


def test_a_long_export_counts_on_the_terminal_and_not_in_the_file(agent):
    (agent.folder / "todo.txt").write_text("".join(f"job {n}\n" for n in range(2_100)))
    agent.run("import", "todo.txt")
    shown = Screen(agent, "export", "--output", "all.json").until()
    assert "Writing tasks: 2,000 of 2,100…" in shown
    assert len(json.loads((agent.folder / "all.json").read_text())) == 2_100
