"""The fields that Obsidian's Tasks plugin writes after a title: as emoji, or as Dataview does."""

import re

from msgspec import Struct
from msgspec.structs import replace

from assistant.formats.dates import Dates
from assistant.formats.tags import unique
from assistant.language.dates import When
from assistant.tasks.task import Priority, Task
from assistant.text import one_line

_DATE = r"\d[\d/.-]+\d(?: \d\d?:\d\d\b)?"
_IDS = r"[\w-]+(?: *, *[\w-]+)*"
# Each field by Dataview's name for it, with its emoji and what follows that.
_FIELDS = {
    "due": ("📅📆🗓", _DATE),
    "scheduled": ("⏳⌛", _DATE),
    "start": ("🛫", _DATE),
    "created": ("➕", _DATE),
    "completion": ("✅", _DATE),
    "cancelled": ("❌", _DATE),
    "repeat": ("🔁", r"[Ee]very[a-zA-Z0-9, !]*"),
    "onCompletion": ("🏁", r"(?:keep|delete)\b"),
    "id": ("🆔", r"[\w-]+"),
    "dependsOn": ("⛔", _IDS),
}
_LEVELS = {"🔺": "highest", "⏫": "high", "🔼": "medium", "🔽": "low", "⏬": "lowest"}
_PRIORITIES: dict[str, Priority] = {
    **dict.fromkeys(("highest", "high"), "high"),
    **dict.fromkeys(("medium", "normal", "none"), "medium"),
    **dict.fromkeys(("low", "lowest"), "low"),
}
_EMOJI_FIELD = re.compile(
    "|".join(
        [
            *(f"[{signs}]\ufe0f?\\s*(?P<{name}>{form})" for name, (signs, form) in _FIELDS.items()),
            f"(?P<priority>[{''.join(_LEVELS)}])\ufe0f?",
        ]
    )
)
_DATAVIEW_FIELD = re.compile(rf"[\[(] *({'|'.join(_FIELDS)}|priority):: *([^\[\]()]*)[\])],?")
_TAG = re.compile(r"(?<!\S)#((?=\d*[^\W\d])[\w/-]+)")
_BLOCK_NAME = re.compile(r" \^[a-zA-Z0-9-]+$")
_WHEN_DONE = re.compile(r" when done$", re.IGNORECASE)
_FILTER = "task"  # the tag that the plugin suggests for telling tasks from other boxes

SIGNS = re.compile(rf"{_EMOJI_FIELD.pattern}|{_DATAVIEW_FIELD.pattern}|\[\[[^\[\]]+\]\]")


class Fields(Struct, frozen=True):
    title: str
    tags: tuple[str, ...] = ()
    values: dict[str, str] = {}

    @property
    def date(self) -> str | None:
        return self.values.get("due") or self.values.get("scheduled")

    @property
    def key(self) -> str | None:
        """Ids hold across the notes of a vault."""
        if "id" in self.values:
            return f"obsidian:{self.values['id']}"
        return None

    @property
    def blockers(self) -> list[str]:
        return [
            f"obsidian:{name}" for name in re.findall(r"[\w-]+", self.values.get("dependsOn", ""))
        ]


def fields_of(text: str) -> Fields:
    text = _BLOCK_NAME.sub("", text)
    values = {name: value.strip() for name, value in _DATAVIEW_FIELD.findall(text)}
    text = _DATAVIEW_FIELD.sub(" ", text)
    for found in _EMOJI_FIELD.finditer(text):
        assert found.lastgroup
        value = found[found.lastgroup].strip()
        values[found.lastgroup] = _LEVELS.get(value, value)
    text = one_line(_EMOJI_FIELD.sub(" ", text))
    tags = unique(tag for tag in _TAG.findall(text) if tag != _FILTER)
    return Fields(_without_outer_tags(text) or text, tags, values)


def with_fields(task: Task, fields: Fields, dates: Dates) -> tuple[Task, When | None]:
    file, values = dates.file, fields.values
    level = values.get("priority", "none").lower()
    if level not in _PRIORITIES:
        file.give_up("Priority", level)
    elif "priority" in values:
        file.remark("Priorities highest and high are high, and low and lowest are low.")
    if "due" in values:
        file.keep("Scheduled", values.get("scheduled"))
    task = replace(
        task,
        priority=_PRIORITIES.get(level, "medium"),
        tags=fields.tags,
        hidden_until=dates.day("Start", values.get("start")),
        created_at=dates.past("Created", values.get("created")) or task.created_at,
    )
    if task.status == "completed":
        task = replace(task, completed_at=dates.past("Done", values.get("completion")))
    elif task.status == "deleted" and "cancelled" in values:
        at = dates.past("Cancelled", values["cancelled"])
        task = replace(task, deleted_at=at or task.deleted_at)
    when = dates.when("Due", fields.date)
    if "repeat" not in values or task.status != "pending":
        return task, when
    if when is None and task.hidden_until:  # the plugin counts from the start, if that is all
        when = When(task.hidden_until)
    return task, _repeating(when, values["repeat"], dates)


def _repeating(when: When | None, words: str, dates: Dates) -> When | None:
    rule = re.sub(r"(?i)\bon the last$", "on the last day", _WHEN_DONE.sub("", words))
    return dates.repeating(when, rule, after_done=bool(_WHEN_DONE.search(words)))


def _without_outer_tags(text: str) -> str:
    """A tag inside a sentence is one of its words, and only loses its sign."""
    words = text.split()
    kept = [place for place, word in enumerate(words) if not _TAG.fullmatch(word)]
    if not kept:
        return ""
    inner = (word for word in words[kept[0] : kept[-1] + 1] if word != f"#{_FILTER}")
    return _TAG.sub(r"\1", " ".join(inner))
