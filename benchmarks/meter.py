"""meter.py FILE COMMAND...: run a command, and write what it cost to the file.

A process starts with its parent's peak memory, so the benchmarks can't be that parent themselves.
"""

import os
import sys
import time

file, *command = sys.argv[1:]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
seconds = time.perf_counter() - start
with open(file, "w") as report:  # noqa: PTH123 (pathlib would add to this process's memory)
    print(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, file=report)
sys.exit(os.waitstatus_to_exitcode(status))
