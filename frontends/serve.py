"""`serve`, which stays running, and `tick`, which does one round of the same work."""

import signal
import time
from contextlib import suppress
from functools import partial

from assistant import clock
from assistant.storage import holds, outbox, presence
from assistant.storage.connection import connect
from assistant.text import plural
from assistant.toolkit import Listener, Reply, Request
from config import settings
from frontends import render, routines
from frontends.command_line import CommandLine, Respond
from frontends.telegram import reminders
from frontends.workers import Workers, on_stderr

UNPAIRED = 'Telegram is not paired, so reminders are only printed here. Run "task-agent setup".'


def run(respond: Respond, command_line: CommandLine) -> int:
    def show(text: str) -> None:
        print(render.safe(text), file=command_line.stream_for_notices, flush=True)

    def answer(request: Request, listener: Listener | None) -> Reply:
        reply = respond(request, listener)
        if command_line.json:
            print(*render.json_line(reply, request.now), sep="", flush=True)
        return reply

    workers = Workers(show, on_stderr)
    if command_line.dry_run:
        return _rehearse(workers)
    if not workers.attempt(connect):  # an error now, and not a complaint for ever
        return 1
    work = routines.Routines(answer, workers, for_ticks=command_line.command == "tick")
    try:
        if command_line.command == "serve":
            return _serve(work, workers)
        with work.syncer.around_a_tick():
            has_reminded = _tick(work, workers)
        # An outage is no failure of this command, as the next tick makes up for it.
        if not has_reminded or workers.needs_the_user or holds.trouble():
            return 1
        return 0
    finally:
        workers.close()


def _serve(work: routines.Routines, workers: Workers) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with presence.running_as("serve"), suppress(KeyboardInterrupt):
        if other := settings().phone_at:
            ready = f"Syncing. Reminders reach your phone from {other}."
        elif settings().paired:
            ready = "Sending reminders and answering Telegram."
        else:
            ready = UNPAIRED
        workers.say(f"{ready} Ctrl-C stops.")
        work.start()
        while True:  # nothing else runs here, so no finalizer can swallow the signal
            time.sleep(1)
    workers.close()  # before the wait, so that no new sending begins after it
    if settings().paired:
        import notifier

        # A message that is on its way gets time to be marked as sent, or it would be sent again.
        with suppress(TimeoutError):
            presence.sender_lock().acquire(timeout=notifier.PATIENCE)
    return 0


def _tick(work: routines.Routines, workers: Workers) -> bool:
    """Tells whether the reminders that are due could be queued."""
    presence.note_tick(clock.now())
    has_reminded = workers.attempt(work.remind)
    send = partial(routines.send, patience=1)
    # Each thing is sent once it is ready, since the next may wait for the weather or the model.
    for chore in (send, routines.brief, send, work.listen, work.remind, send, work.tidy):
        workers.attempt(chore)
    return has_reminded


def _rehearse(workers: Workers) -> int:
    """Go through a tick's sending on the copy in memory. Waiting messages are left unread."""
    from frontends.telegram import sending

    reminders.claim(clock.now())
    routines.brief()
    count = 0
    while post := sending.next_post():
        workers.say(f"{post.text}\n")
        outbox.mark_sent(post.letters)
        count += 1
    workers.say(f"Dry run: {plural(count, 'message')} due; nothing was sent.")
    return 0
