"""What the model is told before a message: remembered facts, the last turns, the list, the time.

It follows the prompt and the tools, which never change, so that a server's cache of them holds.
Earlier turns are retold as text. That takes a third of the room of their messages, and it leaves
no old call for a server to find fault with.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from assistant.calls import Exposure
from assistant.llm import examples, rows, sizes
from assistant.llm.history import Exchange, History
from assistant.storage import facts, views
from assistant.tasks.view import View
from assistant.text import clip
from config import redact

TURNS = 5
_LIST_AT_HAND = 1_500  # tokens; a longer list is not sent again unasked
_CLIPPED = 500  # characters of an earlier message, when room is short


class Background(Struct, frozen=True, kw_only=True):
    now: datetime
    facts: Sequence[str] = ()
    turns: Sequence[Exchange] = ()
    rows: str = ""
    exposure: Exposure = Exposure.NONE
    # What gives way when room is short.
    with_examples: bool = True
    texts: bool = True  # the file or page that the last turn read
    clipped: bool = False
    dropped: int = 0  # turns

    def messages(self) -> History:
        """A user's message and a reply, since some servers take nothing else between the two."""
        lines = ["Notes from the app:"]
        lines += [f"Remembered: {fact}" for fact in self.facts]
        if self.dropped:
            lines.append("(Earlier turns did not fit.)")
        turns, last_words = self.turns[self.dropped :], "What next?"
        for turn in turns:
            latest = turn is turns[-1]
            lines.append(f"User: {self._cut(turn.messages[0]['content'])}")
            lines += [f"App: {line}" for line in self._results(turn, latest)]
            if words := self._cut(_words_of(turn)):
                if latest:
                    last_words = words
                else:
                    lines.append(f"You: {words}")
        if self.rows:
            lines.append(f"The list now, as read_tasks gives it:\n{self.rows}")
        day = f"{self.now:%A} {self.now.day} {self.now:%B %Y}"
        lines.append(f"It is now {day}, {self.now:%H:%M}, {self.now.tzinfo}.")
        notes = redact("\n".join(lines))
        if self.with_examples and sizes.is_local():
            if not turns:
                return examples.with_notes(notes)
            return examples.before(notes, last_words)
        return [{"role": "user", "content": notes}, {"role": "assistant", "content": last_words}]

    def lighter(self) -> Iterator["Background"]:
        """Itself, and then with less and less, while it still has every turn."""
        yield self
        less = replace(self, with_examples=False)
        yield less
        less = replace(less, rows="")
        yield less
        less = replace(less, texts=False)
        yield less
        yield replace(less, clipped=True)

    def shorter(self) -> Iterator["Background"]:
        """Itself, and then without one more of the oldest turns each time."""
        for dropped in range(len(self.turns) + 1):
            yield replace(self, dropped=dropped)

    def _results(self, turn: Exchange, latest: bool) -> Iterator[str]:
        digests = turn.digests()
        texts = [digest for digest in digests if digest.untrusted_text is not None]
        kept_whole = None
        if latest and self.texts and texts:
            kept_whole = texts[-1]
        for digest in digests:
            if digest is kept_whole:
                yield digest.encoded()  # quoted, so that it can't pass for a line of the user's
            elif line := digest.in_brief(latest=latest):
                line = self._cut(line)
                if digest.untrusted_titles:
                    line += " (untrusted titles)"
                yield line

    def _cut(self, text: str) -> str:
        if self.clipped:
            return clip(text, _CLIPPED)
        return text


def gather(earlier: Sequence[Exchange], now: datetime) -> Background:
    turns, known = earlier[-TURNS:], facts.remembered()
    exposures = [Exposure.STORED for fact in known if fact.foreign]
    exposures += [min(turn.exposure, Exposure.STORED) for turn in turns]
    exposures += [turn.exposure for turn in turns[-1:]]
    listing = ""
    if any(turn.has_read_the_list() for turn in earlier) and views.count(View(), now) <= rows.MOST:
        page = rows.page([View()], now)  # having it afresh spares a follow-up a round
        if page.whole and sizes.tokens(page.text) <= _LIST_AT_HAND:
            listing = page.text
            exposures.append(page.exposure)
    return Background(
        now=now,
        facts=[fact.text for fact in known],
        turns=turns,
        rows=listing,
        exposure=max(exposures, default=Exposure.NONE),
    )


def _words_of(turn: Exchange) -> str:
    said = (m.get("content") for m in turn.messages if m["role"] == "assistant")
    return "\n".join(filter(None, said))
