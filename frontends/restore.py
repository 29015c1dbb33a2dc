"""The `restore` command: list the backups, or put one back."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from assistant import clock
from assistant.conversation import memory
from assistant.errors import UserError
from assistant.storage import backups, presence, restoring
from assistant.text import clip, plural, printable
from config import redact, settings
from frontends.command_line import CommandLine

SYNC_WAIT = 10  # seconds

_WITH_SYNC = (
    "Your other devices stay as they are, and the next sync brings in what has changed since that "
    'backup. A task that was deleted since goes to the trash, and "restore" with its name brings '
    "it back everywhere."
)


def run(command_line: CommandLine) -> int:
    database = settings().database
    copies = {backup.stem: backup for backup in backups.every(database)}
    if not command_line.words:
        print(printable(_listing(copies, database)))
        return 0
    name = command_line.words[0].removesuffix(".db")
    if name not in copies:
        day = clip(redact(name), 40)
        raise UserError(f'There is no backup of {day}. "task-agent restore" lists them.')
    counts = backups.count_tasks(copies[name])
    if counts is None:
        raise UserError(f"The backup of {name} is damaged too. Nothing changed; try another.")
    if command_line.dry_run:
        print(f"Dry run: would restore the backup of {name} ({_contents(counts)}).")
        return 0
    try:
        with _without_sync():
            kept = restoring.restore(database, copies[name], clock.now())
    except TimeoutError:
        raise UserError(
            "A sync is under way. Nothing changed; try again when it is over."
        ) from None
    except OSError as error:
        raise UserError(f"{error.filename} can't be replaced: {error.strerror}.") from None
    memory.forget_all()  # "it" and an open question were about the other list
    print(f"Restored the backup of {name} ({_contents(counts)}).")
    if kept:
        print(printable(f"The list that it replaced is kept as {kept}"))
    if kept and backups.count_tasks(kept):
        print(f'"task-agent restore {kept.stem}" brings that back.')
    if settings().caldav:
        print(_WITH_SYNC)
    return 0


def _without_sync() -> AbstractContextManager[object]:
    if settings().caldav:
        return presence.sync_lock().acquire(SYNC_WAIT)
    return nullcontext()


def _listing(copies: dict[str, Path], database: Path) -> str:
    if not copies:
        return f"There are no backups yet. Each day of use puts one in {backups.folder(database)}"
    width = max(map(len, copies))
    lines = [f"Backups in {backups.folder(database)}"]
    for name, backup in reversed(copies.items()):
        contents = "damaged"
        if counts := backups.count_tasks(backup):
            contents = _contents(counts)
        if backups.is_pinned(backup):
            contents += "; the last before the list went missing"
        lines.append(f"  {name:{width}}  {contents}")
    lines.append('"task-agent restore DATE" puts one back, and keeps the list that it replaces.')
    return "\n".join(lines)


def _contents(counts: tuple[int, int]) -> str:
    still_open, total = counts
    return f"{plural(still_open, 'open task')}, {total:,} in all"
