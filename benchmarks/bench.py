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
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from config import APP_DIR

RELEASE_0_1 = "b5585696fbe423b46104caf4039fffc031dc430a"

Command = Sequence[str]
Env = Mapping[str, str]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float = 0
    megabytes: float = 0  # at the peak


class Bench:
    """The product is run from a copy, so that the developer's keys and list are never touched."""

    def __init__(self, folder: Path, shared: Path | None) -> None:
        self.folder = folder
        self.shared = shared or folder  # where nothing of it will be found
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}
        self.ours = self._copied(APP_DIR, "ours")
        self.tutorial = self._copied(shared / "tutorial", "tutorial") if shared else []

    @cached_property
    def released(self) -> list[str]:
        """The command for release 0.1, or none if git doesn't have it."""
        archive = self.folder / "released.tar"
        git = ["git", "-C", str(APP_DIR), "archive", "-o", str(archive), RELEASE_0_1]
        if not shutil.which("git") or subprocess.run(git, capture_output=True).returncode:
            return []
        shutil.unpack_archive(archive, self.folder / "released")
        return self._compiled("released")

    def on(self, list_name: str, **more: str) -> dict[str, str]:
        """The environment for one of several lists."""
        return self.env | {"TASK_AGENT_DB": str(self.folder / f"{list_name}.db")} | more

    def run(self, command: Command, env: Env, typed: str = "") -> str:
        done = subprocess.run(
            command, env=env, cwd=self.folder, input=typed, capture_output=True, text=True
        )
        if done.returncode not in (0, 1):
            raise RuntimeError(f"{command} failed: {done.stderr}")
        return done.stdout

    def seconds(self, command: Command, env: Env, typed: str = "") -> float:
        start = time.perf_counter()
        self.run(command, env, typed)
        return time.perf_counter() - start

    def cost(self, arguments: Sequence[str], env: Env, program: Command = ()) -> Cost:
        """Of a command that must succeed. The program is ours, unless another is given."""
        done = subprocess.run(
            self.metered([*(program or self.ours), *arguments]),
            env=env,
            cwd=self.folder,
            input="",
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{arguments} failed: {done.stdout[-500:]}{done.stderr}")
        return self.last_cost()

    def metered(self, command: Command) -> list[str]:
        """The command, such that `last_cost` is its own once it has ended."""
        meter = Path(__file__).with_name("meter.py")
        return [sys.executable, "-S", str(meter), str(self.folder / "cost"), *command]

    def last_cost(self) -> Cost:
        return Cost(*map(float, (self.folder / "cost").read_text().split()))

    @contextmanager
    def chat(self, env: Env, program: Command = ()) -> Iterator["Chat"]:
        command = self.metered([*(program or self.ours), "--json"])
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, stderr=quiet) as process:
            yield Chat(process)

    def _copied(self, source: Path, name: str) -> list[str]:
        skipped = shutil.ignore_patterns(".*", "*.db*", "tests", "benchmarks", "docs", "build")
        shutil.copytree(source, self.folder / name, ignore=skipped, copy_function=shutil.copyfile)
        (self.folder / name).chmod(0o700)
        return self._compiled(name)

    def _compiled(self, name: str) -> list[str]:
        compileall.compile_dir(self.folder / name, quiet=1)
        return [sys.executable, str(self.folder / name / "task_agent.py")]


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
