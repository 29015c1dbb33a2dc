"""Reading off what a list still has to remind of."""

from itertools import takewhile

import database
from assistant import clock
from assistant.tasks import reminders


def owed(agent):
    """Each reminder to come until March, on the wall clock."""
    with agent.running():
        now = clock.now()
        found = set()
        for task in database.all_tasks():
            walls = (ring.at.astimezone(now.tzinfo) for ring in reminders.rings(task, now))
            early = takewhile(lambda wall: wall.month < 3, walls)
            found |= {wall.replace(tzinfo=None) for wall in early}
        return found


def short(walls):
    return " ".join(f"{wall.day}/{wall.hour}" for wall in sorted(walls))


def rows(table):
    return [[cell.strip() for cell in line.split("|")] for line in table.strip().splitlines()]


def play(agent, story):
    """Say each part of "add pill daily / @4 20:15 / took it", where @ is a time in January."""
    turn = None
    for part in story.split(" / "):
        if part.startswith("@"):
            day, at = part[1:].split()
            agent.at(f"2027-01-{day:0>2} {at}")
        else:
            turn = agent.say(part)
    return turn


def coming(agent, expected):
    """As many of the next reminders as are expected. "." at its end says that no more follow."""
    return " ".join([*short(owed(agent)).split(), "."][: len(expected.split())])
