"""Making folders and replacing files, in ways that also hold on Windows."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

IN_USE_WAIT = 1  # seconds


def make_folder(path: Path) -> None:
    """A folder that only the user can open."""
    mode = 0o700
    if sys.platform == "win32":
        # It inherits that from the user's own folders. In a program that is run as Administrator,
        # 0o700 makes a folder that its user can't open afterwards (cpython#157876).
        mode = 0o777
    path.mkdir(mode=mode, parents=True, exist_ok=True)


def replace(path: Path, *, by: Path) -> None:
    _once_closed(lambda: by.replace(path))


def delete(path: Path) -> None:
    _once_closed(lambda: path.unlink(missing_ok=True))


def _once_closed(change: Callable[[], object]) -> None:
    """Windows refuses while anyone has the file open: `serve`, say, or a virus scanner."""
    deadline = time.monotonic() + IN_USE_WAIT
    while True:
        try:
            change()
            return
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
