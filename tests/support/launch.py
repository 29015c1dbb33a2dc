"""Runs task_agent.py on a moved clock, unable to reach any host but this one.

TEST_CLOCK is the number of seconds to add to the real time.
"""

import os
import sys
import time
from pathlib import Path


def refuse_other_hosts(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", "localhost", None):
        raise OSError(f"A test tried to reach {arguments[0]}")


def main():
    sys.addaudithook(refuse_other_hosts)
    real_time, offset = time.time, float(os.environ.get("TEST_CLOCK", 0))
    time.time = lambda: real_time() + offset
    sys.path[0] = str(Path(__file__).parents[2])

    import config

    config.APP_DIR = Path(os.environ["TEST_APP_DIR"])  # or the developer's own .env would be read
    if len(sys.argv) == 3 and sys.argv[1] == "-c":
        return exec(sys.argv[2], {})
    import task_agent

    return task_agent.main()


if __name__ == "__main__":
    sys.exit(main())
