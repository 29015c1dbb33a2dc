import sys
import time

import pytest

from tests.support.cli import Agent
from tests.support.desktop import Desktop
from tests.support.groq import KEY, Groq
from tests.support.in_process import InProcess
from tests.support.launch import refuse_other_hosts
from tests.support.lookups import Lookups
from tests.support.telegram import Telegram

sys.addaudithook(refuse_other_hosts)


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
