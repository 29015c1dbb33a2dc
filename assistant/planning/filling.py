"""From a schedule that meets its deadlines to one that is good to work by.

Work for deadlines is first held as late as is safe. That shows what room there really is, and every
task can then be brought forward in its turn without any deadline being put at risk.
"""

from assistant.planning.days import NEVER, Span, length
from assistant.planning.hours import DAY_MINUTES
from assistant.planning.jobs import Job
from assistant.planning.making_room import make_room
from assistant.planning.schedule import Schedule
from assistant.planning.turns import WEEK, Turn, turns_of

DETOURS = 2_000


def hold_late(schedule: Schedule) -> None:
    places = schedule.places
    for job in sorted(places, key=lambda job: (places[job].end, job.number), reverse=True):
        latest = schedule.latest(job)
        if latest < NEVER and not schedule.is_kept(job):
            since = schedule.days.start(schedule.days.of(places[job].start))
            _shift(schedule, job, (since, latest), backward=True)


def fill(schedule: Schedule, jobs: list[Job], through: int) -> None:
    """Give each job, in its turn, the earliest time there is."""
    schedule.detours = DETOURS
    turns = turns_of(schedule, jobs, through)
    for job, turn in turns.items():
        if turn.is_pressing:
            _take_turn(schedule, job, turns, through)
    for job in turns:
        if job in schedule.places and not schedule.is_on_time(job):
            _miss_by_less(schedule, job)
        if job in schedule.places and job not in schedule.kept and schedule.is_late(job):
            _finish_sooner(schedule, job, turns)
    for job in _behind(schedule, turns):
        _take_the_reserve(schedule, job)
    for job, turn in turns.items():
        if not turn.is_pressing:
            _take_turn(schedule, job, turns, through)


def close_gaps(schedule: Schedule, jobs: list[Job], opens: int) -> None:
    """Overdue work takes what is still free from `opens` to the end of that day.

    If the day's hours begin before that, its spare time is in those, and no more is held back.
    """
    day = schedule.days.of(opens)
    window = opens, schedule.days.end(day)
    overdue = [job for job in jobs if job.minutes and job.day is not None and job.day < 0]
    for job in sorted(overdue, key=lambda job: job.rank):
        if job not in schedule.places or schedule.places[job].end > window[1]:
            is_part = schedule.board.has_begun(job.need.lane, opens)
            schedule.fit(job, window, spend=is_part)


def _take_turn(schedule: Schedule, job: Job, turns: dict[Job, Turn], through: int) -> None:
    if schedule.earliest(job) == NEVER:
        return
    is_for_later = job.day is not None and job.day > through and not turns[job].is_owed
    if not job.minutes:
        schedule.fit(job, (0, schedule.needed_at(job)))
    elif job in schedule.places:
        _bring_forward(schedule, job, through)
    elif job.needed_by < NEVER:
        _place_lost(schedule, job)
    elif not is_for_later and not _jump_the_queue(schedule, job, turns, through):
        _place(schedule, job, through, must=turns[job].is_owed)


def _bring_forward(schedule: Schedule, job: Job, through: int) -> None:
    if job in schedule.kept:
        return
    days, place = schedule.days, schedule.places[job]
    start, last = 0, days.of(place.end - 1)
    if job.day is not None and (last <= job.day or job.day > through):
        if last != days.of(place.start):
            return
        start = days.start(last)  # it only closes up within its day
    end = min(days.end(last), schedule.latest(job))
    if not (schedule.since > max(start, days.now) and schedule.fit(job, (schedule.since, end))):
        _shift(schedule, job, (start, end))


def _miss_by_less(schedule: Schedule, job: Job) -> None:
    """A late job takes whatever time has come free before its deadline."""
    in_time = [piece for piece in schedule.places[job].pieces if piece[1] <= job.deadline]
    if short := job.minutes - length(in_time):
        window = schedule.earliest(job), job.deadline
        if more := schedule.board.find(job.need, short, window, spend=True):
            schedule.fit(job, (0, schedule.needed_at(job)), kept=in_time + more)


