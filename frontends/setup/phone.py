"""The step that pairs Telegram, through a one-time link, so that nobody hunts for a chat id."""

import re
import secrets
import sys
import time
from collections.abc import Generator
from contextlib import closing, suppress
from typing import Any

import filelock

import notifier
from assistant.errors import UserError
from assistant.storage import holds, presence
from config import settings
from frontends import autostart
from frontends.setup import env_file, sync
from frontends.setup.talk import say, until_settled
from notifier import TelegramError

PAIRING_TIME = 180  # seconds, as are the rest
POLL_TIME = 2
LOCK_WAIT = 2

_PAGE = 100  # updates in one answer; behind a full one, the code would never be seen

HELLO = 'Hello from Task Agent! Your reminders will come here. Try "what\'s on my list?"'


def step() -> bool:
    if settings().paired:
        say('Telegram is paired. Enter keeps it; "pair" pairs again, and "off" unpairs.')
    elif other := settings().phone_at:
        say(f"Reminders reach your phone from {other}. To move that here, pair if you have not,")
        say("and take it over in the last step.")
    elif settings().telegram_token:
        say('You have a Telegram bot, but no phone is paired with it. Type "pair" to pair one.')
    else:
        say("Reminders and the briefing can come to your phone, through your own Telegram bot.")
        say("Open https://t.me/BotFather and send /newbot to get its token.")
    return until_settled("Paste a bot's token", _answer)


def _answer(answer: str) -> None:
    if answer.lower() == "off":
        sync.give_up_phone()
        env_file.save({"TELEGRAM_BOT_TOKEN": "", "TELEGRAM_CHAT_ID": ""})
        if not settings().paired:
            say("Unpaired.")
    elif answer.lower() == "pair" and settings().telegram_token:
        _connect(settings().telegram_token, known_chat="")
    elif token := re.search(r"\d+:[\w-]{8,}", answer, re.ASCII):  # also amid BotFather's words
        _connect(token[0], known_chat=settings().telegram_chat)
    else:
        raise UserError("That is not a bot's token, which looks like 123456789:AAH…")


def _connect(token: str, known_chat: str) -> None:
    try:
        bot = notifier.call("getMe", token=token)["username"]
    except TelegramError as error:
        if error.lasting:
            raise UserError("Not saved: Telegram refused that token.") from None
        raise UserError(f"Not saved: {error}") from None
    if not settings().telegram_chat:  # with no pairing to lose, spare the user a second paste
        env_file.save({"TELEGRAM_BOT_TOKEN": token})
    chat = known_chat
    if not _reaches(token, chat):
        chat = _pair(token, bot)
    env_file.save({"TELEGRAM_BOT_TOKEN": token, "TELEGRAM_CHAT_ID": chat})
    try:
        notifier.call("sendMessage", {"chat_id": chat, "text": HELLO}, token=token)
    except TelegramError as error:
        say(f"Paired with @{bot}, but the hello did not arrive. {error}")
    else:
        say(f"Paired with @{bot}. A hello is on your phone.")
        with suppress(UserError):  # a fault of the database is no fault of the pairing
            holds.lift()
    say("The phone needs a machine that is awake: while this one sleeps, messages wait.")


def _reaches(token: str, chat: str) -> bool:
    """A replaced token needs no new link while the chat still knows the bot."""
    try:
        return bool(chat and notifier.call("getChat", {"chat_id": chat}, token=token))
    except TelegramError:
        return False


def _pair(token: str, bot: str) -> str:
    """The id of the private chat that opens the link."""
    code = secrets.token_urlsafe(12)
    # Whoever polls gets the user's answer, so nothing else may.
    try:
        with autostart.service().paused(), presence.poller_lock().acquire(timeout=LOCK_WAIT):
            say("Open this link on your phone, and press Start:")
            say(f"https://t.me/{bot}?start={code}")
            say(f"Or send @{bot} this: /start {code}")
            return _chat_that_sends(f"/start {code}", token)
    except filelock.Timeout:
        raise UserError(
            'Not paired: a chat or "serve" is reading the bot\'s messages. Stop it first.'
        ) from None


def _chat_that_sends(text: str, token: str) -> str:
    """Asking for later updates makes Telegram drop the earlier, so the owner's stop that."""
    offset = 0
    with closing(_countdown()) as ticks:
        for _ in ticks:
            updates = _updates(token, offset, POLL_TIME)
            has_unread = False
            for update in updates:
                message = update.get("message", {})
                is_the_code = message.get("text") == text and message["chat"]["type"] == "private"
                if not is_the_code and len(updates) < _PAGE and _is_the_owners(update):
                    has_unread = True
                if not has_unread:
                    offset = update["update_id"] + 1
                if is_the_code:
                    with suppress(TelegramError):
                        _updates(token, offset, 0)  # confirms it, so that it is not answered later
                    return str(message["chat"]["id"])
            if has_unread:  # the next poll would be answered at once
                time.sleep(POLL_TIME)
    raise UserError('Not paired: the link was not opened in time. "pair" makes a new one.')


def _is_the_owners(update: dict[str, Any]) -> bool:
    sender = update.get("message", {}).get("from", {})
    return str(sender.get("id")) == settings().telegram_chat


def _updates(token: str, offset: int, wait: int) -> list[dict[str, Any]]:
    # Telegram remembers `allowed_updates`; an empty list undoes another program's choice.
    params = {"offset": offset, "timeout": wait, "allowed_updates": []}
    try:
        return list(notifier.call("getUpdates", params, token=token))
    except TelegramError as error:
        if 400 <= error.code < 500 and error.code != 429:
            raise
        time.sleep(wait)  # an outage may pass before the link runs out
        return []


def _countdown() -> Generator[None, None, None]:
    """Yields until the time for pairing is over, and shows what is left of it."""
    say(f"Waiting up to {PAIRING_TIME} s. Ctrl-C stops.")
    deadline, live = time.monotonic() + PAIRING_TIME, sys.stdout.isatty()
    try:
        while (left := deadline - time.monotonic()) > 0:
            if live:
                print(f"\r{left:3.0f} s left", end="", flush=True)
            yield
    finally:
        if live:
            print("\r" + " " * 12, end="\r", flush=True)
