"""What a chat, `serve` and `tick` each do by themselves.

Whatever talks to Telegram is imported only once there is something to say to it.
"""

import sys
import threading
import time
from datetime import date

import config
from assistant import clock
from assistant.conversation import memory
from assistant.storage import briefings, holds, outbox
from config import settings
from frontends import upkeep
from frontends.command_line import Respond
from frontends.syncing import Syncer
from frontends.telegram import reminders
from frontends.terminal.screen import Terminal
from frontends.workers import Workers

BEAT = 0.5  # seconds between looks at the database, where another process may have added work
LONG_POLL = 25


class Routines:
    def __init__(
        self,
        respond: Respond,
        workers: Workers,
        chat: Terminal | None = None,
        *,
        for_ticks: bool = False,
    ) -> None:
        self._respond, self._workers, self._chat = respond, workers, chat
        self.syncer = Syncer(workers, chat)
        self._screen = reminders.Screen(for_ticks=for_ticks)
        self._showing, self._tidying = threading.Lock(), threading.Lock()
        self._tidied: date | None = None

    def start(self, *, brief_after: float = 0, listen_after: float = 0) -> None:
        """A thread each, so that neither Telegram, the weather nor the disk delays a reminder."""
        self._workers.start(self.remind, every=BEAT, retry=BEAT)
        self._workers.start(send, every=BEAT, first=BEAT / 2, retry=BEAT)
        self._workers.start(brief, every=1, first=brief_after)
        self._workers.start(lambda: self.listen(LONG_POLL), every=1, first=listen_after)
        self._workers.start(self.syncer.beat, every=BEAT)
        # Or a chat opened before pairing would go on keeping reminders from the phone.
        self._workers.start(config.reload, every=2, first=2)
        self._workers.start(notice_travel, every=5, first=5)
        self._workers.start(self.tidy, every=60, first=5, retry=600)

    def remind(self) -> None:
        with self._showing:
            reminders.claim(clock.now())
            texts, letters = self._screen.news()
            shown = [self._workers.say(text) for text in texts]
            if self._chat and texts and sys.stdin.isatty():
                # "Done" and "snooze" are now about this. A script's "it" must stay what it was.
                self._chat.reminded = {letter.task_id: letter.occurrence for letter in letters}
            if not settings().paired:
                if self._chat and all(shown):  # the terminal is where they were bound for
                    outbox.mark_sent(letters)
            elif trouble := holds.trouble():
                self._workers.problem(trouble)

    def listen(self, wait: int = 0) -> None:
        if settings().paired:
            from frontends.telegram import listening

            listening.listen(self._respond, wait)

    def tidy(self) -> None:
        with self._tidying:
            today = clock.now().date()
            upkeep.tell_of_loss(self._workers, in_view=self._chat is not None)
            if self._tidied != today:
                upkeep.back_up()
                outbox.prune()
                memory.prune()
                self._tidied = today


def send(patience: float = 0) -> None:
    if settings().paired and outbox.first_ready():
        from frontends.telegram import sending

        sending.flush(patience)


def brief() -> None:
    now = clock.now()
    if briefings.is_due(now):
        from frontends.telegram import sending

        sending.queue_morning_briefing(now)


def notice_travel() -> None:
    """The system's zone is read once and cached, both by tzlocal and by the C library."""
    if not settings().zone:
        import tzlocal

        if sys.platform != "win32":
            time.tzset()
        tzlocal.reload_localzone()
