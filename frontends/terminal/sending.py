"""Sending reminders beside a chat and after a command, without ever holding the user up."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from assistant import clock
from assistant.deadlines import side_by_side
from assistant.errors import UserError
from assistant.storage import briefings, outbox, presence
from config import settings
from frontends import routines
from frontends.telegram import reminders
from frontends.terminal.screen import Terminal
from frontends.workers import Workers

# Seconds.
LISTEN_AFTER = 1  # a piped chat is over by then, and need not take updates away from `tick`
BRIEF_AFTER = 10  # someone who opens the chat to ask for the briefing should get only that one
LEAVING = 3  # the longest that the disk may delay an exit


@contextmanager
def beside_chat(terminal: Terminal) -> Iterator[None]:
    if terminal.command_line.dry_run:
        yield
        return
    workers = Workers(terminal.notice, terminal.notice)
    work = routines.Routines(terminal.respond, workers, terminal)
    hour = settings().briefing_time
    brief_after = 0
    if hour is not None and clock.now().time() >= hour:
        brief_after = BRIEF_AFTER
    with ExitStack() as stack:
        stack.callback(workers.close)
        with suppress(UserError, sqlite3.Error):  # the first turn will tell what is wrong
            stack.enter_context(presence.running_as("chat"))
        work.start(brief_after=brief_after, listen_after=LISTEN_AFTER)
        yield
        work.syncer.before_leaving()
        if _finish(workers, work.remind):
            _send_before_leaving(workers, briefing=True)
            _finish(workers, work.tidy)


def after_command(workers: Workers) -> None:
    if workers.attempt(lambda: reminders.claim(clock.now())):
        _send_before_leaving(workers, briefing=False)


def _finish(workers: Workers, work: Callable[[], None]) -> bool:
    """Do some local work in the time allowed, and say whether it was done."""
    outcomes = side_by_side({"work": lambda: workers.attempt(work)}, LEAVING)
    return outcomes["work"] is True


def _send_before_leaving(workers: Workers, *, briefing: bool) -> None:
    briefing = briefing and briefings.is_due(clock.now())
    if not settings().paired:
        return
    if not (briefing or outbox.waiting()):
        return
    import notifier
    from frontends.telegram import sending

    def send() -> None:
        if briefing:
            workers.attempt(routines.brief)
        workers.attempt(lambda: sending.flush(notifier.PATIENCE))

    if not notifier.sending.failures:  # the user has just been told; another try can wait
        notifier.briefly(send)
