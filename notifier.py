"""Telegram: call, split, send and retry, without ever letting the token out."""

import re
import threading
import time
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

import msgspec
import requests
from msgspec import Struct, field
from msgspec.structs import replace

from assistant import clock
from assistant.deadlines import side_by_side
from assistant.drawing import phone
from assistant.errors import UserError
from assistant.storage import briefings, holds, outbox, presence
from assistant.storage.connection import explained
from assistant.storage.outbox import Letter
from assistant.styled import Span, Styled
from assistant.sync import titles
from assistant.text import clip, one_line, printable, random_key
from assistant.toolkit import Report
from assistant.toolkit.layout import Tick
from config import redact, settings

MAX_LENGTH = 4096  # UTF-16 units in a message
TIMEOUT = 15  # seconds, as are the rest
PATIENCE = 3  # how long a person is kept waiting for Telegram
LONGEST_BACKOFF = 30
TROUBLE_PAUSE = 5 * 60  # between tries with a blocked bot or a revoked token
REFUSED_PAUSE = 3600
BAD_TOKEN = (401, 404)  # HTTP statuses

Keyboard = Sequence[Sequence[Mapping[str, str]]]

TICK, UNTICK = "+", "-"  # in a key's data, before its place among the ticks

_HALF_A_ROW = 16  # characters
_PAIR_AGAIN = 'Run "task-agent setup" to pair again.'


class TelegramError(UserError):
    """`code` is the HTTP status, or 0 if no answer came. `lasting` faults need the user."""

    def __init__(self, message: str, code: int = 0, *, lasting: bool = False, wait: float = 0):
        super().__init__(message)
        self.code, self.lasting, self.wait = code, lasting, wait


class Backoff:
    """Pauses that double while something keeps failing."""

    def __init__(self) -> None:
        self.failures, self._until = 0, 0.0

    @property
    def resting(self) -> bool:
        return time.monotonic() < self._until

    def failed(self) -> None:
        self._until = time.monotonic() + min(2**self.failures, LONGEST_BACKOFF)
        self.failures += 1

    def reset(self) -> None:
        self.failures, self._until = 0, 0.0


class _Answer(Struct):
    ok: bool
    result: Any = None
    description: str = ""
    parameters: dict[str, float] = field(default_factory=dict)


# Outages are remembered only by this process, so that the next command tries at once.
sending = Backoff()
_under_way: list[threading.Event] = []


def call(
    method: str,
    params: Mapping[str, object] | None = None,
    *,
    token: str | None = None,
    timeout: float = TIMEOUT,
) -> Any:
    """One call of the Bot API, and its result."""
    token = token or settings().telegram_token
    response = _request("POST", "/bot", token, method, timeout, params or {})
    try:
        answer = msgspec.json.decode(response.content, type=_Answer)
    except msgspec.DecodeError:  # a gateway, a proxy or a login page
        code = response.status_code
        message = f"Telegram's answer was not readable (HTTP {code}). Check the connection."
        raise TelegramError(message, code if code >= 500 else 0) from None
    if not answer.ok:
        raise _refusal(response.status_code, answer, token)
    return answer.result


def download(file_id: str) -> bytes:
    path = call("getFile", {"file_id": file_id}).get("file_path", "")
    response = _request("GET", "/file/bot", settings().telegram_token, path, TIMEOUT)
    if not response.ok:
        raise TelegramError("Telegram did not hand over the file.", response.status_code)
    return response.content


def split(text: str) -> Iterator[str]:
    """Text as messages that Telegram takes, cut at a line or a word where there is one."""
    text = printable(redact(text))
    while text.strip():
        piece = _first_message(text)
        if piece.strip():
            yield piece.rstrip()
        text = text[len(piece) :]


def send_telegram_message(text: str) -> bool:
    """Send a text now, and say whether Telegram accepted all of it. Nothing is queued."""
    pieces = list(split(text))
    if not (pieces and settings().paired):
        return False
    try:
        for piece in pieces:
            _send(piece)
    except TelegramError:
        return False
    return True


