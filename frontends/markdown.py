"""A model's Markdown as text with emphasis. Nothing in it is hidden, and nothing can be obeyed.

A link shows its address, HTML stays as it was written, and lines break where they did.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from assistant.styled import Style, Styled, joined

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode as Node

_MARKUP = re.compile(r"[*_`~\[|]|^\s*([-+>]|#+ )", re.MULTILINE)
_EMPHASIS: dict[str, Style] = {"strong": "bold", "em": "italic", "s": "strikethrough"}
# Markdown would take these for markup: the sign in "2*3*4", and a path's or a name's own marks.
_LITERAL = re.compile(r"(?<=\d)\*(?=[\d(])|(?<=[\w:])\\(?=[^\w\s]|_)|__(?=\w+__\.\w)")
_LANGUAGE = re.compile(r" *[a-z+#]* *")  # after the backticks that open a block of code
_DEEPEST = 20  # of nesting; the parser drops whatever lies deeper


def read(text: str) -> Styled:
    if not _MARKUP.search(text):
        return Styled(text)
    from markdown_it.tree import SyntaxTreeNode

    tokens = _parser().parse(_outside_code(text))
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        return Styled(text)
    return _blocks(SyntaxTreeNode(tokens).children)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST})
    parser.enable(["table", "strikethrough"])
    return parser.disable(["entity", "reference", "lheading", "code", "autolink"])


def _outside_code(text: str) -> str:
    """The text with a backslash before each sign that is not meant as markup."""
    parts = re.split(r"(```.*?```|`[^`\n]*`)", text, flags=re.DOTALL)
    for at in range(0, len(parts), 2):
        parts[at] = _LITERAL.sub(lambda signs: "".join(f"\\{s}" for s in signs[0]), parts[at])
    return "".join(parts)


def _blocks(nodes: Sequence["Node"]) -> Styled:
    """Blocks under each other, with a blank line wherever the writer left one."""
    parts: list[Styled | str] = []
    end = None
    for node in nodes:
        first, last = node.map or (0, 0)
        if end is not None and first > end:
            parts.append("")
        parts.append(_block(node))
        end = _last_line(node, last)
    return joined(parts, "\n")


def _last_line(node: "Node", last: int) -> int:
    """A list counts the blank lines after it as its own."""
    while node.type in ("bullet_list", "ordered_list", "list_item") and node.children:
        node = node.children[-1]
    if node.map:
        return node.map[1]
    return last


def _block(node: "Node") -> Styled:
    match node.type:
        case "heading":
            return _inline(node).styled("bold")
        case "fence":
            code = node.content
            if not _LANGUAGE.fullmatch(node.info):  # the code began on the line of the backticks
                code = f"{node.info}\n{code}"
            return Styled(code.rstrip("\n")).styled("pre")
        case "hr":
            return Styled("―――")
        case "blockquote":
            return _indented(_blocks(node.children), "│ ", "│ ")
        case "bullet_list" | "ordered_list":
            return _blocks(node.children)
        case "list_item":
            mark = "• "
            if node.info:  # its number
                mark = f"{node.info}{node.markup} "
            return _indented(_blocks(node.children), mark, " " * len(mark))
        case "table":
            return joined(_table(node), "\n")
    return _inline(node)


def _table(table: "Node") -> Iterator[Styled]:
    """A line for each row, since columns fit neither a phone nor a narrow terminal."""
    for section in table.children:
        for row in section.children:
            line = joined((_inline(cell) for cell in row.children), " · ")
            if section.type == "thead":
                line = line.styled("bold")
            yield line


def _indented(block: Styled, first_mark: str, other_mark: str) -> Styled:
    first, *others = block.cut_into(block.text.split("\n"))
    lines = [joined([first_mark, first]), *(joined([other_mark, line]) for line in others)]
    return joined(lines, "\n")


def _inline(node: "Node") -> Styled:
    match node.type:
        case "text":
            return Styled(node.content)
        case "code_inline":
            return Styled(node.content).styled("code")
        case "softbreak" | "hardbreak":
            return Styled("\n")
    inner = joined(map(_inline, node.children))
    if address := node.attrs.get("href") or node.attrs.get("src"):
        if inner.text == address:
            return inner
        return joined([inner, f" ({address})"])
    if node.type in _EMPHASIS:
        return inner.styled(_EMPHASIS[node.type])
    return inner
