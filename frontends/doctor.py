"""The `doctor` command: one line a check, and each problem with its remedy.

It sends no message, takes none from the bot, and never creates, upgrades or repairs the list.
"""

import os
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Literal

import config
import notifier
from assistant import clock
from assistant.errors import UserError
from assistant.llm import client
from assistant.storage import backups, connection, holds, outbox, presence, schema, unsent
from assistant.sync import lists, rounds, standing, vanished
from assistant.sync.caldav import discovery
from assistant.sync.caldav.account import Account
from assistant.sync.caldav.collection import Collection
from assistant.tasks.wording import moment_words
from assistant.text import plural
from config import settings
from frontends import autostart
from frontends.setup import env_file, model_check
from frontends.setup.talk import say
from task_tools.plans import making

Finding = tuple[Literal["ok", "note", "PROBLEM"], str]

_NOT_CHECKED: Finding = "note", "Not checked, for the problem above."
# With a bad address, a check would send a key to the default server, which the user did not mean.
_ADDRESSES = {
    "Model": {"GROQ_BASE_URL", "LLM_BASE_URL"},
    "Telegram": {"TELEGRAM_API_URL"},
    "Sync": {"CALDAV_URL"},
}


def run() -> int:
    connection.rehearse()
    problems: set[str] = set()
    for name, (verdict, text) in _examine():
        if text in problems:  # one fault is told once, though it stops other checks too
            verdict, text = _NOT_CHECKED
        if verdict == "PROBLEM":
            problems.add(text)
        say(f"{verdict:8}{name}: {text}", hang=8)
    say()
    if problems:
        say(f"{plural(len(problems), 'problem')} found.")
        return 1
    say("No problems found.")
    return 0


def _examine() -> Iterator[tuple[str, Finding]]:
    """Each check's findings. A bad setting counts as unset, so that the checks can go on."""
    try:
        bad = config.problems()
    except UserError:  # a file that can't be read, which the first check tells of
        bad = {}
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        "Settings": partial(_settings, bad),
        "Database": _database,
        "Backups": _backups,
        "Model": _model,
        "Telegram": _telegram,
        "Messages": _messages,
        "Sender": _sender,
        "Sync": _sync,
    }
    unset = dict.fromkeys(bad, "")
    if "TZ" in unset:  # a blank would not do: the system's zone is looked up in that same variable
        unset["TZ"] = "UTC"
    with config.trying(unset):
        for name, check in checks.items():
            if bad.keys() & _ADDRESSES.get(name, ()):
                yield name, _NOT_CHECKED
                continue
            for finding in _findings(check):
                yield name, finding


def _findings(check: Callable[[], Iterator[Finding]]) -> Iterator[Finding]:
    try:
        with connection.explained():
            yield from check()
    except UserError as error:
        yield "PROBLEM", str(error)
    except OSError as error:
        yield "PROBLEM", f"{error.filename} can't be used: {error.strerror}. Check its permissions."


def _settings(bad: Mapping[str, str]) -> Iterator[Finding]:
    problems: list[Finding] = [("PROBLEM", text) for text in bad.values()]
    try:
        making.hours()
    except UserError as error:
        if not bad:  # or it is about those
            problems.append(("PROBLEM", str(error)))
    files = [file for file in config.env_paths() if file.is_file()]
    for file in files:
        if any(name.endswith(("_KEY", "_TOKEN", "_PASSWORD")) for name in config.read_env(file)):
            problems += _open_to_others(file, "your keys")
    if problems:
        yield from problems
        return
    sources = ", ".join([config.ENVIRONMENT, *map(str, files)])
    yield "ok", f"Read from {sources}; time zone {clock.zone()}."
    for name, place in env_file.overridden(config.read_env(env_file.path())):
        yield "note", f"{name} in {place} overrides the one in {env_file.path()}"


def _open_to_others(file: Path, what: str) -> Iterator[Finding]:
    # On Windows, the user's folders are private by their access lists, which modes do not show.
    if os.name == "posix" and file.stat().st_mode & 0o044:
        yield "PROBLEM", f"Other users may read {what}. Run: chmod 600 {shlex.quote(str(file))}"


def _database() -> Iterator[Finding]:
    path = settings().database
    nearest = next(place for place in (path, *path.parents) if place.exists())
    if nearest == path:
        is_in_the_way, written_to = path.is_dir(), [path, path.parent]
    else:
        is_in_the_way, written_to = not nearest.is_dir(), [nearest]
    if is_in_the_way:
        raise UserError(f"{nearest} is in the way of the list. Move it, or set TASK_AGENT_DB.")
    for place in written_to:
        if not os.access(place, os.W_OK):
            raise UserError(f"{place} is read-only. Check its permissions, or set TASK_AGENT_DB.")
    if not path.exists():
        yield "ok", f"No list yet. It will be kept in {path}"
        return
    version = connection.examine(path)
    if version < schema.VERSION:
        yield "note", f"{path} is in an older format. Its next use backs it up and upgrades it."
    else:
        yield "ok", f"{path} is sound (format {version})."
    yield from _open_to_others(path, "your list")


