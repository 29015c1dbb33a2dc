"""Which conversation a one-shot command belongs to."""

import os
import sys

from assistant.toolkit import Conversation


def of_this_terminal() -> Conversation:
    """Commands typed in one terminal share one. A cron job or a status bar has another."""
    if name := os.environ.get("TASK_AGENT_CONVERSATION", "").strip():
        return Conversation(f"named {name!a}", shared=True)
    if sys.platform != "win32":
        return Conversation(f"session {os.getsid(0)}", shared=True)
    import ctypes

    if console := ctypes.windll.kernel32.GetConsoleWindow():
        return Conversation(f"console {console}", shared=True)
    return Conversation.new()
