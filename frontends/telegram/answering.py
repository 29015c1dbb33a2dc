"""Acting on the owner's messages and presses, each exactly once.

An update has a stable key. The journal holds it from the moment that anything changes, and the
outbox from the moment that the reply is queued, so a replay can tell how far the first try got.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace

import notifier
from assistant import clock
from assistant.errors import UserError
from assistant.storage import holds, journal, outbox
from assistant.storage.connection import transaction
from assistant.toolkit import Conversation, Listener, Options, Receipt, Request, Result, Text
from config import settings
from frontends.command_line import Respond
from frontends.telegram import meaning, replies, ticks
from frontends.telegram.updates import Message, Press, Recording, Update
from frontends.workers import in_words

PHONE = Conversation("phone", shared=True)
_SPENT = "That button has been used, or is too old."


class _Typing(Listener):
    def waiting(self, reason: str) -> None:
        _courtesy("sendChatAction", {"chat_id": settings().telegram_chat, "action": "typing"})


def handle(update: Update, respond: Respond) -> None:
    if holds.trouble():
        holds.lift()  # the owner has written, so the bot is no longer blocked
    if message := update.message:
        _message(message, f"telegram:{update.update_id}:{message.date}", respond)
    elif update.callback_query:
        _press(update.callback_query, respond)


def _message(message: Message, key: str, respond: Respond) -> None:
    if outbox.has_answered(key):
        return
    now = clock.now()
    sent = min(now, datetime.fromtimestamp(message.date, now.tzinfo), key=datetime.timestamp)
    request = replace(_request(key), now=sent)
    heard: list[Result] = []

    def read() -> Request:
        words = message.text or message.caption
        if message.voice:
            words = _transcribed(message.voice)
            heard.append(Text(f'Heard: "{words}"'))
        if not words.strip():
            raise UserError("I can read text and voice notes, but not that.")
        return meaning.in_context(replace(request, message=words), message)

    parts, answered = _once(request, read, respond)
    _queue(request, heard + parts, spent=answered)


def _press(press: Press, respond: Respond) -> None:
    key, _, index = press.data.partition(":")
    if index.startswith((notifier.TICK, notifier.UNTICK)):
        _tap(press, key, index, respond)
        return
    letter = outbox.with_live_buttons(key)
    answer = {"callback_query_id": press.id}
    if letter and index.isdecimal() and int(index) < len(letter.buttons):
        button = letter.buttons[int(index)]
        request = replace(
            _request(f"button:{key}"),
            message=button.label,
            calls=[button.call] if button.call else [],
            question=letter.question,
            answer=button.answer,
        )
        parts, _ = _once(request, lambda: request, respond)
        _queue(request, parts, spent=key)
    else:
        answer["text"] = _SPENT
    _courtesy("answerCallbackQuery", answer)
    if press.message:
        _remove_buttons(press.message, key)


def _tap(press: Press, key: str, choice: str, respond: Respond) -> None:
    """Tick a task off, or put it back, and show that in the message that has its button."""
    letter, place = outbox.with_key(key), choice[1:]
    if not (letter and place.isdecimal() and int(place) < len(letter.ticks)):
        _courtesy("answerCallbackQuery", {"callback_query_id": press.id, "text": _SPENT})
        return
    tick, ticking = letter.ticks[int(place)], choice[0] == notifier.TICK
    request = _request(f"tap:{press.id}")
    if ticking == ticks.is_done(tick):  # a double tap, a replay, or done some other way
        parts: list[Result] = []
    else:
        label = f"put back {tick.label}"
        if ticking:
            label = f"tick off {tick.label}"
        request = replace(request, message=label, calls=[ticks.call(tick, ticking=ticking)])
        parts, _ = _once(request, lambda: request, respond)
    toast = f"Still to do: {tick.label}"
    if ticks.is_done(tick):
        toast = f"Done: {tick.label}"
    _courtesy("answerCallbackQuery", {"callback_query_id": press.id, "text": toast})
    is_shown = press.message is not None and ticks.redraw(letter, press.message)
    is_all_said = is_shown and all(map(_says_no_more, parts))
    if parts and not is_all_said:
        _queue(request, parts, spent=None)


def _says_no_more(part: Result) -> bool:
    """Whether the tick itself tells all that is in it."""
    return isinstance(part, Receipt) and not part.notes


def _request(key: str) -> Request:
    return Request(key=key, conversation=PHONE, options=Options(channel="telegram"))


def _once(
    request: Request, read: Callable[[], Request], respond: Respond
) -> tuple[list[Result], str | None]:
    """Act, unless an earlier try did. Gives the reply, and the key of the question it answered."""
    if earlier := journal.find(request.key):
        note = "I was interrupted. Only what is shown was done."
        return [Receipt(journal.changes_of(earlier), notes=[note])], None
    try:
        reply = respond(read(), _Typing())
    except Exception as error:  # or this one update would hold up all that follow it
        return [Text(in_words(error), ok=False)], None
    if reply.answered:
        return reply.parts, reply.answered.key
    return reply.parts, None


def _queue(request: Request, parts: list[Result], spent: str | None) -> None:
    letters = replies.letters_for(request, parts)
    with transaction():
        # A question that is asked again has its buttons in the new letter alone.
        outbox.drop(letter for letter in letters if letter.question)
        outbox.put(letters)
        if spent:
            outbox.mark_used(spent)


def _transcribed(voice: Recording) -> str:
    if not settings().groq_key:
        raise UserError('Voice notes need a Groq key. Type it, or add one with "task-agent setup".')
    from assistant.llm import speech  # the SDK is slow to import

    try:
        return speech.transcribe(notifier.download(voice.file_id))
    except UserError as error:
        raise UserError(f"I couldn't hear that voice note. {error} Nothing changed.") from None


def _remove_buttons(message: Message, key: str) -> None:
    rows = message.reply_markup.get("inline_keyboard", [])
    spent = re.compile(rf"{re.escape(key)}:\d")  # its ticks stay
    kept = [row for row in rows if not any(spent.match(str(b.get("callback_data"))) for b in row)]
    if kept != rows:
        place = {"chat_id": message.chat.id, "message_id": message.message_id}
        _courtesy("editMessageReplyMarkup", place | {"reply_markup": {"inline_keyboard": kept}})


def _courtesy(method: str, params: Mapping[str, object]) -> None:
    """A call that only makes the chat look right, and so is not retried."""
    with suppress(notifier.TelegramError):
        notifier.call(method, params, timeout=notifier.PATIENCE)
