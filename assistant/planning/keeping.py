"""Holding still: the last plan's blocks stay, unless something has taken their time or changed."""

from collections import defaultdict

from assistant.planning.board import piece_size
from assistant.planning.days import NEVER, Span, length, minute_of
from assistant.planning.jobs import Job
from assistant.planning.making_room import make_room
from assistant.planning.plan import Plan, Terms
from assistant.planning.schedule import Schedule

DETOURS = 5_000
ROUNDS = 3
MOST_MOVES = 3  # of other jobs, for each that makes way for one that returns


def former_places(previous: Plan, jobs: list[Job], schedule: Schedule) -> dict[Job, list[Span]]:
    """Where each job was, from today on. One whose priority or date has changed starts afresh."""
    days = schedule.days
    spans: defaultdict[int, list[Span]] = defaultdict(list)
    for block in previous.blocks:
        if not block.is_fixed and block.start.date() >= days.today:
            spans[block.task_id].append((minute_of(block.start), minute_of(block.end)))
    former = {}
    for job in jobs:
        task, terms = job.task, previous.terms.get(job.task.id)
        if job.minutes and task.id in spans and terms and terms.priority == task.priority:
            dated_as_planned = job.day == days.of(spans[task.id][-1][0])
            if dated_as_planned or terms == Terms(task.priority, task.due_date):
                former[job] = spans[task.id]
    return former


def keep(schedule: Schedule, jobs: list[Job], former: dict[Job, list[Span]]) -> None:
    """Put jobs back where they were, and find what was pushed out a place close by."""
    for job, spans in former.items():
        if pieces := _surviving(schedule, job, spans):
            schedule.put(job, pieces)  # perhaps only in part, until the loop below
    for job in jobs:
        if job in former:
            _complete(schedule, job, former[job])
        elif not job.minutes:
            schedule.fit(job, (0, NEVER))
    schedule.kept.update(job for job in former if job in schedule.places)
    for job in reversed(jobs):  # a job that only marks a moment is not to hold its blockers back
        if job in schedule.places and not job.minutes:
            if schedule.latest(job) == NEVER:
                schedule.lift(job)
            else:
                schedule.fit(job, (0, schedule.latest(job)), backward=True)


def move_back(schedule: Schedule, former: dict[Job, list[Span]]) -> None:
    """After planning afresh, return each job to its old place if what took that can make way."""
    schedule.detours = DETOURS
    away = sorted(former, key=former.__getitem__)
    for _ in range(ROUNDS):  # each return leaves room that may let another happen
        away = [job for job in away if not _return(schedule, job, former[job])]


def _return(schedule: Schedule, job: Job, spans: list[Span]) -> bool:
    mark, latest = schedule.mark(), schedule.latest(job)
    if spans[-1][1] > latest:
        return False
    intruders = [] if schedule.is_tired else _intruders(schedule, job, spans)
    schedule.detours -= len(intruders)
    limits = {other: schedule.latest(other) for other in intruders}
    for other in (job, *intruders):
        schedule.lift(other)
    pieces = _after(schedule, job, _surviving(schedule, job, spans))
    if length(pieces) == job.minutes:
        schedule.put(job, pieces)
        schedule.kept.add(job)
        if all(_place_elsewhere(schedule, other, limits[other]) for other in intruders):
            return True
        schedule.kept.remove(job)
    schedule.go_back(mark)
    return False


def _intruders(schedule: Schedule, job: Job, spans: list[Span]) -> list[Job]:
    """The jobs in a job's old place, blockers first."""
    found = [
        other
        for other in schedule.jobs_in((spans[0][0], spans[-1][1]))
        if other is not job and other not in schedule.kept
        if any(
            a < end and start < b for a, b in schedule.places[other].pieces for start, end in spans
        )
    ]
    return sorted(found, key=lambda other: other.number)


def _place_elsewhere(schedule: Schedule, job: Job, latest: int) -> bool:
    def has_moved(other: Job) -> bool:
        return other not in schedule.kept

    window = 0, min(latest, schedule.needed_at(job))
    if schedule.fit_sparingly(job, window, backward=latest < NEVER):
        return True
    return make_room(schedule, job, window, has_moved, spend=True, moves=MOST_MOVES)


def _surviving(schedule: Schedule, job: Job, spans: list[Span]) -> list[Span]:
    """The old pieces that are still free, cut down to the work that is left."""
    pieces = [span for span in spans if schedule.board.is_free(job.need, span)]
    now, excess = schedule.days.now, length(pieces) - job.minutes
    if excess > 0 and pieces[0][0] < now:  # the work that was done is the time that has passed
        start, end = pieces[0]
        pieces[0] = min(start + excess, now), end
    kept, left = [], job.minutes
    for start, end in pieces:
        if size := piece_size(left, end - start, job.need.shortest):
            kept.append((start, start + size))
            left -= size
            if not left:
                break
    return [span for span in kept if span[1] > now]


def _after(schedule: Schedule, job: Job, pieces: list[Span]) -> list[Span]:
    """Those that don't start too soon. One that is under way was not too soon when it began."""
    earliest = schedule.earliest(job)
    if earliest <= schedule.days.soon and not any(blocker.minutes for blocker in job.blockers):
        return pieces
    return [span for span in pieces if span[0] >= earliest]


def _complete(schedule: Schedule, job: Job, spans: list[Span]) -> None:
    """Place what a job has lost, without moving what waits for it if that can be helped."""
    place = schedule.places.get(job)
    kept = _after(schedule, job, list(place.pieces)) if place else []
    if length(kept) == job.minutes:
        return
    schedule.lift(job)
    bound = _bound(schedule, job, ended=spans[-1][1])
    if not _fit_nearby(schedule, job, spans, kept, min(bound, schedule.needed_at(job))):
        _fit_nearby(schedule, job, spans, kept, bound)


def _bound(schedule: Schedule, job: Job, ended: int) -> int:
    """A job must still meet the deadline, and the day, that it met before."""
    limits = [NEVER, job.deadline]
    if job.day is not None:
        limits.append(schedule.days.end(job.day))
    return min(limit for limit in limits if limit >= ended)


def _fit_nearby(schedule: Schedule, job: Job, spans: list[Span], kept: list[Span], by: int) -> bool:
    """The reserve of its own days is there for this. Any other day's needs a deadline."""
    days = schedule.days
    own_days = days.start(days.of(spans[0][0])), min(days.end(days.of(spans[-1][0])), by)
    was_as_asked = own_days[0] < schedule.since <= spans[0][0]  # as in "plan my afternoon"
    if was_as_asked and schedule.fit(job, (schedule.since, own_days[1]), spend=True, kept=kept):
        return True
    if schedule.fit(job, own_days, spend=True, kept=kept):
        return True
    if job.day is not None and not kept:
        return False  # it is placed by its date again, in a later step
    if job.needed_by < NEVER:
        return schedule.fit_sparingly(job, (0, by), kept=kept)
    return schedule.fit(job, (0, by), kept=kept)
