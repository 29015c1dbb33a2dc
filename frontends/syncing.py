"""The `sync` command, and syncing unasked: beside a chat, in `serve` and `tick`, after a command.

With no CALDAV_URL, none of it imports or reads anything.
"""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from assistant import clock
from assistant.deadlines import side_by_side
from assistant.storage import outbox, state, unsent
from assistant.storage.connection import transaction
from assistant.text import plural
from assistant.toolkit import Call, Question, Request, Text
from config import CalDAV, settings
from frontends.command_line import CommandLine, Respond
from frontends.terminal.screen import Terminal
from frontends.workers import Workers, on_stderr
from task_tools import syncing

# Seconds.
EVERY = 30  # between looks at the server
BEFORE_LEAVING = 2  # the longest that the server may delay an exit
LONGEST_TICK = 45  # so that it is over before the next
RETRY_AFTER = 5 * 60  # for a command that changed nothing itself
TELL_PHONE_EVERY = 24 * 3600

_LATER = 'Say "sync" to decide.'


def run(respond: Respond, command_line: CommandLine) -> int:
    terminal = Terminal(respond, command_line)
    reply = terminal.converse("sync", Call("sync"))
    # Unattended, the question stays open for the next command. Silence must not answer it.
    while reply.question and sys.stdin.isatty() and not command_line.json:
        answer = sys.stdin.readline().strip()
        if not answer:
            break
        reply = terminal.converse(answer)
    if reply.ok and not reply.question:
        return 0
    return 1


class Syncer:
    def __init__(self, workers: Workers, chat: Terminal | None = None) -> None:
        self._workers, self._chat = workers, chat
        self._tried: tuple[CalDAV, object] | None = None  # with that login, to send those changes
        self._next_look = self._locked_until = 0.0
        self._asked = ""

    def beat(self) -> None:
        """Sync if there is a new change to send, or if it is time for a look."""
        login, now = settings().caldav, time.monotonic()
        if login is None:
            return
        waiting = unsent.mark()
        if self._tried and self._tried[0] == login:
            has_news = waiting is not None and waiting != self._tried[1]
            is_wanted = has_news or now >= self._next_look
            if now < self._locked_until or not is_wanted:
                return
        self._tried, self._locked_until = (login, waiting), 0
        try:
            self.once()
        finally:
            self._next_look = time.monotonic() + EVERY

    def once(self, *, is_leaving: bool = False) -> None:
        """Sync, and tell of what needs the user. A short outage is nobody's concern."""
        from assistant.sync import rounds
        from assistant.sync.caldav.account import LOCKED_OUT, ServerError

        try:
            if is_leaving:
                rounds.sync(manner=rounds.Manner.HURRIED, patience=BEFORE_LEAVING)
            else:
                rounds.sync()
        except rounds.Busy:
            self._tried = None
        except ServerError as error:
            if error.lasting:
                self._workers.needs_the_user = True
                self._locked_until = time.monotonic() + LOCKED_OUT
        self.tell()

    @contextmanager
    def around_a_tick(self) -> Iterator[None]:
        """Sync before it, so that no task done elsewhere reminds, and after, to send new edits."""
        if settings().caldav is None:
            yield
            return
        first = threading.Thread(target=self._workers.attempt, args=(self.once,), daemon=True)
        first.start()
        first.join(BEFORE_LEAVING)
        waiting = unsent.mark()
        yield
        has_news = unsent.mark() not in (None, waiting)
        first.join(LONGEST_TICK)
        if has_news:
            self.before_leaving()

    def before_leaving(self) -> None:
        """Send what waits, briefly. A sync can be cut short anywhere, and goes on next time."""
        if settings().caldav is None:
            return
        from assistant.sync import standing

        if unsent.mark() or not standing.get().synced_at:  # before the first, nothing is noted
            once = partial(self.once, is_leaving=True)
            side_by_side({"sync": partial(self._workers.attempt, once)}, BEFORE_LEAVING)

    def tell(self) -> None:
        from assistant.sync import standing, turns, vanished

        now = clock.now()
        if trouble := standing.trouble(now):
            self._workers.problem(trouble)
            _tell_phone("trouble", "", Text(trouble))
        held = vanished.held()
        if question := syncing.about_vanished(held):
            mark = syncing.mark_of(held)
            if mark != self._asked and not self._ask_in_chat(question):
                count = plural(len(held), "task")
                self._workers.problem(f"{count} vanished from the server, and stay here. {_LATER}")
            self._asked = mark
            if not turns.is_anothers(now):  # its buttons work only on the machine that listens
                _tell_phone("question", mark, question)

    def _ask_in_chat(self, question: Question) -> bool:
        """Whether there is a chat, and it was free to ask."""
        return self._chat is not None and self._chat.offer(question)


def after_command(*, changed: bool) -> None:
    """The receipt is out already. A command that only reads is held up seldom, if ever."""
    if settings().caldav is None:
        return
    from assistant.sync import standing

    workers = Workers(on_stderr, on_stderr)
    is_overdue = abs(time.time() - standing.get().tried_at) > RETRY_AFTER
    if changed or is_overdue:
        Syncer(workers).before_leaving()
        if trouble := standing.trouble(clock.now()):  # also if the server kept that from ending
            workers.problem(trouble)
    workers.close()


def _tell_phone(what: str, which: str, part: Text | Question) -> None:
    """Send `part` once a day, or sooner if `which` differs from that of the last `what`."""
    if not settings().paired:
        return
    from frontends.telegram import replies

    key, now = f"sync {what} told", time.time()
    if told := state.get(key, tuple[str, float]):
        told_of, told_at = told
        if told_of == which and abs(now - told_at) <= TELL_PHONE_EVERY:
            return
    with transaction():
        outbox.put(replies.letters_for(Request(), [part]))
        state.put(key, (which, now))
