"""A stand-in for Telegram and the phone, which refuses what Telegram is documented to refuse."""

import itertools
import re
import threading
import time

from tests.support.server import Response, Server

TOKEN = "123456789:AAtest-0123456789abcdefghijklmnopqrs"
OWNER = 4242
STRANGER = 666
BOT = "task_agent_test_bot"

# Faults, beside any Response. After LOST, the message has arrived but the sender can't know.
HANG, DROP, LOST = "hang", "drop", "lost"


def error(status, description="Bad Gateway", **parameters):
    body = {"ok": False, "error_code": status, "description": description}
    return Response(body | ({"parameters": parameters} if parameters else {}), status)


def too_many(seconds):
    return error(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


BLOCKED = error(403, "Forbidden: bot was blocked by the user")


def buttons(message):
    """A message's buttons: the data of each by its label."""
    rows = message.get("reply_markup", {}).get("inline_keyboard", [])
    return {button["text"]: button["callback_data"] for row in rows for button in row}


def emphasis(message):
    """A message's entities, as pairs of their type and their text."""
    return [(e["type"], _covered(message["text"], e)) for e in message.get("entities", ())]


def _covered(text, entity):
    units = text.encode("utf-16-le")[2 * entity["offset"] :][: 2 * entity["length"]]
    return units.decode("utf-16-le")


def _entity_problem(text, entities):
    for entity in entities:
        if entity["type"] not in ("bold", "italic", "underline", "strikethrough", "code", "pre"):
            return "Unsupported type specified"
        end = entity["offset"] + entity["length"]
        if not 0 <= entity["offset"] < end <= len(text.encode("utf-16-le")) // 2:
            return "Entity ends after the end of the text"
        try:
            _covered(text, entity)
        except UnicodeDecodeError:
            return "Entity begins or ends in a middle of a UTF-16 symbol"
    return None


class Telegram(Server):
    """`fail(*faults)` spoils the next sends. `fault` spoils all; a function there picks one."""

    def __init__(self):
        super().__init__()
        self.token = TOKEN
        self.settings = {
            "TELEGRAM_BOT_TOKEN": TOKEN,
            "TELEGRAM_CHAT_ID": str(OWNER),
            "TELEGRAM_API_URL": self.url,
        }
        self.now = time.time  # the phone's clock
        self.messages = []  # those accepted
        self.updates = []  # those not yet confirmed
        self.toasts = []  # answers to presses
        self.fault = None
        self.webhook = ""
        self.conflicts = 0  # polls that another poll cut short
        self._faults, self._files, self._chats = {}, {}, {OWNER}
        self._ids, self._update_ids, self._poll = itertools.count(1), itertools.count(500), None
        self._changed = threading.Condition()

    @property
    def texts(self):
        return [message["text"] for message in self.messages]

    def calls(self, method):
        return [request.json for request in self.requests if request.path.endswith(f"/{method}")]

    def fail(self, *faults, method="sendMessage"):
        self._faults[method] = list(faults)

    def receive(self, text=None, *, sender=OWNER, ago=0, reply_to=None, voice=None, **more):
        """Someone writes to the bot. `voice` is a recording's bytes; `more` sets any field."""
        self._chats.add(sender)
        message = self._message(sender, sender, text=text, reply_to_message=reply_to, **more)
        message["date"] -= ago
        if voice is not None:
            name = f"file_{message['message_id']}"
            self._files[name] = voice
            message["voice"] = {"file_id": name, "duration": 3, "file_size": len(voice)}
        return self.queue(message=message)

    def press(self, message, label, *, sender=OWNER):
        query = {"id": str(next(self._ids)), "from": {"id": sender}, "message": message}
        return self.queue(callback_query=query | {"data": buttons(message)[label]})

    def queue(self, **content):
        update = {"update_id": next(self._update_ids)} | content
        with self._changed:
            self.updates.append(update)
            self._changed.notify_all()
        return update

    def wait_for(self, words, timeout=60):
        """The first message that holds these words, once it has arrived."""

        def found():
            return next((message for message in self.messages if words in message["text"]), None)

        with self._changed:
            assert self._changed.wait_for(found, timeout), f"No {words!r} in {self.texts}"
        return found()

    def respond(self, request):
        path = re.fullmatch(r"(/file)?/bot([^/]*)/(.+)", request.path)
        if not path:
            return error(404, "Not Found")
        is_file, token, method = path.groups()
        if token != self.token:
            return error(401, "Unauthorized")
        if is_file:
            return Response(self._files[method.removeprefix("voice/").removesuffix(".oga")])
        params = request.json if request.body else request.query
        fault = self._next_fault(method, params)
        if fault == HANG:
            self.closing.wait()
        if fault not in (None, LOST):
            return fault if isinstance(fault, Response) else None
        result = self._result(method, params)
        if fault == LOST:
            return None
        return result if isinstance(result, Response) else Response({"ok": True, "result": result})

    def _next_fault(self, method, params):
        if self._faults.get(method):
            return self._faults[method].pop(0)
        if method != "sendMessage":
            return None
        return self.fault(params) if callable(self.fault) else self.fault

    def _result(self, method, params):
        match method:
            case "getMe":
                return {"id": 123456789, "is_bot": True, "username": BOT}
            case "sendMessage":
                return self._refusal(params) or self._accept(params)
            case "editMessageText":
                return self._refusal(params) or self._edit(params)
            case "getUpdates":
                return self._updates(params)
            case "getFile":
                return {"file_id": params["file_id"], "file_path": f"voice/{params['file_id']}.oga"}
            case "answerCallbackQuery":
                self.toasts.append(params.get("text", ""))
            case "getWebhookInfo":
                return {"url": self.webhook, "pending_update_count": len(self.updates)}
            case "deleteWebhook":
                self.webhook = ""
            case "getChat" | "sendChatAction" | "editMessageReplyMarkup":
                return self._unknown_chat(params) or {"id": int(params["chat_id"])}
            case _:
                return error(404, "Not Found: method not found")
        return True

    def _unknown_chat(self, params):
        known = str(params.get("chat_id")) in map(str, self._chats)
        return None if known else error(400, "Bad Request: chat not found")

    def _refusal(self, params):
        text = params.get("text", "")
        if not text.strip():
            return error(400, "Bad Request: message text is empty")
        if len(text.encode("utf-16-le")) > 2 * 4096:
            return error(400, "Bad Request: message is too long")
        if params.get("parse_mode") and re.search(r"[_*<&\[`]", text):
            return error(400, "Bad Request: can't parse entities")
        if problem := _entity_problem(text, params.get("entities", ())):
            return error(400, f"Bad Request: can't parse entities: {problem}")
        if not all(1 <= len(data.encode()) <= 64 for data in buttons(params).values()):
            return error(400, "Bad Request: BUTTON_DATA_INVALID")
        return self._unknown_chat(params)

    def _accept(self, params):
        content = {"text": params["text"], "reply_markup": params.get("reply_markup")}
        content["entities"] = params.get("entities")
        message = self._message(123456789, int(params["chat_id"]), **content)
        with self._changed:
            self.messages.append(message)
            self._changed.notify_all()
        return message

    def _edit(self, params):
        """What is left out of an edit is gone from the message."""
        message = next((m for m in self.messages if m["message_id"] == params["message_id"]), None)
        if message is None:
            return error(400, "Bad Request: message to edit not found")
        content = {name: params.get(name) for name in ("text", "entities", "reply_markup")}
        if content == {name: message.get(name) for name in content}:
            return error(400, "Bad Request: message is not modified")
        for name, value in content.items():
            message.pop(name, None)
            message.update({name: value} if value else {})
        return message

    def _message(self, sender, chat, /, **content):
        message = {"message_id": next(self._ids), "date": int(self.now()), "from": {"id": sender}}
        message["chat"] = {"id": chat, "type": "private"}
        return message | {name: value for name, value in content.items() if value is not None}

    def _updates(self, params):
        if self.webhook:
            return error(409, "Conflict: can't use getUpdates method while webhook is active")
        offset = int(params.get("offset") or 0)
        deadline = time.monotonic() + min(float(params.get("timeout", 0)), 50)
        with self._changed:
            self._poll = this_poll = object()
            kept = [update for update in self.updates if update["update_id"] >= offset]
            self.updates[:] = kept[offset:] if offset < 0 else kept
            while not (self.updates or self.closing.is_set()) and time.monotonic() < deadline:
                self._changed.wait(0.1)
                if self._poll is not this_poll:
                    self.conflicts += 1
                    return error(409, "Conflict: terminated by other getUpdates request")
            return self.updates[: int(params.get("limit", 100))]
