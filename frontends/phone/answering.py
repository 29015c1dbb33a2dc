"""Acting on the owner's messages and presses, each exactly once.

An update has a stable key. The journal holds it from the moment that anything changes, and the
outbox from the moment that the reply is queued, so a replay can tell how far the first try got.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

import notifier
from assistant import clock
from assistant.errors import UserError
from assistant.language import answers
from assistant.llm.history import History
from assistant.storage import journal, outbox, state
from assistant.storage.connection import transaction
from assistant.toolkit import Call, Listener, Receipt, Text, Turn
from config import settings
from frontends import conversation
from frontends.options import TakeTurn
from frontends.phone import meaning, replies
from frontends.phone.chores import in_words
from frontends.phone.updates import Message, Press, Recording, Update

_LAST_QUESTION = "telegram question"  # the key of the letter that asked it


class _Typing(Listener):
    def waiting(self, reason: str) -> None:
        _courtesy("sendChatAction", {"chat_id": settings().telegram_chat, "action": "typing"})


class Answerer:
    def __init__(self, take_turn: TakeTurn, history: History) -> None:
        self._take_turn, self._history = take_turn, history

    def handle(self, update: Update) -> None:
        if outbox.trouble():
            outbox.lift_hold()  # the owner has written, so the bot is no longer blocked
        if message := update.message:
            self._message(message, f"telegram:{update.update_id}:{message.date}")
        elif update.callback_query:
            self._press(update.callback_query)

    def _message(self, message: Message, request: str) -> None:
        if outbox.has_answered(request):
            return
        now = clock.now()
        sent = min(now, datetime.fromtimestamp(message.date, now.tzinfo), key=datetime.timestamp)
        turn = Turn(channel="telegram", now=sent, request=request, listener=_Typing())
        _once(turn, lambda: self._converse(message, turn))

    def _converse(self, message: Message, turn: Turn) -> str | None:
        turn.message = _words(message, turn)
        meaning.read(message, turn)
        answered = _question_answered(turn)
        # Other people's words stay out of the model's history.
        self._take_turn(turn, [] if turn.tainted else self._history)
        return answered

    def _press(self, press: Press) -> None:
        key, _, index = press.data.partition(":")
        letter = outbox.with_live_buttons(key)
        buttons = {str(at): button for at, button in enumerate(letter.buttons if letter else ())}
        button = buttons.get(index)
        if button:
            turn = Turn(channel="telegram", request=f"button:{key}", message=button.label)
            _once(turn, lambda: self._choose(button.call, turn), pressed=key)
        toast = {} if button else {"text": "That button has been used, or is too old."}
        _courtesy("answerCallbackQuery", {"callback_query_id": press.id} | toast)
        if press.message:
            _remove_buttons(press.message, key)

    def _choose(self, call: Call | None, turn: Turn) -> None:
        if call:
            turn.chosen = [call]
            self._take_turn(turn, self._history)
        else:
            turn.memory = conversation.recall(turn)
            turn.say(conversation.NOTHING_CHANGED)
            conversation.remember(turn)


def _once(turn: Turn, act: Callable[[], str | None], pressed: str | None = None) -> None:
    """Act, unless an earlier try did, and queue the reply. `act` may name a letter it answered."""
    spent = pressed
    if earlier := journal.find(turn.request):
        note = "I was interrupted. Only what is shown was done."
        turn.say(Receipt(journal.changes_of(earlier), notes=[note]))
    else:
        try:
            spent = act() or pressed
        except Exception as error:  # or this one update would hold up all that follow it
            turn.say(Text(in_words(error), ok=False))
    letters = replies.letters_for(turn)
    with transaction():
        outbox.put(letters)
        if spent:
            outbox.mark_used(spent)
        if turn.question:
            state.put(_LAST_QUESTION, letters[-1].key)


def _words(message: Message, turn: Turn) -> str:
    words = message.text or message.caption
    if message.voice:
        words = _transcribed(message.voice)
        turn.say(Text(f'Heard: "{words}"'))
    if not words.strip():
        raise UserError("I can read text and voice notes, but not that.")
    return words


def _transcribed(voice: Recording) -> str:
    if not settings().groq_key:
        raise UserError('Voice notes need a Groq key. Type it, or add one with "task-agent setup".')
    from assistant.llm import speech  # the SDK is slow to import

    try:
        return speech.transcribe(notifier.download(voice.file_id))
    except UserError as error:
        raise UserError(f"I couldn't hear that voice note. {error} Nothing changed.") from None


def _question_answered(turn: Turn) -> str | None:
    """The letter whose question this message answers in words, which spends its buttons."""
    question = None if turn.chosen else conversation.recall(turn).question
    if question is None:
        return None
    picked = question.name and answers.choice(turn.message, question.tasks)
    answered = picked or answers.yes_or_no(turn.message) is not None
    return state.get(_LAST_QUESTION, str) if answered else None


def _remove_buttons(message: Message, key: str) -> None:
    rows = message.reply_markup.get("inline_keyboard", [])
    kept = [row for row in rows if not any(key in str(b.get("callback_data")) for b in row)]
    if kept != rows:
        place = {"chat_id": message.chat.id, "message_id": message.message_id}
        _courtesy("editMessageReplyMarkup", place | {"reply_markup": {"inline_keyboard": kept}})


def _courtesy(method: str, params: Mapping[str, Any]) -> None:
    """A call that only makes the chat look right, and so is not retried."""
    with suppress(notifier.TelegramError):
        notifier.call(method, params, timeout=notifier.PATIENCE)
