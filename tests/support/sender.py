"""`tick`'s sending in the test's own process, to a phone that is only a list."""

from datetime import UTC, datetime
from unittest import mock
from zoneinfo import ZoneInfo

import notifier
from assistant import clock
from assistant.errors import UserError
from frontends import routines
from frontends.telegram import reminders, sending
from tests.support.telegram import OWNER, TOKEN


class Sender:
    """Pairs an in-process agent. While `down`, nothing gets through."""

    def __init__(self, agent):
        self.agent, self.down = agent, False
        agent.env |= {"TELEGRAM_BOT_TOKEN": TOKEN, "TELEGRAM_CHAT_ID": str(OWNER)}
        agent.env["TASK_AGENT_BRIEFING_TIME"] = "off"

    def tick(self, wall_clock=None, zone=None):
        """The texts that arrive. `wall_clock` is "MM-DD HH:MM", in 2027."""
        if wall_clock:
            self.agent.at(f"2027-{wall_clock}", zone)
        with self.agent.running():
            return self.send()

    def send(self):
        """The same, for a caller that is already `running`."""
        arrived = []

        def accept(text, *more):
            if self.down:
                raise notifier.TelegramError("Telegram can't be reached.")
            arrived.append(text)

        notifier.sending.reset()
        with mock.patch.object(notifier, "_send", accept):
            reminders.claim(clock.now())
            routines.brief()
            try:
                sending.flush()
            except UserError:
                assert self.down
        return arrived

    def heard(self, first, last, every=30):
        """When messages arrive, as "MM-DD HH:MM", with a tick every so many minutes."""
        zone = ZoneInfo(self.agent.env["TZ"])
        start, end = (
            int(datetime.fromisoformat(f"2027-{moment}").replace(tzinfo=zone).timestamp())
            for moment in (first, last)
        )
        times = []
        with self.agent.running():
            for stamp in range(start, end + 1, every * 60):
                with mock.patch("time.time", lambda stamp=stamp: stamp):
                    local = datetime.fromtimestamp(stamp, UTC).astimezone(zone)
                    times += [f"{local:%m-%d %H:%M}"] * len(self.send())
        self.agent.at(f"2027-{last}")
        return times
