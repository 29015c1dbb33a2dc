"""The way out of an overload, as moves that a question can hold until it is answered."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

import database
from assistant.errors import UserError
from assistant.language.schedule import moved
from assistant.tasks.task import Change
from assistant.toolkit import Author, Receipt


class Move(Struct, frozen=True):
    task_id: int
    field: Literal["deadline", "due_date"]
    was: date | None
    to: date | None


def moves_in(changes: Sequence[Change]) -> list[Move]:
    """A series keeps its dates, since moving one would move all that follow."""
    moves = []
    for change in changes:
        before, after = change.before, change.task
        if before is None or before.repeat:
            continue
        if before.deadline != after.deadline:
            moves.append(Move(after.id, "deadline", before.deadline, after.deadline))
        if before.due_date != after.due_date:
            moves.append(Move(after.id, "due_date", before.due_date, after.due_date))
    return moves


def carry_out(moves: Sequence[Move], author: Author) -> Receipt:
    tasks = database.get(move.task_id for move in moves)
    for move in moves:
        task = tasks.get(move.task_id)
        if task is None or task.status != "pending" or getattr(task, move.field) != move.was:
            raise UserError(f'#{move.task_id} has changed since. Say "make it fit" again.')
        if move.field == "deadline":
            tasks[task.id] = replace(task, deadline=move.to)
        else:
            tasks[task.id] = moved(task, str(move.to), author.now)
    return Receipt(database.save(tasks.values(), author), notes=['"undo" takes it all back.'])
