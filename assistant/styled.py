"""Text with emphasis. The emphasis is kept beside the text, so nothing in it can become markup."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

Style = Literal["bold", "italic", "strikethrough", "code", "pre"]  # as Telegram calls them


class Span(Struct, frozen=True):
    style: Style
    start: int
    end: int


class Styled(Struct, frozen=True):
    text: str = ""
    spans: tuple[Span, ...] = ()

    def styled(self, style: Style) -> "Styled":
        """With all of it in one more style."""
        if not self.text:
            return self
        return Styled(self.text, (Span(style, 0, len(self.text)), *self.spans))

    def cut(self, start: int, end: int) -> "Styled":
        """A stretch of the text, with its share of each span."""
        spans = (
            Span(span.style, max(span.start, start) - start, min(span.end, end) - start)
            for span in self.spans
        )
        return Styled(self.text[start:end], tuple(s for s in spans if s.start < s.end))

    def cut_into(self, pieces: Iterable[str]) -> Iterator["Styled"]:
        """The pieces that its text was split into, in their order, each with its emphasis."""
        end = 0
        for piece in pieces:
            start = self.text.find(piece, end)
            if start < 0:  # the splitting changed it
                yield Styled(piece)
            else:
                end = start + len(piece)
                yield self.cut(start, end)


def joined(parts: Iterable[Styled | str], between: str = "") -> Styled:
    texts: list[str] = []
    spans: list[Span] = []
    offset = 0
    for part in parts:
        if isinstance(part, str):
            part = Styled(part)
        texts.append(part.text)
        spans += [Span(s.style, s.start + offset, s.end + offset) for s in part.spans]
        offset += len(part.text) + len(between)
    return Styled(between.join(texts), tuple(spans))
