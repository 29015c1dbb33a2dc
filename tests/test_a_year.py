"""A year of edits, ignored reminders, undo, travel, wrong clocks and outages, against a model.

TEST_YEARS=100 makes this the long run.
"""

import os
import random
import re
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from unittest import mock
from zoneinfo import ZoneInfo

import pytest

import config
import database
from assistant.storage import connection
from assistant.toolkit import Conversation
from tests.support.owed import DAY, HOUR, Job, Owed, wall
from tests.support.sender import Sender

pytestmark = pytest.mark.in_process

ZONES = ["America/New_York", "America/Los_Angeles", "Europe/London", "Asia/Tokyo"]
REPEATS = {
    "every day at 9am": (range(7), (9,)),
    "every day at 10pm": (range(7), (22,)),
    "every day at 8am and 8pm": (range(7), (8, 20)),
    "every mon and thu at 5pm": ((0, 3), (17,)),
    "every weekday except Friday at 11am": (range(4), (11,)),
    "every Sunday at 6pm": ((6,), (18,)),
}
MOST_OPEN = 8


class Year:
    """Each method that starts with `do_` makes one request, and the same change to the model."""

    def __init__(self, agent, chance):
        self.agent, self.chance, self.phone = agent, chance, Sender(agent)
        self.now = datetime(2027, 1, 4, 8, 20, tzinfo=ZoneInfo(ZONES[0]))
        self.owed, self.conversation = Owed(self.now), Conversation.new()
        self.undo, self.last_done, self.log, self.sent = [], {}, [], 0

    def live(self):
        with self.agent.running(), mock.patch("time.time", lambda: self.now.timestamp()):
            connection.connect().execute("PRAGMA synchronous = OFF")
            while self.now.year == 2027:
                self.step()

    def step(self):
        chance = self.chance
        hours = chance.randint(30, 100) if chance.random() < 0.02 else chance.randint(1, 14)
        self.set_clock(self.now.astimezone(UTC) + hours * HOUR, self.now.tzinfo)
        if chance.random() < 0.02:
            self.set_clock(self.now, ZoneInfo(chance.choice(ZONES)))
        if chance.random() < 0.4:
            self.change()
        if chance.random() < 0.01:
            self.tick_with_a_wrong_clock()
        elif chance.random() < 0.85:
            self.tick(down=chance.random() < 0.15)

    def set_clock(self, moment, zone):
        self.now = moment.astimezone(zone)
        if os.environ["TZ"] != str(zone):
            os.environ["TZ"] = str(zone)
            config.reload()
            database.follow_zone(self.now)
            self.log.append(f"in {zone}")
        self.owed.pass_time(self.now)

    def tick(self, *, down):
        self.phone.down = down
        texts = self.phone.send()
        self.log.append(f"{self.now} {'down' if down else texts}")
        if not down:
            named = set(re.findall(r"job\d+", " ".join(texts)))
            assert self.owed.settle(named) == (set(), set()), self.lately()
            self.sent += len(named)

    def tick_with_a_wrong_clock(self):
        right, self.phone.down = self.now, False
        self.now += self.chance.choice([5, 30, 24 * 31, 24 * 400]) * HOUR
        self.log.append(f"wrongly {self.now} {self.phone.send()}")
        self.now = right
        self.owed.doubt()
        # Nothing can tell that the clock was ahead unless it runs before that time has come.
        self.set_clock(right.astimezone(UTC) + HOUR, right.tzinfo)
        self.tick(down=self.chance.random() < 0.5)

    def change(self):
        names = [name for name, job in self.owed.jobs.items() if job.is_open]
        if len(names) < 3 or (len(names) < MOST_OPEN and self.chance.random() < 0.2):
            self.do_add(f"job{len(self.log)}")
        else:
            name = self.chance.choice(names)
            doing = [self.do_complete] * 5 + [self.do_move, self.do_undo] * 2
            doing += [self.do_skip, self.do_pause, self.do_reopen, self.do_delete, self.do_remind]
            self.chance.choice(doing)(name, self.owed.jobs[name])
        open_tasks = list(database.titles("pending").values())
        expected = [name for name, job in self.owed.jobs.items() if job.is_open]
        assert Counter(open_tasks) == Counter(expected), self.lately()

    def say(self, message, name=None, job=None):
        turn = self.agent.turn(message, self.conversation, ["--yes"])
        self.log.append(f"{self.now} {message}: {turn['reply']}")
        if name and turn["changed"]:
            self.undo.append(self.owed.jobs)
            self.owed.become(self.owed.jobs | {name: job})
        return turn

    def lately(self):
        return "\n".join(self.log[-25:])

    def soon(self):
        return datetime.combine(self.now.date() + self.chance.randint(1, 4) * DAY, time(14))

    def do_add(self, name):
        if self.chance.random() < 0.5:
            words, (weekdays, hours) = self.chance.choice(list(REPEATS.items()))
            self.say(f"add {name} {words}", name, Job(tuple(weekdays), hours, wall(self.now)))
        else:
            due = self.soon()
            self.say(f"add {name} on {due:%Y-%m-%d at %H:%M}", name, Job(apart=(due,)))

    def do_complete(self, name, job):
        if not job.hours:
            self.say(f"complete {name}", name, replace(job, is_open=False))
            return
        if self.now.utcoffset() != (self.now - 6 * HOUR).utcoffset():
            return  # the model counts hours on the wall clock
        occurrence = job.ticked(wall(self.now))
        done = self.say(f"complete {name}", name, job.past(occurrence, wall(self.now)))["changed"][
            0
        ]
        assert f"{done['due_date']} {done['due_time']}:00" == str(occurrence), self.lately()
        self.last_done[name] = done["id"], occurrence

    def do_move(self, name, job):
        due, now = self.soon(), wall(self.now)
        if not job.hours:
            moved = replace(job, apart=(due,))
        elif job.past(job.shown(now), now).apart:
            return  # the product moves one occurrence of a series at a time
        else:
            moved = replace(job.past(job.shown(now), now), apart=(due,))
        if not job.instants:
            self.say(f"move {name} to {due:%Y-%m-%d %H:%M}", name, moved)

    def do_remind(self, name, job):
        if not job.hours and all(at <= self.now for at in job.instants):
            hours = self.chance.randint(1, 30)
            at = self.now.astimezone(UTC) + timedelta(hours=hours)
            self.say(
                f"snooze {name} for {hours} hours", name, replace(job, instants=(*job.instants, at))
            )

    def do_skip(self, name, job):
        if job.hours:
            self.say(f"skip {name}", name, job.past(job.shown(wall(self.now)), wall(self.now)))

    def do_pause(self, name, job):
        if job.hours and not job.apart and job.settled <= wall(self.now):
            until = datetime.combine(self.soon() + 3 * DAY, time())
            self.say(f"pause {name} until {until:%Y-%m-%d}", name, replace(job, settled=until))

    def do_reopen(self, name, job):
        number, occurrence = self.last_done.pop(name, (None, None))
        if number and not job.apart and occurrence <= job.settled:
            self.say(f"reopen {number}", name, replace(job, apart=(occurrence,)))

    def do_delete(self, name, job):
        self.say(f"delete {name}", name, replace(job, is_open=False))

    def do_undo(self, name, job):
        self.last_done.clear()
        if self.say("undo")["changed"]:
            self.owed.become(self.undo.pop())


@pytest.mark.parametrize("seed", range(int(os.environ.get("TEST_YEARS", 1))))
def test_no_reminder_is_lost_and_none_comes_for_what_is_done(agent, seed):
    year = Year(agent, random.Random(seed))
    year.live()
    assert year.sent > 300
