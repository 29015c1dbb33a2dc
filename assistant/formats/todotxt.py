"""todo.txt, with the tags that topydo and others have agreed on. A plain list is one too."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from urllib.parse import quote, unquote

from msgspec.structs import replace

from assistant.formats import identity, rules
from assistant.formats.dates import Dates
from assistant.formats.tags import unique
from assistant.formats.task_file import TaskFile
from assistant.language.dates import When
from assistant.tables import lines
from assistant.tasks.rrule import read_rule
from assistant.tasks.rule import Rule
from assistant.tasks.task import Priority, Task
from assistant.text import printable

_DATE = r"\d{4}-\d\d-\d\d"
_START = re.compile(
    rf"(?P<done>x\s+)?(\((?P<priority>[A-Z])\)\s+)?"
    rf"(?(done)((?P<completed>{_DATE})\s+)?)((?P<created>{_DATE})\s+)?"
)
# Any other word with a colon stays in the title: addresses, 15:00, "Re:invoice".
_MARK = re.compile(
    r"(?P<sign>[+@])(?=.*[^\W\d_])\S+|(?P<key>due|t|rec|id|p|deadline|rrule|uid|series):\S+"
    r"|pri:[A-Z]|at:([01]\d|2[0-3]):[0-5]\d|est:\d{1,6}|after:[0-9]+"
)
_REC = re.compile(r"(?P<strict>\+?)(?P<count>\d{1,4})?(?P<unit>[dwmyb])")
_FREQUENCIES = {"d": "DAILY", "w": "WEEKLY", "m": "MONTHLY", "y": "YEARLY"}
_UNITS = {frequency: unit for unit, frequency in _FREQUENCIES.items()}
_PRIORITIES: dict[str, Priority] = {"A": "high", "B": "medium", "": "medium"}
_LETTERS = {"high": "A", "low": "C"}
_SIGN = re.compile(rf"(x (?![-+*/<>=:])|\([A-Z]\) |{_DATE} (?!\d\d:\d\d:))|.* due:{_DATE}")


def is_likely(text: str) -> bool:
    """Whether enough lines have todo.txt's signs for the rest to be tasks too."""
    filled = [line for line in map(str.strip, lines(text)) if line]
    return 5 * sum(bool(_SIGN.match(line)) for line in filled) > len(filled)


def read(text: str, file: TaskFile) -> None:
    file.kind = "one task a line"
    if is_likely(text[:100_000]):
        file.kind = "todo.txt"
    dates = Dates(file, re.findall(r"(?<!\S)due:(\S+)", text))
    for file.line, line in enumerate(lines(text), 1):
        if line.strip():
            _add(line.strip(), dates)


def write(tasks: Sequence[Task], now: datetime) -> Iterator[str]:
    """The format has no place for notes, and no way to say that a task was deleted."""
    kept = {task.id: task for task in tasks if task.status != "deleted"}
    linked = {other for task in kept.values() for other in (task.parent_id, *task.blocked_by)}
    for task in kept.values():
        words = [*_start(task, now), *_title_and_labels(task)]
        marks = _marks(task)
        if task.id in linked:
            marks.append(("id", task.id))
        if task.parent_id in kept:
            marks.append(("p", task.parent_id))
        marks += [("after", blocker) for blocker in task.blocked_by if blocker in kept]
        marks += [
            ("uid", quote(task.uid, safe="@")),
            ("series", quote(task.series or "", safe="@")),
        ]
        words += [f"{key}:{value}" for key, value in marks if value]
        yield f"{printable(' '.join(words))}\n"


def _start(task: Task, now: datetime) -> list[str]:
    created = str(task.created_at.astimezone(now.tzinfo).date())
    if task.status == "completed":
        completed = task.completed_at or task.created_at
        return ["x", str(completed.astimezone(now.tzinfo).date()), created]
    if letter := _LETTERS.get(task.priority):
        return [f"({letter})", created]
    return [created]


def _title_and_labels(task: Task) -> Iterator[str]:
    for word in task.title.split():
        if _MARK.fullmatch(word.lstrip("\\")):  # it would be read back as a mark
            word = f"\\{word}"
        yield word
    if task.project:
        yield f"+{'-'.join(task.project.split())}"
    for tag in unique(task.tags):
        yield f"@{tag}"


