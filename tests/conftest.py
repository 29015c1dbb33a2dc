import pytest

from tests.support.cli import Agent
from tests.support.groq import KEY, Groq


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
    from tests.support.telegram import Telegram

    with Telegram() as server:
        agent.env |= server.settings
        yield server
