"""Copies of the list: making and checking them, and how long each is kept."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import quote

from assistant.errors import UserError
from assistant.storage import files
from assistant.tasks.wording import day_words

DAILY_FOR = timedelta(days=7)
WEEKLY_FOR = timedelta(weeks=6)  # the first copy of each week


class Damaged(UserError):
    def __init__(self, database: Path) -> None:
        super().__init__(
            f"The task list {database} is damaged, and was left as it is. "
            'Run "task-agent restore" to see the backups and put one back.'
        )


def folder(database: Path) -> Path:
    return database.with_name(f"{database.name}.backups")


def daily(database: Path) -> list[Path]:
    """The daily copies, oldest first."""
    return sorted(folder(database).glob("????-[01][0-9]-[0-3][0-9].db"))


def every(database: Path) -> list[Path]:
    """Those, and the lists that a restore has replaced."""
    return sorted(folder(database).glob("????-??-??*.db"), key=lambda path: path.stem)


def is_pinned(backup: Path) -> bool:
    return backup.with_suffix(".keep").exists()


def count_tasks(backup: Path) -> tuple[int, int] | None:
    """How many open tasks a copy holds, and how many in all. None if it is damaged or gone."""
    if not backup.exists():
        return None
    query = "SELECT count(*) FILTER (WHERE status = 'pending'), count(*) FROM tasks"
    try:
        with opened(backup) as db:
            if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                return None
            still_open, total = db.execute(query).fetchone()
    except sqlite3.DatabaseError:
        return None
    return still_open, total


def opened(backup: Path) -> closing[sqlite3.Connection]:
    """A copy to read, with no lock and no log beside it."""
    # Not as_uri(), whose form for a path on a Windows share SQLite refuses.
    return closing(sqlite3.connect(f"file:{quote(bytes(backup))}?immutable=1", uri=True))


def copy(database: Path, target: Path) -> None:
    """A consistent copy, whatever state the list is in."""
    with closing(sqlite3.connect(database)) as db, _taken(db, target) as partial:
        files.replace(target, by=partial)


def keep_daily(database: Path, today: date) -> None:
    """Make today's copy if there is none. Only one that is sound is kept, or displaces others."""
    target = folder(database) / f"{today}.db"
    if target.exists() or not database.exists():
        return
    files.make_folder(target.parent)
    with closing(sqlite3.connect(database)) as db, _taken(db, target) as partial:
        if count_tasks(partial) is None:
            raise Damaged(database)
        files.replace(target, by=partial)
    _prune(database, today)


def rescue(db: sqlite3.Connection, database: Path, today: date) -> None:
    """The file is gone but still open. It becomes today's copy, unless that holds more tasks."""
    target = folder(database) / f"{today}.db"
    files.make_folder(target.parent)
    with _taken(db, target) as partial:
        rescued, earlier = count_tasks(partial), count_tasks(target)
        if rescued and (earlier is None or rescued[1] >= earlier[1]):
            files.replace(target, by=partial)


def pin_last_good(database: Path, today: date) -> tuple[Path, int] | None:
    """The list is gone. Keep the last copy that holds tasks for good, and give it and its count."""
    # One that is dated later was made while the clock was wrong.
    for backup in sorted(daily(database), key=lambda each: (_day(each) <= today, each))[::-1]:
        counts = count_tasks(backup)
        if counts and counts[1]:
            backup.with_suffix(".keep").touch(mode=0o600)
            return backup, counts[1]
    return None


def still_held(database: Path, today: date) -> str:
    """For how long the copies will hold what has just been erased from the list."""
    ends = _ends(database)
    sentences = []
    if ends:
        day = day_words(max(*ends.values(), today + timedelta(1)), today)
        sentences.append(f"The backups lose them on {day}, if Task Agent is in use until then.")
    lasting = [backup for backup in every(database) if backup not in ends]
    for path in (*lasting, *database.parent.glob(f"{database.name}.v*.bak")):
        sentences.append(f"{path} is kept until you delete it.")
    return " ".join(sentences) or "No backup holds them."


@contextmanager
def _taken(db: sqlite3.Connection, target: Path) -> Iterator[Path]:
    """A copy beside the target, which gets its name only once it is whole."""
    partial = target.with_name(f"{target.name}.{os.getpid()}.part")
    partial.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(partial)) as new:
            db.backup(new)
        yield partial
    finally:
        files.delete(partial)


def _prune(database: Path, today: date) -> None:
    for partial in folder(database).glob("*.part*"):  # of a process that was killed
        if not partial.name.startswith(str(today)):
            partial.unlink(missing_ok=True)
    for backup, end in _ends(database).items():
        if end <= today and not _is_last_before(backup, database, today):
            backup.unlink(missing_ok=True)


def _ends(database: Path) -> dict[Path, date]:
    """The day on which each daily copy is deleted. A pinned one has none."""
    ends, weeks = {}, set()
    for backup in daily(database):
        day = _day(backup)
        week = day.isocalendar()[:2]
        if not is_pinned(backup):
            ends[backup] = day + WEEKLY_FOR
            if week in weeks:
                ends[backup] = day + DAILY_FOR
        weeks.add(week)
    return ends


def _is_last_before(backup: Path, database: Path, today: date) -> bool:
    """After a long gap, or under a wrong clock, today's copy is not left as the only one."""
    return backup == max(each for each in daily(database) if _day(each) < today)


def _day(backup: Path) -> date:
    return date.fromisoformat(backup.stem)
