"""Starting programs without a shell, and asking them to quit without force."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import dropwhile
from pathlib import Path

import psutil

from assistant.errors import UserError
from assistant.skills.desktop.apps import App

QUIT_WAIT = 3  # seconds

_BROWSE = "import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1]))"
_QUIT_ON_MACOS = "on run argv\ntell application (item 1 of argv) to quit\nend run"


def browse(url: str) -> None:
    # In a process of its own, since a browser may block the chat or write into our output.
    if not _started([sys.executable, "-I", "-c", _BROWSE, url], wait=3):
        raise UserError(f"No browser could be started. Set BROWSER, or open it yourself: {url}")


def start(app: App) -> None:
    if sys.platform == "win32":
        with suppress(OSError):
            return os.startfile(app.path)
    elif _started(app.command or ["open", str(app.path)], wait=0.5):
        return None
    raise UserError(f"{app.name} did not start. Check that it opens from your app menu.")


def running(app: App) -> list[psutil.Process]:
    """The user's main processes of the app, never counting those that this program runs in."""
    me = psutil.Process()
    spared, user = {me, *me.parents()}, me.username()
    found = {}
    for process in psutil.process_iter(["username", "cmdline", "ppid"]):
        if process.info["username"] != user or process in spared:
            continue
        if process.info["cmdline"] and _runs(app, process.info["cmdline"]):
            found[process.pid] = process
    return [process for process in found.values() if process.info["ppid"] not in found]


def ask_to_quit(app: App, processes: Sequence[psutil.Process]) -> bool:
    """Whether the app went. One that stays may be asking its user about unsaved work."""
    if sys.platform == "darwin":
        _output("osascript", "-e", _QUIT_ON_MACOS, str(app.path))
    elif sys.platform == "win32":
        for process in processes:
            _output("taskkill", "/PID", str(process.pid))  # without /F, it closes the windows
    else:
        for process, own in zip(processes, _windows(processes), strict=True):
            for window in own:
                _output("wmctrl", "-ic", window)
            if not own:
                with suppress(psutil.Error):
                    process.terminate()
    return not any(map(_alive, psutil.wait_procs(processes, QUIT_WAIT)[1]))


def lacks_windows(processes: Sequence[psutil.Process]) -> bool:
    """Whether quitting would take a signal, on which many apps exit without offering to save."""
    return sys.platform not in ("darwin", "win32") and not all(_windows(processes))


def _windows(processes: Sequence[psutil.Process]) -> list[list[str]]:
    """The windows of each process, as far as wmctrl is installed and sees them."""
    listed = [line.split() for line in _output("wmctrl", "-lp").splitlines()]
    return [[row[0] for row in listed if row[2:3] == [str(each.pid)]] for each in processes]


def _alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def _runs(app: App, line: list[str]) -> bool:
    """Whether a process with this command line is the app."""
    if app.path.suffix == ".app":
        return Path(line[0]).parent == app.path / "Contents/MacOS"
    if app.path.suffix == ".lnk":
        return Path(line[0]).stem.casefold() in {app.name.casefold(), *app.short_names}
    command = list(dropwhile(lambda word: Path(word).name == "env" or "=" in word, app.command))
    if not command:
        return False
    program, *arguments = command
    if line[1:2] == [shutil.which(program)] and _interprets(line[0], line[1]):
        line = line[1:]
    # With its arguments, or closing "python3 notes.py" would close every Python program.
    return Path(line[0]).name == Path(program).name and line[1 : len(command)] == arguments


def _interprets(program: str, script: str) -> bool:
    """Tells a script that is being run from one that is open in an editor."""
    with suppress(OSError), Path(script).open("rb") as file:
        first = os.fsdecode(file.readline(200))
        return first.startswith("#!") and Path(program).name in first.replace("/", " ").split()
    return False


def _started(command: Sequence[str], wait: float) -> bool:
    """Start a program that outlives this one. False if it fails within `wait` seconds."""
    # Without TERM, webbrowser leaves out the text browsers, which would need our terminal.
    environment = {name: value for name, value in os.environ.items() if name != "TERM"}
    nothing = subprocess.DEVNULL
    try:
        process = subprocess.Popen(
            command,
            stdin=nothing,
            stdout=nothing,
            stderr=nothing,
            env=environment,
            start_new_session=True,
        )
        return process.wait(wait) == 0
    except subprocess.TimeoutExpired:
        return True
    except (OSError, ValueError):
        return False


def _output(*command: str) -> str:
    """What one of the system's helpers prints; nothing if it is missing or hangs."""
    with suppress(OSError, subprocess.TimeoutExpired):
        return os.fsdecode(subprocess.run(command, capture_output=True, timeout=QUIT_WAIT).stdout)
    return ""
