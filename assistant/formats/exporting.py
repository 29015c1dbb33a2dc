"""The list as a file in one of the formats that we write."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from importlib import import_module

from assistant.formats.values import redacted
from assistant.tasks.task import Task

_WRITERS = {"json": "native", "ics": "ical", "todotxt": "todotxt", "csv": "spreadsheet"}


def exported(tasks: Iterable[Task], kind: str, now: datetime) -> Iterator[bytes]:
    """As bytes, so that each format has its own line ends on every system."""
    writer = import_module(f"assistant.formats.{_WRITERS[kind]}")
    return (part.encode() for part in writer.write(list(map(redacted, tasks)), now))
