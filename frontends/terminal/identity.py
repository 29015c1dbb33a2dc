"""Which conversation a one-shot command belongs to."""

import os
import sys
from contextlib import suppress

from assistant.toolkit import Conversation


def of_this_terminal() -> Conversation:
    """Commands typed in one terminal share one. A cron job or a status bar has another."""
    if name := os.environ.get("TASK_AGENT_CONVERSATION", "").strip():
        return Conversation(f"named {name!a}", shared=True)
    if sys.platform != "win32":
        return Conversation(f"session {os.getsid(0)}", shared=True)
    import ctypes

    kernel = ctypes.windll.kernel32
    if window := kernel.GetConsoleWindow():
        return Conversation(f"console {window}", shared=True)
    # A console with no window is known by its first process. With no console at all, the commands
    # of one script or program share a conversation, as they share a session elsewhere.
    attached = (ctypes.c_ulong * 1024)()
    count = kernel.GetConsoleProcessList(attached, len(attached))
    return _of_the_oldest(attached[:count] or [os.getppid(), os.getpid()])


def _of_the_oldest(pids: list[int]) -> Conversation:
    import psutil

    starts = []
    for pid in filter(None, pids):  # 0 is nobody
        with suppress(psutil.Error):  # it may have ended
            starts.append((psutil.Process(pid).create_time(), pid))
    started, pid = min(starts)
    return Conversation(f"process {pid} of {started}", shared=True)  # Windows soon reuses a pid
