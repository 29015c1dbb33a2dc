"""The step that keeps `serve` running at login, or stops that."""

import os
import re

import config
from assistant.errors import UserError
from frontends import autostart
from frontends.setup import env_file
from frontends.setup.talk import agrees, say

_SETTING = re.compile(r"(GROQ|LLM|TELEGRAM|TASK_AGENT|OPEN_METEO|WIKIPEDIA|WIKTIONARY)_\w+|TZ")


def step() -> bool:
    service, shell_only = autostart.service(), _shell_only()
    unseen = f"Started at login, it can't see your shell's {', '.join(shell_only)}."
    if service.installed:
        say(f'"task-agent serve" starts at login, as {service.kind}. Enter keeps that.')
        if agrees("Remove it?"):
            service.remove()
            say("Removed. Reminders go out only while a chat is open.")
            return True
        if shell_only:
            say(unseen)
            if agrees("Copy that to your settings file?"):
                _hand_over(shell_only)
        service.install()  # it may have stopped, or the program may have moved
        say("Kept, and started again.")
        return True
    say('Reminders go out while a chat is open or "task-agent serve" is running.')
    if not service.available:
        say(f'There is no {service.program} here to start it. Have cron run "task-agent tick".')
        return True
    if shell_only:
        say(f"{unseen} A yes copies that to your private settings file.")
    if agrees("Keep it running at login?"):
        _hand_over(shell_only)
        service.install()
        say(f"Started, as {service.kind}: {service.file}")
    return True


def _shell_only() -> dict[str, str]:
    """The settings that a program started outside this shell would get differently."""
    names = [name for name in sorted(os.environ) if _SETTING.fullmatch(name)]
    here = {name: config.value(name) for name in names}
    with env_file.without_environment(names):
        differing = {name: text for name, text in here.items() if text != config.value(name)}
    if "TASK_AGENT_DB" in differing:
        differing["TASK_AGENT_DB"] = str(config.settings().database)
    return differing


def _hand_over(values: dict[str, str]) -> None:
    with env_file.without_environment(values):
        for name, place in env_file.overridden(values):
            raise UserError(
                f"Not started: it would use the {name} in {place}, and not your shell's. "
                "Make the two agree first."
            )
        if values:
            env_file.save(values)
