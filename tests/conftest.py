import time

import pytest

from tests.support.cli import Agent
from tests.support.desktop import Desktop
from tests.support.groq import KEY, Groq
from tests.support.lookups import Lookups
from tests.support.telegram import Telegram


@pytest.fixture
def agent(tmp_path):
    return Agent(tmp_path)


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
