"""What an installation needs is declared."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from assistant.skills.mcp_client import servers
from tests.support.cli import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
OWN = PROJECT["tool"]["importlinter"]["root_packages"]
EXTRA = PROJECT["project"]["optional-dependencies"]["mcp"]


def name_of(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def imported_by(path):
    lines = re.findall(r"(?m)^ *((?:from \S+ )?import [\w.]+)", path.read_text("utf-8"))
    return {re.split("[ .]", line)[1] for line in lines}


def test_every_library_that_is_imported_is_declared():
    sources = [
        path for own in OWN for path in (*ROOT.glob(f"{own}.py"), *ROOT.glob(f"{own}/**/*.py"))
    ]
    modules = set().union(*map(imported_by, sources)) - {*OWN, *sys.stdlib_module_names}
    declared = set(map(name_of, [*(ROOT / "requirements.txt").read_text().splitlines(), *EXTRA]))
    providers = packages_distributions()
    assert "httpx" in modules
    for module in modules:
        assert declared & set(map(name_of, providers.get(module, [module]))), module


def test_the_advice_for_mcp_installs_the_extras_version():
    assert servers.SDK in EXTRA


def test_the_installed_command_runs_and_an_import_leaves_the_collector_alone(agent):
    module, function = PROJECT["project"]["scripts"]["task-agent"].split(":")
    script = f"""
import gc, sys, {module}
import task_agent
print(gc.isenabled())
sys.argv[1:] = ["add tea"]
try:
    {module}.{function}()
finally:
    print(gc.get_freeze_count() > 0)
"""
    untouched, receipt, *_, frozen = agent.python(script).splitlines()
    assert (untouched, frozen) == ("True", "True") and "tea" in receipt
