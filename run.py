"""Sets up .venv on first use, then starts the agent, or with --test or --benchmarks runs those.

It uses only the standard library, so it works on a machine that has nothing but Python.
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(requirements: str) -> None:
    """Install what the file names, unless that was done since the requirements last changed."""
    wanted = "".join(path.read_text() for path in sorted(HERE.glob("requirements*.txt")))
    stamp = VENV / f"installed-{requirements}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing {requirements} into {VENV} ...", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-r", str(HERE / requirements)], stdout=sys.stderr):
        sys.exit("The installation failed; pip's reason is above.")
    stamp.write_text(wanted)


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Task Agent needs Python 3.11 or newer.")
    if sys.argv[1:2] == ["--test"]:
        install("requirements-dev.txt")
        return subprocess.call(
            [PYTHON, "-m", "pytest", "-q", "-n", "auto", *sys.argv[2:]], cwd=HERE
        )
    if sys.argv[1:2] == ["--benchmarks"]:
        install("requirements-dev.txt")
        return subprocess.call([PYTHON, "-m", "benchmarks", *sys.argv[2:]], cwd=HERE)
    install("requirements.txt")
    command = [str(PYTHON), str(HERE / "task_agent.py"), *sys.argv[1:]]
    if os.name == "posix":
        os.execv(PYTHON, command)
    with subprocess.Popen(command) as agent:  # Windows can't replace a process
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the agent, to cancel a turn
        return agent.wait()


if __name__ == "__main__":
    sys.exit(main())
