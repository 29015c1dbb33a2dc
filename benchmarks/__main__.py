"""python -m benchmarks FOLDER [PART...], where FOLDER holds data/ and tutorial/."""

import argparse
import importlib
import os
import platform
import tempfile
from pathlib import Path

from benchmarks.bench import Bench

PARTS = ("speed", "tokens", "wide", "language", "planning", "sync")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("shared", type=Path, help="holds data/ and tutorial/")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    print(f"Python {platform.python_version()}, {platform.system()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), given.shared.resolve())
        for part in given.parts or PARTS:
            importlib.import_module(f"benchmarks.{part}").run(bench)


main()