def _marks(task: Task) -> list[tuple[str, object]]:
    marks: list[tuple[str, object]] = [
        ("due", task.due_date),
        ("at", task.due_time),
        *_repeat_marks(task),
        ("deadline", task.deadline),
        ("t", task.hidden_until),
        ("est", task.estimate),
    ]
    if task.status == "completed":  # whose line can't start with a priority
        marks.append(("pri", _LETTERS.get(task.priority)))
    return marks


def _add(line: str, dates: Dates) -> None:
    file = dates.file
    start = _START.match(line)
    assert start  # every part of it is optional
    words, marks = _split(line[start.end() :])
    one = {key: values[0] for key, values in marks.items()}
    for key, values in marks.items():
        if key not in ("+", "@", "after"):
            for value in values[1:]:
                file.keep(key, value)
    if letter := start["priority"] or one.get("pri", ""):
        file.remark("Priority A is high, B and none are medium, and C to Z are low.")
    task = Task(
        title=" ".join(words) or line,
        priority=_PRIORITIES.get(letter, "low"),
        project=one.get("+"),
        tags=unique([*marks.get("+", [])[1:], *marks.get("@", [])]),
        created_at=dates.past("Created", start["created"]) or file.created,
        completed_at=dates.past("Completed", start["completed"]),
        deadline=dates.day("Deadline", one.get("deadline")),
        hidden_until=dates.hidden_until(one.get("t")),
        estimate=int(one.get("est", 0)) or None,
    )
    if start["done"]:
        task = replace(task, status="completed")
    if "uid" in one and start["created"]:  # as we write it
        task = replace(task, uid=unquote(one["uid"]), series=unquote(one.get("series", "")) or None)
    else:
        written = (one.get("due"), start["created"])
        task = replace(task, source=identity.row_source(file, task.title, task.project, *written))
        file.keep("uid", one.get("uid"))
        file.keep("series", one.get("series"))
    file.add(
        task,
        _when(one, dates),
        key=file.local(one.get("id")),
        parent=file.local(one.get("p")),
        blockers=map(file.local, marks.get("after", ())),
        by_title=True,
    )


def _split(text: str) -> tuple[list[str], dict[str, list[str]]]:
    """A line's words, and the values of its marks by sign or key."""
    words: list[str] = []
    marks: dict[str, list[str]] = {}
    for word in text.split():
        mark = _MARK.fullmatch(word.lstrip("\\"))
        if not mark:
            words.append(word)
        elif word[0] == "\\":  # how we write a title's word that looks like a mark
            words.append(word[1:])
        elif mark["sign"]:
            marks.setdefault(word[0], []).append(word[1:])
        else:
            key, _, value = word.partition(":")
            marks.setdefault(key, []).append(value)
    return words, marks


def _when(marks: dict[str, str], dates: Dates) -> When | None:
    file, when = dates.file, dates.when("Due", marks.get("due"))
    if when and "at" in marks:
        when = replace(when, time=marks["at"])
    else:
        file.keep("Time", marks.get("at"))
    rec = _REC.fullmatch(marks.get("rec", ""))
    after_done = bool(rec and not rec["strict"])
    if "rrule" in marks:
        return file.repeating(when, marks["rrule"], after_done)
    if rec and rec["unit"] != "b":
        rule = f"FREQ={_FREQUENCIES[rec['unit']]};INTERVAL={rec['count'] or 1}"
        return file.repeating(when, rule, after_done)
    if rec and int(rec["count"] or 1) == 1:  # every business day
        return file.repeating(when, rules.WEEKDAYS, after_done)
    if "rec" in marks:
        file.give_up("Repeat", marks["rec"])
    return when


def _repeat_marks(task: Task) -> Iterator[tuple[str, str]]:
    """`rec:` as near as it comes, and the whole rule too if that says more."""
    if not task.repeat:
        return
    rule = read_rule(task.repeat, time())
    sign = "+"
    if task.repeat_after_done:
        sign = ""
    if task.repeat == rules.WEEKDAYS:
        yield "rec", f"{sign}1b"
        return
    unit = _UNITS.get(rule.frequency.name)
    if unit:
        yield "rec", f"{sign}{rule.interval}{unit}"
    if not unit or rule != Rule(rule.frequency, rule.interval):
        yield "rrule", task.repeat
