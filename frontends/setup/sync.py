"""The step that joins this list to a CalDAV account, and settles which machine has the phone."""

import sys
from contextlib import closing
from urllib.parse import urlsplit

import config
from assistant.errors import UserError
from assistant.sync import lists, phone, rounds, vanished
from assistant.sync.caldav import discovery
from assistant.sync.caldav.account import Account, is_exposed
from assistant.sync.caldav.discovery import Home, TaskList
from config import settings
from frontends.setup import env_file
from frontends.setup.talk import agrees, ask, say, until_settled
from task_tools import syncing
from task_tools.syncing import PATIENCE

_NAMES = ("CALDAV_URL", "CALDAV_USERNAME", "CALDAV_PASSWORD", "CALDAV_ALLOW_HTTP")
_GOOGLE = "Google's CalDAV holds no tasks. Nextcloud, Fastmail and Radicale do."
_ICLOUD = (
    "iCloud no longer shows its reminders to other programs, so Apple's app won't see this list. "
    "It can use an account at Nextcloud, Fastmail or Radicale."
)


def step() -> bool:
    if login := settings().caldav:
        say(f'The list is synced with {login.url}. Enter keeps that, and "off" ends it.')
    else:
        say("The list can be kept in step with other computers and phone apps, through a CalDAV")
        say("account, as at Nextcloud, Fastmail or your own Radicale.")
    is_settled = until_settled("Its address", _answer, secret=False)
    if settings().caldav and is_settled:
        _settle_phone()
    return is_settled


def _answer(answer: str) -> None:
    if answer.lower() == "off":
        _turn_off()
        return
    url = answer if "://" in answer else f"https://{answer}"
    values = _login(url)
    with config.trying(values):
        login = settings().caldav
        assert login
        with closing(Account(login)) as account:
            chosen = _choose(account)
    values |= {
        "CALDAV_URL": chosen.url,
        "CALDAV_USERNAME": login.username,
        "CALDAV_PASSWORD": login.password,
    }
    env_file.save(values)
    _first_sync(chosen)


def _login(url: str) -> dict[str, str]:
    try:
        address = urlsplit(url)
    except ValueError:
        address = urlsplit("")
    host = address.hostname
    if address.scheme not in ("http", "https") or not host or " " in host:
        raise UserError("That is not an address, which looks like https://cloud.example.org.")
    if f".{host}".endswith((".google.com", ".googleusercontent.com", ".gmail.com")):
        raise UserError(_GOOGLE)
    if f".{host}".endswith(".icloud.com"):
        say(_ICLOUD)
    values = dict.fromkeys(_NAMES, "") | {"CALDAV_URL": url}
    if is_exposed(url):
        say("With plain http, anyone on the network can read your password and your tasks.")
        if not agrees("Use it anyway?"):
            raise UserError("Not saved. Give an address that starts with https://.")
        values["CALDAV_ALLOW_HTTP"] = "on"
    if not address.password:
        values["CALDAV_USERNAME"] = address.username or ask("User name")
        values["CALDAV_PASSWORD"] = ask("App password", secret=True)
    return values


def _choose(account: Account) -> TaskList:
    if named := discovery.named_list(account):
        return named
    home = discovery.home(account)
    usual = home.usual()
    if not home.lists:
        return discovery.create(account, home, discovery.OWN_TITLE)
    say("Your tasks are merged with those of the list that you choose. Take the same one on each")
    say("computer, and not one that other people use.")
    for number, each in enumerate(home.lists, 1):
        if each.is_own:
            say(f"  {number}. {each.title}")
        else:
            say(f"  {number}. {each.title} (someone else's)")
    default = usual.title if usual else discovery.OWN_TITLE
    answer = ask(f"A list's number, or a name for a new one [{default}]")
    if answer:
        return _chosen(account, home, answer)
    return usual or _chosen(account, home, default)


def _chosen(account: Account, home: Home, answer: str) -> TaskList:
    if not answer.isdecimal():
        return home.titled(answer) or discovery.create(account, home, answer)
    if not 1 <= int(answer[:9]) <= len(home.lists):
        raise UserError(f"Not saved: there is no list {answer}.")
    return home.lists[int(answer) - 1]


def _first_sync(chosen: TaskList) -> None:
    login = settings().caldav
    if login is None or login.url != chosen.url:  # overridden, as has been said
        return
    say(f'Saved. Syncing with "{chosen.title}"; Ctrl-C stops that, and it goes on next time.')
    try:
        with rounds.alone(PATIENCE) as account:
            lists.choose(account, chosen)
        outcome = rounds.sync(_show_progress, manner=rounds.Manner.ASKED, patience=PATIENCE)
    except UserError as error:
        _show_progress("")
        say(f'{error} "task-agent sync" goes on from here.')
        return
    _show_progress("")
    received = {change.task.id for change in outcome.received}
    say(syncing.traffic(len(received), outcome.sent) or "There was nothing to send or fetch.")
    for fault in outcome.faults:
        say(fault)
    if vanished.held():
        say('Some tasks have vanished from the server. "task-agent sync" asks what to do.')
    say('To give a project a list that others can use, say "share #shopping".')


def _show_progress(text: str) -> None:
    if sys.stdout.isatty():
        print(f"\r{text:50}\r", end="", flush=True)


def _turn_off() -> None:
    if settings().caldav:
        give_up_phone()
        phone.hand_to(phone.NOBODY)
    env_file.save(dict.fromkeys(_NAMES, ""))
    if not settings().caldav:
        say("Sync is off. Your tasks stay both here and on the server.")


def _settle_phone() -> None:
    if not (settings().telegram_token and settings().telegram_chat):
        return
    with rounds.alone(PATIENCE) as account:
        note = lists.read_note(account)
        if phone.is_ours(note.phones.get(phone.chat())):
            say("This computer is the one that talks to Telegram.")
            return
        say("Only one computer may talk to Telegram. The best is one that is always on.")
        if other := settings().phone_at:
            is_taken_on = agrees(f"At present {other} does. Take that over?")
        else:
            is_taken_on = ask("Is it this one? [Y/n]").lower() not in ("n", "no")
        if not is_taken_on:
            phone.hand_to(other or phone.UNNAMED)
            say(f"Reminders reach your phone from {other or 'the other one'}.")
            return
        note.phones[phone.chat()] = phone.new_name()
        phone.hand_to(phone.NOBODY)
        if lists.leave_note(account, note):
            say("This computer talks to Telegram. Any other stops at its next sync.")
        else:
            say("This computer talks to Telegram. Run setup on any other, and answer no there.")


def give_up_phone() -> None:
    """Let any other paired machine talk to Telegram again, if this one was the one."""
    if not (settings().caldav and phone.is_here()):
        return
    try:
        with rounds.alone(PATIENCE) as account:
            note = lists.read_note(account)
            if phone.is_ours(note.phones.get(phone.chat())):
                note.phones[phone.chat()] = phone.NOBODY
                lists.leave_note(account, note)
    except UserError:
        say("Your other computers could not be told. Run setup on the one that is to take over.")
