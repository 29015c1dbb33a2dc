"""A dated task goes on its day, or earlier when it won't fit there."""

from assistant.planning.days import NEVER, Span
from assistant.planning.jobs import Job
from assistant.planning.making_room import make_room
from assistant.planning.schedule import Schedule

DETOURS = 5_000


def place_dated(schedule: Schedule, jobs: list[Job], last_day: int) -> None:
    """Each day gets its own tasks before it takes any that another day has no room for."""
    days, schedule.detours = schedule.days, DETOURS
    left = [
        (job, job.day)
        for job in jobs
        if job.day is not None and 0 <= job.day <= last_day
        if job.minutes and not schedule.is_kept(job)
    ]
    left.sort(key=lambda pair: (pair[1], pair[0].rank))
    for place in (_on_its_day, _earlier, _beside_deadlines):
        unplaced = []
        for job, day in left:
            mark = schedule.mark()
            window = days.start(day), min(days.end(day), schedule.latest(job))
            if not (_bring_blockers(schedule, job, window) and place(schedule, job, window)):
                schedule.go_back(mark)
                unplaced.append((job, day))
        left = unplaced


def _on_its_day(schedule: Schedule, job: Job, day: Span) -> bool:
    if day[0] < schedule.since and schedule.fit(job, (schedule.since, day[1])):
        return True
    return make_room(schedule, job, day, _is_undated, spend=False)


def _earlier(schedule: Schedule, job: Job, day: Span) -> bool:
    return schedule.fit(job, (0, day[1]), backward=True)


def _beside_deadlines(schedule: Schedule, job: Job, day: Span) -> bool:
    """Where it is work for deadlines that fills the day, that work is what takes the reserve."""
    number = schedule.days.of(day[0])
    for_deadlines = sum(
        end - start
        for other in schedule.jobs_in(day)
        if other.needed_by < NEVER and other is not job
        for start, end in schedule.places[other].pieces
        if schedule.days.of(start) == number
    )
    if schedule.board.spare(job.need, number) + for_deadlines < job.minutes:
        return False
    return make_room(schedule, job, day, _is_undated, spend=True)


def _is_undated(job: Job) -> bool:
    return not job.is_dated


def _bring_blockers(schedule: Schedule, job: Job, day: Span) -> bool:
    """Have all that a job waits for done by the end of its day, and as early as it can be."""

    def stays(blocker: Job) -> bool:
        if blocker not in schedule.places:
            return False
        end = schedule.places[blocker].end
        if end <= day[0]:
            return True
        return end < day[1] and schedule.is_kept(blocker)

    if job.blockers and schedule.is_tired:
        return schedule.earliest(job) < day[1]
    for blocker in schedule.blockers_to_move(job, stays):
        end = min(day[1], schedule.latest(blocker))
        start = 0
        if blocker.day is not None and schedule.days.start(blocker.day) <= day[0]:
            start = schedule.days.start(blocker.day)
        if not schedule.fit(blocker, (start, end)):
            schedule.fit(blocker, (0, end))
        if blocker not in schedule.places:
            return False
    return True
