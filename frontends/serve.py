"""`serve`, which stays running, and `tick`, which does one round of the same work."""

import signal
import sys
import time
from contextlib import suppress
from functools import partial

from assistant import clock
from assistant.llm.history import History
from assistant.storage import outbox, presence
from assistant.storage.connection import connect
from assistant.text import plural
from assistant.toolkit import Turn
from config import settings
from frontends import render
from frontends.options import Options, TakeTurn
from frontends.phone import duties, reminders
from frontends.phone.chores import Chores, on_stderr

UNPAIRED = 'Telegram is not paired, so reminders are only printed here. Run "task-agent setup".'


def run(take_turn: TakeTurn, options: Options) -> int:
    def show(text: str) -> None:
        print(render.safe(text), file=sys.stderr if options.json else sys.stdout, flush=True)

    def answer(turn: Turn, history: History) -> None:
        take_turn(turn, history)
        if options.json:
            print(*render.json_line(turn), sep="", flush=True)

    connect()  # a list that can't be opened is an error now, and not a complaint for ever
    chores = Chores(show, on_stderr)
    if options.dry_run:
        return _rehearse(chores)
    work = duties.Duties(answer, chores)
    try:
        return _serve(work, chores) if options.command == "serve" else _tick(work, chores)
    finally:
        chores.close()


def _serve(work: duties.Duties, chores: Chores) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with presence.running_as("serve"), suppress(KeyboardInterrupt):
        ready = "Sending reminders and answering Telegram." if settings().paired else UNPAIRED
        chores.say(f"{ready} Ctrl-C stops.")
        work.start()
        while True:  # nothing else runs here, so no finalizer can swallow the signal
            time.sleep(1)
    chores.close()  # before the wait, so that no new sending begins after it
    if settings().paired:
        import notifier

        # A message that is on its way gets time to be marked as sent, or it would be sent again.
        with suppress(TimeoutError):
            presence.sender_lock().acquire(timeout=notifier.PATIENCE)
    return 0


def _tick(work: duties.Duties, chores: Chores) -> int:
    """An outage is no failure of this command, as the next tick makes up for it."""
    presence.note_tick(clock.now())
    sound = chores.attempt(work.remind)
    send = partial(duties.send, patience=1)
    # Each thing is sent once it is ready, since the next may wait for the weather or the model.
    for chore in (send, duties.brief, send, work.listen, work.remind, send, work.tidy):
        chores.attempt(chore)
    return 0 if sound and not outbox.trouble() else 1


def _rehearse(chores: Chores) -> int:
    """Go through a tick's sending on the copy in memory. Waiting messages are left unread."""
    from frontends.phone import sending

    reminders.claim(clock.now())
    duties.brief()
    count = 0
    while post := sending.next_post():
        chores.say(f"{post.text}\n")
        outbox.mark_sent(post.letters)
        count += 1
    chores.say(f"Dry run: {plural(count, 'message')} due; nothing was sent.")
    return 0
