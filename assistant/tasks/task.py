"""The task, and a change to one."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from assistant.errors import UserError
from assistant.text import clip

Status = Literal["pending", "completed", "deleted"]
Priority = Literal["low", "medium", "high"]

STATUSES: tuple[Status, ...] = ("pending", "completed", "deleted")
PRIORITY_WORDS: dict[str, Priority] = {
    **dict.fromkeys("high highest top h p1 urgent important".split(), "high"),
    **dict.fromkeys("medium normal med m p2".split(), "medium"),
    **dict.fromkeys([*"low lowest l p3 p4".split(), "not urgent", "not important"], "low"),
}

MAX_TITLE = 500
MAX_NOTES = 20_000
MAX_LABEL = 100  # characters in the name of a project or a tag
MAX_TAGS = 50
MAX_ID = 10**12
MAX_DAYS_BEFORE = 3_660
NAG_LIMITS = 1, 7 * 24 * 60  # minutes

END_OF_DAY = "24:00"  # where a task with no time sorts
SOMEDAY = date(9999, 12, 30)  # a series that is paused with no end is hidden until then

_Clock = Annotated[str, Meta(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]\Z")]
_Instant = Annotated[datetime, Meta(tz=True)]
_Count = Annotated[int, Meta(ge=0, le=MAX_ID)]
_Wall = Annotated[datetime, Meta(tz=False)]
_Gap = Annotated[int, Meta(ge=NAG_LIMITS[0], le=NAG_LIMITS[1])]


def time_or_midnight(wall_clock: str | None) -> time:
    """When something with this HH:MM begins. Without one, it begins with its day."""
    return time.fromisoformat(wall_clock or "00:00")


def start_of(day: date) -> datetime:
    """Its midnight on the wall clock."""
    return datetime.combine(day, time())


def days_later(day: date | None, days: timedelta) -> date | None:
    if day is None:
        return None
    return day + days


class Alert(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """A reminder that goes by the calendar, and not by the minutes before a due time."""

    days_before: Annotated[int, Meta(ge=0, le=MAX_DAYS_BEFORE)] = 0
    time: _Clock | None = None  # None is some time that morning, if the task has no time
    of_deadline: bool = False  # it counts from the deadline, not from the planned day
    repeat: str | None = None  # an RRULE of its own, which starts on `start`
    start: date | None = None


class Task(Struct, frozen=True, kw_only=True, gc=False):
    """One row of the list."""

    id: int = 0  # its number on this machine; 0 until it is stored
    title: str
    description: str = ""
    status: Status = "pending"
    priority: Priority = "medium"
    due_date: date | None = None  # the planned day, on the local wall clock
    due_time: str | None = None  # HH:MM; None means all day
    repeat: str | None = None  # an RRULE, counted from this occurrence
    project: str | None = None
    tags: tuple[str, ...] = ()
    created_at: datetime  # instants are UTC, to the second
    completed_at: datetime | None = None
    deleted_at: datetime | None = None
    due_at: datetime | None = None  # set when the time keeps its instant on travel
    deadline: date | None = None
    hidden_until: date | None = None
    estimate: int | None = None  # minutes
    parent_id: int | None = None
    blocked_by: tuple[int, ...] = ()
    repeat_after_done: bool = False  # the repeat counts from completion
    repeat_zone: str | None = None  # the zone whose clock the series follows, if not the user's
    slot_date: date | None = None  # where the series had this occurrence before it was moved
    slot_time: str | None = None
    reminders: tuple[int, ...] = (0,)  # minutes before the due time
    remind_at: tuple[datetime, ...] = ()  # extra reminders and snoozes
    postponed: int = 0  # how often it was moved to a later day
    source: str | None = None  # its identity in the file that it was imported from
    uid: str = ""  # its name everywhere and for ever; empty until it is stored
    series: str | None = None  # the same for every occurrence of a repeat
    missed: _Count = 0  # occurrences that passed unticked since the last one that was done
    streak: _Count = 0  # occurrences done in a row before this one
    skipped_days: tuple[date, ...] = ()  # later days on which the series does not occur
    skipped_times: tuple[_Wall, ...] = ()  # single later ones, of a series with several a day
    paused_on: date | None = None  # where a paused series stood, to go on from there
    alerts: tuple[Alert, ...] = ()
    snoozes: tuple[_Instant, ...] = ()  # those of `remind_at` that only put a reminder off
    nag: _Gap | None = None  # minutes between further reminders, until it is done
    foreign: bool = False  # its text may be someone else's, so a model must not be led by it

    @property
    def day(self) -> date | None:
        """The day that it is listed under: the planned day or the deadline, whichever is first."""
        if self.due_date and self.deadline:
            return min(self.due_date, self.deadline)
        return self.due_date or self.deadline

    @property
    def clock(self) -> str:
        """The time that it is listed under on that day."""
        if self.due_time and (self.deadline is None or self.day == self.due_date):
            return self.due_time
        return END_OF_DAY

    @property
    def usual_time(self) -> str | None:
        """The time of day of its series, also when this occurrence was moved to another."""
        if self.slot_date:
            return self.slot_time
        return self.due_time

    @property
    def slot_day(self) -> date | None:
        """The day on which its series has it, which its subtasks' dates are counted from."""
        return self.slot_date or self.due_date or self.deadline

    @property
    def closed_at(self) -> datetime | None:
        """When it was deleted, if it is in the trash, and otherwise when it was completed."""
        return self.deleted_at or self.completed_at

    @property
    def is_halted(self) -> bool:
        """Whether it is a series that is paused until the user says otherwise."""
        return self.paused_on is not None and self.hidden_until == SOMEDAY

    @property
    def texts(self) -> tuple[str, ...]:
        """All of it that is free text."""
        return self.title, self.description, self.project or "", *self.tags

    def with_texts(self, change: Callable[[str], str]) -> "Task":
        """The task with each of its texts passed through a function."""
        whole = "\n".join(self.texts)
        if change(whole) == whole:
            return self
        title, description, project, *tags = map(change, self.texts)
        return replace(
            self, title=title, description=description, project=project or None, tags=tuple(tags)
        )

    def due_moment(self, zone: tzinfo | None) -> datetime | None:
        """The instant at which a task with a time falls due."""
        if self.due_at:
            return self.due_at
        if not (self.due_date and self.due_time):
            return None
        return datetime.combine(self.due_date, time.fromisoformat(self.due_time), zone)

    def is_paused(self, today: date) -> bool:
        if self.is_halted:
            return True
        if self.paused_on is None or self.day is None:
            return False
        return (self.slot_date or self.day) > today

    def is_overdue(self, now: datetime) -> bool:
        if self.status != "pending" or self.day is None or self.is_halted:
            return False
        if self.due_time and self.day == self.due_date == now.date():
            return self.due_time < f"{now:%H:%M}"
        return self.day < now.date()

    def seen_from(self, zone: tzinfo | None) -> "Task":
        """This task with a fixed instant put on the wall clock of `zone`."""
        if self.due_at is None:
            return self
        local = self.due_at.astimezone(zone)
        return replace(self, due_date=local.date(), due_time=f"{local:%H:%M}")

    def shifted(self, days: timedelta, zone: tzinfo | None) -> "Task":
        """This task with all its dates some days later, and without its snoozes."""

        def later(moment: datetime) -> datetime:
            return (moment.astimezone(zone) + days).astimezone(UTC)

        hidden = self.hidden_until
        if hidden and hidden < SOMEDAY:
            hidden += days
        due_at = self.due_at
        if due_at:
            due_at = later(due_at)
        return replace(
            self,
            due_date=days_later(self.due_date, days),
            due_at=due_at,
            deadline=days_later(self.deadline, days),
            hidden_until=hidden,
            remind_at=tuple(later(at) for at in self.remind_at if at not in self.snoozes),
            snoozes=(),
        )

    def exported(self) -> dict[str, object]:
        """The object that `--json` and `export` print. Whose text it is holds only in this list."""
        fields = asdict(self)
        del fields["foreign"]
        return fields

    def check_limits(self) -> None:
        if not self.title.strip():
            raise UserError("A task needs a title.")
        if "\0" in self.title + self.description:
            raise UserError("A task can't hold the NUL character.")
        if len(self.title) > MAX_TITLE:
            raise UserError(
                f'The title "{clip(self.title, 30)}" has {len(self.title):,} characters; '
                f"the limit is {MAX_TITLE}. Put the rest in a note."
            )
        if len(self.description) > MAX_NOTES:
            raise UserError(
                f'The notes of "{clip(self.title, 30)}" would have {len(self.description):,} '
                f"characters; the limit is {MAX_NOTES:,}."
            )


class Change(Struct, frozen=True, gc=False):
    """A task before and after a write. None is "not there": before an add, or after its undo."""

    before: Task | None
    after: Task | None

    @property
    def task(self) -> Task:
        """The task as it is now; one that is gone reads as deleted."""
        if self.after:
            return self.after
        assert self.before
        return replace(self.before, status="deleted")

    @property
    def only_rewords(self) -> bool:
        """Whether nothing but the title, the notes and the tags is different."""
        if self.before is None or self.after is None:
            return False
        new = self.after
        reworded = replace(self.before, title=new.title, description=new.description, tags=new.tags)
        return reworded == new

    @property
    def adds(self) -> bool:
        """Whether it brings up a new task, which may take the place of a withdrawn occurrence."""
        before, after = self.before, self.task
        if before is None:
            return True
        return before.status == "deleted" and before.created_at != after.created_at
