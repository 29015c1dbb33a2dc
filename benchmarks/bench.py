"""A scratch folder with copies of the programs, and ways to time them in it."""

import compileall
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from config import APP_DIR


class Bench:
    """The product is run from a copy, so that the developer's keys and list are never touched."""

    def __init__(self, folder: Path, shared: Path) -> None:
        self.folder, self.shared = folder, shared
        skipped = shutil.ignore_patterns(".*", "*.db*", "tests", "benchmarks", "docs", "build")
        for name, source in (("ours", APP_DIR), ("tutorial", shared / "tutorial")):
            shutil.copytree(source, folder / name, ignore=skipped, copy_function=shutil.copyfile)
            (folder / name).chmod(0o700)
            compileall.compile_dir(folder / name, quiet=1)
        self.ours = [sys.executable, str(folder / "ours" / "task_agent.py")]
        self.tutorial = [sys.executable, str(folder / "tutorial" / "task_agent.py")]
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}

    def on(self, list_name: str, **more: str) -> dict[str, str]:
        """The environment for one of several lists."""
        return self.env | {"TASK_AGENT_DB": str(self.folder / f"{list_name}.db")} | more

    def run(self, command: Sequence[str], env: Mapping[str, str], typed: str = "") -> str:
        done = subprocess.run(
            command, env=env, cwd=self.folder, input=typed, capture_output=True, text=True
        )
        if done.returncode not in (0, 1):
            raise RuntimeError(f"{command} failed: {done.stderr}")
        return done.stdout

    def seconds(self, command: Sequence[str], env: Mapping[str, str], typed: str = "") -> float:
        start = time.perf_counter()
        self.run(command, env, typed)
        return time.perf_counter() - start

    def cost(self, arguments: Sequence[str], env: Mapping[str, str]) -> tuple[float, float]:
        """Seconds and peak megabytes of one of our commands, which must succeed."""
        # Through `time`, since a child of this process would start with its memory.
        command = ["time", "-f", "%x %e %M", "-o", "cost", *self.ours, *arguments]
        quiet = subprocess.DEVNULL
        subprocess.run(command, env=env, cwd=self.folder, stdin=quiet, stdout=quiet, stderr=quiet)
        status, seconds, kilobytes = (self.folder / "cost").read_text().split()[-3:]
        if status != "0":
            raise RuntimeError(f"{arguments} failed")
        return float(seconds), int(kilobytes) / 1000

    @contextmanager
    def chat(self, env: Mapping[str, str]) -> Iterator["Chat"]:
        pipe = subprocess.PIPE
        with subprocess.Popen(
            [*self.ours, "--json"], env=env, stdin=pipe, stdout=pipe, stderr=pipe
        ) as process:
            yield Chat(process)


class Chat:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self.process = process

    def seconds(self, message: str) -> float:
        """From sending a line to having the whole reply."""
        assert self.process.stdin and self.process.stdout
        start = time.perf_counter()
        self.process.stdin.write(f"{message}\n".encode())
        self.process.stdin.flush()
        line = self.process.stdout.readline()
        seconds = time.perf_counter() - start
        turn = json.loads(line)
        if turn["via"] == "none" or not all(call["ok"] for call in turn["calls"]):
            raise RuntimeError(f"{message!r} failed: {turn['reply']}")
        return seconds
