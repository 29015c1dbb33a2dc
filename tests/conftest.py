import os
import sys
import time

import pytest

from tests.support.caldav import CalDAV
from tests.support.caldav_radicale import Radicale
from tests.support.cli import Agent
from tests.support.desktop import Desktop
from tests.support.groq import KEY, Groq
from tests.support.in_process import InProcess
from tests.support.launch import refuse_other_hosts
from tests.support.lookups import Lookups
from tests.support.telegram import Telegram

sys.addaudithook(refuse_other_hosts)
os.environ.setdefault("TEST_RUN", str(os.getpid()))  # the workers of one run inherit it


@pytest.fixture
def agent(request, tmp_path):
    """The real program, or with the mark `in_process`, the same without a process for each turn."""
    in_process = request.node.get_closest_marker("in_process")
    return InProcess(tmp_path) if in_process else Agent(tmp_path)


@pytest.fixture
def groq(agent):
    """Gives the agent a key, and sends every message to the scripted model."""
    with Groq() as server:
        agent.env |= {
            "GROQ_API_KEY": KEY,
            "GROQ_BASE_URL": server.url,
            "TASK_AGENT_FAST_PATH": "off",
        }
        yield server


@pytest.fixture
def telegram(agent):
    """Pairs the agent with a phone."""
    with Telegram() as server:
        server.now = lambda: time.time() + float(agent.env["TEST_CLOCK"])
        agent.env |= server.settings
        yield server


@pytest.fixture
def lookups(agent):
    """Points the agent at stand-ins for Open-Meteo and Wikimedia."""
    with Lookups() as server:
        agent.env |= server.settings
        yield server


@pytest.fixture
def desktop(agent):
    with Desktop(agent) as desktop:
        yield desktop


@pytest.fixture
def caldav(agent):
    """Sets the agent up to sync with a server that can be made to misbehave."""
    with CalDAV() as server:
        agent.env |= server.settings
        yield server


@pytest.fixture
def radicale(agent, tmp_path_factory):
    """Gives the agent an empty account on a real Radicale, which runs once for all the tests."""
    folder = tmp_path_factory.getbasetemp()
    account = Radicale(folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder)
    agent.env |= account.settings
    return account


@pytest.fixture
def another(agent, tmp_path):
    """Makes a further machine with the agent's account and phone."""

    def make(name="other"):
        machine = type(agent)(tmp_path / name)
        machine.env |= {k: v for k, v in agent.env.items() if k.startswith(("CALDAV", "TELEGRAM"))}
        return machine

    return make
