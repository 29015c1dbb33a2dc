"""Draws the README's picture from a real chat: `python -m docs.picture`, on Linux or macOS."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import tempfile
import termios
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from pathlib import Path

from tests.support.cli import Agent

TARGET = Path(__file__).with_name("terminal.svg")
COLUMNS = 84
CELL, LINE, MARGIN = 8.4, 19, 16  # pixels

CALENDAR = """BEGIN:VCALENDAR
BEGIN:VEVENT
UID:1
SUMMARY:Design review
DTSTART:20270106T140000
DTEND:20270106T150000
END:VEVENT
END:VCALENDAR
"""
EARLIER = (
    "add homepage mockups Wednesday #acme p1 ~3h",
    "add logo sketches deadline Friday #birch ~2h",
    "add renew passport Tuesday #home ~15m",
    "add water the plants every Wednesday at 6pm ~10m",
    "add call Priya Wednesday at 12:30 #birch ~30m",
)
TYPED = (
    "send the invoice for acme today, 15m",
    "book the dentist tmrw",
    "no, friday",
    "today",
    "renewed my passport",
    "plan my day",
)

STYLE = """
text{font-family:"DejaVu Sans Mono",ui-monospace,Menlo,Consolas,monospace;font-size:14px}
rect{fill:#f6f8fa}text{fill:#1f2328}.s1{font-weight:bold}.s3{font-style:italic}
.s2{fill:#6e7781}.s31{fill:#cf222e}.s32{fill:#1a7f37}.s35{fill:#8250df}.s36{fill:#1b7c83}
@media (prefers-color-scheme:dark){rect{fill:#161b22}text{fill:#e6edf3}
.s2{fill:#8b949e}.s31{fill:#ff7b72}.s32{fill:#56d364}.s35{fill:#d2a8ff}.s36{fill:#56d4dd}}
"""


def chat(home: Path) -> str:
    """What a terminal gets, with the messages where they were typed."""
    agent = Agent(home)
    (home / "work.ics").write_text(CALENDAR)
    agent.env |= {"LANG": "en_US.UTF-8", "TERM": "xterm"}
    agent.env["TASK_AGENT_CALENDARS"] = str(home / "work.ics")
    agent.chat(*EARLIER)
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 50, COLUMNS, 0, 0))
    process = agent.at("2027-01-06 09:00").start(stdout=theirs, stderr=subprocess.DEVNULL)
    os.close(theirs)
    process.stdin.write("\n".join(TYPED))
    process.stdin.close()
    output = b""
    with suppress(OSError):  # how Linux says that the other end has closed
        while more := os.read(ours, 4096):
            output += more
    process.wait()
    os.close(ours)
    opening, *turns, _ = output.decode().replace("\r", "").split("You: ")
    said = (f"\x1b[1mYou:\x1b[0m {line}{turn}" for line, turn in zip(TYPED, turns, strict=True))
    return f"{opening}{''.join(said)}".rstrip()


def svg(output: str) -> str:
    lines = output.split("\n")
    width, height = round(COLUMNS * CELL) + 2 * MARGIN, len(lines) * LINE + 2 * MARGIN
    texts = [
        f'<text y="{MARGIN + number * LINE - 5}">{"".join(_runs(line))}</text>'
        for number, line in enumerate(lines, 1)
        if line
    ]
    size = f'width="{width}" height="{height}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}">'
    return "\n".join(
        [head, f"<style>{STYLE}</style>", f'<rect {size} rx="8"/>', *texts, "</svg>\n"]
    )


def _runs(line: str) -> Iterator[str]:
    """Each is put at its column, so that they line up in any font."""
    column = 0
    for codes, styled, plain in re.findall(r"\x1b\[([\d;]+)m(.*?)\x1b\[0m|([^\x1b]+)", line):
        text, classes = styled or plain, " ".join(f"s{code}" for code in codes.split(";") if code)
        for words in re.finditer(r"\S+( \S+)*", text):
            x = MARGIN + (column + words.start()) * CELL
            yield f'<tspan x="{x:.1f}" class="{classes}">{escape(words[0], False)}</tspan>'
        column += len(text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        TARGET.write_text(svg(chat(Path(folder))), "utf-8")
