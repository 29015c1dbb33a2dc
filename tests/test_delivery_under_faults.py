"""A thousand reminders through outages, 429s, a clock change, racing senders and kills."""

import random
import re
import threading
from collections import Counter
from datetime import datetime, timedelta

from tests.support.telegram import DROP, LOST, error, too_many

REMINDERS = 1_000
# New York's clocks go forward between the second and the third.
ROUNDS = [
    datetime(2027, 3, 13, 9),
    datetime(2027, 3, 14, 1, 30),
    datetime(2027, 3, 14, 3, 30),
    datetime(2027, 3, 15, 9),
]


def named(texts):
    return Counter(int(n) for text in texts for n in re.findall(r"^Reminder: #(\d+)", text))


def test_none_is_lost_and_only_unknown_deliveries_are_doubled(agent, telegram):
    chance, senders, unknown, lock = random.Random(5), [], [], threading.Lock()
    fates = [error(502), DROP, LOST, "kill"] * 2 + [too_many(1)] * 2
    faults = dict(zip(chance.sample(range(1, REMINDERS), len(fates)), fates, strict=True))

    def fault(params):
        with lock:
            fate = faults.pop(*named([params["text"]]), None)
            if fate in (LOST, "kill"):
                unknown.append(params["text"])
            if fate != "kill":
                return fate
            for sender in senders:
                sender.kill()
            return LOST

    agent.env["TASK_AGENT_BRIEFING_TIME"] = "off"
    times = [ROUNDS[n % len(ROUNDS)].isoformat(" ", "minutes") for n in range(REMINDERS)]
    agent.python(f"""if True:
        import database
        from assistant import clock
        from assistant.storage.connection import transaction
        with transaction():
            database.follow_zone(clock.now())
            for due in {times}:
                database.add_task("job", due_date=due)
    """)
    telegram.fault = fault
    for done, moment in enumerate(ROUNDS, 1):
        due = {n + 1 for n in range(REMINDERS) if n % len(ROUNDS) < done}
        for minute in range(15):
            agent.at(str(moment + timedelta(minutes=minute)))
            with lock:
                senders[:] = [agent.start("tick") for _ in range(2)]
            for sender in senders:
                assert "Traceback" not in sender.communicate()[1]
            if named(telegram.texts).total() >= len(due) + len(unknown):
                break
        assert named(telegram.texts) == Counter(due) + named(unknown)
    assert (faults, len(unknown)) == ({}, 4)
