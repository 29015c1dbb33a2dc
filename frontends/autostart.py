"""Keeping `serve` running at login: a systemd user unit, a launchd agent or a scheduled task."""

import getpass
import os
import platform
import plistlib
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from xml.sax.saxutils import escape

import platformdirs
from msgspec import Struct

import config
from assistant.errors import UserError
from assistant.storage import locks
from assistant.text import clip, one_line

NAME = "task-agent"
START_WAIT = 20  # seconds

# What decides where the files are and how dates read. A unit is not private: no setting goes in it.
_INHERITED = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "LANG", "LC_ALL", "LC_TIME")

_UNIT = """\
[Unit]
Description=Task Agent: reminders and Telegram chat

[Service]
ExecStart=:{command}
Environment={environment}
Restart=on-failure
RestartSec=30

[Install]
WantedBy=default.target
"""

# Left to its defaults, Windows would stop the task after three days, and whenever on battery.
_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers><LogonTrigger><UserId>{user}</UserId></LogonTrigger></Triggers>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <RestartOnFailure><Interval>PT1M</Interval><Count>10</Count></RestartOnFailure>
  </Settings>
  <Actions><Exec><Command>{program}</Command><Arguments>{arguments}</Arguments></Exec></Actions>
</Task>
"""


class Service(Struct, frozen=True, kw_only=True):
    """One system's way: the file that describes `serve`, and its program's arguments."""

    kind: str
    file: Path
    content: bytes
    program: str
    start: Sequence[Sequence[str]]
    stop: Sequence[str]
    forget: Sequence[Sequence[str]] = ()
    log: str  # how the user sees why it stopped

    @property
    def available(self) -> bool:
        return shutil.which(self.program) is not None

    @property
    def installed(self) -> bool:
        return self.file.is_file()

    def install(self) -> None:
        """Start it now and at each login. One that is running starts again, with new settings."""
        was_installed = self.installed
        if was_installed:
            self._try(self.stop)
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_bytes(self.content)
        earlier = locks.last_put_up("serve")  # one that was started by hand proves nothing
        try:
            self._start()
        except UserError:
            if not was_installed:
                self.remove()
            raise
        self._see_running(earlier)

    def remove(self) -> None:
        for arguments in (self.stop, *self.forget):
            self._try(arguments)
        self.file.unlink(missing_ok=True)

    @contextmanager
    def paused(self) -> Iterator[None]:
        if self.installed:
            self._try(self.stop)
        try:
            yield
        finally:
            if self.installed:
                with suppress(UserError):  # or it would undo the work that the pause was for
                    self._start()

    def _start(self) -> None:
        for arguments in self.start:
            self._run(arguments)

    def _see_running(self, earlier: float) -> None:
        """A manager's success says little: launchctl exits with 0 whatever has happened."""
        deadline = time.monotonic() + START_WAIT
        while locks.last_put_up("serve") == earlier or not locks.is_up("serve"):
            if time.monotonic() > deadline:
                raise UserError(
                    f"It is set to start at login, but is not running after {START_WAIT} seconds. "
                    f'See {self.log}, or run "task-agent serve" to find out why.'
                )
            time.sleep(0.1)

    def _try(self, arguments: Sequence[str]) -> None:
        with suppress(UserError):  # each system calls it an error to stop what is not running
            self._run(arguments)

    def _run(self, arguments: Sequence[str]) -> None:
        try:
            subprocess.run(
                [shutil.which(self.program) or self.program, *arguments],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                timeout=30,
                check=True,
            )
        except (OSError, subprocess.SubprocessError) as error:
            reason = clip(one_line(str(getattr(error, "stderr", None) or error)), 200)
            raise UserError(
                f'{self.program} failed ({reason}). Keep "task-agent serve" running yourself.'
            ) from None


def service() -> Service:
    # By interpreter and script, since the service has neither the shell's PATH nor its venv.
    command = [sys.executable, str(config.APP_DIR / "task_agent.py"), "serve"]
    environment = {name: os.environ[name] for name in _INHERITED if os.environ.get(name)}
    match platform.system():
        case "Darwin":
            return _launchd(command, environment)
        case "Windows":
            return _task_scheduler(command)
    return _systemd(command, environment)


def _systemd(command: list[str], environment: dict[str, str]) -> Service:
    file = platformdirs.user_config_path() / "systemd" / "user" / f"{NAME}.service"
    # The colon after "ExecStart=" keeps a "$" in a path from being read as a variable.
    unit = _UNIT.format(
        command=" ".join(map(_unit_word, command)),
        environment=" ".join(_unit_word(f"{name}={text}") for name, text in environment.items()),
    )
    return Service(
        kind="a systemd user unit",
        file=file,
        content=os.fsencode(unit),
        program="systemctl",
        # Enabling by path works even where systemd does not share the shell's XDG_CONFIG_HOME.
        start=[("--user", "enable", str(file)), ("--user", "restart", file.name)],
        stop=("--user", "stop", file.name),
        forget=[("--user", "disable", file.name)],
        log=f'"journalctl --user -u {NAME}"',
    )


def _unit_word(text: str) -> str:
    escapes = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "%": "%%"})
    return f'"{text.translate(escapes)}"'


def _launchd(command: list[str], environment: dict[str, str]) -> Service:
    library = Path.home() / "Library"
    file, log = library / "LaunchAgents" / f"{NAME}.plist", library / "Logs" / f"{NAME}.log"
    agent = {
        "Label": NAME,
        "ProgramArguments": command,
        "EnvironmentVariables": environment,
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 30,
        "StandardErrorPath": str(log),
    }
    return Service(
        kind="a launchd agent",
        file=file,
        content=plistlib.dumps(agent),
        program="launchctl",
        start=[("load", "-w", str(file))],
        stop=("unload", str(file)),
        log=str(log),
    )


def _task_scheduler(command: list[str]) -> Service:
    file = config.config_dir() / f"{NAME}.xml"
    python, *arguments = command
    windowless = Path(python).with_name("pythonw.exe")
    if windowless.exists():
        python = str(windowless)
    task = _TASK.format(
        user=escape(getpass.getuser()),
        program=escape(python),
        arguments=escape(subprocess.list2cmdline(arguments)),
    )
    return Service(
        kind="a scheduled task",
        file=file,
        content=task.encode("utf-16"),
        program="schtasks",
        start=[("/Create", "/TN", NAME, "/XML", str(file), "/F"), ("/Run", "/TN", NAME)],
        stop=("/End", "/TN", NAME),
        forget=[("/Delete", "/TN", NAME, "/F")],
        log=str(config.log_path()),
    )
