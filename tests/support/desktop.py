"""A desktop of the test's own: a browser that takes notes, and apps that are small scripts."""

import os
import subprocess
import sys
import time

import pytest

needs_desktop_entries = pytest.mark.skipif(
    sys.platform in ("darwin", "win32"), reason="these apps are desktop entries"
)


class Desktop:
    def __init__(self, agent):
        self.folder = agent.home / "programs"
        self.entries = agent.home / "share" / "applications"
        self.start_menu = agent.home / "Microsoft/Windows/Start Menu/Programs"
        self.log = agent.home / "opened.txt"
        self.started = []
        for folder in (self.folder, self.entries, self.start_menu):
            folder.mkdir(parents=True)
        self.log.touch()
        agent.env |= {
            "BROWSER": str(self.program("browser", f"echo noise; echo \"$1\" >> '{self.log}'")),
            "APPDATA": str(agent.home),
            "XDG_DATA_DIRS": str(agent.home / "nowhere"),
            "PATH": f"{self.folder}{os.pathsep}{agent.env['PATH']}",
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.started:
            process.kill()
            process.communicate()

    def program(self, name, script):
        path = self.folder / name
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o700)
        return path

    def install(self, name, command=None, more=""):
        """An app. Without a command, it notes its name and arguments and ends."""
        stem = name.lower().replace(" ", "-")
        note = f"echo {name} \"$@\" >> '{self.log}'"
        command = command or f'"{self.program(stem, note)}" %U'
        entry = f"[Desktop Entry]\nType=Application\nName={name}\nExec={command}\n{more}\n"
        (self.entries / f"{stem}.desktop").write_text(entry + "[Desktop Action new]\nName=New\n")
        (self.start_menu / f"{name}.lnk").touch()  # enough for Windows to find it, not to start it

    def run(self, *command):
        """Start a program that prints a line when it is ready."""
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.started.append(process)
        process.stdout.readline()
        return process

    def run_app(self, name):
        program = self.program(f"{name.lower()}-{os.getpid()}", "echo ready; read line")
        self.install(name, program.name)
        return self.run(program)

    def opened(self, expected=0):
        """What was opened. Programs are not waited for, so give the number that should come."""
        deadline = time.monotonic() + 20
        while len(lines := self.log.read_text().splitlines()) < expected:
            assert time.monotonic() < deadline, lines
            time.sleep(0.05)
        return lines
