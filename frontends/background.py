"""The work that goes on beside the user's turns, and never holds them up."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from assistant import clock
from assistant.errors import UserError
from assistant.storage import outbox, presence
from assistant.toolkit import Turn
from config import settings
from frontends.phone import duties, reminders
from frontends.phone.chores import Chores, on_stderr
from frontends.terminal import Terminal

# Seconds.
LISTEN_AFTER = 1  # a piped chat is over by then, and need not take updates away from `tick`
BRIEF_AFTER = 10  # someone who opens the chat to ask for the briefing should get only that one
LEAVING = 3  # the longest that the disk may delay an exit


@contextmanager
def beside_chat(terminal: Terminal) -> Iterator[None]:
    if terminal.options.dry_run:
        yield
        return
    chores = Chores(terminal.notice, terminal.notice)
    work = duties.Duties(terminal.take_turn, chores, attended=True)
    hour = settings().briefing_time
    late = hour is not None and clock.now().time() >= hour
    with ExitStack() as stack:
        stack.callback(chores.close)
        with suppress(UserError, sqlite3.Error):  # the first turn will tell what is wrong
            stack.enter_context(presence.running_as("chat"))
        work.start(brief_after=BRIEF_AFTER if late else 0, listen_after=LISTEN_AFTER)
        yield
        if _finish(chores, work.remind):
            _send_before_leaving(chores, briefing=True)
            _finish(chores, work.tidy)


def after_one_shot(turn: Turn) -> None:
    """The reply is already out, so none of this slows it."""
    if turn.dry_run or not (turn.ok or turn.changes):
        return
    duties.back_up()
    if not settings().paired:
        return
    chores = Chores(print, on_stderr)
    if chores.attempt(lambda: reminders.claim(clock.now())):
        _send_before_leaving(chores, briefing=False)
    chores.close()


def _finish(chores: Chores, work: Callable[[], None]) -> bool:
    """Do some local work in the time allowed, and say whether it was done."""
    done: list[bool] = []
    thread = threading.Thread(target=lambda: done.append(chores.attempt(work)), daemon=True)
    thread.start()
    thread.join(LEAVING)
    return done == [True]


def _send_before_leaving(chores: Chores, *, briefing: bool) -> None:
    briefing = briefing and outbox.briefing_is_due(clock.now())
    if not (settings().paired and (briefing or outbox.waiting())):
        return
    import notifier
    from frontends.phone import sending

    def send() -> None:
        if briefing:
            chores.attempt(duties.brief)
        chores.attempt(lambda: sending.flush(notifier.PATIENCE))

    if not notifier.sending.failures:  # the user has just been told; another try can wait
        notifier.briefly(send)
