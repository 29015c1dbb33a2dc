"""What the installed `task-agent` command runs: the same as `python task_agent.py`."""

import runpy


def main() -> None:
    runpy.run_module("task_agent", run_name="__main__")
