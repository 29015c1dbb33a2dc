"""The same agent without the cost of a process: its requests go straight to `respond`.

`run`, `start` and `python` still start the real program, on the same home folder and clock.
"""

import io
import json
import os
import subprocess
import time
from contextlib import chdir, contextmanager
from unittest import mock

import config
import database
import notifier
import task_agent
from assistant.llm import client, sizes
from assistant.skills.mcp_client import servers
from assistant.storage import connection
from assistant.toolkit import Conversation, Options, Request
from frontends import render
from frontends.terminal import identity
from task_tools import understanding
from tests.support.cli import Agent


class InProcess(Agent):
    @contextmanager
    def running(self, *options):
        """Inside, the product's functions see this agent's settings, list and clock."""
        real_time = time.time
        with (
            mock.patch.dict(os.environ, self.env, clear=True),
            mock.patch("time.time", lambda: real_time() + float(self.env["TEST_CLOCK"])),
            mock.patch.object(config, "APP_DIR", self.app),
            mock.patch.object(connection, "_rehearsing", "--dry-run" in options),
            mock.patch.dict(client._resting, clear=True),
            mock.patch.dict(sizes._measures, clear=True),
            chdir(self.folder),
        ):
            config.reload()
            servers.configured.cache_clear()
            try:
                yield
            finally:
                connection.close()

    def command(self, *arguments):
        """Like `run`, for a command that reads no input and leaves no thread behind."""
        out, err = io.StringIO(), io.StringIO()
        with (
            self.running(),
            mock.patch.multiple("sys", argv=["task-agent", *arguments], stdout=out, stderr=err),
            mock.patch.object(notifier, "sending", notifier.Backoff()),
            mock.patch("gc.freeze"),
        ):
            code = task_agent.main()
        return subprocess.CompletedProcess(arguments, code, out.getvalue(), err.getvalue())

    def say(self, message, *options):
        with self.running(*options):
            return self.turn(message, identity.of_this_terminal(), options)

    def chat(self, *messages, options=()):
        conversation = Conversation.new()
        with self.running(*options):
            return [self.turn(message, conversation, options) for message in messages]

    def conversation(self):
        """A chat that stays open while other things happen: a function of a message."""
        conversation = Conversation.new()

        def say(message, *options):
            with self.running(*options):
                return self.turn(message, conversation, options)

        return say

    def turn(self, message, conversation, options=(), **more):
        """One request as its JSON line. Call it while `running`."""
        how = Options(channel="terminal", yes="--yes" in options, dry_run="--dry-run" in options)
        request = Request(message=message, conversation=conversation, options=how, **more)
        return json.loads("".join(render.json_line(task_agent.respond(request), request.now)))

    def readings(self, messages):
        """What the rules make of each message, by the message."""
        with self.running():
            return {message: understanding.read(message, Request().now) for message in messages}

    def tasks(self):
        with self.running():
            database.follow_zone(Request().now)
            return json.loads(render.as_json([task.exported() for task in database.all_tasks()]))