def deliver(letters: Sequence[Letter], text: str, keyboard: Keyboard = ()) -> None:
    """Send the message that stands for these letters. The caller holds the sender's lock."""
    try:
        message_id = _send(text, keyboard, letters[0].spans)
    except TelegramError as error:
        note_refusal(error)
        if error.code == 400 and not error.lasting:  # this message only; let the others by
            outbox.postpone(letters, REFUSED_PAUSE)
        sending.failed()
        raise
    outbox.mark_delivered(letters, message_id)
    holds.lift()
    sending.reset()


def note_refusal(error: TelegramError) -> None:
    if error.lasting or error.code == 429:
        holds.put(error.code, str(error), error.wait or TROUBLE_PAUSE)


def letters_of(text: Styled, ticks: Sequence[Tick], model: Letter) -> list[Letter]:
    """A text as letters like the model, of a length that Telegram takes. The last has the ticks."""
    letters = [
        replace(model, key=random_key(), text=piece.text, spans=piece.spans)
        for piece in text.cut_into(split(text.text))
    ]
    return [*letters[:-1], replace(letters[-1], ticks=tuple(ticks))]


def tick_keys(letter: Letter, done: Container[int] = ()) -> Keyboard:
    """A key for each task. It says what it will do, so that a double tap can't take itself back."""
    keys = []
    for place, tick in enumerate(letter.ticks):
        sign, action = "○", TICK
        if tick.task_id in done:
            sign, action = "✓", UNTICK
        data = f"{letter.key}:{action}{place}"
        keys.append({"text": f"{sign} {tick.label}", "callback_data": data})
    per_row = 1
    if all(len(tick.label) <= _HALF_A_ROW for tick in letter.ticks):
        per_row = 2
    return [keys[start : start + per_row] for start in range(0, len(keys), per_row)]


def edit(message_id: int, text: Styled, keyboard: Keyboard) -> None:
    params = _content(text.text, keyboard, text.spans) | {"message_id": message_id}
    call("editMessageText", params, timeout=PATIENCE)


def queue_briefing(briefing: Report, now: datetime) -> list[Letter]:
    """Once it has all arrived, the day's tasks that it names need no reminder."""
    midnight = datetime.combine(now.date() + timedelta(1), datetime.min.time(), now.tzinfo)
    model = Letter(kind="briefing", stale_at=int(midnight.timestamp()))
    letters = letters_of(phone.draw(briefing, now), phone.ticks(briefing), model)
    names = tuple(task.id for task in briefing.tasks if task.day == now.date())
    letters[-1] = replace(letters[-1], names=names)
    briefings.put(letters, clock.now())
    return letters


def post_briefing(briefing: Report, now: datetime) -> str:
    """Queue a briefing and try to send it. Gives the line that says whether it arrived."""
    letters = queue_briefing(briefing, now)
    problem = "Telegram is slow to answer."

    def send() -> None:
        nonlocal problem
        try:
            # The lock's timeout means that another sender is at work, and will send it.
            with explained(), suppress(TimeoutError), presence.sender_lock().acquire(TIMEOUT):
                if (hold := holds.current()) and hold.code == 429 and hold.left():
                    raise TelegramError(hold.reason)
                outbox.catch_up_on_delivered()
                for letter in letters:
                    if outbox.is_waiting(letter):
                        deliver([letter], letter.text, tick_keys(letter))
        except UserError as error:
            problem = str(error)

    briefly(send)
    if outbox.is_sent(letters[-1]):
        return "Sent to your phone."
    return f"Not sent yet: {problem} The briefing is queued, and will be retried today."


def briefly(work: Callable[[], object]) -> None:
    """Do some sending, but leave it to finish by itself if Telegram keeps the user waiting."""
    finished = threading.Event()

    def run() -> None:
        try:
            work()
        finally:
            finished.set()

    _under_way[:] = [other for other in _under_way if not other.is_set()]
    patience = 0 if _under_way else PATIENCE  # Telegram still hangs: once is enough
    _under_way.append(finished)
    side_by_side({"Telegram": run}, patience)


def _first_message(text: str) -> str:
    units = text[:MAX_LENGTH].encode("utf-16-le")[: 2 * MAX_LENGTH]
    fitting = units.decode("utf-16-le", "ignore")  # without half of a character
    if fitting == text:
        return text
    for separator in ("\n", " "):
        if separator in fitting:
            return fitting[: fitting.rindex(separator) + 1]
    return fitting


