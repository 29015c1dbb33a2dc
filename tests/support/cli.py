"""The real program in its own process, with its own home folder and its own clock."""

import json
import os
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

ROOT = Path(__file__).parents[2]
LAUNCH = [sys.executable, str(Path(__file__).with_name("launch.py"))]
# Without the user's name, Windows can't tell who is logged in, and OpenSSL can't start under Wine.
_INHERITED = "PATH PATHEXT COMSPEC SYSTEMROOT TEMP TMP USERNAME WINEUSERNAME".split()


class Agent:
    """Starts on Monday 4 January 2027 at 08:00 in New York, with no key and no phone."""

    def __init__(self, home):
        self.home = home
        self.database = home / "data" / "tasks.db"
        self.config = home / "config" / "task-agent"
        self.folder = home / "work"  # the working directory
        self.app = home / "app"  # stands for the folder of task_agent.py
        for folder in (self.config, self.folder, self.app):
            folder.mkdir(parents=True)
        self.env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "HOME": str(home),
            "USERPROFILE": str(home),
            "XDG_CONFIG_HOME": str(home / "config"),
            "XDG_DATA_HOME": str(home / "share"),
            "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(home / "config"),
            "LANG": "C.UTF-8",
            "TASK_AGENT_DB": str(self.database),
            "TEST_APP_DIR": str(self.app),
        }
        self.at("2027-01-04 08:00", "America/New_York")

    def at(self, wall_clock, zone=None):
        """Move the clock, which then runs on from there."""
        self.env["TZ"] = zone or self.env["TZ"]
        moment = datetime.fromisoformat(wall_clock).replace(tzinfo=ZoneInfo(self.env["TZ"]))
        self.env["TEST_CLOCK"] = str(moment.timestamp() - time.time())
        return self

    def start(self, *arguments, **streams):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        command = [*LAUNCH, *map(str, arguments)]
        return subprocess.Popen(command, env=self.env, cwd=self.folder, encoding="utf-8", **pipes)

    def run(self, *arguments, input=""):
        with self.start(*arguments) as process:
            try:
                stdout, stderr = process.communicate(input, timeout=120)
            finally:
                process.kill()
        assert "Traceback" not in stderr, stderr
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def say(self, message, *options):
        """One one-shot turn, as its JSON line."""
        return json.loads(self.run("--json", *options, message).stdout)

    def chat(self, *messages, options=()):
        """Several turns in one process, as their JSON lines."""
        output = self.run("--json", *options, input="\n".join(messages)).stdout
        turns = [json.loads(line) for line in output.splitlines()]
        assert len(turns) == len(messages)
        return turns

    def python(self, code):
        """What a script that imports the product prints."""
        return self.run("-c", code).stdout

    def tasks(self):
        return json.loads(self.run("export").stdout)

    def open_titles(self):
        return [task["title"] for task in self.tasks() if task["status"] == "pending"]


def titles(tasks):
    return [task["title"] for task in tasks]


def ids(tasks):
    return [task["id"] for task in tasks]