def _backups() -> Iterator[Finding]:
    database = settings().database
    folder, copies = backups.folder(database), backups.daily(database)
    if folder.exists() and not (folder.is_dir() and os.access(folder, os.W_OK)):
        yield "PROBLEM", f"No copy can be written to {folder}. Move it, or check its permissions."
    elif not database.is_file():
        yield "ok", "Nothing to copy yet."
    elif not copies:
        yield "note", f"None in {folder}. The next use makes one, if the disk has room."
    else:
        yield "ok", f"The newest daily copy is {copies[-1]}"


def _model() -> Iterator[Finding]:
    if not settings().has_model:
        yield "note", 'None. Plain requests work without one; "task-agent setup" adds one.'
    elif (model := model_check.check()) == client.models()[0]:
        yield "ok", f"{model_check.in_use()} is available."
    else:
        gone = f"Groq does not offer {client.models()[0]}, so {model} answers in its place"
        text = f"{gone}. Change GROQ_MODEL."
        if settings().groq_model:  # the user chose it
            yield "PROBLEM", text
        else:
            yield "note", text


def _telegram() -> Iterator[Finding]:
    if other := settings().phone_at:
        yield "ok", f'Left to {other}, which has to be running. "task-agent setup" moves it here.'
        return
    if not settings().paired:
        state = "No phone is paired"
        if settings().telegram_token or settings().telegram_chat:
            state = "Pairing was not finished"
        yield "note", f'{state}. "task-agent setup" pairs one.'
        return
    bot = notifier.call("getMe")["username"]
    notifier.call("getChat", {"chat_id": settings().telegram_chat})
    if notifier.call("getWebhookInfo").get("url"):
        raise UserError(f"Messages to @{bot} go to a webhook. Delete it, or set up a new bot.")
    yield "ok", f"Paired with @{bot}."


def _messages() -> Iterator[Finding]:
    waiting = outbox.waiting()
    if trouble := holds.trouble():
        yield "PROBLEM", f"{plural(waiting, 'message')} waiting, after a refusal. {trouble}"
    elif waiting and settings().paired:
        yield "note", f'{plural(waiting, "message")} waiting. "task-agent tick" tries now.'
    elif waiting:
        yield "note", f"{plural(waiting, 'message')} waiting. No phone is paired."
    else:
        yield "ok", "None waiting."


def _sender() -> Iterator[Finding]:
    service = autostart.service()
    if presence.is_running(clock.now()):
        yield "ok", "Running, so reminders go out."
    elif service.installed:
        remedy = f'See {service.log}, or run "task-agent setup" to start it again.'
        yield "PROBLEM", f"It should start at login, but is not running for this list. {remedy}"
    elif settings().phone_at:
        yield "ok", f"Not running here. Reminders go out from {settings().phone_at}."
    else:
        remedy = 'Keep a chat or "task-agent serve" open, or let "task-agent setup" start it.'
        yield "note", f"Not running, so reminders wait. {remedy}"


def _sync() -> Iterator[Finding]:
    login = settings().caldav
    if login is None:
        yield "note", 'Not set up. "task-agent setup" keeps the list in step with other devices.'
        return
    with closing(Account(login)) as account:
        places = lists.known(account)
        if not places:
            if not discovery.named_list(account):
                discovery.home(account)
            yield "note", f'{account.host} lets you in. "task-agent sync" makes the first sync.'
            return
        gone = [place for place in places if not Collection(account, place.url).glance()]
    last, held = standing.get(), vanished.held()
    problems = [f'"{place.title}" is no longer on {account.host}.' for place in gone]
    if held:
        problems.append(f"{plural(len(held), 'task')} vanished from the server.")
    for problem in problems:
        yield "PROBLEM", f'{problem} "task-agent sync" asks what to do.'
    faults = rounds.about_items(account.host)
    for fault in faults:
        yield "PROBLEM", fault
    if not (problems or faults):
        titles = ", ".join(f'"{place.title}"' for place in places)
        when = "not yet in full"
        if last.synced_at:
            at = datetime.fromtimestamp(last.synced_at, clock.zone())
            when = f"last on {moment_words(at, clock.now())}"
        yield "ok", f"With {titles} on {account.host}, {when}."
    if waiting := unsent.mark():
        yield "note", f'{plural(waiting[0], "task")} not yet sent. "task-agent sync" tries now.'
