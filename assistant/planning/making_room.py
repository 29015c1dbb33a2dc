"""Fitting a job into full days, by moving as few others as it takes."""

from collections.abc import Callable

from assistant.planning.days import NEVER, Span
from assistant.planning.jobs import Job
from assistant.planning.schedule import Place, Schedule

CANDIDATES = 12  # the jobs with the most leeway, which alone are asked to make way


def make_room(
    schedule: Schedule,
    job: Job,
    window: Span,
    may_move: Callable[[Job], bool],
    *,
    spend: bool,
    moves: int = CANDIDATES,
) -> bool:
    """Place a job in a window, or leave everything as it is.

    What makes way is placed again if a deadline or another job needs it, and is otherwise left for
    a later step. With `spend`, it may move others in its turn, with what is left of `moves`.
    """
    if schedule.fit(job, window, spend=spend):
        return True
    window = max(window[0], schedule.earliest(job)), window[1]
    if schedule.is_tired or window[0] >= window[1]:
        return False
    others = [other for other in schedule.jobs_in(window) if other is not job and may_move(other)]
    others = _readiest_first(schedule, others, job.minutes)
    groups = [[other] for other in others[:CANDIDATES]]
    groups += [others[:count] for count in range(2, min(len(others), moves) + 1)]
    for group in groups:
        if schedule.is_tired:
            break
        mark = schedule.mark()
        schedule.detours -= len(group)
        group.sort(key=lambda other: other.number)
        lifted = [(other, schedule.places[other], schedule.latest(other)) for other in group]
        for other in group:
            schedule.lift(other)
        if schedule.fit(job, window, spend=spend) and all(
            _place_again(schedule, other, old, latest, spend=spend, moves=moves - len(group))
            for other, old, latest in lifted
        ):
            return True
        schedule.go_back(mark)
    return False


def _readiest_first(schedule: Schedule, jobs: list[Job], minutes: int) -> list[Job]:
    """What nothing needs, from the bottom of the ranking; then by leeway, and by like size."""
    latest = {job: schedule.latest(job) for job in jobs}
    unneeded = [job for job in jobs if latest[job] == NEVER]
    unneeded.sort(key=lambda job: (not job.is_dated, job.rank), reverse=True)
    needed = [job for job in jobs if latest[job] < NEVER]
    needed.sort(key=lambda job: (-latest[job], abs(job.minutes - minutes)))
    return unneeded + needed


def _place_again(
    schedule: Schedule, job: Job, old: Place, latest: int, *, spend: bool, moves: int
) -> bool:
    def has_more_leeway(other: Job) -> bool:
        return schedule.latest(other) > latest

    latest = min(latest, schedule.needed_at(job))
    if old.end <= latest and _put_back(schedule, job, old, spend):
        return True
    if latest == NEVER:
        return True
    if not spend:  # one that is being held late stays so, and waits for its turn
        return schedule.fit(job, (0, latest), backward=job not in schedule.kept)
    if schedule.fit_sparingly(job, (0, latest)):
        return True
    if not moves:
        return False
    return make_room(schedule, job, (0, latest), has_more_leeway, spend=True, moves=moves)


def _put_back(schedule: Schedule, job: Job, old: Place, spend: bool) -> bool:
    if old.start < schedule.earliest(job):
        return False
    if not all(schedule.board.is_free(job.need, piece) for piece in old.pieces):
        return False
    schedule.put(job, old.pieces)
    if spend or not schedule.spends_reserve(job):
        return True
    schedule.lift(job)
    return False
