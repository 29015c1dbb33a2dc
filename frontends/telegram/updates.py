"""The parts of Telegram's updates that are read."""

from typing import Any

from msgspec import Struct, field


class Party(Struct):
    id: int


class Recording(Struct):
    file_id: str


class Quoted(Struct):
    message_id: int
    text: str = ""


class Message(Struct, kw_only=True):
    message_id: int
    date: int = 0
    chat: Party
    sender: Party | None = field(name="from", default=None)
    text: str = ""
    caption: str = ""
    voice: Recording | None = None
    reply_to_message: Quoted | None = None
    reply_markup: dict[str, list[list[dict[str, Any]]]] = {}
    forward_origin: Any = None
    forward_date: int | None = None  # what a self-hosted server from before Bot API 7 sends

    @property
    def is_forwarded(self) -> bool:
        return bool(self.forward_origin or self.forward_date)


class Press(Struct):
    id: str
    sender: Party = field(name="from")
    message: Message | None = None
    data: str = ""


class Update(Struct):
    update_id: int
    message: Message | None = None
    callback_query: Press | None = None

    def is_from(self, owner: str) -> bool:
        """Whether it is the owner's, in the private chat, whose id is the owner's too."""
        event = self.message or self.callback_query
        message = event.message if isinstance(event, Press) else event
        if not (event and event.sender and str(event.sender.id) == owner):
            return False
        return message is None or str(message.chat.id) == owner
