"""The step that keeps `serve` running at login, or stops that."""

import os
import re
import sys

import config
from assistant.errors import UserError
from frontends import autostart
from frontends.setup import env_file
from frontends.setup.talk import agrees, ask, say

_SETTING = re.compile(
    r"(GROQ|LLM|TELEGRAM|CALDAV|TASK_AGENT|OPEN_METEO|WIKIPEDIA|WIKTIONARY)_\w+|TZ"
)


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
        if not sys.stdin.isatty():  # or this step's piped answer would be taken for the next one's
            ask("Enter goes on")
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
    differing = {}
    for name in filter(_SETTING.fullmatch, sorted(os.environ)):
        saved = config.given(name)
        in_shell = saved.pop(config.ENVIRONMENT, None)
        if in_shell and name == "TASK_AGENT_DB":
            in_shell = str(config.settings().database)  # a service has another working directory
        if in_shell and in_shell != next(iter(saved.values()), None):
            differing[name] = in_shell
    return differing


def _hand_over(values: dict[str, str]) -> None:
    beside_app = config.env_paths()[0]
    if clashing := sorted(values.keys() & config.read_env(beside_app)):
        raise UserError(
            f"Not started: it would use the {', '.join(clashing)} in {beside_app}, "
            "and not your shell's. Make the two agree first."
        )
    if "LLM_BASE_URL" in values:  # or a key saved for another server would go to this one
        values = values | {"LLM_API_KEY": config.settings().llm_key}
    if "CALDAV_URL" in values:  # and likewise a password
        login = config.settings().caldav
        values = values | {"CALDAV_PASSWORD": login.password if login else ""}
    if values:
        env_file.write(values)
