"""What each conversation remembers from one request to the next.

A memory is taken out when a request begins and put back when it ends. So if it can't be put back,
the next request finds nothing, and never an older "it" or a question that was already answered.
A shared conversation's memory is kept in a file of its own, so a locked list can't hold it up.
"""

import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from assistant.calls import Call, Origin, Pointers
from assistant.llm.history import KEPT_TURNS, Exchange
from assistant.storage import files
from assistant.toolkit import (
    Conversation,
    Focus,
    Forgetting,
    Noted,
    Question,
    Reply,
    Request,
    Table,
)
from config import settings

FOCUS_LASTS = 10 * 60  # seconds, for "it", the last list and a question
THREAD_LASTS = 6 * 3600  # for what was said


class Memory(Struct):
    name: str
    at: float = 0  # when the last request was made
    focus: Focus = field(default_factory=Focus)
    question: Question | None = None
    thread: list[Exchange] = []  # the last turns, for the model

    @property
    def exchange(self) -> Exchange:
        """The turn that is under way."""
        return self.thread[-1]

    def resume(self, call: Call) -> bool:
        """Go back to the turn that a question about this call stopped, if it is remembered."""
        for place, turn in reversed(list(enumerate(self.thread))):
            if turn.waits_for(call):
                self.thread[-1] = turn  # in place of the answer's
                del self.thread[place]
                return True
        return False

    @property
    def last_reply(self) -> str:
        """The model's words, if the turn before this one ended with them."""
        if len(self.thread) < 2:
            return ""
        last = self.thread[-2].messages[-1]
        if last["role"] != "assistant":
            return ""
        return str(last["content"])

    def with_last_turn(self, origin: Origin) -> Origin:
        if not self.last_reply:
            return origin
        said = self.thread[-2].messages[0]["content"]
        return replace(origin, last_message=said, last_reply=self.last_reply)

    @property
    def model_has_asked(self) -> bool:
        return self.last_reply.endswith("?")


_in_this_process: dict[str, Memory] = {}


@contextmanager
def remembering(
    request: Request, reply: Reply, thread: list[Exchange] | None = None
) -> Iterator[Memory]:
    """The conversation's memory, for one request. A script brings its own `thread`."""
    memory = _take(request)
    if thread is not None:
        memory.thread = thread
    if request.about:
        memory.focus.point_at(*request.about)
        memory.focus.occurrences = dict(request.occurrences)
    if request.message:
        memory.thread = [*memory.thread[1 - KEPT_TURNS :], Exchange.opened_by(request.message)]
    try:
        yield memory
    finally:
        if any(isinstance(part, Forgetting) for part in reply.parts):
            memory.focus, memory.thread = Focus(), []
        if any(isinstance(part, Noted) and part.forgets for part in reply.parts):
            memory.thread = []
        if reply.via == "model" and not reply.shown:
            _lose_sight(memory, reply)
        memory.at, memory.question = request.now.timestamp(), reply.question
        _put_back(request, memory)


def last_heard(conversation: Conversation) -> float:
    """When a shared conversation last had a request."""
    memory = _read(conversation)
    if memory is None:
        return 0
    return memory.at


def forget_all() -> None:
    """Erase what every shared conversation remembers."""
    _in_this_process.clear()
    for path in _folder().glob("*"):
        files.delete(path)


def prune() -> None:
    """Delete the memories of terminals that have long been closed."""
    for path in _folder().glob("*"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > THREAD_LASTS:
                path.unlink()


def _lose_sight(memory: Memory, reply: Reply) -> None:
    """Forget "it" and the last list after a model's prose, which may be about other tasks."""
    focus = memory.focus
    if not reply.changes:
        focus.point_at()
    consulted = any(isinstance(step.result, Table) for step in reply.steps)
    if consulted or any(turn.has_read_the_list() for turn in memory.thread):
        # "The second one" may now be one that the model named in its own words.
        focus.pointers, focus.more = Pointers(it=focus.pointers.it), None


def _take(request: Request) -> Memory:
    conversation = request.conversation
    memory = _in_this_process.pop(conversation.name, None)
    if conversation.shared:
        memory = _read(conversation)
        if memory and not request.options.dry_run:
            try:
                files.delete(_path(conversation))
            except OSError:  # then the last request could not replace it either
                memory = None
    if memory is None:
        return Memory(conversation.name)
    age = abs(request.now.timestamp() - memory.at)
    if age >= THREAD_LASTS:
        return Memory(conversation.name)
    if age >= FOCUS_LASTS:
        return Memory(conversation.name, thread=memory.thread)
    return memory


def _put_back(request: Request, memory: Memory) -> None:
    if not request.conversation.shared:
        _in_this_process[memory.name] = memory
    elif not request.options.dry_run:
        path = _path(request.conversation)
        partial = path.with_suffix(f".{os.getpid()}")
        with suppress(OSError, UnicodeError):
            for folder in (path.parent.parent, path.parent):
                files.make_folder(folder)
            partial.touch(mode=0o600)
            partial.write_bytes(msgspec.json.encode(memory))
            files.replace(path, by=partial)


def _read(conversation: Conversation) -> Memory | None:
    try:
        memory = msgspec.json.decode(_path(conversation).read_bytes(), type=Memory)
    except (OSError, msgspec.DecodeError):
        return None
    if memory.name != conversation.name:  # two names may share a checksum, and so a file
        return None
    return memory


def _path(conversation: Conversation) -> Path:
    return _folder() / f"{zlib.crc32(conversation.name.encode()):08x}.json"


def _folder() -> Path:
    database = settings().database
    return database.with_name(f"{database.name}.conversations")