def _send(text: str, keyboard: Keyboard = (), spans: Sequence[Span] = ()) -> int | None:
    sent = call("sendMessage", _content(text, keyboard, spans))
    return sent.get("message_id") if isinstance(sent, dict) else None


def _content(text: str, keyboard: Keyboard, spans: Sequence[Span]) -> dict[str, object]:
    if settings().caldav:
        text, keyboard, spans = _by_title(Styled(text, tuple(spans)), keyboard)
    # Entities and no parse_mode, so every character arrives as it was typed.
    params: dict[str, object] = {"chat_id": settings().telegram_chat, "text": text}
    params["link_preview_options"] = {"is_disabled": True}
    if keyboard:
        params["reply_markup"] = {"inline_keyboard": keyboard}
    if spans:
        params["entities"] = [_entity(text, span) for span in spans]
    return params


def _by_title(message: Styled, keyboard: Keyboard) -> tuple[str, Keyboard, Sequence[Span]]:
    """With sync, a task has another number on each machine, so the phone shows none."""
    message = titles.without_numbers(message)
    if len(message.text.encode("utf-16-le")) > 2 * MAX_LENGTH:  # a title is longer than a number
        message = message.cut(0, len(next(split(message.text))))
    rows = [[{**key, "text": titles.on_a_button(key["text"])} for key in row] for row in keyboard]
    return message.text, rows, message.spans


def _entity(text: str, span: Span) -> dict[str, object]:
    """Telegram counts in UTF-16 units."""
    start, end = (len(text[:at].encode("utf-16-le")) // 2 for at in (span.start, span.end))
    return {"type": span.style, "offset": start, "length": end - start}


def _request(
    verb: str, prefix: str, token: str, path: str, timeout: float, body: object = None
) -> requests.Response:
    if not re.fullmatch(r"[\w:-]+", token, re.ASCII):
        message = f"TELEGRAM_BOT_TOKEN is not a bot's token. {_PAIR_AGAIN}"
        raise TelegramError(message, 401, lasting=True)
    url = f"{settings().telegram_url}{prefix}{token}/{path}"
    try:
        return requests.request(verb, url, json=body, timeout=(min(timeout, 5), timeout))
    except requests.ReadTimeout:
        problem = "Telegram did not answer in time."
    except (OSError, ValueError):
        problem = "Telegram can't be reached. Check the connection."
    # Raised out here so that it is not chained to the original, whose text holds the token.
    raise TelegramError(problem)


def _refusal(code: int, answer: _Answer, token: str) -> TelegramError:
    said = answer.description.replace(token.rpartition(":")[2] or token, "[secret]")
    said = clip(one_line(printable(redact(said))), 160)
    if code == 429:
        wait = max(answer.parameters.get("retry_after", 5), 1)
        return TelegramError(f"Telegram asks for a pause of {wait:.0f} s.", code, wait=wait)
    if remedy := _remedy(code, said, has_moved="migrate_to_chat_id" in answer.parameters):
        return TelegramError(remedy, code, lasting=True)
    if code == 409:
        rival = "another program. Stop it"
        if "webhook" in said:
            rival = "a webhook. Delete it"
        return TelegramError(f"The bot's messages go to {rival}, or use a new bot.", code)
    if code >= 500:
        return TelegramError(f"Telegram has a fault (HTTP {code}).", code)
    return TelegramError(f"Telegram refused the request (HTTP {code}: {said}).", code)


def _remedy(code: int, said: str, *, has_moved: bool) -> str | None:
    """For a refusal that lasts until the user does something."""
    if code in BAD_TOKEN:
        return f"Telegram refused the bot's token, which is wrong or revoked. {_PAIR_AGAIN}"
    if code == 403 and "blocked" in said:
        return "The bot is blocked in Telegram. Unblock it there, and send it any message."
    if code == 403 or "chat not found" in said or has_moved:
        return f"Telegram can't write to TELEGRAM_CHAT_ID ({said}). {_PAIR_AGAIN}"
    return None