def _finish_sooner(schedule: Schedule, job: Job, turns: dict[Job, Turn]) -> None:
    """What is late doesn't wait for days behind work that only fills time."""
    days, place = schedule.days, schedule.places[job]
    deadline = job.deadline if job.deadline < NEVER else days.now
    window = deadline, min(days.start(days.of(place.end - 1)), deadline + WEEK * DAY_MINUTES)
    if schedule.is_tired or job.is_dated or window[0] >= window[1]:
        return
    fillers = {
        other: schedule.places[other].pieces
        for other in schedule.jobs_in(window)
        if schedule.is_kept(other) and not turns[other].is_pressing
        if schedule.latest(other) == NEVER and not other.is_dated
    }
    if not fillers:
        return
    schedule.detours -= len(fillers)
    mark = schedule.mark()
    for other in fillers:
        schedule.lift(other)
    in_time = [piece for piece in place.pieces if piece[0] < deadline]
    if not schedule.fit(job, (0, window[1]), kept=in_time):
        schedule.go_back(mark)
        return
    for other, pieces in fillers.items():
        if all(schedule.board.is_free(other.need, piece) for piece in pieces):
            schedule.put(other, pieces)


def _behind(schedule: Schedule, turns: dict[Job, Turn]) -> list[Job]:
    """In their turns, the pressing jobs that are late, and those that they wait for."""
    found: dict[Job, None] = {}
    for job, turn in reversed(turns.items()):
        if not turn.is_pressing or job.is_dated or job not in schedule.places:
            continue
        if schedule.is_late(job) or any(other in found for other in job.waiting):
            found[job] = None
    return list(reversed(found))


def _take_the_reserve(schedule: Schedule, job: Job) -> None:
    """Late work has the coming week's reserve, if that gets it done on an earlier day."""
    days, place = schedule.days, schedule.places[job]
    last = min(days.of(place.end - 1) - 1, WEEK)
    if not job.minutes:
        schedule.fit(job, (0, place.end))
    elif last >= 0:
        in_time = [piece for piece in place.pieces if piece[1] <= min(job.deadline, days.end(last))]
        schedule.fit(job, (0, days.end(last)), spend=True, kept=in_time)


def _shift(schedule: Schedule, job: Job, window: Span, *, backward: bool = False) -> None:
    """Only a job that already takes from the reserve may do so in its new place."""
    if job.needed_by < NEVER and schedule.spends_reserve(job):
        schedule.fit_sparingly(job, window, backward=backward)
    else:
        schedule.fit(job, window, backward=backward)


def _place(schedule: Schedule, job: Job, through: int, *, must: bool) -> None:
    """Work that begins within the period may run on past it."""
    start = 0 if must else schedule.since
    period = max(start, schedule.earliest(job)), schedule.days.end(through)
    begun = schedule.board.find(job.need, job.minutes, period, spend=False)
    if begun or must:
        schedule.fit(job, (start, NEVER), kept=begun)


def _place_lost(schedule: Schedule, job: Job) -> None:
    """As much as can be done before the deadline, with the reserve, and then the rest."""
    if not schedule.fit_sparingly(job, (0, job.needed_by)):
        window = schedule.earliest(job), job.needed_by
        in_time = schedule.board.find(job.need, job.minutes, window, spend=True)
        schedule.fit(job, (0, NEVER), kept=in_time)


def _jump_the_queue(schedule: Schedule, job: Job, turns: dict[Job, Turn], through: int) -> bool:
    """Something urgent doesn't wait behind lesser work only because that was planned first."""
    is_urgent = job.task.priority == "high" or turns[job].is_pressing
    if not (is_urgent and schedule.kept):
        return False

    def is_lesser(other: Job) -> bool:
        if other.needed_by < NEVER or other.is_dated:
            return False
        return not turns[other].is_pressing and turns[other] > turns[job]

    windows = ((schedule.since, schedule.days.end(day)) for day in range(min(through, WEEK) + 1))
    return any(make_room(schedule, job, window, is_lesser, spend=False) for window in windows)
