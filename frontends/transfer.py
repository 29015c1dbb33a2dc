"""The `import` and `export` commands."""

import sys

import database
from assistant import clock
from assistant.formats import native
from assistant.toolkit import Call
from frontends.options import Options, TakeTurn
from frontends.terminal import Terminal


def run(take_turn: TakeTurn, options: Options) -> int:
    if options.command == "export":
        database.follow_zone(clock.now())
        sys.stdout.buffer.writelines(part.encode() for part in native.write(database.all_tasks()))
        sys.stdout.buffer.flush()
        return 0
    call = Call("import_tasks", {"paths": options.words})
    turn = Terminal(take_turn, options).converse(f"import {' '.join(options.words)}", call)
    return 0 if turn.ok else 1
