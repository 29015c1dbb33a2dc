"""python3 run.py --benchmarks [FOLDER] [PART...], where FOLDER holds data/ and tutorial/."""

import argparse
import importlib
import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.report import section, skip

PARTS = ("speed", "wide", "tokens", "language", "planning", "sync")
NEED_THE_FOLDER = ("tokens", "language")


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python3 run.py --benchmarks",
        usage="%(prog)s [FOLDER] [PART...]",
        description=f"FOLDER holds data/ and tutorial/. The parts are {', '.join(PARTS)}.",
    )
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    parts: list[str] = parser.parse_args().words
    shared = Path(parts.pop(0)).resolve() if parts and parts[0] not in PARTS else None
    if shared and not (shared / "tutorial").is_dir():
        parser.error(f"{shared.name} is neither a part nor a folder that holds tutorial/")
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    if sys.platform != "linux":
        parser.error("the benchmarks run on Linux")

    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"  # peers from pip
    print(f"Python {platform.python_version()}, {platform.system()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), shared)
        for part in parts or PARTS:
            if part in NEED_THE_FOLDER and not shared:
                section(part.capitalize())
                skip("this part", "FOLDER")
            else:
                importlib.import_module(f"benchmarks.{part}").run(bench)


main()
