"""The apps on this system: desktop entries, .app bundles or Start menu shortcuts."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct


class App(Struct, frozen=True):
    name: str
    path: Path  # the entry, bundle or shortcut
    command: tuple[str, ...] = ()  # only a desktop entry has one
    kind: str = ""  # "Web Browser"

    @property
    def short_names(self) -> set[str]:
        """People say "Chrome" for Google Chrome, and "nautilus" for org.gnome.Nautilus."""
        names = {self.name.split()[-1], self.path.stem.rpartition(".")[2], self.kind}
        return {name.casefold() for name in names if name}


def called(name: str) -> list[App]:
    """The app with this name, or else all that go by it for short."""
    name = name.strip().casefold()
    apps = {app.name.casefold(): app for app in reversed(list(_installed()))}
    if name in apps:
        return [apps[name]]
    return [a for a in apps.values() if name in a.short_names]


def _installed() -> Iterator[App]:
    """The user's own come first."""
    if sys.platform == "darwin":
        for folder in (Path.home(), Path("/"), Path("/System")):
            for pattern in ("Applications/*.app", "Applications/Utilities/*.app"):
                yield from (App(bundle.stem, bundle) for bundle in folder.glob(pattern))
    elif sys.platform == "win32":
        for root in filter(None, map(os.environ.get, ("APPDATA", "PROGRAMDATA"))):
            links = Path(root, "Microsoft/Windows/Start Menu/Programs").rglob("*.lnk")
            for link in links:
                if "uninstall" not in link.stem.lower():
                    yield App(link.stem, link)
    else:
        own = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
        shared = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
        entries: dict[str, Path] = {}
        for root in filter(Path.is_absolute, map(Path, (own, *shared))):
            for path in sorted(root.glob("applications/**/*.desktop")):
                entries.setdefault(path.name, path)  # an earlier entry overrides or hides a later
        yield from filter(None, map(_from_entry, entries.values()))


def _from_entry(path: Path) -> App | None:
    try:
        text = path.read_text(encoding="utf-8", errors="replace")
        section = text.partition("[Desktop Entry]")[2].partition("\n[")[0]
        entry = dict(re.findall(r"^(\w+) *= *(.*\S)", section, re.M))
        words = shlex.split(entry.get("Exec", "").replace("\\\\", "\\"))
    except (OSError, ValueError):
        return None
    # %f, %U and the like stand for files to open, and Flatpak fences them with @@.
    command = tuple(w.replace("%%", "%") for w in words if not re.search(r"(^|=)%\w$|^@@u?$", w))
    unlisted = "true" in (entry.get("NoDisplay"), entry.get("Hidden"), entry.get("Terminal"))
    if unlisted or not command or "Name" not in entry:
        return None
    return App(entry["Name"], path, command, entry.get("GenericName", ""))
