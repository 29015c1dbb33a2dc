"""The reminders whose time has come: queueing them, and which of them are still wanted."""

from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec import Struct

from assistant.storage import briefings, clocks, outbox, rows
from assistant.storage import series as stored
from assistant.storage.connection import connect, transaction
from assistant.storage.outbox import Button, Letter
from assistant.storage.reading import with_ids
from assistant.tasks import reminders, series
from assistant.tasks.reminders import Kind, Ring
from assistant.tasks.task import Task

ButtonsFor = Callable[[Task], Sequence[Button]]

_DUE = "FROM tasks WHERE next_reminder <= ?"


class Reminder(Struct, frozen=True):
    letter: Letter
    task: Task  # as it is now, on the occurrence that the letter is for
    kind: Kind

    def is_late(self, now: datetime) -> bool:
        at = datetime.fromtimestamp(self.letter.at, now.tzinfo)
        if self.kind is Kind.ON_THE_DAY:
            return at.date() < now.date()
        return self.letter.at <= now.timestamp() - outbox.LATE


def queue(now: datetime, buttons_for: ButtonsFor) -> None:
    """Put what is due into the outbox. Each task's next reminder moves on in one transaction.

    Of several that have passed for one task, only the last is sent.
    """
    clocks.follow(now)
    moment = (now.timestamp(),)
    if not connect().execute(f"SELECT 1 {_DUE}", moment).fetchone():
        return  # the usual case takes no write lock
    with transaction() as db:
        query = f"SELECT {rows.TASK}, next_reminder {_DUE} ORDER BY next_reminder"
        for row, at in db.execute(query, moment).fetchall():
            task = rows.decode(row)
            for ring in reminders.passed(task, datetime.fromtimestamp(at, now.tzinfo), now):
                letter = _letter(_standing(task, ring, now), ring, buttons_for, now)
                if outbox.put_reminder(letter, task.series or task.uid, now):
                    break
            following = rows.reminder_time(task, now)
            db.execute("UPDATE tasks SET next_reminder = ? WHERE id = ?", (following, task.id))
        clocks.note(now)


def still_wanted(letters: Sequence[Letter], now: datetime) -> list[Reminder]:
    """Each letter with its task. Those that their task no longer calls for are dropped."""
    tasks = {task.id: task for task in with_ids(letter.task_id for letter in letters)}
    wanted, unwanted = [], []
    for letter in letters:
        if reminder := _reminder(letter, tasks.get(letter.task_id), now):
            wanted.append(reminder)
        else:
            unwanted.append(letter)
    outbox.drop_unsent(unwanted)
    return wanted


def _letter(here: Task, ring: Ring, buttons_for: ButtonsFor, now: datetime) -> Letter:
    occurrence = ""
    if series.runs(here):
        occurrence = series.label(here)
    return Letter(
        kind="reminder",
        buttons=buttons_for(here),
        at=int(ring.at.timestamp()),
        task_id=here.id,
        series=here.series,
        occurrence=occurrence,
        ring=ring.name(now.tzinfo),
    )


def _reminder(letter: Letter, task: Task | None, now: datetime) -> Reminder | None:
    if task is None or task.status != "pending":  # an earlier occurrence may be all that is done
        task = stored.open_task(letter.series)
    if task is None:
        return None
    moment = _moment(letter, now)
    ring = reminders.ring_at(task, moment)
    if ring is None:
        return None
    if ring.kind is Kind.ON_THE_DAY and briefings.have_named(task.id, moment):
        return None
    if task.id != letter.task_id:
        letter = outbox.readdress(letter, task.id)
    return Reminder(letter, _standing(task, ring, now), ring.kind)


def _moment(letter: Letter, now: datetime) -> datetime:
    if not letter.ring:  # queued by release 0.1
        return datetime.fromtimestamp(letter.at, now.tzinfo)
    moment = datetime.fromisoformat(letter.ring)
    if moment.tzinfo:
        return moment.astimezone(now.tzinfo)
    return moment.replace(tzinfo=now.tzinfo)


def _standing(task: Task, ring: Ring, now: datetime) -> Task:
    if ring.occurrence is None:
        return task
    return series.standing_on(task, ring.occurrence, ring.at.astimezone(now.tzinfo))
