"""Whether anything is running that will send reminders."""

from assistant.storage import state
from assistant.toolkit import Turn

ALIVE_FOR = 15 * 60  # seconds


def warning(turn: Turn) -> str | None:
    """What to tell a user who sets a reminder that nothing will send."""
    seen = state.get("sender", float) or 0
    if turn.now.timestamp() - seen < ALIVE_FOR:
        return None
    return 'Nothing is running to send the reminder. Start "task-agent serve", or run "setup".'
